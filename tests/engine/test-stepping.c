/* What moves when the debugger steps, which stop comes first, and stops in called files. */

#include "debug/debugger.h"
#include "running.h"

#define AT_ROW(place, row) "<breakpoint>" place "<kind>row</kind><row>" #row "</row></breakpoint>"
#define STEP(name) "<step>" name "</step>"
#define HOP(from, to) STEP (from) "<to>" to "</to>"
#define WAYS \
  "<mappings><input><mapping><main_path>Y</main_path></mapping></input>" \
  "<output><mapping><main_path>Y</main_path></mapping></output></mappings>"

typedef struct
{
  const char *breakpoints;
  const char *inner_breakpoints; /* of every called file */
  /* One for each stop: continue, next row, follow, or follow the way with that digit. Then Stop. */
  const char *commands;
  const char *counted; /* a step whose count of rows read is noted at each stop, or NULL */
  gboolean is_dry;
  LadlePlace goal;
  LadleBatch *sought; /* there, or NULL */

  GString *seen;
  LadleRun *run;
} Session;

static GPtrArray *
parse_breakpoints (const char *text)
{
  g_autofree char *xml = g_strconcat ("<all>", text != NULL ? text : "", "</all>", NULL);
  g_autoptr (LadleElement) all = ladle_element_parse (xml, NULL);
  g_autoptr (GPtrArray) found = ladle_element_find_all (all, "breakpoint");
  GPtrArray *breakpoints = ladle_element_array_new ();

  for (guint i = 0; i < found->len; i++)
    g_ptr_array_add (breakpoints, ladle_element_ref (found->pdata[i]));
  return breakpoints;
}

static GPtrArray *
find_inner_breakpoints (const char *path, gpointer session)
{
  return parse_breakpoints (((Session *) session)->inner_breakpoints);
}

static void
note_count (Session *session)
{
  g_autoptr (GArray) metrics = ladle_run_get_metrics (session->run);

  for (guint i = 0; i < metrics->len; i++)
    {
      const LadleStepMetrics *step = &g_array_index (metrics, LadleStepMetrics, i);

      if (g_str_equal (step->step, session->counted))
        g_string_append_printf (session->seen, " read %d",
                                (int) step->counters[LADLE_COUNTER_READ]);
    }
}

/* As "Step>Hop #number from #first number -> ways". */
static void
note_stop (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  Session *session = user_data;
  GString *seen = session->seen;
  const LadleVisit *output = ladle_stop_get_output (stop);
  char command = *session->commands;

  g_string_append (seen, stop->site.step);
  if (stop->site.to != NULL)
    g_string_append_printf (seen, ">%s", stop->site.to);
  if (output != NULL)
    g_string_append_printf (seen, " #%d", (int) output->number);
  if (stop->trail->len > 0)
    g_string_append_printf (seen, " from #%d",
                            (int) g_array_index (stop->trail, LadleVisit, 0).number);
  for (guint i = 0; i < stop->ways->len; i++)
    g_string_append_printf (seen, "%s%s", i == 0 ? " -> " : "|", (char *) stop->ways->pdata[i]);
  if (session->counted != NULL)
    note_count (session);
  if (stop->remark != NULL)
    g_string_append_printf (seen, " (%s)", stop->remark);
  g_string_append_c (seen, '\n');

  if (command == '\0')
    {
      ladle_run_stop (session->run);
      return;
    }
  session->commands++;
  if (command == 'c')
    ladle_debugger_command (debugger, LADLE_DEBUG_CONTINUE, stop->site);
  else if (command == 'n')
    ladle_debugger_command (debugger, LADLE_DEBUG_RUN_TO, stop->site);
  else
    ladle_debugger_command (
        debugger, LADLE_DEBUG_FOLLOW,
        (LadlePlace){ .to = command == 'f' ? NULL : stop->ways->pdata[command - '0'] });
}

static void
attach (LadleRun *run, gpointer user_data)
{
  Session *session = user_data;
  g_autoptr (GPtrArray) breakpoints = parse_breakpoints (session->breakpoints);
  LadleDebugger *debugger = ladle_debugger_new (run, note_stop, session, NULL);

  session->run = run;
  if (session->is_dry)
    ladle_run_set_dry (run);
  ladle_debugger_set_patience (debugger, -1);
  ladle_debugger_set_breakpoints_func (debugger, find_inner_breakpoints);
  ladle_debugger_set_breakpoints (debugger, breakpoints);
  if (session->sought != NULL)
    ladle_debugger_seek (debugger, session->goal, session->sought);
  else if (session->breakpoints == NULL && session->inner_breakpoints == NULL)
    ladle_debugger_command (debugger, LADLE_DEBUG_PAUSE, (LadlePlace){ NULL });
}

