/* The transformation that copies one table. */

#pragma once

#include "recipes/copy-tables.h"
#include "recipes/draft.h"

/* All of it is borrowed. */
typedef struct
{
  const LadleCopyPlan *plan;
  const LadleCopiedTable *table;
  LadleDatabase *source;
  LadleDatabase *target; /* not connected */
  const LadleSchema *columns;
  const GPtrArray *key; /* of LadleCatalogEntry */
} LadleTableCopy;

/* Adds the steps. It fails if the table does not suit the method. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_table_copy_draw (const LadleTableCopy *self,
                                                          LadleDraft *draft, GError **error);
