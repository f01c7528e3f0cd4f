#include "config.h"

#include "base/process.h"
#include "ui/model/preferences.h"

#define MOST_RECENT_FILES 6
#define MOST_RECENT_STEPS 40

GSettings *
ladle_get_preferences (void)
{
  static GSettings *preferences;

  g_autofree char *folder = NULL;
  g_autoptr (GSettingsSchemaSource) source = NULL;
  g_autoptr (GSettingsSchema) schema = NULL;

  if (preferences != NULL)
    return preferences;

  /* GLib knows neither the build folder nor every prefix. */
  folder = ladle_process_dup_data_path ("glib-2.0/schemas");
  source = g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
  if (source != NULL)
    schema = g_settings_schema_source_lookup (source, APPLICATION_ID, FALSE);
  if (schema != NULL)
    preferences = g_settings_new_full (schema, NULL, NULL);
  else
    preferences = g_settings_new (APPLICATION_ID);
  return preferences;
}

void
ladle_add_recent_file (GFile *file)
{
  g_return_if_fail (G_IS_FILE (file));

  g_auto (GStrv) old = g_settings_get_strv (ladle_get_preferences (), "recent-files");
  g_autofree char *uri = g_file_get_uri (file);
  const char *uris[MOST_RECENT_FILES + 1] = { uri };

  for (guint i = 0, count = 1; old[i] != NULL && count < MOST_RECENT_FILES; i++)
    if (strcmp (old[i], uri) != 0)
      uris[count++] = old[i];
  g_settings_set_strv (ladle_get_preferences (), "recent-files", uris);
}

void
ladle_add_recent_step (const char *id)
{
  g_return_if_fail (id != NULL);

  g_auto (GStrv) old = g_settings_get_strv (ladle_get_preferences (), "recent-steps");
  const char *ids[MOST_RECENT_STEPS + 1] = { id };

  for (guint i = 0; old[i] != NULL && i + 1 < MOST_RECENT_STEPS; i++)
    ids[i + 1] = old[i];
  g_settings_set_strv (ladle_get_preferences (), "recent-steps", ids);
}
