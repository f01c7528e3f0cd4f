#include "formats/cube.h"
#include "kit/files/file-list.h"

static const LadleOption options[] = {
  { "file/name", LADLE_OPTION_FILE, N_ ("File name"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .initial = "file" },
  { "limit", LADLE_OPTION_INTEGER, N_ ("Limit"), N_ ("0 is no limit."), LADLE_OPTION_VARIABLES,
    "0" },
  { "addfilenameresult", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result") },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  GError **error = context->error != NULL && *context->error == NULL ? context->error : NULL;
  g_autoptr (LadleLocation)
      file = context->may_connect
                 ? ladle_settings_dup_location (context->settings, "file/name", error)
                 : NULL;
  g_autoptr (LadleCubeReader)
      reader = file != NULL ? ladle_cube_reader_new (file, context->cancellable, error) : NULL;

  ladle_schema_clear (fields);
  if (reader != NULL)
    ladle_schema_add_all (fields, ladle_cube_reader_get_fields (reader));
  fields->open = reader == NULL;
}

static gboolean
run (LadleStep *step, GError **error)
{
  g_autoptr (LadleLocation)
      file = ladle_settings_dup_location (ladle_step_get_settings (step), "file/name", error);
  g_autoptr (LadleCubeReader)
      reader = file != NULL ? ladle_cube_reader_new (file, ladle_step_get_cancellable (step), error)
                            : NULL;
  gint64 n_left = ladle_settings_get_integer (ladle_step_get_settings (step), "limit", 0);
  const LadleValue *values;

  if (reader == NULL)
    return FALSE;
  ladle_step_offer_result_file (step, "addfilenameresult", file);
  ladle_step_set_output_fields (step, ladle_cube_reader_get_fields (reader));
  while (ladle_cube_reader_next (reader, &values, error))
    {
      if (values == NULL)
        return TRUE;
      ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
      if (!ladle_step_emit_values (step, values, error))
        break;
      if (n_left > 0 && --n_left == 0)
        return TRUE;
    }
  return FALSE;
}

const LadleDescriptor ladle_step_cube_input = {
  .id = "CubeInput",
  .name = N_ ("De-serialize from file"),
  .chinese_name = "Cube 文件输入",
  .summary = N_ ("Reads the rows that Serialize to file has written."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .run = run,
};
