#include "job/entry.h"

/* Each value is in seconds. */
static const LadleChoice units[] = {
  { "0", N_ ("Seconds"), 1, .is_fallback = TRUE },
  { "1", N_ ("Minutes"), 60 },
  { "2", N_ ("Hours"), 3600 },
  { 0 },
};

static const LadleOption options[] = {
  { "maximumTimeout", LADLE_OPTION_INTEGER, N_ ("Wait for"),
    N_ ("A whole number. Empty does not wait."), .flags = LADLE_OPTION_VARIABLES },
  { "scaletime", LADLE_OPTION_CHOICE, N_ ("Unit"), N_ ("What that number counts."),
    .flags = LADLE_OPTION_BESIDE, .choices = units, .initial = "0" },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_entry_sleep (
             entry,
             (double) ladle_settings_get_integer (entry->settings, "maximumTimeout", 0)
                 * ladle_settings_get_choice (entry->settings, "scaletime"),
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
