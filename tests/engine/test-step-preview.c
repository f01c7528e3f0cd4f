/* What a step's dialog asks of a preview: one stream, what changed, and no server unasked. */

#include "debug/previewer.h"
#include "servers.h"

static LadlePreview *
fetch (LadlePreviewer *previewer, LadleDocument *document, LadlePreviewRequest request)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();

  request.graph = graph;
  request.variables = variables;
  request.n_rows = 10;
  request.compares = TRUE;
  return ladle_previewer_fetch (previewer, &request, NULL);
}

/* Of a step after three rows. */
static LadleChanges *
find_changes (const char *id, const char *xml)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();
  g_autoptr (LadlePreview) preview = NULL;

  test_add_rows (&document, "Rows", "id:Integer | city:String\n3 | b\n1 | B\n2 | A");
  test_add_step (&document, id, "Step", xml);
  test_add_hop (&document, "Rows", "Step");
  preview = fetch (previewer, document, (LadlePreviewRequest){ .step = "Step" });
  g_assert_cmpstr (preview->problem, ==, NULL);
  return g_steal_pointer (&preview->changes);
}

static void
test_changes (void)
{
  /* It makes no value that did not go in. */
  g_autoptr (LadleChanges) shouted = find_changes (
      "StringOperations",
      "<fields><field><in_stream_name>city</in_stream_name><lower_upper>upper</lower_upper></field></fields>");
  g_autoptr (LadleChanges) sorted = find_changes (
      "SortRows", "<fields><field><name>id</name><ascending>Y</ascending></field></fields>");
  g_autoptr (LadleChanges) renamed = find_changes (
      "SelectValues", "<fields><meta><name>id</name><rename>key</rename></meta></fields>");
  g_autoptr (LadleChanges) counted = find_changes (
      "MemoryGroupBy",
      "<fields><field><aggregate>id</aggregate><subject>id</subject><type>SUM</type></field></fields>");

  g_assert_cmpint (shouted->columns[0], ==, LADLE_COLUMN_KEPT);
  g_assert_cmpint (shouted->columns[1], ==, LADLE_COLUMN_CHANGED);
  g_assert_true (ladle_changes_has_cell (shouted, 0, 1));
  g_assert_false (ladle_changes_has_cell (shouted, 1, 1));
  g_assert_cmpuint (ladle_changes_count (sorted, LADLE_COLUMN_KEPT), ==, 2);
  g_assert_cmpint (renamed->columns[0], ==, LADLE_COLUMN_NEW);
  g_assert_cmpstr (renamed->removed->pdata[0], ==, "id");
  g_assert_cmpint (counted->columns[0], ==, LADLE_COLUMN_CHANGED);
}

static void
test_streams (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();
  g_autoptr (LadlePreview) rejected = NULL;
  g_autoptr (LadlePreview) small = NULL;

  test_add_rows (&document, "Rows", "id:String\n5\nx\n1\n7");
  test_add_step (&document, "SelectValues", "Convert",
                 "<fields><meta><name>id</name><type>Integer</type></meta></fields>");
  test_add_step (&document, "Dummy", "Bad", "");
  test_add_step (&document, "Dummy", "Large", "");
  test_add_step (&document, "Dummy", "Small", "");
  test_add_step (
      &document, "FilterRows", "Filter",
      "<send_true_to>Large</send_true_to><send_false_to>Small</send_false_to><compare><condition><leftvalue>id</leftvalue><function>&gt;</function><value><type>Integer</type><text>3</text></value></condition></compare>");
  test_add_hop (&document, "Rows", "Convert");
  test_add_hop (&document, "Convert", "Filter");
  test_add_error_hop (&document, "Convert", "Bad", "");
  test_add_hop (&document, "Filter", "Large");
  test_add_hop (&document, "Filter", "Small");
  small = fetch (previewer, document, (LadlePreviewRequest){ .step = "Filter", .target = "Small" });
  g_assert_cmpuint (small->rows->n_rows, ==, 1);
  g_assert_cmpint (ladle_row_list_get (small->rows, 0, 0).integer, ==, 1);
  g_assert_cmpint (small->changes->columns[0], ==, LADLE_COLUMN_KEPT);
  rejected = fetch (previewer, document,
                    (LadlePreviewRequest){ .step = "Convert", .port = LADLE_PORT_REJECTED });
  g_assert_cmpuint (rejected->rows->n_rows, ==, 1);
  g_assert_true (*ladle_row_list_get (rejected->rows, 0, 0).bytes == 'x');
}

