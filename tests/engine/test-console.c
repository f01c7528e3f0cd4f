/* What an SQL tab asks of the engine: the server's own values, exports and transactions. */

#include <malloc.h>
#include <math.h>

#include "db/console.h"
#include "db/export.h"
#include "db/script.h"
#include "db/sql/dialect-registry.h"
#include "formats/spreadsheet/workbook.h"
#include "rows/builder.h"
#include "rows/display.h"
#include "servers.h"
#include "value/convert.h"

#define ALL "SELECT * FROM target"

static gboolean
add_to_export (gpointer export, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  return ladle_export_add (export, fields, batch, error);
}

static gboolean
read_query (const TestDriver *driver, const char *sql, LadleRowsFunc func, gpointer data,
            GError **error)
{
  g_autoptr (LadleDocument) document = test_driver_make_document (driver, "");
  g_autoptr (LadleDatabase) database = test_open_connection (document, NULL);
  LadleConsoleRequest request = { .sql = sql, .take_rows = func, .user_data = data };

  return ladle_console_read (&request, database, NULL, error);
}

static char *
read_file (const char *path)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* Writes the file "out", and returns its text. */
static char *export(const TestDriver *driver, LadleDatabase *database, const char *sql,
                    LadleExportFormat format)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleExport)
      out = ladle_export_new (&(LadleExportPlan){ .format = format,
                                                  .path = "out",
                                                  .dialect = ladle_database_get_dialect (database),
                                                  .table = "target" });

  if (!read_query (driver, sql, add_to_export, out, &error) || !ladle_export_finish (out, &error))
    g_assert_no_error (error);
  return read_file ("out");
}

