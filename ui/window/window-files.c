/* Finding and naming the open files. */

#include "ui/window/window-files.h"

#include "ui/model/shared-editor.h"
#include "ui/window/window-private.h"

GPtrArray *
ladle_window_list_pages (LadleWindow *self)
{
  GPtrArray *pages = g_ptr_array_new_with_free_func (g_object_unref);

  for (int i = 0; self->tabs != NULL && i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      GtkWidget *child = adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, i));

      if (LADLE_IS_PAGE (child))
        g_ptr_array_add (pages, g_object_ref (child));
    }
  return pages;
}

void
ladle_window_select_page (LadleWindow *self, LadlePage *page)
{
  adw_tab_view_set_selected_page (self->tabs,
                                  adw_tab_view_get_page (self->tabs, GTK_WIDGET (page)));
}

static const char *
get_path (LadleEditor *editor)
{
  GFile *file = ladle_editor_get_file (editor);

  return file != NULL ? g_file_peek_path (file) : NULL;
}

LadleProjectFiles *
ladle_window_dup_project_files (LadleWindow *self)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self);
  GFile *folder = ladle_folder_view_get_folder (self->folder);
  LadleProjectFiles *files = ladle_project_files_new (
      folder != NULL ? g_file_peek_path (folder) : NULL, self->environment);

  for (guint i = 0; i < pages->len; i++)
    {
      LadleEditor *editor = ladle_page_get_editor (pages->pdata[i]);

      ladle_project_files_add_open (files, ladle_editor_get_document (editor), editor);
    }
  return files;
}

LadlePage *
ladle_window_find_page (LadleWindow *self, const char *path, gconstpointer owner)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self);

  for (guint i = 0; i < pages->len; i++)
    {
      LadleEditor *editor = ladle_page_get_editor (pages->pdata[i]);
      g_autofree char *real = get_path (editor) != NULL ? ladle_path_dup_real (get_path (editor))
                                                        : NULL;

      if (path != NULL ? g_strcmp0 (real, path) == 0 : editor == owner)
        return pages->pdata[i];
    }
  return NULL;
}

/* The shortest ending of @path, from a slash on, that @other does not have. */
static const char *
find_own_ending (const char *path, const char *other)
{
  const char *ending = strrchr (path, '/');

  while (ending > path && g_str_has_suffix (other, ending))
    ending = g_strrstr_len (path, ending - path, "/");
  return ending;
}

char *
ladle_window_dup_tab_name (LadleWindow *self, LadleEditor *editor)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self);
  const char *path = get_path (editor);
  const char *ending;

  if (path == NULL)
    return ladle_editor_dup_title (editor);
  ending = strrchr (path, '/');
  for (guint i = 0; i < pages->len; i++)
    {
      const char *other = get_path (ladle_page_get_editor (pages->pdata[i]));

      if (other != NULL && !g_str_equal (other, path))
        ending = MIN (ending, find_own_ending (path, other));
    }
  return g_filename_display_name (ending + 1);
}

LadlePage *
ladle_window_find_running_page (LadleWindow *self)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self);

  for (guint i = 0; i < pages->len; i++)
    if (ladle_run_session_owns_run (ladle_page_get_run (pages->pdata[i])))
      return pages->pdata[i];
  return NULL;
}

LadleEditor *
ladle_window_get_explored_editor (LadleWindow *self)
{
  LadleEditor *editor = ladle_window_get_editor (self);

  if (editor != NULL || self->environment == NULL)
    return editor;
  if (self->shared_editor == NULL)
    {
      g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);

      self->shared_editor = ladle_shared_editor_new (self->environment);
      ladle_connect (self->shared_editor, "message", ladle_window_tell, self);
    }
  return self->shared_editor;
}
