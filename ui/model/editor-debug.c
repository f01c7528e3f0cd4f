/* An editor's debug session, and the stops that it has seen. */

#include "ui/model/editor-private.h"

#define MOST_STOPS 200

typedef struct
{
  LadleEditor *editor;
  LadleRun *run;
  LadleStop *stop;
} Arrival;

static void
announce (LadleEditor *self)
{
  g_signal_emit_by_name (self, "stop-changed");
  g_signal_emit_by_name (self, "marks-changed");
  g_signal_emit_by_name (self, "state-changed");
}

void
ladle_editor_show_stop (LadleEditor *self, LadleStop *stop)
{
  if (self->stops->len == MOST_STOPS)
    g_ptr_array_remove_index (self->stops, 0);
  g_ptr_array_add (self->stops, ladle_stop_ref (stop));
  self->n_later_stops = 0;
  self->is_paused = TRUE;
  ladle_editor_poll_run (self);
  announce (self);
}

static void
show_stop (gpointer data)
{
  g_autofree Arrival *arrival = data;
  g_autoptr (LadleEditor) self = arrival->editor;
  g_autoptr (LadleRun) run = arrival->run;
  g_autoptr (LadleStop) stop = arrival->stop;

  if (run == self->run && self->debugger != NULL)
    ladle_editor_show_stop (self, stop);
}

/* On a step's thread, while the run keeps the editor and itself in place. */
static void
on_stopped (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  LadleEditor *self = user_data;

  g_idle_add_once (show_stop, g_memdup2 (&(Arrival){ g_object_ref (self), ladle_run_ref (self->run),
                                                     ladle_stop_ref (stop) },
                                         sizeof (Arrival)));
}

gboolean
ladle_editor_has_breakpoints (LadleEditor *self)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    if (ladle_graph_find_node (self->graph,
                               ladle_breakpoint_get_place (self->breakpoints->pdata[i]).step)
        != NULL)
      return TRUE;
  return FALSE;
}

void
ladle_editor_begin_debugging (LadleEditor *self, LadlePlace goal)
{
  self->debugger = ladle_debugger_new (self->run, on_stopped, self, NULL);
  ladle_debugger_set_breakpoints (self->debugger, self->breakpoints);
  ladle_debugger_command (self->debugger,
                          goal.step != NULL                     ? LADLE_DEBUG_RUN_TO
                          : ladle_editor_has_breakpoints (self) ? LADLE_DEBUG_CONTINUE
                                                                : LADLE_DEBUG_PAUSE,
                          goal);
}

void
ladle_editor_end_debugging (LadleEditor *self)
{
  if (g_steal_pointer (&self->debugger) != NULL)
    announce (self);
}

gboolean
ladle_editor_is_debugging (LadleEditor *self)
{
  if (ladle_editor_is_job (self))
    return ladle_editor_is_running (self) && self->monitor != NULL
           && ladle_monitor_debugs (self->monitor);
  return self->debugger != NULL;
}

const LadleStop *
ladle_editor_get_stop (LadleEditor *self, guint *n_later)
{
  if (n_later != NULL)
    *n_later = self->n_later_stops;
  return self->n_later_stops < self->stops->len
             ? self->stops->pdata[self->stops->len - 1 - self->n_later_stops]
             : NULL;
}

gboolean
ladle_editor_walk_stops (LadleEditor *self, int direction)
{
  guint n_later = self->n_later_stops - (guint) direction;

  if (n_later >= self->stops->len)
    return FALSE;
  self->n_later_stops = n_later;
  announce (self);
  return TRUE;
}

void
ladle_editor_debug (LadleEditor *self, LadleDebugCommand command, LadlePlace place)
{
  if (self->debugger == NULL || (!self->is_paused && command == LADLE_DEBUG_FOLLOW))
    return;
  ladle_debugger_command (self->debugger, command, place);
  self->is_paused &= command == LADLE_DEBUG_PAUSE;
  self->n_later_stops = 0;
  announce (self);
}
