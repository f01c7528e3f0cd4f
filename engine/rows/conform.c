#include "rows/conform.h"

LadleColumn *
ladle_column_convert (LadleColumn *source, guint n_values, LadleConverter *converter,
                      guint *failed_row, GError **error)
{
  g_autoptr (LadleColumn) column = NULL;
  guint n_converted;

  if (ladle_converter_keeps_values (converter))
    return ladle_column_ref (source);

  column = ladle_column_new (n_values, NULL);
  if (ladle_converter_borrows (converter))
    ladle_arena_hold (column->arena, source->arena);
  n_converted = ladle_converter_convert_many (converter, source->values, n_values, column->arena,
                                              column->values, error);
  if (n_converted == n_values)
    return g_steal_pointer (&column);
  if (failed_row != NULL)
    *failed_row = n_converted;
  return NULL;
}

static gboolean
is_stored_alike (const LadleField *a, const LadleField *b)
{
  return a->lazy == b->lazy
         && (!a->lazy
             || memcmp (&a->source, &b->source, G_STRUCT_OFFSET (LadleFormat, lenient_number))
                    == 0);
}

void
ladle_schema_reconcile (LadleSchema *self, const LadleSchema *other)
{
  for (guint i = 0; i < MIN (self->n_fields, other->n_fields); i++)
    if (!is_stored_alike (&self->fields[i], &other->fields[i]))
      ladle_field_end_laziness (&self->fields[i]);
}

LadleBatch *
ladle_batch_conform (LadleBatch *batch, const LadleSchema *fields, guint *failed_row,
                     GError **error)
{
  g_autoptr (LadleBatch) result = NULL;

  if (batch->schema == fields)
    return ladle_batch_ref (batch);

  result = ladle_batch_extend (batch, fields);
  for (guint i = 0; i < MIN (fields->n_fields, batch->schema->n_fields); i++)
    {
      const LadleField *field = &batch->schema->fields[i];
      g_autoptr (LadleConverter) converter = NULL;
      LadleColumn *column;

      if (!field->lazy || fields->fields[i].lazy)
        continue;
      converter = ladle_converter_new_reader (field);
      column = ladle_column_convert (batch->columns[i], batch->n_rows, converter, failed_row,
                                     error);
      if (column == NULL)
        return NULL;
      ladle_batch_set_column (result, i, column);
    }
  return g_steal_pointer (&result);
}

gboolean
ladle_batch_cast (LadleBatch **batch, const LadleSchema *fields, GError **error)
{
  g_autoptr (LadleBatch) source = g_steal_pointer (batch);

  if (source->schema->n_fields != fields->n_fields)
    return ladle_schema_match (fields, source->schema, error);
  *batch = ladle_batch_extend (source, fields);
  for (guint i = 0; i < fields->n_fields; i++)
    {
      g_autoptr (LadleConverter) converter = NULL;
      LadleColumn *column;

      if (source->schema->fields[i].type == fields->fields[i].type)
        continue;
      converter = ladle_converter_new (&source->schema->fields[i], fields->fields[i].type);
      if ((column = ladle_column_convert (source->columns[i], source->n_rows, converter, NULL,
                                          error))
          == NULL)
        return FALSE;
      ladle_batch_set_column (*batch, i, column);
    }
  return TRUE;
}
