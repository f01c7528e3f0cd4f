/* Breakpoints, stepping and trails, and the samples, pauses and lineage beside them. */

#include "debug/debugger.h"
#include "debug/sampler.h"
#include "model/lineage.h"
#include "running.h"
#include "value/convert.h"

#define CONDITION(field, value) \
  "<condition><leftvalue>" field \
  "</leftvalue><function>=</function><value><type>Integer</type><text>" value \
  "</text></value></condition>"

typedef struct
{
  const char *commands; /* one for each stop: continue, follow or next row. Then it continues */
  GPtrArray *breakpoints;
  GString *seen;
  LadleRun *run;
  LadleSampler *sampler;
} Session;

/* Rows → Number → Double → Keep → Output. Keep drops the row 7. */
static LadleDocument *
make_chain (void)
{
  LadleDocument *document = test_document_new ();

  test_add_step (&document, "RowGenerator", "Rows", "<limit>20000</limit>");
  test_add_step (&document, "Sequence", "Number", "<valuename>id</valuename>");
  test_add_step (
      &document, "Calculator", "Double",
      "<calculation><field_name>twice</field_name><calc_type>ADD</calc_type><field_a>id</field_a><field_b>id</field_b><value_type>Integer</value_type></calculation>");
  test_add_step (
      &document, "FilterRows", "Keep",
      "<compare><condition><negated>Y</negated><leftvalue>twice</leftvalue><function>=</function><value><type>Integer</type><text>14</text></value></condition></compare>");
  test_add_step (&document, "SelectValues", "Output",
                 "<fields><field><name>twice</name><rename>result</rename></field></fields>");
  test_add_hop (&document, "Rows", "Number");
  test_add_hop (&document, "Number", "Double");
  test_add_hop (&document, "Double", "Keep");
  test_add_hop (&document, "Keep", "Output");
  return document;
}

static void
note_stop (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  static const char *const reasons[] = { "break", "step", "ended", "rejected", "failed" };
  Session *session = user_data;
  char command = (char) (*session->commands != '\0' ? *session->commands++ : 'c');

  g_string_append_printf (session->seen, "%s %s%s%s:%s", reasons[stop->reason], stop->place.step,
                          stop->place.to != NULL ? ">" : "",
                          stop->place.to != NULL ? stop->place.to : "",
                          stop->trail_is_cut ? " …" : "");
  for (guint i = 0; i < stop->trail->len; i++)
    {
      const LadleVisit *visit = &g_array_index (stop->trail, LadleVisit, i);
      guint last = visit->row->schema->n_fields - 1;
      g_autofree char *value = visit->row->schema->n_fields > 0
                                   ? ladle_value_describe (&visit->row->schema->fields[last],
                                                           ladle_batch_get (visit->row, last, 0))
                                   : g_strdup ("");

      g_string_append_printf (session->seen, " #%d=%s", (int) visit->number, value);
    }
  g_string_append_c (session->seen, '\n');
  if (command == 'x')
    ladle_run_stop (session->run);
  else
    ladle_debugger_command (debugger,
                            command == 'f'   ? LADLE_DEBUG_FOLLOW
                            : command == 'n' ? LADLE_DEBUG_RUN_TO
                                             : LADLE_DEBUG_CONTINUE,
                            stop->place);
}

static void
attach (LadleRun *run, gpointer user_data)
{
  Session *session = user_data;
  LadleDebugger *debugger = ladle_debugger_new (run, note_stop, session, NULL);

  session->run = run;
  ladle_debugger_set_patience (debugger, -1);
  ladle_debugger_set_breakpoints (debugger, session->breakpoints);
}

static LadleRunOutcome
assert_session (LadleDocument *document, const char *breakpoint, const char *commands,
                const char *expected)
{
  g_autofree char *xml = g_strconcat ("<breakpoint>", breakpoint, "</breakpoint>", NULL);
  g_autoptr (GPtrArray) breakpoints = ladle_element_array_new ();
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (TestRun) run = NULL;

  g_ptr_array_add (breakpoints, ladle_element_parse (xml, NULL));
  run = test_run_with (document, attach, &(Session){ commands, breakpoints, seen });
  g_assert_cmpstr (seen->str, ==, expected);
  return run->outcome;
}

