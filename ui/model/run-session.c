/* A session as an object, and its runs. The main thread polls a run's counters and drains its log.
 */

#include "audit/audit.h"
#include "ui/model/editor-project.h"
#include "ui/model/run-options.h"
#include "ui/model/run-session-private.h"
#include "ui/widgets/properties.h"
#include "ui/widgets/task.h"

#define MOST_WAITING_LINES 2000
/* In a pause, the numbers change only until each step has reached a port. So after the first ticks
 * few are used. */
#define N_SETTLING_TICKS 5
#define TICKS_PER_PAUSED_POLL 20

G_DEFINE_FINAL_TYPE (LadleRunSession, ladle_run_session, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_RUNNING,
  PROP_PAUSED,
  PROP_DEBUGGING,
  PROP_RECORD,
  PROP_STOP,
  PROP_JOB_PAUSE,
  PROP_BREAKPOINTS,
  PROP_PAST_RUNS,
  N_PROPS
};

enum
{
  STARTING,
  STARTED,
  LOGGED,
  STOPPED_IN,
  N_SIGNALS
};

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

typedef struct
{
  LadleLogLevel level;
  const char *subject; /* interned */
  char lines[];
} Message;

void
ladle_run_session_publish (LadleRunSession *self)
{
  ladle_publish_pointer (self, properties[PROP_STOP], &self->published.stop,
                         ladle_run_session_get_stop (self, NULL));
  ladle_publish_pointer (self, properties[PROP_JOB_PAUSE], &self->published.pause, self->pause);
  ladle_publish_flag (self, properties[PROP_PAUSED], &self->published.is_paused, self->is_paused);
  ladle_publish_flag (self, properties[PROP_DEBUGGING], &self->published.is_debugging,
                      ladle_run_session_is_debugging (self));
  ladle_publish_flag (self, properties[PROP_RUNNING], &self->published.is_running,
                      ladle_run_session_is_running (self));
}

void
ladle_run_session_notify_record (LadleRunSession *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_RECORD]);
}

void
ladle_run_session_notify_breakpoints (LadleRunSession *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BREAKPOINTS]);
}

void
ladle_run_session_notify_past_runs (LadleRunSession *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PAST_RUNS]);
}

void
ladle_run_session_emit_stopped_in (LadleRunSession *self, const char *path)
{
  g_signal_emit (self, signals[STOPPED_IN], 0, path);
}

/* On a step's thread. An error is never dropped. */
static void
queue_line (LadleLogLevel level, const char *subject, const char *text, gpointer queue)
{
  int n_waiting = g_async_queue_length (queue);
  g_autofree char *lines = NULL;
  Message *message;

  if (level != LADLE_LOG_ERROR && n_waiting >= MOST_WAITING_LINES)
    {
      if (n_waiting > MOST_WAITING_LINES)
        return;
      text = _ ("Some lines came too fast and are left out");
    }
  lines = ladle_log_format (level, subject, text);
  message = g_malloc (sizeof *message + strlen (lines) + 1);
  message->level = level;
  message->subject = g_intern_string (subject);
  memcpy (message->lines, lines, strlen (lines) + 1);
  g_async_queue_push (queue, message);
}

void
ladle_run_session_poll (LadleRunSession *self)
{
  /* Only the lines that are there now, since steps may add them as fast as they are taken. */
  for (int n_lines = g_async_queue_length (self->log_lines); n_lines > 0; n_lines--)
    {
      g_autofree Message *message = g_async_queue_pop (self->log_lines);

      g_signal_emit (self, signals[LOGGED], 0, message->subject, message->level, message->lines);
    }
  if (self->run == NULL)
    return;
  ladle_run_record_update (self->record, ladle_run_get_metrics (self->run));
  g_array_unref (self->hop_metrics);
  self->hop_metrics = ladle_run_get_hop_metrics (self->run);
  ladle_run_session_notify_record (self);
}

static gboolean
on_tick (gpointer user_data)
{
  LadleRunSession *self = user_data;

  self->n_paused_ticks = self->is_paused ? self->n_paused_ticks + 1 : 0;
  if (self->n_paused_ticks < N_SETTLING_TICKS || self->n_paused_ticks % TICKS_PER_PAUSED_POLL == 0)
    ladle_run_session_poll (self);
  return G_SOURCE_CONTINUE;
}

LadleRun *
ladle_run_session_reset (LadleRunSession *self)
{
  self->sampler = NULL;
  self->is_paused = FALSE;
  self->is_dry = FALSE;
  ladle_run_record_free (self->record);
  self->record = ladle_run_record_new ();
  g_array_set_size (self->hop_metrics, 0);
  g_array_set_size (self->visits, 0);
  g_ptr_array_set_size (self->stops, 0);
  return g_steal_pointer (&self->run);
}

