#include "db/driver.h"
#include "rows/builder.h"
#include "rows/spool.h"

/* Rows that trickle in are handed on after this long, and not only when a batch is full. */
#define PATIENCE (100 * G_TIME_SPAN_MILLISECOND)
#define SPOOL_SHARE_OF_BUDGET 16

struct _LadleCursor
{
  LadleDatabase *database;
  LadleSchema *fields;
  LadleBuilder *builder;
  LadleValue *values;
  gint64 n_wanted;
  LadleSpool *set_aside;
  GError *failure; /* it comes after the rows that were read before it */
};

LadleCursor *
ladle_database_query (LadleDatabase *self, const char *sql, const LadleSchema *parameters,
                      const LadleValue *values, gint64 limit, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);
  g_autoptr (LadleSchema) none = ladle_schema_new ();
  LadleSchema *fields;
  LadleCursor *cursor;

  if (!ladle_database_settle (call, error)
      || (fields = self->driver->start_query (call, sql, parameters != NULL ? parameters : none,
                                              values, error))
             == NULL)
    return NULL;

  cursor = self->streaming = g_new0 (LadleCursor, 1);
  cursor->database = ladle_database_ref (self);
  cursor->fields = fields;
  cursor->builder = ladle_builder_new (fields);
  cursor->values = g_new (LadleValue, fields->n_fields + 1);
  cursor->n_wanted = limit > 0 ? limit : G_MAXINT64;
  return cursor;
}

const LadleSchema *
ladle_cursor_get_fields (LadleCursor *self)
{
  return self->fields;
}

static void
end_streaming (LadleCursor *self)
{
  if (self->database->streaming != self)
    return;
  self->database->driver->end_query (self->database);
  self->database->streaming = NULL;
}

static LadleBatch *
read_batch (LadleCursor *self)
{
  LadleDatabase *database = self->database;
  gint64 deadline = g_get_monotonic_time () + PATIENCE;

  while (database->streaming == self && !ladle_builder_is_full (self->builder))
    {
      gboolean found = FALSE;

      if (self->n_wanted-- == 0
          || !database->driver->read_row (database, self->fields, self->values, &found,
                                          &self->failure)
          || !found)
        {
          end_streaming (self);
          break;
        }
      ladle_builder_append (self->builder, self->values);
      if (g_get_monotonic_time () > deadline)
        break;
    }
  return ladle_builder_seal (self->builder);
}

gboolean
ladle_cursor_set_aside (LadleCursor *self, GError **error)
{
  if (self->set_aside == NULL)
    self->set_aside = ladle_spool_new (self->fields,
                                       ladle_get_memory_budget () / SPOOL_SHARE_OF_BUDGET, NULL);
  while (self->database->streaming == self)
    {
      g_autoptr (LadleBatch) batch = read_batch (self);

      if (batch != NULL && !ladle_spool_push (self->set_aside, batch, &self->failure))
        end_streaming (self);
    }
  if (self->failure != NULL)
    g_propagate_error (error, g_error_copy (self->failure));
  return self->failure == NULL;
}

gboolean
ladle_cursor_next (LadleCursor *self, LadleBatch **batch, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (LadleDatabaseCall)
      call = ladle_database_enter (self->database, cancellable);

  if (self->set_aside == NULL)
    *batch = read_batch (self);
  else if (!ladle_spool_pop (self->set_aside, batch, error))
    return FALSE;
  if (*batch != NULL || self->failure == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (self->failure));
  return FALSE;
}

void
ladle_cursor_free (LadleCursor *self)
{
  LadleDatabaseCall *call = ladle_database_enter (self->database, NULL);

  end_streaming (self);
  ladle_database_leave (call);
  g_clear_error (&self->failure);
  g_clear_pointer (&self->set_aside, ladle_spool_free);
  g_free (self->values);
  ladle_builder_free (self->builder);
  ladle_schema_unref (self->fields);
  ladle_database_unref (self->database);
  g_free (self);
}
