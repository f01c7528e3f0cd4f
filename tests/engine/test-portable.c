/* What saving adds to a file, so that Kettle opens it on any computer. */

#include "base/password.h"
#include "builtins/builtins.h"
#include "drawing.h"
#include "model/connection.h"
#include "model/portable.h"
#include "model/strict.h"

typedef struct
{
  const char *id;
  const char *table; /* or NULL */
  const char *key;
  const char *refused[6]; /* "" is a blank */
  const char *taken[4];
} Fact;

/* Kettle 9.0 was given every option of every step and entry blank, as a variable, as a fraction, as
 * other text and as each choice. These are all that it could not load or save. */
static const Fact facts[] = {
  { "AnalyticQuery",
    "fields/field",
    "valuefield",
    { "", "${V}", "1.5", "3000000000", " 5" },
    { "-2", "0" } },
  { "MultiwayMergeJoin",
    NULL,
    "number_input",
    { "", "${V}", "1.5", "3000000000", "-2" },
    { "0", "7" } },
  { "NumberRange", "rules/rule", "lower_bound", { "", "${V}", "a" }, { "1.5", "-1E308" } },
  { "NumberRange", "rules/rule", "upper_bound", { "", "${V}", "1,5" }, { "3", "Infinity" } },
  { "ScriptValueMod", "jsScripts/jsScript", "jsScript_type", { "" }, { "-1", "2" } },
  { "SortRows", "fields/field", "collator_strength", { "${V}", "1.5", " 5" }, { "", "-2" } },
  { "XMLOutput", "fields/field", "content_type", { "junk" }, { "", "Attribute" } },
  { "COPY_FILES", "fields/field", "source_filefolder", { "" }, { "${V}" } },
  { "COPY_FILES", "fields/field", "destination_filefolder", { "" }, { "a" } },
};

static guint
count_flaws (const LadleElement *element, const LadleOption *options)
{
  g_autoptr (GPtrArray) flaws = ladle_element_find_flaws (element, options);

  return flaws->len;
}

static const LadleDescriptor *
find_descriptor (const char *id)
{
  const LadleDescriptor *step = ladle_descriptor_find_step (id);

  return step != NULL ? step : ladle_descriptor_find_entry (id);
}

/* A new step with a blank row in each table. */
static LadleElement *
make_with_rows (const LadleDescriptor *descriptor)
{
  g_autoptr (LadleElement) element = ladle_step_element_new (descriptor, "it", 0, 0);
  g_autoptr (LadleSettings) settings = ladle_settings_new (descriptor->options, element, NULL);

  for (const LadleOption *option = descriptor->options; option->kind != LADLE_OPTION_END; option++)
    if (ladle_option_has_rows (option) && ladle_settings_get_n_rows (settings, option->path) == 0)
      ladle_settings_insert_row (settings, option->path, -1);
  return ladle_settings_store (settings, element);
}

static void
test_fact (gconstpointer data)
{
  const Fact *fact = data;
  const LadleDescriptor *descriptor = find_descriptor (fact->id);
  g_autoptr (LadleElement) element = make_with_rows (descriptor);
  g_autofree char *path = fact->table != NULL ? g_strjoin ("/", fact->table, fact->key, NULL)
                                              : g_strdup (fact->key);
  guint n_others;

  ladle_element_set_text (&element, path, fact->taken[0]);
  n_others = count_flaws (element, descriptor->options);
  for (guint i = 0; fact->taken[i] != NULL; i++)
    {
      ladle_element_set_text (&element, path, fact->taken[i]);
      g_assert_cmpuint (count_flaws (element, descriptor->options), ==, n_others);
    }
  for (guint i = 0; fact->refused[i] != NULL; i++)
    {
      ladle_element_set_text (&element, path, fact->refused[i]);
      g_assert_cmpuint (count_flaws (element, descriptor->options), ==, n_others + 1);
    }
}

static void
empty_option (LadleSettings *owner, const LadleOption *option, gpointer user_data)
{
  if (option->kind != LADLE_OPTION_CONDITION)
    ladle_settings_set_string (owner, option->path, NULL);
}

static void
test_blanks_are_mended (void)
{
  for (LadleDocumentKind kind = 0; kind <= LADLE_DOCUMENT_JOB; kind++)
    for (const LadleDescriptor *const *each = ladle_descriptor_list (kind); *each != NULL; each++)
      {
        const LadleOption *options = (*each)->options;
        g_autoptr (LadleElement) untouched = ladle_step_element_new (*each, "it", 0, 0);
        g_autoptr (LadleElement) kept = ladle_element_mend_flaws (untouched, options);
        g_autoptr (LadleElement) element = make_with_rows (*each);
        g_autoptr (LadleSettings) settings = ladle_settings_new (options, element, NULL);

        g_test_message ("%s", (*each)->id);
        g_assert_cmpuint (count_flaws (untouched, options), ==, 0);
        g_assert_true (kept == untouched);
        ladle_settings_foreach (settings, empty_option, NULL);
        ladle_element_update (&element, ladle_settings_store (settings, element));
        ladle_element_update (&element, ladle_element_mend_flaws (element, options));
        g_assert_cmpuint (count_flaws (element, options), ==, 0);
      }
}

