/* PostgreSQL's types as Kettle's fields, and values as the server's text. */

#include <math.h>

#include "db/postgresql.h"
#include "value/big-number.h"
#include "value/calendar.h"
#include "value/convert.h"

enum
{
  BOOL = 16,
  BYTEA = 17,
  NAME = 19,
  INT8 = 20,
  INT2 = 21,
  INT4 = 23,
  TEXT = 25,
  OID = 26,
  FLOAT4 = 700,
  FLOAT8 = 701,
  UNKNOWN = 705,
  BPCHAR = 1042,
  VARCHAR = 1043,
  DATE = 1082,
  TIME = 1083,
  TIMESTAMP = 1114,
  TIMESTAMPTZ = 1184,
  TIMETZ = 1266,
  NUMERIC = 1700,
  FIRST_USER_TYPE = 16384,
};

#define MODIFIER_HEADER 4

/* What the JDBC driver gives for "infinity". */
#define FAR_FUTURE G_GINT64_CONSTANT (9223372036825200000)
#define FAR_PAST G_GINT64_CONSTANT (-9223372036832400000)

static LadleField
make_field (const char *name, LadleValueType type, int length, int precision)
{
  LadleField field = ladle_field_make (name, type);

  field.length = length;
  field.precision = precision;
  return field;
}

static LadleField
make_numeric_field (const char *name, int modifier)
{
  int length = (modifier - MODIFIER_HEADER) >> 16;
  int scale = (modifier - MODIFIER_HEADER) & 0xffff;

  if (modifier < 0 || scale > length)
    return make_field (name, LADLE_VALUE_BIGNUMBER, -1, -1);
  if (scale == 0 ? length > 18 : length > 15)
    return make_field (name, LADLE_VALUE_BIGNUMBER, length, scale);
  return make_field (name, scale == 0 ? LADLE_VALUE_INTEGER : LADLE_VALUE_NUMBER, length, scale);
}

static LadleField
describe_column (LadleDatabase *database, const char *name, Oid type, int modifier)
{
  switch (type)
    {
    case BOOL:
      return make_field (name, LADLE_VALUE_BOOLEAN, -1, -1);
    case BYTEA:
      return make_field (name, LADLE_VALUE_BINARY, -1, 0);
    case INT2:
      return make_field (name, LADLE_VALUE_INTEGER, 4, 0);
    case INT4:
      return make_field (name, LADLE_VALUE_INTEGER, 9, 0);
    case INT8:
    case OID:
      return make_field (name, LADLE_VALUE_INTEGER, 15, 0);
    case FLOAT4:
      return make_field (name, LADLE_VALUE_NUMBER, 8, 8);
    case FLOAT8:
      return make_field (name, LADLE_VALUE_NUMBER, -1, -1);
    case NUMERIC:
      return make_numeric_field (name, modifier);
    case TIMESTAMP:
    case TIMESTAMPTZ:
      if (database->has_timestamps)
        return make_field (name, LADLE_VALUE_TIMESTAMP, modifier >= 0 ? modifier : 6, -1);
      return make_field (name, LADLE_VALUE_DATE, -1, -1);
    case DATE:
    case TIME:
    case TIMETZ:
      return make_field (name, LADLE_VALUE_DATE, -1, -1);
    case BPCHAR:
    case VARCHAR:
      return make_field (name, LADLE_VALUE_STRING,
                         modifier >= 0 ? modifier - MODIFIER_HEADER : G_MAXINT, -1);
    default:
      return make_field (name, LADLE_VALUE_STRING,
                         type == TEXT || type == NAME || type == UNKNOWN || type >= FIRST_USER_TYPE
                             ? G_MAXINT
                             : -1,
                         -1);
    }
}

