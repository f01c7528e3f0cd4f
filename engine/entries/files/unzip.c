
#include "entries/files/archives.h"

enum
{
  SKIP,
  OVERWRITE,
  UNIQUE_NAME,
  FAIL,
  IF_OTHER_SIZE,
  IF_SAME_SIZE,
  IF_LARGER,
  IF_NOT_SMALLER,
  IF_SMALLER,
  IF_NOT_LARGER,
};

static const LadleChoice remedies[] = {
  { "SKIP", N_ ("Do nothing"), SKIP },
  { "OVERWRITE", N_ ("Replace it"), OVERWRITE },
  { "UNIQ", N_ ("Use a unique name"), UNIQUE_NAME },
  { "FAIL", N_ ("Fail"), FAIL },
  { "OVERWRITE_DIFF_SIZE", N_ ("Replace it if the sizes differ"), IF_OTHER_SIZE },
  { "OVERWRITE_EQUAL_SIZE", N_ ("Replace it if the sizes are equal"), IF_SAME_SIZE },
  { "OVERWRITE_ZIP_BIG", N_ ("Replace it with a larger one"), IF_LARGER },
  { "OVERWRITE_ZIP_BIG_EQUAL", N_ ("Replace it unless the new one is smaller"), IF_NOT_SMALLER },
  { "OVERWRITE_ZIP_BIG_SMALL", N_ ("Replace it with a smaller one"), IF_SMALLER },
  { "OVERWRITE_ZIP_BIG_SMALL_EQUAL", N_ ("Replace it unless the new one is larger"),
    IF_NOT_LARGER },
  { 0 },
};

