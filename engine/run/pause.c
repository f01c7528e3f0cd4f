#include "run/run-private.h"

void
ladle_run_note_held (LadleRun *self, gboolean is_held)
{
  self->paused = is_held;
}

void
ladle_step_note_held (LadleStep *self, gboolean is_held)
{
  if (is_held)
    ladle_step_begin_idling (self, LADLE_IDLE_PAUSED);
  else
    ladle_step_end_idling (self);
}

guint
ladle_run_count_unblocked (LadleRun *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint count = 0;

  if (self->n_running == 0)
    return 1;
  for (guint i = 0; i < self->steps->len; i++)
    if (!ladle_step_is_blocked (self->steps->pdata[i]))
      count++;
  return count;
}

void
ladle_run_begin_call (LadleRun *self)
{
  if (self->frame.step != NULL && !ladle_run_has_holder (self))
    ladle_run_tell_holder (self->frame.step->run, calling, self->frame.step, self);
}

void
ladle_run_end_call (LadleRun *self)
{
  ladle_run_tell_holder (self, returned);
}

void
ladle_step_stand_aside (LadleStep *self, gboolean waits)
{
  ladle_run_tell_holder (self->run, aside, waits);
}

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

static void
doze_while_paused (LadleStep *self)
{
  LadleRun *run = self->run;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&run->lock);

  while (run->paused && run->ending != LADLE_ENDING_STOPPED
         && !g_cancellable_is_cancelled (self->cancellable))
    {
      ladle_step_note_held (self, TRUE);
      g_cond_wait (&self->wake, &run->lock);
      ladle_step_note_held (self, FALSE);
    }
}

gboolean
ladle_step_hold (LadleStep *self, GError **error)
{
  if (G_UNLIKELY (self->run->paused) && !ladle_run_has_holder (self->run))
    doze_while_paused (self);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
