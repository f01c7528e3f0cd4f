#include "entries/files/chores.h"

typedef enum
{
  COPY,
  MOVE,
  DELETE
} Action;

static const LadleChoice actions[] = {
  { "copy", N_ ("Copy"), COPY },
  { "move", N_ ("Move"), MOVE },
  { "delete", N_ ("Delete"), DELETE },
  { 0 },
};

static const LadleOption options[] = {
  { "action", LADLE_OPTION_CHOICE, N_ ("Action"), .choices = actions, .initial = "copy" },
  { "destination_folder", LADLE_OPTION_FOLDER, NC_ ("folder", "To"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "action!=delete" },
  { "CreateDestinationFolder", LADLE_OPTION_BOOLEAN, N_ ("Create the destination folder"),
    .when = "action!=delete" },
  { "OverwriteFile", LADLE_OPTION_BOOLEAN, N_ ("Replace existing files"),
    .when = "action!=delete" },
  { "RemovedSourceFilename", LADLE_OPTION_BOOLEAN, N_ ("Take the old names out of the result"),
    .initial = "Y", .when = "action!=delete" },
  { "AddDestinationFilename", LADLE_OPTION_BOOLEAN, N_ ("Add the new names to the result"),
    .initial = "Y", .when = "action!=delete" },
  LADLE_CHOOSING_OPTIONS,
  LADLE_CHORE_OPTIONS ("nr_errors_less_than"),
  LADLE_PAGE (N_ ("Names")),
  LADLE_STAMP_OPTIONS ("add_date", "add_time", "SpecifyFormat", "date_time_format",
                       "AddDateBeforeExtension"),
  { 0 },
};

static const LadleStampKeys stamp_keys = {
  .date = "add_date",
  .time = "add_time",
  .specified = "SpecifyFormat",
  .format = "date_time_format",
  .before = "AddDateBeforeExtension",
};

static gboolean
transfer (LadleEntry *entry, const LadleLocation *from, const LadleLocation *folder, GError **error)
{
  g_autoptr (LadleLocation) plain = ladle_location_dup_in_folder (from, folder);
  g_autoptr (LadleLocation)
      to = ladle_location_stamp (plain, entry->settings, &stamp_keys, NULL, error);

  if (to == NULL)
    return FALSE;
  if (ladle_location_exists (to) && !ladle_settings_get_boolean (entry->settings, "OverwriteFile"))
    return TRUE;
  if (!ladle_location_transfer (from, to,
                                ladle_settings_get_choice (entry->settings, "action") == MOVE,
                                entry->cancellable, error))
    return FALSE;
  if (ladle_settings_get_boolean (entry->settings, "RemovedSourceFilename"))
    ladle_job_result_remove_file (entry->result, from);
  if (ladle_settings_get_boolean (entry->settings, "AddDestinationFilename"))
    ladle_entry_add_file (entry, to, LADLE_FILE_GENERAL);
  return TRUE;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  LadleChore chore = { .entry = entry, .limit = "nr_errors_less_than" };
  gboolean deletes = ladle_settings_get_choice (entry->settings, "action") == DELETE;
  g_autoptr (LadleLocation) folder = NULL;
  g_autoptr (GPtrArray) files = NULL;

  if (!deletes)
    {
      gboolean creates = ladle_settings_get_boolean (entry->settings, "CreateDestinationFolder");

      folder = ladle_settings_dup_location (entry->settings, "destination_folder", error);
      if (folder == NULL || !ladle_location_require_folder (folder, creates, error))
        return FALSE;
    }
  if ((files = ladle_entry_choose_result_files (entry, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < files->len && !ladle_chore_is_over (&chore); i++)
    {
      g_autoptr (GError) failure = NULL;

      if (deletes ? ladle_location_delete (files->pdata[i], &failure)
                  : transfer (entry, files->pdata[i], folder, &failure))
        chore.n_done++;
      else
        ladle_entry_count_error (entry, failure);
      if (deletes && failure == NULL)
        ladle_job_result_remove_file (entry->result, files->pdata[i]);
    }
  return ladle_chore_finish (&chore, LADLE_LINES_WRITTEN);
}

const LadleDescriptor ladle_entry_process_result_files = {
  .id = "COPY_MOVE_RESULT_FILENAMES",
  .name = N_ ("Process result filenames"),
  .chinese_name = "复制/移动结果文件",
  .summary = N_ ("Copies, moves or deletes the files of the result."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
