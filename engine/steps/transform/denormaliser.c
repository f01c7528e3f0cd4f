#include "algorithms/key-table.h"
#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "kit/rows/key-tracker.h"
#include "kit/suggestions.h"
#include "value/arithmetic.h"
#include "value/compare.h"
#include "value/text.h"

#define GROUP "group/field"
#define TABLE "fields/field"

enum
{
  LAST,
  SUM,
  AVERAGE,
  MINIMUM,
  MAXIMUM,
  COUNT,
  CONCAT
};

typedef struct
{
  guint source;
  guint aggregate;
  LadleConverter *converter;
  int next; /* the next target with the same key, or -1 */
  LadleValue value;
  gint64 count;
  GString *list;
} Target;

typedef struct
{
  LadleKeyTracker *groups;
  guint key_field;
  LadleKeyTable *keys;
  int *first_targets; /* for each key */
  Target *targets;
  guint n_targets;
  GArray *kept;
  LadleValue *values;
  LadleValue *last; /* the kept values of the group's last row so far */
  LadleArena *arena;
  gboolean nulls_are_zero;
  gboolean null_is_least;
} State;

static const LadleChoice aggregates[] = {
  { "-", NC_ ("aggregate", "Last"), LAST },
  { "SUM", N_ ("Sum"), SUM },
  { "AVERAGE", N_ ("Average"), AVERAGE },
  { "MIN", N_ ("Minimum"), MINIMUM },
  { "MAX", N_ ("Maximum"), MAXIMUM },
  { "COUNT_ALL", N_ ("Number of rows"), COUNT },
  { "CONCAT_COMMA", N_ ("List with commas"), CONCAT },
  { 0 },
};

static const LadleOption columns[] = {
  { "target_name", LADLE_OPTION_NEW_FIELD, N_ ("New field"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "field_name", LADLE_OPTION_FIELD, N_ ("Value field"),
    N_ ("The field that holds the value. It is removed."), .flags = LADLE_OPTION_REQUIRED },
  { "key_value", LADLE_OPTION_TEXT, NC_ ("pivot", "Key"),
    N_ ("The value comes from the row whose key field has this text."),
    .flags = LADLE_OPTION_VARIABLES },
  LADLE_TYPE_COLUMN ("target_type"),
  LADLE_MASK_COLUMN ("target_format"),
  LADLE_SIZE_COLUMNS ("target_length", "target_precision"),
  LADLE_SYMBOL_COLUMNS ("target_currency_symbol", "target_decimal_symbol",
                        "target_grouping_symbol"),
  { "target_aggregation_type", LADLE_OPTION_CHOICE, N_ ("Aggregate"),
    N_ ("What to do if several rows of a group have that key."), .initial = "-",
    .choices = aggregates },
  LADLE_KEPT ("target_null_string", NULL),
  { 0 },
};

static const LadleOption options[] = {
  { "key_field", LADLE_OPTION_FIELD, N_ ("Key field"),
    N_ ("Its value says which new field a row fills. It is removed."),
    .flags = LADLE_OPTION_REQUIRED },
  { GROUP, LADLE_OPTION_TABLE, NC_ ("fields", "Group by"),
    N_ ("A group ends when one of these changes, so sort first. With none, all rows are one."),
    .columns = ladle_sorted_key_columns, .suggest = ladle_suggest_input_fields },
  { TABLE, LADLE_OPTION_TABLE, N_ ("New fields"),
    N_ ("One for each key that is wanted. A key that a group lacks gives null."),
    .columns = columns, .suggest = ladle_suggest_remaining_fields },
  { 0 },
};

static gboolean
is_removed (const LadleSettings *settings, const char *name)
{
  return ladle_names_equal (name, ladle_settings_get_string (settings, "key_field"))
         || ladle_settings_lists (settings, TABLE, "field_name", name);
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = fields->n_fields; i-- > 0;)
    if (is_removed (context->settings, fields->fields[i].name))
      ladle_schema_remove (fields, i);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      LadleField field = ladle_settings_get_field (
          ladle_settings_get_row (context->settings, TABLE, i));

      field.type = field.type != LADLE_VALUE_NONE ? field.type : LADLE_VALUE_STRING;
      ladle_schema_add (fields, field);
    }
}

