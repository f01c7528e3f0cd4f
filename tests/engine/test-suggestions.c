/* What the buttons of tables fill in from the graph, from called files and from fixed columns. */

#include "model/fields.h"
#include "running.h"

/* Presses the button of @table in @step, and keeps the result. */
static gboolean
try_button (LadleDocument **document, const char *step, const char *table, GError **error)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (LadleFieldResolver) resolver = ladle_field_resolver_new (graph, variables, TRUE, NULL);
  const LadleNode *node = ladle_graph_find_node (graph, step);
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
  const LadleOption *option = ladle_settings_get_option (settings, table);
  g_autoptr (LadleElement) element = NULL;

  if (!option->suggest (ladle_field_resolver_get_context (resolver, node), settings, option, error))
    return FALSE;
  element = ladle_settings_store (settings, node->element);
  test_edit (document, ladle_edit_replace_step (graph, node, element));
  return TRUE;
}

/* Twice, since a second press must add nothing. */
static void
press (LadleDocument **document, const char *step, const char *table)
{
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GError) error = NULL;

      try_button (document, step, table, &error);
      g_assert_no_error (error);
    }
}

static LadleSettings *
read_settings (LadleDocument *document, const char *step)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  const LadleNode *node = ladle_graph_find_node (graph, step);

  return ladle_settings_new (node->descriptor->options, node->element, NULL);
}

/* @expected has a comma after each cell of @column. */
static void
assert_column (LadleDocument *document, const char *step, const char *table, const char *column,
               const char *expected)
{
  g_autoptr (LadleSettings) settings = read_settings (document, step);
  g_autoptr (GString) cells = g_string_new (NULL);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, table); i++)
    {
      const char *cell = ladle_settings_get_string (ladle_settings_get_row (settings, table, i),
                                                    column);

      g_string_append_printf (cells, "%s,", cell != NULL ? cell : "");
    }
  g_assert_cmpstr (cells->str, ==, expected);
}

static void
assert_gives (LadleDocument *document, const char *expected)
{
  g_autoptr (TestRun) run = test_run (document);

  test_assert_succeeded (run);
  g_assert_cmpstr (test_run_get_table (run, "Out"), ==, expected);
}

static void
write_file (const char *name, const char *content)
{
  g_assert_true (g_file_set_contents (name, content, -1, NULL));
}

static LadleDocument *
parse (const char *xml)
{
  g_autoptr (GBytes) bytes = g_bytes_new (xml, strlen (xml));

  return ladle_document_parse (bytes, NULL, NULL);
}

#define DAY "<parameter><name>DAY</name></parameter>"
#define PARAMETERS "<parameters>" DAY "<parameter><name>TABLE</name></parameter></parameters>"
#define CALLED "<filename>called</filename>"

static void
test_entry_parameters (void)
{
  g_autoptr (LadleDocument) job = parse ("<job><parameters>" DAY "</parameters><entries/></job>");
  g_autoptr (GError) error = NULL;

  test_enter_scratch_folder ();
  test_add_step (&job, "TRANS", "Call", CALLED);
  /* A job may have loops, which a transformation may not. */
  test_add_step (&job, "DELAY", "Wait", "");
  test_add_hop (&job, "Call", "Wait");
  test_add_hop (&job, "Wait", "Call");
  write_file ("called", "<transformation><info/></transformation>");
  g_assert_false (try_button (&job, "Call", "parameters/parameter", &error));
  test_assert_mentions (error->message, "declares no parameters");

  write_file ("called", "<transformation><info>" PARAMETERS "</info></transformation>");
  press (&job, "Call", "parameters/parameter");
  assert_column (job, "Call", "parameters/parameter", "name", "DAY,TABLE,");
  assert_column (job, "Call", "parameters/parameter", "value", "${DAY},,");
}

static void
test_executor_parameters (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_enter_scratch_folder ();
  write_file ("called", "<job>" PARAMETERS "</job>");
  test_add_rows (&document, "In", "table:String\norders");
  test_add_step (&document, "JobExecutor", "Call", CALLED);
  test_add_hop (&document, "In", "Call");
  press (&document, "Call", "parameters/variablemapping");
  assert_column (document, "Call", "parameters/variablemapping", "variable", "DAY,TABLE,");
  assert_column (document, "Call", "parameters/variablemapping", "field", ",table,");
}

static void
test_remaining_fields (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "In", "shop:String | sold:Integer\na | 1\na | 2");
  test_add_step (&document, "AnalyticQuery", "Out",
                 "<group><field><name>shop</name></field></group>");
  test_add_hop (&document, "In", "Out");
  press (&document, "Out", "fields/field");
  assert_column (document, "Out", "fields/field", "subject", "sold,");
  assert_column (document, "Out", "fields/field", "aggregate", "next_sold,");
}

