/* Statements and their rows through libmariadb. A statement is prepared where the server can do
 * that. Otherwise it goes as text with its values written in, as the JDBC drivers send all. */

#include <mysqld_error.h>

#include "db/drivers/mariadb/mariadb.h"
#include "db/drivers/mariadb/options.h"
#include "db/sql/sql-text.h"

/* Holds any number or time as text. */
#define SHORT_VALUE 400

typedef struct
{
  union
  {
    char text[SHORT_VALUE + 1];
    gint64 integer;
    float single;
    double number;
    MYSQL_TIME time;
  };
  unsigned long length;
  my_bool is_null;
  enum enum_field_types type;
} Cell;

typedef struct
{
  MYSQL_STMT *statement; /* NULL if it goes as text */
  MYSQL_RES *text_rows;
  gboolean sets_names;
  MYSQL_BIND *parameters;
  gint64 *integers;
  MYSQL_BIND *results;
  Cell *cells;
  gboolean is_open; /* some of its results have not been read */
} Prepared;

static char *
describe_server (LadleDatabase *database)
{
  MYSQL *connection = ladle_mariadb_get_connection (database);

  return g_strconcat (mysql_get_server_name (connection), " ", mysql_get_server_info (connection),
                      NULL);
}

/* The form in which the library is asked for the values of @column. Its texts of numbers and times
 * are slow to make, and that of a FLOAT is short of digits. */
static enum enum_field_types
choose_form (const MYSQL_FIELD *column, const LadleField *field)
{
  switch (column->type)
    {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
      return field->type == LADLE_VALUE_INTEGER ? MYSQL_TYPE_LONGLONG : MYSQL_TYPE_STRING;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return column->decimals >= LADLE_MARIADB_FLOATING ? column->type : MYSQL_TYPE_STRING;
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return MYSQL_TYPE_DATETIME;
    default:
      return MYSQL_TYPE_STRING;
    }
}

/* Also makes room for a row. */
static LadleSchema *
get_fields (LadleDatabase *database, Prepared *prepared, gboolean measures_text)
{
  MYSQL_FIELD *columns = NULL;
  guint n_columns = 0;
  LadleSchema *fields = ladle_schema_new ();

  if (prepared->text_rows != NULL)
    {
      columns = mysql_fetch_fields (prepared->text_rows);
      n_columns = mysql_num_fields (prepared->text_rows);
    }
  else if (prepared->statement != NULL
           && (columns = mariadb_stmt_fetch_fields (prepared->statement)) != NULL)
    n_columns = mysql_stmt_field_count (prepared->statement);
  prepared->results = g_renew (MYSQL_BIND, prepared->results, n_columns);
  prepared->cells = g_renew (Cell, prepared->cells, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      Cell *cell = &prepared->cells[i];
      MYSQL_BIND *result = &prepared->results[i];

      if (columns[i].type == LADLE_MARIADB_VECTOR)
        columns[i].type = MYSQL_TYPE_BLOB;
      ladle_schema_add (fields, ladle_mariadb_describe_column (database, &columns[i]));
      if (measures_text && fields->fields[i].type == LADLE_VALUE_STRING)
        fields->fields[i].length = ladle_mariadb_measure_text (&columns[i]);
      cell->type = columns[i].type;
      *result = (MYSQL_BIND){ .buffer_type = choose_form (&columns[i], &fields->fields[i]),
                              .buffer = cell->text,
                              .buffer_length = SHORT_VALUE,
                              .length = &cell->length,
                              .is_null = &cell->is_null };
    }
  return fields;
}

static void
release (LadleStatement *statement)
{
  Prepared *prepared = g_steal_pointer (&statement->handle);

  g_clear_pointer (&prepared->statement, mysql_stmt_close);
  g_free (prepared->parameters);
  g_free (prepared->integers);
  g_free (prepared->results);
  g_free (prepared->cells);
  g_free (prepared);
}

static gboolean
fail (LadleStatement *statement, GError **error)
{
  return ladle_mariadb_fail (statement->database, ((Prepared *) statement->handle)->statement,
                             statement->sql->str, error);
}

/* A syntax error may be about a "?" in a place where only a literal can be, or a second statement.
 */
static gboolean
may_run_as_text (LadleStatement *statement, unsigned code)
{
  if (code == ER_PARSE_ERROR)
    return statement->parameters->len > 0
           || ladle_address_get_flag (statement->database->address, "allowMultiQueries", FALSE);
  return code == ER_UNSUPPORTED_PS || code == ER_PS_MANY_PARAM
         || code == ER_MAX_PREPARED_STMT_COUNT_REACHED || code == ER_UNKNOWN_COM_ERROR
         || code == ER_VIEW_SELECT_VARIABLE;
}

