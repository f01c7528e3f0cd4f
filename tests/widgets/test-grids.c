/* The tables of dialogs: their cells, rows, columns and buttons. */

#include "support.h"
#include "ui/forms/form-table.h"
#include "ui/grid/grid-private.h"
#include "ui/widgets/field-drag.h"
#include "ui/widgets/typed-filter.h"

#define FIELDS "fields/field"

typedef struct
{
  GtkWindow *window;
  LadleForm *form;
  LadleGrid *grid;
  guint n_changes;
} Table;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, "Name" },
  { "note", LADLE_OPTION_TEXT, "Note", .flags = LADLE_OPTION_RARE },
  { "odd", LADLE_OPTION_TEXT, "Odd", .flags = LADLE_OPTION_UNSUPPORTED },
  { "type", LADLE_OPTION_TYPE, "Type", .initial = "String" },
  { 0 },
};
static const LadleOption options[] = {
  { FIELDS, LADLE_OPTION_TABLE, "Fields", .columns = columns },
  { 0 },
};

static void
count_change (Table *self)
{
  self->n_changes++;
}

static Table *
show_form (LadleForm *form, const char *key)
{
  Table *self = g_new0 (Table, 1);

  self->form = form;
  self->grid = test_find (form, key, 0);
  self->window = g_object_new (GTK_TYPE_WINDOW, "child", form, "default-width", 500,
                               "default-height", 500, NULL);
  g_signal_connect_swapped (form, "changed", G_CALLBACK (count_change), self);
  gtk_window_present (self->window);
  ladle_form_focus_option (form, key, -1);
  test_await_frame (self->grid);
  return self;
}

static Table *
show_rows (const char *text)
{
  Table *self = show_form (ladle_form_new (NULL, NULL, ladle_settings_new (options, NULL, NULL)),
                           FIELDS);

  ladle_grid_paste (self->grid, text);
  self->n_changes = 0;
  return self;
}

static Table *
show_step (LadleDocument *document, const char *step, const char *key)
{
  g_autoptr (LadleEditor) editor = test_editor_new (ladle_document_ref (document));
  const LadleNode *node = ladle_graph_find_node (ladle_editor_get_graph (editor), step);

  return show_form (
      ladle_form_new (editor, step,
                      ladle_settings_new (node->descriptor->options, node->element, NULL)),
      key);
}

static void
table_free (Table *self)
{
  gtk_window_destroy (self->window);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Table, table_free)

static void
assert_column (LadleGrid *grid, guint column, const char *expected)
{
  g_autoptr (GString) texts = g_string_new (NULL);

  for (guint row = 0; row + 1 < ladle_grid_count_rows (grid); row++)
    {
      g_autofree char *text = ladle_grid_dup_text (grid, row, column);

      g_string_append_printf (texts, "%s%s", row > 0 ? "," : "", text);
    }
  g_assert_cmpstr (texts->str, ==, expected);
}

static void
act (Table *self, const char *action)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (self->grid), action, NULL));
}

static void
type (Table *self, const char *text)
{
  g_signal_emit_by_name (self->grid->text, "insert-at-cursor", text);
}

static void
test_list_shows_every_choice (gconstpointer data)
{
  g_autoptr (Table) table = show_rows ("a");
  GtkWidget *list = GTK_WIDGET (table->grid->completion);
  int needed;

  ladle_grid_set_cursor (table->grid, 0, 3);
  ladle_grid_activate_cell (table->grid);
  gtk_widget_measure (list, GTK_ORIENTATION_VERTICAL, -1, NULL, &needed, NULL, NULL);
  test_await_frame (list);
  g_assert_cmpint (needed, >, 5 * table->grid->row_height);
  g_assert_cmpint (gtk_widget_get_allocated_height (list), >=, needed);
  ladle_grid_commit (table->grid);
  g_assert_cmpuint (table->n_changes, ==, 0);
}

