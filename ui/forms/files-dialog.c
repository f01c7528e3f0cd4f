/* Show Files: the window that lists what a run would take for a table of files. */

#include "ui/forms/dialog.h"
#include "ui/forms/form-table.h"
#include "ui/grid/text-grid.h"
#include "ui/widgets/task.h"

#define MOST_REMARKS 5

typedef struct
{
  const LadleFileLister *lister;
  LadleSettings *settings;
  const LadleOption *table;
} Search;

static void
free_search (gpointer data)
{
  Search *search = data;

  ladle_settings_free (search->settings);
  g_free (search);
}

static void
search_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Search *search = data;

  g_task_return_pointer (
      task, ladle_listed_files_new (search->lister, search->settings, search->table, cancellable),
      (GDestroyNotify) ladle_listed_files_free);
}

static char *
dup_remarks (const LadleListedFiles *listed)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (listed->remarks->len, MOST_REMARKS); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", (char *) listed->remarks->pdata[i]);
  if (listed->remarks->len > MOST_REMARKS)
    g_string_append (text, "\n…");
  return g_utf8_make_valid (text->str, -1);
}

static GtkWidget *
make_status (const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);
  GtkWidget *page = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "system-search-symbolic",
                                  "title", title, "description", markup, NULL);

  gtk_widget_add_css_class (page, "compact");
  return page;
}

static GtkWidget *
make_grid (const GPtrArray *files)
{
  GtkWidget *grid = ladle_text_grid_new (_ ("Files"));

  ladle_text_grid_add_column (grid, _ ("Name"));
  ladle_text_grid_add_column (grid, _ ("Folder"));
  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (LadleLocation) above = ladle_location_dup_parent (files->pdata[i]);
      g_autofree char *name = g_utf8_make_valid (ladle_location_get_base_name (files->pdata[i]),
                                                 -1);
      g_autofree char *folder = g_utf8_make_valid (ladle_location_get_name (above), -1);

      ladle_text_grid_add_row (grid, (const char *[]){ name, folder }, NULL);
    }
  ladle_grid_refresh (LADLE_GRID (grid));
  return grid;
}

static GtkWidget *
make_list (const LadleListedFiles *listed, const char *remarks)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *scroller = ladle_scrolled_new (make_grid (listed->files));
  guint n_files = listed->files->len;
  g_autofree char *count = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u match", "%u matches", n_files), n_files);

  ladle_widget_set_margin (box, 12);
  gtk_scrolled_window_set_has_frame (GTK_SCROLLED_WINDOW (scroller), TRUE);
  gtk_box_append (GTK_BOX (box), ladle_label_new (count, "heading"));
  gtk_box_append (GTK_BOX (box), scroller);
  if (*remarks != '\0')
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_LABEL, "label", remarks, "xalign", 0.0, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "css-classes",
                                  (const char *[]){ "warning", NULL }, NULL));
  return box;
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer bin)
{
  g_autoptr (LadleListedFiles) listed = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autofree char *remarks = NULL;

  /* The window has been closed. */
  if (listed == NULL)
    return;
  remarks = dup_remarks (listed);
  if (listed->files->len > 0)
    adw_bin_set_child (bin, make_list (listed, remarks));
  else if (*remarks != '\0')
    adw_bin_set_child (bin, make_status (_ ("No Files Match"), remarks));
  else
    adw_bin_set_child (bin, make_status (_ ("No Files Match"), _ ("The table has no rows")));
  gtk_widget_child_focus (bin, GTK_DIR_TAB_FORWARD);
}

static void
start_search (LadleControl *self, GtkWidget *bin)
{
  LadleForm *form = self->form;
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (form->editor);
  const LadleSettings *settings = ladle_form_get_settings (form);
  const LadleNode *node = ladle_graph_find_node (ladle_editor_get_graph (form->editor), form->step);
  g_autoptr (LadleElement) element = ladle_settings_store (settings, node->element);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, on_searched, bin);
  Search search = {
    .lister = ladle_table_get_lister (self),
    .settings = ladle_settings_new (ladle_settings_get_options (settings), element,
                                    ladle_editor_get_variables (form->editor)),
    .table = self->option,
  };

  ladle_connect (bin, "destroy", g_cancellable_cancel, cancellable);
  g_task_set_task_data (task, g_memdup2 (&search, sizeof search), free_search);
  ladle_task_run (task, search_in_thread);
}

void
ladle_table_show_files (LadleControl *self)
{
  g_autoptr (GError) error = NULL;
  GtkWidget *bin = adw_bin_new ();
  GtkWidget *dialog = ladle_dialog_new (self->input, _ ("Matching Files"), bin, NULL, NULL, NULL);

  if (ladle_editor_check_project (self->form->editor, &error))
    {
      adw_bin_set_child (ADW_BIN (bin), make_status (_ ("Looking for Files…"), ""));
      start_search (self, bin);
    }
  else
    adw_bin_set_child (ADW_BIN (bin),
                       make_status (_ ("The Files Cannot Be Listed"), error->message));
  ladle_connect (self->form, "destroy", gtk_window_destroy, dialog);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 640, 420);
  gtk_window_present (GTK_WINDOW (dialog));
}
