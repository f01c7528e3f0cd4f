/* How a form lays out, folds, browses, undoes and takes fields. */

#include "support.h"
#include "ui/forms/condition-text.h"
#include "ui/forms/form-private.h"
#include "ui/model/editor-paths.h"
#include "ui/widgets/field-drag.h"

#define STEP "Step"
#define HERE "${Internal.Entry.Current.Directory}"
#define NARROW 500
#define WIDE 1200

static const LadleChoice modes[] = {
  { "a", "A", 0 },
  { "old", "Old", 1, .unsupported = TRUE },
  { "b", "B", 2 },
  { 0 },
};

static const LadleOption options[] = {
  { "host", LADLE_OPTION_TEXT, "The name of the host", "Where it is." },
  { "port", LADLE_OPTION_TEXT, "The number of the port", .flags = LADLE_OPTION_BESIDE },
  { "delay", LADLE_OPTION_TEXT, "Delay", .flags = LADLE_OPTION_RARE, .initial = "5" },
  { "mode", LADLE_OPTION_CHOICE, "Mode", .choices = modes },
  { .kind = LADLE_OPTION_PAGE, .label = "Cluster" },
  { "slave", LADLE_OPTION_TEXT, "Slave", .flags = LADLE_OPTION_UNSUPPORTED },
  { 0 },
};

static GtkWidget *window;

static void
drain (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static LadleForm *
show (LadleForm *form, int width)
{
  if (window != NULL)
    gtk_window_destroy (GTK_WINDOW (window));
  window = g_object_new (GTK_TYPE_WINDOW, "child", form, "default-width", width, "default-height",
                         640, "decorated", FALSE, NULL);
  gtk_window_present (GTK_WINDOW (window));
  test_await_frame (form);
  return form;
}

static LadleForm *
show_options (int width, const char *key, const char *value)
{
  LadleSettings *settings = ladle_settings_new (options, NULL, NULL);

  if (key != NULL)
    ladle_settings_set_string (settings, key, value);
  return show (ladle_form_new (NULL, NULL, settings), width);
}

/* The step gets the fields "id" and "unit price". */
static LadleForm *
show_step (const char *id, const char *xml, const char *path, int width)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleEditor) editor = NULL;
  g_autoptr (GFile) file = path != NULL ? g_file_new_for_path (path) : NULL;
  const LadleNode *node;

  test_add_rows (&document, "Rows", "id:Integer | unit price:Number\n1 | 2");
  test_add_step (&document, id, STEP, xml);
  test_add_hop (&document, "Rows", STEP);
  test_add_connection (&document, "db", "<type>SQLITE</type><database>:memory:</database>");
  editor = test_editor_new (document);
  if (file != NULL)
    ladle_editor_set_saved (editor, document, file, NULL);
  node = ladle_graph_find_node (ladle_editor_get_graph (editor), STEP);
  return show (ladle_form_new (editor, STEP,
                               ladle_settings_new (node->descriptor->options, node->element, NULL)),
               width);
}

static GtkWidget *
get_input (LadleForm *form, const char *key)
{
  return ladle_form_find_control (form, key)->input;
}

static const char *
get_value (LadleForm *form, const char *key)
{
  return ladle_settings_get_raw (ladle_form_get_settings (form), key);
}

static const char *
get_cell (LadleForm *form, const char *table, guint row, const char *column)
{
  return ladle_settings_get_raw (
      ladle_settings_get_row (ladle_form_get_settings (form), table, row), column);
}

static graphene_rect_t
get_bounds (LadleForm *form, const char *key)
{
  graphene_rect_t bounds;

  g_assert_true (gtk_widget_compute_bounds (get_input (form, key), GTK_WIDGET (form), &bounds));
  return bounds;
}

static void
test_beside (gconstpointer unused)
{
  LadleForm *form = show_options (NARROW, NULL, NULL);

  g_assert_cmpfloat (get_bounds (form, "port").origin.y, >, get_bounds (form, "host").origin.y);
  g_assert_cmpfloat (get_bounds (form, "port").origin.x, ==, get_bounds (form, "host").origin.x);
  form = show_options (WIDE, NULL, NULL);
  g_assert_cmpfloat (get_bounds (form, "port").origin.y, ==, get_bounds (form, "host").origin.y);
  g_assert_cmpfloat (get_bounds (form, "port").origin.x, >, get_bounds (form, "host").origin.x);
}

static guint
count_modes (LadleForm *form)
{
  return g_list_model_get_n_items (
      gtk_drop_down_get_model (GTK_DROP_DOWN (get_input (form, "mode"))));
}