LadleSchema *
ladle_postgresql_get_fields (LadleDatabase *database, const PGresult *result)
{
  LadleSchema *fields = ladle_schema_new ();

  for (int i = 0; i < PQnfields (result); i++)
    ladle_schema_add (fields, describe_column (database, PQfname (result, i), PQftype (result, i),
                                               PQfmod (result, i)));
  return fields;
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

static LadleValue
parse_time (LadlePostgresql *self, const char *text, LadleValueType type)
{
  gint64 time = 0;
  guint32 nanoseconds = 0;

  if (g_str_has_suffix (text, "infinity"))
    return (LadleValue){ .integer = *text == '-' ? FAR_PAST : FAR_FUTURE, .type = type };
  if (text[2] != ':')
    {
      gint64 year = read_number (&text, '-');
      gint64 month = read_number (&text, '-');
      gint64 day = read_number (&text, ' ');

      time = ladle_calendar_to_days (g_str_has_suffix (text, "BC") ? 1 - year : year, month, day)
             * LADLE_DAY;
    }
  time += read_clock (&text);
  for (guint32 unit = 100000000; g_ascii_isdigit (*text); unit /= 10)
    nanoseconds += unit * (*text++ - '0');

  if (*text == '+' || *text == '-')
    {
      int sign = *text++ == '-' ? -1 : 1;

      time -= sign * read_clock (&text);
    }
  else
    time = ladle_zone_to_instant (self->zone, time);
  time += nanoseconds / 1000000;
  return type == LADLE_VALUE_DATE ? ladle_value_date (time)
                                  : ladle_value_timestamp (time, nanoseconds % 1000000);
}

gboolean
ladle_postgresql_parse (LadlePostgresql *self, const LadleField *field, const char *text,
                        gsize length, LadleValue *value, GError **error)
{
  char *bytes;

  switch (field->type)
    {
    case LADLE_VALUE_BOOLEAN:
      *value = ladle_value_boolean (*text == 't');
      return TRUE;
    case LADLE_VALUE_NUMBER:
      *value = ladle_value_number (g_ascii_strtod (text, NULL));
      return TRUE;
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      *value = parse_time (self, text, field->type);
      return TRUE;
    case LADLE_VALUE_BINARY:
      bytes = ladle_arena_alloc (self->scratch, length / 2);
      for (gsize i = 1; i < length / 2; i++)
        bytes[i - 1] = (char) (g_ascii_xdigit_value (text[2 * i]) << 4
                               | g_ascii_xdigit_value (text[2 * i + 1]));
      *value = ladle_value_bytes (LADLE_VALUE_BINARY, bytes, length / 2 - 1);
      return TRUE;
    case LADLE_VALUE_INTEGER:
      *value = ladle_value_integer (g_ascii_strtoll (text, NULL, 10));
      if (g_ascii_isdigit (text[length - 1]))
        return TRUE;
      break;
    case LADLE_VALUE_BIGNUMBER:
      if (ladle_big_number_parse (ladle_value_text (text, length), self->scratch, value))
        return TRUE;
      break;
    default:
      *value = ladle_value_text (text, length);
      return TRUE;
    }
  return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The column “%s” holds “%s”, which no %s can"),
                     field->name, text, ladle_value_type_to_name (field->type));
}

Oid
ladle_postgresql_get_parameter_type (LadleDatabase *database, const LadleField *field)
{
  Oid string = ((LadlePostgresql *) database->handle)->untyped_strings ? 0 : VARCHAR;

  switch (field->type)
    {
    case LADLE_VALUE_BOOLEAN:
      return database->has_booleans ? BOOL : string;
    case LADLE_VALUE_INTEGER:
      return INT8;
    case LADLE_VALUE_NUMBER:
      return FLOAT8;
    case LADLE_VALUE_BIGNUMBER:
      return NUMERIC;
    case LADLE_VALUE_BINARY:
      return BYTEA;
    case LADLE_VALUE_STRING:
      return string;
    default:
      return 0;
    }
}

