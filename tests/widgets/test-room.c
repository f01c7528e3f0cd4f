/* A step's dialog across the whole page: its rows, its way along the hops, its sizes and its undo.
 */

#include "support.h"
#include "ui/dialogs/step-panel.h"
#include "ui/forms/form.h"
#include "ui/grid/grid.h"
#include "ui/model/preferences.h"

/* A screen of 1920 by 1080 at scale 2, less a desktop's bar. */
#define SMALLEST_WIDTH 960
#define SMALLEST_HEIGHT 508
#define PANEL_WIDTH 500

static LadleStepPanel *
get_panel (LadlePage *page)
{
  return test_find (page, NULL, LADLE_TYPE_STEP_PANEL);
}

static LadleStepPanel *
edit (LadlePage *page, const char *step)
{
  gtk_widget_activate_action (GTK_WIDGET (page), "page.edit-step", "(ssi)", step, "", -1);
  return get_panel (page);
}

static void
act (gpointer widget, const char *action)
{
  g_assert_true (gtk_widget_activate_action (widget, action, NULL));
}

static void
type_option (LadleStepPanel *panel, const char *key, const char *text)
{
  gpointer input = test_find (panel, key, 0);

  if (GTK_IS_TEXT_VIEW (input))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (input), text, -1);
  else
    gtk_editable_set_text (input, text);
}

static const char *
read_option (LadlePage *page, const char *step, const char *key)
{
  LadleGraph *graph = ladle_editor_get_graph (ladle_page_get_editor (page));

  return ladle_element_get_text (ladle_graph_find_node (graph, step)->element, key);
}

static LadlePage *
show_chain (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "id:Integer | city:String | note:String\n1 | a | x\n2 | B | y");
  test_add_step (
      &document, "StringOperations", "Shout",
      "<fields><field><in_stream_name>city</in_stream_name><lower_upper>upper</lower_upper></field></fields>");
  test_add_step (&document, "Sequence", "Number", "<valuename>n</valuename>");
  test_add_step (&document, "SelectValues", "Drop",
                 "<fields><remove><name>note</name></remove></fields>");
  test_add_step (&document, "TextFileOutput", "Write", "<file><name>out</name></file>");
  test_add_hop (&document, "Rows", "Shout");
  test_add_hop (&document, "Shout", "Number");
  test_add_hop (&document, "Number", "Drop");
  test_add_hop (&document, "Drop", "Write");
  return test_show (document);
}

static void
test_walk (gconstpointer unused)
{
  LadlePage *page = show_chain ();

  edit (page, "Shout");
  g_assert_cmpint (ladle_page_get_dialog_place (page), ==, LADLE_DIALOG_WHOLE_PAGE);
  test_await_text (page, "2 rows · 3 fields · 1 changed");
  act (get_panel (page), "panel.next");
  g_assert_cmpstr (ladle_step_panel_get_step (get_panel (page)), ==, "Number");
  g_assert_cmpint (ladle_page_get_dialog_place (page), ==, LADLE_DIALOG_WHOLE_PAGE);
  test_await_text (page, "2 rows · 4 fields · 1 new");
  type_option (get_panel (page), "valuename", "line");
  act (get_panel (page), "panel.next");
  g_assert_cmpstr (read_option (page, "Number", "valuename"), ==, "line");
  test_await_text (page, "2 rows · 3 fields · 1 removed: note");
  act (get_panel (page), "panel.previous");
  g_assert_cmpstr (ladle_step_panel_get_step (get_panel (page)), ==, "Number");
  g_assert_false (ladle_preview_session_mutes_effects (ladle_page_get_preview (page)));
  act (get_panel (page), "panel.cancel");
}

static void
test_new_column_is_in_view (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autofree char *wide = g_strnfill (60, 'w');
  g_autofree char *table = g_strdup_printf ("a:String | b:String\n%s | %s", wide, wide);
  GtkAdjustment *across;
  GtkWidget *output;
  LadlePage *page;

  test_add_rows (&document, "Rows", table);
  test_add_step (&document, "Constant", "Add",
                 "<fields><field><name>c</name><type>String</type></field></fields>");
  test_add_hop (&document, "Rows", "Add");
  page = test_show (document);
  output = test_find (edit (page, "Add"), "output-rows", 0);
  test_await_text (output, "1 row · 3 fields · 1 new");
  across = gtk_scrollable_get_hadjustment (test_find (output, NULL, LADLE_TYPE_GRID));
  while (gtk_adjustment_get_value (across) == 0)
    test_await_frame (page);
  test_await_frame (page);
  g_assert_cmpfloat (gtk_adjustment_get_value (across) + gtk_adjustment_get_page_size (across), ==,
                     gtk_adjustment_get_upper (across));
}

