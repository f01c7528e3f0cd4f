/* Copies and pastes the grid's cells, as text with tabs and line breaks. */

#include "ui/grid/grid-private.h"

/* Copied rows carry their titles and all their cells on the clipboard's content, so that a table
 * of the same columns takes them whole, whichever columns either has folded. */
#define TITLES_KEY "ladle-titles"
#define ROWS_KEY "ladle-rows"

static void
append_cell (GString *out, const char *text)
{
  g_autoptr (GString) cell = g_string_new (text);

  if (strpbrk (text, "\t\r\n\"") != NULL)
    {
      g_string_replace (cell, "\"", "\"\"", 0);
      g_string_append_c (g_string_prepend_c (cell, '"'), '"');
    }
  g_string_append (out, cell->str);
}

static char *
write_cells (LadleGrid *self, const GArray *rows, gboolean with_folded)
{
  GString *out = g_string_new (NULL);
  guint first = 0;
  guint last = ladle_grid_count_columns (self) - 1;

  if (!with_folded)
    ladle_grid_get_selected_columns (self, &first, &last);
  for (guint i = 0; i < rows->len; i++)
    {
      if (i > 0)
        g_string_append_c (out, '\n');
      for (guint column = first; column <= last; column++)
        {
          g_autofree char *text = NULL;

          if (!with_folded && !ladle_grid_shows_column (self, column))
            continue;
          text = ladle_grid_dup_text (self, g_array_index (rows, guint, i), column);
          if (column > first)
            g_string_append_c (out, '\t');
          append_cell (out, text);
        }
    }
  return g_string_free (out, FALSE);
}

static char *
dup_titles (LadleGrid *self)
{
  GString *titles = g_string_new (NULL);

  for (guint column = 0; column < ladle_grid_count_columns (self); column++)
    g_string_append_printf (titles, "%s\t", self->model->get_title (self->data, column));
  return g_string_free (titles, FALSE);
}

void
ladle_grid_copy (LadleGrid *self, const GArray *rows)
{
  g_autofree char *text = write_cells (self, rows, FALSE);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (G_TYPE_STRING, text);

  if (self->has_whole_rows && self->model->insert_row != NULL)
    {
      g_object_set_data_full (G_OBJECT (content), TITLES_KEY, dup_titles (self), g_free);
      g_object_set_data_full (G_OBJECT (content), ROWS_KEY, write_cells (self, rows, TRUE), g_free);
    }
  gdk_clipboard_set_content (gtk_widget_get_clipboard (GTK_WIDGET (self)), content);
}

void
ladle_grid_copy_with_titles (LadleGrid *self, const GArray *rows)
{
  g_autofree char *cells = write_cells (self, rows, FALSE);
  g_autoptr (GString) text = g_string_new (NULL);
  guint first;
  guint last;

  ladle_grid_get_selected_columns (self, &first, &last);
  for (guint column = first; column <= last; column++)
    {
      if (!ladle_grid_shows_column (self, column))
        continue;
      if (column > first)
        g_string_append_c (text, '\t');
      append_cell (text, self->model->get_title (self->data, column));
    }
  g_string_append (g_string_append_c (text, '\n'), cells);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text->str);
}

/* Reads one cell. A spreadsheet quotes those that hold a tab, a line break or a quote. */
static const char *
read_cell (const char *c, GString *cell)
{
  const char *start = c;
  gsize length;

  g_string_truncate (cell, 0);
  if (*c == '"')
    {
      /* Two quotes stand for one, and one alone ends the cell. */
      for (c++; *c != '\0'; c++)
        {
          if (*c == '"' && *++c != '"')
            break;
          g_string_append_c (cell, *c);
        }
      if (c[-1] == '"' && c > start + 1 && strchr ("\t\r\n", *c) != NULL)
        return c;
    }
  /* It was not quoted after all, so its quotes are text. */
  length = strcspn (start, "\t\r\n");
  g_string_append_len (g_string_truncate (cell, 0), start, (gssize) length);
  return start + length;
}

/* Returns a GPtrArray of cells for each line. Even an empty text has one cell. */
static GPtrArray *
read_lines (const char *text)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GString) cell = g_string_new (NULL);
  const char *c = text;

  do
    {
      GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

      g_ptr_array_add (lines, cells);
      for (;; c++)
        {
          c = read_cell (c, cell);
          g_ptr_array_add (cells, g_strdup (cell->str));
          if (*c != '\t')
            break;
        }
      if (*c == '\r')
        c++;
      if (*c == '\n')
        c++;
    }
  while (*c != '\0');
  return lines;
}

static void
fill_selection (LadleGrid *self, const GArray *rows, const char *text)
{
  guint first;
  guint last;

  ladle_grid_get_selected_columns (self, &first, &last);
  for (guint i = 0; i < rows->len; i++)
    for (guint column = first; column <= last; column++)
      if (ladle_grid_shows_column (self, column))
        ladle_grid_set_text (self, g_array_index (rows, guint, i), column, text);
}

static void
paste_block (LadleGrid *self, const GPtrArray *lines)
{
  guint first_row = MIN (gtk_bitset_get_minimum (self->selected), self->cursor.row);
  guint first;
  guint last;

  ladle_grid_get_selected_columns (self, &first, &last);
  for (guint i = 0; i < lines->len; i++)
    {
      const GPtrArray *cells = lines->pdata[i];
      int column = (int) first;

      for (guint j = 0; j < cells->len && column >= 0; j++)
        {
          ladle_grid_set_text (self, first_row + i, column, cells->pdata[j]);
          column = ladle_grid_seek_shown (self, column + 1, 1);
        }
    }
}

void
ladle_grid_paste (LadleGrid *self, const char *text)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  g_autoptr (GPtrArray) lines = read_lines (text);
  const GPtrArray *cells = lines->pdata[0];
  g_autoptr (GArray) rows = NULL;

  ladle_grid_commit (self);
  if (*text == '\0' || ladle_grid_count_columns (self) == 0)
    return;
  rows = ladle_grid_list_selected_rows (self);
  if (lines->len == 1 && cells->len == 1 && rows->len > 0 && !self->has_whole_rows)
    fill_selection (self, rows, cells->pdata[0]);
  else
    paste_block (self, lines);
  ladle_grid_edited (self);
}

static void
insert_rows (LadleGrid *self, const char *text)
{
  g_autoptr (GPtrArray) lines = read_lines (text);
  guint first = self->cursor.row;

  for (guint i = 0; i < lines->len; i++)
    {
      const GPtrArray *cells = lines->pdata[i];

      self->model->insert_row (self->data, first + i);
      for (guint column = 0; column < cells->len; column++)
        ladle_grid_set_text (self, first + i, column, cells->pdata[column]);
    }
  self->has_changed = TRUE;
  ladle_grid_select_range (self, first, lines->len);
  ladle_grid_edited (self);
}

static void
on_clipboard_read (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleGrid) self = user_data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (text != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    ladle_grid_paste (self, text);
}

void
ladle_grid_paste_clipboard (LadleGrid *self)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (self));
  gpointer content = gdk_clipboard_get_content (clipboard);
  g_autofree char *titles = dup_titles (self);

  ladle_grid_commit (self);
  if (content != NULL && self->model->insert_row != NULL
      && g_strcmp0 (g_object_get_data (content, TITLES_KEY), titles) == 0)
    insert_rows (self, g_object_get_data (content, ROWS_KEY));
  else
    gdk_clipboard_read_text_async (clipboard, NULL, on_clipboard_read, g_object_ref (self));
}
