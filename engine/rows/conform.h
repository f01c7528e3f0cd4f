/* Converts whole columns, and brings rows from several sources to one schema. */

#pragma once

#include "rows/batch.h"
#include "value/convert.h"

/* On failure, @failed_row (which may be NULL) is the first value that did not convert. */
LadleColumn *ladle_column_convert (LadleColumn *source, guint n_values, LadleConverter *converter,
                                   guint *failed_row, GError **error);

/* Ends the laziness of each field that @other stores differently, so that it suits rows of both. */
void ladle_schema_reconcile (LadleSchema *self, const LadleSchema *other);

/* @batch under @fields, which match it by position. Lazy text is parsed where they need that. */
LadleBatch *ladle_batch_conform (LadleBatch *batch, const LadleSchema *fields, guint *failed_row,
                                 GError **error);

/* Replaces @batch with one that has the types of @fields, of which there must be as many. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_batch_cast (LadleBatch **batch, const LadleSchema *fields,
                                                     GError **error);
