#include "config.h"

#include "run/variable-log.h"

#include <glib/gi18n-lib.h>

/* A log is kept and passed around, so this doubts more names than the designer does. */
#define DOUBTFUL_NAME \
  "pw|psw|credential|auth|key$|key[^a-z]|cookie|session|signature|口令|密钥|密碼|senha|clave|contrase|kennwort"
/* An obfuscated password, the login of a URL, a header, or a setting inside a longer text. */
#define DOUBTFUL_VALUE \
  "Encrypted |://[^/\\s]*:[^\\s]*@|\\w/\\S+@|\\b(Bearer|Basic) \\S|PRIVATE KEY|identified by|" \
  "(pass|pwd|secret|token|key|密码)\\w*[\"']?\\s*[=:]"

static gboolean
matches (const char *pattern, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_regex_match_simple (pattern, valid, G_REGEX_CASELESS, 0);
}

static gboolean
is_doubtful_name (const char *name)
{
  return name != NULL && (ladle_variable_is_secret (name) || matches (DOUBTFUL_NAME, name));
}

static gboolean
holds_known_secret (LadleVariables *variables, const char *value)
{
  g_auto (GStrv) names = ladle_variables_list (variables);

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *secret = NULL;

      /* The properties of Kettle that have such a word in their names hold no secret. */
      if (!ladle_variable_is_secret (names[i]) || g_str_has_prefix (names[i], "KETTLE_PASSWORD_"))
        continue;
      secret = ladle_variables_dup (variables, names[i]);
      if (secret != NULL && *secret != '\0' && strstr (value, secret) != NULL)
        return TRUE;
    }
  return FALSE;
}

char *
ladle_variables_describe_setting (LadleVariables *variables, const char *name, const char *source,
                                  const char *value)
{
  if (value == NULL)
    value = "";
  if (is_doubtful_name (name) || is_doubtful_name (source) || matches (DOUBTFUL_VALUE, value)
      || holds_known_secret (variables, value))
    value = "******";
  return g_strdup_printf (_ ("Set variable %s to value [%s]"), name, value);
}
