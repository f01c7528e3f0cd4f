#include "kit/databases/keyed-writer.h"
#include "kit/options.h"
#include "kit/suggestions.h"
#include "value/text.h"

extern const LadleDescriptor ladle_step_merge_rows;

/* The settings of the nearest Merge rows whose mark still comes in, or NULL. */
static LadleSettings *
find_merge (const LadleFieldsContext *context)
{
  g_autoptr (GPtrArray) upstream = ladle_graph_sort_upstream (context->graph, context->node);

  for (guint i = upstream->len; i-- > 0;)
    {
      const LadleNode *node = upstream->pdata[i];
      g_autoptr (LadleSettings) merge = NULL;

      if (node->descriptor != &ladle_step_merge_rows)
        continue;
      merge = ladle_settings_new (ladle_step_merge_rows.options, node->element, NULL);
      if (context->input->open
          || ladle_schema_find (context->input, ladle_settings_get_string (merge, "flag_field"))
                 >= 0)
        return g_steal_pointer (&merge);
    }
  return NULL;
}

static void
fill_blank (LadleSettings *settings, const char *key, const char *value)
{
  if (ladle_settings_get_string (settings, key) == NULL)
    ladle_settings_set_string (settings, key, value);
}

/* The operation is no column, and a key is not updated. */
static gboolean
suggest_columns (const LadleFieldsContext *context, LadleSettings *settings,
                 const LadleOption *table, GError **error)
{
  g_autoptr (LadleSettings) merge = find_merge (context);
  const char *operation = ladle_settings_get_string (settings, "operation_order_field");

  if (operation == NULL && merge != NULL)
    operation = ladle_settings_get_string (merge, "flag_field");
  for (guint i = 0; i < context->input->n_fields; i++)
    {
      const LadleField *field = &context->input->fields[i];
      LadleSettings *row;

      if (ladle_names_equal (field->name, operation)
          || ladle_settings_lists (settings, LADLE_VALUES, "rename", field->name))
        continue;
      row = ladle_settings_insert_row (settings, LADLE_VALUES, -1);
      ladle_settings_set_field (row, field);
      ladle_settings_set_boolean (
          row, "update", !ladle_settings_lists (settings, LADLE_KEYS, "name", field->name));
    }
  return TRUE;
}

static gboolean
suggest_keys (const LadleFieldsContext *context, LadleSettings *settings, const LadleOption *table,
              GError **error)
{
  g_autoptr (LadleSettings) merge = find_merge (context);

  if (merge == NULL)
    return ladle_suggest_input_fields (context, settings, table, error);

  for (guint i = 0; i < ladle_settings_get_n_rows (merge, "keys/key"); i++)
    {
      const char *name = ladle_settings_get_string (ladle_settings_get_row (merge, "keys/key", i),
                                                    ".");
      LadleSettings *row = ladle_settings_add_unlisted (settings, table, "name", name);

      if (row != NULL)
        ladle_settings_set_string (row, "field", name);
    }
  fill_blank (settings, "operation_order_field", ladle_settings_get_string (merge, "flag_field"));
  fill_blank (settings, "order_insert", "new");
  fill_blank (settings, "order_update", "changed");
  fill_blank (settings, "order_delete", "deleted");
  if (ladle_settings_get_n_rows (settings, LADLE_VALUES) > 0)
    return TRUE;
  return suggest_columns (context, settings, NULL, error);
}

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Table")),
  LADLE_CONNECTION_OPTION,
  { "lookup/schema", LADLE_OPTION_DB_SCHEMA, N_ ("Schema"), LADLE_HELP_SCHEMA,
    .flags = LADLE_OPTION_VARIABLES },
  { "lookup/table", LADLE_OPTION_DB_TABLE, N_ ("Table"), LADLE_HELP_TABLE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE,
    .when = "!tablename_in_field" },
  { LADLE_KEYS, LADLE_OPTION_TABLE, NC_ ("to look up", "Keys"),
    N_ ("After Merge rows, the button takes its keys, and fills in the columns and operations too."),
    .columns = ladle_table_key_columns, .suggest = suggest_keys },
  { LADLE_VALUES, LADLE_OPTION_TABLE, NC_ ("to update", "Columns"),
    N_ ("What is written to the table."), .columns = ladle_upserted_columns,
    .suggest = suggest_columns },
  LADLE_COMMIT_OPTION ("100"),
  { "tablename_in_field", LADLE_OPTION_BOOLEAN, N_ ("Take the table’s name from a field"),
    N_ ("Each row is written to the table that it names."), .flags = LADLE_OPTION_RARE },
  { "tablename_field", LADLE_OPTION_FIELD, N_ ("Field with the table’s name"),
    N_ ("Its value is the name of a table in the schema above."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE, .when = "tablename_in_field" },
  LADLE_PAGE (N_ ("Operation")),
  { "operation_order_field", LADLE_OPTION_FIELD, N_ ("Field with the operation"),
    N_ ("Such as the flag of Merge rows. A row with none of the values below only goes on."),
    .flags = LADLE_OPTION_REQUIRED },
  { "order_insert", LADLE_OPTION_TEXT, N_ ("Insert when it is"), N_ ("Merge rows writes “new”."),
    .flags = LADLE_OPTION_VARIABLES },
  { "order_update", LADLE_OPTION_TEXT, N_ ("Update when it is"),
    N_ ("Merge rows writes “changed”."), .flags = LADLE_OPTION_VARIABLES },
  { "order_delete", LADLE_OPTION_TEXT, N_ ("Delete when it is"),
    N_ ("Merge rows writes “deleted”."), .flags = LADLE_OPTION_VARIABLES },
  { "perform_lookup", LADLE_OPTION_BOOLEAN, N_ ("Look rows up first"),
    N_ ("Updates only rows that differ. A key that is missing is then an error, unless inserted."),
    .flags = LADLE_OPTION_RARE },
  LADLE_KEPT ("use_batch", "N"),
  { 0 },
};

