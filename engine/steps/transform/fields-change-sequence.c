#include "kit/options.h"
#include "kit/rows/key-tracker.h"

#define TABLE "fields/field"

typedef struct
{
  LadleKeyTracker *tracker;
  gint64 start;
  gint64 increment;
  gint64 value;
} State;

static const LadleOption options[] = {
  { "resultfieldName", LADLE_OPTION_NEW_FIELD, N_ ("Result field"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "start", LADLE_OPTION_INTEGER, N_ ("Start at"), N_ ("The number of the first row."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "1" },
  { "increment", LADLE_OPTION_INTEGER, N_ ("Increment by"),
    N_ ("What is added for each row. A negative number counts down."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "1" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("The count starts again when one of these changes. With none listed, all are watched."),
    .columns = ladle_field_columns, .suggest = ladle_suggest_input_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, "resultfieldName", LADLE_VALUE_INTEGER,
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
      step, ladle_key_tracker_new (ladle_step_get_input_fields (step), keys, NULL),
      ladle_key_tracker_free);
  self->start = ladle_settings_get_integer (ladle_step_get_settings (step), "start", 1);
  self->increment = ladle_settings_get_integer (ladle_step_get_settings (step), "increment", 1);
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean changed;

  if (!ladle_key_tracker_next_row (self->tracker, row, &changed, error))
    return FALSE;
  if (changed)
    self->value = self->start;
  else if (__builtin_add_overflow (self->value, self->increment, &self->value))
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s", _ ("The sequence has run out of Integers"));
  ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields,
                 ladle_value_integer (self->value));
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_fields_change_sequence = {
  .id = "FieldsChangeSequence",
  .name = N_ ("Add value fields changing sequence"),
  .chinese_name = "根据字段值来改变序列",
  .summary = N_ ("Numbers the rows, and starts again whenever some fields change."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "FieldsChangeSequence001",
};
