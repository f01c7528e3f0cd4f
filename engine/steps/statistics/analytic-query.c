#include "kit/options.h"
#include "kit/rows/key-tracker.h"
#include "kit/suggestions.h"

#define GROUP "group/field"
#define TABLE "fields/field"

typedef struct
{
  LadleKeyTracker *groups;
  GArray *subjects;
  gint64 *offsets;
  gint64 most_ahead;
  gint64 most_behind;
  GPtrArray *window; /* copies of rows of the group */
  guint next;        /* the first in it that has not been emitted */
  LadleValue *values;
} State;

enum
{
  LEAD,
  LAG,
};

static const LadleChoice ways[] = {
  { "LEAD", N_ ("Rows ahead"), LEAD },
  { "LAG", N_ ("Rows behind"), LAG },
  { 0 },
};

static const LadleOption columns[] = {
  { "aggregate", LADLE_OPTION_NEW_FIELD, N_ ("New field"), .flags = LADLE_OPTION_REQUIRED },
  { "subject", LADLE_OPTION_FIELD, N_ ("Field"), .flags = LADLE_OPTION_REQUIRED },
  { "type", LADLE_OPTION_CHOICE, N_ ("Direction"), .initial = "LEAD", .choices = ways },
  { "valuefield", LADLE_OPTION_INTEGER, N_ ("Distance"),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_STRICT, .initial = "1", .missing = "1" },
  { 0 },
};

/* The fields stay, so the new ones need other names. */
static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  guint first_new = ladle_settings_get_n_rows (settings, TABLE);

  if (!ladle_suggest_remaining_fields (context, settings, table, error))
    return FALSE;
  for (guint i = first_new; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);
      g_autofree char *name = g_strconcat ("next_", ladle_settings_get_string (row, "subject"),
                                           NULL);

      ladle_settings_set_string (row, "aggregate", name);
    }
  return TRUE;
}

static const LadleOption options[] = {
  { GROUP, LADLE_OPTION_TABLE, NC_ ("fields", "Group by"), .columns = ladle_sorted_key_columns,
    .suggest = ladle_suggest_input_fields },
  { TABLE, LADLE_OPTION_TABLE, N_ ("New fields"), .columns = columns, .suggest = suggest_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < rows->len; i++)
    ladle_schema_add_renamed (fields, context->input,
                              ladle_settings_get_string (rows->pdata[i], "subject"),
                              ladle_settings_get_string (rows->pdata[i], "aggregate"));
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GArray) group = ladle_settings_find_fields (
      ladle_step_get_settings (step), GROUP, "name", ladle_step_get_input_fields (step), error);

  if (group == NULL
      || (self->subjects = ladle_step_keep (
              step,
              ladle_settings_find_fields (ladle_step_get_settings (step), TABLE, "subject",
                                          ladle_step_get_input_fields (step), error),
              g_array_unref))
             == NULL)
    return FALSE;
  self->groups = ladle_step_keep (
      step, ladle_key_tracker_new (ladle_step_get_input_fields (step), group, step),
      ladle_key_tracker_free);
  self->offsets = ladle_step_new_array (step, gint64, self->subjects->len);
  self->window = ladle_step_keep (step, g_ptr_array_new_with_free_func (g_free), g_ptr_array_unref);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  for (guint i = 0; i < self->subjects->len; i++)
    {
      gint64 distance;

      if (!ladle_settings_require_integer (
              ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i), "valuefield",
              &distance, error))
        return FALSE;
      self->offsets[i] = CLAMP (distance, -G_MAXINT, G_MAXINT)
                         * (ladle_settings_get_choice (
                                ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i),
                                "type")
                                    == LEAD
                                ? 1
                                : -1);
      self->most_ahead = MAX (self->most_ahead, self->offsets[i]);
      self->most_behind = MAX (self->most_behind, -self->offsets[i]);
    }
  return TRUE;
}

/* Emits the rows that have at least @n_after rows after them. */
static gboolean
emit_ready (LadleStep *step, gint64 n_after, GError **error)
{
  State *self = ladle_step_get_state (step);
  GPtrArray *window = self->window;

  for (; self->next + n_after < window->len; self->next++)
    {
      LadleValue *added = mempcpy (self->values, window->pdata[self->next],
                                   ladle_step_get_input_fields (step)->n_fields * sizeof *added);

      for (guint i = 0; i < self->subjects->len; i++)
        {
          gint64 other = self->next + self->offsets[i];

          added[i] =
              other >= 0 && other < window->len
                  ? ((LadleValue *) window->pdata[other])[g_array_index (self->subjects, guint, i)]
                  : LADLE_NULL;
        }
      if (!ladle_step_emit_values (step, self->values, error))
        return FALSE;
    }
  /* Old rows go when they are half of the window, which keeps the moving linear. */
  if (self->next - self->most_behind > window->len / 2)
    {
      g_ptr_array_remove_range (window, 0, self->next - self->most_behind);
      self->next = self->most_behind;
    }
  return TRUE;
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (!emit_ready (step, 0, error))
    return FALSE;
  g_ptr_array_set_size (self->window, 0);
  self->next = 0;
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean changed;

  if (!ladle_key_tracker_next_row (self->groups, row, &changed, error)
      || (changed && !finish (step, error)))
    return FALSE;
  g_ptr_array_add (self->window, ladle_values_dup (ladle_row_peek_all (row),
                                                   ladle_step_get_input_fields (step)->n_fields));
  return emit_ready (step, self->most_ahead, error);
}

const LadleDescriptor ladle_step_analytic_query = {
  .id = "AnalyticQuery",
  .name = N_ ("Analytic query"),
  .chinese_name = "分析查询",
  .summary = N_ ("Adds values from earlier or later rows of the same group."),
  .category = LADLE_CATEGORY_STATISTICS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .finish = finish,
};
