#include "base/local-zone.h"
#include "job/entry.h"

typedef enum
{
  AT_ONCE,
  INTERVAL,
  DAILY,
  WEEKLY,
  MONTHLY
} Schedule;

#define INTERVAL_HELP N_ ("The wait before each round is the minutes and the seconds together.")

static const LadleChoice schedules[] = {
  { "0", N_ ("At once"), AT_ONCE }, { "1", N_ ("After an interval"), INTERVAL },
  { "2", N_ ("Daily"), DAILY },     { "3", N_ ("Weekly"), WEEKLY },
  { "4", N_ ("Monthly"), MONTHLY }, { 0 },
};

static const LadleChoice days[] = {
  { "0", N_ ("Sunday"), 0 },   { "1", N_ ("Monday"), 1 },
  { "2", N_ ("Tuesday"), 2 },  { "3", N_ ("Wednesday"), 3 },
  { "4", N_ ("Thursday"), 4 }, { "5", N_ ("Friday"), 5 },
  { "6", N_ ("Saturday"), 6 }, { 0 },
};

static const LadleOption options[] = {
  { "schedulerType", LADLE_OPTION_CHOICE, NC_ ("schedule", "Start"),
    N_ ("The job waits for this time before its first round too, and must be left running."),
    .choices = schedules, .initial = "0", .when = "start" },
  { "intervalMinutes", LADLE_OPTION_INTEGER, N_ ("Minutes"), INTERVAL_HELP, .initial = "60",
    .when = "schedulerType=1" },
  { "intervalSeconds", LADLE_OPTION_INTEGER, N_ ("Seconds"), INTERVAL_HELP,
    .flags = LADLE_OPTION_BESIDE, .initial = "0", .when = "schedulerType=1" },
  { "weekDay", LADLE_OPTION_CHOICE, N_ ("Day of the week"),
    N_ ("The job waits for the next such day, or today if the time is still to come."),
    .choices = days, .initial = "1", .when = "schedulerType=3" },
  { "DayOfMonth", LADLE_OPTION_INTEGER, N_ ("Day of the month"),
    N_ ("From 1 to 31. A shorter month uses its last day."), .initial = "1",
    .when = "schedulerType=4" },
  { "hour", LADLE_OPTION_INTEGER, N_ ("Hour"), N_ ("From 0 to 23, in local time."), .initial = "12",
    .when = "schedulerType=2|3|4" },
  { "minutes", LADLE_OPTION_INTEGER, N_ ("Minute"), N_ ("From 0 to 59."),
    .flags = LADLE_OPTION_BESIDE, .initial = "0", .when = "schedulerType=2|3|4" },
  { "repeat", LADLE_OPTION_BOOLEAN, N_ ("Repeat"),
    N_ ("Runs the job again and again until it is stopped, even after a failure."),
    .when = "start" },
  { "start", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN, .initial = "Y" },
  { "dummy", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN },
  { 0 },
};

static gboolean
is_due_on (const LadleSettings *settings, GDateTime *day)
{
  gint64 last = g_date_get_days_in_month (g_date_time_get_month (day), g_date_time_get_year (day));

  switch (ladle_settings_get_choice (settings, "schedulerType"))
    {
    case WEEKLY:
      return g_date_time_get_day_of_week (day) % 7
             == (int) ladle_settings_get_choice (settings, "weekDay");
    case MONTHLY:
      return g_date_time_get_day_of_month (day)
             == CLAMP (ladle_settings_get_integer (settings, "DayOfMonth", 1), 1, last);
    default:
      return TRUE;
    }
}

static double
count_seconds_to_wait (const LadleSettings *settings)
{
  g_autoptr (GDateTime) now = ladle_local_time_now ();

  if (ladle_settings_get_choice (settings, "schedulerType") == AT_ONCE)
    return 0;
  if (ladle_settings_get_choice (settings, "schedulerType") == INTERVAL)
    return (double) ladle_settings_get_integer (settings, "intervalSeconds", 0)
           + 60 * (double) ladle_settings_get_integer (settings, "intervalMinutes", 0);
  for (int n_days = 0;; n_days++)
    {
      g_autoptr (GDateTime) day = g_date_time_add_days (now, n_days);
      g_autoptr (GDateTime) due = g_date_time_new (
          g_date_time_get_timezone (now), g_date_time_get_year (day), g_date_time_get_month (day),
          g_date_time_get_day_of_month (day),
          (int) CLAMP (ladle_settings_get_integer (settings, "hour", 0), 0, 23),
          (int) CLAMP (ladle_settings_get_integer (settings, "minutes", 0), 0, 59), 0);

      if (is_due_on (settings, day) && g_date_time_compare (due, now) > 0)
        return (double) g_date_time_difference (due, now) / G_USEC_PER_SEC;
    }
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  double seconds = count_seconds_to_wait (entry->settings);

  if (!ladle_settings_get_boolean (entry->settings, "start"))
    return TRUE;
  if (seconds > 0)
    ladle_entry_log (entry, LADLE_LOG_BASIC, _ ("Waiting for %.0f seconds"), seconds);
  return ladle_entry_sleep (entry, seconds, error) && ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_special = {
  .id = "SPECIAL",
  .name = N_ ("Start or dummy"),
  .chinese_name = "特殊作业项",
  .summary = N_ ("Starts the job, perhaps on a schedule, or as a dummy passes the result on."),
  .category = LADLE_CATEGORY_GENERAL,
  .flags = LADLE_ENTRY_NEVER_DECIDES,
  .options = options,
  .execute = execute,
};
