#include "kit/rows/adding.h"
#include "kit/rows/parts.h"
#include "value/text.h"

#define TABLE "fields/field"

typedef struct
{
  LadleValue *values;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "variable", LADLE_OPTION_TEXT, N_ ("Variable"),
    N_ ("Write it as ${NAME}, with any text around it. A bare name is only text."),
    .flags = LADLE_OPTION_VARIABLES },
  LADLE_FORMAT_COLUMNS,
  LADLE_TRIM_COLUMN ("trim_type"),
  { 0 },
};

static gboolean
suggest_parameters (const LadleFieldsContext *context, LadleSettings *settings,
                    const LadleOption *table, GError **error)
{
  g_autoptr (GPtrArray) parameters = ladle_element_find_all (
      ladle_document_get_root (context->graph->document), "info/parameters/parameter");
  g_autoptr (LadleSchema) named = ladle_fields_context_derive (context);

  for (guint i = 0; i < parameters->len; i++)
    {
      const char *name = ladle_element_get_text (parameters->pdata[i], "name");
      g_autofree char *reference = g_strconcat ("${", name, "}", NULL);
      LadleSettings *row;

      if (name == NULL || ladle_schema_find (named, name) >= 0)
        continue;
      row = ladle_settings_insert_row (settings, TABLE, -1);
      ladle_settings_set_string (row, "name", name);
      ladle_settings_set_string (row, "variable", reference);
    }
  return TRUE;
}

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They are added to each row. With no hop into the step, they make one row."),
    .columns = columns, .suggest = suggest_parameters },
  { 0 },
};

static const char *
get_text (const LadleSettings *row)
{
  return ladle_settings_get_string (row, "variable") == NULL
                 && ladle_settings_get_raw (row, "variable") != NULL
             ? ""
             : ladle_settings_get_string (row, "variable");
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);
  int longest = -1;

  for (guint i = 0; i < rows->len; i++)
    if (get_text (rows->pdata[i]) != NULL)
      longest = MAX (longest,
                     (int) ladle_text_length (ladle_value_string (get_text (rows->pdata[i]))));
  for (guint i = 0; i < rows->len; i++)
    {
      LadleField field = ladle_part_get_field (rows->pdata[i]);

      if (field.length < 0)
        field.length = longest;
      ladle_schema_add (fields, field);
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);

  self->values = ladle_step_new_array (step, LadleValue, rows->len);
  for (guint i = 0; i < rows->len; i++)
    if (!ladle_value_parse (&ladle_step_get_output_fields (step)
                                 ->fields[ladle_step_get_input_fields (step)->n_fields + i],
                            get_text (rows->pdata[i]), ladle_step_get_arena (step),
                            &self->values[i], error))
      return FALSE;
  return TRUE;
}

static void
get_values (LadleStep *step, LadleArena *arena, LadleValue *values)
{
  State *self = ladle_step_get_state (step);

  memcpy (
      values, self->values,
      (ladle_step_get_output_fields (step)->n_fields - ladle_step_get_input_fields (step)->n_fields)
          * sizeof *values);
}

static gboolean
run (LadleStep *step, GError **error)
{
  return ladle_step_add_values (step, get_values, error);
}

const LadleDescriptor ladle_step_get_variable = {
  .id = "GetVariable",
  .name = N_ ("Get variables"),
  .chinese_name = "获取变量",
  .summary = N_ ("Puts the values of variables and parameters into fields."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .run = run,
};
