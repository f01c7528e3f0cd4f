#include "ui/results/results.h"

#define RUN_KEY "ladle-run"

enum
{
  PROBLEMS,
  METRICS,
  DATA,
  DEBUGGER,
};

/* A notebook gives all its tabs the same name. */
static void
name_tab (GtkLabel *label)
{
  GtkWidget *tab = gtk_widget_get_parent (GTK_WIDGET (label));

  if (tab != NULL)
    ladle_widget_set_label (tab, gtk_label_get_text (label));
}

static void
count_problems (GtkLabel *label, GParamSpec *pspec, LadleEditor *editor)
{
  guint count = ladle_editor_get_problems (editor)->len;
  g_autofree char *text = count > 0 ? g_strdup_printf (_ ("Problems (%u)"), count)
                                    : g_strdup (_ ("Problems"));

  gtk_label_set_text (label, text);
  name_tab (label);
}

static void
show_run (GtkNotebook *notebook, LadleRunSession *run)
{
  if (ladle_run_session_is_debugging (run))
    gtk_notebook_set_current_page (notebook, DEBUGGER);
  else if (gtk_notebook_get_current_page (notebook) == PROBLEMS
           || gtk_notebook_get_current_page (notebook) == DEBUGGER)
    gtk_notebook_set_current_page (notebook, METRICS);
}

/* A job can be stepped through from any pause, even without the debugger. */
static void
show_stop (GtkNotebook *notebook, GParamSpec *pspec, LadleRunSession *run)
{
  gboolean is_job = ladle_editor_is_job (ladle_run_session_get_editor (run));

  if (ladle_run_session_is_paused (run) && (is_job || ladle_run_session_is_debugging (run)))
    gtk_notebook_set_current_page (notebook, DEBUGGER);
}

/* Not where the selection was made in the metrics themselves. */
static void
show_selection (GtkNotebook *notebook, GParamSpec *pspec, LadleEditor *editor)
{
  LadleRunSession *run = g_object_get_data (G_OBJECT (notebook), RUN_KEY);
  GtkStateFlags state = gtk_widget_get_state_flags (GTK_WIDGET (notebook));

  if (gtk_notebook_get_current_page (notebook) != METRICS || (state & GTK_STATE_FLAG_FOCUS_WITHIN))
    return;
  if (ladle_run_session_get_sampler (run) != NULL
      && ladle_editor_get_selection (editor).step != NULL)
    gtk_notebook_set_current_page (notebook, DATA);
}

void
ladle_results_preview (GtkWidget *results, const char *step)
{
  g_return_if_fail (GTK_IS_NOTEBOOK (results));

  ladle_rows_view_preview (gtk_notebook_get_nth_page (GTK_NOTEBOOK (results), DATA), step);
  gtk_notebook_set_current_page (GTK_NOTEBOOK (results), DATA);
}

GtkWidget *
ladle_results_new (LadleRunSession *run, LadlePreviewSession *preview)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (preview), NULL);

  LadleEditor *editor = ladle_run_session_get_editor (run);
  gboolean is_job = ladle_editor_is_job (editor);
  GtkNotebook *notebook = g_object_new (GTK_TYPE_NOTEBOOK, "show-border", FALSE, "scrollable", TRUE,
                                        "height-request", 120, NULL);
  GtkWidget *problems = gtk_label_new (_ ("Problems"));
  GtkWidget *rows = ladle_rows_view_new (run, preview);
  GtkWidget *debugger = is_job ? ladle_job_debug_view_new (run) : ladle_debug_view_new (run);

  gtk_notebook_append_page (notebook, ladle_problems_view_new (editor), problems);
  if (is_job)
    gtk_notebook_append_page (notebook, ladle_entries_view_new (run),
                              gtk_label_new (_ ("Entries")));
  else
    gtk_notebook_append_page (notebook, ladle_metrics_view_new (run),
                              gtk_label_new (_ ("Metrics")));
  gtk_notebook_append_page (notebook, rows, gtk_label_new (_ ("Data")));
  gtk_widget_set_visible (rows, !is_job);
  gtk_notebook_append_page (notebook, debugger, gtk_label_new (_ ("Debugger")));
  gtk_notebook_append_page (notebook, ladle_log_view_new (run), gtk_label_new (_ ("Log")));
  for (int i = 0; i < gtk_notebook_get_n_pages (notebook); i++)
    name_tab (
        GTK_LABEL (gtk_notebook_get_tab_label (notebook, gtk_notebook_get_nth_page (notebook, i))));
  g_object_set_data_full (G_OBJECT (notebook), RUN_KEY, g_object_ref (run), g_object_unref);

  count_problems (GTK_LABEL (problems), NULL, editor);
  ladle_watch (editor, count_problems, problems, "problems");
  ladle_watch (editor, show_selection, notebook, "selection");
  ladle_connect (run, "started", show_run, notebook);
  ladle_watch (run, show_stop, notebook, "stop", "job-pause");
  return GTK_WIDGET (notebook);
}
