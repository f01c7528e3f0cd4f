/* A run's log and progress, on the terminal and in a file. */

#pragma once

#include "run/run.h"

/* If it @spares_output, all of it goes to standard error. */
LadleLog *ladle_console_log_new (LadleLogLevel level, gboolean spares_output);
/* From now on, the log is appended to @path too. */
gboolean ladle_console_open_file (const char *path, GError **error);

/* Executes @run. SIGINT and SIGTERM stop it, and set @interrupted. On a terminal, a line shows
 * its progress. */
LadleRunOutcome ladle_console_execute (LadleRun *run, LadleLog *log, const char *subject,
                                       gboolean *interrupted);
