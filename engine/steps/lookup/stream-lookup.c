#include "algorithms/key-table.h"
#include "expression/calculator/text-edit.h"
#include "kit/cells.h"
#include "kit/options.h"
#include "value/big-number.h"

#define KEYS "lookup/key"
#define VALUES "lookup/value"

/* A column of one input, converted. */
typedef struct
{
  guint index;
  LadleConverter *converter;
  const LadleField *compared_as; /* of a key that need not be identical, or NULL */
  LadleColumn *values;
} Column;

typedef struct
{
  guint n_keys;
  guint n_values;
  Column *lookup; /* its keys, and then its values */
  Column *main;
  LadleValue *key;
  LadleKeyTable *keys;
  GArray *rows; /* the defaults, and then the values for each key */
} State;

/* Pairs the fields that both inputs have. If there are none, it lists the main input's alone. */
static gboolean
suggest_keys (const LadleFieldsContext *context, LadleSettings *settings, const LadleOption *table,
              GError **error)
{
  const LadleSchema *lookup = ladle_fields_context_get_info (context, "from");
  gboolean has_pair = FALSE;

  for (guint i = 0; lookup != NULL && i < context->input->n_fields; i++)
    {
      const char *name = context->input->fields[i].name;
      int partner = ladle_schema_find (lookup, name);
      LadleSettings *row;

      has_pair |= partner >= 0;
      if (partner < 0 || ladle_settings_lists (settings, KEYS, "name", name))
        continue;
      row = ladle_settings_insert_row (settings, KEYS, -1);
      ladle_settings_set_string (row, "name", name);
      ladle_settings_set_string (row, "field", lookup->fields[partner].name);
    }
  return has_pair || ladle_suggest_input_fields (context, settings, table, error);
}

/* The main rows already have the keys. */
static gboolean
suggest_values (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  const LadleSchema *lookup = ladle_fields_context_get_info (context, "from");

  for (guint i = 0; lookup != NULL && i < lookup->n_fields; i++)
    {
      const LadleField *field = &lookup->fields[i];

      if (!ladle_settings_lists (settings, KEYS, "field", field->name)
          && !ladle_settings_lists (settings, VALUES, "name", field->name))
        ladle_settings_set_field (ladle_settings_insert_row (settings, table->path, -1), field);
    }
  return TRUE;
}

static const LadleOption key_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"),
    N_ ("A field of the main rows. It is converted to the lookup field’s type."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_MAIN },
  { "field", LADLE_OPTION_FIELD, N_ ("Lookup field"),
    N_ ("The field of the lookup step that it must equal. Upper and lower case differ."),
    .related = "from", .flags = LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption value_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Lookup field"),
    N_ ("The field of the lookup step whose value is fetched."), .related = "from",
    .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_NEW_FIELD, N_ ("New name"), LADLE_HELP_RENAME },
  { "default", LADLE_OPTION_TEXT, NC_ ("value", "Default"),
    N_ ("For rows that match nothing. A null that is found stays null.") },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("It counts only while the lookup step’s fields are unknown."), .flags = LADLE_OPTION_RARE,
    .initial = "String" },
  { 0 },
};

static const LadleOption options[] = {
  { "from", LADLE_OPTION_INFO_STEP, N_ ("Lookup step"),
    N_ ("All its rows are read into memory first. They need not be sorted."),
    .flags = LADLE_OPTION_REQUIRED },
  { KEYS, LADLE_OPTION_TABLE, NC_ ("to look up", "Keys"),
    N_ ("All must be equal. If several lookup rows match, the last one counts."),
    .flags = LADLE_OPTION_REQUIRED, .columns = key_columns, .suggest = suggest_keys },
  { VALUES, LADLE_OPTION_TABLE, N_ ("Values to add"), N_ ("Each becomes a field of the main rows."),
    .columns = value_columns, .suggest = suggest_values },
  LADLE_KEPT ("input_sorted", "N"),
  { "preserve_memory", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN, .initial = "Y" },
  { "sorted_list", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN },
  LADLE_KEPT ("integer_pair", "N"),
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const LadleSchema *lookup = ladle_fields_context_get_info (context, "from");
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, VALUES);

  for (guint i = 0; i < rows->len; i++)
    {
      LadleField *field = ladle_schema_add_renamed (
          fields, lookup, ladle_settings_get_string (rows->pdata[i], "name"),
          ladle_settings_get_string (rows->pdata[i], "rename"));

      if ((lookup == NULL || lookup->open)
          && ladle_settings_get_value_type (rows->pdata[i], "type") != LADLE_VALUE_NONE)
        field->type = ladle_settings_get_value_type (rows->pdata[i], "type");
      if (ladle_settings_get_string (rows->pdata[i], "default") != NULL
          || field->type == LADLE_VALUE_BOOLEAN)
        field->lazy = FALSE;
    }
}

