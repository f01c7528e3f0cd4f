#include "entries/files/chores.h"

#define UNIQUE_MASK "ddMMyyyy_HHmmssSSS"

typedef enum
{
  DO_NOTHING,
  OVERWRITE,
  UNIQUE_NAME,
  FAIL,
  DELETE_SOURCE,
  MOVE_ASIDE
} Remedy;

/* clang-format off */
#define REMEDIES \
  { "do_nothing", N_ ("Do nothing"), DO_NOTHING }, { "overwrite_file", N_ ("Replace it"), OVERWRITE }, \
  { "unique_name", N_ ("Use a unique name"), UNIQUE_NAME }, { "fail", N_ ("Fail"), FAIL }
/* clang-format on */

static const LadleChoice remedies[] = {
  REMEDIES,
  { "delete_file", N_ ("Delete the source"), DELETE_SOURCE },
  { "move_file", N_ ("Move the source to another folder"), MOVE_ASIDE },
  { 0 },
};
static const LadleChoice last_remedies[] = { REMEDIES, { 0 } };

static const LadleOption columns[] = { LADLE_TRANSFER_COLUMNS (0), { 0 } };

static const LadleOption options[] = {
  { "move_empty_folders", LADLE_OPTION_BOOLEAN, N_ ("Move empty folders"), .initial = "Y" },
  { "DoNotKeepFolderStructure", LADLE_OPTION_BOOLEAN, N_ ("Put all files in one folder") },
  { "simulate", LADLE_OPTION_BOOLEAN, N_ ("Only simulate") },
  LADLE_TRANSFER_OPTIONS (columns),
  LADLE_CHORE_OPTIONS ("nr_errors_less_than"),
  LADLE_PAGE (N_ ("Names")),
  LADLE_STAMP_OPTIONS ("add_date", "add_time", "SpecifyFormat", "date_time_format",
                       "AddDateBeforeExtension"),
  LADLE_PAGE (N_ ("Existing Files")),
  { "iffileexists", LADLE_OPTION_CHOICE, N_ ("If the file exists"), .choices = remedies,
    .initial = "do_nothing" },
  { "destinationFolder", LADLE_OPTION_FOLDER, N_ ("The other folder"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "iffileexists=move_file" },
  { "create_move_to_folder", LADLE_OPTION_BOOLEAN, N_ ("Create it"),
    .when = "iffileexists=move_file" },
  { "ifmovedfileexists", LADLE_OPTION_CHOICE, N_ ("If it exists there too"),
    .choices = last_remedies, .initial = "do_nothing", .when = "iffileexists=move_file" },
  LADLE_STAMP_OPTIONS ("add_moved_date", "add_moved_time", "SpecifyMoveFormat",
                       "moved_date_time_format", "AddMovedDateBeforeExtension"),
  { 0 },
};

static const LadleStampKeys stamp_keys = {
  .date = "add_date",
  .time = "add_time",
  .specified = "SpecifyFormat",
  .format = "date_time_format",
  .before = "AddDateBeforeExtension",
};

static const LadleStampKeys moved_stamp_keys = {
  .date = "add_moved_date",
  .time = "add_moved_time",
  .specified = "SpecifyMoveFormat",
  .format = "moved_date_time_format",
  .before = "AddMovedDateBeforeExtension",
};

static gboolean
move_over (LadleChore *chore, const LadleLocation *from, const LadleLocation *to, GError **error)
{
  LadleEntry *entry = chore->entry;
  Remedy remedy = ladle_settings_get_choice (entry->settings, "iffileexists");

  if (!ladle_settings_get_boolean (entry->settings, "simulate")
      && !ladle_location_transfer (from, to, TRUE, entry->cancellable, error))
    return FALSE;
  if (ladle_settings_get_boolean (entry->settings, "add_result_filesname") && remedy != FAIL
      && remedy != DO_NOTHING)
    ladle_entry_add_file (entry, to, LADLE_FILE_GENERAL);
  chore->n_done++;
  return TRUE;
}

static gboolean place (LadleChore *chore, const LadleLocation *from, const LadleLocation *to,
                       Remedy remedy, GError **error);

static gboolean
move_aside (LadleChore *chore, const LadleLocation *from, const LadleLocation *to, GError **error)
{
  const LadleSettings *settings = chore->entry->settings;
  g_autoptr (LadleLocation)
      folder = ladle_settings_dup_location (settings, "destinationFolder", error);
  g_autoptr (LadleLocation) plain = NULL;
  g_autoptr (LadleLocation) stamped = NULL;

  if (folder == NULL)
    return FALSE;
  plain = ladle_location_dup_in_folder (to, folder);
  if ((stamped = ladle_location_stamp (plain, settings, &moved_stamp_keys, NULL, error)) == NULL)
    return FALSE;
  if (!ladle_location_require_folder (
          folder, ladle_settings_get_boolean (settings, "create_move_to_folder"), error))
    return FALSE;
  return place (chore, from, stamped, ladle_settings_get_choice (settings, "ifmovedfileexists"),
                error);
}

static gboolean
place (LadleChore *chore, const LadleLocation *from, const LadleLocation *to, Remedy remedy,
       GError **error)
{
  LadleEntry *entry = chore->entry;
  g_autoptr (LadleLocation) unique = NULL;

  switch (ladle_location_exists (to) ? remedy : OVERWRITE)
    {
    case OVERWRITE:
      return move_over (chore, from, to, error);
    case UNIQUE_NAME:
      unique = ladle_location_stamp (to, entry->settings, &moved_stamp_keys, UNIQUE_MASK, error);
      return unique != NULL && place (chore, from, unique, UNIQUE_NAME, error);
    case FAIL:
      return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” exists already"),
                         ladle_location_get_name (to));
    case DELETE_SOURCE:
      if (ladle_location_equal (from, to))
        return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” and “%s” are the same file"),
                           ladle_location_get_name (from), ladle_location_get_name (to));
      chore->n_done++;
      return ladle_settings_get_boolean (entry->settings, "simulate")
             || ladle_location_delete (from, error);
    case MOVE_ASIDE:
      return move_aside (chore, from, to, error);
    default:
      return TRUE;
    }
}

/* A folder that still holds something stays. */
static gboolean
delete_if_empty (const LadleLocation *folder, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (ladle_location_delete (folder, &failure)
      || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_EMPTY))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
move (LadleChore *chore, const LadleLocation *from, const LadleLocation *to, GError **error)
{
  LadleEntry *entry = chore->entry;
  g_autoptr (LadleLocation)
      stamped = ladle_location_stamp (to, entry->settings, &stamp_keys, NULL, error);

  if (stamped == NULL)
    return FALSE;
  if (ladle_location_query_own_kind (from) != LADLE_KIND_FOLDER)
    return place (chore, from, stamped, ladle_settings_get_choice (entry->settings, "iffileexists"),
                  error);
  if (ladle_settings_get_boolean (entry->settings, "simulate") || ladle_location_exists (stamped))
    return TRUE;
  return ladle_location_make_folder (stamped, error) && delete_if_empty (from, error);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  LadleChore chore = { .entry = entry, .limit = "nr_errors_less_than" };

  ladle_chore_transfer_all (&chore, move);
  return ladle_chore_finish (&chore, LADLE_LINES_WRITTEN);
}

const LadleDescriptor ladle_entry_move_files = {
  .id = "MOVE_FILES",
  .name = N_ ("Move files"),
  .chinese_name = "移动文件",
  .summary = N_ ("Moves or renames files and folders."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
