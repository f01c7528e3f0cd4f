#include "kit/rows/streams.h"

static const LadleOption options[] = {
  { "head_name", LADLE_OPTION_INFO_STEP, N_ ("First rows from"),
    N_ ("All its rows go on before any of the other step’s."), .flags = LADLE_OPTION_REQUIRED },
  { "tail_name", LADLE_OPTION_INFO_STEP, N_ ("Last rows from"),
    N_ ("It must have the same fields, in the same order."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_streams_derive (fields, ladle_fields_context_get_info (context, "head_name"));
  ladle_streams_derive (fields, ladle_fields_context_get_info (context, "tail_name"));
}

static gboolean
init (LadleStep *step, GError **error)
{
  return ladle_step_get_input_from (
             step, ladle_settings_get_string (ladle_step_get_settings (step), "head_name"), error)
             != NULL
         && ladle_step_get_input_from (
                step, ladle_settings_get_string (ladle_step_get_settings (step), "tail_name"),
                error)
                != NULL;
}

static gboolean
run (LadleStep *step, GError **error)
{
  const char *sources[] = { ladle_settings_get_string (ladle_step_get_settings (step), "head_name"),
                            ladle_settings_get_string (ladle_step_get_settings (step),
                                                       "tail_name") };

  return ladle_streams_append (step, sources, G_N_ELEMENTS (sources), error);
}

const LadleDescriptor ladle_step_append = {
  .id = "Append",
  .name = N_ ("Append streams"),
  .chinese_name = "追加流",
  .summary = N_ ("Sends on all rows of one step, and then those of another."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .init = init,
  .run = run,
};
