#include "config.h"

#include <glib/gi18n-lib.h>

#include "audit/audit.h"
#include "job/job-private.h"
#include "run/pause.h"

LadleVariables *
ladle_variables_new_for_call (const LadleFrame *frame, LadleVariables *caller,
                              LadleDocument *document, GHashTable *values, gboolean inherits)
{
  g_autoptr (LadleVariables)
      inherited = ladle_variables_copy (inherits ? caller : ladle_frame_get_environment (frame));
  g_autoptr (GHashTable) given = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_auto (GStrv) names = ladle_variables_list (inherited);
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *latest = ladle_variables_dup (caller, names[i]);

      if (inherits)
        g_hash_table_insert (given, names[i], g_steal_pointer (&latest));
      else if (latest != NULL)
        ladle_variables_set (inherited, names[i], latest);
    }
  for (g_hash_table_iter_init (&iter, values); g_hash_table_iter_next (&iter, &name, &value);)
    {
      ladle_variables_set (inherited, name, value);
      g_hash_table_insert (given, name, g_strdup (value));
    }
  return ladle_variables_new_for_document (inherited, document, given);
}

static void
stop_run (GCancellable *cancellable, gpointer run)
{
  ladle_run_stop (run);
}

static LadleJobResult *
execute_transformation (const LadleCall *self, const LadleJobResult *previous)
{
  g_autoptr (LadleRun) run = ladle_run_new (self->graph, self->variables, self->log);
  gulong handler = g_cancellable_connect (self->cancellable, G_CALLBACK (stop_run), run, NULL);

  ladle_run_set_caller (run, self->caller, previous);
  ladle_run_set_calling_step (run, self->step);
  ladle_run_set_arguments (run, self->arguments);
  if (self->monitor != NULL)
    ladle_monitor_watch_run (self->monitor, self->visit, run);
  ladle_run_begin_call (run);
  ladle_run_execute (run);
  ladle_run_end_call (run);
  if (self->visit != NULL)
    ladle_report_add_run (self->visit->report, run);
  g_cancellable_disconnect (self->cancellable, handler);
  return ladle_run_dup_result (run);
}

LadleJobResult *
ladle_call_execute (const LadleCall *self, const LadleJobResult *previous)
{
  const char *name = ladle_document_get_name (self->graph->document);
  LadleJobResult *refusal;
  guint depth = 0;

  for (const LadleFrame *frame = self->caller; frame != NULL; frame = frame->caller)
    depth += frame->graph != NULL;
  if (depth < LADLE_MAX_CALL_DEPTH && ladle_graph_is_job (self->graph))
    return ladle_job_execute (self, previous);
  if (depth < LADLE_MAX_CALL_DEPTH)
    return execute_transformation (self, previous);

  ladle_log_write (
      self->log, LADLE_LOG_ERROR, name != NULL ? name : "-",
      _ ("Files call each other more than %d deep. Does this one call itself without end?"),
      LADLE_MAX_CALL_DEPTH);
  refusal = ladle_job_result_new ();
  refusal->n_errors = 1;
  return refusal;
}
