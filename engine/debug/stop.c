#include "debug/stop.h"
#include "run/frame.h"

static void
clear_visit (gpointer visit)
{
  ladle_batch_unref (((LadleVisit *) visit)->row);
}

static LadleBatch *
copy_row (const LadleBatch *batch, guint row)
{
  LadleBatch *copy = ladle_batch_new (batch->schema, 1);

  for (guint i = 0; i < batch->schema->n_fields; i++)
    copy->columns[i] = ladle_column_new_constant (ladle_batch_get (batch, i, row), 1);
  return copy;
}

/* The step of the outermost file that @step is, or is inside of. */
static LadleStep *
get_outermost (LadleStep *step, const char *subject)
{
  for (gsize length = strlen (subject);;)
    {
      length -= strlen (ladle_step_get_node (step)->name);
      if (length == 0)
        return step;
      length -= strlen (LADLE_CALL_SEPARATOR);
      step = ladle_run_get_frame (ladle_step_get_run (step))->step;
    }
}

LadleStop *
ladle_stop_new (LadleStep *step, LadleStopReason reason, LadlePlace site, const LadleBatch *batch,
                guint row, const char *message)
{
  LadleStop *self = g_atomic_rc_box_new0 (LadleStop);
  LadleStep *outermost = get_outermost (step, site.step);

  *self = (LadleStop){
    .reason = reason,
    .site = { .step = g_intern_string (site.step), .to = g_intern_string (site.to) },
    .place = { .step = g_intern_string (ladle_step_get_node (outermost)->name) },
    .is_at_writer = ladle_step_get_node (step)->descriptor->category == LADLE_CATEGORY_OUTPUT,
    .ways = g_ptr_array_new (),
    .copy = ladle_step_get_copy (step),
    .message = message != NULL ? g_utf8_make_valid (message, -1) : NULL,
    .trail = g_array_new (FALSE, FALSE, sizeof (LadleVisit)),
    .variables = ladle_variables_copy (ladle_step_get_variables (step)),
  };
  g_array_set_clear_func (self->trail, clear_visit);
  for (; batch != NULL && batch->origin != NULL; batch = batch->origin->rows)
    {
      LadleVisit visit = { .step = batch->origin->step };

      row = ladle_batch_get_origin_row (batch, row);
      visit.number = batch->origin->first_number + row;
      visit.row = copy_row (batch->origin->rows, row);
      g_array_prepend_val (self->trail, visit);
    }
  if (outermost == step)
    self->place = self->site;
  return self;
}

LadleStop *
ladle_stop_new_edited (const LadleStop *stop, const LadleBatch *edited)
{
  LadleStop *self = g_atomic_rc_box_dup (sizeof *stop, (LadleStop *) stop);

  self->message = g_strdup (stop->message);
  self->remark = g_strdup (stop->remark);
  self->ways = g_ptr_array_ref (stop->ways);
  self->variables = ladle_variables_ref (stop->variables);
  self->trail = g_array_new (FALSE, FALSE, sizeof (LadleVisit));
  g_array_set_clear_func (self->trail, clear_visit);
  for (guint i = 0; i < stop->trail->len; i++)
    {
      LadleVisit visit = g_array_index (stop->trail, LadleVisit, i);

      visit.row = i + 1 < stop->trail->len ? ladle_batch_ref (visit.row) : copy_row (edited, 0);
      g_array_append_val (self->trail, visit);
    }
  return self;
}

LadleStop *
ladle_stop_ref (LadleStop *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_stop (gpointer data)
{
  LadleStop *self = data;

  g_free (self->message);
  g_free (self->remark);
  g_ptr_array_unref (self->ways);
  g_array_unref (self->trail);
  ladle_variables_unref (self->variables);
}

void
ladle_stop_unref (LadleStop *self)
{
  g_atomic_rc_box_release_full (self, clear_stop);
}

static const LadleVisit *
get_from_end (const LadleStop *self, guint distance)
{
  if (distance >= self->trail->len)
    return NULL;
  return &g_array_index (self->trail, LadleVisit, self->trail->len - 1 - distance);
}

const LadleVisit *
ladle_stop_get_output (const LadleStop *self)
{
  const LadleVisit *last = get_from_end (self, 0);

  return last != NULL && last->step == self->site.step ? last : NULL;
}

const LadleVisit *
ladle_stop_get_input (const LadleStop *self)
{
  return get_from_end (self, ladle_stop_get_output (self) != NULL);
}
