/* The window's commands and their shortcuts. */

#include "model/edit.h"
#include "ui/canvas/canvas-files.h"
#include "ui/canvas/step-list.h"
#include "ui/dialogs/dialogs.h"
#include "ui/manual/manual.h"
#include "ui/widgets/prompts.h"
#include "ui/window/about.h"
#include "ui/window/samples.h"
#include "ui/window/sql-page.h"
#include "ui/window/window-files.h"
#include "ui/window/window-private.h"

static void
new_transformation (LadleWindow *self)
{
  g_autoptr (LadleDocument)
      document = ladle_document_new (LADLE_DOCUMENT_TRANSFORMATION, _ ("Transformation"));
  g_autoptr (LadleEditor) editor = ladle_window_make_editor (self, document);

  ladle_window_add (self, editor);
}

static void
new_job (LadleWindow *self)
{
  g_autoptr (LadleDocument) document = ladle_job_document_new (_ ("Job"));
  g_autoptr (LadleEditor) editor = ladle_window_make_editor (self, document);
  const LadleNode *start = ladle_graph_find_start (ladle_editor_get_graph (editor));

  /* So that the first entry that is added follows it. */
  ladle_editor_select (editor, (LadlePlace){ .step = start->name });
  ladle_window_add (self, editor);
}

static void
copy_tables (LadleWindow *self)
{
  ladle_present_copy_tables (ladle_window_get_explored_editor (self), GTK_WIDGET (self), NULL);
}

static void
compare_tables (LadleWindow *self)
{
  ladle_present_compare_tables (ladle_window_get_explored_editor (self), GTK_WIDGET (self), NULL,
                                NULL, NULL);
}

static void
on_file_chosen (GFile *file, gpointer self)
{
  ladle_window_open (self, file);
}

static void
choose_file (LadleWindow *self)
{
  g_autoptr (GtkFileFilter)
      filter = ladle_kettle_filter_new ((const char *[]){ "ktr", "kjb", NULL });
  LadlePage *page = ladle_window_get_page (self);

  ladle_choose_file (
      GTK_WIDGET (self), _ ("Open"), GTK_FILE_CHOOSER_ACTION_OPEN,
      &(LadleFileHints){
          .neighbour = page != NULL ? ladle_editor_get_file (ladle_page_get_editor (page)) : NULL,
          .name = NULL,
          .filter = filter },
      on_file_chosen, self);
}

static void
on_project_chosen (GFile *folder, gpointer data)
{
  LadleWindow *self = data;
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = { 0 };

  ladle_folder_view_set_folder (self->folder, folder);
  scope = ladle_context_enter (self->context);
  if (g_file_peek_path (folder) != NULL)
    ladle_present_project_check (data, folder, self->environment);
}

