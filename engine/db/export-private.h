#pragma once

#include "db/export.h"
#include "formats/spreadsheet/sheet-writer.h"
#include "value/convert.h"
#include "value/date-mask.h"

/* How the values of a step's field are spelt. Either may be NULL. */
typedef struct
{
  LadleConverter *reader;
  LadleDateMask *dates;
} LadleExportColumn;

struct _LadleExport
{
  LadleExportPlan plan; /* it owns what is in this */
  _Atomic gint64 n_rows;

  LadleSchema *fields; /* NULL until it has begun */
  LadleExportColumn *columns;
  LadleValue *values; /* of one row: verbatim, or Booleans */
  LadleArena *arena;  /* for that row */

  LadleLocation *file;
  LadleLocation *partial;
  GOutputStream *stream;
  LadleSheetWriter *sheet; /* in its place */
  GString *out;            /* on its way to the stream */
  GString *row_start;      /* of each INSERT */
};

/* export-formats.c. These write to `out` or to `sheet`. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_export_write_head (LadleExport *self, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_export_write_values (LadleExport *self, GError **error);
void ladle_export_write_tail (LadleExport *self);
