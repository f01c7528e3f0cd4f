/* ladle-pan: runs or checks a file without a display, in place of Kettle's Pan. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#include "command-line.h"
#include "console.h"
#include "document/check.h"
#include "report.h"
#include "run/process.h"

#define SUBJECT "Pan"
#define PREVIEW_ROWS 100

typedef enum
{
  STATUS_SUCCESS = 0,
  STATUS_ERRORS = 1,
  STATUS_UNEXPECTED = 2,
  STATUS_CANNOT_START = 3,
  STATUS_VERSION = 6,
  STATUS_NOT_LOADED = 7,
  STATUS_BAD_OPTION = 8,
  STATUS_USAGE = 9,
} Status;

static const LadleFlag flags[] = {
  { "file", "FILE", N_ ("The transformation to run") },
  { "param", "NAME=VALUE", N_ ("Sets a parameter that the file declares") },
  { "level", "LEVEL", "Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel" },
  { "logfile", "FILE", N_ ("Appends the log to this file too") },
  { "initialDir", "FOLDER", N_ ("Where a relative -file starts") },
  { "check", NULL, N_ ("Lists the problems of a transformation or job, and runs nothing") },
  { "listparam", NULL, N_ ("Lists the parameters, and runs nothing") },
  { "preview", "STEP", N_ ("Prints the step’s first rows as CSV, and changes nothing") },
  { "rows", "N", N_ ("How many rows -preview prints; 100 if it is not given") },
  { "report", "FILE", N_ ("Writes the final counters to this file as JSON") },
  { "metrics", NULL, N_ ("Logs how long each step took") },
  { "version", NULL, N_ ("Shows the version") },
  { "help", NULL, N_ ("Shows this text") },
  { "log", "FILE" },
  { "norep" },
  { "safemode" },
  { "maxloglines", "N" },
  { "maxlogtimeout", "N" },
  { "uuid", "ID" },
  { "rep", "NAME" },
  { "user", "NAME" },
  { "pass", "PASSWORD" },
  { "trustuser", "NAME" },
  { "dir", "FOLDER" },
  { "trans", "NAME" },
  { "listdir" },
  { "listtrans" },
  { "listrep" },
  { "exprep" },
  { "jarfile", "FILE" },
  { "zip", "DATA" },
  { "stepname", "NAME" },
  { "copynum", "N" },
  { 0 },
};

static Status
fail (LadleLog *log, Status status, const char *message)
{
  ladle_log_write (log, LADLE_LOG_ERROR, SUBJECT, "%s", message);
  return status;
}

static const char *
find_unsupported_option (const LadleCommandLine *line)
{
  static const char *const names[] = { "rep",    "listdir", "listtrans", "listrep",
                                       "exprep", "jarfile", "zip" };

  /* With a file, Kettle connects to the repository only for what the file refers to. */
  for (guint i = ladle_command_line_get (line, "file") != NULL; i < G_N_ELEMENTS (names); i++)
    if (ladle_command_line_get (line, names[i]) != NULL)
      return names[i];
  return NULL;
}

static LadleDocument *
load (const LadleCommandLine *line, GError **error)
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

