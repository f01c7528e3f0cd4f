#include "steps/statistics/grouping.h"

#include "kit/options.h"
#include "kit/suggestions.h"

#define TABLE "fields/field"
#define NULLS_ARE_ZERO "KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO"

/* clang-format off */
#define SHARED_KINDS \
  { "-", "-", LADLE_AGGREGATE_NONE }, \
  { "SUM", N_ ("Sum"), LADLE_AGGREGATE_SUM }, \
  { "AVERAGE", N_ ("Average"), LADLE_AGGREGATE_AVERAGE }, \
  { "MEDIAN", N_ ("Median"), LADLE_AGGREGATE_MEDIAN }, \
  { "PERCENTILE", N_ ("Percentile"), LADLE_AGGREGATE_PERCENTILE }, \
  { "MIN", N_ ("Minimum"), LADLE_AGGREGATE_MINIMUM }, \
  { "MAX", N_ ("Maximum"), LADLE_AGGREGATE_MAXIMUM }, \
  { "COUNT_ALL", N_ ("Number of values"), LADLE_AGGREGATE_COUNT_VALUES }, \
  { "COUNT_ANY", N_ ("Number of rows"), LADLE_AGGREGATE_COUNT_ROWS }, \
  { "COUNT_DISTINCT", N_ ("Number of distinct values"), LADLE_AGGREGATE_COUNT_DISTINCT }, \
  { "CONCAT_COMMA", N_ ("Join with commas"), LADLE_AGGREGATE_JOIN_COMMA }, \
  { "CONCAT_STRING", N_ ("Join with the value"), LADLE_AGGREGATE_JOIN_TEXT }, \
  { "FIRST", N_ ("First value that is not null"), LADLE_AGGREGATE_FIRST }, \
  { "LAST", N_ ("Last value that is not null"), LADLE_AGGREGATE_LAST }, \
  { "FIRST_INCL_NULL", N_ ("First value"), LADLE_AGGREGATE_FIRST_OR_NULL }, \
  { "LAST_INCL_NULL", N_ ("Last value"), LADLE_AGGREGATE_LAST_OR_NULL }, \
  { "STD_DEV", N_ ("Standard deviation"), LADLE_AGGREGATE_DEVIATION }

#define COLUMNS(kinds) \
  { "aggregate", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD, \
    .flags = LADLE_OPTION_REQUIRED }, \
  { "subject", LADLE_OPTION_FIELD, NC_ ("aggregated field", "Subject"), \
    N_ ("The field whose values are aggregated. Counting rows needs none."), \
    .when = "type!=COUNT_ANY" }, \
  { "type", LADLE_OPTION_CHOICE, N_ ("Aggregate"), \
    N_ ("A sum or an average keeps its subject’s type, so that of Integers has no fraction."), \
    .initial = "SUM", .choices = (kinds) }, \
  { "valuefield", LADLE_OPTION_TEXT, N_ ("Value"), \
    N_ ("The separator for joining, or the percentile from 0 to 100."), \
    .flags = LADLE_OPTION_VARIABLES }
/* clang-format on */

static const LadleChoice memory_kinds[] = { SHARED_KINDS, { 0 } };
static const LadleChoice sorted_kinds[] = {
  SHARED_KINDS,
  { "STD_DEV_SAMPLE", N_ ("Standard deviation of a sample"), LADLE_AGGREGATE_SAMPLE_DEVIATION },
  { "PERCENTILE_NEAREST_RANK", N_ ("Percentile by nearest rank"), LADLE_AGGREGATE_NEAREST_RANK },
  { "CUM_SUM", N_ ("Cumulative sum"), LADLE_AGGREGATE_CUMULATIVE_SUM },
  { "CUM_AVG", N_ ("Cumulative average"), LADLE_AGGREGATE_CUMULATIVE_AVERAGE },
  { 0 },
};

const LadleOption ladle_sorted_aggregate_columns[] = { COLUMNS (sorted_kinds), { 0 } };
const LadleOption ladle_memory_aggregate_columns[] = { COLUMNS (memory_kinds), { 0 } };

