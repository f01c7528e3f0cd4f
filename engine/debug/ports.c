/* What the debugger does at the ports of a step, on that step's thread. */

#include "debug/debugger-private.h"
#include "debug/remark.h"
#include "debug/watch.h"

static gboolean
has_flag (const LadleNode *node, LadleStepFlags flag)
{
  return node->descriptor != NULL && (node->descriptor->flags & flag) != 0;
}

static gboolean
is_mapping (const LadleNode *node)
{
  return has_flag (node, LADLE_STEP_CALLS_TRANSFORMATION)
         && node->descriptor->category == LADLE_CATEGORY_MAPPING;
}

static gboolean
is_executor (const LadleNode *node)
{
  return has_flag (node, LADLE_STEP_CALLS_TRANSFORMATION) && !is_mapping (node);
}

static gboolean
combines_rows (const LadleNode *node)
{
  return has_flag (node, LADLE_STEP_COMBINES_ROWS);
}

static gboolean
leaves_mapping (const LadlePost *post)
{
  return post->member->is_mapping
         && g_str_equal (ladle_step_get_node (post->step)->descriptor->id, "MappingOutput");
}

static gboolean
check_cancelled (const LadlePost *post, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (ladle_step_get_cancellable (post->step), error);
}

static LadleMark
get_mark (const LadleBatch *batch, guint row)
{
  if (batch->origin == NULL)
    return (LadleMark){ NULL };
  return (LadleMark){ .origin = batch->origin, .row = ladle_batch_get_origin_row (batch, row) };
}

static void
add_way (GArray *ways, const LadlePost *post, const LadleNode *node, const LadleStep *executor)
{
  LadleWay way = {
    .name = g_intern_string (node->name),
    .member = post->member,
    .node = node,
    .executor = executor,
  };

  g_array_append_val (ways, way);
}

/* @passage is NULL for a row that the step does not send. */
static GArray *
list_ways (const LadlePost *post, const LadlePassage *passage)
{
  GArray *ways = g_array_new (FALSE, FALSE, sizeof (LadleWay));
  g_autoptr (GPtrArray) hops = passage != NULL ? ladle_passage_list_hops (passage) : NULL;
  const LadlePost *mapping = post->member->caller;
  const LadlePost *executor = ladle_post_get_executor (post);

  if (passage != NULL && passage->hop == NULL && leaves_mapping (post))
    {
      add_way (ways, mapping, ladle_step_get_node (mapping->step), NULL);
      return ways;
    }
  for (guint i = 0; hops != NULL && i < hops->len; i++)
    add_way (ways, post, ((const LadleHop *) hops->pdata[i])->to, NULL);
  if (ways->len == 0 && executor != NULL)
    add_way (ways, executor, ladle_step_get_node (executor->step), executor->step);
  return ways;
}

/* A row to stop on. */
typedef struct
{
  LadleStopReason reason;
  const LadlePassage *passage; /* NULL if the step does not send it */
  const LadleBatch *batch;     /* may be NULL */
  guint row;
  const char *message;
  gboolean is_due;
} Sight;

/* Returns FALSE if the post's orders no longer hold. */
static gboolean
stop_at (LadlePost *post, Sight sight)
{
  const LadleHop *hop = sight.passage != NULL ? sight.passage->hop : NULL;
  LadlePlace site = { .step = post->subject, .to = hop != NULL ? hop->to->name : NULL };
  g_autoptr (LadleStop)
      stop = ladle_stop_new (post->step, sight.reason, site, sight.batch, sight.row, sight.message);
  g_autoptr (GArray) ways = list_ways (post, sight.passage);
  LadleRequest request = ladle_post_make_request (post, sight.batch, sight.row);
  LadleMark mark = { NULL };

  /* The mapping gets the row as it came to its last step. */
  if (sight.passage != NULL && hop == NULL && leaves_mapping (post))
    mark = get_mark (sight.batch->origin->rows, sight.row);
  else if (sight.passage != NULL)
    {
      mark = get_mark (sight.batch, sight.row);
      stop->is_editable = mark.origin != NULL && sight.passage->port == LADLE_PORT_OUTPUT;
    }
  stop->remark = ladle_stop_make_remark (stop, post->step);
  request.is_due = sight.is_due;
  if (!ladle_gate_stop (post, request, stop, mark, ways))
    return FALSE;
  post->owed_turn = 0;
  return TRUE;
}

/* A batch that waits at a step's port, or before one of its hops. */
typedef struct
{
  const LadlePassage *passage;
  LadlePlace place;
  LadleBatch *batch;
  gint64 first_number;
  gboolean departs; /* the debugger has not seen it at the port before */
} Held;

