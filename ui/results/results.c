#include "ui/results/results.h"

static void
count_problems (GtkLabel *label, LadleEditor *editor)
{
  guint count = ladle_editor_get_problems (editor)->len;
  g_autofree char *text = count > 0 ? g_strdup_printf (_ ("Problems (%u)"), count)
                                    : g_strdup (_ ("Problems"));

  gtk_label_set_text (label, text);
}

static void
show_run (GtkNotebook *notebook)
{
  if (gtk_notebook_get_current_page (notebook) == 0)
    gtk_notebook_next_page (notebook);
}

GtkWidget *
ladle_results_new (LadleEditor *editor)
{
  GtkNotebook *notebook = g_object_new (GTK_TYPE_NOTEBOOK, "show-border", FALSE, "height-request",
                                        120, NULL);
  GtkWidget *problems = gtk_label_new (_ ("Problems"));

  gtk_notebook_append_page (notebook, ladle_problems_view_new (editor), problems);
  gtk_notebook_append_page (notebook, ladle_metrics_view_new (editor),
                            gtk_label_new (_ ("Metrics")));
  gtk_notebook_append_page (notebook, ladle_log_view_new (editor), gtk_label_new (_ ("Log")));

  count_problems (GTK_LABEL (problems), editor);
  ladle_connect (editor, "problems-changed", count_problems, problems);
  ladle_connect (editor, "run-started", show_run, notebook);
  return GTK_WIDGET (notebook);
}
