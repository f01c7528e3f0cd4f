#include "ui/forms/option-list.h"

#define LINE_SPACING 8
#define COLUMN_SPACING 18
#define TIGHT_SPACING 6
#define LABEL_SPACING 12
#define HELP_SPACING 3
/* Above and below an item that is more than a line of text. */
#define BLOCK_SPACING 4
/* A longer entry is no easier to read, and its buttons are far from its label. */
#define WIDEST_LINE 800
/* With less, an item that has a label is not put beside another. */
#define ROOMY_FIELD 150

struct _LadleOptionList
{
  GtkWidget parent_instance;

  GArray *items;
};

G_DEFINE_FINAL_TYPE (LadleOptionList, ladle_option_list, GTK_TYPE_WIDGET)

/* Where a visible item goes, at some width of the list. */
typedef struct
{
  const LadleOptionItem *item;
  int x;
  int width;
  int indent; /* of the body, which leaves room for the label */
} Cell;

typedef struct
{
  guint first; /* of its cells */
  guint end;
  int body_height;
  int help_height;
  int margin; /* beyond the usual spacing */
  guint stretch;
} Line;

typedef struct
{
  GArray *cells;
  GArray *lines;
} Plan;

static void
clear_plan (Plan *plan)
{
  g_array_unref (plan->cells);
  g_array_unref (plan->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, clear_plan)

static int
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, gboolean is_natural)
{
  int minimum = 0;
  int natural = 0;

  if (widget != NULL)
    gtk_widget_measure (widget, orientation, for_size, &minimum, &natural, NULL, NULL);
  return is_natural ? natural : minimum;
}

static int
get_least_width (GtkWidget *widget)
{
  return measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, FALSE);
}

static int
get_natural_width (GtkWidget *widget)
{
  return measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, TRUE);
}

static int
get_own_indent (const LadleOptionItem *item)
{
  return item->label != NULL ? get_natural_width (item->label) + LABEL_SPACING : 0;
}

static const LadleOptionItem *
get_item (LadleOptionList *self, guint index)
{
  return &g_array_index (self->items, LadleOptionItem, index);
}

/* Of the labels that are shown in the section from @first, or with @only_beside of those that
 * follow another on their line. */
static int
get_common_indent (LadleOptionList *self, guint first, gboolean only_beside)
{
  int indent = 0;

  for (guint i = first; i < self->items->len; i++)
    {
      const LadleOptionItem *item = get_item (self, i);

      if (i > first && item->starts_section)
        break;
      if (gtk_widget_get_visible (item->body) && (item->is_beside || !only_beside))
        indent = MAX (indent, get_own_indent (item));
    }
  return indent;
}

static int
get_roomy_width (const Cell *cell)
{
  GtkWidget *body = cell->item->body;

  if (cell->item->is_wide && !cell->item->is_tight)
    return MAX (get_least_width (body), cell->item->roomy_width);
  if (cell->item->label == NULL)
    return get_natural_width (body);
  return cell->indent + MAX (get_least_width (body), ROOMY_FIELD);
}

/* Shares @width equally among the cells from @first on. Returns whether each has room. */
static gboolean
put_side_by_side (GArray *cells, guint first, int width, int later_indent)
{
  int count = (int) (cells->len - first);
  int spacing = g_array_index (cells, Cell, first).item->is_tight ? TIGHT_SPACING : COLUMN_SPACING;
  int share;

  if (!g_array_index (cells, Cell, first).item->is_wide)
    width = MIN (width, WIDEST_LINE);
  share = (width - (count - 1) * spacing) / count;
  for (int i = 0; i < count; i++)
    {
      Cell *cell = &g_array_index (cells, Cell, first + i);

      cell->x = i * (share + spacing);
      cell->width = i < count - 1 ? share : width - cell->x;
      if (i > 0 && cell->item->label != NULL)
        cell->indent = count == 2 ? later_indent : get_own_indent (cell->item);
      if (get_roomy_width (cell) > share)
        return FALSE;
    }
  return TRUE;
}

static Cell
make_lone_cell (const LadleOptionItem *item, int width, int indent)
{
  return (Cell){
    .item = item,
    .width = item->is_wide ? width : MIN (width, WIDEST_LINE),
    .indent = item->label != NULL ? indent : 0,
  };
}

static int
get_body_width (const Cell *cell)
{
  return MAX (cell->width - cell->indent, get_least_width (cell->item->body));
}

