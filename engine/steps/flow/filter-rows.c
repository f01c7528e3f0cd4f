#include "kit/option-help.h"
#include "steps/flow/two-ways.h"

static const LadleOption options[] = {
  { "compare/condition", LADLE_OPTION_CONDITION, N_ ("Condition"), LADLE_HELP_CONDITION },
  LADLE_TWO_WAYS_OPTIONS,
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < fields->n_fields; i++)
    fields->fields[i].order.descending = FALSE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  LadleElement *condition = ladle_settings_get_element (ladle_step_get_settings (step),
                                                        "compare/condition");
  LadlePredicate *predicate = ladle_predicate_new (condition, ladle_step_get_input_fields (step),
                                                   error);

  if (predicate == NULL)
    return FALSE;
  return ladle_two_ways_init (ladle_step_get_state (step), step, predicate, error);
}

const LadleDescriptor ladle_step_filter_rows = {
  .id = "FilterRows",
  .name = N_ ("Filter rows"),
  .chinese_name = "过滤记录",
  .summary = N_ ("Keeps the rows that meet a condition, or sends them two ways."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (LadleTwoWays),
  .prepare = prepare,
  .process_batch = ladle_two_ways_process,
};
