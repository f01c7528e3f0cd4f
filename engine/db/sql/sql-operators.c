#include "db/sql/sql-operators.h"
#include "db/sql/sql-text.h"

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (c & 0x80) != 0;
}

/* Whether a value must follow the token that ends before @end. */
static gboolean
expects_value (const char *sql, const char *end)
{
  static const char *const keywords[] = { "and",    "between", "else",   "ilike", "like",
                                          "limit",  "not",     "offset", "on",    "or",
                                          "select", "then",    "when",   "where", NULL };
  const char *start = end;
  g_autofree char *word = NULL;

  if (end == sql || strchr ("=<>(,+-*/|", end[-1]) != NULL)
    return TRUE;
  while (start > sql && is_word_byte (start[-1]))
    start--;
  word = g_ascii_strdown (start, end - start);
  return g_strv_contains (keywords, word);
}

char *
ladle_sql_escape_operators (const LadleDialect *dialect, const char *sql)
{
  GString *out;
  const char *token_end = sql;

  /* A server that lets "`" be part of an operator lets "?" be so too. */
  if (sql == NULL || !dialect->syntax.has_backtick_operator)
    return g_strdup (sql);
  out = g_string_new (NULL);
  for (const char *c = sql, *end; *c != '\0'; c = end)
    {
      gboolean is_comment = strncmp (c, "--", 2) == 0 || strncmp (c, "/*", 2) == 0;

      end = ladle_sql_skip_token (dialect, sql, c);
      if (*c == '?' && *end == '?')
        end++;
      else if (*c == '?' && !expects_value (sql, token_end))
        g_string_append_c (out, '?');
      g_string_append_len (out, c, end - c);
      if (!is_comment && !g_ascii_isspace (*c))
        token_end = end;
    }
  return g_string_free (out, FALSE);
}
