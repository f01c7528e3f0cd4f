#include "kit/files/line-format.h"
#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "model/stored-fields.h"
#include "value/text.h"

#define TABLE "fields/field"
/* The decimal places of the default masks. */
#define NUMBER_PLACES 10
#define BIG_NUMBER_PLACES 20
#define NANOSECOND_DIGITS 9

typedef struct
{
  guint index;
  LadleField field;
  LadleConverter *converter;
  LadleValue null_text;
  LadleColumn *texts;
} Column;

struct _LadleLineFormat
{
  LadleValue separator;
  LadleValue enclosure;
  gboolean forced;
  gboolean padded;
  gboolean encloses_when_needed;
  gboolean fast;
  gboolean is_special[256];
  guint n_columns;
  Column columns[];
};

const LadleOption ladle_line_format_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Name"), LADLE_HELP_FIELD },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("Only a reminder: the field is written by the type that it has."), .initial = "String" },
  LADLE_MASK_COLUMN ("format"),
  { "length", LADLE_OPTION_LENGTH, N_ ("Length"),
    N_ ("A String is padded or cut to it. Empty writes the value as it is.") },
  { "precision", LADLE_OPTION_PRECISION, N_ ("Precision"),
    N_ ("Digits after the point, for a number that has a length but no format."),
    .flags = LADLE_OPTION_RARE },
  LADLE_SYMBOL_COLUMNS ("currency", "decimal", "group"),
  LADLE_TRIM_COLUMN ("trim_type"),
  { "nullif", LADLE_OPTION_TEXT, N_ ("Text for null"),
    N_ ("What is written where there is no value, such as NULL."), .flags = LADLE_OPTION_RARE },
  { 0 },
};

/* As many places as the field has, and at least as many optional ones as by default, unless its
 * column can hold no more. */
static char *
dup_number_mask (const LadleField *field)
{
  int n_places = field->type == LADLE_VALUE_NUMBER ? NUMBER_PLACES : BIG_NUMBER_PLACES;
  GString *mask = g_string_new ("0");
  int n_fixed = 1;

  if (field->type == LADLE_VALUE_INTEGER)
    n_places = 0;
  else if (field->stored_as == LADLE_STORED_DECIMAL)
    n_places = n_fixed = field->precision;
  else if (field->precision > 0 && field->precision < field->length)
    n_fixed = field->precision;
  if (n_places > 0)
    g_string_append_c (mask, '.');
  for (int i = 0; i < n_places; i++)
    g_string_append_c (mask, i < n_fixed ? '0' : '#');
  return g_string_free (mask, FALSE);
}

/* NULL where it is not known how exact the values are. */
static char *
dup_date_mask (const LadleField *field)
{
  if (field->stored_as == LADLE_STORED_DAY)
    return g_strdup ("yyyy-MM-dd");
  if (field->stored_as == LADLE_STORED_NOWHERE || field->type != LADLE_VALUE_TIMESTAMP
      || field->length < 0 || field->length > NANOSECOND_DIGITS)
    return NULL;
  return g_strdup_printf ("yyyy-MM-dd HH:mm:ss%.*s", field->length > 0 ? field->length + 1 : 0,
                          ".SSSSSSSSS");
}

/* A mask that someone chose stays, in a step or as the default of all. */
static const char *
choose_mask (const LadleField *field)
{
  const char *usual = ladle_value_type_get_default_mask (field->type);
  g_autofree char *mask = NULL;

  if (usual == NULL || (field->format.mask != NULL && strcmp (field->format.mask, usual) != 0))
    return field->format.mask;
  if (g_str_has_prefix (usual, "####"))
    mask = dup_number_mask (field);
  else if (g_str_has_prefix (usual, "yyyy/MM/dd HH:mm:ss.SSS"))
    mask = dup_date_mask (field);
  return mask != NULL ? g_intern_string (mask) : field->format.mask;
}

gboolean
ladle_suggest_line_fields (const LadleFieldsContext *context, LadleSettings *settings,
                           const LadleOption *table, GError **error)
{
  g_autoptr (LadleSchema) fields = ladle_fields_context_dup_stored_input (context);
  LadleFieldsContext unsized = *context;

  for (guint i = 0; i < fields->n_fields; i++)
    {
      fields->fields[i].format.mask = choose_mask (&fields->fields[i]);
      fields->fields[i].length = fields->fields[i].precision = -1;
    }
  unsized.input = fields;
  return ladle_suggest_input_fields (&unsized, settings, table, error);
}

