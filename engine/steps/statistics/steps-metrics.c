#include "kit/options.h"
#include "kit/rows/streams.h"
#include "kit/suggestions.h"

#define TABLE "steps/step"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_STEP, N_ ("Step"), .flags = LADLE_OPTION_REQUIRED },
  { "copyNr", LADLE_OPTION_INTEGER, N_ ("Step copy"), .initial = "0" },
  { "stepRequired", LADLE_OPTION_BOOLEAN, N_ ("Required") },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Steps")),
  { TABLE, LADLE_OPTION_TABLE, N_ ("Steps"), .flags = LADLE_OPTION_REQUIRED, .columns = columns,
    .suggest = ladle_suggest_awaited_steps },
  LADLE_PAGE (N_ ("Fields")),
  { "stepnamefield", LADLE_OPTION_NEW_FIELD, N_ ("Step name"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "Step name" },
  { "stepidfield", LADLE_OPTION_NEW_FIELD, N_ ("Kind of step"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "Step id" },
  { "steplinesinputfield", LADLE_OPTION_NEW_FIELD, N_ ("Input"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "Lines input" },
  { "steplinesoutputfield", LADLE_OPTION_NEW_FIELD, N_ ("Output"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "Lines output" },
  { "steplinesreadfield", LADLE_OPTION_NEW_FIELD, N_ ("Read"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "Lines read" },
  { "steplinesupdatedfield", LADLE_OPTION_NEW_FIELD, N_ ("Updated"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "Lines updated" },
  { "steplineswrittentfield", LADLE_OPTION_NEW_FIELD, N_ ("Written"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "Lines written" },
  { "steplineserrorsfield", LADLE_OPTION_NEW_FIELD, N_ ("Rejected"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "Lines rejected" },
  { "stepsecondsfield", LADLE_OPTION_NEW_FIELD, N_ ("Milliseconds"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "Duration" },
  { 0 },
};

#define N_FIELDS 9

/* In the order of the output. */
static const struct
{
  const char *key;
  LadleValueType type;
  int length;
} outputs[N_FIELDS] = {
  { "stepnamefield", LADLE_VALUE_STRING, -1 },
  { "stepidfield", LADLE_VALUE_STRING, LADLE_INTEGER_LENGTH },
  { "steplinesinputfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "steplinesoutputfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "steplinesreadfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "steplinesupdatedfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "steplineswrittentfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "steplineserrorsfield", LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "stepsecondsfield", LADLE_VALUE_INTEGER, -1 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  for (guint i = 0; i < N_FIELDS; i++)
    ladle_schema_add_named (fields, context->settings, outputs[i].key, outputs[i].type,
                            outputs[i].length);
}

static gboolean
emit_metrics (LadleStep *step, const LadleNode *node, const LadleStepMetrics *metrics,
              GError **error)
{
  const gint64 *counters = metrics->counters;
  LadleValue values[N_FIELDS] = {
    ladle_value_string (node->name),
    ladle_value_string (node->type_id),
    ladle_value_integer (counters[LADLE_COUNTER_INPUT]),
    ladle_value_integer (counters[LADLE_COUNTER_OUTPUT]),
    ladle_value_integer (counters[LADLE_COUNTER_READ]),
    ladle_value_integer (counters[LADLE_COUNTER_UPDATED]),
    ladle_value_integer (counters[LADLE_COUNTER_WRITTEN]),
    ladle_value_integer (counters[LADLE_COUNTER_REJECTED]),
    ladle_value_integer (metrics->microseconds / 1000),
  };

  for (guint i = 0, n_named = 0; i < N_FIELDS; i++)
    if (ladle_settings_get_string (ladle_step_get_settings (step), outputs[i].key) != NULL)
      values[n_named++] = values[i];
  ladle_step_count (step, LADLE_COUNTER_READ, 1);
  return ladle_step_emit_values (step, values, error);
}

static gboolean
run (LadleStep *step, GError **error)
{
  const LadleGraph *graph = ladle_step_get_graph (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);

  if (rows->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No step is listed"));
  for (guint i = 0; i < rows->len; i++)
    {
      const char *name = ladle_settings_get_string (rows->pdata[i], "name");
      const LadleNode *node = ladle_graph_find_node (graph, name);
      gint64 copy = ladle_settings_get_integer (rows->pdata[i], "copyNr", 0);
      LadleStepMetrics metrics;

      if (!ladle_settings_get_boolean (rows->pdata[i], "stepRequired")
          && (node == NULL || !ladle_node_is_active (node)
              || copy >= ladle_graph_count_copies (graph, node, ladle_step_get_variables (step))))
        continue;
      if (!ladle_streams_await_step (step, name, copy, &metrics, error)
          || !emit_metrics (step, node, &metrics, error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_steps_metrics = {
  .id = "StepsMetrics",
  .name = N_ ("Output steps metrics"),
  .chinese_name = "转换步骤信息统计",
  .summary = N_ ("Waits for other steps to end, and gives a row of counters for each."),
  .category = LADLE_CATEGORY_STATISTICS,
  .options = options,
  .derive_fields = derive_fields,
  .run = run,
};
