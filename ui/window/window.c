/* The window's tabs and title, and opening files into it. */

#include "repository/file-repository.h"
#include "ui/canvas/step-list.h"
#include "ui/model/drafts.h"
#include "ui/model/editor-project.h"
#include "ui/model/preferences.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/split.h"
#include "ui/window/page-private.h"
#include "ui/window/sql-page.h"
#include "ui/window/welcome.h"
#include "ui/window/window-files.h"
#include "ui/window/window-private.h"

#define TOAST_SECONDS 3
#define UNDO_SECONDS 10

G_DEFINE_FINAL_TYPE (LadleWindow, ladle_window, ADW_TYPE_APPLICATION_WINDOW)

/* NULL for a tab of SQL. */
static LadlePage *
get_page (AdwTabPage *tab)
{
  GtkWidget *child = adw_tab_page_get_child (tab);

  return LADLE_IS_PAGE (child) ? LADLE_PAGE (child) : NULL;
}

LadleEditor *
ladle_tab_get_editor (AdwTabPage *tab)
{
  if (get_page (tab) != NULL)
    return ladle_page_get_editor (get_page (tab));
  return ladle_sql_page_get_editor (LADLE_SQL_PAGE (adw_tab_page_get_child (tab)));
}

LadleEditor *
ladle_window_get_editor (LadleWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  return tab != NULL ? ladle_tab_get_editor (tab) : NULL;
}

LadlePage *
ladle_window_get_page (LadleWindow *self)
{
  g_return_val_if_fail (LADLE_IS_WINDOW (self), NULL);

  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  return tab != NULL ? get_page (tab) : NULL;
}

/* It takes the place of the last one. The caller adds it to the overlay. */
static AdwToast *
make_toast (LadleWindow *self, const char *message, guint seconds)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (markup));
  adw_toast_set_timeout (self->toast, seconds);
  /* A toast may be gone before a screen reader has got to it. */
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, valid,
                                  -1);
  return self->toast;
}

void
ladle_window_tell (LadleWindow *self, const char *message)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));

  guint seconds = TOAST_SECONDS + (guint) strlen (message) / 30;

  adw_toast_overlay_add_toast (self->toasts, make_toast (self, message, seconds));
}

static void
restore_discarded (LadlePage *page)
{
  ladle_window_select_page (LADLE_WINDOW (gtk_widget_get_root (GTK_WIDGET (page))), page);
  ladle_page_restore_discarded (page);
}

static void
on_discarded (LadleWindow *self, const char *step, LadlePage *page)
{
  g_autofree char *message = g_strdup_printf (_ ("The changes to “%s” were discarded"), step);
  AdwToast *toast = make_toast (self, message, UNDO_SECONDS);

  adw_toast_set_button_label (toast, _ ("_Undo"));
  ladle_connect (toast, "button-clicked", restore_discarded, page);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
dismiss_toast (LadleWindow *self)
{
  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
}

/* How the last run ended says nothing about the next. */
static void
forget_message (LadleWindow *self)
{
  gtk_accessible_reset_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
}

/* A tab's name depends on the other tabs. */
static void
update_tab_titles (LadleWindow *self)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self);

  for (guint i = 0; i < pages->len; i++)
    {
      LadleEditor *editor = ladle_page_get_editor (pages->pdata[i]);
      g_autofree char *name = ladle_window_dup_tab_name (self, editor);
      g_autofree char *marked = g_strconcat (ladle_page_peek_changes (pages->pdata[i]) ? "• " : "",
                                             name, NULL);

      adw_tab_page_set_title (adw_tab_view_get_page (self->tabs, pages->pdata[i]), marked);
    }
}

static void
update_spinner (AdwTabPage *tab, GParamSpec *pspec, LadleRunSession *run)
{
  adw_tab_page_set_loading (tab, ladle_run_session_is_running (run)
                                     && !ladle_run_session_is_paused (run));
}

/* The folder of a file, with the home folder written as ~. */
static char *
dup_folder_name (GFile *file)
{
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autofree char *relative = g_file_get_relative_path (home, file);
  g_autofree char *path = relative != NULL ? g_build_filename ("~", relative, NULL)
                                           : g_file_get_parse_name (file);
  g_autofree char *folder = g_path_get_dirname (path);

  return g_filename_display_name (folder);
}