gboolean
ladle_suggest_aggregates (const LadleFieldsContext *context, LadleSettings *settings,
                          const LadleOption *table, GError **error)
{
  guint n_before = ladle_settings_get_n_rows (settings, TABLE);

  if (!ladle_suggest_remaining_fields (context, settings, table, error))
    return FALSE;
  for (guint i = n_before; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);
      int subject = ladle_schema_find (context->input, ladle_settings_get_string (row, "subject"));

      if (subject >= 0 && !ladle_value_type_is_numeric (context->input->fields[subject].type))
        ladle_settings_set_string (row, "type", "FIRST");
    }
  return TRUE;
}

/* Only Group by can pass all rows on. */
static gboolean
is_in_memory (const LadleSettings *settings)
{
  return !ladle_settings_declares (settings, "all_rows");
}

static gboolean
keeps_all_rows (const LadleSettings *settings)
{
  return !is_in_memory (settings) && ladle_settings_get_boolean (settings, "all_rows");
}

static LadleValueType
get_result_type (const LadleSettings *settings, const LadleSettings *row, const LadleField *subject,
                 LadleVariables *variables)
{
  LadleAggregateKind kind = ladle_settings_get_choice (row, "type");
  gboolean always_number =
      is_in_memory (settings)
      && ladle_variables_get_boolean (
          variables, "KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE");

  if (ladle_aggregate_counts (kind))
    return LADLE_VALUE_INTEGER;
  if (kind == LADLE_AGGREGATE_JOIN_COMMA || kind == LADLE_AGGREGATE_JOIN_TEXT)
    return LADLE_VALUE_STRING;
  if (ladle_aggregate_chooses (kind))
    return subject->type;
  if (kind == LADLE_AGGREGATE_SUM || kind == LADLE_AGGREGATE_AVERAGE
      || kind == LADLE_AGGREGATE_CUMULATIVE_SUM
      || (kind == LADLE_AGGREGATE_CUMULATIVE_AVERAGE && subject->type != LADLE_VALUE_INTEGER))
    return ladle_value_type_is_numeric (subject->type) && !always_number ? subject->type
                                                                         : LADLE_VALUE_NUMBER;
  return LADLE_VALUE_NUMBER;
}

/* Kettle describes an aggregate in one way beside the rows of its group, and in another alone. */
static LadleField
describe (const LadleSettings *settings, const LadleSettings *row, const LadleField *subject,
          LadleVariables *variables)
{
  LadleValueType type = get_result_type (settings, row, subject, variables);
  LadleAggregateKind kind = ladle_settings_get_choice (row, "type");
  gboolean in_memory = is_in_memory (settings);
  LadleField field = ladle_field_make (ladle_settings_get_string (row, "aggregate"), type);

  if (keeps_all_rows (settings))
    {
      field.format.mask = subject->format.mask;
      field.length = ladle_aggregate_counts (kind) ? LADLE_INTEGER_LENGTH : -1;
      field.precision = ladle_aggregate_counts (kind) ? 0 : -1;
    }
  else if (!ladle_aggregate_counts (kind))
    {
      field.length = subject->length;
      field.precision = ladle_field_get_precision (subject);
      if (type == subject->type
          && (ladle_aggregate_chooses (kind)
              || (in_memory && (kind == LADLE_AGGREGATE_SUM || kind == LADLE_AGGREGATE_AVERAGE))))
        {
          field.format = subject->format;
          field.order = subject->order;
          field.padded = subject->padded;
          field.from_text = subject->from_text;
          field.source = subject->source;
          field.lazy = subject->lazy && !in_memory
                       && !ladle_variables_get_boolean (variables, NULLS_ARE_ZERO);
        }
    }
  return field;
}

void
ladle_grouping_derive (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, TABLE, i);
      int index = ladle_schema_find (context->input, ladle_settings_get_string (row, "subject"));
      LadleField subject = index >= 0 ? context->input->fields[index]
                                      : ladle_field_make (NULL, LADLE_VALUE_INTEGER);

      ladle_schema_add (fields, describe (context->settings, row, &subject, context->variables));
    }
}

