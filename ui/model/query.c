#include "ui/model/query.h"
#include "db/console.h"
#include "db/export.h"
#include "db/trial.h"
#include "rows/spool.h"
#include "ui/model/database-task.h"
#include "ui/model/editor-project.h"
#include "ui/widgets/task.h"

/* An open query holds locks that keep others from changing its tables. */
#define IDLE_SECONDS 30
/* Enough to scroll in. */
#define FIRST_ROWS 200

/* What the other threads work on, one at a time. */
typedef struct
{
  LadleConsoleRequest request;
  LadleQueryMode mode;

  LadleDatabase *database;
  LadleCursor *cursor;
  LadleBatch *batch;
  gssize error_offset;

  /* In place of a cursor, where the server must be heard to the end. */
  LadleRowList *rows;
  gsize n_bytes;
  gboolean is_cut;
} Link;

struct _LadleQuery
{
  GObject parent_instance;

  LadleContext *context; /* the editor's, when the query began */
  LadleEditor *editor;
  char *connection;
  LadleSqlTransaction *transaction; /* or NULL */
  char *sql;
  LadleSchema *parameters;
  LadleValue *values;

  LadleQueryStatus status;
  gboolean wants_all;
  gboolean was_left; /* it was closed while it had more rows that would have fitted */
  Link *link;        /* NULL once it is over */
  GCancellable *cancellable;
  gint64 start_time;
  gsize n_bytes;
  guint idle_source;
};

G_DEFINE_FINAL_TYPE (LadleQuery, ladle_query, G_TYPE_OBJECT)

enum
{
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
free_link_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Link *link = data;

  g_clear_pointer (&link->batch, ladle_batch_unref);
  g_clear_pointer (&link->cursor, ladle_cursor_free);
  g_clear_pointer (&link->database, ladle_database_unref);
  g_clear_pointer (&link->rows, ladle_row_list_free);
  g_free (link);
  g_task_return_boolean (task, TRUE);
}

static void
disconnect (LadleQuery *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_cancellable_cancel (self->cancellable);
  g_task_set_task_data (task, g_steal_pointer (&self->link), NULL);
  ladle_task_run_to_end (task, free_link_in_thread);
}

static gboolean
keep_rows (gpointer data, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  Link *link = data;

  if (batch == NULL && fields->n_fields > 0)
    link->rows = ladle_row_list_new (fields);
  if (batch == NULL || link->rows == NULL)
    return TRUE;
  link->is_cut = link->n_bytes >= ladle_get_memory_budget ();
  if (link->is_cut)
    return TRUE;
  ladle_row_list_append (link->rows, batch);
  link->n_bytes += ladle_batch_get_size (batch);
  return TRUE;
}

static gboolean
open_cursor (Link *link, LadleDatabase *database, GCancellable *cancellable, GError **error)
{
  const LadleConsoleRequest *request = &link->request;

  link->database = ladle_database_ref (database);
  link->cursor = ladle_database_try_query (database, request->sql, request->explains,
                                           request->parameters, request->values, cancellable,
                                           error);
  link->error_offset = ladle_database_get_error_offset (database);
  return link->cursor != NULL && ladle_cursor_next (link->cursor, &link->batch, cancellable, error);
}

static gpointer
start (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  Link *link = data;
  gboolean is_done;

  if (link->mode == LADLE_QUERY_EXECUTE)
    is_done = ladle_console_execute (&link->request, database, cancellable, error);
  else if (!link->request.in_transaction)
    is_done = open_cursor (link, database, cancellable, error);
  else
    {
      is_done = ladle_console_read (&link->request, database, cancellable, error);
      link->error_offset = ladle_database_get_error_offset (database);
    }
  return is_done ? link : NULL;
}

static void
fetch_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Link *link = data;
  GError *error = NULL;

  if (ladle_cursor_next (link->cursor, &link->batch, cancellable, &error))
    g_task_return_pointer (task, link, NULL);
  else
    g_task_return_error (task, error);
}

static void
on_idle (gpointer user_data)
{
  LADLE_QUERY (user_data)->idle_source = 0;
  ladle_query_close (user_data);
}

