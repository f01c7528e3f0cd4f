/* Values as a driver hands them over. A driver may write a number or a time in its locale's way, or
 * pass on whatever a column holds, so the form of each is checked before it is parsed. */

#include <unicode/ustring.h>

#include "db/drivers/odbc/odbc.h"
#include "db/drivers/server-text.h"
#include "rows/verbatim.h"
#include "value/wall-time.h"

static gboolean
skip (const char **text, char wanted)
{
  if (**text != wanted)
    return FALSE;
  (*text)++;
  return TRUE;
}

static gsize
skip_digits (const char **text)
{
  const char *start = *text;

  while (g_ascii_isdigit (**text))
    (*text)++;
  return *text - start;
}

/* Skips the digits of a number from @least to @most, or fails. */
static gboolean
skip_number (const char **text, int least, int most, int *number)
{
  const char *start = *text;

  for (*number = 0; g_ascii_isdigit (**text) && *number <= most; (*text)++)
    *number = *number * 10 + (**text - '0');
  return *text > start && *number >= least && *number <= most;
}

static gboolean
is_integer (const char *text, const char *end)
{
  skip (&text, '-');
  if (skip_digits (&text) == 0)
    return FALSE;
  if (skip (&text, '.'))
    text += strspn (text, "0");
  return text == end;
}

static gboolean
is_number (const char *text, const char *end)
{
  const char *next = text;
  char *parsed;

  skip (&next, '-');
  if (skip_digits (&next) > 0 && (!skip (&next, '.') || skip_digits (&next) > 0) && next == end)
    return TRUE;
  g_ascii_strtod (text, &parsed);
  return parsed == end && parsed > text && strpbrk (text, "xX") == NULL;
}

static int
count_days (int year, int month)
{
  /* Every fourth year was a leap year before the Gregorian calendar. */
  if (year < 1582)
    year = 2000 + year % 4;
  return g_date_get_days_in_month (month, 2000 + year % 400);
}

static gboolean
skip_day (const char **text)
{
  const char *start = *text;
  int year, month, day;

  if (!skip_number (text, 1, 9999999, &year) || *text - start < 4 || !skip (text, '-'))
    return FALSE;
  if (!skip_number (text, 1, 12, &month) || !skip (text, '-'))
    return FALSE;
  return skip_number (text, 1, count_days (year, month), &day);
}

static gboolean
skip_clock (const char **text, int most_hours)
{
  int number;

  if (!skip_number (text, 0, most_hours, &number) || !skip (text, ':')
      || !skip_number (text, 0, 59, &number))
    return FALSE;
  if (!skip (text, ':'))
    return TRUE;
  if (!skip_number (text, 0, 60, &number))
    return FALSE;
  if (skip (text, '.'))
    skip_digits (text);
  return TRUE;
}

/* Skips "+08" or "-02:30", if either is there. */
static gboolean
skip_offset (const char **text)
{
  int number;

  if (!skip (text, '+') && !skip (text, '-'))
    return TRUE;
  if (!skip_number (text, 0, 18, &number))
    return FALSE;
  return !skip (text, ':') || skip_number (text, 0, 59, &number);
}

/* It turns ISO's "T" into a space. */
static gboolean
is_time (char *text, const char *end)
{
  const char *next = text;

  if (!skip_day (&next))
    {
      next = text + (*text == '-');
      if (!skip_clock (&next, 9999))
        return FALSE;
    }
  else if ((*next == ' ' || *next == 'T') && g_ascii_isdigit (next[1]))
    {
      text[next++ - text] = ' ';
      if (!skip_clock (&next, 24))
        return FALSE;
    }
  if (g_str_equal (next, " BC"))
    return TRUE;
  skip (&next, ' ');
  return skip_offset (&next) && next == end;
}

static gboolean
is_well_formed (LadleValueType type, char *text, gsize length)
{
  switch (type)
    {
    case LADLE_VALUE_INTEGER:
      return is_integer (text, text + length);
    case LADLE_VALUE_NUMBER:
      return is_number (text, text + length);
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      return is_time (text, text + length);
    default:
      return TRUE;
    }
}

