#include "kit/options.h"
#include "kit/rows/replacement.h"

#define TABLE "fields/field"

typedef struct
{
  LadleReplacement *replacements;
  guint n_replacements;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD },
  { "value", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("It is converted to the field’s type. Empty is null.") },
  { "mask", LADLE_OPTION_MASK, N_ ("Format"), LADLE_HELP_VALUE_MASK },
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"), LADLE_HELP_EMPTY_STRING },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They get these values in every row. To add fields, use Add constants."),
    .flags = LADLE_OPTION_REQUIRED, .columns = columns, .suggest = ladle_suggest_input_fields },
  { "usevar", LADLE_OPTION_BOOLEAN, N_ ("Substitute variables in the values"),
    LADLE_HELP_OWN_VARIABLES },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < fields->n_fields; i++)
    if (ladle_settings_lists (context->settings, TABLE, "name", fields->fields[i].name))
      fields->fields[i].lazy = FALSE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GArray) fields = ladle_settings_find_fields (
      ladle_step_get_settings (step), TABLE, "name", ladle_step_get_input_fields (step), error);

  if (fields == NULL
      || !ladle_schema_require_distinct (ladle_step_get_input_fields (step), fields, error))
    return FALSE;
  self->n_replacements = fields->len;
  self->replacements = ladle_step_new_array (step, LadleReplacement, fields->len);
  for (guint i = 0; i < fields->len; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i);
      g_autofree char *text = ladle_settings_get_boolean (ladle_step_get_settings (step), "usevar")
                                  ? ladle_variables_expand (
                                      ladle_step_get_variables (step),
                                      ladle_settings_get_string (row, "value"))
                                  : g_strdup (ladle_settings_get_string (row, "value"));

      self->replacements[i] = ladle_replacement_make (
          step, g_array_index (fields, guint, i),
          ladle_settings_get_boolean (row, "set_empty_string") ? "" : text,
          ladle_settings_get_string (row, "mask"));
    }
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (guint i = 0; i < self->n_replacements; i++)
    if (!ladle_replacement_apply (&self->replacements[i], row, error))
      return FALSE;
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_set_value_constant = {
  .id = "SetValueConstant",
  .name = N_ ("Set field value to a constant"),
  .chinese_name = "将字段值设置为常量",
  .summary = N_ ("Sets fields to constants."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "SVC001",
};
