/* The window's commands for its project: search, Where Used and kettle.properties. */

#include "model/project-settings.h"
#include "ui/dialogs/properties-dialog.h"
#include "ui/model/editor-project.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/search-view.h"
#include "ui/window/window-files.h"
#include "ui/window/window-private.h"

/* It has no title, so the sidebar has no tab for it. */
static LadleSearchView *
show_search (LadleWindow *self)
{
  if (gtk_stack_get_child_by_name (self->sidebar, "search") == NULL)
    gtk_stack_add_named (self->sidebar, g_object_new (LADLE_TYPE_SEARCH_VIEW, NULL), "search");
  ladle_window_show_in_sidebar (self, "search");
  return LADLE_SEARCH_VIEW (gtk_stack_get_child_by_name (self->sidebar, "search"));
}

static void
search (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ladle_search_view_ask (show_search (LADLE_WINDOW (widget)), g_str_equal (name, "win.replace"));
}

static void
show_files (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ladle_window_show_in_sidebar (LADLE_WINDOW (widget), "files");
  gtk_widget_grab_focus (GTK_WIDGET (LADLE_WINDOW (widget)->folder));
}

static void
find_file (GtkWidget *widget, const char *name, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));
  LadleSought sought = { .kind = LADLE_SEEK_FILE, .text = g_file_peek_path (file) };

  if (sought.text != NULL)
    ladle_search_view_find_uses (show_search (LADLE_WINDOW (widget)), &sought);
}

static void
rename_file (GtkWidget *widget, const char *name, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  if (g_file_peek_path (file) != NULL)
    ladle_window_rename_file (LADLE_WINDOW (widget), file);
}

static void
find_table (GtkWidget *widget, const char *name, GVariant *table)
{
  LadleSought sought = { .kind = LADLE_SEEK_TABLE };

  g_variant_get (table, "(&sm&s&s)", &sought.connection, &sought.schema, &sought.text);
  ladle_search_view_find_uses (show_search (LADLE_WINDOW (widget)), &sought);
}

static void
find_named (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleSought sought = {
    .kind = g_str_equal (name, "win.find-variable") ? LADLE_SEEK_VARIABLE : LADLE_SEEK_CONNECTION,
    .text = g_variant_get_string (parameter, NULL),
  };

  ladle_search_view_find_uses (show_search (LADLE_WINDOW (widget)), &sought);
}

static void
load_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  LadleVariables *environment = ladle_variables_load_environment (&error);

  if (environment != NULL)
    g_task_return_pointer (task, environment, (GDestroyNotify) ladle_variables_unref);
  else
    g_task_return_error (task, error);
}

/* In place, since the editors have the same set. A run that has started has a copy. */
static void
assign_variables (LadleVariables *target, LadleVariables *source)
{
  g_auto (GStrv) old_names = ladle_variables_list (target);
  g_auto (GStrv) new_names = ladle_variables_list (source);
  const GStrv lists[] = { old_names, new_names };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (GStrv name = lists[i]; *name != NULL; name++)
      {
        g_autofree char *value = ladle_variables_dup (source, *name);

        ladle_variables_set (target, *name, value);
      }
}

static void
on_environment_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleVariables) environment = g_task_propagate_pointer (G_TASK (result), &error);
  LadleWindow *self = data;

  if (environment == NULL)
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        ladle_ask (GTK_WIDGET (self), _ ("Kettle’s Variables Were Not Loaded"), error->message,
                   NULL);
      return;
    }
  assign_variables (self->environment, environment);
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    ladle_editor_reload_environment (
        ladle_tab_get_editor (adw_tab_view_get_nth_page (self->tabs, i)));
  if (self->shared_editor != NULL)
    ladle_editor_reload_environment (self->shared_editor);
}

static void
reload_environment (LadleWindow *self)
{
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_environment_loaded, self);

  ladle_task_run (task, load_in_thread);
}

static GtkWindow *
make_properties_dialog (LadleWindow *self)
{
  g_autofree char *path = ladle_kettle_file_find ("kettle.properties", G_FILE_TEST_EXISTS);
  g_autoptr (LadleProjectSettings)
      settings = ladle_project_settings_load (NULL, self->environment, NULL);
  g_autoptr (LadleContext) context = NULL;
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = { 0 };

  if (path == NULL)
    path = ladle_kettle_home_build_path ("kettle.properties");
  /* The file may have named another encoding since the window was made. */
  if (settings != NULL)
    {
      context = ladle_project_settings_make_context (settings, self->context);
      scope = ladle_context_enter (context);
    }
  return ladle_properties_dialog_new (GTK_WINDOW (self), path);
}

static void
edit_properties (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleWindow *self = LADLE_WINDOW (widget);

  if (self->properties_dialog == NULL
      || !gtk_widget_get_visible (GTK_WIDGET (self->properties_dialog)))
    {
      g_set_weak_pointer (&self->properties_dialog, make_properties_dialog (self));
      ladle_connect (self->properties_dialog, "file-changed", reload_environment, self);
    }
  gtk_window_present (self->properties_dialog);
}

gboolean
ladle_window_settle_properties (LadleWindow *self)
{
  GtkWindow *dialog = self->properties_dialog;

  if (dialog == NULL || !gtk_widget_get_visible (GTK_WIDGET (dialog))
      || !ladle_properties_dialog_is_modified (LADLE_PROPERTIES_DIALOG (dialog)))
    return TRUE;
  gtk_window_present (dialog);
  gtk_window_close (dialog);
  return FALSE;
}

void
ladle_window_class_install_project (GtkWidgetClass *klass)
{
  ladle_widget_class_add_command (klass, "win.files", "<Control><Shift>o", show_files);
  /* Chinese input methods take Ctrl+Shift+F, and Ctrl+Alt+P, which is Spoon's key. */
  ladle_widget_class_add_command (klass, "win.search", "<Control><Shift>f|<Control><Alt>f", search);
  ladle_widget_class_add_command (klass, "win.replace", "<Control><Shift>h", search);
  ladle_widget_class_add_command (klass, "win.properties", "<Control><Shift>p|<Control><Alt>p",
                                  edit_properties);
  gtk_widget_class_install_action (klass, "win.find-file", "s", find_file);
  gtk_widget_class_install_action (klass, "win.rename-file", "s", rename_file);
  gtk_widget_class_install_action (klass, "win.find-table", "(smss)", find_table);
  gtk_widget_class_install_action (klass, "win.find-connection", "s", find_named);
  gtk_widget_class_install_action (klass, "win.find-variable", "s", find_named);
}
