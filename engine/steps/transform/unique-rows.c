#include "kit/rows/key-tracker.h"
#include "steps/transform/duplicates.h"

#define TABLE "fields/field"

typedef struct
{
  LadleKeyTracker *tracker;
  const LadleRejection *rejection;
  gboolean counts;
  LadleValue *first; /* of the run being counted, with its count last */
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_SORTED_KEY,
    .flags = LADLE_OPTION_SORTED_KEY },
  { "case_insensitive", LADLE_OPTION_BOOLEAN, N_ ("Ignore case"),
    N_ ("Takes “a” and “A” for the same value."), .missing = "Y" },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields to compare"),
    N_ ("Only neighbours are compared, so sort first. With none listed, all fields count."),
    .columns = columns, .suggest = ladle_suggest_input_fields },
  { "count_rows", LADLE_OPTION_BOOLEAN, N_ ("Count the rows"),
    N_ ("Adds how many equal rows each kept row stands for.") },
  { "count_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the count"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE, .when = "count_rows" },
  LADLE_DUPLICATE_OPTIONS,
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < rows->len; i++)
    {
      int index = ladle_schema_find (fields, ladle_settings_get_string (rows->pdata[i], "name"));

      if (index >= 0)
        fields->fields[index].order.ignore_case = ladle_settings_get_boolean (rows->pdata[i],
                                                                              "case_insensitive");
    }
  if (ladle_settings_get_boolean (context->settings, "count_rows"))
    ladle_schema_add_named (fields, context->settings, "count_field", LADLE_VALUE_INTEGER,
                            LADLE_INTEGER_LENGTH);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GArray *keys = ladle_step_find_fields_or_all (step, TABLE, "name", error);

  if (keys == NULL)
    return FALSE;
  self->tracker = ladle_step_keep (
      step, ladle_key_tracker_new (ladle_step_get_output_fields (step), keys, step),
      ladle_key_tracker_free);
  self->rejection = ladle_duplicates_describe (step);
  self->counts = ladle_step_get_output_fields (step)->n_fields
                 > ladle_step_get_input_fields (step)->n_fields;
  return TRUE;
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree LadleValue *first = g_steal_pointer (&self->first);

  return first == NULL || ladle_step_emit_values (step, first, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_fields = ladle_step_get_input_fields (step)->n_fields;
  g_autofree LadleValue *values = NULL;
  gboolean changed;

  if (!ladle_key_tracker_next_row (self->tracker, row, &changed, error))
    return FALSE;
  if (!changed && self->counts)
    self->first[n_fields].integer++;
  if (!changed)
    return ladle_duplicates_reject (step, row, self->rejection, error);
  if (!self->counts)
    return ladle_row_emit (row, error);
  if (!finish (step, error))
    return FALSE;
  values = memcpy (g_new (LadleValue, n_fields + 1), ladle_row_peek_all (row),
                   n_fields * sizeof *values);
  values[n_fields] = ladle_value_integer (1);
  self->first = ladle_values_dup (values, n_fields + 1);
  return TRUE;
}

static void
clear (gpointer state)
{
  State *self = state;

  g_free (self->first);
}

const LadleDescriptor ladle_step_unique_rows = {
  .id = "Unique",
  .name = N_ ("Unique rows"),
  .chinese_name = "去除重复记录",
  .summary = N_ ("Keeps the first of each run of equal rows, and can count them."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .finish = finish,
  .clear = clear,
  .error_code = "UNR001",
};
