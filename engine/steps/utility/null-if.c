#include "base/context.h"
#include "kit/options.h"
#include "value/compare.h"

#define TABLE "fields/field"

typedef struct
{
  guint field;
  LadleValue value;
  LadleComparator *comparator;
} Rule;

typedef struct
{
  Rule *rules;
  guint n_rules;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD, .flags = LADLE_OPTION_REQUIRED },
  { "value", LADLE_OPTION_TEXT, N_ ("Value that stands for null"),
    N_ ("Write it in the field’s format. It must equal the whole value.") },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"), N_ ("List a field again for another such value."),
    .columns = columns, .suggest = ladle_suggest_input_fields },
  { 0 },
};

static gboolean
prepare_rule (LadleStep *step, const LadleSettings *row, Rule *rule, GError **error)
{
  const LadleField *field;
  LadleField constant;

  if (!ladle_schema_require (ladle_step_get_input_fields (step),
                             ladle_settings_get_string (row, "name"), &rule->field, error))
    return FALSE;
  field = &ladle_step_get_input_fields (step)->fields[rule->field];
  constant = ladle_field_make (field->name, field->type);
  constant.format.mask = field->format.mask;
  rule->comparator = ladle_step_keep (step, ladle_comparator_new (field, &constant),
                                      ladle_comparator_free);
  if (field->type == LADLE_VALUE_STRING && ladle_settings_get_string (row, "value") == NULL
      && ladle_context_get ()->properties.empty_string_differs_from_null)
    {
      rule->value = ladle_value_string ("");
      return TRUE;
    }
  return ladle_value_parse (&constant, ladle_settings_get_string (row, "value"),
                            ladle_step_get_arena (step), &rule->value, error);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->n_rules = ladle_settings_get_n_rows (ladle_step_get_settings (step), TABLE);
  self->rules = ladle_step_new_array (step, Rule, self->n_rules);
  for (guint i = 0; i < self->n_rules; i++)
    if (!prepare_rule (step, ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i),
                       &self->rules[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  int order;

  for (const Rule *rule = self->rules; rule < self->rules + self->n_rules; rule++)
    {
      if (!ladle_comparator_compare (rule->comparator, ladle_row_peek (row, rule->field),
                                     rule->value, &order, error))
        return FALSE;
      if (order == 0)
        ladle_row_set (row, rule->field, LADLE_NULL);
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_null_if = {
  .id = "NullIf",
  .name = N_ ("Null if"),
  .chinese_name = "设置值为NULL",
  .summary = N_ ("Makes a field null where it has a given value."),
  .category = LADLE_CATEGORY_UTILITY,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};
