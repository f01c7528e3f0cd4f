#include <glib/gstdio.h>

#include "base/child.h"
#include "kit/calls/calling.h"
#include "kit/files/entry-files.h"
#include "model/check.h"

static const LadleOption options[] = {
  { "insertScript", LADLE_OPTION_BOOLEAN, N_ ("Write the script here"),
    N_ ("Otherwise a script or a program is run from its file.") },
  { "filename", LADLE_OPTION_FILE, N_ ("Script file"),
    N_ ("A local file that is executable. Any exit status but 0 is a failure."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "!insertScript" },
  { "script", LADLE_OPTION_LONG_TEXT, N_ ("Script"),
    N_ ("Start it with #!/bin/sh. Any exit status but 0 is a failure."),
    .flags = LADLE_OPTION_VARIABLES, .when = "insertScript" },
  { "work_directory", LADLE_OPTION_FOLDER, N_ ("Working folder"),
    N_ ("Relative paths in the script start here. Empty is Ladle’s own."),
    .flags = LADLE_OPTION_VARIABLES },
  LADLE_PER_ROW_OPTIONS,
  LADLE_OWN_LOG_OPTIONS,
  { 0 },
};

#define WINDOWS_PROGRAM "\\.(bat|cmd|exe|ps1|vbs)"

/* Outside comments: what a batch file starts with, a path on a drive, or a line that starts a
 * program for Windows. */
#define WINDOWS_LINE \
  "(?m)^\\s*((?i:@echo\\b|cmd\\s+/c\\b|(call\\s+|start\\s+)?[^#\\s]\\S*" WINDOWS_PROGRAM \
  "\"?(\\s|$))|([^#\\s].*?[\\s\"=:]|\")?[A-Z]:\\\\(?![nt]\\b)\\w)"

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  const char *file = ladle_settings_get_string (context->settings, "filename");
  const char *script = ladle_settings_get_string (context->settings, "script");

  if (!ladle_settings_get_boolean (context->settings, "insertScript"))
    {
      if (file != NULL && g_regex_match_simple (WINDOWS_PROGRAM "\\s*$", file, G_REGEX_CASELESS, 0))
        ladle_check_report (problems, LADLE_PROBLEM_ERROR, "filename", -1,
                            _ ("“%s” runs only on Windows. Call a shell script in its place"),
                            file);
    }
  else if (script != NULL && !g_str_has_prefix (script, "#!")
           && g_regex_match_simple (WINDOWS_LINE, script, 0, 0))
    ladle_check_report (
        problems, LADLE_PROBLEM_ERROR, "script", -1, "%s",
        _ ("The script is written for Windows, as a .bat file is. Rewrite it for a shell, and start it with #!/bin/sh"));
}

static void
log_line (const char *line, gboolean is_error, gpointer entry)
{
  ladle_entry_log (entry, is_error ? LADLE_LOG_ERROR : LADLE_LOG_BASIC, "(%s) %s",
                   is_error ? "stderr" : "stdout", line);
}

static GStrv
build_environment (LadleVariables *variables)
{
  g_auto (GStrv) names = ladle_variables_list (variables);
  GStrv environment = ladle_child_dup_environment ();

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *value = ladle_variables_dup (variables, names[i]);

      if (strchr (names[i], '=') == NULL)
        environment = g_environ_setenv (environment, names[i], value, TRUE);
    }
  return environment;
}

static GStrv
build_command (LadleEntry *entry, const LadleTurn *turn, const char *path)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();

  g_strv_builder_add (command, path);
  if (turn->row != NULL || !ladle_settings_get_boolean (entry->settings, "arg_from_previous"))
    g_strv_builder_addv (command, (const char **) turn->arguments);
  else
    for (guint i = 0; i < entry->result->rows->len; i++)
      {
        const LadleBatch *batch = entry->result->rows->pdata[i];
        guint width = batch->schema->n_fields;

        for (guint j = 0; j < batch->n_rows * width; j++)
          {
            g_autofree char *text = ladle_batch_dup_text (batch, j % width, j / width);

            g_strv_builder_add (command, text);
          }
      }
  return g_strv_builder_end (command);
}

static gboolean
run_file (LadleEntry *entry, const LadleTurn *turn, const char *path, GError **error)
{
  g_auto (GStrv) command = build_command (entry, turn, path);
  g_auto (GStrv) environment = build_environment (entry->variables);
  g_autoptr (LadleLocation) folder = NULL;
  LadleChild child = {
    .argv = (const char *const *) command,
    .environment = (const char *const *) environment,
    .on_line = log_line,
    .user_data = entry,
  };

  if (ladle_settings_get_string (entry->settings, "work_directory") != NULL)
    {
      folder = ladle_settings_dup_location (entry->settings, "work_directory", error);
      if (folder == NULL || (child.folder = ladle_location_get_local_path (folder, error)) == NULL)
        return FALSE;
    }
  if (!ladle_child_run (&child, entry->cancellable, error))
    return FALSE;
  entry->result->exit_status = child.status;
  return child.status == 0
         || ladle_fail (error, LADLE_ERROR_FAILED, _ ("The script ended with the status %d"),
                        child.status);
}

/* Only its owner can read the file, since a variable in it may be a password. */
static gboolean
run_text (LadleEntry *entry, const LadleTurn *turn, GError **error)
{
  g_autoptr (GString) script = g_string_new (ladle_settings_get_string (entry->settings, "script"));
  g_autofree char *folder = g_dir_make_tmp ("ladle-XXXXXX", error);
  g_autofree char *path = folder != NULL ? g_build_filename (folder, "script", NULL) : NULL;
  gboolean has_run;

  if (path == NULL)
    return FALSE;
  g_string_replace (script, "\r\n", "\n", 0);
  has_run = g_file_set_contents_full (path, g_strdelimit (script->str, "\r", '\n'), -1,
                                      G_FILE_SET_CONTENTS_NONE, 0700, error)
            && run_file (entry, turn, path, error);
  g_unlink (path);
  g_rmdir (folder);
  return has_run;
}

static gboolean
take_turn (LadleEntry *entry, const LadleTurn *turn, GError **error)
{
  g_autoptr (LadleLocation) file = NULL;
  const char *path;

  if (ladle_settings_get_boolean (entry->settings, "insertScript"))
    return run_text (entry, turn, error);
  if ((file = ladle_settings_dup_location (entry->settings, "filename", error)) == NULL)
    return FALSE;
  path = ladle_location_get_local_path (file, error);
  return path != NULL && run_file (entry, turn, path, error);
}

static gboolean
work (LadleEntry *entry, GError **error)
{
  return ladle_entry_take_turns (entry, take_turn, NULL, error);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_entry_work_logged (entry, work, error);
}

const LadleDescriptor ladle_entry_shell = {
  .id = "SHELL",
  .name = N_ ("Shell"),
  .chinese_name = "Shell",
  .summary = N_ ("Runs a script, with the variables in its environment."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .options = options,
  .check = check,
  .execute = execute,
};
