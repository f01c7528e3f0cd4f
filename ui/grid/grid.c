/* The grid as a widget: its cells, scrolling and cursor. */

#include "ui/grid/grid-private.h"

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_FINAL_TYPE_WITH_CODE (LadleGrid, ladle_grid, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

guint
ladle_grid_count_rows (const LadleGrid *self)
{
  return self->model->count_rows (self->data) + (self->model->insert_row != NULL);
}

LadleCellKind
ladle_grid_get_kind (const LadleGrid *self, guint column)
{
  return self->model->get_kind != NULL ? self->model->get_kind (self->data, column)
                                       : LADLE_CELL_TEXT;
}

static gboolean
has_cell (const LadleGrid *self, guint row, guint column)
{
  return row < self->model->count_rows (self->data)
         && column < self->model->count_columns (self->data);
}

char *
ladle_grid_dup_text (const LadleGrid *self, guint row, guint column)
{
  char *text = NULL;

  if (has_cell (self, row, column))
    text = self->model->dup_text (self->data, row, column);

  return text != NULL ? text : g_strdup ("");
}

char *
ladle_grid_dup_shown (const LadleGrid *self, guint row, guint column, gboolean *is_dim)
{
  gboolean unused;

  if (self->model->dup_shown == NULL || !has_cell (self, row, column))
    return ladle_grid_dup_text (self, row, column);
  return self->model->dup_shown (self->data, row, column, is_dim != NULL ? is_dim : &unused);
}

char *
ladle_grid_dup_subtitle (const LadleGrid *self, guint column)
{
  return self->model->dup_subtitle != NULL ? self->model->dup_subtitle (self->data, column) : NULL;
}

static double
get_scroll (const LadleGrid *self, GtkOrientation orientation)
{
  return (int) gtk_adjustment_get_value (self->adjustments[orientation]);
}

int
ladle_grid_get_fixed_width (const LadleGrid *self)
{
  return ladle_grid_get_edge (self, self->n_fixed);
}

graphene_rect_t
ladle_grid_get_cell_bounds (const LadleGrid *self, guint row, guint column)
{
  int start = ladle_grid_get_edge (self, column);
  int end = ladle_grid_get_edge (self, MIN (column + 1, ladle_grid_count_columns (self)));
  double scroll = column < self->n_fixed ? 0 : get_scroll (self, GTK_ORIENTATION_HORIZONTAL);

  return GRAPHENE_RECT_INIT (
      start - scroll, (row + 1.0) * self->row_height - get_scroll (self, GTK_ORIENTATION_VERTICAL),
      end - start, self->row_height);
}

guint
ladle_grid_find_column (const LadleGrid *self, double x)
{
  guint column = 0;

  if (x >= ladle_grid_get_fixed_width (self))
    x += get_scroll (self, GTK_ORIENTATION_HORIZONTAL);
  while (column + 1 < ladle_grid_count_columns (self)
         && ladle_grid_get_edge (self, column + 1) <= x)
    column++;
  return ladle_grid_find_shown (self, column, -1);
}

LadleCell
ladle_grid_find_nearest (LadleGrid *self, double x, double y)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), (LadleCell){ 0 });

  double row = (y + get_scroll (self, GTK_ORIENTATION_VERTICAL)) / self->row_height - 1;

  return (LadleCell){ .row = (guint) CLAMP (row, 0, MAX (ladle_grid_count_rows (self), 1) - 1.0),
                      .column = ladle_grid_find_column (self, x) };
}

static const char *
get_help (const LadleGrid *self, guint column)
{
  return self->model->get_help != NULL ? self->model->get_help (self->data, column) : NULL;
}

