#include "formats/text/text-source.h"
#include "steps/scripting/script-counts.h"

typedef struct
{
  LadleSession session;
  guint field;
} State;

static const LadleOption options[] = {
  LADLE_COMMIT_OPTION_WITH ("1", LADLE_OPTION_LITERAL_IN_KETTLE),
  LADLE_CONNECTION_OPTION,
  { "sql_field", LADLE_OPTION_FIELD, N_ ("Field with the SQL"), .flags = LADLE_OPTION_REQUIRED },
  LADLE_SCRIPT_COUNT_OPTIONS,
  { "sqlFromfile", LADLE_OPTION_BOOLEAN, N_ ("The field names a file of SQL") },
  { "sendOneStatement", LADLE_OPTION_BOOLEAN, N_ ("Send it as one statement"), .initial = "Y",
    .missing = "Y" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_script_counts_derive (context, fields);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return ladle_step_find_field (step, "sql_field", &self->field, error);
}

static char *
load_script (LadleStep *step, const char *name, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (LadleLocation)
      file = ladle_location_new_as_written (name != NULL ? name : "", &failure);
  char *sql = NULL;

  if (file != NULL)
    sql = ladle_text_load_string (file, ladle_step_get_cancellable (step), &failure);
  /* The row is at fault, so an error hop may take it. */
  if (sql == NULL)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_VALUE, failure->message);
  return sql;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleScript script = { .split = !ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                               "sendOneStatement") };
  g_autofree char *loaded = NULL;

  if (!ladle_row_get_string (row, self->field, &script.sql, error)
      || (ladle_settings_get_boolean (ladle_step_get_settings (step), "sqlFromfile")
          && (script.sql = loaded = load_script (step, script.sql, error)) == NULL))
    return FALSE;
  return ladle_session_begin (&self->session, error)
         && ladle_script_run (&script, self->session.database, ladle_step_get_cancellable (step),
                              error)
         && ladle_session_count (&self->session, 1, error)
         && ladle_script_counts_emit (step, &script, row, error);
}

const LadleDescriptor ladle_step_exec_sql_row = {
  .id = "ExecSQLRow",
  .name = N_ ("Execute row SQL script"),
  .chinese_name = "执行SQL脚本(字段流替换)",
  .summary = N_ ("Runs the SQL that each row holds, or the file that it names."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = ladle_step_open_session,
  .prepare = prepare,
  .process_row = process_row,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
  .error_code = "ExecSQLRow001",
};