static void
test_row_is_followed (void)
{
  g_autoptr (LadleDocument) document = make_chain ();

  g_assert_cmpint (
      assert_session (document,
                      "<step>Number</step><kind>condition</kind>" CONDITION ("id", "12345"), "fffn",
                      "break Number: #12345= #12345=12345\n"
                      "step Double: #12345= #12345=12345 #12345=24690\n"
                      "step Keep: #12345= #12345=12345 #12345=24690 #12344=24690\n"
                      "step Output: #12345= #12345=12345 #12345=24690 #12344=24690 #12344=24690\n"
                      "step Output: #12346= #12346=12346 #12346=24692 #12345=24692 #12345=24692\n"),
      ==, LADLE_RUN_SUCCEEDED);
  assert_session (document, "<step>Double</step><to>Keep</to><kind>row</kind><row>7</row>", "f",
                  "break Double>Keep: #7= #7=7 #7=14\nended Keep: #7= #7=7 #7=14\n");
}

static void
test_followed_row_comes_before_the_next_hit (void)
{
  g_autoptr (LadleDocument) document = make_chain ();

  g_assert_cmpint (
      assert_session (
          document, "<step>Number</step><kind>always</kind>", "ffcx",
          "break Number: #1= #1=1\nstep Double: #1= #1=1 #1=2\nstep Keep: #1= #1=1 #1=2 #1=2\nbreak Number: #2= #2=2\n"),
      ==, LADLE_RUN_STOPPED);
}

static void
test_hit_has_no_effect_downstream (void)
{
  g_autoptr (LadleDocument) document = make_chain ();
  g_autoptr (GPtrArray) breakpoints = ladle_element_array_new ();
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (TestRun) run = NULL;

  g_ptr_array_add (
      breakpoints,
      ladle_element_parse (
          "<breakpoint><step>Number</step><kind>row</kind><row>5000</row></breakpoint>", NULL));
  run = test_run_with (document, attach, &(Session){ "x", breakpoints, seen });
  g_assert_cmpint (test_run_get_counter (run, "Number", LADLE_COUNTER_WRITTEN), ==, 4999);
  g_assert_cmpint (test_run_get_counter (run, "Double", LADLE_COUNTER_READ), <=, 4999);
}

static void
test_trail_ends_where_rows_are_combined (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "n:Integer\n2\n1");
  test_add_step (&document, "SortRows", "Sort", "<fields><field><name>n</name></field></fields>");
  test_add_hop (&document, "Rows", "Sort");
  assert_session (document, "<step>Rows</step><kind>row</kind><row>1</row>", "fn",
                  "break Rows: #1=2\nended Sort: #1=2\nstep Sort: … #1=1\n");
}

static void
test_bad_row_is_shown (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "n:String\n1\nx\n3");
  test_add_step (&document, "SelectValues", "Convert",
                 "<fields><meta><name>n</name><type>Integer</type></meta></fields>");
  test_add_hop (&document, "Rows", "Convert");
  g_assert_cmpint (assert_session (document, "", "", "failed Convert: #2=x\n"), ==,
                   LADLE_RUN_FAILED);
  test_add_step (&document, "Dummy", "Bad", "");
  test_add_error_hop (&document, "Convert", "Bad", "");
  assert_session (document, "<step>Convert</step><kind>rejected</kind>", "f",
                  "rejected Convert: #2=x #1=x\nstep Bad: #2=x #1=x #1=x\n");
}

static void
attach_sampler (LadleRun *run, gpointer session)
{
  ((Session *) session)->sampler = ladle_sampler_new (run);
}

static void
assert_sample (LadleSampler *sampler, LadleSampleKind kind, gint64 least, gint64 greatest)
{
  gint64 n_seen;
  g_autoptr (LadleRowList)
      rows = ladle_sampler_get_rows (sampler, (LadlePlace){ "Number", "Double" }, kind, &n_seen);

  g_assert_cmpint (n_seen, ==, 20000);
  g_assert_cmpuint (rows->n_rows, ==, LADLE_SAMPLE_ROWS);
  g_assert_cmpint (ladle_row_list_get (rows, LADLE_SAMPLE_ROWS / 2, 0).integer, >=, least);
  g_assert_cmpint (ladle_row_list_get (rows, LADLE_SAMPLE_ROWS / 2, 0).integer, <=, greatest);
}

static void
test_rows_are_sampled (void)
{
  g_autoptr (LadleDocument) document = make_chain ();
  Session session;
  g_autoptr (TestRun) run G_GNUC_UNUSED = test_run_with (document, attach_sampler, &session);

  assert_sample (session.sampler, LADLE_SAMPLE_FIRST, 501, 501);
  assert_sample (session.sampler, LADLE_SAMPLE_LAST, 19501, 19501);
  /* The median of a fair sample is nine standard deviations from either. */
  assert_sample (session.sampler, LADLE_SAMPLE_RANDOM, 7000, 13000);
}

