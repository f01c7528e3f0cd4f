#include "config.h"

#include "value/encoding.h"

#include <glib/gi18n-lib.h>

#include "value/text.h"

/* Java's names where iconv has another, or reads the same name differently. */
static const char *const charsets[][2] = {
  { "UTF8", "UTF-8" },          { "UTF-16", "UTF-16BE" },         { "UnicodeBig", "UTF-16BE" },
  { "UTF-32", "UTF-32BE" },     { "x-UTF-16LE-BOM", "UTF-16LE" }, { "ISO8859_1", "ISO-8859-1" },
  { "MS936", "GBK" },           { "x-mswin-936", "GBK" },         { "x-windows-950", "CP950" },
  { "x-windows-949", "CP949" }, { "x-EUC-TW", "EUC-TW" },         { "x-MacRoman", "MACINTOSH" },
};

static const char *default_encoding;

const char *
ladle_encoding_get_default (void)
{
  const char *name = g_atomic_pointer_get (&default_encoding);

  return name != NULL ? name : "UTF-8";
}

void
ladle_encoding_set_default (const char *name)
{
  g_atomic_pointer_set (&default_encoding, g_intern_string (name));
}

const char *
ladle_encoding_get_charset (const char *name)
{
  if (name == NULL)
    return "UTF-8";
  for (guint i = 0; i < G_N_ELEMENTS (charsets); i++)
    if (g_ascii_strcasecmp (name, charsets[i][0]) == 0)
      return charsets[i][1];
  return name;
}

gboolean
ladle_encoding_is_utf8 (const char *name)
{
  return name == NULL || g_ascii_strcasecmp (ladle_encoding_get_charset (name), "UTF-8") == 0;
}

gboolean
ladle_encoding_check (const char *name, GError **error)
{
  g_autoptr (GCharsetConverter)
      converter = g_charset_converter_new ("UTF-8", ladle_encoding_get_charset (name), NULL);

  return converter != NULL
         || ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The encoding “%s” is not known"), name);
}

static gboolean
take_converted (char *bytes, gsize length, LadleValueType type, const char *name, LadleArena *arena,
                LadleValue *result, GError **error)
{
  if (bytes == NULL)
    return ladle_encoding_check (name, error)
           && ladle_fail (error, LADLE_ERROR_VALUE, _ ("The bytes are not valid %s"), name);
  *result = ladle_value_copy (ladle_value_bytes (type, bytes, length), arena);
  g_free (bytes);
  return TRUE;
}

gboolean
ladle_encoding_encode (const char *name, LadleValue text, LadleArena *arena, LadleValue *result,
                       GError **error)
{
  gsize length = 0;
  char *bytes;

  if (ladle_encoding_is_utf8 (name))
    {
      *result = ladle_value_bytes (LADLE_VALUE_BINARY, text.bytes, text.length);
      return TRUE;
    }
  bytes = g_convert_with_fallback (text.bytes, text.length, ladle_encoding_get_charset (name),
                                   "UTF-8", "?", NULL, &length, NULL);
  return take_converted (bytes, length, LADLE_VALUE_BINARY, name, arena, result, error);
}

gboolean
ladle_encoding_decode (const char *name, LadleValue bytes, LadleArena *arena, LadleValue *result,
                       GError **error)
{
  gsize length = 0;
  char *text;

  if (!ladle_encoding_is_utf8 (name))
    {
      text = g_convert (bytes.bytes, bytes.length, "UTF-8", ladle_encoding_get_charset (name), NULL,
                        &length, NULL);
      return take_converted (text, length, LADLE_VALUE_STRING, name, arena, result, error);
    }
  if (ladle_utf8_get_valid_length (bytes.bytes, bytes.length) == bytes.length)
    *result = ladle_value_text (bytes.bytes, bytes.length);
  else
    *result = ladle_text_take (g_utf8_make_valid (bytes.bytes, bytes.length), arena);
  return TRUE;
}

gsize
ladle_utf8_get_valid_length (const char *bytes, gsize length)
{
  const char *end = bytes + length;
  const char *p = bytes;

  if (ladle_text_is_ascii (bytes, length))
    return length;
  while (!g_utf8_validate_len (p, (gsize) (end - p), &p) && *p == '\0')
    p++;
  return (gsize) (p - bytes);
}

gboolean
ladle_encoding_decode_strictly (const char *name, LadleValue bytes, LadleArena *arena,
                                LadleValue *result, GError **error)
{
  if (ladle_encoding_is_utf8 (name)
      && ladle_utf8_get_valid_length (bytes.bytes, bytes.length) < bytes.length)
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s",
                       _ ("The text is not in the encoding UTF-8; set the step’s encoding"));
  return ladle_encoding_decode (name, bytes, arena, result, error);
}
