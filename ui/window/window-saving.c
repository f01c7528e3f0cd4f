/* Saving several files in turn: all of them, or those that a run is about to read from disk. */

#include "job/called-files.h"
#include "ui/model/editor-project.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/page-private.h"
#include "ui/window/window-files.h"

/* The window has at most one of these, and a new one ends the last. */
#define SAVING_KEY "ladle-saving"

typedef struct
{
  LadleWindow *window;
  GPtrArray *unsaved; /* of LadlePage */
  gulong handler;     /* on the first of them, while that is being saved */
  LadlePage *runner;  /* or NULL */
  LadlePageFunc start;
  GCancellable *cancellable;
} Saving;

typedef struct
{
  LadleProjectFiles *files;
  LadleDocument *document;
  LadleVariables *variables;
} Tracing;

static void
free_saving (gpointer data)
{
  Saving *self = data;

  if (self->handler != 0)
    g_signal_handlers_disconnect_by_data (self->unsaved->pdata[0], self);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_ptr_array_unref (self->unsaved);
  g_clear_object (&self->runner);
  g_free (self);
}

static Saving *
begin_saving (LadleWindow *window)
{
  Saving *self = g_new0 (Saving, 1);

  self->window = window;
  self->unsaved = ladle_window_list_pages (window);
  self->cancellable = g_cancellable_new ();
  for (guint i = self->unsaved->len; i > 0; i--)
    if (!ladle_page_has_changes (self->unsaved->pdata[i - 1]))
      g_ptr_array_remove_index (self->unsaved, i - 1);
  g_object_set_data_full (G_OBJECT (window), SAVING_KEY, self, free_saving);
  return self;
}

static gboolean
is_open (LadlePage *page)
{
  return gtk_widget_get_root (GTK_WIDGET (page)) != NULL;
}

static void
end_saving (Saving *self, gboolean may_run)
{
  g_autoptr (LadlePage) runner = g_steal_pointer (&self->runner);
  LadlePageFunc start = self->start;

  g_object_set_data (G_OBJECT (self->window), SAVING_KEY, NULL);
  if (may_run && runner != NULL && is_open (runner))
    start (runner);
}

static void save_next (Saving *self);

static void
on_save_ended (Saving *self, gboolean is_saved, LadlePage *page)
{
  g_clear_signal_handler (&self->handler, page);
  if (is_saved)
    {
      g_ptr_array_remove (self->unsaved, page);
      save_next (self);
      return;
    }
  ladle_window_select_page (self->window, page);
  end_saving (self, FALSE);
}

static void
save_next (Saving *self)
{
  LadlePage *page;

  while (self->unsaved->len > 0 && !is_open (self->unsaved->pdata[0]))
    g_ptr_array_remove_index (self->unsaved, 0);
  if (self->unsaved->len == 0)
    {
      end_saving (self, TRUE);
      return;
    }
  page = self->unsaved->pdata[0];
  /* The user must see which file the chooser is for. */
  if (ladle_editor_get_file (ladle_page_get_editor (page)) == NULL)
    ladle_window_select_page (self->window, page);
  self->handler = g_signal_connect_swapped (page, "save-ended", G_CALLBACK (on_save_ended), self);
  ladle_page_save (page);
}

void
ladle_window_save_all (LadleWindow *self)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));

  save_next (begin_saving (self));
}

static void
on_answered (LadleWindow *window, const char *response)
{
  Saving *self = g_object_get_data (G_OBJECT (window), SAVING_KEY);

  if (self == NULL)
    return;
  if (g_str_equal (response, "save"))
    save_next (self);
  else
    end_saving (self, g_str_equal (response, "run"));
}

static void
offer_saving (Saving *self)
{

  g_autoptr (GString) body = g_string_new (
      _ ("A run reads the files that it calls from disk. These have changes that are not saved:"));
  const LadleAnswer answers[] = {
    { .id = "run", .label = _ ("Run _Without Saving") },
    { .id = "save", .label = _ ("_Save and Run"), .appearance = ADW_RESPONSE_SUGGESTED },
    { 0 },
  };

  g_string_append_c (body, '\n');
  for (guint i = 0; i < self->unsaved->len; i++)
    {
      g_autofree char *name = ladle_window_dup_tab_name (
          self->window, ladle_page_get_editor (self->unsaved->pdata[i]));

      g_string_append_printf (body, "\n%s", name);
    }
  ladle_connect (
      ladle_ask (GTK_WIDGET (self->window), _ ("Save the Called Files?"), body->str, answers),
      "response", on_answered, self->window);
}

static void
free_tracing (gpointer data)
{
  Tracing *self = data;

  ladle_project_files_free (self->files);
  ladle_document_unref (self->document);
  ladle_variables_unref (self->variables);
  g_free (self);
}

/* Returns the set of the editors whose files are called. */
static void
trace_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Tracing *self = data;
  g_autoptr (GHashTable) called = ladle_project_files_find_called (self->files, self->document,
                                                                   self->variables, cancellable);
  GHashTable *editors = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->files->open->len; i++)
    {
      const LadleOpenFile *open = self->files->open->pdata[i];

      if (open->path != NULL && g_hash_table_contains (called, open->path))
        g_hash_table_add (editors, (gpointer) open->owner);
    }
  g_task_return_pointer (task, editors, (GDestroyNotify) g_hash_table_unref);
}

static void
on_traced (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GHashTable) called = g_task_propagate_pointer (G_TASK (result), NULL);
  Saving *self = data;

  if (called == NULL)
    return;
  for (guint i = self->unsaved->len; i > 0; i--)
    if (!g_hash_table_contains (called, ladle_page_get_editor (self->unsaved->pdata[i - 1])))
      g_ptr_array_remove_index (self->unsaved, i - 1);
  if (self->unsaved->len > 0 && is_open (self->runner))
    offer_saving (self);
  else
    end_saving (self, TRUE);
}

void
ladle_window_prepare_run (LadleWindow *self, LadlePage *page, LadlePageFunc start)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));
  g_return_if_fail (LADLE_IS_PAGE (page));

  LadleEditor *editor = ladle_page_get_editor (page);
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = { 0 };
  g_autoptr (GTask) task = NULL;
  Saving *saving = begin_saving (self);
  Tracing tracing;

  saving->runner = g_object_ref (page);
  saving->start = start;
  g_ptr_array_remove (saving->unsaved, page);
  if (saving->unsaved->len == 0)
    {
      end_saving (saving, TRUE);
      return;
    }
  scope = ladle_editor_enter_context (editor);
  tracing = (Tracing){
    .files = ladle_window_dup_project_files (self),
    .document = ladle_document_ref (ladle_editor_get_document (editor)),
    .variables = ladle_run_session_dup_variables (ladle_page_get_run (page)),
  };
  task = g_task_new (NULL, saving->cancellable, on_traced, saving);
  g_task_set_task_data (task, g_memdup2 (&tracing, sizeof tracing), free_tracing);
  ladle_task_run (task, trace_in_thread);
}
