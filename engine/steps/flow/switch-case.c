#include "algorithms/key-table.h"
#include "kit/options.h"
#include "value/text.h"

#define TABLE "cases/case"

typedef struct
{
  LadleOutput *output;
  GArray *rows; /* of the batch being processed */
} Target;

typedef struct
{
  guint index;
  LadleField field; /* that values are compared as */
  LadleConverter *converter;
  gboolean contains;
  LadleKeyTable *keys;
  Target *targets;
  guint n_targets;
  /* Arrays of Target: one for each key, and for null and the rest. */
  GPtrArray *cases;
  GPtrArray *null_case;
  GPtrArray *default_case;
} State;

static const LadleOption columns[] = {
  { "value", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("Upper and lower case differ. Empty matches null.") },
  { "target_step", LADLE_OPTION_TARGET_STEP, N_ ("Target of a case"),
    N_ ("The step that gets these rows. It needs a hop from this one."),
    .flags = LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption options[] = {
  { "fieldname", LADLE_OPTION_FIELD, N_ ("Field"), N_ ("Its value decides where each row goes."),
    .flags = LADLE_OPTION_REQUIRED },
  { "case_value_type", LADLE_OPTION_TYPE, N_ ("Type of the cases"),
    N_ ("Both sides are converted to it. None compares them as text."),
    .flags = LADLE_OPTION_BESIDE, .initial = "None" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Cases"),
    N_ ("List a value twice to send its rows to two steps."), .columns = columns },
  { "default_target_step", LADLE_OPTION_TARGET_STEP, N_ ("Default target"),
    N_ ("It gets the rows that match no case. Empty drops them.") },
  { "use_contains", LADLE_OPTION_BOOLEAN, N_ ("A value need only contain the case"),
    N_ ("Compares as text, and takes the first case that occurs anywhere in the value."),
    .flags = LADLE_OPTION_RARE },
  { "case_value_format", LADLE_OPTION_MASK, N_ ("Format"), LADLE_HELP_MASK,
    .flags = LADLE_OPTION_RARE },
  { "case_value_decimal", LADLE_OPTION_DECIMAL, N_ ("Decimal"), LADLE_HELP_DECIMAL,
    .flags = LADLE_OPTION_RARE },
  { "case_value_group", LADLE_OPTION_GROUPING, N_ ("Grouping"), LADLE_HELP_GROUPING,
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_BESIDE },
  { 0 },
};

static gboolean
add_target (LadleStep *step, GPtrArray *targets, const char *name, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleOutput *output = ladle_step_get_target (step, name, error);
  Target *target = self->targets;

  if (output == NULL)
    return FALSE;
  while (target->output != NULL && target->output != output)
    target++;
  if (target->output == NULL)
    self->targets[self->n_targets++] = (Target){
      .output = output,
      .rows = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref)
    };
  if (!g_ptr_array_find (targets, target, NULL))
    g_ptr_array_add (targets, target);
  return TRUE;
}

static gboolean
add_case (LadleStep *step, const LadleSettings *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue value;
  guint key;

  if (!ladle_value_parse (&self->field, ladle_settings_get_string (row, "value"),
                          ladle_step_get_arena (step), &value, error))
    return FALSE;
  if (ladle_field_is_null (&self->field, value))
    return add_target (step, self->null_case, ladle_settings_get_string (row, "target_step"),
                       error);
  if ((key = ladle_key_table_add (self->keys, &value)) == self->cases->len)
    g_ptr_array_add (self->cases, g_ptr_array_new ());
  return add_target (step, self->cases->pdata[key], ladle_settings_get_string (row, "target_step"),
                     error);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleNode *other = ladle_graph_find_node (
      ladle_step_get_graph (step), ladle_settings_get_string (settings, "default_target_step"));
  const LadleHop *hop = other != NULL ? ladle_node_find_hop_to (ladle_step_get_node (step), other)
                                      : NULL;

  if (!ladle_step_find_field (step, "fieldname", &self->index, error))
    return FALSE;
  self->field = ladle_settings_get_field (settings);
  self->contains = ladle_settings_get_boolean (settings, "use_contains");
  if (self->field.type == LADLE_VALUE_NONE || self->contains)
    self->field.type = LADLE_VALUE_STRING;
  self->converter = ladle_step_keep (
      step,
      ladle_converter_new (&ladle_step_get_input_fields (step)->fields[self->index],
                           self->field.type),
      ladle_converter_free);
  self->keys = ladle_step_keep (step, ladle_key_table_new (1), ladle_key_table_free);
  self->targets = ladle_step_new_array (step, Target,
                                        ladle_settings_get_n_rows (settings, TABLE) + 1);
  self->cases = ladle_step_keep (
      step, g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref), g_ptr_array_unref);
  self->null_case = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  self->default_case = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    if (!add_case (step, ladle_settings_get_row (settings, TABLE, i), error))
      return FALSE;
  return hop == NULL || !hop->enabled || add_target (step, self->default_case, other->name, error);
}

static const GPtrArray *
find_case (const State *self, LadleValue value)
{
  int key;

  if (ladle_field_is_null (&self->field, value))
    return self->null_case->len > 0 ? self->null_case : self->default_case;
  for (guint i = 0; self->contains && i < self->cases->len; i++)
    if (ladle_text_find (value, *ladle_key_table_get_key (self->keys, i), 0) >= 0)
      return self->cases->pdata[i];
  key = ladle_key_table_find (self->keys, &value);
  return key >= 0 ? self->cases->pdata[key] : self->default_case;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleColumn) values = ladle_column_new (batch->n_rows, NULL);
  g_autoptr (GError) failure = NULL;
  guint n_rows = ladle_converter_convert_many (self->converter, batch->columns[self->index]->values,
                                               batch->n_rows, values->arena, values->values,
                                               &failure);

  for (guint row = 0; row < n_rows; row++)
    {
      const GPtrArray *targets = find_case (self, values->values[row]);

      for (guint i = 0; i < targets->len; i++)
        g_array_append_val (((Target *) targets->pdata[i])->rows, row);
    }
  for (Target *target = self->targets; target->output != NULL; target++)
    {
      g_autoptr (LadleBatch)
          part = target->rows->len > 0
                     ? ladle_batch_take (batch, (guint *) target->rows->data, target->rows->len)
                     : NULL;

      g_array_set_size (target->rows, 0);
      if (part != NULL && !ladle_output_emit (target->output, part, error))
        return FALSE;
    }
  return failure == NULL
         || ladle_step_reject (step, batch, n_rows,
                               &(LadleRejection){ .description = failure->message }, error);
}

const LadleDescriptor ladle_step_switch_case = {
  .id = "SwitchCase",
  .name = N_ ("Switch / case"),
  .chinese_name = "Switch / case",
  .summary = N_ ("Sends each row to the step that is listed for its value."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
};
