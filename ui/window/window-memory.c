/* What the window is like again at the next start: its size, its sidebar and its open files. */

#include "ui/model/preferences.h"
#include "ui/widgets/prompts.h"
#include "ui/window/window-private.h"

/* In a narrower window, the sidebar would leave the canvas no room beside a step's dialog. */
#define WIDTH_FOR_ALL 1200

typedef struct
{
  LadleWindow *window;
  GStrv uris;
  char *front;
  guint index;
} Reopening;

static LadleDialogPlace
get_dialog_place (LadleWindow *self)
{
  LadlePage *page = self->tabs != NULL ? ladle_window_get_page (self) : NULL;

  return page != NULL ? ladle_page_get_dialog_place (page) : LADLE_DIALOG_CLOSED;
}

static gboolean
must_make_way (LadleWindow *self)
{
  if (get_dialog_place (self) == LADLE_DIALOG_CLOSED)
    return FALSE;
  if (gtk_widget_get_width (GTK_WIDGET (self)) < WIDTH_FOR_ALL)
    return TRUE;
  /* The user goes from one match of a search to the next. */
  return get_dialog_place (self) == LADLE_DIALOG_WHOLE_PAGE
         && g_strcmp0 (gtk_stack_get_visible_child_name (self->sidebar), "search") != 0;
}

void
ladle_window_place_sidebar (LadleWindow *self)
{
  gboolean makes_way = must_make_way (self);

  if (makes_way == self->sidebar_makes_way)
    return;
  self->sidebar_makes_way = makes_way;
  gtk_toggle_button_set_active (
      self->sidebar_button,
      !makes_way && g_settings_get_boolean (ladle_get_preferences (), "show-sidebar"));
}

static gboolean
place_sidebar_later (gpointer self)
{
  if (LADLE_WINDOW (self)->tabs != NULL)
    ladle_window_place_sidebar (self);
  return G_SOURCE_REMOVE;
}

/* Nothing may be hidden between a frame's layout and its drawing. */
static void
on_laid_out (LadleWindow *self)
{
  if (get_dialog_place (self) == LADLE_DIALOG_DOCKED
      && must_make_way (self) != self->sidebar_makes_way)
    g_idle_add_full (G_PRIORITY_DEFAULT, place_sidebar_later, g_object_ref (self), g_object_unref);
}

static void
follow_width (LadleWindow *self)
{
  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (self)), "layout",
                           G_CALLBACK (on_laid_out), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
on_sidebar_toggled (LadleWindow *self)
{
  if (!self->sidebar_makes_way)
    g_settings_set_boolean (ladle_get_preferences (), "show-sidebar",
                            gtk_toggle_button_get_active (self->sidebar_button));
}

/* NULL unless @tab has a file. */
static char *
dup_uri (AdwTabPage *tab)
{
  GtkWidget *child = tab != NULL ? adw_tab_page_get_child (tab) : NULL;
  GFile *file = NULL;

  if (LADLE_IS_PAGE (child))
    file = ladle_editor_get_file (ladle_page_get_editor (LADLE_PAGE (child)));
  return file != NULL ? g_file_get_uri (file) : NULL;
}

void
ladle_window_remember_files (LadleWindow *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *front = NULL;
  g_auto (GStrv) uris = NULL;

  if (self->tabs == NULL || self->is_quitting || self->is_reopening)
    return;
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      g_autofree char *uri = dup_uri (adw_tab_view_get_nth_page (self->tabs, i));

      if (uri != NULL)
        g_strv_builder_add (builder, uri);
    }
  uris = g_strv_builder_end (builder);
  front = dup_uri (adw_tab_view_get_selected_page (self->tabs));
  g_settings_set_strv (ladle_get_preferences (), "open-files", (const char *const *) uris);
  g_settings_set_string (ladle_get_preferences (), "front-file", front != NULL ? front : "");
}

static void
free_reopening (Reopening *self)
{
  g_strfreev (self->uris);
  g_free (self->front);
  g_free (self);
}

static void reopen_next (Reopening *self);

/* A file that has gone meanwhile is left out without a word. */
static void
on_reloaded (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleDocument) document = ladle_document_load_finish (result, &error);
  Reopening *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      free_reopening (self);
      return;
    }
  if (document != NULL)
    ladle_window_show_document (self->window, document, G_FILE (file));
  self->index++;
  reopen_next (self);
}

