/* A run reads back exactly what Get Fields proposes. */

#include "running.h"

#define N_TABLES 40
#define LISTED "<file><name>in</name></file>"

/* Adds the step "Out", and presses its Get Fields. */
static LadleDocument *
try_get_fields (const char *id, const char *xml, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (LadleGraph) graph = NULL;
  g_autoptr (LadleFieldResolver) resolver = NULL;
  g_autoptr (LadleSettings) settings = NULL;
  g_autoptr (LadleElement) element = NULL;
  const LadleOption *table;
  const LadleNode *node;

  test_add_step (&document, id, "Out", xml);
  graph = ladle_graph_new (document);
  node = ladle_graph_find_node (graph, "Out");
  resolver = ladle_field_resolver_new (graph, variables, TRUE, cancellable);
  settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
  table = ladle_options_find (node->descriptor->options, "fields/field");
  if (!table->suggest (ladle_field_resolver_get_context (resolver, node), settings, table, error))
    return NULL;
  element = ladle_settings_store (settings, node->element);
  return ladle_edit_replace_step (graph, node, element);
}

static void
write_input (const char *content)
{
  g_assert_true (g_file_set_contents ("in", content, -1, NULL));
}

/* What a run gives after Get Fields. Each value is written with its field's mask. */
static char *
read_back (const char *id, const char *xml)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleDocument) document = try_get_fields (id, xml, NULL, &error);
  g_autoptr (TestRun) run = NULL;

  g_assert_no_error (error);
  run = test_run (document);
  test_assert_succeeded (run);
  g_assert_null (strstr (run->log->str, "Warning"));
  return g_strdup (test_run_get_table (run, "Out"));
}

static void
assert_reads (const char *id, const char *xml, const char *expected)
{
  g_autofree char *table = read_back (id, xml);

  g_assert_cmpstr (table, ==, expected);
}

typedef enum
{
  WHOLE,
  FRACTION,
  GROUPED,
  DECIMAL_COMMA,
  LONG_FRACTION,
  CODE,
  CARD,
  DAY,
  DAY_FIRST,
  MOMENT,
  FLAG,
  WORDS,
  N_KINDS
} Kind;

static const char *const types[N_KINDS] = {
  [WHOLE] = "Integer",
  [FRACTION] = "Number",
  [GROUPED] = "Number",
  [DECIMAL_COMMA] = "Number",
  [LONG_FRACTION] = "BigNumber",
  [CODE] = "String",
  [CARD] = "String",
  [DAY] = "Date",
  [DAY_FIRST] = "Date",
  [MOMENT] = "Date",
  [FLAG] = "Boolean",
  [WORDS] = "String",
};

/* No value has a zero that a mask could drop, so that equal values have equal texts. */
static char *
make_value (GRand *random, Kind kind)
{
  static const char *const words[] = {
    "北京", "a,b;c", "say \"hi\"", "two\nlines", "x<y&z", "1-2"
  };
  int small = g_rand_int_range (random, 1, 10);
  int large = g_rand_int_range (random, 100, 1000);

  switch (kind)
    {
    case WHOLE:
      return g_strdup_printf ("%d", g_rand_int_range (random, -99999, 99999));
    case FRACTION:
      return g_strdup_printf ("%d.%0*d", large - 500, g_rand_int_range (random, 1, 3), small);
    case GROUPED:
      return g_strdup_printf ("%d,%d.%d", small, large, small);
    case DECIMAL_COMMA:
      return g_strdup_printf ("%d.%d,%d", small, large, small);
    case LONG_FRACTION:
      return g_strdup_printf ("%d.%010u%010u%d", large, g_rand_int (random), g_rand_int (random),
                              small);
    case CODE:
      return g_strdup_printf ("0%d", large);
    case CARD:
      return g_strdup_printf ("6222%010u%d", g_rand_int (random), large);
    case DAY:
      return g_strdup_printf ("%d-0%d-1%d", 1200 + large, small, small);
    case DAY_FIRST:
      return g_strdup_printf ("%d/0%d/2024", 13 + small, small);
    case MOMENT:
      return g_strdup_printf ("2024-0%d-01 1%d:30:59.%d", small, small, large);
    case FLAG:
      return g_strdup (small % 2 == 0 ? "true" : "false");
    default:
      return g_strdup (words[large % G_N_ELEMENTS (words)]);
    }
}

typedef struct
{
  GString *csv;
  GString *json;
  GString *xml;
  GString *rows;
} Files;

