/* Searching a project, replacing in it, Where Used, and the files that a run calls. */

#include <glib/gstdio.h>

#include "job/called-files.h"
#include "job/replace.h"
#include "running.h"

#define HERE "${Internal.Entry.Current.Directory}"

#define TRANSFORMATION(body) "<transformation><info><name>t</name></info>" body "</transformation>"
#define STEP(name, type, body) "<step><name>" name "</name><type>" type "</type>" body "</step>"
#define JOB(entries) "<job><name>j</name><entries>" entries "</entries></job>"
#define ENTRY(name, type, body) "<entry><name>" name "</name><type>" type "</type>" body "</entry>"
#define CALL(name, type, file) ENTRY (name, type, "<filename>" file "</filename>")

static const char sales[] =
    "<?xml version='1.0'?>\r\n<transformation>\r\n"
    " <info><name>t</name><parameters><parameter><name>DB_PASSWORD</name>\r\n"
    "  <default_value>sales-secret</default_value></parameter></parameters></info>\r\n"
    " <notepads><notepad><note>Sales &amp; 销售sales</note></notepad></notepads>\r\n"
    " <connection><name>sales</name><type>POSTGRESQL</type><password>sales</password>\r\n"
    "  <database>db?user=sales&amp;password=sales-secret</database></connection>\r\n"
    " <order><hop><from>read sales</from><to>odd</to><enabled>Y</enabled></hop></order>\r\n"
    " <!-- sales -->\r\n"
    " <step><name>read sales</name><type>TableInput</type><connection>sales</connection>\r\n"
    "  <sql>SELECT presales FROM sales</sql></step>\r\n"
    " <step><name>odd</name><type>Unknown</type><from>read sales</from>\r\n"
    "  <list><topic>sales</topic></list><proxy_password>sales</proxy_password></step>\r\n"
    " <step><name>both</name><type>TableCompare</type>\r\n"
    "  <reference_connection>sales</reference_connection></step>\r\n"
    "</transformation>\r\n";

static void
write_file (const char *path, const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
assert_holds (const char *path, const char *expected)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

static LadleProjectFiles *
make_files (void)
{
  g_autoptr (LadleVariables) environment = ladle_variables_new ();

  ladle_variables_set (environment, "TABLE", "orders");
  return ladle_project_files_new (".", environment);
}

static LadleFindings *
search (LadleSought sought)
{
  g_autoptr (LadleProjectFiles) files = make_files ();
  g_autoptr (GError) error = NULL;
  LadleFindings *findings = ladle_project_search (files, &sought, NULL, &error);

  g_assert_no_error (error);
  return findings;
}

static void
assert_finds (LadleSought sought, const char *expected)
{
  g_autoptr (LadleFindings) findings = search (sought);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < findings->files->len; i++)
    {
      const LadleFileMatches *file = findings->files->pdata[i];

      for (guint j = 0; j < file->matches->len; j++)
        {
          const LadleMatch *match = file->matches->pdata[j];

          g_string_append_printf (lines, "%s: %s[%s]%s%s%s\n",
                                  match->name != NULL ? match->name : "-", match->before,
                                  match->found, match->after, match->remark != NULL ? " # " : "",
                                  match->remark != NULL ? match->remark : "");
        }
    }
  g_assert_cmpstr (lines->str, ==, expected);
}

static LadleMatch *
get_match (const LadleFindings *findings, guint file, guint index)
{
  return ((LadleFileMatches *) findings->files->pdata[file])->matches->pdata[index];
}

static void
test_text (void)
{
  test_enter_scratch_folder ();
  write_file ("a.ktr", sales);
  write_file (".git/b.ktr", sales);
  assert_finds ((LadleSought){ .text = "SALES", .is_whole_word = TRUE },
                "read sales: read [sales]\n"
                "read sales: [sales]\n"
                "read sales: …T presales FROM [sales]\n"
                "odd: [sales]\n"
                "both: [sales]\n"
                "-: [Sales] & 销售sales\n"
                "-: Sales & 销售[sales]\n"
                "sales: [sales]\n"
                "sales: db?user=[sales]&password=•••\n");
  assert_finds ((LadleSought){ .text = "Sales", .matches_case = TRUE }, "-: [Sales] & 销售sales\n");
  assert_finds ((LadleSought){ .text = "pre\\w+|x*", .is_regex = TRUE },
                "read sales: SELECT [presales] FROM sales\n");
  assert_finds ((LadleSought){ .text = "secret" }, "");

  write_file ("b.kjb", "<job><job-log-table><connection>log</connection>"
                       "<field><id>ERRORS</id><name>ERRORS_N</name></field></job-log-table></job>");
  assert_finds ((LadleSought){ .text = "errors" }, "-: [ERRORS]_N\n");
}

