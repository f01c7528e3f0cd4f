/* Values that stop Kettle from loading or saving a whole file.
 *
 * A STRICT option that is an INTEGER, a FRACTION or a CHOICE must be written as one, and may be
 * blank unless it is REQUIRED. Any other STRICT option may not be blank. This holds whether or not
 * the option applies, since Kettle reads every tag. */

#pragma once

#include "model/settings.h"

typedef struct
{
  const char *key; /* of the option, or of its table */
  int row;         /* in that table, or -1 */
  char *message;
} LadleFlaw;

/* Of LadleFlaw, which the array frees. @element is what @options describe. */
GPtrArray *ladle_element_find_flaws (const LadleElement *element, const LadleOption *options);

/* Mends the flaws that can be mended with no change of meaning: a blank value is written as its
 * `missing`, and a row that has a flaw and no text at all is left out. */
LadleElement *ladle_element_mend_flaws (LadleElement *element, const LadleOption *options);

gboolean ladle_option_refuses_blank (const LadleOption *self);
