/* Where a field comes from and which steps use it, found on another thread. */

#include "model/lineage.h"
#include "ui/model/editor-private.h"
#include "ui/widgets/task.h"

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  const LadleNode *node;
  char *field;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  ladle_graph_unref (request->graph);
  ladle_variables_unref (request->variables);
  g_free (request->field);
  g_free (request);
}

static void
trace_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (request->graph, request->variables, TRUE, cancellable);

  g_task_return_pointer (
      task, ladle_trace_field (request->graph, resolver, request->node, request->field),
      (GDestroyNotify) g_array_unref);
}

static char *
list_steps (LadleEditor *self, LadleLineageRole role)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < self->lineage->len; i++)
    if (g_array_index (self->lineage, LadleLineage, i).role == role)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              ((LadleNode *) self->graph->nodes->pdata[i])->name);
  if (names->len == 0)
    g_string_append (names, _ ("no step"));
  return g_string_free (names, FALSE);
}

/* NULL if there are none. */
static char *
list_unsure_steps (LadleEditor *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < self->lineage->len; i++)
    if (g_array_index (self->lineage, LadleLineage, i).is_unsure)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              ((LadleNode *) self->graph->nodes->pdata[i])->name);
  return names->len > 0 ? g_strdup (names->str) : NULL;
}

static void
on_traced (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleEditor *self = LADLE_EDITOR (source);
  const Request *request = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  GArray *lineage = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *makers = NULL;
  g_autofree char *users = NULL;
  g_autofree char *unsure = NULL;
  g_autofree char *summary = NULL;

  /* An error of GIO's says only that it was cancelled. */
  if (error != NULL && error->domain != G_IO_ERROR)
    ladle_editor_tell (self, error->message);
  if (lineage == NULL)
    return;
  ladle_editor_set_lineage (self, lineage);
  makers = list_steps (self, LADLE_LINEAGE_MAKES);
  users = list_steps (self, LADLE_LINEAGE_USES);
  unsure = list_unsure_steps (self);
  if (unsure != NULL)
    summary = g_strdup_printf (
        _ ("“%s” comes from %s, and is used by %s. The trace is unsure at %s"), request->field,
        makers, users, unsure);
  else
    summary = g_strdup_printf (_ ("“%s” comes from %s, and is used by %s"), request->field, makers,
                               users);
  ladle_editor_tell (self, summary);
}

void
ladle_editor_trace_field (LadleEditor *self, const char *step, const char *field)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  const LadleNode *node = ladle_graph_find_node (self->graph, step);
  g_autoptr (GTask) task = NULL;
  Request request;

  ladle_editor_set_lineage (self, NULL);
  if (node == NULL || field == NULL)
    return;
  self->tracing = g_cancellable_new ();
  task = g_task_new (self, self->tracing, on_traced, NULL);
  request = (Request){
    .graph = ladle_graph_ref (self->graph),
    .variables = ladle_variables_ref (self->variables),
    .node = node,
    .field = g_strdup (field),
  };
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  ladle_editor_run_task (self, task, trace_in_thread, ladle_task_run);
}

const GArray *
ladle_editor_get_lineage (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->lineage;
}
