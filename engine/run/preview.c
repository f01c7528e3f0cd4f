#include "run/preview.h"

typedef struct
{
  LadleRun *run;
  LadleRowList *rows;
  guint n_wanted;
} Preview;

static void
keep_rows (const char *step, guint copy, LadlePort port, LadleBatch *batch, gpointer user_data)
{
  Preview *self = user_data;
  guint n_rows = MIN (batch->n_rows, self->n_wanted);

  g_autoptr (LadleBatch) first = ladle_batch_slice (batch, 0, n_rows);

  if (self->rows == NULL)
    self->rows = ladle_row_list_new (batch->schema);
  ladle_row_list_append (self->rows, first);
  self->n_wanted -= n_rows;
  if (self->n_wanted == 0)
    ladle_run_stop (self->run);
}

static void
keep_problem (LadleLogLevel level, const char *subject, const char *message, gpointer user_data)
{
  char **problem = user_data;

  if (*problem == NULL)
    *problem = g_strdup (message);
}

static void
stop_run (GCancellable *cancellable, gpointer run)
{
  ladle_run_stop (run);
}

static LadleGraph *
isolate (LadleDocument *document, LadleElement *step)
{
  g_autoptr (LadleElement) root = ladle_element_new ("transformation", NULL);
  g_autoptr (LadleElement) single = ladle_element_with_text (step, "copies", "1");
  g_autoptr (LadleDocument) alone = NULL;

  ladle_element_set_text (&single, "partitioning/method", "none");
  ladle_element_set_text (&single, "GUI/draw", "Y");
  ladle_element_append (&root, g_steal_pointer (&single));
  alone = ladle_document_with_root (document, root);
  return ladle_graph_new (alone);
}

LadleRowList *
ladle_preview_source (LadleDocument *document, LadleElement *step, LadleVariables *variables,
                      guint n_rows, GCancellable *cancellable, char **problem)
{
  g_autoptr (LadleGraph) graph = isolate (document, step);
  g_autoptr (LadleLog) log = ladle_log_new (LADLE_LOG_ERROR, keep_problem, problem, NULL);
  g_autoptr (LadleRun) run = ladle_run_new (graph, variables, log);
  Preview self = { run, NULL, n_rows };
  gulong handler = cancellable != NULL
                       ? g_cancellable_connect (cancellable, G_CALLBACK (stop_run), run, NULL)
                       : 0;

  ladle_run_set_tap (run, keep_rows, &self);
  ladle_run_execute (run);
  g_cancellable_disconnect (cancellable, handler);
  return self.rows;
}
