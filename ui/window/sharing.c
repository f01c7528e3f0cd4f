#include "ui/window/sharing.h"

#include "model/portable.h"
#include "ui/model/editor-connections.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/window-files.h"

#define SURVEY_KEY "ladle-survey"
#define MOST_NAMES 10

/* The files that use a shared connection, by what becomes of them. */
typedef struct
{
  LadleEditor *editor;
  char *name;
  LadleProjectFiles *files;
  GPtrArray *open;
  GPtrArray *with_copy;
  GPtrArray *without_copy;
} Survey;

static void
free_survey (gpointer data)
{
  Survey *self = data;

  g_object_unref (self->editor);
  g_free (self->name);
  ladle_project_files_free (self->files);
  g_ptr_array_unref (self->open);
  g_ptr_array_unref (self->with_copy);
  g_ptr_array_unref (self->without_copy);
  g_free (self);
}

/* Of all windows. */
static GPtrArray *
list_editors (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GPtrArray *editors = g_ptr_array_new ();

  for (const GList *item = windows; item != NULL; item = item->next)
    {
      g_autoptr (GPtrArray) pages = NULL;

      if (!LADLE_IS_WINDOW (item->data))
        continue;
      pages = ladle_window_list_pages (item->data);
      for (guint i = 0; i < pages->len; i++)
        g_ptr_array_add (editors, ladle_page_get_editor (pages->pdata[i]));
    }
  return editors;
}

static char *
dup_short_name (const Survey *self, const char *path)
{
  g_autofree char *folder = ladle_path_dup_real (self->files->folder);

  if (g_str_has_prefix (path, folder) && path[strlen (folder)] == '/')
    path += strlen (folder) + 1;
  return g_filename_display_name (path);
}

static void
survey_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Survey *self = data;
  g_autoptr (GPtrArray) paths = ladle_project_files_list (self->files, NULL);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      g_autoptr (LadleDocument) document = NULL;
      g_autoptr (LadleGraph) graph = NULL;

      if (ladle_project_files_find_open (self->files, path) != NULL
          || (document = ladle_project_files_load (self->files, path, NULL, NULL)) == NULL)
        continue;
      graph = ladle_graph_new (document);
      if (!ladle_graph_uses_connection (graph, self->name))
        continue;
      if (ladle_graph_find_connection (graph, self->name) != NULL)
        g_ptr_array_add (self->with_copy, dup_short_name (self, path));
      else
        g_ptr_array_add (self->without_copy, dup_short_name (self, path));
    }
  g_task_return_boolean (task, TRUE);
}

static void
append_files (GString *body, const char *heading, const GPtrArray *names)
{
  if (names->len == 0)
    return;
  g_string_append_printf (body, "\n\n%s", heading);
  for (guint i = 0; i < MIN (names->len, MOST_NAMES); i++)
    g_string_append_printf (body, "\n%s", (char *) names->pdata[i]);
  if (names->len > MOST_NAMES)
    {
      g_string_append_c (body, '\n');
      g_string_append_printf (body, _ ("and %u more"), names->len - MOST_NAMES);
    }
}

static void
on_answered (GObject *question, const char *response)
{
  const Survey *self = g_task_get_task_data (g_object_get_data (question, SURVEY_KEY));
  g_autoptr (GPtrArray) editors = list_editors ();

  if (g_str_equal (response, "stop"))
    ladle_editor_stop_sharing (self->editor, self->name, editors);
}

static void
on_surveyed (GObject *window, GAsyncResult *result, gpointer user_data)
{
  const Survey *self = g_task_get_task_data (G_TASK (result));
  g_autofree char *heading = g_strdup_printf (_ ("Stop Sharing “%s”?"), self->name);
  g_autoptr (GString) body = g_string_new (_ ("It will be removed from shared.xml."));
  gboolean breaks_files = self->without_copy->len > 0;
  GtkWidget *question;

  if (!g_task_propagate_boolean (G_TASK (result), NULL)
      || !gtk_widget_get_visible (GTK_WIDGET (window)))
    return;
  append_files (body, _ ("These files will be left without it:"), self->without_copy);
  append_files (body, _ ("These open files get a copy:"), self->open);
  append_files (body, _ ("These files will use the copy that was saved in them:"), self->with_copy);
  question = ladle_ask (GTK_WIDGET (window), heading, body->str,
                        (LadleAnswer[]){ { .id = "stop",
                                           .label = _ ("_Stop Sharing"),
                                           .appearance = breaks_files ? ADW_RESPONSE_DESTRUCTIVE
                                                                      : ADW_RESPONSE_SUGGESTED },
                                         { 0 } });
  g_object_set_data_full (G_OBJECT (question), SURVEY_KEY, g_object_ref (result), g_object_unref);
  g_signal_connect (question, "response", G_CALLBACK (on_answered), NULL);
}

void
ladle_window_stop_sharing (LadleWindow *self, LadleEditor *editor, const char *name)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));
  g_return_if_fail (LADLE_IS_EDITOR (editor));

  g_autoptr (GTask) task = g_task_new (self, NULL, on_surveyed, NULL);
  g_autoptr (GPtrArray) editors = list_editors ();
  Survey survey = {
    .editor = g_object_ref (editor),
    .name = g_strdup (name),
    .files = ladle_window_dup_project_files (self),
    .open = g_ptr_array_new_with_free_func (g_free),
    .with_copy = g_ptr_array_new_with_free_func (g_free),
    .without_copy = g_ptr_array_new_with_free_func (g_free),
  };

  for (guint i = 0; i < editors->len; i++)
    {
      LadleEditor *other = editors->pdata[i];

      ladle_project_files_add_open (survey.files, ladle_editor_get_document (other), other);
      if (other == editor || ladle_editor_relies_on_shared (other, editor, name))
        g_ptr_array_add (survey.open, ladle_editor_dup_title (other));
    }
  g_task_set_task_data (task, g_memdup2 (&survey, sizeof survey), free_survey);
  ladle_task_run (task, survey_in_thread);
}
