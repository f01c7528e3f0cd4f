#include "ui/model/lasting-task.h"

void
ladle_hold_application (gboolean holds)
{
  GApplication *application = g_application_get_default ();

  if (application != NULL)
    (holds ? g_application_hold : g_application_release) (application);
}

static void
on_completed (void)
{
  ladle_hold_application (FALSE);
}

void
ladle_task_run_to_end (GTask *task, GTaskThreadFunc func)
{
  ladle_hold_application (TRUE);
  g_signal_connect (task, "notify::completed", on_completed, NULL);
  g_task_run_in_thread (task, func);
}
