#include "debug/watch.h"
#include "expression/condition/predicate.h"
#include "value/compare.h"
#include "value/convert.h"

struct _LadleWatch
{
  LadleSettings *settings;
  LadleBreakKind kind;
  gint64 row;
  LadlePredicate *predicate; /* made for the first batch */
};

LadleWatch *
ladle_watch_new (LadleElement *breakpoint)
{
  LadleWatch *self = g_new0 (LadleWatch, 1);

  self->settings = ladle_settings_new (ladle_breakpoint_options, breakpoint, NULL);
  self->kind = ladle_settings_get_choice (self->settings, "kind");
  self->row = ladle_settings_get_integer (self->settings, "row", 1);
  return self;
}

void
ladle_watch_free (LadleWatch *self)
{
  g_clear_pointer (&self->predicate, ladle_predicate_free);
  ladle_settings_free (self->settings);
  g_free (self);
}

gboolean
ladle_watch_wants_rejections (const LadleWatch *self)
{
  return self->kind == LADLE_BREAK_ON_REJECTION;
}

/* Returns the first row that matches or fails, or @end. It tests a few rows at a time, since the
 * search starts again after each match. */
static guint
test_rows (LadleWatch *self, const LadleBatch *batch, guint row, guint end, GError **error)
{
  gboolean holds[64];

  while (row < end)
    {
      g_autoptr (GError) failure = NULL;
      guint n_tested = ladle_predicate_test (
          self->predicate, batch, row, MIN (end, row + G_N_ELEMENTS (holds)), holds, &failure);

      for (guint i = 0; i < n_tested; i++, row++)
        if (holds[i])
          return row;
      if (failure != NULL)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          break;
        }
    }
  return row;
}

static guint
find_match (LadleWatch *self, const LadleBatch *batch, guint row, guint end, char **problem)
{
  g_autoptr (GError) error = NULL;

  if (self->predicate == NULL)
    self->predicate = ladle_predicate_new (ladle_settings_get_element (self->settings, "condition"),
                                           batch->schema, &error);
  if (self->predicate != NULL)
    row = test_rows (self, batch, row, end, &error);
  if (error != NULL)
    *problem = g_strdup_printf (_ ("The condition cannot be tested: %s"), error->message);
  return row;
}

guint
ladle_watch_find (LadleWatch *self, const LadleBatch *batch, guint start, guint end,
                  gint64 first_number, char **problem)
{
  switch (self->kind)
    {
    case LADLE_BREAK_ALWAYS:
      return start;
    case LADLE_BREAK_AT_ROW:
      if (self->row < first_number + start || self->row >= first_number + end)
        return end;
      return (guint) (self->row - first_number);
    case LADLE_BREAK_ON_CONDITION:
      return find_match (self, batch, start, end, problem);
    default:
      return end;
    }
}

static gboolean
has_value (const LadleBatch *batch, guint row, const LadleBatch *sought, guint index)
{
  LadleValue wanted = ladle_batch_get (sought, index, 0);
  LadleValue value = ladle_batch_get (batch, index, row);
  g_autofree char *wanted_text = NULL;
  g_autofree char *text = NULL;

  if (value.type == wanted.type || ladle_value_is_null (value) || ladle_value_is_null (wanted))
    return ladle_value_identical (value, wanted);
  /* One of them is not parsed yet. */
  wanted_text = ladle_value_describe (&sought->schema->fields[index], wanted);
  text = ladle_value_describe (&batch->schema->fields[index], value);
  return g_strcmp0 (text, wanted_text) == 0;
}

static gboolean
has_values (const LadleBatch *batch, guint row, const LadleBatch *sought)
{
  for (guint i = 0; i < sought->schema->n_fields; i++)
    if (!has_value (batch, row, sought, i))
      return FALSE;
  return TRUE;
}

guint
ladle_batch_find_twin (const LadleBatch *batch, guint start, guint end, const LadleBatch *sought)
{
  if (batch->schema->n_fields != sought->schema->n_fields)
    return end;
  while (start < end && !has_values (batch, start, sought))
    start++;
  return start;
}
