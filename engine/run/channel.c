/* The bounded queues between steps, and waiting on them without deadlock. */

#include "run/run-private.h"

#define MOST_ROWS 8192
#define MOST_BYTES ((gsize) 4 * 1024 * 1024)
#define MOST_BYTES_AFTER_SOURCE (4 * MOST_BYTES)
#define FEW_CHANNELS 4
#define UNKNOWN_WIDTH 100
#define OVERFLOW_SHARE_OF_BUDGET 16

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
         || self->wait.room_in != NULL || self->wait.end_of != NULL;
}

gboolean
ladle_step_is_blocked (const LadleStep *self)
{
  return self->ended || is_waiting (self);
}

static void
notice_idleness (LadleRun *run)
{
  if (run->gate != NULL)
    run->gate->notice_idleness (run->gate_data);
}

static void
follow (LadleStep *from, LadleStep *to, GPtrArray *stack)
{
  if (to->search == to->run->n_searches)
    return;
  to->search = to->run->n_searches;
  to->waited_by = from;
  g_ptr_array_add (stack, to);
}

/* Whether @self waits, through others, for itself. If so, waited_by leads round the cycle. */
static gboolean
closes_cycle (LadleStep *self)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();

  self->run->n_searches++;
  g_ptr_array_add (stack, self);
  while (stack->len > 0 && self->search != self->run->n_searches)
    {
      LadleStep *step = g_ptr_array_steal_index (stack, stack->len - 1);
      const LadleWait *wait = &step->wait;

      if (wait->room_in != NULL)
        follow (step, wait->room_in->to, stack);
      if (wait->fields_from != NULL)
        follow (step, wait->fields_from->from, stack);
      if (wait->end_of != NULL)
        follow (step, wait->end_of, stack);
      for (guint i = 0; wait->rows_from != NULL && i < wait->rows_from->len; i++)
        follow (step, ((LadleChannel *) wait->rows_from->pdata[i])->from, stack);
    }
  return self->search == self->run->n_searches;
}

static gboolean
break_cycle (LadleStep *self, GError **error)
{
  LadleStep *step = self;

  do
    {
      LadleChannel *full = step->wait.room_in;

      if (full != NULL)
        {
          if (full->overflow == NULL)
            full->overflow = ladle_spool_new (
                full->fields, ladle_get_memory_budget () / OVERFLOW_SHARE_OF_BUDGET, NULL);
          ladle_step_wake (step);
          return TRUE;
        }
      step = step->waited_by;
    }
  while (step != self);

  self->wait = (LadleWait){ 0 };
  return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("This step and “%s” each wait for the other"),
                     self->waited_by->node->name);
}

gboolean
ladle_step_wait (LadleStep *self, LadleWait wait, GError **error)
{

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  self->wait = wait;
  while (closes_cycle (self))
    if (!break_cycle (self, error))
      return FALSE;
  notice_idleness (self->run);
  /* Time in a pause is not the fault of any step. */
  while (is_waiting (self))
    {
      ladle_step_begin_idling (self, self->run->paused      ? LADLE_IDLE_PAUSED
                                     : wait.room_in != NULL ? LADLE_IDLE_FOR_OUTPUT
                                                            : LADLE_IDLE_FOR_INPUT);
      g_cond_wait (&self->wake, &self->run->lock);
      ladle_step_end_idling (self);
    }
  return TRUE;
}

static void
release_bytes (LadleChannel *self, gsize n_bytes)
{
  self->n_bytes -= MIN (n_bytes, self->n_bytes);
  for (const GSList *source = self->from->run->held_sources; source != NULL; source = source->next)
    if (((LadleStep *) source->data)->wait.room_in == self)
      ladle_step_wake (source->data);
}

static void
discard_rows (LadleChannel *self)
{
  g_queue_clear_full (&self->batches, (GDestroyNotify) ladle_batch_unref);
  g_clear_pointer (&self->overflow, ladle_spool_free);
  self->n_rows = 0;
}

