/* The grid's cursor, and the cells or rows that are selected. */

#include "ui/grid/grid-private.h"

static LadleCell
clamp_cell (const LadleGrid *self, gint64 row, gint64 column)
{
  gint64 last_row = MAX (ladle_grid_count_rows (self), 1) - 1;

  return (LadleCell){
    .row = CLAMP (row, 0, last_row),
    .column = ladle_grid_find_shown (self, column, column > self->cursor.column ? 1 : -1),
  };
}

static void
place_cursor (LadleGrid *self, gint64 row, gint64 column)
{
  ladle_grid_commit (self);
  self->cursor = clamp_cell (self, row, column);
  self->tab_column = -1;
}

static void
select_between_corners (LadleGrid *self)
{
  gtk_bitset_remove_all (self->selected);
  gtk_bitset_union (self->selected, self->picked);
  gtk_bitset_add_range_closed (self->selected, MIN (self->anchor.row, self->cursor.row),
                               MAX (self->anchor.row, self->cursor.row));
}

static void
drop_anchor (LadleGrid *self, gboolean keeps_rows)
{
  self->anchor = self->cursor;
  gtk_bitset_remove_all (self->picked);
  if (keeps_rows)
    gtk_bitset_union (self->picked, self->selected);
}

static void
show_cursor (LadleGrid *self)
{
  ladle_grid_reveal_cursor (self);
  ladle_grid_describe_cursor (self);
  g_signal_emit_by_name (self, "cursor-moved");
}

void
ladle_grid_move_cursor (LadleGrid *self, gint64 row, gint64 column, gboolean extend)
{
  place_cursor (self, row, column);
  if (!extend)
    {
      drop_anchor (self, FALSE);
      self->has_whole_rows = FALSE;
    }
  select_between_corners (self);
  show_cursor (self);
}

void
ladle_grid_select_row (LadleGrid *self, guint row, gboolean extend)
{
  place_cursor (self, row, self->cursor.column);
  if (!extend)
    drop_anchor (self, FALSE);
  self->has_whole_rows = TRUE;
  select_between_corners (self);
  show_cursor (self);
}

void
ladle_grid_select_range (LadleGrid *self, guint first_row, guint n_rows)
{
  ladle_grid_select_row (self, first_row + MAX (n_rows, 1) - 1, FALSE);
  ladle_grid_select_row (self, first_row, TRUE);
}

void
ladle_grid_toggle_row (LadleGrid *self, guint row)
{
  /* A row in which only some cells are selected has yet to be picked. */
  gboolean was_picked = self->has_whole_rows && gtk_bitset_contains (self->selected, row);

  /* The user has not chosen the row where the cursor starts. */
  if (!self->has_had_focus)
    gtk_bitset_remove_all (self->selected);
  place_cursor (self, row, self->cursor.column);
  self->has_whole_rows = TRUE;
  if (was_picked)
    gtk_bitset_remove (self->selected, row);
  else
    gtk_bitset_add (self->selected, row);
  drop_anchor (self, TRUE);
  show_cursor (self);
}

void
ladle_grid_pass_to_row (LadleGrid *self, gint64 row)
{
  place_cursor (self, row, self->cursor.column);
  drop_anchor (self, TRUE);
  show_cursor (self);
}

void
ladle_grid_clamp_selection (LadleGrid *self)
{
  guint n_rows = MAX (ladle_grid_count_rows (self), 1);

  self->cursor = clamp_cell (self, self->cursor.row, self->cursor.column);
  self->anchor = clamp_cell (self, self->anchor.row, self->anchor.column);
  if (gtk_bitset_get_maximum (self->selected) < n_rows)
    return;
  drop_anchor (self, FALSE);
  self->has_whole_rows = FALSE;
  select_between_corners (self);
}

void
ladle_grid_get_selected_columns (const LadleGrid *self, guint *first, guint *last)
{
  *first = MIN (self->cursor.column, self->anchor.column);
  *last = MAX (self->cursor.column, self->anchor.column);
  if (self->has_whole_rows)
    {
      *first = ladle_grid_find_shown (self, 0, 1);
      *last = ladle_grid_find_shown (self, G_MAXINT, -1);
    }
}

GArray *
ladle_grid_list_selected_rows (const LadleGrid *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_rows = self->model->count_rows (self->data);
  GtkBitsetIter iter;
  guint row;

  for (gtk_bitset_iter_init_first (&iter, self->selected, &row);
       gtk_bitset_iter_is_valid (&iter) && row < n_rows; gtk_bitset_iter_next (&iter, &row))
    g_array_append_val (rows, row);
  return rows;
}
