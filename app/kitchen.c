/* ladle-kitchen: runs or checks a job without a display, in place of Kettle's Kitchen. */

#include "config.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "job/call.h"
#include "program.h"

#define SUBJECT "Kitchen"

static const LadleFlag flags[] = {
  { "file", "FILE", N_ ("The job to run") },
  { "param", "NAME=VALUE", N_ ("Sets a parameter that the file declares") },
  { "level", "LEVEL", "Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel" },
  { "logfile", "FILE", N_ ("Appends the log to this file too") },
  { "initialDir", "FOLDER", N_ ("Where a relative -file starts") },
  { "check", NULL, N_ ("Lists the problems of a transformation or job, and runs nothing") },
  { "recursive", NULL, N_ ("Makes -check look at the files that it calls too") },
  { "listparam", NULL, N_ ("Lists the parameters, and runs nothing") },
  { "version", NULL, N_ ("Shows the version") },
  { "help", NULL, N_ ("Shows this text") },
  { "log", "FILE" },
  { "norep" },
  { "maxloglines", "N" },
  { "maxlogtimeout", "N" },
  { "uuid", "ID" },
  { "rep", "NAME" },
  { "user", "NAME" },
  { "pass", "PASSWORD" },
  { "trustuser", "NAME" },
  { "dir", "FOLDER" },
  { "job", "NAME" },
  { "listdir" },
  { "listjobs" },
  { "listrep" },
  { "export", "FILE" },
  { "custom", "NAME=VALUE" },
  { "zip", "DATA" },
  { 0 },
};

static LadleStatus
fail (LadleLog *log, LadleStatus status, const char *message)
{
  ladle_log_write (log, LADLE_LOG_ERROR, SUBJECT, "%s", message);
  return status;
}

/* Checks @graph and each file that it calls and that is not yet in @seen. */
static gboolean
check_all (LadleGraph *graph, LadleVariables *variables, GHashTable *seen, guint depth)
{
  GFile *file = ladle_document_get_file (graph->document);
  gboolean is_sound;

  if (depth >= LADLE_MAX_CALL_DEPTH || !g_hash_table_add (seen, g_file_get_path (file)))
    return TRUE;
  is_sound = ladle_program_check (graph, variables) == STATUS_SUCCESS;
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LadleNode *node = graph->nodes->pdata[i];
      g_autoptr (LadleSettings) settings = NULL;
      g_autoptr (LadleGraph) called = NULL;
      g_autoptr (LadleVariables) inner = NULL;
      g_autoptr (GError) error = NULL;

      if (node->descriptor == NULL || !ladle_node_is_active (node)
          || !(node->descriptor->flags & (LADLE_STEP_CALLS_JOB | LADLE_STEP_CALLS_TRANSFORMATION)))
        continue;
      settings = ladle_settings_new (node->descriptor->options, node->element, variables);
      called = ladle_reference_load (settings,
                                     (node->descriptor->flags & LADLE_STEP_CALLS_JOB)
                                         ? LADLE_DOCUMENT_JOB
                                         : LADLE_DOCUMENT_TRANSFORMATION,
                                     NULL, &error);
      if (called == NULL)
        {
          g_print ("%s:%u: error: %s: %s\n", g_file_peek_path (file),
                   ladle_element_get_line (node->element), node->name, error->message);
          is_sound = FALSE;
          continue;
        }
      inner = ladle_variables_new_for_document (variables, called->document, NULL);
      is_sound &= check_all (called, inner, seen, depth + 1);
    }
  return is_sound;
}

static gboolean
on_signal (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

static void
execute_in_thread (GTask *task, gpointer source, gpointer call, GCancellable *cancellable)
{
  g_autoptr (LadleJobResult) nothing = ladle_job_result_new ();
  g_autoptr (LadleJobResult) result = ladle_call_execute (call, nothing);

  g_task_return_boolean (task, result->succeeded);
}

static LadleStatus
execute (LadleCall *call)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);
  gint64 start_time = g_get_monotonic_time ();
  guint sources[] = { g_unix_signal_add (SIGINT, on_signal, cancellable),
                      g_unix_signal_add (SIGTERM, on_signal, cancellable) };

  /* A reader of the log that goes away must not end the run half way. */
  signal (SIGPIPE, SIG_IGN);
  ladle_log_write (call->log, LADLE_LOG_MINIMAL, SUBJECT, "%s", _ ("Start of run."));
  call->cancellable = cancellable;
  g_task_set_task_data (task, call, NULL);
  g_task_run_in_thread (task, execute_in_thread);
  while (!g_task_get_completed (task))
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
  ladle_log_write (call->log, LADLE_LOG_MINIMAL, SUBJECT,
                   _ ("Processing ended after %.2f seconds."),
                   (double) (g_get_monotonic_time () - start_time) / G_USEC_PER_SEC);
  if (g_cancellable_is_cancelled (cancellable))
    return fail (call->log, STATUS_ERRORS, _ ("A signal stopped the run"));
  return g_task_propagate_boolean (task, NULL) ? STATUS_SUCCESS : STATUS_ERRORS;
}

static int
use_file (const LadleCommandLine *line, LadleLog *log)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleVariables) environment = ladle_variables_load_environment (&error);
  g_autoptr (LadleDocument) document = environment != NULL ? ladle_program_load (line, &error)
                                                           : NULL;
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (LadleVariables) variables = NULL;
  g_autoptr (LadleGraph) graph = NULL;

  if (document == NULL)
    return fail (log, environment != NULL ? STATUS_NOT_LOADED : STATUS_UNEXPECTED, error->message);
  graph = ladle_graph_new (document);
  variables = ladle_variables_new_for_document (environment, document, line->parameters);
  if (ladle_command_line_has (line, "check") && ladle_command_line_has (line, "recursive"))
    return check_all (graph, variables, seen, 0) ? STATUS_SUCCESS : STATUS_ERRORS;
  if (ladle_command_line_has (line, "check"))
    return ladle_program_check (graph, variables);
  if (ladle_document_get_kind (document) != LADLE_DOCUMENT_JOB)
    return fail (log, STATUS_NOT_LOADED,
                 _ ("This file is a transformation; run it with ladle-pan"));
  if (ladle_command_line_has (line, "listparam"))
    return ladle_program_list_parameters (graph, line);
  return execute (&(LadleCall){ graph, variables, line->parameters,
                                &(LadleFrame){ .variables = environment },
                                (const char *const *) line->arguments->pdata, log });
}

int
main (int argc, char **argv)
{
  static const char *const unsupported[] = { "rep",    "listdir", "listjobs", "listrep",
                                             "export", "zip",     NULL };
  static const LadleProgram kitchen = {
    "ladle-kitchen", SUBJECT, flags, unsupported, TRUE, use_file
  };

  return ladle_program_main (&kitchen, argc, argv);
}
