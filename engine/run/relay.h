/* Rejected rows that cross the boundary of a mapping. The step that takes them over sends them on
 * along ordinary hops, which then count as error hops. */

#pragma once

#include "run/step.h"

gboolean ladle_step_is_in_error_branch (LadleStep *self);

/* In init. @hops are those of its LadleHop that carry only rejected rows. */
void ladle_step_relay_rejects (LadleStep *self, const GPtrArray *hops);
/* Waits until what it has sent along them is stored, and fails if it could not be. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_secure_relayed (LadleStep *self, GError **error);

/* In init. When the run ends early, the step is nudged and dismissed in place of being cancelled,
 * so that it can still send rows. */
void ladle_step_outlast_ending (LadleStep *self);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_check_dismissal (LadleStep *self, GError **error);

/* As ladle_step_await_inputs() without inputs, but it answers no demand to store. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_await_nudge (LadleStep *self, GError **error);