static char *
run_client (const TestDriver *driver, const char *command)
{
  static const char psql[] = "PGPASSWORD=ladle-secret psql -Xq -v ON_ERROR_STOP=1 -h 127.0.0.1 "
                             "-U ladle -d postgres -p";
  static const char mariadb[] =
      "mariadb --no-defaults --default-character-set=utf8mb4 --batch --raw "
      "--binary-as-hex -h 127.0.0.1 -uladle -pladle-secret -D ladle -P";
  g_autofree char *line = g_strjoin (" ", driver == test_postgresql ? psql : mariadb,
                                     g_getenv (driver->port), command, NULL);
  const char *arguments[] = { "/bin/sh", "-c", line, NULL };
  char *output = NULL;
  int status;

  g_assert_true (
      g_spawn_sync (NULL, (char **) arguments, NULL, 0, NULL, NULL, &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return output;
}

static char *
ask_psql (void)
{
  return run_client (test_postgresql, "-c 'COPY (" ALL ") TO STDOUT CSV HEADER'");
}

/* The client's table as CSV. It spells bytes as 0x00FF, and cannot tell null bytes from none. */
static char *
ask_mariadb (void)
{
  g_autofree char *table = run_client (test_mariadb, "-e '" ALL "'");
  GString *csv = g_string_new (NULL);

  for (const char *cell = table; *cell != '\0'; cell++)
    {
      gsize length = strcspn (cell, "\t\n");
      g_autoptr (GString) text = g_string_new_len (cell, (gssize) length);

      if (g_str_has_prefix (text->str, "0x"))
        g_string_ascii_down (text)->str[0] = '\\';
      if (!g_str_equal (text->str, "NULL"))
        ladle_csv_append_cell (csv, ladle_value_string (text->str), FALSE);
      cell += length;
      g_string_append_c (csv, *cell == '\t' ? ',' : '\n');
    }
  return g_string_free (csv, FALSE);
}

/* The CSV is what the client gives, and so is the table after the client has run the INSERTs. */
static void
compare_with_client (const TestDriver *driver, LadleDatabase *database, char *(*ask) (void) )
{
  g_autofree char *expected = ask ();
  g_autofree char *csv = export(driver, database, ALL, LADLE_EXPORT_CSV);
  g_autofree char *reloaded = NULL;

  g_assert_cmpstr (csv, ==, expected);
  g_free (export(driver, database, ALL, LADLE_EXPORT_INSERTS));
  test_execute (database, "DELETE FROM target");
  g_free (run_client (driver, "< out"));
  reloaded = ask ();
  g_assert_cmpstr (reloaded, ==, expected);
}

static void
test_values_are_psqls (gconstpointer data)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (
      test_postgresql,
      "(a bool, b int2, c int4, d int8, e float4, f float8, g numeric, h numeric(10, 3), i money, "
      "j text, k varchar(9), l char(4), m bytea, n date, o time, p timetz, q timestamp, "
      "r timestamptz, s interval, t uuid, u json, v jsonb, w xml, x int[], y inet, z bit(3), "
      "aa point, ab int4range, ac tsvector, ad macaddr, ae oid, \"a \"\"name\" name)");

  test_execute (
      database,
      "INSERT INTO target VALUES (true, -32768, 7, 9223372036854775807, 0.1, 1e-12, "
      "123456789012345678901234567890.123456789012345678900, 1.5, 12.34, "
      "E'a\\\\b ''c'' \"d\",\\r\\n城\\t); --', '=1+1', 'ab', '\\x00ff80', '0044-03-15 BC', "
      "'24:00:00', '10:00:00.5+05:30', '2025-01-31 10:00:00.123456', '2025-01-31 10:00+08', "
      "'1 year -2 days 03:00', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{\"a\":  1}', '[1, 2.50]', "
      "'<a>b</a>', '{1,NULL}', '10.0.0.1/8', '010', '(1,2)', '[1,5)', 'a b', '08:00:2b:01:02:03', "
      "4000000000, 'n'); "
      "INSERT INTO target (a, e, f, g, h, j, m, n, q, r) VALUES "
      "(false, 'Infinity', 'NaN', 'NaN', 'NaN', '', '', 'infinity', '-infinity', '1500-01-01'), "
      "(NULL, 3.4028235e38, '-0', 1e-30, 0, ' ', NULL, '1582-10-10', NULL, NULL), "
      "(NULL, 1e-45, 1.7976931348623157e308, '-Infinity', NULL, NULL, NULL, NULL, NULL, NULL)");
  compare_with_client (test_postgresql, database, ask_psql);
}

static void
test_values_are_mariadbs (gconstpointer data)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (
      test_mariadb,
      "(a tinyint(1), b smallint, c int(5) zerofill, d bigint unsigned, e float, f double, "
      "g decimal(65, 30), h decimal(10, 3), i bit(1), j bit(12), k text, l char(4), m blob, "
      "n binary(3), o date, p time(3), q datetime(6), r timestamp NULL, s year, t enum('x', 'y'), "
      "u set('x', 'y'), v json, w point, x uuid, y inet6, `a ``name` mediumint) CHARSET utf8mb4");

  test_execute (
      database,
      "INSERT INTO target VALUES (2, -32768, 42, 18446744073709551615, 0.1, 1e-12, "
      "12345678901234567890123456789012345.123456789012345678901234567890, 1.5, 1, 2049, "
      "'a\\\\b ''c'' \"d\",城😀); --', 'ab', X'00FF80', 'a', '0000-00-00', '-838:59:59.5', "
      "'2025-01-31 10:00:00.123456', '2025-01-31 10:00:00', 0, 'y', 'x,y', '{\"a\":  1}', "
      "POINT(1, 2), 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '::1', -8388608)");
  test_execute (database,
                "INSERT INTO target (a, e, f, i, k, m, o, p, s, j, n, w) VALUES "
                "(0, 1e30, 1.7976931348623157e308, 0, '', '', '2020-00-00', '1:2:3', 2155, "
                "0, '', POINT(0, 0))");
  compare_with_client (test_mariadb, database, ask_mariadb);
}

