/* The transaction that covers a whole run, on one connection to each of its databases.
 *
 * A part of it can be undone alone. A part works behind a savepoint, so on each connection that it
 * uses, all others wait until it has ended. Callers are told apart by their cancellables. Any
 * thread may call these functions. */

#pragma once

#include "db/database.h"

typedef struct _LadleTransaction LadleTransaction;

LadleTransaction *ladle_transaction_new (void);
/* @outer must outlive it. An interrupted call ruins its connection, so the calls of a part answer
 * @cancellable, which stands for @outer, in place of their own. */
LadleTransaction *ladle_transaction_new_part (LadleTransaction *outer, GCancellable *cancellable);
/* Undoes what is not committed. If a part cannot be undone, the whole can no longer commit. */
void ladle_transaction_free (LadleTransaction *self);

/* Returns a new LadleDatabase. */
typedef gpointer (*LadleOpenFunc) (gpointer user_data, GError **error);

/* Returns a reference to the connection known as @key, which @open makes if it is the first to ask.
 * From then on, calls with the cancellable @caller are work of @self. */
LadleDatabase *ladle_transaction_connect (LadleTransaction *self, const char *key,
                                          LadleOpenFunc open, gpointer user_data,
                                          GCancellable *caller, GError **error);

/* The work of a part becomes that of its outer transaction. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_transaction_commit (LadleTransaction *self,
                                                             GError **error);

/* For ladle_database_enter(), which holds @lock once. Waits without it for the turn of @caller, and
 * returns the cancellable that the call must answer. */
GCancellable *ladle_transaction_admit (LadleDatabase *database, GCancellable *caller,
                                       GRecMutex *lock);
