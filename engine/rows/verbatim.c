#include "rows/verbatim.h"
#include "value/big-number.h"

/* A field is verbatim if its mask is at this very address. */
static const char verbatim_mask[] = "verbatim";

LadleSchema *
ladle_schema_dup_verbatim (const LadleSchema *fields)
{
  LadleSchema *copy = ladle_schema_copy (fields);

  for (guint i = 0; i < copy->n_fields; i++)
    copy->fields[i].format.mask = verbatim_mask;
  return copy;
}

gboolean
ladle_field_is_verbatim (const LadleField *field)
{
  return field->format.mask == verbatim_mask;
}

static gboolean
skip_one_of (const char **next, const char *end, const char *wanted)
{
  if (*next == end || **next == '\0' || strchr (wanted, **next) == NULL)
    return FALSE;
  (*next)++;
  return TRUE;
}

static gboolean
skip_digits (const char **next, const char *end)
{
  const char *start = *next;

  while (*next < end && g_ascii_isdigit (**next))
    (*next)++;
  return *next > start;
}

/* By the grammar of JSON, whose numbers SQL and spreadsheets read too. */
static gboolean
is_number (const char *next, const char *end)
{
  skip_one_of (&next, end, "-");
  if (!skip_one_of (&next, end, "0") && !skip_digits (&next, end))
    return FALSE;
  if (skip_one_of (&next, end, ".") && !skip_digits (&next, end))
    return FALSE;
  if (!skip_one_of (&next, end, "eE"))
    return next == end;
  skip_one_of (&next, end, "+-");
  return skip_digits (&next, end) && next == end;
}

LadleValue
ladle_verbatim_from_number (LadleValue text)
{
  if (text.length > 0 && is_number (text.bytes, text.bytes + text.length))
    text.type = LADLE_VALUE_BIGNUMBER;
  return text;
}

LadleValue
ladle_verbatim_to_text (LadleValue value, LadleArena *arena)
{
  static const char digits[] = "0123456789abcdef";
  gsize length = 2 + 2 * (gsize) value.length;
  char *text;

  if (ladle_value_is_null (value))
    return value;
  if (value.type != LADLE_VALUE_BINARY)
    return ladle_value_text (value.bytes, value.length);
  text = ladle_arena_alloc (arena, length);
  text[0] = '\\';
  text[1] = 'x';
  for (gsize i = 0; i < value.length; i++)
    {
      text[2 + 2 * i] = digits[(guchar) value.bytes[i] >> 4];
      text[3 + 2 * i] = digits[(guchar) value.bytes[i] & 0xf];
    }
  return ladle_value_text (text, length);
}

static gboolean
parse_double (LadleValue text, LadleArena *arena, LadleValue *number)
{
  g_autofree char *digits = ladle_value_dup_string (text);
  char *end;

  *number = ladle_value_number (g_ascii_strtod (digits, &end));
  return end > digits && *end == '\0';
}

/* Changes either all of @values or none. */
static gboolean
parse_all (gboolean (*parse) (LadleValue text, LadleArena *arena, LadleValue *result),
           LadleValue *values, guint n_values, LadleArena *arena)
{
  g_autofree LadleValue *parsed = g_new0 (LadleValue, n_values + 1);

  for (guint i = 0; i < n_values; i++)
    if (!ladle_value_is_null (values[i]) && !parse (values[i], arena, &parsed[i]))
      return FALSE;
  memcpy (values, parsed, n_values * sizeof *values);
  return TRUE;
}

void
ladle_verbatim_make_comparable (const LadleField *field, LadleValue *values, guint n_values,
                                LadleArena *arena)
{
  for (guint i = 0; i < n_values; i++)
    values[i] = ladle_verbatim_to_text (values[i], arena);
  /* Only doubles hold NaN and the infinities. */
  if (ladle_value_type_is_numeric (field->type)
      && !parse_all (ladle_big_number_parse, values, n_values, arena))
    parse_all (parse_double, values, n_values, arena);
}