static void
update_title (LadleWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  GFile *file = tab != NULL ? ladle_editor_get_file (ladle_tab_get_editor (tab)) : NULL;
  g_autofree char *folder = file != NULL ? dup_folder_name (file) : g_strdup ("");

  gtk_window_set_title (GTK_WINDOW (self),
                        tab != NULL ? adw_tab_page_get_title (tab) : _ ("Ladle"));
  adw_window_title_set_title (self->title, gtk_window_get_title (GTK_WINDOW (self)));
  adw_window_title_set_subtitle (self->title, folder);
}

static void
on_page_selected (LadleWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  gtk_stack_set_visible_child_name (self->content, tab != NULL ? "tabs" : "welcome");
  if (ladle_window_get_page (self) != NULL)
    ladle_step_list_set_kind (
        LADLE_STEP_LIST (self->palette),
        ladle_document_get_kind (ladle_editor_get_document (ladle_tab_get_editor (tab))));
  else if (tab == NULL)
    ladle_step_list_set_kind (LADLE_STEP_LIST (self->palette), LADLE_DOCUMENT_TRANSFORMATION);
  ladle_outline_set_page (self->outline, ladle_window_get_page (self));
  ladle_explorer_set_editor (self->explorer, ladle_window_get_explored_editor (self));
  update_title (self);
  ladle_window_update_actions (self);
  if (tab != NULL)
    gtk_widget_grab_focus (adw_tab_page_get_child (tab));
}

static gboolean
close_next (gpointer self)
{
  gtk_window_close (self);
  return G_SOURCE_REMOVE;
}

static void
on_close_decided (LadleWindow *self, gboolean may_close, GtkWidget *page)
{
  adw_tab_view_close_page_finish (self->tabs, adw_tab_view_get_page (self->tabs, page), may_close);
  update_tab_titles (self);
  if (self->closing && may_close)
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, close_next, g_object_ref (self), g_object_unref);
  self->closing = FALSE;
  if (!may_close)
    self->is_quitting = FALSE;
  ladle_window_remember_files (self);
}

static gboolean
on_close_page (LadleWindow *self, AdwTabPage *tab)
{
  /* The page may decide at once, which frees the tab while its signal is being emitted. */
  g_autoptr (AdwTabPage) held = g_object_ref (tab);

  if (LADLE_IS_SQL_PAGE (adw_tab_page_get_child (held)))
    ladle_sql_page_request_close (LADLE_SQL_PAGE (adw_tab_page_get_child (held)));
  else
    ladle_page_request_close (LADLE_PAGE (adw_tab_page_get_child (held)));
  return GDK_EVENT_STOP;
}

static gboolean
ladle_window_close_request (GtkWindow *window)
{
  LadleWindow *self = LADLE_WINDOW (window);
  LadlePage *running = ladle_window_find_running_page (self);

  if (!ladle_window_settle_properties (self))
    return GDK_EVENT_STOP;
  self->is_quitting = TRUE;
  /* It asks first, so that no other tab is gone if the run is to go on. */
  if (running != NULL)
    ladle_window_select_page (self, running);
  if (adw_tab_view_get_selected_page (self->tabs) == NULL)
    return GTK_WINDOW_CLASS (ladle_window_parent_class)->close_request (window);
  self->closing = TRUE;
  adw_tab_view_close_page (self->tabs, adw_tab_view_get_selected_page (self->tabs));
  return GDK_EVENT_STOP;
}

void
ladle_window_add_tab (LadleWindow *self, GtkWidget *child, const char *title)
{
  AdwTabPage *tab = adw_tab_view_append (self->tabs, child);

  adw_tab_page_set_title (tab, title);
  ladle_connect (tab, "notify::title", update_title, self);
  ladle_connect (child, "close-decided", on_close_decided, self);
  adw_tab_view_set_selected_page (self->tabs, tab);
  on_page_selected (self);
}

/* Every open file shows what a running job does in it. */
static void
share_runs (LadleWindow *self)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      LadlePage *page = get_page (adw_tab_view_get_nth_page (self->tabs, i));

      if (page != NULL)
        g_ptr_array_add (runs, ladle_page_get_run (page));
    }
  for (guint i = 0; i < runs->len; i++)
    for (guint j = 0; j < runs->len; j++)
      ladle_run_session_follow (runs->pdata[i], runs->pdata[j]);
}

