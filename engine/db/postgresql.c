/* Queries, inserts and COPY through libpq. */

#include "db/postgresql.h"
#include "db/postgresql-keywords.h"

/* A table where COPY acts as INSERT does: no rules, row security, triggers of the user's, links to
 * itself, or columns that only COPY may write. */
#define PLAIN_TABLE_QUERY \
  "SELECT 1 FROM pg_class c WHERE oid = to_regclass($1) AND relkind IN ('r', 'p') " \
  "AND NOT relhasrules AND NOT relrowsecurity " \
  "AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = c.oid AND (NOT tgisinternal OR tgconstrrelid = c.oid)) " \
  "AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = c.oid AND attidentity = 'a')"
#define FIRST_VERSION_WITH_IDENTITY 100000

typedef struct
{
  char *name;
  char *sql; /* until the server has it */
  LadleSchema *parameters;
} Insert;

typedef struct
{
  const char *sql; /* after the types, in the same block */
  Oid types[];
} Load;

/* Returns the end of the literal, quoted name or comment that starts at @c, or else @c + 1. */
static const char *
skip_token (const char *c, gboolean after_word)
{
  const char *end = c + 1;
  g_autofree char *tag = NULL;

  if (*c == '\'' || *c == '"')
    {
      gboolean escapes = *c == '\'' && after_word && g_ascii_tolower (c[-1]) == 'e';

      while (*end != '\0' && *end != *c)
        end += escapes && *end == '\\' && end[1] != '\0' ? 2 : 1;
      return end + (*end != '\0');
    }
  if (g_str_has_prefix (c, "--"))
    return strchrnul (c, '\n');
  if (g_str_has_prefix (c, "/*"))
    tag = g_strdup ("*/");
  else if (*c == '$' && !after_word)
    {
      while (g_ascii_isalpha (*end) || *end == '_')
        end++;
      tag = *end == '$' ? g_strndup (c, end - c + 1) : NULL;
    }
  end = tag != NULL ? strstr (c + strlen (tag), tag) : NULL;
  return end != NULL ? end + strlen (tag) : c + 1;
}

/* Turns each "?" into $1, $2 and so on. As in JDBC, "??" is the operator "?". */
static char *
number_marks (const char *sql, guint *n_marks)
{
  GString *out = g_string_new (NULL);

  *n_marks = 0;
  for (const char *c = sql, *end; *c != '\0'; c = end)
    {
      end = skip_token (c, c > sql && (g_ascii_isalnum (c[-1]) || c[-1] == '_'));
      if (*c == '?' && *end != '?')
        g_string_append_printf (out, "$%u ", ++*n_marks);
      else
        g_string_append_len (out, c, end - c);
      end += *c == '?' && *end == '?';
    }
  return g_string_free (out, FALSE);
}

static Oid *
get_types (LadleDatabase *database, const LadleSchema *parameters)
{
  Oid *types = g_new (Oid, parameters->n_fields + 1);

  for (guint i = 0; i < parameters->n_fields; i++)
    types[i] = ladle_postgresql_get_parameter_type (database, &parameters->fields[i]);
  return types;
}

static GPtrArray *
format_parameters (LadleDatabase *database, const LadleSchema *parameters, const LadleValue *values,
                   GError **error)
{
  LadlePostgresql *self = database->handle;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < parameters->n_fields; i++)
    {
      LadleValue value = ladle_database_adapt_value (database, &parameters->fields[i], values[i]);

      g_string_truncate (self->buffer, 0);
      if (!ladle_value_is_null (value))
        ladle_postgresql_format (self, &parameters->fields[i], value, 0, self->buffer);
      if (strlen (self->buffer->str) < self->buffer->len)
        {
          g_set_error (error, LADLE_ERROR, LADLE_ERROR_VALUE,
                       _ ("The field “%s” holds a NUL character, which PostgreSQL cannot store"),
                       parameters->fields[i].name);
          return NULL;
        }
      g_ptr_array_add (texts, ladle_value_is_null (value) ? NULL : g_strdup (self->buffer->str));
    }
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

static PGresult *
describe_statement (LadleDatabase *database, const char *sql, GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;
  g_autoptr (PGresult) prepared = ladle_postgresql_complete (
      database, PQsendPrepare (connection, "", sql, 0, NULL), error);

  return prepared != NULL
             ? ladle_postgresql_complete (database, PQsendDescribePrepared (connection, ""), error)
             : NULL;
}

