#include "kit/rows/constants.h"

#define TABLE "fields/field"

typedef struct
{
  LadleValue *constants;
  gint64 limit;
} State;

static const LadleOption options[] = {
  { "limit", LADLE_OPTION_INTEGER, N_ ("Number of rows"),
    N_ ("How many equal rows to make. One is enough to start a flow."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "10", .when = "!never_ending" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Every row has these values. With none listed, the rows have no fields."),
    .columns = ladle_constant_columns },
  { "never_ending", LADLE_OPTION_BOOLEAN, N_ ("Never stop"),
    N_ ("Makes a row at each interval, until the run is stopped."), .flags = LADLE_OPTION_RARE },
  { "interval_in_ms", LADLE_OPTION_INTEGER, N_ ("Interval in milliseconds"),
    N_ ("The wait after each row. 1000 is a second."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "5000",
    .when = "never_ending" },
  { "row_time_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the time of this row"),
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE, .initial = "now",
    .when = "never_ending" },
  { "last_time_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the time of the row before"),
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE, .initial = "FiveSecondsAgo",
    .when = "never_ending" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  if (ladle_settings_get_boolean (context->settings, "never_ending"))
    {
      ladle_schema_add_named (fields, context->settings, "row_time_field", LADLE_VALUE_DATE, -1);
      ladle_schema_add_named (fields, context->settings, "last_time_field", LADLE_VALUE_DATE, -1);
    }
  ladle_constants_derive (ladle_settings_get_rows (context->settings, TABLE), fields);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  ladle_constants_check (context->settings, TABLE, problems);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (!ladle_settings_get_boolean (settings, "never_ending")
      && !ladle_settings_require_integer (settings, "limit", &self->limit, error))
    return FALSE;
  if (self->limit < 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("The number of rows is negative"));
  self->constants = ladle_constants_parse (ladle_settings_get_rows (settings, TABLE),
                                           ladle_step_get_arena (step), error);
  return self->constants != NULL;
}

static gboolean
generate_for_ever (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  guint n_fields = ladle_step_get_output_fields (step)->n_fields;
  g_autofree LadleValue *values = g_new (LadleValue, n_fields + 1);
  gint64 interval = CLAMP (ladle_settings_get_integer (settings, "interval_in_ms", 0), 0,
                           G_MAXINT32);
  LadleValue before = LADLE_NULL;

  do
    {
      LadleValue now = ladle_value_date (g_get_real_time () / 1000);
      guint n_times = 0;

      if (ladle_settings_get_string (settings, "row_time_field") != NULL)
        values[n_times++] = now;
      if (ladle_settings_get_string (settings, "last_time_field") != NULL)
        values[n_times++] = before;
      memcpy (values + n_times, self->constants, (n_fields - n_times) * sizeof *values);
      before = now;
    }
  while (ladle_step_emit_values (step, values, error)
         && (interval == 0 || ladle_step_sleep (step, interval * 1000, error)));
  return FALSE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) full = NULL;

  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "never_ending"))
    return generate_for_ever (step, error);

  full = ladle_batch_new (ladle_step_get_output_fields (step),
                          MIN (self->limit, ladle_batch_get_full_rows ()));
  for (guint i = 0; i < full->schema->n_fields; i++)
    full->columns[i] = ladle_column_new_constant (self->constants[i], full->n_rows);
  for (gint64 n_left = self->limit; n_left > 0; n_left -= full->n_rows)
    {
      g_autoptr (LadleBatch) batch = ladle_batch_slice (full, 0, MIN (n_left, full->n_rows));

      if (!ladle_step_emit (step, batch, error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_row_generator = {
  .id = "RowGenerator",
  .name = N_ ("Generate rows"),
  .chinese_name = "生成记录",
  .summary = N_ ("Makes a number of equal rows, or a row at each interval."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
};
