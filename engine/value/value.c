#include "value/value.h"

static const char *const type_names[LADLE_N_VALUE_TYPES] = {
  [LADLE_VALUE_NONE] = "None",       [LADLE_VALUE_BOOLEAN] = "Boolean",
  [LADLE_VALUE_INTEGER] = "Integer", [LADLE_VALUE_NUMBER] = "Number",
  [LADLE_VALUE_DATE] = "Date",       [LADLE_VALUE_TIMESTAMP] = "Timestamp",
  [LADLE_VALUE_STRING] = "String",   [LADLE_VALUE_BIGNUMBER] = "BigNumber",
  [LADLE_VALUE_BINARY] = "Binary",   [LADLE_VALUE_INET] = "Internet Address",
};

const char *
ladle_value_type_to_name (LadleValueType type)
{
  return type_names[type];
}

LadleValueType
ladle_value_type_from_name (const char *name)
{
  for (LadleValueType type = 0; name != NULL && type < LADLE_N_VALUE_TYPES; type++)
    if (g_ascii_strcasecmp (name, type_names[type]) == 0)
      return type;
  return LADLE_VALUE_NONE;
}

LadleValue *
ladle_values_copy (const LadleValue *values, guint n_values, LadleArena *arena)
{
  LadleValue *copy = ladle_arena_alloc_aligned (arena, n_values * sizeof *copy);

  for (guint i = 0; i < n_values; i++)
    copy[i] = ladle_value_copy (values[i], arena);
  return copy;
}

LadleValue *
ladle_values_dup (const LadleValue *values, guint n_values)
{
  gsize size = n_values * sizeof *values + 1;
  LadleValue *copy;
  char *bytes;

  for (guint i = 0; i < n_values; i++)
    size += ladle_value_has_bytes (values[i]) ? values[i].length : 0;
  copy = g_malloc (size);
  bytes = (char *) (copy + n_values);
  for (guint i = 0; i < n_values; i++)
    {
      copy[i] = values[i];
      if (ladle_value_has_bytes (values[i]))
        {
          copy[i].bytes = memcpy (bytes, values[i].bytes, values[i].length);
          bytes += values[i].length;
        }
    }
  return copy;
}

char *
ladle_value_dup_string (LadleValue value)
{
  g_return_val_if_fail (ladle_value_is_null (value) || ladle_value_has_bytes (value), NULL);

  return ladle_value_is_null (value) ? NULL : g_strndup (value.bytes, value.length);
}

gboolean
ladle_value_text_is_true (LadleValue text)
{
  static const char *const words[] = { "Y", "1", "YES", "TRUE" };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (text.length == strlen (words[i])
        && g_ascii_strncasecmp (text.bytes, words[i], text.length) == 0)
      return TRUE;
  return FALSE;
}
