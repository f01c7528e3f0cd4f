/* What the two steps that drop duplicate rows do with them. */

#pragma once

#include "kit/options.h"

/* clang-format off */
#define LADLE_DUPLICATE_OPTIONS \
  { "reject_duplicate_row", LADLE_OPTION_BOOLEAN, N_ ("Reject the duplicates"), \
    N_ ("They go down the error hop. Without one, they are only dropped."), \
    .flags = LADLE_OPTION_RARE }, \
  { "error_description", LADLE_OPTION_TEXT, N_ ("Description of the error"), \
    N_ ("The text that the error hop’s description field gets."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .when = "reject_duplicate_row" }
/* clang-format on */

/* For the fields in the table "fields/field". NULL if duplicates are only dropped. @step keeps it.
 */
const LadleRejection *ladle_duplicates_describe (LadleStep *step);
/* @rejection may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_duplicates_reject (LadleStep *step, const LadleRow *row,
                                                            const LadleRejection *rejection,
                                                            GError **error);
