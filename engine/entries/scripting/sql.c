#include "db/script.h"
#include "formats/text/text-source.h"
#include "kit/databases/entry-tables.h"
#include "kit/files/entry-files.h"

static const LadleChoice t_f[] = {
  { "T", .value = TRUE },
  { "F", .value = FALSE },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_ENTRY_CONNECTION_OPTION,
  { "sql", LADLE_OPTION_SQL, N_ ("SQL"),
    N_ ("Statements with semicolons between them. The first that fails ends the entry."),
    .when = "!sqlfromfile", .related = "useVariableSubstitution" },
  { "sqlfilename", LADLE_OPTION_FILE, N_ ("File"), N_ ("It is read in the run’s default encoding."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "sqlfromfile" },
  { "sqlfromfile", LADLE_OPTION_BOOLEAN, N_ ("Read the SQL from a file"),
    N_ ("The SQL that is typed here is then kept, but not run."), .choices = t_f },
  { "useVariableSubstitution", LADLE_OPTION_BOOLEAN, N_ ("Replace variables in the SQL"),
    LADLE_HELP_SQL_VARIABLES, .choices = t_f },
  { "sendOneStatement", LADLE_OPTION_BOOLEAN, N_ ("Send it as one statement"),
    LADLE_HELP_ONE_STATEMENT, .flags = LADLE_OPTION_RARE, .choices = t_f },
  { 0 },
};

static char *
read_script (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleLocation)
      file = ladle_settings_dup_location (entry->settings, "sqlfilename", error);

  return file != NULL ? ladle_text_load_string (file, entry->cancellable, error) : NULL;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  g_autofree char *raw = ladle_settings_get_boolean (entry->settings, "sqlfromfile")
                             ? read_script (entry, error)
                             : g_strdup (ladle_settings_get_raw (entry->settings, "sql"));
  g_autofree char *sql = ladle_settings_get_boolean (entry->settings, "useVariableSubstitution")
                             ? ladle_variables_expand (entry->variables, raw)
                             : g_strdup (raw);
  g_autoptr (LadleDatabase) database = NULL;

  /* With no SQL, the flag stays as it was. */
  if (sql == NULL)
    return *error == NULL;
  database = ladle_entry_connect (entry, ladle_settings_get_string (entry->settings, "connection"),
                                  error);
  return database != NULL
         && ladle_script_run (&(LadleScript){ sql, !ladle_settings_get_boolean (
                                                       entry->settings, "sendOneStatement") },
                              database, entry->cancellable, error)
         && ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_sql = {
  .id = "SQL",
  .name = N_ ("SQL"),
  .chinese_name = "SQL",
  .summary = N_ ("Runs an SQL script."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .options = options,
  .execute = execute,
};
