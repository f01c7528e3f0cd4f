/* MariaDB's and MySQL's types as Kettle's fields, and values on their way in and out. */

#include <float.h>
#include <math.h>

#include "db/drivers/mariadb/mariadb.h"
#include "db/drivers/server-text.h"
#include "db/sql/sql-text.h"
#include "rows/verbatim.h"
#include "value/convert.h"
#include "value/wall-time.h"

#define BINARY_CHARSET 63
#define UTF8_BYTES 4
#define LONGEST_MEDIUMTEXT 16777215
#define FIRST_GREGORIAN_YEAR 1583

/* A precision of 1 says that a Date has no time, which keeps it from being moved between zones. */
static LadleField
describe_day (LadleDatabase *database, const char *name)
{
  LadleMariadb *self = database->handle;

  return ladle_day_field (name, self->server_zone != NULL ? 1 : -1);
}

static LadleField
describe_integer (LadleDatabase *database, const MYSQL_FIELD *column)
{
  int length = 9;
  LadleField field;

  if (column->type == MYSQL_TYPE_TINY && column->length == 1
      && ladle_address_get_flag (database->address, "tinyInt1isBit", TRUE))
    return ladle_column_field (column->name, LADLE_VALUE_BOOLEAN, -1, -1);
  if (column->type == MYSQL_TYPE_YEAR
      && ladle_address_get_flag (database->address, "yearIsDateType", FALSE))
    return describe_day (database, column->name);
  if (column->type == MYSQL_TYPE_LONGLONG && (column->flags & UNSIGNED_FLAG))
    return ladle_column_field (column->name, LADLE_VALUE_BIGNUMBER, 16, 0);
  if (column->type == MYSQL_TYPE_TINY)
    length = 2;
  else if (column->type == MYSQL_TYPE_SHORT || column->type == MYSQL_TYPE_YEAR)
    length = 4;
  else if (column->type == MYSQL_TYPE_LONGLONG)
    length = 15;
  field = ladle_column_field (column->name, LADLE_VALUE_INTEGER, length, 0);
  field.outgrows_length = (column->flags & UNSIGNED_FLAG)
                          && (column->type == MYSQL_TYPE_SHORT || column->type == MYSQL_TYPE_LONG);
  return field;
}

int
ladle_mariadb_measure_text (const MYSQL_FIELD *column)
{
  const MARIADB_CHARSET_INFO *charset = mariadb_get_charset_by_nr (column->charsetnr);
  gulong length = column->length / (charset != NULL ? charset->char_maxlen : UTF8_BYTES);

  if (length > LONGEST_MEDIUMTEXT)
    return G_MAXINT;
  return length > 0 ? (int) length : -1;
}

static LadleField
describe_string (const MYSQL_FIELD *column)
{
  LadleField field = ladle_column_field (column->name, LADLE_VALUE_STRING, -1, -1);

  if (column->charsetnr == BINARY_CHARSET && column->type != MYSQL_TYPE_NULL
      && column->type != MYSQL_TYPE_JSON)
    return ladle_column_field (column->name, LADLE_VALUE_BINARY, -1, 0);
  if (column->flags & BLOB_FLAG)
    field.stored_as = LADLE_STORED_LONG_TEXT;
  return field;
}

LadleField
ladle_mariadb_describe_column (LadleDatabase *database, const MYSQL_FIELD *column)
{
  const char *name = column->name;
  int decimals = (int) column->decimals;

  switch (column->type)
    {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return describe_integer (database, column);
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return ladle_decimal_field (
          name, (int) column->length - (decimals > 0) - !(column->flags & UNSIGNED_FLAG), decimals);
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return decimals >= LADLE_MARIADB_FLOATING || decimals == 0
                 ? ladle_column_field (name, LADLE_VALUE_NUMBER, -1, -1)
                 : ladle_column_field (name, LADLE_VALUE_NUMBER, (int) column->length, decimals);
    case MYSQL_TYPE_BIT:
      return column->length == 1 ? ladle_column_field (name, LADLE_VALUE_BOOLEAN, -1, -1)
                                 : ladle_column_field (name, LADLE_VALUE_BINARY, -1, 0);
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return ladle_timestamp_field (database, name, decimals);
    case MYSQL_TYPE_DATE:
      return describe_day (database, name);
    case MYSQL_TYPE_TIME:
      return ladle_column_field (name, LADLE_VALUE_DATE, -1, -1);
    default:
      return describe_string (column);
    }
}

