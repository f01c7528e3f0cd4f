/* Entries that try again until something is true. */

#pragma once

#include "job/entry.h"

/* clang-format off */
#define LADLE_WAITING_OPTIONS \
  { "maximum_timeout", LADLE_OPTION_INTEGER, N_ ("Give up after (seconds)"), \
    N_ ("With 0, it never gives up."), .flags = LADLE_OPTION_VARIABLES, .initial = "0" }, \
  { "check_cycle_time", LADLE_OPTION_INTEGER, N_ ("Look every (seconds)"), \
    N_ ("The wait between two tries."), .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, \
    .initial = "60" }, \
  { "success_on_timeout", LADLE_OPTION_BOOLEAN, N_ ("Giving up is a success"), \
    N_ ("Otherwise the entry takes its failure hop when the time is up.") }
/* clang-format on */

/* Calls @look until it sets the flag, or the time is up. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_entry_wait_until (
    LadleEntry *self, gboolean (*look) (LadleEntry *entry, GError **error), GError **error);
/* In seconds. */
double ladle_entry_get_cycle (LadleEntry *self);
