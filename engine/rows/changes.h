/* What a step does to its rows, column by column. Fields are paired by name. */

#pragma once

#include "rows/row-list.h"

typedef enum
{
  LADLE_COLUMN_KEPT,
  LADLE_COLUMN_NEW,
  LADLE_COLUMN_CHANGED, /* in its type, size or mask, or in a value */
} LadleColumnChange;

typedef struct
{
  guint n_columns;
  LadleColumnChange *columns; /* for each field that comes out */
  GPtrArray *removed;         /* the interned names of those that only go in */

  /*< private >*/
  guint n_rows;
  guint8 *cells;
} LadleChanges;

/* As far as the fields tell. */
LadleChanges *ladle_changes_new (const LadleSchema *before, const LadleSchema *after);
LadleChanges *ladle_changes_copy (const LadleChanges *self);
void ladle_changes_free (LadleChanges *self);

/* These two compare the values as they are shown. The first is for rows that each come of the row
 * in the same place, and marks cells too. */
LadleChanges *ladle_changes_new_for_pairs (const LadleRowList *before, const LadleRowList *after);
/* For rows in any order, where @before has all that went in. A column has changed if it has a value
 * that did not go in. */
LadleChanges *ladle_changes_new_for_sets (const LadleRowList *before, const LadleRowList *after);

gboolean ladle_changes_has_cell (const LadleChanges *self, guint row, guint column);
guint ladle_changes_count (const LadleChanges *self, LadleColumnChange change);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleChanges, ladle_changes_free)