gboolean
ladle_postgresql_copies_alike (LadleDatabase *database, const LadleField *field, Oid column)
{
  Oid type = ladle_postgresql_get_parameter_type (database, field);
  gboolean is_text = column == TEXT || column == VARCHAR || column == BPCHAR;
  gboolean is_fraction = column == NUMERIC || column == FLOAT8 || column == FLOAT4;

  return type == 0 || type == column || (type == VARCHAR && is_text)
         || (type == INT8 && (is_text || is_fraction || column == INT2 || column == INT4))
         || ((type == FLOAT8 || type == NUMERIC) && is_fraction);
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

/* The wall time and its offset, so that it suits columns with and without a zone. */
static void
format_time (LadlePostgresql *self, LadleValue value, Oid column, GString *out)
{
  LadleCivilTime time;
  gint64 nanoseconds;
  gint64 offset;

  if (value.integer >= FAR_FUTURE || value.integer <= FAR_PAST)
    {
      g_string_append (out, value.integer > 0 ? "infinity" : "-infinity");
      return;
    }
  offset = ladle_zone_to_wall (self->zone, value.integer) - value.integer;
  ladle_calendar_split (value.integer + offset, &time);
  append_padded (out, '\0', time.year > 0 ? time.year : 1 - time.year, 4);
  append_padded (out, '-', time.month, 2);
  append_padded (out, '-', time.day, 2);
  if (column != DATE)
    {
      append_padded (out, ' ', time.hour, 2);
      append_padded (out, ':', time.minute, 2);
      append_padded (out, ':', time.second, 2);
      nanoseconds = (gint64) time.millisecond * 1000000
                    + (value.type == LADLE_VALUE_TIMESTAMP ? value.nanoseconds : 0);
      if (nanoseconds != 0)
        append_padded (out, '.', nanoseconds, 9);
      while (nanoseconds != 0 && out->str[out->len - 1] == '0')
        g_string_truncate (out, out->len - 1);
    }
  if (column != DATE && column != TIMESTAMP)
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

static void
format_number (double number, Oid column, GString *out)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  gsize length = ladle_double_write (number, text);

  /* The server's cast from a double keeps 15 digits, and no zeros after the point. */
  if (column == NUMERIC && isfinite (number) && (length > 15 || memchr (text, 'E', length) != NULL))
    length = strlen (g_ascii_formatd (text, sizeof text, "%.15g", number));
  else if (column == NUMERIC && text[length - 1] == '0')
    length -= 2;
  g_string_append_len (out, text, (gssize) length);
}

static void
format_text (LadleValue text, gboolean escaped, GString *out)
{
  gsize start = 0;

  for (gsize i = 0; escaped && i < text.length; i++)
    {
      guchar c = text.bytes[i];

      if (c >= ' ' && c != '\\')
        continue;
      g_string_append_len (out, text.bytes + start, (gssize) (i - start));
      g_string_append_printf (out, "\\%03o", c);
      start = i + 1;
    }
  g_string_append_len (out, text.bytes + start, (gssize) (text.length - start));
}

void
ladle_postgresql_format (LadlePostgresql *self, const LadleField *field, LadleValue value,
                         Oid column, GString *out)
{
  switch (value.type)
    {
    case LADLE_VALUE_BOOLEAN:
      g_string_append_c (out, value.integer != 0 ? 't' : 'f');
      break;
    case LADLE_VALUE_INTEGER:
      append_padded (out, '\0', value.integer, 0);
      break;
    case LADLE_VALUE_NUMBER:
      format_number (value.number, column, out);
      break;
    case LADLE_VALUE_DATE:
      /* Kettle's way to say that a Date has no time. */
      format_time (self, value, field->precision == 1 ? DATE : column, out);
      break;
    case LADLE_VALUE_TIMESTAMP:
      format_time (self, value, column, out);
      break;
    case LADLE_VALUE_BINARY:
      g_string_append (out, column != 0 ? "\\\\x" : "\\x");
      for (gsize i = 0; i < 2 * (gsize) value.length; i++)
        g_string_append_c (
            out, "0123456789abcdef"[(guchar) value.bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 0xf]);
      break;
    case LADLE_VALUE_INET:
      ladle_arena_reset (self->scratch);
      format_text (ladle_value_to_plain_text (value, self->scratch), FALSE, out);
      break;
    default:
      format_text (value, column != 0, out);
    }
}
