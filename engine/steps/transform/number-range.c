#include "kit/options.h"
#include "value/text.h"

#define TABLE "rules/rule"

typedef struct
{
  double lower;
  double upper;
  const char *name;
} Range;

typedef struct
{
  guint index;
  Range *ranges;
  guint n_ranges;
  LadleValue fallback;
  GString *names;
} State;

#define BOUND (LADLE_OPTION_REQUIRED | LADLE_OPTION_STRICT | LADLE_OPTION_FRACTION)
#define LARGEST "1.7976931348623157E308"

static const LadleOption columns[] = {
  { "lower_bound", LADLE_OPTION_TEXT, NC_ ("range", "From"), .flags = BOUND, .initial = "-" LARGEST,
    .missing = "-" LARGEST },
  { "upper_bound", LADLE_OPTION_TEXT, N_ ("Below"), .flags = BOUND, .initial = LARGEST,
    .missing = LARGEST },
  { "value", LADLE_OPTION_TEXT, N_ ("Value") },
  { 0 },
};

static const LadleOption options[] = {
  { "inputField", LADLE_OPTION_FIELD, N_ ("Field"), .flags = LADLE_OPTION_REQUIRED },
  { "outputField", LADLE_OPTION_NEW_FIELD, N_ ("Result field"), .flags = LADLE_OPTION_REQUIRED,
    .initial = "range" },
  { "fallBackValue", LADLE_OPTION_TEXT, N_ ("Value if none matches"), .initial = "unknown" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Ranges"), .columns = columns },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, "outputField", LADLE_VALUE_STRING, 255);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);

  self->n_ranges = rows->len;
  self->ranges = ladle_step_new_array (step, Range, rows->len);
  self->fallback = ladle_value_string (
      ladle_settings_get_string (ladle_step_get_settings (step), "fallBackValue"));
  self->names = ladle_step_new_buffer (step);
  for (guint i = 0; i < rows->len; i++)
    {
      self->ranges[i] = (Range){
        .lower = ladle_settings_get_number (rows->pdata[i], "lower_bound", NAN),
        .upper = ladle_settings_get_number (rows->pdata[i], "upper_bound", NAN),
        .name = ladle_settings_get_string (rows->pdata[i], "value")
      };
      if (isnan (self->ranges[i].lower) || isnan (self->ranges[i].upper))
        return ladle_fail (error, LADLE_ERROR_SETTINGS,
                           _ ("The bounds of range %u must be numbers"), i + 1);
    }
  return ladle_settings_require (ladle_step_get_settings (step), error)
         && ladle_step_find_field (step, "inputField", &self->index, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  GString *names = g_string_truncate (self->names, 0);
  LadleValue value;

  if (!ladle_row_get_as (row, self->index, LADLE_VALUE_NUMBER, &value, error))
    return FALSE;
  for (const Range *range = self->ranges;
       !ladle_value_is_null (value) && range < self->ranges + self->n_ranges; range++)
    if (range->name != NULL && value.number >= range->lower && value.number < range->upper)
      g_string_append (g_string_append (names, names->len > 0 ? "," : ""), range->name);
  ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields,
                 names->len > 0 ? ladle_value_text (names->str, names->len) : self->fallback);
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_number_range = {
  .id = "NumberRange",
  .name = N_ ("Number range"),
  .chinese_name = "数值范围",
  .summary = N_ ("Names the ranges that a number falls in."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "NumberRange001",
};