static void
test_failures (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (LadleProjectFiles) files = NULL;
  g_autoptr (LadleFindings) findings = NULL;
  g_autoptr (GError) error = NULL;

  test_enter_scratch_folder ();
  write_file ("broken.ktr", "<transformation>");
  findings = search ((LadleSought){ .text = "x" });
  test_assert_mentions (findings->failures->pdata[0], "broken.ktr");
  files = make_files ();
  g_assert_null (
      ladle_project_search (files, &(LadleSought){ .text = "(", .is_regex = TRUE }, NULL, &error));
  g_assert_true (error->domain == G_REGEX_ERROR);
  g_clear_error (&error);
  g_cancellable_cancel (cancellable);
  g_assert_null (ladle_project_search (files, &(LadleSought){ .text = "x" }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_replace (void)
{
  static const char *const changes[][2] = {
    { "read sales", "read <订单>" },         { "read <订单>", "read &lt;订单&gt;" },
    { "<name>sales", "<name>&lt;订单&gt;" }, { "connection>sales", "connection>&lt;订单&gt;" },
    { "FROM sales", "FROM &lt;订单&gt;" },   { "<topic>sales", "<topic>&lt;订单&gt;" },
    { "销售sales", "销售&lt;订单&gt;" },     { "user=sales", "user=&lt;订单&gt;" },
  };
  g_autoptr (GString) expected = g_string_new (sales);
  g_autoptr (LadleFindings) findings = NULL;
  g_autoptr (GPtrArray) rewrites = NULL;

  test_enter_scratch_folder ();
  write_file ("a.ktr", sales);
  findings = search (
      (LadleSought){ .text = "sales", .matches_case = TRUE, .replacement = "<订单>" });
  g_assert_cmpstr (get_match (findings, 0, 2)->before, ==, "SELECT pre");
  get_match (findings, 0, 2)->is_chosen = FALSE;
  rewrites = ladle_findings_plan_rewrites (findings, NULL);
  g_assert_true (ladle_rewrites_save (rewrites, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    g_string_replace (expected, changes[i][0], changes[i][1], 0);
  assert_holds ("a.ktr", expected->str);

  ladle_rewrites_swap (rewrites);
  g_assert_true (ladle_rewrites_save (rewrites, NULL));
  assert_holds ("a.ktr", sales);
}

static void
test_replace_in_job (void)
{
#define PLACES(name) \
  "<job><entries>" ENTRY (name, "SUCCESS", "<nr>0</nr><xloc>1</xloc>") \
      ENTRY (name, "SUCCESS", "<nr>1</nr><xloc>2</xloc>") "</entries><hops><hop><to>" name \
                                                          "</to></hop></hops></job>"
  g_autoptr (LadleFindings) findings = NULL;
  g_autoptr (GPtrArray) rewrites = NULL;

  test_enter_scratch_folder ();
  write_file ("a.kjb", PLACES ("end 1"));
  findings = search (
      (LadleSought){ .text = "(end) (\\d)", .is_regex = TRUE, .replacement = "\\2 \\1" });
  g_assert_cmpuint (findings->n_matches, ==, 1);
  rewrites = ladle_findings_plan_rewrites (findings, NULL);
  g_assert_true (ladle_rewrites_save (rewrites, NULL));
  assert_holds ("a.kjb", PLACES ("1 end"));
}

static void
test_refusals (void)
{
  static const char steps[] = TRANSFORMATION (STEP ("a1", "Dummy", "") STEP ("a2", "Dummy", ""));
  g_autoptr (LadleFindings) clashing = NULL;
  g_autoptr (LadleFindings) findings = NULL;
  g_autoptr (GPtrArray) rewrites = NULL;
  g_autoptr (GError) error = NULL;

  test_enter_scratch_folder ();
  write_file ("a.ktr", steps);
  assert_finds ((LadleSought){ .text = "a1", .replacement = "A2" },
                "a1: [a1] # The new name is taken\n");
  clashing = search ((LadleSought){ .text = "a\\d", .is_regex = TRUE, .replacement = "b" });
  g_assert_null (ladle_findings_plan_rewrites (clashing, &error));
  test_assert_mentions (error->message, "“a2” cannot be renamed “b”");
  g_clear_error (&error);

  write_file ("b.ktr", steps);
  findings = search ((LadleSought){ .text = "a1", .replacement = "c" });
  rewrites = ladle_findings_plan_rewrites (findings, NULL);
  write_file ("b.ktr", sales);
  g_assert_false (ladle_rewrites_save (rewrites, &error));
  test_assert_mentions (error->message, "b.ktr” has changed on disk");
  assert_holds ("a.ktr", steps);
  assert_holds ("b.ktr", sales);
}

static void
test_shared_connections (void)
{
  g_autoptr (LadleProjectFiles) files = NULL;
  g_autoptr (LadleFindings) findings = NULL;

  test_enter_scratch_folder ();
  write_file ("shared.xml", "<sharedobjects><connection><name>db test</name></connection>"
                            "<connection><name>db live</name></connection></sharedobjects>");
  write_file ("a.ktr", TRANSFORMATION ("<connection><name>db test</name></connection>" STEP (
                           "read", "TableInput", "<connection>db test</connection>")));
  files = make_files ();
  ladle_variables_set (files->environment, "KETTLE_SHARED_OBJECTS", "shared.xml");
  findings = ladle_project_search (files, &(LadleSought){ .text = "test", .replacement = "live" },
                                   NULL, NULL);
  g_assert_cmpstr (get_match (findings, 0, 0)->replacement, ==, "live");
  g_assert_null (get_match (findings, 0, 1)->replacement);
  g_assert_null (get_match (findings, 1, 0)->replacement);
  ladle_findings_free (findings);
  findings = ladle_project_search (files, &(LadleSought){ .text = "test", .replacement = "none" },
                                   NULL, NULL);
  g_assert_cmpstr (get_match (findings, 0, 0)->remark, ==, "No connection has the new name");
}

/* clang-format off */
static void
test_file_uses (void)
{
  g_autofree char *target = NULL;

  test_enter_scratch_folder ();
  write_file ("a b/load.ktr", TRANSFORMATION (""));
  write_file ("jobs/load.ktr", TRANSFORMATION (""));
  write_file ("jobs/main.kjb", JOB (
      CALL ("up", "TRANS", HERE "/../a b/load.ktr")
      CALL ("namesake", "TRANS", HERE "/load.ktr")
      CALL ("missing", "TRANS", HERE "/gone/load.ktr")
      CALL ("root", "TRANS", "${ROOT}\\a b\\LOAD.ktr")
      CALL ("other", "TRANS", "${ROOT}/c/load.ktr")
      CALL ("any", "TRANS", "${FILE}.ktr")
      ENTRY ("named", "TRANS", "<specification_method>rep_name</specification_method>"
             "<transname>load</transname><directory>/a b</directory>")
      CALL ("exists", "FILE_EXISTS", "a b/load.ktr")));
  target = g_canonicalize_filename ("a b/load.ktr", NULL);
  assert_finds ((LadleSought){ .kind = LADLE_SEEK_FILE, .text = target },
                "up: [" HERE "/../a b/load.ktr]\n"
                "root: [${ROOT}\\a b\\LOAD.ktr] # Perhaps: only a run knows the whole path\n"
                "named: [load] # Perhaps: only a run knows the whole path\n"
                "exists: [a b/load.ktr]\n");
}

static void
test_table_uses (void)
{
#define QUERY(name, sql) STEP (name, "TableInput", "<connection>db</connection><sql>" sql "</sql>")
  test_enter_scratch_folder ();
  write_file ("a.ktr", TRANSFORMATION (
      QUERY ("list", "FROM (SELECT 1) a,\nOrders o")
      QUERY ("quoted", "JOIN \"shop\".\"orders\"")
      QUERY ("variable", "UPDATE ${TABLE}")
      QUERY ("no", "SELECT a, orders, 'FROM orders' FROM old.orders, orders2 -- JOIN orders\n"
                   "JOIN b ON orders.id = 1 ORDER BY a, orders")
      STEP ("write", "TableOutput", "<connection>other</connection><table>${TABLE}</table>")
      STEP ("old", "TableOutput", "<schema>old</schema><table>orders</table>")
      STEP ("odd", "Unknown", "<lookup><table>shop.orders</table></lookup>")));
  assert_finds ((LadleSought){ .kind = LADLE_SEEK_TABLE, .text = "orders", .schema = "shop",
                               .connection = "db" },
                "list: …[Orders] o\n"
                "quoted: JOIN [\"shop\".\"orders\"]\n"
                "variable: UPDATE [orders]\n"
                "write: [${TABLE}] # On another connection: other\n"
                "odd: [shop.orders]\n");
}

static void
test_variable_uses (void)
{
  test_enter_scratch_folder ();
  write_file ("a.kjb", JOB (
      ENTRY ("set", "SET_VARIABLES", "<fields><field><variable_name>A.B</variable_name></field></fields>")
      ENTRY ("pass", "TRANS", "<parameters><parameter><name>A.B</name></parameter></parameters>")
      ENTRY ("script", "EVAL", "<script>setVariable('A.B', 1)\ngetVariable(\"A.B\")</script>")
      ENTRY ("sql", "SQL", "<sql>${A.B}\n%%A.B%%\nA.B $A.B ${AxB} ${A.BC}</sql>")
      ENTRY ("odd", "Unknown", "<password>abc${A.B}def</password>")));
  assert_finds ((LadleSought){ .kind = LADLE_SEEK_VARIABLE, .text = "A.B" },
                "set: [A.B] # Set here\n"
                "pass: [A.B] # Set here, for the called file\n"
                "script: setVariable('[A.B]', 1) getVariable(\"A.B\") # Set here\n"
                "script: …getVariable(\"[A.B]\")\n"
                "sql: [${A.B}] %%A.B%% A.B $A.B ${AxB} ${A.BC}\n"
                "sql: …[%%A.B%%] A.B $A.B ${AxB} ${A.BC}\n"
                "odd: [${A.B}]\n");
}
/* clang-format on */

static void
test_connection_uses (void)
{
  test_enter_scratch_folder ();
  write_file ("a.ktr", sales);
  assert_finds ((LadleSought){ .kind = LADLE_SEEK_CONNECTION, .text = "SALES" },
                "read sales: [sales]\nboth: [sales]\nsales: [sales] # Defined here\n");
}

static LadleDocument *
open_edited (LadleProjectFiles *files, const char *path, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (LadleDocument) document = ladle_document_parse (bytes, file, NULL);

  ladle_project_files_add_open (files, document, NULL);
  return document;
}

static void
test_called_files (void)
{
  static const char *const called_paths[] = { "sub.kjb", "main.kjb", "t/one.ktr", "deep.ktr" };
  g_autoptr (LadleProjectFiles) files = NULL;
  g_autoptr (LadleVariables) variables = NULL;
  g_autoptr (GHashTable) called = NULL;
  LadleDocument *main;

  test_enter_scratch_folder ();
  write_file ("sub.kjb", JOB (CALL ("on disk", "TRANS", HERE "/unused.ktr")));
  write_file ("t/one.ktr", TRANSFORMATION (STEP ("run", "TransExecutor",
                                                 "<filename>" HERE "/../deep.ktr</filename>")));
  write_file ("deep.ktr", TRANSFORMATION (""));
  write_file ("unused.ktr", TRANSFORMATION (""));
  files = make_files ();
  main = open_edited (files, "main.kjb", JOB (CALL ("sub", "JOB", HERE "/sub.kjb")));
  open_edited (
      files, "sub.kjb",
      JOB (CALL ("loop", "JOB", HERE "/main.kjb") CALL ("each", "TRANS", "${DIR}/t/${NAME}.ktr")));
  variables = ladle_variables_new_for_document (files->environment, main, NULL);
  called = ladle_project_files_find_called (files, main, variables, NULL);
  g_assert_cmpuint (g_hash_table_size (called), ==, G_N_ELEMENTS (called_paths));
  for (guint i = 0; i < G_N_ELEMENTS (called_paths); i++)
    {
      g_autofree char *path = ladle_path_dup_real (called_paths[i]);

      g_assert_true (g_hash_table_contains (called, path));
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/search/text", test_text);
  g_test_add_func ("/search/failures", test_failures);
  g_test_add_func ("/replace/transformation", test_replace);
  g_test_add_func ("/replace/job", test_replace_in_job);
  g_test_add_func ("/replace/refusals", test_refusals);
  g_test_add_func ("/replace/shared-connections", test_shared_connections);
  g_test_add_func ("/uses/file", test_file_uses);
  g_test_add_func ("/uses/table", test_table_uses);
  g_test_add_func ("/uses/variable", test_variable_uses);
  g_test_add_func ("/uses/connection", test_connection_uses);
  g_test_add_func ("/called-files", test_called_files);
  return g_test_run ();
}
