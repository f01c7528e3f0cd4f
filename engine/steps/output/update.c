#include "kit/databases/keyed-writer.h"

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("lookup/schema", "lookup/table"),
  LADLE_KEYS_OPTION,
  { LADLE_VALUES, LADLE_OPTION_TABLE, NC_ ("to update", "Columns"),
    N_ ("They are set in every row of the table that matches."), .columns = ladle_updated_columns,
    .suggest = ladle_suggest_input_fields },
  { "error_ignored", LADLE_OPTION_BOOLEAN, N_ ("Ignore keys that are not found"),
    N_ ("Otherwise such a row fails the step, or takes its error hop.") },
  LADLE_COMMIT_OPTION ("100"),
  { "skip_lookup", LADLE_OPTION_BOOLEAN, N_ ("Update without looking the row up"),
    N_ ("Sends an UPDATE for every row. A key that is not found is then no error."),
    .flags = LADLE_OPTION_RARE },
  { "ignore_flag_field", LADLE_OPTION_NEW_FIELD, N_ ("Field that says if they were found"),
    N_ ("Names a Boolean that is true where the table has the key. Empty adds none."),
    .flags = LADLE_OPTION_RARE },
  LADLE_KEPT ("use_batch", "N"),
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, "ignore_flag_field", LADLE_VALUE_BOOLEAN, -1);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);

  self->rule = ladle_settings_get_boolean (ladle_step_get_settings (step), "skip_lookup")
                   ? (LadleWriteRule){ FALSE, LADLE_WRITE_UPDATE }
                   : (LadleWriteRule){ TRUE,
                                       ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                                   "error_ignored")
                                           ? LADLE_WRITE_NOTHING
                                           : LADLE_WRITE_REFUSE,
                                       LADLE_WRITE_UPDATE };
  self->counts_every_row = TRUE;
  self->tells_if_found = ladle_settings_get_string (ladle_step_get_settings (step),
                                                    "ignore_flag_field")
                         != NULL;
  return ladle_keyed_writer_prepare (step, error);
}

const LadleDescriptor ladle_step_update = {
  .id = "Update",
  .name = N_ ("Update"),
  .chinese_name = "更新",
  .summary = N_ ("Updates the table rows that have a row’s keys."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .design_table = ladle_keyed_writer_design,
  .state_size = sizeof (LadleKeyedWriter),
  .init = ladle_step_open_session,
  .prepare = prepare,
  .process_batch = ladle_keyed_writer_process,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
  .error_code = "UPD001",
};