static gboolean
let_through (LadlePost *post, const Held *held, guint start, guint end, GError **error)
{
  g_autoptr (LadleBatch) rows = g_steal_pointer (&post->edited);
  gboolean was_sending = post->is_sending;
  gboolean goes_on;

  if (rows == NULL)
    rows = ladle_batch_slice (held->batch, start, end - start);
  post->is_sending = TRUE;
  goes_on = ladle_passage_let_through (held->passage, rows, error);
  post->is_sending = was_sending;
  return goes_on;
}

static gboolean
runs_to (const LadleOrders *orders, LadlePlace place)
{
  if (orders->command != LADLE_DEBUG_RUN_TO)
    return FALSE;
  if (orders->place.step == NULL)
    return place.to == NULL;
  return ladle_places_equal (orders->place, place);
}

static gboolean
is_on_way (const LadlePost *post, const LadleWay *way)
{
  return way->member == post->member && way->node == ladle_step_get_node (post->step);
}

/* The first row from @start on that has come of the followed one. */
static guint
find_answer (const LadlePost *post, const Held *held, guint start)
{
  const LadleWay *way = &post->orders.way;
  gboolean is_inside_way = post->member->is_mapping && is_on_way (post->member->caller, way);

  if (!held->departs || !(is_on_way (post, way) || is_inside_way))
    return held->batch->n_rows;
  if (way->executor == post->step)
    return start;
  return ladle_post_find_followed (post, held->batch->origin->rows, start);
}

static guint
find_sought (const LadlePost *post, const Held *held, guint start, guint end)
{
  if (post->orders.sought == NULL)
    return start;
  return ladle_batch_find_twin (held->batch, start, end, post->orders.sought);
}

/* The first row from @start on and before @end that the user's command runs to, or @end. */
static guint
find_goal (const LadlePost *post, const Held *held, guint start, guint end)
{
  if (held->departs && post->member->entered_turn == post->orders.turn)
    return start;
  if (runs_to (&post->orders, held->place))
    return find_sought (post, held, start, end);
  return end;
}

/* A row that is being followed passes the breakpoint on its hop, where it has just been. */
static guint
find_watched (const LadlePost *post, const Held *held, guint start, guint end, char **problem)
{
  const char *to = held->place.to;
  LadleWatch *watch = g_hash_table_lookup (post->watches, to != NULL ? to : "");

  if (to != NULL && ladle_post_find_followed (post, held->batch, start) == start)
    start++;
  if (watch == NULL || start >= end)
    return end;
  return ladle_watch_find (watch, held->batch, start, end, held->first_number, problem);
}

/* Whether rows that wait at the port may take the hop to the step @to. */
static gboolean
may_go_to (const LadlePost *post, const Held *held, const char *to)
{
  const GPtrArray *all = ladle_step_get_node (post->step)->hops_out;
  g_autoptr (GPtrArray) addressed = NULL;

  if (held->passage->target != NULL)
    all = addressed = ladle_passage_list_hops (held->passage);
  for (guint i = 0; i < all->len; i++)
    {
      const LadleHop *hop = all->pdata[i];

      if (hop->enabled && !(hop->roles & LADLE_HOP_ERROR) && ladle_names_equal (hop->to->name, to))
        return TRUE;
    }
  return FALSE;
}

/* A row that one hop may stop at leaves the step alone, or the other hops would get the rows after
 * it. This gives the first such row, or @end. */
static guint
find_watched_on_hops (const LadlePost *post, const Held *held, guint start, guint end)
{
  GHashTableIter iter;
  gpointer to;
  gpointer watch;

  if (post->orders.place.to != NULL && ladle_names_equal (post->orders.place.step, post->subject)
      && may_go_to (post, held, post->orders.place.to))
    end = find_sought (post, held, start, end);
  for (g_hash_table_iter_init (&iter, post->watches); g_hash_table_iter_next (&iter, &to, &watch);)
    {
      const gint64 *n_entered = g_hash_table_lookup (post->n_entered, to);
      gint64 next_number = n_entered != NULL ? *n_entered + 1 : 1;
      g_autofree char *problem = NULL;

      if (start < end && may_go_to (post, held, to))
        end = ladle_watch_find (watch, held->batch, start, end, next_number - start, &problem);
    }
  return end;
}

/* Waits until rows from @start on may go, and returns their end. That is @start if the orders have
 * changed meanwhile. */