/* The time that the clocks of @to show as those of @from show @value. */
static LadleValue
move_to_zone (LadleValue value, LadleZone *from, LadleZone *to)
{
  LadleValue moved = ladle_time_from_wall (to, value.integer + ladle_time_get_offset (from, value),
                                           value.type);

  moved.nanoseconds = value.nanoseconds;
  if (value.time_mark == LADLE_TIME_SKIPPED_DAY)
    moved.time_mark = value.time_mark;
  return moved;
}

static gboolean
parse_zero_date (LadleDatabase *database, const LadleField *field, const char *text,
                 LadleValue *value, GError **error)
{
  const char *behaviour = ladle_address_get_option (database->address, "zeroDateTimeBehavior");

  *value = LADLE_NULL;
  if (ladle_names_equal (behaviour, "round"))
    return ladle_server_text_parse (database, field, "0001-01-01", strlen ("0001-01-01"), value,
                                    error);
  if (behaviour == NULL && ladle_mariadb_is_named (database->address))
    {
      value->time_mark = LADLE_WAS_ZERO_DATE;
      return TRUE;
    }
  if (ladle_names_equal (behaviour, "convertToNull")
      || ladle_names_equal (behaviour, "convert_to_null"))
    return TRUE;
  return ladle_fail (
      error, LADLE_ERROR_FAILED,
      _ ("The column “%s” holds “%s”, which is no date. The connection’s option zeroDateTimeBehavior=convertToNull reads it as null"),
      field->name, text);
}

static guint
read_digits (const char *text, guint n_digits)
{
  guint number = 0;

  for (guint i = 0; i < n_digits; i++)
    number = number * 10 + (text[i] - '0');
  return number;
}

/* A lax server stores days such as 2020-00-00 and 2020-02-31, which Java would turn into others. */
static gboolean
is_real_day (const char *text)
{
  return g_date_valid_dmy (read_digits (text + 8, 2), read_digits (text + 5, 2),
                           read_digits (text, 4));
}

static gboolean
parse_time (LadleDatabase *database, enum enum_field_types type, const LadleField *field,
            const char *text, gsize length, LadleValue *value, GError **error)
{
  LadleZone *server_zone = ((LadleMariadb *) database->handle)->server_zone;
  char new_year[sizeof LADLE_ZERO_DATE];

  if (type == MYSQL_TYPE_YEAR)
    {
      int year = (int) g_ascii_strtoll (text, NULL, 10);

      length = g_snprintf (new_year, sizeof new_year, "%04d-%02d-%02d", year, year > 0, year > 0);
      text = new_year;
    }
  if (type != MYSQL_TYPE_TIME && g_str_has_prefix (text, LADLE_ZERO_DATE))
    return parse_zero_date (database, field, text, value, error);
  if (type != MYSQL_TYPE_TIME && (length < strlen (LADLE_ZERO_DATE) || !is_real_day (text)))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The column “%s” holds “%s”, which no %s can"),
                       field->name, text, ladle_value_type_to_name (field->type));
  if (!ladle_server_text_parse (database, field, text, length, value, error))
    return FALSE;
  if (server_zone != NULL && (type == MYSQL_TYPE_DATETIME || type == MYSQL_TYPE_TIMESTAMP))
    *value = move_to_zone (*value, database->zone, server_zone);
  return TRUE;
}

static gboolean
parse_rare_time (LadleDatabase *database, enum enum_field_types type, const LadleField *field,
                 const MYSQL_TIME *time, LadleValue *value, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%04u-%02u-%02u", time->year, time->month, time->day);
  if (type != MYSQL_TYPE_DATE)
    g_string_append_printf (text, " %02u:%02u:%02u", time->hour, time->minute, time->second);
  if (time->second_part != 0)
    g_string_append_printf (text, ".%06lu", time->second_part);
  return parse_time (database, type, field, text->str, text->len, value, error);
}

gboolean
ladle_mariadb_read_time (LadleDatabase *database, enum enum_field_types type,
                         const LadleField *field, const MYSQL_TIME *time, LadleValue *value,
                         GError **error)
{
  LadleZone *server_zone = ((LadleMariadb *) database->handle)->server_zone;
  gint64 seconds = ((gint64) time->hour * 60 + time->minute) * 60 + time->second;
  gint64 wall;

  if (time->year < FIRST_GREGORIAN_YEAR || !g_date_valid_dmy (time->day, time->month, time->year))
    return parse_rare_time (database, type, field, time, value, error);
  wall = ladle_calendar_to_days (time->year, time->month, time->day) * LADLE_DAY + seconds * 1000
         + (gint64) time->second_part / 1000;
  *value = ladle_time_from_wall (database->zone, wall, field->type);
  value->nanoseconds = time->second_part % 1000 * 1000;
  if (server_zone != NULL && type != MYSQL_TYPE_DATE)
    *value = move_to_zone (*value, database->zone, server_zone);
  return TRUE;
}