static void
test_choice_is_remembered (gconstpointer unused)
{
  LadlePage *page = show_chain ();
  LadleStepPanel *panel = edit (page, "Number");

  g_assert_cmpint (ladle_page_get_dialog_place (page), ==, LADLE_DIALOG_DOCKED);
  type_option (panel, "valuename", "line");
  act (panel, "panel.whole-page");
  g_assert_cmpint (ladle_page_get_dialog_place (page), ==, LADLE_DIALOG_WHOLE_PAGE);
  act (panel, "panel.confirm");
  g_assert_cmpstr (read_option (page, "Number", "valuename"), ==, "line");
  g_assert_true (ladle_step_panel_get_whole_page (edit (page, "Number")));

  ladle_form_focus_option (test_find (edit (page, "Drop"), NULL, LADLE_TYPE_FORM), "fields/meta",
                           -1);
  act (get_panel (page), "panel.confirm");
  edit (page, "Drop");
  test_await_frame (page);
  g_assert_true (gtk_widget_get_mapped (test_find (page, "fields/meta", 0)));
  g_settings_reset (ladle_get_preferences (), "whole-page-dialogs");
}

static void
test_servers_wait (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  LadlePage *page;

  test_add_connection (&document, "db", "<type>SQLITE</type><database>:memory:</database>");
  test_add_step (&document, "TableInput", "Read",
                 "<connection>db</connection><sql>SELECT 1 AS a</sql>");
  page = test_show (document);
  edit (page, "Read");
  test_await_text (page, "“Read” uses a database");
  act (page, "page.preview");
  test_await_text (page, "1 row · 1 field");
  type_option (get_panel (page), "sql", "SELECT 1 AS a, 2 AS b");
  test_await_text (page, "These rows are out of date");
  act (page, "page.preview");
  test_await_text (page, "1 row · 2 fields");
  act (get_panel (page), "panel.confirm");
}

static void
test_undo_cancel (gconstpointer unused)
{
  LadlePage *page = show_chain ();
  LadleEditor *editor = ladle_page_get_editor (page);
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (page));

  act (edit (page, "Number"), "panel.cancel");
  g_assert_false (ladle_page_can_undo (page));

  type_option (edit (page, "Number"), "valuename", "line");
  test_await_frame (page);
  act (get_panel (page), "panel.cancel");
  test_await_text (window, "The changes to “Number” were discarded");
  g_assert_false (ladle_editor_is_modified (editor));

  /* A later edit is undone first. */
  type_option (edit (page, "Write"), "file/name", "other");
  act (get_panel (page), "panel.confirm");
  act (window, "win.undo");
  g_assert_cmpint (ladle_page_get_dialog_place (page), ==, LADLE_DIALOG_CLOSED);
  act (window, "win.undo");
  g_assert_true (ladle_step_panel_is_modified (get_panel (page)));

  /* It has its own history again. */
  act (get_panel (page), "panel.whole-page");
  while (ladle_page_can_undo (page))
    act (window, "win.undo");
  g_assert_false (ladle_step_panel_is_modified (get_panel (page)));
  while (ladle_page_can_redo (page))
    act (window, "win.redo");
  act (get_panel (page), "panel.whole-page");
  act (get_panel (page), "panel.confirm");
  g_assert_cmpstr (read_option (page, "Number", "valuename"), ==, "line");
}

static void
test_undo_past_apply (gconstpointer unused)
{
  LadlePage *page = show_chain ();
  LadleStepPanel *panel = edit (page, "Write");

  type_option (panel, "file/name", "other");
  test_await_frame (page);
  ladle_step_panel_apply (panel);
  g_assert_cmpstr (read_option (page, "Write", "file/name"), ==, "other");
  g_assert_false (ladle_step_panel_is_modified (panel));
  act (page, "page.undo");
  act (panel, "panel.confirm");
  g_assert_cmpstr (read_option (page, "Write", "file/name"), ==, "out");
}

static void
test_mark_ends_with_preview (gconstpointer unused)
{
  LadlePage *page = show_chain ();
  LadlePreviewSession *preview = ladle_page_get_preview (page);

  ladle_canvas_reveal_step (ladle_page_get_canvas (page), "Write");
  act (page, "page.preview");
  test_await_text (page, "preview, all of them");
  g_assert_true (ladle_preview_session_mutes_effects (preview));
  gtk_notebook_set_current_page (test_find (page, NULL, GTK_TYPE_NOTEBOOK), 0);
  g_assert_false (ladle_preview_session_mutes_effects (preview));

  act (page, "page.preview");
  test_await_text (page, "preview, all of them");
  type_option (edit (page, "Number"), "valuename", "line");
  g_assert_true (ladle_preview_session_mutes_effects (preview));
  act (get_panel (page), "panel.confirm");
  g_assert_false (ladle_preview_session_mutes_effects (preview));
}