/* One at a time, so that they keep their order. */
static void
reopen_next (Reopening *self)
{
  const char *uri = self->uris[self->index];
  g_autoptr (GFile) file = g_file_new_for_uri (uri != NULL ? uri : self->front);

  if (uri != NULL)
    {
      ladle_document_load_async (file, self->window->cancellable, on_reloaded, self);
      return;
    }
  ladle_window_select_file (self->window, file);
  self->window->is_reopening = FALSE;
  ladle_window_remember_files (self->window);
  free_reopening (self);
}

void
ladle_window_reopen_files (LadleWindow *self)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));

  Reopening *reopening = g_new0 (Reopening, 1);

  reopening->window = self;
  reopening->uris = g_settings_get_strv (ladle_get_preferences (), "open-files");
  reopening->front = g_settings_get_string (ladle_get_preferences (), "front-file");
  self->is_reopening = TRUE;
  reopen_next (reopening);
}

/* The size may come from a larger screen, or from a smaller scale. */
static void
fit_screen (GtkWindow *window)
{
  GListModel *monitors = gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (window)));
  GdkRectangle largest = { 0 };
  int width;
  int height;

  for (guint i = 0; i < g_list_model_get_n_items (monitors); i++)
    {
      g_autoptr (GdkMonitor) monitor = g_list_model_get_item (monitors, i);
      GdkRectangle area;

      gdk_monitor_get_geometry (monitor, &area);
      if (area.width > largest.width)
        largest = area;
    }
  gtk_window_get_default_size (window, &width, &height);
  if (largest.width > 0 && (width > largest.width || height > largest.height))
    gtk_window_set_default_size (window, MIN (width, largest.width), MIN (height, largest.height));
}

/* The folder of the file that was in front last is where the user works. */
static void
follow_folder (LadleWindow *self)
{
  LadlePage *page = self->tabs != NULL ? ladle_window_get_page (self) : NULL;
  GFile *file = page != NULL ? ladle_editor_get_file (ladle_page_get_editor (page)) : NULL;
  g_autoptr (GFile) folder = file != NULL ? g_file_get_parent (file) : NULL;

  if (folder == NULL)
    return;
  ladle_folder_view_suggest (self->folder, file);
  ladle_choosers_start_in (GTK_WINDOW (self), folder);
}

static void
on_tab_attached (LadleWindow *self, AdwTabPage *tab)
{
  ladle_watch (ladle_tab_get_editor (tab), follow_folder, self, "file");
}

/* A search is not kept, so neither is its page. */
static void
remember_sidebar_page (GtkStack *sidebar)
{
  const char *name = gtk_stack_get_visible_child_name (sidebar);

  if (name != NULL && !g_str_equal (name, "search") && gtk_widget_get_mapped (GTK_WIDGET (sidebar)))
    g_settings_set_string (ladle_get_preferences (), "sidebar-page", name);
}

static void
restore_sidebar_page (GtkStack *sidebar)
{
  g_autofree char *name = g_settings_get_string (ladle_get_preferences (), "sidebar-page");

  if (gtk_stack_get_child_by_name (sidebar, name) != NULL)
    gtk_stack_set_visible_child_name (sidebar, name);
  g_signal_connect (sidebar, "notify::visible-child", G_CALLBACK (remember_sidebar_page), NULL);
}

void
ladle_window_init_memory (LadleWindow *self)
{
  static const char *const sizes[] = { "default-width", "default-height", "maximized" };
  GSettings *preferences = ladle_get_preferences ();

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    g_settings_bind (preferences, sizes[i], self, sizes[i],
                     G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET);
  fit_screen (GTK_WINDOW (self));
  g_settings_bind (preferences, "sidebar-width", self->split, "size",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
  gtk_toggle_button_set_active (self->sidebar_button,
                                g_settings_get_boolean (preferences, "show-sidebar"));
  g_signal_connect_after (self, "realize", G_CALLBACK (follow_width), NULL);
  ladle_connect (self->sidebar_button, "toggled", on_sidebar_toggled, self);
  ladle_watch (self->tabs, ladle_window_place_sidebar, self, "selected-page");
  ladle_watch (self->tabs, ladle_window_remember_files, self, "selected-page");
  restore_sidebar_page (self->sidebar);
  ladle_watch (self->tabs, follow_folder, self, "selected-page");
  ladle_connect (self->tabs, "page-attached", on_tab_attached, self);
  ladle_connect (self->tabs, "page-reordered", ladle_window_remember_files, self);
}
