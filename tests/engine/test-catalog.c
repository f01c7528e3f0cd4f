/* What the designer asks of a server, on every driver: listings, previews and proposed SQL. */

#include "db/catalog.h"
#include "db/proposal.h"
#include "db/script.h"
#include "db/trial.h"
#include "servers.h"

static void
assert_listed (LadleDatabase *database, LadleCatalogKind kind, const char *table,
               const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = ladle_database_list (database, kind, NULL, table, NULL, &error);
  g_autoptr (GString) names = g_string_new ("|");

  g_assert_no_error (error);
  for (guint i = 0; i < entries->len; i++)
    g_string_append_printf (names, "%s|", ((LadleCatalogEntry *) entries->pdata[i])->name);
  test_assert_mentions (names->str, expected);
}

static void
test_tables_are_listed (const TestDriver *driver)
{
  g_autoptr (LadleDatabase)
      database = test_driver_connect (driver, "(id BIGINT NOT NULL PRIMARY KEY, 名称 VARCHAR(20))");
  g_autofree char *definition = NULL;

  test_execute (database, "CREATE INDEX by_name ON target (名称)");
  test_execute (database, "CREATE VIEW names AS SELECT 名称 FROM target");
  assert_listed (database, LADLE_CATALOG_TABLES, NULL, "|target|");
  assert_listed (database, LADLE_CATALOG_VIEWS, NULL, "|names|");
  assert_listed (database, LADLE_CATALOG_COLUMNS, "target", "|id|名称|");
  assert_listed (database, LADLE_CATALOG_PRIMARY_KEY, "target", "|id|");
  assert_listed (database, LADLE_CATALOG_INDEXES, "target", "|by_name|");
  definition = ladle_database_dup_definition (database, NULL, "target", NULL, NULL);
  test_execute (database, "DROP VIEW names");
  test_execute (database, "DROP TABLE target");
  g_assert_true (ladle_script_run (&(LadleScript){ definition, TRUE }, database, NULL, NULL));
  assert_listed (database, LADLE_CATALOG_COLUMNS, "target", "|id|名称|");
  assert_listed (database, LADLE_CATALOG_PRIMARY_KEY, "target", "|id|");
}

static gssize
try_query (const TestDriver *driver, const char *sql, gboolean explains, GError **error)
{
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autoptr (LadleDatabase) database = test_open_connection (document, NULL);
  g_autoptr (LadleCursor)
      cursor = ladle_database_try_query (database, sql, explains, NULL, NULL, NULL, error);
  g_autoptr (LadleBatch) batch = NULL;

  if (cursor == NULL)
    return ladle_database_get_error_offset (database);
  return ladle_cursor_next (cursor, &batch, NULL, error) && batch != NULL ? (gssize) batch->n_rows
                                                                          : 0;
}

static void
test_preview_changes_nothing (const TestDriver *driver)
{
  static const char *const changes[] = { "DELETE FROM target", "DROP TABLE target",
                                         "SELECT 1; COMMIT; DELETE FROM target",
                                         "WITH one AS (SELECT 1) DELETE FROM target RETURNING id" };
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT)");

  test_execute (database, "INSERT INTO target VALUES (1), (2)");
  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GError) error = NULL;

      try_query (driver, changes[i], FALSE, &error);
      g_assert_nonnull (error);
    }
  g_assert_cmpint (try_query (driver, "SELECT * FROM target", FALSE, NULL), ==, 2);
  g_assert_cmpint (try_query (driver, "SELECT * FROM target", TRUE, NULL), >, 0);
  g_assert_cmpint (test_ask (database, "SELECT count(*) FROM target"), ==, 2);
}

static void
test_error_has_its_place (const TestDriver *driver)
{
  const char *sql = "SELECT '仓库' FROM FROM target";

  test_enter_scratch_folder ();
  if (g_str_has_prefix (driver->name, "odbc"))
    {
      g_test_skip ("ODBC does not tell the place");
      return;
    }
  for (guint explains = 0; explains < 2; explains++)
    g_assert_cmpint (try_query (driver, sql, explains, NULL), ==,
                     strstr (sql, "FROM target") - sql);
}

/* Returns the SQL that it ran. */
static char *
fit_tables (LadleDocument *document, LadleDatabase *database)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (GPtrArray) proposals = ladle_graph_propose_sql (graph, NULL, variables, NULL);
  const LadleProposal *proposal = proposals->len > 0 ? proposals->pdata[0] : NULL;
  g_autoptr (GError) error = NULL;

  if (proposal == NULL)
    return NULL;
  g_assert_cmpstr (proposal->problem, ==, NULL);
  if (!ladle_script_run (&(LadleScript){ proposal->sql, TRUE }, database, NULL, &error))
    g_assert_no_error (error);
  return g_strdup (proposal->sql);
}

static void
assert_fits (const TestDriver *driver, LadleDatabase *database, const char *rows, const char *id,
             const char *xml, const char *expected)
{
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autoptr (TestRun) run = NULL;
  g_autofree char *sql = NULL;

  test_add_rows (&document, "Rows", rows);
  test_add_step (&document, id, "Write", xml);
  test_add_hop (&document, "Rows", "Write");
  sql = fit_tables (document, database);
  test_assert_mentions (sql, expected);
  g_assert_null (fit_tables (document, database));
  run = test_run (document);
  test_assert_succeeded (run);
}

