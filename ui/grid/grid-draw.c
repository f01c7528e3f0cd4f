#include "rows/bars.h"
#include "ui/grid/grid-private.h"

#define CHECK_SIZE 14
#define MARK_WIDTH 3
#define ICON_SIZE 14
#define LONGEST_SHOWN 300

static void
draw_text (LadleGrid *self, GtkSnapshot *snapshot, const char *text, graphene_rect_t cell,
           gboolean at_end, const GdkRGBA *color)
{
  int width;

  if (*text == '\0')
    return;
  pango_layout_set_width (self->layout,
                          (int) MAX (cell.size.width - 2 * CELL_PADDING, 1) * PANGO_SCALE);
  pango_layout_set_text (
      self->layout, text,
      (int) (g_utf8_offset_to_pointer (text, g_utf8_strlen (text, LONGEST_SHOWN)) - text));
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  ladle_snapshot_append_text (
      snapshot, self->layout,
      cell.origin.x + (at_end ? cell.size.width - CELL_PADDING - (float) width : CELL_PADDING),
      cell.origin.y + (int) (cell.size.height * 0.69)
          - PANGO_PIXELS (pango_layout_get_baseline (self->layout)),
      color);
}

static void
draw_outline (GtkSnapshot *snapshot, graphene_rect_t bounds, float radius, float width,
              GdkRGBA color)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, radius);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ width, width, width, width },
                              (GdkRGBA[]){ color, color, color, color });
}

static void
draw_check (LadleGrid *self, GtkSnapshot *snapshot, gboolean checked, graphene_rect_t cell)
{
  graphene_rect_t box = GRAPHENE_RECT_INIT (
      cell.origin.x + CELL_PADDING, cell.origin.y + (int) (cell.size.height - CHECK_SIZE) * 0.5,
      CHECK_SIZE, CHECK_SIZE);
  GtkWidget *widget = GTK_WIDGET (self);
  cairo_t *cr;

  if (!checked)
    {
      draw_outline (snapshot, box, 4, 2, ladle_widget_get_color (widget, "view_fg_color", 0.25F));
      return;
    }
  /* An outline of half its width fills it. */
  draw_outline (snapshot, box, 4, CHECK_SIZE / 2.0,
                ladle_widget_get_color (widget, "accent_bg_color", 1));
  cr = gtk_snapshot_append_cairo (snapshot, &box);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_move_to (cr, box.origin.x + 3, box.origin.y + 7);
  cairo_rel_line_to (cr, 3, 3);
  cairo_rel_line_to (cr, 5, -6);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
draw_bars (LadleGrid *self, GtkSnapshot *snapshot, const char *text, graphene_rect_t cell)
{
  GdkRGBA color = ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 0.7F);
  int width = (int) (cell.size.width - 2 * CELL_PADDING) / (int) MAX (g_utf8_strlen (text, -1), 12);
  float x = cell.origin.x + CELL_PADDING;

  for (const char *c = text; *c != '\0'; c = g_utf8_next_char (c))
    {
      int height = 1
                   + (self->row_height - 9)
                         * (int) MIN (g_utf8_get_char (c) - LADLE_BAR_EMPTY, LADLE_BAR_LEVELS)
                         / LADLE_BAR_LEVELS;

      gtk_snapshot_append_color (
          snapshot, &color,
          &GRAPHENE_RECT_INIT (x, cell.origin.y + cell.size.height - 4 - (float) height,
                               MAX (width - 1, 1), height));
      x += (float) width;
    }
}

/* The bar at its start does not depend on seeing colours. */
static void
draw_mark (LadleGrid *self, GtkSnapshot *snapshot, graphene_rect_t cell)
{
  GdkRGBA tint = ladle_widget_get_color (GTK_WIDGET (self), "warning_bg_color", 0.3F);
  GdkRGBA bar = ladle_widget_get_color (GTK_WIDGET (self), "warning_color", 1);

  gtk_snapshot_append_color (snapshot, &tint, &cell);
  cell.size.width = MARK_WIDTH;
  gtk_snapshot_append_color (snapshot, &bar, &cell);
}

