#include "db/sql/table-design.h"
#include "kit/databases/insert-queue.h"
#include "kit/rows/row-faults.h"
#include "rows/spool.h"
#include "run/reject.h"
#include "value/text.h"

#define TABLE "fields/field"
#define MOST_WARNINGS 20
#define HELD_SHARE_OF_BUDGET 16

typedef struct
{
  LadleSession session;
  gboolean started;
  gboolean returns_keys;
  gboolean tolerant; /* a refused row does not end the run */

  LadleSchema *columns;
  GArray *sources; /* the input field of each column */
  GPtrArray *parsers;

  /* Where each row chooses its table: the field, and what turns it into a name or a suffix. */
  guint chooser;
  LadleConverter *namer;
  GHashTable *writers;

  LadleInsertQueue *queue;
  gint64 n_rows; /* before the batch being processed */
  gboolean batches;
  LadleSpool *held; /* rows that go on once they are committed */
  guint n_warnings;
} State;

static const LadleOption columns[] = {
  { "column_name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), LADLE_HELP_WRITTEN_COLUMN },
  { "stream_name", LADLE_OPTION_FIELD, N_ ("Stream field"), LADLE_HELP_FIELD },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  { "schema", LADLE_OPTION_DB_SCHEMA, N_ ("Schema"), LADLE_HELP_SCHEMA,
    .flags = LADLE_OPTION_VARIABLES },
  { "table", LADLE_OPTION_DB_TABLE, N_ ("Table"), LADLE_HELP_TABLE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE,
    .when = "!tablename_in_field" },
  { "commit", LADLE_OPTION_INTEGER, N_ ("Commit size"),
    N_ ("How many rows make one transaction. 0 commits once, at the end."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "1000" },
  { "truncate", LADLE_OPTION_BOOLEAN, N_ ("Truncate table"),
    N_ ("Removes all its rows before the first insert, and even if no row comes."),
    .when = "!tablename_in_field&!partitioning_enabled" },
  { "specify_fields", LADLE_OPTION_BOOLEAN, N_ ("Specify database fields"),
    N_ ("Otherwise each field goes into the column of its name.") },
  { TABLE, LADLE_OPTION_TABLE, NC_ ("to insert", "Columns"),
    N_ ("Only these are written. The table’s other columns get their defaults."),
    .when = "specify_fields", .columns = columns, .suggest = ladle_suggest_input_fields },
  { "ignore_errors", LADLE_OPTION_BOOLEAN, N_ ("Ignore insert errors"),
    N_ ("A row that the database refuses is not stored, but goes on to the next step."),
    .flags = LADLE_OPTION_RARE },
  { "use_batch", LADLE_OPTION_BOOLEAN, N_ ("Insert in batches"),
    N_ ("Rows go on to the next step once they are committed."), .flags = LADLE_OPTION_RARE,
    .initial = "Y" },
  { "return_keys", LADLE_OPTION_BOOLEAN, N_ ("Return the generated key"),
    N_ ("Adds the number that the database gave each new row. It turns batches off."),
    .flags = LADLE_OPTION_RARE },
  { "return_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the key"), LADLE_HELP_OPTIONAL_FIELD,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .when = "return_keys" },
  { "tablename_in_field", LADLE_OPTION_BOOLEAN, N_ ("Take the table’s name from a field"),
    N_ ("Each row goes into the table that it names, and none is truncated."),
    .flags = LADLE_OPTION_RARE },
  { "tablename_field", LADLE_OPTION_FIELD, N_ ("Field with the table’s name"),
    N_ ("Its value is the name of a table in the schema above."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE,
    .when = "tablename_in_field" },
  { "tablename_in_table", LADLE_OPTION_BOOLEAN, N_ ("Store that field too"),
    N_ ("Turn it off if the tables have no column for that field."), .flags = LADLE_OPTION_RARE,
    .initial = "Y", .when = "tablename_in_field" },
  { "partitioning_enabled", LADLE_OPTION_BOOLEAN, N_ ("Add a date to the table’s name"),
    N_ ("Each row goes into the table for its date, which must exist."),
    .flags = LADLE_OPTION_RARE },
  { "partitioning_field", LADLE_OPTION_FIELD, N_ ("Date field"),
    N_ ("The Date or Timestamp that chooses a row’s table."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .when = "partitioning_enabled" },
  { "partitioning_monthly", LADLE_OPTION_BOOLEAN, N_ ("A table for each month"),
    N_ ("As in sales_202401."), .flags = LADLE_OPTION_RARE, .initial = "Y",
    .when = "partitioning_enabled" },
  { "partitioning_daily", LADLE_OPTION_BOOLEAN, N_ ("A table for each day"),
    N_ ("As in sales_20240131. It wins if both are on."),
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, .when = "partitioning_enabled" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  if (ladle_settings_get_boolean (context->settings, "return_keys"))
    ladle_schema_add_named (fields, context->settings, "return_field", LADLE_VALUE_INTEGER, -1);
}

static gboolean
has_one_table (const LadleSettings *settings)
{
  return !ladle_settings_get_boolean (settings, "tablename_in_field")
         && !ladle_settings_get_boolean (settings, "partitioning_enabled");
}

static LadleTableDesign *
design_table (const LadleFieldsContext *context)
{
  LadleTableDesign *design;

  if (!has_one_table (context->settings))
    return NULL;
  design = ladle_table_design_new (context->settings);
  if (ladle_settings_get_boolean (context->settings, "return_keys"))
    {
      design->key = g_intern_string (ladle_settings_get_string (context->settings, "return_field"));
      design->key_is_automatic = TRUE;
      ladle_table_design_add (design, design->key, ladle_field_make (NULL, LADLE_VALUE_INTEGER),
                              FALSE);
    }
  if (ladle_settings_get_boolean (context->settings, "specify_fields"))
    ladle_table_design_add_rows (design, context, TABLE, "column_name", "stream_name", FALSE);
  else
    for (guint i = 0; i < context->input->n_fields; i++)
      ladle_table_design_add (design, context->input->fields[i].name, context->input->fields[i],
                              FALSE);
  return design;
}

static gboolean
pass_on (LadleStep *step, LadleBatch *batch, GError **error)
{
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, batch->n_rows);
  return ladle_step_emit (step, batch, error);
}

static gboolean
on_written (LadleStep *step, const LadleInsertion *rows, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch)
      output = ladle_batch_extend (rows->input, ladle_step_get_output_fields (step));
  g_autoptr (LadleBatch) written = NULL;

  if (self->returns_keys)
    output->columns[output->schema->n_fields - 1] = ladle_column_ref (rows->keys);
  written = ladle_batch_slice (output, rows->start, rows->n_rows);
  if (!self->batches)
    return pass_on (step, written, error);
  if (self->held == NULL)
    self->held = ladle_spool_new (written->schema,
                                  ladle_get_memory_budget () / HELD_SHARE_OF_BUDGET, NULL);
  return ladle_spool_push (self->held, written, error);
}

static gboolean
on_refused (LadleStep *step, const LadleInsertion *row, const char *message, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (self->returns_keys)
    row->keys->values[row->start] = LADLE_NULL;
  if (!self->tolerant || ladle_step_has_error_hop (step))
    return ladle_step_reject_numbered (step, row->input, row->start, row->n_before + row->start + 1,
                                       &(LadleRejection){ .description = message }, error);
  if (self->n_warnings++ < MOST_WARNINGS)
    ladle_step_log (step, LADLE_LOG_BASIC, _ ("Warning: a row was not inserted: %s"), message);
  return on_written (step, row, error);
}

static gboolean
on_committed (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  while (self->held != NULL)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_spool_pop (self->held, &batch, error)
          || (batch != NULL && !pass_on (step, batch, error)))
        return FALSE;
      if (batch == NULL)
        g_clear_pointer (&self->held, ladle_spool_free);
    }
  return TRUE;
}

