/* Keeps some of the rows that leave each step and pass each hop of a run, in bounded memory. */

#pragma once

#include "rows/row-list.h"
#include "run/run.h"

typedef struct _LadleSampler LadleSampler;

typedef enum
{
  LADLE_SAMPLE_FIRST,
  LADLE_SAMPLE_LAST,
  LADLE_SAMPLE_RANDOM,
  LADLE_SAMPLE_REJECTED, /* the first, after a field with the reason */
} LadleSampleKind;

#define LADLE_SAMPLE_ROWS 1000

/* Before @run is executed. The run owns it. */
LadleSampler *ladle_sampler_new (LadleRun *run);

/* The rows of a step, or of a hop, or NULL if there are none. Any thread may ask at any time.
 * @n_seen is how many they are taken from. */
LadleRowList *ladle_sampler_get_rows (LadleSampler *self, LadlePlace place, LadleSampleKind kind,
                                      gint64 *n_seen);
