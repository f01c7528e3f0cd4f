/* A locale's words for dates, and its weeks, as Java 8 has them. */

#pragma once

#include "value/calendar.h"

typedef struct
{
  /* The first index is 0 for short names and 1 for full ones. */
  const char *months[2][12];
  const char *weekdays[2][7]; /* from Sunday */
  const char *halves[2];
  const char *eras[2];
  LadleWeekRule weeks;
} LadleDateNames;

/* NULL is en_US. The strings are interned. */
void ladle_date_names_init (LadleDateNames *self, const char *locale);
