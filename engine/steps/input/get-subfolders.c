#include "kit/files/file-lister.h"
#include "steps/input/found-files.h"
#include "steps/input/records.h"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FOLDER, N_ ("Folder"),
    .flags = LADLE_OPTION_MAIN | LADLE_OPTION_VARIABLES },
  { "file_required", LADLE_OPTION_BOOLEAN, N_ ("Required") },
  { 0 },
};

static const LadleOption options[] = {
  { "foldername_dynamic", LADLE_OPTION_BOOLEAN, N_ ("Take the folders from the input") },
  { "foldername_field", LADLE_OPTION_FIELD, N_ ("Field with the folder"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "foldername_dynamic" },
  { "file", LADLE_OPTION_TABLE, N_ ("Folders"), .flags = LADLE_OPTION_UNWRAPPED, .columns = columns,
    .when = "!foldername_dynamic" },
  { "rownum", LADLE_OPTION_BOOLEAN, N_ ("Add the row number") },
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"),
    .flags = LADLE_OPTION_VARIABLES, .when = "rownum" },
  LADLE_LIMIT_OPTION,
  { 0 },
};

static gboolean
add_subfolders (GPtrArray *found, const char *name, gboolean is_required, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (LadleLocation) folder = name != NULL ? ladle_location_new (name, error) : NULL;

  if (folder == NULL)
    return name == NULL;
  if (!ladle_location_is_folder (folder))
    return !is_required || ladle_location_require_folder (folder, FALSE, error);
  return ladle_locations_add (found, folder, NULL, NULL, LADLE_LIST_FOLDERS | LADLE_LIST_DEEP,
                              cancellable, error);
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  return add_subfolders (found, ladle_settings_get_string (row, "name"),
                         ladle_settings_get_boolean (row, "file_required"), cancellable, error);
}

const LadleFileLister ladle_lister_subfolders = { .source = "name", .add = list_row };

static GPtrArray *
find (LadleStep *step, LadleRow *row, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  const GPtrArray *rows = ladle_settings_get_rows (settings, "file");
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  g_autoptr (GPtrArray) found = ladle_location_array_new ();
  g_autofree char *name = NULL;

  if (row != NULL
      && !(ladle_step_read_expanded (step, row, "foldername_field", &name, error)
           && add_subfolders (found, name, FALSE, cancellable, error)))
    return NULL;
  for (guint i = 0; row == NULL && i < rows->len; i++)
    if (!list_row (found, settings, rows->pdata[i], cancellable, error))
      return NULL;
  return g_steal_pointer (&found);
}

static const LadleFactField fields[] = {
  { "folderName", LADLE_FILE_PATH, 500 },
  { "short_folderName", LADLE_FILE_NAME, 500 },
  { "path", LADLE_FILE_FOLDER, 500 },
  { "ishidden", LADLE_FILE_IS_HIDDEN, -1 },
  { "isreadable", LADLE_FILE_IS_READABLE, -1 },
  { "iswriteable", LADLE_FILE_IS_WRITABLE, -1 },
  { "lastmodifiedtime", LADLE_FILE_MODIFIED, -1 },
  { "uri", LADLE_FILE_URI, -1 },
  { "rooturi", LADLE_FILE_ROOT_URI, -1 },
  { "childrens", LADLE_FILE_N_CHILDREN, LADLE_INTEGER_LENGTH },
  { 0 },
};

static const LadleFinder finder = { .from_rows = "foldername_dynamic",
                                    .fields = fields,
                                    .find = find };

const LadleDescriptor ladle_step_get_subfolders = {
  .id = "GetSubFolders",
  .name = N_ ("Get subfolder names"),
  .chinese_name = "获取子目录名",
  .summary = N_ ("Lists the folders in a folder, at any depth."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = ladle_finder_derive,
  .run = ladle_finder_run,
  .variant = &finder,
};
