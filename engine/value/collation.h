/* The order of texts "by locale". */

#pragma once

#include <glib.h>
#include <unicode/ucol.h>

/* Java's user.language and user.country, of which either may be NULL. */
void ladle_collation_set_locale (const char *language, const char *country);

/* For Java's @strength, from 0 to 3. All threads share it, and it lasts as long as the process. */
const UCollator *ladle_collation_get (int strength);
