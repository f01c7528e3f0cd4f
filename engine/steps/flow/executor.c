#include "steps/flow/executor.h"

#include "value/compare.h"

#define OUTCOMES "execution_result_target_step"
#define ROWS "result_rows_target_step"
#define FILES "result_files_target_step"
#define COPIES "executors_output_step"
#define PARAMETERS "parameters/variablemapping"

/* The log field has no more than this, from the start of the log. */
#define MAX_LOG_LENGTH ((gsize) 1024 * 1024)

const LadleOption ladle_executor_parameter_columns[] = {
  { "variable", LADLE_OPTION_TEXT, N_ ("Parameter"), .flags = LADLE_OPTION_MAIN },
  { "field", LADLE_OPTION_FIELD, N_ ("Field") },
  { "input", LADLE_OPTION_TEXT, N_ ("Or value"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

/* In the order of the row. */
static const struct
{
  const char *key;
  LadleValueType type;
  int length;
} outcome_fields[] = {
  { "execution_time_field", LADLE_VALUE_INTEGER, 15 },
  { "execution_result_field", LADLE_VALUE_BOOLEAN, -1 },
  { "execution_errors_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_read_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_written_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_input_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_output_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_rejected_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_updated_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_lines_deleted_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_files_retrieved_field", LADLE_VALUE_INTEGER, 9 },
  { "execution_exit_status_field", LADLE_VALUE_INTEGER, 3 },
  { "execution_log_text_field", LADLE_VALUE_STRING, -1 },
  { "execution_log_channelid_field", LADLE_VALUE_STRING, 50 },
};

/* The Job executor takes the option only as a wish for the field, which has a fixed name. */
static void
add_file_field (LadleSchema *fields, const LadleSettings *settings)
{
  gboolean is_for_job = !ladle_settings_declares (settings, COPIES);

  ladle_schema_add_named (fields, settings, "result_files_file_name_field", LADLE_VALUE_STRING,
                          is_for_job ? 255 : -1);
  if (is_for_job && fields->n_fields > 0)
    fields->fields[0].name = "filename";
}

static LadleSchema *
derive_for (const LadleSettings *settings, const char *key)
{
  LadleSchema *fields = strcmp (key, COPIES) != 0 ? ladle_schema_new () : NULL;

  if (strcmp (key, OUTCOMES) == 0)
    for (guint i = 0; i < G_N_ELEMENTS (outcome_fields); i++)
      ladle_schema_add_named (fields, settings, outcome_fields[i].key, outcome_fields[i].type,
                              outcome_fields[i].length);
  else if (strcmp (key, FILES) == 0)
    add_file_field (fields, settings);
  else if (strcmp (key, ROWS) == 0)
    ladle_schema_add_described (fields, settings, "result_rows_field");
  return fields;
}

LadleSchema *
ladle_executor_derive (const LadleFieldsContext *context, const LadleHop *hop)
{
  return derive_for (context->settings, hop->target_option->path);
}

static gboolean
runs_job (LadleStep *step)
{
  return (ladle_step_get_node (step)->descriptor->flags & LADLE_STEP_CALLS_JOB) != 0;
}

gboolean
ladle_executor_init (LadleStep *step, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);

  self->group = ladle_job_result_new ();
  self->graph = ladle_reference_load (ladle_step_get_node (step), ladle_step_get_variables (step),
                                      ladle_step_get_cancellable (step), error);
  return self->graph != NULL;
}

static void
declare_fields (LadleStep *step, LadleOutput *target, const char *key)
{
  g_autoptr (LadleSchema) fields = derive_for (ladle_step_get_settings (step), key);

  if (target != NULL)
    ladle_output_set_fields (target, fields);
}

static LadleOutput *
find_target (LadleStep *step, const char *key)
{
  const char *name = ladle_settings_get_string (ladle_step_get_settings (step), key);

  if (name == NULL)
    return NULL;
  /* As in Kettle, a target without a hop gets nothing. */
  return ladle_step_get_target (step, name, NULL);
}

gboolean
ladle_executor_prepare (LadleStep *step, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);
  guint field;

  self->group_field = -1;
  if (ladle_settings_get_integer (ladle_step_get_settings (step), "group_size", -1) < 0
      && ladle_settings_get_string (ladle_step_get_settings (step), "group_field") != NULL)
    {
      if (!ladle_step_find_field (step, "group_field", &field, error))
        return FALSE;
      self->group_field = (int) field;
    }
  self->builder = ladle_builder_new (ladle_step_get_input_fields (step));
  self->outcomes = find_target (step, OUTCOMES);
  self->rows = find_target (step, ROWS);
  self->files = find_target (step, FILES);
  if (ladle_settings_declares (ladle_step_get_settings (step), COPIES))
    self->copies = find_target (step, COPIES);
  declare_fields (step, self->outcomes, OUTCOMES);
  declare_fields (step, self->files, FILES);
  /* The result rows bring their own fields. */
  if (self->rows != NULL)
    ladle_output_set_fields (self->rows, NULL);
  self->start_time = g_get_monotonic_time ();
  return TRUE;
}

/* A field comes first, then a value, and then a variable of that name. */
static char *
dup_value (LadleStep *step, const LadleSettings *parameter, const LadleBatch *leader)
{
  const char *name = ladle_settings_get_string (parameter, "variable");
  const char *field = ladle_settings_get_string (parameter, "field");
  const char *input = ladle_settings_get_string (parameter, "input");
  g_autofree char *own = ladle_batch_dup_text (
      leader, (guint) ladle_schema_find (leader->schema, field), 0);

  if (own[strspn (own, " ")] != '\0')
    return g_steal_pointer (&own);
  if (input != NULL)
    return g_strdup (input);
  if (field == NULL
      && ladle_settings_get_boolean (ladle_step_get_settings (step), "parameters/inherit_all_vars"))
    return ladle_variables_dup (ladle_step_get_variables (step), name);
  return NULL;
}

static GHashTable *
gather_values (LadleStep *step, const LadleBatch *leader)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  GHashTable *values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, PARAMETERS); i++)
    {
      const LadleSettings *parameter = ladle_settings_get_row (settings, PARAMETERS, i);
      const char *name = ladle_settings_get_string (parameter, "variable");
      char *value;

      if (name == NULL)
        continue;
      value = dup_value (step, parameter, leader);
      g_hash_table_insert (values, (gpointer) name, value != NULL ? value : g_strdup (""));
    }
  return values;
}