static void
assert_unasked (LadlePreviewer *previewer, LadleDocument *document, const char *withheld)
{
  g_autoptr (LadlePreview) preview = fetch (
      previewer, document, (LadlePreviewRequest){ .step = "After", .is_unasked = TRUE });

  g_assert_cmpstr (preview->problem, ==, NULL);
  g_assert_cmpstr (preview->withheld, ==, withheld);
  g_assert_true ((preview->rows == NULL) == (withheld != NULL));
}

static void
test_unasked (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleDocument) edited = NULL;
  g_autoptr (LadleGraph) graph = NULL;
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();

  test_add_connection (&document, "db", "<type>SQLITE</type><database>:memory:</database>");
  test_add_step (&document, "TableInput", "Read",
                 "<connection>db</connection><sql>SELECT 1 AS a</sql>");
  test_add_step (&document, "Dummy", "After", "");
  test_add_hop (&document, "Read", "After");
  graph = ladle_graph_new (document);
  edited = ladle_edit_set_step_text (graph, graph->nodes->pdata[0], "sql", "SELECT 2 AS a");

  assert_unasked (previewer, document, "Read");
  ladle_preview_free (fetch (previewer, document, (LadlePreviewRequest){ .step = "Read" }));
  assert_unasked (previewer, document, NULL);
  assert_unasked (previewer, edited, "Read");
  assert_unasked (previewer, document, NULL);
}

static void
test_reaching_out (void)
{
  static const struct
  {
    const char *id;
    const char *xml;
    gboolean reaches_out;
  } cases[] = {
    { "CsvInput", "", FALSE },
    { "Sequence", "", FALSE },
    { "TableOutput", "", FALSE }, /* it does not act */
    { "ScriptValueMod", "", FALSE },
    { "JsonInput", "<IsInFields>Y</IsInFields><IsAFile>N</IsAFile>", FALSE },
    { "JsonInput", "<IsInFields>Y</IsInFields><IsAFile>N</IsAFile><readurl>Y</readurl>", TRUE },
    { "getXMLData", "<IsInFields>Y</IsInFields><IsAFile>N</IsAFile><readurl>Y</readurl>", TRUE },
    { "ScriptValueMod",
      "<jsScripts><jsScript><jsScript_script>resolveIP(a, 'IP')</jsScript_script></jsScript></jsScripts>",
      TRUE },
    { "DBLookup", "", TRUE },
    { "TableCompare", "", TRUE },
    { "DimensionLookup", "<update>N</update>", TRUE },
    { "HTTP", "", TRUE },
    { "Rest", "<method>GET</method>", TRUE },
    { "WebServiceAvailable", "", TRUE },
    { "SimpleMapping", "", TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LadleDocument) document = test_document_new ();
      g_autoptr (LadleGraph) graph = NULL;

      g_test_message ("%s %s", cases[i].id, cases[i].xml);
      test_add_step (&document, cases[i].id, "Step", cases[i].xml);
      graph = ladle_graph_new (document);
      g_assert_cmpint (ladle_node_reaches_out (graph->nodes->pdata[0]), ==, cases[i].reaches_out);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/changes", test_changes);
  g_test_add_func ("/streams", test_streams);
  g_test_add_func ("/unasked", test_unasked);
  g_test_add_func ("/reaching-out", test_reaching_out);
  return g_test_run ();
}