void
ladle_line_format_derive (const LadleSettings *settings, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      LadleField wanted = ladle_settings_get_field (ladle_settings_get_row (settings, TABLE, i));
      int index = ladle_schema_find (fields, wanted.name);
      LadleField *field;

      if (index < 0)
        continue;
      field = &fields->fields[index];
      field->length = wanted.length;
      field->precision = wanted.precision;
      if (wanted.format.mask != NULL)
        field->format.mask = wanted.format.mask;
      field->format.decimal = wanted.format.decimal;
      field->format.grouping = wanted.format.grouping;
      field->format.currency = wanted.format.currency;
      field->format.trim = wanted.format.trim;
      if (ladle_settings_get_string (settings, "encoding") != NULL)
        field->format.encoding = g_intern_string (ladle_settings_get_string (settings, "encoding"));
      field->padded = TRUE;
    }
}

static LadleConverter *
open_converter (const LadleField *field, const LadleSettings *settings, gboolean takes_bytes)
{
  LadleField encoded = *field;

  if (field->type != LADLE_VALUE_BINARY)
    return ladle_converter_new_writer (field);
  if (takes_bytes)
    return ladle_converter_new_reader (field);
  encoded.format.encoding = g_intern_string (ladle_settings_get_string (settings, "encoding"));
  return ladle_converter_new_writer (&encoded);
}

LadleLineFormat *
ladle_line_format_new (const LadleSettings *settings, const LadleSchema *input,
                       gboolean takes_bytes, GError **error)
{
  g_autoptr (GArray) listed = ladle_settings_find_fields (settings, TABLE, "name", input, error);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (input);
  LadleLineFormat *self;
  guint n_columns;

  if (listed == NULL)
    return NULL;
  n_columns = listed->len > 0 ? listed->len : input->n_fields;
  self = g_malloc0 (sizeof *self + n_columns * sizeof (Column));
  self->n_columns = n_columns;
  self->separator = ladle_value_string (ladle_settings_get_string (settings, "separator"));
  self->enclosure = ladle_value_string (ladle_settings_get_string (settings, "enclosure"));
  self->forced = ladle_settings_get_boolean (settings, "enclosure_forced");
  self->padded = ladle_settings_get_boolean (settings, "file/pad");
  self->encloses_when_needed = !ladle_settings_get_boolean (settings, "enclosure_fix_disabled")
                               && self->enclosure.length > 0;
  self->fast = ladle_settings_get_boolean (settings, "file/fast_dump");
  if (self->separator.length > 0)
    self->is_special[(guchar) *self->separator.bytes] = TRUE;
  if (self->enclosure.length > 0)
    self->is_special[(guchar) *self->enclosure.bytes] = TRUE;

  ladle_line_format_derive (settings, fields);
  for (guint i = 0; i < n_columns; i++)
    {
      Column *column = &self->columns[i];

      column->index = listed->len > 0 ? g_array_index (listed, guint, i) : i;
      column->field = fields->fields[column->index];
      column->converter = open_converter (&column->field, settings, takes_bytes);
      if (listed->len > 0)
        {
          const LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);

          column->field.name = ladle_settings_get_string (row, "name");
          column->null_text = ladle_value_string (ladle_settings_get_string (row, "nullif"));
        }
    }
  return self;
}

void
ladle_line_format_free (LadleLineFormat *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      ladle_converter_free (self->columns[i].converter);
      ladle_column_unref (self->columns[i].texts);
    }
  g_free (self);
}

static inline gboolean
needs_enclosure (const LadleLineFormat *self, LadleValue text)
{
  for (gsize i = 0; self->encloses_when_needed && i < text.length; i++)
    if (self->is_special[(guchar) text.bytes[i]])
      return ladle_text_find (text, self->enclosure, i) >= 0
             || (self->separator.length > 0 && ladle_text_find (text, self->separator, i) >= 0);
  return FALSE;
}

static inline void
append (GString *out, LadleValue text)
{
  if (G_UNLIKELY (out->len + text.length >= out->allocated_len))
    g_string_append_len (out, text.bytes, text.length);
  else if (text.length == 1)
    out->str[out->len++] = *text.bytes;
  else if (text.length > 0)
    out->len = (char *) mempcpy (out->str + out->len, text.bytes, text.length) - out->str;
}

