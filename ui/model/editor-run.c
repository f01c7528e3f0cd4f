/* An editor's run. The main thread polls its counters and drains its log. */

#include "ui/model/editor-private.h"

#define POLL_INTERVAL_MS 100
#define MOST_WAITING_LINES 2000

/* On a step's thread. A first byte says whether it is an error, which is never dropped. */
static void
queue_line (LadleLogLevel level, const char *subject, const char *message, gpointer queue)
{
  int n_waiting = g_async_queue_length (queue);
  g_autofree char *lines = NULL;

  if (n_waiting > MOST_WAITING_LINES && level != LADLE_LOG_ERROR)
    return;
  lines = ladle_log_format (level, subject,
                            n_waiting == MOST_WAITING_LINES && level != LADLE_LOG_ERROR
                                ? _ ("Some lines came too fast and are left out")
                                : message);
  g_async_queue_push (queue, g_strconcat (level == LADLE_LOG_ERROR ? "!" : " ", lines, NULL));
}

static gboolean
poll_run (gpointer user_data)
{
  LadleEditor *self = user_data;

  for (int n_lines = g_async_queue_length (self->log_lines); n_lines > 0; n_lines--)
    {
      g_autofree char *line = g_async_queue_pop (self->log_lines);

      g_signal_emit_by_name (self, "logged", line + 1, *line == '!');
    }
  g_array_unref (self->metrics);
  self->metrics = ladle_run_get_metrics (self->run);
  g_signal_emit_by_name (self, "metrics-changed");
  return G_SOURCE_CONTINUE;
}

static void
on_run_ended (GObject *source, GAsyncResult *result, gpointer user_data)
{
  static const char *const outcomes[] = { N_ ("The run succeeded"), N_ ("The run was stopped"),
                                          N_ ("The run failed"), N_ ("The run could not start") };
  g_autoptr (LadleEditor) self = user_data;

  g_clear_handle_id (&self->poll_source, g_source_remove);
  poll_run (self);
  g_signal_emit_by_name (self, "state-changed");
  ladle_editor_tell (self, _ (outcomes[ladle_run_execute_finish (result)]));
}

static void
set_variable (gpointer name, gpointer value, gpointer variables)
{
  ladle_variables_set (variables, name, value);
}

void
ladle_editor_run (LadleEditor *self, GHashTable *parameters, GHashTable *variables,
                  LadleLogLevel level)
{
  g_autoptr (LadleVariables) outer = NULL;
  g_autoptr (LadleVariables) inner = NULL;
  g_autoptr (LadleLog) log = NULL;

  if (ladle_editor_is_running (self))
    return;
  outer = ladle_variables_copy (self->environment);
  g_hash_table_foreach (variables, set_variable, outer);
  inner = ladle_variables_new_for_document (outer, self->graph->document, parameters);
  log = ladle_log_new (level, queue_line, g_async_queue_ref (self->log_lines),
                       (GDestroyNotify) g_async_queue_unref);

  g_array_set_size (self->metrics, 0);
  g_clear_pointer (&self->run, ladle_run_unref);
  self->run = ladle_run_new (self->graph, inner, log);
  self->poll_source = g_timeout_add (POLL_INTERVAL_MS, poll_run, self);
  ladle_run_execute_async (self->run, on_run_ended, g_object_ref (self));
  g_signal_emit_by_name (self, "run-started");
  g_signal_emit_by_name (self, "metrics-changed");
  g_signal_emit_by_name (self, "state-changed");
}

void
ladle_editor_stop (LadleEditor *self)
{
  if (ladle_editor_is_running (self))
    ladle_run_stop (self->run);
}

gboolean
ladle_editor_is_running (LadleEditor *self)
{
  return self->poll_source != 0;
}

GArray *
ladle_editor_get_metrics (LadleEditor *self)
{
  return self->metrics;
}
