#include "kit/options.h"

#define TABLE "fields/field"

typedef struct
{
  GArray *targets;
  GArray *sources;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), N_ ("The field that is overwritten."),
    .flags = LADLE_OPTION_MAIN | LADLE_OPTION_VARIABLES },
  { "replaceby", LADLE_OPTION_FIELD, N_ ("Takes the value of"),
    N_ ("Both fields must have the same type."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They run from the top, and each can use the results above it."), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { 0 },
};

/* A column can change places only with one that is stored like it. */
static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < fields->n_fields; i++)
    for (guint j = 0; fields->fields[i].lazy && j < rows->len; j++)
      if (ladle_names_equal (ladle_settings_get_string (rows->pdata[j], "name"),
                             fields->fields[i].name)
          || ladle_names_equal (ladle_settings_get_string (rows->pdata[j], "replaceby"),
                                fields->fields[i].name))
        fields->fields[i].lazy = FALSE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if ((self->targets = ladle_step_keep (
           step,
           ladle_settings_find_fields (ladle_step_get_settings (step), TABLE, "name",
                                       ladle_step_get_input_fields (step), error),
           g_array_unref))
          == NULL
      || (self->sources = ladle_step_keep (
              step,
              ladle_settings_find_fields (ladle_step_get_settings (step), TABLE, "replaceby",
                                          ladle_step_get_input_fields (step), error),
              g_array_unref))
             == NULL)
    return FALSE;
  for (guint i = 0; i < self->targets->len; i++)
    if (!ladle_fields_require_one_type (
            &ladle_step_get_input_fields (step)->fields[g_array_index (self->targets, guint, i)],
            &ladle_step_get_input_fields (step)->fields[g_array_index (self->sources, guint, i)],
            error))
      return FALSE;
  return ladle_schema_require_distinct (ladle_step_get_input_fields (step), self->targets, error);
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch)
      parsed = ladle_step_conform (step, batch, ladle_step_get_output_fields (step), error);
  g_autoptr (LadleBatch)
      output = parsed != NULL ? ladle_batch_extend (parsed, ladle_step_get_output_fields (step))
                              : NULL;

  for (guint i = 0; output != NULL && i < self->targets->len; i++)
    ladle_batch_set_column (
        output, g_array_index (self->targets, guint, i),
        ladle_column_ref (output->columns[g_array_index (self->sources, guint, i)]));
  return output != NULL && ladle_step_emit (step, output, error);
}

const LadleDescriptor ladle_step_set_value_field = {
  .id = "SetValueField",
  .name = N_ ("Set field value"),
  .chinese_name = "设置字段值",
  .summary = N_ ("Sets fields to the values of other fields."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .error_code = "SetValueField001",
};
