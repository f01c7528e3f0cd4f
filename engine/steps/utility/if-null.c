#include "kit/options.h"
#include "kit/rows/replacement.h"

#define FIELDS "fields/field"
#define TYPES "valuetypes/valuetype"
#define FOR_ALL "!selectFields&!selectValuesType"

typedef struct
{
  GArray *replacements;
} State;

#define VALUE_HELP N_ ("It must be a valid value for the type of each field that it fills.")

static const LadleOption type_columns[] = {
  { "name", LADLE_OPTION_TYPE, N_ ("Type"), N_ ("The row applies to every field of this type."),
    .initial = "String" },
  { "value", LADLE_OPTION_TEXT, N_ ("Replace with"), VALUE_HELP, .flags = LADLE_OPTION_VARIABLES },
  { "mask", LADLE_OPTION_MASK, N_ ("Format"), LADLE_HELP_VALUE_MASK,
    .flags = LADLE_OPTION_VARIABLES },
  { "set_type_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"),
    LADLE_HELP_EMPTY_STRING },
  { 0 },
};

static const LadleOption field_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD },
  { "value", LADLE_OPTION_TEXT, N_ ("Replace with"), VALUE_HELP, .flags = LADLE_OPTION_VARIABLES },
  { "mask", LADLE_OPTION_MASK, N_ ("Format"), LADLE_HELP_VALUE_MASK,
    .flags = LADLE_OPTION_VARIABLES },
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"), LADLE_HELP_EMPTY_STRING },
  { 0 },
};

static const LadleOption options[] = {
  { "selectFields", LADLE_OPTION_BOOLEAN, N_ ("Choose by field"),
    N_ ("Gives each listed field a value of its own. Otherwise all fields get the same.") },
  { "selectValuesType", LADLE_OPTION_BOOLEAN, N_ ("Choose by type"),
    N_ ("Gives one value to all Strings, another to all Integers, and so on."),
    .flags = LADLE_OPTION_BESIDE, .when = "!selectFields" },
  { "replaceAllByValue", LADLE_OPTION_TEXT, N_ ("Replace with"), VALUE_HELP,
    .flags = LADLE_OPTION_VARIABLES, .when = FOR_ALL },
  { "replaceAllMask", LADLE_OPTION_MASK, N_ ("Format for dates"), LADLE_HELP_VALUE_MASK,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .when = FOR_ALL },
  { FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Null stays null in the fields that are not listed."), .flags = LADLE_OPTION_REQUIRED,
    .when = "selectFields", .columns = field_columns, .suggest = ladle_suggest_input_fields },
  { TYPES, LADLE_OPTION_TABLE, N_ ("Types"), N_ ("Null stays null in the fields of other types."),
    .flags = LADLE_OPTION_REQUIRED, .when = "!selectFields&selectValuesType",
    .columns = type_columns },
  { "setEmptyStringAll", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"), LADLE_HELP_EMPTY_STRING,
    .flags = LADLE_OPTION_RARE, .when = FOR_ALL },
  { 0 },
};

static void
add (LadleStep *step, guint field, gboolean is_empty, const char *text, const char *mask)
{
  State *self = ladle_step_get_state (step);
  LadleReplacement replacement = ladle_replacement_make (step, field, is_empty ? "" : text, mask);

  g_array_append_val (self->replacements, replacement);
}

static void
add_by_type (LadleStep *step, guint field)
{
  for (guint i = ladle_settings_get_n_rows (ladle_step_get_settings (step), TYPES); i-- > 0;)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), TYPES, i);

      if (ladle_settings_get_value_type (row, "name")
          == ladle_step_get_input_fields (step)->fields[field].type)
        {
          add (step, field, ladle_settings_get_boolean (row, "set_type_empty_string"),
               ladle_settings_get_string (row, "value"), ladle_settings_get_string (row, "mask"));
          return;
        }
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  guint field;

  self->replacements = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (LadleReplacement)),
                                        g_array_unref);
  for (guint i = 0; ladle_settings_get_boolean (settings, "selectFields")
                    && i < ladle_settings_get_n_rows (settings, FIELDS);
       i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, FIELDS, i);

      if (!ladle_schema_require (ladle_step_get_input_fields (step),
                                 ladle_settings_get_string (row, "name"), &field, error))
        return FALSE;
      add (step, field, ladle_settings_get_boolean (row, "set_empty_string"),
           ladle_settings_get_string (row, "value"), ladle_settings_get_string (row, "mask"));
    }
  for (field = 0; !ladle_settings_get_boolean (settings, "selectFields")
                  && field < ladle_step_get_input_fields (step)->n_fields;
       field++)
    {
      gboolean is_date = ladle_value_type_is_date (
          ladle_step_get_input_fields (step)->fields[field].type);

      if (ladle_settings_get_boolean (settings, "selectValuesType"))
        add_by_type (step, field);
      else
        add (step, field, !is_date && ladle_settings_get_boolean (settings, "setEmptyStringAll"),
             ladle_settings_get_string (settings, "replaceAllByValue"),
             is_date ? ladle_settings_get_string (settings, "replaceAllMask") : NULL);
    }
  return ladle_settings_require (settings, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);

  /* Backwards, so that of two for one field the first is what stays. */
  for (guint i = self->replacements->len; i-- > 0;)
    {
      const LadleReplacement *replacement = &g_array_index (self->replacements, LadleReplacement,
                                                            i);

      if (ladle_field_is_null (&ladle_step_get_input_fields (step)->fields[replacement->field],
                               ladle_row_peek (row, replacement->field))
          && !ladle_replacement_apply (replacement, row, error))
        return FALSE;
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_if_null = {
  .id = "IfNull",
  .name = N_ ("If field value is null"),
  .chinese_name = "替换NULL值",
  .summary = N_ ("Replaces null with a value, in all fields or by field or type."),
  .category = LADLE_CATEGORY_UTILITY,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "IFNULL001",
};
