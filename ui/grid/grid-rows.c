/* The grid's commands on whole rows. */

#include "ui/grid/grid-private.h"

static guint
get_row (const GArray *rows, guint index)
{
  return g_array_index (rows, guint, index);
}

void
ladle_grid_delete_rows (LadleGrid *self, const GArray *rows)
{
  for (guint i = rows->len; i-- > 0;)
    self->model->remove_row (self->data, get_row (rows, i));
  self->has_changed = TRUE;
  if (self->has_whole_rows && get_row (rows, 0) < self->model->count_rows (self->data))
    ladle_grid_select_row (self, get_row (rows, 0), FALSE);
  else
    ladle_grid_move_cursor (self, get_row (rows, 0), self->cursor.column, FALSE);
}

void
ladle_grid_keep_rows (LadleGrid *self, const GArray *rows)
{
  for (guint row = self->model->count_rows (self->data); row-- > 0;)
    if (!gtk_bitset_contains (self->selected, row))
      {
        self->model->remove_row (self->data, row);
        self->has_changed = TRUE;
      }
  ladle_grid_select_range (self, 0, rows->len);
}

void
ladle_grid_duplicate_rows (LadleGrid *self, const GArray *rows)
{
  guint first = get_row (rows, rows->len - 1) + 1;

  for (guint i = 0; i < rows->len; i++)
    self->model->duplicate_row (self->data, get_row (rows, i), first + i);
  self->has_changed = TRUE;
  if (self->has_whole_rows || rows->len > 1)
    ladle_grid_select_range (self, first, rows->len);
  else
    ladle_grid_move_cursor (self, first, self->cursor.column, FALSE);
}

static void
move_row (LadleGrid *self, guint row, guint to)
{
  if (row == to)
    return;
  self->model->move_row (self->data, row, to);
  self->has_changed = TRUE;
}

static void
shift_rows (GtkBitset *rows, int step)
{
  if (step < 0)
    gtk_bitset_shift_left (rows, 1);
  else
    gtk_bitset_shift_right (rows, 1);
}

static void
shift_selection (LadleGrid *self, int step)
{
  shift_rows (self->selected, step);
  shift_rows (self->picked, step);
  if (step > 0 || self->anchor.row > 0)
    self->anchor.row += step;
  if (step > 0 || self->cursor.row > 0)
    self->cursor.row += step;
  ladle_grid_reveal_cursor (self);
}

void
ladle_grid_move_rows_up (LadleGrid *self, const GArray *rows)
{
  if (get_row (rows, 0) == 0)
    return;
  for (guint i = 0; i < rows->len; i++)
    move_row (self, get_row (rows, i), get_row (rows, i) - 1);
  /* The blank row stays last, so it must not take the selection to the row that passed it. */
  gtk_bitset_remove (self->selected, self->model->count_rows (self->data));
  shift_selection (self, -1);
}

void
ladle_grid_move_rows_down (LadleGrid *self, const GArray *rows)
{
  if (get_row (rows, rows->len - 1) + 1 == self->model->count_rows (self->data))
    return;
  for (guint i = rows->len; i-- > 0;)
    move_row (self, get_row (rows, i), get_row (rows, i) + 1);
  shift_selection (self, 1);
}

void
ladle_grid_move_rows (LadleGrid *self, const GArray *rows, guint gap)
{
  guint n_above = 0;

  while (n_above < rows->len && get_row (rows, n_above) < gap)
    n_above++;
  for (guint i = n_above; i-- > 0;)
    move_row (self, get_row (rows, i), gap - n_above + i);
  for (guint i = n_above; i < rows->len; i++)
    move_row (self, get_row (rows, i), gap - n_above + i);
  ladle_grid_select_range (self, gap - n_above, rows->len);
}