static guint
await_passage (LadlePost *post, const Held *held, guint start, guint end)
{
  LadleRequest request = ladle_post_make_request (post, held->batch, start);
  LadleRank limit;

  if (held->place.to == NULL)
    end = MAX (find_watched_on_hops (post, held, start, end), start + 1);
  /* So it is known which row an executor works on. */
  else if (is_executor (held->passage->hop->to))
    end = start + 1;
  if (!held->departs)
    return end;

  request.is_due = ladle_post_owes_answer (post);
  if (!ladle_gate_pass (post, request, &limit))
    return start;
  for (guint row = start + 1; limit.number < G_MAXINT64 && row < end; row++)
    if (ladle_rank_compare (ladle_post_make_request (post, held->batch, row).rank, limit) > 0)
      return row;
  return end;
}

static gboolean
pass (LadleMember *self, const Held *held, GError **error)
{
  /* What a cancelled step has rejected must still arrive. */
  gboolean must_arrive = held->passage->port == LADLE_PORT_REJECTED;

  for (guint start = 0; start < held->batch->n_rows;)
    {
      LadlePost *post = ladle_member_get_post (self, held->passage->step);
      g_autofree char *problem = NULL;
      guint answer = find_answer (post, held, start);
      guint commanded = find_goal (post, held, start, answer);
      guint row = find_watched (post, held, start, commanded, &problem);
      Sight sight = {
        .reason = row == commanded ? LADLE_STOP_STEPPED : LADLE_STOP_BREAKPOINT,
        .passage = held->passage,
        .batch = held->batch,
        .row = row,
        .message = problem,
        .is_due = row == answer,
      };
      guint end = start;

      if (row > start)
        end = await_passage (post, held, start, row);
      else if (stop_at (post, sight))
        end = start + 1;
      if (!must_arrive && !check_cancelled (post, error))
        return FALSE;
      if (end > start && !let_through (post, held, start, end, error))
        return FALSE;
      start = end;
    }
  return TRUE;
}

/* What a step sends when it has taken a single row comes of that row, even if it does not say so.
 */
static LadleBatch *
start_trace (const LadlePost *post, LadleBatch *batch, gint64 first_number)
{
  g_autoptr (LadleBatch) linked = NULL;
  g_autofree guint *rows = NULL;

  if (batch->origin != NULL || !ladle_post_owes_answer (post) || post->input == NULL
      || post->input->n_rows != 1 || combines_rows (ladle_step_get_node (post->step)))
    return ladle_batch_start_trace (batch, post->subject, first_number);
  linked = ladle_batch_extend (batch, batch->schema);
  rows = g_new0 (guint, batch->n_rows);
  ladle_batch_trace (linked, post->input, rows);
  return ladle_batch_start_trace (linked, post->subject, first_number);
}

/* Returns the number of the first row. A step sends a batch's rows target by target, so only a
 * count for each target does not depend on where batches end. */
static gint64
count_sent (LadlePost *post, const LadlePassage *passage, guint n_rows)
{
  gint64 *n_sent = g_hash_table_lookup (post->n_sent, passage->target);

  if (n_sent == NULL)
    g_hash_table_insert (post->n_sent, passage->target, n_sent = g_new0 (gint64, 1));
  *n_sent += n_rows;
  return *n_sent - n_rows + 1;
}

static gboolean
hold_at_port (LadlePost *post, const LadlePassage *passage, LadleBatch *batch, GError **error)
{
  gint64 first_number = count_sent (post, passage, batch->n_rows);
  g_autoptr (LadleBatch) traced = start_trace (post, batch, first_number);
  Held held = {
    .passage = passage,
    .place = { .step = post->subject },
    .batch = traced,
    .first_number = first_number,
    .departs = TRUE,
  };

  return pass (post->member, &held, error);
}

static gboolean
hold_at_hop (LadlePost *post, const LadlePassage *passage, LadleBatch *batch, GError **error)
{
  gint64 n_entered = passage->n_entered + batch->n_rows;
  g_autoptr (LadleBatch) traced = NULL;
  Held held = {
    .passage = passage,
    .place = { .step = post->subject, .to = passage->hop->to->name },
    .batch = batch,
    .first_number = passage->n_entered + 1,
    /* Rows in a target's own fields do not pass the port. */
    .departs = passage->port == LADLE_PORT_OUTPUT && !post->is_sending,
  };

  if (held.departs)
    held.batch = traced = start_trace (post, batch, held.first_number);
  g_hash_table_insert (post->n_entered, (gpointer) held.place.to,
                       g_memdup2 (&n_entered, sizeof n_entered));
  return pass (post->member, &held, error);
}

