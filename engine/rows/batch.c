#include "rows/batch.h"

#define DEFAULT_ROWS 2048
#define MOST_ROWS 1000000

guint
ladle_batch_get_full_rows (void)
{
  static gsize full_rows;

  if (g_once_init_enter (&full_rows))
    {
      const char *text = g_getenv ("LADLE_BATCH_ROWS");
      guint64 rows;

      if (text == NULL || !g_ascii_string_to_unsigned (text, 10, 1, MOST_ROWS, &rows, NULL))
        rows = DEFAULT_ROWS;
      g_once_init_leave (&full_rows, rows);
    }
  return (guint) full_rows;
}

LadleBatch *
ladle_batch_new (const LadleSchema *schema, guint n_rows)
{
  LadleBatch *self = g_atomic_rc_box_alloc0 (sizeof *self
                                             + schema->n_fields * sizeof (LadleColumn *));

  self->schema = ladle_schema_ref (schema);
  self->n_rows = n_rows;
  return self;
}

LadleBatch *
ladle_batch_new_empty (const LadleSchema *schema)
{
  LadleBatch *self = ladle_batch_new (schema, 0);

  for (guint i = 0; i < schema->n_fields; i++)
    self->columns[i] = ladle_column_new (0, NULL);
  return self;
}

LadleBatch *
ladle_batch_extend (const LadleBatch *source, const LadleSchema *schema)
{
  LadleBatch *self = ladle_batch_new (schema, source->n_rows);

  for (guint i = 0; i < MIN (schema->n_fields, source->schema->n_fields); i++)
    self->columns[i] = ladle_column_ref (source->columns[i]);
  return self;
}

LadleBatch *
ladle_batch_slice (LadleBatch *source, guint start, guint n_rows)
{
  LadleBatch *self;

  if (start == 0 && n_rows == source->n_rows)
    return ladle_batch_ref (source);

  self = ladle_batch_new (source->schema, n_rows);
  for (guint i = 0; i < source->schema->n_fields; i++)
    self->columns[i] = ladle_column_slice (source->columns[i], start);
  return self;
}

LadleBatch *
ladle_batch_take (LadleBatch *source, const guint *rows, guint n_rows)
{
  LadleBatch *self = ladle_batch_new (source->schema, n_rows);

  for (guint i = 0; i < source->schema->n_fields; i++)
    self->columns[i] = ladle_column_take (source->columns[i], rows, n_rows);
  return self;
}

LadleBatch *
ladle_batch_ref (LadleBatch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_batch (gpointer data)
{
  LadleBatch *self = data;

  for (guint i = 0; i < self->schema->n_fields; i++)
    ladle_column_unref (self->columns[i]);
  ladle_schema_unref (self->schema);
}

void
ladle_batch_unref (LadleBatch *self)
{
  g_atomic_rc_box_release_full (self, clear_batch);
}

void
ladle_batch_set_column (LadleBatch *self, guint field, LadleColumn *column)
{
  ladle_column_unref (self->columns[field]);
  self->columns[field] = column;
}

void
ladle_batch_get_row (const LadleBatch *self, guint row, LadleValue *values)
{
  for (guint i = 0; i < self->schema->n_fields; i++)
    values[i] = self->columns[i]->values[row];
}

gsize
ladle_batch_get_size (const LadleBatch *self)
{
  gsize size = sizeof *self;
  const LadleArena *counted[4] = { NULL };

  for (guint i = 0, n_counted = 0; i < self->schema->n_fields; i++)
    {
      const LadleArena *arena = self->columns[i]->arena;
      gboolean shared = FALSE;

      for (guint j = 0; j < G_N_ELEMENTS (counted); j++)
        shared |= counted[j] == arena;
      size += sizeof (LadleColumn) + self->n_rows * sizeof (LadleValue);
      if (!shared && ladle_arena_get_size (arena) > 0)
        {
          size += ladle_arena_get_size (arena);
          counted[n_counted++ % G_N_ELEMENTS (counted)] = arena;
        }
    }
  return size;
}
