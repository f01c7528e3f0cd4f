#include "db/table-design.h"
#include "steps/common/faults.h"
#include "steps/common/keyed-target.h"
#include "value/text.h"

/* Fewer inserts in a row than this are not worth a bulk load. */
#define LEAST_LOADED 32

enum
{
  RULE,
  TABLE
};

const LadleOption ladle_upserted_columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_FIELD, N_ ("Stream field") },
  { "update", LADLE_OPTION_BOOLEAN, N_ ("Update"), .initial = "Y", .missing = "Y" },
  { 0 },
};

const LadleOption ladle_updated_columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_FIELD, N_ ("Stream field") },
  { 0 },
};

typedef struct
{
  LadleWriteRule rule;
  LadleWrite write;
  gboolean is_planned;
  gboolean was_found;
} Plan;

/* The batch being processed. */
typedef struct
{
  LadleKeyedWriter *writer;
  LadleBatch *input;
  LadleBatch *parsed; /* the columns, as the table gets them */
  LadleFaults *faults;
  LadleValue *rows; /* each with a value for every input field */
  Plan *plans;
  LadleKeyedTarget *target;
  guint n_passed;           /* rows before this have been sent on */
  gboolean are_independent; /* the rows being written */
} Work;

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
      if (table->columns == ladle_updated_columns || ladle_settings_get_boolean (row, "update"))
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

static const LadleValue *
get_row (const Work *work, guint row)
{
  return work->rows + (gsize) row * work->writer->parsers->len;
}

/* @found is NULL if no row has the keys. */
static gboolean
decide (Work *work, guint row, const LadleSchema *fields, const LadleValue *found, GError **error)
{
  Plan *plan = &work->plans[row];
  gboolean differs = FALSE;

  if (found != NULL && plan->rule.if_different != plan->rule.if_same
      && !ladle_keyed_target_differs (work->target, work->writer, fields, found,
                                      get_row (work, row), &differs, error))
    return FALSE;
  plan->write = found == NULL ? plan->rule.if_missing
                : differs     ? plan->rule.if_different
                              : plan->rule.if_same;
  plan->was_found = found != NULL || !plan->rule.looks_up;
  plan->is_planned = TRUE;
  return TRUE;
}

static gboolean
plan_row (Work *work, guint row, GError **error)
{
  g_autoptr (LadleResult) result = NULL;

  if (work->plans[row].is_planned || !work->plans[row].rule.looks_up)
    return work->plans[row].is_planned || decide (work, row, NULL, NULL, error);
  result = ladle_statement_fetch (work->target->lookup, get_row (work, row), 1,
                                  work->writer->session.cancellable, error);
  return result != NULL
         && decide (work, row, result->fields, ladle_result_get_row (result, 0), error);
}

/* Rows that this cannot plan are left to go by themselves, and to meet their own errors. */
static gboolean
plan_group (Work *work, guint start, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (LadleResult)
      result = ladle_statement_fetch (work->target->group_lookup, get_row (work, start), 0,
                                      work->writer->session.cancellable, &failure);
  const LadleValue *found[LADLE_LOOKUP_GROUP] = { NULL };

  if (result == NULL && !g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (result == NULL)
    work->target->key_columns = NULL;
  for (guint i = result != NULL ? result->rows->len : 0; i-- > 0;)
    {
      gint64 number;

      if (!ladle_result_get_integer (result, i, result->fields->n_fields - 1, &number, error))
        return FALSE;
      found[(guint64) number % LADLE_LOOKUP_GROUP] = ladle_result_get_row (result, i);
    }
  for (guint i = 0; result != NULL && i < LADLE_LOOKUP_GROUP; i++)
    if (work->plans[start + i].rule.looks_up)
      decide (work, start + i, result->fields, found[i], NULL);
  return TRUE;
}

static void
count_row (const Work *work, guint row)
{
  const Plan *plan = &work->plans[row];
  LadleStep *step = work->writer->session.step;

  ladle_step_count (step, LADLE_COUNTER_INPUT,
                    plan->is_planned && (plan->rule.looks_up || work->writer->counts_every_row));
  if (ladle_faults_has (work->faults, row) || plan->write == LADLE_WRITE_NOTHING)
    return;
  ladle_step_count (
      step, plan->write == LADLE_WRITE_INSERT ? LADLE_COUNTER_OUTPUT : LADLE_COUNTER_UPDATED, 1);
}

/* Sends on the rows up to @end, none of which has a fault. */
static gboolean
pass_on (Work *work, guint end, GError **error)
{
  LadleStep *step = work->writer->session.step;
  guint start = work->n_passed;
  g_autoptr (LadleBatch) rows = ladle_batch_slice (work->input, start, end - start);
  g_autoptr (LadleBatch) output = ladle_batch_extend (rows, ladle_step_get_output_fields (step));

  if (work->writer->tells_if_found)
    {
      LadleColumn *flags = output->columns[rows->schema->n_fields] = ladle_column_new (end - start,
                                                                                       NULL);

      for (guint row = start; row < end; row++)
        flags->values[row - start] = ladle_value_boolean (work->plans[row].was_found);
    }
  work->n_passed = end;
  return end == start || ladle_step_emit (step, output, error);
}

static void
refuse_missing (Work *work, guint row)
{
  LadleKeyedWriter *writer = work->writer;
  g_autofree char *keys = ladle_table_keys_describe (writer->keys, get_row (work, row));
  g_autofree char *message = g_strdup_printf (_ ("No row of %s has %s"), work->target->table, keys);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < writer->keys->len; i++)
    for (guint j = 0; j < ladle_table_keys_get (writer->keys, i)->n_operands; j++)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              ladle_table_keys_get (writer->keys, i)->fields[j].name);
  ladle_faults_add (work->faults, row, g_intern_string (names->str), message);
}