static void
test_half_typed_choice (gconstpointer data)
{
  static const char *const typed[] = { "umber", "number", "in", "none such" };
  g_autoptr (Table) table = show_rows ("a\nb\nc\nd");

  for (guint i = 0; i < G_N_ELEMENTS (typed); i++)
    {
      ladle_grid_set_cursor (table->grid, i, 3);
      type (table, typed[i]);
      ladle_grid_commit (table->grid);
    }
  assert_column (table->grid, 3, "Number,Number,Integer,none such");
}

static void
test_lists_take_pinyin (void)
{
  g_assert_true (ladle_text_passes_filter ("客户", "kh"));
  g_assert_true (ladle_text_passes_filter ("ODS_老客户", "kehu"));
  g_assert_true (ladle_text_passes_filter ("Orders", "ord"));
  g_assert_false (ladle_text_passes_filter ("订单", "kh"));
}

/* The pixels of the first cell, when a letter has been typed over @old. */
static GBytes *
type_over (const char *old)
{
  g_autoptr (Table) table = show_rows (old);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 100, 12);
  cairo_t *cr = cairo_create (surface);
  g_autoptr (GskRenderNode) node = NULL;
  graphene_rect_t cell;
  GBytes *pixels;

  type (table, "i");
  test_await_frame (table->grid);
  ladle_grid_snapshot (GTK_WIDGET (table->grid), snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  cell = ladle_grid_get_cell_bounds (table->grid, 0, 0);
  /* Past the letter and the caret. */
  cairo_translate (cr, -cell.origin.x - 20, -cell.origin.y - 6);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  pixels = g_bytes_new (cairo_image_surface_get_data (surface),
                        (gsize) cairo_image_surface_get_stride (surface) * 12);
  cairo_surface_destroy (surface);
  return pixels;
}

static void
test_typing_hides_the_old_text (gconstpointer data)
{
  g_autoptr (GBytes) over_long = type_over ("WWWWWW");
  g_autoptr (GBytes) over_short = type_over (".");

  g_assert_true (g_bytes_equal (over_long, over_short));
}

static void
test_no_edit_is_lost (gconstpointer data)
{
  g_autoptr (Table) table = show_rows ("a\nb\nc");

  type (table, "moved");
  ladle_grid_set_cursor (table->grid, 1, 0);
  /* A preedit that is given up replaces nothing. */
  g_signal_emit_by_name (table->grid->text, "preedit-changed", "ni");
  g_signal_emit_by_name (table->grid->text, "preedit-changed", "");
  ladle_grid_set_cursor (table->grid, 2, 0);
  type (table, "confirmed");
  ladle_form_get_settings (table->form);
  assert_column (table->grid, 0, "moved,b,confirmed");
  g_assert_cmpuint (table->n_changes, ==, 2);
}

static void
pick (Table *self, guint first, guint second)
{
  ladle_grid_select_row (self->grid, first, FALSE);
  ladle_grid_toggle_row (self->grid, second);
}

static void
test_row_commands (gconstpointer data)
{
  static const struct
  {
    const char *action;
    const char *after;
    const char *after_deleting; /* which shows what it left selected */
  } commands[] = {
    { "grid.delete", "a,c,e", "a,e" },
    { "grid.keep-rows", "b,d", "" },
    { "grid.duplicate-rows", "a,b,c,d,b,d,e", "a,b,c,d,e" },
    { "grid.move-up", "b,a,d,c,e", "a,c,e" },
    { "grid.move-down", "a,c,b,e,d", "a,c,e" },
    { "grid.fill-down", "a,b,c,b,e", "a,c,e" },
  };
  g_autoptr (Table) table = show_rows ("");

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      act (table, "grid.select-all");
      act (table, "grid.delete");
      ladle_grid_paste (table->grid, "a\nb\nc\nd\ne\n");
      pick (table, 1, 3);
      table->n_changes = 0;
      act (table, commands[i].action);
      assert_column (table->grid, 0, commands[i].after);
      g_assert_cmpuint (table->n_changes, ==, 1);
      act (table, "grid.delete-rows");
      assert_column (table->grid, 0, commands[i].after_deleting);
    }
}

