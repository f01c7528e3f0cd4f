/* What a run did, while it goes on and afterwards. */

#pragma once

#include "run/run.h"

typedef struct
{
  gint64 time; /* when it started, in seconds since 1970 */
  LadleRunOutcome outcome;
  GArray *metrics;   /* of LadleStepMetrics */
  GPtrArray *graphs; /* for each of those, its throughput; see rows/bars.h */

  /*< private >*/
  LadleElement *source;
  GArray *samples; /* the rows of each step copy so far, time after time */
  guint n_updates;
  guint period;
} LadleRunRecord;

LadleRunRecord *ladle_run_record_new (void);
void ladle_run_record_free (LadleRunRecord *self);
/* Takes over @metrics. It is called at even intervals. */
void ladle_run_record_update (LadleRunRecord *self, GArray *metrics);

LadleElement *ladle_run_record_to_element (const LadleRunRecord *self);
LadleRunRecord *ladle_run_record_new_from_element (LadleElement *element);

/* The copy that held the others up, or NULL if the run was too short to tell. */
const LadleStepMetrics *ladle_run_record_find_bottleneck (const LadleRunRecord *self);

static inline gint64
ladle_step_metrics_get_working_time (const LadleStepMetrics *self)
{
  return self->microseconds - self->microseconds_for_input - self->microseconds_for_output;
}

/* Translated. */
const char *ladle_run_outcome_describe (LadleRunOutcome outcome);

/* The same, with the name of what failed. @visits are those of a job, and else empty. */
char *ladle_run_record_describe_end (const LadleRunRecord *self, const GArray *visits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleRunRecord, ladle_run_record_free)
