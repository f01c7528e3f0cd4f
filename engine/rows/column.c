#include "rows/column.h"

static LadleColumn *
allocate (guint n_values, LadleArena *arena)
{
  LadleColumn *self = g_malloc (sizeof *self + n_values * sizeof (LadleValue));

  g_atomic_ref_count_init (&self->references);
  self->values = (LadleValue *) (self + 1);
  self->arena = arena != NULL ? ladle_arena_ref (arena) : ladle_arena_new ();
  self->whole = NULL;
  return self;
}

LadleColumn *
ladle_column_new (guint n_values, LadleArena *arena)
{
  return allocate (n_values, arena);
}

LadleColumn *
ladle_column_new_constant (LadleValue value, guint n_values)
{
  LadleColumn *self = allocate (n_values, NULL);

  value = ladle_value_copy (value, self->arena);
  for (guint i = 0; i < n_values; i++)
    self->values[i] = value;
  return self;
}

LadleColumn *
ladle_column_slice (LadleColumn *source, guint start)
{
  LadleColumn *self;

  if (start == 0)
    return ladle_column_ref (source);

  self = allocate (0, source->arena);
  self->values = source->values + start;
  self->whole = ladle_column_ref (source->whole != NULL ? source->whole : source);
  return self;
}

LadleColumn *
ladle_column_take (LadleColumn *source, const guint *rows, guint n_rows)
{
  LadleColumn *self = allocate (n_rows, source->arena);

  for (guint i = 0; i < n_rows; i++)
    self->values[i] = source->values[rows[i]];
  return self;
}

LadleColumn *
ladle_column_ref (LadleColumn *self)
{
  g_atomic_ref_count_inc (&self->references);
  return self;
}

void
ladle_column_unref (LadleColumn *self)
{
  while (self != NULL && g_atomic_ref_count_dec (&self->references))
    {
      LadleColumn *whole = self->whole;

      ladle_arena_unref (self->arena);
      g_free (self);
      self = whole;
    }
}
