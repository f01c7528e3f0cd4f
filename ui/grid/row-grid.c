#include "ui/grid/row-grid.h"
#include "rows/display.h"

/* Far more than a cell shows. */
#define LONGEST_SHOWN 2000

typedef struct
{
  LadleShownRows shown;
  LadleDisplay *display;
  LadleChanges *changes; /* or NULL */
} Data;

static void
clear_data (Data *self)
{
  g_clear_pointer (&self->changes, ladle_changes_free);
  ladle_display_free (self->display);
  ladle_row_list_free (self->shown.rows);
  g_clear_pointer (&self->shown.order, g_array_unref);
}

static void
free_data (gpointer data)
{
  clear_data (data);
  g_free (data);
}

static const LadleField *
get_field (const Data *self, guint column)
{
  return &self->shown.rows->fields->fields[column];
}

static guint
count_rows (gpointer data)
{
  const LadleShownRows *shown = data;

  return shown->order != NULL ? shown->order->len : shown->rows->n_rows;
}

static guint
count_columns (gpointer data)
{
  return ((LadleShownRows *) data)->rows->fields->n_fields;
}

static const char *
get_title (gpointer data, guint column)
{
  return get_field (data, column)->name != NULL ? get_field (data, column)->name : "";
}

const char *
ladle_column_change_get_label (LadleColumnChange change)
{
  if (change == LADLE_COLUMN_KEPT)
    return NULL;
  return change == LADLE_COLUMN_NEW ? C_ ("field", "new") : C_ ("field", "changed");
}

static LadleColumnChange
get_change (const Data *self, guint column)
{
  return self->changes != NULL ? self->changes->columns[column] : LADLE_COLUMN_KEPT;
}

static const char *
get_column_color (gpointer data, guint column)
{
  static const char *const colors[] = {
    [LADLE_COLUMN_NEW] = "success_color",
    [LADLE_COLUMN_CHANGED] = "warning_color",
  };

  return colors[get_change (data, column)];
}

static gboolean
is_marked (gpointer data, guint row, guint column)
{
  const Data *self = data;

  return self->changes != NULL && ladle_changes_has_cell (self->changes, row, column);
}

static char *
dup_subtitle (gpointer data, guint column)
{
  const LadleShownRows *shown = data;
  const char *type = _ (ladle_value_type_to_name (get_field (data, column)->type));
  const char *arrow = NULL;

  if (shown->is_profile)
    return NULL;
  if (get_change (data, column) != LADLE_COLUMN_KEPT)
    return g_strjoin (" · ", ladle_column_change_get_label (get_change (data, column)), type, NULL);
  if (shown->arrangement.column == (int) column)
    arrow = shown->arrangement.descending ? " ↓" : " ↑";
  return g_strconcat (shown->hides_types ? "" : type, arrow, NULL);
}

static LadleValue
format (Data *self, guint row, guint column)
{
  if (self->shown.order != NULL)
    row = g_array_index (self->shown.order, guint, row);
  return ladle_display_format (self->display, column,
                               ladle_row_list_get (self->shown.rows, row, column));
}

static char *
dup_text (gpointer data, guint row, guint column)
{
  return ladle_value_dup_string (format (data, row, column));
}

char *
ladle_dup_visible_text (LadleValue text)
{
  GString *visible;
  guint start = 0;
  guint end;

  if (ladle_value_is_null (text))
    return g_strdup (_ ("<null>"));
  if (text.length > LONGEST_SHOWN)
    text.length = g_utf8_find_prev_char (text.bytes, text.bytes + LONGEST_SHOWN) - text.bytes;
  visible = g_string_new (NULL);
  for (end = text.length; end > 0 && text.bytes[end - 1] == ' ';)
    end--;
  for (; start < end && text.bytes[start] == ' '; start++)
    g_string_append (visible, "␣");
  g_string_append_len (visible, text.length > 0 ? text.bytes + start : "", end - start);
  for (; end < text.length; end++)
    g_string_append (visible, "␣");
  return g_string_free (visible, FALSE);
}

static char *
dup_shown (gpointer data, guint row, guint column, gboolean *is_dim)
{
  LadleValue text = format (data, row, column);

  *is_dim = ladle_value_is_null (text);
  return ladle_dup_visible_text (text);
}

static LadleCellKind
get_kind (gpointer data, guint column)
{
  if (((LadleShownRows *) data)->is_profile && column + 1 == count_columns (data))
    return LADLE_CELL_BARS;
  return ladle_value_type_is_numeric (get_field (data, column)->type) ? LADLE_CELL_NUMBER
                                                                      : LADLE_CELL_TEXT;
}

GtkWidget *
ladle_row_grid_new (const char *label, LadleRowList *rows)
{
  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .get_kind = get_kind,
    .dup_subtitle = dup_subtitle,
    .dup_shown = dup_shown,
    .is_marked = is_marked,
    .get_column_color = get_column_color,
  };
  Data *self = g_new0 (Data, 1);

  self->shown = (LadleShownRows){ .rows = rows, .arrangement.column = -1 };
  self->display = ladle_display_new (rows->fields, rows->context);
  return ladle_grid_new (label, &model, self, free_data);
}

void
ladle_row_grid_set_rows (GtkWidget *grid, LadleRowList *rows, const LadleChanges *changes)
{
  g_return_if_fail (LADLE_IS_GRID (grid));
  g_return_if_fail (changes == NULL || changes->n_columns == rows->fields->n_fields);

  Data *self = ladle_grid_get_data (LADLE_GRID (grid));

  clear_data (self);
  self->shown.rows = rows;
  self->display = ladle_display_new (rows->fields, rows->context);
  if (changes != NULL)
    self->changes = ladle_changes_copy (changes);
  ladle_grid_refresh (LADLE_GRID (grid));
}

LadleShownRows *
ladle_row_grid_get_rows (GtkWidget *grid)
{
  g_return_val_if_fail (LADLE_IS_GRID (grid), NULL);

  return ladle_grid_get_data (LADLE_GRID (grid));
}