static void
test_rows_gather_at_any_gap (gconstpointer data)
{
  static const char *const orders[] = { "b,d,a,c,e", "a,b,d,c,e", "a,b,d,c,e",
                                        "a,c,b,d,e", "a,c,b,d,e", "a,c,e,b,d" };
  g_autoptr (Table) table = show_rows ("");

  for (guint gap = 0; gap < G_N_ELEMENTS (orders); gap++)
    {
      g_autoptr (GArray) rows = NULL;

      ladle_grid_set_cursor (table->grid, 0, 0);
      ladle_grid_paste (table->grid, "a\nb\nc\nd\ne");
      pick (table, 1, 3);
      rows = ladle_grid_list_selected_rows (table->grid);
      ladle_grid_move_rows (table->grid, rows, gap);
      assert_column (table->grid, 0, orders[gap]);
    }
}

static void
test_rare_columns (gconstpointer data)
{
  g_autoptr (Table) table = show_rows ("a\tint\nb\tstamp");
  g_autoptr (Table) other = show_rows ("z");

  assert_column (table->grid, 3, "Integer,Timestamp");
  g_assert_cmpuint (ladle_grid_count_foldable (table->grid), ==, 1);
  g_assert_cmpint (ladle_grid_get_edge (table->grid, 4), ==,
                   gtk_widget_get_width (GTK_WIDGET (table->grid)));
  ladle_grid_set_unfolded (table->grid, TRUE);
  g_assert_false (ladle_grid_shows_column (table->grid, 2));
  type (table, "kept");
  ladle_grid_set_unfolded (table->grid, FALSE);
  g_assert_true (ladle_grid_shows_column (table->grid, 1));

  /* Rows arrive whole in a table that shows other columns. */
  ladle_grid_select_row (table->grid, 0, FALSE);
  act (table, "grid.cut");
  act (other, "grid.paste");
  assert_column (table->grid, 0, "b");
  assert_column (other->grid, 0, "a,z");
  assert_column (other->grid, 1, "kept,");
  assert_column (other->grid, 3, "Integer,String");

  ladle_settings_set_string (ladle_settings_get_row (other->form->settings, FIELDS, 0), "odd", "x");
  ladle_form_reload (other->form);
  g_assert_true (ladle_grid_shows_column (other->grid, 2));
}

static void
test_reload_keeps_the_place (gconstpointer data)
{
  g_autofree char *lines = g_strnfill (2000, '\n');
  g_autofree char *text = g_strconcat (lines, "last", NULL);
  g_autoptr (Table) table = show_rows (text);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (table->grid));
  double place;

  ladle_grid_set_cursor (table->grid, 1500, 3);
  test_await_frame (table->grid);
  place = gtk_adjustment_get_value (scroll);
  ladle_form_set_settings (table->form, ladle_settings_copy (table->form->settings));
  test_await_frame (table->grid);
  g_assert_cmpfloat (place, >, 0);
  g_assert_cmpfloat (gtk_adjustment_get_value (scroll), ==, place);
  g_assert_cmpuint (ladle_grid_get_cursor (table->grid).row, ==, 1500);

  /* GTK warns of a list that opens off screen. */
  gtk_adjustment_set_value (scroll, 0);
  test_await_frame (table->grid);
  type (table, "i");
  test_await_frame (table->grid);
  g_assert_cmpfloat (gtk_adjustment_get_value (scroll), ==, place);
  g_assert_true (gtk_widget_get_visible (GTK_WIDGET (table->grid->completion)));
}

static void
test_data_follow_their_fields (gconstpointer data)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (Table) table = NULL;
  LadleGrid *lines;

  test_add_step (&document, "DataGrid", "Rows", "");
  table = show_step (document, "Rows", FIELDS);
  lines = test_find (table->form, "data/line", 0);
  ladle_grid_paste (table->grid, "a\nb\nc");
  ladle_grid_paste (lines, "1\t2\t3");
  act (table, "grid.move-down");
  act (table, "grid.insert-row");
  ladle_grid_set_cursor (table->grid, 0, 0);
  act (table, "grid.delete-rows");
  assert_column (table->grid, 0, ",a,c");
  assert_column (lines, 0, "");
  assert_column (lines, 1, "1");
  assert_column (lines, 2, "3");
}