/* It is read as Java reads a literal, and is null if that fails. */
static LadleValue
parse_default (const LadleSettings *row, LadleValueType type, LadleArena *arena)
{
  const char *text = ladle_settings_get_string (row, "default");
  LadleField date = ladle_field_make ("", LADLE_VALUE_DATE);
  LadleValue value = ladle_value_string (text);

  date.format = (LadleFormat){ "M/d/yy h:mm a", .lenient_date = TRUE };
  switch (type)
    {
    case LADLE_VALUE_STRING:
      return value;
    case LADLE_VALUE_BOOLEAN:
      return ladle_value_boolean (ladle_names_equal (text, "Y")
                                  || ladle_names_equal (text, "true"));
    case LADLE_VALUE_INTEGER:
      return ladle_settings_get_integer (row, "default", 0)
                     == ladle_settings_get_integer (row, "default", 1)
                 ? ladle_value_integer (ladle_settings_get_integer (row, "default", 0))
                 : LADLE_NULL;
    case LADLE_VALUE_NUMBER:
      return isnan (ladle_settings_get_number (row, "default", NAN))
                 ? LADLE_NULL
                 : ladle_value_number (ladle_settings_get_number (row, "default", 0));
    case LADLE_VALUE_BIGNUMBER:
      return text != NULL && ladle_big_number_parse (value, arena, &value) ? value : LADLE_NULL;
    case LADLE_VALUE_DATE:
      return ladle_value_parse (&date, text, arena, &value, NULL) ? value : LADLE_NULL;
    default:
      return LADLE_NULL;
    }
}

static LadleConverter *
open_converter (const LadleField *field, LadleValueType type)
{
  if (type == field->type)
    return ladle_converter_new_reader (field);
  if (type == LADLE_VALUE_STRING)
    return ladle_converter_new_key_writer (field);
  return ladle_converter_new (field, type);
}

static gboolean
open_column (LadleStep *step, Column *column, const LadleSchema *fields, const char *name,
             const LadleField *wanted, GError **error)
{
  const LadleField *field;

  if (!ladle_schema_require (fields, name, &column->index, error))
    return FALSE;
  field = &fields->fields[column->index];
  wanted = wanted != NULL ? wanted : &(LadleField){ .type = field->type };
  if (!wanted->lazy)
    column->converter = ladle_step_keep (step, open_converter (field, wanted->type),
                                         ladle_converter_free);
  return TRUE;
}

/* The one form of all the values that compare as equal to @value. */
static LadleValue
normalize (const LadleField *field, LadleValue value, LadleArena *arena)
{
  if (ladle_field_is_null (field, value))
    return LADLE_NULL;
  if (value.type == LADLE_VALUE_BIGNUMBER)
    return ladle_big_number_strip_zeros (value, arena);
  if (value.type != LADLE_VALUE_STRING)
    return value;
  value = ladle_text_trim (value, field->format.trim);
  if (field->order.ignore_case)
    value = ladle_text_change_case (value, LADLE_CASE_LOWER, arena);
  return value;
}

static LadleColumn *
normalize_column (const LadleField *field, LadleColumn *source, guint n_rows)
{
  LadleColumn *column = ladle_column_new (n_rows, NULL);

  ladle_arena_hold (column->arena, source->arena);
  for (guint row = 0; row < n_rows; row++)
    column->values[row] = normalize (field, source->values[row], column->arena);
  return column;
}

static gboolean
load_columns (LadleStep *step, Column *columns, guint n_columns, const LadleBatch *batch,
              GError **error)
{
  for (Column *column = columns; column < columns + n_columns; column++)
    {
      LadleColumn *source = batch->columns[column->index];
      g_autoptr (LadleColumn) parsed = NULL;
      guint failed_row;

      if ((parsed = column->converter != NULL ? ladle_column_convert (
                        source, batch->n_rows, column->converter, &failed_row, error)
                                              : ladle_column_ref (source))
          == NULL)
        {
          ladle_step_blame_row (step, failed_row);
          return FALSE;
        }
      g_clear_pointer (&column->values, ladle_column_unref);
      if (column->compared_as != NULL)
        column->values = normalize_column (column->compared_as, parsed, batch->n_rows);
      else
        column->values = g_steal_pointer (&parsed);
    }
  return TRUE;
}

static const LadleValue *
get_key (State *self, const Column *columns, guint row)
{
  for (guint i = 0; i < self->n_keys; i++)
    self->key[i] = columns[i].values->values[row];
  return self->key;
}

