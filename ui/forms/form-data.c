/* The control for typed-in data, whose columns are the rows of another table. */

#include "ui/forms/form-table.h"

static guint
count_rows (gpointer data)
{
  return ladle_table_get_rows (data)->len;
}

static guint
count_columns (gpointer data)
{
  LadleControl *self = data;

  return ladle_settings_get_n_rows (self->form->settings, self->option->related);
}

static const char *
get_title (gpointer data, guint column)
{
  LadleControl *self = data;
  const LadleSettings *definition;
  const char *name;

  if (column >= count_columns (data))
    return "";
  definition = ladle_settings_get_row (self->form->settings, self->option->related, column);
  name = ladle_settings_get_field (definition).name;
  return name != NULL ? name : "";
}

static char *
dup_text (gpointer data, guint row, guint column)
{
  const LadleOption *cells = ((LadleControl *) data)->option->columns;
  const GPtrArray *items = ladle_settings_get_rows (ladle_table_get_rows (data)->pdata[row],
                                                    cells->path);

  if (column >= items->len)
    return NULL;
  return g_strdup (ladle_settings_get_raw (items->pdata[column], cells->columns->path));
}

/* Kettle expects a cell for every field. */
static LadleSettings *
fill_line (LadleControl *self, guint row)
{
  LadleSettings *line = ladle_table_get_rows (self)->pdata[row];

  while (ladle_settings_get_n_rows (line, self->option->columns->path) < count_columns (self))
    ladle_settings_insert_row (line, self->option->columns->path, -1);
  return line;
}

static void
set_text (gpointer data, guint row, guint column, const char *text)
{
  const LadleOption *cells = ((LadleControl *) data)->option->columns;

  ladle_settings_set_string (ladle_settings_get_row (fill_line (data, row), cells->path, column),
                             cells->columns->path, text);
}

static void
insert_row (gpointer data, guint row)
{
  LadleControl *self = data;

  ladle_settings_insert_row (self->form->settings, self->option->path, (int) row);
  fill_line (self, row);
}

static void
remove_row (gpointer data, guint row)
{
  g_ptr_array_remove_index (ladle_table_get_rows (data), row);
}

static void
move_row (gpointer data, guint row, guint to)
{
  GPtrArray *lines = ladle_table_get_rows (data);

  g_ptr_array_insert (lines, (int) to, g_ptr_array_steal_index (lines, row));
}

static void
duplicate_row (gpointer data, guint row, guint to)
{
  GPtrArray *lines = ladle_table_get_rows (data);

  g_ptr_array_insert (lines, (int) to, ladle_settings_copy (lines->pdata[row]));
}

/* The control whose columns @definitions has as its rows, or NULL. */
static LadleControl *
find_data (const LadleControl *definitions)
{
  const GPtrArray *controls = definitions->form->controls;

  for (guint i = 0; i < controls->len; i++)
    {
      LadleControl *control = controls->pdata[i];

      if (control->option->kind == LADLE_OPTION_GRID
          && g_str_equal (control->option->related, definitions->option->path))
        return control;
    }
  return NULL;
}

static GPtrArray *
get_cells (LadleControl *self, guint row)
{
  return ladle_settings_get_rows (fill_line (self, row), self->option->columns->path);
}

void
ladle_data_insert_column (LadleControl *definitions, guint column)
{
  LadleControl *self = find_data (definitions);

  for (guint row = 0; self != NULL && row < count_rows (self); row++)
    ladle_settings_insert_row (fill_line (self, row), self->option->columns->path, (int) column);
}

void
ladle_data_remove_column (LadleControl *definitions, guint column)
{
  LadleControl *self = find_data (definitions);

  for (guint row = 0; self != NULL && row < count_rows (self); row++)
    g_ptr_array_remove_index (get_cells (self, row), column);
}

void
ladle_data_move_column (LadleControl *definitions, guint column, guint to)
{
  LadleControl *self = find_data (definitions);

  for (guint row = 0; self != NULL && row < count_rows (self); row++)
    {
      GPtrArray *cells = get_cells (self, row);

      g_ptr_array_insert (cells, (int) to, g_ptr_array_steal_index (cells, column));
    }
}

static void
update_placeholder (LadleControl *self)
{
  const char *text = _ ("Type in the first row, or paste rows from a spreadsheet");

  if (count_columns (self) == 0)
    text = _ ("Define the fields first. Each becomes a column here.");
  ladle_grid_set_placeholder (LADLE_GRID (self->input), text);
}

void
ladle_control_make_data (LadleControl *self)
{
  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .set_text = set_text,
    .insert_row = insert_row,
    .remove_row = remove_row,
    .move_row = move_row,
    .duplicate_row = duplicate_row,
  };

  self->input = ladle_grid_new (_ (self->option->label), &model, self, NULL);
  g_signal_connect_swapped (self->input, "refreshed", G_CALLBACK (update_placeholder), self);
  ladle_control_frame_grid (self);
}
