/* Decides which step may move rows, and which stop is shown.
 *
 * Every step passes the gate when it takes or sends rows. While a step wants to stop, only earlier
 * rows pass, and once all steps stand still the earliest stop is shown. While a row is followed,
 * only that row passes. If all then stand still, the row waits for others, and the gate lets
 * through one batch of those. */

#include "debug/debugger-private.h"
#include "run/frame.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static const LadleRank no_limit = { .number = G_MAXINT64 };

int
ladle_rank_compare (LadleRank a, LadleRank b)
{
  if (a.number != b.number)
    return COMPARE (a.number, b.number);
  return COMPARE (a.inner_number, b.inner_number);
}

/* Of two rows that come of the same one, that which has gone further set out first. */
static gboolean
comes_before (const LadlePost *a, const LadlePost *b)
{
  const LadleNode *node = ladle_step_get_node (a->step);
  const LadleNode *other = ladle_step_get_node (b->step);
  const int orders[] = {
    ladle_rank_compare (a->request.rank, b->request.rank),
    COMPARE (b->request.depth, a->request.depth),
    COMPARE (node->index, other->index),
    strcmp (a->subject, b->subject),
  };

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (orders[i] != 0)
      return orders[i] < 0;
  return ladle_step_get_copy (a->step) < ladle_step_get_copy (b->step);
}

static LadlePost *
find_first_stop (const LadleDebugger *self)
{
  LadlePost *first = NULL;

  for (guint i = 0; i < self->waiting->len; i++)
    {
      LadlePost *post = self->waiting->pdata[i];

      if (post->request.stops && (first == NULL || comes_before (post, first)))
        first = post;
    }
  return first;
}

static gboolean
follows (const LadleDebugger *self)
{
  return self->orders.command == LADLE_DEBUG_FOLLOW;
}

static gboolean
awaits_stillness (const LadleDebugger *self)
{
  return !self->is_stopped && (follows (self) || find_first_stop (self) != NULL);
}

void
ladle_gate_rouse (LadleDebugger *self)
{
  self->generation++;
  self->epoch++;
  self->n_asleep = 0;
  g_cond_broadcast (&self->changed);
}

void
ladle_gate_notice (LadleDebugger *self)
{
  self->epoch++;
  if (awaits_stillness (self))
    g_cond_broadcast (&self->changed);
}

static void
release (LadleDebugger *self, LadlePost *post)
{
  post->is_released = TRUE;
  ladle_gate_rouse (self);
}

/* How far the followed row is from needing @post: 0 if that is its way or inside it, more for each
 * run that lies between, or G_MAXUINT if it has no need of it. */
static guint
measure_need (const LadleDebugger *self, const LadlePost *post, const GPtrArray *awaited)
{
  guint need = G_MAXUINT;

  for (; post != NULL; post = post->member->caller)
    {
      if (post->member == self->orders.way.member
          && ladle_step_get_node (post->step) == self->orders.way.node)
        return 0;
      for (guint i = 0; i < awaited->len; i++)
        if (g_ptr_array_find (awaited->pdata[i], post->step, NULL))
          need = MIN (need, i + 1);
    }
  return need;
}

static void
make_way (LadleDebugger *self, const GPtrArray *awaited)
{
  LadlePost *best = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < self->waiting->len; i++)
    {
      LadlePost *post = self->waiting->pdata[i];
      guint need = measure_need (self, post, awaited);

      if (need < least || (need == least && best != NULL && comes_before (post, best)))
        {
          best = post;
          least = need;
        }
    }
  if (best != NULL)
    {
      self->moved_others |= !best->request.stops && self->orders.way.executor == NULL;
      release (self, best);
      return;
    }

  /* The row will never come, so the next row of any step ends the command. */
  self->orders.command = LADLE_DEBUG_RUN_TO;
  self->orders.serial++;
  ladle_debugger_note_pause (self);
  ladle_gate_rouse (self);
}

/* A step whose waits count, in a run that is kept alive meanwhile. */
typedef struct
{
  LadleRun *run;
  const LadleNode *node;
} Waiter;

/* The way of the followed row, and then the steps that call its file. */
static GArray *
list_waiters (const LadleDebugger *self)
{
  GArray *waiters = g_array_new (FALSE, FALSE, sizeof (Waiter));
  const LadleMember *member = self->orders.way.member;
  Waiter waiter = { .node = self->orders.way.node };

  if (!follows (self) || !g_ptr_array_find (self->members, member, NULL))
    return waiters;
  for (;; member = member->caller->member)
    {
      waiter.run = member->run;
      g_array_append_val (waiters, waiter);
      if (member->caller == NULL)
        return waiters;
      waiter.node = ladle_step_get_node (member->caller->step);
    }
}

/* Acts if all steps stand still. It lets go of the lock to ask the runs. A step that wakes another
 * and then waits itself changes the epoch, so the answers are those of one moment. */
