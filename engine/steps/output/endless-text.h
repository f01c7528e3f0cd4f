/* Kettle pads a field that is not listed to its own length, and has no room for the longest. */

#pragma once

#include "model/check.h"

/* The check of a Text file output. */
void ladle_check_endless_text (const LadleFieldsContext *context, LadleCheck *report);
