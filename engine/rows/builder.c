#include "rows/builder.h"

/* Columns start small, so that a trickle of rows does not pay for full batches. */
#define FIRST_CAPACITY 16

struct _LadleBuilder
{
  LadleSchema *schema;
  LadleBatch *batch; /* NULL until a row comes */
  LadleArena *arena;
  guint capacity;
  guint full_rows;
};

LadleBuilder *
ladle_builder_new (const LadleSchema *schema)
{
  LadleBuilder *self = g_new0 (LadleBuilder, 1);

  self->schema = ladle_schema_ref (schema);
  self->capacity = FIRST_CAPACITY;
  self->full_rows = ladle_batch_get_full_rows ();
  return self;
}

void
ladle_builder_free (LadleBuilder *self)
{
  g_clear_pointer (&self->batch, ladle_batch_unref);
  g_clear_pointer (&self->arena, ladle_arena_unref);
  ladle_schema_unref (self->schema);
  g_free (self);
}

static void
make_room (LadleBuilder *self)
{
  if (self->batch == NULL)
    {
      self->batch = ladle_batch_new (self->schema, 0);
      self->arena = ladle_arena_new ();
    }
  else
    self->capacity *= 2;

  for (guint i = 0; i < self->schema->n_fields; i++)
    {
      LadleColumn *column = ladle_column_new (self->capacity, self->arena);

      if (self->batch->n_rows > 0)
        memcpy (column->values, self->batch->columns[i]->values,
                self->batch->n_rows * sizeof (LadleValue));
      ladle_batch_set_column (self->batch, i, column);
    }
}

void
ladle_builder_append (LadleBuilder *self, const LadleValue *values)
{
  guint row;

  if (G_UNLIKELY (self->batch == NULL || self->batch->n_rows == self->capacity))
    make_room (self);

  row = self->batch->n_rows++;
  for (guint i = 0; i < self->schema->n_fields; i++)
    self->batch->columns[i]->values[row] = ladle_value_copy (values[i], self->arena);
}

gboolean
ladle_builder_is_full (const LadleBuilder *self)
{
  return self->batch != NULL
         && (self->batch->n_rows >= self->full_rows
             || ladle_arena_get_size (self->arena) >= LADLE_BATCH_FULL_BYTES);
}

LadleBatch *
ladle_builder_seal (LadleBuilder *self)
{
  if (self->batch != NULL)
    self->capacity = self->batch->n_rows;
  g_clear_pointer (&self->arena, ladle_arena_unref);
  return g_steal_pointer (&self->batch);
}
