/* Which of the grid's columns are shown, and how wide. */

#include "ui/grid/grid-private.h"

#define MEASURED_ROWS 50
#define MEASURED_LETTERS 400
#define BUTTON_WIDTH 18
#define NARROWEST 48
#define NARROWEST_CHOICE 84
#define NARROWEST_NAME 110
#define NARROWEST_SQUEEZED 190
#define WIDEST 420

gboolean
ladle_grid_shows_column (const LadleGrid *self, guint column)
{
  LadleColumnPresence presence = ladle_grid_get_column (self, column)->presence;

  return presence == LADLE_COLUMN_SHOWN || (presence == LADLE_COLUMN_FOLDED && self->is_unfolded);
}

int
ladle_grid_seek_shown (const LadleGrid *self, gint64 column, int step)
{
  for (; column >= 0 && column < ladle_grid_count_columns (self); column += step)
    if (ladle_grid_shows_column (self, column))
      return (int) column;
  return -1;
}

guint
ladle_grid_find_shown (const LadleGrid *self, gint64 column, int step)
{
  gint64 last = MAX (ladle_grid_count_columns (self), 1) - 1;
  gint64 start = CLAMP (column, 0, last);
  int found = ladle_grid_seek_shown (self, start, step);

  if (found < 0)
    found = ladle_grid_seek_shown (self, start, -step);
  return MAX (found, 0);
}

int
ladle_grid_get_button_width (const LadleGrid *self, guint column)
{
  LadleCellKind kind = ladle_grid_get_kind (self, column);

  if (kind == LADLE_CELL_LIST || kind == LADLE_CELL_CHOICE || kind == LADLE_CELL_PATH)
    return BUTTON_WIDTH;
  return 0;
}

int
ladle_grid_measure_text (LadleGrid *self, const char *text)
{
  const char *end = text;
  int width;

  for (guint i = 0; i < MEASURED_LETTERS && *end != '\0'; i++)
    end = g_utf8_next_char (end);
  pango_layout_set_width (self->layout, -1);
  pango_layout_set_text (self->layout, text, (int) (end - text));
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width + 2 * CELL_PADDING + 2;
}

static gboolean
takes_spare_room (const LadleGrid *self, guint column)
{
  LadleCellKind kind = ladle_grid_get_kind (self, column);

  return kind == LADLE_CELL_TEXT || kind == LADLE_CELL_LIST || kind == LADLE_CELL_PATH
         || kind == LADLE_CELL_FIXED;
}

static int
measure_empty (LadleGrid *self, guint column)
{
  g_autofree char *subtitle = ladle_grid_dup_subtitle (self, column);
  g_autofree char *title = g_strjoin ("  ", self->model->get_title (self->data, column), subtitle,
                                      NULL);
  LadleCellKind kind = ladle_grid_get_kind (self, column);
  int width = ladle_grid_measure_text (self, title);
  int least = NARROWEST;

  /* Names are typed into the first columns, which need room while they are still empty. */
  if (kind == LADLE_CELL_BARS
      || (column < 2 && self->model->set_text != NULL && takes_spare_room (self, column)))
    least = NARROWEST_NAME;
  else if (ladle_grid_get_button_width (self, column) > 0)
    least = NARROWEST_CHOICE;
  return CLAMP (width, least, WIDEST);
}

static int
measure_cell (LadleGrid *self, guint row, guint column)
{
  g_autofree char *text = ladle_grid_dup_shown (self, row, column, NULL);
  int width = *text != '\0' ? ladle_grid_measure_text (self, text) : 0;

  return MIN (width + ladle_grid_get_button_width (self, column), WIDEST);
}

/* By its title, its first @n_rows cells and the cursor's. */
static void
measure_column (LadleGrid *self, guint index, guint n_rows)
{
  LadleGridColumn *column = ladle_grid_get_column (self, index);
  LadleCellKind kind = ladle_grid_get_kind (self, index);
  int empty = measure_empty (self, index);

  column->needed = MAX (column->needed, empty);
  for (guint row = 0; row <= n_rows && kind != LADLE_CELL_BARS && kind != LADLE_CELL_CHECK; row++)
    {
      int needed = measure_cell (self, row < n_rows ? row : self->cursor.row, index);

      column->needed = MAX (column->needed, needed);
    }
  column->least = MIN (column->needed, MAX (empty, NARROWEST_SQUEEZED));
}

