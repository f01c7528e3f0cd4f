/* Puts a field that is dragged from the input into a table. */

#include "ui/forms/form-table.h"
#include "ui/widgets/field-drag.h"

static gboolean
takes_name (const LadleOption *column)
{
  return column->kind == LADLE_OPTION_FIELD || column->kind == LADLE_OPTION_NEW_FIELD
         || column->kind == LADLE_OPTION_DB_COLUMN || column->kind == LADLE_OPTION_TEXT
         || column->kind == LADLE_OPTION_LONG_TEXT;
}

/* The column that Get Fields would fill, or else the first that names a field, or NULL. */
static const LadleOption *
find_field_column (const LadleOption *columns)
{
  const LadleOption *found = ladle_options_find_kind (columns, LADLE_OPTION_FIELD);

  for (const LadleOption *column = columns; found == NULL && column->kind != LADLE_OPTION_END;
       column++)
    if (column->kind == LADLE_OPTION_FIELD)
      found = column;
  return found != NULL ? found : ladle_options_find_kind (columns, LADLE_OPTION_NEW_FIELD);
}

/* The cell that a field would fill, from the one at @point or else the cursor's. */
static gboolean
aim (LadleControl *self, const graphene_point_t *point, LadleCell *cell)
{
  LadleGrid *grid = LADLE_GRID (self->input);
  const LadleOption *usual = find_field_column (self->option->columns);
  const LadleOption *column;
  gboolean adds_row;

  if (point != NULL)
    *cell = ladle_grid_find_nearest (grid, point->x, point->y);
  else
    *cell = ladle_grid_get_cursor (grid);
  column = ladle_table_get_column (self, cell->column);
  adds_row = cell->row == ladle_table_get_rows (self)->len;
  if (ladle_form_get_language (self->form, column) != LADLE_CODE_NONE)
    return TRUE;
  if (usual == NULL)
    return takes_name (column);
  if (column->kind == LADLE_OPTION_FIELD || (takes_name (column) && !adds_row))
    return TRUE;
  cell->column = ladle_control_find_column (self, usual);
  return ladle_table_get_column (self, cell->column) == usual;
}

static void
extend_expression (LadleControl *self, LadleCell cell, const char *name)
{
  const LadleOption *column = ladle_table_get_column (self, cell.column);
  const GPtrArray *rows = ladle_table_get_rows (self);
  g_autofree char *field = ladle_form_spell_field (self->form, column, name);
  g_autoptr (GString) text = g_string_new (NULL);

  if (cell.row < rows->len && ladle_settings_get_raw (rows->pdata[cell.row], column->path) != NULL)
    g_string_assign (text, ladle_settings_get_raw (rows->pdata[cell.row], column->path));
  if (text->len > 0 && strchr (" (", text->str[text->len - 1]) == NULL)
    g_string_append_c (text, ' ');
  ladle_grid_enter (LADLE_GRID (self->input), cell, g_string_append (text, field)->str);
}

static gboolean
take_field (gpointer data, const LadleDraggedField *dragged, const graphene_point_t *point)
{
  LadleControl *self = data;
  LadleGrid *grid = LADLE_GRID (self->input);
  const LadleOption *column;
  gboolean adds_row;
  LadleCell cell;

  ladle_grid_mark_target (grid, NULL);
  ladle_grid_commit (grid);
  if (!aim (self, point, &cell))
    return FALSE;
  column = ladle_table_get_column (self, cell.column);
  adds_row = cell.row == ladle_table_get_rows (self)->len;
  if (adds_row && column == find_field_column (self->option->columns))
    {
      LadleField field = ladle_field_make (dragged->name, dragged->type);
      LadleSettings *row;

      ladle_data_insert_column (self, cell.row);
      row = ladle_settings_insert_row (self->form->settings, self->option->path, -1);
      ladle_settings_set_field (row, &field);
      ladle_settings_set_string (row, column->path, dragged->name);
      ladle_table_changed (self);
    }
  else if (ladle_form_get_language (self->form, column) != LADLE_CODE_NONE)
    extend_expression (self, cell, dragged->name);
  else
    ladle_grid_enter (grid, cell, dragged->name);
  /* By keys, several fields are given one after another, and each makes a row. */
  ladle_grid_set_cursor (
      grid, cell.row + (adds_row && point == NULL && column->kind != LADLE_OPTION_LONG_TEXT),
      cell.column);
  if (point != NULL)
    gtk_widget_grab_focus (self->input);
  return TRUE;
}

static GdkDragAction
on_motion (LadleControl *self, double x, double y)
{
  LadleCell cell;
  gboolean takes = aim (self, &GRAPHENE_POINT_INIT (x, y), &cell);

  ladle_grid_mark_target (LADLE_GRID (self->input), takes ? &cell : NULL);
  return takes ? GDK_ACTION_COPY : 0;
}

static void
on_left (LadleControl *self)
{
  ladle_grid_mark_target (LADLE_GRID (self->input), NULL);
}

void
ladle_table_accept_fields (LadleControl *self)
{
  GtkDropTarget *target = ladle_widget_accept_fields (self->input, take_field, self);

  g_signal_connect_swapped (target, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (target, "leave", G_CALLBACK (on_left), self);
}