static void
judge (LadleDebugger *self)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_run_unref);
  g_autoptr (GPtrArray)
      awaited = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GArray) waiters = list_waiters (self);
  guint epoch = self->epoch;
  guint n_unblocked = 0;

  self->judged_epoch = epoch;
  for (guint i = 0; i < self->members->len; i++)
    g_ptr_array_add (runs, ladle_run_ref (((LadleMember *) self->members->pdata[i])->run));

  g_mutex_unlock (&self->lock);
  for (guint i = 0; i < runs->len; i++)
    n_unblocked += ladle_run_count_unblocked (runs->pdata[i]);
  for (guint i = 0; i < waiters->len; i++)
    {
      const Waiter *waiter = &g_array_index (waiters, Waiter, i);

      g_ptr_array_add (awaited, ladle_run_list_awaited (waiter->run, waiter->node));
    }
  g_ptr_array_unref (runs);
  g_mutex_lock (&self->lock);

  if (epoch != self->epoch || n_unblocked > self->n_asleep + self->n_aside)
    return;
  if (follows (self))
    make_way (self, awaited);
  else if (find_first_stop (self) != NULL)
    release (self, find_first_stop (self));
}

/* Returns after the next change, or FALSE at @deadline. */
static gboolean
sleep_at_gate (LadlePost *post, gint64 deadline)
{
  LadleDebugger *self = post->member->debugger;
  guint generation = self->generation;
  gboolean is_in_time = TRUE;

  self->n_asleep++;
  self->epoch++;
  ladle_step_note_held (post->step, TRUE);
  while (generation == self->generation && is_in_time)
    if (self->judged_epoch != self->epoch && awaits_stillness (self))
      judge (self);
    else if (deadline == G_MAXINT64)
      g_cond_wait (&self->changed, &self->lock);
    else
      is_in_time = g_cond_wait_until (&self->changed, &self->lock, deadline);
  ladle_step_note_held (post->step, FALSE);
  if (!is_in_time)
    ladle_gate_rouse (self);
  return is_in_time;
}

/* After Stop, rejected rows pass every breakpoint on their way to being stored. */
static gboolean
is_over (const LadlePost *post)
{
  return g_cancellable_is_cancelled (ladle_step_get_cancellable (post->step))
         || g_cancellable_is_cancelled (ladle_run_get_cancellable (post->member->run));
}

static LadleRank
get_limit (const LadleDebugger *self)
{
  const LadlePost *first = find_first_stop (self);

  return first != NULL && !follows (self) ? first->request.rank : no_limit;
}

static gboolean
may_go (const LadleDebugger *self, const LadlePost *post)
{
  if (self->is_stopped)
    return FALSE;
  if (post->request.is_due || post->is_released)
    return TRUE;
  if (follows (self))
    return FALSE;
  if (post->request.stops)
    return self->is_urgent;
  return ladle_rank_compare (post->request.rank, get_limit (self)) <= 0;
}

/* Needs the lock. Returns FALSE if the post's orders no longer hold. */
static gboolean
await_turn (LadlePost *post, LadleRequest request)
{
  LadleDebugger *self = post->member->debugger;
  gint64 deadline = G_MAXINT64;

  /* A step that waits for a server, or for a lock of a held step, never stands still. */
  if (request.stops && !follows (self) && self->patience >= 0)
    deadline = g_get_monotonic_time () + self->patience;
  self->has_begun = TRUE;
  post->request = request;
  post->is_released = FALSE;
  g_ptr_array_add (self->waiting, post);
  while (!is_over (post) && post->orders.serial == self->orders.serial && !may_go (self, post))
    if (!sleep_at_gate (post, deadline))
      {
        deadline = G_MAXINT64;
        if (post->orders.serial == self->orders.serial)
          release (self, find_first_stop (self));
      }
  g_ptr_array_remove_fast (self->waiting, post);
  if (request.stops)
    ladle_gate_rouse (self);
  return is_over (post) || post->orders.serial == self->orders.serial;
}

gboolean
ladle_gate_pass (LadlePost *post, LadleRequest request, LadleRank *limit)
{
  LadleDebugger *self = post->member->debugger;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean holds = await_turn (post, request);

  if (limit != NULL)
    *limit = get_limit (self);
  return holds;
}

gboolean
ladle_gate_stop (LadlePost *post, LadleRequest request, LadleStop *stop, LadleMark mark,
                 GArray *ways)
{
  LadleDebugger *self = post->member->debugger;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  request.stops = TRUE;
  if (!await_turn (post, request))
    return FALSE;
  if (is_over (post))
    return TRUE;

  for (guint i = 0; i < ways->len; i++)
    g_ptr_array_add (stop->ways, (gpointer) g_array_index (ways, LadleWay, i).name);
  if (stop->trail->len > 0)
    stop->trail_is_cut = g_hash_table_contains (self->fed,
                                                g_array_index (stop->trail, LadleVisit, 0).step);
  stop->moved_others = self->moved_others;
  self->is_stopped = TRUE;
  self->stopped_post = stop->is_editable ? post : NULL;
  self->ways = g_array_ref (ways);
  ladle_mark_set (&self->current, mark);
  ladle_debugger_note_pause (self);

  /* The callback may give the next command. */
  g_clear_pointer (&locker, g_mutex_locker_free);
  self->stopped (self, stop, self->user_data);
  locker = g_mutex_locker_new (&self->lock);
  while (self->is_stopped && !is_over (post))
    sleep_at_gate (post, G_MAXINT64);
  if (self->stopped_post == post)
    self->stopped_post = NULL;
  return TRUE;
}