static void
test_inserts_give_the_same_rows (const TestDriver *driver)
{
  static const char *const texts[] = { "'); DROP TABLE target; --", "\\'", "a\r\nb\\", "?", "城" };
  g_autofree char *columns = g_strdup_printf ("(t %s, b %s, n DOUBLE PRECISION)", driver->long_text,
                                              driver->binary);
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, columns);
  g_autofree char *before = NULL;
  g_autofree char *script = NULL;
  g_autofree char *after = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (LadleSchema) fields = ladle_schema_new ();
      LadleValue values[] = { ladle_value_string (texts[i]),
                              ladle_value_bytes (LADLE_VALUE_BINARY, "\0\xff'", 3) };

      ladle_schema_add (fields, ladle_field_make ("t", LADLE_VALUE_STRING));
      ladle_schema_add (fields, ladle_field_make ("b", LADLE_VALUE_BINARY));
      g_assert_true (
          ladle_script_run (&(LadleScript){ .sql = "INSERT INTO target VALUES (?, ?, 1e-12)",
                                            .parameters = fields,
                                            .values = values },
                            database, NULL, NULL));
    }
  before = export(driver, database, ALL, LADLE_EXPORT_JSON);
  test_assert_mentions (before, "{\"t\":\"城\",\"b\":\"\\\\x00ff27\",\"n\":");
  g_assert_true (
      g_regex_match_simple ("\"n\":(1(\\.0)?e-12|0\\.0{11}1)}", before, G_REGEX_CASELESS, 0));
  script = export(driver, database, ALL, LADLE_EXPORT_INSERTS);
  test_execute (database, "DELETE FROM target");
  g_assert_true (
      ladle_script_run (&(LadleScript){ .sql = script, .split = TRUE }, database, NULL, NULL));
  after = export(driver, database, ALL, LADLE_EXPORT_JSON);
  g_assert_cmpstr (after, ==, before);
}

static gboolean
describe_cells (gpointer text, guint row, const LadleValue *cells, guint n_cells, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  for (guint i = 0; row > 0 && i < n_cells; i++)
    {
      LadleValue spelt = ladle_value_to_plain_text (cells[i], arena);

      g_string_append_printf (text, "%s %.*s|", ladle_value_type_to_name (cells[i].type),
                              (int) spelt.length, spelt.bytes);
    }
  return TRUE;
}

static void
test_text_stays_text (gconstpointer data)
{
  const char *sql = "SELECT '=1+1' AS \"@a\", -5 b, 1e-12::float8 c, 9007199254740993 d, true e, "
                    "'NaN'::float8 f, '007' g";
  g_autoptr (LadleDatabase) database = test_driver_connect (test_postgresql, NULL);
  g_autofree char *csv = export(test_postgresql, database, sql, LADLE_EXPORT_SPREADSHEET_CSV);
  g_autofree char *json = export(test_postgresql, database, sql, LADLE_EXPORT_JSON);
  g_autofree char *empty = export(test_postgresql, database, "SELECT 1 WHERE false",
                                  LADLE_EXPORT_JSON);
  g_autoptr (LadleLocation) file = ladle_location_new_local ("out");
  g_autoptr (GString) cells = g_string_new (NULL);
  g_autoptr (LadleWorkbook) book = NULL;

  g_assert_cmpstr (csv, ==,
                   "\xef\xbb\xbf'@a,b,c,d,e,f,g\n'=1+1,-5,1e-12,9007199254740993,t,NaN,007\n");
  g_assert_cmpstr (json, ==,
                   "[\n{\"@a\":\"=1+1\",\"b\":-5,\"c\":1e-12,\"d\":9007199254740993,\"e\":true,"
                   "\"f\":\"NaN\",\"g\":\"007\"}\n]\n");
  g_assert_cmpstr (empty, ==, "[\n]\n");
  g_free (export(test_postgresql, database, sql, LADLE_EXPORT_XLSX));
  book = ladle_workbook_open (file, NULL, NULL, NULL);
  g_assert_true (ladle_workbook_read (book, 0, describe_cells, cells, NULL));
  g_assert_cmpstr (cells->str, ==,
                   "String =1+1|Number -5.0|Number 1.0E-12|String 9007199254740993|Boolean true|"
                   "String NaN|String 007|");
}

