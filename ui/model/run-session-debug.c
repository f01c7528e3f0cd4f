/* The debugger of a transformation's run, and the stops that it has seen. */

#include "ui/model/editor-project.h"
#include "ui/model/run-session-private.h"

#define MOST_STOPS 200

/* Those that have started a debugger, and have not ended. */
static GSList *debugging_sessions;

/* A stop on its way to the main thread. */
typedef struct
{
  LadleRunSession *session;
  LadleRun *run;
  LadleStop *stop;
} Arrival;

void
ladle_run_session_add_stop (LadleRunSession *self, LadleStop *stop)
{
  if (self->stops->len == MOST_STOPS)
    g_ptr_array_remove_index (self->stops, 0);
  g_ptr_array_add (self->stops, ladle_stop_ref (stop));
  self->n_later_stops = 0;
  self->is_paused = TRUE;
  ladle_run_session_poll (self);
  ladle_run_session_publish (self);
}

static void
on_arrived (gpointer data)
{
  g_autofree Arrival *arrival = data;
  g_autoptr (LadleRunSession) self = arrival->session;
  g_autoptr (LadleRun) run = arrival->run;
  g_autoptr (LadleStop) stop = arrival->stop;

  /* The run may have been stopped meanwhile, and even another started. */
  if (run == self->run && self->debugger != NULL)
    ladle_run_session_add_stop (self, stop);
}

/* On a step's thread, while the run keeps the session and itself in place. */
static void
on_stopped (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  LadleRunSession *self = user_data;
  Arrival arrival = {
    .session = g_object_ref (self),
    .run = ladle_run_ref (self->run),
    .stop = ladle_stop_ref (stop),
  };

  g_idle_add_once (on_arrived, g_memdup2 (&arrival, sizeof arrival));
}

gboolean
ladle_run_session_has_breakpoints (LadleRunSession *self)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      LadlePlace place = ladle_breakpoint_get_place (self->breakpoints->pdata[i]);

      if (ladle_graph_find_node (ladle_editor_get_graph (self->editor), place.step) != NULL)
        return TRUE;
    }
  return FALSE;
}

void
ladle_run_session_attach_debugger (LadleRunSession *self, LadlePlace goal)
{
  /* With nowhere else to stop, it stops at the first row. */
  LadleDebugCommand command = LADLE_DEBUG_PAUSE;

  if (goal.step != NULL)
    command = LADLE_DEBUG_RUN_TO;
  else if (ladle_run_session_has_breakpoints (self))
    command = LADLE_DEBUG_CONTINUE;
  self->debugger = ladle_debugger_new (self->run, on_stopped, self, NULL);
  ladle_debugger_set_breakpoints_func (self->debugger, ladle_read_stored_breakpoints);
  ladle_debugger_set_breakpoints (self->debugger, self->breakpoints);
  if (goal.step != NULL && self->sought != NULL)
    ladle_debugger_seek (self->debugger, goal, self->sought);
  else
    ladle_debugger_command (self->debugger, command, goal);
  debugging_sessions = g_slist_prepend (debugging_sessions, self);
}

void
ladle_run_session_detach_debugger (LadleRunSession *self)
{
  debugging_sessions = g_slist_remove (debugging_sessions, self);
  self->debugger = NULL;
}

void
ladle_run_session_send_breakpoints (LadleRunSession *self)
{
  const char *path = ladle_document_get_interned_path (ladle_editor_get_document (self->editor));

  if (self->debugger != NULL)
    ladle_debugger_set_breakpoints (self->debugger, self->breakpoints);
  for (const GSList *each = debugging_sessions; each != NULL; each = each->next)
    ladle_debugger_set_called_breakpoints (((LadleRunSession *) each->data)->debugger, path,
                                           self->breakpoints);
}

void
ladle_run_session_set_sought (LadleRunSession *self, LadleBatch *row)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  g_clear_pointer (&self->sought, ladle_batch_unref);
  if (row != NULL)
    self->sought = ladle_batch_ref (row);
}

gboolean
ladle_run_session_is_debugging (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  if (!ladle_editor_is_job (self->editor))
    return self->debugger != NULL;
  if (!ladle_run_session_is_running (self) || self->monitor == NULL)
    return FALSE;
  return ladle_monitor_debugs (self->monitor);
}

const LadleStop *
ladle_run_session_get_stop (LadleRunSession *self, guint *n_later)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  if (n_later != NULL)
    *n_later = self->n_later_stops;
  if (self->n_later_stops >= self->stops->len)
    return NULL;
  return self->stops->pdata[self->stops->len - 1 - self->n_later_stops];
}

gboolean
ladle_run_session_walk_stops (LadleRunSession *self, int direction)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  int n_later = (int) self->n_later_stops - direction;

  if (n_later < 0 || n_later >= (int) self->stops->len)
    return FALSE;
  self->n_later_stops = n_later;
  ladle_run_session_publish (self);
  return TRUE;
}

gboolean
ladle_run_session_can_edit (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  const LadleStop *stop = ladle_run_session_get_stop (self, NULL);

  if (self->debugger == NULL || !self->is_paused || self->n_later_stops > 0)
    return FALSE;
  return stop != NULL && stop->is_editable;
}

gboolean
ladle_run_session_edit (LadleRunSession *self, const char *field, const char *text, GError **error)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), FALSE);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self->editor);
  g_autoptr (LadleStop) edited = NULL;

  if (!ladle_run_session_can_edit (self))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("This row cannot be edited here"));
  edited = ladle_debugger_edit (self->debugger, ladle_run_session_get_stop (self, NULL), field,
                                text, error);
  if (edited != NULL)
    ladle_run_session_add_stop (self, edited);
  return edited != NULL;
}

void
ladle_run_session_debug (LadleRunSession *self, LadleDebugCommand command, LadlePlace place)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  if (self->debugger == NULL)
    return;
  /* While it runs, there is no row to follow. */
  if (command == LADLE_DEBUG_FOLLOW && !self->is_paused)
    return;
  ladle_debugger_command (self->debugger, command, place);
  /* A pause that is asked for begins only with the next stop. */
  if (command != LADLE_DEBUG_PAUSE)
    self->is_paused = FALSE;
  self->n_later_stops = 0;
  ladle_run_session_publish (self);
}
