#include "steps/input/found-files.h"
#include "steps/input/records.h"

static const LadleChoice filters[] = {
  { "all_files", N_ ("Files and folders"), LADLE_LIST_FILES | LADLE_LIST_FOLDERS,
    .is_fallback = TRUE },
  { "only_files", N_ ("Only files"), LADLE_LIST_FILES },
  { "only_folders", N_ ("Only folders"), LADLE_LIST_FOLDERS },
  { 0 },
};

static const LadleOption options[] = {
  { "filefield", LADLE_OPTION_BOOLEAN, N_ ("Take the files from the input"),
    N_ ("Lists what each incoming row names, and keeps that row’s fields.") },
  { "filename_Field", LADLE_OPTION_FIELD, N_ ("Field with the file or folder"),
    N_ ("It holds a path or a URL. Variables in it are replaced."), .flags = LADLE_OPTION_REQUIRED,
    .when = "filefield" },
  { "wildcard_Field", LADLE_OPTION_FIELD, N_ ("Field with the wildcard"),
    N_ ("It holds a regular expression for whole names. Empty lists all."), .when = "filefield" },
  { "exclude_wildcard_Field", LADLE_OPTION_FIELD, N_ ("Field with the names to exclude"),
    N_ ("It holds a regular expression for the names to leave out."), .when = "filefield" },
  { "dynamic_include_subfolders", LADLE_OPTION_BOOLEAN, N_ ("Include subfolders"),
    N_ ("Also searches every folder below this one."), .when = "filefield" },
  LADLE_FILE_LIST_OPTION ("!filefield"),
  { "filter/filterfiletype", LADLE_OPTION_CHOICE, N_ ("List"),
    N_ ("Which of the things in a folder give a row."), .choices = filters,
    .initial = "all_files" },
  { "doNotFailIfNoFile", LADLE_OPTION_BOOLEAN, N_ ("Go on without required files"),
    N_ ("Even a row that is marked Required may then find nothing."), .flags = LADLE_OPTION_RARE },
  { "rownum", LADLE_OPTION_BOOLEAN, N_ ("Add the row number"),
    N_ ("It counts the rows that the step sends, from 1."), .flags = LADLE_OPTION_RARE },
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, .when = "rownum" },
  LADLE_LIMIT_OPTION,
  { "isaddresult", LADLE_OPTION_BOOLEAN, N_ ("Add the files to the result"), LADLE_HELP_RESULT_FILE,
    .flags = LADLE_OPTION_RARE, .initial = "Y" },
  { 0 },
};

static GPtrArray *
find_from_row (LadleStep *step, LadleRow *row, LadleListFlags flags, GError **error)
{
  g_autoptr (GPtrArray) found = ladle_location_array_new ();
  g_autofree char *name = NULL;
  g_autofree char *included = NULL;
  g_autofree char *excluded = NULL;

  if (!ladle_step_read_expanded (step, row, "filename_Field", &name, error)
      || !ladle_step_read_expanded (step, row, "wildcard_Field", &included, error)
      || !ladle_step_read_expanded (step, row, "exclude_wildcard_Field", &excluded, error))
    return NULL;
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "dynamic_include_subfolders"))
    flags |= LADLE_LIST_DEEP;
  if (!ladle_locations_add_named (found, name, included, excluded, flags,
                                  ladle_step_get_cancellable (step), error))
    return NULL;
  return g_steal_pointer (&found);
}

/* As in Kettle, only a required file must be there. */
static GPtrArray *
find (LadleStep *step, LadleRow *row, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleListFlags flags = ladle_settings_get_choice (settings, "filter/filterfiletype");
  gboolean bears_none = ladle_settings_get_boolean (settings, "doNotFailIfNoFile");
  GPtrArray *found = row != NULL ? find_from_row (step, row, flags, error)
                                 : ladle_settings_list_files (
                                     settings, flags | (bears_none ? 0 : LADLE_LIST_REQUIRED),
                                     ladle_step_get_cancellable (step), error);

  for (guint i = 0; found != NULL && i < found->len; i++)
    ladle_step_offer_result_file (step, "isaddresult", found->pdata[i]);
  return found;
}

static const LadleFactField fields[] = {
  { "filename", LADLE_FILE_PATH, 500 },
  { "short_filename", LADLE_FILE_NAME, 500 },
  { "path", LADLE_FILE_FOLDER, 500 },
  { "type", LADLE_FILE_KIND, 500 },
  { "exists", LADLE_FILE_EXISTS, -1 },
  { "ishidden", LADLE_FILE_IS_HIDDEN, -1 },
  { "isreadable", LADLE_FILE_IS_READABLE, -1 },
  { "iswriteable", LADLE_FILE_IS_WRITABLE, -1 },
  { "lastmodifiedtime", LADLE_FILE_MODIFIED, -1 },
  { "size", LADLE_FILE_SIZE, LADLE_INTEGER_LENGTH },
  { "extension", LADLE_FILE_EXTENSION, -1 },
  { "uri", LADLE_FILE_URI, -1 },
  { "rooturi", LADLE_FILE_ROOT_URI, -1 },
  { 0 },
};

static const LadleFinder finder = { .from_rows = "filefield", .fields = fields, .find = find };

const LadleDescriptor ladle_step_get_file_names = {
  .id = "GetFileNames",
  .name = N_ ("Get file names"),
  .chinese_name = "获取文件名",
  .summary = N_ ("Lists files, with their sizes and dates."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = ladle_finder_derive,
  .run = ladle_finder_run,
  .variant = &finder,
};
