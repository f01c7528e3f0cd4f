/* Which fields still hold just what a database's column held. */

#pragma once

#include "model/fields.h"

/* The main input, in which `stored_as` is left only on fields that no step has changed since they
 * were read. It may ask the servers again. */
LadleSchema *ladle_fields_context_dup_stored_input (const LadleFieldsContext *self);
