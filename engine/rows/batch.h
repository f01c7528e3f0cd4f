/* Rows stored by column. Its maker sets the columns, and after that any thread may read it. */

#pragma once

#include "rows/column.h"
#include "rows/schema.h"

typedef struct
{
  LadleSchema *schema;
  guint n_rows; /* its maker may lower this */
  LadleColumn *columns[];
} LadleBatch;

/* How many rows make a full batch: LADLE_BATCH_ROWS, or 2,048. It never changes a result. */
guint ladle_batch_get_full_rows (void);

/* A batch is also full at this many bytes of text, so that large values do not pile up. */
#define LADLE_BATCH_FULL_BYTES ((gsize) 1024 * 1024)

/* The caller sets each column to a reference, which the batch takes over. */
LadleBatch *ladle_batch_new (const LadleSchema *schema, guint n_rows);
LadleBatch *ladle_batch_new_empty (const LadleSchema *schema);
/* As ladle_batch_new(), starting with the columns of @source, as far as @schema has room. */
LadleBatch *ladle_batch_extend (const LadleBatch *source, const LadleSchema *schema);
/* These two copy no bytes. */
LadleBatch *ladle_batch_slice (LadleBatch *source, guint start, guint n_rows);
LadleBatch *ladle_batch_take (LadleBatch *source, const guint *rows, guint n_rows);

LadleBatch *ladle_batch_ref (LadleBatch *self);
void ladle_batch_unref (LadleBatch *self);

/* Takes over @column, and drops the one that was there. */
void ladle_batch_set_column (LadleBatch *self, guint field, LadleColumn *column);

static inline LadleValue
ladle_batch_get (const LadleBatch *self, guint field, guint row)
{
  return self->columns[field]->values[row];
}

/* Fills @values with one value for each field. */
void ladle_batch_get_row (const LadleBatch *self, guint row, LadleValue *values);

/* About how much memory it keeps alive. */
gsize ladle_batch_get_size (const LadleBatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleBatch, ladle_batch_unref)