static LadleInsertQueue *
make_queue (LadleStep *step)
{
  static const LadleInsertListener listener = {
    .written = on_written,
    .refused = on_refused,
    .committed = on_committed,
  };
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleInsertFlags flags = 0;

  if (self->batches)
    flags |= LADLE_INSERT_IN_BATCHES;
  if (self->tolerant)
    flags |= LADLE_INSERT_OUTLIVES_REFUSALS;
  if (has_one_table (settings))
    flags |= LADLE_INSERT_INTO_ONE_TABLE;
  return ladle_insert_queue_new (&self->session, flags, &listener);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (!ladle_session_open (&self->session, step, "commit", error))
    return FALSE;
  ladle_step_log (step, LADLE_LOG_BASIC, _ ("Connected to database [%s] (commit=%s)"),
                  ladle_settings_get_string (settings, "connection"),
                  ladle_settings_get_string (settings, "commit"));
  self->returns_keys = ladle_settings_get_boolean (settings, "return_keys")
                       && ladle_settings_get_string (settings, "return_field") != NULL;
  self->tolerant = ladle_step_has_error_hop (step)
                   || ladle_settings_get_boolean (settings, "ignore_errors");
  self->batches = ladle_settings_get_boolean (settings, "use_batch")
                  && self->session.commit_size > 0 && !self->returns_keys && !self->tolerant;
  self->writers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify) ladle_table_writer_free);
  /* Here 0 is one commit, at the end. */
  if (self->session.commit_size == 0 && !ladle_step_is_in_one_transaction (step))
    self->session.commit_size = LADLE_COMMIT_AT_END;
  self->queue = make_queue (step);
  return TRUE;
}