static LadleRunOutcome
assert_session (LadleDocument *document, Session session, const char *expected)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (TestRun) run = NULL;

  session.seen = seen;
  run = test_run_with (document, attach, &session);
  g_assert_cmpstr (seen->str, ==, expected);
  return run->outcome;
}

/* Rows → Number, which copies to Left and Right. Left leads to End. */
static LadleDocument *
make_fork (const char *left_type, const char *left_options)
{
  LadleDocument *document = test_document_new ();

  test_add_step (&document, "RowGenerator", "Rows", "<limit>30000</limit>");
  test_add_step (&document, "Sequence", "Number",
                 "<distribute>N</distribute><valuename>id</valuename>");
  test_add_step (&document, left_type, "Left", left_options);
  test_add_step (&document, "Dummy", "Right", "");
  test_add_step (&document, "Dummy", "End", "");
  test_add_hop (&document, "Rows", "Number");
  test_add_hop (&document, "Number", "Left");
  test_add_hop (&document, "Number", "Right");
  test_add_hop (&document, "Left", "End");
  return document;
}

static void
test_step_holds_other_branch (void)
{
  g_autoptr (LadleDocument) document = make_fork ("Dummy", "");

  assert_session (document,
                  (Session){ .breakpoints = AT_ROW (HOP ("Number", "Left"), 5000),
                             .commands = "ff",
                             .counted = "Right" },
                  "Number>Left #5000 from #5000 -> Left read 4999\n"
                  "Left #5000 from #5000 -> End read 4999\n"
                  "End #5000 from #5000 read 4999\n");
}

static void
test_way_is_chosen_at_fork (void)
{
  g_autoptr (LadleDocument) document = make_fork ("Dummy", "");

  assert_session (
      document,
      (Session){ .breakpoints = AT_ROW (STEP ("Number"), 70), .commands = "1", .counted = "Left" },
      "Number #70 from #70 -> Left|Right read 69\nRight #70 from #70 read 69\n");
}

static void
test_dealt_row_has_one_way (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "RowGenerator", "Rows", "<distribute>Y</distribute><limit>9</limit>");
  test_add_step (&document, "Dummy", "Odd", "");
  test_add_step (&document, "Dummy", "Even", "");
  test_add_hop (&document, "Rows", "Odd");
  test_add_hop (&document, "Rows", "Even");
  assert_session (document, (Session){ .commands = "nf" },
                  "Rows #1 from #1 -> Odd\nRows #2 from #2 -> Even\nEven #1 from #2\n");
}

static void
test_stops_come_in_order_of_rows (void)
{
  g_autoptr (LadleDocument) document = make_fork ("Dummy", "");

  test_add_step (&document, "RowGenerator", "Apart", "<limit>30000</limit>");
  test_add_hop (&document, "Apart", "Right");
  test_add_step (&document, "Dummy", "Last", "");
  test_add_hop (&document, "End", "Last");
  for (guint i = 0; i < 10; i++)
    {
      assert_session (document, (Session){ .commands = "" }, "Rows #1 from #1 -> Number\n");
      assert_session (
          document,
          (Session){ .breakpoints = AT_ROW (STEP ("Rows"), 90) AT_ROW (STEP ("Last"), 3)
                         AT_ROW (STEP ("Apart"), 40),
                     .commands = "cc" },
          "Last #3 from #3\nApart #40 from #40 -> Right\nRows #90 from #90 -> Number\n");
    }
}

static void
test_rows_are_numbered_on_their_way (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "n:Integer\n1\n0\n1\n0\n1");
  test_add_step (&document, "FilterRows", "Filter",
                 "<send_true_to>Yes</send_true_to><send_false_to>No</send_false_to><compare>"
                 "<condition><leftvalue>n</leftvalue><function>=</function><value><type>Integer"
                 "</type><text>1</text></value></condition></compare>");
  test_add_step (&document, "Dummy", "Yes", "");
  test_add_step (&document, "Dummy", "No", "");
  test_add_hop (&document, "Rows", "Filter");
  test_add_hop (&document, "Filter", "Yes");
  test_add_hop (&document, "Filter", "No");
  assert_session (document,
                  (Session){ .breakpoints = AT_ROW (HOP ("Filter", "No"), 2), .commands = "f" },
                  "Filter>No #2 from #4 -> No\nNo #2 from #4\n");
}

static void
test_row_is_sought_by_its_values (void)
{
  g_autoptr (LadleDocument) document = make_fork ("Dummy", "");
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  g_autoptr (LadleBatch) row = NULL;

  ladle_schema_add (fields, ladle_field_make ("id", LADLE_VALUE_INTEGER));
  row = ladle_batch_new (fields, 1);
  row->columns[0] = ladle_column_new_constant (ladle_value_integer (23456), 1);
  assert_session (document, (Session){ .goal = { "End" }, .sought = row, .commands = "n" },
                  "End #23456 from #23456\nEnd #23457 from #23457\n");
  assert_session (
      document,
      (Session){ .goal = { "Number", "Left" }, .sought = row, .commands = "", .counted = "Right" },
      "Number>Left #23456 from #23456 -> Left read 23455\n");
}

