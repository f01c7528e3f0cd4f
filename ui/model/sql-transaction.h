/* The transaction of an SQL tab. It begins with the first work, on a connection that it keeps until
 * it ends. Dropping it rolls back.
 *
 * Signals: "changed"; "lost" (an error or a cancellation has rolled back earlier work). */

#pragma once

#include "ui/model/database-task.h"

#define LADLE_TYPE_SQL_TRANSACTION (ladle_sql_transaction_get_type ())
G_DECLARE_FINAL_TYPE (LadleSqlTransaction, ladle_sql_transaction, LADLE, SQL_TRANSACTION, GObject)

LadleSqlTransaction *ladle_sql_transaction_new (LadleEditor *editor, const char *connection);
gboolean ladle_sql_transaction_is_open (LadleSqlTransaction *self);
/* While it is, no other work may start. */
gboolean ladle_sql_transaction_is_busy (LadleSqlTransaction *self);

/* As ladle_database_work_async(), for @work that frees neither its data nor its result. */
void ladle_sql_transaction_work_async (LadleSqlTransaction *self, const LadleDatabaseWork *work,
                                       GCancellable *cancellable, GAsyncReadyCallback callback,
                                       gpointer user_data);
/* Commits or rolls back. It is over even if that fails, which g_task_propagate_pointer() tells. */
void ladle_sql_transaction_end_async (LadleSqlTransaction *self, gboolean commits,
                                      GAsyncReadyCallback callback, gpointer user_data);
