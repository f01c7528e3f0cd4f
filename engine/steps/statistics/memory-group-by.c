#include "kit/options.h"
#include "steps/statistics/grouper.h"
#include "steps/statistics/grouping.h"

#define KEYS "group/field"

static const LadleOption options[] = {
  { KEYS, LADLE_OPTION_TABLE, NC_ ("fields", "Group by"),
    N_ ("The rows need not be sorted, but all groups must fit in memory."),
    .columns = ladle_field_columns, .suggest = ladle_suggest_input_fields },
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Aggregates"),
    N_ ("Each gives one value for a group. Other fields are dropped."),
    .columns = ladle_memory_aggregate_columns, .suggest = ladle_suggest_aggregates },
  { "give_back_row", LADLE_OPTION_BOOLEAN, N_ ("Give one row even if none comes"),
    N_ ("So that a count of no rows gives 0, and not nothing."), .flags = LADLE_OPTION_RARE },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_schema_add_listed (fields, context->settings, KEYS, "name", context->input);
  for (guint i = 0; i < fields->n_fields; i++)
    fields->fields[i].lazy = FALSE;
  ladle_grouping_derive (context, fields);
  fields->open = context->input->open;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  const LadleSchema *input = ladle_step_get_input_fields (step);
  g_autoptr (GArray) keys = ladle_settings_find_fields (
      ladle_step_get_settings (step), KEYS, "name",
      input->open ? ladle_step_get_output_fields (step) : input, error);

  return keys != NULL
         && (*(LadleGrouper **) ladle_step_get_state (step) = ladle_step_keep (
                 step, ladle_grouper_new (step, keys, error), ladle_grouper_free))
                != NULL;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  return ladle_grouper_add (*(LadleGrouper **) ladle_step_get_state (step), batch, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  return ladle_grouper_emit (*(LadleGrouper **) ladle_step_get_state (step), error);
}

const LadleDescriptor ladle_step_memory_group_by = {
  .id = "MemoryGroupBy",
  .name = N_ ("Memory group by"),
  .chinese_name = "在内存中分组",
  .summary = N_ ("Aggregates groups of rows that need not be sorted."),
  .category = LADLE_CATEGORY_STATISTICS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (LadleGrouper *),
  .prepare = prepare,
  .process_batch = process_batch,
  .finish = finish,

};