static void
test_folding (gconstpointer unused)
{
  LadleForm *form = show_options (NARROW, NULL, NULL);

  g_assert_false (gtk_widget_is_visible (get_input (form, "delay")));
  g_assert_false (gtk_widget_is_visible (get_input (form, "slave")));
  g_assert_false (gtk_widget_is_visible (form->switcher));
  g_assert_cmpuint (count_modes (form), ==, 2);
  ladle_form_focus_option (form, "delay", -1);
  g_assert_true (gtk_widget_is_visible (get_input (form, "delay")));

  g_assert_true (gtk_widget_is_visible (get_input (show_options (NARROW, "delay", "6"), "delay")));
  form = show_options (NARROW, "mode", "old");
  g_assert_cmpuint (count_modes (form), ==, 3);
  g_assert_cmpstr (get_value (form, "mode"), ==, "old");
  form = show_options (NARROW, "slave", "s1");
  gtk_editable_set_text (GTK_EDITABLE (get_input (form, "slave")), "");
  g_assert_true (gtk_widget_is_visible (get_input (form, "slave")));
}

static void
test_help (gconstpointer unused)
{
  LadleForm *form = show_options (NARROW, NULL, NULL);

  ladle_form_focus_option (form, "port", -1);
  ladle_form_focus_option (form, "host", -1);
  g_assert_true (g_str_has_suffix (gtk_label_get_text (form->help), "Where it is."));
  g_assert_false (gtk_widget_is_visible (ladle_form_find_control (form, "host")->help));
  gtk_toggle_button_set_active (form->all_help, TRUE);
  g_assert_true (gtk_widget_is_visible (ladle_form_find_control (form, "host")->help));
  gtk_toggle_button_set_active (form->all_help, FALSE);
}

static void
assert_browsed (LadleForm *form, const char *path, const char *expected)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *text = ladle_form_take_file (
      form, ladle_form_find_control (form, "file/name")->option, file);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_paths (gconstpointer unused)
{
  LadleForm *form = show_step ("CubeOutput", "", "/srv/etl/a/b/c/load.ktr", NARROW);
  const LadleOption *option = ladle_form_find_control (form, "file/name")->option;
  g_autoptr (GFile) start = ladle_form_locate (form, option, HERE "/../100%25.bin");

  assert_browsed (form, "/srv/etl/a/b/c/out/x.bin", HERE "/out/x.bin");
  assert_browsed (form, "/srv/etl/a/b/100%.bin", HERE "/../100%25.bin");
  assert_browsed (form, "/srv/etl/a/数据/x.bin", HERE "/../../数据/x.bin");
  assert_browsed (form, "/srv/etl/x.bin", "/srv/etl/x.bin");
  assert_browsed (form, "/srv/etl/a\\b", NULL);
  g_assert_cmpstr (g_file_peek_path (start), ==, "/srv/etl/a/b/100%.bin");
  assert_browsed (show_step ("CubeOutput", "", "/srv/etl/load.ktr", NARROW), "/srv/x.bin",
                  "/srv/x.bin");
}

static void
test_paths_before_saving (gconstpointer unused)
{
  LadleForm *form = show_step ("CubeOutput", "<file><name>/srv/etl/x.bin</name></file>", NULL,
                               NARROW);
  g_autoptr (GFile) file = g_file_new_for_path ("/srv/etl/load.ktr");
  g_autoptr (GFile) elsewhere = g_file_new_for_path ("/srv/etl/old/load.ktr");
  LadleDocument *before = ladle_editor_get_document (form->editor);

  /* A path that was typed stays. */
  ladle_editor_respell_paths (form->editor, file);
  g_assert_true (ladle_editor_get_document (form->editor) == before);
  assert_browsed (form, "/srv/etl/x.bin", "/srv/etl/x.bin");
  ladle_editor_respell_paths (form->editor, file);
  g_assert_cmpstr (ladle_element_get_text (
                       ladle_graph_find_node (ladle_editor_get_graph (form->editor), STEP)->element,
                       "file/name"),
                   ==, HERE "/x.bin");
  ladle_editor_respell_paths (form->editor, elsewhere);
  g_assert_cmpstr (ladle_element_get_text (
                       ladle_graph_find_node (ladle_editor_get_graph (form->editor), STEP)->element,
                       "file/name"),
                   ==, HERE "/../x.bin");
}

