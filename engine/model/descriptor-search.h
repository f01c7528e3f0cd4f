/* Which steps or job entries a user means by a few typed letters. */

#pragma once

#include "model/descriptor.h"

/* 0 if a word of @query is in none of its names, and otherwise the higher the likelier. A name may
 * be typed in English, in Chinese, in pinyin or by its initials. @recent has the ids of what the
 * user has added lately, with repetitions, and may be NULL. */
guint ladle_descriptor_rate (const LadleDescriptor *self, const char *query,
                             const char *const *recent);
