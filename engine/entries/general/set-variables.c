#include "kit/files/entry-files.h"
#include "run/variable-log.h"
#include "storage/properties-file.h"

#define TABLE "fields/field"
#define THIS_JOB 1

/* Each value is how many jobs the variable reaches. */
static const LadleChoice scopes[] = {
  { "JVM", N_ ("The whole process"), LADLE_SCOPE_PROCESS, .is_fallback = TRUE },
  { "CURRENT_JOB", N_ ("This job"), THIS_JOB },
  { "PARENT_JOB", N_ ("Up to the parent job"), 2 },
  { "ROOT_JOB", N_ ("Up to the root job"), LADLE_SCOPE_ROOT_JOB },
  { 0 },
};

static const LadleOption columns[] = {
  { "variable_name", LADLE_OPTION_TEXT, N_ ("Variable"), LADLE_HELP_VARIABLE_NAME,
    .flags = LADLE_OPTION_REQUIRED },
  { "variable_value", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("Any text. It may use the variables that are set above it.") },
  { "variable_type", LADLE_OPTION_CHOICE, N_ ("Scope"), LADLE_HELP_SCOPE, .choices = scopes,
    .initial = "JVM" },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Variables"),
    N_ ("They are set from the top, after those of the properties file."), .columns = columns },
  { "filename", LADLE_OPTION_FILE, N_ ("Properties file"),
    N_ ("Each NAME=value line in it sets a variable. Empty reads no file."),
    .flags = LADLE_OPTION_VARIABLES },
  { "file_variable_type", LADLE_OPTION_CHOICE, N_ ("Scope of the file’s variables"),
    LADLE_HELP_SCOPE, .choices = scopes, .initial = "JVM", .when = "filename" },
  { "replacevars", LADLE_OPTION_BOOLEAN, N_ ("Replace variables"),
    N_ ("Otherwise ${NAME} in a name or a value is stored as it is written."),
    .flags = LADLE_OPTION_RARE, .initial = "Y" },
  { 0 },
};

static char *
dup_text (LadleEntry *entry, const char *text)
{
  if (ladle_settings_get_boolean (entry->settings, "replacevars"))
    return ladle_variables_expand (entry->variables, text);
  return g_strdup (text);
}

static gboolean
assign (LadleEntry *entry, const char *raw_name, const char *raw_value, guint scope, GError **error)
{
  g_autofree char *name = dup_text (entry, raw_name);
  g_autofree char *value = dup_text (entry, raw_value);

  if (name == NULL)
    return TRUE;
  ladle_variables_set (entry->variables, name, value);
  if (ladle_log_is_enabled (entry->log, LADLE_LOG_DETAILED))
    {
      g_autofree char *line = ladle_variables_describe_setting (entry->variables, name, raw_value,
                                                                value);

      ladle_entry_log (entry, LADLE_LOG_DETAILED, "%s", line);
    }
  return ladle_frame_set_variable (entry->frame, scope, name, value, error);
}

/* In a loop, the job's own variables start again from its parameters. */
static void
reset (LadleEntry *entry)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (entry->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (entry->settings, TABLE, i);
      g_autofree char *name = dup_text (entry, ladle_settings_get_string (row, "variable_name"));
      const char *given = NULL;

      if (name == NULL || ladle_settings_get_choice (row, "variable_type") != THIS_JOB)
        continue;
      if (entry->frame->parameters != NULL)
        given = g_hash_table_lookup (entry->frame->parameters, name);
      ladle_variables_set (entry->variables, name, given != NULL ? given : "");
    }
}

static gboolean
assign_from_file (LadleEntry *entry, GError **error)
{
  g_autoptr (GHashTable)
      properties = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (LadleLocation) file = ladle_settings_dup_location (entry->settings, "filename", error);
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  if (file == NULL || !ladle_properties_file_load_utf8 (file, properties, error))
    return FALSE;
  for (g_hash_table_iter_init (&iter, properties); g_hash_table_iter_next (&iter, &name, &value);)
    if (!assign (entry, name, value,
                 ladle_settings_get_choice (entry->settings, "file_variable_type"), error))
      return FALSE;
  return TRUE;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  if (entry->has_run_before)
    reset (entry);
  if (ladle_settings_get_string (entry->settings, "filename") != NULL
      && !assign_from_file (entry, error))
    return FALSE;
  for (guint i = 0; i < ladle_settings_get_n_rows (entry->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (entry->settings, TABLE, i);

      if (!assign (entry, ladle_settings_get_string (row, "variable_name"),
                   ladle_settings_get_string (row, "variable_value"),
                   ladle_settings_get_choice (row, "variable_type"), error))
        return FALSE;
    }
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_set_variables = {
  .id = "SET_VARIABLES",
  .name = N_ ("Set variables"),
  .chinese_name = "设置变量",
  .summary = N_ ("Sets variables from a table or a properties file."),
  .category = LADLE_CATEGORY_GENERAL,
  .options = options,
  .execute = execute,
};
