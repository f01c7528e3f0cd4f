#include "run/relay.h"
#include "run/run-private.h"

struct _LadleInput
{
  LadleStep *step;
  const LadleNode *source; /* if it was asked for by name */
  GPtrArray *channels;
  guint turn;
  const LadleChannel *model; /* the one that gave the fields */
  LadleSchema *fields;
  gint64 n_rows;
  LadleRow *row;
};

LadleInput *
ladle_input_new (LadleStep *step, GPtrArray *channels)
{
  LadleInput *self = g_new0 (LadleInput, 1);

  self->step = step;
  self->channels = channels;
  self->turn = channels->len - 1;
  g_ptr_array_add (step->inputs, self);
  return self;
}

void
ladle_input_free (LadleInput *self)
{
  g_clear_pointer (&self->row, ladle_row_free);
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_ptr_array_unref (self->channels);
  g_free (self);
}

/* Those from @source, or for NULL those of the main input. */
static GPtrArray *
select_channels (LadleStep *step, const LadleNode *source)
{
  GPtrArray *channels = g_ptr_array_new ();

  for (guint i = 0; i < step->channels_in->len; i++)
    {
      LadleChannel *channel = step->channels_in->pdata[i];

      if (source != NULL ? channel->from->node == source : !(channel->hop->roles & LADLE_HOP_INFO))
        g_ptr_array_add (channels, channel);
    }
  return channels;
}

LadleInput *
ladle_step_get_input (LadleStep *self)
{
  if (self->input == NULL)
    self->input = ladle_input_new (self, select_channels (self, NULL));
  return self->input;
}

gboolean
ladle_step_has_input (LadleStep *self)
{
  return ladle_step_get_input (self)->channels->len > 0;
}

const LadleSchema *
ladle_step_get_input_fields (LadleStep *self)
{
  return ladle_input_get_fields (ladle_step_get_input (self));
}

LadleInput *
ladle_step_get_input_from (LadleStep *self, const char *source, GError **error)
{
  const LadleNode *node = ladle_graph_find_node (self->run->graph, source);
  const LadleHop *hop = node != NULL ? ladle_node_find_hop_to (node, self->node) : NULL;
  LadleInput *input;

  if (hop == NULL || !hop->enabled)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No enabled hop comes from “%s”"),
                   source != NULL ? source : "");
      return NULL;
    }
  for (guint i = 0; i < self->inputs->len; i++)
    if (((LadleInput *) self->inputs->pdata[i])->source == node)
      return self->inputs->pdata[i];

  input = ladle_input_new (self, select_channels (self, node));
  input->source = node;
  return input;
}

GPtrArray *
ladle_step_split_input (LadleStep *self)
{
  GPtrArray *channels = ladle_step_get_input (self)->channels;
  GPtrArray *inputs = g_ptr_array_new ();

  for (guint i = 0; i < channels->len; i++)
    {
      GPtrArray *one = g_ptr_array_new ();
      LadleInput *input;

      g_ptr_array_add (one, channels->pdata[i]);
      input = ladle_input_new (self, one);
      input->fields = ladle_schema_ref (ladle_step_get_input_fields (self));
      input->model = self->input->model;
      g_ptr_array_add (inputs, input);
    }
  return inputs;
}

const LadleSchema *
ladle_input_get_fields (LadleInput *self)
{
  if (self->fields != NULL)
    return self->fields;

  for (guint i = 0; i < self->channels->len; i++)
    if (self->model == NULL || self->model->fields->open)
      self->model = self->channels->pdata[i];
  if (self->channels->len <= 1)
    return self->fields = self->model != NULL ? ladle_schema_ref (self->model->fields)
                                              : ladle_schema_new ();

  self->fields = ladle_schema_copy (self->model->fields);
  for (guint i = 0; i < self->channels->len; i++)
    ladle_schema_reconcile (self->fields, ((LadleChannel *) self->channels->pdata[i])->fields);
  return self->fields;
}

gint64
ladle_input_count_waiting (LadleInput *self)
{
  return ladle_channels_count_rows (self->channels);
}