static gboolean
prepare_target (LadleStep *step, guint index, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), TABLE, index);
  const LadleField *field = &ladle_step_get_output_fields (step)->fields[self->kept->len + index];
  Target *target = &self->targets[index];
  LadleValue key = ladle_value_string (ladle_settings_get_string (row, "key_value"));
  guint n_keys = ladle_key_table_get_size (self->keys);
  guint number = ladle_key_table_add (self->keys, &key);
  LadleField source;

  if (!ladle_schema_require (ladle_step_get_input_fields (step),
                             ladle_settings_get_string (row, "field_name"), &target->source, error))
    return FALSE;
  if (target->source == self->key_field)
    return ladle_fail (error, LADLE_ERROR_SETTINGS,
                       _ ("The field “%s” cannot be both the key and a value"),
                       ladle_settings_get_string (row, "field_name"));
  source = ladle_step_get_input_fields (step)->fields[target->source];
  if (source.type == LADLE_VALUE_STRING && ladle_value_type_is_date (field->type)
      && field->format.mask != NULL)
    source.format.mask = field->format.mask;
  target->converter = ladle_step_keep (step, ladle_converter_new (&source, field->type),
                                       ladle_converter_free);
  target->aggregate = ladle_settings_get_choice (row, "target_aggregation_type");
  target->list = ladle_step_new_buffer (step);
  target->next = number < n_keys ? self->first_targets[number] : -1;
  self->first_targets[number] = (int) index;
  if (target->aggregate == CONCAT
          ? field->type != LADLE_VALUE_STRING
          : target->aggregate == AVERAGE && !ladle_value_type_is_numeric (field->type))
    return ladle_fail (error, LADLE_ERROR_SETTINGS,
                       _ ("The type of “%s” does not suit its aggregate"), field->name);
  return TRUE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GArray) group = ladle_settings_find_fields (
      ladle_step_get_settings (step), GROUP, "name", ladle_step_get_input_fields (step), error);

  if (group == NULL || !ladle_step_find_field (step, "key_field", &self->key_field, error))
    return FALSE;
  self->groups = ladle_step_keep (
      step, ladle_key_tracker_new (ladle_step_get_input_fields (step), group, step),
      ladle_key_tracker_free);
  self->n_targets = ladle_settings_get_n_rows (ladle_step_get_settings (step), TABLE);
  self->targets = ladle_step_new_array (step, Target, self->n_targets);
  self->first_targets = ladle_step_new_array (step, int, self->n_targets);
  self->keys = ladle_step_keep (step, ladle_key_table_new (1), ladle_key_table_free);
  self->kept = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  self->arena = ladle_step_keep (step, ladle_arena_new (), ladle_arena_unref);
  self->nulls_are_zero = ladle_variables_get_boolean (ladle_step_get_variables (step),
                                                      "KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO");
  self->null_is_least = ladle_variables_get_boolean (ladle_step_get_variables (step),
                                                     "KETTLE_AGGREGATION_MIN_NULL_IS_VALUED");
  for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
    if (!is_removed (ladle_step_get_settings (step),
                     ladle_step_get_input_fields (step)->fields[i].name))
      g_array_append_val (self->kept, i);
  for (guint i = 0; i < self->n_targets; i++)
    if (!prepare_target (step, i, error))
      return FALSE;
  return TRUE;
}

static gboolean
add_to_sum (State *self, Target *target, LadleValue value, GError **error)
{
  if (ladle_value_is_null (value))
    return TRUE;
  if (target->count++ == 0 && value.type != LADLE_VALUE_STRING)
    target->value = ladle_value_copy (value, self->arena);
  else if (value.type == LADLE_VALUE_STRING)
    {
      ladle_text_append (target->list, value);
      target->value = ladle_value_text (target->list->str, target->list->len);
    }
  else if (ladle_value_type_is_numeric (value.type))
    return ladle_value_calculate (LADLE_ADD, target->value, value, NULL, self->arena,
                                  &target->value, error);
  else
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("Values of the type %s cannot be added"),
                       ladle_value_type_to_name (value.type));
  return TRUE;
}

