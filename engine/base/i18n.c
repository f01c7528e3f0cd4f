#include "base/i18n.h"

const char *
ladle_translate (const char *text)
{
  const char *translation = g_dgettext (GETTEXT_PACKAGE, text);
  const char *context_end = translation != NULL ? strchr (translation, '\004') : NULL;

  return context_end != NULL ? context_end + 1 : translation;
}
