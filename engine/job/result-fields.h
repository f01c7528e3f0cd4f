/* The fields of the result rows that reach a job entry, as far as the files tell. */

#pragma once

#include "model/fields.h"

/* Those that the nearest transformation before the entry copies to the result. Without one, there
 * are none. */
LadleSchema *ladle_entry_derive_result_fields (const LadleFieldsContext *context);