static gboolean
hold_rejected (LadlePost *post, const LadlePassage *passage, LadleBatch *rejected, GError **error)
{
  g_autoptr (LadleBatch)
      traced = ladle_batch_start_trace (rejected, post->subject, ++post->n_rejected);
  Sight sight = {
    .reason = LADLE_STOP_REJECTED,
    .passage = passage,
    .batch = traced,
    .message = passage->reason,
  };

  for (;; ladle_member_get_post (post->member, post->step))
    {
      const LadleWatch *watch = g_hash_table_lookup (post->watches, "");

      sight.is_due = ladle_post_find_followed (post, rejected, 0) == 0;
      if (!sight.is_due && (watch == NULL || !ladle_watch_wants_rejections (watch)))
        break;
      if (stop_at (post, sight))
        break;
    }
  return ladle_passage_let_through (passage, traced, error);
}

static gboolean
hold (gpointer self, const LadlePassage *passage, LadleBatch *batch, GError **error)
{
  LadlePost *post = ladle_member_get_post (self, passage->step);

  if (passage->hop != NULL)
    return hold_at_hop (post, passage, batch, error);
  if (passage->port == LADLE_PORT_REJECTED)
    return hold_rejected (post, passage, batch, error);
  return hold_at_port (post, passage, batch, error);
}

/* Tells if nothing has come of the followed row. */
static void
on_processed (gpointer self, LadleStep *step)
{
  for (;;)
    {
      LadlePost *post = ladle_member_get_post (self, step);
      Sight sight = { .reason = LADLE_STOP_NOT_PASSED_ON, .batch = post->input, .is_due = TRUE };

      if (!ladle_post_owes_answer (post) || post->input == NULL)
        return;
      if (post->orders.way.executor != step)
        sight.row = ladle_post_find_followed (post, post->input, 0);
      if (stop_at (post, sight))
        return;
    }
}

static LadleBatch *
receive (gpointer self, LadleStep *step, LadleBatch *batch, GError **error)
{
  const LadleNode *node = ladle_step_get_node (step);
  gboolean was_cancelled = g_cancellable_is_cancelled (ladle_step_get_cancellable (step));
  LadleRequest request;
  LadleBatch *untraced;
  LadlePost *post;

  /* The steps inside are held in its place, so that it can still hand on what they give back. */
  if (is_mapping (node))
    return ladle_batch_ref (batch);
  do
    {
      post = ladle_member_get_post (self, step);
      request = ladle_post_make_request (post, batch, 0);
      request.is_due = is_on_way (post, &post->orders.way)
                       && ladle_post_find_followed (post, batch, 0) < batch->n_rows;
    }
  while (!ladle_gate_pass (post, request, NULL));
  if (!was_cancelled && !check_cancelled (post, error))
    return NULL;

  g_clear_pointer (&post->input, ladle_batch_unref);
  post->input = ladle_batch_ref (batch);
  post->owed_turn = request.is_due ? post->orders.turn : 0;
  if (!combines_rows (node))
    return ladle_batch_ref (batch);
  /* A step that holds many rows would keep all that they came from alive. */
  untraced = ladle_batch_extend (batch, batch->schema);
  ladle_batch_end_trace (untraced);
  return untraced;
}

static void
on_failing (gpointer self, LadleStep *step, gint64 row, const GError *failure)
{
  LadlePost *post = ladle_member_get_post (self, step);
  const LadleBatch *input = post->input;
  Sight sight = { .reason = LADLE_STOP_FAILED, .message = failure->message };

  if (input != NULL && row >= 0 && row < input->n_rows)
    {
      sight.batch = input;
      sight.row = (guint) row;
    }
  /* Unless the user is stepping, the stops at earlier rows come first. */
  do
    sight.is_due = ladle_member_get_post (self, step)->orders.command == LADLE_DEBUG_FOLLOW;
  while (!stop_at (post, sight));
}

static void
on_step_ended (gpointer self, LadleStep *step, gboolean is_whole)
{
  ladle_member_drop_post (self, step);
}

static void
on_blocked (gpointer data)
{
  LadleDebugger *debugger = ((LadleMember *) data)->debugger;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  ladle_gate_notice (debugger);
}

static void
on_aside (gpointer data, gboolean waits)
{
  LadleDebugger *debugger = ((LadleMember *) data)->debugger;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  if (waits)
    debugger->n_aside++;
  else
    debugger->n_aside--;
  ladle_gate_notice (debugger);
}

static void
on_returned (gpointer data)
{
  LadleMember *self = data;
  LadleDebugger *debugger = self->debugger;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  if (self->caller == NULL)
    return;
  g_ptr_array_remove (debugger->members, self);
  if (!self->is_mapping)
    debugger->n_aside--;
  ladle_gate_notice (debugger);
}

const LadleObserver ladle_debugger_observer = {
  .step_ended = on_step_ended,
  .hold = hold,
  .receive = receive,
  .processed = on_processed,
  .failing = on_failing,
  .blocked = on_blocked,
  .aside = on_aside,
  .calling = ladle_debugger_admit,
  .returned = on_returned,
  .free = ladle_member_free,
};