static LadleSchema *
describe (LadleDatabase *database, const char *sql, GError **error)
{
  guint n_marks;
  g_autofree char *numbered = number_marks (sql, &n_marks);
  g_autoptr (PGresult) result = describe_statement (database, numbered, error);

  return result != NULL ? ladle_postgresql_get_fields (database, result) : NULL;
}

static LadleSchema *
start_query (LadleDatabase *database, const char *sql, const LadleSchema *parameters,
             const LadleValue *values, GError **error)
{
  LadlePostgresql *self = database->handle;
  guint n_marks;
  g_autofree char *numbered = number_marks (sql, &n_marks);
  g_autofree Oid *types = get_types (database, parameters);
  g_autoptr (GPtrArray) texts = NULL;
  int sent;

  if (!ladle_database_check_parameters (n_marks, parameters, error)
      || (texts = format_parameters (database, parameters, values, error)) == NULL)
    return NULL;
  sent = PQsendQueryParams (self->connection, numbered, (int) n_marks, types,
                            (const char *const *) texts->pdata, NULL, NULL, 0);
  PQsetSingleRowMode (self->connection);
  if (!ladle_postgresql_flush (database, sent, error)
      || !ladle_postgresql_receive (database, &self->row, error))
    return NULL;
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
  ladle_arena_reset (self->scratch);
  for (int i = 0; *found && i < (int) fields->n_fields; i++)
    if (PQgetisnull (self->row, 0, i))
      values[i] = LADLE_NULL;
    else if (!ladle_postgresql_parse (self, &fields->fields[i], PQgetvalue (self->row, 0, i),
                                      PQgetlength (self->row, 0, i), &values[i], error))
      return FALSE;
  return TRUE;
}

static void
end_query (LadleDatabase *database)
{
  LadlePostgresql *self = database->handle;

  /* Cancelling would spoil a transaction, so there the rest is read and dropped. */
  if (PQresultStatus (self->row) == PGRES_SINGLE_TUPLE && !database->in_transaction)
    ladle_postgresql_cancel (database);
  while (self->row != NULL && PQresultStatus (self->row) != PGRES_COPY_IN
         && PQresultStatus (self->row) != PGRES_COPY_OUT)
    {
      PQclear (self->row);
      ladle_postgresql_receive (database, &self->row, NULL);
    }
  g_clear_pointer (&self->row, PQclear);
}

static gpointer
prepare_insert (LadleDatabase *database, const char *sql, const LadleSchema *parameters,
                gboolean returns_key, GError **error)
{
  Insert *statement = g_new (Insert, 1);
  guint n_marks;
  g_autofree char *numbered = number_marks (sql, &n_marks);

  statement->name = g_strdup_printf ("ladle%u",
                                     ((LadlePostgresql *) database->handle)->n_statements++);
  statement->sql = g_strconcat (numbered, returns_key ? " RETURNING *" : "", NULL);
  statement->parameters = ladle_schema_ref (parameters);
  return statement;
}

static gboolean
insert (LadleDatabase *database, gpointer data, const LadleValue *values, LadleValue *key,
        GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;
  Insert *statement = data;
  int n_values = (int) statement->parameters->n_fields;
  g_autoptr (GPtrArray) texts = format_parameters (database, statement->parameters, values, error);
  g_autoptr (PGresult) result = NULL;
  gint64 number;

  if (texts == NULL)
    return FALSE;
  if (statement->sql != NULL)
    {
      g_autofree Oid *types = get_types (database, statement->parameters);
      g_autoptr (PGresult) prepared = ladle_postgresql_complete (
          database, PQsendPrepare (connection, statement->name, statement->sql, n_values, types),
          error);

      if (prepared == NULL)
        return FALSE;
      g_clear_pointer (&statement->sql, g_free);
    }
  result = ladle_postgresql_complete (database,
                                      PQsendQueryPrepared (connection, statement->name, n_values,
                                                           (const char *const *) texts->pdata, NULL,
                                                           NULL, 0),
                                      error);
  if (result == NULL || key == NULL)
    return result != NULL;
  if (PQntuples (result) == 0
      || !g_ascii_string_to_signed (PQgetvalue (result, 0, 0), 10, G_MININT64, G_MAXINT64, &number,
                                    NULL))
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                       _ ("The table’s first column gave no whole number to return as the key"));
  *key = ladle_value_integer (number);
  return TRUE;
}