static void
add_cell (Files *files, guint column, const char *value, const char *separator)
{
  g_autoptr (GString) quoted = g_string_new (value);
  g_autoptr (GString) escaped = g_string_new (value);
  g_autofree char *element = NULL;

  g_string_replace (quoted, "\"", "\"\"", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  g_string_replace (escaped, "\n", "\\n", 0);
  g_string_append_printf (files->rows, " | %s", value != NULL ? value : "");
  g_string_append (files->csv, separator);
  if (value == NULL)
    return;
  g_string_append_printf (files->csv, "\"%s\"", quoted->str);
  g_string_append_printf (files->json, ",\"c%u\":\"%s\"", column, escaped->str);
  element = g_markup_printf_escaped ("<c%u>%s</c%u>", column, value, column);
  g_string_append (files->xml, element);
}

static void
assert_rows (const char *id, const char *xml, const char *content, const char *rows,
             const GPtrArray *headings)
{
  g_autofree char *table = NULL;
  g_autoptr (GString) found = NULL;

  write_input (content);
  table = read_back (id, xml);
  found = g_string_new (strchr (table, '\n') + 1);
  /* To Kettle, an empty String is null. */
  g_string_replace (found, "null", "", 0);
  g_assert_cmpstr (found->str, ==, rows);
  for (guint i = 0; i < headings->len; i++)
    test_assert_mentions (table, headings->pdata[i]);
}

/* Half of the columns end with a value of another kind. */
static void
check_table (GRand *random)
{
  static const char *const strangers[] = {
    "12.75", "007", "N/A", "2024-02-30", "1e5", "2,5", "0.12345678901234567891", "2024-01-02 late"
  };
  g_autoptr (GPtrArray) headings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) csv = g_string_new ("id");
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (GString) xml = g_string_new ("<all>");
  g_autoptr (GString) rows = g_string_new (NULL);
  Files files = { .csv = csv, .json = json, .xml = xml, .rows = rows };
  const char *separator = (const char *[]){ ",", ";", "\t", "|" }[g_rand_int_range (random, 0, 4)];
  int n_rows = g_rand_int_range (random, 0, 10) == 0 ? 1200 : g_rand_int_range (random, 3, 30);
  const char *last[6];
  Kind kinds[6];

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      kinds[i] = g_rand_int_range (random, 0, N_KINDS);
      last[i] = i % 2 == 0 ? NULL
                           : strangers[g_rand_int_range (random, 0, G_N_ELEMENTS (strangers))];
      g_string_append_printf (csv, "%sc%u", separator, i);
      if (last[i] == NULL)
        g_ptr_array_add (headings, g_strdup_printf ("c%u:%s", i, types[kinds[i]]));
    }
  for (int row = 0; row < n_rows; row++)
    {
      g_string_append_printf (csv, "\r\n%d", row);
      g_string_append_printf (json, "%s{\"id\":%d", row > 0 ? "," : "", row);
      g_string_append_printf (xml, "<row><id>%d</id>", row);
      g_string_append_printf (rows, "%d", row);
      for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
        {
          gboolean is_null = row > 0 && g_rand_int_range (random, 0, 8) == 0;
          g_autofree char *value = is_null ? NULL : make_value (random, kinds[i]);

          add_cell (&files, i, row == n_rows - 1 && last[i] != NULL ? last[i] : value, separator);
        }
      g_string_append (json, "}");
      g_string_append (xml, "</row>");
      g_string_append (rows, "\n");
    }
  assert_rows ("CsvInput", "<filename>in</filename>", csv->str, rows->str, headings);
  assert_rows ("TextFileInput", LISTED, g_string_prepend (csv, "Sales; by month\r\n\r\n")->str,
               rows->str, headings);
  assert_rows ("JsonInput", LISTED, g_string_append (json, "]")->str, rows->str, headings);
  assert_rows ("getXMLData", LISTED, g_string_append (xml, "</all>")->str, rows->str, headings);
}

static void
test_drawn_tables (void)
{
  test_enter_scratch_folder ();
  for (guint32 seed = 1; seed <= N_TABLES; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);

      g_test_message ("Seed %u", seed);
      check_table (random);
    }
}

static void
test_doubtful_columns (void)
{
  test_enter_scratch_folder ();
  write_input ("day;n;m\n01/02/2024;1,234;2,5\n03/04/2024;5;1\n");
  assert_reads ("CsvInput", "<filename>in</filename>",
                "day:String | n:String | m:Number\n01/02/2024 | 1,234 | 2,5\n03/04/2024 | 5 | 1\n");
}