/* A screen reader follows the text, so that is named after the cell under it. */
void
ladle_grid_describe_cursor (LadleGrid *self)
{
  g_autofree char *value = ladle_grid_dup_shown (self, self->cursor.row, self->cursor.column, NULL);
  g_autofree char *label = NULL;
  const char *help;

  if (ladle_grid_count_columns (self) == 0)
    return;
  if (self->model->is_marked != NULL && has_cell (self, self->cursor.row, self->cursor.column)
      && self->model->is_marked (self->data, self->cursor.row, self->cursor.column))
    {
      g_autofree char *plain = value;

      value = g_strdup_printf (
          self->model->set_text != NULL ? _ ("%s, not valid") : _ ("%s, differs"), plain);
    }
  if (self->has_whole_rows && self->model->insert_row != NULL
      && gtk_bitset_contains (self->selected, self->cursor.row))
    {
      g_autofree char *plain = value;

      value = g_strdup_printf (_ ("%s, row selected"), plain);
    }
  label = g_strdup_printf (_ ("Row %u, %s: %s"), self->cursor.row + 1,
                           self->model->get_title (self->data, self->cursor.column), value);
  help = get_help (self, self->cursor.column);
  if (self->placeholder != NULL && self->model->count_rows (self->data) == 0)
    help = self->placeholder;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->text), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, help != NULL ? help : "",
                                  -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, label,
                                  -1);
}

static void
configure_adjustments (LadleGrid *self)
{
  double sizes[] = { gtk_widget_get_width (GTK_WIDGET (self)),
                     gtk_widget_get_height (GTK_WIDGET (self)) };
  double extents[] = { ladle_grid_get_edge (self, ladle_grid_count_columns (self)),
                       (ladle_grid_count_rows (self) + 1.0) * self->row_height };

  for (guint i = 0; i < 2; i++)
    gtk_adjustment_configure (self->adjustments[i], gtk_adjustment_get_value (self->adjustments[i]),
                              0, MAX (extents[i], sizes[i]), self->row_height, sizes[i] * 0.9,
                              sizes[i]);
}

void
ladle_grid_reveal_cursor (LadleGrid *self)
{
  /* The place of the cell is known only once the columns have been fitted. */
  self->reveals_cursor = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
scroll_to_cursor (LadleGrid *self)
{
  guint column = self->cursor.column;
  GtkAdjustment *sideways = self->adjustments[GTK_ORIENTATION_HORIZONTAL];

  if (column >= self->n_fixed && !(self->has_whole_rows && self->keeps_sideways))
    gtk_adjustment_clamp_page (
        sideways, ladle_grid_get_edge (self, column) - ladle_grid_get_fixed_width (self),
        ladle_grid_get_edge (self, column + 1));
  else if (!self->keeps_sideways)
    gtk_adjustment_set_value (sideways, 0);
  gtk_adjustment_clamp_page (self->adjustments[GTK_ORIENTATION_VERTICAL],
                             (double) self->cursor.row * self->row_height,
                             (self->cursor.row + 2.0) * self->row_height);
}

void
ladle_grid_set_cursor (LadleGrid *self, guint row, guint column)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  ladle_grid_move_cursor (self, row, column, FALSE);
}

gpointer
ladle_grid_get_data (LadleGrid *self)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), NULL);

  return self->data;
}

guint
ladle_grid_get_cursor_column (LadleGrid *self)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), 0);

  return self->cursor.column;
}

LadleCell
ladle_grid_get_cursor (LadleGrid *self)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), (LadleCell){ 0 });

  return self->cursor;
}

void
ladle_grid_mark_target (LadleGrid *self, const LadleCell *cell)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  self->has_target = cell != NULL;
  if (cell != NULL)
    self->target = *cell;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

int
ladle_grid_measure_height (LadleGrid *self, guint n_rows)
{
  g_return_val_if_fail (LADLE_IS_GRID (self), 0);

  return (int) (n_rows + 2) * self->row_height + 2;
}

