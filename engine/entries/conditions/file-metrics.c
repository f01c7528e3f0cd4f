
#include "kit/files/entry-files.h"
#include "kit/files/file-lister.h"
#include "value/convert.h"

#define FILES "fields/field"

enum
{
  LISTED,
  RESULT_FILES,
  RESULT_ROWS
};

enum
{
  SIZE,
  COUNT,
};

enum
{
  EQUAL,
  DIFFERENT,
  SMALLER,
  NOT_GREATER,
  GREATER,
  NOT_SMALLER,
  BETWEEN,
};

static const LadleChoice sources[] = {
  { "files", N_ ("The list below"), LISTED },
  { "filenamesresult", N_ ("The result files"), RESULT_FILES },
  { "previousresult", N_ ("The result rows"), RESULT_ROWS },
  { 0 },
};
static const LadleChoice measures[] = {
  { "size", N_ ("Total size"), SIZE },
  { "count", N_ ("Number of files"), COUNT },
  { 0 },
};
/* Each value is a power of 2. */
static const LadleChoice scales[] = {
  { "bytes", N_ ("Bytes"), 0 },
  { "kbytes", N_ ("KiB"), 10 },
  { "mbytes", N_ ("MiB"), 20 },
  { "gbytes", N_ ("GiB"), 30 },
  { 0 },
};
static const LadleChoice conditions[] = {
  { "equal", "=", EQUAL },
  { "different", "≠", DIFFERENT },
  { "smaller", "<", SMALLER },
  { "smallequal", "≤", NOT_GREATER },
  { "greater", ">", GREATER },
  { "greaterequal", "≥", NOT_SMALLER },
  { "between", N_ ("Between"), BETWEEN },
  { 0 },
};

static const LadleOption columns[] = {
  { "source_filefolder", LADLE_OPTION_FILE, N_ ("File or folder"),
    .flags = LADLE_OPTION_VARIABLES },
  { "wildcard", LADLE_OPTION_TEXT, N_ ("Regular expression"), .flags = LADLE_OPTION_VARIABLES },
  { "include_subFolders", LADLE_OPTION_BOOLEAN, N_ ("Include subfolders") },
  { 0 },
};

