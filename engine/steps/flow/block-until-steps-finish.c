#include "kit/rows/streams.h"
#include "kit/suggestions.h"

#define TABLE "steps/step"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_STEP, N_ ("Step"),
    N_ ("A step of this transformation that does not itself wait for these rows."),
    .flags = LADLE_OPTION_REQUIRED },
  { "CopyNr", LADLE_OPTION_INTEGER, N_ ("Step copy"),
    N_ ("Counted from 0. List a step once for each of its copies."), .initial = "0" },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Steps to wait for"),
    N_ ("No row goes on until all of these have ended."), .flags = LADLE_OPTION_REQUIRED,
    .columns = columns, .suggest = ladle_suggest_awaited_steps },
  { 0 },
};

static gboolean
run (LadleStep *step, GError **error)
{
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);

  if (rows->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No step is listed"));
  for (guint i = 0; i < rows->len; i++)
    if (!ladle_streams_await_step (step, ladle_settings_get_string (rows->pdata[i], "name"),
                                   ladle_settings_get_integer (rows->pdata[i], "CopyNr", 0), NULL,
                                   error))
      return FALSE;
  return ladle_streams_drain (step, ladle_step_get_input (step), FALSE, error);
}

const LadleDescriptor ladle_step_block_until_steps_finish = {
  .id = "BlockUntilStepsFinish",
  .name = N_ ("Block this step until steps finish"),
  .chinese_name = "阻塞数据直到步骤都完成",
  .summary = N_ ("Holds its rows back until other steps have ended."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .run = run,
};
