#include "config.h"

#include "value/regex-syntax.h"
#include "value/regex.h"
#include "value/text.h"

#include <glib/gi18n-lib.h>

/* GLib's @message quotes @translated, which the user never wrote, and ends with the reason. */
static const char *
find_reason (const char *message, const char *translated)
{
  const char *quoted = strstr (message, translated);
  const char *rest = quoted != NULL ? quoted + strlen (translated) : message;
  const char *colon = strstr (rest, ": ");
  const char *wide_colon = strstr (rest, "：");

  if (wide_colon != NULL && (colon == NULL || wide_colon < colon))
    return wide_colon + strlen ("：");
  return colon != NULL ? colon + strlen (": ") : message;
}

GRegex *
ladle_regex_new (const char *pattern, gboolean whole, GError **error)
{
  g_autofree char *translated = ladle_regex_translate (pattern, whole);
  g_autoptr (GError) cause = NULL;
  GRegex *regex;

  regex = g_regex_new (translated, G_REGEX_OPTIMIZE | G_REGEX_NEWLINE_ANYCRLF, 0, &cause);
  if (regex == NULL)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("“%s” is not a regular expression: %s"), pattern,
                 find_reason (cause->message, translated));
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
