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

typedef struct
{
  const char *sql; /* after the types, in the same block */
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
  load->sql = memcpy (load->types + fields->n_fields, sql, strlen (sql) + 1);
  *result = g_steal_pointer (&load);
  return TRUE;
}

gboolean
ladle_postgresql_start_load (LadleDatabase *database, gpointer load, GError **error)
{
  gint64 n_changed;

  return ladle_postgresql_execute (database, ((Load *) load)->sql, &n_changed, error);
}

gboolean
ladle_postgresql_load_rows (LadleDatabase *database, gpointer data, const LadleBatch *batch,
                            GError **error)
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
            ladle_postgresql_format (database, &batch->schema->fields[i], value, load->types[i],
                                     out);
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

gboolean
ladle_postgresql_end_load (LadleDatabase *database, GError **error)
{
  g_autoptr (PGresult) result = ladle_postgresql_complete (
      database, PQputCopyEnd (((LadlePostgresql *) database->handle)->connection, NULL), error);

  return result != NULL;
}
