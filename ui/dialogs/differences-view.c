#include "ui/dialogs/differences-view.h"
#include "ui/grid/grid.h"
#include "ui/grid/row-grid.h"

#define ALL_KINDS LADLE_N_DIFFERENCE_KINDS
#define KIND_KEY "ladle-kind"

/* The columns of the grid. */
enum
{
  DIFFERENCE,
  TABLE,
  CELLS,
};

/* A row of the grid. A difference has one for each table that has its key. */
typedef struct
{
  const LadleDifference *difference;
  LadleSide side;
} Line;

struct _LadleDifferencesView
{
  GtkBox parent_instance;

  LadleComparison *comparison;
  GArray *lines;
  LadleGrid *grid;
  GtkLabel *limit;
};

G_DEFINE_FINAL_TYPE (LadleDifferencesView, ladle_differences_view, GTK_TYPE_BOX)

static const char *const kind_names[] = {
  [LADLE_DIFFERENCE_CHANGED] = N_ ("Changed"),
  [LADLE_DIFFERENCE_ONLY_IN_FIRST] = N_ ("Only in the first"),
  [LADLE_DIFFERENCE_ONLY_IN_SECOND] = N_ ("Only in the second"),
  [LADLE_DIFFERENCE_REPEATED_KEY] = N_ ("Repeated key"),
  [ALL_KINDS] = N_ ("All"),
};
static const char *const side_names[] = { N_ ("First Table"), N_ ("Second Table") };

static char *
dup_number (guint64 number)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, number);
}

static char *
dup_row_count (guint64 n_rows)
{
  g_autofree char *number = dup_number (n_rows);

  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row", "%s rows", n_rows), number);
}

/* The grid */

static const Line *
get_line (LadleDifferencesView *self, guint row)
{
  return &g_array_index (self->lines, Line, row);
}

static guint
count_rows (gpointer self)
{
  return LADLE_DIFFERENCES_VIEW (self)->lines->len;
}

static guint
count_columns (gpointer self)
{
  return CELLS + LADLE_DIFFERENCES_VIEW (self)->comparison->columns->len;
}

static const char *
get_title (gpointer self, guint column)
{
  if (column >= CELLS)
    return LADLE_DIFFERENCES_VIEW (self)->comparison->columns->pdata[column - CELLS];
  return column == DIFFERENCE ? _ ("Difference") : _ ("Table");
}

static char *
dup_subtitle (gpointer self, guint column)
{
  gboolean is_key = column >= CELLS
                    && column - CELLS < LADLE_DIFFERENCES_VIEW (self)->comparison->n_key_columns;

  return is_key ? g_strdup (C_ ("database", "Key")) : NULL;
}

static char *
dup_text (gpointer self, guint row, guint column)
{
  const Line *line = get_line (self, row);
  g_autofree char *count = NULL;

  if (column >= CELLS)
    return g_strdup (line->difference->cells[column - CELLS].texts[line->side]);
  if (column == TABLE)
    return g_strdup (_ (side_names[line->side]));
  if (line->difference->kind != LADLE_DIFFERENCE_REPEATED_KEY)
    return g_strdup (_ (kind_names[line->difference->kind]));
  count = dup_row_count (line->difference->n_rows[line->side]);
  return g_strdup_printf ("%s (%s)", _ (kind_names[line->difference->kind]), count);
}

static char *
dup_shown (gpointer self, guint row, guint column, gboolean *is_dim)
{
  g_autofree char *text = dup_text (self, row, column);

  *is_dim = text == NULL || *text == '\0';
  if (text != NULL && *text == '\0')
    return g_strdup (_ ("<empty>"));
  return ladle_dup_visible_text (ladle_value_string (text));
}

static gboolean
is_marked (gpointer self, guint row, guint column)
{
  return column >= CELLS && get_line (self, row)->difference->cells[column - CELLS].differs;
}

