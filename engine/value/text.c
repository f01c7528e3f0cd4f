#include "value/text.h"

gboolean
ladle_char_is_space (gunichar character)
{
  if (character < 0x80)
    return (character >= '\t' && character <= '\r') || (character >= 0x1c && character <= ' ');
  if (character == 0xa0 || character == 0x2007 || character == 0x202f)
    return FALSE;
  return g_unichar_isspace (character);
}

LadleValue
ladle_text_trim (LadleValue text, LadleTrim trim)
{
  const char *start = text.bytes;
  const char *end;

  if (trim == LADLE_TRIM_NONE || ladle_text_is_empty (text))
    return text;

  end = start + text.length;
  while ((trim & LADLE_TRIM_LEFT) && start < end && ladle_char_is_space (g_utf8_get_char (start)))
    start = g_utf8_next_char (start);
  while ((trim & LADLE_TRIM_RIGHT) && start < end
         && ladle_char_is_space (g_utf8_get_char (g_utf8_prev_char (end))))
    end = g_utf8_prev_char (end);
  return ladle_value_text (start, (gsize) (end - start));
}

static const char *
skip_units (const char *p, const char *end, gsize n_units)
{
  for (gsize skipped = 0; p < end && skipped < n_units; p = g_utf8_next_char (p))
    skipped += (guchar) *p >= 0xf0 ? 2 : 1;
  return p;
}

LadleValue
ladle_text_slice (LadleValue text, gsize start, gsize end)
{
  const char *first;
  const char *last;

  if (ladle_text_is_empty (text))
    return text;
  first = skip_units (text.bytes, text.bytes + text.length, start);
  last = end > start ? skip_units (first, text.bytes + text.length, end - start) : first;
  return ladle_value_text (first, (gsize) (last - first));
}

LadleValue
ladle_text_fit (LadleValue text, gsize width, LadleArena *arena)
{
  gsize length;
  char *padded;

  if (ladle_value_is_null (text))
    return text;
  length = ladle_text_length (text);
  if (length >= width)
    return ladle_text_slice (text, 0, width);
  padded = ladle_arena_alloc (arena, text.length + width - length);
  memset (mempcpy (padded, text.bytes, text.length), ' ', width - length);
  return ladle_value_text (padded, text.length + width - length);
}

gsize
ladle_text_length (LadleValue text)
{
  gsize n_units = 0;

  for (guint32 i = 0; i < text.length; i++)
    n_units += (((guchar) text.bytes[i] & 0xc0) != 0x80) + ((guchar) text.bytes[i] >= 0xf0);
  return n_units;
}

gboolean
ladle_text_is_ascii (const char *bytes, gsize length)
{
  guchar seen = 0;

  for (gsize i = 0; i < length; i++)
    seen |= (guchar) bytes[i];
  return seen < 0x80;
}

/* UTF-16 puts its surrogate pairs before U+E000, where UTF-8 has them last. */
static int
rank_byte (char byte)
{
  guchar value = (guchar) byte;

  return value == 0xee || value == 0xef ? value + 0x10 : value;
}

int
ladle_text_compare (LadleValue left, LadleValue right)
{
  guint32 shared = MIN (left.length, right.length);

  for (guint32 i = 0; i < shared; i++)
    if (left.bytes[i] != right.bytes[i])
      return rank_byte (left.bytes[i]) - rank_byte (right.bytes[i]);
  return (left.length > right.length) - (left.length < right.length);
}

static int
rank_folded (const char *p)
{
  gunichar folded;

  if ((guchar) *p < 0x80)
    return g_ascii_tolower (*p);
  folded = g_unichar_tolower (g_unichar_toupper (g_utf8_get_char (p)));
  return (int) (folded >= 0xe000 && folded <= 0xffff ? folded + 0x200000 : folded);
}

int
ladle_text_compare_ignoring_case (LadleValue left, LadleValue right)
{
  guint32 i = 0;
  guint32 j = 0;

  while (i < left.length && j < right.length)
    {
      int order = rank_folded (left.bytes + i) - rank_folded (right.bytes + j);

      if (order != 0)
        return order;
      i += (guint32) g_utf8_skip[(guchar) left.bytes[i]];
      j += (guint32) g_utf8_skip[(guchar) right.bytes[j]];
    }
  return (i < left.length) - (j < right.length);
}

gssize
ladle_text_find (LadleValue text, LadleValue part, gsize from)
{
  const char *found;

  if (from + part.length > text.length)
    return -1;
  if (part.length == 0)
    return (gssize) from;
  found = memmem (text.bytes + from, text.length - from, part.bytes, part.length);
  return found != NULL ? found - text.bytes : -1;
}

gboolean
ladle_text_has_prefix (LadleValue text, LadleValue prefix)
{
  text.length = MIN (text.length, prefix.length);
  return ladle_text_equal (text, prefix);
}

gboolean
ladle_text_has_suffix (LadleValue text, LadleValue suffix)
{
  return suffix.length == 0
         || (suffix.length <= text.length
             && memcmp (text.bytes + text.length - suffix.length, suffix.bytes, suffix.length)
                    == 0);
}

LadleValue
ladle_text_take (char *string, LadleArena *arena)
{
  LadleValue text = ladle_value_copy (ladle_value_string (string), arena);

  g_free (string);
  return text;
}
