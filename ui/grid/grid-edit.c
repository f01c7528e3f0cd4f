/* Changes to the grid's cells, and its actions and menu. */

#include "ui/grid/grid-private.h"

gboolean
ladle_grid_is_editable (const LadleGrid *self, guint column)
{
  return self->model->set_text != NULL && column < ladle_grid_count_columns (self)
         && ladle_grid_get_kind (self, column) != LADLE_CELL_FIXED;
}

void
ladle_grid_set_text (LadleGrid *self, guint row, guint column, const char *text)
{
  g_autofree char *old = ladle_grid_dup_text (self, row, column);

  if (!ladle_grid_is_editable (self, column) || strcmp (old, text) == 0)
    return;
  while (self->model->insert_row != NULL && row >= self->model->count_rows (self->data))
    self->model->insert_row (self->data, self->model->count_rows (self->data));
  if (row >= self->model->count_rows (self->data))
    return;
  self->model->set_text (self->data, row, column, text);
  self->has_changed = TRUE;
}

void
ladle_grid_edited (LadleGrid *self)
{
  if (!self->has_changed)
    return;
  self->has_changed = FALSE;
  ladle_grid_refresh (self);
  g_signal_emit_by_name (self, "edited");
}

void
ladle_grid_enter (LadleGrid *self, LadleCell cell, const char *text)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  ladle_grid_move_cursor (self, cell.row, cell.column, FALSE);
  ladle_grid_set_text (self, cell.row, cell.column, text);
  ladle_grid_edited (self);
}

static void
clear (LadleGrid *self, const GArray *rows)
{
  guint first;
  guint last;

  ladle_grid_get_selected_columns (self, &first, &last);
  for (guint i = 0; i < rows->len; i++)
    for (guint column = first; column <= last; column++)
      if (ladle_grid_shows_column (self, column))
        ladle_grid_set_text (self, g_array_index (rows, guint, i), column, "");
}

static void
delete_selection (LadleGrid *self, const GArray *rows)
{
  if (self->has_whole_rows && self->model->remove_row != NULL)
    ladle_grid_delete_rows (self, rows);
  else
    clear (self, rows);
}

static void
cut (LadleGrid *self, const GArray *rows)
{
  ladle_grid_copy (self, rows);
  delete_selection (self, rows);
}

static void
fill_down (LadleGrid *self, const GArray *rows)
{
  guint source = g_array_index (rows, guint, 0);
  guint first;
  guint last;

  if (rows->len == 1 && source > 0)
    source--;
  ladle_grid_get_selected_columns (self, &first, &last);
  for (guint column = first; column <= last; column++)
    {
      g_autofree char *text = ladle_grid_dup_text (self, source, column);

      for (guint i = 0; i < rows->len; i++)
        ladle_grid_set_text (self, g_array_index (rows, guint, i), column, text);
    }
}

static const struct
{
  const char *name;
  void (*func) (LadleGrid *self, const GArray *rows);
  gboolean changes_rows;
} commands[] = {
  { "grid.copy", ladle_grid_copy },
  { "grid.copy-with-titles", ladle_grid_copy_with_titles },
  { "grid.cut", cut },
  { "grid.delete", delete_selection },
  { "grid.fill-down", fill_down },
  { "grid.delete-rows", ladle_grid_delete_rows, TRUE },
  { "grid.keep-rows", ladle_grid_keep_rows, TRUE },
  { "grid.duplicate-rows", ladle_grid_duplicate_rows, TRUE },
  { "grid.move-up", ladle_grid_move_rows_up, TRUE },
  { "grid.move-down", ladle_grid_move_rows_down, TRUE },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleGrid *self = LADLE_GRID (widget);
  g_autoptr (GArray) rows = NULL;
  guint index = 0;

  while (strcmp (commands[index].name, name) != 0)
    index++;
  ladle_grid_commit (self);
  rows = ladle_grid_list_selected_rows (self);
  if (rows->len == 0 || ladle_grid_count_columns (self) == 0)
    return;
  if (commands[index].changes_rows && self->model->insert_row == NULL)
    return;
  commands[index].func (self, rows);
  ladle_grid_edited (self);
}

static void
insert_row (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleGrid *self = LADLE_GRID (widget);
  guint row;

  if (self->model->insert_row == NULL)
    return;
  ladle_grid_commit (self);
  /* Until the user has put the cursor somewhere, a new row belongs at the end. */
  row = self->has_had_focus ? self->cursor.row : self->model->count_rows (self->data);
  self->model->insert_row (self->data, row);
  self->has_changed = TRUE;
  ladle_grid_move_cursor (self, row, 0, FALSE);
  ladle_grid_edited (self);
}

static void
paste (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ladle_grid_paste_clipboard (LADLE_GRID (widget));
}

static void
select_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleGrid *self = LADLE_GRID (widget);

  ladle_grid_move_cursor (self, 0, 0, FALSE);
  ladle_grid_select_range (self, 0, self->model->count_rows (self->data));
}

/* Selects the rows of the selected cells, and after that adds or drops the cursor's. */
static void
select_rows (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleGrid *self = LADLE_GRID (widget);

  if (self->has_whole_rows)
    ladle_grid_toggle_row (self, self->cursor.row);
  else
    ladle_grid_select_row (self, self->cursor.row, TRUE);
}

static void
sort (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_signal_emit_by_name (widget, "column-activated", LADLE_GRID (widget)->cursor.column);
}

void
ladle_grid_class_install_actions (GtkWidgetClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (klass, commands[i].name, NULL, run_command);
  gtk_widget_class_install_action (klass, "grid.insert-row", NULL, insert_row);
  gtk_widget_class_install_action (klass, "grid.paste", NULL, paste);
  gtk_widget_class_install_action (klass, "grid.select-all", NULL, select_all);
  gtk_widget_class_install_action (klass, "grid.select-rows", NULL, select_rows);
  gtk_widget_class_install_action (klass, "grid.sort", NULL, sort);
}

static gboolean
is_sortable (LadleGrid *self)
{
  return g_signal_has_handler_pending (self, g_signal_lookup ("column-activated", LADLE_TYPE_GRID),
                                       0, FALSE);
}

void
ladle_grid_show_menu (LadleGrid *self, double x, double y)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (LADLE_RESOURCES "/grid/menus.ui");
  const char *name = self->model->insert_row != NULL ? "rows_menu" : "read_menu";
  GMenu *menu = G_MENU (gtk_builder_get_object (builder, name));

  if (is_sortable (self))
    g_menu_append (menu, _ ("_Sort by This Column"), "grid.sort");
  ladle_popover_present (gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)), GTK_WIDGET (self),
                         x, y);
}