static Prepared *
prepare (LadleStatement *statement, GError **error)
{
  Prepared *prepared = statement->handle;

  if (prepared != NULL)
    return prepared;
  prepared = statement->handle = g_new0 (Prepared, 1);
  /* Only to a statement that goes as text does the server answer with its own text of each value.
   */
  if ((statement->flags & LADLE_STATEMENT_AS_TEXT) || statement->database->starts_verbatim)
    return prepared;
  prepared->statement = mysql_stmt_init (ladle_mariadb_get_connection (statement->database));
  prepared->sets_names = ladle_mariadb_sets_names (statement->sql->str);
  prepared->parameters = g_new0 (MYSQL_BIND, statement->parameters->len + 1);
  prepared->integers = g_new0 (gint64, statement->parameters->len + 1);
  if (mysql_stmt_prepare (prepared->statement, statement->sql->str, statement->sql->len) == 0)
    return prepared;
  if (may_run_as_text (statement, mysql_stmt_errno (prepared->statement)))
    {
      g_clear_pointer (&prepared->statement, mysql_stmt_close);
      return prepared;
    }
  fail (statement, error);
  release (statement);
  return NULL;
}

MYSQL_STMT *
ladle_mariadb_get_prepared (LadleStatement *statement)
{
  Prepared *prepared = prepare (statement, NULL);

  return prepared != NULL ? prepared->statement : NULL;
}

static gboolean
send_users_text (LadleDatabase *database, const char *sql, GError **error)
{
  const char *rest;
  const char *end;

  for (rest = sql; (end = ladle_mariadb_find_end_of_names (database, rest)) != NULL; rest = end)
    {
      g_autofree char *part = g_strndup (rest, end - rest);
      gint64 n_changed;

      if (!ladle_mariadb_execute (database, part, &n_changed, error))
        return FALSE;
    }
  return ladle_mariadb_send (database, rest, strlen (rest), error);
}

/* Leaves the first result with rows, if there is one, to be read. */
static gboolean
send_as_text (LadleStatement *statement, const LadleValue *values, GError **error)
{
  LadleDatabase *database = statement->database;
  MYSQL *connection = ladle_mariadb_get_connection (database);
  Prepared *prepared = statement->handle;
  g_autoptr (GString) sql = g_string_new (NULL);

  if (!ladle_mariadb_append_statement (statement, values, sql, error))
    return FALSE;
  if (statement->flags & LADLE_STATEMENT_AS_TEXT
          ? !ladle_mariadb_send_own (database, sql->str, sql->len, error)
          : !send_users_text (database, sql->str, error))
    return FALSE;
  while (mysql_field_count (connection) == 0 && mysql_more_results (connection))
    if (mysql_next_result (connection) > 0)
      return fail (statement, error);
  prepared->text_rows = mysql_use_result (connection);
  return TRUE;
}

static gboolean
send_prepared (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Prepared *prepared = statement->handle;

  ladle_arena_reset (statement->database->scratch);
  for (guint i = 0; i < statement->parameters->len; i++)
    if (!ladle_mariadb_make_parameter (
            statement->database, ladle_statement_get_field (statement, i),
            values != NULL ? ladle_statement_get_value (statement, i, values) : LADLE_NULL,
            &prepared->integers[i], &prepared->parameters[i], error))
      return FALSE;
  if (mysql_stmt_param_count (prepared->statement) > statement->parameters->len)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("The SQL has a “?” without a value"));
  if (mysql_stmt_bind_param (prepared->statement, prepared->parameters) != 0
      || mysql_stmt_execute (prepared->statement) != 0)
    return fail (statement, error);
  return TRUE;
}

/* Without @values, all are null. */
static Prepared *
execute_statement (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Prepared *prepared = prepare (statement, error);

  if (prepared == NULL)
    return NULL;
  if (prepared->statement != NULL)
    prepared->is_open = send_prepared (statement, values, error);
  else
    prepared->is_open = send_as_text (statement, values, error);
  return prepared->is_open ? prepared : NULL;
}

static gboolean
drop_prepared_results (MYSQL *connection, MYSQL_STMT *statement)
{
  mysql_stmt_free_result (statement);
  while (mysql_errno (connection) == 0 && mysql_stmt_more_results (statement))
    if (mysql_stmt_next_result (statement) > 0 || mysql_stmt_free_result (statement) != 0)
      return FALSE;
  return mysql_errno (connection) == 0;
}