static LadleValue
read_tinyint (const char *text)
{
  gint32 number = (gint32) g_ascii_strtoll (text, NULL, 10);
  LadleValue value = ladle_value_boolean (number != 0);

  if (number != value.integer)
    value.stored_number = number;
  return value;
}

gboolean
ladle_mariadb_parse (LadleDatabase *database, enum enum_field_types type, const LadleField *field,
                     const char *text, gsize length, LadleValue *value, GError **error)
{
  if (ladle_field_is_verbatim (field) && type == MYSQL_TYPE_BIT)
    {
      *value = ladle_value_bytes (LADLE_VALUE_BINARY, text, length);
      return TRUE;
    }
  if (ladle_field_is_verbatim (field))
    return ladle_server_text_parse (database, field, text, length, value, error);
  if (ladle_value_type_is_date (field->type))
    return parse_time (database, type, field, text, length, value, error);
  if (field->type != LADLE_VALUE_BOOLEAN)
    return ladle_server_text_parse (database, field, text, length, value, error);
  if (type == MYSQL_TYPE_BIT)
    *value = ladle_value_boolean (*text != '\0' && *text != '0');
  else
    *value = read_tinyint (text);
  return TRUE;
}

/* The server's six digits would give another FLOAT, and all those of a double would give 0.1 as
 * 0.10000000149. */
LadleValue
ladle_mariadb_widen_float (float number)
{
  static const char *const formats[] = { "%.6g", "%.7g", "%.8g", "%.9g" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      char text[G_ASCII_DTOSTR_BUF_SIZE];
      double shorter = g_ascii_strtod (g_ascii_formatd (text, sizeof text, formats[i], number),
                                       NULL);

      if (fabs (shorter) <= FLT_MAX && (float) shorter == number)
        return ladle_value_number (shorter);
    }
  return ladle_value_number (number);
}

/* Whether @value is a time without a day, as Kettle has it: on 1 January 1970. */
static gboolean
is_clock_time (LadleDatabase *database, LadleValue value)
{
  gint64 wall = ladle_zone_to_wall (database->zone, value.integer);

  return value.type == LADLE_VALUE_DATE && database->has_timestamps && wall >= 0
         && wall < LADLE_DAY;
}

/* Servers take microseconds, and would round what is finer. */
static LadleValue
format_time (LadleDatabase *database, const LadleField *field, LadleValue value)
{
  LadleMariadb *self = database->handle;
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_day = value.type == LADLE_VALUE_DATE && field->precision == 1;
  const char *point;

  if (value.time_mark == LADLE_TIME_DURATION)
    ladle_server_text_append_duration (database, value, text);
  else
    {
      if (self->server_zone != NULL && !is_day && !is_clock_time (database, value))
        value = move_to_zone (value, self->server_zone,
                              ladle_server_text_get_zone (database, field));
      ladle_server_text_append_time (database, field, value, LADLE_TIME_WALL, text);
    }
  if ((point = strchr (text->str, '.')) != NULL)
    g_string_truncate (text, point - text->str + (self->sends_fractions ? strlen (".000000") : 0));
  return ladle_value_copy (ladle_value_text (text->str, text->len), database->scratch);
}

static MYSQL_BIND
bind_bytes (enum enum_field_types type, LadleValue value)
{
  return (MYSQL_BIND){ .buffer_type = type,
                       .buffer = (void *) (value.length > 0 ? value.bytes : ""),
                       .buffer_length = value.length };
}

/* Values get the types that the server gives the literals of Kettle's JDBC driver. */
static MYSQL_BIND
make_parameter (LadleDatabase *database, const LadleField *field, LadleValue value, gint64 *room)
{
  *room = value.integer;
  switch (value.type)
    {
    case LADLE_VALUE_NONE:
      return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_NULL };
    case LADLE_VALUE_BOOLEAN:
      *room = ladle_value_boolean_to_stored (value);
      return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_LONGLONG, .buffer = room };
    case LADLE_VALUE_INTEGER:
      return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_LONGLONG, .buffer = room };
    case LADLE_VALUE_NUMBER:
      /* Java writes these with an exponent. */
      if (value.number != 0 && !(fabs (value.number) >= 1e-3 && fabs (value.number) < 1e7))
        return (MYSQL_BIND){ .buffer_type = MYSQL_TYPE_DOUBLE, .buffer = room };
      return bind_bytes (MYSQL_TYPE_NEWDECIMAL,
                         ladle_value_to_plain_text (value, database->scratch));
    case LADLE_VALUE_BIGNUMBER:
      return bind_bytes (MYSQL_TYPE_NEWDECIMAL, value);
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      return bind_bytes (MYSQL_TYPE_STRING, format_time (database, field, value));
    case LADLE_VALUE_BINARY:
      return bind_bytes (MYSQL_TYPE_BLOB, value);
    case LADLE_VALUE_INET:
      return bind_bytes (MYSQL_TYPE_STRING, ladle_value_to_plain_text (value, database->scratch));
    default:
      return bind_bytes (MYSQL_TYPE_STRING, value);
    }
}

