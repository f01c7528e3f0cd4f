#include "job/entry.h"

static const LadleChoice units[] = {
  { "0", N_ ("Seconds") }, { "1", N_ ("Minutes") }, { "2", N_ ("Hours") }, { 0 }
};
static const double unit_seconds[] = { 1, 60, 3600 };

static const LadleOption options[] = {
  { "maximumTimeout", LADLE_OPTION_INTEGER, N_ ("Wait for"), .flags = LADLE_OPTION_VARIABLES },
  { "scaletime", LADLE_OPTION_CHOICE, N_ ("Unit"), .choices = units, .initial = "0" },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_entry_sleep (
             entry,
             (double) ladle_settings_get_integer (entry->settings, "maximumTimeout", 0)
                 * unit_seconds[ladle_settings_get_choice (entry->settings, "scaletime")],
             error)
         && ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_delay = {
  .id = "DELAY",
  .name = N_ ("Wait for"),
  .chinese_name = "等待",
  .summary = N_ ("Waits for some time."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .flags = LADLE_ENTRY_KEEPS_ERRORS,
  .options = options,
  .execute = execute,
};
