#include "config.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#include "console.h"
#include "document/check.h"
#include "program.h"
#include "run/process.h"

static LadleStatus
fail (const LadleProgram *self, LadleLog *log, LadleStatus status, const char *message)
{
  ladle_log_write (log, LADLE_LOG_ERROR, self->subject, "%s", message);
  return status;
}

LadleDocument *
ladle_program_load (const LadleCommandLine *line, GError **error)
{
  g_autofree char *path = ladle_location_to_path (ladle_command_line_get (line, "file"), error);
  const char *folder = ladle_command_line_get (line, "initialDir");
  g_autofree char *full = NULL;
  g_autoptr (GFile) file = NULL;

  if (path == NULL)
    return NULL;
  full = folder != NULL && !g_path_is_absolute (path) ? g_build_filename (folder, path, NULL)
                                                      : g_strdup (path);
  file = g_vfs_get_file_for_path (g_vfs_get_local (), full);
  return ladle_document_load (file, NULL, error);
}

LadleStatus
ladle_program_check (LadleGraph *graph, LadleVariables *variables)
{
  g_autoptr (GPtrArray) problems = ladle_graph_check (graph, variables, NULL);
  LadleStatus status = STATUS_SUCCESS;

  for (guint i = 0; i < problems->len; i++)
    {
      const LadleProblem *problem = problems->pdata[i];
      g_autofree char *text = ladle_problem_to_string (problem, graph->document);

      puts (text);
      if (problem->severity != LADLE_PROBLEM_WARNING)
        status = STATUS_ERRORS;
    }
  return status;
}

LadleStatus
ladle_program_list_parameters (const LadleGraph *graph, const LadleCommandLine *line)
{
  g_autoptr (GPtrArray) parameters = ladle_element_find_all (
      ladle_document_get_root (graph->document),
      ladle_document_get_kind (graph->document) == LADLE_DOCUMENT_JOB
          ? "parameters/parameter"
          : "info/parameters/parameter");

  for (guint i = 0; i < parameters->len; i++)
    {
      const char *name = ladle_element_get_text (parameters->pdata[i], "name");
      const char *fallback = ladle_element_get_text (parameters->pdata[i], "default_value");
      const char *description = ladle_element_get_text (parameters->pdata[i], "description");
      const char *value = name != NULL ? g_hash_table_lookup (line->parameters, name) : NULL;

      if (name != NULL)
        printf ("Parameter: %s=%s%s%s : %s\n", name, value != NULL ? value : "",
                fallback != NULL ? ", default=" : "", fallback != NULL ? fallback : "",
                description != NULL ? description : "");
    }
  return STATUS_NOT_LOADED;
}

static const char *
find_unsupported_option (const LadleCommandLine *line, const char *const *names)
{
  /* With a file, Kettle connects to the repository only for what the file refers to. */
  for (guint i = ladle_command_line_get (line, "file") != NULL; names[i] != NULL; i++)
    if (ladle_command_line_get (line, names[i]) != NULL)
      return names[i];
  return NULL;
}

static int
obey (const LadleProgram *self, const LadleCommandLine *line, LadleLog *log)
{
  const char *log_file = ladle_command_line_get (
      line, ladle_command_line_get (line, "logfile") != NULL ? "logfile" : "log");
  const char *unsupported = find_unsupported_option (line, self->unsupported);
  g_autoptr (GError) error = NULL;
  g_autofree char *log_path = log_file != NULL ? ladle_location_to_path (log_file, &error) : NULL;

  if (error != NULL || (log_path != NULL && !ladle_console_open_file (log_path, &error)))
    return fail (self, log, STATUS_UNEXPECTED, error->message);
  if (unsupported != NULL)
    {
      ladle_log_write (log, LADLE_LOG_ERROR, self->subject, _ ("The option %s is unsupported"),
                       unsupported);
      return STATUS_NOT_LOADED;
    }
  if (ladle_command_line_get (line, "file") == NULL)
    return fail (self, log, STATUS_NOT_LOADED, _ ("No file is named; use -file=FILE"));
  return self->use_file (line, log);
}

int
ladle_program_main (const LadleProgram *self, int argc, char **argv)
{
  g_auto (LadleCommandLine) line = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleLog) log = NULL;
  gboolean is_gnu_version = argc == 2 && strcmp (argv[1], "--version") == 0;
  const char *level;

  ladle_process_init ();
  g_set_prgname (self->name);
  ladle_command_line_parse (&line, self->flags, argv, &error);
  level = ladle_command_line_get (&line, "level");
  log = ladle_console_log_new (ladle_log_level_from_name (level != NULL ? level : "Basic"),
                               ladle_command_line_get (&line, "preview") != NULL);
  if (error != NULL)
    fail (self, log, STATUS_BAD_OPTION, error->message);
  if (error != NULL && !self->bears_bad_options)
    return STATUS_BAD_OPTION;

  if (argc == 1 || ladle_command_line_has (&line, "help"))
    {
      ladle_command_line_print_usage (self->flags);
      return argc == 1 ? STATUS_USAGE : STATUS_SUCCESS;
    }
  if (ladle_command_line_has (&line, "version"))
    {
      puts ("Ladle " PACKAGE_VERSION);
      if (argc == 2)
        return is_gnu_version ? STATUS_SUCCESS : STATUS_VERSION;
    }
  return obey (self, &line, log);
}
