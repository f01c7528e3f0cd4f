#include "formats/xml/xml.h"
#include "kit/files/entry-files.h"
#include "kit/files/file-lister.h"

enum
{
  NONE_BAD,
  ENOUGH_GOOD,
  FEW_BAD
};
enum
{
  ALL,
  GOOD,
  BAD
};

static const LadleChoice conditions[] = {
  { "success_if_no_errors", N_ ("Nothing fails"), NONE_BAD },
  { "success_when_at_least", N_ ("At least a number succeed"), ENOUGH_GOOD },
  { "success_if_bad_formed_files_less", N_ ("Fewer than a number fail"), FEW_BAD },
  { 0 },
};
static const LadleChoice additions[] = {
  { "all_filenames", N_ ("All files"), ALL },
  { "only_well_formed_filenames", N_ ("The good files"), GOOD },
  { "only_bad_formed_filenames", N_ ("The bad files"), BAD },
  { 0 },
};

static const LadleOption columns[] = {
  { "source_filefolder", LADLE_OPTION_TEXT, N_ ("File or folder"),
    .flags = LADLE_OPTION_VARIABLES },
  { "wildcard", LADLE_OPTION_TEXT, N_ ("Regular expression"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  { "include_subfolders", LADLE_OPTION_BOOLEAN, N_ ("Include subfolders") },
  { "arg_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Take the files from the result rows") },
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Files"), .columns = columns,
    .when = "!arg_from_previous" },
  { "success_condition", LADLE_OPTION_CHOICE, N_ ("True if"), .choices = conditions,
    .initial = "success_if_no_errors" },
  { "nr_errors_less_than", LADLE_OPTION_INTEGER, N_ ("Number"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "10", .when = "success_condition!=success_if_no_errors" },
  { "resultfilenames", LADLE_OPTION_CHOICE, N_ ("Add to the result"), .choices = additions,
    .initial = "all_filenames" },
  { 0 },
};

static gboolean
check_file (LadleEntry *entry, const LadleLocation *file)
{
  LadleXmlSource source = { .file = file, .cancellable = entry->cancellable };
  guint added = ladle_settings_get_choice (entry->settings, "resultfilenames");
  g_autoptr (GError) error = NULL;
  gboolean is_good = ladle_xml_scan (&source, NULL, NULL, &error);
  g_autofree char *line = g_strdup_printf ("%" G_GINT64_FORMAT, source.line);

  g_prefix_error (&error, _ ("“%s”, line %s: "), ladle_location_get_name (file), line);
  if (!is_good)
    ladle_entry_count_error (entry, error);
  if (added == ALL || added == (is_good ? GOOD : BAD))
    ladle_entry_add_file (entry, file, LADLE_FILE_GENERAL);
  return is_good;
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  return ladle_locations_add_masked (
      found, settings, ladle_settings_get_string (row, "source_filefolder"),
      ladle_settings_get_string (row, "wildcard"), cancellable, error);
}

const LadleFileLister ladle_lister_xml_files = { .source = "source_filefolder", .add = list_row };

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const char *const keys[] = { "source_filefolder", "wildcard", NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (entry, keys);
  gint64 limit = ladle_settings_get_integer (entry->settings, "nr_errors_less_than", 10);
  guint condition = ladle_settings_get_choice (entry->settings, "success_condition");
  gint64 counts[2] = { 0 };

  for (guint i = 0; i < tasks->len; i++)
    {
      GStrv task = tasks->pdata[i];
      g_autoptr (GError) failure = NULL;
      g_autoptr (LadleLocation) file = ladle_location_new (task[0], &failure);
      g_autoptr (GPtrArray) found = NULL;

      if (file != NULL && ladle_location_require (file, &failure))
        found = ladle_entry_find_masked (entry, file, task[1], &failure);
      if (found == NULL)
        ladle_entry_count_error (entry, failure);
      for (guint j = 0;
           found != NULL && j < found->len && !g_cancellable_is_cancelled (entry->cancellable); j++)
        counts[check_file (entry, found->pdata[j])]++;
    }
  entry->result->lines[LADLE_LINES_REJECTED] = counts[FALSE];
  entry->result->lines[LADLE_LINES_WRITTEN] = counts[TRUE];
  if (condition == NONE_BAD)
    return ladle_entry_decide (entry, entry->result->n_errors == 0);
  if (condition == ENOUGH_GOOD)
    return ladle_entry_decide (entry, counts[TRUE] >= limit);
  return ladle_entry_decide (entry, counts[FALSE] < limit);
}

const LadleDescriptor ladle_entry_xml_well_formed = {
  .id = "XML_WELL_FORMED",
  .name = N_ ("Check if XML file is well formed"),
  .summary = N_ ("Is true if files are well-formed XML."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
