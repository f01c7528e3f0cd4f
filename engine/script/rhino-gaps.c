#include "script/rhino-gaps.h"

#include <string.h>

#define COMMENT "//[^\\n]*+|/\\*(?s:.*?)\\*/"
#define STRING "\"(?:[^\"\\\\\\n]++|\\\\(?s:.))*+\"|'(?:[^'\\\\\\n]++|\\\\(?s:.))*+'"
#define PATTERN \
  "(?:[=(,:;!&|?{}\\[+]|\\breturn)\\s*+/(?![/*])(?:[^/\\\\\\[\\n]++|\\\\.|\\[(?:[^\\]\\\\\\n]|\\\\.)*+\\])++/"

#define SYNTAX \
  "=>|`|\\.\\.\\.|\\*\\*|\\?\\?|\\?\\.(?!\\d)|(?<![\\w$.])(?:let(?= +(?!in\\b|instanceof\\b)[\\w$])|" \
  "class(?= +[\\w$]+\\s*(?:\\{|extends)))|\\bfor\\s*\\(\\s*(?:var|const)\\s+[\\w$]+\\s+\\Kof\\b"

/* Java's objects lack these too. */
#define LIBRARY \
  "\\.(?:includes|padStart|padEnd|repeat|trimStart|trimEnd|trimLeft|trimRight|findIndex)(?=\\s*\\()|" \
  "(?<![\\w$.])(?:Object\\.(?:assign|entries|values)|Array\\.from|Number\\.is(?:Integer|NaN|Finite)|" \
  "Math\\.(?:trunc|sign|log2|log10|cbrt|hypot)|new (?:Map|Set))(?=\\s*\\()"

/* A Java String has these, and a JavaScript one lacks them. */
#define JAVA_METHODS "\\.(?:startsWith|endsWith|replaceAll)(?=\\s*\\()"
#define MAY_HOLD_JAVA \
  "java|Packages|import|_step_|\\brow\\b|\\.get[A-Z]|\\.toString|\\bstr2RegExp|fireToDB"

#define OUTSIDE_TEXTS(wanted) "(?:" COMMENT "|" STRING "|" PATTERN ")(*SKIP)(*F)|" wanted

static char *
find (const char *pattern, const char *script)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, script, 0, &match))
    return NULL;
  return g_match_info_fetch (match, 0);
}

/* Whether the script supplies the method or class at the end of @use. */
static gboolean
defines (const char *script, const char *use)
{
  const char *name = use + strcspn (use, ". ") + 1;
  g_autofree char *pattern = g_strdup_printf ("\\b%s\\s*(=[^=]|:)|function\\s+%s\\b", name, name);

  return g_regex_match_simple (pattern, script, 0, 0);
}

char *
ladle_script_find_rhino_gap (const char *script)
{
  char *syntax = find (OUTSIDE_TEXTS (SYNTAX), script);
  g_autofree char *use = NULL;

  if (syntax != NULL)
    return syntax;
  /* What it loads may define anything. */
  if (strstr (script, "LoadScript") != NULL)
    return NULL;
  use = find (OUTSIDE_TEXTS (LIBRARY), script);
  if (use == NULL && !g_regex_match_simple (MAY_HOLD_JAVA, script, 0, 0))
    use = find (OUTSIDE_TEXTS (JAVA_METHODS), script);
  if (use == NULL || defines (script, use))
    return NULL;
  return g_steal_pointer (&use);
}
