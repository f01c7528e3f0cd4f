/* Rows stored by column. Its maker sets the columns, and after that any thread may read it. */

#pragma once

#include "rows/column.h"
#include "rows/schema.h"

typedef struct _LadleOrigin LadleOrigin;

typedef struct
{
  LadleSchema *schema;
  guint n_rows; /* its maker may lower this */
  /* Where its rows came from, or NULL. The functions that make one batch of another keep it. */
  LadleOrigin *origin;
  LadleColumn *origin_rows;
  LadleColumn *columns[];
} LadleBatch;

/* Rows as they left a step, which may have an origin of their own. Only a debugger traces them. */
struct _LadleOrigin
{
  LadleBatch *rows;
  const char *step; /* interned */
  gint64 first_number;
};

/* How many rows make a full batch: LADLE_BATCH_ROWS, or 2,048. It never changes a result. */
guint ladle_batch_get_full_rows (void);

/* A batch is also full at this many bytes of text, so that large values do not pile up. */
#define LADLE_BATCH_FULL_BYTES ((gsize) 1024 * 1024)

/* The caller sets each column to a reference, which the batch takes over. */
LadleBatch *ladle_batch_new (const LadleSchema *schema, guint n_rows);
LadleBatch *ladle_batch_new_empty (const LadleSchema *schema);
/* As ladle_batch_new(), for the rows of @source in other fields. */
LadleBatch *ladle_batch_derive (const LadleBatch *source, const LadleSchema *schema);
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

/* The same rows, with @source as their origin. */
LadleBatch *ladle_batch_start_trace (LadleBatch *source, const char *step, gint64 first_number);
/* For its maker: says that its rows came of @rows of @source. */
void ladle_batch_trace (LadleBatch *self, const LadleBatch *source, const guint *rows);
void ladle_batch_end_trace (LadleBatch *self);

static inline guint
ladle_batch_get_origin_row (const LadleBatch *self, guint row)
{
  return (guint) self->origin_rows->values[row].integer;
}

LadleOrigin *ladle_origin_ref (LadleOrigin *self);
void ladle_origin_unref (LadleOrigin *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleBatch, ladle_batch_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleOrigin, ladle_origin_unref)
