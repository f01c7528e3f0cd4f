#include "config.h"

#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>
#include <locale.h>
#include <unicode/ucol.h>

#include "base/library-environment.h"
#include "ui/model/language.h"
#include "ui/model/preferences.h"

#define HEADER_FIELD "\nLanguage: "

char *
ladle_language_dup_name (void)
{
  /* The translation of the empty string is the catalogue's header. */
  const char *name = strstr (dgettext (GETTEXT_PACKAGE, ""), HEADER_FIELD);

  if (name == NULL)
    return g_strdup ("en");
  name += strlen (HEADER_FIELD);
  return g_strndup (name, strcspn (name, "\n"));
}

int
ladle_language_collate (const char *a, const char *b)
{
  static UCollator *collator;

  UErrorCode status = U_ZERO_ERROR;

  if (g_once_init_enter (&collator))
    {
      g_autofree char *name = ladle_language_dup_name ();

      g_once_init_leave (&collator, ucol_open (name, &status));
    }
  return ucol_strcollUTF8 (collator, a, -1, b, -1, &status);
}

/* At its first message, GLib turns all translation off for good if the program has none for the
 * locale. That message may come while the preference is read. A program with no domain is exempt.
 */
static void
keep_translation_on (void)
{
  textdomain ("messages");
  (void) g_dgettext (GETTEXT_PACKAGE, "");
  textdomain (GETTEXT_PACKAGE);
}

/* Many characters have a Japanese, a mainland and a Taiwanese form. Pango chooses by the locale
 * that it first sees, and for C leaves that to Fontconfig. */
static void
choose_glyphs (const char *language)
{
  g_autofree char *locale = g_strdup (setlocale (LC_CTYPE, NULL));

  ladle_library_environment_set ("FC_LANG", language);
  setlocale (LC_CTYPE, "C.UTF-8");
  /* The function is declared const, so a call whose result is not used would be dropped. */
  g_debug ("Pango has the language %s", pango_language_to_string (pango_language_get_default ()));
  setlocale (LC_CTYPE, locale);
}

void
ladle_language_init (void)
{
  g_autofree char *choice = NULL;
  g_autofree char *name = NULL;

  /* GTK would set the locale again, from the environment. */
  gtk_disable_setlocale ();
  keep_translation_on ();
  choice = g_settings_get_string (ladle_get_preferences (), "language");
  if (!g_str_equal (choice, "system"))
    {
      /* In the locale C, gettext ignores LANGUAGE. */
      if (g_str_equal (setlocale (LC_MESSAGES, NULL), "C"))
        setlocale (LC_MESSAGES, "C.UTF-8");
      ladle_library_environment_set ("LANGUAGE", choice);
      /* This makes gettext forget what it has looked up. */
      textdomain (GETTEXT_PACKAGE);
    }

  name = ladle_language_dup_name ();
  if (!g_str_equal (name, "en"))
    choose_glyphs (name);
  else if (!g_str_has_prefix (setlocale (LC_MESSAGES, NULL), "en_"))
    {
      /* GTK's own strings would be in another language than the rest. */
      ladle_library_environment_set ("LANGUAGE", "en");
    }
}
