#include "value/local-zone.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unicode/ucal.h>
#include <unicode/ustring.h>

#include "value/zone.h"

#define NAME_SIZE 128
#define SYSTEM_ZONE "/etc/localtime"
#define FOLDER "zoneinfo/"
#define HALF_YEAR ((gint64) 182 * 24 * 3600)

static gboolean
has_rules (const char *name)
{
  g_autoptr (GTimeZone) rules = g_time_zone_new_identifier (name);

  return rules != NULL;
}

char *
ladle_zone_name_dup_identifier (const char *name)
{
  UChar wide[NAME_SIZE] = { 0 };
  UChar canonical[NAME_SIZE];
  UErrorCode status = U_ZERO_ERROR;
  UBool in_database = FALSE;
  g_autofree char *identifier = NULL;
  int length;

  u_strFromUTF8 (wide, NAME_SIZE - 1, NULL, name, -1, &status);
  length = ucal_getCanonicalTimeZoneID (wide, -1, canonical, NAME_SIZE, &in_database, &status);
  if (U_FAILURE (status))
    return NULL;
  identifier = g_utf16_to_utf8 (canonical, length, NULL, NULL, NULL);
  /* GMT+08:00 is east of Greenwich in Java, but west of it in POSIX. */
  if (g_str_has_prefix (identifier, "GMT") && identifier[3] != '\0')
    return g_strdup (identifier + 3);
  /* Some systems leave out the old names that ICU prefers, such as Asia/Calcutta. */
  if (!has_rules (identifier))
    return has_rules (name) ? g_strdup (name) : NULL;
  return g_steal_pointer (&identifier);
}

static char *
dup_zone_path (const char *name)
{
  const char *folder = g_getenv ("TZDIR");

  return g_build_filename (folder != NULL ? folder : "/usr/share/" FOLDER, name, NULL);
}

/* The system's database may be newer than ICU's, which adds Java's names. */
static char *
find_name (const char *name)
{
  g_autofree char *path = NULL;

  if (g_str_has_prefix (name, "posix/") || g_str_has_prefix (name, "right/"))
    name = strchr (name, '/') + 1;
  path = dup_zone_path (name);
  if (g_ascii_isupper (*name) && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return g_strdup (name);
  return ladle_zone_name_dup_identifier (name);
}

/* A container often has a copy of a zone's file, and no link to it. */
static char *
find_same_file (const char *path)
{
  g_autofree char *wanted = NULL;
  g_auto (GStrv) names = NULL;
  gsize wanted_size;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !g_file_get_contents (path, &wanted, &wanted_size, NULL))
    return NULL;
  names = ladle_zone_list ();
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *other = dup_zone_path (names[i]);
      g_autofree char *contents = NULL;
      gsize size;

      if (g_file_get_contents (other, &contents, &size, NULL) && size == wanted_size
          && memcmp (contents, wanted, size) == 0)
        return g_strdup (names[i]);
    }
  return NULL;
}

static char *
find_file (const char *path)
{
  g_autofree char *link = g_file_read_link (path, NULL);
  g_autofree char *resolved = realpath (path, NULL);
  const char *places[] = { link, resolved };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      const char *folder = places[i] != NULL ? strstr (places[i], FOLDER) : NULL;
      char *identifier = folder != NULL ? find_name (folder + strlen (FOLDER)) : NULL;

      if (identifier != NULL)
        return identifier;
    }
  return find_same_file (path);
}

/* Of a zone that it cannot name, such as "CST-8", Java keeps the standard offset. */
static char *
find_offset (const char *description)
{
  g_autoptr (GTimeZone) rules = NULL;
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  int seconds = G_MAXINT;

  if (*description != '+' && *description != '-')
    rules = g_time_zone_new_identifier (description);
  if (rules == NULL)
    return g_strdup ("GMT");
  for (gint64 time = now; time <= now + HALF_YEAR; time += HALF_YEAR)
    seconds = MIN (seconds,
                   g_time_zone_get_offset (
                       rules, g_time_zone_find_interval (rules, G_TIME_TYPE_UNIVERSAL, time)));
  if (seconds == 0)
    return g_strdup ("GMT");
  return g_strdup_printf ("%c%02d:%02d", seconds < 0 ? '-' : '+', ABS (seconds) / 3600,
                          ABS (seconds) / 60 % 60);
}

static const char *
get_setting (void)
{
  const char *setting = g_getenv ("TZ");

  if (setting != NULL && *setting == ':')
    setting++;
  return setting != NULL && *setting != '\0' ? setting : SYSTEM_ZONE;
}

/* Finding it can take a search, so it is kept together with the TZ that it is for. */
G_LOCK_DEFINE_STATIC (known);
static char *known_setting;
static char *known_identifier;

char *
ladle_local_zone_dup_identifier (void)
{
  const char *setting = get_setting ();
  char *identifier;

  G_LOCK (known);
  if (g_strcmp0 (setting, known_setting) != 0)
    {
      g_free (known_setting);
      g_free (known_identifier);
      known_setting = g_strdup (setting);
      known_identifier = *setting == '/' ? find_file (setting) : find_name (setting);
      if (known_identifier == NULL)
        known_identifier = find_offset (setting);
    }
  identifier = g_strdup (known_identifier);
  G_UNLOCK (known);
  return identifier;
}

/* In both of these forms, the sign is the opposite of Java's. */
static char *
spell_offset (const char *offset)
{
  char sign = *offset == '+' ? '-' : '+';
  int hours = (int) g_ascii_strtoll (offset + 1, NULL, 10);
  g_autofree char *name = g_strdup_printf ("Etc/GMT%c%d", sign, hours);

  if (strcmp (offset + strlen ("+08"), ":00") == 0 && has_rules (name))
    return g_steal_pointer (&name);
  return g_strdup_printf ("UTC%c%s", sign, offset + 1);
}

void
ladle_local_zone_publish (void)
{
  g_autofree char *identifier = NULL;
  g_autofree char *setting = NULL;

  if (g_getenv ("TZ") == NULL)
    return;
  identifier = ladle_local_zone_dup_identifier ();
  setting = g_ascii_isalpha (*identifier) ? g_strdup (identifier) : spell_offset (identifier);
  g_setenv ("TZ", setting, TRUE);
  G_LOCK (known);
  g_free (known_setting);
  known_setting = g_steal_pointer (&setting);
  G_UNLOCK (known);
}

void
ladle_local_zone_replace (const char *name)
{
  static char *original;
  g_autofree char *restored = NULL;

  if (name == NULL && original == NULL)
    return;
  if (name == NULL)
    name = restored = g_steal_pointer (&original);
  else if (original == NULL)
    original = g_strdup (get_setting ());
  g_setenv ("TZ", name, TRUE);
  ladle_local_zone_publish ();
  tzset ();
}
