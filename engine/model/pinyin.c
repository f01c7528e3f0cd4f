#include "model/pinyin.h"

#include <unicode/utrans.h>

#define LONGEST_SYLLABLE 16

/* ICU knows one reading of each character. These have another in the words of this trade. */
static const struct
{
  const char *characters;
  const char *reading;
} other_readings[] = {
  { "行", "hang" },   { "重", "chong" }, { "调調", "tiao" }, { "长長", "chang" }, { "校", "jiao" },
  { "还還", "huan" }, { "的", "di" },    { "塞", "se" },     { "著", "zhuo" },    { "什", "shi" },
};

/* Such as "lǜ". Loading the rules takes a tenth of a second, so it waits until they are needed. */
static char *
transliterate (gunichar character)
{
  static UTransliterator *rules;

  UErrorCode status = U_ZERO_ERROR;
  UChar text[LONGEST_SYLLABLE] = { (UChar) character };
  int32_t length = 1;
  int32_t limit = 1;

  if (rules == NULL)
    rules = utrans_openU (u"Han-Latin", -1, UTRANS_FORWARD, NULL, 0, NULL, &status);
  utrans_transUChars (rules, text, &length, G_N_ELEMENTS (text), 0, &limit, &status);
  return U_SUCCESS (status) ? g_utf16_to_utf8 (text, length, NULL, NULL, NULL) : g_strdup ("");
}

static GStrv
make_readings (gunichar character)
{
  g_autoptr (GStrvBuilder) readings = g_strv_builder_new ();
  g_autofree char *syllable = transliterate (character);
  g_autofree char *decomposed = g_utf8_normalize (syllable, -1, G_NORMALIZE_NFD);
  g_autoptr (GString) plain = g_string_new (NULL);

  for (const char *at = decomposed; *at != '\0'; at++)
    if (g_ascii_isalpha (*at))
      g_string_append_c (plain, *at);
  g_strv_builder_add (readings, plain->str);
  /* Keyboards have v for ü. */
  if (strstr (decomposed, "u\u0308") != NULL)
    g_strv_builder_add (readings, g_strdelimit (plain->str, "u", 'v'));
  for (guint i = 0; i < G_N_ELEMENTS (other_readings); i++)
    if (g_utf8_strchr (other_readings[i].characters, -1, character) != NULL)
      g_strv_builder_add (readings, other_readings[i].reading);
  return g_strv_builder_end (readings);
}

static const char *const *
get_readings (gunichar character)
{
  static GMutex lock;
  static GHashTable *known;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  gpointer key = GUINT_TO_POINTER (character);

  if (known == NULL)
    known = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (known, key))
    g_hash_table_insert (known, key, make_readings (character));
  return g_hash_table_lookup (known, key);
}

/* Tries each part of @reading that may stand for its character, which @following comes after. */
static const char *
skip_reading (const char *reading, const char *following, const char *typed)
{
  gsize n_same = 0;

  while (reading[n_same] != '\0' && reading[n_same] == typed[n_same])
    n_same++;
  for (gsize length = n_same; length > 0; length--)
    {
      gboolean is_initial = length == 1 || (length == 2 && reading[1] == 'h');
      const char *rest;

      if (!is_initial && reading[length] != '\0' && typed[length] != '\0')
        continue;
      if ((rest = ladle_pinyin_skip (following, typed + length)) != NULL)
        return rest;
    }
  return NULL;
}

const char *
ladle_pinyin_skip (const char *text, const char *typed)
{
  gunichar character = g_utf8_get_char (text);
  const char *rest = NULL;

  /* An input method parts syllables with these. */
  typed += strspn (typed, "'");
  if (*typed == '\0')
    return text;
  if (character == 0)
    return NULL;
  if (character == g_utf8_get_char (typed))
    return ladle_pinyin_skip (g_utf8_next_char (text), g_utf8_next_char (typed));
  if (!g_unichar_isalnum (character))
    return ladle_pinyin_skip (g_utf8_next_char (text), typed);
  if (g_unichar_get_script (character) != G_UNICODE_SCRIPT_HAN)
    return NULL;
  for (const char *const *reading = get_readings (character); *reading != NULL && rest == NULL;
       reading++)
    rest = skip_reading (*reading, g_utf8_next_char (text), typed);
  return rest;
}

char *
ladle_pinyin_spell (const char *text)
{
  GString *typed = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      if (g_unichar_get_script (character) == G_UNICODE_SCRIPT_HAN
          && *get_readings (character)[0] != '\0')
        g_string_append_printf (typed, "%s'", get_readings (character)[0]);
      else
        g_string_append_unichar (typed, character);
    }
  return g_string_free (typed, FALSE);
}