static gboolean
is_order (LadleStep *step, LadleValue text, const char *key)
{
  return ladle_settings_get_string (ladle_step_get_settings (step), key) != NULL
         && ladle_text_equal (text, ladle_value_string (ladle_settings_get_string (
                                        ladle_step_get_settings (step), key)));
}

static gboolean
choose_rule (LadleStep *step, LadleValue text, LadleWriteRule *rule, GError **error)
{
  LadleWrite write;

  if (ladle_value_is_null (text))
    return ladle_fail (
        error, LADLE_ERROR_VALUE, _ ("The field “%s” names no operation"),
        ladle_settings_get_string (ladle_step_get_settings (step), "operation_order_field"));
  if (is_order (step, text, "order_insert"))
    write = LADLE_WRITE_INSERT;
  else if (is_order (step, text, "order_update"))
    write = LADLE_WRITE_UPDATE;
  else if (is_order (step, text, "order_delete"))
    write = LADLE_WRITE_DELETE;
  else
    write = LADLE_WRITE_NOTHING;
  if (write == LADLE_WRITE_INSERT
      || !ladle_settings_get_boolean (ladle_step_get_settings (step), "perform_lookup"))
    *rule = (LadleWriteRule){ .if_missing = write };
  else
    *rule = (LadleWriteRule){
      .looks_up = TRUE,
      .if_missing = LADLE_WRITE_REFUSE,
      .if_different = write,
      .if_same = write == LADLE_WRITE_UPDATE ? LADLE_WRITE_NOTHING : write,
    };
  return TRUE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  LadleKeyedWriter *self = ladle_step_get_state (step);

  self->choose_rule = choose_rule;
  self->rule_option = "operation_order_field";
  self->table_option = ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                   "tablename_in_field")
                           ? "tablename_field"
                           : NULL;
  return ladle_keyed_writer_prepare (step, error);
}

const LadleDescriptor ladle_step_synchronize_after_merge = {
  .id = "SynchronizeAfterMerge",
  .name = N_ ("Synchronize after merge"),
  .chinese_name = "数据同步",
  .summary = N_ (
      "Inserts, updates or deletes each row, as a field such as that of Merge rows says."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .design_table = ladle_keyed_writer_design,
  .state_size = sizeof (LadleKeyedWriter),
  .init = ladle_step_open_session,
  .prepare = prepare,
  .process_batch = ladle_keyed_writer_process,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
  .error_code = "SUYNC001",
};
