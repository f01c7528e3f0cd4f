/* Statements and their rows through libpq. */

#include "db/postgresql.h"
#include "db/sql-text.h"

static PGconn *
get_connection (const LadleStatement *statement)
{
  return ((LadlePostgresql *) statement->database->handle)->connection;
}

/* Turns each "?" into $1, $2 and so on, and "??" into the operator "?". With @offset, it stops at
 * that character of the result and sets the byte of the original there. */
static char *
number_marks (const LadleStatement *statement, gssize *offset)
{
  const char *sql = statement->sql->str;
  GString *out = g_string_new (NULL);
  gssize n_characters = 0;
  guint n_marks = 0;
  const char *c = sql;

  for (const char *end; *c != '\0' && (offset == NULL || n_characters < *offset); c = end)
    {
      gsize start = out->len;

      end = ladle_sql_skip_token (statement->database->dialect, sql, c);
      if (*c == '?' && *end != '?')
        g_string_append_printf (out, "$%u ", ++n_marks);
      else
        g_string_append_len (out, c, end - c);
      end += *c == '?' && *end == '?';
      for (; start < out->len; start++)
        n_characters += (out->str[start] & 0xc0) != 0x80;
    }
  while ((*c & 0xc0) == 0x80)
    c++;
  if (offset != NULL)
    *offset = c - sql;
  if (statement->flags & LADLE_STATEMENT_RETURNS_KEY)
    g_string_append (out, " RETURNING *");
  return g_string_free (out, FALSE);
}

/* The server counts characters of the SQL that it got. */
static gboolean
place_error (const LadleStatement *statement)
{
  if (statement->database->error_offset > 0)
    g_free (number_marks (statement, &statement->database->error_offset));
  return FALSE;
}

static Oid *
get_types (const LadleStatement *statement)
{
  Oid *types = g_new (Oid, statement->parameters->len + 1);

  for (guint i = 0; i < statement->parameters->len; i++)
    types[i] = ladle_postgresql_get_parameter_type (statement->database,
                                                    ladle_statement_get_field (statement, i));
  return types;
}

/* The texts lie in the connection's buffer. */
static const char **
format_parameters (const LadleStatement *statement, const LadleValue *values, GError **error)
{
  GString *buffer = ((LadlePostgresql *) statement->database->handle)->buffer;
  g_autofree const char **texts = g_new (const char *, statement->parameters->len + 1);
  const char *next;

  g_string_truncate (buffer, 0);
  for (guint i = 0; i < statement->parameters->len; i++)
    {
      LadleValue value = ladle_statement_get_value (statement, i, values);

      texts[i] = ladle_value_is_null (value) ? NULL : "";
      if (texts[i] == NULL)
        continue;
      if (value.type == LADLE_VALUE_STRING && value.length > 0
          && memchr (value.bytes, '\0', value.length) != NULL)
        {
          g_set_error (error, LADLE_ERROR, LADLE_ERROR_VALUE,
                       _ ("The field “%s” holds a NUL character, which PostgreSQL cannot store"),
                       ladle_statement_get_field (statement, i)->name);
          return NULL;
        }
      ladle_postgresql_format (statement->database, ladle_statement_get_field (statement, i), value,
                               0, buffer);
      g_string_append_c (buffer, '\0');
    }
  next = buffer->str;
  for (guint i = 0; i < statement->parameters->len; i++)
    if (texts[i] != NULL)
      next += strlen (texts[i] = next) + 1;
  return g_steal_pointer (&texts);
}

static char *
describe_server (LadleDatabase *database)
{
  return g_strconcat (
      "PostgreSQL ",
      PQparameterStatus (((LadlePostgresql *) database->handle)->connection, "server_version"),
      NULL);
}

static gboolean
prepare_as (LadleStatement *statement, const char *name, GError **error)
{
  g_autofree char *sql = number_marks (statement, NULL);
  g_autofree Oid *types = get_types (statement);
  g_autoptr (PGresult)
      prepared = ladle_postgresql_complete (statement->database,
                                            PQsendPrepare (get_connection (statement), name, sql,
                                                           (int) statement->parameters->len, types),
                                            error);

  return prepared != NULL || place_error (statement);
}

/* Its handle is its name on the server, where it stays until the connection closes. */
static gboolean
prepare (LadleStatement *statement, GError **error)
{
  if (statement->handle != NULL || (statement->flags & LADLE_STATEMENT_ONCE))
    return TRUE;
  statement->handle = g_strdup_printf (
      "ladle%u", ((LadlePostgresql *) statement->database->handle)->n_statements++);
  if (!prepare_as (statement, statement->handle, error))
    g_clear_pointer (&statement->handle, g_free);
  return statement->handle != NULL;
}

static void
release (LadleStatement *statement)
{
  g_free (statement->handle);
}

static LadleSchema *
describe (LadleStatement *statement, GError **error)
{
  g_autoptr (PGresult) result = prepare_as (statement, "", error) ? ladle_postgresql_complete (
                                    statement->database,
                                    PQsendDescribePrepared (get_connection (statement), ""), error)
                                                                  : NULL;

  return result != NULL ? ladle_postgresql_get_fields (statement->database, result) : NULL;
}

