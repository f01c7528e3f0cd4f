/* Previews change nothing, and read their sources once. */

#include "debug/previewer.h"
#include "servers.h"

static LadlePreview *
fetch (LadlePreviewer *previewer, LadleDocument *document, const char *step, guint n_rows)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();

  return ladle_previewer_fetch (previewer, &(LadlePreviewRequest){ graph, variables, step, n_rows },
                                NULL);
}

/* The first field of the last row must be @last. */
static void
assert_preview (LadlePreviewer *previewer, LadleDocument *document, const char *step,
                guint n_wanted, guint n_rows, gint64 last)
{
  g_autoptr (LadlePreview) preview = fetch (previewer, document, step, n_wanted);

  g_assert_cmpstr (preview->problem, ==, NULL);
  g_assert_cmpuint (preview->rows->n_rows, ==, n_rows);
  g_assert_cmpint (ladle_row_list_get (preview->rows, n_rows - 1, 0).integer, ==, last);
}

static void
set_text (LadleDocument **document, const char *step, const char *path, const char *text)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);

  test_edit (document,
             ladle_edit_set_step_text (graph, ladle_graph_find_node (graph, step), path, text));
}

static void
add_filter (LadleDocument **document, const char *after)
{
  test_add_step (
      document, "FilterRows", "Filter",
      "<compare><condition><leftvalue>id</leftvalue><function>&gt;</function><value><type>Integer</type><text>0</text></value></condition></compare>");
  test_add_hop (document, after, "Filter");
}

static void
test_nothing_is_written (const TestDriver *driver)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT)");
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();
  g_autoptr (LadlePreview) refused = NULL;
  g_autofree char *text = NULL;

  test_execute (database, "INSERT INTO target VALUES (7)");
  g_assert_true (g_file_set_contents ("out.txt", "kept", -1, NULL));
  test_add_rows (&document, "Rows", "id:Integer\n1\n2");
  test_add_step (&document, "TableOutput", "Table",
                 "<connection>db</connection><table>target</table><truncate>Y</truncate>");
  test_add_step (&document, "TextFileOutput", "File", "<file><name>out</name></file>");
  test_add_step (
      &document, "TableInput", "Sly",
      "<connection>db</connection><sql>WITH one AS (SELECT 1) DELETE FROM target RETURNING id</sql>");
  test_add_hop (&document, "Rows", "Table");
  test_add_hop (&document, "Table", "File");
  assert_preview (previewer, document, "File", 10, 2, 2);
  refused = fetch (previewer, document, "Sly", 10);
  g_assert_nonnull (refused->problem);
  ladle_previewer_close (previewer, TRUE);
  g_assert_cmpint (test_ask (database, "SELECT sum(id) FROM target"), ==, 7);
  g_assert_true (g_file_get_contents ("out.txt", &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "kept");
}

/* Once the table has changed, any new query would show it. */
static void
test_edit_sends_no_query (const TestDriver *driver)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT)");
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();

  test_execute (database, "INSERT INTO target VALUES (1), (2), (3)");
  test_add_step (&document, "TableInput", "Read",
                 "<connection>db</connection><sql>SELECT id FROM target ORDER BY id</sql>");
  assert_preview (previewer, document, "Read", 10, 3, 3);
  test_execute (database, "UPDATE target SET id = id + 100");
  add_filter (&document, "Read");
  assert_preview (previewer, document, "Filter", 10, 3, 3);
  set_text (&document, "Filter", "compare/condition/value/text", "1");
  set_text (&document, "Read", "GUI/xloc", "500");
  assert_preview (previewer, document, "Filter", 10, 2, 3);
  ladle_previewer_close (previewer, TRUE);
  assert_preview (previewer, document, "Filter", 10, 3, 103);
}

static LadleDocument *
make_endless (void)
{
  LadleDocument *document = test_document_new ();

  test_add_step (&document, "RowGenerator", "Rows", "<limit>900000000000000</limit>");
  test_add_step (&document, "Sequence", "Number", "<valuename>id</valuename>");
  test_add_hop (&document, "Rows", "Number");
  add_filter (&document, "Number");
  return document;
}

static void
test_endless_source_goes_on (void)
{
  g_autoptr (LadleDocument) document = make_endless ();
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();

  assert_preview (previewer, document, "Filter", 10, 10, 10);
  assert_preview (previewer, document, "Filter", 30000, 30000, 30000);
  set_text (&document, "Filter", "compare/condition/value/text", "100000");
  assert_preview (previewer, document, "Filter", 5, 5, 100005);
  ladle_previewer_close (previewer, FALSE);
  assert_preview (previewer, document, "Filter", 50000, 50000, 150000);
}

/* The rows that the filter drops are more than the budget. */
static void
test_recordings_are_bounded (void)
{
  g_autoptr (LadleDocument) document = make_endless ();
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();

  if (ladle_batch_get_full_rows () < 100)
    {
      g_test_skip ("It takes too long in small batches");
      return;
    }
  set_text (&document, "Filter", "compare/condition/value/text", "5000000");
  assert_preview (previewer, document, "Filter", 5, 5, 5000005);
  assert_preview (previewer, document, "Number", 5, 5, 5);
  set_text (&document, "Filter", "compare/condition/value/text", "7");
  assert_preview (previewer, document, "Filter", 5, 5, 12);
}

static void
test_failure_keeps_earlier_rows (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();
  g_autoptr (LadlePreview) preview = NULL;

  test_add_rows (&document, "Rows", "id:String\n1\nx\n3");
  test_add_step (&document, "SelectValues", "Convert",
                 "<fields><meta><name>id</name><type>Integer</type></meta></fields>");
  test_add_step (&document, "Dummy", "Elsewhere", "<type>Unknown</type>");
  test_add_hop (&document, "Rows", "Convert");
  add_filter (&document, "Convert");
  preview = fetch (previewer, document, "Filter", 10);
  g_assert_cmpuint (preview->rows->n_rows, ==, 1);
  test_assert_mentions (preview->problem, "Convert: Row 2");
}

int
main (int argc, char **argv)
{
  g_setenv ("LADLE_MEMORY_MB", "32", TRUE);
  test_init (&argc, &argv);
  test_add_for_drivers ("nothing-is-written", test_nothing_is_written);
  test_add_for_drivers ("edit-sends-no-query", test_edit_sends_no_query);
  g_test_add_func ("/endless-source-goes-on", test_endless_source_goes_on);
  g_test_add_func ("/recordings-are-bounded", test_recordings_are_bounded);
  g_test_add_func ("/failure-keeps-earlier-rows", test_failure_keeps_earlier_rows);
  return g_test_run ();
}
