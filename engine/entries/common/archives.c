#include "entries/common/archives.h"

enum
{
  KEEP,
  DELETE,
  MOVE
};

const LadleChoice ladle_afterwards_choices[] = {
  { "0", N_ ("Keep") }, { "1", N_ ("Delete") }, { "2", N_ ("Move") }, { 0 }
};

gboolean
ladle_archive_fail (LadleArchive *self, const char *path, GError **error)
{
  const char *reason = archive_error_string (self);

  return ladle_fail (error, LADLE_ERROR_FAILED, "%s: %s", path,
                     reason != NULL ? reason : _ ("The archive is damaged"));
}

LadleArchive *
ladle_archive_open (const char *path, GError **error)
{
  g_autoptr (LadleArchive) self = archive_read_new ();

  archive_read_support_format_zip_seekable (self);
  return archive_read_open_filename (self, path, 65536) == ARCHIVE_OK
                 || ladle_archive_fail (self, path, error)
             ? g_steal_pointer (&self)
             : NULL;
}

gboolean
ladle_entry_put_away (LadleEntry *self, const char *key, const char *creates, const char *path,
                      GError **error)
{
  g_autofree char *folder = NULL;
  g_autofree char *to = NULL;

  if (ladle_settings_get_choice (self->settings, key) != MOVE)
    return path == NULL || ladle_settings_get_choice (self->settings, key) == KEEP
           || ladle_file_delete (path, error);
  if ((folder = ladle_settings_dup_path (self->settings, "movetodirectory", error)) == NULL)
    return FALSE;
  if (path == NULL)
    return ladle_file_require_folder (folder, ladle_settings_get_boolean (self->settings, creates),
                                      error);
  to = g_build_filename (folder, strrchr (path, '/'), NULL);
  return ladle_file_transfer (path, to, TRUE, self->cancellable, error);
}
