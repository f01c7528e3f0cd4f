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
  LadleArena *scratch;
} Handle;

typedef struct
{
  sqlite3_stmt *statement;
  LadleSchema *parameters;
} Insert;

static gboolean
fail (LadleDatabase *database, GError **error)
{
  sqlite3 *db = ((Handle *) database->handle)->db;
  int code = sqlite3_errcode (db);
  gboolean refusal = (code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG)
                     && sqlite3_get_autocommit (db) == 0;

  if (g_cancellable_set_error_if_cancelled (database->cancellable, error))
    return FALSE;
  return ladle_fail (error, refusal ? LADLE_ERROR_VALUE : LADLE_ERROR_FAILED, "%s",
                     sqlite3_errmsg (db));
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
  const char *location = ladle_settings_get_string (database->settings, "database");
  g_autofree char *path = location != NULL ? ladle_location_to_path (location, error) : NULL;
  Handle *handle;

  if (location == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No database file is named"));
  if (path == NULL)
    return FALSE;

  handle = database->handle = g_new0 (Handle, 1);
  handle->scratch = ladle_arena_new ();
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
  ladle_arena_unref (handle->scratch);
  g_free (handle);
}

static char *
describe_server (LadleDatabase *database)
{
  return g_strconcat ("SQLite ", sqlite3_libversion (), NULL);
}

static gboolean
execute (LadleDatabase *database, const char *sql, GError **error)
{
  return sqlite3_exec (((Handle *) database->handle)->db, sql, NULL, NULL, NULL) == SQLITE_OK
         || fail (database, error);
}

static sqlite3_stmt *
prepare (LadleDatabase *database, const char *sql, GError **error)
{
  sqlite3_stmt *statement = NULL;

  if (sqlite3_prepare_v2 (((Handle *) database->handle)->db, sql, -1, &statement, NULL)
      != SQLITE_OK)
    fail (database, error);
  else if (statement == NULL)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                         _ ("The SQL holds no statement"));
  return statement;
}

static void
bind (LadleDatabase *database, sqlite3_stmt *statement, const LadleSchema *parameters,
      const LadleValue *values, sqlite3_destructor_type keeping)
{
  for (int i = 0; i < (int) parameters->n_fields; i++)
    {
      LadleValue value = ladle_database_adapt_value (database, &parameters->fields[i], values[i]);

      if (value.type == LADLE_VALUE_NONE)
        sqlite3_bind_null (statement, i + 1);
      else if (value.type == LADLE_VALUE_NUMBER)
        sqlite3_bind_double (statement, i + 1, value.number);
      else if (value.type == LADLE_VALUE_BINARY)
        sqlite3_bind_blob (statement, i + 1, value.length > 0 ? value.bytes : "",
                           (int) value.length, keeping);
      else if (value.type == LADLE_VALUE_INET)
        sqlite3_bind_text (statement, i + 1, ladle_value_describe (&parameters->fields[i], value),
                           -1, g_free);
      else if (ladle_value_has_bytes (value))
        sqlite3_bind_text (statement, i + 1, value.length > 0 ? value.bytes : "",
                           (int) value.length, keeping);
      else
        sqlite3_bind_int64 (statement, i + 1, value.integer);
    }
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
describe (LadleDatabase *database, const char *sql, GError **error)
{
  sqlite3_stmt *statement = prepare (database, sql, error);
  LadleSchema *fields;

  if (statement == NULL)
    return NULL;
  fields = get_fields (statement,
                       sqlite3_stmt_readonly (statement) && sqlite3_step (statement) == SQLITE_ROW);
  sqlite3_finalize (statement);
  return fields;
}

static void
end_query (LadleDatabase *database)
{
  Handle *handle = database->handle;

  g_clear_pointer (&handle->query, sqlite3_finalize);
}

static LadleSchema *
start_query (LadleDatabase *database, const char *sql, const LadleSchema *parameters,
             const LadleValue *values, GError **error)
{
  Handle *handle = database->handle;

  if ((handle->query = prepare (database, sql, error)) == NULL)
    return NULL;
  if (ladle_database_check_parameters (sqlite3_bind_parameter_count (handle->query), parameters,
                                       error))
    {
      bind (database, handle->query, parameters, values,
            SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
      handle->status = sqlite3_step (handle->query);
      if (handle->status == SQLITE_ROW || handle->status == SQLITE_DONE)
        return get_fields (handle->query, handle->status == SQLITE_ROW);
      fail (database, error);
    }
  end_query (database);
  return NULL;
}

static gboolean
read_value (Handle *handle, int column, const LadleField *field, LadleValue *value, GError **error)
{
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
        return ladle_encoding_decode (NULL, *value, handle->scratch, value, error);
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
  ladle_arena_reset (handle->scratch);
  for (guint i = 0; i < fields->n_fields; i++)
    if (!read_value (handle, (int) i, &fields->fields[i], &values[i], error))
      return FALSE;
  return TRUE;
}

static gpointer
prepare_insert (LadleDatabase *database, const char *sql, const LadleSchema *parameters,
                gboolean returns_key, GError **error)
{
  sqlite3_stmt *statement = prepare (database, sql, error);

  return statement != NULL
             ? g_memdup2 (&(Insert){ statement, ladle_schema_ref (parameters) }, sizeof (Insert))
             : NULL;
}

static gboolean
insert (LadleDatabase *database, gpointer statement, const LadleValue *values, LadleValue *key,
        GError **error)
{
  Insert *self = statement;
  gboolean inserted;

  bind (database, self->statement, self->parameters, values, SQLITE_STATIC);
  inserted = sqlite3_step (self->statement) == SQLITE_DONE || fail (database, error);
  sqlite3_reset (self->statement);
  if (key != NULL)
    *key = inserted
               ? ladle_value_integer (sqlite3_last_insert_rowid (((Handle *) database->handle)->db))
               : LADLE_NULL;
  return inserted;
}

static void
free_insert (gpointer statement)
{
  Insert *self = statement;

  sqlite3_finalize (self->statement);
  ladle_schema_unref (self->parameters);
  g_free (self);
}

const LadleDriver ladle_sqlite_driver = {
  .type = "SQLITE",
  .has_one_writer = TRUE,
  .reserved_words =
      " ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CHECK COLLATE COMMIT CONSTRAINT CREATE DEFAULT DEFERRABLE DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FOREIGN FROM GROUP HAVING IN INDEX INSERT INTERSECT INTO IS ISNULL JOIN LIMIT NOT NOTHING NOTNULL NULL ON OR ORDER PRIMARY REFERENCES RETURNING SELECT SET TABLE THEN TO TRANSACTION UNION UNIQUE UPDATE USING VALUES WHEN WHERE ",
  .open = open_database,
  .close = close_database,
  .describe_server = describe_server,
  .execute = execute,
  .describe = describe,
  .start_query = start_query,
  .read_row = read_row,
  .end_query = end_query,
  .prepare_insert = prepare_insert,
  .insert = insert,
  .free_insert = free_insert,
};
