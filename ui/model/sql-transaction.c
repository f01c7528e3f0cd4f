#include "ui/model/sql-transaction.h"
#include "db/console.h"
#include "ui/model/editor-project.h"
#include "ui/widgets/task.h"

struct _LadleSqlTransaction
{
  GObject parent_instance;

  LadleEditor *editor;
  char *connection;
  LadleDatabase *database; /* a turn has it while it is busy */
  gboolean is_open;
  gboolean is_busy;
};

G_DEFINE_FINAL_TYPE (LadleSqlTransaction, ladle_sql_transaction, G_TYPE_OBJECT)

enum
{
  CHANGED,
  LOST,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* One piece of work. */
typedef struct
{
  LadleDatabaseWork work;
  gboolean is_last;
  LadleDatabase *database; /* NULL before it has connected, and once the transaction is over */
  gpointer result;
  GError *error;
} Turn;

static gpointer
take_turn (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  Turn *turn = data;
  gboolean was_open = turn->database != NULL;
  gboolean goes_on;

  if (!was_open)
    turn->database = ladle_database_ref (database);
  if (ladle_database_begin (database, cancellable, &turn->error))
    turn->result = turn->work.func (database, turn->work.data, cancellable, &turn->error);
  goes_on = turn->result != NULL || ladle_console_survives (turn->error);
  if (turn->is_last || !goes_on || g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&turn->database, ladle_database_unref);
  /* What was done just before the cancellation is gone too. */
  if (turn->result != NULL && !turn->is_last && turn->database == NULL)
    {
      turn->result = NULL;
      g_cancellable_set_error_if_cancelled (cancellable, &turn->error);
    }
  return turn;
}

static void
take_turn_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Turn *turn = data;

  g_task_return_pointer (task, take_turn (turn->database, turn, cancellable, NULL), NULL);
}

static void
on_turn_over (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  LadleSqlTransaction *self = g_task_get_source_object (task);
  Turn *turn = g_task_get_task_data (task);
  gboolean is_lost = self->is_open && turn->database == NULL && !turn->is_last;

  /* Without either, it never connected. */
  if (turn->result == NULL && turn->error == NULL)
    g_task_propagate_pointer (G_TASK (result), &turn->error);
  self->database = turn->database;
  self->is_open = self->database != NULL;
  self->is_busy = FALSE;
  g_signal_emit (self, signals[CHANGED], 0);
  if (is_lost)
    g_signal_emit (self, signals[LOST], 0);
  if (turn->result != NULL)
    g_task_return_pointer (task, turn->result, NULL);
  else
    g_task_return_error (task, turn->error);
}

static void
start_turn (LadleSqlTransaction *self, const Turn *model, GCancellable *cancellable,
            GAsyncReadyCallback callback, gpointer user_data)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self->editor);
  GTask *task = g_task_new (self, NULL, callback, user_data);
  Turn *turn = g_memdup2 (model, sizeof *model);

  g_task_set_task_data (task, turn, g_free);
  turn->database = g_steal_pointer (&self->database);
  self->is_busy = TRUE;
  if (turn->database == NULL)
    ladle_database_work_async (
        self->editor, self->connection,
        &(LadleDatabaseWork){ .func = take_turn, .data = turn, .writes = TRUE }, cancellable,
        on_turn_over, task);
  else
    {
      g_autoptr (GTask) inner = g_task_new (NULL, cancellable, on_turn_over, task);

      g_task_set_task_data (inner, turn, NULL);
      ladle_task_run_to_end (inner, take_turn_in_thread);
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

void
ladle_sql_transaction_work_async (LadleSqlTransaction *self, const LadleDatabaseWork *work,
                                  GCancellable *cancellable, GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_return_if_fail (LADLE_IS_SQL_TRANSACTION (self));
  g_return_if_fail (!self->is_busy);

  start_turn (self, &(Turn){ .work = *work }, cancellable, callback, user_data);
}

static gpointer
commit (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  return ladle_database_commit (database, cancellable, error) ? data : NULL;
}

static gpointer
roll_back (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  return ladle_database_roll_back (database, cancellable, error) ? data : NULL;
}

void
ladle_sql_transaction_end_async (LadleSqlTransaction *self, gboolean commits,
                                 GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (LADLE_IS_SQL_TRANSACTION (self));
  g_return_if_fail (self->is_open && !self->is_busy);

  start_turn (
      self,
      &(Turn){ .work = { .func = commits ? commit : roll_back, .data = self }, .is_last = TRUE },
      NULL, callback, user_data);
}

gboolean
ladle_sql_transaction_is_open (LadleSqlTransaction *self)
{
  g_return_val_if_fail (LADLE_IS_SQL_TRANSACTION (self), FALSE);

  return self->is_open;
}

gboolean
ladle_sql_transaction_is_busy (LadleSqlTransaction *self)
{
  g_return_val_if_fail (LADLE_IS_SQL_TRANSACTION (self), FALSE);

  return self->is_busy;
}

static void
disconnect_in_thread (GTask *task, gpointer source, gpointer database, GCancellable *cancellable)
{
  ladle_database_unref (database);
  g_task_return_boolean (task, TRUE);
}

static void
ladle_sql_transaction_finalize (GObject *object)
{
  LadleSqlTransaction *self = LADLE_SQL_TRANSACTION (object);

  if (self->database != NULL)
    {
      g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

      g_task_set_task_data (task, self->database, NULL);
      ladle_task_run_to_end (task, disconnect_in_thread);
    }
  g_object_unref (self->editor);
  g_free (self->connection);
  G_OBJECT_CLASS (ladle_sql_transaction_parent_class)->finalize (object);
}

static void
ladle_sql_transaction_class_init (LadleSqlTransactionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_sql_transaction_finalize;
  signals[CHANGED] = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  signals[LOST] = g_signal_new ("lost", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ladle_sql_transaction_init (LadleSqlTransaction *self)
{
}

LadleSqlTransaction *
ladle_sql_transaction_new (LadleEditor *editor, const char *connection)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  LadleSqlTransaction *self = g_object_new (LADLE_TYPE_SQL_TRANSACTION, NULL);

  self->editor = g_object_ref (editor);
  self->connection = g_strdup (connection);
  return self;
}
