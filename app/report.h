/* What ladle-pan writes for other programs. */

#pragma once

#include "debug/previewer.h"

/* Writes the outcome and the final counters of @run as JSON. */
gboolean ladle_write_report (const char *location, LadleRun *run, LadleRunOutcome outcome,
                             gint64 microseconds, GError **error);
/* Prints @rows as CSV with a header on standard output. */
gboolean ladle_print_rows (const LadleRowList *rows, GError **error);
