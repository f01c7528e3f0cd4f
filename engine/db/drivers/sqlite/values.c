/* Values on their way into a statement and out of a query. */

#include "db/drivers/server-text.h"
#include "db/drivers/sqlite/connection.h"
#include "rows/verbatim.h"
#include "value/convert.h"
#include "value/encoding.h"

/* With the sizes that Kettle gives each storage class. */
static LadleField
make_field (const char *name, int class)
{
  switch (class)
    {
    case SQLITE_INTEGER:
      {
        LadleField field = ladle_column_field (name, LADLE_VALUE_INTEGER, 9, 0);

        field.outgrows_length = TRUE;
        return field;
      }
    case SQLITE_FLOAT:
      return ladle_column_field (name, LADLE_VALUE_NUMBER, -1, -1);
    case SQLITE_BLOB:
      return ladle_column_field (name, LADLE_VALUE_BINARY, -1, -1);
    default:
      return ladle_column_field (name, LADLE_VALUE_STRING, G_MAXINT, -1);
    }
}

void
ladle_sqlite_bind_values (LadleStatement *statement, const LadleValue *values,
                          sqlite3_destructor_type keeping)
{
  LadleSqlite *handle = statement->database->handle;
  GArray *bound = handle->values;

  ladle_arena_reset (handle->texts);
  g_array_set_size (bound, values != NULL ? statement->parameters->len : 0);
  for (guint i = 0; i < bound->len; i++)
    {
      LadleValue value = ladle_statement_get_value (statement, i, values);

      if (value.type == LADLE_VALUE_INET)
        {
          g_autofree char *text = ladle_value_describe (ladle_statement_get_field (statement, i),
                                                        value);

          value = ladle_value_copy (ladle_value_string (text), handle->texts);
        }
      g_array_index (bound, LadleValue, i) = value;
    }
  ladle_sqlite_bind (statement->handle, (LadleValue *) bound->data, bound->len, keeping);
}

static int
get_declared_class (const char *declared)
{
  if (declared == NULL)
    return SQLITE_TEXT;
  if (sqlite3_strlike ("%INT%", declared, 0) == 0)
    return SQLITE_INTEGER;
  if (sqlite3_strlike ("%BLOB%", declared, 0) == 0)
    return SQLITE_BLOB;
  return g_regex_match_simple ("REAL|FLOA|DOUB", declared, G_REGEX_CASELESS, 0) ? SQLITE_FLOAT
                                                                                : SQLITE_TEXT;
}

LadleSchema *
ladle_sqlite_get_fields (sqlite3_stmt *statement, gboolean has_row)
{
  LadleSchema *fields = ladle_schema_new ();

  for (int i = 0; i < sqlite3_column_count (statement); i++)
    {
      int class = has_row ? sqlite3_column_type (statement, i) : SQLITE_NULL;
      g_autofree char *name = g_utf8_make_valid (sqlite3_column_name (statement, i), -1);

      if (class == SQLITE_NULL)
        class = get_declared_class (sqlite3_column_decltype (statement, i));
      ladle_schema_add (fields, make_field (name, class));
    }
  return fields;
}

/* Each value has its own class. SQLite's text of a REAL would drop its last digits. */
static LadleValue
read_verbatim (LadleDatabase *database, int column, int class)
{
  sqlite3_stmt *query = ((LadleSqlite *) database->handle)->query;
  const char *bytes;
  LadleValue value;

  if (class == SQLITE_INTEGER || class == SQLITE_FLOAT)
    {
      value = class == SQLITE_INTEGER ? ladle_value_integer (sqlite3_column_int64 (query, column))
                                      : ladle_value_number (sqlite3_column_double (query, column));
      return ladle_verbatim_from_number (ladle_value_to_plain_text (value, database->scratch));
    }
  bytes = class == SQLITE_BLOB ? sqlite3_column_blob (query, column)
                               : (const void *) sqlite3_column_text (query, column);
  value = ladle_value_bytes (LADLE_VALUE_BINARY, bytes != NULL ? bytes : "",
                             sqlite3_column_bytes (query, column));
  if (class == SQLITE_TEXT
      && ladle_utf8_get_valid_length (value.bytes, value.length) == value.length)
    value.type = LADLE_VALUE_STRING;
  return value;
}

gboolean
ladle_sqlite_read_value (LadleDatabase *database, int column, const LadleField *field,
                         LadleValue *value, GError **error)
{
  LadleSqlite *handle = database->handle;
  int class = sqlite3_column_type (handle->query, column);
  const char *bytes;

  if (class == SQLITE_NULL)
    *value = LADLE_NULL;
  else if (ladle_field_is_verbatim (field))
    *value = read_verbatim (database, column, class);
  else if (field->type == LADLE_VALUE_NUMBER && class <= SQLITE_FLOAT)
    *value = ladle_value_number (sqlite3_column_double (handle->query, column));
  else if (field->type == LADLE_VALUE_INTEGER
           && (class == SQLITE_INTEGER
               || (class == SQLITE_FLOAT
                   && sqlite3_column_double (handle->query, column)
                          == (double) sqlite3_column_int64 (handle->query, column))))
    *value = ladle_value_integer (sqlite3_column_int64 (handle->query, column));
  else
    {
      bytes = (const char *) sqlite3_column_text (handle->query, column);
      *value = ladle_value_bytes (LADLE_VALUE_BINARY, bytes != NULL ? bytes : "",
                                  sqlite3_column_bytes (handle->query, column));
      if (field->type == LADLE_VALUE_STRING)
        return ladle_encoding_decode (NULL, *value, database->scratch, value, error);
      if (field->type != LADLE_VALUE_BINARY && value->length == 0)
        *value = LADLE_NULL;
      else if (field->type != LADLE_VALUE_BINARY)
        return ladle_fail (
            error, LADLE_ERROR_FAILED,
            _ ("The column “%s” starts as %s but also holds “%s”; use CAST to give it one type"),
            field->name, ladle_value_type_to_name (field->type), bytes);
    }
  return TRUE;
}
