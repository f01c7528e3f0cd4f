/* Loading and saving, off the main thread. */

#include "model/portable.h"
#include "model/shared-connections.h"
#include "ui/model/editor-private.h"
#include "ui/widgets/task.h"

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  GFile *file;
  char *etag;
  char *name;           /* that it gets from the file, or NULL */
  gboolean keeps_bytes; /* it is unedited, and stays where it is */

  LadleDocument *saved;
  char *new_etag;
  char *notice; /* or NULL */
} Saving;

static void
free_saving (gpointer data)
{
  Saving *saving = data;

  ladle_graph_unref (saving->graph);
  ladle_variables_unref (saving->variables);
  g_object_unref (saving->file);
  g_free (saving->etag);
  g_free (saving->name);
  g_clear_pointer (&saving->saved, ladle_document_unref);
  g_free (saving->new_etag);
  g_free (saving->notice);
  g_free (saving);
}

static LadleDocument *
make_portable (Saving *saving)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray)
      shared = ladle_shared_connections_load (saving->graph, saving->variables, &error);
  g_autoptr (GPtrArray) disclosed = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autoptr (LadleDocument) portable = NULL;

  /* The work is saved even so. */
  if (shared == NULL)
    {
      saving->notice = g_strdup (error->message);
      shared = g_ptr_array_new ();
    }
  portable = ladle_edit_make_portable (saving->graph, shared, disclosed);
  if (disclosed->len > 0)
    {
      g_autofree char *names = g_strjoinv (", ", (char **) disclosed->pdata);

      saving->notice = g_strdup_printf (_ ("The file now holds the password of “%s”"), names);
    }
  if (saving->name != NULL)
    return ladle_document_with_name (portable, saving->name);
  return g_steal_pointer (&portable);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Saving *saving = data;
  GError *error = NULL;

  if (saving->keeps_bytes)
    saving->saved = ladle_document_ref (saving->graph->document);
  else
    saving->saved = make_portable (saving);
  if (ladle_document_save (saving->saved, saving->file, saving->etag, &saving->new_etag, NULL,
                           &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
ladle_editor_save_async (LadleEditor *self, GFile *file, gboolean overwrite,
                         GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));
  g_return_if_fail (G_IS_FILE (file));

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  gboolean stays = self->file != NULL && g_file_equal (self->file, file);
  Saving saving = {
    .graph = ladle_graph_ref (self->graph),
    .variables = ladle_variables_ref (self->variables),
    .file = g_object_ref (file),
    .etag = overwrite ? NULL : g_strdup (self->etag),
    .keeps_bytes = stays && !ladle_editor_is_modified (self),
  };

  /* Log tables know a file by its name, so one that stays where it is keeps that. */
  if (!stays && ladle_document_has_default_name (self->graph->document))
    saving.name = ladle_file_dup_document_name (file);
  g_task_set_task_data (task, g_memdup2 (&saving, sizeof saving), free_saving);
  ladle_task_run_to_end (task, save_in_thread);
}

/* What saving added is no undo step, and undoing an edit does not bring the old name back. */
static void
rewrite_history (LadleEditor *self, const Saving *saving)
{
  const LadleDocument *before = saving->graph->document;

  for (guint i = 0; i < self->history->len; i++)
    {
      LadleDocument *version = self->history->pdata[i];

      if (ladle_document_get_root (version) == ladle_document_get_root (before))
        self->history->pdata[i] = ladle_document_ref (saving->saved);
      else if (saving->name != NULL
               && g_strcmp0 (ladle_document_get_name (version), ladle_document_get_name (before))
                      == 0)
        self->history->pdata[i] = ladle_document_with_name (version, saving->name);
      else
        continue;
      ladle_document_unref (version);
    }
}

gboolean
ladle_editor_save_finish (LadleEditor *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);
  g_return_val_if_fail (G_IS_TASK (result), FALSE);

  const Saving *saving = g_task_get_task_data (G_TASK (result));

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return FALSE;
  rewrite_history (self, saving);
  ladle_editor_set_saved (self, saving->saved, saving->file, saving->new_etag);
  if (saving->notice != NULL)
    ladle_editor_tell (self, saving->notice);
  return TRUE;
}

static void
load_in_thread (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  LadleDocument *document = ladle_document_load (file, cancellable, &error);

  if (document != NULL)
    g_task_return_pointer (task, document, (GDestroyNotify) ladle_document_unref);
  else
    g_task_return_error (task, error);
}

void
ladle_document_load_async (GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_return_if_fail (G_IS_FILE (file));

  g_autoptr (GTask) task = g_task_new (file, cancellable, callback, user_data);

  ladle_task_run (task, load_in_thread);
}

LadleDocument *
ladle_document_load_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (G_IS_TASK (result), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