static Status
check (LadleGraph *graph, LadleVariables *variables)
{
  g_autoptr (GPtrArray) problems = ladle_graph_check (graph, variables, NULL);
  Status status = STATUS_SUCCESS;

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

static Status
list_parameters (const LadleGraph *graph, const LadleCommandLine *line)
{
  g_autoptr (GPtrArray) parameters = ladle_element_find_all (
      ladle_document_get_root (graph->document), "info/parameters/parameter");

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

static void
log_times (LadleRun *run, LadleLog *log)
{
  g_autoptr (GArray) metrics = ladle_run_get_metrics (run);

  for (guint i = 0; i < metrics->len; i++)
    {
      const LadleStepMetrics *step = &g_array_index (metrics, LadleStepMetrics, i);

      ladle_log_write (log, LADLE_LOG_MINIMAL, SUBJECT, _ ("%s.%u took %.3f seconds"), step->step,
                       step->copy, (double) step->microseconds / G_USEC_PER_SEC);
    }
}

static Status
preview (LadleGraph *graph, LadleVariables *variables, const LadleCommandLine *line, LadleLog *log)
{
  const char *step = ladle_command_line_get (line, "preview");
  const char *rows = ladle_command_line_get (line, "rows");
  g_autoptr (GPtrArray)
      upstream = ladle_graph_sort_upstream (graph, ladle_graph_find_node (graph, step));
  g_autofree char *unfilled = ladle_nodes_describe_unfilled (graph, upstream, variables);
  g_autoptr (LadlePreviewer) previewer = ladle_previewer_new ();
  g_autoptr (LadlePreview) result = NULL;
  g_autoptr (GError) error = NULL;
  guint64 n_rows = PREVIEW_ROWS;

  if (step == NULL)
    return fail (log, STATUS_BAD_OPTION, _ ("No step is named; use -preview=STEP"));
  if (rows != NULL && !g_ascii_string_to_unsigned (rows, 10, 1, G_MAXINT, &n_rows, &error))
    {
      g_prefix_error_literal (&error, "-rows: ");
      return fail (log, STATUS_BAD_OPTION, error->message);
    }
  if (unfilled != NULL)
    ladle_log_write (log, LADLE_LOG_MINIMAL, SUBJECT, "%s", unfilled);
  result = ladle_previewer_fetch (
      previewer,
      &(LadlePreviewRequest){ graph, variables, step, (guint) n_rows,
                              .arguments = (const char *const *) line->arguments->pdata },
      NULL);
  if (result->rows != NULL && !ladle_print_rows (result->rows, &error))
    return fail (log, STATUS_ERRORS, error->message);
  return result->problem != NULL ? fail (
             log, result->was_refused ? STATUS_CANNOT_START : STATUS_ERRORS, result->problem)
                                 : STATUS_SUCCESS;
}

static int
execute (LadleGraph *graph, LadleVariables *variables, const LadleCommandLine *line, LadleLog *log)
{
  g_autoptr (LadleRun) run = ladle_run_new (graph, variables, log);
  g_autofree char *chosen_code = ladle_variables_dup (variables, "KETTLE_TRANS_PAN_JVM_EXIT_CODE");
  gint64 start_time = g_get_monotonic_time ();
  const char *report = ladle_command_line_get (line, "report");
  g_autoptr (GError) error = NULL;
  gint64 status = STATUS_ERRORS;
  LadleRunOutcome outcome;
  gboolean interrupted;

  ladle_run_set_arguments (run, (const char *const *) line->arguments->pdata);
  outcome = ladle_console_execute (run, log, SUBJECT, &interrupted);
  if (ladle_command_line_has (line, "metrics"))
    log_times (run, log);
  ladle_log_write (log, LADLE_LOG_MINIMAL, SUBJECT, _ ("Processing ended after %.2f seconds."),
                   (double) (g_get_monotonic_time () - start_time) / G_USEC_PER_SEC);

  if (report != NULL
      && !ladle_write_report (report, run, outcome, g_get_monotonic_time () - start_time, &error))
    {
      fail (log, STATUS_UNEXPECTED, error->message);
      if (outcome == LADLE_RUN_SUCCEEDED)
        return STATUS_UNEXPECTED;
    }
  if (interrupted && outcome == LADLE_RUN_STOPPED)
    return fail (log, STATUS_ERRORS, _ ("A signal stopped the run"));
  if (outcome != LADLE_RUN_FAILED)
    return outcome == LADLE_RUN_REFUSED ? STATUS_CANNOT_START : STATUS_SUCCESS;
  if (chosen_code != NULL
      && !g_ascii_string_to_signed (chosen_code, 10, G_MININT, G_MAXINT, &status, NULL))
    return STATUS_ERRORS;
  return (int) status;
}

static int
use_file (const LadleCommandLine *line, LadleLog *log)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleVariables) environment = ladle_variables_load_environment (&error);
  g_autoptr (LadleDocument) document = environment != NULL ? load (line, &error) : NULL;
  g_autoptr (LadleVariables) variables = NULL;
  g_autoptr (LadleGraph) graph = NULL;
  gboolean checks = ladle_command_line_has (line, "check");

  if (document == NULL)
    return fail (log,
                 checks                ? STATUS_NOT_LOADED
                 : environment != NULL ? STATUS_ERRORS
                                       : STATUS_UNEXPECTED,
                 error->message);
  graph = ladle_graph_new (document);
  variables = ladle_variables_new_for_document (environment, document, line->parameters);
  if (checks)
    return check (graph, variables);
  if (ladle_document_get_kind (document) == LADLE_DOCUMENT_JOB)
    return fail (log, STATUS_ERRORS, _ ("This file is a job, and running jobs is unsupported"));
  if (g_hash_table_contains (line->values, "preview"))
    return preview (graph, variables, line, log);
  return ladle_command_line_has (line, "listparam") ? (int) list_parameters (graph, line)
                                                    : execute (graph, variables, line, log);
}

static int
obey (const LadleCommandLine *line, LadleLog *log)
{
  const char *log_file = ladle_command_line_get (
      line, ladle_command_line_get (line, "logfile") != NULL ? "logfile" : "log");
  const char *unsupported = find_unsupported_option (line);
  g_autoptr (GError) error = NULL;
  g_autofree char *log_path = log_file != NULL ? ladle_location_to_path (log_file, &error) : NULL;

  if (error != NULL || (log_path != NULL && !ladle_console_open_file (log_path, &error)))
    return fail (log, STATUS_UNEXPECTED, error->message);
  if (unsupported != NULL)
    {
      ladle_log_write (log, LADLE_LOG_ERROR, SUBJECT, _ ("The option %s is unsupported"),
                       unsupported);
      return STATUS_NOT_LOADED;
    }
  if (ladle_command_line_get (line, "file") == NULL)
    return fail (log, STATUS_NOT_LOADED, _ ("No file is named; use -file=FILE"));
  return use_file (line, log);
}

int
main (int argc, char **argv)
{
  g_auto (LadleCommandLine) line = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleLog) log = NULL;
  gboolean is_gnu_version = argc == 2 && strcmp (argv[1], "--version") == 0;
  const char *level;

  ladle_process_init ();
  g_set_prgname ("ladle-pan");
  ladle_command_line_parse (&line, flags, argv, &error);
  level = ladle_command_line_get (&line, "level");
  log = ladle_console_log_new (ladle_log_level_from_name (level != NULL ? level : "Basic"),
                               ladle_command_line_get (&line, "preview") != NULL);
  if (error != NULL)
    return fail (log, STATUS_BAD_OPTION, error->message);

  if (argc == 1 || ladle_command_line_has (&line, "help"))
    {
      ladle_command_line_print_usage (flags);
      return argc == 1 ? STATUS_USAGE : STATUS_SUCCESS;
    }
  if (ladle_command_line_has (&line, "version"))
    {
      puts ("Ladle " PACKAGE_VERSION);
      if (argc == 2)
        return is_gnu_version ? STATUS_SUCCESS : STATUS_VERSION;
    }
  return obey (&line, log);
}
