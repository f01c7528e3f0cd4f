#include "run/frame.h"
#include "run/step.h"

static const LadleOption options[] = { { 0 } };

static gboolean
init (LadleStep *step, GError **error)
{
  ladle_step_add_result_rows (step, NULL);
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  ladle_step_add_result_rows (step, batch);
  return ladle_step_emit (step, batch, error);
}

const LadleDescriptor ladle_step_rows_to_result = {
  .id = "RowsToResult",
  .name = N_ ("Copy rows to result"),
  .chinese_name = "复制记录到结果",
  .summary = N_ ("Hands rows to the next entry of the job."),
  .category = LADLE_CATEGORY_JOB,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .init = init,
  .process_batch = process_batch,
};
