#include "kit/rows/parts.h"
#include "value/text.h"

#define TABLE "fields/field"

typedef struct
{
  LadlePart part;
  LadleValue id;
  gboolean removes_id;
} Target;

typedef struct
{
  guint index;
  LadleValue separator;
  LadleValue enclosure;
  gboolean removes_enclosure;
  Target *targets;
  guint n_targets;
  GArray *texts;
  LadleValue *values;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "id", LADLE_OPTION_TEXT, N_ ("Prefix"),
    N_ ("With one in the first row, parts are found by their prefix and not by position."),
    .flags = LADLE_OPTION_RARE },
  { "idrem", LADLE_OPTION_BOOLEAN, N_ ("Remove the prefix"),
    N_ ("Takes “12” from “id=12”, where the prefix is “id=”."), .flags = LADLE_OPTION_RARE },
  LADLE_PART_COLUMNS,
  { 0 },
};

static const LadleOption options[] = {
  { "splitfield", LADLE_OPTION_FIELD, N_ ("Field to split"),
    N_ ("It must be a String. The new fields take its place."), .flags = LADLE_OPTION_REQUIRED },
  { "delimiter", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = "," },
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), LADLE_HELP_ENCLOSURE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE },
  { TABLE, LADLE_OPTION_TABLE, N_ ("New fields"),
    N_ ("One for each part, from the left. A part that is missing gives null."),
    .flags = LADLE_OPTION_REQUIRED, .columns = columns },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  int index = ladle_schema_find (fields,
                                 ladle_settings_get_string (context->settings, "splitfield"));
  guint first = index >= 0 ? (guint) index : fields->n_fields;
  guint n_parts = ladle_settings_get_n_rows (context->settings, TABLE);

  if (index >= 0)
    ladle_schema_remove (fields, first);
  for (guint i = 0; i < n_parts; i++)
    {
      LadleField part = *ladle_schema_add (
          fields, ladle_part_get_field (ladle_settings_get_row (context->settings, TABLE, i)));

      memmove (&fields->fields[first + i + 1], &fields->fields[first + i],
               (fields->n_fields - 1 - first - i) * sizeof part);
      fields->fields[first + i] = part;
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree char *removes = ladle_variables_dup (ladle_step_get_variables (step),
                                                  "KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE");

  self->separator = ladle_value_string (ladle_settings_get_string (settings, "delimiter"));
  self->enclosure = ladle_value_string (ladle_settings_get_string (settings, "enclosure"));
  self->removes_enclosure = ladle_names_equal (removes, "true");
  self->n_targets = ladle_settings_get_n_rows (settings, TABLE);
  self->targets = ladle_step_new_array (step, Target, self->n_targets);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  self->texts = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (LadleValue)),
                                 g_array_unref);
  for (guint i = 0; i < self->n_targets; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);

      self->targets[i] = (Target){ .part = ladle_part_make (step, row),
                                   .id = ladle_value_string (ladle_settings_get_string (row, "id")),
                                   .removes_id = ladle_settings_get_boolean (row, "idrem") };
    }
  return ladle_step_find_string_field (step, settings, "splitfield", &self->index, error);
}

static gboolean
has_odd_enclosures (const State *self, LadleValue text)
{
  gboolean odd = FALSE;

  for (gssize found = 0;
       self->enclosure.length > 0 && (found = ladle_text_find (text, self->enclosure, found)) >= 0;
       found += self->enclosure.length)
    odd = !odd;
  return odd;
}

static LadleValue
unwrap (const State *self, LadleValue part)
{
  guint size = self->enclosure.length;

  if (self->removes_enclosure && size > 0 && part.length >= 2 * size
      && ladle_text_has_prefix (part, self->enclosure)
      && ladle_text_has_suffix (part, self->enclosure))
    return ladle_value_text (part.bytes + size, part.length - 2 * size);
  return part;
}

/* As in Kettle, a part whose enclosure is never closed is left out. */
static void
split (State *self, LadleValue text)
{
  gboolean enclosed = FALSE;

  g_array_set_size (self->texts, 0);
  for (gsize start = 0, from = 0; !ladle_value_is_null (text) && from <= text.length;)
    {
      gssize found = self->separator.length > 0 ? ladle_text_find (text, self->separator, from)
                                                : -1;
      gsize end = found >= 0 ? (gsize) found : text.length;
      LadleValue part = unwrap (self, ladle_value_text (text.bytes + start, end - start));

      enclosed ^= has_odd_enclosures (self, ladle_value_text (text.bytes + from, end - from));
      from = end + MAX (self->separator.length, 1);
      if (!enclosed)
        {
          g_array_append_val (self->texts, part);
          start = from;
        }
    }
}

static LadleValue
find_part (const State *self, guint number)
{
  const Target *target = &self->targets[number];

  if (self->targets[0].id.length == 0)
    return number < self->texts->len ? g_array_index (self->texts, LadleValue, number) : LADLE_NULL;
  for (guint i = 0; i < self->texts->len; i++)
    {
      LadleValue part = g_array_index (self->texts, LadleValue, i);

      if (target->id.length > 0 && ladle_text_has_prefix (part, target->id))
        return target->removes_id ? ladle_value_text (part.bytes + target->id.length,
                                                      part.length - target->id.length)
                                  : part;
    }
  return LADLE_NULL;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleValue *input = ladle_row_peek_all (row);
  LadleValue *parts = mempcpy (self->values, input, self->index * sizeof *input);
  LadleValue text;

  if (!ladle_row_get_as (row, self->index, LADLE_VALUE_STRING, &text, error))
    return FALSE;
  split (self, text);
  for (guint i = 0; i < self->n_targets; i++)
    {
      text = find_part (self, i);
      if (!ladle_part_parse (&self->targets[i].part, text.length > 0 ? text : LADLE_NULL,
                             ladle_row_get_scratch (row), &parts[i], error))
        return FALSE;
    }
  memcpy (parts + self->n_targets, input + self->index + 1,
          (ladle_step_get_input_fields (step)->n_fields - self->index - 1) * sizeof *input);
  return ladle_step_emit_values (step, self->values, error);
}

const LadleDescriptor ladle_step_field_splitter = {
  .id = "FieldSplitter",
  .name = N_ ("Split fields"),
  .chinese_name = "拆分字段",
  .summary = N_ ("Splits a String at a separator into several fields."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};
