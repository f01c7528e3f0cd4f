#include "db/sql/table-design.h"
#include "kit/databases/keyed-work.h"

enum
{
  RULE,
  TABLE
};

const LadleOption ladle_upserted_columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), LADLE_HELP_WRITTEN_COLUMN,
    .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_FIELD, N_ ("Stream field"),
    N_ ("Empty is the field that has the column’s name.") },
  { "update", LADLE_OPTION_BOOLEAN, N_ ("Update"),
    N_ ("Turn it off for a column that is set on insertion and never changed."), .initial = "Y",
    .missing = "Y" },
  { 0 },
};

const LadleOption ladle_updated_columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), LADLE_HELP_WRITTEN_COLUMN,
    .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_FIELD, N_ ("Stream field"),
    N_ ("Empty is the field that has the column’s name.") },
  { 0 },
};

static gboolean
read_columns (LadleKeyedWriter *self, LadleStep *step, GError **error)
{
  const LadleOption *table = ladle_options_find (
      ladle_settings_get_options (ladle_step_get_settings (step)), LADLE_VALUES);

  for (guint i = 0; table != NULL
                    && i < ladle_settings_get_n_rows (ladle_step_get_settings (step), LADLE_VALUES);
       i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step),
                                                         LADLE_VALUES, i);
      const char *name = ladle_settings_get_string (row, "name");
      LadleField field;
      guint source;

      if (!ladle_schema_require (ladle_step_get_input_fields (step),
                                 ladle_settings_get_string (row, "rename") != NULL
                                     ? ladle_settings_get_string (row, "rename")
                                     : name,
                                 &source, error))
        return FALSE;
      if (ladle_schema_find (self->columns, name) >= 0)
        return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The column “%s” is listed twice"),
                           name);
      field = ladle_step_get_parsed_field (step, source);
      field.name = g_intern_string (name);
      ladle_schema_add (self->columns, field);
      g_array_append_val (self->sources, source);
      if (!ladle_settings_declares (row, "update") || ladle_settings_get_boolean (row, "update"))
        g_array_append_val (self->updated, i);
    }
  return TRUE;
}

LadleTableDesign *
ladle_keyed_writer_design (const LadleFieldsContext *context)
{
  const LadleOption *options = ladle_settings_get_options (context->settings);
  LadleTableDesign *design;

  if (!ladle_settings_applies (context->settings,
                               ladle_options_find_kind (options, LADLE_OPTION_DB_TABLE)))
    return NULL;
  design = ladle_table_design_new (context->settings);
  ladle_table_design_add_rows (design, context, LADLE_KEYS, "field", "name", TRUE);
  if (ladle_options_find (options, LADLE_VALUES) != NULL)
    ladle_table_design_add_rows (design, context, LADLE_VALUES, "name", "rename", FALSE);
  return design;
}

gboolean
ladle_keyed_writer_prepare (LadleStep *step, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);
  const char *choices[] = { [RULE] = self->rule_option, [TABLE] = self->table_option };
  g_autoptr (GArray) used = g_array_new (FALSE, FALSE, sizeof (guint));

  self->columns = ladle_step_keep (step, ladle_schema_new (), ladle_schema_unref);
  self->sources = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  self->updated = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  self->parsers = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  self->targets = ladle_step_keep (
      step, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL), g_hash_table_unref);
  if ((self->keys = ladle_step_read_table_keys (step, error)) == NULL
      || !read_columns (self, step, error))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    if (choices[i] != NULL && !ladle_step_find_field (step, choices[i], &self->choosers[i], error))
      return FALSE;
    else if (choices[i] != NULL)
      self->namers[i] = ladle_step_keep (
          step,
          ladle_converter_new (&ladle_step_get_input_fields (step)->fields[self->choosers[i]],
                               LADLE_VALUE_STRING),
          ladle_converter_free);

  g_array_append_vals (used, self->sources->data, self->sources->len);
  ladle_table_keys_list_places (self->keys, used);
  g_ptr_array_set_size (self->parsers, (int) ladle_step_get_input_fields (step)->n_fields);
  for (guint i = 0; i < used->len; i++)
    {
      const LadleField *field =
          &ladle_step_get_input_fields (step)->fields[g_array_index (used, guint, i)];

      self->parsers->pdata[g_array_index (used, guint, i)] = ladle_step_keep (
          step, ladle_converter_new (field, field->type), ladle_converter_free);
    }
  return TRUE;
}

static LadleColumn *
read_choices (const LadleKeyedWork *work, guint which)
{
  const LadleKeyedWriter *self = work->writer;

  return self->namers[which] != NULL ? ladle_faults_convert (
             work->faults, work->input->columns[self->choosers[which]], self->namers[which], NULL)
                                     : ladle_column_new_constant (LADLE_NULL, work->input->n_rows);
}

gboolean
ladle_keyed_writer_process (LadleStep *step, LadleBatch *batch, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);
  guint width = self->parsers->len;
  g_auto (LadleFaults) faults = { batch->n_rows };
  g_autoptr (LadleBatch) all = ladle_batch_extend (batch, batch->schema);
  g_autoptr (LadleBatch) parsed = ladle_batch_new (self->columns, batch->n_rows);
  g_autofree LadleValue *rows = g_new (LadleValue, (gsize) batch->n_rows * width + 1);
  g_autofree LadleKeyedPlan *plans = g_new0 (LadleKeyedPlan, batch->n_rows);
  LadleKeyedWork work = {
    .writer = self,
    .input = batch,
    .parsed = parsed,
    .faults = &faults,
    .rows = rows,
    .plans = plans,
  };
  g_autoptr (LadleColumn) tables = read_choices (&work, TABLE);
  g_autoptr (LadleColumn) rules = read_choices (&work, RULE);

  for (guint i = 0; i < width; i++)
    if (self->parsers->pdata[i] != NULL)
      ladle_batch_set_column (
          all, i, ladle_faults_convert (&faults, batch->columns[i], self->parsers->pdata[i], NULL));
  for (guint i = 0; i < self->sources->len; i++)
    parsed->columns[i] = ladle_column_ref (all->columns[g_array_index (self->sources, guint, i)]);
  for (guint row = 0; row < batch->n_rows; row++)
    {
      g_autoptr (GError) failure = NULL;

      ladle_batch_get_row (all, row, rows + (gsize) row * width);
      plans[row].rule = self->rule;
      if (self->choose_rule != NULL
          && !self->choose_rule (step, rules->values[row], &plans[row].rule, &failure))
        ladle_faults_add (&faults, row, NULL, failure->message);
    }
  return ladle_keyed_work_run (&work, tables->values, error);
}
