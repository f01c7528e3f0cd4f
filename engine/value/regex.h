/* Java's regular expressions, run by PCRE2. */

#pragma once

#include "value/value.h"

/* With @whole, it matches only all of a text, as Java's matches() does. */
GRegex *ladle_regex_new (const char *pattern, gboolean whole, GError **error);

/* Searches @text from the byte @from. On a match, @match (if given) is set and must be freed. It
 * fails only where the search needs too much work. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_regex_match (GRegex *regex, LadleValue text, gsize from,
                                                      gboolean *matched, GMatchInfo **match,
                                                      GError **error);

/* The text of a group, borrowed from the subject, or null if it took no part. */
LadleValue ladle_regex_get_group (const GMatchInfo *match, int group);
