/* Clicks and drags in the grid. */

#include <math.h>

#include "ui/grid/grid-private.h"
#include "ui/widgets/clicks.h"

#define EDGE_REACH 4
#define DRAG_THRESHOLD 5
/* How many frames it takes to scroll by as much as the pointer is outside. */
#define SCROLL_FRAMES 3

/* The column whose end is at this point of the header, or -1. */
static int
find_edge (LadleGrid *self, double x, double y)
{
  guint column = ladle_grid_find_column (self, x - EDGE_REACH);
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, 0, column);

  if (y >= self->row_height || ladle_grid_count_columns (self) == 0)
    return -1;
  return fabs (bounds.origin.x + bounds.size.width - x) <= EDGE_REACH ? (int) column : -1;
}

int
ladle_grid_find_title (LadleGrid *self, double x, double y)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), -1);

  guint column = ladle_grid_find_column (self, x);
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, 0, column);

  if (y < 0 || y >= self->row_height || find_edge (self, x, y) >= 0)
    return -1;
  if (x < self->numbers_width || x >= bounds.origin.x + bounds.size.width)
    return -1;
  return (int) column;
}

static gboolean
is_on_button (LadleGrid *self, graphene_rect_t bounds, guint column, double x, double y)
{
  int width = ladle_grid_get_button_width (self, column);

  return width > 0 && graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT (x, y))
         && x >= bounds.origin.x + bounds.size.width - (float) (width + EDGE_REACH);
}

static gboolean
can_drag_row (LadleGrid *self, guint row)
{
  return self->model->move_row != NULL && self->has_whole_rows
         && row < self->model->count_rows (self->data) && gtk_bitset_contains (self->selected, row);
}

static void
press_header (LadleGrid *self, double x, double y, gboolean is_double)
{
  int edge = find_edge (self, x, y);

  if (edge >= 0 && is_double)
    ladle_grid_set_column_width (self, edge, 0);
  else if (edge >= 0)
    {
      self->drag = LADLE_DRAG_EDGE;
      self->resized_column = edge;
    }
  else if (x < self->numbers_width)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self));
      gtk_widget_activate_action (GTK_WIDGET (self), "grid.select-all", NULL);
    }
}

static void
press_number (LadleGrid *self, guint row, gboolean extend)
{
  if (!extend && can_drag_row (self, row))
    self->drag = LADLE_DRAG_ROWS;
  else if (self->model->insert_row != NULL && !extend
           && row == self->model->count_rows (self->data))
    ladle_grid_move_cursor (self, row, 0, FALSE);
  else
    {
      self->drag = LADLE_DRAG_NUMBERS;
      ladle_grid_select_row (self, row, extend);
    }
}

static void
press_cell (LadleGrid *self, LadleCell cell, double x, double y, gboolean is_double)
{
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, cell.row, cell.column);
  gboolean is_inside = graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT (x, y));
  LadleCellKind kind = ladle_grid_get_kind (self, cell.column);

  /* Below the rows, a new one is begun at its start. */
  if (self->model->insert_row != NULL && y >= bounds.origin.y + bounds.size.height)
    cell.column = 0;
  ladle_grid_move_cursor (self, cell.row, cell.column, FALSE);
  self->drag = LADLE_DRAG_CELLS;
  if (!is_inside)
    return;
  if (kind == LADLE_CELL_CHECK || kind == LADLE_CELL_CHOICE
      || is_on_button (self, bounds, cell.column, x, y))
    self->opens_on_release = TRUE;
  else if (is_double)
    ladle_grid_activate_cell (self);
}

static void
press_for_menu (LadleGrid *self, LadleCell cell, double x, double y)
{
  guint first;
  guint last;
  gboolean is_one_cell;

  ladle_grid_get_selected_columns (self, &first, &last);
  is_one_cell = first == last && gtk_bitset_get_size (self->selected) == 1;
  if (is_one_cell || !gtk_bitset_contains (self->selected, cell.row))
    ladle_grid_move_cursor (self, cell.row, cell.column, FALSE);
  if (x < self->numbers_width && !self->has_whole_rows)
    ladle_grid_select_row (self, self->cursor.row, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ladle_grid_show_menu (self, x, y);
}

static gboolean
press_editor (LadleGrid *self, double x, double y)
{
  graphene_rect_t bounds = ladle_grid_get_editor_bounds (self);

  if (!self->editing || !graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT (x, y)))
    return FALSE;
  self->opens_on_release = is_on_button (self, bounds, self->cursor.column, x, y);
  return TRUE;
}

