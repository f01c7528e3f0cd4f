#include "kit/databases/keyed-writer.h"

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("lookup/schema", "lookup/table"),
  LADLE_KEYS_OPTION,
  LADLE_COMMIT_OPTION ("100"),
  { 0 },
};

static gboolean
prepare (LadleStep *step, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);

  self->rule = (LadleWriteRule){ FALSE, LADLE_WRITE_DELETE };
  return ladle_keyed_writer_prepare (step, error);
}

const LadleDescriptor ladle_step_delete = {
  .id = "Delete",
  .name = N_ ("Delete"),
  .chinese_name = "删除",
  .summary = N_ ("Deletes the table rows that have a row’s keys."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .design_table = ladle_keyed_writer_design,
  .state_size = sizeof (LadleKeyedWriter),
  .init = ladle_step_open_session,
  .prepare = prepare,
  .process_batch = ladle_keyed_writer_process,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
  .error_code = "DEL001",
};