static void
free_insert (gpointer data)
{
  Insert *statement = data;

  g_free (statement->name);
  g_free (statement->sql);
  ladle_schema_unref (statement->parameters);
  g_free (statement);
}

static gboolean
prepare_load (LadleDatabase *database, const char *table, const char *columns,
              const LadleSchema *fields, gpointer *result, GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;
  g_autofree char *query = g_strdup_printf ("SELECT %s FROM %s", columns, table);
  g_autofree char *sql = g_strdup_printf ("COPY %s (%s) FROM STDIN", table, columns);
  g_autofree Load *load = g_malloc (sizeof (Load) + fields->n_fields * sizeof (Oid) + strlen (sql)
                                    + 1);
  g_autoptr (PGresult) plain = NULL;
  g_autoptr (PGresult) described = NULL;

  if (PQserverVersion (connection) < FIRST_VERSION_WITH_IDENTITY || fields->n_fields == 0)
    return TRUE;
  plain = ladle_postgresql_complete (
      database, PQsendQueryParams (connection, PLAIN_TABLE_QUERY, 1, NULL, &table, NULL, NULL, 0),
      error);
  if (plain == NULL || PQntuples (plain) == 0)
    return plain != NULL;
  if ((described = describe_statement (database, query, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < fields->n_fields; i++)
    if (!ladle_postgresql_copies_alike (database, &fields->fields[i],
                                        load->types[i] = PQftype (described, (int) i)))
      return TRUE;
  load->sql = memcpy (load->types + fields->n_fields, sql, strlen (sql) + 1);
  *result = g_steal_pointer (&load);
  return TRUE;
}

static gboolean
start_load (LadleDatabase *database, gpointer load, GError **error)
{
  return ladle_postgresql_execute (database, ((Load *) load)->sql, error);
}

static gboolean
load_rows (LadleDatabase *database, gpointer data, const LadleBatch *batch, GError **error)
{
  LadlePostgresql *self = database->handle;
  const Load *load = data;
  GString *out = self->buffer;
  guint n_fields = batch->schema->n_fields;

  g_string_truncate (out, 0);
  for (guint row = 0; row < batch->n_rows; row++)
    {
      for (guint i = 0; i < n_fields; i++)
        {
          LadleValue value = ladle_database_adapt_value (database, &batch->schema->fields[i],
                                                         ladle_batch_get (batch, i, row));

          if (ladle_value_is_null (value))
            g_string_append (out, "\\N");
          else
            ladle_postgresql_format (self, &batch->schema->fields[i], value, load->types[i], out);
          g_string_append_c (out, i + 1 < n_fields ? '\t' : '\n');
        }
      /* Small pieces let the server start while the rest is being written. */
      if (out->len < 16384 && row + 1 < batch->n_rows)
        continue;
      if (!ladle_postgresql_flush (
              database, PQputCopyData (self->connection, out->str, (int) out->len), error))
        return FALSE;
      g_string_truncate (out, 0);
    }
  return TRUE;
}

static gboolean
end_load (LadleDatabase *database, GError **error)
{
  g_autoptr (PGresult) result = ladle_postgresql_complete (
      database, PQputCopyEnd (((LadlePostgresql *) database->handle)->connection, NULL), error);

  return result != NULL;
}

const LadleDriver ladle_postgresql_driver = {
  .type = "POSTGRESQL",
  .has_truncate = TRUE,
  .has_sequences = TRUE,
  .error_spoils_transaction = TRUE,
  .reserved_words = ladle_postgresql_keywords,
  .open = ladle_postgresql_open,
  .close = ladle_postgresql_close,
  .describe_server = describe_server,
  .execute = ladle_postgresql_execute,
  .describe = describe,
  .start_query = start_query,
  .read_row = read_row,
  .end_query = end_query,
  .prepare_insert = prepare_insert,
  .insert = insert,
  .free_insert = free_insert,
  .prepare_load = prepare_load,
  .start_load = start_load,
  .load_rows = load_rows,
  .end_load = end_load,
};
