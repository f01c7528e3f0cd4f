#include "value/calendar.h"

#define FIRST_GREGORIAN_DAY (-141427)
/* Years are counted from 1 March here, which puts the leap day last. */
#define GREGORIAN_MARCH_OF_YEAR_0 (-719468)
#define JULIAN_MARCH_OF_YEAR_0 (-719470)
#define DAYS_IN_400_YEARS 146097
#define DAYS_IN_4_YEARS 1461

void
ladle_calendar_split (gint64 wall, LadleCivilTime *time)
{
  gint64 days = ladle_floor_divide (wall, LADLE_DAY);
  guint clock = (guint) ladle_floor_modulo (wall, LADLE_DAY);
  gint64 centuries = 0;
  gint64 rest = days - JULIAN_MARCH_OF_YEAR_0;
  gint64 years;
  int day_of_year;
  int month;

  if (days >= FIRST_GREGORIAN_DAY)
    {
      rest = days - GREGORIAN_MARCH_OF_YEAR_0;
      centuries = (4 * rest + 3) / DAYS_IN_400_YEARS;
      rest -= centuries * DAYS_IN_400_YEARS / 4;
    }
  years = ladle_floor_divide (4 * rest + 3, DAYS_IN_4_YEARS);
  day_of_year = (int) (rest - ladle_floor_divide (years * DAYS_IN_4_YEARS, 4));
  month = (5 * day_of_year + 2) / 153;

  time->days = days;
  time->year = (int) (100 * centuries + years + (month >= 10));
  time->month = month < 10 ? month + 3 : month - 9;
  time->day = day_of_year - (153 * month + 2) / 5 + 1;
  time->hour = (int) (clock / 3600000);
  time->minute = (int) (clock / 60000 % 60);
  time->second = (int) (clock / 1000 % 60);
  time->millisecond = (int) (clock % 1000);
}

gint64
ladle_calendar_to_days (gint64 year, gint64 month, gint64 day)
{
  gint64 years = year + ladle_floor_divide (month - 3, 12);
  gint64 julian = 365 * years + ladle_floor_divide (years, 4)
                  + (153 * ladle_floor_modulo (month - 3, 12) + 2) / 5 + day - 1;
  gint64 gregorian = julian - ladle_floor_divide (years, 100) + ladle_floor_divide (years, 400)
                     + GREGORIAN_MARCH_OF_YEAR_0;

  return gregorian >= FIRST_GREGORIAN_DAY ? gregorian : julian + JULIAN_MARCH_OF_YEAR_0;
}

int
ladle_calendar_get_weekday (gint64 days)
{
  return (int) ladle_floor_modulo (days + 4, 7) + 1;
}

gint64
ladle_calendar_find_first_week (gint64 first, LadleWeekRule rule)
{
  gint64 before = ladle_floor_modulo (ladle_calendar_get_weekday (first) - rule.first_day, 7);

  return first - before + (7 - before < rule.min_days ? 7 : 0);
}

int
ladle_calendar_get_week (const LadleCivilTime *time, LadleWeekRule rule, int *year)
{
  for (*year = time->year + 1;; (*year)--)
    {
      gint64 start = ladle_calendar_find_first_week (ladle_calendar_to_days (*year, 1, 1), rule);

      if (start <= time->days)
        return (int) ((time->days - start) / 7) + 1;
    }
}
