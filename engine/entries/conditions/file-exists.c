#include "kit/files/entry-files.h"

static const LadleOption options[] = {
  { "filename", LADLE_OPTION_FILE, N_ ("File"), LADLE_HELP_ONE_PATH,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_settings_dup_location (entry->settings, "filename", error);

  return file != NULL
         && ladle_entry_decide (entry, ladle_location_permits (file, LADLE_ACCESS_READ));
}

const LadleDescriptor ladle_entry_file_exists = {
  .id = "FILE_EXISTS",
  .name = N_ ("File exists"),
  .chinese_name = "检查一个文件是否存在",
  .summary = N_ ("Tests whether a file or folder exists."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