void
ladle_run_session_announce_start (LadleRunSession *self)
{
  ladle_editor_release_locks (self->editor);
  g_signal_emit (self, signals[STARTED], 0);
  ladle_run_session_notify_record (self);
  ladle_run_session_publish (self);
}

void
ladle_run_session_end (LadleRunSession *self, LadleRunOutcome outcome)
{
  g_autofree char *message = NULL;

  g_clear_handle_id (&self->poll_source, g_source_remove);
  self->record->outcome = outcome;
  self->is_paused = FALSE;
  ladle_run_session_poll (self);
  /* The times of a debugged run are those of its pauses, so they are not worth keeping. */
  if (self->monitor != NULL)
    ladle_run_session_poll_monitor (self);
  else if (self->debugger == NULL)
    ladle_run_session_remember_run (self);
  ladle_run_session_detach_debugger (self);
  ladle_run_session_publish (self);
  message = ladle_run_record_describe_end (self->record, self->visits);
  ladle_editor_tell (self->editor, message);
}

static void
on_run_ended (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleRunSession) self = user_data;

  ladle_run_session_end (self, ladle_run_execute_finish (result));
  ladle_hold_application (FALSE);
}

static void
start_transformation (LadleRunSession *self, LadleVariables *variables, LadleLog *log,
                      LadleRunFlags flags, LadlePlace goal)
{
  self->run = ladle_run_new (ladle_editor_get_graph (self->editor), variables, log);
  self->sampler = ladle_sampler_new (self->run);
  self->is_dry = (flags & LADLE_RUN_DRY) != 0;
  if (self->is_dry)
    ladle_run_set_dry (self->run);
  if (flags & LADLE_RUN_DEBUGGED)
    ladle_run_session_attach_debugger (self, goal);

  ladle_hold_application (TRUE);
  ladle_run_execute_async (self->run, on_run_ended, g_object_ref (self));
  ladle_run_session_announce_start (self);
}

static LadleLog *
make_log (LadleRunSession *self)
{
  g_autoptr (LadleSettings) options = ladle_run_session_dup_options (self);

  return ladle_log_new (ladle_run_options_get_level (options), queue_line,
                        g_async_queue_ref (self->log_lines), (GDestroyNotify) g_async_queue_unref);
}

static void
start (LadleRunSession *self, LadleRunFlags flags, LadlePlace goal)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self->editor);
  g_autoptr (LadleVariables) variables = ladle_run_session_dup_variables (self);
  g_autoptr (LadleLog) log = make_log (self);
  g_autoptr (LadleRun) last G_GNUC_UNUSED = NULL;

  g_signal_emit (self, signals[STARTING], 0, (flags & LADLE_RUN_DRY) != 0);
  ladle_run_session_leave_monitor (self);
  last = ladle_run_session_reset (self);
  self->poll_source = g_timeout_add (POLL_INTERVAL_MS, on_tick, self);
  if (ladle_editor_is_job (self->editor))
    ladle_run_session_start_job (self, variables, log, (flags & LADLE_RUN_DEBUGGED) != 0,
                                 goal.step);
  else
    start_transformation (self, variables, log, flags, goal);
}

void
ladle_run_session_start (LadleRunSession *self, LadleRunFlags flags, LadlePlace goal)
{
  g_autoptr (GError) error = NULL;

  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  ladle_editor_reload_project (self->editor);
  if (ladle_run_session_is_running (self))
    return;
  if (ladle_editor_check_project (self->editor, &error))
    start (self, flags, goal);
  else
    ladle_editor_tell (self->editor, error->message);
}

void
ladle_run_session_stop (LadleRunSession *self)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  if (!ladle_run_session_is_running (self))
    return;
  if (self->monitor != NULL)
    g_cancellable_cancel (ladle_monitor_get_cancellable (self->monitor));
  else
    ladle_run_stop (self->run);
}

void
ladle_run_session_stop_safely (LadleRunSession *self)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  if (!ladle_run_session_is_running (self) || self->run == NULL)
    return;
  ladle_run_stop_safely (self->run);
  if (self->is_paused)
    ladle_run_session_toggle_pause (self);
}

void
ladle_run_session_toggle_pause (LadleRunSession *self)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  gboolean pauses = !self->is_paused;

  if (ladle_editor_is_job (self->editor))
    ladle_run_session_command_job (self, pauses ? LADLE_JOB_PAUSE : LADLE_JOB_CONTINUE);
  else if (self->debugger != NULL)
    ladle_run_session_debug (self, pauses ? LADLE_DEBUG_PAUSE : LADLE_DEBUG_CONTINUE,
                             (LadlePlace){ 0 });
  else if (ladle_run_session_is_running (self))
    {
      self->is_paused = pauses;
      ladle_run_set_paused (self->run, pauses);
      ladle_run_session_publish (self);
    }
}

