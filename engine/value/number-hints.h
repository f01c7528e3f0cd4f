/* Advice for a text that does not fit the mask of a number. */

#pragma once

#include "value/field.h"

/* The likely cause and its cure, as a translated sentence, or NULL. */
const char *ladle_number_explain_mismatch (const char *text, const LadleFormat *format);
