/* What lies under the canvas: the metrics and log of a run, and the problems of the file.
 *
 * Choosing a problem activates "page.edit-step" on an ancestor. */

#pragma once

#include "ui/grid/widgets.h"
#include "ui/model/editor.h"

/* A GtkNotebook of the three. */
GtkWidget *ladle_results_new (LadleEditor *editor);

GtkWidget *ladle_metrics_view_new (LadleEditor *editor);
GtkWidget *ladle_log_view_new (LadleEditor *editor);
GtkWidget *ladle_problems_view_new (LadleEditor *editor);
