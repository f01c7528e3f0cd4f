#include "run/step.h"

typedef struct
{
  gboolean has_rows;
} State;

static const LadleOption options[] = { { 0 } };

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->has_rows = TRUE;
  return TRUE;
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return self->has_rows
         || ladle_step_emit_values (
             step,
             ladle_step_new_array (step, LadleValue, ladle_step_get_output_fields (step)->n_fields),
             error);
}

const LadleDescriptor ladle_step_detect_empty_stream = {
  .id = "DetectEmptyStream",
  .name = N_ ("Detect empty stream"),
  .chinese_name = "检测空流",
  .summary = N_ ("Gives one row of nulls if no row comes, and otherwise none."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .process_batch = process_batch,
  .finish = finish,
};
