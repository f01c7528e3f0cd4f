/* The streams of rows into a step and out of it, among which its dialog lets the user choose. */

#pragma once

#include "run/run.h"

typedef struct
{
  char *label;
  /* Which rows a preview must give. These strings are interned. */
  const char *step;
  LadlePort port;
  const char *target; /* or NULL for all */

  gboolean has_own_fields;     /* so that a preview does not record its rows */
  gboolean is_only_main_input; /* so that it is what the step takes */
} LadleStream;

/* Arrays of LadleStream, with the main one first. There is always an output. */
GArray *ladle_node_list_inputs (const LadleNode *node);
GArray *ladle_node_list_outputs (const LadleNode *node);

gboolean ladle_streams_equal (const LadleStream *a, const LadleStream *b);
