#include "config.h"

#include "ui/model/preferences.h"

#define MOST_RECENT_FILES 6

GSettings *
ladle_get_preferences (void)
{
  static GSettings *preferences;
  g_autofree char *program = NULL;
  g_autofree char *folder = NULL;
  g_autoptr (GSettingsSchemaSource) built = NULL;
  g_autoptr (GSettingsSchema) schema = NULL;

  if (preferences != NULL)
    return preferences;

  /* A program that is not installed has its schema in the build folder. */
  program = g_file_read_link ("/proc/self/exe", NULL);
  folder = g_canonicalize_filename ("../../data", program);
  built = g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
  schema = built != NULL ? g_settings_schema_source_lookup (built, APPLICATION_ID, FALSE) : NULL;
  preferences = schema != NULL ? g_settings_new_full (schema, NULL, NULL)
                               : g_settings_new (APPLICATION_ID);
  return preferences;
}

void
ladle_add_recent_file (GFile *file)
{
  g_auto (GStrv) old = g_settings_get_strv (ladle_get_preferences (), "recent-files");
  g_autofree char *uri = g_file_get_uri (file);
  const char *uris[MOST_RECENT_FILES + 1] = { uri };

  for (guint i = 0, count = 1; old[i] != NULL && count < MOST_RECENT_FILES; i++)
    if (strcmp (old[i], uri) != 0)
      uris[count++] = old[i];
  g_settings_set_strv (ladle_get_preferences (), "recent-files", uris);
}
