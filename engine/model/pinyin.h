/* Finding Chinese text by its sound. Any thread may call this. */

#pragma once

#include <glib.h>

/* Whether @typed spells the start of @text: each character by itself, by its syllable without the
 * tone, or by its initial. So "biaoshuru", "bsr" and "biaosh" all spell 表输入. Both are in lower
 * case. Returns what is left of @text, or NULL. */
const char *ladle_pinyin_skip (const char *text, const char *typed);

/* @text as it would be typed, such as "biao'shu'ru'". */
char *ladle_pinyin_spell (const char *text);
