/* How many more bytes the process can take before something refuses them or kills it. Each call
 * reads the kernel's files anew, and gives G_MAXUINT64 where nothing sets a limit. */

#pragma once

#include <glib.h>

guint64 ladle_headroom_in_machine (void);
/* Under "ulimit -v" and "ulimit -d", which count the stacks of threads and what malloc reserves. */
guint64 ladle_headroom_in_process (void);
/* In the tightest of the process's control group and those above it, of version 1 or 2. @root is
 * the folder that holds "proc" and "sys". */
guint64 ladle_headroom_in_control_groups (const char *root);
