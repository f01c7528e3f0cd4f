#include "db/table-writer.h"
#include "db/driver.h"

struct _LadleTableWriter
{
  LadleDatabase *database;
  char *table;
  LadleSchema *columns;
  LadleWriterMode mode;
  LadleValue *values;
  LadleStatement *insert; /* NULL until it is prepared */
  gpointer load;
};

LadleTableWriter *
ladle_table_writer_new (LadleDatabase *database, const char *table, const LadleSchema *columns,
                        LadleWriterMode mode)
{
  LadleTableWriter *self = g_new0 (LadleTableWriter, 1);

  self->database = ladle_database_ref (database);
  self->table = g_strdup (table);
  self->columns = ladle_schema_ref (columns);
  self->mode = mode;
  self->values = g_new (LadleValue, columns->n_fields + 1);
  return self;
}

void
ladle_table_writer_free (LadleTableWriter *self)
{
  g_clear_pointer (&self->insert, ladle_statement_unref);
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

  for (guint i = 0; i < self->columns->n_fields; i++)
    {
      g_autofree char *name = ladle_database_quote_name (
          database, self->columns->fields[i].name != NULL ? self->columns->fields[i].name : "");

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
      g_string_append (marks, i > 0 ? ", ?" : "?");
    }
  self->insert = ladle_statement_new (
      database, self->mode == LADLE_WRITER_RETURNS_KEYS ? LADLE_STATEMENT_RETURNS_KEY : 0,
      "INSERT INTO %s (%s) VALUES (%s)", self->table, names->str, marks->str);
  ladle_statement_bind_all (self->insert, self->columns);
  if (!ladle_database_settle (database, error))
    return FALSE;
  if (driver->prepare_load != NULL && self->mode != LADLE_WRITER_RETURNS_KEYS)
    return driver->prepare_load (database, self->table, names->str, self->columns,
                                 self->mode == LADLE_WRITER_ALWAYS_BULK, &self->load, error);
  return TRUE;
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
  gint64 number;

  ladle_batch_get_row (batch, row, self->values);
  if (!ladle_statement_run (self->insert, self->values, &number, self->database->cancellable,
                            error))
    return FALSE;
  if (key != NULL)
    *key = ladle_value_integer (number);
  return TRUE;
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

gboolean
ladle_table_writer_flush (LadleTableWriter *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self->database, cancellable);

  return ladle_database_settle (call, error);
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

      if (!ladle_database_guard (database, cancellable, error))
        return FALSE;
      loaded = load (self, batch, &failure) && ladle_database_settle (database, &failure);
      if (!ladle_database_end_guard (database, failure, cancellable, error))
        return FALSE;
      if (loaded)
        return TRUE;
    }

  for (guint row = 0; row < batch->n_rows; row++)
    {
      g_autoptr (GError) failure = NULL;

      if (!ladle_database_guard (database, cancellable, error))
        return FALSE;
      insert (self, batch, row, keys != NULL ? &keys[row] : NULL, &failure);
      if (!ladle_database_end_guard (database, failure, cancellable, error))
        return FALSE;
      if (failure != NULL && !refused (row, failure->message, user_data))
        break;
    }
  return TRUE;
}