static void
test_steps (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "Dummy", "Before", "");
  test_add_step (&document, "BlockUntilStepsFinish", "Wait", "");
  test_add_step (&document, "PrioritizeStreams", "After", "");
  test_add_step (&document, "Dummy", "Beside", "<copies>2</copies>");
  test_add_hop (&document, "Before", "Wait");
  test_add_hop (&document, "Wait", "After");
  test_add_hop (&document, "Beside", "After");
  press (&document, "Wait", "steps/step");
  assert_column (document, "Wait", "steps/step", "name", "Beside,Beside,");
  assert_column (document, "Wait", "steps/step", "CopyNr", "0,1,");
  press (&document, "After", "steps/step");
  assert_column (document, "After", "steps/step", "name", "Wait,Beside,");
}

static void
test_connections (void)
{
  g_autoptr (LadleDocument)
      job = parse ("<job><connection><name>erp</name></connection><entries/></job>");

  test_add_step (&job, "CHECK_DB_CONNECTIONS", "Check", "");
  press (&job, "Check", "connections/connection");
  assert_column (job, "Check", "connections/connection", "name", "erp,");
}

static void
test_synchronizing (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleSettings) settings = NULL;

  test_add_rows (&document, "Old", "id:Integer | name:String");
  test_add_rows (&document, "New", "id:Integer | name:String");
  test_add_step (&document, "MergeRows", "Merge",
                 "<reference>Old</reference><compare>New</compare><flag_field>mark</flag_field>"
                 "<keys><key>id</key></keys>");
  test_add_step (&document, "Dummy", "Between", "");
  test_add_step (&document, "SynchronizeAfterMerge", "Sync", "<order_delete>never</order_delete>");
  test_add_hop (&document, "Old", "Merge");
  test_add_hop (&document, "New", "Merge");
  test_add_hop (&document, "Merge", "Between");
  test_add_hop (&document, "Between", "Sync");
  press (&document, "Sync", "lookup/key");

  assert_column (document, "Sync", "lookup/key", "name", "id,");
  assert_column (document, "Sync", "lookup/key", "field", "id,");
  assert_column (document, "Sync", "lookup/value", "name", "id,name,");
  assert_column (document, "Sync", "lookup/value", "update", "N,Y,");
  settings = read_settings (document, "Sync");
  g_assert_cmpstr (ladle_settings_get_string (settings, "operation_order_field"), ==, "mark");
  g_assert_cmpstr (ladle_settings_get_string (settings, "order_insert"), ==, "new");
  g_assert_cmpstr (ladle_settings_get_string (settings, "order_update"), ==, "changed");
  g_assert_cmpstr (ladle_settings_get_string (settings, "order_delete"), ==, "never");
}

static void
test_fixed_columns (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_enter_scratch_folder ();
  write_file ("in", "\xef\xbb\xbf"
                    "code 名称   qty\r\n"
                    "007  New York   5\r\n"
                    "12   上海   120\r\n");
  test_add_step (&document, "FixedInput", "Out",
                 "<filename>in</filename><encoding>UTF-8</encoding>");
  press (&document, "Out", "fields/field");
  assert_gives (document,
                "code:String | 名称:String | qty:String\n007 | New York | 5\n12 | 上海 | 120\n");
}

static void
test_lookup_columns (void)
{
  g_autoptr (LadleDocument) maker = test_document_new ();
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (TestRun) making = NULL;
  g_autoptr (GError) error = NULL;

  test_enter_scratch_folder ();
  test_add_connection (&maker, "db", "<type>SQLITE</type><database>a.db</database>");
  test_add_step (&maker, "ExecSQL", "Make",
                 "<connection>db</connection><sql>CREATE TABLE towns (id INTEGER, town TEXT, "
                 "size INTEGER); INSERT INTO towns VALUES (1, 'Bern', 7)</sql>");
  test_add_connection (&document, "db", "<type>SQLITE</type><database>a.db</database>");
  test_add_rows (&document, "In", "id:Integer\n1\n");
  test_add_step (&document, "DBLookup", "Out",
                 "<connection>db</connection><lookup><table>towns</table></lookup>");
  test_add_hop (&document, "In", "Out");
  write_file ("a.db", "");
  g_assert_false (try_button (&document, "Out", "lookup/value", &error));
  test_assert_mentions (error->message, "towns");

  making = test_run (maker);
  test_assert_succeeded (making);
  press (&document, "Out", "lookup/key");
  press (&document, "Out", "lookup/value");
  assert_gives (document, "id:Integer | town:String | size:Integer\n1 | Bern | 7\n");
}

