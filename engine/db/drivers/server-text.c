#include "db/drivers/server-text.h"
#include "base/context.h"
#include "rows/verbatim.h"
#include "value/big-number.h"
#include "value/digits.h"
#include "value/encoding.h"
#include "value/wall-time.h"

/* What the JDBC driver gives for "infinity". */
#define FAR_FUTURE G_GINT64_CONSTANT (9223372036825200000)
#define FAR_PAST G_GINT64_CONSTANT (-9223372036832400000)

LadleField
ladle_column_field (const char *name, LadleValueType type, int length, int precision)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  LadleField field = ladle_field_make (valid, type);

  field.length = length;
  field.precision = precision;
  field.stored_as = LADLE_STORED_OTHER;
  return field;
}

LadleField
ladle_day_field (const char *name, int precision)
{
  LadleField field = ladle_column_field (name, LADLE_VALUE_DATE, -1, precision);

  field.stored_as = LADLE_STORED_DAY;
  return field;
}

LadleField
ladle_timestamp_field (LadleDatabase *self, const char *name, int n_fraction_digits)
{
  return ladle_column_field (name, self->has_timestamps ? LADLE_VALUE_TIMESTAMP : LADLE_VALUE_DATE,
                             n_fraction_digits, -1);
}

LadleField
ladle_decimal_field (const char *name, int length, int scale)
{
  LadleField field;

  if (length <= 0 || scale < 0 || scale > length)
    return ladle_column_field (name, LADLE_VALUE_BIGNUMBER, -1, -1);
  if (scale == 0 && length <= 18)
    return ladle_column_field (name, LADLE_VALUE_INTEGER, length, 0);
  field = ladle_column_field (name, length > 15 ? LADLE_VALUE_BIGNUMBER : LADLE_VALUE_NUMBER,
                              length, scale);
  field.stored_as = LADLE_STORED_DECIMAL;
  return field;
}

/* Reads digits, and skips the @separator after them if it is there. */
static gint64
read_number (const char **text, char separator)
{
  gint64 number = 0;

  for (; g_ascii_isdigit (**text); (*text)++)
    number = number * 10 + (**text - '0');
  *text += **text == separator;
  return number;
}

static gint64
read_clock (const char **text)
{
  gint64 seconds = read_number (text, ':') * 3600;

  seconds += read_number (text, ':') * 60;
  return (seconds + read_number (text, '.')) * 1000;
}

/* Returns the wall time at which the day starts. */
static gint64
read_day (const char **text, gboolean *is_skipped)
{
  gint64 year = read_number (text, '-');
  gint64 month = read_number (text, '-');
  gint64 day = read_number (text, ' ');

  if (strchr (*text, 'B') != NULL)
    year = 1 - year;
  *is_skipped = year == 1582 && month == 10 && day > 4 && day < 15;
  return ladle_calendar_to_days (year, month, day) * LADLE_DAY;
}

/* Fails for a time that no value can hold. */
static gboolean
parse_time (LadleDatabase *self, const char *text, LadleValueType type, LadleValue *value)
{
  gboolean has_day = *text != '-' && strchrnul (text, '-') <= strchrnul (text, ':');
  gboolean is_negative = *text == '-';
  gboolean is_skipped_day = FALSE;
  gint64 wall = 0;
  gint64 nanoseconds = 0;

  if (text[is_negative] == 'i')
    {
      *value = (LadleValue){ .integer = is_negative ? FAR_PAST : FAR_FUTURE, .type = type };
      return TRUE;
    }
  if (has_day)
    wall = read_day (&text, &is_skipped_day);
  text += is_negative;
  wall += read_clock (&text);
  for (gint64 unit = 100000000; g_ascii_isdigit (*text); unit /= 10)
    nanoseconds += unit * (*text++ - '0');
  if (is_negative)
    {
      wall = -wall;
      nanoseconds = -nanoseconds;
    }
  wall += ladle_floor_divide (nanoseconds, 1000000);

  text += *text == ' ';
  if (*text == '+' || *text == '-')
    {
      int sign = *text++ == '-' ? -1 : 1;
      gint64 offset = sign * read_clock (&text);

      *value = (LadleValue){ .integer = wall - offset, .type = type };
      if (!has_day && ladle_zone_to_wall (self->zone, value->integer) != wall
          && !ladle_time_keep_offset (value, offset))
        return FALSE;
    }
  else
    *value = ladle_time_from_wall (self->zone, wall, type);

  if (is_skipped_day)
    value->time_mark = LADLE_TIME_SKIPPED_DAY;
  if (!has_day && value->time_mark == LADLE_TIME_UNMARKED && (wall < 0 || wall >= LADLE_DAY))
    value->time_mark = LADLE_TIME_DURATION;
  /* As in Kettle, a Date keeps the finer digits unseen, and they reach the next table. */
  value->nanoseconds = ladle_floor_modulo (nanoseconds, 1000000);
  return TRUE;
}