gboolean
ladle_input_next_batch (LadleInput *self, LadleBatch **batch, GError **error)
{
  LadleStep *step = self->step;
  const LadleSchema *fields = ladle_input_get_fields (self);
  g_autoptr (LadleBatch) pulled = NULL;
  const LadleGate *gate = step->run->gate;
  LadleChannel *channel;

  *batch = NULL;
  if (gate != NULL && !gate->finish_input (step->run->gate_data, step, error))
    return FALSE;
  step->cursor = NULL;
  if (!ladle_step_check_error_share (step, step->counters[LADLE_COUNTER_READ], error)
      || !ladle_step_pull (step, self->channels, &self->turn, &pulled, error))
    return FALSE;
  if (pulled == NULL)
    return TRUE;

  channel = self->channels->pdata[self->turn];
  if (channel != self->model && !ladle_schema_match (fields, channel->fields, error))
    {
      g_prefix_error (error, _ ("The rows from “%s” and “%s” differ in layout: "),
                      self->model->from->node->name, channel->from->node->name);
      return FALSE;
    }
  ladle_run_tell_probes (step->run, taken, channel, pulled);
  if (gate != NULL)
    {
      g_autoptr (LadleBatch) arrived = pulled;

      pulled = gate->take (step->run->gate_data, step, arrived);
    }
  if ((*batch = ladle_batch_conform (pulled, fields, NULL, error)) == NULL)
    return FALSE;

  step->batch = *batch;
  step->rows_before_batch = self->n_rows;
  self->n_rows += pulled->n_rows;
  ladle_step_count (step, LADLE_COUNTER_READ, pulled->n_rows);
  return TRUE;
}

gboolean
ladle_input_next_row (LadleInput *self, LadleRow **row, GError **error)
{
  LadleBatch *batch;

  if (G_UNLIKELY (self->row == NULL))
    self->row = ladle_row_new (self->step, ladle_input_get_fields (self));
  *row = self->row;
  if (G_LIKELY (ladle_row_advance (self->row)))
    return TRUE;

  *row = NULL;
  if ((self->step->collecting == self->row && !ladle_step_flush_rows (self->step, error))
      || !ladle_input_next_batch (self, &batch, error))
    return FALSE;
  if (batch != NULL)
    {
      ladle_row_start_batch (self->row, batch);
      self->step->cursor = batch->origin != NULL ? self->row : NULL;
      *row = self->row;
    }
  return TRUE;
}

void
ladle_step_blame_row (LadleStep *self, guint row)
{
  self->blamed_row = self->rows_before_batch + row + 1;
}

LadleBatch *
ladle_step_conform (LadleStep *self, LadleBatch *batch, const LadleSchema *fields, GError **error)
{
  guint failed_row;
  LadleBatch *result = ladle_batch_conform (batch, fields, &failed_row, error);

  if (result == NULL)
    ladle_step_blame_row (self, failed_row);
  return result;
}

/* Needs the lock. */
static gboolean
is_ready (const LadleInput *self)
{
  return ladle_channels_count_rows (self->channels) > 0
         || !ladle_channels_are_open (self->channels);
}

gboolean
ladle_input_is_ready (LadleInput *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->step->run->lock);

  return is_ready (self);
}

gboolean
ladle_step_await_inputs (LadleStep *self, const GPtrArray *inputs, GError **error)
{
  g_autoptr (GPtrArray) channels = g_ptr_array_new ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);
  gboolean is_due = self->is_nudged;

  if (ladle_step_owes_answer (self))
    return ladle_step_answer (self, error);
  self->is_nudged = FALSE;
  for (guint i = 0; i < inputs->len; i++)
    {
      is_due |= is_ready (inputs->pdata[i]);
      g_ptr_array_extend (channels, ((LadleInput *) inputs->pdata[i])->channels, NULL, NULL);
    }
  return is_due || ladle_step_wait (self, (LadleWait){ .rows_from = channels }, error);
}

gboolean
ladle_step_await_nudge (LadleStep *self, GError **error)
{
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);
  gboolean is_due = self->is_nudged;

  self->is_nudged = FALSE;
  return is_due || ladle_step_wait (self, (LadleWait){ .rows_from = none }, error);
}

void
ladle_step_nudge (LadleStep *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  self->is_nudged = TRUE;
  if (self->wait.rows_from != NULL)
    ladle_step_wake (self);
}