static LadleDocument *
draw_stream_lookup (const char *looked_up)
{
  LadleDocument *document = test_document_new ();

  test_add_rows (&document, "In", "item:String | id:Integer\ntea | 1\n");
  test_add_rows (&document, "Towns", looked_up);
  test_add_step (&document, "StreamLookup", "Out", "<from>Towns</from>");
  test_add_hop (&document, "Towns", "Out");
  test_add_hop (&document, "In", "Out");
  press (&document, "Out", "lookup/key");
  return document;
}

static void
test_stream_keys (void)
{
  g_autoptr (LadleDocument) alike = draw_stream_lookup ("ID:Integer | town:String\n1 | Bern\n");
  g_autoptr (LadleDocument) unlike = draw_stream_lookup ("code:Integer\n1\n");

  press (&alike, "Out", "lookup/value");
  assert_column (alike, "Out", "lookup/value", "name", "town,");
  assert_column (alike, "Out", "lookup/key", "name", "id,");
  assert_column (alike, "Out", "lookup/key", "field", "ID,");
  assert_column (unlike, "Out", "lookup/key", "name", "item,id,");
  assert_column (unlike, "Out", "lookup/key", "field", ",,");
}

static void
test_sorted_aggregates (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "In", "k:String | item:String | n:Integer\na | x | 1\na | y | 2\n");
  test_add_step (&document, "GroupBy", "Out", "<group><field><name>k</name></field></group>");
  test_add_hop (&document, "In", "Out");
  press (&document, "Out", "fields/field");
  assert_gives (document, "k:String | item:String | n:Integer\na | x | 3\n");
}

static void
test_variable_names (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "In", "day:String | last_id:Integer\n");
  test_add_step (&document, "SetVariable", "Set",
                 "<fields><field><field_name>day</field_name>"
                 "<variable_name>when</variable_name></field></fields>");
  test_add_hop (&document, "In", "Set");
  press (&document, "Set", "fields/field");
  assert_column (document, "Set", "fields/field", "variable_name", "when,LAST_ID,");
}

static void
test_unpadded_lines (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "RowGenerator", "In",
                 "<limit>1</limit><fields><field><name>s</name><type>String</type>"
                 "<nullif>ab</nullif><length>9</length></field><field><name>n</name>"
                 "<type>Integer</type><nullif>7</nullif><length>9</length></field></fields>");
  test_add_step (&document, "ConcatFields", "Out",
                 "<ConcatFields><targetFieldName>line</targetFieldName>"
                 "<removeSelectedFields>Y</removeSelectedFields></ConcatFields>");
  test_add_hop (&document, "In", "Out");
  press (&document, "Out", "fields/field");
  assert_gives (document, "line:String\nab;7\n");
}

static void
test_line_masks (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "RowGenerator", "In",
                 "<limit>1</limit><fields><field><name>n</name><type>Integer</type></field>"
                 "<field><name>price</name><type>Number</type><length>9</length>"
                 "<precision>2</precision></field><field><name>own</name><type>Number</type>"
                 "<format>#.#</format></field></fields>");
  test_add_step (&document, "TextFileOutput", "Write", "");
  test_add_hop (&document, "In", "Write");
  press (&document, "Write", "fields/field");
  assert_column (document, "Write", "fields/field", "format", "0,0.00########,#.#,");
}

static void
test_sheet_dates (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_rows (&document, "In", "n:Integer | day:Date:dd.MM.yyyy | moment:Date\n");
  test_add_step (&document, "TypeExitExcelWriterStep", "Write", "");
  test_add_hop (&document, "In", "Write");
  press (&document, "Write", "fields/field");
  assert_column (document, "Write", "fields/field", "format", ",yyyy-mm-dd,yyyy-mm-dd hh:mm:ss,");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/suggestions/entry-parameters", test_entry_parameters);
  g_test_add_func ("/suggestions/executor-parameters", test_executor_parameters);
  g_test_add_func ("/suggestions/remaining-fields", test_remaining_fields);
  g_test_add_func ("/suggestions/steps", test_steps);
  g_test_add_func ("/suggestions/connections", test_connections);
  g_test_add_func ("/suggestions/synchronizing", test_synchronizing);
  g_test_add_func ("/suggestions/fixed-columns", test_fixed_columns);
  g_test_add_func ("/suggestions/lookup-columns", test_lookup_columns);
  g_test_add_func ("/suggestions/stream-keys", test_stream_keys);
  g_test_add_func ("/suggestions/sorted-aggregates", test_sorted_aggregates);
  g_test_add_func ("/suggestions/variable-names", test_variable_names);
  g_test_add_func ("/suggestions/unpadded-lines", test_unpadded_lines);
  g_test_add_func ("/suggestions/line-masks", test_line_masks);
  g_test_add_func ("/suggestions/sheet-dates", test_sheet_dates);
  return g_test_run ();
}
