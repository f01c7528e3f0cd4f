#include "kit/databases/keyed-writer.h"

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("lookup/schema", "lookup/table"),
  LADLE_KEYS_OPTION,
  LADLE_VALUES_OPTION (ladle_upserted_columns),
  LADLE_COMMIT_OPTION ("100"),
  { "update_bypassed", LADLE_OPTION_BOOLEAN, N_ ("Do not perform any updates"),
    N_ ("Rows with new keys are inserted, and the others are left as they are."),
    .flags = LADLE_OPTION_RARE },
  { 0 },
};

static gboolean
prepare (LadleStep *step, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);

  self->rule = (LadleWriteRule){ TRUE, LADLE_WRITE_INSERT,
                                 ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                             "update_bypassed")
                                     ? LADLE_WRITE_NOTHING
                                     : LADLE_WRITE_UPDATE };
  return ladle_keyed_writer_prepare (step, error);
}

const LadleDescriptor ladle_step_insert_update = {
  .id = "InsertUpdate",
  .name = N_ ("Insert / update"),
  .chinese_name = "插入 / 更新",
  .summary = N_ ("Updates the table rows that have a row’s keys, or else inserts it."),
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
  .error_code = "ISU001",
};
