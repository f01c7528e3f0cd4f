/* Holds a run's steps at their ports. */

#include "run/run-private.h"

void
ladle_run_rouse (LadleRun *self)
{
  for (guint i = 0; self->wired && i < self->steps->len; i++)
    g_cond_signal (&((LadleStep *) self->steps->pdata[i])->wake);
}

void
ladle_run_set_paused (LadleRun *self, gboolean paused)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->paused = paused;
  ladle_run_rouse (self);
}

gboolean
ladle_step_doze (LadleStep *self)
{
  if (g_cancellable_is_cancelled (self->cancellable) || self->run->ending == LADLE_ENDING_STOPPED)
    return FALSE;
  ladle_step_begin_idling (self, LADLE_IDLE_PAUSED);
  g_cond_wait (&self->wake, &self->run->lock);
  ladle_step_end_idling (self);
  return TRUE;
}

gboolean
ladle_step_hold (LadleStep *self, GError **error)
{
  if (G_UNLIKELY (self->run->paused))
    {
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->run->lock);

      while (self->run->paused && ladle_step_doze (self))
        continue;
    }
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