/* Reads past what is left. A procedure may send many results, and fail after any. */
static gboolean
finish (LadleStatement *statement, GError **error)
{
  LadleDatabase *database = statement->database;
  MYSQL *connection = ladle_mariadb_get_connection (database);
  Prepared *prepared = statement->handle;

  if (!prepared->is_open)
    return TRUE;
  prepared->is_open = FALSE;
  if (prepared->statement != NULL)
    {
      if (!drop_prepared_results (connection, prepared->statement))
        return fail (statement, error);
    }
  else
    {
      g_clear_pointer (&prepared->text_rows, mysql_free_result);
      if (mysql_errno (connection) != 0)
        return fail (statement, error);
      if (!ladle_mariadb_drop_later_results (database, statement->sql->str, error))
        return FALSE;
    }
  return ladle_mariadb_keep_utf8 (database, prepared->sets_names, error);
}

/* Only running tells the fields of a statement that goes as text, so it must be one that reads. */
static LadleSchema *
describe_by_running (LadleStatement *statement, GError **error)
{
  LadleDatabase *database = statement->database;
  g_auto (GStrv) parts = ladle_sql_split (database->dialect, statement->sql->str, TRUE);
  g_autoptr (LadleSchema) fields = NULL;
  gint64 n_changed;

  if (g_strv_length (parts) != 1
      || !g_regex_match_simple ("^[(\\s]*(SELECT|SHOW|HELP|CHECK|XA\\s+RECOVER)\\b", parts[0],
                                G_REGEX_CASELESS, 0))
    {
      g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_VALUE,
                           _ ("The server cannot tell the fields of this SQL without running it"));
      return NULL;
    }
  if (!ladle_mariadb_execute (database,
                              "SET @ladle_limit = @@sql_select_limit, sql_select_limit = 0",
                              &n_changed, error))
    return NULL;
  if (execute_statement (statement, NULL, error) != NULL)
    {
      fields = get_fields (database, statement->handle, TRUE);
      if (!finish (statement, error))
        g_clear_pointer (&fields, ladle_schema_unref);
    }
  if (!ladle_mariadb_execute (database, "SET sql_select_limit = @ladle_limit", &n_changed,
                              fields != NULL ? error : NULL))
    return NULL;
  return g_steal_pointer (&fields);
}

static LadleSchema *
describe (LadleStatement *statement, GError **error)
{
  Prepared *prepared = prepare (statement, error);

  if (prepared == NULL)
    return NULL;
  if (prepared->statement == NULL)
    return describe_by_running (statement, error);
  return get_fields (statement->database, prepared, TRUE);
}

gint64
ladle_mariadb_get_number (const LadleStatement *statement)
{
  MYSQL *connection = ladle_mariadb_get_connection (statement->database);

  if (statement->flags & LADLE_STATEMENT_RETURNS_KEY)
    return (gint64) mysql_insert_id (connection);
  if (mysql_field_count (connection) > 0)
    return 0;
  return MAX ((gint64) mysql_affected_rows (connection), 0);
}

gboolean
ladle_mariadb_check_number (const LadleStatement *statement, gint64 number, GError **error)
{
  if (number != 0 || !(statement->flags & LADLE_STATEMENT_RETURNS_KEY))
    return TRUE;
  return ladle_fail (
      error, LADLE_ERROR_FAILED, "%s",
      _ ("The table has no column that the server counts, so there is no key to return"));
}

static gboolean
run (LadleStatement *statement, const LadleValue *values, gint64 *result, GError **error)
{
  if (execute_statement (statement, values, error) == NULL)
    return FALSE;
  *result = ladle_mariadb_get_number (statement);
  return finish (statement, error) && ladle_mariadb_check_number (statement, *result, error);
}

static LadleSchema *
start_query (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Prepared *prepared = execute_statement (statement, values, error);
  g_autoptr (LadleSchema) fields = NULL;

  if (prepared == NULL)
    return NULL;
  fields = get_fields (statement->database, prepared, FALSE);
  if (fields->n_fields == 0 && !finish (statement, error))
    return NULL;
  if (fields->n_fields > 0 && prepared->statement != NULL)
    mysql_stmt_bind_result (prepared->statement, prepared->results);
  ((LadleMariadb *) statement->database->handle)->query = statement;
  return g_steal_pointer (&fields);
}

