#include "config.h"

#include "value/regex.h"
#include "value/text.h"

#include <glib/gi18n-lib.h>

/* GRegex gives \d, \s and \w their Unicode meanings. In Java they are ASCII. */
static const char *const classes[][2] = {
  { "d", "0-9" },
  { "D", "\\x00-/:-\\x{10ffff}" },
  { "s", " \\t-\\r" },
  { "S", "\\x00-\\x08\\x0e-\\x1f!-\\x{10ffff}" },
  { "w", "A-Za-z0-9_" },
  { "W", "\\x00-/:-@\\[-^`{-\\x{10ffff}" },
  { "p{Alpha}", "A-Za-z" },
  { "p{Digit}", "0-9" },
  { "p{Alnum}", "A-Za-z0-9" },
  { "p{Lower}", "a-z" },
  { "p{Upper}", "A-Z" },
  { "p{Punct}", "!-/:-@\\[-`{-~" },
  { "p{Space}", " \\t-\\r" },
  { "p{Blank}", " \\t" },
  { "p{Cntrl}", "\\x00-\\x1f\\x7f" },
  { "p{Graph}", "!-~" },
  { "p{Print}", " -~" },
  { "p{XDigit}", "0-9A-Fa-f" },
  { "p{ASCII}", "\\x00-\\x7f" },
  { "p{InCJKUnifiedIdeographs}", "\\x{4e00}-\\x{9fff}" },
  { "p{InCombiningDiacriticalMarks}", "\\x{300}-\\x{36f}" },
};

/* @p follows a backslash. Returns where the escape ends. */
static const char *
translate_escape (GString *out, const char *p, gboolean in_class)
{
  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if (g_str_has_prefix (p, classes[i][0]))
      {
        g_string_append_printf (out, in_class ? "%s" : "[%s]", classes[i][1]);
        /* A hyphen after a class is itself, and starts no range. */
        p += strlen (classes[i][0]);
        if (in_class && *p == '-')
          g_string_append_c (out, '\\');
        return p;
      }

  if (*p == 'u' && strspn (p + 1, "0123456789abcdefABCDEF") >= 4)
    {
      g_string_append_printf (out, "\\x{%.4s}", p + 1);
      return p + 5;
    }
  if (g_str_has_prefix (p, "p{Is") || g_str_has_prefix (p, "P{Is"))
    {
      g_string_append_printf (out, "\\%c{", *p);
      return p + 4;
    }
  if (*p == 'Q')
    {
      const char *end = strstr (p, "\\E");
      int length = (int) (end != NULL ? (gsize) (end - p) : strlen (p));

      g_string_append_printf (out, "\\%.*s\\E", length, p);
      return p + length + (end != NULL ? 2 : 0);
    }
  g_string_append_c (out, '\\');
  if (*p != '\0')
    g_string_append_c (out, *p++);
  return p;
}

/* (?u) and (?d) have no counterpart and need none. */
static const char *
translate_flags (GString *out, const char *p, gboolean *comments)
{
  gsize length = strspn (p + 2, "idmsuxU-");

  if (p[2 + length] != ')' && p[2 + length] != ':')
    length = 0;
  g_string_append (out, "(?");
  for (gsize i = 0; i < length; i++)
    if (strchr ("duU", p[2 + i]) == NULL)
      g_string_append_c (out, p[2 + i]);
  *comments |= memchr (p + 2, 'x', length) != NULL;
  return p + 2 + length;
}

static char *
translate (const char *pattern, gboolean whole, GError **error)
{
  g_autoptr (GString) out = g_string_new (whole ? "\\A(?:" : "");
  gboolean comments = FALSE;
  guint depth = 0;

  for (const char *p = pattern; *p != '\0';)
    if (*p == '\\' && p[1] != '\0' && strchr ("dDsSwW", p[1]) != NULL
        && g_str_has_prefix (pattern, "(?U"))
      {
        g_string_append_len (out, p, 2);
        p += 2;
      }
    else if (*p == '\\')
      p = translate_escape (out, p + 1, depth > 0);
    else if (depth == 0 && g_str_has_prefix (p, "(?"))
      p = translate_flags (out, p, &comments);
    else if (depth > 0 && (g_str_has_prefix (p, "&&") || g_str_has_prefix (p, "[^")))
      {
        g_set_error (error, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED,
                     _ ("Intersections of classes, as in “%s”, are unsupported"), pattern);
        return NULL;
      }
    else
      {
        /* A class inside a class is a union, so its brackets can go. */
        gboolean nested = (*p == '[' && depth++ > 0)
                          || (*p == ']' && depth > 0 && p[-1] != '[' && --depth > 0);

        if (!nested)
          g_string_append_c (out, *p);
        p++;
      }

  if (whole)
    g_string_append (out, comments ? "(?x)\n)\\z" : ")\\z");
  return g_string_free (g_steal_pointer (&out), FALSE);
}