typedef struct
{
  LadleLog *log;
  GString *text;
} Transcript;

static void
transcribe (LadleLogLevel level, const char *subject, const char *message, gpointer user_data)
{
  const Transcript *transcript = user_data;
  g_autofree char *lines = ladle_log_format (level, subject, message);

  if (transcript->text->len < MAX_LOG_LENGTH)
    g_string_append (transcript->text, lines);
  ladle_log_forward (transcript->log, level, subject, message);
}

static gboolean
send_row (LadleOutput *target, const LadleValue *values, GError **error)
{
  g_autoptr (LadleBuilder) builder = ladle_builder_new (ladle_output_get_fields (target));
  g_autoptr (LadleBatch) batch = NULL;

  ladle_builder_append (builder, values);
  batch = ladle_builder_seal (builder);
  return ladle_output_emit (target, batch, error);
}

static gboolean
send_outcome (LadleStep *step, const LadleJobResult *result, const GString *log, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *text = g_utf8_make_valid (log->str, -1);
  /* In the order of outcome_fields. */
  const LadleValue all[G_N_ELEMENTS (outcome_fields)] = {
    ladle_value_integer ((g_get_monotonic_time () - self->start_time) / 1000),
    ladle_value_boolean (result->succeeded),
    ladle_value_integer (result->n_errors),
    ladle_value_integer (result->lines[LADLE_LINES_READ]),
    ladle_value_integer (result->lines[LADLE_LINES_WRITTEN]),
    ladle_value_integer (result->lines[LADLE_LINES_INPUT]),
    ladle_value_integer (result->lines[LADLE_LINES_OUTPUT]),
    ladle_value_integer (result->lines[LADLE_LINES_REJECTED]),
    ladle_value_integer (result->lines[LADLE_LINES_UPDATED]),
    ladle_value_integer (result->lines[LADLE_LINES_DELETED]),
    ladle_value_integer (result->n_files_retrieved),
    ladle_value_integer (result->exit_status),
    ladle_value_string (text),
    ladle_value_string (id),
  };
  LadleValue values[G_N_ELEMENTS (outcome_fields)];
  guint n_values = 0;

  for (guint i = 0; i < G_N_ELEMENTS (outcome_fields); i++)
    if (ladle_settings_get_string (ladle_step_get_settings (step), outcome_fields[i].key) != NULL)
      values[n_values++] = all[i];
  return send_row (self->outcomes, values, error);
}

static gboolean
send_result (LadleExecutor *self, const LadleJobResult *result, GError **error)
{
  g_autoptr (GPtrArray) files = ladle_job_result_list_files (result);

  for (guint i = 0; self->rows != NULL && i < result->rows->len; i++)
    {
      LadleBatch *batch = result->rows->pdata[i];

      ladle_output_set_fields (self->rows, batch->schema);
      if (!ladle_schema_match (ladle_output_get_fields (self->rows), batch->schema, error)
          || !ladle_output_emit (self->rows, batch, error))
        return FALSE;
    }
  for (guint i = 0; self->files != NULL && i < files->len; i++)
    {
      g_autofree char *url = ladle_location_dup_display_url (files->pdata[i]);

      if (!send_row (self->files, (LadleValue[]){ ladle_value_string (url) }, error))
        return FALSE;
    }
  return TRUE;
}