static LadleQueryState
take_rows (LadleQuery *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  g_autoptr (LadleBatch) batch = g_steal_pointer (&self->link->batch);

  self->status.n_changed = self->link->request.n_changed;
  if (self->link->cursor == NULL)
    {
      self->status.rows = g_steal_pointer (&self->link->rows);
      return self->link->is_cut ? LADLE_QUERY_CLOSED : LADLE_QUERY_ENDED;
    }
  if (self->status.rows == NULL)
    self->status.rows = ladle_row_list_new (ladle_cursor_get_fields (self->link->cursor));
  if (batch == NULL)
    return LADLE_QUERY_ENDED;
  ladle_row_list_append (self->status.rows, batch);
  self->n_bytes += ladle_batch_get_size (batch);
  return self->n_bytes < ladle_get_memory_budget () ? LADLE_QUERY_HAS_MORE : LADLE_QUERY_CLOSED;
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleQuery) self = user_data;
  g_autoptr (GError) error = NULL;
  LadleQueryStatus *status = &self->status;

  if (status->rows == NULL)
    status->microseconds = g_get_monotonic_time () - self->start_time;
  if (g_task_propagate_pointer (G_TASK (result), &error) != NULL)
    status->state = take_rows (self);
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    status->state = LADLE_QUERY_CANCELLED;
  else
    {
      status->state = LADLE_QUERY_FAILED;
      status->problem = g_utf8_make_valid (error->message, -1);
      status->error_offset = self->link->error_offset;
    }
  if (status->state != LADLE_QUERY_HAS_MORE)
    disconnect (self);
  else if (status->rows->n_rows < FIRST_ROWS || self->wants_all)
    ladle_query_fetch_more (self);
  else
    self->idle_source = g_timeout_add_once (IDLE_SECONDS * 1000, on_idle, self);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
ladle_query_fetch_more (LadleQuery *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (LADLE_IS_QUERY (self));

  if (self->status.state != LADLE_QUERY_HAS_MORE)
    return;
  g_clear_handle_id (&self->idle_source, g_source_remove);
  self->status.state = LADLE_QUERY_BUSY;
  task = g_task_new (NULL, self->cancellable, on_answered, g_object_ref (self));
  g_task_set_task_data (task, self->link, NULL);
  ladle_task_run_to_end (task, fetch_in_thread);
}

/* Before the transaction's first statement, a preview has nothing of it to see. */
static LadleConsoleRequest
make_request (LadleQuery *self)
{
  gboolean executes = self->status.mode == LADLE_QUERY_EXECUTE;

  return (LadleConsoleRequest){
    .sql = self->sql,
    .parameters = self->parameters,
    .values = self->values,
    .explains = self->status.mode == LADLE_QUERY_EXPLAIN,
    .in_transaction = self->transaction != NULL
                      && (executes || ladle_sql_transaction_is_open (self->transaction)),
  };
}

static void
send_request (LadleQuery *self)
{
  LadleQueryMode mode = self->status.mode;
  Link *link = self->link = g_new (Link, 1);
  LadleDatabaseWork work = { .func = start, .data = link, .writes = mode == LADLE_QUERY_EXECUTE };

  *link = (Link){ .request = make_request (self), .mode = mode, .error_offset = -1 };
  link->request.take_rows = keep_rows;
  link->request.user_data = link;
  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();
  self->start_time = g_get_monotonic_time ();
  self->status.state = LADLE_QUERY_BUSY;
  if (link->request.in_transaction)
    ladle_sql_transaction_work_async (self->transaction, &work, self->cancellable, on_answered,
                                      g_object_ref (self));
  else
    ladle_database_work_async (self->editor, self->connection, &work, self->cancellable,
                               on_answered, g_object_ref (self));
}

gboolean
ladle_query_can_fetch (LadleQuery *self)
{
  g_return_val_if_fail (LADLE_IS_QUERY (self), FALSE);

  return self->status.state == LADLE_QUERY_HAS_MORE || self->was_left;
}

