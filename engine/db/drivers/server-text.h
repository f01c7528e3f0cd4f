/* Fields and values in the forms that all servers share: SQL's text for numbers and times. */

#pragma once

#include "db/driver.h"

typedef enum
{
  LADLE_TIME_DAY,
  LADLE_TIME_WALL,
  LADLE_TIME_ZONED,
} LadleTimeForm;

LadleField ladle_column_field (const char *name, LadleValueType type, int length, int precision);
/* A Date, unless the connection says that it has timestamps. */
LadleField ladle_day_field (const char *name, int precision);
LadleField ladle_timestamp_field (LadleDatabase *self, const char *name, int n_fraction_digits);
/* Kettle's field for DECIMAL(length, scale). */
LadleField ladle_decimal_field (const char *name, int length, int scale);

/* @text ends with a NUL. @value borrows from it or from the connection's scratch. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_server_text_parse (LadleDatabase *self,
                                                            const LadleField *field,
                                                            const char *text, gsize length,
                                                            LadleValue *value, GError **error);
void ladle_server_text_append_integer (GString *out, gint64 integer);
/* A time that is marked LADLE_TIME_DURATION, as "-1 06:00:00.000000". MySQL would take "30:01:02"
 * for a day, where the column is one of days. */
void ladle_server_text_append_duration (LadleDatabase *self, LadleValue value, GString *out);
void ladle_server_text_append_time (LadleDatabase *self, const LadleField *field, LadleValue value,
                                    LadleTimeForm form, GString *out);

/* The zone whose clocks give the time that is written: a Date field's own, or else the run's. */
LadleZone *ladle_server_text_get_zone (LadleDatabase *self, const LadleField *field);
