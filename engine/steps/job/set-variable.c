#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "run/frame.h"
#include "run/variable-log.h"

#define TABLE "fields/field"

typedef struct
{
  gboolean has_row;
} State;

/* Each value is how many jobs the variable reaches. */
static const LadleChoice scopes[] = {
  { "JVM", N_ ("The whole process"), LADLE_SCOPE_PROCESS, .is_fallback = TRUE },
  { "PARENT_JOB", N_ ("Up to the parent job"), 1 },
  { "GP_JOB", N_ ("Up to the grandparent job"), 2 },
  { "ROOT_JOB", N_ ("Up to the root job"), LADLE_SCOPE_ROOT_JOB },
  { 0 },
};

/* Each variable is named after its field, in capitals. */
static gboolean
suggest_variables (const LadleFieldsContext *context, LadleSettings *settings,
                   const LadleOption *table, GError **error)
{
  guint n_before = ladle_settings_get_n_rows (settings, TABLE);

  if (!ladle_suggest_input_fields (context, settings, table, error))
    return FALSE;
  for (guint i = n_before; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);
      const char *field = ladle_settings_get_string (row, "field_name");
      g_autofree char *name = g_ascii_strup (field != NULL ? field : "", -1);

      ladle_settings_set_string (row, "variable_name", name);
    }
  return TRUE;
}

static const LadleOption columns[] = {
  { "field_name", LADLE_OPTION_FIELD, N_ ("Field"),
    N_ ("The field whose value the variable gets.") },
  { "variable_name", LADLE_OPTION_TEXT, N_ ("Variable"), LADLE_HELP_VARIABLE_NAME,
    .flags = LADLE_OPTION_REQUIRED },
  { "variable_type", LADLE_OPTION_CHOICE, N_ ("Scope"), LADLE_HELP_SCOPE, .choices = scopes,
    .initial = "ROOT_JOB" },
  { "default_value", LADLE_OPTION_TEXT, N_ ("Default value"),
    N_ ("It is set if no row comes. Empty then leaves the variable as it is."),
    .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Variables"),
    N_ ("Only one row may come. Use them in later entries of the job, not in this file."),
    .columns = columns, .suggest = suggest_variables },
  { "use_formatting", LADLE_OPTION_BOOLEAN, N_ ("Use the fields’ formats"),
    N_ ("Otherwise dates and numbers are written in a fixed form, whatever their format."),
    .flags = LADLE_OPTION_RARE, .initial = "Y" },
  { 0 },
};

static gboolean
assign (LadleStep *step, const LadleSettings *variable, const char *value, GError **error)
{
  const char *name = ladle_settings_get_string (variable, "variable_name");
  g_autofree char *line = NULL;

  if (!ladle_settings_require (variable, error)
      || !ladle_frame_set_variable (ladle_run_get_frame (ladle_step_get_run (step)),
                                    ladle_settings_get_choice (variable, "variable_type"), name,
                                    value != NULL ? value : "", error))
    return FALSE;
  if (!ladle_step_is_logging (step, LADLE_LOG_BASIC))
    return TRUE;
  line = ladle_variables_describe_setting (
      ladle_run_get_frame (ladle_step_get_run (step))->variables, name,
      ladle_settings_get_string (variable, "field_name"), value);
  ladle_step_log (step, LADLE_LOG_BASIC, "%s", line);
  return TRUE;
}

static gboolean
read_text (const LadleSettings *settings, LadleRow *row, guint field, LadleValue *text,
           GError **error)
{
  if (ladle_settings_get_boolean (settings, "use_formatting"))
    return ladle_row_get_as (row, field, LADLE_VALUE_STRING, text, error);
  return ladle_row_get_key_text (row, field, text, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (self->has_row)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                       _ ("Variables can be set from only one row"));
  self->has_row = TRUE;
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      const LadleSettings *variable = ladle_settings_get_row (settings, TABLE, i);
      g_autofree char *value = NULL;
      LadleValue text;
      guint field;

      if (!ladle_schema_require (ladle_step_get_input_fields (step),
                                 ladle_settings_get_string (variable, "field_name"), &field, error))
        return FALSE;
      if (!read_text (settings, row, field, &text, error))
        return FALSE;
      value = ladle_value_dup_string (text);
      if (!assign (step, variable, value, error))
        return FALSE;
    }
  return ladle_row_emit (row, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (guint i = 0;
       !self->has_row && i < ladle_settings_get_n_rows (ladle_step_get_settings (step), TABLE); i++)
    {
      const LadleSettings *variable = ladle_settings_get_row (ladle_step_get_settings (step), TABLE,
                                                              i);

      if (ladle_settings_get_raw (variable, "default_value") != NULL
          && !assign (step, variable, ladle_settings_get_string (variable, "default_value"), error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_set_variable = {
  .id = "SetVariable",
  .name = N_ ("Set variables"),
  .chinese_name = "设置变量",
  .summary = N_ ("Sets variables from the fields of one row."),
  .category = LADLE_CATEGORY_JOB,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_HAS_EFFECTS,
  .options = options,
  .state_size = sizeof (State),
  .process_row = process_row,
  .finish = finish,
};