void
ladle_channel_free (LadleChannel *self)
{
  discard_rows (self);
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_free (self);
}

void
ladle_channels_publish (GPtrArray *channels, const LadleSchema *fields)
{
  for (guint i = 0; i < channels->len; i++)
    {
      LadleChannel *channel = channels->pdata[i];
      g_autoptr (GMutexLocker)
          locker G_GNUC_UNUSED = g_mutex_locker_new (&channel->from->run->lock);

      channel->fields = ladle_schema_ref (fields);
      if (channel->to->wait.fields_from == channel)
        ladle_step_wake (channel->to);
    }
}

gboolean
ladle_step_await_fields (LadleStep *self, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->run->lock);

  for (guint i = 0; i < self->channels_in->len; i++)
    {
      LadleChannel *channel = self->channels_in->pdata[i];

      while (channel->fields == NULL && channel->state == LADLE_CHANNEL_OPEN)
        if (!ladle_step_wait (self, (LadleWait){ .fields_from = channel }, error))
          return FALSE;
      if (channel->fields == NULL)
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
is_full (const LadleChannel *self)
{
  return self->overflow == NULL && (self->n_rows >= MOST_ROWS || self->n_bytes >= MOST_BYTES)
         && self->n_rows > 0;
}

/* The last channel after @source that holds rows, if all of those hold too much together, or will
 * once their rows have grown to the widest. */
static LadleChannel *
find_backlog (LadleStep *source)
{
  LadleRun *run = source->run;
  LadleChannel *last = NULL;
  gsize n_bytes = 0;
  gsize n_rows = 0;
  gsize width = 0;

  if (source->channels_in->len > 0 || run->gate != NULL || run->channels->len <= FEW_CHANNELS)
    return NULL;
  source->search = ++run->n_searches;
  for (guint i = 0; i < run->steps->len; i++)
    {
      LadleStep *step = run->steps->pdata[i];

      for (guint j = 0; j < step->channels_in->len; j++)
        {
          LadleChannel *channel = step->channels_in->pdata[j];

          if (channel->from->search != run->n_searches)
            continue;
          step->search = run->n_searches;
          width = MAX (width, channel->fields != NULL ? channel->fields->n_fields : UNKNOWN_WIDTH);
          n_rows += channel->n_rows_in_hand;
          if (channel->overflow != NULL || channel->n_rows == 0)
            continue;
          last = channel;
          n_bytes += channel->n_bytes;
          n_rows += channel->n_rows;
        }
    }
  return MAX (n_bytes, n_rows * width * sizeof (LadleValue)) > MOST_BYTES_AFTER_SOURCE ? last
                                                                                       : NULL;
}

/* A source also waits for the flow after it, so that memory does not grow with that one's length.
 */
static gboolean
await_room (LadleChannel *self, GError **error)
{
  LadleRun *run = self->from->run;
  gboolean goes_on = TRUE;

  for (LadleChannel *backlog; goes_on && (backlog = find_backlog (self->from)) != NULL;)
    {
      run->held_sources = g_slist_prepend (run->held_sources, self->from);
      goes_on = ladle_step_wait (self->from, (LadleWait){ .room_in = backlog }, error);
      run->held_sources = g_slist_remove (run->held_sources, self->from);
    }
  while (goes_on && is_full (self))
    goes_on = ladle_step_wait (self->from, (LadleWait){ .room_in = self }, error);
  return goes_on;
}

gboolean
ladle_channel_push (LadleChannel *self, LadleBatch *batch, GError **error)
{
  const LadleRun *run = self->from->run;

  return run->gate != NULL ? run->gate->push (run->gate_data, self, batch, error)
                           : ladle_channel_enqueue (self, batch, error);
}

gboolean
ladle_channel_enqueue (LadleChannel *self, LadleBatch *batch, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = NULL;

  ladle_run_tell_probes (self->from->run, pushed, self, batch);
  self->n_sent += batch->n_rows;
  if (self->to->worker == NULL)
    return TRUE;
  locker = g_mutex_locker_new (&self->from->run->lock);

  if (!await_room (self, error))
    return FALSE;
  if (self->to->ended)
    return TRUE;

  if (self->overflow == NULL)
    {
      g_queue_push_tail (&self->batches, ladle_batch_ref (batch));
      self->n_bytes += ladle_batch_get_size (batch);
    }
  else if (!ladle_spool_push (self->overflow, batch, error))
    return FALSE;
  self->n_rows += batch->n_rows;
  if (self->to->wait.rows_from != NULL)
    ladle_step_wake (self->to);
  return TRUE;
}

static gboolean
pop (LadleChannel *self, LadleBatch **batch, GError **error)
{
  *batch = g_queue_pop_head (&self->batches);
  release_bytes (self,
                 g_queue_is_empty (&self->batches) ? self->n_bytes : ladle_batch_get_size (*batch));
  if (*batch == NULL && !ladle_spool_pop (self->overflow, batch, error))
    return FALSE;

  self->n_rows -= (*batch)->n_rows;
  self->n_rows_in_hand = (*batch)->n_rows;
  if (self->n_rows == 0)
    g_clear_pointer (&self->overflow, ladle_spool_free);
  if (self->from->wait.room_in == self && !is_full (self))
    ladle_step_wake (self->from);
  return TRUE;
}

gint64
ladle_channels_count_rows (const GPtrArray *channels)
{
  gint64 n_rows = 0;

  for (guint i = 0; i < channels->len; i++)
    n_rows += ((LadleChannel *) channels->pdata[i])->n_rows;
  return n_rows;
}

gboolean
ladle_step_pull (LadleStep *self, GPtrArray *channels, guint *turn, LadleBatch **batch,
                 GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = NULL;

  *batch = NULL;
  if (!ladle_step_hold (self, error)
      || (ladle_channels_count_rows (channels) == 0 && !ladle_step_flush (self, error)))
    return FALSE;

  locker = g_mutex_locker_new (&self->run->lock);
  for (guint i = 0; i < channels->len; i++)
    ((LadleChannel *) channels->pdata[i])->n_rows_in_hand = 0;
  for (;;)
    {
      gboolean seen[LADLE_CHANNEL_BROKEN + 1] = { FALSE };

      for (guint i = 0; i < channels->len; i++)
        {
          LadleChannel *channel;

          *turn = (*turn + 1) % channels->len;
          channel = channels->pdata[*turn];
          if (channel->n_rows > 0)
            return pop (channel, batch, error);
          seen[channel->state] = TRUE;
        }
      if (seen[LADLE_CHANNEL_BROKEN])
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
          return FALSE;
        }
      if (!seen[LADLE_CHANNEL_OPEN])
        return TRUE;
      if (!ladle_step_wait (self, (LadleWait){ .rows_from = channels }, error))
        return FALSE;
    }
}

static void
close_channels (GPtrArray *channels, LadleChannelState state)
{
  for (guint i = 0; i < channels->len; i++)
    {
      LadleChannel *channel = channels->pdata[i];

      channel->state = state;
      ladle_step_wake (channel->to);
    }
}

void
ladle_step_close (LadleStep *self, LadleChannelState state)
{
  LadleRun *run = self->run;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&run->lock);

  self->ended = TRUE;
  close_channels (self->channels_out, state);
  if (self->error_output != NULL)
    close_channels (self->error_output->channels, state);
  for (guint i = 0; i < self->channels_in->len; i++)
    {
      discard_rows (self->channels_in->pdata[i]);
      release_bytes (self->channels_in->pdata[i], G_MAXSIZE);
      ladle_step_wake (((LadleChannel *) self->channels_in->pdata[i])->from);
    }
  for (guint i = 0; i < run->steps->len; i++)
    if (((LadleStep *) run->steps->pdata[i])->wait.end_of == self)
      ladle_step_wake (run->steps->pdata[i]);
  run->n_running--;
  notice_idleness (run);
  g_cond_broadcast (&run->changed);
}
