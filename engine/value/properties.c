#include "value/properties.h"

#define STANDARD_MASKS \
  { \
    [LADLE_VALUE_INTEGER] = "####0;-####0", \
    [LADLE_VALUE_NUMBER] = "####0.0#########;-####0.0#########", \
    [LADLE_VALUE_BIGNUMBER] = "######0.0###################;-######0.0###################", \
    [LADLE_VALUE_DATE] = "yyyy/MM/dd HH:mm:ss.SSS", \
    [LADLE_VALUE_TIMESTAMP] = "yyyy/MM/dd HH:mm:ss.SSSSSSSSS", \
  }

#define STANDARD_LOG_LINES 5000

static LadleValueProperties current = { .default_masks = STANDARD_MASKS,
                                        .most_log_lines = STANDARD_LOG_LINES };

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

const char *
ladle_value_properties_get_host_name (void)
{
  return current.host_name != NULL ? current.host_name : g_get_host_name ();
}

/* Interned, or NULL if it is empty. */
static const char *
get_text (GHashTable *properties, const char *name)
{
  const char *text = g_hash_table_lookup (properties, name);

  return text != NULL && *text != '\0' ? g_intern_string (text) : NULL;
}

static gboolean
is_true (GHashTable *properties, const char *name)
{
  return ladle_value_text_is_true (ladle_value_string (get_text (properties, name)));
}

/* Kettle reads some flags in only one spelling. */
static gboolean
is_spelt (GHashTable *properties, const char *name, const char *word)
{
  const char *text = get_text (properties, name);

  return text != NULL && g_ascii_strcasecmp (text, word) == 0;
}

static guint
count_log_lines (GHashTable *properties)
{
  const char *text = get_text (properties, "KETTLE_MAX_LOG_SIZE_IN_LINES");
  guint64 count;

  if (text == NULL || !g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT, &count, NULL))
    return STANDARD_LOG_LINES;
  return count > 0 ? (guint) count : G_MAXUINT;
}

void
ladle_value_properties_load (GHashTable *properties)
{
  const char *no_header = get_text (properties,
                                    "KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER");

  current = (LadleValueProperties){
    .empty_string_differs_from_null = is_true (properties, "KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"),
    .lenient_numbers = is_true (properties, "KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"),
    .default_masks = STANDARD_MASKS,
    .appends_no_header = g_strcmp0 (no_header, "Y") == 0,
    .ignores_zone_for_hour = is_spelt (
        properties, "KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION", "true"),
    .ignores_zone_in_databases = is_true (properties, "KETTLE_COMPATIBILITY_DB_IGNORE_TIMEZONE"),
    .fails_on_logging_error = is_true (properties, "KETTLE_FAIL_ON_LOGGING_ERROR"),
    .most_log_lines = count_log_lines (properties),
    .password_seed = get_text (properties, "KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED"),
    .host_name = get_text (properties, "KETTLE_SYSTEM_HOSTNAME"),
  };

  for (LadleValueType type = 0; type < LADLE_N_VALUE_TYPES; type++)
    if (mask_properties[type] != NULL)
      {
        const char *mask = g_hash_table_lookup (properties, mask_properties[type]);

        if (mask != NULL && *mask != '\0')
          current.default_masks[type] = g_intern_string (mask);
      }
}
