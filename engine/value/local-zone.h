/* Finds the process's own time zone, as Java does from the variable TZ and the system's files. */

#pragma once

#include <glib.h>

/* Its name in the tz database, or an offset such as "+08:00". Any thread may ask. */
char *ladle_local_zone_dup_identifier (void);

/* The same for one of Java's names, such as "PST" or "GMT+8". NULL if there is no such zone. */
char *ladle_zone_name_dup_identifier (const char *name);

/* Rewrites TZ if the C library, GLib or JavaScript would read it otherwise. Call it before there
 * are threads. */
void ladle_local_zone_publish (void);

/* Makes the zone that Java calls @name the process's own, or for NULL the one that it started with.
 * It sets TZ, which is safe beside other threads only if TZ was set before they began. Main thread
 * only. */
void ladle_local_zone_replace (const char *name);
