#include "kit/rows/formulas.h"

#define TABLE "formula"

static const LadleOption columns[] = {
  { "field_name", LADLE_OPTION_NEW_FIELD, N_ ("New field"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "formula_string", LADLE_OPTION_LONG_TEXT, N_ ("Expression"),
    N_ ("A field is [name] in a formula, and its bare name in Java."),
    .flags = LADLE_OPTION_REQUIRED },
  { "value_type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("The type of the result. A field that is replaced keeps its own."), .initial = "String" },
  LADLE_SIZE_COLUMNS ("value_length", "value_precision"),
  { "replace_field", LADLE_OPTION_FIELD, N_ ("Replace value"),
    N_ ("The result goes into this field, and no field is added.") },
  { 0 },
};

const LadleOption ladle_formulas_options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Expressions"),
    N_ ("They run from the top, and each can use the results above it."), .columns = columns },
  { 0 },
};

static LadleLanguage
get_language (const LadleNode *node)
{
  return *(const LadleLanguage *) node->descriptor->variant;
}

/* Returns the index of the field that it sets, or -1. */
static int
add_field (const LadleSettings *row, LadleSchema *fields)
{
  LadleField field = ladle_settings_get_field (row);
  int index = ladle_schema_find (fields, ladle_settings_get_string (row, "replace_field"));

  if (field.type == LADLE_VALUE_NONE)
    field.type = LADLE_VALUE_STRING;
  if (ladle_settings_get_string (row, "replace_field") == NULL && field.name != NULL)
    {
      LadleField *added = ladle_schema_add (fields, ladle_field_make (field.name, field.type));

      index = (int) (added - fields->fields);
    }
  if (index < 0)
    return -1;
  fields->fields[index].length = field.length;
  fields->fields[index].precision = field.precision;
  fields->fields[index].lazy = FALSE;
  return index;
}

void
ladle_formulas_derive (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    add_field (ladle_settings_get_row (context->settings, TABLE, i), fields);
}

/* String is what a new row starts with, so it is most often left by mistake. */
static gboolean
adds_string (const LadleSettings *row)
{
  return ladle_settings_get_value_type (row, "value_type") == LADLE_VALUE_STRING
         && ladle_settings_get_string (row, "field_name") != NULL
         && ladle_settings_get_string (row, "replace_field") == NULL;
}

void
ladle_formulas_check (const LadleFieldsContext *context, LadleCheck *report)
{
  g_autoptr (LadleSchema) fields = ladle_schema_copy (context->input);

  ladle_formulas_derive (context, fields);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, TABLE, i);
      const char *text = ladle_settings_get_string (row, "formula_string");
      g_autoptr (GError) error = NULL;
      g_autoptr (LadleExpression) expression = NULL;

      if (text == NULL)
        continue;
      expression = ladle_expression_new (get_language (context->node), text, fields, &error);
      if (expression == NULL)
        ladle_check_report_error (report, TABLE, (int) i, error);
      else if (ladle_expression_get_flaw (expression) != NULL)
        ladle_check_report_error (report, TABLE, (int) i, ladle_expression_get_flaw (expression));
      else if (get_language (context->node) == LADLE_LANGUAGE_FORMULA && adds_string (row)
               && ladle_formula_computes_number (expression))
        ladle_check_report (
            report, LADLE_PROBLEM_WARNING, TABLE, (int) i,
            _ ("“%s” computes a number, but will sort and compare as text. Set its type to Number"),
            ladle_settings_get_string (row, "field_name"));
    }
}

/* @fields is the input's and those of the rows before this one. Sets @field to the one it sets. */
static LadleExpression *
compile (LadleStep *step, const LadleSettings *row, LadleSchema *fields, guint *field,
         GError **error)
{
  const LadleSchema *output = ladle_step_get_output_fields (step);
  const char *replaced = ladle_settings_get_string (row, "replace_field");
  LadleExpression *expression;

  *field = add_field (row, fields);
  if (!ladle_settings_require (row, error))
    return NULL;
  if (replaced != NULL && !ladle_schema_require (fields, replaced, field, error))
    return NULL;
  expression = ladle_expression_new_for_field (get_language (ladle_step_get_node (step)),
                                               ladle_settings_get_string (row, "formula_string"),
                                               output, &output->fields[*field], error);
  if (expression == NULL)
    {
      g_prefix_error (error, _ ("Field “%s”: "), ladle_settings_get_string (row, "field_name"));
      return NULL;
    }
  ladle_expression_set_variables (expression, ladle_step_get_variables (step));
  return expression;
}

static LadleConverter *
open_lazy_field (const LadleField *field)
{
  return ladle_converter_new (field, field->type);
}

gboolean
ladle_formulas_prepare (LadleStep *step, GError **error)
{
  LadleFormulas *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *input = ladle_step_get_input_fields (step);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (input);
  g_autoptr (GPtrArray)
      expressions = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_expression_free);
  LadleProgram *program = ladle_program_new (ladle_step_get_output_fields (step)->n_fields,
                                             ladle_step_get_cancellable (step));

  self->program = ladle_step_keep (step, program, ladle_program_free);
  self->fields = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      guint field;
      LadleExpression *expression = compile (step, ladle_settings_get_row (settings, TABLE, i),
                                             fields, &field, error);

      if (expression == NULL)
        return FALSE;
      g_ptr_array_add (expressions, expression);
      g_array_append_val (self->fields, field);
      ladle_program_add_parsing (program, expression, input, open_lazy_field);
    }

  /* They come after all the parsing, since one may replace a field that a later one reads. */
  g_ptr_array_set_free_func (expressions, NULL);
  for (guint i = 0; i < expressions->len; i++)
    ladle_program_add (program, expressions->pdata[i], g_array_index (self->fields, guint, i));
  return TRUE;
}

/* The program computes many rows at once. They leave one by one, so that each is sent or rejected
 * in its turn, and takes along only its own bytes and not those of the terms that made it. */
gboolean
ladle_formulas_process (LadleStep *step, LadleRow *row, GError **error)
{
  LadleFormulas *self = ladle_step_get_state (step);
  guint index;
  const LadleBatch *batch = ladle_row_get_batch (row, &index);
  const char *blamed_field;
  GError *failure;

  if (index == 0 || index == self->end)
    {
      self->start = index;
      self->end = index + ladle_program_run (self->program, batch, index, batch->n_rows);
    }
  g_assert (index >= self->start && index < self->end);

  failure = ladle_program_dup_failure (self->program, index - self->start, &blamed_field);
  if (failure != NULL)
    {
      ladle_row_blame_field (row, blamed_field);
      g_propagate_error (error, failure);
      return ladle_error_blame_row (error);
    }
  for (guint i = 0; i < self->fields->len; i++)
    {
      guint field = g_array_index (self->fields, guint, i);

      ladle_row_set (row, field,
                     ladle_program_get_column (self->program, field)->values[index - self->start]);
    }
  return ladle_row_emit (row, error);
}
