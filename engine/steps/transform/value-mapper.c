#include "algorithms/key-table.h"
#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "value/text.h"

#define TABLE "fields/field"

typedef struct
{
  guint source;
  guint target;
  LadleKeyTable *keys;
  LadleValue *texts;    /* for each key. Empty text makes null */
  LadleValue for_empty; /* these two are null if such a value is left alone */
  LadleValue for_others;
  LadleConverter *parser;
} State;

static const LadleOption columns[] = {
  { "source_value", LADLE_OPTION_TEXT, N_ ("Source value"),
    N_ ("It must match the whole value, in the same case. Empty matches null.") },
  { "target_value", LADLE_OPTION_TEXT, N_ ("Target value"),
    N_ ("What it becomes. Empty makes it null.") },
  { 0 },
};

static const LadleOption options[] = {
  { "field_to_use", LADLE_OPTION_FIELD, N_ ("Field"),
    N_ ("The field whose values are looked up below."), .flags = LADLE_OPTION_REQUIRED },
  { "target_field", LADLE_OPTION_NEW_FIELD, N_ ("New field"), LADLE_HELP_IN_PLACE,
    .flags = LADLE_OPTION_BESIDE },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Values"),
    N_ ("Each value may be listed once. If it is listed again, the last row counts."),
    .columns = columns },
  { "non_match_default", LADLE_OPTION_TEXT, N_ ("Value if none matches"),
    N_ ("Empty keeps such a value, or leaves a new field null.") },
  { 0 },
};

static int
measure (const char *text)
{
  return text != NULL ? (int) ladle_text_length (ladle_value_string (text)) : -1;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  int index = ladle_schema_find (fields,
                                 ladle_settings_get_string (context->settings, "field_to_use"));
  int longest = measure (ladle_settings_get_string (context->settings, "non_match_default"));

  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    longest = MAX (longest,
                   measure (ladle_settings_get_string (
                       ladle_settings_get_row (context->settings, TABLE, i), "target_value")));
  if (index >= 0 && ladle_settings_get_string (context->settings, "target_field") == NULL)
    fields->fields[index].lazy = FALSE;
  ladle_schema_add_named (fields, context->settings, "target_field", LADLE_VALUE_STRING, longest);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);
  guint n_empty = 0;
  LadleField plain;

  if (!ladle_step_find_field (step, "field_to_use", &self->source, error))
    return FALSE;
  self->target = ladle_step_get_output_fields (step)->n_fields
                         > ladle_step_get_input_fields (step)->n_fields
                     ? ladle_step_get_input_fields (step)->n_fields
                     : self->source;
  self->keys = ladle_step_keep (step, ladle_key_table_new (1), ladle_key_table_free);
  self->texts = ladle_step_new_array (step, LadleValue, rows->len);
  self->for_others = ladle_value_string (
      ladle_settings_get_string (ladle_step_get_settings (step), "non_match_default"));
  plain = ladle_field_make (ladle_step_get_output_fields (step)->fields[self->target].name,
                            LADLE_VALUE_STRING);
  self->parser = ladle_step_keep (
      step,
      ladle_converter_new (&plain, ladle_step_get_output_fields (step)->fields[self->target].type),
      ladle_converter_free);
  for (guint i = 0; i < rows->len; i++)
    {
      LadleValue key = ladle_value_string (
          ladle_settings_get_string (rows->pdata[i], "source_value"));
      const char *text = ladle_settings_get_string (rows->pdata[i], "target_value");

      if (!ladle_value_is_null (key))
        self->texts[ladle_key_table_add (self->keys, &key)] = ladle_value_string (
            text != NULL ? text : "");
      else if (++n_empty == 1)
        self->for_empty = ladle_value_string (text);
    }
  return n_empty <= 1
         || ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                        _ ("Only one source value may be empty"));
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue value = LADLE_NULL;
  LadleValue text;
  int key;

  if (!ladle_row_get_key_text (row, self->source, &text, error))
    return FALSE;
  key = ladle_key_table_find (self->keys, &text);
  if (key >= 0)
    text = self->texts[key];
  else
    text = ladle_text_is_empty (text) ? self->for_empty : self->for_others;
  if (ladle_value_is_null (text)
          ? self->target == self->source && !ladle_row_get (row, self->source, &value, error)
          : text.length > 0
                && !ladle_converter_convert (self->parser, text, ladle_row_get_scratch (row),
                                             &value, error))
    return FALSE;
  ladle_row_set (row, self->target, value);
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_value_mapper = {
  .id = "ValueMapper",
  .name = N_ ("Value mapper"),
  .chinese_name = "值映射",
  .summary = N_ ("Replaces the values of a field from a table."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};
