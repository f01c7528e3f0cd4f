/* The KETTLE_* properties that hold for the whole process. */

#pragma once

#include "value/value.h"

typedef struct
{
  gboolean empty_string_differs_from_null;
  gboolean lenient_numbers;
  const char *default_masks[LADLE_N_VALUE_TYPES];
  gboolean appends_no_header;
  gboolean ignores_zone_for_hour;
  gboolean ignores_zone_in_databases;
  gboolean fails_on_logging_error;
  guint most_log_lines;      /* that a log table can get */
  const char *password_seed; /* these two are NULL unless they are set */
  const char *host_name;
} LadleValueProperties;

const LadleValueProperties *ladle_value_properties_get (void);
/* The one that is set, or else the machine's. */
const char *ladle_value_properties_get_host_name (void);

/* Takes them from @properties, a table of names and values. No run may be under way. */
void ladle_value_properties_load (GHashTable *properties);
