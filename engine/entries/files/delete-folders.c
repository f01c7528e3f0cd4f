#include "entries/files/chores.h"
#include "kit/files/file-lister.h"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FOLDER, N_ ("Folder"), .flags = LADLE_OPTION_VARIABLES }, { 0 }
};

static const LadleOption options[] = {
  LADLE_CHORE_OPTIONS ("limit_folders"),
  { "arg_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Take the folders from the result rows") },
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Folders"), .columns = columns,
    .when = "!arg_from_previous" },
  { 0 },
};

/* Adds the folder @name after all that it holds. */
static gboolean
add_folder (GPtrArray *found, const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleLocation) folder = ladle_location_new (name, error);
  LadleSearch search = { .flags = LADLE_FIND_FILES | LADLE_FIND_FOLDERS | LADLE_FIND_DEEP,
                         .cancellable = cancellable };

  if (folder == NULL)
    return FALSE;
  if (!ladle_location_exists (folder))
    return TRUE;
  /* What a link leads to is not its to delete. */
  if (ladle_location_query_own_kind (folder) != LADLE_KIND_LINK
      && !ladle_locations_take (found, ladle_location_find (folder, &search, error)))
    return FALSE;
  g_ptr_array_add (found, g_steal_pointer (&folder));
  return TRUE;
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  return add_folder (found, ladle_settings_get_string (row, "name"), cancellable, error);
}

const LadleFileLister ladle_lister_deleted_folders = { .source = "name", .add = list_row };

static gboolean
delete_folder (LadleEntry *entry, const char *name, GError **error)
{
  g_autoptr (GPtrArray) found = ladle_location_array_new ();

  if (!add_folder (found, name, entry->cancellable, error))
    return FALSE;
  for (guint i = 0; i < found->len; i++)
    if (!ladle_location_delete (found->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const char *const keys[] = { "name", NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (entry, keys);
  LadleChore chore = { .entry = entry, .limit = "limit_folders" };

  for (guint i = 0; i < tasks->len && !ladle_chore_is_over (&chore); i++)
    {
      const char *name = *(GStrv) tasks->pdata[i];
      g_autoptr (GError) failure = NULL;

      if (*name == '\0')
        continue;
      if (delete_folder (entry, name, &failure))
        chore.n_done++;
      else
        ladle_entry_count_error (entry, failure);
    }
  return ladle_chore_finish (&chore, LADLE_LINES_DELETED);
}

const LadleDescriptor ladle_entry_delete_folders = {
  .id = "DELETE_FOLDERS",
  .name = N_ ("Delete folders"),
  .chinese_name = "删除目录",
  .summary = N_ ("Deletes folders with all that they hold."),
  .category = LADLE_CATEGORY_FILES,
  .options = options,
  .execute = execute,
};
