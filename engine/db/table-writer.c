#include "db/table-writer.h"
#include "db/driver.h"

#define SAVE "SAVEPOINT ladle"
#define KEEP "RELEASE SAVEPOINT ladle"
#define UNDO "ROLLBACK TO SAVEPOINT ladle; " KEEP

struct _LadleTableWriter
{
  LadleDatabase *database;
  char *table;
  LadleSchema *columns;
  gboolean returns_keys;
  LadleValue *values;
  gpointer insert; /* NULL until it is prepared */
  gpointer load;
};

LadleTableWriter *
ladle_table_writer_new (LadleDatabase *database, const char *table, const LadleSchema *columns,
                        gboolean returns_keys)
{
  LadleTableWriter *self = g_new0 (LadleTableWriter, 1);

  self->database = ladle_database_ref (database);
  self->table = g_strdup (table);
  self->columns = ladle_schema_ref (columns);
  self->returns_keys = returns_keys;
  self->values = g_new (LadleValue, columns->n_fields + 1);
  return self;
}

void
ladle_table_writer_free (LadleTableWriter *self)
{
  LadleDatabaseCall *call = ladle_database_enter (self->database, NULL);

  if (self->insert != NULL)
    call->driver->free_insert (self->insert);
  ladle_database_leave (call);
  g_free (self->load);
  g_free (self->values);
  ladle_schema_unref (self->columns);
  g_free (self->table);
  ladle_database_unref (self->database);
  g_free (self);
}

static gboolean
prepare (LadleTableWriter *self, GError **error)
{
  LadleDatabase *database = self->database;
  const LadleDriver *driver = database->driver;
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GString) marks = g_string_new (NULL);
  g_autofree char *sql = NULL;

  for (guint i = 0; i < self->columns->n_fields; i++)
    {
      g_autofree char *name = ladle_database_quote_name (
          database, self->columns->fields[i].name != NULL ? self->columns->fields[i].name : "");

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
      g_string_append (marks, i > 0 ? ", ?" : "?");
    }
  sql = g_strdup_printf ("INSERT INTO %s (%s) VALUES (%s)", self->table, names->str, marks->str);
  return ladle_database_settle (database, error)
         && (self->insert = driver->prepare_insert (database, sql, self->columns,
                                                    self->returns_keys, error))
                != NULL
         && (driver->prepare_load == NULL || self->returns_keys
             || driver->prepare_load (database, self->table, names->str, self->columns, &self->load,
                                      error));
}

static gboolean
begin (LadleTableWriter *self, GError **error)
{
  LadleDatabase *database = self->database;

  if (self->insert == NULL && !prepare (self, error))
    {
      g_prefix_error (error, _ ("Cannot insert into %s: "), self->table);
      return FALSE;
    }
  return ladle_database_begin (database, database->cancellable, error)
         && ((self->load != NULL && database->loading == self->load)
             || ladle_database_settle (database, error));
}

static gboolean
load (LadleTableWriter *self, LadleBatch *batch, GError **error)
{
  LadleDatabase *database = self->database;

  if (database->loading == NULL && !database->driver->start_load (database, self->load, error))
    return FALSE;
  database->loading = self->load;
  return database->driver->load_rows (database, self->load, batch, error);
}

static gboolean
insert (LadleTableWriter *self, LadleBatch *batch, guint row, LadleValue *key, GError **error)
{
  ladle_batch_get_row (batch, row, self->values);
  return self->database->driver->insert (self->database, self->insert, self->values, key, error);
}

gboolean
ladle_table_writer_stream (LadleTableWriter *self, LadleBatch *batch, GCancellable *cancellable,
                           GError **error)
{
  G_GNUC_UNUSED g_autoptr (LadleDatabaseCall)
      call = ladle_database_enter (self->database, cancellable);

  if (!begin (self, error))
    return FALSE;
  if (self->load != NULL)
    return load (self, batch, error);
  for (guint row = 0; row < batch->n_rows; row++)
    if (!insert (self, batch, row, NULL, error))
      return FALSE;
  return TRUE;
}

gboolean
ladle_table_writer_is_bulk (const LadleTableWriter *self)
{
  return self->load != NULL;
}

/* Makes what follows undoable, on a server where an error would otherwise lose earlier rows. */
static gboolean
guard (LadleDatabase *database, const char *sql, GError **error)
{
  return !database->driver->error_spoils_transaction
         || database->driver->execute (database, sql, error);
}

/* Ends a guarded attempt. It fails unless @failure is NULL or a refusal. */
static gboolean
conclude (LadleDatabase *database, const GError *failure, GError **error)
{
  if (failure == NULL || g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
    return guard (database, failure == NULL ? KEEP : UNDO, error);
  g_propagate_error (error, g_error_copy (failure));
  return FALSE;
}

gboolean
ladle_table_writer_write (LadleTableWriter *self, LadleBatch *batch, LadleValue *keys,
                          LadleRefusalFunc refused, gpointer user_data, GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (LadleDatabaseCall) database = ladle_database_enter (self->database, cancellable);

  if (!begin (self, error) || !ladle_database_settle (database, error))
    return FALSE;

  if (self->load != NULL)
    {
      g_autoptr (GError) failure = NULL;
      gboolean loaded;

      if (!guard (database, SAVE, error))
        return FALSE;
      loaded = load (self, batch, &failure) && ladle_database_settle (database, &failure);
      if (!conclude (database, failure, error))
        return FALSE;
      if (loaded)
        return TRUE;
    }

  for (guint row = 0; row < batch->n_rows; row++)
    {
      g_autoptr (GError) failure = NULL;

      if (!guard (database, SAVE, error))
        return FALSE;
      insert (self, batch, row, keys != NULL ? &keys[row] : NULL, &failure);
      if (!conclude (database, failure, error))
        return FALSE;
      if (failure != NULL && !refused (row, failure->message, user_data))
        break;
    }
  return TRUE;
}
