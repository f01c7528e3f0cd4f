#include "db/sql/table-design.h"
#include "steps/warehouse/dimension.h"

static const LadleChoice updates[] = {
  { "Insert", N_ ("New version"), LADLE_ROLE_NEW_VERSION, .is_fallback = TRUE },
  { "Update", N_ ("Update this version"), LADLE_ROLE_UPDATE },
  { "Punch through", N_ ("Update all versions"), LADLE_ROLE_PUNCH_THROUGH, .old_code = "Y" },
  { "DateInsertedOrUpdated", N_ ("Time of insert or update"), LADLE_ROLE_TIME_CHANGED },
  { "DateInserted", N_ ("Time of insert"), LADLE_ROLE_TIME_INSERTED },
  { "DateUpdated", N_ ("Time of update"), LADLE_ROLE_TIME_UPDATED },
  { "LastVersion", N_ ("Is the last version"), LADLE_ROLE_IS_LAST },
  /* A step that only looks up keeps a type here. */
  { "String", "String", LADLE_ROLE_NEW_VERSION },
  { "Integer", "Integer", LADLE_ROLE_NEW_VERSION },
  { "Number", "Number", LADLE_ROLE_NEW_VERSION },
  { "BigNumber", "BigNumber", LADLE_ROLE_NEW_VERSION },
  { "Date", "Date", LADLE_ROLE_NEW_VERSION },
  { "Timestamp", "Timestamp", LADLE_ROLE_NEW_VERSION },
  { "Boolean", "Boolean", LADLE_ROLE_NEW_VERSION },
  { "Binary", "Binary", LADLE_ROLE_NEW_VERSION },
  { 0 },
};

static const LadleChoice starts[] = {
  { "none", N_ ("The date of the row"), LADLE_START_DEFAULT },
  { "sysdate", N_ ("The date of the row, also for first versions"), LADLE_START_ROW_DATE },
  { "trans_start", N_ ("The start of the date range"), LADLE_START_RUN },
  { "null", N_ ("Null"), LADLE_START_NULL },
  { "column_value", N_ ("A field"), LADLE_START_FIELD },
  { 0 },
};

