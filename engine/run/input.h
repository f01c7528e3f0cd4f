/* A stream of rows into a step. Read it by batches or by rows, not both. */

#pragma once

#include "run/row.h"

typedef struct _LadleInput LadleInput;

/* From prepare on. */
const LadleSchema *ladle_input_get_fields (LadleInput *self);

/* How many rows can be had without waiting, besides those already taken. */
gint64 ladle_input_count_waiting (LadleInput *self);

/* Whether asking for a batch would not wait. */
gboolean ladle_input_is_ready (LadleInput *self);

/* Waits for rows. @batch is a new reference, never empty, or NULL at the end. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_input_next_batch (LadleInput *self, LadleBatch **batch,
                                                           GError **error);

/* @row, and every value got from it, is valid until the next call. It is NULL at the end. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_input_next_row (LadleInput *self, LadleRow **row,
                                                         GError **error);
