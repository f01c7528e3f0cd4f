/* Statements and their rows through libmariadb. */

#include <math.h>

#include "db/mariadb.h"
#include "db/server-text.h"
#include "value/convert.h"
#include "value/digits.h"
#include "value/text.h"

#define BINARY_CHARSET 63
#define FLOATING_DECIMALS 31
/* Holds any number or time as text. */
#define SHORT_VALUE 400

typedef struct
{
  char text[SHORT_VALUE + 1];
  unsigned long length;
  my_bool is_null;
  gboolean is_bits;
} Cell;

typedef struct
{
  MYSQL_STMT *statement;
  MYSQL_BIND *parameters;
  gint64 *integers;
  MYSQL_BIND *results;
  Cell *cells;
  gboolean has_rows;
} Prepared;

static char *
describe_server (LadleDatabase *database)
{
  MYSQL *connection = ((LadleMariadb *) database->handle)->connection;

  return g_strconcat (mysql_get_server_name (connection), " ", mysql_get_server_info (connection),
                      NULL);
}

static LadleField
describe_integer (LadleDatabase *database, const MYSQL_FIELD *column)
{
  if (column->type == MYSQL_TYPE_TINY && column->length == 1
      && !ladle_address_option_is (database->address, "tinyInt1isBit", "false"))
    return ladle_column_field (column->name, LADLE_VALUE_BOOLEAN, -1, -1);
  if (column->type == MYSQL_TYPE_LONGLONG && (column->flags & UNSIGNED_FLAG))
    return ladle_column_field (column->name, LADLE_VALUE_BIGNUMBER, 16, 0);
  return ladle_column_field (column->name, LADLE_VALUE_INTEGER,
                             column->type == MYSQL_TYPE_TINY       ? 2
                             : column->type == MYSQL_TYPE_LONGLONG ? 15
                             : column->type == MYSQL_TYPE_SHORT || column->type == MYSQL_TYPE_YEAR
                                 ? 4
                                 : 9,
                             0);
}

static LadleField
describe_column (LadleDatabase *database, const MYSQL_FIELD *column)
{
  const char *name = column->name;
  int decimals = (int) column->decimals;

  switch (column->type)
    {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return describe_integer (database, column);
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return ladle_decimal_field (
          name, (int) column->length - (decimals > 0) - !(column->flags & UNSIGNED_FLAG), decimals);
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return decimals >= FLOATING_DECIMALS || decimals == 0
                 ? ladle_column_field (name, LADLE_VALUE_NUMBER, -1, -1)
                 : ladle_column_field (name, LADLE_VALUE_NUMBER, (int) column->length, decimals);
    case MYSQL_TYPE_BIT:
      return column->length == 1 ? ladle_column_field (name, LADLE_VALUE_BOOLEAN, -1, -1)
                                 : ladle_column_field (name, LADLE_VALUE_BINARY, -1, 0);
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return ladle_timestamp_field (database, name, decimals);
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_TIME:
      return ladle_column_field (name, LADLE_VALUE_DATE, -1, -1);
    default:
      return column->charsetnr == BINARY_CHARSET && column->type != MYSQL_TYPE_NULL
                     && column->type != MYSQL_TYPE_JSON
                 ? ladle_column_field (name, LADLE_VALUE_BINARY, -1, 0)
                 : ladle_column_field (name, LADLE_VALUE_STRING, -1, -1);
    }
}

