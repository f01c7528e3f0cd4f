/* Runs the SQL that a user types into a tab. Its rows are verbatim: see rows/verbatim.h.
 *
 * A tab's transaction is a connection on which ladle_database_begin() has been called. It outlives
 * an error that ladle_console_survives(). After any other, the connection must be closed. No
 * function here takes NULL for its error. */

#pragma once

#include "db/database.h"

/* It is called once without a @batch, and then for each. */
typedef gboolean (*LadleRowsFunc) (gpointer user_data, const LadleSchema *fields, LadleBatch *batch,
                                   GError **error);

typedef struct
{
  const char *sql;
  /* For each "?" of all the statements, in order. Both may be NULL. */
  const LadleSchema *parameters;
  const LadleValue *values;
  gboolean explains;
  gboolean in_transaction; /* of the tab */
  LadleRowsFunc take_rows;
  gpointer user_data;

  gint64 n_changed; /* is set by executing */
} LadleConsoleRequest;

/* Reads all the rows of a query, and changes nothing. Outside a tab's transaction, the connection
 * is one for a preview, and is closed afterwards. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_console_read (LadleConsoleRequest *self,
                                                       LadleDatabase *database,
                                                       GCancellable *cancellable, GError **error);
/* Runs the statements until one fails. It gives the rows of the last, if that is a SELECT. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_console_execute (LadleConsoleRequest *self,
                                                          LadleDatabase *database,
                                                          GCancellable *cancellable,
                                                          GError **error);

/* Whether the transaction goes on after @error. */
gboolean ladle_console_survives (const GError *error);
/* Whether the server may commit a transaction by itself for a statement of @sql. */
gboolean ladle_console_may_commit (const LadleDialect *dialect, const char *sql);
