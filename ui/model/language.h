/* The language of the window. */

#pragma once

#include <glib.h>

/* Follows the preference. Call it once, before anything is translated and before GTK starts. The
 * locale of numbers, dates and sorting stays, and so do the variables that runs see. */
void ladle_language_init (void);

/* That of the translation in use, such as "zh_CN", or "en". */
char *ladle_language_dup_name (void);

/* Compares names as that language sorts them, so Simplified Chinese by pinyin. */
int ladle_language_collate (const char *a, const char *b);