/* Also makes room for a row, all of it as text. */
static LadleSchema *
get_fields (LadleDatabase *database, Prepared *prepared)
{
  const MYSQL_FIELD *columns = mariadb_stmt_fetch_fields (prepared->statement);
  guint n_columns = columns != NULL ? mysql_stmt_field_count (prepared->statement) : 0;
  LadleSchema *fields = ladle_schema_new ();

  prepared->results = g_renew (MYSQL_BIND, prepared->results, n_columns);
  prepared->cells = g_renew (Cell, prepared->cells, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      Cell *cell = &prepared->cells[i];

      ladle_schema_add (fields, describe_column (database, &columns[i]));
      cell->is_bits = columns[i].type == MYSQL_TYPE_BIT;
      prepared->results[i] = (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_STRING,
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

  mysql_stmt_close (prepared->statement);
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

static Prepared *
prepare (LadleStatement *statement, GError **error)
{
  Prepared *prepared = statement->handle;

  if (prepared != NULL)
    return prepared;
  prepared = statement->handle = g_new0 (Prepared, 1);
  prepared->statement = mysql_stmt_init (
      ((LadleMariadb *) statement->database->handle)->connection);
  prepared->parameters = g_new0 (MYSQL_BIND, statement->parameters->len + 1);
  prepared->integers = g_new0 (gint64, statement->parameters->len + 1);
  if (mysql_stmt_prepare (prepared->statement, statement->sql->str, statement->sql->len) == 0)
    return prepared;
  fail (statement, error);
  release (statement);
  return NULL;
}

static LadleSchema *
describe (LadleStatement *statement, GError **error)
{
  Prepared *prepared = prepare (statement, error);

  return prepared != NULL ? get_fields (statement->database, prepared) : NULL;
}

/* Values get the types that the server gives the literals of Kettle's JDBC driver. */
static MYSQL_BIND
make_parameter (LadleDatabase *database, const LadleField *field, LadleValue value, gint64 *number)
{
  enum enum_field_types type = value.type == LADLE_VALUE_BINARY ? MYSQL_TYPE_BLOB
                                                                : MYSQL_TYPE_STRING;

  *number = value.integer;
  if (ladle_value_is_null (value))
    return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_NULL };
  if (value.type == LADLE_VALUE_INTEGER || value.type == LADLE_VALUE_BOOLEAN)
    return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_LONGLONG, .buffer = number };
  if (value.type == LADLE_VALUE_NUMBER && value.number != 0
      && !(fabs (value.number) >= 1e-3 && fabs (value.number) < 1e7))
    return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_DOUBLE, .buffer = number };
  if (ladle_value_type_is_date (value.type))
    {
      g_autoptr (GString) text = g_string_new (NULL);

      ladle_server_text_append_time (database, field, value, LADLE_TIME_WALL, text);
      value = ladle_value_text (text->str, MIN (text->len, strlen ("0000-00-00 00:00:00.000000")));
      value = ladle_value_copy (value, database->scratch);
    }
  else if (ladle_value_type_is_numeric (value.type))
    type = MYSQL_TYPE_NEWDECIMAL;
  if (value.type == LADLE_VALUE_NUMBER || value.type == LADLE_VALUE_INET)
    value = ladle_value_to_plain_text (value, database->scratch);
  return (MYSQL_BIND){ .buffer_type = type,
                       .buffer = (void *) (value.length > 0 ? value.bytes : ""),
                       .buffer_length = value.length };
}

static Prepared *
execute_statement (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Prepared *prepared = prepare (statement, error);

  if (prepared == NULL)
    return NULL;
  ladle_arena_reset (statement->database->scratch);
  for (guint i = 0; i < statement->parameters->len; i++)
    prepared->parameters[i] = make_parameter (
        statement->database, ladle_statement_get_field (statement, i),
        ladle_statement_get_value (statement, i, values), &prepared->integers[i]);
  if (mysql_stmt_param_count (prepared->statement) > statement->parameters->len)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                         _ ("The SQL has a “?” without a value"));
  else if (mysql_stmt_bind_param (prepared->statement, prepared->parameters) != 0
           || mysql_stmt_execute (prepared->statement) != 0)
    fail (statement, error);
  else
    return prepared;
  return NULL;
}

/* A procedure may send many results. Returns whether all of them arrived. */
static gboolean
drop_results (MYSQL_STMT *statement)
{
  mysql_stmt_free_result (statement);
  while (mysql_stmt_more_results (statement))
    if (mysql_stmt_next_result (statement) > 0 || mysql_stmt_free_result (statement) != 0)
      return FALSE;
  return TRUE;
}

static gboolean
run (LadleStatement *statement, const LadleValue *values, gint64 *result, GError **error)
{
  Prepared *prepared = execute_statement (statement, values, error);

  if (prepared == NULL)
    return FALSE;
  if (!(statement->flags & LADLE_STATEMENT_RETURNS_KEY))
    *result = MAX ((gint64) mysql_stmt_affected_rows (prepared->statement), 0);
  else if ((*result = (gint64) mysql_stmt_insert_id (prepared->statement)) == 0)
    return ladle_fail (
        error, LADLE_ERROR_FAILED, "%s",
        _ ("The table has no column that the server counts, so there is no key to return"));
  return drop_results (prepared->statement) || fail (statement, error);
}

