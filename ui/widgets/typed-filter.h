/* Narrowing a list by what the user has typed. */

#pragma once

#include <glib.h>

/* Whether @text holds @filter in any case, or in pinyin or its initials. @filter is case-folded. */
gboolean ladle_text_passes_filter (const char *text, const char *filter);
