/* Strings as Java sees them: UTF-16 lengths and order, and its idea of white space. */

#pragma once

#include "value/field.h"

/* Databases give text columns greater lengths to mean "any". */
#define LADLE_LONGEST_PADDING 9999998

gboolean ladle_char_is_space (gunichar character);

/* These take and return Strings, and borrow their bytes. Null stays null. */
LadleValue ladle_text_trim (LadleValue text, LadleTrim trim);
/* The UTF-16 units from @start up to @end, as far as @text reaches. */
LadleValue ladle_text_slice (LadleValue text, gsize start, gsize end);
/* Cut to @width UTF-16 units, or filled up with spaces in @arena. */
LadleValue ladle_text_fit (LadleValue text, gsize width, LadleArena *arena);

/* In UTF-16 units. */
gsize ladle_text_length (LadleValue text);
gboolean ladle_text_is_ascii (const char *bytes, gsize length);

int ladle_text_compare (LadleValue left, LadleValue right);
int ladle_text_compare_ignoring_case (LadleValue left, LadleValue right);

/* The byte offset of the first @part in @text at or after @from, or -1. */
gssize ladle_text_find (LadleValue text, LadleValue part, gsize from);
gboolean ladle_text_has_prefix (LadleValue text, LadleValue prefix);
gboolean ladle_text_has_suffix (LadleValue text, LadleValue suffix);

/* Moves @string, from g_malloc(), into @arena. NULL gives null. */
LadleValue ladle_text_take (char *string, LadleArena *arena);

static inline LadleValue
ladle_text_from_buffer (const GString *buffer, LadleArena *arena)
{
  return ladle_value_copy (ladle_value_text (buffer->str, buffer->len), arena);
}

static inline void
ladle_text_append (GString *buffer, LadleValue text)
{
  if (ladle_value_has_bytes (text))
    g_string_append_len (buffer, text.bytes, text.length);
}

static inline gboolean
ladle_text_is_empty (LadleValue text)
{
  return ladle_value_is_null (text) || text.length == 0;
}

static inline gboolean
ladle_text_equal (LadleValue left, LadleValue right)
{
  return left.length == right.length
         && (left.length == 0 || memcmp (left.bytes, right.bytes, left.length) == 0);
}