static void
test_masks_play_no_part (void)
{
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  g_autoptr (LadleExport) out = ladle_export_new (&(LadleExportPlan){ .path = "out" });
  g_autoptr (LadleBuilder) builder = NULL;
  g_autoptr (LadleBatch) batch = NULL;
  g_autofree char *text = NULL;

  test_enter_scratch_folder ();
  ladle_schema_add (fields, ladle_field_make ("n", LADLE_VALUE_NUMBER));
  ladle_schema_add (fields, ladle_field_make ("b", LADLE_VALUE_BINARY));
  ladle_schema_add (fields, ladle_field_make ("d", LADLE_VALUE_DATE))->format.mask = "yy";
  builder = ladle_builder_new (fields);
  ladle_builder_append (builder, (LadleValue[]){ ladle_value_number (1e-12),
                                                 ladle_value_bytes (LADLE_VALUE_BINARY, "\xff", 1),
                                                 ladle_value_date (1) });
  ladle_builder_append (builder,
                        (LadleValue[]){ ladle_value_number (NAN), LADLE_NULL, LADLE_NULL });
  batch = ladle_builder_seal (builder);
  g_assert_true (ladle_export_add (out, fields, batch, NULL) && ladle_export_finish (out, NULL));
  text = read_file ("out");
  g_assert_cmpstr (text, ==, "n,b,d\n1.0E-12,\\xff,1970-01-01 00:00:00.001\nNaN,,\n");
}

static gboolean
add_to_list (gpointer data, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  LadleRowList **rows = data;

  if (batch == NULL)
    *rows = ladle_row_list_new (fields);
  else
    ladle_row_list_append (*rows, batch);
  return TRUE;
}

static void
test_numbers_sort_as_numbers (gconstpointer data)
{
  const char *sql = "VALUES (10::float8, 9007199254740993), ('NaN', 9007199254740992), (9, 10)";
  static const guint expected[][3] = { { 2, 0, 1 }, { 2, 1, 0 } };
  g_autoptr (LadleRowList) rows = NULL;

  g_assert_true (read_query (test_postgresql, sql, add_to_list, &rows, NULL));
  g_assert_cmpint (rows->fields->fields[0].type, ==, LADLE_VALUE_NUMBER);
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GArray)
          order = ladle_row_list_arrange (rows, &(LadleArrangement){ .column = i }, NULL);

      g_assert_cmpmem (order->data, order->len * sizeof (guint), expected[i], sizeof expected[i]);
    }
}

typedef struct
{
  LadleExport *export;
  GCancellable *cancellable; /* is cancelled after the first rows, or NULL */
  gsize most_bytes;
} Watch;

static gboolean
watch_export (gpointer data, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  Watch *watch = data;
  struct mallinfo2 heap = mallinfo2 ();

  watch->most_bytes = MAX (watch->most_bytes, heap.uordblks + heap.hblkhd);
  if (ladle_export_count_rows (watch->export) > 0)
    g_cancellable_cancel (watch->cancellable);
  return ladle_export_add (watch->export, fields, batch, error);
}