static gboolean
parse_text (LadleDatabase *database, const LadleField *field, char *text, gsize length,
            LadleValue *value, GError **error)
{
  g_autofree char *shown = NULL;

  text[length] = '\0';
  if (ladle_field_is_verbatim (field) || is_well_formed (field->type, text, length))
    return ladle_server_text_parse (database, field, text, length, value, error);
  shown = g_utf8_make_valid (text, (gssize) length);
  return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The column “%s” holds “%s”, which no %s can"),
                     field->name, shown, ladle_value_type_to_name (field->type));
}

/* Whether it is valid, and later than the days that calendars skipped. */
static gboolean
is_ordinary (const SQL_TIMESTAMP_STRUCT *time)
{
  return time->year > 1582 && time->month <= 12 && time->day <= 31
         && g_date_valid_dmy (time->day, time->month, time->year) && time->hour < 24
         && time->minute < 60 && time->second < 60 && time->fraction < 1000000000;
}

static LadleValue
make_time (LadleDatabase *database, const SQL_TIMESTAMP_STRUCT *time, LadleValueType type)
{
  gint64 day = ladle_calendar_to_days (time->year, time->month, time->day);
  gint64 seconds = (time->hour * 60 + time->minute) * 60 + time->second;
  LadleValue value = ladle_time_from_wall (
      database->zone, day * LADLE_DAY + seconds * 1000 + time->fraction / 1000000, type);

  value.nanoseconds = time->fraction % 1000000;
  return value;
}

static gboolean
parse_time (LadleDatabase *database, const LadleField *field, const char *bytes, LadleValue *value,
            GError **error)
{
  SQL_TIMESTAMP_STRUCT time;
  char text[64];
  int length;

  memcpy (&time, bytes, sizeof time);
  if (is_ordinary (&time) && !ladle_field_is_verbatim (field))
    {
      *value = make_time (database, &time, field->type);
      return TRUE;
    }
  length = g_snprintf (text, sizeof text, "%04d-%02u-%02u %02u:%02u:%02u.%09u%s", ABS (time.year),
                       time.month, time.day, time.hour, time.minute, time.second,
                       (guint) time.fraction, time.year < 0 ? " BC" : "");
  return parse_text (database, field, text, length, value, error);
}

static gboolean
parse_wide (LadleDatabase *database, const LadleField *field, char *bytes, gsize length,
            LadleValue *value, GError **error)
{
  gsize room = length / 2 * 3;
  char *text = ladle_arena_reserve (database->scratch, room);
  UErrorCode status = U_ZERO_ERROR;
  gint32 n_bytes = 0;

  u_strToUTF8 (text, (gint32) room, &n_bytes, (const UChar *) bytes, (gint32) (length / 2),
               &status);
  if (U_FAILURE (status) || length % 2 != 0)
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The column “%s” holds half a character"),
                       field->name);
  ladle_arena_commit (database->scratch, n_bytes);
  *value = ladle_value_text (text, n_bytes);
  return TRUE;
}

static LadleValue
spell_in_hex (LadleDatabase *database, const char *bytes, gsize length)
{
  static const char digits[] = "0123456789ABCDEF";
  char *text = ladle_arena_alloc (database->scratch, 2 * length);

  for (gsize i = 0; i < length; i++)
    {
      text[2 * i] = digits[(guint8) bytes[i] / 16];
      text[2 * i + 1] = digits[(guint8) bytes[i] % 16];
    }
  return ladle_value_text (text, 2 * length);
}

gboolean
ladle_odbc_parse (LadleDatabase *database, const LadleField *field, SQLSMALLINT transfer_type,
                  char *bytes, gsize length, LadleValue *value, GError **error)
{
  switch (transfer_type)
    {
    case SQL_C_WCHAR:
      return parse_wide (database, field, bytes, length, value, error);
    case SQL_C_TYPE_TIMESTAMP:
      return parse_time (database, field, bytes, value, error);
    case SQL_C_SBIGINT:
    case SQL_C_DOUBLE:
      *value = (LadleValue){ .type = field->type };
      memcpy (&value->integer, bytes, sizeof value->integer);
      return TRUE;
    case SQL_C_BINARY:
      if (field->type == LADLE_VALUE_STRING)
        *value = spell_in_hex (database, bytes, length);
      else
        *value = ladle_value_bytes (LADLE_VALUE_BINARY, bytes, length);
      return TRUE;
    default:
      return parse_text (database, field, bytes, length, value, error);
    }
}