static void
append_enclosed (const LadleLineFormat *self, LadleValue text, GString *out)
{
  gsize start = 0;
  gssize found;

  append (out, self->enclosure);
  while (self->enclosure.length > 0
         && (found = ladle_text_find (text, self->enclosure, start)) >= 0)
    {
      append (out, ladle_value_text (text.bytes + start, found + self->enclosure.length - start));
      append (out, self->enclosure);
      start = found + self->enclosure.length;
    }
  append (out, ladle_value_text (text.bytes + start, text.length - start));
  append (out, self->enclosure);
}

void
ladle_line_format_write_header (LadleLineFormat *self, GString *out)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      const LadleField *field = &self->columns[i].field;
      LadleValue name = ladle_value_string (field->name != NULL ? field->name : "");

      if (i > 0)
        append (out, self->separator);
      if ((self->forced && field->type == LADLE_VALUE_STRING) || needs_enclosure (self, name))
        append_enclosed (self, name, out);
      else
        append (out, name);
    }
}

static gboolean
pads_nulls (const Column *column)
{
  return column->field.padded && column->field.length > 0
         && column->field.length <= LADLE_LONGEST_PADDING && column->null_text.length == 0;
}

static LadleValue
shape (const LadleLineFormat *self, const Column *column, LadleValue value, LadleArena *arena)
{
  const LadleField *field = &column->field;

  if (ladle_value_is_null (value) && (self->fast || !pads_nulls (column)))
    return value;
  if (ladle_value_is_null (value))
    value = ladle_value_string ("");
  if (column->null_text.length > 0 && ladle_field_is_null (field, value))
    return LADLE_NULL;
  if (self->fast)
    return ladle_value_to_java_text (field, value, arena);
  value = ladle_text_trim (value, field->format.trim);
  return field->length >= 0 && field->length <= LADLE_LONGEST_PADDING
             ? ladle_text_fit (value, field->length, arena)
             : value;
}

/* Kettle pads the empty cell of a lazy Integer or Number, but no other null that is not a String.
 */
static LadleColumn *
convert (const Column *column, LadleColumn *source, guint n_rows, LadleFaults *faults)
{
  const LadleField *field = &column->field;
  g_autoptr (LadleColumn)
      texts = ladle_faults_convert (faults, source, column->converter, field->name);
  LadleColumn *padded;
  LadleValue spaces;

  if (!field->lazy || !pads_nulls (column)
      || (field->type != LADLE_VALUE_INTEGER && field->type != LADLE_VALUE_NUMBER))
    return g_steal_pointer (&texts);
  padded = ladle_column_new (n_rows, NULL);
  ladle_arena_hold (padded->arena, texts->arena);
  spaces = ladle_text_fit (ladle_value_string (""), field->length, padded->arena);
  for (guint row = 0; row < n_rows; row++)
    padded->values[row] = ladle_value_is_null (texts->values[row]) ? spaces : texts->values[row];
  return padded;
}

void
ladle_line_format_load (LadleLineFormat *self, const LadleBatch *batch, LadleFaults *faults)
{
  for (Column *column = self->columns; column < self->columns + self->n_columns; column++)
    {
      LadleColumn *source = batch->columns[column->index];
      const LadleField *field = &column->field;

      ladle_column_unref (column->texts);
      if (!self->fast && field->type != LADLE_VALUE_STRING)
        column->texts = convert (column, source, batch->n_rows, faults);
      else if (!self->fast && field->length < 0 && field->format.trim == LADLE_TRIM_NONE
               && column->null_text.length == 0
               && (!field->lazy || field->source.trim == LADLE_TRIM_NONE))
        column->texts = ladle_column_ref (source);
      else
        {
          LadleTrim trim = field->lazy && !self->fast ? field->source.trim : LADLE_TRIM_NONE;

          column->texts = ladle_column_new (batch->n_rows, NULL);
          ladle_arena_hold (column->texts->arena, source->arena);
          for (guint row = 0; row < batch->n_rows; row++)
            column->texts->values[row] = shape (self, column,
                                                trim != LADLE_TRIM_NONE
                                                    ? ladle_text_trim (source->values[row], trim)
                                                    : source->values[row],
                                                column->texts->arena);
        }
    }
}

void
ladle_line_format_write_row (LadleLineFormat *self, guint row, GString *out)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      const Column *column = &self->columns[i];
      LadleValue text = column->texts->values[row];

      if (ladle_value_is_null (text))
        text = column->null_text;
      if (i > 0)
        append (out, self->separator);
      if (column->field.type == LADLE_VALUE_STRING && text.length > 0
          && ((self->forced && !self->padded) || needs_enclosure (self, text)))
        append_enclosed (self, text, out);
      else
        append (out, text);
    }
  out->str[out->len] = '\0';
}
