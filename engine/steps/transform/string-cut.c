#include "steps/transform/string-rules.h"
#include "value/text.h"

typedef struct
{
  gint64 from;
  gint64 to;
} Cut;

typedef struct
{
  LadleStringRule *rules;
  Cut *cuts;
  guint n_rules;
} State;

static const LadleOption columns[] = {
  LADLE_STRING_RULE_COLUMNS,
  { "cut_from", LADLE_OPTION_INTEGER, NC_ ("position", "From"),
    N_ ("0 is the start. Negative positions count from the end."),
    .flags = LADLE_OPTION_VARIABLES },
  { "cut_to", LADLE_OPTION_INTEGER, N_ ("Up to"),
    N_ ("The first position that is left out: from 0 up to 3 gives three characters."),
    .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  { LADLE_STRING_RULES, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("For the last three characters, cut from 0 up to -3."), .columns = columns,
    .suggest = ladle_suggest_string_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_string_rules_derive (context->settings, fields, 100);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->n_rules = ladle_settings_get_n_rows (ladle_step_get_settings (step), LADLE_STRING_RULES);
  self->cuts = ladle_step_new_array (step, Cut, self->n_rules);
  for (guint i = 0; i < self->n_rules; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step),
                                                         LADLE_STRING_RULES, i);

      self->cuts[i] = (Cut){ .from = ladle_settings_get_integer (row, "cut_from", 0),
                             .to = ladle_settings_get_integer (row, "cut_to", 0) };
    }
  return (self->rules = ladle_string_rules_new (step, error)) != NULL;
}

/* Negative positions run backwards, so there `to` is the smaller. Mixed signs cut nothing. */
static LadleValue
cut (Cut place, LadleValue text)
{
  gint64 length = (gint64) ladle_text_length (text);

  if (place.from >= 0 && place.to >= 0)
    {
      if (place.from > length || place.to < place.from)
        return LADLE_NULL;
      return place.to > 0 ? ladle_text_slice (text, place.from, place.to) : text;
    }
  if (place.from > 0 || place.to >= 0)
    return text;
  if (place.from < -length || place.from < place.to)
    return LADLE_NULL;
  return ladle_text_slice (text, MAX (length + place.to, 0), length + place.from);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue text;

  for (guint i = 0; i < self->n_rules; i++)
    {
      if (!ladle_row_get_as (row, self->rules[i].source, LADLE_VALUE_STRING, &text, error))
        return FALSE;
      ladle_row_set (row, self->rules[i].target,
                     ladle_text_is_empty (text) ? text : cut (self->cuts[i], text));
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_string_cut = {
  .id = "StringCut",
  .name = N_ ("Strings cut"),
  .chinese_name = "剪切字符串",
  .summary = N_ ("Takes part of a String, by position."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "StringCut001",
};
