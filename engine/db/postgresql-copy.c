/* Bulk loading with COPY. */

#include "db/postgresql.h"

/* A table where COPY acts as INSERT does: no rules, row security, triggers of the user's, links to
 * itself, or columns that only COPY may write. */
#define PLAIN_TABLE_QUERY \
  "SELECT 1 FROM pg_class c WHERE oid = to_regclass($1) AND relkind IN ('r', 'p') " \
  "AND NOT relhasrules AND NOT relrowsecurity " \
  "AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = c.oid AND (NOT tgisinternal OR tgconstrrelid = c.oid)) " \
  "AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = c.oid AND attidentity = 'a')"
#define FIRST_VERSION_WITH_IDENTITY 100000
#define BINARY_HEADER "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"
/* Small pieces let the server start while the rest is being written. */
#define PIECE_SIZE 8192

typedef struct
{
  const char *sql; /* after the types, in the same block */
  gboolean is_binary;
  Oid types[];
} Load;

gboolean
ladle_postgresql_prepare_load (LadleDatabase *database, const char *table, const char *columns,
                               const LadleSchema *fields, gboolean forced, gpointer *result,
                               GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;
  g_autofree char *query = g_strdup_printf ("SELECT %s FROM %s WHERE 1 = 0", columns, table);
  g_autofree char *sql = g_strdup_printf ("COPY %s (%s) FROM STDIN", table, columns);
  g_autofree Load *load = g_malloc (sizeof (Load) + fields->n_fields * sizeof (Oid) + strlen (sql)
                                    + 1);
  g_autoptr (PGresult) plain = NULL;
  g_autoptr (PGresult) described = NULL;

  if (!forced
      && (PQserverVersion (connection) < FIRST_VERSION_WITH_IDENTITY || fields->n_fields == 0))
    return TRUE;
  if (!forced)
    {
      plain = ladle_postgresql_complete (
          database,
          PQsendQueryParams (connection, PLAIN_TABLE_QUERY, 1, NULL, &table, NULL, NULL, 0), error);
      if (plain == NULL || PQntuples (plain) == 0)
        return plain != NULL;
    }
  if ((described = ladle_postgresql_complete (database, PQsendQuery (connection, query), error))
      == NULL)
    return FALSE;

  for (guint i = 0; i < fields->n_fields; i++)
    if (!ladle_postgresql_copies_alike (database, &fields->fields[i],
                                        load->types[i] = PQftype (described, (int) i))
        && !forced)
      return TRUE;
  load->is_binary = PQserverVersion (connection) >= FIRST_VERSION_WITH_IDENTITY;
  for (guint i = 0; i < fields->n_fields; i++)
    load->is_binary &= ladle_postgresql_can_pack (database, &fields->fields[i], load->types[i]);
  load->sql = memcpy (load->types + fields->n_fields, sql, strlen (sql) + 1);
  *result = g_steal_pointer (&load);
  return TRUE;
}

static gboolean
send_bytes (LadleDatabase *database, const char *bytes, gsize length, GError **error)
{
  PGconn *connection = ((LadlePostgresql *) database->handle)->connection;

  return ladle_postgresql_flush (database, PQputCopyData (connection, bytes, (int) length), error);
}

static gboolean
start_copy (LadleDatabase *database, const Load *load, gboolean is_binary, GError **error)
{
  g_autofree char *sql = g_strconcat (load->sql, is_binary ? " (FORMAT binary)" : "", NULL);
  gint64 n_changed;

  return ladle_postgresql_execute (database, sql, &n_changed, error)
         && (!is_binary || send_bytes (database, BINARY_HEADER, sizeof BINARY_HEADER - 1, error));
}

gboolean
ladle_postgresql_start_load (LadleDatabase *database, gpointer load, GError **error)
{
  return start_copy (database, load, ((Load *) load)->is_binary, error);
}

static gboolean
format_row (LadleDatabase *database, const LadleBatch *batch, guint row, const Oid *columns,
            GString *out)
{
  for (guint i = 0; i < batch->schema->n_fields; i++)
    {
      const LadleField *field = &batch->schema->fields[i];
      LadleValue value = ladle_database_adapt_value (database, field,
                                                     ladle_batch_get (batch, i, row));

      if (ladle_value_is_null (value))
        g_string_append (out, "\\N");
      else
        ladle_postgresql_format (database, field, value, columns[i], out);
      g_string_append_c (out, i + 1 < batch->schema->n_fields ? '\t' : '\n');
    }
  return TRUE;
}

/* Sets @row past those that it has sent. */
static gboolean
send_rows (LadleDatabase *database, const Load *load, gboolean is_binary, const LadleBatch *batch,
           guint *row, GError **error)
{
  GString *out = ((LadlePostgresql *) database->handle)->buffer;

  do
    {
      g_string_truncate (out, 0);
      while (out->len < PIECE_SIZE && *row < batch->n_rows
             && (is_binary ? ladle_postgresql_pack_row : format_row) (database, batch, *row,
                                                                      load->types, out))
        ++*row;
      if (out->len > 0 && !send_bytes (database, out->str, out->len, error))
        return FALSE;
    }
  while (out->len >= PIECE_SIZE);
  return TRUE;
}

gboolean
ladle_postgresql_load_rows (LadleDatabase *database, gpointer data, const LadleBatch *batch,
                            GError **error)
{
  const Load *load = data;
  guint row = 0;

  if (!send_rows (database, load, load->is_binary, batch, &row, error))
    return FALSE;
  if (row == batch->n_rows)
    return TRUE;
  /* After a rare value the batch goes as text, so that the server judges it. */
  database->loading = NULL;
  if (!ladle_postgresql_end_load (database, error) || !start_copy (database, load, FALSE, error)
      || !send_rows (database, load, FALSE, batch, &row, error)
      || !ladle_postgresql_end_load (database, error) || !start_copy (database, load, TRUE, error))
    return FALSE;
  database->loading = data;
  return TRUE;
}

gboolean
ladle_postgresql_end_load (LadleDatabase *database, GError **error)
{
  g_autoptr (PGresult) result = ladle_postgresql_complete (
      database, PQputCopyEnd (((LadlePostgresql *) database->handle)->connection, NULL), error);

  return result != NULL;
}