static void
test_extensions (gconstpointer unused)
{
  static const struct
  {
    const char *id;
    const char *xml;
    const char *chosen;
    const char *name;
    const char *extension;
  } cases[] = {
    { "TypeExitExcelWriterStep", "<file><extention>xlsx</extention></file>", "a.xlsx", "a",
      "xlsx" },
    { "TypeExitExcelWriterStep", "<file><extention>xls</extention></file>", "a.xlsx", "a", "xlsx" },
    { "TextFileOutput", "", "a.csv", "a", "csv" },
    { "TextFileOutput", "", "sales.2024", "sales.2024", "txt" },
    { "TextFileOutput", "", ".txt", ".txt", "txt" },
    { "TextFileOutput", "<compression>GZip</compression>", "a.txt.gz", "a", "txt" },
    { "XMLOutput", "", "a.b.xml", "a.b", "xml" },
    { "SQLFileOutput", "", "a.sql", "a.sql", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      LadleForm *form = show_step (cases[i].id, cases[i].xml, "/srv/etl/load.ktr", NARROW);
      g_autofree char *path = g_strconcat ("/srv/etl/", cases[i].chosen, NULL);
      g_autofree char *name = g_strconcat (HERE "/", cases[i].name, NULL);

      assert_browsed (form, path, name);
      g_assert_cmpstr (get_value (form, "file/extention"), ==, cases[i].extension);
    }
}

static void
give (GtkWidget *widget, const char *name, LadleValueType type)
{
  LadleField field = ladle_field_make (name, type);

  g_assert_true (ladle_widget_give_field (widget, &field));
  drain ();
}

static void
test_field_in_script (gconstpointer unused)
{
  LadleForm *form = show_step ("ScriptValueMod", "", NULL, NARROW);
  GtkWidget *view = test_find (form, "jsScript_script", 0);

  give (view, "id", LADLE_VALUE_INTEGER);
  gtk_text_buffer_insert_at_cursor (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), " * ", -1);
  drain ();
  give (view, "unit price", LADLE_VALUE_NUMBER);
  g_assert_cmpstr (get_cell (form, "jsScripts/jsScript", 0, "jsScript_script"), ==,
                   "id * this[\"unit price\"]");
  test_take_screenshots (form, "form-script");
  ladle_form_focus_option (form, "fields/field", -1);
  ladle_form_undo (form);
  g_assert_cmpstr (get_cell (form, "jsScripts/jsScript", 0, "jsScript_script"), ==, "id * ");
  g_assert_true (gtk_widget_is_focus (view));
}

static void
test_field_in_formula (gconstpointer unused)
{
  LadleForm *form = show_step ("Formula", "", NULL, WIDE);
  GtkWidget *view = test_find (form, NULL, GTK_SOURCE_TYPE_VIEW);

  give (view, "unit price", LADLE_VALUE_NUMBER);
  g_assert_cmpstr (get_cell (form, "formula", 0, "formula_string"), ==, "[unit price]");
  ladle_grid_set_cursor (LADLE_GRID (get_input (form, "formula")), 0, 1);
  give (get_input (form, "formula"), "a]b", LADLE_VALUE_NUMBER);
  g_assert_cmpstr (get_cell (form, "formula", 0, "formula_string"), ==, "[unit price] [\"a]b\"]");
  test_take_screenshots (form, "form-formula");
  gtk_widget_grab_focus (view);
  ladle_form_undo (form);
  g_assert_cmpstr (get_cell (form, "formula", 0, "formula_string"), ==, "[unit price]");
  g_assert_true (gtk_widget_is_focus (view));
}

static void
test_field_in_sql (gconstpointer unused)
{
  LadleForm *form = show_step ("DBJoin",
                               "<connection>db</connection><sql>SELECT '?', ?</sql>"
                               "<parameter><field><name>id</name></field></parameter>",
                               NULL, WIDE);

  /* The cursor is at the start, so its mark comes first. */
  give (get_input (form, "sql"), "unit price", LADLE_VALUE_NUMBER);
  g_assert_cmpstr (get_value (form, "sql"), ==, "?SELECT '?', ?");
  g_assert_cmpstr (get_cell (form, "parameter/field", 0, "name"), ==, "unit price");
  g_assert_cmpstr (get_cell (form, "parameter/field", 1, "name"), ==, "id");
  test_take_screenshots (form, "form-sql");
  ladle_form_undo (form);
  g_assert_cmpstr (get_value (form, "sql"), ==, "SELECT '?', ?");
  g_assert_cmpstr (get_cell (form, "parameter/field", 0, "name"), ==, "id");
  g_assert_false (ladle_form_can_undo (form));

  form = show_step ("TableInput", "<connection>db</connection><sql/>", NULL, NARROW);
  give (get_input (form, "sql"), "unit price", LADLE_VALUE_NUMBER);
  g_assert_cmpstr (get_value (form, "sql"), ==, "\"unit price\"");
}