void
ladle_grid_set_placeholder (LadleGrid *self, const char *text)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  g_free (self->placeholder);
  self->placeholder = g_strdup (text);
  ladle_grid_describe_cursor (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ladle_grid_refresh (LadleGrid *self)
{
  g_return_if_fail (LADLE_IS_GRID (self));

  ladle_grid_measure_columns (self);
  ladle_grid_clamp_selection (self);
  ladle_grid_describe_cursor (self);
  /* Scroll bars may come or go, which takes more than a new allocation. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "refreshed");
}

graphene_rect_t
ladle_grid_get_editor_bounds (LadleGrid *self)
{
  graphene_rect_t bounds = ladle_grid_get_cell_bounds (self, self->cursor.row, self->cursor.column);
  float room = (float) gtk_widget_get_width (GTK_WIDGET (self)) - bounds.origin.x;
  int needed;

  if (!self->editing)
    return bounds;
  /* It grows over its neighbours, so that all that is typed can be seen. */
  needed = ladle_grid_measure_text (self, gtk_editable_get_text (GTK_EDITABLE (self->text)))
           + ladle_grid_get_button_width (self, self->cursor.column);
  bounds.size.width = MAX (bounds.size.width, MIN ((float) needed, room));
  return bounds;
}

static void
allocate_text (LadleGrid *self)
{
  graphene_rect_t bounds = ladle_grid_get_editor_bounds (self);
  int width = (int) bounds.size.width;
  int least_width;
  int least_height;

  if (self->editing)
    width -= ladle_grid_get_button_width (self, self->cursor.column);
  else
    {
      /* A letter opens the list before its cell is scrolled into view, and that must be on screen.
       */
      float right = (float) gtk_widget_get_width (GTK_WIDGET (self)) - 1;
      float bottom = (float) (gtk_widget_get_height (GTK_WIDGET (self)) - self->row_height);

      bounds.origin.x = MAX (MIN (bounds.origin.x, right), 0);
      bounds.origin.y = MAX (MIN (bounds.origin.y, bottom), 0);
    }
  gtk_widget_measure (self->text, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  gtk_widget_measure (self->text, GTK_ORIENTATION_VERTICAL, -1, &least_height, NULL, NULL, NULL);
  gtk_widget_size_allocate (self->text,
                            &(GtkAllocation){ .x = (int) bounds.origin.x,
                                              .y = (int) bounds.origin.y,
                                              .width = MAX (width, least_width),
                                              .height = MAX (self->row_height, least_height) },
                            -1);
}

static gboolean
is_cursor_in_view (LadleGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  graphene_rect_t cell = ladle_grid_get_cell_bounds (self, self->cursor.row, self->cursor.column);
  int left = self->cursor.column < self->n_fixed ? 0 : ladle_grid_get_fixed_width (self);
  graphene_rect_t view = GRAPHENE_RECT_INIT (left, self->row_height,
                                             gtk_widget_get_width (widget) - left,
                                             gtk_widget_get_height (widget) - self->row_height);

  return graphene_rect_intersection (&cell, &view, NULL);
}

static void
ladle_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LadleGrid *self = LADLE_GRID (widget);

  self->is_allocating = TRUE;
  ladle_grid_fit_columns (self);
  configure_adjustments (self);
  if (self->reveals_cursor && ladle_grid_count_columns (self) > 0)
    scroll_to_cursor (self);
  self->is_allocating = FALSE;
  allocate_text (self);
  if (!self->editing && gtk_widget_has_focus (self->text))
    ladle_grid_place_candidates (self);

  /* A GtkText neither moves nor resizes a popover that is not its own. */
  if (gtk_widget_get_visible (GTK_WIDGET (self->completion)) && is_cursor_in_view (self))
    gtk_popover_present (GTK_POPOVER (self->completion));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_present (GTK_POPOVER (child));
  gtk_widget_queue_draw (widget);
}

static void
on_scrolled (LadleGrid *self)
{
  if (self->is_allocating)
    return;
  self->reveals_cursor = FALSE;
  if (self->editing && !is_cursor_in_view (self))
    ladle_completion_dismiss (self->completion);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static gboolean
ladle_grid_grab_focus (GtkWidget *widget)
{
  return gtk_text_grab_focus_without_selecting (GTK_TEXT (LADLE_GRID (widget)->text));
}

/* What the model says of a cell, after its text if that is cut short. */
static char *
dup_cell_tooltip (LadleGrid *self, LadleCell cell)
{
  g_autofree char *text = ladle_grid_dup_text (self, cell.row, cell.column);
  g_autofree char *more = NULL;
  float room = ladle_grid_get_cell_bounds (self, cell.row, cell.column).size.width
               - (float) ladle_grid_get_button_width (self, cell.column);

  if (!has_cell (self, cell.row, cell.column))
    return NULL;
  if (self->model->dup_tooltip != NULL)
    more = self->model->dup_tooltip (self->data, cell.row, cell.column);
  if (self->model->set_text == NULL || (float) ladle_grid_measure_text (self, text) <= room)
    return g_steal_pointer (&more);
  return g_strjoin ("\n", text, more, NULL);
}

static gboolean
ladle_grid_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                          GtkTooltip *tooltip)
{
  LadleGrid *self = LADLE_GRID (widget);
  int title = ladle_grid_find_title (self, x, y);
  g_autofree char *text = NULL;

  if (ladle_grid_count_columns (self) == 0 || self->editing)
    return FALSE;
  if (by_keyboard)
    text = dup_cell_tooltip (self, self->cursor);
  else if (title >= 0)
    text = g_strdup (get_help (self, title));
  else if (y >= self->row_height && x >= self->numbers_width)
    text = dup_cell_tooltip (self, ladle_grid_find_nearest (self, x, y));
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
ladle_grid_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, LADLE_GRID (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
ladle_grid_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  LadleGrid *self = LADLE_GRID (object);
  GtkAdjustment *adjustment;

  if (id > PROP_VADJUSTMENT)
    return;
  adjustment = g_value_get_object (value);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  g_object_ref_sink (adjustment);
  g_clear_object (&self->adjustments[id - PROP_HADJUSTMENT]);
  self->adjustments[id - PROP_HADJUSTMENT] = adjustment;
  ladle_connect (adjustment, "value-changed", on_scrolled, self);
}

static void
ladle_grid_dispose (GObject *object)
{
  LADLE_GRID (object)->editing = FALSE;
  ladle_widget_remove_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (ladle_grid_parent_class)->dispose (object);
}

static void
ladle_grid_finalize (GObject *object)
{
  LadleGrid *self = LADLE_GRID (object);

  if (self->destroy != NULL)
    self->destroy (self->data);
  g_clear_object (&self->adjustments[0]);
  g_clear_object (&self->adjustments[1]);
  g_clear_object (&self->layout);
  g_array_unref (self->columns);
  gtk_bitset_unref (self->selected);
  gtk_bitset_unref (self->picked);
  g_free (self->placeholder);
  G_OBJECT_CLASS (ladle_grid_parent_class)->finalize (object);
}

static void
ladle_grid_class_init (LadleGridClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ladle_grid_get_property;
  object_class->set_property = ladle_grid_set_property;
  object_class->dispose = ladle_grid_dispose;
  object_class->finalize = ladle_grid_finalize;
  widget_class->size_allocate = ladle_grid_size_allocate;
  widget_class->snapshot = ladle_grid_snapshot;
  widget_class->grab_focus = ladle_grid_grab_focus;
  widget_class->query_tooltip = ladle_grid_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("edited", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("refreshed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("cursor-moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("column-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name (widget_class, "datagrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  ladle_grid_class_install_actions (widget_class);
}

static void
ladle_grid_init (LadleGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->columns = g_array_new (FALSE, TRUE, sizeof (LadleGridColumn));
  self->selected = gtk_bitset_new_range (0, 1);
  self->picked = gtk_bitset_new_empty ();
  self->tab_column = -1;
  self->hovered.row = G_MAXUINT;
  self->layout = gtk_widget_create_pango_layout (widget, NULL);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_add_css_class (widget, "view");
  ladle_grid_init_keys (self);
  ladle_grid_init_pointer (self);
}

GtkWidget *
ladle_grid_new (const char *label, const LadleGridModel *model, gpointer data,
                GDestroyNotify destroy)
{
  g_return_val_if_fail (model != NULL, NULL);

  LadleGrid *self = g_object_new (LADLE_TYPE_GRID, NULL);

  self->model = model;
  self->data = data;
  self->destroy = destroy;
  gtk_editable_set_editable (GTK_EDITABLE (self->text), model->set_text != NULL);
  ladle_widget_set_label (self, label);
  ladle_grid_refresh (self);
  return GTK_WIDGET (self);
}