static gboolean
prepare_chooser (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  gboolean is_named = ladle_settings_get_boolean (settings, "tablename_in_field");
  gboolean daily = ladle_settings_get_boolean (settings, "partitioning_daily");
  LadleField field;

  if (!is_named
      && !(ladle_settings_get_boolean (settings, "partitioning_enabled")
           && (daily || ladle_settings_get_boolean (settings, "partitioning_monthly"))))
    return TRUE;
  if (!ladle_step_find_field (step, is_named ? "tablename_field" : "partitioning_field",
                              &self->chooser, error))
    return FALSE;
  field = ladle_step_get_input_fields (step)->fields[self->chooser];
  if (!is_named && !ladle_value_type_is_date (field.type))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The field “%s” is not a date"), field.name);
  if (!is_named)
    field.format = (LadleFormat){ .mask = daily ? "_yyyyMMdd" : "_yyyyMM" };
  self->namer = ladle_converter_new (&field, LADLE_VALUE_STRING);
  return TRUE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *input = ladle_step_get_input_fields (step);
  gboolean listed = ladle_settings_get_boolean (settings, "specify_fields");
  gboolean drops_name = ladle_settings_get_boolean (settings, "tablename_in_field")
                        && !ladle_settings_get_boolean (settings, "tablename_in_table");

  /* With no rows to come, the table must still be emptied. */
  if (input->open)
    return TRUE;
  if (!prepare_chooser (step, error))
    return FALSE;
  self->sources = listed ? ladle_settings_find_fields (settings, TABLE, "stream_name", input, error)
                         : g_array_new (FALSE, FALSE, sizeof (guint));
  if (self->sources == NULL)
    return FALSE;
  for (guint i = 0; !listed && i < input->n_fields; i++)
    if (!drops_name || i != self->chooser)
      g_array_append_val (self->sources, i);

  self->columns = ladle_schema_new ();
  self->parsers = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_converter_free);
  for (guint i = 0; i < self->sources->len; i++)
    {
      LadleField field = input->fields[g_array_index (self->sources, guint, i)];

      g_ptr_array_add (self->parsers, ladle_converter_new (&field, field.type));
      ladle_field_end_laziness (&field);
      if (listed)
        field.name = g_intern_string (
            ladle_settings_get_string (ladle_settings_get_row (settings, TABLE, i), "column_name"));
      ladle_schema_add (self->columns, field);
    }
  return TRUE;
}

static gboolean
empty_table (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return ladle_database_truncate (
      self->session.database, ladle_session_get_table (&self->session, NULL),
      ladle_step_is_in_one_transaction (step), self->session.cancellable, error);
}

static gboolean
start (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  self->started = TRUE;
  if (!ladle_settings_get_boolean (settings, "truncate") || !has_one_table (settings)
      || ladle_settings_get_string (settings, "table") == NULL)
    return TRUE;
  return ladle_session_prepare_target (
      &self->session, ladle_session_get_table (&self->session, NULL), empty_table, error);
}

static LadleWriterMode
choose_mode (const State *self)
{
  if (self->returns_keys)
    return LADLE_WRITER_RETURNS_KEYS;
  return self->tolerant ? LADLE_WRITER_OUTLIVES_REFUSALS : LADLE_WRITER_PLAIN;
}

