/* Transformations that need no server. They are copied to the user's data folder to be opened. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  const char *file;
  const char *title;
  const char *summary;
} LadleSample;

/* Ends with an empty one. */
extern const LadleSample ladle_samples[];

/* Copies the samples and their data, except those that are there already, and returns @name. */
GFile *ladle_samples_unpack (const char *name, GError **error);
