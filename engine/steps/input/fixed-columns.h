/* Get Fields for Fixed file input. */

#pragma once

#include "model/fields.h"

/* A LadleSuggestFunc. A field starts wherever text follows a place that is blank in all of the
 * first lines. Each is a String, which loses nothing. */
gboolean ladle_suggest_fixed_fields (const LadleFieldsContext *context, LadleSettings *settings,
                                     const LadleOption *table, GError **error);
