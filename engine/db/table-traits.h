/* What a server's catalog says about a table, as far as it decides whether work on many rows at
 * once gives the result of going row by row. What is not known is taken to be in the way. */

#pragma once

#include "db/database.h"

/* Which values a column stores as they are, and which of those it takes for equal. The catalog's
 * queries give these numbers. */
typedef enum
{
  LADLE_COLUMN_OTHER = 0,
  LADLE_COLUMN_WHOLE = 1,      /* whole numbers, which all differ */
  LADLE_COLUMN_EXACT_TEXT = 2, /* texts differ unless only trailing spaces do */
  LADLE_COLUMN_TEXT = 3,       /* plain ASCII and Chinese differ, but for case and such spaces */
  LADLE_COLUMN_DAY = 4,
  LADLE_COLUMN_SECOND = 5, /* a date with a time, to the second at least */
} LadleColumnKind;

typedef struct
{
  const char *name;
  LadleColumnKind kind;
  gboolean is_counted;  /* it draws numbers that no rollback returns */
  gboolean is_computed; /* an update of other columns may change it */
  gboolean is_unique;   /* it may have a part in a unique or exclusion constraint */
  gboolean leads_index;
} LadleColumnTraits;

typedef struct
{
  /* A write stores what it is given, changes no other row of the table, and runs no user's code.
   * A read holds up no other session. */
  gboolean is_plain;
  gboolean cascades_deletes; /* but a delete may, through a foreign key */
  gboolean reads_snapshots;  /* a transaction does not see what others commit meanwhile */
  gboolean limits_time;      /* the server ends statements that take long */
  GArray *columns;           /* of LadleColumnTraits */
} LadleTableTraits;

/* @table is quoted. This cannot fail: a lost connection shows again in the next statement. */
LadleTableTraits *ladle_table_traits_new (LadleDatabase *database, const char *table,
                                          GCancellable *cancellable);
void ladle_table_traits_free (LadleTableTraits *self);

/* NULL unless exactly one column has @name, in any letter case. */
const LadleColumnTraits *ladle_table_traits_find (const LadleTableTraits *self, const char *name);

#define ladle_table_traits_get_column(self, index) \
  (&g_array_index ((self)->columns, LadleColumnTraits, index))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleTableTraits, ladle_table_traits_free)
