#include "kit/calls/own-log.h"

static const LadleOption options[] = {
  { "logmessage", LADLE_OPTION_LONG_TEXT, N_ ("Message"),
    N_ ("Write ${NAME} to log a variable. Empty writes nothing."),
    .flags = LADLE_OPTION_VARIABLES },
  { "logsubject", LADLE_OPTION_TEXT, N_ ("Subject"),
    N_ ("It stands before the message in each line. Empty is the entry’s name."),
    .flags = LADLE_OPTION_VARIABLES },
  { "loglevel", LADLE_OPTION_CHOICE, N_ ("Log level"), LADLE_HELP_LOG_LEVEL,
    .choices = ladle_log_level_choices, .missing = "Basic" },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  const char *subject = ladle_settings_get_string (entry->settings, "logsubject");

  if (ladle_settings_get_string (entry->settings, "logmessage") != NULL)
    ladle_log_write (entry->log, ladle_settings_get_choice (entry->settings, "loglevel"),
                     subject != NULL ? subject : entry->node->name, "%s",
                     ladle_settings_get_string (entry->settings, "logmessage"));
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_write_to_log = {
  .id = "WRITE_TO_LOG",
  .name = N_ ("Write to log"),
  .chinese_name = "写日志",
  .summary = N_ ("Writes a message to the log."),
  .category = LADLE_CATEGORY_UTILITY,
  .flags = LADLE_ENTRY_KEEPS_ERRORS,
  .options = options,
  .execute = execute,
};