static LadleDocument *
make_portable (LadleDocument *document, LadleElement *connection, GPtrArray *disclosed)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (GPtrArray) shared = g_ptr_array_new ();

  if (connection != NULL)
    g_ptr_array_add (shared, connection);
  return ladle_edit_make_portable (graph, shared, disclosed);
}

static const char *
get_text (LadleDocument *document, const char *path)
{
  return ladle_element_get_text (ladle_document_get_root (document), path);
}

static void
set_text (LadleDocument **document, const char *path, const char *text)
{
  g_autoptr (LadleElement)
      root = ladle_element_with_text (ladle_document_get_root (*document), path, text);

  test_edit (document, ladle_document_with_root (*document, root));
}

static void
test_earlier_blank (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "NumberRange", "it", "<rules><rule><value>x</value></rule></rules>");
  set_text (&document, "step/rules/rule/upper_bound", NULL);
  test_edit (&document, make_portable (document, NULL, NULL));
  g_assert_cmpstr (get_text (document, "step/rules/rule/upper_bound"), ==,
                   "1.7976931348623157E308");
}

static void
test_file_settings (void)
{
  static const char *const tables[] = { "info/parameters/parameter",
                                        "info/log/trans-log-table/field" };
  g_autoptr (LadleDocument) document = test_document_new ();
  LadleElement *root = ladle_document_get_root (document);

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (LadleSettings)
          settings = ladle_settings_new (ladle_transformation_options, root, NULL);
      g_autoptr (LadleElement) stored = NULL;

      for (guint row = 0; row < 2; row++)
        ladle_settings_set_string (ladle_settings_insert_row (settings, tables[i], -1), "name",
                                   "A");
      stored = ladle_settings_store (settings, root);
      g_assert_cmpuint (count_flaws (stored, ladle_transformation_options), ==, i + 1);
    }
}

static void
test_shared_connections (void)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleDocument) again = NULL;
  g_autoptr (LadleElement) shared = ladle_connection_element_new ("shop");
  g_autoptr (GPtrArray) disclosed = g_ptr_array_new ();
  g_autofree char *obscured = ladle_password_encode ("secret");
  g_autofree char *in_gbk = ladle_password_encode ("\xc3\xdc\xc2\xeb");

  ladle_element_set_text (&shared, "password", "secret");
  test_edit (&document, make_portable (document, shared, disclosed));
  g_assert_null (get_text (document, "connection/name"));

  test_add_step (&document, "TableCompare", "it", "<compare_connection>Shop</compare_connection>");
  test_edit (&document, make_portable (document, shared, disclosed));
  g_assert_cmpstr (get_text (document, "connection/password"), ==, obscured);
  again = make_portable (document, shared, disclosed);
  g_assert_true (again == document);
  g_assert_cmpuint (disclosed->len, ==, 1);

  /* Its bytes need not be UTF-8. */
  ladle_element_set_text (&shared, "password", in_gbk);
  test_edit (&document, make_portable (document, shared, NULL));
  g_assert_cmpstr (get_text (document, "connection/password"), ==, in_gbk);

  set_text (&document, "connection/password", "${PASSWORD}");
  ladle_element_set_text (&shared, "database", "moved");
  test_edit (&document, make_portable (document, shared, disclosed));
  g_assert_cmpstr (get_text (document, "connection/database"), ==, "moved");
  g_assert_cmpstr (get_text (document, "connection/password"), ==, "${PASSWORD}");
  g_assert_cmpuint (disclosed->len, ==, 1);
}

static void
test_connection_of_log_table (void)
{
  g_autoptr (LadleDocument) document = ladle_job_document_new ("it");
  g_autoptr (LadleElement) shared = ladle_connection_element_new ("logs");

  set_text (&document, "job-log-table/connection", "logs");
  test_edit (&document, make_portable (document, shared, NULL));
  g_assert_cmpstr (get_text (document, "connection/name"), ==, "logs");
}

static void
test_extensions (void)
{
  static const char *const names[][2] = {
    { "/a/load", "/a/load.ktr" },
    { "/a/load.ktr", "/a/load.ktr" },
    { "/a/LOAD.KTR", "/a/LOAD.KTR" },
    { "/a/load.v2", "/a/load.v2.ktr" },
  };
  g_autoptr (LadleDocument) document = test_document_new ();

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GFile) typed = g_file_new_for_path (names[i][0]);
      g_autoptr (GFile) file = ladle_document_complete_file (document, typed);

      g_assert_cmpstr (g_file_peek_path (file), ==, names[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ladle_register_builtins ();
  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      g_autofree char *path = g_strdup_printf ("/portable/%s/%s", facts[i].id, facts[i].key);

      g_test_add_data_func (path, &facts[i], test_fact);
    }
  g_test_add_func ("/portable/blanks-are-mended", test_blanks_are_mended);
  g_test_add_func ("/portable/earlier-blank", test_earlier_blank);
  g_test_add_func ("/portable/file-settings", test_file_settings);
  g_test_add_func ("/portable/shared-connections", test_shared_connections);
  g_test_add_func ("/portable/connection-of-log-table", test_connection_of_log_table);
  g_test_add_func ("/portable/extensions", test_extensions);
  return g_test_run ();
}