static GdkRGBA
get_row_color (LadleGrid *self, guint row)
{
  const char *name = NULL;

  if (self->model->get_color != NULL && row < self->model->count_rows (self->data))
    name = self->model->get_color (self->data, row);
  return ladle_widget_get_color (GTK_WIDGET (self), name != NULL ? name : "view_fg_color", 1);
}

static void
fill (LadleGrid *self, GtkSnapshot *snapshot, const char *color, float alpha,
      graphene_rect_t bounds)
{
  GdkRGBA rgba = ladle_widget_get_color (GTK_WIDGET (self), color, alpha);

  gtk_snapshot_append_color (snapshot, &rgba, &bounds);
}

static void
draw_button (LadleGrid *self, GtkSnapshot *snapshot, guint column, graphene_rect_t cell)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean browses = ladle_grid_get_kind (self, column) == LADLE_CELL_PATH;
  GdkRGBA color = ladle_widget_get_color (widget, "view_fg_color", 1);
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)),
      browses ? "document-open-symbolic" : "pan-down-symbolic", NULL, ICON_SIZE,
      gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT (cell.origin.x + cell.size.width - ICON_SIZE - 5,
                                      cell.origin.y + (int) ((cell.size.height - ICON_SIZE) / 2)));
  gtk_snapshot_push_opacity (snapshot, 0.55);
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON_SIZE,
                                            ICON_SIZE, &color, 1);
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_restore (snapshot);
}

/* A choice always has its arrow. Other cells have theirs near the cursor and the pointer. */
static gboolean
shows_button (LadleGrid *self, guint row, guint column)
{
  if (ladle_grid_get_button_width (self, column) == 0)
    return FALSE;
  if (row == self->hovered.row || (row == self->cursor.row && self->has_had_focus))
    return TRUE;
  if (row == self->model->count_rows (self->data))
    return row == 0;
  return ladle_grid_get_kind (self, column) == LADLE_CELL_CHOICE;
}

static void
draw_cell (LadleGrid *self, GtkSnapshot *snapshot, guint row, guint column, const GdkRGBA *color)
{
  graphene_rect_t cell = ladle_grid_get_cell_bounds (self, row, column);
  LadleCellKind kind = ladle_grid_get_kind (self, column);
  gboolean is_dim = FALSE;
  g_autofree char *text = ladle_grid_dup_shown (self, row, column, &is_dim);
  GdkRGBA ink = is_dim ? ladle_widget_get_color (GTK_WIDGET (self), "view_fg_color", 0.5F) : *color;

  if (shows_button (self, row, column))
    draw_button (self, snapshot, column, cell);
  if (row >= self->model->count_rows (self->data))
    return;
  if (self->model->is_marked != NULL && self->model->is_marked (self->data, row, column))
    draw_mark (self, snapshot, cell);
  cell.size.width -= (float) ladle_grid_get_button_width (self, column);
  if (kind == LADLE_CELL_PATH)
    pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_START);
  if (kind == LADLE_CELL_CHECK)
    draw_check (self, snapshot, *text == 'Y', cell);
  else if (kind == LADLE_CELL_BARS)
    draw_bars (self, snapshot, text, cell);
  else
    draw_text (self, snapshot, text, cell, kind == LADLE_CELL_NUMBER, &ink);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
}

static gboolean
has_focus (LadleGrid *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
}

/* Buttons act on it, so it stays to be seen while the focus is elsewhere. */
static void
fill_selected (LadleGrid *self, GtkSnapshot *snapshot, guint row, graphene_rect_t bounds)
{
  if (!gtk_bitset_contains (self->selected, row))
    return;
  if (has_focus (self))
    fill (self, snapshot, "accent_bg_color", self->has_whole_rows ? 0.25F : 0.15F, bounds);
  else if (self->has_had_focus && self->model->insert_row != NULL)
    fill (self, snapshot, "view_fg_color", 0.07F, bounds);
}

static void
draw_row (LadleGrid *self, GtkSnapshot *snapshot, guint row, guint first_column, guint last_column)
{
  GdkRGBA color = get_row_color (self, row);
  guint first_selected;
  guint last_selected;

  ladle_grid_get_selected_columns (self, &first_selected, &last_selected);
  for (guint column = first_column; column <= last_column; column++)
    {
      if (!ladle_grid_shows_column (self, column))
        continue;
      if (column >= first_selected && column <= last_selected)
        fill_selected (self, snapshot, row, ladle_grid_get_cell_bounds (self, row, column));
      draw_cell (self, snapshot, row, column, &color);
    }
}

