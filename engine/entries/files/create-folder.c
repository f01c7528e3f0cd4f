#include "kit/files/entry-files.h"

static const LadleOption options[] = {
  { "foldername", LADLE_OPTION_FOLDER, N_ ("Folder"), LADLE_HELP_ONE_PATH,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "fail_of_folder_exists", LADLE_OPTION_BOOLEAN, N_ ("Fail if it exists"),
    N_ ("Turn it off for a job that runs more than once."), .initial = "Y" },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleLocation)
      folder = ladle_settings_dup_location (entry->settings, "foldername", error);

  if (folder == NULL)
    return FALSE;
  if (!ladle_location_exists (folder))
    return ladle_location_make_folder (folder, error) && ladle_entry_decide (entry, TRUE);
  if (ladle_settings_get_boolean (entry->settings, "fail_of_folder_exists"))
    return ladle_entry_decline (entry, _ ("“%s” exists already"), ladle_location_get_name (folder));
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_create_folder = {
  .id = "CREATE_FOLDER",
  .name = N_ ("Create a folder"),
  .chinese_name = "创建一个目录",
  .summary = N_ ("Creates a folder, and those above it."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