static void
test_failure_keeps_the_old_file (gconstpointer data)
{
  const char *sql = "SELECT 1 / (20000 - n) FROM generate_series(1, 30000) n";

  test_enter_scratch_folder ();
  g_assert_true (g_file_set_contents ("out", "old", -1, NULL));
  for (guint i = 0; i < 2 * (LADLE_EXPORT_INSERTS + 1); i++)
    {
      g_autoptr (GCancellable) cancellable = i % 2 == 0 ? g_cancellable_new () : NULL;
      Watch watch = { .cancellable = cancellable };
      g_autoptr (GError) error = NULL;
      g_autofree char *text = NULL;
      g_autoptr (GDir) folder = NULL;

      watch.export = ladle_export_new (&(LadleExportPlan){ .format = i / 2,
                                                           .path = "out",
                                                           .cancellable = cancellable,
                                                           .dialect = ladle_dialect_for_type (NULL),
                                                           .table = "t" });
      g_assert_false (read_query (test_postgresql, sql, watch_export, &watch, &error));
      test_assert_mentions (error->message, cancellable != NULL ? "cancelled" : "division by zero");
      g_assert_cmpint (ladle_export_count_rows (watch.export), >, 0);
      ladle_export_free (watch.export);
      text = read_file ("out");
      g_assert_cmpstr (text, ==, "old");
      folder = g_dir_open (".", 0, NULL);
      g_assert_cmpstr (g_dir_read_name (folder), ==, "out");
      g_assert_null (g_dir_read_name (folder));
    }
}

/* With "-m slow", it takes a million rows in every format. */
static void
test_memory_is_flat (const TestDriver *driver)
{
  guint n_rows = g_test_slow () ? 1000000 : 100000;
  g_autofree char *sql = g_strdup_printf (
      driver == test_postgresql ? "SELECT n, repeat('x', 200) t FROM generate_series(1, %u) n"
                                : "SELECT seq, repeat('x', 200) t FROM seq_1_to_%u",
      n_rows);

  test_enter_scratch_folder ();
  for (guint format = 0; format <= LADLE_EXPORT_INSERTS; format += g_test_slow () ? 1 : 3)
    {
      struct mallinfo2 heap = mallinfo2 ();
      g_autoptr (LadleExport)
          out = ladle_export_new (&(LadleExportPlan){ .format = format,
                                                      .path = "out",
                                                      .dialect = ladle_dialect_for_type (NULL),
                                                      .table = "t" });
      Watch watch = { .export = out };

      g_assert_true (read_query (driver, sql, watch_export, &watch, NULL));
      g_assert_true (ladle_export_finish (out, NULL));
      g_assert_cmpint (ladle_export_count_rows (out), ==, n_rows);
      g_test_message ("Format %u: the heap reached %zu bytes", format, watch.most_bytes);
      g_assert_cmpuint (watch.most_bytes, <, heap.uordblks + heap.hblkhd + 8000000);
    }
}

/* Returns the first value, or -1 after an error that the transaction survives. */
static gint64
submit (LadleDatabase *database, const char *sql, gboolean executes)
{
  g_autoptr (LadleRowList) rows = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *first = NULL;
  LadleConsoleRequest request = {
    .sql = sql, .in_transaction = TRUE, .take_rows = add_to_list, .user_data = &rows
  };

  if (!(executes ? ladle_console_execute : ladle_console_read) (&request, database, NULL, &error))
    {
      g_assert_error (error, LADLE_ERROR, LADLE_ERROR_VALUE);
      return -1;
    }
  if (rows == NULL || rows->n_rows == 0)
    return request.n_changed;
  first = ladle_value_dup_string (ladle_row_list_get (rows, 0, 0));
  return g_ascii_strtoll (first, NULL, 10);
}