static gboolean
open_columns (LadleStep *step, const LadleSchema *lookup, GError **error)
{
  State *self = ladle_step_get_state (step);
  /* Kettle's sorted list compares its keys, where its hash tables need identical ones. */
  gboolean compares = ladle_settings_get_boolean (ladle_step_get_settings (step), "preserve_memory")
                      && ladle_settings_get_boolean (ladle_step_get_settings (step), "sorted_list");

  for (guint i = 0; i < self->n_keys; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), KEYS, i);

      if (!open_column (step, &self->lookup[i], lookup, ladle_settings_get_string (row, "field"),
                        NULL, error)
          || !open_column (
              step, &self->main[i],
              ladle_step_get_input_fields (step)->open ? lookup
                                                       : ladle_step_get_input_fields (step),
              ladle_settings_get_string (row, ladle_step_get_input_fields (step)->open ? "field"
                                                                                       : "name"),
              &(LadleField){ .type = lookup->fields[self->lookup[i].index].type }, error))
        return FALSE;
      if (compares)
        self->main[i].compared_as = self->lookup[i].compared_as =
            &lookup->fields[self->lookup[i].index];
    }
  for (guint i = 0; i < self->n_values; i++)
    if (!open_column (
            step, &self->lookup[self->n_keys + i], lookup,
            ladle_settings_get_string (
                ladle_settings_get_row (ladle_step_get_settings (step), VALUES, i), "name"),
            &ladle_step_get_output_fields (step)
                 ->fields[ladle_step_get_input_fields (step)->n_fields + i],
            error))
      return FALSE;
  return TRUE;
}

static gboolean
read_lookup (LadleStep *step, LadleInput *input, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_input_next_batch (input, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!ladle_step_weigh (step,
                             ladle_key_table_get_memory (self->keys)
                                 + self->rows->len * sizeof (LadleValue)
                                 + ladle_arena_get_size (ladle_step_get_arena (step)),
                             error)
          || !load_columns (step, self->lookup, self->n_keys + self->n_values, batch, error))
        return FALSE;
      for (guint row = 0; row < batch->n_rows; row++)
        {
          guint start = (ladle_key_table_add (self->keys, get_key (self, self->lookup, row)) + 1)
                        * self->n_values;

          g_array_set_size (self->rows, MAX (self->rows->len, start + self->n_values));
          for (guint i = 0; i < self->n_values; i++)
            g_array_index (self->rows, LadleValue, start + i) = ladle_value_copy (
                self->lookup[self->n_keys + i].values->values[row], ladle_step_get_arena (step));
        }
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleInput *input;

  if (!ladle_settings_require (settings, error)
      || !ladle_settings_require_fields (settings, KEYS, error)
      || !ladle_settings_require_fields (settings, VALUES, error))
    return FALSE;
  input = ladle_step_get_input_from (step, ladle_settings_get_string (settings, "from"), error);
  if (input == NULL)
    return FALSE;
  self->n_keys = ladle_settings_get_n_rows (ladle_step_get_settings (step), KEYS);
  self->n_values = ladle_settings_get_n_rows (ladle_step_get_settings (step), VALUES);
  self->lookup = g_new0 (Column, 2 * self->n_keys + self->n_values);
  self->main = self->lookup + self->n_keys + self->n_values;
  self->key = ladle_step_new_array (step, LadleValue, self->n_keys);
  self->keys = ladle_step_keep (step, ladle_key_table_new (self->n_keys), ladle_key_table_free);
  self->rows = ladle_step_keep (step, g_array_sized_new (FALSE, FALSE, sizeof (LadleValue), 1),
                                g_array_unref);
  for (guint i = 0; i < self->n_values; i++)
    {
      LadleValue value = parse_default (
          ladle_settings_get_row (ladle_step_get_settings (step), VALUES, i),
          ladle_step_get_output_fields (step)
              ->fields[ladle_step_get_input_fields (step)->n_fields + i]
              .type,
          ladle_step_get_arena (step));

      g_array_append_val (self->rows, value);
    }
  return ladle_input_get_fields (input)->open
         || (open_columns (step, ladle_input_get_fields (input), error)
             && read_lookup (step, input, error));
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) output = ladle_batch_extend (batch, ladle_step_get_output_fields (step));
  LadleColumn **added = output->columns + batch->schema->n_fields;
  gboolean has_keys = ladle_key_table_get_size (self->keys) > 0;

  for (guint i = 0; i < self->n_values; i++)
    added[i] = ladle_column_new (batch->n_rows, NULL);
  if (has_keys && !load_columns (step, self->main, self->n_keys, batch, error))
    return FALSE;
  for (guint row = 0; row < batch->n_rows; row++)
    {
      gsize number = has_keys
                         ? ladle_key_table_find (self->keys, get_key (self, self->main, row)) + 1
                         : 0;

      for (guint i = 0; i < self->n_values; i++)
        added[i]->values[row] = ladle_value_copy (
            g_array_index (self->rows, LadleValue, number * self->n_values + i), added[i]->arena);
    }
  return ladle_step_emit (step, output, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  for (guint i = 0; i < 2 * self->n_keys + self->n_values; i++)
    g_clear_pointer (&self->lookup[i].values, ladle_column_unref);
  g_free (self->lookup);
}

const LadleDescriptor ladle_step_stream_lookup = {
  .id = "StreamLookup",
  .name = N_ ("Stream lookup"),
  .chinese_name = "流查询",
  .summary = N_ ("Adds values from the matching row of another step, which is held in memory."),
  .category = LADLE_CATEGORY_LOOKUP,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .clear = clear,
};
