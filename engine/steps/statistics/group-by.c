#include "kit/files/file-options.h"
#include "kit/options.h"
#include "kit/rows/key-tracker.h"
#include "rows/spool.h"
#include "steps/statistics/grouping.h"

#define KEYS "group/field"
#define AGGREGATES "fields/field"

typedef struct
{
  GArray *keys;
  LadleKeyTracker *tracker;
  LadleAggregates *aggregates;
  LadleValue *values;
  LadleBatch *last; /* holds the latest row, or is NULL before the first */
  guint last_row;
  LadleSpool *members; /* the rows of the group, where all rows go on */
} State;

static const LadleOption options[] = {
  { KEYS, LADLE_OPTION_TABLE, NC_ ("fields", "Group by"),
    N_ ("A group ends when one of these changes, so sort first. With none, all rows are one."),
    .columns = ladle_sorted_key_columns, .suggest = ladle_suggest_input_fields },
  { AGGREGATES, LADLE_OPTION_TABLE, N_ ("Aggregates"),
    N_ ("Each gives one value for a group. Other fields are dropped, unless all rows go on."),
    .columns = ladle_sorted_aggregate_columns, .suggest = ladle_suggest_aggregates },
  { "all_rows", LADLE_OPTION_BOOLEAN, N_ ("Include all rows"),
    N_ ("Every row goes on with its group’s aggregates, and not one row for each group.") },
  { "add_linenr", LADLE_OPTION_BOOLEAN, N_ ("Number the rows of each group"),
    N_ ("The count starts from 1 in each group."), .when = "all_rows" },
  { "linenr_fieldname", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"),
    LADLE_HELP_NEW_FIELD, .flags = LADLE_OPTION_BESIDE, .when = "all_rows&add_linenr" },
  { "give_back_row", LADLE_OPTION_BOOLEAN, N_ ("Give one row even if none comes"),
    N_ ("So that a count of no rows gives 0, and not nothing."), .flags = LADLE_OPTION_RARE },
  { "directory", LADLE_OPTION_FOLDER, N_ ("Folder for temporary files"), LADLE_HELP_SPILL_FOLDER,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "%%java.io.tmpdir%%",
    .when = "all_rows" },
  LADLE_KEPT ("ignore_aggregate", "N"),
  LADLE_KEPT ("field_ignore", NULL),
  LADLE_KEPT ("prefix", "grp"),
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  gboolean all_rows = ladle_settings_get_boolean (context->settings, "all_rows");

  if (!all_rows)
    {
      ladle_schema_clear (fields);
      ladle_schema_add_listed (fields, context->settings, KEYS, "name", context->input);
    }
  ladle_grouping_derive (context, fields);
  if (all_rows && ladle_settings_get_boolean (context->settings, "add_linenr"))
    ladle_schema_add_named (fields, context->settings, "linenr_fieldname", LADLE_VALUE_INTEGER, 10);
  fields->open = context->input->open;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *input = ladle_step_get_input_fields (step)->open
                                 ? ladle_step_get_output_fields (step)
                                 : ladle_step_get_input_fields (step);
  g_autofree char *folder = ladle_settings_dup_spill_folder (settings, "directory");

  self->keys = ladle_settings_find_fields (settings, KEYS, "name", input, error);
  if (self->keys == NULL || (self->aggregates = ladle_step_new_aggregates (step, error)) == NULL)
    return FALSE;
  self->tracker = ladle_key_tracker_new (input, self->keys, step);
  self->values = g_new0 (LadleValue, ladle_step_get_output_fields (step)->n_fields + 1);
  if (ladle_settings_get_boolean (settings, "all_rows"))
    self->members = ladle_spool_new (input, G_MAXSIZE, folder);
  return TRUE;
}

static gboolean
emit_members (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue *results = self->values + ladle_step_get_input_fields (step)->n_fields;
  LadleValue *number = results
                       + ladle_settings_get_n_rows (ladle_step_get_settings (step), AGGREGATES);

  if (!ladle_aggregates_get (self->aggregates, 0, results, error))
    return FALSE;
  for (*number = ladle_value_integer (0);;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_spool_pop (self->members, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      for (guint row = 0; row < batch->n_rows; row++)
        {
          ladle_batch_get_row (batch, row, self->values);
          number->integer++;
          if (!ladle_aggregates_cumulate (self->aggregates, self->values, results, error)
              || !ladle_step_emit_values (step, self->values, error))
            return FALSE;
        }
    }
}

static gboolean
emit_group (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (self->members != NULL)
    return emit_members (step, error);
  for (guint i = 0; self->last != NULL && i < self->keys->len; i++)
    self->values[i] = ladle_batch_get (self->last, g_array_index (self->keys, guint, i),
                                       self->last_row);
  return ladle_aggregates_get (self->aggregates, 0, self->values + self->keys->len, error)
         && ladle_step_emit_values (step, self->values, error);
}

static gboolean
keep_members (State *self, LadleBatch *batch, guint start, guint end, GError **error)
{
  g_autoptr (LadleBatch) part = self->members != NULL && start < end
                                    ? ladle_batch_slice (batch, start, end - start)
                                    : NULL;

  return part == NULL || ladle_spool_push (self->members, part, error);
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint start = 0;

  if (!ladle_step_load_aggregates (step, self->aggregates, batch, error))
    return FALSE;
  for (guint row = 0; row < batch->n_rows; row++)
    {
      gboolean changed;

      if (!ladle_key_tracker_next (self->tracker, batch, row, &changed, error))
        return FALSE;
      if (changed && self->last != NULL)
        {
          if (!keep_members (self, batch, start, row, error) || !emit_group (step, error))
            return FALSE;
          ladle_aggregates_reset (self->aggregates);
          start = row;
        }
      if (!ladle_step_aggregate_row (step, self->aggregates, 0, row, error)
          || (row == 0
              && !ladle_step_weigh (step, ladle_aggregates_get_memory (self->aggregates), error)))
        return FALSE;
      if (row == 0)
        {
          g_clear_pointer (&self->last, ladle_batch_unref);
          self->last = ladle_batch_ref (batch);
        }
      self->last_row = row;
    }
  return keep_members (self, batch, start, batch->n_rows, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return (self->last == NULL && !ladle_grouping_gives_back_row (ladle_step_get_settings (step)))
         || emit_group (step, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->keys, g_array_unref);
  g_clear_pointer (&self->tracker, ladle_key_tracker_free);
  g_clear_pointer (&self->aggregates, ladle_aggregates_free);
  g_clear_pointer (&self->last, ladle_batch_unref);
  g_clear_pointer (&self->members, ladle_spool_free);
  g_free (self->values);
}

const LadleDescriptor ladle_step_group_by = {
  .id = "GroupBy",
  .name = N_ ("Group by"),
  .chinese_name = "分组",
  .summary = N_ ("Aggregates groups of sorted rows."),
  .category = LADLE_CATEGORY_STATISTICS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .finish = finish,
  .clear = clear,
};
