/* A session that runs a job, or that shows a file which a running job calls. Both poll the job's
 * monitor. */

#include "job/call.h"
#include "ui/model/run-session-private.h"
#include "ui/widgets/task.h"

typedef struct
{
  LadleCall call;
  LadleFrame process;
} Job;

static const char *
get_path (LadleRunSession *self)
{
  return ladle_document_get_interned_path (ladle_editor_get_document (self->editor));
}

static void
share_breakpoints (LadleRunSession *self)
{
  ladle_monitor_set_breakpoints (self->monitor, get_path (self), self->breakpoints);
}

/* The canvas shows the latest visit of an entry as it shows a step. */
static LadleStepMetrics
measure_visit (const LadleEntryVisit *visit)
{
  static const LadleStepState states[] = {
    [LADLE_VISIT_RUNNING] = LADLE_STEP_RUNNING,
    [LADLE_VISIT_TRUE] = LADLE_STEP_FINISHED,
    [LADLE_VISIT_FALSE] = LADLE_STEP_FAILED,
  };

  return (LadleStepMetrics){
    .step = visit->entry,
    .state = states[visit->state],
    .microseconds = ladle_entry_visit_get_duration (visit),
  };
}

static void
poll_entries (LadleRunSession *self)
{
  g_autoptr (GArray) latest = ladle_monitor_list_latest (self->monitor, get_path (self));
  /* Pauses are told apart by their addresses, so this one is kept until the next is published. */
  g_autoptr (LadleJobPause) before G_GNUC_UNUSED = self->pause;

  self->pause = ladle_monitor_dup_pause (self->monitor);
  self->is_paused = self->pause != NULL;
  self->is_called = self->pause != NULL && self->pause->file == get_path (self);
  g_array_unref (self->visits);
  self->visits = ladle_monitor_list_visits (self->monitor);
  g_array_set_size (self->record->metrics, 0);
  for (guint i = 0; i < latest->len; i++)
    {
      LadleStepMetrics metrics = measure_visit (&g_array_index (latest, LadleEntryVisit, i));

      if (metrics.state == LADLE_STEP_RUNNING)
        self->is_called = TRUE;
      g_array_append_val (self->record->metrics, metrics);
    }
  ladle_run_session_notify_record (self);
  ladle_run_session_publish (self);
}

static void
show_called_run (LadleRunSession *self, const LadleCalledRun *called)
{
  g_autoptr (LadleRun) last G_GNUC_UNUSED = ladle_run_session_reset (self);

  self->run = ladle_run_ref (called->run);
  self->sampler = called->sampler;
  self->debugger = called->debugger;
  self->is_called = TRUE;
  ladle_run_session_announce_start (self);
}

/* An edit adds a stop that the monitor does not know of. */
static gboolean
has_seen (LadleRunSession *self, const LadleStop *stop)
{
  return g_ptr_array_find (self->stops, stop, NULL);
}

static void
poll_called_run (LadleRunSession *self)
{
  g_auto (LadleCalledRun) called = ladle_monitor_dup_run (self->monitor, get_path (self));

  if (called.run == NULL)
    return;
  if (called.run != self->run)
    show_called_run (self, &called);
  /* Its end has been shown already. */
  if (!self->is_called)
    return;
  ladle_run_session_poll (self);
  if (called.stop != NULL && !has_seen (self, called.stop))
    ladle_run_session_add_stop (self, called.stop);
  if (!called.has_ended)
    return;
  self->is_called = FALSE;
  self->is_paused = FALSE;
  self->debugger = NULL;
  self->record->outcome = called.outcome;
  ladle_run_session_publish (self);
}

void
ladle_run_session_poll_monitor (LadleRunSession *self)
{
  share_breakpoints (self);
  if (ladle_editor_is_job (self->editor))
    poll_entries (self);
  else
    poll_called_run (self);
}

static gboolean
on_tick (gpointer user_data)
{
  LadleRunSession *self = user_data;
  const char *stopped_in = NULL;

  /* The monitor tells this only once, so it is left to the session that runs the job. */
  if (ladle_run_session_owns_run (self))
    stopped_in = ladle_monitor_take_news (self->monitor);
  ladle_run_session_poll_monitor (self);
  if (stopped_in != NULL)
    ladle_run_session_emit_stopped_in (self, stopped_in);
  if (!ladle_monitor_has_ended (self->monitor))
    return G_SOURCE_CONTINUE;
  self->monitor_source = 0;
  return G_SOURCE_REMOVE;
}

void
ladle_run_session_leave_monitor (LadleRunSession *self)
{
  g_clear_handle_id (&self->monitor_source, g_source_remove);
  g_clear_pointer (&self->monitor, ladle_monitor_unref);
  g_clear_pointer (&self->pause, ladle_job_pause_unref);
  self->is_called = FALSE;
}

