#include "kit/options.h"
#include "kit/rows/streams.h"
#include "model/check.h"
#include "steps/joins/sorted-reader.h"

#define KEYS "keys/key"
#define VALUES "values/value"

typedef struct
{
  LadleReader *reference;
  LadleReader *compared;
  LadleKeys *keys;
  LadleKeys *values;
  gboolean keeps_reference; /* where rows are identical */
} State;

static const LadleOption key_columns[] = {
  { ".", LADLE_OPTION_FIELD, N_ ("Key field"), LADLE_HELP_SORTED_KEY,
    .flags = LADLE_OPTION_SORTED_KEY | LADLE_OPTION_REQUIRED, .related = "reference" },
  { 0 },
};
static const LadleOption value_columns[] = {
  { ".", LADLE_OPTION_FIELD, N_ ("Value field"), N_ ("A field that both inputs have."),
    .flags = LADLE_OPTION_REQUIRED, .related = "compare" },
  { 0 },
};

static const LadleOption options[] = {
  { "reference", LADLE_OPTION_INFO_STEP, N_ ("Old (reference) rows from"),
    N_ ("The old rows, such as those of the target table."), .flags = LADLE_OPTION_REQUIRED },
  { "compare", LADLE_OPTION_INFO_STEP, N_ ("New (compared) rows from"),
    N_ ("The new rows. They must have the same fields as the old, in the same order."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE },
  { KEYS, LADLE_OPTION_TABLE, N_ ("Keys"),
    N_ ("They tell which old row a new one stands for. Sort both inputs by them."),
    .columns = key_columns, .suggest = ladle_suggest_input_fields },
  { VALUES, LADLE_OPTION_TABLE, N_ ("Values to compare"),
    N_ ("A row counts as changed if any of these differs. Other fields are not compared."),
    .flags = LADLE_OPTION_BESIDE, .columns = value_columns, .suggest = ladle_suggest_input_fields },
  { "flag_field", LADLE_OPTION_NEW_FIELD, N_ ("Flag field"),
    N_ ("A new String that says identical, changed, new or deleted."),
    .flags = LADLE_OPTION_REQUIRED, .initial = "flagfield" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_streams_derive (fields, ladle_fields_context_get_info (context, "reference"));
  ladle_streams_derive (fields, ladle_fields_context_get_info (context, "compare"));
  ladle_schema_add_named (fields, context->settings, "flag_field", LADLE_VALUE_STRING, -1);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  const LadleSchema *reference = ladle_fields_context_get_info (context, "reference");
  const LadleSchema *compared = ladle_fields_context_get_info (context, "compare");
  g_autoptr (GError) error = NULL;

  if (ladle_settings_get_n_rows (context->settings, KEYS) == 0)
    ladle_check_report (problems, LADLE_PROBLEM_WARNING, KEYS, -1, "%s",
                        _ ("There is no key, so rows are paired by their position"));
  if (reference != NULL && reference == compared)
    ladle_check_report (problems, LADLE_PROBLEM_WARNING, "compare", -1, "%s",
                        _ ("The old and the new rows come from the same step"));
  if (reference == NULL || compared == NULL || reference->open || compared->open)
    return;
  if (!ladle_schema_match (reference, compared, &error))
    ladle_check_report (problems, LADLE_PROBLEM_WARNING, "compare", -1,
                        _ ("The rows from “%s” and “%s” differ in layout: %s"),
                        ladle_settings_get_string (context->settings, "reference"),
                        ladle_settings_get_string (context->settings, "compare"), error->message);
}

static gboolean
init (LadleStep *step, GError **error)
{
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

static gboolean
open_inputs (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree char *compatible = ladle_variables_dup (
      ladle_step_get_variables (step),
      "KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL");
  g_autoptr (GArray) values = NULL;

  self->keeps_reference = compatible != NULL && *compatible != '\0'
                          && !ladle_names_equal (compatible, "N");
  if ((self->reference = ladle_reader_open (step, "reference", KEYS, error)) == NULL
      || (self->compared = ladle_reader_open (step, "compare", KEYS, error)) == NULL)
    return FALSE;
  if (self->reference->values == NULL || self->compared->values == NULL)
    return self->compared->values == NULL || self->reference->fields->open
           || ladle_schema_match (self->reference->fields, self->compared->fields, error);
  if (!ladle_streams_match (
          step, ladle_settings_get_string (ladle_step_get_settings (step), "reference"),
          ladle_settings_get_string (ladle_step_get_settings (step), "compare"), error)
      || (values = ladle_settings_find_fields (ladle_step_get_settings (step), VALUES, ".",
                                               self->compared->fields, error))
             == NULL)
    return FALSE;
  self->values = ladle_step_keep (
      step, ladle_keys_new_for_columns (self->reference->fields, self->compared->fields, values),
      ladle_keys_free);
  return (self->keys = ladle_reader_compare_with (step, self->reference, self->compared, error))
         != NULL;
}

static gboolean
emit (LadleStep *step, const LadleReader *reader, const char *flag, GError **error)
{
  LadleValue mark = ladle_value_string (flag);

  return ladle_reader_emit (reader, step, &mark, error);
}

/* Inputs are sorted by a tinyint(1) as a number on a server, and as a Boolean by Sort rows. So keys
 * that are equal only as Booleans have no order that is right for both. */
static gboolean
require_same_numbers (const State *self, GError **error)
{
  for (guint i = 0; i < self->reference->keys->len; i++)
    {
      guint field = g_array_index (self->reference->keys, guint, i);
      LadleValue old = self->reference->values[field];
      LadleValue new = self->compared->values[g_array_index (self->compared->keys, guint, i)];

      if (old.type == LADLE_VALUE_BOOLEAN && new.type == LADLE_VALUE_BOOLEAN
          && ladle_value_boolean_to_stored (old) != ladle_value_boolean_to_stored (new))
        return ladle_fail (error, LADLE_ERROR_FAILED,
                           _ ("The key “%s” is read as a Boolean, but holds %d in one input and %d "
                              "in the other. Give the connection the option tinyInt1isBit=false"),
                           self->reference->fields->fields[field].name,
                           (int) ladle_value_boolean_to_stored (old),
                           (int) ladle_value_boolean_to_stored (new));
    }
  return TRUE;
}

/* For two rows with the same keys. */
static gboolean
emit_match (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  int order;

  if (!require_same_numbers (self, error)
      || !ladle_keys_compare (self->values, self->reference->values, self->compared->values, &order,
                              error))
    return FALSE;
  if (order != 0)
    return emit (step, self->compared, "changed", error);
  return emit (step, self->keeps_reference ? self->reference : self->compared, "identical", error);
}

static gboolean
merge_next (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleValue *reference = self->reference->values;
  const LadleValue *compared = self->compared->values;
  int order = reference == NULL ? 1 : -1;

  if (reference != NULL && compared != NULL
      && !ladle_keys_compare (self->keys, reference, compared, &order, error))
    return FALSE;
  if (order < 0)
    return emit (step, self->reference, "deleted", error)
           && ladle_reader_next (self->reference, error);
  if (order > 0)
    return emit (step, self->compared, "new", error) && ladle_reader_next (self->compared, error);
  return emit_match (step, error) && ladle_reader_next (self->reference, error)
         && ladle_reader_next (self->compared, error);
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean ok = open_inputs (step, error);

  while (ok && (self->reference->values != NULL || self->compared->values != NULL))
    ok = merge_next (step, error);
  return ok;
}

const LadleDescriptor ladle_step_merge_rows = {
  .id = "MergeRows",
  .name = N_ ("Merge rows (diff)"),
  .chinese_name = "合并记录",
  .summary = N_ (
      "Compares two sorted inputs, and marks each row identical, changed, new or deleted."),
  .category = LADLE_CATEGORY_JOINS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
};