static const LadleOption options[] = {
  { "isfromprevious", LADLE_OPTION_BOOLEAN, N_ ("Take the files from the result rows") },
  { "zipfilename", LADLE_OPTION_FILE, N_ ("Zip file or folder"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "!isfromprevious" },
  { "wildcardSource", LADLE_OPTION_TEXT, N_ ("Paths of its zip files"),
    .flags = LADLE_OPTION_VARIABLES, .when = "!isfromprevious" },
  { "targetdirectory", LADLE_OPTION_FOLDER, NC_ ("folder", "To"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "createfolder", LADLE_OPTION_BOOLEAN, N_ ("Create the destination folder") },
  { "rootzip", LADLE_OPTION_BOOLEAN, N_ ("Make a folder for each zip file") },
  { "wildcard", LADLE_OPTION_TEXT, N_ ("Paths to include"), .flags = LADLE_OPTION_VARIABLES },
  { "wildcardexclude", LADLE_OPTION_TEXT, N_ ("Paths to exclude"),
    .flags = LADLE_OPTION_VARIABLES },
  { "iffileexists", LADLE_OPTION_CHOICE, N_ ("If the file exists"),
    N_ ("In a folder that is given as a URL, files are replaced unless they get unique names."),
    .choices = remedies, .initial = "SKIP" },
  { "setOriginalModificationDate", LADLE_OPTION_BOOLEAN, N_ ("Keep the files’ times") },
  { "afterunzip", LADLE_OPTION_CHOICE, N_ ("Afterwards"), .choices = ladle_afterwards_choices,
    .initial = "0" },
  { "movetodirectory", LADLE_OPTION_FOLDER, N_ ("Move to"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "afterunzip=2" },
  { "create_move_to_directory", LADLE_OPTION_BOOLEAN, N_ ("Create it"), .when = "afterunzip=2" },
  { "addfiletoresult", LADLE_OPTION_BOOLEAN, N_ ("Add the files to the result") },
  LADLE_CHORE_OPTIONS ("nr_limit"),
  LADLE_PAGE (N_ ("Names")),
  LADLE_TIME_OPTIONS ("adddate", "addtime", "SpecifyFormat", "date_time_format"),
  { "addOriginalTimestamp", LADLE_OPTION_BOOLEAN, N_ ("Use the file’s own time") },
  { 0 },
};

static const LadleStampKeys stamp_keys = {
  .date = "adddate",
  .time = "addtime",
  .specified = "SpecifyFormat",
  .format = "date_time_format",
};

typedef struct
{
  LadleEntry *entry;
  const LadleLocation *zip;
  const LadleLocation *folder; /* without links */
  LadleArchive *archive;
  LadleArchiveMember *member;
  const LadleNameFilter *filter;
} Unzip;

/* Neither ".." nor a link that is there already may lead out of the folder. */
static gboolean
require_inside (const Unzip *self, const LadleLocation *file, GError **error)
{
  g_autoptr (LadleLocation) existing = ladle_location_dup_parent (file);
  g_autoptr (LadleLocation) real = NULL;

  while (!ladle_location_exists (existing) && *ladle_location_get_base_name (existing) != '\0')
    {
      g_autoptr (LadleLocation) missing = existing;

      existing = ladle_location_dup_parent (missing);
    }
  real = ladle_location_resolve_links (existing, NULL);
  if (real != NULL && ladle_location_get_path_below (real, self->folder) != NULL)
    return TRUE;
  return ladle_fail (error, LADLE_ERROR_FAILED,
                     _ ("“%s” has a member that would be written outside “%s”: %s"),
                     ladle_location_get_name (self->zip), ladle_location_get_name (self->folder),
                     archive_entry_pathname (self->member));
}

static gboolean
replaces (guint remedy, gint64 size, gint64 old)
{
  const gboolean answers[] = {
    [SKIP] = FALSE,
    [OVERWRITE] = TRUE,
    [UNIQUE_NAME] = TRUE,
    [FAIL] = FALSE,
    [IF_OTHER_SIZE] = size != old,
    [IF_SAME_SIZE] = size == old,
    [IF_LARGER] = size > old,
    [IF_NOT_SMALLER] = size >= old,
    [IF_SMALLER] = size < old,
    [IF_NOT_LARGER] = size <= old,
  };

  return answers[remedy];
}

static gboolean
write_member (const Unzip *self, const LadleLocation *partial, GError **error)
{
  g_autoptr (GOutputStream) stream = ladle_location_write (partial, LADLE_WRITE_CREATE, error);
  char bytes[16384];
  la_ssize_t length;

  if (stream == NULL)
    return FALSE;
  while ((length = archive_read_data (self->archive, bytes, sizeof bytes)) > 0)
    {
      if (g_cancellable_set_error_if_cancelled (self->entry->cancellable, error))
        return FALSE;
      if (!g_output_stream_write_all (stream, bytes, length, NULL, NULL, error))
        break;
    }
  if (length < 0)
    return ladle_archive_fail (self->archive, self->zip, error);
  if (length > 0 || !g_output_stream_close (stream, NULL, error))
    {
      g_prefix_error (error, "%s: ", ladle_location_get_name (partial));
      return FALSE;
    }
  if (ladle_settings_get_boolean (self->entry->settings, "setOriginalModificationDate"))
    ladle_location_set_time (partial, (gint64) archive_entry_mtime (self->member) * 1000);
  return TRUE;
}

static gboolean
extract_file (const Unzip *self, const LadleLocation *plain, GError **error)
{
  LadleEntry *entry = self->entry;
  guint remedy = ladle_settings_get_choice (entry->settings, "iffileexists");
  gint64 time = ladle_settings_get_boolean (entry->settings, "addOriginalTimestamp")
                    ? archive_entry_mtime (self->member) * 1000
                    : g_get_real_time () / 1000;
  g_autoptr (LadleLocation) target = ladle_location_stamp_at (plain, entry->settings, &stamp_keys,
                                                              NULL, time, TRUE, error);
  g_autoptr (LadleLocation) partial = NULL;
  LadleFileInfo old;

  if (target == NULL)
    return FALSE;
  /* Kettle sees no existing file in a folder that is given as a URL, and jobs rely on that. */
  if (!g_str_has_prefix (ladle_settings_get_string (entry->settings, "targetdirectory"), "file:")
      && ladle_location_inspect (target, &old, NULL)
      && !replaces (remedy, archive_entry_size (self->member), old.size))
    return remedy != FAIL
           || ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” exists already"),
                          ladle_location_get_name (target));
  if (remedy == UNIQUE_NAME)
    {
      g_autoptr (LadleLocation) wanted = target;

      target = ladle_location_dup_unused (wanted, "");
    }
  partial = ladle_location_dup_partial (target);
  if (!ladle_location_make_parent (target, error))
    return FALSE;
  if (!ladle_location_settle (target, partial, write_member (self, partial, error), error))
    return FALSE;
  if (ladle_settings_get_boolean (entry->settings, "addfiletoresult"))
    ladle_entry_add_file (entry, target, LADLE_FILE_GENERAL);
  return TRUE;
}

static gboolean
extract (const Unzip *self, GError **error)
{
  g_autofree char *name = g_strdup (archive_entry_pathname (self->member));
  g_autoptr (LadleLocation)
      joined = ladle_location_dup_child (self->folder, g_strdelimit (name, "\\", '/'));
  g_autoptr (LadleLocation) file = ladle_location_dup_canonical (joined);
  /* Kettle matches the patterns with the whole URL of a member. */
  g_autofree char *url = g_strconcat ("zip:file://", ladle_location_get_path (self->zip), "!/",
                                      name, NULL);

  if (ladle_location_equal (file, self->folder))
    return TRUE;
  if (!require_inside (self, file, error))
    return FALSE;
  if (archive_entry_filetype (self->member) == AE_IFDIR)
    return ladle_location_make_folder (file, error);
  return !ladle_name_filter_accepts (self->filter, url) || extract_file (self, file, error);
}

static LadleLocation *
make_folder (LadleEntry *entry, const LadleLocation *zip, GError **error)
{
  g_autoptr (LadleLocation)
      base = ladle_settings_dup_location (entry->settings, "targetdirectory", error);
  g_autofree char *name = g_strdup (ladle_location_get_base_name (zip));
  g_autoptr (LadleLocation) folder = NULL;
  char *dot = strrchr (name, '.');

  if (base == NULL
      || !ladle_location_require_folder (
          base, ladle_settings_get_boolean (entry->settings, "createfolder"), error))
    return NULL;
  if (dot != NULL)
    *dot = '\0';
  /* The folder for "...zip" would be the one above. */
  if (ladle_settings_get_boolean (entry->settings, "rootzip") && *name != '.')
    folder = ladle_location_dup_child (base, name);
  else
    folder = ladle_location_ref (base);
  if (!ladle_location_make_folder (folder, error))
    return NULL;
  return ladle_location_resolve_links (folder, error);
}

/* A zip file is put away only if all of it was unpacked. */
static gboolean
unpack (LadleEntry *entry, const LadleLocation *file, GError **error)
{
  g_autoptr (LadleLocation) folder = make_folder (entry, file, error);
  g_autoptr (LadleArchive) archive = folder != NULL ? ladle_archive_open (file, error) : NULL;
  g_auto (LadleNameFilter) filter = { 0 };
  Unzip self = {
    .entry = entry, .zip = file, .folder = folder, .archive = archive, .filter = &filter
  };

  if (archive == NULL
      || !ladle_name_filter_init (&filter, ladle_settings_get_string (entry->settings, "wildcard"),
                                  ladle_settings_get_string (entry->settings, "wildcardexclude"),
                                  error))
    return FALSE;
  while (ladle_archive_next (archive, file, &self.member, error))
    {
      if (self.member == NULL)
        return ladle_entry_put_away (entry, "afterunzip", file, error);
      if (g_cancellable_set_error_if_cancelled (entry->cancellable, error)
          || !extract (&self, error))
        return FALSE;
    }
  return FALSE;
}

static gboolean
do_task (LadleChore *chore, GStrv task, GError **error)
{
  g_autoptr (LadleLocation) source = ladle_location_new (task[0], error);
  LadleSearch search = { .flags = LADLE_FIND_FILES, .cancellable = chore->entry->cancellable };
  g_autoptr (GPtrArray) zips = NULL;
  g_auto (LadleNameFilter) filter = { 0 };

  if (source == NULL)
    return FALSE;
  if (!ladle_location_is_folder (source))
    {
      zips = ladle_location_array_new ();
      g_ptr_array_add (zips, ladle_location_ref (source));
    }
  else if (!ladle_name_filter_init (&filter, task[1], NULL, error)
           || (zips = ladle_location_find (source, &search, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < zips->len && !ladle_chore_is_over (chore); i++)
    {
      g_autoptr (GError) failure = NULL;

      if (!ladle_name_filter_accepts (&filter, ladle_location_get_path (zips->pdata[i])))
        continue;
      if (unpack (chore->entry, zips->pdata[i], &failure))
        chore->n_done++;
      else
        ladle_entry_count_error (chore->entry, failure);
    }
  return TRUE;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const char *const keys[] = { "zipfilename", "wildcardSource", NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_own_tasks (entry, "isfromprevious", keys);
  LadleChore chore = { .entry = entry, .limit = "nr_limit" };

  if (tasks->len == 0)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s", _ ("The result has no rows"));
  if (!ladle_entry_prepare_putting_away (entry, "afterunzip", "create_move_to_directory", error))
    return FALSE;
  for (guint i = 0; i < tasks->len && !ladle_chore_is_over (&chore); i++)
    if (!do_task (&chore, tasks->pdata[i], error))
      return FALSE;
  return ladle_chore_finish (&chore, LADLE_LINES_WRITTEN);
}

const LadleDescriptor ladle_entry_unzip = {
  .id = "UNZIP",
  .name = N_ ("Unzip file"),
  .chinese_name = "解压缩文件",
  .summary = N_ ("Unpacks a zip file, or those of a folder."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