static void
seal (LadleExecutor *self)
{
  LadleBatch *batch = ladle_builder_seal (self->builder);

  if (batch != NULL)
    g_ptr_array_add (self->group->rows, batch);
}

static gboolean
execute_group (LadleStep *step, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);
  const LadleFrame *frame = ladle_run_get_frame (ladle_step_get_run (step));
  g_autoptr (LadleBatch) leader = g_steal_pointer (&self->leader);
  g_autoptr (GHashTable) values = gather_values (step, leader);
  g_autoptr (LadleVariables) variables = ladle_variables_new_for_call (
      frame, ladle_step_get_variables (step), self->graph->document, values,
      ladle_settings_get_boolean (ladle_step_get_settings (step), "parameters/inherit_all_vars"));
  g_autoptr (GString) text = g_string_new (NULL);
  Transcript transcript = { .log = ladle_run_get_log (ladle_step_get_run (step)), .text = text };
  g_autoptr (LadleLog)
      log = ladle_log_new (ladle_log_get_level (transcript.log), transcribe, &transcript, NULL);
  LadleCall call = {
    .graph = self->graph,
    .variables = variables,
    .parameters = values,
    .caller = frame,
    .arguments = ladle_step_get_arguments (step),
    .log = log,
    .cancellable = ladle_step_get_cancellable (step),
    .step = step,
  };
  g_autoptr (LadleJobResult) result = NULL;

  seal (self);
  self->n_rows = 0;
  self->start_time = g_get_monotonic_time ();
  result = ladle_call_execute (&call, self->group);
  g_ptr_array_set_size (self->group->rows, 0);
  if (g_cancellable_set_error_if_cancelled (call.cancellable, error))
    return FALSE;
  if (!ladle_frame_check_refusal (frame, error) || !send_result (self, result, error))
    return FALSE;
  /* A child's failure is told on the hop for outcomes, and never goes to an error hop. */
  return self->outcomes == NULL || send_outcome (step, result, text, error);
}

static gboolean
starts_group (LadleStep *step, const LadleBatch *row)
{
  LadleExecutor *self = ladle_step_get_state (step);
  gint64 milliseconds = ladle_settings_get_integer (ladle_step_get_settings (step), "group_time",
                                                    -1);

  if (self->leader == NULL
      || ladle_settings_get_integer (ladle_step_get_settings (step), "group_size", -1) >= 0)
    return FALSE;
  if (self->group_field < 0)
    return milliseconds > 0 && (g_get_monotonic_time () - self->start_time) / 1000 >= milliseconds;
  return !ladle_value_identical (ladle_batch_get (self->leader, self->group_field, 0),
                                 ladle_batch_get (row, self->group_field, 0));
}

gboolean
ladle_executor_take (LadleStep *step, LadleRow *row, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);
  guint index;
  LadleBatch *batch = ladle_row_get_batch (row, &index);
  g_autoptr (LadleBatch) one = ladle_batch_slice (batch, index, 1);

  if (self->copies != NULL && !ladle_output_emit (self->copies, one, error))
    return FALSE;
  if (starts_group (step, one) && !execute_group (step, error))
    return FALSE;
  ladle_builder_append (self->builder, ladle_row_peek_all (row));
  if (ladle_builder_is_full (self->builder))
    seal (self);
  /* A job takes its parameters from the group's first row, and a transformation from its last. */
  if (self->leader == NULL || !runs_job (step))
    {
      g_clear_pointer (&self->leader, ladle_batch_unref);
      self->leader = g_steal_pointer (&one);
    }
  self->n_rows++;
  if (self->n_rows == ladle_settings_get_integer (ladle_step_get_settings (step), "group_size", -1))
    return execute_group (step, error);
  return TRUE;
}

gboolean
ladle_executor_finish (LadleStep *step, GError **error)
{
  LadleExecutor *self = ladle_step_get_state (step);

  if (self->leader != NULL && !execute_group (step, error))
    return FALSE;
  declare_fields (step, self->rows, ROWS);
  return TRUE;
}

void
ladle_executor_clear (gpointer state)
{
  LadleExecutor *self = state;

  g_clear_pointer (&self->graph, ladle_graph_unref);
  g_clear_pointer (&self->group, ladle_job_result_free);
  g_clear_pointer (&self->builder, ladle_builder_free);
  g_clear_pointer (&self->leader, ladle_batch_unref);
}