/* Up to 15 digits and their power of ten are exact, and so the quotient is rightly rounded. */
static double
parse_double (const char *text, gsize length)
{
  const char *next = text + (*text == '-');
  gint64 whole = length <= 16 ? read_number (&next, '.') : 0;
  const char *fraction = next;

  for (; length <= 16 && g_ascii_isdigit (*next); next++)
    whole = whole * 10 + (*next - '0');
  if (next != text + length || length == 0 || whole >= G_GINT64_CONSTANT (1) << 53)
    return g_ascii_strtod (text, NULL);
  return (double) whole / ladle_powers_of_ten[next - fraction] * (*text == '-' ? -1 : 1);
}

static gboolean
parse_integer (const char *text, gsize length, LadleValue *value)
{
  if (length == 0 || !g_ascii_isdigit (text[length - 1]))
    return FALSE;
  if (g_ascii_isdigit (*text) && length < 19)
    {
      *value = ladle_value_integer (read_number (&text, '.'));
      return TRUE;
    }
  errno = 0;
  *value = ladle_value_integer (g_ascii_strtoll (text, NULL, 10));
  return errno != ERANGE;
}

static gboolean
keep_text (LadleDatabase *self, const LadleField *field, const char *text, gsize length,
           LadleValue *value, GError **error)
{
  if (!ladle_encoding_decode (NULL, ladle_value_bytes (LADLE_VALUE_BINARY, text, length),
                              self->scratch, value, error))
    return FALSE;
  /* Some servers keep a Boolean as a number. */
  if (ladle_value_type_is_numeric (field->type) || field->type == LADLE_VALUE_BOOLEAN)
    *value = ladle_verbatim_from_number (*value);
  return TRUE;
}

gboolean
ladle_server_text_parse (LadleDatabase *self, const LadleField *field, const char *text,
                         gsize length, LadleValue *value, GError **error)
{
  if (ladle_field_is_verbatim (field) && field->type != LADLE_VALUE_BINARY)
    return keep_text (self, field, text, length, value, error);
  switch (field->type)
    {
    case LADLE_VALUE_BOOLEAN:
      *value = ladle_value_boolean (*text == 't' || strspn (text, "0f") < length);
      return TRUE;
    case LADLE_VALUE_NUMBER:
      *value = ladle_value_number (parse_double (text, length));
      return TRUE;
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      if (parse_time (self, text, field->type, value))
        return TRUE;
      break;
    case LADLE_VALUE_BINARY:
      *value = ladle_value_bytes (LADLE_VALUE_BINARY, text, length);
      return TRUE;
    case LADLE_VALUE_INTEGER:
      if (parse_integer (text, length, value))
        return TRUE;
      break;
    case LADLE_VALUE_BIGNUMBER:
      if (ladle_big_number_parse (ladle_value_text (text, length), self->scratch, value))
        return TRUE;
      break;
    default:
      return ladle_encoding_decode (NULL, ladle_value_bytes (LADLE_VALUE_BINARY, text, length),
                                    self->scratch, value, error);
    }
  return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The column “%s” holds “%s”, which no %s can"),
                     field->name, text, ladle_value_type_to_name (field->type));
}