static const LadleOption options[] = {
  { "evaluation_type", LADLE_OPTION_CHOICE, N_ ("Measure"), .choices = measures,
    .initial = "size" },
  { "scale", LADLE_OPTION_CHOICE, N_ ("Unit"), .choices = scales, .initial = "bytes",
    .when = "evaluation_type!=count" },
  { "successnumbercondition", LADLE_OPTION_CHOICE, N_ ("Condition"), .choices = conditions,
    .initial = "greater" },
  { "comparevalue", LADLE_OPTION_TEXT, N_ ("Value"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED,
    .when = "successnumbercondition!=between" },
  { "minvalue", LADLE_OPTION_TEXT, N_ ("Least"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED,
    .when = "successnumbercondition=between" },
  { "maxvalue", LADLE_OPTION_TEXT, N_ ("Most"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED,
    .when = "successnumbercondition=between" },
  { "source_files", LADLE_OPTION_CHOICE, N_ ("Take the files from"), .choices = sources,
    .initial = "files", .missing = "files" },
  { "result_filenames_wildcard", LADLE_OPTION_TEXT, N_ ("Names to include"),
    .flags = LADLE_OPTION_VARIABLES, .when = "source_files=filenamesresult" },
  { "Result_field_file", LADLE_OPTION_TEXT, N_ ("Field with the file or folder"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED,
    .when = "source_files=previousresult" },
  { "Result_field_wildcard", LADLE_OPTION_TEXT, N_ ("Field with the regular expression"),
    .flags = LADLE_OPTION_VARIABLES, .when = "source_files=previousresult" },
  { "Result_field_includesubfolders", LADLE_OPTION_TEXT, N_ ("Field that includes subfolders"),
    .flags = LADLE_OPTION_VARIABLES, .when = "source_files=previousresult" },
  { FILES, LADLE_OPTION_TABLE, N_ ("Files"), .columns = columns, .when = "source_files=files" },
  { 0 },
};

static void
add_file (LadleEntry *entry, const LadleLocation *location, double *total)
{
  gboolean measures_size = ladle_settings_get_choice (entry->settings, "evaluation_type") == SIZE;
  LadleFileInfo info;

  if (ladle_location_inspect (location, &info, NULL) && info.kind != LADLE_KIND_FOLDER)
    *total += measures_size ? (double) info.size : 1;
}

static GPtrArray *
find_files (const char *name, const char *pattern, gboolean is_deep, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (LadleLocation) location = ladle_location_new (name, error);
  LadleSearch search = {
    .flags = LADLE_FIND_FILES | (is_deep ? LADLE_FIND_DEEP : 0),
    .included = pattern,
    .cancellable = cancellable,
  };
  GPtrArray *found;

  if (location != NULL && ladle_location_is_folder (location))
    return ladle_location_find (location, &search, error);
  if (location == NULL || !ladle_location_require (location, error))
    return NULL;
  found = ladle_location_array_new ();
  g_ptr_array_add (found, g_steal_pointer (&location));
  return found;
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  GPtrArray *files = find_files (ladle_settings_get_string (row, "source_filefolder"),
                                 ladle_settings_get_string (row, "wildcard"),
                                 ladle_settings_get_boolean (row, "include_subFolders"),
                                 cancellable, error);

  return ladle_locations_take (found, files);
}

const LadleFileLister ladle_lister_measured_files = { .source = "source_filefolder",
                                                      .add = list_row };

/* What cannot be read counts as an error, and the rest is still measured. */
static void
add_place (LadleEntry *entry, const char *name, const char *pattern, gboolean is_deep,
           double *total)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) found = find_files (name, pattern, is_deep, entry->cancellable, &error);

  for (guint i = 0; found != NULL && i < found->len; i++)
    add_file (entry, found->pdata[i], total);
  if (error != NULL)
    ladle_entry_count_error (entry, error);
}

static gboolean
add_listed (LadleEntry *entry, double *total, GError **error)
{
  const GPtrArray *rows = ladle_settings_get_rows (entry->settings, FILES);

  for (guint i = 0; i < rows->len; i++)
    add_place (entry, ladle_settings_get_string (rows->pdata[i], "source_filefolder"),
               ladle_settings_get_string (rows->pdata[i], "wildcard"),
               ladle_settings_get_boolean (rows->pdata[i], "include_subFolders"), total);
  return rows->len > 0 || ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No files are listed"));
}

static gboolean
add_result_files (LadleEntry *entry, double *total, GError **error)
{
  g_autoptr (GPtrArray) files = ladle_job_result_list_files (entry->result);
  g_auto (LadleNameFilter) filter = { 0 };

  if (!ladle_name_filter_init (
          &filter, ladle_settings_get_string (entry->settings, "result_filenames_wildcard"), NULL,
          error))
    return FALSE;
  for (guint i = 0; i < files->len; i++)
    if (ladle_name_filter_accepts (&filter, ladle_location_get_base_name (files->pdata[i])))
      add_file (entry, files->pdata[i], total);
  return TRUE;
}

static gboolean
add_result_rows (LadleEntry *entry, double *total, GError **error)
{
  static const char *const keys[] = { "Result_field_file", "Result_field_wildcard",
                                      "Result_field_includesubfolders" };

  for (guint i = 0; i < entry->result->rows->len; i++)
    {
      const LadleBatch *batch = entry->result->rows->pdata[i];
      guint fields[] = { G_MAXUINT, G_MAXUINT, G_MAXUINT };

      for (guint j = 0; j < G_N_ELEMENTS (keys); j++)
        if (ladle_settings_get_string (entry->settings, keys[j]) != NULL
            && !ladle_schema_require (batch->schema,
                                      ladle_settings_get_string (entry->settings, keys[j]),
                                      &fields[j], error))
          return FALSE;
      for (guint row = 0; row < batch->n_rows; row++)
        {
          g_autofree char *name = ladle_batch_dup_text (batch, fields[0], row);
          g_autofree char *pattern = ladle_batch_dup_text (batch, fields[1], row);
          g_autofree char *is_deep = ladle_batch_dup_text (batch, fields[2], row);

          add_place (entry, name, pattern, g_ascii_strcasecmp (is_deep, "Y") == 0, total);
        }
    }
  return TRUE;
}

static gboolean
read_limit (const LadleSettings *settings, const char *key, double *limit, GError **error)
{
  guint scale = ladle_settings_get_choice (settings, "evaluation_type") == SIZE
                    ? ladle_settings_get_choice (settings, "scale")
                    : 0;

  *limit = ldexp (ladle_settings_get_number (settings, key, NAN), (int) scale);
  return !isnan (*limit)
         || ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not a number"),
                        ladle_settings_get_string (settings, key));
}

static gboolean
meets (guint condition, double total, double least, double most)
{
  const gboolean answers[] = {
    [EQUAL] = total == least,
    [DIFFERENT] = total != least,
    [SMALLER] = total<least, [NOT_GREATER] = total <= least, [GREATER] = total> least,
    [NOT_SMALLER] = total >= least,
    [BETWEEN] = total >= least && total <= most,
  };

  return answers[condition];
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static gboolean (*const adders[]) (LadleEntry *, double *, GError **) = {
    [LISTED] = add_listed, [RESULT_FILES] = add_result_files, [RESULT_ROWS] = add_result_rows
  };
  guint condition = ladle_settings_get_choice (entry->settings, "successnumbercondition");
  gboolean is_range = condition == BETWEEN;
  double total = 0;
  double least;
  double most = 0;

  if (!ladle_settings_require (entry->settings, error)
      || !read_limit (entry->settings, is_range ? "minvalue" : "comparevalue", &least, error)
      || (is_range && !read_limit (entry->settings, "maxvalue", &most, error))
      || !adders[ladle_settings_get_choice (entry->settings, "source_files")](entry, &total, error))
    return FALSE;
  ladle_entry_log (entry, LADLE_LOG_DETAILED, _ ("The files come to %.0f"), total);
  return ladle_entry_decide (entry, meets (condition, total, least, most));
}

const LadleDescriptor ladle_entry_file_metrics = {
  .id = "EVAL_FILES_METRICS",
  .name = N_ ("Evaluate files metrics"),
  .chinese_name = "计算文件大小或个数",
  .summary = N_ ("Tests the total size of files, or how many there are."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
