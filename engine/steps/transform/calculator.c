#include "expression/calculator/calculation.h"
#include "expression/program.h"
#include "kit/options.h"

#define TABLE "calculation"

typedef struct
{
  LadleProgram *program; /* its fields are the input's, and every result, kept or not */
  GArray *kept;          /* the fields of the program that are added to the output */
} State;

#define OPERAND_HELP N_ ("An incoming field or an earlier result, where the calculation takes one.")

static const LadleOption columns[] = {
  { "field_name", LADLE_OPTION_NEW_FIELD, N_ ("New field"), LADLE_HELP_NEW_FIELD },
  { "calc_type", LADLE_OPTION_CHOICE, N_ ("Calculation"),
    N_ ("Arithmetic is done in the type of A, so an Integer A divides without a fraction."),
    .initial = "-", .choices = ladle_calculation_choices },
  { "field_a", LADLE_OPTION_FIELD, N_ ("Field A"),
    N_ ("An incoming field or an earlier result. For a constant, the value itself."),
    .flags = LADLE_OPTION_UNCHECKED | LADLE_OPTION_MAIN },
  { "field_b", LADLE_OPTION_FIELD, N_ ("Field B"), OPERAND_HELP, .flags = LADLE_OPTION_UNCHECKED },
  { "field_c", LADLE_OPTION_FIELD, N_ ("Field C"), OPERAND_HELP,
    .flags = LADLE_OPTION_UNCHECKED | LADLE_OPTION_RARE },
  { "value_type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("The finished result is converted to it. None is the calculation’s usual type."),
    .initial = "None" },
  LADLE_MASK_COLUMN ("conversion_mask"),
  LADLE_SIZE_COLUMNS ("value_length", "value_precision"),
  LADLE_SYMBOL_COLUMNS ("currency_symbol", "decimal_symbol", "grouping_symbol"),
  { "remove", LADLE_OPTION_BOOLEAN, N_ ("Remove"),
    N_ ("Later calculations can use the result, but it does not leave the step.") },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Calculations"),
    N_ ("They run from the top, and each can use the results above it."), .columns = columns },
  { "failIfNoFile", LADLE_OPTION_BOOLEAN, N_ ("Fail if a file is missing"),
    N_ ("For the calculations that read a file, such as a checksum."), .flags = LADLE_OPTION_RARE,
    .initial = "Y" },
  { 0 },
};

static const char *
get_code (const LadleSettings *row)
{
  return ladle_settings_find_choice (row, "calc_type")->code;
}

static LadleField
get_result_field (const LadleSettings *row)
{
  LadleField field = ladle_settings_get_field (row);

  if (field.type == LADLE_VALUE_NONE)
    field.type = ladle_calculation_get_default_type (get_code (row));
  return field;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, TABLE, i);

      if (ladle_settings_get_string (row, "field_name") != NULL
          && !ladle_settings_get_boolean (row, "remove"))
        ladle_schema_add (fields, get_result_field (row));
    }
}

/* The fields that a calculation can name. Its own and those after it are still null. */
static LadleSchema *
list_all_fields (const LadleSettings *settings, const LadleSchema *input)
{
  LadleSchema *fields = ladle_schema_copy (input);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);

      if (ladle_settings_get_string (row, "field_name") != NULL)
        ladle_schema_add (fields, get_result_field (row));
    }
  return fields;
}

static LadleExpression *
compile (const LadleSettings *row, const LadleSchema *fields, const LadleCalculatorOptions *shared,
         GError **error)
{
  LadleCalculation calculation = {
    .code = get_code (row),
    .arguments = { ladle_settings_get_string (row, "field_a"),
                   ladle_settings_get_string (row, "field_b"),
                   ladle_settings_get_string (row, "field_c") },
    .result = get_result_field (row),
  };

  return ladle_calculation_compile (&calculation, fields, shared, error);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autoptr (LadleSchema) fields = list_all_fields (context->settings, context->input);

  if (fields->open || g_hash_table_size (context->inputs) == 0)
    return;
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, TABLE, i);
      g_autoptr (LadleExpression) expression = NULL;
      g_autoptr (GError) error = NULL;

      if (ladle_settings_get_string (row, "field_name") == NULL)
        continue;
      expression = compile (row, fields, &(LadleCalculatorOptions){ 0 }, &error);
      if (expression == NULL)
        ladle_check_report (problems, LADLE_PROBLEM_ERROR, TABLE, (int) i, "%s", error->message);
    }
}

