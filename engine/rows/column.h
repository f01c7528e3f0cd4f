/* The values of one field in a batch. Its maker fills it in, and after that it never changes. */

#pragma once

#include "value/value.h"

typedef struct _LadleColumn LadleColumn;

struct _LadleColumn
{
  LadleValue *values;
  LadleArena *arena; /* holds the bytes of every value, and may be shared with other columns */

  /*< private >*/
  gatomicrefcount references;
  LadleColumn *whole; /* of a slice */
};

/* Room for @n_values, not initialised. It takes a reference to @arena, or for NULL makes one. */
LadleColumn *ladle_column_new (guint n_values, LadleArena *arena);
LadleColumn *ladle_column_new_constant (LadleValue value, guint n_values);

/* These two share the bytes of @source. */
LadleColumn *ladle_column_slice (LadleColumn *source, guint start);
LadleColumn *ladle_column_take (LadleColumn *source, const guint *rows, guint n_rows);

LadleColumn *ladle_column_ref (LadleColumn *self);
void ladle_column_unref (LadleColumn *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleColumn, ladle_column_unref)