static void
check_project (LadleWindow *self)
{
  LadleEditor *editor = ladle_window_get_editor (self);

  ladle_choose_file (
      GTK_WIDGET (self), _ ("Project to Check"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
      &(LadleFileHints){ .neighbour = editor != NULL ? ladle_editor_get_file (editor) : NULL },
      on_project_chosen, self);
}

static void
close_tab (LadleWindow *self)
{
  if (adw_tab_view_get_selected_page (self->tabs) != NULL)
    adw_tab_view_close_page (self->tabs, adw_tab_view_get_selected_page (self->tabs));
}

void
ladle_window_show_in_sidebar (LadleWindow *self, const char *name)
{
  gtk_toggle_button_set_active (self->sidebar_button, TRUE);
  gtk_stack_set_visible_child_name (self->sidebar, name);
}

static void
find (LadleWindow *self)
{
  ladle_window_show_in_sidebar (self, "outline");
  gtk_widget_grab_focus (GTK_WIDGET (self->outline));
}

static void
explore (LadleWindow *self)
{
  ladle_window_show_in_sidebar (self, "databases");
  gtk_widget_grab_focus (GTK_WIDGET (self->explorer));
}

static void
find_step (LadleWindow *self)
{
  ladle_window_show_in_sidebar (self, "steps");
  ladle_step_list_search (LADLE_STEP_LIST (self->palette), "");
}

static void
toggle_sidebar (LadleWindow *self)
{
  gtk_toggle_button_set_active (self->sidebar_button,
                                !gtk_toggle_button_get_active (self->sidebar_button));
}

static void
quit (LadleWindow *self)
{
  gtk_window_close (GTK_WINDOW (self));
}

static void
show_preferences (LadleWindow *self)
{
  ladle_present_preferences (GTK_WINDOW (self));
}

static void
show_shortcuts (LadleWindow *self)
{
  ladle_present_shortcuts (GTK_WINDOW (self));
}

static void
show_manual (LadleWindow *self)
{
  ladle_manual_present (ladle_manual_pages[0].name);
}

static void
show_about (LadleWindow *self)
{
  ladle_present_about (GTK_WINDOW (self));
}

/* One without a function is the action of the same name on the page in front. */
static const struct
{
  const char *name;
  const char *trigger;
  void (*func) (LadleWindow *self);
} commands[] = {
  { "win.new", "<Control>n", new_transformation },
  { "win.new-job", "<Control><Alt>n", new_job },
  { "win.copy-tables", "<Control>F10", copy_tables },
  { "win.compare-tables", "<Control><Shift>F10", compare_tables },
  { "win.check-project", "<Control>F11", check_project },
  { "win.schedule", "<Control><Shift>r" },
  { "win.open", "<Control>o", choose_file },
  { "win.close-tab", "<Control>w", close_tab },
  { "win.find", "<Control>f", find },
  { "win.find-step", "<Control>k", find_step },
  { "win.explore", "<Control><Shift>b", explore },
  { "win.sidebar", "<Control>b", toggle_sidebar },
  { "win.preferences", "<Control>comma", show_preferences },
  { "win.shortcuts", "<Control>question", show_shortcuts },
  { "win.help", "F1", show_manual },
  { "win.about", NULL, show_about },
  { "win.quit", "<Control>q", quit },
  { "win.save", "<Control>s" },
  { "win.save-as", "<Control><Shift>s" },
  { "win.save-all", "<Control><Alt>s", ladle_window_save_all },
  { "win.export", "<Control>e" },
  { "win.run", "F9" },
  { "win.run-options", "F8" },
  { "win.stop", "<Shift>F9" },
  { "win.pause", "<Control>F9|Pause" },
  { "win.stop-safely", "<Control><Shift>F9" },
  { "win.preview", "F10" },
  { "win.debug", "F5" },
  { "win.run-to", "F4" },
  { "win.next-row", "F6" },
  { "win.step", "F7" },
  { "win.step-back", "<Shift>F7" },
  { "win.toggle-breakpoint", "F3" },
  { "win.edit-breakpoint", "<Shift>F3" },
  { "win.undo", "<Control>z" },
  { "win.redo", "<Control><Shift>z|<Control>y" },
  { "win.settings", "<Control>t|<Control>j" },
  { "win.sql", "<Control><Shift>q" },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleWindow *self = LADLE_WINDOW (widget);
  g_autofree char *page_action = g_strconcat ("page", strchr (name, '.'), NULL);
  guint i = 0;

  while (strcmp (commands[i].name, name) != 0)
    i++;
  if (commands[i].func != NULL)
    commands[i].func (self);
  else
    gtk_widget_activate_action (GTK_WIDGET (ladle_window_get_page (self)), page_action, NULL);
}

static void
open_uri (GtkWidget *widget, const char *name, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  ladle_window_open (LADLE_WINDOW (widget), file);
}

static void
open_sample (GtkWidget *widget, const char *name, GVariant *sample)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = ladle_samples_unpack (g_variant_get_string (sample, NULL), &error);

  if (file != NULL)
    ladle_window_open (LADLE_WINDOW (widget), file);
  else
    ladle_ask (widget, _ ("The File Was Not Opened"), error->message, NULL);
}

static void
open_sql (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleWindow *self = LADLE_WINDOW (widget);
  g_autofree char *title = NULL;
  const char *subject;
  const char *connection;
  const char *sql;
  gboolean previews;

  g_variant_get (parameter, "(&s&s&sb)", &subject, &connection, &sql, &previews);
  title = g_strdup_printf (_ ("%s, on %s"), subject, connection);
  ladle_window_add_tab (
      self, ladle_sql_page_new (ladle_window_get_explored_editor (self), connection, sql, previews),
      title);
}

/* The tab in front may be one of SQL, for a file or for none. */
static void
add_table (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleWindow *self = LADLE_WINDOW (widget);
  LadlePage *page = ladle_window_find_page (self, NULL, ladle_window_get_editor (self));
  g_autoptr (GVariant) table = NULL;
  gboolean writes;

  g_variant_get (parameter, "(@" LADLE_TABLE_FORMAT "b)", &table, &writes);
  if (page != NULL)
    ladle_window_select_page (self, page);
  else
    new_transformation (self);
  ladle_canvas_add_table (ladle_page_get_canvas (ladle_window_get_page (self)), table, writes);
}

static void
add_file (GtkWidget *widget, const char *name, GVariant *uri)
{
  LadleWindow *self = LADLE_WINDOW (widget);
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  if (ladle_window_get_page (self) == NULL)
    new_job (self);
  ladle_canvas_add_file (ladle_page_get_canvas (ladle_window_get_page (self)), file);
}

