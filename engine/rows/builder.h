/* Collects rows into batches, copying their bytes. */

#pragma once

#include "rows/batch.h"

typedef struct _LadleBuilder LadleBuilder;

LadleBuilder *ladle_builder_new (const LadleSchema *schema);
void ladle_builder_free (LadleBuilder *self);

/* @values has one value for each field. */
void ladle_builder_append (LadleBuilder *self, const LadleValue *values);

gboolean ladle_builder_is_full (const LadleBuilder *self);

/* Returns the rows so far, or NULL if there are none, and starts again. */
LadleBatch *ladle_builder_seal (LadleBuilder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleBuilder, ladle_builder_free)
