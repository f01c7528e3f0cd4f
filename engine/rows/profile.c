#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "rows/bars.h"
#include "rows/builder.h"
#include "rows/profile.h"
#include "rows/verbatim.h"
#include "value/compare.h"
#include "value/convert.h"

#define N_BARS 12

static int
compare_values (const void *a, const void *b)
{
  return ladle_value_compare (*(const LadleValue *) a, *(const LadleValue *) b);
}

static double
measure (LadleValue value)
{
  g_autofree char *digits = NULL;

  if (value.type == LADLE_VALUE_NUMBER)
    return value.number;
  if (value.type != LADLE_VALUE_BIGNUMBER)
    return (double) value.integer;
  digits = ladle_value_dup_string (value);
  return g_ascii_strtod (digits, NULL);
}

static void
add_to_range (gint64 *bars, LadleValue value, double least, double greatest, guint count)
{
  double place = (measure (value) - least) / (greatest - least) * N_BARS;

  bars[isfinite (place) ? (guint) CLAMP (place, 0, N_BARS - 1) : 0] += count;
}

static void
add_to_commonest (gint64 *bars, guint count)
{
  for (guint i = 0; i < N_BARS; i++)
    if (count > bars[i])
      {
        memmove (bars + i + 1, bars + i, (N_BARS - 1 - i) * sizeof *bars);
        bars[i] = count;
        return;
      }
}

/* @values are sorted, and none is null. Returns how many are distinct. */
static guint
count_values (const LadleValue *values, guint n_values, gint64 *bars)
{
  guint n_distinct = 0;

  for (guint start = 0, end = 0; start < n_values; start = end, n_distinct++)
    {
      while (end < n_values
             && (end == start || ladle_value_compare (values[start], values[end]) == 0))
        end++;
      if (ladle_value_type_is_numeric (values->type) || ladle_value_type_is_date (values->type))
        add_to_range (bars, values[start], measure (values[0]), measure (values[n_values - 1]),
                      end - start);
      else
        add_to_commonest (bars, end - start);
    }
  return n_distinct;
}

static char *
describe (const LadleField *field, LadleValue value, LadleArena *arena)
{
  if (ladle_field_is_verbatim (field))
    return ladle_value_dup_string (ladle_value_to_plain_text (value, arena));
  return ladle_value_describe (field, value);
}

static void
add_column (LadleBuilder *builder, const LadleRowList *rows, guint column)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue *values = ladle_row_list_parse_column (rows, column, arena);
  LadleField field = rows->fields->fields[column];
  g_autofree char *least = NULL;
  g_autofree char *greatest = NULL;
  g_autofree char *histogram = NULL;
  gint64 bars[N_BARS] = { 0 };
  guint n_values = 0;
  guint n_distinct;

  ladle_field_end_laziness (&field);
  for (guint i = 0; i < rows->n_rows; i++)
    if (!ladle_value_is_null (values[i]))
      values[n_values++] = values[i];
  if (n_values > 0)
    {
      qsort (values, n_values, sizeof *values, compare_values);
      least = describe (&field, values[0], arena);
      greatest = describe (&field, values[n_values - 1], arena);
    }
  n_distinct = count_values (values, n_values, bars);
  histogram = ladle_bars_to_string (bars, N_BARS);
  ladle_builder_append (
      builder, (LadleValue[]){ ladle_value_string (field.name),
                               ladle_value_string (_ (ladle_value_type_to_name (field.type))),
                               ladle_value_integer (rows->n_rows - n_values),
                               ladle_value_integer (n_distinct), ladle_value_string (least),
                               ladle_value_string (greatest), ladle_value_string (histogram) });
}

LadleRowList *
ladle_row_list_profile (const LadleRowList *rows, GCancellable *cancellable)
{
  static const struct
  {
    const char *title;
    LadleValueType type;
  } columns[] = {
    { N_ ("Field"), LADLE_VALUE_STRING },     { N_ ("Type"), LADLE_VALUE_STRING },
    { N_ ("Nulls"), LADLE_VALUE_INTEGER },    { N_ ("Distinct"), LADLE_VALUE_INTEGER },
    { N_ ("Minimum"), LADLE_VALUE_STRING },   { N_ ("Maximum"), LADLE_VALUE_STRING },
    { N_ ("Histogram"), LADLE_VALUE_STRING },
  };
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (rows->context);
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  g_autoptr (LadleBuilder) builder = NULL;
  LadleRowList *profile;

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    ladle_schema_add (fields, ladle_field_make (_ (columns[i].title), columns[i].type));
  builder = ladle_builder_new (fields);
  profile = ladle_row_list_new (fields);
  for (guint i = 0; i < rows->fields->n_fields && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autoptr (LadleBatch) batch = NULL;

      add_column (builder, rows, i);
      ladle_row_list_append (profile, batch = ladle_builder_seal (builder));
    }
  return profile;
}