static void
update_presence (LadleGrid *self, gboolean is_first)
{
  for (guint i = 0; self->model->get_presence != NULL && i < self->columns->len; i++)
    {
      LadleGridColumn *column = ladle_grid_get_column (self, i);

      if (is_first || column->presence != LADLE_COLUMN_SHOWN)
        column->presence = self->model->get_presence (self->data, i);
    }
}

void
ladle_grid_measure_columns (LadleGrid *self)
{
  guint n_columns = self->model->count_columns (self->data);
  gboolean is_first = n_columns != self->columns->len;
  /* A wide table has fewer of its rows measured, so that the time stays bounded. */
  guint n_rows = MIN (self->model->count_rows (self->data),
                      MEASURED_ROWS * 20 / (n_columns + 20) + 1);
  g_autofree char *widest_number = g_strdup_printf ("%u", MAX (ladle_grid_count_rows (self), 10));

  /* A one may be narrower than other digits. */
  g_strdelimit (widest_number, "123456789", '0');
  self->numbers_width = ladle_grid_measure_text (self, widest_number);
  pango_layout_set_text (self->layout, "Ag", -1);
  pango_layout_get_pixel_size (self->layout, NULL, &self->row_height);
  self->row_height += 10;
  if (is_first)
    g_array_set_size (g_array_set_size (self->columns, 0), n_columns);
  update_presence (self, is_first);
  for (guint i = 0; i < n_columns; i++)
    if (ladle_grid_shows_column (self, i))
      measure_column (self, i, n_rows);
  ladle_grid_fit_columns (self);
}

/* Gives the columns of text one @level of width, as far as each can follow. Returns the width of
 * all. With a level in common, a cell that grows within it moves no column. */
static int
level_columns (LadleGrid *self, int level, gboolean has_spare_room)
{
  int end = self->numbers_width;

  for (guint i = 0; i < self->columns->len; i++)
    {
      LadleGridColumn *column = ladle_grid_get_column (self, i);

      if (!ladle_grid_shows_column (self, i))
        column->width = 0;
      else if (column->chosen > 0)
        column->width = column->chosen;
      else if (!has_spare_room)
        column->width = CLAMP (level, column->least, column->needed);
      else if (takes_spare_room (self, i))
        column->width = MAX (level, column->needed);
      else
        column->width = column->needed;
      end += column->width;
      column->end = end;
    }
  return end;
}

void
ladle_grid_fit_columns (LadleGrid *self)
{
  int room = gtk_widget_get_width (GTK_WIDGET (self));
  int low = 0;
  int high = room;
  gboolean has_spare_room;

  /* The data may have changed since it was last refreshed. */
  if (self->columns->len != self->model->count_columns (self->data))
    return;
  has_spare_room = level_columns (self, 0, TRUE) <= room;
  self->n_fixed = 0;
  /* Rows that are only read keep the widths of their values. */
  if (self->model->set_text == NULL || room == 0)
    return;
  while (low < high)
    {
      int level = (low + high + 1) / 2;

      if (level_columns (self, level, has_spare_room) <= room)
        low = level;
      else
        high = level - 1;
    }
  level_columns (self, low, has_spare_room);
  /* The first column stays in view, unless it would leave too little for the rest. */
  if (self->columns->len > 1 && ladle_grid_get_edge (self, 1) <= room * 3 / 5)
    self->n_fixed = 1;
}

void
ladle_grid_set_column_width (LadleGrid *self, guint column, int width)
{
  /* The edge follows the pointer only if the columns before it stay as they are. */
  for (guint i = 0; width != 0 && i < column; i++)
    ladle_grid_get_column (self, i)->chosen = ladle_grid_get_column (self, i)->width;
  ladle_grid_get_column (self, column)->chosen = width != 0 ? MAX (width, NARROWEST * 2 / 3) : 0;
  ladle_grid_fit_columns (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

guint
ladle_grid_count_foldable (LadleGrid *self)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), 0);

  guint count = 0;

  for (guint i = 0; i < self->columns->len; i++)
    count += ladle_grid_get_column (self, i)->presence == LADLE_COLUMN_FOLDED;
  return count;
}

void
ladle_grid_set_unfolded (LadleGrid *self, gboolean is_unfolded)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  ladle_grid_commit (self);
  self->is_unfolded = is_unfolded;
  ladle_grid_refresh (self);
  /* They may be out of view, and then nothing would seem to have happened. */
  for (guint i = self->columns->len; is_unfolded && i-- > 0;)
    if (ladle_grid_get_column (self, i)->presence == LADLE_COLUMN_FOLDED)
      ladle_grid_move_cursor (self, self->cursor.row, i, FALSE);
}
