#include "rows/row-list.h"
#include "rows/display.h"
#include "rows/verbatim.h"
#include "value/compare.h"
#include "value/convert.h"
#include "value/text.h"

LadleRowList *
ladle_row_list_new (const LadleSchema *fields)
{
  LadleRowList *self = g_new0 (LadleRowList, 1);

  self->context = ladle_context_ref (ladle_context_get ());
  self->fields = ladle_schema_ref (fields);
  self->batches = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_batch_unref);
  self->starts = g_array_new (FALSE, FALSE, sizeof (guint));
  return self;
}

LadleRowList *
ladle_row_list_copy (const LadleRowList *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  LadleRowList *copy = ladle_row_list_new (self->fields);

  for (guint i = 0; i < self->batches->len; i++)
    ladle_row_list_append (copy, self->batches->pdata[i]);
  return copy;
}

void
ladle_row_list_free (LadleRowList *self)
{
  g_array_unref (self->starts);
  g_ptr_array_unref (self->batches);
  ladle_schema_unref (self->fields);
  ladle_context_unref (self->context);
  g_free (self);
}

void
ladle_row_list_append (LadleRowList *self, LadleBatch *batch)
{
  if (batch->n_rows == 0)
    return;
  g_ptr_array_add (self->batches, ladle_batch_ref (batch));
  g_array_append_val (self->starts, self->n_rows);
  self->n_rows += batch->n_rows;
}

LadleBatch *
ladle_row_list_locate (const LadleRowList *self, guint *row)
{
  guint low = 0;

  for (guint high = self->starts->len; high - low > 1;)
    {
      guint middle = (low + high) / 2;

      *(g_array_index (self->starts, guint, middle) <= *row ? &low : &high) = middle;
    }
  *row -= g_array_index (self->starts, guint, low);
  return self->batches->pdata[low];
}

LadleValue
ladle_row_list_get (const LadleRowList *self, guint row, guint column)
{
  const LadleBatch *batch = ladle_row_list_locate (self, &row);

  return ladle_batch_get (batch, column, row);
}

LadleValue *
ladle_row_list_parse_column (const LadleRowList *self, guint column, LadleArena *arena)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  const LadleField *field = &self->fields->fields[column];
  g_autoptr (LadleConverter) parser = NULL;
  g_autofree LadleValue *values = g_new (LadleValue, self->n_rows + 1);

  if (ladle_field_is_verbatim (field))
    {
      for (guint row = 0; row < self->n_rows; row++)
        values[row] = ladle_row_list_get (self, row, column);
      ladle_verbatim_make_comparable (field, values, self->n_rows, arena);
      return ladle_values_copy (values, self->n_rows, arena);
    }
  parser = ladle_converter_new_reader (field);
  for (guint row = 0; row < self->n_rows; row++)
    if (!ladle_converter_convert (parser, ladle_row_list_get (self, row, column), arena,
                                  &values[row], NULL))
      values[row] = LADLE_NULL;
  return ladle_values_copy (values, self->n_rows, arena);
}

/* @query is folded. */
static gboolean
holds (LadleValue text, LadleValue query)
{
  g_autofree char *folded = NULL;

  if (ladle_text_is_empty (text))
    return FALSE;
  if (!ladle_text_is_ascii (text.bytes, text.length))
    return strstr (folded = g_utf8_casefold (text.bytes, text.length), query.bytes) != NULL;
  for (guint i = 0; i + query.length <= text.length; i++)
    if (g_ascii_tolower (text.bytes[i]) == *query.bytes
        && g_ascii_strncasecmp (text.bytes + i, query.bytes, query.length) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
matches (const LadleRowList *self, LadleDisplay *display, guint row, LadleValue query)
{
  const LadleBatch *batch = ladle_row_list_locate (self, &row);

  for (guint i = 0; i < self->fields->n_fields; i++)
    if (holds (ladle_display_format (display, i, ladle_batch_get (batch, i, row)), query))
      return TRUE;
  return FALSE;
}

typedef struct
{
  const LadleValue *values;
  int sign;
} Order;

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Order *order = user_data;
  int result = ladle_value_compare (order->values[*(const guint *) a],
                                    order->values[*(const guint *) b]);

  return order->sign * CLAMP (result, -1, 1);
}

GArray *
ladle_row_list_arrange (const LadleRowList *self, const LadleArrangement *arrangement,
                        GCancellable *cancellable)
{
  g_autoptr (LadleDisplay) display = ladle_display_new (self->fields, self->context);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autofree char *query = g_utf8_casefold (arrangement->query != NULL ? arrangement->query : "",
                                            -1);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint row = 0; row < self->n_rows && !g_cancellable_is_cancelled (cancellable); row++)
    if (*query == '\0' || matches (self, display, row, ladle_value_string (query)))
      g_array_append_val (rows, row);
  if (arrangement->column >= 0)
    {
      Order order = {
        .values = ladle_row_list_parse_column (self, arrangement->column, arena),
        .sign = arrangement->descending ? -1 : 1,
      };

      g_array_sort_with_data (rows, compare_rows, &order);
    }
  return rows;
}