static void
on_stopped_in (LadleWindow *self, const char *path, LadleRunSession *leader)
{
  if (*path != '\0')
    {
      g_autoptr (GFile) file = g_file_new_for_path (path);

      ladle_window_open (self, file);
      return;
    }
  /* Only the job that was started can be without a file. */
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *tab = adw_tab_view_get_nth_page (self->tabs, i);

      if (get_page (tab) != NULL && ladle_page_get_run (get_page (tab)) == leader)
        adw_tab_view_set_selected_page (self->tabs, tab);
    }
}

LadlePage *
ladle_window_add (LadleWindow *self, LadleEditor *editor)
{
  g_return_val_if_fail (LADLE_IS_WINDOW (self), NULL);
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  GtkWidget *page = ladle_page_new (editor);
  LadleRunSession *run = ladle_page_get_run (LADLE_PAGE (page));
  AdwTabPage *tab;

  ladle_drafts_follow (editor);
  ladle_window_add_tab (self, page, "");
  tab = adw_tab_view_get_page (self->tabs, page);
  update_tab_titles (self);
  update_title (self);
  ladle_watch (editor, update_tab_titles, self, "title", "modified", "file");
  ladle_watch (run, update_spinner, tab, "running", "paused");
  ladle_watch (tab, update_title, self, "title");
  ladle_watch (editor, update_title, self, "file");
  ladle_window_watch_for_actions (self, LADLE_PAGE (page));
  ladle_watch (editor, ladle_window_remember_files, self, "file");
  ladle_connect (page, "dialog-changed", ladle_window_place_sidebar, self);
  ladle_connect (page, "dialog-changed", update_tab_titles, self);
  ladle_connect (page, "discarded", on_discarded, self);
  ladle_connect (page, "restored", dismiss_toast, self);
  ladle_connect (editor, "message", ladle_window_tell, self);
  ladle_connect (run, "started", share_runs, self);
  ladle_connect (run, "started", forget_message, self);
  ladle_connect (run, "stopped-in", on_stopped_in, self);
  share_runs (self);
  return LADLE_PAGE (page);
}

gboolean
ladle_window_select_file (LadleWindow *self, GFile *file)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *tab = adw_tab_view_get_nth_page (self->tabs, i);
      GFile *own = ladle_editor_get_file (ladle_tab_get_editor (tab));

      if (get_page (tab) != NULL && own != NULL && g_file_equal (own, file))
        {
          adw_tab_view_set_selected_page (self->tabs, tab);
          return TRUE;
        }
    }
  return FALSE;
}

gboolean
ladle_window_show_document (LadleWindow *self, LadleDocument *document, GFile *file)
{
  g_autoptr (LadleEditor) editor = NULL;

  if (ladle_window_select_file (self, file))
    return FALSE;
  editor = ladle_window_make_editor (self, document);
  ladle_window_add (self, editor);
  ladle_folder_view_suggest (self->folder, file);
  return TRUE;
}

static void
on_loaded (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleDocument) document = ladle_document_load_finish (result, &error);
  LadleWindow *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    {
      ladle_folder_view_set_folder (self->folder, G_FILE (file));
      gtk_stack_set_visible_child_name (self->sidebar, "files");
    }
  else if (document == NULL)
    ladle_ask (GTK_WIDGET (self), _ ("The File Was Not Opened"), error->message, NULL);
  else if (ladle_window_show_document (self, document, G_FILE (file)))
    ladle_add_recent_file (G_FILE (file));
}

void
ladle_window_open (LadleWindow *self, GFile *file)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));
  g_return_if_fail (G_IS_FILE (file));

  if (!ladle_window_select_file (self, file))
    ladle_document_load_async (file, self->cancellable, on_loaded, self);
}

static gboolean
on_files_dropped (LadleWindow *self, const GValue *value)
{
  for (const GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    ladle_window_open (self, file->data);
  return TRUE;
}

static void
on_step_chosen (LadleWindow *self, const char *id)
{
  const LadleDescriptor *descriptor;

  if (ladle_window_get_page (self) == NULL)
    gtk_widget_activate_action (GTK_WIDGET (self),
                                ladle_descriptor_find_step (id) != NULL ? "win.new" : "win.new-job",
                                NULL);
  descriptor = ladle_descriptor_find (
      ladle_document_get_kind (ladle_editor_get_document (ladle_window_get_editor (self))), id);
  if (descriptor != NULL)
    ladle_canvas_add_step (ladle_page_get_canvas (ladle_window_get_page (self)), descriptor);
}

/* The files that are opened from now on are connected to it. */
static void
on_repository_chosen (LadleWindow *self, const char *base)
{
  g_autoptr (LadleContext) before = self->context;
  g_autoptr (LadleRepository) repository = base != NULL ? ladle_file_repository_new (base) : NULL;

  self->context = ladle_context_derive (before);
  ladle_context_set_repository (self->context, repository);
  if (repository != NULL || before->repository != NULL)
    g_clear_object (&self->shared_editor);
  ladle_explorer_set_editor (self->explorer, ladle_window_get_explored_editor (self));
}

LadleEditor *
ladle_window_make_editor (LadleWindow *self, LadleDocument *document)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);

  return ladle_editor_new (document, self->environment);
}

