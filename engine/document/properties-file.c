#include "document/properties-file.h"

#include <string.h>

#define BLANKS " \t\f"

static gunichar2
read_escape (const char **cursor)
{
  char letter = *(*cursor)++;
  gunichar2 unit = 0;

  if (letter == 'u' && strspn (*cursor, "0123456789abcdefABCDEF") >= 4)
    {
      for (int i = 0; i < 4; i++)
        unit = unit << 4 | g_ascii_xdigit_value (*(*cursor)++);
      return unit;
    }
  return letter == 't'   ? '\t'
         : letter == 'n' ? '\n'
         : letter == 'r' ? '\r'
         : letter == 'f' ? '\f'
                         : (guchar) letter;
}

/* Reads up to one of @ends. Each byte is a character, as in ISO-8859-1. */
static char *
read_text (const char **cursor, const char *ends)
{
  g_autoptr (GArray) units = g_array_new (TRUE, FALSE, sizeof (gunichar2));
  const char *c = *cursor;
  char *text;

  while (strchr (ends, *c) == NULL)
    {
      gunichar2 unit = (guchar) *c++;

      if (unit == '\\' && strchr ("\r\n", *c) != NULL)
        {
          c += *c == '\r';
          c += *c == '\n';
          c += strspn (c, BLANKS);
          continue;
        }
      if (unit == '\\')
        unit = read_escape (&c);
      g_array_append_val (units, unit);
    }
  *cursor = c;
  text = g_utf16_to_utf8 ((gunichar2 *) units->data, units->len, NULL, NULL, NULL);
  return text != NULL ? text : g_strdup ("");
}

static void
parse (const char *c, GHashTable *table)
{
  while (*(c += strspn (c, BLANKS "\r\n")) != '\0')
    {
      char *key;

      if (*c == '#' || *c == '!')
        {
          c += strcspn (c, "\r\n");
          continue;
        }
      key = read_text (&c, BLANKS "=:\r\n");
      c += strspn (c, BLANKS);
      c += *c == '=' || *c == ':';
      c += strspn (c, BLANKS);
      g_hash_table_replace (table, key, read_text (&c, "\r\n"));
    }
}

static const char *
skip_mark (const char *contents)
{
  return contents + (g_str_has_prefix (contents, "\xef\xbb\xbf") ? 3 : 0);
}

gboolean
ladle_properties_file_load (const char *path, GHashTable *table, GError **error)
{
  g_autofree char *contents = NULL;

  if (!g_file_get_contents (path, &contents, NULL, error))
    return FALSE;
  parse (skip_mark (contents), table);
  return TRUE;
}

/* Puts a backslash before each of @special. */
static void
append_escaped (GString *out, const char *text, const char *special)
{
  g_autofree gunichar2 *units = g_utf8_to_utf16 (text, -1, NULL, NULL, NULL);

  for (const gunichar2 *unit = units; unit != NULL && *unit != 0; unit++)
    if (*unit >= 0x7f || (*unit < ' ' && *special != '\0' && strchr ("\t\n\r\f", *unit) == NULL))
      g_string_append_printf (out, "\\u%04X", *unit);
    else if (*unit < ' ' && *special != '\0')
      g_string_append_printf (out, "\\%c", "tn?fr"[*unit - '\t']);
    else
      g_string_append_printf (out,
                              strchr (special, *unit) != NULL
                                      || (*unit == ' ' && unit == units && *special != '\0')
                                  ? "\\%c"
                                  : "%c",
                              *unit);
}

static void
parse_utf8 (const char *text, GHashTable *table)
{
  g_autoptr (GString) escaped = g_string_new (NULL);

  append_escaped (escaped, text, "");
  parse (escaped->str, table);
}

void
ladle_properties_append (GString *out, const char *key, const char *value)
{
  g_autofree char *line = g_strdelimit (g_strdup (key), value == NULL ? "\r\n" : "", ' ');

  append_escaped (g_string_append (out, value == NULL ? "#" : ""), line,
                  value == NULL ? "" : "\\=:#! ");
  if (value != NULL)
    append_escaped (g_string_append_c (out, '='), value, "\\=:#!");
  g_string_append_c (out, '\n');
}

gboolean
ladle_properties_file_load_utf8 (const char *path, GHashTable *table, GError **error)
{
  g_autofree char *contents = NULL;
  g_autofree char *checked = NULL;

  if (!g_file_get_contents (path, &contents, NULL, error))
    return FALSE;
  if ((checked = g_convert (skip_mark (contents), -1, "UTF-8", "UTF-8", NULL, NULL, error)) == NULL)
    {
      g_prefix_error (error, "%s: ", path);
      return FALSE;
    }
  parse_utf8 (checked, table);
  return TRUE;
}
