/* Show Files, for each step and entry that has a table of files. */

#include <glib/gstdio.h>

#include "recipes/listed-files.h"
#include "running.h"

#define STEP_ROW(name, mask, more) \
  "<file><name>" name "</name><filemask>" mask "</filemask>" more "</file>"
#define ENTRY_ROWS(rows) "<fields><field>" rows "</field></fields>"
#define DEEP "<include_subfolders>Y</include_subfolders>"
#define FROM "<source_filefolder>${IN}</source_filefolder>"
#define TO "<destination_filefolder>out</destination_filefolder>"

typedef struct
{
  const char *id;
  const char *xml;
  const char *names;
  const char *remark; /* a part of the only one, or NULL */
} Case;

static const Case cases[] = {
  { "TextFileInput", STEP_ROW ("${IN}", ".*\\.csv", ""), "a.csv b.csv " },
  { "ExcelInput", STEP_ROW ("${IN}", ".*\\.csv", "<exclude_filemask>a.*</exclude_filemask>" DEEP),
    "b.csv d.csv " },
  { "JsonInput", STEP_ROW ("${IN}", ".*\\.json", ""), "", "Row 1: Nothing in" },
  { "getXMLData", STEP_ROW ("gone.xml", "", ""), "", "does not exist" },
  { "PropertyInput", STEP_ROW ("${IN}", "*.csv", ""), "", "*.csv" },
  { "GetFileNames", STEP_ROW ("${IN}", "", ""), "a.csv b.csv c.txt sub " },
  { "GetSubFolders", "<file><name>${IN}</name></file>", "sub " },
  { "DELETE_FILES", DEEP ENTRY_ROWS ("<name>${IN}</name><filemask>[ad].*</filemask>"),
    "a.csv d.csv " },
  { "DELETE_FOLDERS", ENTRY_ROWS ("<name>${IN}/sub</name>"), "d.csv sub " },
  { "FILES_EXIST", ENTRY_ROWS ("<name>${IN}</name></field><field><name>gone</name>"), "in ",
    "Row 2" },
  { "COPY_FILES", DEEP "<copy_empty_folders>Y</copy_empty_folders>" ENTRY_ROWS (FROM TO),
    "a.csv b.csv c.txt d.csv sub " },
  { "COPY_FILES",
    ENTRY_ROWS ("<source_filefolder>EMPTY_SOURCE_URL-0-${IN}/c.txt</source_filefolder>" TO),
    "c.txt " },
  { "MOVE_FILES", ENTRY_ROWS (FROM), "", "no destination" },
  { "EVAL_FILES_METRICS",
    ENTRY_ROWS (FROM "<wildcard>d.*</wildcard><include_subFolders>Y</include_subFolders>"),
    "d.csv " },
  { "XML_WELL_FORMED", ENTRY_ROWS (FROM "<wildcard>c.*</wildcard>"), "c.txt " },
};

static const LadleOption *
find_table (const LadleDescriptor *descriptor)
{
  for (const LadleOption *option = descriptor->options; option->kind != LADLE_OPTION_END; option++)
    if (ladle_file_lister_find (descriptor, option) != NULL)
      return option;
  g_assert_not_reached ();
}

static void
make_files (void)
{
  static const char *const files[] = { "in/a.csv", "in/b.csv", "in/c.txt", "in/sub/d.csv" };

  test_enter_scratch_folder ();
  g_assert_no_errno (g_mkdir_with_parents ("in/sub", 0700));
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    g_assert_true (g_file_set_contents (files[i], "", 0, NULL));
}

static void
test_case (gconstpointer data)
{
  const Case *expected = data;
  const LadleDescriptor *step = ladle_descriptor_find (LADLE_DOCUMENT_TRANSFORMATION, expected->id);
  const LadleDescriptor *descriptor = step != NULL ? step
                                                   : ladle_descriptor_find (LADLE_DOCUMENT_JOB,
                                                                            expected->id);
  const LadleOption *table = find_table (descriptor);
  g_autofree char *xml = g_strconcat ("<step>", expected->xml, "</step>", NULL);
  g_autoptr (LadleElement) element = ladle_element_parse (xml, NULL);
  g_autoptr (LadleVariables) variables = ladle_variables_new ();
  g_autoptr (LadleSettings) settings = NULL;
  g_autoptr (LadleListedFiles) listed = NULL;
  g_autoptr (GString) names = g_string_new (NULL);

  make_files ();
  ladle_variables_set (variables, "IN", "in");
  settings = ladle_settings_new (descriptor->options, element, variables);
  listed = ladle_listed_files_new (ladle_file_lister_find (descriptor, table), settings, table,
                                   NULL);
  for (guint i = 0; i < listed->files->len; i++)
    g_string_append_printf (names, "%s ", ladle_location_get_base_name (listed->files->pdata[i]));
  g_assert_cmpstr (names->str, ==, expected->names);
  g_assert_cmpuint (listed->remarks->len, ==, expected->remark != NULL);
  if (expected->remark != NULL)
    test_assert_mentions ((char *) listed->remarks->pdata[0], expected->remark);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/listed-files/%u-%s", i, cases[i].id);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
