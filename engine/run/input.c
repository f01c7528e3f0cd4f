#include "model/layouts.h"
#include "run/ports-private.h"
#include "run/relay.h"
#include "run/safe-mode.h"

struct _LadleInput
{
  LadleStep *step;
  const LadleNode *source; /* if it was asked for by name */
  GPtrArray *channels;
  guint turn;
  const LadleChannel *model; /* the one that gave the fields */
  LadleSchema *fields;
  GPtrArray *alike;  /* the channels whose rows have come, and need no change */
  GPtrArray *fitted; /* those whose rows lose the fields that differ */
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
  self->alike = g_ptr_array_new ();
  self->fitted = g_ptr_array_new ();
  g_ptr_array_add (step->inputs, self);
  return self;
}

void
ladle_input_free (LadleInput *self)
{
  g_clear_pointer (&self->row, ladle_row_free);
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_ptr_array_unref (self->fitted);
  g_ptr_array_unref (self->alike);
  g_ptr_array_unref (self->channels);
  g_free (self);
}

/* A NULL @source stands for the main input. */
static gboolean
comes_from (const LadleChannel *channel, const LadleNode *source)
{
  if (source != NULL)
    return channel->from->node == source;
  return !(channel->hop->roles & LADLE_HOP_INFO);
}

static GPtrArray *
select_channels (LadleStep *step, const LadleNode *source)
{
  GPtrArray *channels = g_ptr_array_new ();

  for (guint i = 0; i < step->channels_in->len; i++)
    {
      LadleChannel *channel = step->channels_in->pdata[i];

      if (comes_from (channel, source))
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

/* The first with the most fields, since a step may remove one that the others lack. */
static const LadleChannel *
find_widest (const GPtrArray *channels)
{
  const LadleChannel *widest = NULL;

  for (guint i = 0; i < channels->len; i++)
    {
      const LadleChannel *channel = channels->pdata[i];

      if (widest == NULL || widest->fields->open
          || (!channel->fields->open && channel->fields->n_fields > widest->fields->n_fields))
        widest = channel;
    }
  return widest;
}

static gboolean
require_unread (const LadleInput *self, const LadleChannel *first, const LadleChannel *second,
                GError **error)
{
  return ladle_layouts_require_unread (first->fields, second->fields, self->step->run->graph,
                                       self->step->node, self->step->variables, error);
}

static gboolean
has_rival_layouts (const LadleInput *self)
{
  const LadleChannel *widest = find_widest (self->channels);

  for (guint i = 0; i < self->channels->len; i++)
    {
      const LadleChannel *channel = self->channels->pdata[i];

      if (!channel->fields->open && !require_unread (self, widest, channel, NULL))
        return TRUE;
    }
  return FALSE;
}

static const LadleChannel *
find_waiting (const LadleInput *self)
{
  for (guint i = 0; i < self->channels->len; i++)
    if (((LadleChannel *) self->channels->pdata[i])->n_rows > 0)
      return self->channels->pdata[i];
  return NULL;
}

gboolean
ladle_step_settle_layout (LadleStep *self, GError **error)
{
  LadleInput *input = ladle_step_get_input (self);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  const LadleChannel *waiting;

  if ((self->node->descriptor->flags & LADLE_STEP_MIXES_LAYOUTS) || !has_rival_layouts (input))
    return TRUE;
  g_ptr_array_add (inputs, input);
  while (!ladle_input_is_ready (input))
    if (!ladle_step_await_inputs (self, inputs, error))
      return FALSE;
  if ((waiting = find_waiting (input)) == NULL)
    return TRUE;
  /* Of the channels in that layout the first gives the names, whichever was quickest. */
  for (guint i = 0; input->model == NULL; i++)
    {
      const LadleChannel *channel = input->channels->pdata[i];

      if (ladle_layouts_are_alike (channel->fields, waiting->fields))
        input->model = channel;
    }
  return TRUE;
}

const LadleSchema *
ladle_input_get_fields (LadleInput *self)
{
  if (self->fields != NULL)
    return self->fields;

  if (self->model == NULL)
    self->model = find_widest (self->channels);
  if (self->model == NULL)
    return self->fields = ladle_schema_new ();
  if (self->channels->len == 1)
    return self->fields = ladle_schema_ref (self->model->fields);

  self->fields = ladle_schema_copy (self->model->fields);
  for (guint i = 0; i < self->channels->len; i++)
    {
      const LadleChannel *channel = self->channels->pdata[i];
      gboolean is_unknown = channel->fields->open && channel->fields->n_fields == 0;

      if (!is_unknown && require_unread (self, self->model, channel, NULL))
        ladle_layouts_merge (self->fields, self->model->fields, channel->fields);
    }
  return self->fields;
}

void
ladle_run_set_safe_mode (LadleRun *self)
{
  self->is_in_safe_mode = TRUE;
}

static gboolean
is_in_safe_mode (const LadleRun *run)
{
  while (run->frame.ports != NULL)
    run = run->frame.caller->run;
  return run->is_in_safe_mode;
}

static gboolean
name_sources (const LadleInput *self, const LadleChannel *channel, GError **error)
{
  g_prefix_error (error, _ ("The rows from “%s” and “%s” differ in layout: "),
                  self->model->from->node->name, channel->from->node->name);
  return FALSE;
}

/* For the first rows from @channel. Safe mode also looks at the channels that bring none. */
static gboolean
admit (LadleInput *self, LadleChannel *channel, GError **error)
{
  const LadleSchema *model = self->model->fields;

  for (guint i = 0; is_in_safe_mode (self->step->run) && i < self->channels->len; i++)
    {
      const LadleChannel *other = self->channels->pdata[i];

      if (other != self->model && !other->fields->open
          && !ladle_layouts_require_same (model, other->fields, error))
        return name_sources (self, other, error);
    }
  if (ladle_layouts_are_alike (model, channel->fields))
    g_ptr_array_add (self->alike, channel);
  else if (require_unread (self, self->model, channel, error))
    g_ptr_array_add (self->fitted, channel);
  else
    return name_sources (self, channel, error);
  return TRUE;
}

gint64
ladle_input_count_waiting (LadleInput *self)
{
  return ladle_channels_count_rows (self->channels);
}

gboolean
ladle_step_end_batch (LadleStep *self, GError **error)
{
  if (ladle_run_has_holder (self->run))
    {
      if (!ladle_step_flush (self, error))
        return FALSE;
      ladle_run_tell_holder (self->run, processed, self);
    }
  self->cursor = NULL;
  return ladle_step_check_error_share (self, self->counters[LADLE_COUNTER_READ], error);
}

gboolean
ladle_input_pull (LadleInput *self, LadleStep **source, LadleBatch **batch, GError **error)
{
  if (!ladle_step_pull (self->step, self->channels, &self->turn, batch, error))
    return FALSE;
  if (*batch != NULL)
    *source = ((LadleChannel *) self->channels->pdata[self->turn])->from;
  return TRUE;
}

/* The search starts at the channel that was pulled from last, where it usually ends. */
static LadleChannel *
find_channel (const LadleInput *self, const LadleStep *source)
{
  for (guint i = 0; i < self->channels->len; i++)
    {
      LadleChannel *channel = self->channels->pdata[(self->turn + i) % self->channels->len];

      if (channel->from == source)
        return channel;
    }
  return NULL;
}

static LadleBatch *
receive (LadleStep *step, LadleBatch *batch, GError **error)
{
  const LadleAttachment *holder = &step->run->holder;

  if (ladle_run_has_holder (step->run) && holder->observer->receive != NULL)
    return holder->observer->receive (holder->data, step, batch, error);
  return ladle_batch_ref (batch);
}

LadleBatch *
ladle_input_accept (LadleInput *self, const LadleStep *source, LadleBatch *batch, GError **error)
{
  LadleStep *step = self->step;
  const LadleSchema *fields = ladle_input_get_fields (self);
  LadleChannel *channel = find_channel (self, source);
  g_autoptr (LadleBatch) received = NULL;
  LadleBatch *accepted;
  gboolean is_first;

  g_return_val_if_fail (channel != NULL, NULL);

  is_first = !g_ptr_array_find (self->alike, channel, NULL)
             && !g_ptr_array_find (self->fitted, channel, NULL);
  if (is_first && !admit (self, channel, error))
    return NULL;
  if ((received = receive (step, batch, error)) == NULL)
    return NULL;
  ladle_run_tell_observers (step->run, taken, channel->hop, batch);
  if (g_ptr_array_find (self->fitted, channel, NULL))
    {
      g_autoptr (LadleBatch) unlike = received;

      received = ladle_layouts_fit (self->model->fields, channel->fields, unlike);
    }
  accepted = ladle_batch_conform (received, fields, NULL, error);
  if (accepted == NULL)
    return NULL;

  step->batch = accepted;
  step->rows_before_batch = self->n_rows;
  self->n_rows += received->n_rows;
  ladle_step_count (step, LADLE_COUNTER_READ, received->n_rows);
  return accepted;
}

gboolean
ladle_input_next_batch (LadleInput *self, LadleBatch **batch, GError **error)
{
  g_autoptr (LadleBatch) pulled = NULL;
  LadleStep *source = NULL;

  *batch = NULL;
  if (!ladle_step_end_batch (self->step, error)
      || !ladle_input_pull (self, &source, &pulled, error))
    return FALSE;
  if (pulled == NULL)
    return TRUE;
  *batch = ladle_input_accept (self, source, pulled, error);
  return *batch != NULL;
}

LadleRow *
ladle_input_start_rows (LadleInput *self, LadleBatch *batch)
{
  if (self->row == NULL)
    self->row = ladle_row_new (self->step, ladle_input_get_fields (self));
  ladle_row_start_batch (self->row, batch);
  self->step->cursor = batch->origin != NULL ? self->row : NULL;
  return self->row;
}

gboolean
ladle_input_end_rows (LadleInput *self, GError **error)
{
  if (self->row == NULL || self->step->collecting != self->row)
    return TRUE;
  return ladle_step_flush_rows (self->step, error);
}

gboolean
ladle_input_next_row (LadleInput *self, LadleRow **row, GError **error)
{
  LadleBatch *batch;

  *row = self->row;
  if (G_LIKELY (self->row != NULL && ladle_row_advance (self->row)))
    return TRUE;

  *row = NULL;
  if (!ladle_input_end_rows (self, error) || !ladle_input_next_batch (self, &batch, error))
    return FALSE;
  if (batch != NULL)
    *row = ladle_input_start_rows (self, batch);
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