static void
assert_lineage (LadleDocument *document, const char *step, const char *field, const char *expected)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (graph, variables, FALSE, NULL);
  g_autoptr (GArray)
      lineage = ladle_trace_field (graph, resolver, ladle_graph_find_node (graph, step), field);
  g_autoptr (GString) found = g_string_new (NULL);

  for (const LadleLineage *each = (LadleLineage *) lineage->data;
       each < (LadleLineage *) lineage->data + lineage->len; each++)
    g_string_append_printf (found, "%c%s ", "-=+>"[each->role],
                            each -> fields != NULL ? each -> fields : "");
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_field_is_traced (void)
{
  g_autoptr (LadleDocument) document = make_chain ();

  assert_lineage (document, "Output", "result", "- +id +twice = +result ");
  assert_lineage (document, "Number", "id", "- +id >id >twice >twice ");
}

static void
test_trace_ends_where_field_is_dropped (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "key:String | amount:Integer | count:Integer");
  test_add_step (&document, "GroupBy", "Group",
                 "<group><field><name>key</name></field></group><fields><field><aggregate>count"
                 "</aggregate><subject>amount</subject><type>SUM</type></field></fields>");
  test_add_step (&document, "Dummy", "After", "");
  test_add_hop (&document, "Rows", "Group");
  test_add_hop (&document, "Group", "After");
  assert_lineage (document, "Rows", "count", "+count - - ");
  assert_lineage (document, "After", "count", "+amount +count = ");
  assert_lineage (document, "After", "key", "+key = = ");
}

static void
test_trace_passes_lookup_script_and_mapping (void)
{
  g_autoptr (LadleDocument) inside = test_document_new ();
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autofree char *text = NULL;
  g_autofree char *path = NULL;
  g_autofree char *mapping = NULL;

  test_enter_scratch_folder ();
  test_add_step (&inside, "MappingInput", "In", "");
  test_add_step (&inside, "Formula", "Classify",
                 "<formula><field_name>band</field_name><formula_string>[sum] / 100"
                 "</formula_string></formula>");
  test_add_step (&inside, "MappingOutput", "Back", "");
  test_add_hop (&inside, "In", "Classify");
  test_add_hop (&inside, "Classify", "Back");
  text = test_document_dup_text (inside);
  path = g_canonicalize_filename ("inside.ktr", NULL);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  mapping = g_strdup_printf (
      "<specification_method>filename</specification_method><filename>%s</filename><mappings>"
      "<input><mapping><rename_on_output>Y</rename_on_output><connector><parent>amount</parent>"
      "<child>sum</child></connector></mapping></input><output><mapping/></output></mappings>",
      path);

  test_add_rows (&document, "Orders", "id:Integer | product:Integer | qty:Integer | qty2:Integer");
  test_add_rows (&document, "Prices", "id:Integer | price:Integer | name:String");
  test_add_step (&document, "StreamLookup", "Find",
                 "<from>Prices</from><lookup><key><name>product</name><field>id</field></key>"
                 "<value><name>price</name></value><value><name>name</name></value></lookup>");
  test_add_step (&document, "ScriptValueMod", "Script",
                 "<jsScripts><jsScript><jsScript_script>var amount = qty2 * price;"
                 "</jsScript_script></jsScript></jsScripts><fields><field><name>amount</name>"
                 "<type>Number</type></field></fields>");
  test_add_step (&document, "SimpleMapping", "Band", mapping);
  test_add_hop (&document, "Orders", "Find");
  test_add_hop (&document, "Prices", "Find");
  test_add_hop (&document, "Find", "Script");
  test_add_hop (&document, "Script", "Band");
  assert_lineage (document, "Band", "band", "+product, qty2 +id, price +price +amount? +band ");
  assert_lineage (document, "Orders", "product", "+product - >product >price? >amount ");
  assert_lineage (document, "Orders", "id", "+id - = = = ");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/debugger/row-is-followed", test_row_is_followed);
  g_test_add_func ("/debugger/followed-row-comes-first",
                   test_followed_row_comes_before_the_next_hit);
  g_test_add_func ("/debugger/hit-has-no-effect", test_hit_has_no_effect_downstream);
  g_test_add_func ("/debugger/trail-ends", test_trail_ends_where_rows_are_combined);
  g_test_add_func ("/debugger/bad-row-is-shown", test_bad_row_is_shown);
  g_test_add_func ("/debugger/rows-are-sampled", test_rows_are_sampled);
  g_test_add_func ("/debugger/field-is-traced", test_field_is_traced);
  g_test_add_func ("/debugger/trace-ends", test_trace_ends_where_field_is_dropped);
  g_test_add_func ("/debugger/trace-passes", test_trace_passes_lookup_script_and_mapping);
  return g_test_run ();
}
