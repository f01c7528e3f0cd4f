#include "kit/rows/java-text.h"
#include "value/date-mask.h"
#include "value/text.h"

gboolean
ladle_row_get_key_text (LadleRow *row, guint field, LadleValue *text, GError **error)
{
  if (!ladle_row_get (row, field, text, error))
    return FALSE;
  if (text->type != LADLE_VALUE_INTEGER && text->type != LADLE_VALUE_NUMBER
      && text->type != LADLE_VALUE_DATE)
    return ladle_row_get_as (row, field, LADLE_VALUE_STRING, text, error);
  *text = ladle_value_to_plain_text (*text, ladle_row_get_scratch (row));
  return TRUE;
}

/* JDBC gives a Date as a java.sql.Timestamp. */
static gboolean
is_sql_timestamp (const LadleField *field)
{
  return field->type == LADLE_VALUE_TIMESTAMP || field->stored_as != LADLE_STORED_NOWHERE;
}

static LadleValue
format_date (const LadleField *field, LadleValue date, LadleArena *arena)
{
  const char *pattern = "EEE MMM dd HH:mm:ss zzz yyyy";
  g_autoptr (LadleDateMask) mask = NULL;
  LadleValue text;

  if (is_sql_timestamp (field))
    pattern = date.type == LADLE_VALUE_DATE ? "yyyy-MM-dd HH:mm:ss.SSS"
                                            : "yyyy-MM-dd HH:mm:ss.SSSSSSSSS";
  mask = ladle_date_mask_new (pattern, &(LadleFormat){ .locale = "en_US" }, date.type, NULL);
  text = ladle_date_mask_format (mask, date, arena);
  while (is_sql_timestamp (field) && text.bytes[text.length - 1] == '0'
         && text.bytes[text.length - 2] != '.')
    text.length--;
  return text;
}

/* The slash follows the name of the host, which is not known. */
static LadleValue
format_address (LadleValue address, LadleArena *arena)
{
  LadleValue text = ladle_value_to_plain_text (address, arena);

  return ladle_text_take (g_strdup_printf ("/%.*s", (int) text.length, text.bytes), arena);
}

LadleValue
ladle_value_to_java_text (const LadleField *field, LadleValue value, LadleArena *arena)
{
  if (ladle_value_type_is_date (value.type))
    return format_date (field, value, arena);
  if (value.type == LADLE_VALUE_INET)
    return format_address (value, arena);
  if (value.type == LADLE_VALUE_BINARY || ladle_value_is_null (value))
    return value;
  return ladle_value_to_plain_text (value, arena);
}

gboolean
ladle_row_get_java_text (LadleRow *row, guint field, LadleValue *text, GError **error)
{
  guint index;
  const LadleSchema *fields = ladle_row_get_batch (row, &index)->schema;

  if (!ladle_row_get (row, field, text, error))
    return FALSE;
  if (text->type == LADLE_VALUE_STRING)
    return ladle_row_get_as (row, field, LADLE_VALUE_STRING, text, error);
  *text = ladle_value_to_java_text (&fields->fields[field], *text, ladle_row_get_scratch (row));
  return TRUE;
}
