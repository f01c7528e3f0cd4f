/* What lies under the canvas: the problems of the file, and the metrics, rows and log of a run.
 *
 * Its views activate "page.*" and "win.*" on their ancestors. */

#pragma once

#include "ui/model/preview-session.h"
#include "ui/widgets/widgets.h"

/* A GtkNotebook of the views. */
GtkWidget *ladle_results_new (LadleRunSession *run, LadlePreviewSession *preview);
/* Previews @step, and shows its rows. */
void ladle_results_preview (GtkWidget *results, const char *step);

GtkWidget *ladle_metrics_view_new (LadleRunSession *run);
/* Of a run that has ended. It takes over @metrics. */
GtkWidget *ladle_metrics_grid_new (GArray *metrics);
GtkWidget *ladle_log_view_new (LadleRunSession *run);
GtkWidget *ladle_problems_view_new (LadleEditor *editor);
GtkWidget *ladle_debug_view_new (LadleRunSession *run);
GtkWidget *ladle_rows_view_new (LadleRunSession *run, LadlePreviewSession *preview);
void ladle_rows_view_preview (GtkWidget *view, const char *step);
GtkWidget *ladle_entries_view_new (LadleRunSession *run);
GtkWidget *ladle_job_debug_view_new (LadleRunSession *run);

typedef struct
{
  const char *icon;
  const char *label;
  const char *action;
} LadleDebugButton;

/* The top of both debug views. @buttons ends with an empty one. */
GtkWidget *ladle_debug_bar_new (LadleRunSession *run, const LadleDebugButton *buttons,
                                GtkStack *stack, GtkLabel **status);