static const LadleOption key_columns[] = {
  { "lookup", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "name", LADLE_OPTION_FIELD, N_ ("Stream field"), .flags = LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption field_columns[] = {
  { "lookup", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "name", LADLE_OPTION_FIELD, N_ ("Stream field"), .flags = LADLE_OPTION_UNCHECKED },
  { "update", LADLE_OPTION_CHOICE, N_ ("On a change"), .initial = "Insert", .choices = updates },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Table")),
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("schema", "table"),
  { "update", LADLE_OPTION_BOOLEAN, N_ ("Update the dimension"), .initial = "Y" },
  { LADLE_DIMENSION_KEYS, LADLE_OPTION_TABLE, N_ ("Natural key"), .columns = key_columns,
    .suggest = ladle_suggest_input_fields },
  { LADLE_DIMENSION_FIELDS, LADLE_OPTION_TABLE, N_ ("Columns"), .columns = field_columns,
    .suggest = ladle_suggest_input_fields },
  LADLE_PAGE (N_ ("Versions")),
  { "fields/date/name", LADLE_OPTION_FIELD, N_ ("Date field"),
    N_ ("Without one, the date is that of the run.") },
  { "fields/date/from", LADLE_OPTION_DB_COLUMN, N_ ("Valid from"), .initial = "date_from" },
  { "fields/date/to", LADLE_OPTION_DB_COLUMN, N_ ("Valid until"), .initial = "date_to" },
  { LADLE_KEY_COLUMN, LADLE_OPTION_DB_COLUMN, N_ ("Technical key"),
    .flags = LADLE_OPTION_REQUIRED },
  { "fields/return/rename", LADLE_OPTION_NEW_FIELD, N_ ("Field for that key") },
  LADLE_KEY_METHOD_OPTIONS,
  { "fields/return/version", LADLE_OPTION_DB_COLUMN, N_ ("Version"), .initial = "version" },
  LADLE_PAGE (N_ ("Options")),
  LADLE_COMMIT_OPTION_WITH ("100", LADLE_OPTION_LITERAL_IN_KETTLE),
  { "min_year", LADLE_OPTION_INTEGER, N_ ("First year"), .initial = "1900" },
  { "max_year", LADLE_OPTION_INTEGER, N_ ("Last year"), .initial = "2199" },
  { "cache_size", LADLE_OPTION_INTEGER, N_ ("Rows to remember"),
    N_ ("0 is no limit, and -1 is none."), .initial = "5000" },
  { "preload_cache", LADLE_OPTION_BOOLEAN, N_ ("Read the whole table first"), .when = "!update" },
  { "use_start_date_alternative", LADLE_OPTION_BOOLEAN, N_ ("Choose where versions start") },
  { "start_date_alternative", LADLE_OPTION_CHOICE, N_ ("Versions start at"), .initial = "none",
    .when = "use_start_date_alternative", .choices = starts },
  { "start_date_field_name", LADLE_OPTION_FIELD, N_ ("Field with the start"),
    .when = "use_start_date_alternative&start_date_alternative=column_value" },
  LADLE_KEPT ("useBatch", "N"),
  { 0 },
};

typedef struct
{
  LadleDimension dimension;
  gboolean has_started;
} State;

/* @table is NULL where it is not known. */
static void
add_fields (const LadleSettings *settings, const LadleSchema *table, LadleSchema *fields)
{
  ladle_schema_add_named (fields, settings,
                          ladle_settings_get_string (settings, "fields/return/rename") != NULL
                              ? "fields/return/rename"
                              : LADLE_KEY_COLUMN,
                          LADLE_VALUE_INTEGER, 9);
  for (guint i = 0; !ladle_settings_get_boolean (settings, "update")
                    && i < ladle_settings_get_n_rows (settings, LADLE_DIMENSION_FIELDS);
       i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, LADLE_DIMENSION_FIELDS, i);
      LadleValueType declared = ladle_value_type_from_name (
          ladle_settings_get_string (row, "update"));
      int column = table != NULL
                       ? ladle_schema_find (table, ladle_settings_get_string (row, "lookup"))
                       : -1;
      LadleField field = column >= 0
                             ? table->fields[column]
                             : ladle_field_make (ladle_settings_get_string (row, "lookup"),
                                                 declared != LADLE_VALUE_NONE ? declared
                                                                              : LADLE_VALUE_STRING);

      if (ladle_settings_get_string (row, "name") != NULL)
        field.name = g_intern_string (ladle_settings_get_string (row, "name"));
      ladle_schema_add (fields, field);
    }
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  g_autoptr (LadleSchema) table = ladle_settings_get_boolean (context->settings, "update")
                                      ? NULL
                                      : ladle_fields_context_describe_table (context);

  add_fields (context->settings, table, fields);
}

static LadleTableDesign *
design_table (const LadleFieldsContext *context)
{
  LadleTableDesign *design;

  if (!ladle_settings_get_boolean (context->settings, "update"))
    return NULL;
  design = ladle_dimension_design_new (context->settings);
  ladle_table_design_add (design,
                          ladle_settings_get_string (context->settings, "fields/return/version"),
                          ladle_field_make (NULL, LADLE_VALUE_INTEGER), FALSE);
  ladle_table_design_add (design, ladle_settings_get_string (context->settings, "fields/date/from"),
                          ladle_field_make (NULL, LADLE_VALUE_DATE), FALSE);
  ladle_table_design_add (design, ladle_settings_get_string (context->settings, "fields/date/to"),
                          ladle_field_make (NULL, LADLE_VALUE_DATE), FALSE);
  ladle_table_design_add_rows (design, context, LADLE_DIMENSION_KEYS, "lookup", "name", TRUE);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_DIMENSION_FIELDS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, LADLE_DIMENSION_FIELDS,
                                                         i);
      LadleDimensionRole role = ladle_settings_get_choice (row, "update");
      LadleValueType type = role == LADLE_ROLE_IS_LAST ? LADLE_VALUE_BOOLEAN : LADLE_VALUE_DATE;

      if (role >= LADLE_ROLE_TIME_CHANGED)
        ladle_table_design_add (design, ladle_settings_get_string (row, "lookup"),
                                ladle_field_make (NULL, type), FALSE);
    }
  ladle_table_design_add_rows (design, context, LADLE_DIMENSION_FIELDS, "lookup", "name", FALSE);
  return design;
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->dimension.run_date = ladle_value_date (g_get_real_time () / 1000);
  return ladle_session_open (&self->dimension.session, step, "commit", error);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (!ladle_step_require_settings (step, error))
    return FALSE;
  return ladle_dimension_prepare (&self->dimension, error);
}

static gboolean
start (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleSchema) table = ladle_database_describe_table (
      self->dimension.session.database, ladle_session_get_table (&self->dimension.session, NULL),
      ladle_step_get_cancellable (step), error);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (ladle_step_get_input_fields (step));

  if (table == NULL)
    return FALSE;
  add_fields (ladle_step_get_settings (step), table, fields);
  ladle_step_set_output_fields (step, fields);
  self->has_started = TRUE;
  return ladle_dimension_start (&self->dimension, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleValue *found;

  if (!self->has_started && !start (step, error))
    return ladle_error_make_fatal (error);
  found = ladle_dimension_visit (&self->dimension, row, error);
  if (found == NULL)
    return FALSE;
  for (guint i = ladle_step_get_input_fields (step)->n_fields;
       i < ladle_step_get_output_fields (step)->n_fields; i++)
    ladle_row_set (row, i, *found++);
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_dimension_lookup = {
  .id = "DimensionLookup",
  .name = N_ ("Dimension lookup/update"),
  .chinese_name = "维度查询/更新",
  .summary = N_ (
      "Finds the version of a dimension’s row that is valid at a date, and keeps its history."),
  .category = LADLE_CATEGORY_WAREHOUSE,
  .flags = LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_LEARNS_FIELDS,
  .effects_when = "update",
  .options = options,
  .derive_fields = derive_fields,
  .design_table = design_table,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
};
