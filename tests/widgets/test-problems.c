/* What the check finds, and how a step's dialog shows and mends it. */

#include "support.h"
#include "ui/dialogs/step-panel.h"
#include "ui/dialogs/step-problems.h"

static LadleStepPanel *
edit (LadlePage *page, const char *step)
{
  gtk_widget_activate_action (GTK_WIDGET (page), "page.edit-step", "(ssi)", step, "", -1);
  return test_find (page, NULL, LADLE_TYPE_STEP_PANEL);
}

static gboolean
lists (const GPtrArray *problems, const char *step, const char *text)
{
  for (guint i = 0; i < problems->len; i++)
    {
      const LadleProblem *problem = problems->pdata[i];

      if (g_strcmp0 (problem->step, step) == 0 && strstr (problem->message, text) != NULL)
        return TRUE;
    }
  return FALSE;
}

static void
await_listed (LadlePage *page, const char *step, const char *text, gboolean is_listed)
{
  while (lists (ladle_editor_get_problems (ladle_page_get_editor (page)), step, text) != is_listed)
    g_main_context_iteration (NULL, TRUE);
}

static GPtrArray *
check (LadleDocument *document)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();

  return ladle_graph_check (graph, variables, NULL);
}

static void
test_steps (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (GPtrArray) problems = NULL;

  test_add_rows (&document, "Old", "id:Integer\n1");
  test_add_rows (&document, "New", "id:String\n1");
  test_add_step (&document, "MergeRows", "Diff",
                 "<reference>Old</reference><compare>New</compare>");
  test_add_step (&document, "MergeRows", "Same",
                 "<reference>Old</reference><compare>Old</compare>");
  test_add_hop (&document, "Old", "Same");
  test_add_step (&document, "SetVariable", "Set", "");
  test_add_step (&document, "JsonInput", "Json", "");
  test_add_step (&document, "SystemInfo", "Day",
                 "<fields><field><name>day</name><type>yest</type></field></fields>");
  test_add_step (&document, "Delete", "Delete",
                 "<lookup><key><field>id</field><condition>=</condition></key></lookup>");
  test_add_step (&document, "ExecSQL", "Off", "<sql>DROP TABLE ${T}</sql>");
  test_add_step (&document, "ExecSQL", "Text", "<sql>SELECT $${\"a\": 1}$$ LIKE '%%a%%'</sql>");
  test_add_step (&document, "TableInput", "On",
                 "<sql>SELECT ${N}</sql><variables_active>Y</variables_active>");
  test_add_hop (&document, "Old", "Diff");
  test_add_hop (&document, "New", "Diff");
  problems = check (document);
  g_assert_true (lists (problems, "Diff", "no key"));
  g_assert_true (lists (problems, "Diff", "“id” (Integer) in one and “id” (String)"));
  g_assert_true (lists (problems, "Same", "the same step"));
  g_assert_false (lists (problems, "Diff", "the same step"));
  g_assert_true (lists (problems, "Set", "“Variables” is empty"));
  g_assert_true (lists (problems, "Json", "“Fields” is empty"));
  g_assert_true (lists (problems, "Day", "“yest” is not among the choices for “Value”"));
  g_assert_true (lists (problems, "Delete", "“Stream field” is not set in row 1 of “Keys”"));
  g_assert_true (lists (problems, "Off", "replacing variables is off"));
  g_assert_false (lists (problems, "Text", "variable"));
  g_assert_true (lists (problems, "On", "“N” is not defined"));
}

static void
test_loose_entry (void)
{
  g_autoptr (LadleDocument) document = ladle_document_new (LADLE_DOCUMENT_JOB, "job");
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleElement)
      entry = ladle_step_element_new (ladle_descriptor_find_entry ("SUCCESS"), "End", 300, 100);
  g_autoptr (GPtrArray) problems = NULL;

  test_edit (&document, ladle_edit_add_step (graph, entry));
  problems = check (document);
  g_assert_true (lists (problems, "End", "never runs"));
}

static void
test_follows_edit (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  LadlePage *page;
  LadleStepPanel *panel;
  GtkWidget *problems;

  test_add_step (&document, "TableInput", "Read", "<sql>SELECT 1</sql>");
  page = test_show (document);
  panel = edit (page, "Read");
  problems = test_find (panel, NULL, LADLE_TYPE_STEP_PROBLEMS);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (test_find (panel, "sql", 0)),
                            "SELECT '${DAY}'", -1);
  test_await_text (problems, "replacing variables is off");
  test_take_screenshots (page, "problems-off");
  gtk_widget_activate_action (problems, "problems.turn-on", "s", "variables_active");
  test_await_text (problems, "no value for DAY");
  await_listed (page, "Read", "“DAY” is not defined", TRUE);
  g_assert_false (test_shows_text (problems, "replacing variables is off"));
  gtk_widget_activate_action (GTK_WIDGET (panel), "panel.cancel", NULL);
  await_listed (page, "Read", "“DAY” is not defined", FALSE);
}

static void
test_blank_row (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  LadlePage *page;
  LadleStepPanel *panel;
  LadleSettings *settings;
  const LadleNode *node;
  g_autoptr (GPtrArray) rows = NULL;

  test_add_step (&document, "SortRows", "Sort", "");
  page = test_show (document);
  panel = edit (page, "Sort");
  settings = ladle_form_get_settings (ladle_step_panel_get_form (panel));
  ladle_settings_insert_row (settings, "fields/field", -1);
  ladle_settings_set_string (ladle_settings_insert_row (settings, "fields/field", -1), "name",
                             "id");
  g_assert_true (ladle_step_panel_confirm (panel));
  node = ladle_graph_find_node (ladle_editor_get_graph (ladle_page_get_editor (page)), "Sort");
  rows = ladle_element_find_all (node->element, "fields/field");
  g_assert_cmpuint (rows->len, ==, 1);
  g_assert_cmpstr (ladle_element_get_text (rows->pdata[0], "name"), ==, "id");
}

static void
test_variables_of_others (gconstpointer unused)
{
  g_autoptr (LadleVariables) environment = ladle_variables_new ();
  g_autoptr (LadleDocument) setting = test_document_new ();
  g_autoptr (LadleDocument) blank = test_document_new ();
  g_autoptr (LadleEditor) setter = NULL;
  g_autoptr (LadleEditor) user = ladle_editor_new (blank, environment);
  g_autoptr (LadleVariables) offered = NULL;
  g_auto (GStrv) names = NULL;

  test_add_step (&setting, "SetVariable", "Set",
                 "<fields><field><variable_name>DAY</variable_name></field></fields>");
  setter = ladle_editor_new (setting, environment);
  offered = ladle_editor_dup_offered_variables (user);
  names = ladle_variables_list (offered);
  g_assert_true (g_strv_contains ((const char *const *) names, "DAY"));
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  g_test_add_func ("/problems/steps", test_steps);
  g_test_add_func ("/problems/loose-entry", test_loose_entry);
  test_add_with_display ("/problems/follows-edit", NULL, test_follows_edit);
  test_add_with_display ("/problems/blank-row", NULL, test_blank_row);
  test_add_with_display ("/problems/variables-of-others", NULL, test_variables_of_others);
  return g_test_run ();
}