static void
join_monitor (LadleRunSession *self, LadleMonitor *monitor)
{
  ladle_run_session_leave_monitor (self);
  self->monitor = ladle_monitor_ref (monitor);
  self->monitor_source = g_timeout_add (POLL_INTERVAL_MS, on_tick, self);
  share_breakpoints (self);
}

void
ladle_run_session_follow (LadleRunSession *self, LadleRunSession *leader)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));
  g_return_if_fail (LADLE_IS_RUN_SESSION (leader));

  gboolean leader_runs_job = ladle_run_session_owns_run (leader) && leader->monitor != NULL;

  if (!leader_runs_job || self->monitor == leader->monitor)
    return;
  /* A job can call only a file that has been saved. */
  if (ladle_run_session_is_running (self) || ladle_editor_get_file (self->editor) == NULL)
    return;
  join_monitor (self, leader->monitor);
  ladle_run_session_poll_monitor (self);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  ladle_graph_unref (job->call.graph);
  ladle_variables_unref (job->call.variables);
  g_hash_table_unref (job->call.parameters);
  ladle_log_unref (job->call.log);
  ladle_monitor_unref (job->call.monitor);
  ladle_variables_unref (job->process.variables);
  g_free (job);
}

static void
execute_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  g_autoptr (LadleJobResult) nothing = ladle_job_result_new ();
  g_autoptr (LadleJobResult) result = ladle_call_execute (&job->call, nothing);

  if (result->succeeded)
    g_task_return_int (task, LADLE_RUN_SUCCEEDED);
  else if (g_cancellable_is_cancelled (job->call.cancellable))
    g_task_return_int (task, LADLE_RUN_STOPPED);
  else
    g_task_return_int (task, LADLE_RUN_FAILED);
}

static void
on_job_ended (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleRunSession) self = user_data;

  ladle_monitor_end (self->monitor);
  ladle_run_session_end (self, (LadleRunOutcome) g_task_propagate_int (G_TASK (result), NULL));
}

static GHashTable *
list_parameters (const LadleGraph *graph, LadleVariables *variables)
{
  g_autoptr (GPtrArray) declared = ladle_document_list_parameters (graph->document);
  GHashTable *values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < declared->len; i++)
    {
      const char *name = ladle_element_get_text (declared->pdata[i], "name");
      const char *fallback = ladle_element_get_text (declared->pdata[i], "default_value");
      g_autofree char *value = name != NULL ? ladle_variables_dup (variables, name) : NULL;

      /* A default is not passed down, as in Kitchen. */
      if (value != NULL && g_strcmp0 (value, fallback) != 0)
        g_hash_table_insert (values, (gpointer) name, g_steal_pointer (&value));
    }
  return values;
}

void
ladle_run_session_start_job (LadleRunSession *self, LadleVariables *variables, LadleLog *log,
                             gboolean debugs, const char *goal)
{
  static const char *const no_arguments[] = { NULL };
  LadleGraph *graph = ladle_editor_get_graph (self->editor);
  LadleMonitor *monitor = ladle_monitor_new (debugs);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_job_ended, g_object_ref (self));
  Job *job = g_new (Job, 1);

  job->process = (LadleFrame){
    .variables = ladle_variables_copy (ladle_editor_get_environment (self->editor)),
  };
  job->call = (LadleCall){
    .graph = ladle_graph_ref (graph),
    .variables = ladle_variables_ref (variables),
    .parameters = list_parameters (graph, variables),
    .caller = &job->process,
    .arguments = no_arguments,
    .log = ladle_log_ref (log),
    .cancellable = ladle_monitor_get_cancellable (monitor),
    .monitor = monitor,
  };
  join_monitor (self, monitor);
  if (goal != NULL)
    ladle_monitor_run_to (monitor, get_path (self), goal);
  else if (debugs && !ladle_run_session_has_breakpoints (self))
    ladle_monitor_command (monitor, LADLE_JOB_PAUSE);
  /* The other open files give their breakpoints when they hear of it, so the job starts after. */
  ladle_run_session_announce_start (self);
  g_task_set_task_data (task, job, free_job);
  ladle_task_run_to_end (task, execute_in_thread);
}

const GArray *
ladle_run_session_get_visits (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->visits;
}

const LadleJobPause *
ladle_run_session_get_job_pause (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->pause;
}

void
ladle_run_session_command_job (LadleRunSession *self, LadleJobCommand command)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  if (self->monitor == NULL)
    return;
  share_breakpoints (self);
  ladle_monitor_command (self->monitor, command);
  ladle_run_session_poll_monitor (self);
}

void
ladle_run_session_run_job_to (LadleRunSession *self, const char *entry)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));
  g_return_if_fail (self->monitor != NULL);

  ladle_monitor_run_to (self->monitor, get_path (self), entry);
  ladle_run_session_poll_monitor (self);
}
