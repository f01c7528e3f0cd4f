#include "kit/files/entry-files.h"

static const LadleOption options[] = {
  { "filename", LADLE_OPTION_FILE, N_ ("File"), LADLE_HELP_ONE_PATH,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "fail_if_file_not_exists", LADLE_OPTION_BOOLEAN, N_ ("Fail if it does not exist"),
    N_ ("Otherwise a file that is gone already is a success.") },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_settings_dup_location (entry->settings, "filename", error);

  if (file == NULL)
    return FALSE;
  if (ladle_location_exists (file))
    return ladle_location_delete (file, error) && ladle_entry_decide (entry, TRUE);
  if (ladle_settings_get_boolean (entry->settings, "fail_if_file_not_exists"))
    return ladle_entry_decline (entry, _ ("“%s” does not exist"), ladle_location_get_name (file));
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_delete_file = {
  .id = "DELETE_FILE",
  .name = N_ ("Delete file"),
  .chinese_name = "删除一个文件",
  .summary = N_ ("Deletes one file."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