/* What the commands depend on. All of it is FALSE unless a file is in front. */
typedef struct
{
  gboolean has_file;
  gboolean is_job;
  gboolean can_undo;
  gboolean can_redo;
  gboolean is_running;
  gboolean is_paused;
  gboolean is_debugging;
  gboolean is_previewing;
  gboolean has_stop;
} State;

static State
get_state (LadlePage *page)
{
  LadleEditor *editor = ladle_page_get_editor (page);
  LadleRunSession *run = ladle_page_get_run (page);
  State state = {
    .has_file = TRUE,
    .is_job = ladle_editor_is_job (editor),
    .can_undo = ladle_page_can_undo (page),
    .can_redo = ladle_page_can_redo (page),
    .is_running = ladle_run_session_is_running (run),
    .is_previewing = ladle_preview_session_is_busy (ladle_page_get_preview (page)),
    .has_stop = ladle_run_session_get_stop (run, NULL) != NULL,
  };

  if (state.is_running)
    {
      state.is_paused = ladle_run_session_is_paused (run);
      /* Any run of a job can be stepped through. */
      state.is_debugging = state.is_job || ladle_run_session_is_debugging (run);
    }
  return state;
}

static void
update_pause_button (LadleWindow *self, gboolean is_paused)
{
  const char *icon = is_paused ? "media-playback-start-symbolic" : "media-playback-pause-symbolic";
  const char *label = is_paused ? _ ("Resume") : _ ("Pause");

  g_object_set (self->pause_button, "icon-name", icon, "tooltip-text", label, NULL);
  ladle_widget_set_label (self->pause_button, label);
}

static void
update_actions (LadleWindow *self)
{
  LadlePage *page = ladle_window_get_page (self);
  State state = page != NULL ? get_state (page) : (State){ 0 };
  gboolean can_start = state.has_file && !state.is_running;
  gboolean is_transformation = state.has_file && !state.is_job;
  const struct
  {
    const char *name;
    gboolean enabled;
  } actions[] = {
    { "win.save", state.has_file },
    { "win.save-as", state.has_file },
    { "win.save-all", adw_tab_view_get_n_pages (self->tabs) > 0 },
    { "win.export", state.has_file },
    { "win.settings", state.has_file },
    { "win.sql", state.has_file },
    { "win.schedule", state.is_job },
    { "win.undo", state.can_undo },
    { "win.redo", state.can_redo },
    { "win.run", can_start },
    { "win.run-options", can_start },
    { "win.stop", state.is_running || state.is_previewing },
    { "win.pause", state.is_running },
    { "win.stop-safely", state.is_running && is_transformation },
    { "win.preview", is_transformation },
    { "win.debug", can_start || state.is_debugging },
    { "win.run-to", can_start || state.is_debugging },
    { "win.next-row", state.is_debugging && state.is_paused },
    { "win.step", state.has_stop || (state.is_job && state.is_paused) },
    { "win.step-back", state.has_stop },
    { "win.toggle-breakpoint", state.has_file },
    { "win.edit-breakpoint", is_transformation },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name, actions[i].enabled);
  update_pause_button (self, state.is_paused);
}

void
ladle_window_update_actions (LadleWindow *self)
{
  /* A window that is being destroyed still hears of the runs that its pages give up. */
  if (self->tabs != NULL)
    update_actions (self);
}

void
ladle_window_watch_for_actions (LadleWindow *self, LadlePage *page)
{
  ladle_watch (ladle_page_get_editor (page), ladle_window_update_actions, self, "can-undo",
               "can-redo");
  ladle_watch (ladle_page_get_run (page), ladle_window_update_actions, self, "running", "paused",
               "debugging", "stop");
  ladle_watch (ladle_page_get_preview (page), ladle_window_update_actions, self, "busy");
  ladle_watch (ladle_page_get_editor (page), ladle_window_update_actions, self, "graph");
  ladle_connect (page, "dialog-changed", ladle_window_update_actions, self);
}

void
ladle_window_class_install_actions (GtkWidgetClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    ladle_widget_class_add_command (klass, commands[i].name, commands[i].trigger, run_command);
  ladle_window_class_install_project (klass);
  gtk_widget_class_install_action (klass, "win.open-uri", "s", open_uri);
  gtk_widget_class_install_action (klass, "win.add-file", "s", add_file);
  gtk_widget_class_install_action (klass, "win.open-sample", "s", open_sample);
  gtk_widget_class_install_action (klass, "win.open-sql", "(sssb)", open_sql);
  gtk_widget_class_install_action (klass, "win.add-table", "(" LADLE_TABLE_FORMAT "b)", add_table);
}
