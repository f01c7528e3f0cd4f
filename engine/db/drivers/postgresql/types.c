/* PostgreSQL's types as Kettle's fields, and values as the server's text. */

#include <math.h>

#include "db/drivers/postgresql/oids.h"
#include "db/drivers/postgresql/postgresql.h"
#include "value/big-number.h"
#include "value/convert.h"
#include "value/wall-time.h"

#define MODIFIER_HEADER 4

static LadleField
describe_column (LadleDatabase *database, const char *name, Oid type, int modifier)
{
  const char *option = ladle_address_get_option (database->address, "unknownLength");
  int unknown_length = option != NULL ? (int) g_ascii_strtoll (option, NULL, 10) : G_MAXINT;

  switch (type)
    {
    case BOOL:
      return ladle_column_field (name, LADLE_VALUE_BOOLEAN, -1, -1);
    case BYTEA:
      return ladle_column_field (name, LADLE_VALUE_BINARY, -1, 0);
    case INT2:
      return ladle_column_field (name, LADLE_VALUE_INTEGER, 4, 0);
    case INT4:
      return ladle_column_field (name, LADLE_VALUE_INTEGER, 9, 0);
    case INT8:
    case OID:
      return ladle_column_field (name, LADLE_VALUE_INTEGER, 15, 0);
    case FLOAT4:
      return ladle_column_field (name, LADLE_VALUE_NUMBER, 8, 8);
    case FLOAT8:
      return ladle_column_field (name, LADLE_VALUE_NUMBER, -1, -1);
    case NUMERIC:
      return modifier < 0 ? ladle_column_field (name, LADLE_VALUE_BIGNUMBER, -1, -1)
                          : ladle_decimal_field (name, (modifier - MODIFIER_HEADER) >> 16,
                                                 (modifier - MODIFIER_HEADER) & 0xffff);
    case TIMESTAMP:
    case TIMESTAMPTZ:
      return ladle_timestamp_field (database, name, modifier >= 0 ? modifier : 6);
    case DATE:
      return ladle_day_field (name, -1);
    case TIME:
    case TIMETZ:
      return ladle_column_field (name, LADLE_VALUE_DATE, -1, -1);
    case BPCHAR:
    case VARCHAR:
      return ladle_column_field (name, LADLE_VALUE_STRING,
                                 modifier >= 0 ? modifier - MODIFIER_HEADER : unknown_length, -1);
    default:
      return ladle_column_field (name, LADLE_VALUE_STRING,
                                 type == TEXT || type == NAME || type == UNKNOWN
                                         || type >= FIRST_USER_TYPE
                                     ? unknown_length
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

/* The session's bytea_output chooses between hex and escapes. */
static gboolean
parse_bytes (LadleDatabase *database, const char *text, gsize length, LadleValue *value)
{
  guchar *unescaped;

  if (g_str_has_prefix (text, "\\x"))
    {
      char *bytes = ladle_arena_alloc (database->scratch, length / 2);

      for (gsize i = 1; i < length / 2; i++)
        bytes[i - 1] = (char) (g_ascii_xdigit_value (text[2 * i]) << 4
                               | g_ascii_xdigit_value (text[2 * i + 1]));
      *value = ladle_value_bytes (LADLE_VALUE_BINARY, bytes, length / 2 - 1);
      return TRUE;
    }
  if ((unescaped = PQunescapeBytea ((const guchar *) text, &length)) == NULL)
    return FALSE;
  *value = ladle_value_copy (ladle_value_bytes (LADLE_VALUE_BINARY, (char *) unescaped, length),
                             database->scratch);
  PQfreemem (unescaped);
  return TRUE;
}

gboolean
ladle_postgresql_parse (LadleDatabase *database, const LadleField *field, const char *text,
                        gsize length, LadleValue *value, GError **error)
{
  if (field->type != LADLE_VALUE_BINARY)
    return ladle_server_text_parse (database, field, text, length, value, error);
  return parse_bytes (database, text, length, value)
         || ladle_fail (error, LADLE_ERROR_FAILED, "%s", g_strerror (ENOMEM));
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

gsize
ladle_postgresql_write_number (double number, Oid column, char *text)
{
  gsize length = ladle_double_write (number, text);

  /* The server's cast from a double keeps 15 digits, and no zeros after the point. */
  if (column == NUMERIC && isfinite (number) && (length > 15 || memchr (text, 'E', length) != NULL))
    length = strlen (g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", number));
  else if (column == NUMERIC && text[length - 1] == '0')
    length -= 2;
  return length;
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

static void
append_clock (GString *out, gint64 seconds)
{
  g_string_append_printf (out, "%02d:%02d:%02d", (int) (seconds / 3600), (int) (seconds / 60 % 60),
                          (int) (seconds % 60));
}

gboolean
ladle_postgresql_format_clock (LadleDatabase *database, LadleValue value, Oid target, GString *out)
{
  gint64 offset;
  gint64 microseconds;

  if ((target != TIME && target != TIMETZ) || !ladle_value_type_is_date (value.type))
    return FALSE;
  if (value.time_mark == LADLE_TIME_DURATION)
    offset = ladle_time_get_offset (database->zone, value);
  else if (target != TIMETZ || !ladle_time_get_own_offset (value, &offset))
    return FALSE;

  /* The server refuses what is negative or past 24:00. */
  microseconds = (value.integer + offset) * 1000 + value.nanoseconds / 1000;
  if (microseconds < 0)
    g_string_append_c (out, '-');
  append_clock (out, ABS (microseconds) / G_USEC_PER_SEC);
  g_string_append_printf (out, ".%06d%c", (int) (ABS (microseconds) % G_USEC_PER_SEC),
                          offset < 0 ? '-' : '+');
  append_clock (out, ABS (offset) / 1000);
  return TRUE;
}

/* The wall time with its offset suits columns with and without a zone. */
static LadleTimeForm
choose_time_form (Oid column)
{
  if (column == DATE)
    return LADLE_TIME_DAY;
  return column == TIMESTAMP ? LADLE_TIME_WALL : LADLE_TIME_ZONED;
}

void
ladle_postgresql_format (LadleDatabase *database, const LadleField *field, LadleValue value,
                         Oid column, GString *out)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  switch (value.type)
    {
    case LADLE_VALUE_BOOLEAN:
      g_string_append_c (out, value.integer != 0 ? 't' : 'f');
      break;
    case LADLE_VALUE_INTEGER:
      ladle_server_text_append_integer (out, value.integer);
      break;
    case LADLE_VALUE_NUMBER:
      g_string_append_len (out, text,
                           (gssize) ladle_postgresql_write_number (value.number, column, text));
      break;
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      if (ladle_postgresql_format_clock (database, value, column, out))
        break;
      ladle_server_text_append_time (database, field, value, choose_time_form (column), out);
      break;
    case LADLE_VALUE_BINARY:
      g_string_append (out, column != 0 ? "\\\\x" : "\\x");
      for (gsize i = 0; i < 2 * (gsize) value.length; i++)
        g_string_append_c (
            out, "0123456789abcdef"[(guchar) value.bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 0xf]);
      break;
    case LADLE_VALUE_INET:
      ladle_arena_reset (database->scratch);
      format_text (ladle_value_to_plain_text (value, database->scratch), FALSE, out);
      break;
    default:
      format_text (value, column != 0, out);
    }
}