void
ladle_query_fetch_all (LadleQuery *self)
{
  g_return_if_fail (LADLE_IS_QUERY (self));

  self->wants_all = TRUE;
  if (self->was_left)
    {
      self->was_left = FALSE;
      self->n_bytes = 0;
      g_clear_pointer (&self->status.rows, ladle_row_list_free);
      send_request (self);
    }
  else
    ladle_query_fetch_more (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

typedef struct
{
  LadleQuery *query; /* has what the request points to */
  LadleConsoleRequest request;
  GTask *outcome;
  gboolean is_written;
  GError *failure; /* one that says nothing about the connection */
} Exporting;

static gboolean
export_rows (gpointer export, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  return ladle_export_add (export, fields, batch, error);
}

static gpointer
export_all (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  Exporting *exporting = data;

  if (!ladle_console_read (&exporting->request, database, cancellable, error))
    {
      if (!g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return NULL;
      exporting->failure = g_steal_pointer (error);
    }
  else
    exporting->is_written = ladle_export_finish (exporting->request.user_data, &exporting->failure);
  return exporting;
}

static void
on_exported (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Exporting *exporting = user_data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (exporting->is_written)
    g_task_return_boolean (exporting->outcome, TRUE);
  else if (exporting->failure != NULL)
    g_task_return_error (exporting->outcome, exporting->failure);
  else
    g_task_return_error (exporting->outcome, g_steal_pointer (&error));
  g_object_unref (exporting->outcome);
  g_object_unref (exporting->query);
}

void
ladle_query_export (LadleQuery *self, GTask *outcome)
{
  g_return_if_fail (LADLE_IS_QUERY (self));
  g_return_if_fail (self->status.mode != LADLE_QUERY_EXECUTE);

  Exporting *exporting;
  LadleDatabaseWork work = { .func = export_all };

  if (self->transaction != NULL && ladle_sql_transaction_is_busy (self->transaction))
    {
      g_task_return_new_error (outcome, G_IO_ERROR, G_IO_ERROR_BUSY, "%s",
                               _ ("The transaction is busy"));
      return;
    }
  work.data = exporting = g_new0 (Exporting, 1);
  exporting->query = g_object_ref (self);
  exporting->outcome = g_object_ref (outcome);
  exporting->request = make_request (self);
  exporting->request.take_rows = export_rows;
  exporting->request.user_data = g_task_get_task_data (outcome);
  /* Interrupting the server would end the transaction, so there only the writing stops. */
  if (exporting->request.in_transaction)
    ladle_sql_transaction_work_async (self->transaction, &work, NULL, on_exported, exporting);
  else
    ladle_database_work_async (self->editor, self->connection, &work,
                               g_task_get_cancellable (outcome), on_exported, exporting);
}

void
ladle_query_close (LadleQuery *self)
{
  g_return_if_fail (LADLE_IS_QUERY (self));

  g_clear_handle_id (&self->idle_source, g_source_remove);
  g_cancellable_cancel (self->cancellable);
  if (self->status.state != LADLE_QUERY_HAS_MORE)
    return;
  self->status.state = LADLE_QUERY_CLOSED;
  self->was_left = TRUE;
  disconnect (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

const LadleQueryStatus *
ladle_query_get_status (LadleQuery *self)
{
  g_return_val_if_fail (LADLE_IS_QUERY (self), NULL);

  return &self->status;
}

static void
ladle_query_finalize (GObject *object)
{
  LadleQuery *self = LADLE_QUERY (object);

  g_clear_handle_id (&self->idle_source, g_source_remove);
  if (self->link != NULL)
    disconnect (self);
  g_object_unref (self->cancellable);
  ladle_context_unref (self->context);
  g_clear_pointer (&self->status.rows, ladle_row_list_free);
  g_free (self->status.problem);
  g_object_unref (self->editor);
  g_free (self->connection);
  g_clear_object (&self->transaction);
  g_free (self->sql);
  ladle_schema_unref (self->parameters);
  g_free (self->values);
  G_OBJECT_CLASS (ladle_query_parent_class)->finalize (object);
}

static void
ladle_query_class_init (LadleQueryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_query_finalize;
  signals[CHANGED] = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
ladle_query_init (LadleQuery *self)
{
  self->context = ladle_context_ref (ladle_context_get ());
  self->status.error_offset = -1;
}

LadleQuery *
ladle_query_new (LadleEditor *editor, const char *connection, LadleSqlTransaction *transaction,
                 LadleQueryMode mode, const char *sql, const char *const *typed)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (editor);
  LadleQuery *self = g_object_new (LADLE_TYPE_QUERY, NULL);
  guint n_values = typed != NULL ? g_strv_length ((GStrv) typed) : 0;
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autofree LadleValue *values = g_new (LadleValue, n_values + 1);

  self->parameters = ladle_schema_new ();
  for (guint i = 0; i < n_values; i++)
    {
      LadleField field;

      values[i] = ladle_parse_typed_value (typed[i], arena, &field);
      ladle_schema_add (self->parameters, field);
    }
  self->editor = g_object_ref (editor);
  self->connection = g_strdup (connection);
  g_set_object (&self->transaction, transaction);
  self->sql = g_strdup (sql);
  self->values = ladle_values_dup (values, n_values);
  self->status.mode = mode;

  send_request (self);
  /* A run may need the tables that this has locked. */
  if (mode != LADLE_QUERY_EXECUTE)
    g_signal_connect_object (editor, "release-locks", G_CALLBACK (ladle_query_close), self,
                             G_CONNECT_SWAPPED);
  return self;
}