static LadleDivision
read_division (LadleVariables *variables)
{
  static const char *const modes[] = { "UP",      "DOWN",      "CEILING",   "FLOOR",
                                       "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY" };
  g_autofree char *precision = ladle_variables_dup (variables,
                                                    "KETTLE_BIGDECIMAL_DIVISION_PRECISION");
  g_autofree char *mode = ladle_variables_dup (variables,
                                               "KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE");
  gint64 digits = precision != NULL ? g_ascii_strtoll (precision, NULL, 10) : 0;
  LadleDivision division = { .precision = (int) CLAMP (digits, 0, LADLE_BIG_NUMBER_MAX_EXPONENT),
                             .rounding = LADLE_ROUND_HALF_EVEN };

  for (guint i = 0; i < G_N_ELEMENTS (modes); i++)
    if (g_strcmp0 (mode, modes[i]) == 0)
      division.rounding = i;
  return division;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (LadleSchema) fields = list_all_fields (settings, ladle_step_get_input_fields (step));
  guint field = ladle_step_get_input_fields (step)->n_fields;
  LadleCalculatorOptions shared = {
    .division = read_division (ladle_step_get_variables (step)),
    .needs_files = ladle_settings_get_boolean (settings, "failIfNoFile"),
  };

  self->program = ladle_step_keep (
      step, ladle_program_new (fields->n_fields, ladle_step_get_cancellable (step)),
      ladle_program_free);
  self->kept = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, TABLE, i);
      LadleExpression *expression;

      if (ladle_settings_get_string (row, "field_name") == NULL)
        continue;
      expression = compile (row, fields, &shared, error);
      if (expression == NULL)
        return FALSE;
      ladle_expression_set_variables (expression, ladle_step_get_variables (step));
      ladle_program_add (self->program, expression, field);
      if (!ladle_settings_get_boolean (row, "remove"))
        g_array_append_val (self->kept, field);
      field++;
    }
  return TRUE;
}

/* Emits the first @n_rows of the program's run, which began at @start. */
static gboolean
emit_results (LadleStep *step, LadleBatch *batch, guint start, guint n_rows, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) part = ladle_batch_slice (batch, start, n_rows);
  g_autoptr (LadleBatch) output = ladle_batch_extend (part, ladle_step_get_output_fields (step));

  for (guint i = 0; i < self->kept->len; i++)
    output->columns[batch->schema->n_fields + i] = ladle_column_ref (
        ladle_program_get_column (self->program, g_array_index (self->kept, guint, i)));
  return ladle_step_emit (step, output, error);
}

/* The step has no error hop, so the first row that fails ends it. The rows before it go on. */
static gboolean
fail_at (LadleStep *step, LadleBatch *batch, guint start, guint n_sound, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleRejection rejection = { 0 };
  g_autoptr (GError) failure = ladle_program_dup_failure (self->program, n_sound, &rejection.field);
  g_autoptr (GError) unheeded = NULL;

  rejection.description = failure->message;
  if (ladle_step_reject (step, batch, start + n_sound, &rejection, error))
    g_assert_not_reached ();
  emit_results (step, batch, start, n_sound, &unheeded);
  return FALSE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint start = 0;

  while (start < batch->n_rows)
    {
      guint n_rows = ladle_program_run (self->program, batch, start, batch->n_rows);
      guint n_sound = ladle_program_count_sound_rows (self->program);

      if (n_sound < n_rows)
        return fail_at (step, batch, start, n_sound, error);
      if (!emit_results (step, batch, start, n_rows, error))
        return FALSE;
      start += n_rows;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_calculator = {
  .id = "Calculator",
  .name = N_ ("Calculator"),
  .chinese_name = "计算器",
  .summary = N_ ("Computes new fields from others."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
};