static GtkWidget *
find_button (GtkWidget *widget, const char *label)
{
  GtkWidget *found = NULL;

  if (GTK_IS_BUTTON (widget) && g_strcmp0 (gtk_button_get_label (GTK_BUTTON (widget)), label) == 0)
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_button (child, label);
  return found;
}

static void
get_fields (Table *self, const char *answer)
{
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWindow) question = NULL;

  g_signal_emit_by_name (find_button (GTK_WIDGET (self->form), "_Get Fields"), "clicked");
  question = g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (question), answer);
  gtk_window_destroy (question);
}

static void
await_fields (Table *self)
{
  while (!gtk_widget_is_sensitive (GTK_WIDGET (self->grid)))
    g_main_context_iteration (NULL, TRUE);
}

static void
try_get_fields (Table *table)
{
  ladle_grid_paste (table->grid, "mine\nb");
  get_fields (table, "cancel");
  g_assert_true (gtk_widget_is_sensitive (GTK_WIDGET (table->grid)));
  get_fields (table, "replace");
  g_signal_emit_by_name (find_button (GTK_WIDGET (table->form), "_Stop"), "clicked");
  g_assert_true (gtk_widget_is_sensitive (GTK_WIDGET (table->grid)));
  table->n_changes = 0;
  get_fields (table, "add");
  await_fields (table);
  assert_column (table->grid, 0, "mine,b,a,c");
  g_assert_cmpuint (table->n_changes, ==, 1);
  get_fields (table, "replace");
  await_fields (table);
  assert_column (table->grid, 0, "a,b,c");
}

/* CSV file input makes its rows anew, and Sort rows adds to them. */
static void
test_get_fields (gconstpointer data)
{
  g_autofree char *path = g_build_filename (g_get_user_runtime_dir (), "grids.csv", NULL);
  g_autofree char *xml = g_markup_printf_escaped ("<filename>%s</filename>", path);
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (Table) csv = NULL;
  g_autoptr (Table) sort = NULL;
  LadleField field = ladle_field_make ("given", LADLE_VALUE_DATE);

  g_assert_true (g_file_set_contents (path, "a,b,c\n1,2,3\n", -1, NULL));
  test_add_step (&document, "CsvInput", "Read", xml);
  test_add_step (
      &document, "DataGrid", "Rows",
      "<fields><field><name>a</name></field><field><name>b</name></field><field><name>c</name></field></fields>");
  test_add_step (&document, "SortRows", "Sort", "");
  test_add_hop (&document, "Rows", "Sort");
  csv = show_step (document, "Read", FIELDS);
  try_get_fields (csv);
  sort = show_step (document, "Sort", FIELDS);
  try_get_fields (sort);

  g_assert_true (ladle_widget_give_field (sort->grid->text, &field));
  ladle_grid_set_cursor (sort->grid, 3, 1);
  g_assert_true (ladle_widget_give_field (sort->grid->text, &field));
  assert_column (sort->grid, 0, "given,b,c,given");
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/grids/list-shows-every-choice", NULL, test_list_shows_every_choice);
  test_add_with_display ("/grids/half-typed-choice", NULL, test_half_typed_choice);
  g_test_add_func ("/grids/lists-take-pinyin", test_lists_take_pinyin);
  test_add_with_display ("/grids/typing-hides-the-old-text", NULL, test_typing_hides_the_old_text);
  test_add_with_display ("/grids/no-edit-is-lost", NULL, test_no_edit_is_lost);
  test_add_with_display ("/grids/row-commands", NULL, test_row_commands);
  test_add_with_display ("/grids/rows-gather-at-any-gap", NULL, test_rows_gather_at_any_gap);
  test_add_with_display ("/grids/rare-columns", NULL, test_rare_columns);
  test_add_with_display ("/grids/reload-keeps-the-place", NULL, test_reload_keeps_the_place);
  test_add_with_display ("/grids/data-follow-their-fields", NULL, test_data_follow_their_fields);
  test_add_with_display ("/grids/get-fields", NULL, test_get_fields);
  return g_test_run ();
}
