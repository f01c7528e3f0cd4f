/* Browse, for a table that lists files and for each of its cells. */

#include "ui/forms/form-table.h"
#include "ui/widgets/prompts.h"

const LadleFileLister *
ladle_table_get_lister (const LadleControl *self)
{
  const LadleNode *node = NULL;

  if (self->form->editor != NULL)
    node = ladle_graph_find_node (ladle_editor_get_graph (self->form->editor), self->form->step);
  if (node == NULL || node->descriptor == NULL)
    return NULL;
  return ladle_file_lister_find (node->descriptor, self->option);
}

static gboolean
is_target (const LadleControl *self, const LadleOption *column)
{
  const LadleFileLister *lister = ladle_table_get_lister (self);

  return lister != NULL && g_strcmp0 (lister->target, column->path) == 0;
}

/* The column that Browse fills, or NULL. */
static const LadleOption *
find_source (const LadleControl *self)
{
  const LadleFileLister *lister = ladle_table_get_lister (self);

  if (lister != NULL)
    return ladle_options_find (self->option->columns, lister->source);
  return ladle_options_find_kind (self->option->columns, LADLE_OPTION_FILE);
}

gboolean
ladle_table_has_paths (const LadleOption *column)
{
  if (column->kind == LADLE_OPTION_FILE || column->kind == LADLE_OPTION_FOLDER)
    return TRUE;
  /* Where Spoon writes a placeholder before a path, the option is only text. */
  return column->kind == LADLE_OPTION_TEXT && g_str_has_suffix (column->path, "_filefolder");
}

/* The file that a cell names, or NULL. */
static GFile *
locate (const LadleControl *self, guint row, const LadleOption *column)
{
  const GPtrArray *rows = ladle_table_get_rows (self);

  if (row >= rows->len)
    return NULL;
  return ladle_form_locate (self->form, column,
                            ladle_settings_get_string (rows->pdata[row], column->path));
}

static LadleFileHints
make_hints (const LadleControl *self, GFile *present)
{
  LadleEditor *editor = self->form->editor;

  return (LadleFileHints){ .neighbour = editor != NULL ? ladle_editor_get_file (editor) : NULL,
                           .present = present };
}

static void
add_files (GListModel *files, gpointer data)
{
  LadleControl *self = data;
  const LadleOption *column = find_source (self);
  const GPtrArray *rows = ladle_table_get_rows (self);
  guint first = rows->len;
  gboolean has_added = FALSE;

  /* Spoon leaves a row without a name in a new step, and it is filled first. */
  if (first > 0 && ladle_settings_get_string (rows->pdata[first - 1], column->path) == NULL)
    first--;
  for (guint i = 0, row = first; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_autofree char *path = ladle_form_take_file (self->form, column, file);

      if (path == NULL)
        continue;
      if (row == rows->len)
        ladle_settings_insert_row (self->form->settings, self->option->path, -1);
      ladle_settings_set_string (rows->pdata[row++], column->path, path);
      has_added = TRUE;
    }
  if (!has_added)
    return;
  ladle_table_changed (self);
  /* What comes next is the wildcard, or where the files go. */
  ladle_grid_set_cursor (LADLE_GRID (self->input), first, 1);
  gtk_widget_grab_focus (self->input);
}

static void
browse_for_rows (LadleControl *self, const char *title, GtkFileChooserAction action)
{
  g_autoptr (GFile) last = locate (self, ladle_table_get_rows (self)->len - 1, find_source (self));
  LadleFileHints hints = make_hints (self, NULL);

  if (last != NULL)
    hints.neighbour = last;
  ladle_grid_commit (LADLE_GRID (self->input));
  ladle_choose_files (self->input, title, action, &hints, add_files, self);
}

static void
browse_files (LadleControl *self)
{
  browse_for_rows (self, _ ("Add Files"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
browse_folder (LadleControl *self)
{
  browse_for_rows (self, _ ("Add a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void
set_cell (GFile *file, gpointer data)
{
  LadleControl *self = data;
  LadleCell cell = ladle_grid_get_cursor (LADLE_GRID (self->input));
  g_autofree char *path = ladle_form_take_file (self->form,
                                                ladle_table_get_column (self, cell.column), file);

  if (path != NULL)
    ladle_grid_enter (LADLE_GRID (self->input), cell, path);
}

static gboolean
has_wildcard (const LadleSettings *row)
{
  static const char *const keys[] = { "filemask", "wildcard" };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (ladle_settings_declares (row, keys[i]) && ladle_settings_get_string (row, keys[i]) != NULL)
      return TRUE;
  return FALSE;
}

void
ladle_table_browse_cell (gpointer data, guint row, guint index)
{
  LadleControl *self = data;
  const LadleOption *column = ladle_table_get_column (self, index);
  const GPtrArray *rows = ladle_table_get_rows (self);
  g_autoptr (GFile) present = locate (self, row, column);
  LadleFileHints hints = make_hints (self, present);
  GtkFileChooserAction action = GTK_FILE_CHOOSER_ACTION_OPEN;

  if (column->kind == LADLE_OPTION_FOLDER || is_target (self, column)
      || (row < rows->len && has_wildcard (rows->pdata[row])))
    action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER;
  ladle_choose_file (self->input, _ (column->label), action, &hints, set_cell, self);
}

static void
add_choice (LadleControl *self, GSimpleActionGroup *actions, const char *name,
            void (*func) (LadleControl *self))
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);

  g_signal_connect_swapped (action, "activate", G_CALLBACK (func), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
}

static GtkWidget *
make_browse_menu (LadleControl *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *button;

  add_choice (self, actions, "files", browse_files);
  add_choice (self, actions, "folder", browse_folder);
  g_menu_append (menu, _ ("Add _Files…"), "browse.files");
  g_menu_append (menu, _ ("Add a F_older…"), "browse.folder");
  button = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("_Browse"), "use-underline", TRUE,
                         "menu-model", menu, "margin-start", 4, NULL);
  gtk_widget_insert_action_group (button, "browse", G_ACTION_GROUP (actions));
  return button;
}

gboolean
ladle_table_add_browsing (LadleControl *self, GtkWidget *bar)
{
  const LadleOption *source = find_source (self);
  gboolean lists = ladle_table_get_lister (self) != NULL;

  if (source == NULL)
    return FALSE;
  if (source->kind == LADLE_OPTION_FOLDER)
    ladle_table_add_button (self, bar, _ ("_Browse…"), browse_folder);
  else if (lists)
    gtk_box_append (GTK_BOX (bar), make_browse_menu (self));
  else
    ladle_table_add_button (self, bar, _ ("_Browse…"), browse_files);
  if (lists)
    ladle_table_add_button (self, bar, _ ("Show _Files"), ladle_table_show_files);
  return TRUE;
}
