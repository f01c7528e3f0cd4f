#include "steps/scripting/script-counts.h"

#define ARGUMENTS "arguments/argument"

typedef struct
{
  LadleSession session;
  LadleScript script;
  GArray *arguments;
  LadleValue *values;
} State;

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  { "sql", LADLE_OPTION_SQL, N_ ("SQL"),
    N_ ("Statements with semicolons between them. The rows of a query are not passed on."),
    .related = "replace_variables" },
  { "replace_variables", LADLE_OPTION_BOOLEAN, N_ ("Replace variables in the SQL"),
    LADLE_HELP_SQL_VARIABLES },
  { "execute_each_row", LADLE_OPTION_BOOLEAN, N_ ("Run it for each row"),
    N_ ("Otherwise it runs once, before any step has a row, wherever it stands.") },
  { "set_params", LADLE_OPTION_BOOLEAN, N_ ("Bind the values for “?”"),
    N_ ("Otherwise they are pasted into the SQL as text, which is unsafe with outside data."),
    .when = "execute_each_row" },
  { "quoteString", LADLE_OPTION_BOOLEAN, N_ ("Quote pasted Strings"),
    N_ ("Puts quotes around each String, and escapes those inside it."),
    .flags = LADLE_OPTION_BESIDE, .when = "execute_each_row&!set_params" },
  { ARGUMENTS, LADLE_OPTION_TABLE, N_ ("Fields for “?”"),
    N_ ("One for each “?”, in their order. A field may be listed twice."),
    .when = "execute_each_row", .columns = ladle_field_columns,
    .suggest = ladle_suggest_input_fields },
  { "single_statement", LADLE_OPTION_BOOLEAN, N_ ("Send it as one statement"),
    LADLE_HELP_ONE_STATEMENT, .flags = LADLE_OPTION_RARE },
  LADLE_SCRIPT_COUNT_OPTIONS,
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  if (!ladle_settings_get_boolean (context->settings, "execute_each_row"))
    ladle_schema_clear (fields);
  ladle_script_counts_derive (context, fields);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const char *sql = ladle_settings_get_string (ladle_step_get_settings (step), "sql");

  self->script.sql =
      ladle_settings_get_boolean (ladle_step_get_settings (step), "replace_variables")
          ? ladle_step_keep (step, ladle_variables_expand (ladle_step_get_variables (step), sql),
                             g_free)
          : sql;
  self->script.split = !ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                    "single_statement");
  return ladle_session_open (&self->session, step, NULL, error)
         && (ladle_settings_get_boolean (ladle_step_get_settings (step), "execute_each_row")
             || ladle_script_run (&self->script, self->session.database,
                                  ladle_step_get_cancellable (step), error));
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleSchema *parameters;

  if (!ladle_settings_get_boolean (ladle_step_get_settings (step), "execute_each_row"))
    return TRUE;
  if ((self->arguments = ladle_step_keep (
           step,
           ladle_settings_find_fields (ladle_step_get_settings (step), ARGUMENTS, "name",
                                       ladle_step_get_input_fields (step), error),
           g_array_unref))
      == NULL)
    return FALSE;
  if (!ladle_settings_get_boolean (ladle_step_get_settings (step), "set_params")
      || self->arguments->len == 0)
    return TRUE;
  self->script.parameters = parameters = ladle_step_keep (step, ladle_schema_new (),
                                                          ladle_schema_unref);
  self->script.values = self->values = ladle_step_new_array (step, LadleValue,
                                                             self->arguments->len);
  for (guint i = 0; i < self->arguments->len; i++)
    ladle_schema_add (
        parameters, ladle_step_get_parsed_field (step, g_array_index (self->arguments, guint, i)));
  return TRUE;
}

/* Every "?" counts here, even one inside a literal: files rely on '?'. */
static gboolean
paste_arguments (LadleStep *step, LadleRow *row, GString *sql, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_pasted = 0;

  for (const char *c = self->script.sql; c != NULL && *c != '\0'; c++)
    {
      g_autofree char *quoted = NULL;
      const char *text;
      guint field;

      if (*c != '?')
        {
          g_string_append_c (sql, *c);
          continue;
        }
      if (n_pasted == self->arguments->len)
        return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                           _ ("The SQL has a “?” without a value"));
      field = g_array_index (self->arguments, guint, n_pasted++);
      if (!ladle_row_get_string (row, field, &text, error))
        return FALSE;
      if (ladle_settings_get_boolean (ladle_step_get_settings (step), "quoteString")
          && ladle_step_get_input_fields (step)->fields[field].type == LADLE_VALUE_STRING)
        text = quoted = ladle_dialect_quote_text (
            ladle_database_get_dialect (self->session.database), text != NULL ? text : "");
      g_string_append (sql, text != NULL ? text : "");
    }
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GString) pasted = g_string_new (NULL);
  LadleScript script = self->script;

  if (self->arguments == NULL)
    return TRUE;
  for (guint i = 0; self->values != NULL && i < self->arguments->len; i++)
    if (!ladle_row_get (row, g_array_index (self->arguments, guint, i), &self->values[i], error))
      return FALSE;
  if (!ladle_settings_get_boolean (ladle_step_get_settings (step), "set_params"))
    {
      if (!paste_arguments (step, row, pasted, error))
        return FALSE;
      script.sql = pasted->str;
    }
  return ladle_session_begin (&self->session, error)
         && ladle_script_run (&script, self->session.database, ladle_step_get_cancellable (step),
                              error)
         && ladle_script_counts_emit (step, &script, row, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue values[LADLE_N_SCRIPT_COUNTS];

  ladle_script_counts_get (step, &self->script, values);
  return ladle_settings_get_boolean (ladle_step_get_settings (step), "execute_each_row")
         || ladle_step_emit_values (step, values, error);
}

const LadleDescriptor ladle_step_exec_sql = {
  .id = "ExecSQL",
  .name = N_ ("Execute SQL script"),
  .chinese_name = "执行SQL脚本",
  .summary = N_ ("Runs an SQL script once before any row flows, or for each row."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .finish = finish,
  .error_code = "ExecSQL001",
};
