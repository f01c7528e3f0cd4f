#include "kit/files/entry-files.h"
#include "kit/files/file-lister.h"

const LadleOption ladle_masked_file_columns[] = {
  { "name", LADLE_OPTION_FILE, N_ ("File or folder"), .flags = LADLE_OPTION_VARIABLES },
  { "filemask", LADLE_OPTION_TEXT, N_ ("Regular expression"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};
const char *const ladle_masked_file_keys[] = { "name", "filemask", NULL };

static GPtrArray *
find_masked (const LadleSettings *settings, const LadleLocation *location, const char *pattern,
             GCancellable *cancellable, GError **error)
{
  LadleSearch search = { .flags = LADLE_FIND_FILES,
                         .included = pattern,
                         .cancellable = cancellable };
  GPtrArray *found;

  if (ladle_settings_get_boolean (settings, "include_subfolders"))
    search.flags |= LADLE_FIND_DEEP;
  if (ladle_location_is_folder (location))
    return ladle_location_find (location, &search, error);
  found = ladle_location_array_new ();
  if (ladle_location_exists (location))
    g_ptr_array_add (found, ladle_location_ref (location));
  return found;
}

GPtrArray *
ladle_entry_find_masked (LadleEntry *self, const LadleLocation *location, const char *pattern,
                         GError **error)
{
  return find_masked (self->settings, location, pattern, self->cancellable, error);
}

gboolean
ladle_locations_add_masked (GPtrArray *found, const LadleSettings *settings, const char *name,
                            const char *pattern, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleLocation) location = ladle_location_new (name, error);

  if (location == NULL)
    return FALSE;
  return ladle_locations_take (found,
                               find_masked (settings, location, pattern, cancellable, error));
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  return ladle_locations_add_masked (found, settings, ladle_settings_get_string (row, "name"),
                                     ladle_settings_get_string (row, "filemask"), cancellable,
                                     error);
}

const LadleFileLister ladle_lister_masked_files = { .source = "name", .add = list_row };

GPtrArray *
ladle_entry_choose_result_files (LadleEntry *self, GError **error)
{
  g_autoptr (GPtrArray) files = ladle_job_result_list_files (self->result);
  g_auto (LadleNameFilter) filter = { 0 };
  GPtrArray *chosen;

  if (ladle_settings_get_boolean (self->settings, "specify_wildcard")
      && !ladle_name_filter_init (&filter, ladle_settings_get_string (self->settings, "wildcard"),
                                  ladle_settings_get_string (self->settings, "wildcardexclude"),
                                  error))
    return NULL;
  chosen = ladle_location_array_new ();
  for (guint i = 0; i < files->len; i++)
    if (ladle_name_filter_accepts (&filter, ladle_location_get_base_name (files->pdata[i])))
      g_ptr_array_add (chosen, ladle_location_ref (files->pdata[i]));
  return chosen;
}
