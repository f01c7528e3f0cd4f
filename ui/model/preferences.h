#pragma once

#include <gio/gio.h>

/* The application's one GSettings. */
GSettings *ladle_get_preferences (void);

void ladle_add_recent_file (GFile *file);
/* Notes that a step or entry of this kind was added, which the search then favours. */
void ladle_add_recent_step (const char *id);
