/* Splits delimited text into columns of Strings that point into the source's blocks. */

#pragma once

#include "rows/batch.h"
#include "steps/common/text-source.h"

typedef struct
{
  const char *separator;
  const char *enclosure; /* may be NULL */
  /* A line break outside an enclosure belongs to the field, in any field but the last. */
  gboolean breaks_in_fields;
} LadleCsvDialect;

/* Reads up to @n_rows rows, skipping blank lines. Missing and empty fields are null, and surplus
 * ones are dropped. @lines, which may be NULL, gets the line on which each row starts. @batch is
 * NULL at the end. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_csv_read (LadleTextSource *source,
                                                   const LadleCsvDialect *dialect,
                                                   const LadleSchema *fields, guint n_rows,
                                                   gint64 *lines, LadleBatch **batch,
                                                   GCancellable *cancellable, GError **error);

/* Samples a file, and proposes its fields and, where the one given splits nothing, its separator.
 */
LadleSchema *ladle_csv_guess (const char *location, const char *encoding, gboolean has_header,
                              LadleCsvDialect *dialect, GCancellable *cancellable, GError **error);