/* A project's settings are changed in another window, of Ladle's or of an editor's. */
static void
on_activated (LadleWindow *self)
{
  if (!gtk_window_is_active (GTK_WINDOW (self)) || self->tabs == NULL)
    return;
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      LadleEditor *editor = ladle_tab_get_editor (adw_tab_view_get_nth_page (self->tabs, i));

      if (editor != NULL)
        ladle_editor_reload_project (editor);
    }
}

static void
ladle_window_dispose (GObject *object)
{
  LadleWindow *self = LADLE_WINDOW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_weak_pointer (&self->toast);
  g_clear_weak_pointer (&self->properties_dialog);
  g_clear_object (&self->shared_editor);
  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->tabs), self);
  G_OBJECT_CLASS (ladle_window_parent_class)->dispose (object);
}

static void
ladle_window_finalize (GObject *object)
{
  g_object_unref (LADLE_WINDOW (object)->cancellable);
  ladle_variables_unref (LADLE_WINDOW (object)->environment);
  ladle_context_unref (LADLE_WINDOW (object)->context);
  G_OBJECT_CLASS (ladle_window_parent_class)->finalize (object);
}

static void
ladle_window_class_init (LadleWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ladle_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = ladle_window_close_request;
  g_type_ensure (LADLE_TYPE_SPLIT);
  g_type_ensure (LADLE_TYPE_OUTLINE);
  g_type_ensure (LADLE_TYPE_EXPLORER);
  g_type_ensure (LADLE_TYPE_FOLDER_VIEW);
  g_type_ensure (LADLE_TYPE_STEP_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, LADLE_RESOURCES "/window/window.ui");
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, title);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, pause_button);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, split);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, palette);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, outline);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, explorer);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, folder);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, content);
  gtk_widget_class_bind_template_child (widget_class, LadleWindow, tabs);
  ladle_window_class_install_actions (widget_class);
}

static void
ladle_window_init (LadleWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_stack_add_named (self->content, ladle_welcome_new (), "welcome");
  /* The others would take keys from the grids and the canvas. */
  adw_tab_view_set_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_UP
                                              | ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_DOWN
                                              | ADW_TAB_VIEW_SHORTCUT_ALT_DIGITS);
  ladle_window_init_memory (self);
  /* A GtkPaned or the main menu would take these keys. */
  ladle_widget_add_shortcut (GTK_WIDGET (self), "F6", gtk_named_action_new ("win.next-row"));
  ladle_widget_add_shortcut (GTK_WIDGET (self), "F8", gtk_named_action_new ("win.run-options"));
  gtk_window_set_handle_menubar_accel (GTK_WINDOW (self), FALSE);
  ladle_connect (self->tabs, "notify::selected-page", on_page_selected, self);
  ladle_connect (self, "notify::is-active", on_activated, self);
  ladle_connect (self->tabs, "close-page", on_close_page, self);
  ladle_connect (self->palette, "chosen", on_step_chosen, self);
  ladle_connect (self->folder, "repository-chosen", on_repository_chosen, self);
  ladle_connect (drop, "drop", on_files_dropped, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
  on_page_selected (self);
}

LadleWindow *
ladle_window_new (GtkApplication *application, LadleVariables *environment)
{
  g_return_val_if_fail (environment != NULL, NULL);

  LadleWindow *self = g_object_new (LADLE_TYPE_WINDOW, "application", application, NULL);

  self->environment = ladle_variables_ref (environment);
  self->context = ladle_context_ref (ladle_context_get ());
  ladle_folder_view_offer_repositories (self->folder, environment);
  ladle_explorer_set_editor (self->explorer, ladle_window_get_explored_editor (self));
  return self;
}