/* @choice is what the row's own field adds to the table's name. */
static LadleTableWriter *
get_writer (LadleStep *step, LadleValue choice, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (GString)
      name = g_string_new (ladle_settings_get_boolean (settings, "tablename_in_field")
                               ? NULL
                               : ladle_settings_get_string (settings, "table"));
  LadleTableWriter *writer;

  ladle_text_append (name, choice);
  if (name->len == 0 || (self->namer != NULL && ladle_text_is_empty (choice)))
    {
      g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No table is named"));
      return NULL;
    }
  if ((writer = g_hash_table_lookup (self->writers, name->str)) == NULL)
    {
      g_autofree char *table = ladle_database_quote_table (
          self->session.database, ladle_settings_get_string (settings, "schema"), name->str);

      writer = ladle_table_writer_new (self->session.database, table, self->columns,
                                       choose_mode (self));
      g_hash_table_insert (self->writers, g_strdup (name->str), writer);
    }
  return writer;
}

/* A row whose values do not convert is an insertion by itself. */
static guint
measure (const State *self, const LadleFaults *faults, const LadleColumn *choices, guint start)
{
  gint64 most = MIN (faults->n_rows - start, ladle_session_count_room (&self->session));
  guint n_rows = 1;

  if (ladle_faults_has (faults, start))
    return 1;
  while (n_rows < most && !ladle_faults_has (faults, start + n_rows)
         && ladle_text_equal (choices->values[start], choices->values[start + n_rows]))
    n_rows++;
  return n_rows;
}

static gboolean
add_rows (LadleStep *step, LadleInsertion *rows, const LadleFaults *faults,
          const LadleColumn *choices, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (; rows->start < faults->n_rows; rows->start += rows->n_rows)
    {
      g_autoptr (GError) failure = NULL;
      gint64 n_ahead = faults->n_rows + ladle_input_count_waiting (ladle_step_get_input (step));

      rows->n_rows = measure (self, faults, choices, rows->start);
      rows->fault = NULL;
      if (ladle_faults_has (faults, rows->start))
        rows->fault = faults->rows[rows->start].description;
      if ((rows->writer = get_writer (step, choices->values[rows->start], &failure)) == NULL)
        {
          if (!ladle_insert_queue_flush (self->queue, error))
            return FALSE;
          ladle_step_blame_row (step, rows->start);
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (!ladle_insert_queue_add (self->queue, rows, n_ahead - rows->start - rows->n_rows, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_auto (LadleFaults) faults = { batch->n_rows };
  g_autoptr (LadleBatch) values = ladle_batch_new (self->columns, batch->n_rows);
  g_autoptr (LadleColumn)
      keys = self->returns_keys ? ladle_column_new_constant (LADLE_NULL, batch->n_rows) : NULL;
  g_autoptr (LadleColumn)
      choices = self->namer != NULL ? ladle_faults_convert (&faults, batch->columns[self->chooser],
                                                            self->namer, NULL)
                                    : ladle_column_new_constant (LADLE_NULL, batch->n_rows);
  LadleInsertion rows = {
    .input = batch, .values = values, .keys = keys, .n_before = self->n_rows
  };

  for (guint i = 0; i < self->sources->len; i++)
    values->columns[i] = ladle_faults_convert (
        &faults, batch->columns[g_array_index (self->sources, guint, i)], self->parsers->pdata[i],
        NULL);
  self->n_rows += batch->n_rows;
  return (self->started || start (step, error)) && add_rows (step, &rows, &faults, choices, error);
}

static gboolean
store (LadleStep *step, GError **error)
{
  return ladle_insert_queue_commit (((State *) ladle_step_get_state (step))->queue, error);
}

static gboolean
rest (LadleStep *step, GError **error)
{
  return ladle_insert_queue_flush (((State *) ladle_step_get_state (step))->queue, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return (self->started || start (step, error)) && store (step, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->queue, ladle_insert_queue_free);
  g_clear_pointer (&self->held, ladle_spool_free);
  g_clear_pointer (&self->writers, g_hash_table_unref);
  g_clear_pointer (&self->namer, ladle_converter_free);
  g_clear_pointer (&self->parsers, g_ptr_array_unref);
  g_clear_pointer (&self->sources, g_array_unref);
  g_clear_pointer (&self->columns, ladle_schema_unref);
}

const LadleDescriptor ladle_step_table_output = {
  .id = "TableOutput",
  .name = N_ ("Table output"),
  .chinese_name = "表输出",
  .summary = N_ ("Inserts rows into a database table."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .design_table = design_table,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_batch = process_batch,
  .store = store,
  .rest = rest,
  .finish = finish,
  .clear = clear,
  .error_code = "TOP001",
};