static gboolean
accumulate (State *self, Target *target, LadleRow *row, GError **error)
{
  gboolean had_value = !ladle_value_is_null (target->value);
  LadleValue value;

  if (target->aggregate == COUNT)
    {
      target->count++;
      return TRUE;
    }
  if (!ladle_converter_convert (target->converter, ladle_row_peek (row, target->source),
                                ladle_row_get_scratch (row), &value, error))
    return FALSE;
  if (target->aggregate == SUM || target->aggregate == AVERAGE)
    return add_to_sum (self, target, value, error);
  if (target->aggregate == CONCAT && (had_value || !ladle_value_is_null (value)))
    {
      ladle_text_append (g_string_append (target->list, had_value ? "," : ""),
                         ladle_value_is_null (value) ? ladle_value_string ("null") : value);
      target->value = ladle_value_text (target->list->str, target->list->len);
    }
  else if (target->aggregate == LAST
           || (target->aggregate == MAXIMUM && ladle_value_compare (value, target->value) > 0)
           || (target->aggregate == MINIMUM
               && (self->null_is_least
                       ? ladle_value_compare (value, target->value) < 0
                       : !ladle_value_is_null (value)
                             && (!had_value || ladle_value_compare (value, target->value) < 0))))
    target->value = ladle_value_copy (value, self->arena);
  return TRUE;
}

static gboolean
get_result (State *self, const Target *target, const LadleField *field, LadleValue *result,
            GError **error)
{
  LadleField counter = ladle_field_make (field->name, LADLE_VALUE_INTEGER);

  *result = target->value;
  if (target->aggregate == COUNT)
    return ladle_value_convert (&counter, ladle_value_integer (target->count), field->type,
                                self->arena, result, error);
  if (target->aggregate == AVERAGE && target->count > 0)
    return ladle_value_calculate (
        LADLE_DIVIDE, target->value,
        ladle_value_from_integer (target->count, field->type, self->arena), NULL, self->arena,
        result, error);
  if (!ladle_value_is_null (*result) || !self->nulls_are_zero)
    return TRUE;
  if (ladle_value_type_is_numeric (field->type))
    *result = ladle_value_from_integer (0, field->type, self->arena);
  else if (field->type == LADLE_VALUE_STRING)
    *result = ladle_value_string ("");
  return TRUE;
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint first = self->kept->len;

  if (self->last == NULL)
    return TRUE;
  memcpy (self->values, self->last, first * sizeof *self->values);
  for (guint i = 0; i < self->n_targets; i++)
    if (!get_result (self, &self->targets[i],
                     &ladle_step_get_output_fields (step)->fields[first + i],
                     &self->values[first + i], error))
      return FALSE;
  if (!ladle_step_emit_values (step, self->values, error))
    return FALSE;
  for (Target *target = self->targets; target < self->targets + self->n_targets; target++)
    {
      target->value = LADLE_NULL;
      target->count = 0;
      g_string_truncate (target->list, 0);
    }
  ladle_arena_reset (self->arena);
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean changed;
  LadleValue key;
  int number;

  if (!ladle_key_tracker_next_row (self->groups, row, &changed, error)
      || (changed && !finish (step, error))
      || !ladle_row_get_key_text (row, self->key_field, &key, error))
    return FALSE;
  for (guint i = 0; i < self->kept->len; i++)
    self->values[i] = ladle_row_peek (row, g_array_index (self->kept, guint, i));
  g_free (self->last);
  self->last = ladle_values_dup (self->values, self->kept->len);
  number = ladle_text_is_empty (key) ? -1 : ladle_key_table_find (self->keys, &key);
  for (int i = number >= 0 ? self->first_targets[number] : -1; i >= 0; i = self->targets[i].next)
    if (!accumulate (self, &self->targets[i], row, error))
      return FALSE;
  return TRUE;
}

static void
clear (gpointer state)
{
  State *self = state;

  g_free (self->last);
}

const LadleDescriptor ladle_step_denormaliser = {
  .id = "Denormaliser",
  .name = N_ ("Row denormaliser"),
  .chinese_name = "列转行",
  .summary = N_ ("Turns the key and value pairs of each group into the fields of one row."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .finish = finish,
  .clear = clear,
};