static void
test_proposed_sql_fits (const TestDriver *driver)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, NULL);
  const char *output = "<connection>db</connection><table>target</table>";

  assert_fits (driver, database, "id:Integer | order:String\n9000000000 | 茶", "TableOutput",
               output, "CREATE TABLE target");
  assert_fits (driver, database, "id:Integer | 价格:Number | day:Date:yyyy\n1 | 0.5 | 2025",
               "TableOutput", output, "ALTER TABLE target ADD");
  g_assert_cmpint (test_ask (database, "SELECT sum(id) FROM target"), ==, 9000000001);
  test_execute (database, "DROP TABLE target");
  assert_fits (
      driver, database, "code:String | city:String\na | 上海", "DimensionLookup",
      "<connection>db</connection><table>target</table><fields><key><name>code</name><lookup>code</lookup></key><field><name>city</name><lookup>city</lookup></field><return><name>tk</name></return></fields>",
      "CREATE INDEX");
  g_assert_cmpint (test_ask (database, "SELECT count(*) FROM target WHERE city = '上海'"), ==, 1);
}

/* From one table to another, with values at the ends of their types. */
static void
test_proposed_sql_keeps_sizes (const TestDriver *driver)
{
  gboolean is_mysql = strstr (driver->name, "mariadb") != NULL;
  gboolean is_sqlite = strstr (driver->name, "sqlite") != NULL;
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, NULL);
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autofree char *creation = g_strdup_printf (
      "CREATE TABLE sized (code varchar(20), note varchar(300), body text, n %s, "
      "price decimal(10,2), ratio real, at %s)",
      is_mysql ? "int unsigned" : "bigint", is_mysql ? "datetime(3)" : "timestamp(3)");
  g_autoptr (TestRun) run = NULL;
  g_autofree char *sql = NULL;

  test_execute (database, "DROP TABLE IF EXISTS sized");
  test_execute (database, creation);
  test_execute (database, "INSERT INTO sized VALUES ('a', 'b', 'c', 4294967295, 12345678.91, 1e30, "
                          "'2020-01-02 03:04:05.678')");
  test_add_step (&document, "TableInput", "Read",
                 "<connection>db</connection><sql>SELECT * FROM sized</sql>");
  test_add_step (&document, "TableOutput", "Write",
                 "<connection>db</connection><table>target</table>");
  test_add_hop (&document, "Read", "Write");
  sql = fit_tables (document, database);
  if (!is_sqlite)
    test_assert_mentions (sql, "code VARCHAR(20)");
  /* PostgreSQL's ODBC driver calls any text of more than 255 characters long. */
  if (!is_sqlite && strcmp (driver->name, "odbc") != 0)
    test_assert_mentions (sql, "note VARCHAR(300)");
  if (strcmp (driver->name, "mariadb") == 0)
    test_assert_mentions (sql, "body TEXT,\n  n BIGINT,\n  price DECIMAL(10, 2),");
  g_assert_null (fit_tables (document, database));
  run = test_run (document);
  test_assert_succeeded (run);
  g_assert_cmpint (test_ask (database, "SELECT count(*) FROM target t, sized s "
                                       "WHERE t.n = s.n AND t.price = s.price AND t.at = s.at"),
                   ==, 1);
  test_execute (database, "DROP TABLE sized");
}

/* A copy can be compared with its source only if it gives the same types. */
static void
test_proposed_sql_keeps_types (const TestDriver *driver)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, NULL);
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autofree char *sql = NULL;

  if (strstr (driver->name, "sqlite") != NULL)
    return;
  test_execute (database, "DROP TABLE IF EXISTS typed");
  test_execute (database, "CREATE TABLE typed (born date, due date, price decimal(14,2))");
  test_add_step (&document, "TableInput", "Read",
                 "<connection>db</connection><sql>SELECT * FROM typed</sql>");
  test_add_step (&document, "Formula", "Change",
                 "<formula><field_name>due</field_name><formula_string>NOW()</formula_string>"
                 "<replace_field>due</replace_field></formula>");
  test_add_step (&document, "TableOutput", "Write",
                 "<connection>db</connection><table>target</table>");
  test_add_hop (&document, "Read", "Change");
  test_add_hop (&document, "Change", "Write");
  sql = fit_tables (document, database);
  test_assert_mentions (sql, "born DATE,");
  test_assert_mentions (sql, "(14, 2)");
  g_assert_null (strstr (sql, "due DATE,"));
  test_execute (database, "DROP TABLE typed");
}

static void
test_typed_values (void)
{
  static const struct
  {
    const char *text;
    LadleValueType type;
  } cases[] = { { "-12", LADLE_VALUE_INTEGER },     { "007", LADLE_VALUE_STRING },
                { "'12'", LADLE_VALUE_STRING },     { "1.50", LADLE_VALUE_BIGNUMBER },
                { "2025-01-31", LADLE_VALUE_DATE }, { "2025-13-31", LADLE_VALUE_STRING },
                { "null", LADLE_VALUE_NONE } };
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleField field;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (ladle_parse_typed_value (cases[i].text, arena, &field).type, ==,
                     cases[i].type);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/typed-values", test_typed_values);
  test_add_for_drivers ("tables-are-listed", test_tables_are_listed);
  test_add_for_drivers ("preview-changes-nothing", test_preview_changes_nothing);
  test_add_for_drivers ("error-has-its-place", test_error_has_its_place);
  test_add_for_drivers ("proposed-sql-fits", test_proposed_sql_fits);
  test_add_for_drivers ("proposed-sql-keeps-sizes", test_proposed_sql_keeps_sizes);
  test_add_for_drivers ("proposed-sql-keeps-types", test_proposed_sql_keeps_types);
  return g_test_run ();
}
