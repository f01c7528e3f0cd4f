#include "db/driver.h"
#include "rows/builder.h"
#include "rows/spool.h"

/* Rows that trickle in are handed on after this long, and not only when a batch is full. */
#define PATIENCE (100 * G_TIME_SPAN_MILLISECOND)
/* Fewer rows than this are read and dropped sooner than a query is cancelled. */
#define FEW_ROWS 1000
#define SPOOL_SHARE_OF_BUDGET 16

struct _LadleCursor
{
  LadleDatabase *database;
  LadleStatement *statement;
  GCancellable *cancellable; /* of the last call */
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
  g_autoptr (LadleStatement)
      statement = ladle_statement_new (self, LADLE_STATEMENT_ONCE, "%s", sql);

  ladle_statement_bind_all (statement, parameters);
  return ladle_statement_query (statement, values, limit, cancellable, error);
}

LadleCursor *
ladle_statement_query (LadleStatement *self, const LadleValue *values, gint64 limit,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self->database, cancellable);
  LadleSchema *fields;
  LadleCursor *cursor;

  if (!ladle_statement_check (self, error) || !ladle_database_settle (call, error)
      || (fields = call->driver->start_query (self, values, error)) == NULL)
    return NULL;

  cursor = call->streaming = g_new0 (LadleCursor, 1);
  cursor->database = call;
  cursor->statement = ladle_statement_ref (self);
  g_set_object (&cursor->cancellable, cancellable);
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
  self->database->driver->end_query (self->database);
  self->database->streaming = NULL;
}

/* Cancelling would spoil a transaction, so there the rest is read and dropped. */
static void
abandon (LadleCursor *self)
{
  LadleDatabase *database = self->database;
  gboolean found = database->driver->cancel_query != NULL && !database->in_transaction
                   && !g_cancellable_is_cancelled (database->cancellable);
  gint64 deadline = g_get_monotonic_time () + PATIENCE;

  for (guint i = 0; found && i < FEW_ROWS && g_get_monotonic_time () < deadline; i++)
    if (!ladle_database_read_row (database, self->fields, self->values, &found, NULL))
      found = FALSE;
  if (found)
    database->driver->cancel_query (database);
  end_streaming (self);
}

/* This clock ticks only every few milliseconds, and is cheap enough to read for each row. */
static gint64
get_coarse_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return (gint64) now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static LadleBatch *
read_batch (LadleCursor *self)
{
  LadleDatabase *database = self->database;
  gint64 deadline = get_coarse_time () + PATIENCE;

  while (database->streaming == self && !ladle_builder_is_full (self->builder))
    {
      gboolean found = FALSE;

      if (!ladle_database_read_row (database, self->fields, self->values, &found, &self->failure)
          || !found)
        {
          end_streaming (self);
          break;
        }
      ladle_builder_append (self->builder, self->values);
      if (--self->n_wanted == 0)
        abandon (self);
      if (get_coarse_time () > deadline)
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

      if (batch != NULL && !ladle_spool_push (self->set_aside, batch, &self->failure)
          && self->database->streaming == self)
        abandon (self);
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

  g_set_object (&self->cancellable, cancellable);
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
  LadleDatabaseCall *call = ladle_database_enter (self->database, self->cancellable);

  if (call->streaming == self)
    abandon (self);
  ladle_database_leave (call);
  g_clear_error (&self->failure);
  g_clear_pointer (&self->set_aside, ladle_spool_free);
  g_free (self->values);
  ladle_builder_free (self->builder);
  ladle_schema_unref (self->fields);
  g_clear_object (&self->cancellable);
  ladle_statement_unref (self->statement);
  g_free (self);
}