static gboolean
write_row (Work *work, guint row, GError **error)
{
  LadleSession *session = &work->writer->session;
  const Plan *plan = &work->plans[row];
  g_autoptr (GError) failure = NULL;

  if (!ladle_faults_has (work->faults, row) && plan_row (work, row, &failure))
    {
      if (plan->write == LADLE_WRITE_REFUSE)
        refuse_missing (work, row);
      else if (plan->write != LADLE_WRITE_NOTHING
               && !ladle_session_write (session, work->target->writes[plan->write],
                                        get_row (work, row), NULL, &failure))
        g_prefix_error (&failure, "%s: ", work->target->table);
    }
  if (failure != NULL && !g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
    {
      ladle_step_blame_row (session->step, row);
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (failure != NULL)
    ladle_faults_add (work->faults, row, NULL, failure->message);
  count_row (work, row);
  if (!ladle_faults_has (work->faults, row))
    return TRUE;
  if (!pass_on (work, row, error))
    return FALSE;
  work->n_passed++;
  return ladle_step_reject (session->step, work->input, row, &work->faults->rows[row], error);
}

/* Makes one statement of each full group of updates, and runs the queue. */
static gboolean
send_queue (Work *work, LadleExecution *queue, guint n_queued, GError **error)
{
  LadleSession *session = &work->writer->session;
  gsize width = work->writer->parsers->len;

  LadleStatement *group = work->are_independent ? work->target->group_update : NULL;
  g_autofree LadleValue *rows = g_new (LadleValue, group != NULL ? n_queued * width : 0);
  guint n_kept = 0;

  for (guint i = 0, n_updates = 0; i < n_queued; i++)
    {
      queue[n_kept++] = queue[i];
      n_updates = queue[i].statement == work->target->writes[LADLE_WRITE_UPDATE] ? n_updates + 1
                                                                                 : 0;
      if (group == NULL || n_updates == 0)
        continue;
      memcpy (rows + i * width, queue[i].values, width * sizeof *rows);
      if (n_updates % LADLE_LOOKUP_GROUP != 0)
        continue;
      n_kept -= LADLE_LOOKUP_GROUP;
      queue[n_kept++] = (LadleExecution){ group, rows + (i + 1 - LADLE_LOOKUP_GROUP) * width };
    }
  return ladle_database_run_pipeline (session->database, queue, n_kept, session->cancellable,
                                      error);
}

static gboolean
send_writes (Work *work, guint start, guint end, GError **error)
{
  LadleSession *session = &work->writer->session;
  g_autofree LadleExecution *queue = g_new (LadleExecution, end - start);
  guint n_queued = 0;

  for (guint row = start, next; row < end; row = next)
    {
      LadleWrite write = work->plans[row].write;
      g_autoptr (LadleBatch) loaded = NULL;

      for (next = row; next < end && work->plans[next].write == write;)
        next++;
      if (write != LADLE_WRITE_INSERT || next - row < LEAST_LOADED)
        {
          for (; write != LADLE_WRITE_NOTHING && row < next; row++)
            queue[n_queued++] = (LadleExecution){ work->target->writes[write],
                                                  get_row (work, row) };
          continue;
        }
      loaded = ladle_batch_slice (work->parsed, row, next - row);
      if (!send_queue (work, queue, n_queued, error)
          || !ladle_table_writer_stream (work->target->loader, loaded, session->cancellable, error)
          || !ladle_table_writer_flush (work->target->loader, session->cancellable, error))
        return FALSE;
      n_queued = 0;
    }
  return send_queue (work, queue, n_queued, error);
}

/* The rows are planned, and are @n_writes writes that end at or before a commit. */
static gboolean
write_together (Work *work, guint start, guint end, guint n_writes, GError **error)
{
  LadleSession *session = &work->writer->session;
  g_autoptr (GError) refusal = NULL;

  if (n_writes > 1)
    {
      if (!ladle_session_begin (session, error)
          || !ladle_database_guard (session->database, session->cancellable, error))
        return FALSE;
      send_writes (work, start, end, &refusal);
      if (!ladle_database_end_guard (session->database, refusal, session->cancellable, error))
        return FALSE;
    }
  for (guint row = start; row < end; row++)
    if (n_writes > 1 && refusal == NULL)
      count_row (work, row);
    else if (!write_row (work, row, error))
      return FALSE;
  return n_writes <= 1 || refusal != NULL || ladle_session_count (session, n_writes, error);
}

static gboolean
note_refusal (guint row, const char *message, gpointer n_written)
{
  *(guint *) n_written = row;
  return FALSE;
}

/* Without a pipeline, inserts that follow one another can still go together, up to a commit. A row
 * that is refused there goes again by itself. */
static gboolean
write_next (Work *work, guint *start, guint end, GError **error)
{
  LadleSession *session = &work->writer->session;
  g_autoptr (LadleBatch) rows = NULL;
  guint n_rows = 0;

  while (*start + n_rows < end && n_rows < session->commit_size - session->n_uncommitted
         && work->plans[*start + n_rows].is_planned
         && work->plans[*start + n_rows].write == LADLE_WRITE_INSERT)
    n_rows++;
  if (n_rows < LEAST_LOADED)
    return write_row (work, (*start)++, error);
  rows = ladle_batch_slice (work->parsed, *start, n_rows);
  if (!ladle_table_writer_write (work->target->loader, rows, NULL, note_refusal, &n_rows,
                                 session->cancellable, error))
    return FALSE;
  for (guint i = 0; i < n_rows; i++)
    count_row (work, (*start)++);
  return ladle_session_count (session, n_rows, error)
         && (n_rows == rows->n_rows || write_row (work, (*start)++, error));
}

/* Writes planned rows from @start on, up to the last commit among them. Sets @start past them. */
static gboolean
write_planned (Work *work, guint *start, guint end, GError **error)
{
  LadleSession *session = &work->writer->session;
  gboolean together = ladle_database_has_pipeline (session->database)
                      && (session->commit_size > 0
                          || ladle_step_is_in_one_transaction (session->step));
  guint first = *start;
  guint n_writes = 0;
  guint n_committed = 0;
  guint row = first;

  for (; together && row < end && work->plans[row].is_planned
         && work->plans[row].write != LADLE_WRITE_REFUSE;
       row++)
    if (work->plans[row].write != LADLE_WRITE_NOTHING && (n_writes++, session->commit_size > 0)
        && (session->n_uncommitted + n_writes) % session->commit_size == 0)
      {
        *start = row + 1;
        n_committed = n_writes;
      }
  if (row == first)
    return write_next (work, start, end, error);
  if (n_committed == 0)
    *start = row;
  return write_together (work, first, *start, n_committed > 0 ? n_committed : n_writes, error);
}

/* The rows from @start to @end have one table and no faults, and cannot affect each other's plans.
 */
static gboolean
write_rows (Work *work, guint start, guint end, gboolean looks_up, GError **error)
{
  for (guint row = start; looks_up && end - start >= LADLE_LOOKUP_GROUP
                          && work->target->key_columns != NULL && row < end;
       row += LADLE_LOOKUP_GROUP)
    if (!plan_group (work, MIN (row, end - LADLE_LOOKUP_GROUP), error))
      return FALSE;
  for (guint row = start; row < end; row++)
    if (!work->plans[row].rule.looks_up && !plan_row (work, row, error))
      return FALSE;
  work->are_independent = looks_up;
  while (start < end)
    if (!write_planned (work, &start, end, error))
      return FALSE;
  return TRUE;
}

static gboolean
choose_target (Work *work, LadleValue name, GError **error)
{
  LadleKeyedWriter *self = work->writer;
  g_autofree char *key = ladle_text_is_empty (name) ? g_strdup ("") : ladle_value_dup_string (name);

  if (self->table_option != NULL && *key == '\0')
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No table is named"));
  if ((work->target = g_hash_table_lookup (self->targets, key)) == NULL)
    {
      work->target = ladle_keyed_target_new (self, *key != '\0' ? key : NULL);
      g_hash_table_insert (self->targets, g_steal_pointer (&key), work->target);
    }
  return TRUE;
}

static gboolean
write_batch (Work *work, const LadleValue *tables, GError **error)
{
  for (guint start = 0, end = 0; start < work->input->n_rows; start = end)
    {
      gboolean looks_up = FALSE;

      if (!choose_target (work, tables[start], error))
        return FALSE;
      for (; end < work->input->n_rows && !ladle_faults_has (work->faults, end)
             && ladle_text_equal (tables[start], tables[end]);
           end++)
        looks_up |= work->plans[end].rule.looks_up;
      if (end == start && !write_row (work, end++, error))
        return FALSE;
      for (guint row = MAX (start, work->n_passed), n_rows; row < end; row += n_rows)
        {
          n_rows = looks_up ? ladle_keyed_target_count_independent (work->target, work->writer,
                                                                    get_row (work, row), end - row)
                            : end - row;
          if (!write_rows (work, row, row + n_rows, looks_up, error))
            return FALSE;
        }
    }
  return pass_on (work, work->input->n_rows, error);
}

static LadleColumn *
read_choices (const Work *work, guint which)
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
  g_autofree Plan *plans = g_new0 (Plan, batch->n_rows);
  Work work = { self, batch, parsed, &faults, rows, plans };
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
  return write_batch (&work, tables->values, error);
}
