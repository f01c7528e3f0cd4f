/* Pan's -safemode. */

#pragma once

#include "run/run.h"

/* Makes it an error that the inputs of a step differ at all, also in the run's mappings. */
void ladle_run_set_safe_mode (LadleRun *self);
