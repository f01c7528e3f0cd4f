/* ODBC's columns as Kettle's fields, and the form in which their values are fetched. */

#include "db/drivers/odbc/odbc.h"
#include "db/drivers/server-text.h"

#define NAME_SIZE 256
#define SQL_SERVER_TIME (-154)
#define SQL_SERVER_TIMESTAMP_OFFSET (-155)
#define DB2_BLOB (-98)

/* In characters or bytes. A longer column is taken to have no limit. */
#define LONGEST_BOUNDED 32767
/* As text: a time, a number of a fixed size, and a decimal that spells out its exponent. */
#define LONGEST_SCALAR 62
#define LONGEST_DECIMAL 190

typedef struct
{
  SQLHSTMT statement;
  int number;
  const char *name;
  SQLSMALLINT type;
  int size; /* or 0 */
  SQLSMALLINT scale;
} Description;

static gboolean
is_unsigned (const Description *column)
{
  SQLLEN answer = SQL_FALSE;

  SQLColAttribute (column->statement, column->number, SQL_DESC_UNSIGNED, NULL, 0, NULL, &answer);
  return answer == SQL_TRUE;
}

static LadleField
make_integer_field (const Description *column, int length)
{
  LadleField field = ladle_column_field (column->name, LADLE_VALUE_INTEGER, length, 0);

  field.outgrows_length = is_unsigned (column);
  return field;
}

static gboolean
is_binary (SQLSMALLINT type)
{
  return type == SQL_BINARY || type == SQL_VARBINARY || type == SQL_LONGVARBINARY
         || type == DB2_BLOB;
}

static gboolean
is_large_object (SQLSMALLINT type)
{
  return type == SQL_LONGVARCHAR || type == SQL_WLONGVARCHAR || type == SQL_LONGVARBINARY;
}

/* Whether Kettle reads as a String what ODBC calls a time or bytes. */
static gboolean
is_read_as_text (LadleDatabase *database, const Description *column)
{
  const char *pattern = database->dialect->odbc.types_read_as_text;
  gunichar2 encoded[NAME_SIZE] = { 0 };
  g_autofree char *name = NULL;
  SQLSMALLINT length;

  if (pattern == NULL || !(is_binary (column->type) || column->type == SQL_TYPE_TIMESTAMP))
    return FALSE;
  ladle_odbc_call ((LadleOdbc *) database->handle, SQLColAttribute, column->statement,
                   column->number, SQL_DESC_TYPE_NAME, encoded, NAME_SIZE, &length, NULL);
  name = ladle_odbc_decode (database->handle, encoded);
  return name != NULL && g_regex_match_simple (pattern, name, G_REGEX_CASELESS, 0);
}

static LadleField
make_decimal_field (LadleDatabase *database, const Description *column)
{
  int integer_size = database->dialect->odbc.size_of_integer_type;

  if (integer_size != 0 && column->size == integer_size && column->scale == 0
      && !ladle_settings_get_boolean (
          database->settings, LADLE_CONNECTION_ATTRIBUTE ("STRICT_NUMBER_38_INTERPRETATION")))
    return ladle_column_field (column->name, LADLE_VALUE_INTEGER, column->size, 0);
  return ladle_decimal_field (column->name, column->size, column->scale);
}

static LadleField
make_text_field (const Description *column, int length)
{
  if (column->size == 0 || is_large_object (column->type))
    length = G_MAXINT;
  return ladle_column_field (column->name, LADLE_VALUE_STRING, length, -1);
}

static LadleField
make_field (LadleDatabase *database, const Description *column)
{
  const LadleOdbcHabits *habits = &database->dialect->odbc;
  const char *name = column->name;

  if (is_read_as_text (database, column))
    return make_text_field (column, is_binary (column->type) ? 2 * column->size : -1);
  if (is_binary (column->type))
    return ladle_column_field (name, LADLE_VALUE_BINARY, -1, 0);
  switch (column->type)
    {
    case SQL_BIT:
      return ladle_column_field (name, LADLE_VALUE_BOOLEAN, -1, -1);
    case SQL_TINYINT:
      return ladle_column_field (name, LADLE_VALUE_INTEGER, 2, 0);
    case SQL_SMALLINT:
      return make_integer_field (column, 4);
    case SQL_INTEGER:
      return make_integer_field (column, 9);
    case SQL_BIGINT:
      /* No Integer holds its upper half. */
      if (is_unsigned (column))
        return ladle_column_field (name, LADLE_VALUE_BIGNUMBER, 16, 0);
      return ladle_column_field (name, LADLE_VALUE_INTEGER, 15, 0);
    case SQL_FLOAT:
      return ladle_column_field (
          name, habits->calls_decimals_float ? LADLE_VALUE_BIGNUMBER : LADLE_VALUE_NUMBER, -1, -1);
    case SQL_REAL:
    case SQL_DOUBLE:
      return ladle_column_field (name, LADLE_VALUE_NUMBER, -1, -1);
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      return make_decimal_field (database, column);
    case SQL_TYPE_TIMESTAMP:
    case SQL_SERVER_TIMESTAMP_OFFSET:
      return ladle_timestamp_field (
          database, name, habits->timestamp_digits != 0 ? habits->timestamp_digits : column->scale);
    case SQL_TYPE_DATE:
      return ladle_day_field (name, -1);
    case SQL_TYPE_TIME:
    case SQL_SERVER_TIME:
      return ladle_column_field (name, LADLE_VALUE_DATE, -1, -1);
    default:
      return make_text_field (column, column->size);
    }
}