static int
get_help_height (const Cell *cell)
{
  GtkWidget *help = cell->item->help;

  if (help == NULL || !gtk_widget_get_visible (help))
    return 0;
  return HELP_SPACING + measure (help, GTK_ORIENTATION_VERTICAL, get_body_width (cell), TRUE);
}

static void
add_line (Plan *plan, guint first, guint end, gboolean is_natural)
{
  Line line = { .first = first, .end = end };

  for (guint i = first; i < end; i++)
    {
      const Cell *cell = &g_array_index (plan->cells, Cell, i);
      const LadleOptionItem *item = cell->item;
      int body = measure (item->body, GTK_ORIENTATION_VERTICAL, get_body_width (cell), is_natural);
      int label = measure (item->label, GTK_ORIENTATION_VERTICAL, cell->indent - LABEL_SPACING,
                           TRUE);

      line.body_height = MAX (line.body_height, MAX (body, label));
      line.help_height = MAX (line.help_height, get_help_height (cell));
      line.stretch = MAX (line.stretch, item->stretch);
      if (item->is_tight)
        line.margin = TIGHT_SPACING - LINE_SPACING;
      else if (item->is_wide)
        line.margin = BLOCK_SPACING;
    }
  g_array_append_val (plan->lines, line);
}

static Plan
make_plan (LadleOptionList *self, int width, gboolean is_natural)
{
  Plan plan = { .cells = g_array_new (FALSE, FALSE, sizeof (Cell)),
                .lines = g_array_new (FALSE, FALSE, sizeof (Line)) };
  int indent = 0;
  int later_indent = 0;

  for (guint next = 0; next < self->items->len;)
    {
      guint first = plan.cells->len;

      if (next == 0 || get_item (self, next)->starts_section)
        {
          indent = get_common_indent (self, next, FALSE);
          later_indent = get_common_indent (self, next, TRUE);
        }
      do
        {
          Cell cell = make_lone_cell (get_item (self, next++), width, indent);

          if (gtk_widget_get_visible (cell.item->body))
            g_array_append_val (plan.cells, cell);
        }
      while (next < self->items->len && get_item (self, next)->is_beside);

      if (plan.cells->len > first + 1 && put_side_by_side (plan.cells, first, width, later_indent))
        {
          add_line (&plan, first, plan.cells->len, is_natural);
          continue;
        }
      for (guint i = first; i < plan.cells->len; i++)
        {
          Cell *cell = &g_array_index (plan.cells, Cell, i);

          *cell = make_lone_cell (cell->item, width, indent);
          add_line (&plan, i, i + 1, is_natural);
        }
    }
  return plan;
}

static int
get_gap_before (const Plan *plan, guint index)
{
  const Line *line = &g_array_index (plan->lines, Line, index);

  return index > 0 ? LINE_SPACING + MAX (line[-1].margin, line->margin) : 0;
}

static int
sum_heights (const Plan *plan)
{
  int height = 0;

  for (guint i = 0; i < plan->lines->len; i++)
    {
      const Line *line = &g_array_index (plan->lines, Line, i);

      height += get_gap_before (plan, i) + line->body_height + line->help_height;
    }
  return height;
}

static int
measure_width (LadleOptionList *self, gboolean is_natural)
{
  int indent = 0;
  int width = 0;

  for (guint i = 0; i < self->items->len; i++)
    {
      const LadleOptionItem *item = get_item (self, i);
      int body = measure (item->body, GTK_ORIENTATION_HORIZONTAL, -1, is_natural);

      if (i == 0 || item->starts_section)
        indent = get_common_indent (self, i, FALSE);
      width = MAX (width, body > 0 && item->label != NULL ? indent + body : body);
    }
  return width;
}

static int
measure_height (LadleOptionList *self, int width, gboolean is_natural)
{
  g_auto (Plan) plan = make_plan (self, width, is_natural);

  return sum_heights (&plan);
}

static void
ladle_option_list_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                           int *minimum, int *natural, int *minimum_baseline, int *natural_baseline)
{
  LadleOptionList *self = LADLE_OPTION_LIST (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = measure_width (self, FALSE);
      *natural = measure_width (self, TRUE);
      return;
    }
  if (for_size < 0)
    for_size = measure_width (self, TRUE);
  *minimum = measure_height (self, for_size, FALSE);
  *natural = measure_height (self, for_size, TRUE);
}

