#include "db/sql/table-design.h"
#include "db/table-writer.h"
#include "kit/databases/session.h"

#define TABLE "mapping"

enum
{
  PASS_THROUGH,
  DATE,
  DATE_AND_TIME
};

typedef struct
{
  LadleSession session; /* its own, as in Kettle, even where steps share a transaction */
  GArray *sources;
  LadleSchema *columns;
  LadleConverter **converters;
  LadleTableWriter *writer;
  gint64 n_rows;
} State;

enum
{
  INSERT,
  TRUNCATE,
};

static const LadleChoice actions[] = {
  { "INSERT", N_ ("Add the rows"), INSERT },
  { "TRUNCATE", N_ ("Empty the table first"), TRUNCATE },
  { 0 },
};
static const LadleChoice date_masks[] = {
  { "PASS THROUGH", N_ ("As the field is formatted"), PASS_THROUGH },
  { "DATE", N_ ("Date"), DATE },
  { "DATETIME", N_ ("Date and time"), DATE_AND_TIME },
  { 0 },
};

static const LadleOption columns[] = {
  { "stream_name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "field_name", LADLE_OPTION_FIELD, N_ ("Stream field") },
  { "date_mask", LADLE_OPTION_CHOICE, N_ ("Dates"), .choices = date_masks },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("schema", "table"),
  { "load_action", LADLE_OPTION_CHOICE, N_ ("Load action"), .flags = LADLE_OPTION_VARIABLES,
    .choices = actions },
  { "dbname_override", LADLE_OPTION_TEXT, N_ ("Other database"),
    N_ ("In place of the connection’s."), LADLE_OPTION_VARIABLES },
  { TABLE, LADLE_OPTION_TABLE, NC_ ("to insert", "Columns"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  LADLE_KEPT ("enclosure", "\""),
  LADLE_KEPT ("delimiter", ";"),
  LADLE_KEPT ("stop_on_error", "N"),
  { 0 },
};

static LadleTableDesign *
design_table (const LadleFieldsContext *context)
{
  LadleTableDesign *design = ladle_table_design_new (context->settings);

  ladle_table_design_add_rows (design, context, TABLE, "stream_name", "field_name", FALSE);
  return design;
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree char *name = g_strdup (
      ladle_settings_get_string (ladle_step_get_settings (step), "dbname_override"));
  g_autoptr (LadleElement) connection = ladle_connection_resolve (
      ladle_step_get_graph (step),
      ladle_settings_get_string (ladle_step_get_settings (step), "connection"),
      ladle_step_get_variables (step), error);

  if (connection == NULL)
    return FALSE;
  if (name != NULL)
    ladle_element_set_text (&connection, "database", g_strstrip (name));
  self->session = (LadleSession){ .step = step,
                                  .cancellable = ladle_step_get_cancellable (step),
                                  .commit_size = LADLE_COMMIT_AT_END };
  self->session.database = ladle_step_keep (
      step,
      ladle_database_open (connection, ladle_step_get_variables (step),
                           ladle_step_get_cancellable (step), error),
      ladle_database_unref);
  if (self->session.database == NULL)
    return FALSE;
  ladle_step_watch_locks (step, connection, self->session.database);
  if (!ladle_database_get_dialect (self->session.database)->has_copy)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("The connection must be to PostgreSQL"));
  return TRUE;
}

/* The server reads each value from the text that Kettle would send, whatever the column's type. */
static LadleConverter *
make_converter (LadleField *field, guint date_mask)
{
  static const char *const masks[] = {
    [DATE] = "yyyy-MM-dd", [DATE_AND_TIME] = "yyyy-MM-dd HH:mm:ss.SSS"
  };
  LadleValueType type = field->type == LADLE_VALUE_BOOLEAN ? LADLE_VALUE_INTEGER : field->type;
  LadleConverter *converter;

  if (ladle_value_type_is_date (type))
    {
      type = LADLE_VALUE_STRING;
      if (date_mask != PASS_THROUGH)
        field->format = (LadleFormat){ .mask = masks[date_mask] };
    }
  converter = ladle_converter_new (field, type);
  *field = ladle_field_make (field->name, type);
  return converter;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_columns = ladle_settings_get_n_rows (ladle_step_get_settings (step), TABLE);

  if (!ladle_step_require_settings (step, error))
    return FALSE;
  if (n_columns == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No columns are listed"));
  self->sources = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  self->columns = ladle_step_keep (step, ladle_schema_new (), ladle_schema_unref);
  self->converters = ladle_step_new_array (step, LadleConverter *, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i);
      LadleField field;
      guint source;

      if (!ladle_schema_require (
              ladle_step_get_input_fields (step),
              ladle_settings_get_string (row, ladle_settings_get_string (row, "field_name") != NULL
                                                  ? "field_name"
                                                  : "stream_name"),
              &source, error))
        return FALSE;
      g_array_append_val (self->sources, source);
      field = ladle_step_get_input_fields (step)->fields[source];
      self->converters[i] = ladle_step_keep (
          step, make_converter (&field, ladle_settings_get_choice (row, "date_mask")),
          ladle_converter_free);
      field.name = g_intern_string (ladle_settings_get_string (row, "stream_name"));
      ladle_schema_add (self->columns, field);
    }
  return TRUE;
}

/* Unlike Kettle's, this is undone if the load of a single copy fails. */
static gboolean
empty_table (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  return ladle_database_truncate (self->session.database,
                                  ladle_session_get_table (&self->session, NULL), FALSE,
                                  self->session.cancellable, error);
}

static gboolean
start (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const char *table = ladle_session_get_table (&self->session, NULL);

  self->writer = ladle_step_keep (step,
                                  ladle_table_writer_new (self->session.database, table,
                                                          self->columns, LADLE_WRITER_ALWAYS_BULK),
                                  ladle_table_writer_free);
  return ladle_settings_get_choice (ladle_step_get_settings (step), "load_action") == INSERT
         || ladle_session_prepare_target (&self->session, table, empty_table, error);
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) values = ladle_batch_new (self->columns, batch->n_rows);

  for (guint i = 0; i < self->columns->n_fields; i++)
    values->columns[i] = ladle_column_new (batch->n_rows, NULL);
  for (guint i = 0; i < self->columns->n_fields; i++)
    {
      guint n_converted = ladle_converter_convert_many (
          self->converters[i], batch->columns[g_array_index (self->sources, guint, i)]->values,
          batch->n_rows, values->columns[i]->arena, values->columns[i]->values, error);

      if (n_converted < batch->n_rows)
        {
          ladle_step_blame_row (step, n_converted);
          return FALSE;
        }
    }
  self->n_rows += batch->n_rows;
  return (self->writer != NULL || start (step, error))
         && ladle_table_writer_stream (self->writer, values, ladle_step_get_cancellable (step),
                                       error)
         && ladle_step_emit (step, batch, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (!ladle_session_commit (&self->session, error))
    return FALSE;
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, self->n_rows);
  return TRUE;
}

const LadleDescriptor ladle_step_pg_bulk_loader = {
  .id = "PGBulkLoader",
  .name = N_ ("PostgreSQL bulk loader"),
  .chinese_name = "PostgreSQL 批量加载",
  .summary = N_ ("Loads rows into a PostgreSQL table with one COPY."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .design_table = design_table,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_batch = process_batch,
  .store = ladle_step_finish_session,
  .finish = finish,
};
