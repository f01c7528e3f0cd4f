#include "db/address.h"
#include "db/sql/sql-operators.h"
#include "db/sql/sql-text.h"
#include "kit/databases/session.h"
#include "model/connection.h"

typedef struct
{
  LadleDatabase *database;
  gboolean has_fields;
} State;

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  { "sql", LADLE_OPTION_SQL, N_ ("SQL"),
    N_ ("One query. Each column of its result becomes a field."), .flags = LADLE_OPTION_REQUIRED,
    .related = "variables_active" },
  { "variables_active", LADLE_OPTION_BOOLEAN, N_ ("Replace variables in the SQL"),
    LADLE_HELP_SQL_VARIABLES },
  { "lookup", LADLE_OPTION_INFO_STEP, N_ ("Values for “?” from"),
    N_ ("The step whose fields fill the “?” marks, in order. It must have one for each.") },
  { "execute_each_row", LADLE_OPTION_BOOLEAN, N_ ("Run the query for each of its rows"),
    N_ ("Otherwise it runs once, with the values of all those rows. It needs that step.") },
  { "limit", LADLE_OPTION_INTEGER, N_ ("Limit"),
    N_ ("The most rows to take from each query. 0 is no limit."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "0" },
  LADLE_KEPT ("lazy_conversion_active", "N"),
  LADLE_KEPT ("cached_row_meta_active", "N"),
  { 0 },
};

/* @dialect may be NULL where it is not known. */
static char *
dup_sql (const LadleSettings *settings, LadleVariables *variables, const LadleDialect *dialect)
{
  const char *written = ladle_settings_get_string (settings, "sql");
  g_autofree char *sql = ladle_settings_get_boolean (settings, "variables_active")
                             ? ladle_variables_expand (variables, written)
                             : g_strdup (written);

  /* Kettle prepares only a query that it has values for, and sends any other as it is. */
  if (dialect != NULL && ladle_settings_get_string (settings, "lookup") == NULL)
    return ladle_sql_escape_operators (dialect, sql);
  return g_steal_pointer (&sql);
}

/* NULL if the connection is not usable. */
static const LadleDialect *
find_dialect (const LadleFieldsContext *context)
{
  const char *name = ladle_settings_get_string (context->settings, "connection");
  g_autoptr (LadleElement) connection = NULL;
  g_autoptr (LadleAddress) address = NULL;

  if (name != NULL)
    connection = ladle_connection_resolve (context->graph, name, context->variables, NULL);
  if (connection != NULL)
    address = ladle_address_new (connection, context->variables, NULL);
  return address != NULL ? address->dialect : NULL;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  g_autofree char *sql = dup_sql (context->settings, context->variables,
                                  context->may_connect ? find_dialect (context) : NULL);
  g_autoptr (LadleSchema) found = ladle_fields_context_describe_query (context, sql, NULL);

  ladle_schema_clear (fields);
  if (found != NULL)
    ladle_schema_add_all (fields, found);
  fields->open = found == NULL;
}

/* A query that can only fail refuses the run, for by then another step may have emptied a table. */
static void
check_marks (const LadleFieldsContext *context, LadleCheck *problems, guint n_marks)
{
  const char *source = ladle_settings_get_string (context->settings, "lookup");
  const LadleSchema *fields = ladle_fields_context_get_info (context, "lookup");
  gboolean for_each_row = ladle_settings_get_boolean (context->settings, "execute_each_row");

  if (source == NULL && for_each_row)
    ladle_check_report (
        problems, LADLE_PROBLEM_WARNING, "lookup", -1, "%s",
        _ ("The query never runs: it is set to run for each row of a step, but no step is chosen"));
  else if (source == NULL && n_marks > 0)
    ladle_check_report (problems, LADLE_PROBLEM_UNSUPPORTED, "lookup", -1, "%s",
                        _ ("The SQL has a “?”, but no step is chosen to take its value from"));
  else if (source != NULL && n_marks == 0 && !for_each_row)
    ladle_check_report (problems, LADLE_PROBLEM_UNSUPPORTED, "lookup", -1,
                        _ ("Values are taken from “%s”, but the SQL has no “?” for them"), source);
  if (fields == NULL || fields->open || (n_marks == 0 && !for_each_row))
    return;

  /* Unless it runs for each row, the query takes the values of all rows, end to end. */
  if (fields->n_fields == 0 && n_marks == 0)
    ladle_check_report (problems, LADLE_PROBLEM_WARNING, "lookup", -1,
                        _ ("The rows from “%s” have no fields, so Kettle would not run the query"),
                        source);
  else if (fields->n_fields == 0
           || (for_each_row ? n_marks != fields->n_fields : n_marks % fields->n_fields != 0))
    ladle_check_report (
        problems, LADLE_PROBLEM_ERROR, "lookup", -1,
        _ ("The number of “?” in the SQL is %u, but the number of fields from “%s” is %u"), n_marks,
        source, fields->n_fields);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  const char *written = ladle_settings_get_string (context->settings, "sql");
  gboolean replaces = ladle_settings_get_boolean (context->settings, "variables_active");
  const LadleDialect *dialect = find_dialect (context);
  g_autofree char *sql = dup_sql (context->settings, context->variables, dialect);
  guint n_marks;

  if (written == NULL || dialect == NULL)
    return;
  n_marks = ladle_sql_count_marks (dialect, sql);
  /* A variable that only a run sets may bring the marks with it. */
  if (n_marks > 0 || !replaces || (strstr (sql, "${") == NULL && strstr (sql, "%%") == NULL))
    check_marks (context, problems, n_marks);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (ladle_settings_get_string (ladle_step_get_settings (step), "sql") == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("The SQL holds no statement"));
  self->database = ladle_step_connect (step, error);
  return self->database != NULL;
}