void
ladle_run_session_abandon (LadleRunSession *self)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  if (ladle_run_session_owns_run (self))
    {
      ladle_run_session_stop (self);
      return;
    }
  /* Only this session can resume a transformation that the job has called. */
  if (self->is_called && self->is_paused && !ladle_editor_is_job (self->editor))
    ladle_run_session_toggle_pause (self);
  ladle_run_session_leave_monitor (self);
  ladle_run_session_publish (self);
}

gboolean
ladle_run_session_is_running (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  return ladle_run_session_owns_run (self) || self->is_called;
}

gboolean
ladle_run_session_owns_run (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  return self->poll_source != 0;
}

gboolean
ladle_run_session_is_paused (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  return self->is_paused;
}

gboolean
ladle_run_session_is_dry (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  return self->is_dry;
}

const LadleRunRecord *
ladle_run_session_get_record (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->record;
}

const GArray *
ladle_run_session_get_hop_metrics (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->hop_metrics;
}

LadleSampler *
ladle_run_session_get_sampler (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->sampler;
}

LadleEditor *
ladle_run_session_get_editor (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->editor;
}

static void
ladle_run_session_finalize (GObject *object)
{
  LadleRunSession *self = LADLE_RUN_SESSION (object);

  g_clear_pointer (&self->sought, ladle_batch_unref);
  g_clear_pointer (&self->options, ladle_element_unref);
  g_ptr_array_unref (self->past_runs);
  g_ptr_array_unref (self->breakpoints);
  ladle_run_session_leave_monitor (self);
  g_array_unref (self->visits);
  g_ptr_array_unref (self->stops);
  g_async_queue_unref (self->log_lines);
  g_array_unref (self->hop_metrics);
  ladle_run_record_free (self->record);
  g_clear_pointer (&self->run, ladle_run_unref);
  g_object_unref (self->editor);
  G_OBJECT_CLASS (ladle_run_session_parent_class)->finalize (object);
}

static void
ladle_run_session_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  LadleRunSession *self = LADLE_RUN_SESSION (object);

  switch (id)
    {
    case PROP_RUNNING:
      g_value_set_boolean (value, ladle_run_session_is_running (self));
      break;
    case PROP_PAUSED:
      g_value_set_boolean (value, self->is_paused);
      break;
    case PROP_DEBUGGING:
      g_value_set_boolean (value, ladle_run_session_is_debugging (self));
      break;
    case PROP_RECORD:
      g_value_set_pointer (value, self->record);
      break;
    case PROP_STOP:
      g_value_set_pointer (value, (gpointer) ladle_run_session_get_stop (self, NULL));
      break;
    case PROP_JOB_PAUSE:
      g_value_set_pointer (value, self->pause);
      break;
    case PROP_BREAKPOINTS:
      g_value_set_boxed (value, self->breakpoints);
      break;
    case PROP_PAST_RUNS:
      g_value_set_boxed (value, self->past_runs);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ladle_run_session_class_init (LadleRunSessionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->finalize = ladle_run_session_finalize;
  object_class->get_property = ladle_run_session_get_property;

  properties[PROP_RUNNING] = ladle_param_spec_flag ("running");
  properties[PROP_PAUSED] = ladle_param_spec_flag ("paused");
  properties[PROP_DEBUGGING] = ladle_param_spec_flag ("debugging");
  properties[PROP_RECORD] = g_param_spec_pointer ("record", NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_STOP] = g_param_spec_pointer ("stop", NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_JOB_PAUSE] = g_param_spec_pointer ("job-pause", NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_BREAKPOINTS] = g_param_spec_boxed ("breakpoints", NULL, NULL, G_TYPE_PTR_ARRAY,
                                                     LADLE_PARAM_STATE);
  properties[PROP_PAST_RUNS] = g_param_spec_boxed ("past-runs", NULL, NULL, G_TYPE_PTR_ARRAY,
                                                   LADLE_PARAM_STATE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  signals[STARTING] = g_signal_new ("starting", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  signals[STARTED] = g_signal_new ("started", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 0);
  signals[LOGGED] = g_signal_new ("logged", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 3, G_TYPE_STRING, G_TYPE_INT, G_TYPE_STRING);
  signals[STOPPED_IN] = g_signal_new ("stopped-in", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                      G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ladle_run_session_init (LadleRunSession *self)
{
  self->record = ladle_run_record_new ();
  self->hop_metrics = g_array_new (FALSE, FALSE, sizeof (LadleHopMetrics));
  self->log_lines = g_async_queue_new_full (g_free);
  self->stops = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_stop_unref);
  self->visits = g_array_new (FALSE, FALSE, sizeof (LadleEntryVisit));
  self->breakpoints = ladle_element_array_new ();
  self->past_runs = ladle_element_array_new ();
}

LadleRunSession *
ladle_run_session_new (LadleEditor *editor)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  LadleRunSession *self = g_object_new (LADLE_TYPE_RUN_SESSION, NULL);

  self->editor = g_object_ref (editor);
  ladle_run_session_init_memory (self);
  return self;
}
