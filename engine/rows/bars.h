/* A small chart as text, in block characters. */

#pragma once

#include <glib.h>

#define LADLE_BAR_EMPTY 0x2581
#define LADLE_BAR_LEVELS 7

/* "" if all @heights are 0. */
char *ladle_bars_to_string (const gint64 *heights, guint n_heights);
