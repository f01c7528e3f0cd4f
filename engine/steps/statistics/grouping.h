/* What Group by and Memory group by share: the table of aggregates, and the fields that it gives.
 */

#pragma once

#include "algorithms/aggregate.h"
#include "run/step.h"

/* The columns of the table "fields/field" in each of the two steps. */
extern const LadleOption ladle_sorted_aggregate_columns[];
extern const LadleOption ladle_memory_aggregate_columns[];
/* A LadleSuggestFunc for the fields that are no keys: a sum of each number, else a first value. */
gboolean ladle_suggest_aggregates (const LadleFieldsContext *context, LadleSettings *settings,
                                   const LadleOption *table, GError **error);

void ladle_grouping_derive (const LadleFieldsContext *context, LadleSchema *fields);
/* Whether a step with no input gives one row. */
gboolean ladle_grouping_gives_back_row (const LadleSettings *settings);

LadleAggregates *ladle_step_new_aggregates (LadleStep *step, GError **error);
/* ladle_aggregates_load() and ladle_aggregates_add(), which blame the row that fails. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_load_aggregates (LadleStep *step,
                                                               LadleAggregates *aggregates,
                                                               const LadleBatch *batch,
                                                               GError **error);

G_GNUC_WARN_UNUSED_RESULT static inline gboolean
ladle_step_aggregate_row (LadleStep *step, LadleAggregates *aggregates, guint group, guint row,
                          GError **error)
{
  if (ladle_aggregates_add (aggregates, group, row, error))
    return TRUE;
  ladle_step_blame_row (step, row);
  return FALSE;
}
