/* Editing a .properties file changes only what was edited, and what it writes reads back. */

#include <glib/gstdio.h>

#include "running.h"
#include "storage/properties-file.h"
#include "storage/properties-sheet.h"

#define PATH "kettle.properties"

static LadlePropertiesSheet *
load (const char *text)
{
  test_enter_scratch_folder ();
  g_assert_true (g_file_set_contents (PATH, text, -1, NULL));
  return ladle_properties_sheet_load (PATH, NULL);
}

static LadleProperty *
get_entry (LadlePropertiesSheet *sheet, guint index)
{
  return ladle_properties_sheet_get_entries (sheet)->pdata[index];
}

static void
set (LadleProperty *entry, const char *name, const char *value)
{
  g_free (entry->name);
  g_free (entry->value);
  entry->name = g_strdup (name);
  entry->value = g_strdup (value);
}

static void
assert_saves (LadlePropertiesSheet *sheet, const char *expected)
{
  g_autofree char *text = NULL;

  g_assert_true (ladle_properties_sheet_save (sheet, FALSE, NULL));
  g_assert_true (g_file_get_contents (PATH, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

static void
test_keeps_the_rest (void)
{
  g_autoptr (LadlePropertiesSheet)
      sheet = load ("# old\r\n\r\n# caf\xe9\r\n  a : 1\\\r\n   2\r\nb\r\n  gone=1\r\n"
                    "c=\\u4e2d\xe9\r\nd = x\r\ne=\\");

  g_assert_false (ladle_properties_sheet_is_modified (sheet));
  g_assert_cmpstr (get_entry (sheet, 0)->comment, ==, "café");
  g_assert_cmpstr (get_entry (sheet, 0)->value, ==, "12");
  set (get_entry (sheet, 1), "b", "2");
  set (get_entry (sheet, 3), "c 2", "中é");
  set (get_entry (sheet, 4), "d", " D:\\数据");
  set (ladle_properties_sheet_add (sheet), "f", "");
  ladle_properties_sheet_add (sheet);
  g_ptr_array_remove_index (ladle_properties_sheet_get_entries (sheet), 2);
  assert_saves (sheet, "# old\r\n\r\n# caf\xe9\r\n  a : 1\\\r\n   2\r\nb=2\r\n"
                       "c\\ 2=\\u4e2d\xe9\r\nd = \\ D\\:\\\\\\u6570\\u636E\r\ne=\\\r\n\r\nf=\r\n");
}

static void
test_reads_back (void)
{
  static const char *const texts[] = { "中文😀", "\\\\host\\new", "#a=b:c ", "!\t\n", "${A}" };
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (LadleLocation) file = NULL;
  g_autoptr (LadlePropertiesSheet) sheet = NULL;
  GStatBuf status;

  test_enter_scratch_folder ();
  sheet = ladle_properties_sheet_load ("new/" PATH, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    set (ladle_properties_sheet_add (sheet), texts[i], texts[i]);
  g_assert_true (ladle_properties_sheet_save (sheet, FALSE, NULL));
  file = ladle_location_new ("new/" PATH, NULL);
  g_assert_true (ladle_properties_file_load (file, values, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_cmpstr (g_hash_table_lookup (values, texts[i]), ==, texts[i]);
  g_assert_cmpint (g_stat ("new/" PATH, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
}

static void
test_refusals (void)
{
  g_autoptr (LadlePropertiesSheet) sheet = load ("\xef\xbb\xbf"
                                                 "a=1\na=北京\n");
  LadleProperty *added = ladle_properties_sheet_add (sheet);
  g_autoptr (GError) error = NULL;

  set (added, "a", "3");
  g_assert_false (ladle_properties_sheet_save (sheet, FALSE, NULL));
  set (added, "", "3");
  g_assert_false (ladle_properties_sheet_save (sheet, FALSE, NULL));
  set (added, "b", "3");
  assert_saves (sheet, "\xef\xbb\xbf"
                       "a=1\na=北京\nb=3\n");
  g_assert_false (ladle_properties_sheet_save (sheet, FALSE, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG);
  g_assert_true (ladle_properties_sheet_save (sheet, TRUE, NULL));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/properties-sheet/keeps-the-rest", test_keeps_the_rest);
  g_test_add_func ("/properties-sheet/reads-back", test_reads_back);
  g_test_add_func ("/properties-sheet/refusals", test_refusals);
  return g_test_run ();
}
