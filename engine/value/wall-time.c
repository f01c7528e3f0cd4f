#include "value/wall-time.h"

#define MINUTE ((gint64) 60000)
#define NANOSECONDS_IN_MILLISECOND 1000000
#define MARK_BITS 12
#define MOST_OFFSET_MINUTES (16 * 60)
#define N_SKIPPED_DAYS 10

static gint64
get_zone_offset (LadleZone *zone, gint64 instant)
{
  return (gint64) ((guint64) ladle_zone_to_wall (zone, instant) - (guint64) instant);
}

static gboolean
is_skipped_clock (LadleValue value)
{
  return value.time_mark >= LADLE_TIME_SKIPPED_CLOCK && value.time_mark < LADLE_TIME_SKIPPED_DAY;
}

/* The millisecond before the minute in which the clocks jumped. */
static gint64
get_instant_before_jump (LadleValue value)
{
  gint64 n_minutes = value.time_mark - LADLE_TIME_SKIPPED_CLOCK;

  return (ladle_floor_divide (value.integer, MINUTE) - n_minutes) * MINUTE - 1;
}

LadleValue
ladle_time_from_wall (LadleZone *zone, gint64 wall, LadleValueType type)
{
  LadleValue value = { .integer = ladle_zone_to_instant (zone, wall), .type = type };

  if (ladle_zone_to_wall (zone, value.integer) == wall)
    return value;
  for (value.time_mark = LADLE_TIME_SKIPPED_CLOCK; is_skipped_clock (value); value.time_mark++)
    if (get_zone_offset (zone, get_instant_before_jump (value)) == wall - value.integer)
      return value;
  value.time_mark = LADLE_TIME_UNMARKED;
  return value;
}

gboolean
ladle_time_keep_offset (LadleValue *value, gint64 offset)
{
  if (offset % MINUTE != 0 || ABS (offset / MINUTE) > MOST_OFFSET_MINUTES)
    return FALSE;
  value->time_mark = LADLE_TIME_OWN_OFFSET + offset / MINUTE;
  return TRUE;
}

gboolean
ladle_time_get_own_offset (LadleValue value, gint64 *offset)
{
  int n_minutes = (int) value.time_mark - LADLE_TIME_OWN_OFFSET;

  if (ABS (n_minutes) > MOST_OFFSET_MINUTES)
    return FALSE;
  *offset = n_minutes * MINUTE;
  return TRUE;
}

gint64
ladle_time_get_offset (LadleZone *zone, LadleValue value)
{
  return get_zone_offset (zone, is_skipped_clock (value) ? get_instant_before_jump (value)
                                                         : value.integer);
}

void
ladle_time_split (LadleZone *zone, LadleValue value, LadleCivilTime *time)
{
  /* This wraps at the ends of time, as Java does. */
  guint64 wall = (guint64) value.integer + (guint64) ladle_time_get_offset (zone, value);

  ladle_calendar_split ((gint64) wall, time);
  if (value.time_mark == LADLE_TIME_SKIPPED_DAY)
    time->day -= N_SKIPPED_DAYS;
}

void
ladle_time_locate (LadleValue value, gint64 *instant, guint64 *rank)
{
  guint64 nanoseconds = value.type == LADLE_VALUE_TIMESTAMP ? value.nanoseconds : 0;

  *instant = is_skipped_clock (value) ? get_instant_before_jump (value) : value.integer;
  nanoseconds += (guint64) (value.integer - *instant) * NANOSECONDS_IN_MILLISECOND;
  *rank = nanoseconds << MARK_BITS | value.time_mark;
}
