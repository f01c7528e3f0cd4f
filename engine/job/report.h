/* What one run of an entry, or one round of it, was given and what it did. Any thread may use it.
 */

#pragma once

#include "run/run.h"

typedef struct _LadleReport LadleReport;

LadleReport *ladle_report_new (void);
LadleReport *ladle_report_ref (LadleReport *self);
void ladle_report_unref (LadleReport *self);

/* A log that passes its messages on to @outer. The report keeps the first error and the last lines.
 */
LadleLog *ladle_report_make_log (LadleReport *self, LadleLog *outer);
/* @values goes from names to texts. Passwords, also those among @variables, are left out. */
void ladle_report_set_values (LadleReport *self, GHashTable *values, LadleVariables *variables);
/* Keeps the metrics of a run that has ended. */
void ladle_report_add_run (LadleReport *self, LadleRun *run);
/* Counts the rows of a part that has ended. If that @is_cause, its error becomes this one's. */
void ladle_report_add_part (LadleReport *self, LadleReport *part, gboolean is_cause);

/* These two may be NULL. */
char *ladle_report_dup_values (LadleReport *self);
char *ladle_report_dup_error (LadleReport *self);
char *ladle_report_dup_log (LadleReport *self);
/* Of LadleStepMetrics, without their errors. It is NULL unless a transformation has ended. */
GArray *ladle_report_dup_metrics (LadleReport *self);
/* The rows of the busiest step of each transformation, added up, or -1 if none has ended. */
gint64 ladle_report_count_rows (LadleReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleReport, ladle_report_unref)