/* Sets @sent to what libpq returns. */
static gboolean
send_statement (LadleStatement *statement, const LadleValue *values, int *sent, GError **error)
{
  int n_values = (int) statement->parameters->len;
  g_autofree const char **texts = prepare (statement, error)
                                      ? format_parameters (statement, values, error)
                                      : NULL;

  if (texts != NULL && statement->handle != NULL)
    *sent = PQsendQueryPrepared (get_connection (statement), statement->handle, n_values, texts,
                                 NULL, NULL, 0);
  else if (texts != NULL)
    {
      g_autofree char *sql = number_marks (statement, NULL);
      g_autofree Oid *types = get_types (statement);

      *sent = PQsendQueryParams (get_connection (statement), sql, n_values, types, texts, NULL,
                                 NULL, 0);
    }
  return texts != NULL;
}

static gboolean
run (LadleStatement *statement, const LadleValue *values, gint64 *number, GError **error)
{
  g_autoptr (PGresult) result = NULL;
  int sent;

  if (!send_statement (statement, values, &sent, error))
    return FALSE;
  if ((result = ladle_postgresql_complete (statement->database, sent, error)) == NULL)
    return place_error (statement);
  *number = g_ascii_strtoll (PQcmdTuples (result), NULL, 10);
  return !(statement->flags & LADLE_STATEMENT_RETURNS_KEY)
         || (PQntuples (result) > 0
             && g_ascii_string_to_signed (PQgetvalue (result, 0, 0), 10, G_MININT64, G_MAXINT64,
                                          number, NULL))
         || ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                        _ ("The table’s first column gave no whole number to return as the key"));
}

/* Reads up to the end of a pipeline. @failure is the first refusal, or any other failure. */
static void
receive_pipeline (LadleDatabase *database, GError **failure)
{
  for (;;)
    {
      g_autoptr (PGresult) result = NULL;
      g_autoptr (GError) error = NULL;

      if (ladle_postgresql_receive (database, &result, &error)
          && PQresultStatus (result) == PGRES_PIPELINE_SYNC)
        return;
      if (result == NULL && error == NULL
          && PQstatus (((LadlePostgresql *) database->handle)->connection) != CONNECTION_OK)
        ladle_database_fail (database, FALSE, _ ("The connection was lost"), &error);
      if (error != NULL && !g_error_matches (error, LADLE_ERROR, LADLE_ERROR_VALUE))
        {
          g_clear_error (failure);
          g_propagate_error (failure, g_steal_pointer (&error));
          return;
        }
      if (*failure == NULL)
        *failure = g_steal_pointer (&error);
    }
}

static gboolean
run_pipeline (LadleDatabase *database, const LadleExecution *executions, guint n_executions,
              GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;
  GError *failure = NULL;
  int sent;

  for (guint i = 0; i < n_executions; i++)
    if (!prepare (executions[i].statement, error))
      return FALSE;
  sent = PQenterPipelineMode (connection);
  for (guint i = 0; sent == 1 && failure == NULL && i < n_executions; i++)
    send_statement (executions[i].statement, executions[i].values, &sent, &failure);
  if (!ladle_postgresql_flush (database, sent == 1 ? PQpipelineSync (connection) : sent, error))
    {
      g_clear_error (&failure);
      return FALSE;
    }
  receive_pipeline (database, &failure);
  PQexitPipelineMode (connection);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static LadleSchema *
start_query (LadleStatement *statement, const LadleValue *values, GError **error)
{
  LadleDatabase *database = statement->database;
  LadlePostgresql *self = database->handle;
  int sent;

  if (!send_statement (statement, values, &sent, error))
    return NULL;
  PQsetSingleRowMode (self->connection);
  if (!ladle_postgresql_flush (database, sent, error)
      || !ladle_postgresql_receive (database, &self->row, error))
    {
      place_error (statement);
      return NULL;
    }
  self->row_is_unread = TRUE;
  return ladle_postgresql_get_fields (database, self->row);
}

static gboolean
read_row (LadleDatabase *database, const LadleSchema *fields, LadleValue *values, gboolean *found,
          GError **error)
{
  LadlePostgresql *self = database->handle;

  if (!self->row_is_unread)
    {
      PQclear (self->row);
      if (!ladle_postgresql_receive (database, &self->row, error))
        return FALSE;
    }
  self->row_is_unread = FALSE;
  *found = PQresultStatus (self->row) == PGRES_SINGLE_TUPLE;
  for (int i = 0; *found && i < (int) fields->n_fields; i++)
    {
      int length = PQgetlength (self->row, 0, i);

      if (length == 0 && PQgetisnull (self->row, 0, i))
        values[i] = LADLE_NULL;
      else if (!ladle_postgresql_parse (database, &fields->fields[i], PQgetvalue (self->row, 0, i),
                                        length, &values[i], error))
        return FALSE;
    }
  return TRUE;
}

static void
end_query (LadleDatabase *database)
{
  LadlePostgresql *self = database->handle;

  while (self->row != NULL && PQresultStatus (self->row) != PGRES_COPY_IN
         && PQresultStatus (self->row) != PGRES_COPY_OUT)
    {
      PQclear (self->row);
      ladle_postgresql_receive (database, &self->row, NULL);
    }
  g_clear_pointer (&self->row, PQclear);
}

const LadleDriver ladle_postgresql_driver = {
  .open = ladle_postgresql_open,
  .close = ladle_postgresql_close,
  .describe_server = describe_server,
  .execute = ladle_postgresql_execute,
  .describe = describe,
  .run = run,
  .release = release,
  .start_query = start_query,
  .read_row = read_row,
  .cancel_query = ladle_postgresql_cancel,
  .end_query = end_query,
  .run_pipeline = run_pipeline,
  .prepare_load = ladle_postgresql_prepare_load,
  .start_load = ladle_postgresql_start_load,
  .load_rows = ladle_postgresql_load_rows,
  .end_load = ladle_postgresql_end_load,
};
