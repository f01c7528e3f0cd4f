#include "run/ports-private.h"

void
ladle_run_add_observer (LadleRun *self, const LadleObserver *observer, gpointer data)
{
  LadleAttachment attachment = { .observer = observer, .data = data };

  g_return_if_fail (!self->wired);
  g_return_if_fail (observer->hold == NULL || !ladle_run_has_holder (self));

  g_array_append_val (self->observers, attachment);
  if (observer->hold != NULL)
    self->holder = attachment;
}

gboolean
ladle_passage_let_through (const LadlePassage *self, LadleBatch *rows, GError **error)
{
  if (self->channel != NULL)
    return ladle_channel_enqueue (self->channel, rows, error);
  if (self->port == LADLE_PORT_REJECTED)
    return ladle_step_send_rejected (self->step, rows, error);
  return ladle_step_dispatch (self->step, self->target, rows, error);
}

gboolean
ladle_passage_send (const LadlePassage *self, LadleBatch *rows, GError **error)
{
  const LadleRun *run = self->step->run;

  if (ladle_run_has_holder (run))
    return run->holder.observer->hold (run->holder.data, self, rows, error);
  return ladle_passage_let_through (self, rows, error);
}

GPtrArray *
ladle_passage_list_hops (const LadlePassage *self)
{
  const LadleStep *step = self->step;
  const LadleOutput *only = self->port == LADLE_PORT_REJECTED ? step->error_output : self->target;
  GPtrArray *hops = g_ptr_array_new ();
  guint n_dealt = 0;

  if (self->hop != NULL || only != NULL)
    g_ptr_array_add (hops, (gpointer) (self->hop != NULL ? self->hop : only->hop));
  if (hops->len > 0 || self->port == LADLE_PORT_REJECTED)
    return hops;
  for (guint i = 0; i < step->outputs->len; i++)
    {
      const LadleOutput *output = step->outputs->pdata[i];
      gboolean gets_it = TRUE;

      if (output->has_own_fields)
        continue;
      if (step->node->distributes && !output->partitions)
        {
          gets_it = step->next_channel >= n_dealt
                    && step->next_channel < n_dealt + output->channels->len;
          n_dealt += output->channels->len;
        }
      if (gets_it)
        g_ptr_array_add (hops, (gpointer) output->hop);
    }
  return hops;
}
