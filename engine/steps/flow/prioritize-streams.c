#include "kit/rows/streams.h"
#include "kit/suggestions.h"

#define TABLE "steps/step"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_INFO_STEP, N_ ("Step"), .flags = LADLE_OPTION_REQUIRED }, { 0 }
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Steps in order"), .flags = LADLE_OPTION_REQUIRED,
    .columns = columns, .suggest = ladle_suggest_sources },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const char *name = ladle_settings_get_string (
          ladle_settings_get_row (context->settings, TABLE, i), "name");

      ladle_streams_derive (fields,
                            name != NULL ? g_hash_table_lookup (context->inputs, name) : NULL);
    }
}

static gboolean
run (LadleStep *step, GError **error)
{
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);
  const char **sources = ladle_step_new_array (step, const char *, rows->len);

  if (rows->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No step is listed"));
  for (guint i = 0; i < rows->len; i++)
    sources[i] = ladle_settings_get_string (rows->pdata[i], "name");
  return ladle_streams_append (step, sources, rows->len, error);
}

const LadleDescriptor ladle_step_prioritize_streams = {
  .id = "PrioritizeStreams",
  .name = N_ ("Prioritize streams"),
  .chinese_name = "数据流优先级排序",
  .summary = N_ ("Sends on all rows of each listed step in turn."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .run = run,
};
