/* The SQL that runs on connecting, for a connection that must change nothing. */

#pragma once

#include "db/database.h"

/* Runs the statements of @sql that set up the session, and leaves out those that write. A query or
 * a call may do both, so it runs where what it writes is refused or never committed. @sql may be
 * NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_rehearse_script (LadleDatabase *self,
                                                                   const char *sql,
                                                                   GCancellable *cancellable,
                                                                   GError **error);