static int
measure_least (gpointer widget, GtkOrientation orientation, int for_size)
{
  int least;

  gtk_widget_measure (widget, orientation, for_size, &least, NULL, NULL, NULL);
  return least;
}

static void
assert_window_fits (LadlePage *page)
{
  GtkWidget *content = gtk_window_get_child (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (page))));

  g_assert_cmpint (measure_least (content, GTK_ORIENTATION_HORIZONTAL, -1), <=, SMALLEST_WIDTH);
  g_assert_cmpint (measure_least (content, GTK_ORIENTATION_VERTICAL, SMALLEST_WIDTH), <=,
                   SMALLEST_HEIGHT);
}

static void
assert_fits (LadlePage *page, const char *step)
{
  LadleStepPanel *panel = edit (page, step);

  g_test_message ("%s", step);
  ladle_step_panel_set_whole_page (panel, FALSE);
  g_assert_cmpint (measure_least (panel, GTK_ORIENTATION_HORIZONTAL, -1), <=, PANEL_WIDTH);
  assert_window_fits (page);
  ladle_step_panel_set_whole_page (panel, TRUE);
  assert_window_fits (page);
}

static void
shrink_window (LadlePage *page)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)));

  gtk_window_set_default_size (window, SMALLEST_WIDTH, SMALLEST_HEIGHT);
  while (gtk_widget_get_width (GTK_WIDGET (window)) > SMALLEST_WIDTH)
    test_await_frame (window);
}

/* With rows in the results, and with the most that a pane holds. */
static void
test_full_panes_fit (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  const char *lookup = "A step with a name that is far longer than any pane is wide, and then some";
  LadlePage *page;

  test_add_connection (&document, "db", "<type>SQLITE</type><database>:memory:</database>");
  test_add_rows (&document, "Rows", "id:Integer\n1");
  test_add_step (&document, "DBLookup", lookup, "<connection>db</connection>");
  test_add_step (&document, "SelectValues", "Select", "");
  test_add_step (&document, "Dummy", "Bad", "");
  test_add_hop (&document, "Rows", lookup);
  test_add_hop (&document, lookup, "Select");
  test_add_hop (&document, "Rows", "Select");
  test_add_error_hop (&document, "Select", "Bad", "");
  page = test_show (document);
  shrink_window (page);
  ladle_canvas_reveal_step (ladle_page_get_canvas (page), "Rows");
  act (page, "page.preview");
  test_await_text (page, "preview, all of them");
  g_settings_set_boolean (ladle_get_preferences (), "panel-shows-input", TRUE);
  g_settings_set_boolean (ladle_get_preferences (), "panel-shows-output", TRUE);
  edit (page, "Select");
  test_await_text (page, "No rows yet");
  assert_fits (page, "Select");
  test_await_frame (page);
  assert_window_fits (page);
}

static void
test_all_fit (gconstpointer data)
{
  LadleDocumentKind kind = GPOINTER_TO_INT (data);
  const LadleDescriptor *const *descriptors = ladle_descriptor_list (kind);
  g_autoptr (LadleDocument) document = ladle_document_new (kind, "Test");
  LadlePage *page;

  for (guint i = 0; descriptors[i] != NULL; i++)
    {
      g_autoptr (LadleGraph) graph = ladle_graph_new (document);
      g_autoptr (LadleElement)
          step = ladle_step_element_new (descriptors[i], descriptors[i]->id, 100, 100);

      test_edit (&document, ladle_edit_add_step (graph, step));
      /* So that each has an input too. */
      if (kind == LADLE_DOCUMENT_TRANSFORMATION && i > 0)
        test_add_hop (&document, descriptors[0]->id, descriptors[i]->id);
    }
  page = test_show (document);
  shrink_window (page);
  for (guint i = 0; descriptors[i] != NULL; i++)
    assert_fits (page, descriptors[i]->id);
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/room/walk", NULL, test_walk);
  test_add_with_display ("/room/new-column-is-in-view", NULL, test_new_column_is_in_view);
  test_add_with_display ("/room/choice-is-remembered", NULL, test_choice_is_remembered);
  test_add_with_display ("/room/servers-wait", NULL, test_servers_wait);
  test_add_with_display ("/room/undo-cancel", NULL, test_undo_cancel);
  test_add_with_display ("/room/undo-past-apply", NULL, test_undo_past_apply);
  test_add_with_display ("/room/mark-ends-with-preview", NULL, test_mark_ends_with_preview);
  test_add_with_display ("/room/full-panes-fit", NULL, test_full_panes_fit);
  test_add_with_display ("/room/steps-fit", GINT_TO_POINTER (LADLE_DOCUMENT_TRANSFORMATION),
                         test_all_fit);
  test_add_with_display ("/room/entries-fit", GINT_TO_POINTER (LADLE_DOCUMENT_JOB), test_all_fit);
  return g_test_run ();
}
