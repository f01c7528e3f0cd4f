#include "expression/text-tools.h"
#include "value/calendar.h"

#define MOST_YEARS 100000

enum
{
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND
};
enum
{
  AS_IT_IS,
  MIDNIGHT,
  DAY_BEFORE,
  WEEKDAY_BEFORE,
  MONTH_END,
  TIME_OF_DAY
};

static LadleCivilTime
split (const LadleCall *call, LadleValue date)
{
  LadleCivilTime time;

  ladle_calendar_split (ladle_zone_to_wall (call->expression->zone, date.integer), &time);
  return time;
}

static gboolean
give_wall (const LadleCall *call, gint64 wall, LadleValue *result)
{
  return ladle_give (result,
                     ladle_value_date (ladle_zone_to_instant (call->expression->zone, wall)));
}

static gboolean
get_part (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleCivilTime time = split (call, call->a[0]);
  const int parts[] = { time.year, time.month, time.day, time.hour, time.minute, time.second };

  return ladle_give (result, ladle_big_number_from_integer (parts[call->variant], call->arena));
}

/* The second argument is 1 to count from Sunday as 1, 2 from Monday as 1, and 3 from Monday as 0.
 */
static gboolean
get_weekday (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 kind = call->n > 1 ? call->a[1].integer : 1;
  int day = ladle_calendar_get_weekday (split (call, call->a[0]).days);

  return kind >= 1 && kind <= 3
             ? ladle_give (result, ladle_big_number_from_integer (
                                       kind == 1 ? day : (day + 5) % 7 + (kind == 2), call->arena))
             : ladle_call_refuse_range (call, error);
}

static gboolean
make_date (const LadleCall *call, LadleValue *result, GError **error)
{
  for (guint i = 0; i < call->n; i++)
    if (ABS (call->a[i].integer) > MOST_YEARS)
      return ladle_call_refuse_range (call, error);
  return give_wall (
      call,
      ladle_calendar_to_days (call->a[0].integer, call->a[1].integer, call->a[2].integer)
          * LADLE_DAY,
      result);
}

static gboolean
make_time (const LadleCall *call, LadleValue *result, GError **error)
{
  return give_wall (
      call,
      ladle_floor_modulo (((call->a[0].integer * 60 + call->a[1].integer) * 60 + call->a[2].integer)
                              * 1000,
                          LADLE_DAY),
      result);
}

/* Of the argument, or else of now. */
static gboolean
move_date (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue date = call->n > 0 ? call->a[0] : ladle_value_date (g_get_real_time () / 1000);
  LadleCivilTime time = split (call, date);
  int weekday = ladle_calendar_get_weekday (time.days);
  const gint64 days[] = { 0, time.days, time.days - 1, time.days - (weekday <= 2 ? weekday + 1 : 1),
                          ladle_calendar_to_days (time.year, time.month + 1, 0) };

  if (call->variant == AS_IT_IS)
    return ladle_give (result, date);
  return give_wall (call,
                    call->variant == TIME_OF_DAY
                        ? ladle_zone_to_wall (call->expression->zone, date.integer)
                              - time.days * LADLE_DAY
                        : days[call->variant] * LADLE_DAY,
                    result);
}

static gboolean
parse_date (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_call_convert (call, call->a[1], call->a[0], LADLE_VALUE_DATE, result, error);
}

/* Without a unit, it is days. */
static gboolean
subtract_dates (const LadleCall *call, LadleValue *result, GError **error)
{
  static const char *const units[] = { "d", "m", "y", "ym", "md", "yd" };
  LadleCivilTime from = split (call, call->a[0]);
  LadleCivilTime to = split (call, call->a[1]);
  int is_short = to.days >= from.days ? to.day < from.day : -(to.day > from.day);
  gint64 months = (to.year - from.year) * 12 + to.month - from.month - is_short;
  const gint64 answers[] = {
    to.days - from.days,
    months,
    months / 12,
    months % 12,
    to.days - ladle_calendar_to_days (from.year, from.month + months, from.day),
    to.days - ladle_calendar_to_days (from.year + months / 12, from.month, from.day)
  };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (call->n < 3
        || ladle_text_compare_ignoring_case (call->a[2], ladle_value_string (units[i])) == 0)
      return ladle_give (result, ladle_big_number_from_integer (answers[i], call->arena));
  return ladle_call_refuse_range (call, error);
}

const LadleOperator ladle_formula_date_operators[] = {
  { "YEAR", "d", 'O', get_part, YEAR },
  { "MONTH", "d", 'O', get_part, MONTH },
  { "DAY", "d", 'O', get_part, DAY },
  { "HOUR", "d", 'O', get_part, HOUR },
  { "MINUTE", "d", 'O', get_part, MINUTE },
  { "SECOND", "d", 'O', get_part, SECOND },
  { "WEEKDAY", "d|i", 'O', get_weekday },
  { "DATE", "iii", 'O', make_date },
  { "TIME", "iii", 'O', make_time },
  { "NOW", "", 'O', move_date, AS_IT_IS },
  { "TODAY", "", 'O', move_date, MIDNIGHT },
  { "YESTERDAY", "", 'O', move_date, DAY_BEFORE },
  { "PREVWEEKDAY", "|d", 'O', move_date, WEEKDAY_BEFORE },
  { "MONTHEND", "d", 'O', move_date, MONTH_END },
  { "DATEVALUE", "d", 'O', move_date, MIDNIGHT },
  { "DATETIMEVALUE", "d", 'O', move_date, AS_IT_IS },
  { "TIMEVALUE", "d", 'O', move_date, TIME_OF_DAY },
  { "PARSEDATE", "tt", 'O', parse_date },
  { "DATEDIF", "ddt", 'O', subtract_dates },
  { "DAYS", "dd", 'O', subtract_dates },
  { 0 },
};