/* A file from before the option gives the row if anything is counted. */
gboolean
ladle_grouping_gives_back_row (const LadleSettings *settings)
{
  if (ladle_settings_get_raw (settings, "give_back_row") != NULL)
    return ladle_settings_get_boolean (settings, "give_back_row");
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    if (ladle_aggregate_counts (
            ladle_settings_get_choice (ladle_settings_get_row (settings, TABLE, i), "type")))
      return TRUE;
  return FALSE;
}

/* Reads the kind, and the value that some kinds take. */
static gboolean
read_kind (const LadleSettings *row, LadleAggregatePlan *plan, GError **error)
{
  const char *given = ladle_settings_get_string (row, "valuefield");
  const char *value = given != NULL ? given : "";
  LadleAggregateKind kind = ladle_settings_get_choice (row, "type");

  *plan = (LadleAggregatePlan){
    .kind = kind,
    .separator = kind == LADLE_AGGREGATE_JOIN_COMMA ? ", " : value,
    .percent = kind == LADLE_AGGREGATE_MEDIAN ? 50 : g_ascii_strtod (value, NULL),
  };
  if (kind == LADLE_AGGREGATE_NONE)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("No aggregate is chosen for “%s”"),
                       ladle_settings_get_string (row, "aggregate"));
  if ((kind == LADLE_AGGREGATE_PERCENTILE || kind == LADLE_AGGREGATE_NEAREST_RANK)
      && !(plan->percent > 0 && plan->percent <= 100))
    return ladle_fail (error, LADLE_ERROR_SETTINGS,
                       _ ("A percentile must be above 0 and at most 100, and not “%s”"), value);
  return TRUE;
}

static gboolean
read_subject (LadleStep *step, const LadleSettings *row, LadleAggregatePlan *plan, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *input = ladle_step_get_input_fields (step);
  gboolean keeps_type;
  LadleField result;

  if (plan->kind == LADLE_AGGREGATE_COUNT_ROWS || (input->n_fields == 0 && input->open))
    return TRUE;
  if (!ladle_schema_require (input, ladle_settings_get_string (row, "subject"), &plan->subject,
                             error))
    return FALSE;

  plan->source = &input->fields[plan->subject];
  result = describe (settings, row, plan->source, ladle_step_get_variables (step));
  /* A running average of Integers keeps an Integer sum, and divides as a Number. */
  keeps_type = ladle_aggregate_counts (plan->kind)
               || (plan->kind == LADLE_AGGREGATE_CUMULATIVE_AVERAGE
                   && plan->source->type == LADLE_VALUE_INTEGER);
  plan->result_type = result.type;
  plan->field = *plan->source;
  plan->field.type = keeps_type ? plan->source->type : result.type;
  plan->field.lazy = result.lazy;
  plan->field.order.descending = FALSE;
  return TRUE;
}

LadleAggregates *
ladle_step_new_aggregates (LadleStep *step, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleVariables *variables = ladle_step_get_variables (step);
  const GPtrArray *rows = ladle_settings_get_rows (settings, TABLE);
  g_autofree LadleAggregatePlan *plans = g_new0 (LadleAggregatePlan, rows->len);
  LadleAggregateRules rules = {
    .in_memory = is_in_memory (settings),
    .nulls_are_zero = ladle_variables_get_boolean (variables, NULLS_ARE_ZERO),
    .null_is_least = ladle_variables_get_boolean (variables,
                                                  "KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"),
  };

  for (guint i = 0; i < rows->len; i++)
    if (!read_kind (rows->pdata[i], &plans[i], error)
        || !read_subject (step, rows->pdata[i], &plans[i], error))
      return NULL;
  return ladle_aggregates_new (plans, rows->len, rules);
}

gboolean
ladle_step_load_aggregates (LadleStep *step, LadleAggregates *aggregates, const LadleBatch *batch,
                            GError **error)
{
  guint failed_row;

  if (ladle_aggregates_load (aggregates, batch, &failed_row, error))
    return TRUE;
  ladle_step_blame_row (step, failed_row);
  return FALSE;
}