static gboolean
read_cell (LadleStatement *query, guint index, const LadleField *field, LadleValue *value,
           GError **error)
{
  Prepared *prepared = query->handle;
  Cell *cell = &prepared->cells[index];
  char *text = cell->text;

  *value = LADLE_NULL;
  if (cell->is_null)
    return TRUE;
  switch (prepared->results[index].buffer_type)
    {
    case MYSQL_TYPE_LONGLONG:
      *value = ladle_value_integer (cell->integer);
      return TRUE;
    case MYSQL_TYPE_FLOAT:
      *value = ladle_mariadb_widen_float (cell->single);
      return TRUE;
    case MYSQL_TYPE_DOUBLE:
      *value = ladle_value_number (cell->number);
      return TRUE;
    case MYSQL_TYPE_DATETIME:
      return ladle_mariadb_read_time (query->database, cell->type, field, &cell->time, value,
                                      error);
    default:
      break;
    }
  if (cell->length > SHORT_VALUE)
    {
      text = ladle_arena_alloc (query->database->scratch, cell->length + 1);
      if (mysql_stmt_fetch_column (prepared->statement,
                                   &(MYSQL_BIND){ .buffer_type = MYSQL_TYPE_STRING,
                                                  .buffer = text,
                                                  .buffer_length = cell->length },
                                   index, 0)
          != 0)
        return fail (query, error);
    }
  text[cell->length] = '\0';
  return ladle_mariadb_parse (query->database, cell->type, field, text, cell->length, value, error);
}

static gboolean
read_prepared_row (LadleStatement *query, const LadleSchema *fields, LadleValue *values,
                   gboolean *found, GError **error)
{
  int status = mysql_stmt_fetch (((Prepared *) query->handle)->statement);

  *found = status == 0 || status == MYSQL_DATA_TRUNCATED;
  if (!*found)
    return status == MYSQL_NO_DATA ? finish (query, error) : fail (query, error);
  for (guint i = 0; i < fields->n_fields; i++)
    if (!read_cell (query, i, &fields->fields[i], &values[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
read_text_row (LadleStatement *query, const LadleSchema *fields, LadleValue *values,
               gboolean *found, GError **error)
{
  Prepared *prepared = query->handle;
  MYSQL_ROW row = mysql_fetch_row (prepared->text_rows);
  const unsigned long *lengths = mysql_fetch_lengths (prepared->text_rows);

  *found = row != NULL;
  if (!*found)
    return finish (query, error);
  for (guint i = 0; i < fields->n_fields; i++)
    {
      values[i] = LADLE_NULL;
      if (row[i] != NULL
          && !ladle_mariadb_parse (query->database, prepared->cells[i].type, &fields->fields[i],
                                   row[i], lengths[i], &values[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_row (LadleDatabase *database, const LadleSchema *fields, LadleValue *values, gboolean *found,
          GError **error)
{
  LadleStatement *query = ((LadleMariadb *) database->handle)->query;
  Prepared *prepared = query->handle;

  *found = FALSE;
  if (!prepared->is_open)
    return TRUE;
  if (prepared->statement == NULL)
    return read_text_row (query, fields, values, found, error);
  return read_prepared_row (query, fields, values, found, error);
}

static void
end_query (LadleDatabase *database)
{
  finish (g_steal_pointer (&((LadleMariadb *) database->handle)->query), NULL);
}

static LadleZone *
get_server_zone (LadleDatabase *database)
{
  return ((LadleMariadb *) database->handle)->server_zone;
}

static gboolean
sends_fractions (LadleDatabase *database)
{
  return ((LadleMariadb *) database->handle)->sends_fractions;
}

static char *
name_session (LadleDatabase *database, GCancellable *cancellable)
{
  return g_strdup_printf ("%lu", ((LadleMariadb *) database->handle)->id);
}

static gboolean
lost_deadlock (LadleDatabase *database)
{
  return mysql_errno (ladle_mariadb_get_connection (database)) == ER_LOCK_DEADLOCK;
}

const LadleDriver ladle_driver_mariadb = {
  .protocol = "mysql",
  .check_options = ladle_mariadb_check_options,
  .open = ladle_mariadb_open,
  .close = ladle_mariadb_close,
  .interrupt = ladle_mariadb_interrupt,
  .describe_server = describe_server,
  .transact = ladle_mariadb_transact,
  .execute = ladle_mariadb_execute,
  .describe = describe,
  .run = run,
  .release = release,
  .start_query = start_query,
  .read_row = read_row,
  .cancel_query = ladle_mariadb_cancel,
  .end_query = end_query,
  .run_pipeline = ladle_mariadb_run_pipeline,
  .writes_values_in = TRUE,
  .get_server_zone = get_server_zone,
  .sends_fractions = sends_fractions,
  .name_session = name_session,
  .lost_deadlock = lost_deadlock,
  .prepare_load = ladle_mariadb_prepare_load,
  .load_parts = ladle_mariadb_load_parts,
  .start_load = ladle_mariadb_start_load,
  .load_rows = ladle_mariadb_load_rows,
  .end_load = ladle_mariadb_end_load,
};
