/* Steps that wait for one another, and the ways out when their waits form a cycle. */

#include "run/run-private.h"

void
ladle_step_wake (LadleStep *self)
{
  self->wait = (LadleWait){ 0 };
  g_cond_signal (&self->wake);
}

static gboolean
is_waiting (const LadleStep *self)
{
  return self->wait.rows_from != NULL || self->wait.fields_from != NULL
         || self->wait.room_in != NULL || self->wait.end_of != NULL || self->wait.rejects != NULL;
}

gboolean
ladle_step_is_blocked (const LadleStep *self)
{
  return self->ended || is_waiting (self);
}

static void
follow (LadleStep *from, LadleStep *to, GPtrArray *found)
{
  if (to->search == to->run->n_searches)
    return;
  to->search = to->run->n_searches;
  to->waited_by = from;
  g_ptr_array_add (found, to);
}

/* Adds the steps that @step waits for, unless this search has found them before. */
static void
follow_waits (LadleStep *step, GPtrArray *found)
{
  const LadleWait *wait = &step->wait;

  if (wait->room_in != NULL)
    follow (step, wait->room_in->to, found);
  if (wait->fields_from != NULL)
    follow (step, wait->fields_from->from, found);
  if (wait->end_of != NULL)
    follow (step, wait->end_of, found);
  if (wait->rejects != NULL)
    follow (step, wait->rejects->channel->to, found);
  for (guint i = 0; wait->rows_from != NULL && i < wait->rows_from->len; i++)
    {
      const LadleChannel *channel = wait->rows_from->pdata[i];

      if (channel->state == LADLE_CHANNEL_OPEN)
        follow (step, channel->from, found);
    }
}

GPtrArray *
ladle_run_list_awaited (LadleRun *self, const LadleNode *node)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GPtrArray *found = g_ptr_array_new ();

  self->n_searches++;
  for (guint i = 0; self->n_running > 0 && i < self->steps->len; i++)
    if (((LadleStep *) self->steps->pdata[i])->node == node)
      follow_waits (self->steps->pdata[i], found);
  for (guint i = 0; i < found->len; i++)
    follow_waits (found->pdata[i], found);
  return found;
}

/* Lets one of @steps go on, if any waits for what the run can do without. A hop that grows costs
 * only space, so that comes first. */
static gboolean
release_one (const GPtrArray *steps)
{
  for (guint i = 0; i < steps->len; i++)
    {
      LadleStep *step = steps->pdata[i];

      if (step->wait.room_in == NULL)
        continue;
      ladle_channel_grow (step->wait.room_in, G_MAXINT64);
      ladle_step_wake (step);
      return TRUE;
    }
  for (guint i = 0; i < steps->len; i++)
    {
      LadleStep *step = steps->pdata[i];

      if (step->wait.rejects == NULL)
        continue;
      step->wait.rejects->is_excused = TRUE;
      ladle_step_wake (step);
      return TRUE;
    }
  return FALSE;
}

/* The steps through which @self waits for itself, or NULL. */
static GPtrArray *
find_cycle (LadleStep *self)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();
  LadleStep *step = self;
  GPtrArray *cycle;

  self->run->n_searches++;
  g_ptr_array_add (stack, self);
  while (stack->len > 0 && self->search != self->run->n_searches)
    follow_waits (g_ptr_array_steal_index (stack, stack->len - 1), stack);
  if (self->search != self->run->n_searches)
    return NULL;

  cycle = g_ptr_array_new ();
  do
    {
      g_ptr_array_add (cycle, step);
      step = step->waited_by;
    }
  while (step != self);
  return cycle;
}

static gboolean
break_cycles (LadleStep *self, GError **error)
{
  for (;;)
    {
      g_autoptr (GPtrArray) cycle = find_cycle (self);

      if (cycle == NULL)
        return TRUE;
      if (release_one (cycle))
        continue;
      self->wait = (LadleWait){ 0 };
      return ladle_fail (error, LADLE_ERROR_SETTINGS,
                         _ ("This step and “%s” each wait for the other"),
                         self->waited_by->node->name);
    }
}

/* Time in a pause is not the fault of any step. */
static LadleIdleness
get_idleness (const LadleStep *self)
{
  if (self->run->paused)
    return LADLE_IDLE_PAUSED;
  if (self->wait.room_in != NULL || self->wait.rejects != NULL)
    return LADLE_IDLE_FOR_OUTPUT;
  return LADLE_IDLE_FOR_INPUT;
}

gboolean
ladle_step_wait (LadleStep *self, LadleWait wait, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  self->wait = wait;
  if (!break_cycles (self, error))
    return FALSE;
  ladle_run_tell_holder (self->run, blocked);
  while (is_waiting (self))
    {
      ladle_step_begin_idling (self, get_idleness (self));
      if (wait.deadline == 0)
        g_cond_wait (&self->wake, &self->run->lock);
      else if (!g_cond_wait_until (&self->wake, &self->run->lock, wait.deadline))
        self->wait = (LadleWait){ 0 };
      ladle_step_end_idling (self);
    }
  return TRUE;
}

/* What is known of a lock is always a little old, so this acts only when every step that the wait
 * depends on stands still. */
gboolean
ladle_step_note_lock (LadleStep *self, LadleStep *holder)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);
  g_autoptr (GPtrArray) involved = g_ptr_array_new ();

  g_return_val_if_fail (holder == NULL || holder->run == self->run, TRUE);

  self->lock_holder = holder;
  if (holder == NULL)
    return TRUE;
  self->run->n_searches++;
  follow (self, holder, involved);
  for (guint i = 0; i < involved->len; i++)
    {
      LadleStep *step = involved->pdata[i];

      if (step->ended || (step->lock_holder == NULL && !is_waiting (step)))
        return TRUE;
      if (step->lock_holder != NULL)
        follow (step, step->lock_holder, involved);
      else
        follow_waits (step, involved);
    }
  return release_one (involved);
}
