#pragma once

#include <glib.h>

/* Rewrites Java's @pattern so that PCRE2 matches the same texts. A mistake in it is left for PCRE2
 * to find. */
char *ladle_regex_translate (const char *pattern, gboolean whole);
