/* Newer JavaScript, which Ladle runs and Kettle's Rhino 1.7R3 does not. */

#pragma once

#include <glib.h>

/* The first such word or sign in @script, or NULL. It goes by the text alone, and passes over
 * what a script could mean in an older way. */
char *ladle_script_find_rhino_gap (const char *script);
