/* The thread of a step copy: it makes the calls that step.h describes, in order. */

#include "run/run-private.h"
#include "value/encoding.h"

static gboolean
is_cancellation (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static gboolean
call (LadleStep *self, LadleStepFunc func, GError **error)
{
  return func == NULL || func (self, error);
}

static gboolean
initialise (LadleStep *self, GError **error)
{
  LadleRun *run = self->run;
  g_autoptr (GError) failure = NULL;

  ladle_encoding_set_replacing (
      ladle_variables_get_boolean (ladle_step_get_variables (self), LADLE_REPLACE_UNMAPPABLE));
  if (!g_cancellable_is_cancelled (self->cancellable) && self->worker != NULL)
    {
      self->state = g_malloc0 (MAX (self->worker->state_size, 1));
      if (!call (self, self->worker->init, &failure) && !is_cancellation (failure))
        ladle_run_fail (run, self, LADLE_RUN_REFUSED, failure->message);
      ladle_frame_note_error (&run->frame, failure);
    }

  g_mutex_lock (&run->lock);
  if (--run->n_initialising == 0)
    g_cond_broadcast (&run->changed);
  while (run->n_initialising > 0 && self->worker != NULL
         && !g_cancellable_is_cancelled (self->cancellable))
    g_cond_wait (&run->changed, &run->lock);
  g_mutex_unlock (&run->lock);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static void
derive_fields (LadleStep *self)
{
  g_autoptr (GHashTable) inputs = g_hash_table_new (ladle_name_hash, ladle_names_equal);
  LadleFieldsContext context = {
    self->run->graph,
    self->node,
    self->settings,
    self->variables,
    ladle_step_get_input_fields (self),
    inputs,
  };

  for (guint i = 0; i < self->channels_in->len; i++)
    {
      const char *name = ((LadleChannel *) self->channels_in->pdata[i])->from->node->name;

      if (!g_hash_table_contains (inputs, name))
        g_hash_table_insert (
            inputs, (gpointer) name,
            (gpointer) ladle_input_get_fields (ladle_step_get_input_from (self, name, NULL)));
    }
  self->fields = ladle_fields_context_derive (&context);
  ladle_step_publish_error_fields (self);
  if (!(self->worker->flags & LADLE_STEP_LEARNS_FIELDS)
      && (!self->fields->open || self->worker->run == NULL))
    ladle_step_publish (self);
}

/* Rows that a step only looks things up in do not count, unless it has no others. */
static gboolean
await_first_row (LadleStep *self, gboolean *has_row, GError **error)
{
  g_autoptr (GPtrArray) channels = g_ptr_array_new ();
  g_autoptr (LadleBatch) batch = NULL;
  gboolean takes_all = !ladle_step_has_input (self);
  guint turn = 0;

  for (guint i = 0; i < self->channels_in->len; i++)
    {
      LadleChannel *channel = self->channels_in->pdata[i];

      if (takes_all || !(channel->hop->roles & LADLE_HOP_INFO))
        g_ptr_array_add (channels, channel);
    }
  if (!ladle_step_pull (self, channels, &turn, &batch, error))
    return FALSE;
  *has_row = batch != NULL;
  return TRUE;
}

/* Kettle looks at its fields on the first row, so a file whose input is empty gets away with it. */
static gboolean
fail_on_first_row (LadleStep *self, const GError *failure, GError **error)
{
  gboolean is_source = self->channels_in->len == 0
                       && !(self->node->descriptor->flags & LADLE_STEP_NEEDS_INPUT);
  gboolean has_row = FALSE;

  if (!is_cancellation (failure) && !await_first_row (self, &has_row, error))
    return FALSE;
  if (has_row || is_source || is_cancellation (failure))
    {
      g_propagate_error (error, g_error_copy (failure));
      return FALSE;
    }
  ladle_step_log (self, LADLE_LOG_BASIC,
                  _ ("Warning: no rows came, and any row would have failed: %s"), failure->message);
  return TRUE;
}

static gboolean
process_row (LadleStep *self, LadleRow *row, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const LadleBatch *batch;
  guint index;

  if (G_LIKELY (self->worker->process_row (self, row, &failure)))
    return TRUE;

  batch = ladle_row_get_batch (row, &index);
  if (g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
    return ladle_step_reject (
        self, batch, index, &(LadleRejection){ failure->message, ladle_row_get_blamed_field (row) },
        error);
  ladle_step_blame_row (self, index);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
process_rows (LadleStep *self, GError **error)
{
  LadleRow *row;

  while (ladle_input_next_row (self->input, &row, error))
    if (row == NULL)
      return TRUE;
    else if (!process_row (self, row, error))
      break;
  return FALSE;
}

static gboolean
process_batches (LadleStep *self, GError **error)
{
  const LadleDescriptor *descriptor = self->worker;

  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_input_next_batch (self->input, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!(descriptor->process_batch != NULL ? descriptor->process_batch
                                              : ladle_step_emit) (self, batch, error))
        return FALSE;
    }
}

static gboolean
finishes_after (LadleStep *self, const GError *failure)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  if (!is_cancellation (failure))
    return FALSE;
  if (!ladle_step_outlasts_halt (self))
    return self->ended_early;
  self->is_cut_short = TRUE;
  return TRUE;
}

static gboolean
process (LadleStep *self, GError **error)
{
  const LadleDescriptor *descriptor = self->worker;
  g_autoptr (GError) failure = NULL;
  LadleStepFunc work;

  if (descriptor == NULL)
    return !self->replays || self->run->scope.replay (self->run->scope.data, self, error);

  self->start_time = g_get_monotonic_time ();
  self->shown_state = LADLE_STEP_RUNNING;
  if (!ladle_step_await_fields (self, error) || !ladle_step_settle_layout (self, error))
    return FALSE;
  derive_fields (self);
  if (!call (self, descriptor->prepare, &failure))
    return fail_on_first_row (self, failure, error);

  work = descriptor->run != NULL           ? descriptor->run
         : descriptor->process_row != NULL ? process_rows
                                           : process_batches;
  if (!work (self, &failure) && !finishes_after (self, failure))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  self->ended_early = TRUE;
  return ladle_step_check_wanted (self, error) && call (self, descriptor->finish, error)
         && ladle_step_flush (self, error);
}

static void
report_failure (LadleStep *self, const GError *error)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, self->blamed_row);
  g_autofree char *message = self->blamed_row > 0
                                 ? g_strdup_printf (_ ("Row %s: %s"), number, error->message)
                                 : g_strdup (error->message);

  if (self->run->gate != NULL && ladle_step_flush (self, NULL))
    self->run->gate->fail (self->run->gate_data, self, error);
  ladle_frame_note_error (&self->run->frame, error);
  ladle_run_fail (self->run, self, LADLE_RUN_FAILED, message);
}