static char *
dup_tooltip (gpointer self, guint row, guint column)
{
  const LadleDifference *difference = get_line (self, row)->difference;
  g_autoptr (GString) text = g_string_new (NULL);

  if (column >= CELLS)
    return is_marked (self, row, column) ? dup_text (self, row, column) : NULL;
  for (guint i = 0; i < difference->n_cells; i++)
    if (difference->cells[i].differs)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", get_title (self, CELLS + i));
  return text->len > 0 ? g_strdup_printf (_ ("Differs in %s"), text->str) : NULL;
}

static const char *
get_color (gpointer self, guint row)
{
  static const char *const colors[LADLE_N_DIFFERENCE_KINDS] = {
    [LADLE_DIFFERENCE_ONLY_IN_FIRST] = "input_color",
    [LADLE_DIFFERENCE_ONLY_IN_SECOND] = "output_color",
    [LADLE_DIFFERENCE_REPEATED_KEY] = "error_color",
  };

  return colors[get_line (self, row)->difference->kind];
}

/* In a wide table, the cells that differ may be out of view. */
static void
go_to_next_mark (LadleDifferencesView *self, guint row)
{
  guint n_columns = count_columns (self);
  guint start = ladle_grid_get_cursor_column (self->grid);

  for (guint i = 1; i <= n_columns; i++)
    if (is_marked (self, row, (start + i) % n_columns))
      {
        ladle_grid_set_cursor (self->grid, row, (start + i) % n_columns);
        return;
      }
}

/* The kinds */

static guint64
count_differences (const LadleComparison *comparison, LadleDifferenceKind wanted)
{
  guint64 count = 0;

  for (LadleDifferenceKind kind = 0; kind < LADLE_N_DIFFERENCE_KINDS; kind++)
    if (wanted == ALL_KINDS || wanted == kind)
      count += comparison->n_different[kind];
  return count;
}

static void
show_kind (LadleDifferencesView *self, LadleDifferenceKind kind)
{
  guint64 n_found = count_differences (self->comparison, kind);
  g_autofree char *limit = NULL;
  guint n_shown = 0;

  g_array_set_size (self->lines, 0);
  for (guint i = 0; i < self->comparison->differences->len; i++)
    {
      const LadleDifference *difference = self->comparison->differences->pdata[i];

      if (kind != ALL_KINDS && kind != difference->kind)
        continue;
      n_shown++;
      for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
        if (difference->n_rows[side] > 0)
          g_array_append_vals (self->lines, &(Line){ .difference = difference, .side = side }, 1);
    }
  if (n_shown < n_found)
    {
      g_autofree char *most = dup_number (LADLE_MOST_DIFFERENCES);
      g_autofree char *more = dup_number (n_found - n_shown);

      limit = g_strdup_printf (_ ("Only the first %s of each kind are shown. There are %s more."),
                               most, more);
    }
  ladle_label_show_text (self->limit, limit);
  ladle_grid_refresh (self->grid);
  ladle_grid_set_cursor (self->grid, 0, 0);
}

static void
on_kind_toggled (LadleDifferencesView *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    show_kind (self, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), KIND_KEY)));
}

static GtkWidget *
add_kind_button (LadleDifferencesView *self, GtkBox *box, LadleDifferenceKind kind,
                 GtkWidget *group)
{
  guint64 count = count_differences (self->comparison, kind);
  g_autofree char *number = dup_number (count);
  g_autofree char *label = g_strdup_printf ("%s (%s)", _ (kind_names[kind]), number);
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "group", group,
                                    "active", group == NULL, "sensitive", count > 0, NULL);

  g_object_set_data (G_OBJECT (button), KIND_KEY, GUINT_TO_POINTER (kind));
  ladle_connect (button, "toggled", on_kind_toggled, self);
  gtk_box_append (box, button);
  return button;
}

static GtkWidget *
make_kind_buttons (LadleDifferencesView *self)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *all = add_kind_button (self, box, ALL_KINDS, NULL);

  for (LadleDifferenceKind kind = 0; kind < LADLE_N_DIFFERENCE_KINDS; kind++)
    add_kind_button (self, box, kind, all);
  gtk_widget_add_css_class (GTK_WIDGET (box), "linked");
  ladle_widget_set_margin (GTK_WIDGET (box), 12);
  return GTK_WIDGET (box);
}