GRegex *
ladle_regex_new (const char *pattern, gboolean whole, GError **error)
{
  g_autofree char *translated = translate (pattern, whole, error);
  g_autoptr (GError) cause = NULL;
  GRegex *regex;

  if (translated == NULL)
    return NULL;
  regex = g_regex_new (translated, G_REGEX_OPTIMIZE | G_REGEX_NEWLINE_ANYCRLF, 0, &cause);
  if (regex == NULL)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("“%s” is not a regular expression: %s"), pattern, cause->message);
  return regex;
}

gboolean
ladle_regex_match (GRegex *regex, LadleValue text, gsize from, gboolean *matched,
                   GMatchInfo **match, GError **error)
{
  g_autoptr (GMatchInfo) info = NULL;
  g_autoptr (GError) cause = NULL;

  *matched = g_regex_match_full (regex, text.length > 0 ? text.bytes : "", text.length, (int) from,
                                 0, &info, &cause);
  if (cause != NULL)
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s", cause->message);
  if (*matched && match != NULL)
    *match = g_steal_pointer (&info);
  return TRUE;
}

void
ladle_regex_search_clear (LadleRegexSearch *self)
{
  g_clear_pointer (&self->match, g_match_info_unref);
}

gboolean
ladle_regex_search_next (LadleRegexSearch *self, GError **error)
{
  gboolean matched = FALSE;
  int start = (int) self->text.length;
  int end = start;

  ladle_regex_search_clear (self);
  if (self->from <= self->text.length
      && !ladle_regex_match (self->regex, self->text, self->from, &matched, &self->match, error))
    return FALSE;
  if (matched)
    g_match_info_fetch_pos (self->match, 0, &start, &end);
  self->before = ladle_value_text (self->text.bytes + self->end, start - self->end);
  self->from = self->end = end;
  if (start == end)
    self->from += self->end < self->text.length ? g_utf8_skip[(guchar) self->text.bytes[end]] : 1;
  return TRUE;
}

/* Reads what follows a dollar sign. Returns the group's number, or -1. */
static int
read_group (const GRegex *regex, const char **p, const char *end)
{
  const char *close = *p < end && **p == '{' ? memchr (*p, '}', end - *p) : NULL;
  int group;

  if (close != NULL)
    {
      g_autofree char *name = g_strndup (*p + 1, close - *p - 1);

      *p = close + 1;
      return g_regex_get_string_number (regex, name);
    }
  group = *p < end ? g_ascii_digit_value (*(*p)++) : -1;
  while (group >= 0 && *p < end && g_ascii_isdigit (**p)
         && group * 10 + (**p - '0') <= g_regex_get_capture_count (regex))
    group = group * 10 + (*(*p)++ - '0');
  return group <= g_regex_get_capture_count (regex) ? group : -1;
}

gboolean
ladle_regex_expand (const GMatchInfo *match, LadleValue replacement, GString *out, GError **error)
{
  const char *end = replacement.bytes + replacement.length;

  for (const char *p = replacement.bytes; p < end;)
    {
      char next = *p++;
      int group = next == '$' ? read_group (g_match_info_get_regex (match), &p, end) : 0;

      if (group < 0 || (next == '\\' && p == end))
        return ladle_fail (error, LADLE_ERROR_VALUE,
                           _ ("The replacement “%.*s” has a $ or a \\ that needs a \\ before it"),
                           (int) replacement.length, replacement.bytes);
      if (next == '$')
        ladle_text_append (out, ladle_regex_get_group (match, group));
      else
        g_string_append_c (out, next == '\\' ? *p++ : next);
    }
  return TRUE;
}

LadleValue
ladle_regex_get_group (const GMatchInfo *match, int group)
{
  int start;
  int end;

  if (!g_match_info_fetch_pos (match, group, &start, &end) || start < 0)
    return LADLE_NULL;
  return ladle_value_text (g_match_info_get_string (match) + start, (gsize) (end - start));
}