static void
draw_number (LadleGrid *self, GtkSnapshot *snapshot, guint row)
{
  gboolean is_blank = row >= self->model->count_rows (self->data);
  g_autofree char *number = is_blank ? g_strdup ("+") : g_strdup_printf ("%u", row + 1);
  GdkRGBA dim = ladle_widget_get_color (GTK_WIDGET (self), "view_fg_color", 0.5F);
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, row, 0);

  bounds.origin.x = 0;
  bounds.size.width = (float) self->numbers_width;
  if (self->has_whole_rows)
    fill_selected (self, snapshot, row, bounds);
  draw_text (self, snapshot, number, bounds, TRUE, &dim);
  fill (self, snapshot, "view_fg_color", 0.07F,
        GRAPHENE_RECT_INIT (0, bounds.origin.y + bounds.size.height - 1,
                            gtk_widget_get_width (GTK_WIDGET (self)), 1));
}

static void
draw_title (LadleGrid *self, GtkSnapshot *snapshot, guint column, graphene_rect_t cell,
            const GdkRGBA *color)
{
  const char *title = self->model->get_title (self->data, column);
  g_autofree char *subtitle = ladle_grid_dup_subtitle (self, column);
  g_autofree char *text = g_strjoin ("  ", title, subtitle, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *faint[] = { pango_attr_foreground_alpha_new (G_MAXUINT16 * 9 / 20),
                              pango_attr_scale_new (PANGO_SCALE_SMALL) };

  for (guint i = 0; i < G_N_ELEMENTS (faint); i++)
    {
      faint[i]->start_index = strlen (title);
      pango_attr_list_insert (attributes, faint[i]);
    }
  pango_layout_set_attributes (self->layout, attributes);
  draw_text (self, snapshot, text, cell, ladle_grid_get_kind (self, column) == LADLE_CELL_NUMBER,
             color);
  pango_layout_set_attributes (self->layout, NULL);
}

static void
draw_titles (LadleGrid *self, GtkSnapshot *snapshot, guint first_column, guint last_column)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GdkRGBA color = ladle_widget_get_color (widget, "view_fg_color", 0.7F);
  double height = MIN (gtk_widget_get_height (widget),
                       (ladle_grid_count_rows (self) + 1.0) * self->row_height);

  for (guint column = first_column; column <= last_column; column++)
    {
      graphene_rect_t cell = ladle_grid_get_cell_bounds (self, 0, column);
      const char *tint = NULL;

      if (!ladle_grid_shows_column (self, column))
        continue;
      cell.origin.y = 0;
      if (self->model->get_column_color != NULL)
        tint = self->model->get_column_color (self->data, column);
      if (tint != NULL)
        {
          fill (self, snapshot, tint, 0.18F, cell);
          fill (self, snapshot, tint, 1,
                GRAPHENE_RECT_INIT (cell.origin.x, cell.size.height - 2, cell.size.width, 2));
        }
      draw_title (self, snapshot, column, cell, &color);
      fill (self, snapshot, "view_fg_color", 0.1F,
            GRAPHENE_RECT_INIT (cell.origin.x + cell.size.width - 1, 0, 1, height));
    }
}

/* Clips to the part below @top in which @column is seen. */
static void
push_clip (LadleGrid *self, GtkSnapshot *snapshot, guint column, int top)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int left = column < self->n_fixed ? 0 : ladle_grid_get_fixed_width (self);

  gtk_snapshot_push_clip (
      snapshot, &GRAPHENE_RECT_INIT (left, top, MAX (gtk_widget_get_width (widget) - left, 0),
                                     MAX (gtk_widget_get_height (widget) - top, 0)));
}

static void
draw_columns (LadleGrid *self, GtkSnapshot *snapshot, LadleCell first, LadleCell last)
{
  push_clip (self, snapshot, first.column, self->row_height);
  for (guint row = first.row; row <= last.row && row < ladle_grid_count_rows (self); row++)
    draw_row (self, snapshot, row, first.column, last.column);
  gtk_snapshot_pop (snapshot);
  push_clip (self, snapshot, first.column, 0);
  draw_titles (self, snapshot, first.column, last.column);
  gtk_snapshot_pop (snapshot);
}

