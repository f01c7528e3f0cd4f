#include "ui/results/results.h"

enum
{
  PROBLEMS,
  METRICS,
  DATA,
  DEBUGGER,
};

static void
count_problems (GtkLabel *label, LadleEditor *editor)
{
  guint count = ladle_editor_get_problems (editor)->len;
  g_autofree char *text = count > 0 ? g_strdup_printf (_ ("Problems (%u)"), count)
                                    : g_strdup (_ ("Problems"));

  gtk_label_set_text (label, text);
}

static void
show_run (GtkNotebook *notebook, LadleEditor *editor)
{
  if (ladle_editor_is_debugging (editor))
    gtk_notebook_set_current_page (notebook, DEBUGGER);
  else if (gtk_notebook_get_current_page (notebook) == PROBLEMS
           || gtk_notebook_get_current_page (notebook) == DEBUGGER)
    gtk_notebook_set_current_page (notebook, METRICS);
}

static void
show_stop (GtkNotebook *notebook, LadleEditor *editor)
{
  if ((ladle_editor_is_debugging (editor) || ladle_editor_is_job (editor))
      && ladle_editor_is_paused (editor))
    gtk_notebook_set_current_page (notebook, DEBUGGER);
}

/* Not where the selection was made in the metrics themselves. */
static void
show_selection (GtkNotebook *notebook, LadleEditor *editor)
{
  if (gtk_notebook_get_current_page (notebook) == METRICS
      && ladle_editor_get_sampler (editor) != NULL
      && ladle_editor_get_selection (editor).step != NULL
      && !(gtk_widget_get_state_flags (GTK_WIDGET (notebook)) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_notebook_set_current_page (notebook, DATA);
}

void
ladle_results_preview (GtkWidget *results, const char *step)
{
  ladle_rows_view_preview (gtk_notebook_get_nth_page (GTK_NOTEBOOK (results), DATA), step);
  gtk_notebook_set_current_page (GTK_NOTEBOOK (results), DATA);
}

GtkWidget *
ladle_results_new (LadleEditor *editor)
{
  GtkNotebook *notebook = g_object_new (GTK_TYPE_NOTEBOOK, "show-border", FALSE, "height-request",
                                        120, NULL);
  GtkWidget *problems = gtk_label_new (_ ("Problems"));
  gboolean is_job = ladle_editor_is_job (editor);

  gtk_notebook_append_page (notebook, ladle_problems_view_new (editor), problems);
  gtk_notebook_append_page (notebook,
                            (is_job ? ladle_entries_view_new : ladle_metrics_view_new) (editor),
                            gtk_label_new (is_job ? _ ("Entries") : _ ("Metrics")));
  gtk_notebook_append_page (notebook, ladle_rows_view_new (editor), gtk_label_new (_ ("Data")));
  gtk_widget_set_visible (gtk_notebook_get_nth_page (notebook, DATA), !is_job);
  gtk_notebook_append_page (notebook,
                            (is_job ? ladle_job_debug_view_new : ladle_debug_view_new) (editor),
                            gtk_label_new (_ ("Debugger")));
  gtk_notebook_append_page (notebook, ladle_log_view_new (editor), gtk_label_new (_ ("Log")));

  count_problems (GTK_LABEL (problems), editor);
  ladle_connect (editor, "problems-changed", count_problems, problems);
  ladle_connect (editor, "run-started", show_run, notebook);
  ladle_connect (editor, "stop-changed", show_stop, notebook);
  ladle_connect (editor, "selection-changed", show_selection, notebook);
  return GTK_WIDGET (notebook);
}
