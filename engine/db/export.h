/* Writes rows to a file without losing a digit or a byte, in memory that does not grow with them.
 *
 * The file is replaced only by a whole export. One thread writes, and any may ask for the count. */

#pragma once

#include "db/sql/dialect.h"
#include "rows/row-list.h"

typedef enum
{
  LADLE_EXPORT_CSV,
  LADLE_EXPORT_SPREADSHEET_CSV, /* text that would be taken for a formula gets a ' before it */
  LADLE_EXPORT_XLSX,
  LADLE_EXPORT_JSON,
  LADLE_EXPORT_INSERTS,
} LadleExportFormat;

typedef struct
{
  LadleExportFormat format;
  const char *path;
  GCancellable *cancellable;
  /* For INSERT statements. The table is quoted. */
  const LadleDialect *dialect;
  const char *table;
} LadleExportPlan;

typedef struct _LadleExport LadleExport;

/* It touches no file yet. */
LadleExport *ladle_export_new (const LadleExportPlan *plan);
/* Drops what was written, unless it has been finished. */
void ladle_export_free (LadleExport *self);

/* Call one of these at least once, always with the same fields. @batch may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_export_add (LadleExport *self, const LadleSchema *fields,
                                                     LadleBatch *batch, GError **error);
/* @order has the numbers of the rows to write. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_export_add_list (LadleExport *self,
                                                          const LadleRowList *rows,
                                                          const GArray *order, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_export_finish (LadleExport *self, GError **error);

gint64 ladle_export_count_rows (LadleExport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleExport, ladle_export_free)