static LadleSchema *
start_query (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Prepared *prepared = execute_statement (statement, values, error);
  LadleSchema *fields;

  if (prepared == NULL)
    return NULL;
  fields = get_fields (statement->database, prepared);
  if ((prepared->has_rows = fields->n_fields > 0))
    mysql_stmt_bind_result (prepared->statement, prepared->results);
  ((LadleMariadb *) statement->database->handle)->query = statement;
  return fields;
}

static gboolean
read_zero_date (LadleDatabase *database, const LadleField *field, const char *text,
                LadleValue *value, GError **error)
{
  const char *behaviour = ladle_address_get_option (database->address, "zeroDateTimeBehavior");

  *value = LADLE_NULL;
  if (ladle_names_equal (behaviour, "round"))
    return ladle_server_text_parse (database, field, "0001-01-01", strlen ("0001-01-01"), value,
                                    error);
  return strcmp (database->address->product, "mariadb") == 0
         || ladle_names_equal (behaviour, "convertToNull")
         || ladle_names_equal (behaviour, "convert_to_null")
         || ladle_fail (
             error, LADLE_ERROR_FAILED,
             _ ("The column “%s” holds “%s”, which is no date. The connection’s option zeroDateTimeBehavior=convertToNull reads it as null"),
             field->name, text);
}

static gboolean
read_value (LadleStatement *query, guint index, const LadleField *field, LadleValue *value,
            GError **error)
{
  Prepared *prepared = query->handle;
  Cell *cell = &prepared->cells[index];
  char *text = cell->text;

  *value = LADLE_NULL;
  if (cell->is_null)
    return TRUE;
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
  if (cell->is_bits && field->type == LADLE_VALUE_BOOLEAN)
    *value = ladle_value_boolean (*text != '\0' && *text != '0');
  else if (ladle_value_type_is_date (field->type) && g_str_has_prefix (text, "0000-00-00"))
    return read_zero_date (query->database, field, text, value, error);
  else
    return ladle_server_text_parse (query->database, field, text, cell->length, value, error);
  return TRUE;
}

static gboolean
read_row (LadleDatabase *database, const LadleSchema *fields, LadleValue *values, gboolean *found,
          GError **error)
{
  LadleStatement *query = ((LadleMariadb *) database->handle)->query;
  Prepared *prepared = query->handle;
  int status = prepared->has_rows ? mysql_stmt_fetch (prepared->statement) : MYSQL_NO_DATA;

  *found = prepared->has_rows = status == 0 || status == MYSQL_DATA_TRUNCATED;
  if (!*found)
    return status == MYSQL_NO_DATA || fail (query, error);
  for (guint i = 0; i < fields->n_fields; i++)
    if (!read_value (query, i, &fields->fields[i], &values[i], error))
      return FALSE;
  return TRUE;
}

static void
end_query (LadleDatabase *database)
{
  LadleStatement *query = g_steal_pointer (&((LadleMariadb *) database->handle)->query);

  drop_results (((Prepared *) query->handle)->statement);
}

/* DDL commits by itself here, which would end a BEGIN. */
static gboolean
transact (LadleDatabase *database, LadleTransactionStep step, GError **error)
{
  gint64 n_changed;

  return (step != LADLE_TRANSACTION_ROLL_BACK
          || ladle_mariadb_execute (database, "ROLLBACK", &n_changed, error))
         && ladle_mariadb_execute (database,
                                   step == LADLE_TRANSACTION_BEGIN ? "SET autocommit = 0"
                                                                   : "SET autocommit = 1",
                                   &n_changed, error);
}

const LadleDriver ladle_mariadb_driver = {
  .open = ladle_mariadb_open,
  .close = ladle_mariadb_close,
  .interrupt = ladle_mariadb_interrupt,
  .describe_server = describe_server,
  .transact = transact,
  .execute = ladle_mariadb_execute,
  .describe = describe,
  .run = run,
  .release = release,
  .start_query = start_query,
  .read_row = read_row,
  .cancel_query = ladle_mariadb_cancel,
  .end_query = end_query,
};