static void
append_padded (GString *out, char before, gint64 number, int width)
{
  char digits[LADLE_DIGITS_SIZE];
  int length = (int) ladle_integer_write (number, digits);

  if (before != '\0')
    g_string_append_c (out, before);
  for (; width > length; width--)
    g_string_append_c (out, '0');
  for (int i = 0; i < length; i++)
    g_string_append_c (out, digits[i]);
}

void
ladle_server_text_append_integer (GString *out, gint64 integer)
{
  append_padded (out, '\0', integer, 0);
}

void
ladle_server_text_append_duration (LadleDatabase *self, LadleValue value, GString *out)
{
  gint64 microseconds = ladle_zone_to_wall (self->zone, value.integer) * 1000
                        + value.nanoseconds / 1000;
  gint64 seconds = ABS (microseconds) / G_USEC_PER_SEC;

  append_padded (out, microseconds < 0 ? '-' : '\0', seconds / 86400, 1);
  append_padded (out, ' ', seconds / 3600 % 24, 2);
  append_padded (out, ':', seconds / 60 % 60, 2);
  append_padded (out, ':', seconds % 60, 2);
  append_padded (out, '.', ABS (microseconds) % G_USEC_PER_SEC, 6);
}

LadleZone *
ladle_server_text_get_zone (LadleDatabase *self, const LadleField *field)
{
  const char *name = field->format.zone;
  LadleZone *zone;

  if (name == NULL || field->type != LADLE_VALUE_DATE
      || ladle_context_get ()->properties.ignores_zone_in_databases)
    return self->zone;
  if ((zone = g_hash_table_lookup (self->field_zones, name)) == NULL)
    {
      zone = ladle_zone_new (name);
      g_hash_table_insert (self->field_zones, (gpointer) name, zone);
    }
  return zone;
}

void
ladle_server_text_append_time (LadleDatabase *self, const LadleField *field, LadleValue value,
                               LadleTimeForm form, GString *out)
{
  LadleZone *zone = ladle_server_text_get_zone (self, field);
  LadleCivilTime time;
  gint64 nanoseconds;
  gint64 offset;

  if (value.integer >= FAR_FUTURE || value.integer <= FAR_PAST)
    {
      g_string_append (out, value.integer > 0 ? "infinity" : "-infinity");
      return;
    }
  /* Kettle's way to say that a Date has no time. */
  if (value.type == LADLE_VALUE_DATE && field->precision == 1)
    form = LADLE_TIME_DAY;
  offset = ladle_time_get_offset (zone, value);
  ladle_time_split (zone, value, &time);
  append_padded (out, '\0', time.year > 0 ? time.year : 1 - time.year, 4);
  append_padded (out, '-', time.month, 2);
  append_padded (out, '-', time.day, 2);
  if (form != LADLE_TIME_DAY)
    {
      append_padded (out, ' ', time.hour, 2);
      append_padded (out, ':', time.minute, 2);
      append_padded (out, ':', time.second, 2);
      nanoseconds = (gint64) time.millisecond * 1000000 + value.nanoseconds;
      if (nanoseconds != 0)
        append_padded (out, '.', nanoseconds, 9);
      while (nanoseconds != 0 && out->str[out->len - 1] == '0')
        g_string_truncate (out, out->len - 1);
    }
  if (form == LADLE_TIME_ZONED)
    {
      append_padded (out, offset < 0 ? '-' : '+', ABS (offset) / LADLE_HOUR, 2);
      if (offset % LADLE_HOUR != 0)
        append_padded (out, ':', ABS (offset) / 60000 % 60, 2);
      if (offset % 60000 != 0)
        append_padded (out, ':', ABS (offset) / 1000 % 60, 2);
    }
  if (time.year <= 0)
    g_string_append (out, " BC");
}
