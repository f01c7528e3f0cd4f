/* Proposes the separator and the fields of a delimited file from a sample of it. */

#include "formats/csv.h"
#include "value/convert.h"
#include "value/regex.h"
#include "value/text.h"

#define SAMPLE_ROWS 1000
#define MOST_FIELDS 20000

/* Tried in order. A code with leading zeros, or with more digits than a Number keeps, fits none. */
static const struct
{
  const char *pattern;
  LadleValueType type;
  const char *mask;
} shapes[] = {
  { "-?(0|[1-9]\\d{0,9})", LADLE_VALUE_INTEGER, "#" },
  { "(?!-?\\d{11})(?=.{1,17}$)-?(0|[1-9]\\d*)(\\.\\d+)?", LADLE_VALUE_NUMBER, "0.#" },
  { "(?=.{1,20}$)-?(0|[1-9]\\d{0,2}(,\\d{3})*)(\\.\\d+)?", LADLE_VALUE_NUMBER, "#,##0.#" },
  { "(?i)true|false", LADLE_VALUE_BOOLEAN },
  { "\\d{4}-\\d\\d?-\\d\\d?", LADLE_VALUE_DATE, "yyyy-MM-dd" },
  { "\\d{4}/\\d\\d?/\\d\\d?", LADLE_VALUE_DATE, "yyyy/MM/dd" },
  { "\\d{4}年\\d\\d?月\\d\\d?日", LADLE_VALUE_DATE, "yyyy年M月d日" },
  { "\\d\\d?/\\d\\d?/\\d{4}", LADLE_VALUE_DATE, "MM/dd/yyyy" },
  { "\\d\\d?/\\d\\d?/\\d{4}", LADLE_VALUE_DATE, "dd/MM/yyyy" },
  { "\\d\\d?\\.\\d\\d?\\.\\d{4}", LADLE_VALUE_DATE, "dd.MM.yyyy" },
  { "[\\d-]{8,10} \\d\\d?:\\d\\d", LADLE_VALUE_DATE, "yyyy-MM-dd HH:mm" },
  { "[\\d/]{8,10} \\d\\d?:\\d\\d", LADLE_VALUE_DATE, "yyyy/MM/dd HH:mm" },
  { "[\\d-]{8,10} [\\d:]{7,8}", LADLE_VALUE_DATE, "yyyy-MM-dd HH:mm:ss" },
  { "[\\d/]{8,10} [\\d:]{7,8}", LADLE_VALUE_DATE, "yyyy/MM/dd HH:mm:ss" },
  { "[\\d-]{10}T[\\d:]{8}", LADLE_VALUE_DATE, "yyyy-MM-dd'T'HH:mm:ss" },
  { "[\\d-]{10} [\\d:]{8}\\.\\d{3}", LADLE_VALUE_DATE, "yyyy-MM-dd HH:mm:ss.SSS" },
  { "[\\d/]{10} [\\d:]{8}\\.\\d{3}", LADLE_VALUE_DATE, "yyyy/MM/dd HH:mm:ss.SSS" },
};

/* Counts the separators outside enclosures in the first line. */
static guint
count_separators (const LadleTextSource *source, const char *separator, const char *enclosure)
{
  gboolean enclosed = FALSE;
  guint count = 0;

  for (const char *c = source->next; c < source->end && (enclosed || (*c != '\n' && *c != '\r'));
       c++)
    if (enclosure != NULL && *c == *enclosure)
      enclosed = !enclosed;
    else if (!enclosed
             && ladle_text_has_prefix (ladle_value_text (c, source->end - c),
                                       ladle_value_string (separator)))
      count++;
  return count;
}

static guint
choose_separator (const LadleTextSource *source, LadleCsvDialect *dialect)
{
  static const char *const usual[] = { ",", ";", "\t", "|" };
  guint most = dialect->separator != NULL
                   ? count_separators (source, dialect->separator, dialect->enclosure)
                   : 0;
  gboolean is_settled = most > 0;

  if (dialect->separator == NULL)
    dialect->separator = usual[0];
  for (guint i = 0; i < G_N_ELEMENTS (usual) && !is_settled; i++)
    {
      guint count = count_separators (source, usual[i], dialect->enclosure);

      if (count > most)
        dialect->separator = usual[i];
      most = MAX (most, count);
    }
  return MIN (most + 1, MOST_FIELDS);
}

static gboolean
fits (const GArray *values, GRegex *pattern, const LadleField *field)
{
  g_autoptr (LadleConverter) parser = NULL;
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  for (guint i = 0; i < values->len; i++)
    {
      LadleValue text = ladle_text_trim (g_array_index (values, LadleValue, i), LADLE_TRIM_BOTH);
      gboolean matched;

      if (!ladle_regex_match (pattern, text, 0, &matched, NULL, NULL) || !matched)
        return FALSE;
      if (parser == NULL)
        parser = ladle_converter_new_parser (field);
      if (!ladle_converter_convert (parser, text, arena, &text, NULL))
        return FALSE;
    }
  return values->len > 0;
}