static void
assert_condition (LadleForm *form, const char *expected)
{
  g_autoptr (LadleCondition) condition = ladle_condition_new (
      ladle_settings_get_element (form->settings, "compare/condition"));
  g_autofree char *text = ladle_condition_describe (condition);

  g_assert_cmpstr (text, ==, expected);
}

#define TEST(join, field) \
  "<condition><operator>" join "</operator><leftvalue>" field \
  "</leftvalue><function>IS NULL</function></condition>"

static void
test_condition (gconstpointer width)
{
  LadleForm *form = show_step (
      "FilterRows",
      "<compare><condition><conditions>" TEST ("-", "a")
          TEST ("OR", "b") "<condition><operator>AND</operator><negated>Y</negated><conditions>" TEST (
              "-",
              "c") "<condition><operator>OR</operator><leftvalue>d</leftvalue><function>=</function><rightvalue>e</rightvalue></condition>"
                   "</conditions></condition></conditions></condition></compare>",
      NULL, GPOINTER_TO_INT (width));
  GtkWidget *editor = get_input (form, "compare/condition");
  g_autofree char *name = g_strdup_printf ("form-condition-%d", GPOINTER_TO_INT (width));

  test_take_screenshots (form, name);
  assert_condition (form, "(a is null OR b is null) AND NOT (c is null OR d = e)");
  give (test_find (editor, NULL, GTK_TYPE_ENTRY), "id", LADLE_VALUE_INTEGER);
  gtk_widget_activate_action (test_find (editor, NULL, GTK_TYPE_MENU_BUTTON), "condition.down",
                              NULL);
  assert_condition (form, "(b is null OR id is null) AND NOT (c is null OR d = e)");
  ladle_form_undo (form);
  assert_condition (form, "(id is null OR b is null) AND NOT (c is null OR d = e)");
  ladle_form_undo (form);
  g_assert_cmpstr (
      gtk_editable_get_text (GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (window)))), ==, "a");
}

static void
test_mapping_keeps_cells (gconstpointer unused)
{
  LadleForm *form = show_step (
      "InsertUpdate",
      "<lookup><value><name>\"id\"</name><rename>id</rename><update>N</update></value>"
      "<value><name>gone</name><rename>id</rename></value></lookup>",
      NULL, WIDE);
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWindow) dialog = NULL;
  GtkWidget *ok;

  test_take_screenshots (form, "form-insert-update");
  ladle_schema_add (fields, ladle_field_make ("id", LADLE_VALUE_INTEGER));
  ladle_schema_add (fields, ladle_field_make ("city", LADLE_VALUE_STRING));
  ladle_control_present_mapping (ladle_form_find_control (form, "lookup/value"), fields, fields);
  dialog = g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);
  test_await_frame (dialog);
  test_take_screenshots (dialog, "form-mapping");
  ladle_grid_enter (test_find (dialog, NULL, LADLE_TYPE_GRID), (LadleCell){ .row = 1 }, "city");
  ok = test_find (gtk_widget_get_last_child (test_find (dialog, NULL, GTK_TYPE_CENTER_BOX)), NULL,
                  GTK_TYPE_BUTTON);
  g_signal_emit_by_name (ok, "clicked");
  g_assert_cmpuint (ladle_settings_get_n_rows (form->settings, "lookup/value"), ==, 2);
  g_assert_cmpstr (get_cell (form, "lookup/value", 0, "update"), ==, "N");
  g_assert_cmpstr (get_cell (form, "lookup/value", 1, "name"), ==, "city");
  ladle_form_undo (form);
  g_assert_cmpstr (get_cell (form, "lookup/value", 1, "name"), ==, "gone");
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/forms/beside", NULL, test_beside);
  test_add_with_display ("/forms/folding", NULL, test_folding);
  test_add_with_display ("/forms/help", NULL, test_help);
  test_add_with_display ("/forms/paths", NULL, test_paths);
  test_add_with_display ("/forms/paths-before-saving", NULL, test_paths_before_saving);
  test_add_with_display ("/forms/extensions", NULL, test_extensions);
  test_add_with_display ("/forms/field-in-script", NULL, test_field_in_script);
  test_add_with_display ("/forms/field-in-formula", NULL, test_field_in_formula);
  test_add_with_display ("/forms/field-in-sql", NULL, test_field_in_sql);
  test_add_with_display ("/forms/narrow-condition", GINT_TO_POINTER (NARROW), test_condition);
  test_add_with_display ("/forms/wide-condition", GINT_TO_POINTER (WIDE), test_condition);
  test_add_with_display ("/forms/mapping-keeps-cells", NULL, test_mapping_keeps_cells);
  return g_test_run ();
}
