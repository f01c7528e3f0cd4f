#include "value/properties.h"

#define STANDARD_MASKS \
  { \
    [LADLE_VALUE_INTEGER] = "####0;-####0", \
    [LADLE_VALUE_NUMBER] = "####0.0#########;-####0.0#########", \
    [LADLE_VALUE_BIGNUMBER] = "######0.0###################;-######0.0###################", \
    [LADLE_VALUE_DATE] = "yyyy/MM/dd HH:mm:ss.SSS", \
    [LADLE_VALUE_TIMESTAMP] = "yyyy/MM/dd HH:mm:ss.SSSSSSSSS", \
  }

static LadleValueProperties current = { .default_masks = STANDARD_MASKS };

static const char *const mask_properties[LADLE_N_VALUE_TYPES] = {
  [LADLE_VALUE_INTEGER] = "KETTLE_DEFAULT_INTEGER_FORMAT",
  [LADLE_VALUE_NUMBER] = "KETTLE_DEFAULT_NUMBER_FORMAT",
  [LADLE_VALUE_BIGNUMBER] = "KETTLE_DEFAULT_BIGNUMBER_FORMAT",
  [LADLE_VALUE_DATE] = "KETTLE_DEFAULT_DATE_FORMAT",
  [LADLE_VALUE_TIMESTAMP] = "KETTLE_DEFAULT_TIMESTAMP_FORMAT",
};

const LadleValueProperties *
ladle_value_properties_get (void)
{
  return &current;
}

void
ladle_value_properties_load (GHashTable *properties)
{
  current = (LadleValueProperties){ .default_masks = STANDARD_MASKS };
  current.empty_string_differs_from_null = ladle_value_text_is_true (ladle_value_string (
      g_hash_table_lookup (properties, "KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL")));
  current.lenient_numbers = ladle_value_text_is_true (ladle_value_string (
      g_hash_table_lookup (properties, "KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION")));

  for (LadleValueType type = 0; type < LADLE_N_VALUE_TYPES; type++)
    if (mask_properties[type] != NULL)
      {
        const char *mask = g_hash_table_lookup (properties, mask_properties[type]);

        if (mask != NULL && *mask != '\0')
          current.default_masks[type] = g_intern_string (mask);
      }
}
