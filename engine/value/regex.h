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

/* Goes through the matches in a text. Start it as { regex, text }. */
typedef struct
{
  GRegex *regex;
  LadleValue text;
  GMatchInfo *match; /* NULL at the end */
  LadleValue before; /* the text since the match before, and at the end all that is left */
  gsize end;
  gsize from;
} LadleRegexSearch;

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_regex_search_next (LadleRegexSearch *self, GError **error);
void ladle_regex_search_clear (LadleRegexSearch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LadleRegexSearch, ladle_regex_search_clear)

/* Appends Java's @replacement: $1 and ${name} are groups, and a backslash escapes. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_regex_expand (const GMatchInfo *match,
                                                       LadleValue replacement, GString *out,
                                                       GError **error);

/* The text of a group, borrowed from the subject, or null if it took no part. */
LadleValue ladle_regex_get_group (const GMatchInfo *match, int group);
