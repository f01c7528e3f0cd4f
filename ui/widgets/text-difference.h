#pragma once

#include <glib.h>

/* The least that must be replaced to turn one text into another. */
typedef struct
{
  int start; /* in characters */
  int end;
  const char *inserted; /* in the new text */
  int n_bytes;
} LadleTextDifference;

/* Both must be valid UTF-8. */
LadleTextDifference ladle_text_difference_find (const char *old, const char *new);
