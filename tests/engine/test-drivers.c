/* The same tests on every driver, against the servers that build-aux/with-servers starts. */

#include "db/odbc.h"
#include "db/sql-text.h"
#include "running.h"
#include "value/compare.h"

#define LOGIN "<username>ladle</username><password>ladle-secret</password>"
#define N_ROWS 3000

typedef struct
{
  const char *name;
  const char *settings;
  const char *port; /* the variable that has it */
  const char *long_text;
  const char *slow_query;
  const char *suicide; /* makes the server end the session */
} Driver;

static const Driver drivers[] = {
  { "sqlite", "<type>SQLITE</type><database>test.db</database>", NULL, "TEXT",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n" },
  { "libpq", "<server>127.0.0.1</server><database>postgres</database>" LOGIN,
    "LADLE_TEST_POSTGRESQL_PORT", "TEXT", "SELECT pg_sleep(600)",
    "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)" },
  { "mariadb", "<type>MARIADB</type><server>127.0.0.1</server><database>ladle</database>" LOGIN,
    "LADLE_TEST_MARIADB_PORT", "LONGTEXT", "SELECT sleep(600)", "KILL connection_id()" },
  { "odbc", "<access>ODBC</access><database>ladle</database>" LOGIN, "LADLE_TEST_POSTGRESQL_PORT",
    "TEXT", "SELECT pg_sleep(600)", "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)" },
};

static LadleDocument *
make_document (const char *settings, const char *port)
{
  LadleDocument *document = test_document_new ();
  g_autofree char *xml = g_strdup_printf ("%s<port>%s</port>", settings,
                                          port != NULL ? g_getenv (port) : "");

  test_add_connection (&document, "db", xml);
  return document;
}

static LadleElement *
get_connection (LadleDocument *document)
{
  return ladle_element_find (ladle_document_get_root (document), "connection");
}

/* Makes the table "target" if there are @columns. */
static LadleDatabase *
connect_to (const Driver *driver, const char *columns)
{
  g_autoptr (LadleDocument) document = make_document (driver->settings, driver->port);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *sql = g_strconcat ("CREATE TABLE target ", columns, NULL);
  LadleDatabase *database;

  test_enter_scratch_folder ();
  database = ladle_database_open (get_connection (document), variables, NULL, &error);
  g_assert_no_error (error);
  if (columns != NULL
      && !(ladle_database_execute (database, "DROP TABLE IF EXISTS target", NULL, &error)
           && ladle_database_execute (database, sql, NULL, &error)))
    g_assert_no_error (error);
  return database;
}

static gint64
ask (LadleDatabase *database, const char *sql)
{
  gint64 answer;

  g_assert_true (ladle_database_fetch_integer (database, sql, &answer, NULL, NULL));
  return answer;
}

static void
test_values_come_back (const Driver *driver)
{
  g_autoptr (LadleDatabase) names = connect_to (driver, NULL);
  g_autofree char *odd = ladle_database_quote_name (names, "仓库 \"a`b");
  g_autofree char *columns = g_strdup_printf ("(id BIGINT, %s %s, ratio DOUBLE PRECISION)", odd,
                                              driver->long_text);
  g_autoptr (LadleDatabase) database = connect_to (driver, columns);
  g_autoptr (LadleStatement)
      insert = ladle_statement_new (database, 0, "INSERT INTO target VALUES (?, ?, ?)");
  g_autofree char *large = g_strnfill (1000000, 'x');
  const LadleValue rows[][3] = {
    { ladle_value_integer (G_MININT64), ladle_value_string ("仓库 😀 \\'); --\n?"),
      ladle_value_number (0.1) },
    { ladle_value_integer (0), LADLE_NULL, LADLE_NULL },
    { ladle_value_integer (G_MAXINT64), ladle_value_string (large), ladle_value_number (-1.5e300) },
  };
  g_autoptr (LadleResult) result = NULL;

  for (guint i = 0; i < 3; i++)
    {
      LadleField field = ladle_field_make ("", rows[0][i].type);

      ladle_statement_bind (insert, &field, i);
    }
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    g_assert_true (ladle_statement_run (insert, rows[i], NULL, NULL, NULL));
  result = ladle_database_fetch (database, "SELECT * FROM target ORDER BY id", NULL, NULL);
  g_assert_cmpstr (result->fields->fields[1].name, ==, "仓库 \"a`b");
  g_assert_cmpuint (result->rows->len, ==, G_N_ELEMENTS (rows));
  for (guint row = 0; row < G_N_ELEMENTS (rows); row++)
    for (guint i = 0; i < 3; i++)
      g_assert_true (ladle_value_identical (ladle_result_get_row (result, row)[i], rows[row][i]));
}

/* Keys 1 to 1,000 come three times, with amounts 1 to 3,000. The amount 1,550 is refused. */
static LadleDocument *
make_upsert (const Driver *driver)
{
  LadleDocument *document = make_document (driver->settings, driver->port);

  test_add_step (&document, "RowGenerator", "Rows", "<limit>" G_STRINGIFY (N_ROWS) "</limit>");
  test_add_step (
      &document, "Sequence", "Keys",
      "<valuename>id</valuename><counter_name>a</counter_name><max_value>1000</max_value>");
  test_add_step (&document, "Sequence", "Amounts",
                 "<valuename>amount</valuename><counter_name>b</counter_name>");
  test_add_step (
      &document, "InsertUpdate", "Write",
      "<connection>db</connection><lookup><table>target</table><key><name>id</name><field>id</field></key><value><name>id</name></value><value><name>amount</name></value></lookup>");
  test_add_hop (&document, "Rows", "Keys");
  test_add_hop (&document, "Keys", "Amounts");
  test_add_hop (&document, "Amounts", "Write");
  return document;
}

#define UPSERTED "(id BIGINT PRIMARY KEY, amount BIGINT CHECK (amount <> 1550))"

static void
test_failure_keeps_whole_commits (const Driver *driver)
{
  g_autoptr (LadleDatabase) database = connect_to (driver, UPSERTED);
  g_autoptr (LadleDocument) document = make_upsert (driver);
  g_autoptr (TestRun) run = test_run (document);

  g_assert_cmpint (run->outcome, ==, LADLE_RUN_FAILED);
  test_assert_mentions (run->log->str, "Row 1550");
  g_assert_cmpint (ask (database, "SELECT count(*) FROM target"), ==, 1000);
  g_assert_cmpint (ask (database, "SELECT max(amount) FROM target"), ==, 1500);
}

static void
test_refused_row_goes_alone (const Driver *driver)
{
  g_autoptr (LadleDatabase) database = connect_to (driver, UPSERTED);
  g_autoptr (LadleDocument) document = make_upsert (driver);
  g_autoptr (TestRun) run = NULL;

  test_add_step (&document, "Dummy", "Output", "");
  test_add_error_hop (&document, "Write", "Output", "");
  run = test_run (document);
  test_assert_succeeded (run);
  g_assert_cmpstr (test_run_get_table (run, "Output"), ==,
                   "id:Integer | amount:Integer\n550 | 1550\n");
  g_assert_cmpint (test_run_get_counter (run, "Write", LADLE_COUNTER_OUTPUT), ==, 1000);
  g_assert_cmpint (test_run_get_counter (run, "Write", LADLE_COUNTER_UPDATED), ==, 1999);
  g_assert_cmpint (ask (database, "SELECT count(*) FROM target WHERE amount = id + 2000"), ==,
                   1000);
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_statement_can_be_cancelled (const Driver *driver)
{
  g_autoptr (LadleDatabase) database = connect_to (driver, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  GThread *thread = g_thread_new ("cancel", cancel_soon, cancellable);

  g_assert_null (ladle_database_fetch (database, driver->slow_query, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

static void
test_lost_connection_blames_no_row (const Driver *driver)
{
  g_autoptr (LadleDatabase) database = connect_to (driver, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (ladle_database_execute (database, driver->suicide, NULL, &error));
  g_assert_error (error, LADLE_ERROR, LADLE_ERROR_FAILED);
}

static void
assert_connection_string (const char *settings, const char *expected)
{
  static const char *const installed[] = { "FreeTDS", "ODBC Driver 18 for SQL Server", "Oracle 21",
                                           NULL };
  g_autoptr (LadleDocument) document = make_document (settings, NULL);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (LadleAddress) address = ladle_address_new (get_connection (document), variables, NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *string = ladle_odbc_make_connection_string (address, installed, &error);

  test_assert_mentions (string != NULL ? string : error->message, expected);
}

static void
test_connection_strings (void)
{
  assert_connection_string (
      "<type>ORACLE</type><server>db</server><database>/sales</database><password>a;}b</password>",
      "(HOST=db)(PORT=1521))(CONNECT_DATA=(SERVICE_NAME=sales)));PWD={a;}}b};");
  assert_connection_string (
      "<type>GENERIC</type><attributes><attribute><code>CUSTOM_URL</code><attribute>jdbc:sqlserver://db:1500;databaseName=sales</attribute></attribute></attributes>",
      "DRIVER={ODBC Driver 18 for SQL Server};SERVER=db,1500;DATABASE=sales;");
  assert_connection_string ("<type>DB2</type>", "Install the IBM Data Server Driver");
}

static void
test_scripts_split (void)
{
  g_auto (GStrv) statements = ladle_sql_split (ladle_dialect_get (LADLE_FAMILY_POSTGRESQL),
                                               "a ';' -- ;\n; /* ; */ b $x$;$x$ /*+ h */;;", TRUE);

  g_assert_cmpstrv (statements, ((const char *[]){ "a ';'", "b $x$;$x$ /*+ h */", NULL }));
}

static void
add_test (const Driver *driver, const char *name, void (*test) (const Driver *))
{
  g_autofree char *path = g_strdup_printf ("/drivers/%s/%s", driver->name, name);

  g_test_add_data_func (path, driver, (GTestDataFunc) test);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/drivers/connection-strings", test_connection_strings);
  g_test_add_func ("/drivers/scripts-split", test_scripts_split);
  for (const Driver *driver = drivers; driver < drivers + G_N_ELEMENTS (drivers); driver++)
    {
      if (driver->port != NULL && g_getenv (driver->port) == NULL)
        continue;
      add_test (driver, "values-come-back", test_values_come_back);
      add_test (driver, "failure-keeps-whole-commits", test_failure_keeps_whole_commits);
      add_test (driver, "refused-row-goes-alone", test_refused_row_goes_alone);
      add_test (driver, "statement-can-be-cancelled", test_statement_can_be_cancelled);
      if (driver->suicide != NULL)
        add_test (driver, "lost-connection-blames-no-row", test_lost_connection_blames_no_row);
    }
  return g_test_run ();
}