static void
test_names_and_late_columns (void)
{
  g_autoptr (GString) content = g_string_new ("a,A,,a_2\n");

  test_enter_scratch_folder ();
  for (guint i = 0; i < 2000; i++)
    g_string_append (content, "1,2,3,4\n");
  write_input (g_string_append (content, "1,2,3,4,late\n")->str);
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (LadleDocument)
          document = try_get_fields (i == 0 ? "CsvInput" : "TextFileInput",
                                     i == 0 ? "<filename>in</filename>" : LISTED, NULL, NULL);
      g_autoptr (TestRun) run = test_run (document);

      test_assert_mentions (
          test_run_get_table (run, "Out"),
          "a:Integer | A_3:Integer | Field_002:Integer | a_2:Integer | Field_004:String\n");
      test_assert_mentions (test_run_get_table (run, "Out"), "4 | late\n");
    }
}

static void
test_titles (void)
{
  static const char *const titles[] = { "Sales\n", "Sales;;\n;;\n", "\nSales\nMade:;2024-01-02\n\n",
                                        "sep=;\n", "" };

  test_enter_scratch_folder ();
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_autofree char *content = g_strconcat (titles[i], "id;city;n\n1;Bonn;2\n2;;\n3;Ulm;4\n",
                                              NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (LadleDocument) document = NULL;

      write_input (content);
      assert_reads (
          "TextFileInput", LISTED,
          "id:Integer | city:String | n:Integer\n1 | Bonn | 2\n2 | null | null\n3 | Ulm | 4\n");
      document = try_get_fields ("CsvInput", "<filename>in</filename>", NULL, &error);
      if (*titles[i] != '\0')
        test_assert_mentions (error->message, "title");
      else
        g_assert_no_error (error);
    }
}

static void
test_documents (void)
{
  test_enter_scratch_folder ();
  write_input ("{\"a name\":\"x\",\"id\":1}");
  assert_reads ("JsonInput", LISTED, "a name:String | id:Integer\nx | 1\n");
  write_input ("[{\"id\":1,\"v\":\"a\",\"owner\":{\"id\":9}},{\"id\":2,\"owner\":{\"id\":8}}]");
  assert_reads ("JsonInput", LISTED,
                "id:Integer | v:String | id_2:Integer\n1 | a | 9\n2 | null | 8\n");
}

static void
test_workbook (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleDocument) titled = test_document_new ();
  g_autoptr (GString) rows = g_string_new ("item:String | price:Number:0.##\n");
  g_autoptr (TestRun) run = NULL;
  g_autofree char *table = NULL;

  test_enter_scratch_folder ();
  for (guint i = 0; i < 1100; i++)
    g_string_append_printf (rows, "a%u | %u\n", i, i);
  test_add_rows (&document, "Rows", g_string_append (rows, "late | 12.75\n")->str);
  test_add_step (
      &document, "TypeExitExcelWriterStep", "Write",
      "<header>Y</header><startingCell>A3</startingCell>"
      "<file><name>in</name><extention>xlsx</extention><if_file_exists>reuse</if_file_exists>"
      "<if_sheet_exists>reuse</if_sheet_exists></file>");
  test_add_hop (&document, "Rows", "Write");
  test_add_rows (&titled, "Title", "title:String\nPrices in May\n");
  test_add_step (&titled, "TypeExitExcelWriterStep", "Write",
                 "<header>N</header><file><name>in</name><extention>xlsx</extention></file>");
  test_add_hop (&titled, "Title", "Write");
  run = test_run (titled);
  test_assert_succeeded (run);
  test_run_free (run);
  run = test_run (document);
  test_assert_succeeded (run);

  table = read_back ("ExcelInput", "<file><name>in.xlsx</name></file>");
  test_assert_mentions (table, "item:String | price:Number\na0 | ");
  test_assert_mentions (table, "\nlate | 12.75\n");
}

static void
test_cancelling (void)
{
  static const char *const steps[][3] = {
    { "CsvInput", "<filename>in</filename>", "a\n1\n" },
    { "TextFileInput", LISTED, "a\n1\n" },
    { "JsonInput", LISTED, "[1]" },
    { "getXMLData", LISTED, "<a/>" },
  };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  test_enter_scratch_folder ();
  g_cancellable_cancel (cancellable);
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (GError) error = NULL;

      write_input (steps[i][2]);
      g_assert_null (try_get_fields (steps[i][0], steps[i][1], cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/get-fields/drawn-tables", test_drawn_tables);
  g_test_add_func ("/get-fields/doubtful-columns", test_doubtful_columns);
  g_test_add_func ("/get-fields/names-and-late-columns", test_names_and_late_columns);
  g_test_add_func ("/get-fields/titles", test_titles);
  g_test_add_func ("/get-fields/documents", test_documents);
  g_test_add_func ("/get-fields/workbook", test_workbook);
  g_test_add_func ("/get-fields/cancelling", test_cancelling);
  return g_test_run ();
}
