/* The readers that Ladle has of its own, each fed any bytes. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  void (*feed) (const char *bytes, gsize size);
} FuzzTarget;

/* It ends with an empty one. */
extern const FuzzTarget fuzz_targets[];
