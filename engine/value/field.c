#include "value/field.h"

#include "base/context.h"

static const char *
choose_mask (const char *chosen, const char *standard)
{
  return chosen != NULL ? chosen : standard;
}

const char *
ladle_value_type_get_default_mask (LadleValueType type)
{
  const LadleProperties *properties = &ladle_context_get ()->properties;

  switch (type)
    {
    case LADLE_VALUE_INTEGER:
      return choose_mask (properties->integer_mask, "####0;-####0");
    case LADLE_VALUE_NUMBER:
      return choose_mask (properties->number_mask, "####0.0#########;-####0.0#########");
    case LADLE_VALUE_BIGNUMBER:
      return choose_mask (properties->big_number_mask,
                          "######0.0###################;-######0.0###################");
    case LADLE_VALUE_DATE:
      return choose_mask (properties->date_mask, "yyyy/MM/dd HH:mm:ss.SSS");
    case LADLE_VALUE_TIMESTAMP:
      return choose_mask (properties->timestamp_mask, "yyyy/MM/dd HH:mm:ss.SSSSSSSSS");
    default:
      return NULL;
    }
}

LadleField
ladle_field_make (const char *name, LadleValueType type)
{
  LadleField field = {
    .name = g_intern_string (name), .type = type, .length = -1, .precision = -1
  };

  if (ladle_value_type_is_numeric (type))
    field.format.mask = ladle_value_type_get_default_mask (type);
  return field;
}

void
ladle_field_set_read_from_text (LadleField *field, gboolean lazy)
{
  field->lazy = lazy;
  field->from_text = TRUE;
  field->source = field->format;
}

void
ladle_field_end_laziness (LadleField *field)
{
  field->lazy = FALSE;
  field->from_text = FALSE;
}

void
ladle_field_change_type (LadleField *field, LadleValueType type)
{
  field->lazy = FALSE;
  if (type == field->type)
    return;
  field->precision = ladle_field_get_precision (field);
  /* Kettle keeps the driver's object when it makes a Date of a Timestamp. */
  if (field->type != LADLE_VALUE_TIMESTAMP || type != LADLE_VALUE_DATE)
    field->stored_as = LADLE_STORED_NOWHERE;
  field->type = type;
  field->padded = FALSE;
  field->order.descending = FALSE;
}

int
ladle_field_get_precision (const LadleField *field)
{
  switch (field->type)
    {
    case LADLE_VALUE_INTEGER:
    case LADLE_VALUE_BINARY:
      return 0;
    case LADLE_VALUE_STRING:
    case LADLE_VALUE_BOOLEAN:
      return -1;
    default:
      return field->precision;
    }
}

gboolean
ladle_field_is_null (const LadleField *field, LadleValue value)
{
  return ladle_value_is_null (value)
         || (value.type == LADLE_VALUE_STRING && value.length == 0
             && (field->type != LADLE_VALUE_STRING
                 || !ladle_context_get ()->properties.empty_string_differs_from_null));
}

static gunichar
fold_first (const char *text)
{
  if ((guchar) *text < 0x80)
    return (gunichar) g_ascii_tolower (*text);
  return g_unichar_tolower (g_unichar_toupper (g_utf8_get_char (text)));
}

gboolean
ladle_names_equal (gconstpointer a, gconstpointer b)
{
  const char *left = a;
  const char *right = b;

  if (left == NULL || right == NULL)
    return FALSE;

  for (; *left != '\0' && *right != '\0';
       left = g_utf8_next_char (left), right = g_utf8_next_char (right))
    if (fold_first (left) != fold_first (right))
      return FALSE;
  return *left == *right;
}

guint
ladle_name_hash (gconstpointer name)
{
  guint hash = 5381;

  for (const char *p = name; *p != '\0'; p = g_utf8_next_char (p))
    hash = hash * 33 + fold_first (p);
  return hash;
}
