#include "job/entry.h"

static const LadleOption options[] = {
  { "titremessage", LADLE_OPTION_TEXT, N_ ("Title"), .flags = LADLE_OPTION_VARIABLES },
  { "bodymessage", LADLE_OPTION_LONG_TEXT, N_ ("Message"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  const char *title = ladle_settings_get_string (entry->settings, "titremessage");

  if (ladle_settings_get_string (entry->settings, "bodymessage") != NULL)
    ladle_log_write (entry->log, LADLE_LOG_DETAILED, title != NULL ? title : entry->node->name,
                     "%s", ladle_settings_get_string (entry->settings, "bodymessage"));
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_message_box = {
  .id = "MSGBOX_INFO",
  .name = N_ ("Display msgbox info"),
  .chinese_name = "显示消息对话框",
  .summary = N_ ("Logs a message that Spoon would show in a box."),
  .category = LADLE_CATEGORY_UTILITY,
  .flags = LADLE_ENTRY_KEEPS_ERRORS,
  .options = options,
  .execute = execute,
};
