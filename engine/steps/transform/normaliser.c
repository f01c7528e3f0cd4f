#include "kit/options.h"
#include "value/text.h"

#define TABLE "fields/field"

/* One of the rows that each input row becomes. */
typedef struct
{
  LadleValue label;
  GArray *sources; /* they fill the new fields in order */
} Kind;

typedef struct
{
  GArray *kept;
  Kind *kinds;
  guint n_kinds;
  LadleValue *values;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"),
    N_ ("A field that is turned into a row, such as sales_2024. It is removed.") },
  { "value", LADLE_OPTION_TEXT, N_ ("Type"),
    N_ ("What the type field says in that row, such as 2024."), .flags = LADLE_OPTION_REQUIRED },
  { "norm", LADLE_OPTION_NEW_FIELD, N_ ("New field"),
    N_ ("The field that gets the value, such as sales. List these in one order for each type.") },
  { 0 },
};

static const LadleOption options[] = {
  { "typefield", LADLE_OPTION_NEW_FIELD, N_ ("Field for the type"),
    N_ ("A new String that tells which fields each row was made from."),
    .flags = LADLE_OPTION_REQUIRED, .initial = "typefield" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Each type gives one row. Fields that are not listed are repeated in all."),
    .columns = columns, .suggest = ladle_suggest_input_fields },
  { 0 },
};

/* The first row that has the same text in @column as the row @index. */
static guint
find_first (const GPtrArray *rows, const char *column, guint index)
{
  guint first = 0;

  while (g_strcmp0 (ladle_settings_get_string (rows->pdata[first], column),
                    ladle_settings_get_string (rows->pdata[index], column))
         != 0)
    first++;
  return first;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);
  gsize longest = 0;

  for (guint i = fields->n_fields; i-- > 0;)
    if (ladle_settings_lists (context->settings, TABLE, "name", fields->fields[i].name))
      ladle_schema_remove (fields, i);
  for (guint i = 0; i < rows->len; i++)
    longest = MAX (longest, ladle_text_length (ladle_value_string (
                                ladle_settings_get_string (rows->pdata[i], "value"))));
  ladle_schema_add (fields,
                    ladle_field_make (ladle_settings_get_string (context->settings, "typefield"),
                                      LADLE_VALUE_STRING))
      ->length = (int) longest;
  for (guint i = 0; i < rows->len; i++)
    if (find_first (rows, "norm", i) == i)
      ladle_schema_add_renamed (fields, context->input,
                                ladle_settings_get_string (rows->pdata[i], "name"),
                                ladle_settings_get_string (rows->pdata[i], "norm"))
          ->lazy = FALSE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);
  g_autoptr (GArray) sources = ladle_settings_find_fields (
      ladle_step_get_settings (step), TABLE, "name", ladle_step_get_input_fields (step), error);
  g_autofree Kind **kind_of = g_new (Kind *, rows->len + 1);

  self->kept = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  self->kinds = ladle_step_new_array (step, Kind, rows->len);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
    if (!ladle_settings_lists (ladle_step_get_settings (step), TABLE, "name",
                               ladle_step_get_input_fields (step)->fields[i].name))
      g_array_append_val (self->kept, i);
  for (guint i = 0; sources != NULL && i < rows->len; i++)
    {
      guint first = find_first (rows, "value", i);
      Kind *kind = kind_of[i] = first < i ? kind_of[first] : &self->kinds[self->n_kinds++];

      if (kind->sources == NULL)
        *kind = (Kind){ .label = ladle_value_string (
                            ladle_settings_get_string (rows->pdata[i], "value")),
                        .sources = ladle_step_keep (
                            step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref) };
      if (g_array_append_val (kind->sources, g_array_index (sources, guint, i))->len
          > ladle_step_get_output_fields (step)->n_fields - self->kept->len - 1)
        return ladle_fail (error, LADLE_ERROR_SETTINGS,
                           _ ("The type in row %u has more fields than there are new fields"),
                           i + 1);
    }
  return sources != NULL;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint first = self->kept->len + 1;

  for (guint i = 0; i < self->kept->len; i++)
    self->values[i] = ladle_row_peek (row, g_array_index (self->kept, guint, i));
  for (const Kind *kind = self->kinds; kind < self->kinds + self->n_kinds; kind++)
    {
      self->values[first - 1] = kind->label;
      for (guint i = 0; first + i < ladle_step_get_output_fields (step)->n_fields; i++)
        if (i >= kind->sources->len)
          self->values[first + i] = LADLE_NULL;
        else if (!ladle_row_get_as (row, g_array_index (kind->sources, guint, i),
                                    ladle_step_get_output_fields (step)->fields[first + i].type,
                                    &self->values[first + i], error))
          return FALSE;
      if (!ladle_step_emit_values (step, self->values, error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_normaliser = {
  .id = "Normaliser",
  .name = N_ ("Row normaliser"),
  .chinese_name = "行转列",
  .summary = N_ ("Turns several fields of a row into several rows."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};
