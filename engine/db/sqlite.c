#include <sqlite3.h>

#include "db/driver.h"
#include "value/convert.h"
#include "value/encoding.h"

#define BUSY_TRIES 3000
#define BUSY_PAUSE (10 * G_TIME_SPAN_MILLISECOND)
#define INSTRUCTIONS_BETWEEN_CHECKS 10000

typedef struct
{
  sqlite3 *db;
  sqlite3_stmt *query;
  int status; /* of the step that was taken ahead to learn the types, or 0 */
} Handle;

static gboolean
fail (LadleDatabase *database, GError **error)
{
  sqlite3 *db = ((Handle *) database->handle)->db;
  int code = sqlite3_errcode (db);
  gboolean refusal = (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH
                      || code == SQLITE_TOOBIG)
                     && !(database->in_transaction && sqlite3_get_autocommit (db));

  database->error_offset = sqlite3_error_offset (db);
  return ladle_database_fail (database, refusal, sqlite3_errmsg (db), error);
}

static int
on_progress (void *database)
{
  return g_cancellable_is_cancelled (((LadleDatabase *) database)->cancellable);
}

static int
on_busy (void *database, int n_tries)
{
  g_usleep (BUSY_PAUSE);
  return n_tries < BUSY_TRIES && !on_progress (database);
}

