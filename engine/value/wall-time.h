/* Times that were read off a clock, and that an instant alone would not give back.
 *
 * Such a value holds the instant that Java makes of it, so that arithmetic is Kettle's. Its mark
 * says how to show it as it was, and is lost when a new value is computed. */

#pragma once

#include "value/calendar.h"
#include "value/value.h"
#include "value/zone.h"

typedef enum
{
  LADLE_TIME_UNMARKED,
  /* The clocks skipped it. The mark grows by one for each minute since they jumped. */
  LADLE_TIME_SKIPPED_CLOCK,
  /* It is 5 to 14 October 1582, which Java's calendar does not have. */
  LADLE_TIME_SKIPPED_DAY = 2000,
  /* It had no day, and is negative or 24:00 or more. It counts from 1 January 1970. */
  LADLE_TIME_DURATION,
  /* It had no day, and an offset that is not the zone's. The mark differs by its minutes. */
  LADLE_TIME_OWN_OFFSET = 3072,
} LadleTimeMark;

/* A Date or a Timestamp for @wall, which is in milliseconds on the clocks of @zone. */
LadleValue ladle_time_from_wall (LadleZone *zone, gint64 wall, LadleValueType type);
/* Marks @value, a time without a day, with its @offset. Fails for one that a mark cannot hold. */
gboolean ladle_time_keep_offset (LadleValue *value, gint64 offset);
/* The offset that was kept so, if any. */
gboolean ladle_time_get_own_offset (LadleValue value, gint64 *offset);

/* The milliseconds that make a wall time of @value in @zone. */
gint64 ladle_time_get_offset (LadleZone *zone, LadleValue value);
void ladle_time_split (LadleZone *zone, LadleValue value, LadleCivilTime *time);

/* Times are in order by their @instant and then by their @rank, which is 0 for a plain Date. A
 * skipped time lies between the times that the clocks jumped from and to. */
void ladle_time_locate (LadleValue value, gint64 *instant, guint64 *rank);