static void
draw_frame (LadleGrid *self, GtkSnapshot *snapshot, guint first_row, guint last_row)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  for (guint row = first_row; row <= last_row && row < ladle_grid_count_rows (self); row++)
    draw_number (self, snapshot, row);
  fill (self, snapshot, "window_bg_color", 1, GRAPHENE_RECT_INIT (0, 0, width, self->row_height));
  fill (self, snapshot, "view_fg_color", 0.1F,
        GRAPHENE_RECT_INIT (0, self->row_height - 1, width, 1));
  /* It shows that columns have gone behind those that stay. */
  if (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]) > 0)
    fill (self, snapshot, "view_fg_color", 0.2F,
          GRAPHENE_RECT_INIT (ladle_grid_get_fixed_width (self) - 1, 0, 1, height));
}

static void
draw_cursor (LadleGrid *self, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = ladle_grid_get_editor_bounds (self);

  push_clip (self, snapshot, self->cursor.column, self->row_height);
  if (self->editing)
    {
      /* The text has no background, and the cell's old value is under it. */
      fill (self, snapshot, "view_bg_color", 1, bounds);
      gtk_widget_snapshot_child (GTK_WIDGET (self), self->text, snapshot);
      if (ladle_grid_get_button_width (self, self->cursor.column) > 0)
        draw_button (self, snapshot, self->cursor.column, bounds);
    }
  draw_outline (snapshot, bounds, 3, 2,
                ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 1));
  gtk_snapshot_pop (snapshot);
}

static void
draw_target (LadleGrid *self, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, self->target.row, self->target.column);

  push_clip (self, snapshot, self->target.column, self->row_height);
  fill (self, snapshot, "accent_bg_color", 0.25F, bounds);
  draw_outline (snapshot, bounds, 3, 2,
                ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 1));
  gtk_snapshot_pop (snapshot);
}

static void
draw_placeholder (LadleGrid *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, self->placeholder);
  GdkRGBA color = ladle_widget_get_color (widget, "view_fg_color", 0.55F);
  int margin = 2 * CELL_PADDING;

  pango_layout_set_width (layout,
                          MAX (gtk_widget_get_width (widget) - 2 * margin, 1) * PANGO_SCALE);
  pango_layout_set_alignment (layout, PANGO_ALIGN_CENTER);
  ladle_snapshot_append_text (snapshot, layout, margin, 2 * self->row_height + margin, &color);
}

void
ladle_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LadleGrid *self = LADLE_GRID (widget);
  guint n_columns = ladle_grid_count_columns (self);
  LadleCell first;
  LadleCell last;

  /* Not sooner, since a scroll bar that comes brings a second allocation. */
  self->reveals_cursor = FALSE;
  self->keeps_sideways = FALSE;
  if (self->placeholder != NULL && (n_columns == 0 || self->model->count_rows (self->data) == 0))
    draw_placeholder (self, snapshot);
  /* The data may have changed since it was last refreshed. */
  if (n_columns == 0 || n_columns != self->model->count_columns (self->data))
    return;
  first = ladle_grid_find_nearest (self, ladle_grid_get_fixed_width (self), self->row_height);
  last = ladle_grid_find_nearest (self, gtk_widget_get_width (widget),
                                  gtk_widget_get_height (widget));
  draw_frame (self, snapshot, first.row, last.row);
  if (first.column >= self->n_fixed)
    draw_columns (self, snapshot, first, last);
  if (self->n_fixed > 0)
    draw_columns (self, snapshot, (LadleCell){ .row = first.row },
                  (LadleCell){ .row = last.row, .column = self->n_fixed - 1 });
  if (ladle_grid_count_rows (self) > 0 && has_focus (self))
    draw_cursor (self, snapshot);
  if (self->has_target && self->target.column < n_columns)
    draw_target (self, snapshot);
  if (self->drag == LADLE_DRAG_ROWS && self->has_dragged)
    fill (self, snapshot, "accent_color", 1,
          GRAPHENE_RECT_INIT (0, ladle_grid_get_cell_bounds (self, self->gap, 0).origin.y - 2,
                              gtk_widget_get_width (widget), 3));
}