/* Scripts parse this line, so it is never translated. */
static void
log_counters (LadleStep *self)
{
  long long counts[LADLE_N_COUNTERS];
  gboolean any = FALSE;

  for (guint i = 0; i < LADLE_N_COUNTERS; i++)
    any |= (counts[i] = self->counters[i]) > 0;
  ladle_step_log (self, any ? LADLE_LOG_BASIC : LADLE_LOG_DETAILED,
                  "Finished processing (I=%lld, O=%lld, R=%lld, W=%lld, U=%lld, E=%lld)",
                  counts[LADLE_COUNTER_INPUT], counts[LADLE_COUNTER_OUTPUT],
                  counts[LADLE_COUNTER_READ], counts[LADLE_COUNTER_WRITTEN],
                  counts[LADLE_COUNTER_UPDATED],
                  counts[LADLE_COUNTER_ERRORS] + counts[LADLE_COUNTER_REJECTED]);
}

gpointer
ladle_step_work (gpointer step)
{
  LadleStep *self = step;
  g_autoptr (GError) error = NULL;
  gboolean finished = initialise (self, &error) && process (self, &error);
  gboolean is_whole = finished && !self->is_cut_short;

  if (finished && self->fields != NULL)
    ladle_step_publish (self);
  else if (!finished)
    {
      g_autoptr (GError) also_stopped = NULL;

      if (!is_cancellation (error))
        report_failure (self, error);
      /* The rows before a fatal one still go on. */
      if (!ladle_step_flush (self, &also_stopped))
        g_clear_error (&also_stopped);
    }

  if (self->state != NULL && self->worker->clear != NULL)
    self->worker->clear (self->state);
  if (self->gate_state != NULL)
    self->run->gate->free_state (g_steal_pointer (&self->gate_state));
  g_array_set_size (self->kept, 0);
  g_clear_pointer (&self->state, g_free);
  self->collecting = self->cursor = NULL;
  g_ptr_array_set_size (self->inputs, 0);

  self->end_time = g_get_monotonic_time ();
  if (self->error == NULL)
    self->shown_state = is_whole ? LADLE_STEP_FINISHED : LADLE_STEP_STOPPED;
  if (self->start_time != 0)
    log_counters (self);
  ladle_run_tell_probes (self->run, ended, self, is_whole);
  self->has_finished = finished;
  ladle_step_close (self, is_whole ? LADLE_CHANNEL_ENDED : LADLE_CHANNEL_BROKEN);
  return NULL;
}
