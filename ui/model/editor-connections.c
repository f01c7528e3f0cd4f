/* The connections that an editor can use: its file's own, and the shared ones. */

#include "ui/model/editor-connections.h"

#include "base/password.h"
#include "model/edit.h"
#include "model/portable.h"
#include "model/shared-connections.h"
#include "ui/model/editor-private.h"
#include "ui/widgets/task.h"

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  char *name; /* of the shared one to change, or NULL only to load them */
  LadleElement *connection;
} Request;

/* All editors, each of which must hear of a change that another makes. */
static GList *readers;
/* Of LadleForeignConnection, from the saved files that have been closed, the latest first. */
static GList *left_behind;

static void
free_request (gpointer data)
{
  Request *request = data;

  ladle_graph_unref (request->graph);
  ladle_variables_unref (request->variables);
  g_free (request->name);
  g_clear_pointer (&request->connection, ladle_element_unref);
  g_free (request);
}

static void
exchange_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  /* All editors share the file, and a change reads it before it writes it. */
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Request *request = data;
  GError *error = NULL;
  GPtrArray *shared = NULL;

  if (request->name == NULL
      || ladle_shared_connections_store (request->graph, request->variables, request->name,
                                         request->connection, &error))
    shared = ladle_shared_connections_load (request->graph, request->variables, &error);
  if (shared != NULL)
    g_task_return_pointer (task, shared, (GDestroyNotify) g_ptr_array_unref);
  else
    g_task_return_error (task, error);
}

/* FALSE if either is NULL. */
static gboolean
are_alike (const LadleElement *a, const LadleElement *b)
{
  g_autofree char *first = a != NULL ? ladle_element_to_string (a) : NULL;
  g_autofree char *second = b != NULL ? ladle_element_to_string (b) : NULL;

  return first != NULL && g_strcmp0 (first, second) == 0;
}

/* Keeps the elements that are as they were, by which listings are remembered. */
static void
keep_unchanged (GPtrArray *shared, const GPtrArray *old)
{
  for (guint i = 0; i < shared->len; i++)
    {
      LadleElement *before = ladle_connections_find (
          old, ladle_element_get_text (shared->pdata[i], "name"));

      if (are_alike (before, shared->pdata[i]))
        ladle_element_update ((LadleElement **) &shared->pdata[i], ladle_element_ref (before));
    }
}

static void
on_exchanged (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleEditor *self = LADLE_EDITOR (source);
  g_autoptr (GError) error = NULL;
  const Request *request = g_task_get_task_data (G_TASK (result));
  GPtrArray *shared = g_task_propagate_pointer (G_TASK (result), &error);

  if (shared == NULL)
    {
      ladle_editor_tell (self, error->message);
      return;
    }
  keep_unchanged (shared, self->shared_connections);
  g_ptr_array_unref (self->shared_connections);
  self->shared_connections = shared;
  ladle_editor_emit_catalog_changed (self);
  for (const GList *item = readers; item != NULL && request->name != NULL; item = item->next)
    if (item->data != self)
      ladle_editor_load_shared_connections (item->data);
}

static void
exchange (LadleEditor *self, const char *name, LadleElement *connection)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);
  g_autoptr (GTask) task = g_task_new (self, NULL, on_exchanged, NULL);
  Request request = {
    .graph = ladle_graph_ref (self->graph),
    .variables = ladle_variables_ref (self->variables),
    .name = g_strdup (name),
    .connection = connection != NULL ? ladle_element_ref (connection) : NULL,
  };

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  ladle_task_run_to_end (task, exchange_in_thread);
}

static LadleForeignConnection *
make_foreign (LadleElement *connection, LadleContext *context, const char *title)
{
  LadleForeignConnection foreign = {
    .connection = ladle_element_ref (connection),
    .context = ladle_context_ref (context),
    .title = g_strdup (title),
  };

  return g_memdup2 (&foreign, sizeof foreign);
}

static void
free_foreign (gpointer data)
{
  LadleForeignConnection *foreign = data;

  ladle_element_unref (foreign->connection);
  ladle_context_unref (foreign->context);
  g_free (foreign->title);
  g_free (foreign);
}

static gboolean
has_name (gconstpointer foreign, gconstpointer name)
{
  return ladle_names_equal (
      ladle_element_get_text (((const LadleForeignConnection *) foreign)->connection, "name"),
      name);
}

static void
leave_behind (LadleForeignConnection *foreign)
{
  for (GList *item = left_behind; item != NULL; item = item->next)
    if (has_name (item->data, ladle_element_get_text (foreign->connection, "name")))
      {
        free_foreign (item->data);
        left_behind = g_list_delete_link (left_behind, item);
        break;
      }
  left_behind = g_list_prepend (left_behind, foreign);
}

static void
forget_reader (gpointer unused, GObject *object)
{
  LadleEditor *editor = (LadleEditor *) object;
  g_autofree char *title = ladle_editor_dup_title (editor);

  readers = g_list_remove (readers, editor);
  if (editor->file == NULL || ladle_editor_is_modified (editor))
    return;
  for (guint i = 0; i < editor->graph->connections->len; i++)
    if (ladle_element_get_text (editor->graph->connections->pdata[i], "name") != NULL)
      leave_behind (make_foreign (editor->graph->connections->pdata[i], editor->context, title));
}