static gboolean
open_database (LadleDatabase *database, GError **error)
{
  const char *location = database->address->database;
  g_autofree char *path = location != NULL ? ladle_location_to_path (location, error) : NULL;
  Handle *handle;

  if (location == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No database file is named"));
  if (path == NULL)
    return FALSE;

  handle = database->handle = g_new0 (Handle, 1);
  if (sqlite3_open_v2 (path, &handle->db,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL)
      == SQLITE_OK)
    {
      sqlite3_busy_handler (handle->db, on_busy, database);
      sqlite3_progress_handler (handle->db, INSTRUCTIONS_BETWEEN_CHECKS, on_progress, database);
      /* Opening alone does not notice a file that is not a database. */
      if (sqlite3_exec (handle->db, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK)
        return TRUE;
    }
  fail (database, error);
  g_prefix_error (error, "%s: ", path);
  return FALSE;
}

static void
close_database (LadleDatabase *database)
{
  Handle *handle = database->handle;

  sqlite3_close_v2 (handle->db);
  g_free (handle);
}

static char *
describe_server (LadleDatabase *database)
{
  return g_strconcat ("SQLite ", sqlite3_libversion (), NULL);
}

static gboolean
execute (LadleDatabase *database, const char *sql, gint64 *n_changed, GError **error)
{
  sqlite3 *db = ((Handle *) database->handle)->db;
  gboolean done = sqlite3_exec (db, sql, NULL, NULL, NULL) == SQLITE_OK || fail (database, error);

  *n_changed = sqlite3_changes64 (db);
  return done;
}

static void
bind_value (sqlite3_stmt *prepared, int place, const LadleField *field, LadleValue value,
            sqlite3_destructor_type keeping)
{
  if (value.type == LADLE_VALUE_NONE)
    sqlite3_bind_null (prepared, place);
  else if (value.type == LADLE_VALUE_NUMBER)
    sqlite3_bind_double (prepared, place, value.number);
  else if (value.type == LADLE_VALUE_BINARY)
    sqlite3_bind_blob (prepared, place, value.length > 0 ? value.bytes : "", (int) value.length,
                       keeping);
  else if (value.type == LADLE_VALUE_INET)
    sqlite3_bind_text (prepared, place, ladle_value_describe (field, value), -1, g_free);
  else if (ladle_value_has_bytes (value))
    sqlite3_bind_text (prepared, place, value.length > 0 ? value.bytes : "", (int) value.length,
                       keeping);
  else if (value.type == LADLE_VALUE_BOOLEAN)
    sqlite3_bind_int64 (prepared, place, ladle_value_boolean_to_stored (value));
  else
    sqlite3_bind_int64 (prepared, place, value.integer);
}

/* @values may be NULL. */
static gboolean
prepare (LadleStatement *statement, const LadleValue *values, sqlite3_destructor_type keeping,
         GError **error)
{
  sqlite3_stmt *prepared = statement->handle;

  if (prepared == NULL
      && sqlite3_prepare_v2 (((Handle *) statement->database->handle)->db, statement->sql->str, -1,
                             &prepared, NULL)
             != SQLITE_OK)
    return fail (statement->database, error);
  if ((statement->handle = prepared) == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("The SQL holds no statement"));
  for (guint i = 0; values != NULL && i < statement->parameters->len; i++)
    bind_value (prepared, (int) i + 1, ladle_statement_get_field (statement, i),
                ladle_statement_get_value (statement, i, values), keeping);
  return TRUE;
}

static void
release (LadleStatement *statement)
{
  sqlite3_finalize (statement->handle);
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

/* As in Kettle, the first row decides the types. */
static LadleSchema *
get_fields (sqlite3_stmt *statement, gboolean has_row)
{
  LadleSchema *fields = ladle_schema_new ();

  for (int i = 0; i < sqlite3_column_count (statement); i++)
    {
      int class = has_row ? sqlite3_column_type (statement, i) : SQLITE_NULL;
      g_autofree char *name = g_utf8_make_valid (sqlite3_column_name (statement, i), -1);
      LadleField *field;

      if (class == SQLITE_NULL)
        class = get_declared_class (sqlite3_column_decltype (statement, i));
      field = ladle_schema_add (
          fields, ladle_field_make (name, class == SQLITE_INTEGER ? LADLE_VALUE_INTEGER
                                          : class == SQLITE_FLOAT ? LADLE_VALUE_NUMBER
                                          : class == SQLITE_BLOB  ? LADLE_VALUE_BINARY
                                                                  : LADLE_VALUE_STRING));
      field->length = class == SQLITE_INTEGER ? 9 : class == SQLITE_TEXT ? G_MAXINT : -1;
      field->precision = class == SQLITE_INTEGER ? 0 : -1;
    }
  return fields;
}

static LadleSchema *
describe (LadleStatement *statement, GError **error)
{
  return prepare (statement, NULL, NULL, error)
             ? get_fields (statement->handle, sqlite3_stmt_readonly (statement->handle)
                                                  && sqlite3_step (statement->handle) == SQLITE_ROW)
             : NULL;
}

static void
end_query (LadleDatabase *database)
{
  sqlite3_reset (g_steal_pointer (&((Handle *) database->handle)->query));
}

static LadleSchema *
start_query (LadleStatement *statement, const LadleValue *values, GError **error)
{
  Handle *handle = statement->database->handle;

  if (!prepare (statement, values, SQLITE_TRANSIENT, error))
    return NULL;
  handle->query = statement->handle;
  handle->status = sqlite3_step (handle->query);
  if (handle->status == SQLITE_ROW || handle->status == SQLITE_DONE)
    return get_fields (handle->query, handle->status == SQLITE_ROW);
  fail (statement->database, error);
  end_query (statement->database);
  return NULL;
}

static gboolean
read_value (LadleDatabase *database, int column, const LadleField *field, LadleValue *value,
            GError **error)
{
  Handle *handle = database->handle;
  int class = sqlite3_column_type (handle->query, column);
  const char *bytes;

  if (class == SQLITE_NULL)
    *value = LADLE_NULL;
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

static gboolean
read_row (LadleDatabase *database, const LadleSchema *fields, LadleValue *values, gboolean *found,
          GError **error)
{
  Handle *handle = database->handle;
  int status = handle->status != 0 ? handle->status : sqlite3_step (handle->query);

  handle->status = 0;
  *found = status == SQLITE_ROW;
  if (!*found)
    return status == SQLITE_DONE || fail (database, error);
  for (guint i = 0; i < fields->n_fields; i++)
    if (!read_value (database, (int) i, &fields->fields[i], &values[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
run (LadleStatement *statement, const LadleValue *values, gint64 *result, GError **error)
{
  sqlite3 *db = ((Handle *) statement->database->handle)->db;
  int status;

  if (!prepare (statement, values, SQLITE_STATIC, error))
    return FALSE;
  do
    status = sqlite3_step (statement->handle);
  while (status == SQLITE_ROW);
  if (status != SQLITE_DONE)
    fail (statement->database, error);
  sqlite3_reset (statement->handle);
  *result = statement->flags & LADLE_STATEMENT_RETURNS_KEY ? sqlite3_last_insert_rowid (db)
                                                           : sqlite3_changes64 (db);
  return status == SQLITE_DONE;
}

const LadleDriver ladle_sqlite_driver = {
  .open = open_database,
  .close = close_database,
  .describe_server = describe_server,
  .execute = execute,
  .describe = describe,
  .run = run,
  .release = release,
  .start_query = start_query,
  .read_row = read_row,
  .end_query = end_query,
};
