/* The rows of a query. Where the server limits a query's time, they are read ahead into a spool, so
 * that the time which the caller takes over them does not count. */

#include "base/thread.h"
#include "db/driver.h"
#include "rows/builder.h"
#include "rows/spool.h"
#include "rows/verbatim.h"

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
  gboolean is_timed;

  /* A thread that reads on while the caller is away. The lock guards the three after it. */
  GThread *keeper;
  gint64 idle_limit;
  GCond freed;
  GMutex lock;
  gboolean is_freed;
  gint64 last_asked;
  gint64 last_read;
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
  const LadleDriver *driver = call->driver;
  gboolean paces = driver->start_stream != NULL && !(self->flags & LADLE_STATEMENT_OF_SCRIPT);
  LadleSchema *fields;
  LadleCursor *cursor;

  if (!ladle_statement_check (self, error) || !ladle_database_settle (call, error))
    return NULL;
  fields = (paces ? driver->start_stream : driver->start_query) (self, values, error);
  if (fields == NULL)
    return NULL;
  if (call->starts_verbatim)
    {
      g_autoptr (LadleSchema) typed = fields;

      fields = ladle_schema_dup_verbatim (typed);
    }

  cursor = call->streaming = g_new0 (LadleCursor, 1);
  cursor->database = call;
  cursor->statement = ladle_statement_ref (self);
  g_set_object (&cursor->cancellable, cancellable);
  cursor->fields = fields;
  cursor->builder = ladle_builder_new (fields);
  cursor->values = g_new (LadleValue, fields->n_fields + 1);
  cursor->n_wanted = limit > 0 ? limit : G_MAXINT64;
  cursor->is_timed = paces && driver->get_query_pace (call) != LADLE_QUERY_UNTIMED;
  g_mutex_init (&cursor->lock);
  g_cond_init (&cursor->freed);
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

static gboolean
has_pace (LadleCursor *self, LadleQueryPace pace)
{
  return self->is_timed && self->database->streaming == self
         && self->database->driver->get_query_pace (self->database) == pace;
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
    if (has_pace (self, LADLE_QUERY_RESTING)
        || !ladle_database_read_row (database, self->fields, self->values, &found, NULL))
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
      if (get_coarse_time () > deadline || has_pace (self, LADLE_QUERY_RESTING))
        break;
    }
  return ladle_builder_seal (self->builder);
}

static void
read_ahead (LadleCursor *self)
{
  g_autoptr (LadleBatch) batch = read_batch (self);

  if (batch == NULL)
    return;
  if (self->set_aside == NULL)
    self->set_aside = ladle_spool_new (self->fields,
                                       ladle_get_memory_budget () / SPOOL_SHARE_OF_BUDGET, NULL);
  if (!ladle_spool_push (self->set_aside, batch, self->failure == NULL ? &self->failure : NULL)
      && self->database->streaming == self)
    abandon (self);
}

gboolean
ladle_cursor_set_aside (LadleCursor *self, GError **error)
{
  while (self->database->streaming == self)
    read_ahead (self);
  if (self->failure != NULL)
    g_propagate_error (error, g_error_copy (self->failure));
  return self->failure == NULL;
}

static void
note_time (LadleCursor *self, gint64 *time)
{
  g_mutex_lock (&self->lock);
  *time = g_get_monotonic_time ();
  g_mutex_unlock (&self->lock);
}

static void
read_until_resting (LadleCursor *self)
{
  while (has_pace (self, LADLE_QUERY_RUNNING))
    read_ahead (self);
  note_time (self, &self->last_read);
}

/* Returns FALSE once the cursor is being freed. */
static gboolean
await_neglect (LadleCursor *self, gint64 limit)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!self->is_freed)
    {
      gint64 deadline = MIN (self->last_asked, self->last_read) + limit;

      if (g_get_monotonic_time () >= deadline)
        return TRUE;
      g_cond_wait_until (&self->freed, &self->lock, deadline);
    }
  return FALSE;
}

/* Reads a block whenever the server has been left for too long. While the caller does not come at
 * all it reads on, since the caller may be waiting for the very session that the query holds. */
static gpointer
keep_reading (gpointer data)
{
  LadleCursor *self = data;
  LadleDatabase *database = self->database;
  gboolean is_streaming = TRUE;

  while (is_streaming && await_neglect (self, self->idle_limit))
    {
      /* Whoever has the connection is reading, and may go on to free the cursor. */
      if (!g_rec_mutex_trylock (&database->lock))
        {
          note_time (self, &self->last_asked);
          note_time (self, &self->last_read);
          continue;
        }
      /* Once the rows are set aside, entering could wait for a called file that needs the lock. */
      if (database->streaming == self)
        {
          ladle_database_enter (database, self->cancellable);
          read_ahead (self);
          read_until_resting (self);
          ladle_database_leave (database);
        }
      is_streaming = database->streaming == self;
      g_rec_mutex_unlock (&database->lock);
    }
  return NULL;
}

static void
keep_pace (LadleCursor *self)
{
  LadleDatabase *database = self->database;

  read_until_resting (self);
  note_time (self, &self->last_asked);
  /* A preview wants only its first rows. */
  if (self->keeper != NULL || database->streaming != self || database->idle_limit == 0
      || database->only_reads)
    return;
  self->idle_limit = database->idle_limit;
  self->keeper = ladle_thread_new ("cursor", keep_reading, self);
}

gboolean
ladle_cursor_next (LadleCursor *self, LadleBatch **batch, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (LadleDatabaseCall) call = NULL;

  note_time (self, &self->last_asked);
  call = ladle_database_enter (self->database, cancellable);
  g_set_object (&self->cancellable, cancellable);
  *batch = NULL;
  if (self->set_aside != NULL && !ladle_spool_pop (self->set_aside, batch, error))
    return FALSE;
  if (*batch == NULL)
    {
      *batch = read_batch (self);
      if (self->is_timed)
        keep_pace (self);
    }
  if (*batch != NULL || self->failure == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (self->failure));
  return FALSE;
}

static void
stop_keeper (LadleCursor *self)
{
  g_mutex_lock (&self->lock);
  self->is_freed = TRUE;
  g_cond_signal (&self->freed);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&self->keeper, g_thread_join);
}

void
ladle_cursor_free (LadleCursor *self)
{
  LadleDatabaseCall *call;

  stop_keeper (self);
  call = ladle_database_enter (self->database, self->cancellable);
  if (call->streaming == self)
    abandon (self);
  ladle_database_leave (call);
  g_cond_clear (&self->freed);
  g_mutex_clear (&self->lock);
  g_clear_error (&self->failure);
  g_clear_pointer (&self->set_aside, ladle_spool_free);
  g_free (self->values);
  ladle_builder_free (self->builder);
  ladle_schema_unref (self->fields);
  g_clear_object (&self->cancellable);
  ladle_statement_unref (self->statement);
  g_free (self);
}