/* Numbers and times come as text too, which loses no digits. */
SQLSMALLINT
ladle_odbc_get_transfer_type (const LadleOdbc *self, LadleValueType type)
{
  if (type == LADLE_VALUE_BINARY)
    return SQL_C_BINARY;
  return type == LADLE_VALUE_STRING && !self->is_narrow ? SQL_C_WCHAR : SQL_C_CHAR;
}

static gsize
measure_longest (const Description *column, const LadleField *field)
{
  gsize size = column->size <= LONGEST_BOUNDED ? column->size : 0;

  switch (column->type)
    {
    case SQL_BINARY:
    case SQL_VARBINARY:
      return size;
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_WCHAR:
    case SQL_WVARCHAR:
    case SQL_GUID:
      return size * 4;
    case SQL_TYPE_TIMESTAMP:
      return field->type == LADLE_VALUE_STRING ? 4 * LONGEST_SCALAR : LONGEST_SCALAR;
    case SQL_FLOAT:
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      return LONGEST_DECIMAL;
    default:
      return field->type >= LADLE_VALUE_STRING ? 0 : LONGEST_SCALAR;
    }
}

static LadleOdbcColumn
plan_transfer (LadleDatabase *database, const Description *column, const LadleField *field)
{
  const LadleOdbcHabits *habits = &database->dialect->odbc;
  LadleValueType type = is_binary (column->type) ? LADLE_VALUE_BINARY : field->type;
  /* A driver that can fetch again keeps the server's text, and parses it sooner than it copies it.
   * But as an integer it would make 0 of a decimal that is not a number. */
  gboolean parses = habits->fetching == LADLE_ODBC_FETCH_AGAIN && !database->starts_verbatim;
  gboolean is_decimal = column->type == SQL_DECIMAL || column->type == SQL_NUMERIC;

  if (ladle_value_type_is_date (type)
      && (habits->localises_times || (parses && column->type == SQL_TYPE_TIMESTAMP)))
    return (LadleOdbcColumn){ .transfer_type = SQL_C_TYPE_TIMESTAMP,
                              .longest = sizeof (SQL_TIMESTAMP_STRUCT) };
  if (parses && type == LADLE_VALUE_INTEGER && column->type == SQL_BIGINT)
    return (LadleOdbcColumn){ .transfer_type = SQL_C_SBIGINT, .longest = sizeof (gint64) };
  if (parses && type == LADLE_VALUE_NUMBER && is_decimal)
    return (LadleOdbcColumn){ .transfer_type = SQL_C_DOUBLE, .longest = sizeof (double) };
  return (LadleOdbcColumn){ .transfer_type = ladle_odbc_get_transfer_type (database->handle, type),
                            .longest = measure_longest (column, field) };
}

LadleSchema *
ladle_odbc_describe (LadleDatabase *database, SQLHSTMT statement, GArray *columns, GError **error)
{
  LadleOdbc *self = database->handle;
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  SQLSMALLINT n_columns = 0;

  if (!ladle_odbc_check (database, statement, SQLNumResultCols (statement, &n_columns), error))
    return NULL;
  for (int i = 1; i <= n_columns; i++)
    {
      Description column = { .statement = statement, .number = i };
      gunichar2 encoded[NAME_SIZE] = { 0 };
      g_autofree char *name = NULL;
      SQLSMALLINT length, nullable;
      SQLULEN size = 0;
      SQLRETURN status = ladle_odbc_call (self, SQLDescribeCol, statement, i, (gpointer) encoded,
                                          NAME_SIZE - 1, &length, &column.type, &size,
                                          &column.scale, &nullable);
      gboolean is_name_cut;
      LadleField field;

      /* An expression may be its own name, of any length. */
      if (!ladle_odbc_check_fetch (database, statement, status, &is_name_cut, error))
        return NULL;
      name = ladle_odbc_decode (self, encoded);
      column.name = name != NULL ? name : "";
      column.size = size <= G_MAXINT / 2 ? (int) size : 0;
      field = make_field (database, &column);
      ladle_schema_add (fields, field);
      if (columns != NULL)
        {
          LadleOdbcColumn transfer = plan_transfer (database, &column, &field);

          g_array_append_val (columns, transfer);
        }
    }
  return g_steal_pointer (&fields);
}
