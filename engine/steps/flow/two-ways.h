/* Sends each row one of two ways by a predicate. A step's state is this. */

#pragma once

#include "expression/condition/predicate.h"
#include "run/step.h"

/* clang-format off */
#define LADLE_TWO_WAYS_OPTIONS \
  { "send_true_to", LADLE_OPTION_TARGET_STEP, N_ ("Send true rows to"), \
    N_ ("With no step named for either, the true rows take the ordinary hops.") }, \
  { "send_false_to", LADLE_OPTION_TARGET_STEP, N_ ("Send false rows to"), \
    N_ ("Empty drops them."), .flags = LADLE_OPTION_BESIDE }
/* clang-format on */

typedef struct
{
  /*< private >*/
  LadlePredicate *predicate;
  LadleOutput *targets[2]; /* for false and for true */
} LadleTwoWays;

/* Takes over @predicate. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_two_ways_init (LadleTwoWays *self, LadleStep *step,
                                                        LadlePredicate *predicate, GError **error);
gboolean ladle_two_ways_process (LadleStep *step, LadleBatch *batch, GError **error);