static void
offer_foreign (LadleEditor *self, GPtrArray *found, const LadleForeignConnection *foreign)
{
  const char *name = ladle_element_get_text (foreign->connection, "name");

  if (name != NULL && ladle_editor_find_connection (self, name) == NULL
      && !g_ptr_array_find_with_equal_func (found, name, has_name, NULL))
    g_ptr_array_add (found, make_foreign (foreign->connection, foreign->context, foreign->title));
}

GPtrArray *
ladle_editor_list_foreign_connections (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  GPtrArray *found = g_ptr_array_new_with_free_func (free_foreign);

  for (const GList *item = readers; item != NULL; item = item->next)
    {
      LadleEditor *other = item->data;
      g_autofree char *title = ladle_editor_dup_title (other);

      for (guint i = 0; i < other->graph->connections->len; i++)
        offer_foreign (self, found,
                       &(LadleForeignConnection){ .connection = other->graph->connections->pdata[i],
                                                  .context = other->context,
                                                  .title = title });
    }
  for (const GList *item = left_behind; item != NULL; item = item->next)
    offer_foreign (self, found, item->data);
  return found;
}

static char *
dup_password (const LadleForeignConnection *foreign)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (foreign->context);

  return ladle_password_decode (ladle_element_get_text (foreign->connection, "password"));
}

/* Each project may have its own seed for passwords. */
LadleElement *
ladle_editor_copy_foreign_connection (LadleEditor *self, const char *name)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);
  g_autoptr (GPtrArray) found = ladle_editor_list_foreign_connections (self);
  const LadleForeignConnection *foreign;
  g_autofree char *password = NULL;
  g_autofree char *obscured = NULL;
  guint index;

  if (name == NULL || !g_ptr_array_find_with_equal_func (found, name, has_name, &index))
    return NULL;
  foreign = found->pdata[index];
  password = dup_password (foreign);
  if (password == NULL)
    return ladle_element_ref (foreign->connection);
  obscured = ladle_password_encode (password);
  return ladle_element_with_text (foreign->connection, "password", obscured);
}

void
ladle_editor_load_shared_connections (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (g_list_find (readers, self) == NULL)
    {
      readers = g_list_prepend (readers, self);
      g_object_weak_ref (G_OBJECT (self), forget_reader, NULL);
    }
  exchange (self, NULL, NULL);
}

gboolean
ladle_editor_is_shared (LadleEditor *self, const char *name)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  return ladle_connections_find (self->shared_connections, name) != NULL;
}

LadleElement *
ladle_editor_find_connection (LadleEditor *self, const char *name)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  LadleElement *shared = ladle_connections_find (self->shared_connections, name);

  if (shared != NULL)
    return shared;
  return ladle_connections_find (self->graph->connections, name);
}

GPtrArray *
ladle_editor_list_connections (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  const GPtrArray *sources[] = { self->graph->connections, self->shared_connections };
  GPtrArray *connections = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    for (guint j = 0; j < sources[i]->len; j++)
      {
        LadleElement *connection = ladle_editor_find_connection (
            self, ladle_element_get_text (sources[i]->pdata[j], "name"));

        if (connection != NULL && !g_ptr_array_find (connections, connection, NULL))
          g_ptr_array_add (connections, connection);
      }
  return connections;
}

void
ladle_editor_set_connection (LadleEditor *self, const char *name, LadleElement *connection,
                             gboolean shares)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  LadleElement *own = ladle_graph_find_connection (self->graph, name);
  gboolean is_renamed = connection != NULL
                        && g_strcmp0 (ladle_element_get_text (connection, "name"), name) != 0;

  /* The steps follow a shared one to its new name, though the file has no copy of it yet. */
  if (own == NULL && is_renamed && ladle_graph_uses_connection (self->graph, name))
    own = ladle_connections_find (self->shared_connections, name);
  if (shares || ladle_editor_is_shared (self, name))
    exchange (self, name, shares ? connection : NULL);
  if (own != NULL || (!shares && connection != NULL))
    ladle_editor_apply (self, ladle_edit_set_connection (self->graph, own, connection));
}

static void
keep_copy (LadleEditor *self, LadleElement *shared)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);

  ladle_editor_apply (self, ladle_edit_copy_shared_connection (self->graph, shared));
}

gboolean
ladle_editor_relies_on_shared (LadleEditor *self, LadleEditor *other, const char *name)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  /* Another project may have its own file of shared objects. */
  return are_alike (ladle_connections_find (self->shared_connections, name),
                    ladle_connections_find (other->shared_connections, name))
         && ladle_graph_uses_connection (self->graph, name);
}

void
ladle_editor_stop_sharing (LadleEditor *self, const char *name, const GPtrArray *editors)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  LadleElement *shared = ladle_connections_find (self->shared_connections, name);

  if (shared == NULL)
    return;
  for (guint i = 0; i < editors->len; i++)
    if (ladle_editor_relies_on_shared (editors->pdata[i], self, name))
      keep_copy (editors->pdata[i], shared);
  keep_copy (self, shared);
  exchange (self, name, NULL);
}

void
ladle_editor_duplicate_connection (LadleEditor *self, const char *name)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  LadleElement *original = ladle_editor_find_connection (self, name);
  g_autofree char *free_name = g_strdup (name);
  g_autoptr (LadleElement) copy = NULL;

  if (original == NULL)
    return;
  for (guint number = 2; ladle_editor_find_connection (self, free_name) != NULL; number++)
    {
      g_free (free_name);
      free_name = g_strdup_printf ("%s %u", name, number);
    }
  copy = ladle_element_with_text (original, "name", free_name);
  ladle_editor_set_connection (self, free_name, copy, ladle_editor_is_shared (self, name));
}