static void
set_decimals (LadleField *field, const GArray *values)
{
  g_autoptr (GString) mask = g_string_new (field->format.mask);

  field->precision = 1;
  for (guint i = 0; i < values->len; i++)
    {
      LadleValue text = ladle_text_trim (g_array_index (values, LadleValue, i), LADLE_TRIM_BOTH);
      const char *point = memchr (text.bytes, '.', text.length);

      for (; point != NULL && field->precision < text.bytes + text.length - point - 1;
           field->precision++)
        g_string_append_c (mask, '#');
    }
  field->format.mask = g_intern_string (mask->str);
  field->format.decimal = ".";
  field->format.grouping = ",";
  /* A precision would round, on their way to a database, values that the sample did not show. */
  field->precision = -1;
}

static gpointer
compile_shapes (gpointer unused)
{
  static GRegex *patterns[G_N_ELEMENTS (shapes)];

  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    patterns[i] = ladle_regex_new (shapes[i].pattern, TRUE, NULL);
  return patterns;
}

LadleField
ladle_field_guess (const char *name, const GArray *values)
{
  static GOnce once = G_ONCE_INIT;
  GRegex **patterns = g_once (&once, compile_shapes, NULL);
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  LadleField field = ladle_field_make (name, LADLE_VALUE_STRING);

  for (guint i = 0; i < values->len; i++)
    {
      LadleValue text = g_array_index (values, LadleValue, i);

      if (ladle_text_is_empty (ladle_text_trim (text, LADLE_TRIM_BOTH)))
        continue;
      g_array_append_val (texts, text);
      field.length = MAX (field.length, (int) ladle_text_length (text));
    }
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      LadleField guess = field;

      guess.type = shapes[i].type;
      guess.format = (LadleFormat){ .mask = shapes[i].mask, .trim = LADLE_TRIM_BOTH };
      if (!fits (texts, patterns[i], &guess))
        continue;
      if (guess.type == LADLE_VALUE_DATE)
        guess.length = -1;
      else if (guess.type == LADLE_VALUE_NUMBER)
        set_decimals (&guess, texts);
      return guess;
    }
  return field;
}

static char *
name_column (const GPtrArray *batches, gboolean has_header, guint column)
{
  LadleValue name = has_header && batches->len > 0 ? ladle_text_trim (
                        ladle_batch_get (batches->pdata[0], column, 0), LADLE_TRIM_BOTH)
                                                   : LADLE_NULL;

  return ladle_text_is_empty (name) ? g_strdup_printf ("Field_%03u", column)
                                    : ladle_value_dup_string (name);
}

static LadleSchema *
guess_fields (const GPtrArray *batches, guint n_fields, gboolean has_header)
{
  LadleSchema *fields = ladle_schema_new ();

  for (guint column = 0; column < n_fields; column++)
    {
      g_autofree char *name = name_column (batches, has_header, column);
      g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (LadleValue));

      for (guint i = 0; i < batches->len; i++)
        for (guint row = i == 0 && has_header; row < ((LadleBatch *) batches->pdata[i])->n_rows;
             row++)
          g_array_append_vals (
              values, (LadleValue[]){ ladle_batch_get (batches->pdata[i], column, row) }, 1);
      ladle_schema_add (fields, ladle_field_guess (name, values));
    }
  return fields;
}

LadleSchema *
ladle_csv_guess (LadleTextSource *source, gboolean has_header, LadleCsvDialect *dialect,
                 GCancellable *cancellable, GError **error)
{

  g_autoptr (GPtrArray)
      batches = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_batch_unref);
  g_autoptr (LadleSchema) columns = ladle_schema_new ();
  guint n_fields;

  do
    if (!ladle_text_source_refill (source, cancellable, error))
      return NULL;
  while (!source->at_end && source->end - source->next < 65536);

  n_fields = choose_separator (source, dialect);
  for (guint i = 0; i < n_fields; i++)
    ladle_schema_add (columns, ladle_field_make (NULL, LADLE_VALUE_STRING));
  for (guint n_rows = 0; n_rows < SAMPLE_ROWS;)
    {
      LadleBatch *batch;

      if (!ladle_csv_read (source, dialect, columns, SAMPLE_ROWS - n_rows, NULL, &batch,
                           cancellable, error))
        return NULL;
      if (batch == NULL)
        break;
      n_rows += batch->n_rows;
      g_ptr_array_add (batches, batch);
    }
  return guess_fields (batches, n_fields, has_header);
}
