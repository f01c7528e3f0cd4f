/* Work that must not be cut off when the last window closes. */

#pragma once

#include <gio/gio.h>

/* Calls come in pairs. */
void ladle_hold_application (gboolean holds);
/* Like g_task_run_in_thread(), for a task that holds a file or a connection. */
void ladle_task_run_to_end (GTask *task, GTaskThreadFunc func);
