#include "job/entry.h"

static const LadleOption options[] = {
  { "message", LADLE_OPTION_TEXT, N_ ("Message"),
    N_ ("It is logged as the error. A job that called this one goes on by its failure hop."),
    .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  const char *message = ladle_settings_get_string (entry->settings, "message");

  g_cancellable_cancel (entry->cancellable);
  return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                     message != NULL ? message : _ ("The job is aborted"));
}

const LadleDescriptor ladle_entry_abort = {
  .id = "ABORT",
  .name = N_ ("Abort job"),
  .chinese_name = "中止作业",
  .summary = N_ ("Stops this job with an error."),
  .category = LADLE_CATEGORY_UTILITY,
  .options = options,
  .execute = execute,
};