static void
on_pressed (LadleGrid *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (
      GTK_EVENT_CONTROLLER (gesture));
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  gboolean extend = (state & GDK_SHIFT_MASK) != 0;
  LadleCell cell = ladle_grid_find_nearest (self, x, y);

  self->drag = LADLE_DRAG_NOTHING;
  self->has_dragged = FALSE;
  self->opens_on_release = FALSE;
  if (ladle_grid_count_columns (self) == 0)
    return;
  if (y < self->row_height)
    {
      if (button == GDK_BUTTON_PRIMARY)
        press_header (self, x, y, ladle_click_is_double (gesture));
      return;
    }
  if (press_editor (self, x, y))
    return;
  if (button == GDK_BUTTON_SECONDARY)
    {
      press_for_menu (self, cell, x, y);
      return;
    }

  if (state & GDK_CONTROL_MASK)
    ladle_grid_toggle_row (self, cell.row);
  else if (x < self->numbers_width)
    press_number (self, cell.row, extend);
  else if (extend)
    ladle_grid_move_cursor (self, cell.row, cell.column, TRUE);
  else
    press_cell (self, cell, x, y, ladle_click_is_double (gesture));
  self->keeps_sideways = TRUE;
  if (!gtk_widget_is_focus (self->text))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
follow_pointer (LadleGrid *self)
{
  double y = CLAMP (self->pointer.y, self->row_height, gtk_widget_get_height (GTK_WIDGET (self)));
  LadleCell cell = ladle_grid_find_nearest (self, self->pointer.x, y);

  if (self->drag == LADLE_DRAG_ROWS)
    {
      self->gap = ladle_grid_find_nearest (self, 0, y + self->row_height / 2.0).row;
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
  else if (self->drag == LADLE_DRAG_NUMBERS && cell.row != self->cursor.row)
    ladle_grid_select_row (self, cell.row, TRUE);
  else if (self->drag == LADLE_DRAG_CELLS
           && (cell.row != self->cursor.row || cell.column != self->cursor.column))
    ladle_grid_move_cursor (self, cell.row, cell.column, TRUE);
  self->keeps_sideways = self->drag != LADLE_DRAG_CELLS;
}

static gboolean
scroll_after_pointer (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  LadleGrid *self = LADLE_GRID (widget);
  GtkAdjustment *adjustment = self->adjustments[GTK_ORIENTATION_VERTICAL];
  double y = self->pointer.y;
  double outside = y - CLAMP (y, self->row_height, gtk_widget_get_height (widget));

  if (outside == 0)
    {
      self->scrolling = 0;
      return G_SOURCE_REMOVE;
    }
  gtk_adjustment_set_value (adjustment,
                            gtk_adjustment_get_value (adjustment) + outside / SCROLL_FRAMES);
  follow_pointer (self);
  return G_SOURCE_CONTINUE;
}

static void
on_dragged (LadleGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;
  double y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  self->pointer = GRAPHENE_POINT_INIT (x + dx, y + dy);
  if (self->drag == LADLE_DRAG_EDGE)
    {
      float start = ladle_grid_get_cell_bounds (self, 0, self->resized_column).origin.x;

      ladle_grid_set_column_width (self, self->resized_column, (int) MAX (x + dx - start, 1));
    }
  if (hypot (dx, dy) > DRAG_THRESHOLD)
    self->has_dragged = TRUE;
  if (!self->has_dragged || self->editing || self->drag <= LADLE_DRAG_EDGE)
    return;
  follow_pointer (self);
  if (self->scrolling == 0)
    self->scrolling = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_after_pointer, NULL,
                                                    NULL);
}

static void
stop_drag (LadleGrid *self)
{
  if (self->scrolling != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->scrolling);
  self->scrolling = 0;
  self->drag = LADLE_DRAG_NOTHING;
  self->opens_on_release = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Another gesture has taken the pointer, so the drag that ends next is no click and no drop. */
static void
on_drag_cancelled (LadleGrid *self)
{
  stop_drag (self);
  self->has_dragged = TRUE;
}

static void
on_drag_ended (LadleGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  LadleGridDrag drag = self->drag;
  gboolean opens = self->opens_on_release;
  double x;
  double y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  stop_drag (self);
  if (self->has_dragged)
    {
      g_autoptr (GArray) rows = NULL;

      if (drag != LADLE_DRAG_ROWS)
        return;
      rows = ladle_grid_list_selected_rows (self);
      ladle_grid_move_rows (self, rows, self->gap);
      ladle_grid_edited (self);
    }
  else if (drag == LADLE_DRAG_ROWS)
    ladle_grid_select_row (self, ladle_grid_find_nearest (self, x, y).row, FALSE);
  else if (opens)
    ladle_grid_press_button (self);
  else if (drag == LADLE_DRAG_NOTHING && ladle_grid_find_title (self, x, y) >= 0)
    g_signal_emit_by_name (self, "column-activated", ladle_grid_find_title (self, x, y));
}

static void
set_hovered (LadleGrid *self, LadleCell cell)
{
  if (cell.row == self->hovered.row && cell.column == self->hovered.column)
    return;
  self->hovered = cell;
  if (self->model->set_text != NULL)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_left (LadleGrid *self)
{
  set_hovered (self, (LadleCell){ .row = G_MAXUINT });
}

static void
on_moved (LadleGrid *self, double x, double y)
{
  LadleCell cell = ladle_grid_find_nearest (self, x, y);
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, cell.row, cell.column);
  gboolean is_on_row = y >= self->row_height && y < bounds.origin.y + bounds.size.height;
  const char *cursor = NULL;

  if (self->drag == LADLE_DRAG_EDGE || find_edge (self, x, y) >= 0)
    cursor = "col-resize";
  else if (self->drag == LADLE_DRAG_ROWS)
    cursor = "grabbing";
  else if (is_on_row && x < self->numbers_width && can_drag_row (self, cell.row))
    cursor = "grab";
  if (cursor != self->pointer_shape)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursor);
  self->pointer_shape = cursor;
  if (is_on_row)
    set_hovered (self, cell);
  else
    on_left (self);
}

void
ladle_grid_init_pointer (LadleGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *click = ladle_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  ladle_connect (click, "pressed", on_pressed, self);
  ladle_connect (drag, "drag-update", on_dragged, self);
  ladle_connect (drag, "cancel", on_drag_cancelled, self);
  ladle_connect (drag, "drag-end", on_drag_ended, self);
  ladle_connect (motion, "motion", on_moved, self);
  ladle_connect (motion, "leave", on_left, self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, motion);
}
