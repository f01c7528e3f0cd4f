/* What a writer or a lookup has done with a row, in words. */

#pragma once

#include "debug/stop.h"

/* On the thread of @step, at which @stop is. It is NULL if there is nothing to say. */
char *ladle_stop_make_remark (const LadleStop *stop, LadleStep *step);
