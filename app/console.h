/* A run's log and progress, on the terminal and in a file. */

#pragma once

#include "run/run.h"

/* If it @spares_output, all of it goes to standard error. */
LadleLog *ladle_console_log_new (LadleLogLevel level, gboolean spares_output);
/* From now on, the log is appended to @path too. */
gboolean ladle_console_open_file (const char *path, GError **error);

/* Returns what @work gives. SIGINT and SIGTERM cancel @cancellable. If the work is a @run, they
 * stop that, and on a terminal a line shows its progress. */
int ladle_console_execute (int (*work) (gpointer data), gpointer data, LadleRun *run,
                           GCancellable *cancellable, LadleLog *log, const char *subject);
