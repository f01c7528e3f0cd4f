/* The KETTLE_* properties that change values for the whole process. */

#pragma once

#include "value/value.h"

typedef struct
{
  gboolean empty_string_differs_from_null;
  gboolean lenient_numbers;
  const char *default_masks[LADLE_N_VALUE_TYPES];
} LadleValueProperties;

const LadleValueProperties *ladle_value_properties_get (void);

/* Takes them from @properties, a table of names and values. No run may be under way. */
void ladle_value_properties_load (GHashTable *properties);