static gboolean
query (LadleStep *step, const LadleSchema *parameters, const GArray *values, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree char *sql = dup_sql (ladle_step_get_settings (step), ladle_step_get_variables (step),
                                  ladle_database_get_dialect (self->database));
  g_autoptr (LadleCursor) cursor = ladle_database_query (
      self->database, sql, parameters, (const LadleValue *) values->data,
      ladle_settings_get_integer (ladle_step_get_settings (step), "limit", 0),
      ladle_step_get_cancellable (step), error);

  if (cursor == NULL)
    return FALSE;
  if (!self->has_fields)
    ladle_step_set_output_fields (step, ladle_cursor_get_fields (cursor));
  self->has_fields = TRUE;

  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_cursor_next (cursor, &batch, ladle_step_get_cancellable (step), error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!ladle_batch_cast (&batch, ladle_step_get_output_fields (step), error))
        return FALSE;
      ladle_step_count (step, LADLE_COUNTER_INPUT, batch->n_rows);
      if (!ladle_step_emit (step, batch, error))
        return FALSE;
    }
}

static gboolean
add_parameters (LadleRow *row, const LadleSchema *fields, LadleArena *arena,
                LadleSchema *parameters, GArray *values, GError **error)
{
  for (guint i = 0; i < fields->n_fields; i++)
    {
      LadleField field = fields->fields[i];
      LadleValue value;

      if (!ladle_row_get (row, i, &value, error))
        return FALSE;
      value = ladle_value_copy (value, arena);
      g_array_append_val (values, value);
      field.name = NULL;
      ladle_schema_add (parameters, field);
    }
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  const char *source = ladle_settings_get_string (ladle_step_get_settings (step), "lookup");
  gboolean for_each_row = ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                      "execute_each_row");
  g_autoptr (LadleSchema) parameters = ladle_schema_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleInput *input;
  LadleRow *row;

  if (source == NULL)
    return for_each_row || query (step, parameters, values, error);
  if ((input = ladle_step_get_input_from (step, source, error)) == NULL)
    return FALSE;

  while (ladle_input_next_row (input, &row, error))
    {
      if (row == NULL && !for_each_row && values->len == 0)
        return ladle_fail (error, LADLE_ERROR_FAILED, _ ("No values for the query came from “%s”"),
                           source);
      if (row == NULL)
        return for_each_row || query (step, parameters, values, error);
      if (!add_parameters (row, ladle_input_get_fields (input), arena, parameters, values, error)
          || (for_each_row && !query (step, parameters, values, error)))
        break;
      if (for_each_row)
        {
          ladle_schema_clear (parameters);
          g_array_set_size (values, 0);
          ladle_arena_reset (arena);
        }
    }
  return FALSE;
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->database, ladle_database_unref);
}

const LadleDescriptor ladle_step_table_input = {
  .id = "TableInput",
  .name = N_ ("Table input"),
  .chinese_name = "表输入",
  .summary = N_ ("Reads rows with an SQL query."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
  .clear = clear,
};
