/* Batches of one schema, read by the number of a row. A copy shares the rows, for another thread.
 */

#pragma once

#include <gio/gio.h>

#include "base/context.h"
#include "rows/batch.h"

typedef struct
{
  LadleSchema *fields;
  GPtrArray *batches; /* none is empty */
  guint n_rows;
  LadleContext
      *context; /* that it was made in. Its rows are parsed and shown in that, on any thread */

  /*< private >*/
  GArray *starts;
} LadleRowList;

LadleRowList *ladle_row_list_new (const LadleSchema *fields);
LadleRowList *ladle_row_list_copy (const LadleRowList *self);
void ladle_row_list_free (LadleRowList *self);

void ladle_row_list_append (LadleRowList *self, LadleBatch *batch);
/* The batch that holds @row, which becomes its index there. */
LadleBatch *ladle_row_list_locate (const LadleRowList *self, guint *row);
LadleValue ladle_row_list_get (const LadleRowList *self, guint row, guint column);
/* A column's values with lazy text parsed, as far as it can be. They lie in @arena. */
LadleValue *ladle_row_list_parse_column (const LadleRowList *self, guint column, LadleArena *arena);

typedef struct
{
  int column; /* to sort by, or -1 */
  gboolean descending;
  char *query; /* that a cell of each row must hold, in any letter case. It may be NULL */
} LadleArrangement;

/* The numbers of the rows, as guint. It is incomplete if it is cancelled. */
GArray *ladle_row_list_arrange (const LadleRowList *self, const LadleArrangement *arrangement,
                                GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleRowList, ladle_row_list_free)
