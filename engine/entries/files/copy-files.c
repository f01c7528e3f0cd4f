#include "entries/files/chores.h"

static const LadleOption columns[] = { LADLE_TRANSFER_COLUMNS (LADLE_OPTION_STRICT), { 0 } };

static const LadleOption options[] = {
  { "copy_empty_folders", LADLE_OPTION_BOOLEAN, N_ ("Copy empty folders"), .initial = "Y" },
  { "overwrite_files", LADLE_OPTION_BOOLEAN, N_ ("Replace existing files") },
  { "remove_source_files", LADLE_OPTION_BOOLEAN, N_ ("Delete what was copied") },
  LADLE_TRANSFER_OPTIONS (columns),
  { 0 },
};

static gboolean
copy (LadleChore *chore, const LadleLocation *from, const LadleLocation *to, GError **error)
{
  LadleEntry *entry = chore->entry;

  if (ladle_location_is_folder (from))
    return ladle_location_make_folder (to, error);
  if (ladle_location_exists (to)
      && !ladle_settings_get_boolean (entry->settings, "overwrite_files"))
    return TRUE;
  if (!ladle_location_transfer (from, to,
                                ladle_settings_get_boolean (entry->settings, "remove_source_files"),
                                entry->cancellable, error))
    return FALSE;
  if (ladle_settings_get_boolean (entry->settings, "add_result_filesname"))
    ladle_entry_add_file (entry, to, LADLE_FILE_GENERAL);
  return TRUE;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  ladle_chore_transfer_all (&(LadleChore){ .entry = entry }, copy);
  return ladle_entry_decide (entry, entry->result->n_errors == 0);
}

const LadleDescriptor ladle_entry_copy_files = {
  .id = "COPY_FILES",
  .name = N_ ("Copy files"),
  .chinese_name = "复制文件",
  .summary = N_ ("Copies files and folders."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
