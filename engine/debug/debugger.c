/* The debugger's orders, and stopping and resuming the run. */

#include "debug/debugger-private.h"

static void
set_mark (LadleMark *mark, LadleMark value)
{
  g_autoptr (LadleOrigin) old G_GNUC_UNUSED = mark->origin;

  *mark = (LadleMark){ value.origin != NULL ? ladle_origin_ref (value.origin) : NULL, value.row };
}

void
ladle_orders_clear (LadleOrders *self)
{
  set_mark (&self->followed, (LadleMark){ NULL });
  g_clear_pointer (&self->breakpoints, g_ptr_array_unref);
}

static void
free_debugger (gpointer data)
{
  LadleDebugger *self = data;

  ladle_orders_clear (&self->orders);
  set_mark (&self->current, (LadleMark){ NULL });
  if (self->destroy != NULL)
    self->destroy (self->user_data);
  g_free (self);
}

LadleDebugger *
ladle_debugger_new (LadleRun *run, LadleStopFunc stopped, gpointer user_data,
                    GDestroyNotify destroy)
{
  static const LadleProbe owner = { .free = free_debugger };
  LadleDebugger *self = g_memdup2 (
      &(LadleDebugger){
          run, stopped, user_data, destroy, { 1, .breakpoints = g_ptr_array_new () } },
      sizeof *self);

  run->gate = &ladle_debugger_gate;
  run->gate_data = self;
  ladle_run_add_probe (run, &owner, self);
  return self;
}

void
ladle_debugger_get_orders (LadleDebugger *self, LadleOrders *orders)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  if (orders->serial == self->orders.serial)
    return;
  ladle_orders_clear (orders);
  *orders = (LadleOrders){ self->orders.serial, self->orders.command, self->orders.place,
                           .breakpoints = g_ptr_array_ref (self->orders.breakpoints) };
  set_mark (&orders->followed, self->orders.followed);
}

void
ladle_debugger_set_breakpoints (LadleDebugger *self, const GPtrArray *breakpoints)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  g_ptr_array_unref (self->orders.breakpoints);
  self->orders.breakpoints = ladle_element_array_new ();
  for (guint i = 0; i < breakpoints->len; i++)
    g_ptr_array_add (self->orders.breakpoints, ladle_element_ref (breakpoints->pdata[i]));
  self->orders.serial++;
}

void
ladle_debugger_command (LadleDebugger *self, LadleDebugCommand command, LadlePlace place)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  if (command == LADLE_DEBUG_PAUSE && self->run->paused)
    return;
  self->orders.serial++;
  self->orders.place = command == LADLE_DEBUG_RUN_TO ? (LadlePlace){ g_intern_string (place.step),
                                                                     g_intern_string (place.to) }
                                                     : (LadlePlace){ NULL };
  self->orders.command = command == LADLE_DEBUG_PAUSE
                                 || (command == LADLE_DEBUG_FOLLOW && self->current.origin == NULL)
                             ? LADLE_DEBUG_RUN_TO
                             : command;
  set_mark (&self->orders.followed,
            command == LADLE_DEBUG_FOLLOW ? self->current : (LadleMark){ NULL });
  set_mark (&self->current, (LadleMark){ NULL });
  self->is_stuck = FALSE;
  self->run->paused = FALSE;
  ladle_run_rouse (self->run);
}

void
ladle_debugger_notice_idleness (gpointer data)
{
  LadleDebugger *self = data;
  guint n_idle = self->n_parked;

  for (guint i = 0; self->n_parked > 0 && i < self->run->steps->len; i++)
    n_idle += ladle_step_is_blocked (self->run->steps->pdata[i]);
  if (self->n_parked == 0 || n_idle < self->run->steps->len)
    return;
  self->is_stuck = TRUE;
  ladle_run_rouse (self->run);
}

void
ladle_debugger_park (LadleDebugger *self, LadleStep *step)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

  self->n_parked++;
  do
    if (self->orders.command == LADLE_DEBUG_FOLLOW && !self->run->paused)
      ladle_debugger_notice_idleness (self);
  while ((self->run->paused || (self->orders.command == LADLE_DEBUG_FOLLOW && !self->is_stuck))
         && ladle_step_doze (step));
  self->n_parked--;
}

gboolean
ladle_debugger_stop (LadleDebugger *self, LadleStep *step, guint serial, LadleStop *stop,
                     LadleMark mark)
{
  g_autoptr (LadleStop) owned = stop;
  gboolean is_over;
  gboolean holds;

  g_mutex_lock (&self->run->lock);
  while (self->run->paused && ladle_step_doze (step))
    continue;
  is_over = self->run->ending == LADLE_ENDING_STOPPED;
  holds = (serial == 0 || serial == self->orders.serial) && !is_over
          && !g_cancellable_is_cancelled (step->cancellable);
  if (holds)
    {
      self->run->paused = TRUE;
      ladle_run_rouse (self->run);
      set_mark (&self->current, mark);
    }
  g_mutex_unlock (&self->run->lock);
  /* After Stop, rejected rows pass every breakpoint on their way to being stored. */
  if (!holds)
    return is_over;
  self->stopped (self, owned, self->user_data);

  g_mutex_lock (&self->run->lock);
  while (self->run->paused && ladle_step_doze (step))
    continue;
  g_mutex_unlock (&self->run->lock);
  return TRUE;
}