static void
test_transaction (const TestDriver *driver)
{
  const char *count = "SELECT count(*) FROM target";
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT PRIMARY KEY)");

  g_assert_true (ladle_database_begin (database, NULL, NULL));
  g_assert_cmpint (submit (database, "INSERT INTO target VALUES (1), (2)", TRUE), ==, 2);
  g_assert_cmpint (submit (database, count, FALSE), ==, 2);
  g_assert_cmpint (submit (database, "INSERT INTO target VALUES (1)", TRUE), ==, -1);
  g_assert_cmpint (submit (database, "SELECT * FROM nowhere", FALSE), ==, -1);
  g_assert_cmpint (submit (database, "SELECT * FROM nowhere", TRUE), ==, -1);
  g_assert_cmpint (submit (database, "DELETE FROM target", FALSE), ==, -1);
  g_assert_cmpint (submit (database, "DELETE FROM target; COMMIT", TRUE), ==, -1);
  /* PostgreSQL's ODBC driver ends the transaction over this. */
  if (!g_str_equal (driver->name, "odbc"))
    submit (database, "WITH one AS (SELECT 1) DELETE FROM target RETURNING id", FALSE);
  g_assert_cmpint (submit (database, "INSERT INTO target VALUES (3)", TRUE), ==, 1);
  g_assert_cmpint (submit (database, count, TRUE), ==, 3);
  g_assert_true (ladle_database_roll_back (database, NULL, NULL));
  g_assert_cmpint (test_ask (database, count), ==, 0);
}

/* What follows a statement that the server commits by itself can still be rolled back. */
static void
test_transaction_goes_on (const TestDriver *driver)
{
  const char *sql = "CREATE INDEX by_id ON target (id); INSERT INTO target VALUES (1)";
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT)");

  g_assert_true (ladle_console_may_commit (ladle_database_get_dialect (database), sql));
  g_assert_true (ladle_database_begin (database, NULL, NULL));
  g_assert_cmpint (submit (database, sql, TRUE), ==, 1);
  g_assert_true (ladle_database_roll_back (database, NULL, NULL));
  g_assert_cmpint (test_ask (database, "SELECT count(*) FROM target"), ==, 0);
}

static void
test_each_mark_has_its_value (const TestDriver *driver)
{
  g_autoptr (LadleDatabase) database = test_driver_connect (driver, "(id BIGINT)");
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  g_autoptr (GError) error = NULL;
  LadleConsoleRequest request = {
    .sql = "INSERT INTO target VALUES (?); INSERT INTO target VALUES (?)",
    .parameters = fields,
    .values = (LadleValue[]){ ladle_value_integer (1), ladle_value_integer (20) },
  };

  ladle_schema_add (fields, ladle_field_make ("a", LADLE_VALUE_INTEGER));
  ladle_schema_add (fields, ladle_field_make ("b", LADLE_VALUE_INTEGER));
  g_assert_true (ladle_console_execute (&request, database, NULL, &error));
  g_assert_cmpint (test_ask (database, "SELECT sum(id) FROM target"), ==, 21);
  g_assert_false (
      ladle_console_execute (&(LadleConsoleRequest){ .sql = "begin" }, database, NULL, &error));
  test_assert_mentions (error->message, "Turn on Transaction");
}

static void
add_test (const TestDriver *driver, const char *path, gpointer test)
{
  test_add_if_served (driver->port, path, driver, test);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/masks-play-no-part", test_masks_play_no_part);
  add_test (test_postgresql, "/values-are-psqls", test_values_are_psqls);
  add_test (test_mariadb, "/values-are-mariadbs", test_values_are_mariadbs);
  add_test (test_postgresql, "/text-stays-text", test_text_stays_text);
  add_test (test_postgresql, "/numbers-sort-as-numbers", test_numbers_sort_as_numbers);
  add_test (test_postgresql, "/failure-keeps-the-old-file", test_failure_keeps_the_old_file);
  add_test (test_postgresql, "/memory-is-flat/libpq", test_memory_is_flat);
  add_test (test_mariadb, "/memory-is-flat/mariadb", test_memory_is_flat);
  add_test (test_mariadb, "/transaction-goes-on", test_transaction_goes_on);
  test_add_for_drivers ("inserts-give-the-same-rows", test_inserts_give_the_same_rows);
  test_add_for_drivers ("transaction", test_transaction);
  test_add_for_drivers ("each-mark-has-its-value", test_each_mark_has_its_value);
  return g_test_run ();
}