gboolean
ladle_mariadb_make_parameter (LadleDatabase *database, const LadleField *field, LadleValue value,
                              gint64 *room, MYSQL_BIND *parameter, GError **error)
{
  /* A server would store null. */
  if (value.type == LADLE_VALUE_NUMBER && !isfinite (value.number))
    return ladle_fail (error, LADLE_ERROR_VALUE,
                       _ ("“%s” is infinite or not a number, which the server cannot hold"),
                       field->name);
  *parameter = make_parameter (database, field, value, room);
  return TRUE;
}

static void
append_string (MYSQL *connection, const char *bytes, gsize length, GString *out)
{
  gsize start = g_string_append_c (out, '\'')->len;

  g_string_set_size (out, start + 2 * length);
  g_string_truncate (
      out, start + mysql_real_escape_string (connection, out->str + start, bytes, length));
  g_string_append_c (out, '\'');
}

static void
append_hex (const char *introducer, const char *bytes, gsize length, GString *out)
{
  g_autofree char *digits = g_malloc (2 * length + 1);

  mysql_hex_string (digits, bytes, length);
  g_string_append_printf (out, "%s X'%s'", introducer, digits);
}

static void
append_literal (LadleDatabase *database, const MYSQL_BIND *parameter, GString *out)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  switch (parameter->buffer_type)
    {
    case MYSQL_TYPE_NULL:
      g_string_append (out, "NULL");
      break;
    case MYSQL_TYPE_LONGLONG:
      ladle_server_text_append_integer (out, *(const gint64 *) parameter->buffer);
      break;
    case MYSQL_TYPE_DOUBLE:
      memcpy (&number, parameter->buffer, sizeof number);
      g_string_append (out, g_ascii_formatd (digits, sizeof digits, "%.17e", number));
      break;
    case MYSQL_TYPE_NEWDECIMAL:
      g_string_append_len (out, parameter->buffer, (gssize) parameter->buffer_length);
      break;
    case MYSQL_TYPE_BLOB:
      append_hex ("_binary", parameter->buffer, parameter->buffer_length, out);
      break;
    default:
      /* Under NO_BACKSLASH_ESCAPES a NUL has no escape. */
      if (memchr (parameter->buffer, '\0', parameter->buffer_length) != NULL)
        append_hex ("_utf8mb4", parameter->buffer, parameter->buffer_length, out);
      else
        append_string (ladle_mariadb_get_connection (database), parameter->buffer,
                       parameter->buffer_length, out);
    }
}

void
ladle_mariadb_append_value (LadleDatabase *database, const LadleField *field, LadleValue value,
                            GString *out)
{
  gint64 room;
  MYSQL_BIND parameter = make_parameter (database, field, value, &room);

  append_literal (database, &parameter, out);
}

gboolean
ladle_mariadb_append_statement (const LadleStatement *statement, const LadleValue *values,
                                GString *out, GError **error)
{
  LadleDatabase *database = statement->database;
  const char *rest = statement->sql->str;

  ladle_arena_reset (database->scratch);
  for (guint i = 0; i < statement->parameters->len; i++)
    {
      const char *mark = ladle_sql_find_mark (database->dialect, statement->sql->str, rest);
      LadleValue value = values != NULL ? ladle_statement_get_value (statement, i, values)
                                        : LADLE_NULL;
      MYSQL_BIND parameter;
      gint64 room;

      if (mark == NULL)
        break;
      if (!ladle_mariadb_make_parameter (database, ladle_statement_get_field (statement, i), value,
                                         &room, &parameter, error))
        return FALSE;
      g_string_append_c (g_string_append_len (out, rest, mark - rest), ' ');
      append_literal (database, &parameter, out);
      g_string_append_c (out, ' ');
      rest = mark + 1;
    }
  g_string_append (out, rest);
  return TRUE;
}
