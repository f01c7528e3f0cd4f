#include "kit/files/entry-files.h"
#include "kit/files/file-lister.h"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FILE, N_ ("File or folder"), LADLE_HELP_ONE_PATH,
    .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Files"),
    N_ ("The entry succeeds only if all of them can be read."), .columns = columns },
  LADLE_KEPT ("filename", NULL),
  { 0 },
};

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_settings_dup_location (row, "name", error);

  if (file == NULL)
    return FALSE;
  if (ladle_location_permits (file, LADLE_ACCESS_READ))
    g_ptr_array_add (found, g_steal_pointer (&file));
  return TRUE;
}

const LadleFileLister ladle_lister_named_files = { .source = "name", .add = list_row };

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const char *const keys[] = { "name", NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (entry, keys);
  guint n_missing = 0;

  for (guint i = 0; i < tasks->len; i++)
    {
      g_autoptr (LadleLocation) file = ladle_location_new (*(GStrv) tasks->pdata[i], error);

      if (file == NULL)
        return FALSE;
      n_missing += !ladle_location_permits (file, LADLE_ACCESS_READ);
    }
  ladle_entry_count_old_errors (entry, n_missing);
  return ladle_entry_decide (entry, n_missing == 0);
}

const LadleDescriptor ladle_entry_files_exist = {
  .id = "FILES_EXIST",
  .name = N_ ("Checks if files exist"),
  .chinese_name = "检查多个文件是否存在",
  .summary = N_ ("Tests whether all of some files exist."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
