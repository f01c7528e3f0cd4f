#include "ui/model/inspection.h"
#include "job/call.h"
#include "job/result-fields.h"
#include "model/edit.h"
#include "ui/widgets/task.h"

#include "kit/databases/session.h"
#include "storage/location.h"

void
ladle_inspection_free (LadleInspection *self)
{
  g_clear_pointer (&self->input, ladle_schema_unref);
  g_clear_pointer (&self->inputs, g_hash_table_unref);
  g_clear_pointer (&self->output, ladle_schema_unref);
  g_clear_pointer (&self->columns, ladle_schema_unref);

  g_clear_pointer (&self->settings, ladle_settings_free);
  g_clear_pointer (&self->outline, ladle_outline_free);
  g_clear_pointer (&self->sample, ladle_location_unref);
  g_free (self->problem);
  ladle_graph_unref (self->graph);
  ladle_variables_unref (self->variables);
  g_free (self);
}

static void
inspect (LadleInspection *self, GCancellable *cancellable)
{
  const LadleNode *node = self->graph->nodes->pdata[self->node];
  g_autoptr (LadleFieldResolver) resolver = ladle_field_resolver_new (
      self->graph, self->variables, (self->flags & LADLE_INSPECT_CONNECT) != 0, cancellable);
  LadleFieldsContext own = *ladle_field_resolver_get_context (resolver, node);
  const LadleFieldsContext *context = &own;
  g_autoptr (GError) error = NULL;
  const GError *failure;
  GHashTableIter iter;
  gpointer name;
  gpointer fields;

  if (ladle_graph_is_job (self->graph) && ladle_node_calls_file (node))
    self->input = ladle_entry_derive_result_fields (context);
  else
    self->input = ladle_schema_ref (context->input);
  own.input = self->input;
  self->inputs = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, NULL,
                                        (GDestroyNotify) ladle_schema_unref);
  for (g_hash_table_iter_init (&iter, context->inputs);
       g_hash_table_iter_next (&iter, &name, &fields);)
    g_hash_table_insert (self->inputs, name, ladle_schema_ref (fields));
  if (self->flags & LADLE_INSPECT_OUTPUT)
    self->output = ladle_schema_ref (ladle_field_resolver_get_output (resolver, node));
  if (self->flags & LADLE_INSPECT_COLUMNS)
    self->columns = ladle_fields_context_describe_table (context);
  else if (self->flags & LADLE_INSPECT_OUTLINE)
    self->outline = self->table->outliner->load (context, self->sample, &error);
  else if (self->table != NULL)
    self->table->suggest (context, self->settings, self->table, &error);

  failure = error != NULL ? error : ladle_field_resolver_get_error (resolver);
  if (self->problem == NULL && failure != NULL)
    self->problem = g_utf8_make_valid (failure->message, -1);
}

static void
inspect_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  LadleInspection *self = data;

  inspect (self, cancellable);
  g_task_return_pointer (task, self, (GDestroyNotify) ladle_inspection_free);
}

static LadleInspection *
make_inspection (LadleEditor *editor, const char *step, const LadleSettings *settings,
                 LadleInspectFlags flags, const LadleOption *table)
{
  LadleGraph *graph = ladle_editor_get_graph (editor);
  const LadleNode *node = ladle_graph_find_node (graph, step);
  g_autoptr (LadleElement) element = settings != NULL
                                         ? ladle_settings_store (settings, node->element)
                                         : ladle_element_ref (node->element);
  g_autoptr (LadleDocument) document = ladle_edit_replace_step (graph, node, element);

  LadleInspection *self = g_new0 (LadleInspection, 1);

  self->graph = document != graph->document ? ladle_graph_new (document) : ladle_graph_ref (graph);
  self->variables = ladle_variables_ref (ladle_editor_get_variables (editor));
  self->settings = table != NULL ? ladle_settings_copy (settings) : NULL;
  self->node = node->index;
  self->flags = flags;
  self->table = table;
  return self;
}

static void
start (LadleEditor *editor, LadleInspection *self, GCancellable *cancellable,
       GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (editor);
  LadleInspectFlags reading = LADLE_INSPECT_CONNECT | LADLE_INSPECT_COLUMNS | LADLE_INSPECT_OUTLINE;
  gboolean reads_data = (self->flags & reading) || self->table != NULL;
  g_autoptr (GError) error = NULL;

  if (reads_data && !ladle_editor_check_project (editor, &error))
    {
      self->problem = g_strdup (error->message);
      self->flags &= ~reading;
      self->table = NULL;
    }
  g_task_set_task_data (task, self, NULL);
  ladle_task_run (task, inspect_in_thread);
}

void
ladle_inspect_async (LadleEditor *editor, const char *step, const LadleSettings *settings,
                     LadleInspectFlags flags, const LadleOption *table, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));

  start (editor, make_inspection (editor, step, settings, flags, table), cancellable, callback,
         user_data);
}

void
ladle_inspect_sample_async (LadleEditor *editor, const char *step, const LadleSettings *settings,
                            const LadleOption *table, const char *sample, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (settings != NULL);

  LadleInspection *self = make_inspection (editor, step, settings, LADLE_INSPECT_OUTLINE, table);

  if (sample != NULL)
    self->sample = ladle_location_new_local (sample);
  start (editor, self, cancellable, callback, user_data);
}

LadleInspection *
ladle_inspect_finish (GAsyncResult *result)
{
  g_return_val_if_fail (G_IS_TASK (result), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}
