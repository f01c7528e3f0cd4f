#include "storage/properties-file.h"

#include <string.h>
#include <unicode/utf16.h>

#include "storage/files.h"
#include "value/encoding.h"
#include "value/text.h"

#define BLANKS " \t\f"

static gunichar
read_character (const char **cursor)
{
  gunichar character = g_utf8_get_char (*cursor);

  *cursor = g_utf8_next_char (*cursor);
  return character;
}

static gunichar
read_escape (const char **cursor)
{
  gunichar letter = read_character (cursor);
  gunichar unit = 0;

  switch (letter)
    {
    case 't':
      return '\t';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 'f':
      return '\f';
    case 'u':
      if (strspn (*cursor, "0123456789abcdefABCDEF") < 4)
        return letter;
      for (int i = 0; i < 4; i++)
        unit = unit << 4 | g_ascii_xdigit_value (*(*cursor)++);
      return unit;
    default:
      return letter;
    }
}

/* Reads up to one of @ends. It gathers UTF-16, since two escapes may make one character. */
static char *
read_text (const char **cursor, const char *ends)
{
  g_autoptr (GArray) units = g_array_new (TRUE, FALSE, sizeof (gunichar2));
  const char *c = *cursor;
  char *text;

  while (strchr (ends, *c) == NULL)
    {
      gunichar character = read_character (&c);
      gunichar2 pair[2];
      guint n_units = 0;

      if (character == '\\' && strchr ("\r\n", *c) != NULL)
        {
          c += *c == '\r';
          c += *c == '\n';
          c += strspn (c, BLANKS);
          continue;
        }
      if (character == '\\')
        character = read_escape (&c);
      U16_APPEND_UNSAFE (pair, n_units, character);
      g_array_append_vals (units, pair, n_units);
    }
  *cursor = c;
  text = g_utf16_to_utf8 ((gunichar2 *) units->data, units->len, NULL, NULL, NULL);
  return text != NULL ? text : g_strdup ("");
}

gboolean
ladle_properties_read_line (const char **cursor, LadlePropertyLine *line)
{
  const char *c = *cursor + strspn (*cursor, BLANKS "\r\n");

  while (*c == '#' || *c == '!')
    {
      c += strcspn (c, "\r\n");
      c += strspn (c, BLANKS "\r\n");
    }
  if (*c == '\0')
    return FALSE;
  line->start = c;
  line->name = read_text (&c, BLANKS "=:\r\n");
  line->name_end = c;
  c += strspn (c, BLANKS);
  c += *c == '=' || *c == ':';
  c += strspn (c, BLANKS);
  line->value_start = c;
  line->value = read_text (&c, "\r\n");
  line->end = *cursor = c;
  return TRUE;
}

/* What is not in @encoding is read in @other. A byte order mark overrides both. */
static char *
decode (GBytes *loaded, const char **encoding, const char *other, gsize *mark_size, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  gsize size;
  const char *contents = g_bytes_get_data (loaded, &size);
  LadleValue bytes;
  LadleValue text;

  if ((*mark_size = ladle_encoding_read_mark (contents, size, encoding)) > 0)
    other = *encoding;
  bytes = ladle_value_bytes (LADLE_VALUE_BINARY, contents + *mark_size, size - *mark_size);
  if (ladle_encoding_decode_strictly (*encoding, bytes, arena, &text, NULL))
    return ladle_value_dup_string (text);
  *encoding = other;
  if (ladle_encoding_decode_strictly (other, bytes, arena, &text, error))
    return ladle_value_dup_string (text);
  return NULL;
}

char *
ladle_properties_decode (GBytes *bytes, const char **encoding, gsize *mark_size, GError **error)
{
  *encoding = ladle_encoding_get_default ();
  return decode (bytes, encoding, "ISO-8859-1", mark_size, error);
}

static gboolean
load (const LadleLocation *file, const char *encoding, const char *other, GHashTable *table,
      GError **error)
{
  g_autoptr (GBytes) loaded = ladle_location_load (file, error);
  g_autofree char *text = NULL;
  LadlePropertyLine line;
  gsize mark_size;

  if (loaded == NULL)
    return FALSE;
  if ((text = decode (loaded, &encoding, other, &mark_size, error)) == NULL)
    {
      g_prefix_error (error, "%s: ", ladle_location_get_name (file));
      return FALSE;
    }
  for (const char *c = text; ladle_properties_read_line (&c, &line);)
    g_hash_table_replace (table, line.name, line.value);
  return TRUE;
}

gboolean
ladle_properties_file_load (const LadleLocation *file, GHashTable *table, GError **error)
{
  return load (file, ladle_encoding_get_default (), "ISO-8859-1", table, error);
}

gboolean
ladle_properties_file_load_utf8 (const LadleLocation *file, GHashTable *table, GError **error)
{
  return load (file, "UTF-8", ladle_encoding_get_default (), table, error);
}

/* Puts a backslash before each of @special. */
static void
append_escaped (GString *out, const char *text, const char *special)
{
  g_autofree gunichar2 *units = g_utf8_to_utf16 (text, -1, NULL, NULL, NULL);
  gboolean is_comment = *special == '\0';

  for (const gunichar2 *unit = units; unit != NULL && *unit != 0; unit++)
    {
      gboolean is_control = *unit < ' ' && !is_comment;
      gboolean is_leading_space = *unit == ' ' && unit == units && !is_comment;

      if (*unit >= 0x7f || (is_control && strchr ("\t\n\r\f", *unit) == NULL))
        g_string_append_printf (out, "\\u%04X", *unit);
      else if (is_control)
        g_string_append_printf (out, "\\%c", "tn?fr"[*unit - '\t']);
      else if (is_leading_space || strchr (special, *unit) != NULL)
        g_string_append_printf (out, "\\%c", *unit);
      else
        g_string_append_c (out, (char) *unit);
    }
}

static void
append_comment (GString *out, const char *comment)
{
  g_auto (GStrv) lines = g_regex_split_simple ("\r\n?|\n", comment, 0, 0);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      if (i == 0 || (*lines[i] != '#' && *lines[i] != '!'))
        g_string_append_c (out, '#');
      append_escaped (out, lines[i], "");
      g_string_append_c (out, '\n');
    }
}

void
ladle_properties_append_name (GString *out, const char *name)
{
  append_escaped (out, name, "\\=:#! ");
}

void
ladle_properties_append_value (GString *out, const char *value)
{
  append_escaped (out, value, "\\=:#!");
}

void
ladle_properties_append (GString *out, const char *key, const char *value)
{
  if (value == NULL)
    {
      append_comment (out, key);
      return;
    }
  ladle_properties_append_name (out, key);
  g_string_append_c (out, '=');
  ladle_properties_append_value (out, value);
  g_string_append_c (out, '\n');
}