static void
test_failure_waits_for_earlier_stop (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Rows", "n:String\n1\n2\nx");
  test_add_step (&document, "SelectValues", "Convert",
                 "<fields><meta><name>n</name><type>Integer</type></meta></fields>");
  test_add_step (&document, "Dummy", "End", "");
  test_add_hop (&document, "Rows", "Convert");
  test_add_hop (&document, "Convert", "End");
  assert_session (document, (Session){ .breakpoints = AT_ROW (STEP ("End"), 2), .commands = "cc" },
                  "End #2 from #2\nConvert from #3\n");
}

static void
edit_and_follow (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  g_autoptr (LadleStop) edited = NULL;
  g_autoptr (GError) error = NULL;

  if (stop->reason != LADLE_STOP_BREAKPOINT)
    {
      g_assert_cmpint (ladle_stop_get_output (stop)->number, ==, 2);
      ladle_debugger_command (debugger, LADLE_DEBUG_CONTINUE, stop->site);
      return;
    }
  g_assert_null (ladle_debugger_edit (debugger, stop, "n", "many", &error));
  test_assert_mentions (error->message, "many");
  edited = ladle_debugger_edit (debugger, stop, "n", "70", NULL);
  g_assert_cmpint (ladle_batch_get (ladle_stop_get_output (edited)->row, 0, 0).integer, ==, 70);
  ladle_stop_unref (ladle_debugger_edit (debugger, edited, "s", "new", NULL));
  ladle_debugger_command (debugger, LADLE_DEBUG_FOLLOW, (LadlePlace){ NULL });
}

static void
attach_editor (LadleRun *run, gpointer user_data)
{
  g_autoptr (GPtrArray) breakpoints = parse_breakpoints (AT_ROW (STEP ("Rows"), 2));

  ladle_debugger_set_breakpoints (ladle_debugger_new (run, edit_and_follow, NULL, NULL),
                                  breakpoints);
}

static void
test_edited_value_goes_on (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (TestRun) run = NULL;

  test_add_rows (&document, "Rows", "n:Integer | s:String\n1 | a\n2 | b\n3 | c");
  test_add_step (&document, "Dummy", "Out", "");
  test_add_hop (&document, "Rows", "Out");
  run = test_run_with (document, attach_editor, NULL);
  test_assert_mentions (test_run_get_table (run, "Out"), "1 | a\n70 | new\n3 | c");
}

static char *
save_called (const LadleDocument *document, const char *options)
{
  g_autofree char *text = test_document_dup_text (document);
  g_autofree char *folder = g_get_current_dir ();

  g_assert_true (g_file_set_contents ("called.ktr", text, -1, NULL));
  return g_strdup_printf ("<specification_method>filename</specification_method>"
                          "<filename>%s/called.ktr</filename>%s",
                          folder, options);
}

static LadleDocument *
make_fork_with_mapping (void)
{
  g_autoptr (LadleDocument) inside = test_document_new ();
  g_autofree char *options = NULL;

  test_add_step (&inside, "MappingInput", "In", "");
  test_add_step (&inside, "Dummy", "Work", "");
  test_add_step (&inside, "MappingOutput", "Back", "");
  test_add_hop (&inside, "In", "Work");
  test_add_hop (&inside, "Work", "Back");
  options = save_called (inside, WAYS);
  return make_fork ("SimpleMapping", options);
}

static void
test_step_goes_through_mapping (void)
{
  g_autoptr (LadleDocument) document = NULL;

  test_enter_scratch_folder ();
  document = make_fork_with_mapping ();
  assert_session (document,
                  (Session){ .breakpoints = AT_ROW (HOP ("Number", "Left"), 3000),
                             .commands = "fffff",
                             .counted = "Right" },
                  "Number>Left #3000 from #3000 -> Left read 2999\n"
                  "Left ▸ In #3000 from #3000 -> Work read 2999\n"
                  "Left ▸ Work #3000 from #3000 -> Back read 2999\n"
                  "Left ▸ Back #3000 from #3000 -> Left read 2999\n"
                  "Left #3000 from #3000 -> End read 2999\n"
                  "End #3000 from #3000 read 2999\n");
  g_assert_cmpint (assert_session (document,
                                   (Session){ .inner_breakpoints = AT_ROW (STEP ("Work"), 77),
                                              .commands = "nc",
                                              .counted = "End" },
                                   "Left ▸ Work #77 from #77 -> Back read 76\n"
                                   "Left ▸ Work #78 from #78 -> Back read 77\n"),
                   ==, LADLE_RUN_SUCCEEDED);
}

