/* How a run is paused, and what the observer that holds rows up needs to know of its waits.
 *
 * That observer makes the steps wait itself. None of these may be called with the run's lock. */

#pragma once

#include "run/step.h"

/* Waits while the run is paused, and fails if the step is cancelled. */
gboolean ladle_step_hold (LadleStep *self, GError **error);

/* These two take no lock. They tell the metrics, and keep a held step from passing for a slow one.
 */
void ladle_run_note_held (LadleRun *self, gboolean is_held);
void ladle_step_note_held (LadleStep *self, gboolean is_held);

/* The step copies that have not ended, and wait for no other of the run. A run that is still
 * starting, or is ending, counts as one. */
guint ladle_run_count_unblocked (LadleRun *self);
/* The step copies that those of @node wait for, directly or not. */
GPtrArray *ladle_run_list_awaited (LadleRun *self, const LadleNode *node);

/* For the steps that call other files. The first two go around the execution of a run that has a
 * calling step. The last is for a step of that run, and any thread may say that its wait is over.
 */
void ladle_run_begin_call (LadleRun *self);
void ladle_run_end_call (LadleRun *self);
void ladle_step_stand_aside (LadleStep *self, gboolean waits);
