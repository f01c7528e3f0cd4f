#pragma once

#include <gio/gio.h>

/* The application's one GSettings. */
GSettings *ladle_get_preferences (void);

void ladle_add_recent_file (GFile *file);