/* The summary */

static GtkLabel *
add_remark (GtkBox *box, const char *text, const char *style)
{
  GtkLabel *label = GTK_LABEL (ladle_label_new (text, style));

  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3, "tooltip-text",
                text, NULL);
  gtk_box_append (box, GTK_WIDGET (label));
  return label;
}

static char *
join_names (const GPtrArray *names, guint count)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (char *) names->pdata[i]);
  return g_string_free (list, FALSE);
}

static void
add_table_remarks (LadleDifferencesView *self, GtkBox *box, LadleSide side, const char *title)
{
  const GPtrArray *unmatched = self->comparison->unmatched[side];
  g_autofree char *count = dup_row_count (self->comparison->n_rows[side]);
  g_autofree char *size = g_strdup_printf (_ ("%s: %s, %s"), _ (side_names[side]), title, count);
  g_autofree char *names = join_names (unmatched, unmatched->len);
  g_autofree char *lone = g_strdup_printf (_ ("Not compared, since the other table lacks them: %s"),
                                           names);

  add_remark (box, size, NULL);
  if (unmatched->len > 0)
    add_remark (box, lone, "warning");
}

static GtkWidget *
make_summary (LadleDifferencesView *self, const char *const *titles)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 3));
  g_autofree char *key = join_names (self->comparison->columns, self->comparison->n_key_columns);
  g_autofree char *number = dup_number (self->comparison->n_equal);
  g_autofree char *equal = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s row is equal. Key: %s", "%s rows are equal. Key: %s",
                   self->comparison->n_equal),
      number, key);

  self->limit = add_remark (box, NULL, "heading");
  gtk_widget_hide (GTK_WIDGET (self->limit));
  for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
    add_table_remarks (self, box, side, titles[side]);
  add_remark (box, equal, NULL);
  ladle_widget_set_margin (GTK_WIDGET (box), 12);
  return GTK_WIDGET (box);
}

static void
add_differences (LadleDifferencesView *self)
{
  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .get_color = get_color,
    .dup_tooltip = dup_tooltip,
    .dup_subtitle = dup_subtitle,
    .dup_shown = dup_shown,
    .is_marked = is_marked,
  };

  self->grid = LADLE_GRID (ladle_grid_new (_ ("Differences"), &model, self, NULL));
  ladle_connect (self->grid, "row-activated", go_to_next_mark, self);
  gtk_box_append (GTK_BOX (self), make_kind_buttons (self));
  gtk_box_append (GTK_BOX (self), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (GTK_BOX (self), ladle_scrolled_new (GTK_WIDGET (self->grid)));
  show_kind (self, ALL_KINDS);
}

static void
ladle_differences_view_finalize (GObject *object)
{
  LadleDifferencesView *self = LADLE_DIFFERENCES_VIEW (object);

  ladle_comparison_free (self->comparison);
  g_array_unref (self->lines);
  G_OBJECT_CLASS (ladle_differences_view_parent_class)->finalize (object);
}

static void
ladle_differences_view_class_init (LadleDifferencesViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_differences_view_finalize;
}

static void
ladle_differences_view_init (LadleDifferencesView *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
}

GtkWidget *
ladle_differences_view_new (LadleComparison *comparison, const char *const titles[LADLE_N_SIDES])
{
  LadleDifferencesView *self = g_object_new (LADLE_TYPE_DIFFERENCES_VIEW, NULL);
  GtkWidget *summary;

  self->comparison = comparison;
  summary = make_summary (self, titles);
  if (count_differences (comparison, ALL_KINDS) > 0)
    add_differences (self);
  else
    gtk_box_append (GTK_BOX (self),
                    g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "object-select-symbolic",
                                  "title", _ ("No Rows Differ"), "vexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (self), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (GTK_BOX (self), summary);
  return GTK_WIDGET (self);
}