static void
test_failure_inside_mapping_is_shown (void)
{
  g_autoptr (LadleDocument) inside = test_document_new ();
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autofree char *options = NULL;

  test_enter_scratch_folder ();
  test_add_step (&inside, "MappingInput", "In", "");
  test_add_step (&inside, "SelectValues", "Convert",
                 "<fields><meta><name>n</name><type>Integer</type></meta></fields>");
  test_add_step (&inside, "MappingOutput", "Back", "");
  test_add_hop (&inside, "In", "Convert");
  test_add_hop (&inside, "Convert", "Back");
  options = save_called (inside, WAYS);
  test_add_rows (&document, "Rows", "n:String\n1\n2\nx\n4");
  test_add_step (&document, "SimpleMapping", "Call", options);
  test_add_hop (&document, "Rows", "Call");
  g_assert_cmpint (assert_session (document, (Session){ .breakpoints = "", .commands = "cc" },
                                   "Call ▸ Convert from #3\nCall\n"),
                   ==, LADLE_RUN_FAILED);
}

static void
test_step_goes_through_executor (void)
{
  g_autoptr (LadleDocument) inside = test_document_new ();
  g_autoptr (LadleDocument) document = NULL;
  g_autofree char *options = NULL;

  test_enter_scratch_folder ();
  test_add_rows (&inside, "In", "n:Integer\n1\n2");
  test_add_step (&inside, "Dummy", "Work", "");
  test_add_hop (&inside, "In", "Work");
  options = save_called (inside, "<group_size>1</group_size><execution_result_target_step>End"
                                 "</execution_result_target_step><execution_result_field>ok"
                                 "</execution_result_field>");
  document = make_fork ("TransExecutor", options);
  assert_session (document,
                  (Session){ .breakpoints = AT_ROW (HOP ("Number", "Left"), 3),
                             .commands = "ffff",
                             .counted = "Right" },
                  "Number>Left #3 from #3 -> Left read 2\n"
                  "Left ▸ In #1 from #1 -> Work read 2\n"
                  "Left ▸ Work #1 from #1 -> Left read 2\n"
                  "Left>End #3 from #3 -> End read 2\n"
                  "End #3 from #3 read 2\n");
  assert_session (document,
                  (Session){ .inner_breakpoints = AT_ROW (STEP ("Work"), 2),
                             .commands = "c",
                             .counted = "End" },
                  "Left ▸ Work #2 from #2 -> Left read 0\nLeft ▸ Work #2 from #2 -> Left read 1\n");
}

/* The lookup's own rows are held at first, and must go before the followed one can. */
static void
test_lookup_and_write_are_told (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "Orders", "customer:Integer\n8\n7");
  test_add_rows (&document, "Customers", "id:Integer | name:String\n7 | Ann\n8 | Bo");
  test_add_step (&document, "StreamLookup", "Find",
                 "<from>Customers</from><lookup><key><name>customer</name><field>id</field></key>"
                 "<value><name>name</name></value></lookup>");
  test_add_step (&document, "TextFileOutput", "Write", "<file><name>sales</name></file>");
  test_add_hop (&document, "Orders", "Find");
  test_add_hop (&document, "Customers", "Find");
  test_add_hop (&document, "Find", "Write");
  assert_session (
      document, (Session){ .commands = "ff", .is_dry = TRUE },
      "Orders #1 from #1 -> Find\n"
      "Find #1 from #1 -> Write (Looked up customer = 8 in “Customers”, and got name = Bo)\n"
      "Write #1 from #1 (A real run would send to “sales”: customer = 8, name = Bo)\n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/stepping/other-branch-is-held", test_step_holds_other_branch);
  g_test_add_func ("/stepping/fork", test_way_is_chosen_at_fork);
  g_test_add_func ("/stepping/dealt-row", test_dealt_row_has_one_way);
  g_test_add_func ("/stepping/order-of-stops", test_stops_come_in_order_of_rows);
  g_test_add_func ("/stepping/numbers-after-filter", test_rows_are_numbered_on_their_way);
  g_test_add_func ("/stepping/mapping", test_step_goes_through_mapping);
  g_test_add_func ("/stepping/executor", test_step_goes_through_executor);
  g_test_add_func ("/stepping/lookup-and-write", test_lookup_and_write_are_told);
  g_test_add_func ("/stepping/sought-row", test_row_is_sought_by_its_values);
  g_test_add_func ("/stepping/failure-in-mapping", test_failure_inside_mapping_is_shown);
  g_test_add_func ("/stepping/failure-comes-in-turn", test_failure_waits_for_earlier_stop);
  g_test_add_func ("/stepping/edited-value", test_edited_value_goes_on);
  return g_test_run ();
}