static void
place (GtkWidget *child, GtkAllocation area)
{
  GtkWidget *list = gtk_widget_get_parent (child);

  if (gtk_widget_get_direction (list) == GTK_TEXT_DIR_RTL)
    area.x = gtk_widget_get_width (list) - area.x - area.width;
  gtk_widget_size_allocate (child, &area, -1);
}

static void
place_cell (const Cell *cell, int y, int height)
{
  const LadleOptionItem *item = cell->item;
  GtkAllocation body = {
    .x = cell->x + cell->indent, .y = y, .width = get_body_width (cell), .height = height
  };
  int help_height = get_help_height (cell);

  place (item->body, body);
  if (item->label != NULL)
    place (item->label,
           (GtkAllocation){
               .x = cell->x, .y = y, .width = cell->indent - LABEL_SPACING, .height = height });
  if (help_height > 0)
    place (item->help, (GtkAllocation){ .x = body.x,
                                        .y = y + height + HELP_SPACING,
                                        .width = body.width,
                                        .height = help_height - HELP_SPACING });
}

static void
ladle_option_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  g_auto (Plan) plan = make_plan (LADLE_OPTION_LIST (widget), width, FALSE);
  guint spare = (guint) MAX (height - sum_heights (&plan), 0);
  guint shares = 0;
  int y = 0;

  for (guint i = 0; i < plan.lines->len; i++)
    shares += g_array_index (plan.lines, Line, i).stretch;
  for (guint i = 0; i < plan.lines->len; i++)
    {
      const Line *line = &g_array_index (plan.lines, Line, i);
      guint extra = shares > 0 ? spare * line->stretch / shares : 0;
      int body_height = line->body_height + (int) extra;

      spare -= extra;
      shares -= line->stretch;
      y += get_gap_before (&plan, i);
      for (guint j = line->first; j < line->end; j++)
        place_cell (&g_array_index (plan.cells, Cell, j), y, body_height);
      y += body_height + line->help_height;
    }
}

static GtkSizeRequestMode
ladle_option_list_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* GTK orders Tab by the middles of widgets, which would mix up a line of unequal items. */
static gboolean
ladle_option_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean is_forward = direction == GTK_DIR_TAB_FORWARD;
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (!is_forward && direction != GTK_DIR_TAB_BACKWARD)
    return GTK_WIDGET_CLASS (ladle_option_list_parent_class)->focus (widget, direction);
  if (child == NULL)
    child = is_forward ? gtk_widget_get_first_child (widget) : gtk_widget_get_last_child (widget);
  while (child != NULL && !gtk_widget_child_focus (child, direction))
    child = is_forward ? gtk_widget_get_next_sibling (child) : gtk_widget_get_prev_sibling (child);
  return child != NULL;
}

static void
ladle_option_list_dispose (GObject *object)
{
  g_array_set_size (LADLE_OPTION_LIST (object)->items, 0);
  ladle_widget_remove_children (GTK_WIDGET (object));
  G_OBJECT_CLASS (ladle_option_list_parent_class)->dispose (object);
}

static void
ladle_option_list_finalize (GObject *object)
{
  g_array_unref (LADLE_OPTION_LIST (object)->items);
  G_OBJECT_CLASS (ladle_option_list_parent_class)->finalize (object);
}

static void
ladle_option_list_class_init (LadleOptionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ladle_option_list_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_option_list_finalize;
  widget_class->measure = ladle_option_list_measure;
  widget_class->size_allocate = ladle_option_list_size_allocate;
  widget_class->get_request_mode = ladle_option_list_get_request_mode;
  widget_class->focus = ladle_option_list_focus;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ladle_option_list_init (LadleOptionList *self)
{
  self->items = g_array_new (FALSE, FALSE, sizeof (LadleOptionItem));
}

GtkWidget *
ladle_option_list_new (void)
{
  return g_object_new (LADLE_TYPE_OPTION_LIST, NULL);
}

void
ladle_option_list_append (LadleOptionList *self, const LadleOptionItem *item)
{
  g_return_if_fail (LADLE_IS_OPTION_LIST (self));
  g_return_if_fail (GTK_IS_WIDGET (item->body));

  if (item->label != NULL)
    {
      gtk_widget_set_parent (item->label, GTK_WIDGET (self));
      g_object_bind_property (item->body, "visible", item->label, "visible", G_BINDING_SYNC_CREATE);
    }
  gtk_widget_set_parent (item->body, GTK_WIDGET (self));
  if (item->help != NULL)
    gtk_widget_set_parent (item->help, GTK_WIDGET (self));
  g_array_append_vals (self->items, item, 1);
}
