#include "algorithms/row-cache.h"
#include "steps/lookup/lookahead.h"
#include "value/compare.h"

#define VALUES "lookup/value"

typedef struct
{
  LadleSession session;
  GArray *keys; /* whose places are in `operands` once the table is known */
  guint n_operands;
  LadleValue *operands;
  guint n_values;
  LadleValue *values; /* and after them one that is null unless they were found */
  LadleValue *defaults;
  const char *table_name; /* quoted */
  LadleComingRows *rows;
  LadleLookahead *lookahead;
  LadleRowCache *cache;
  LadleResult *table; /* all of it, keys first, where a cache by key cannot serve */
  gboolean is_loaded;
  gboolean drops_unmatched;
} State;

/* Lists the table's columns, but not the keys, whose values the rows have already. */
static gboolean
suggest_columns (const LadleFieldsContext *context, LadleSettings *settings,
                 const LadleOption *table, GError **error)
{
  g_autoptr (LadleSchema) found = NULL;
  LadleFieldsContext asking = *context;
  GError *failure = NULL;

  asking.may_connect = TRUE;
  asking.error = &failure;
  found = ladle_fields_context_describe_table (&asking);
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }
  if (found == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No table is named"));

  for (guint i = 0; i < found->n_fields; i++)
    {
      const LadleField *column = &found->fields[i];
      LadleSettings *row;

      if (ladle_settings_lists (settings, LADLE_KEYS, "field", column->name)
          || ladle_settings_lists (settings, VALUES, "name", column->name))
        continue;
      row = ladle_settings_insert_row (settings, VALUES, -1);
      ladle_settings_set_string (row, "name", column->name);
      ladle_settings_set_string (row, "type", ladle_value_type_to_name (column->type));
    }
  return TRUE;
}

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), N_ ("The column whose value is fetched."),
    .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_NEW_FIELD, N_ ("New name"), LADLE_HELP_RENAME },
  { "default", LADLE_OPTION_TEXT, NC_ ("value", "Default"),
    N_ ("For rows that match nothing. A null that is found stays null.") },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("It counts only until the table is read: the field gets the column’s type."),
    .flags = LADLE_OPTION_RARE, .initial = "String", .missing = "String" },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Table")),
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("lookup/schema", "lookup/table"),
  LADLE_KEYS_OPTION,
  { VALUES, LADLE_OPTION_TABLE, N_ ("Columns to add"),
    N_ ("Each becomes a field, with its value from the first row that matches."),
    .columns = columns, .suggest = suggest_columns },
  LADLE_PAGE (N_ ("Options")),
  { "cache", LADLE_OPTION_BOOLEAN, N_ ("Enable cache"),
    N_ ("Remembers each answer, and so misses what changes in the table during the run.") },
  { "cache_load_all", LADLE_OPTION_BOOLEAN, N_ ("Read the whole table first"),
    N_ ("Keys are then compared exactly, whatever the table’s collation."),
    .flags = LADLE_OPTION_BESIDE, .when = "cache" },
  { "cache_size", LADLE_OPTION_INTEGER, N_ ("Cache size"),
    N_ ("The most answers to remember. 0 is no limit."), .initial = "0",
    .when = "cache&!cache_load_all" },
  { "lookup/eat_row_on_failure", LADLE_OPTION_BOOLEAN, N_ ("Drop rows without a match"),
    N_ ("Otherwise they take the error hop, or without one go on with the defaults.") },
  { "lookup/fail_on_multiple", LADLE_OPTION_BOOLEAN, N_ ("Fail on a second match"),
    N_ ("Otherwise the first match counts. It is not tested if the whole table is read.") },
  { "lookup/orderby", LADLE_OPTION_TEXT, N_ ("Order by"),
    N_ ("SQL, as after ORDER BY. The first match counts.") },
  { 0 },
};

/* A column keeps its own type, whatever was declared. @table may be NULL. */
static void
add_values (const LadleSettings *settings, const LadleSchema *table, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, VALUES); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, VALUES, i);
      LadleField field = ladle_field_make (
          ladle_settings_get_string (
              row, ladle_settings_get_string (row, "rename") != NULL ? "rename" : "name"),
          ladle_settings_get_value_type (row, "type"));
      int column = table != NULL
                       ? ladle_schema_find (table, ladle_settings_get_string (row, "name"))
                       : -1;
      const char *name = field.name;

      if (column >= 0 && table->fields[column].type != field.type)
        field = table->fields[column];
      field.name = name;
      ladle_schema_add (fields, field);
    }
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  g_autoptr (LadleSchema) table = ladle_fields_context_describe_table (context);

  add_values (context->settings, table, fields);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if ((self->keys = ladle_step_read_table_keys (step, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < self->keys->len; i++)
    self->n_operands += ladle_table_keys_get (self->keys, i)->n_operands;
  self->rows = ladle_coming_rows_new (step, self->n_operands);
  self->drops_unmatched = ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                      "lookup/eat_row_on_failure");
  self->n_values = ladle_settings_get_n_rows (ladle_step_get_settings (step), VALUES);
  self->operands = ladle_step_new_array (step, LadleValue, self->n_operands);
  self->values = ladle_step_new_array (step, LadleValue, self->n_values + 1);
  self->defaults = ladle_step_new_array (step, LadleValue, self->n_values);
  return TRUE;
}

static GPtrArray *
list_value_columns (LadleStep *step)
{
  State *self = ladle_step_get_state (step);
  GPtrArray *names = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);

  for (guint i = 0; i < self->n_values; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), VALUES, i);

      g_ptr_array_add (names, (char *) ladle_settings_get_string (row, "name"));
    }
  return names;
}

/* The keys and then the values. */
static LadleStatement *
make_table_query (LadleStep *step)
{
  State *self = ladle_step_get_state (step);
  LadleStatement *query = ladle_session_new_statement (&self->session, 0, "SELECT ", "");
  const GPtrArray *names = list_value_columns (step);
  const char *order = ladle_settings_get_string (ladle_step_get_settings (step), "lookup/orderby");

  for (guint i = 0; i < self->keys->len; i++)
    ladle_statement_append_name (query, "", ladle_table_keys_get (self->keys, i)->column, ", ");
  for (guint i = 0; i < names->len; i++)
    ladle_statement_append_name (query, "", names->pdata[i], ", ");
  ladle_statement_append (query, "0 AS ladle_found FROM %s", self->table_name);
  if (order != NULL)
    ladle_statement_append (query, " ORDER BY %s", order);
  return query;
}

/* Sets the values from @found, whose fields are @fields. */
static gboolean
take_values (LadleStep *step, const LadleField *fields, const LadleValue *found, LadleArena *arena,
             GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleField *added = ladle_step_get_output_fields (step)->fields
                            + ladle_step_get_input_fields (step)->n_fields;

  for (guint i = 0; i < self->n_values; i++)
    {
      self->values[i] = found[i];
      if (found[i].type != added[i].type
          && !ladle_value_convert (&fields[i], found[i], added[i].type, arena, &self->values[i],
                                   error))
        return FALSE;
    }
  self->values[self->n_values] = ladle_value_boolean (TRUE);
  return TRUE;
}

static gboolean
take_table_row (LadleStep *step, const LadleResult *table, guint row, LadleArena *arena,
                GError **error)
{
  State *self = ladle_step_get_state (step);

  return take_values (step, table->fields->fields + self->keys->len,
                      ladle_result_get_row (table, row) + self->keys->len, arena, error);
}

static gboolean
load_table (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleResult) result = ladle_statement_fetch (make_table_query (step), NULL, 0,
                                                          ladle_step_get_cancellable (step), error);
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  if (result == NULL)
    return FALSE;
  ladle_step_count (step, LADLE_COUNTER_INPUT, result->rows->len);
  for (guint row = 0; self->cache != NULL && row < result->rows->len; row++)
    {
      const LadleValue *found = ladle_result_get_row (result, row);
      gboolean suits = TRUE;

      for (guint i = 0, place = 0; i < self->keys->len; i++)
        if (ladle_table_keys_get (self->keys, i)->n_operands > 0)
          self->operands[place++] = found[i];
        else
          suits &= ladle_value_is_null (found[i]);
      ladle_arena_reset (arena);
      if (!take_table_row (step, result, row, arena, error)
          || !ladle_step_weigh (step, ladle_row_cache_get_memory (self->cache), error))
        return FALSE;
      if (suits)
        ladle_row_cache_store (self->cache, self->operands, self->values);
    }
  if (self->cache == NULL)
    self->table = ladle_step_keep (step, g_steal_pointer (&result), ladle_result_free);
  return TRUE;
}

/* As the column's Boolean, the key 2 would find the row of 1. */
static gboolean
seeks_number_in_tinyint (const State *self, const LadleField *key, const LadleField *column)
{
  return column->type == LADLE_VALUE_BOOLEAN && ladle_value_type_is_numeric (key->type)
         && ladle_database_get_dialect (self->session.database)->booleans_are_numbers;
}

static LadleLookahead *
make_lookahead (LadleStep *step)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleQuestion question = {
    .table = self->table_name,
    .keys = self->keys,
    .columns = list_value_columns (step),
    .order = ladle_settings_get_string (settings, "lookup/orderby"),
    .notices_second = ladle_settings_get_boolean (settings, "lookup/fail_on_multiple"),
  };

  return ladle_lookahead_new (step, ladle_table_lookup_new (&self->session, &question), self->rows,
                              self->cache);
}

static gboolean
start (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const char *name = self->table_name = ladle_session_get_table (&self->session, NULL);
  g_autoptr (LadleSchema) table = ladle_database_describe_table (
      self->session.database, name, ladle_step_get_cancellable (step), error);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (ladle_step_get_input_fields (step));
  gboolean all_equal = TRUE;
  gboolean needs_server = FALSE;

  if (table == NULL)
    return FALSE;
  for (guint i = 0, place = 0; i < self->keys->len; i++)
    {
      LadleTableKey *key = ladle_table_keys_get (self->keys, i);
      guint column;

      if (!ladle_schema_require (table, key->column, &column, error))
        return FALSE;
      for (guint j = 0; j < key->n_operands; j++)
        {
          if (seeks_number_in_tinyint (self, &key->fields[j], &table->fields[column]))
            needs_server = TRUE;
          else
            key->fields[j].type = table->fields[column].type;
          ladle_coming_rows_add (self->rows, key->places[j], key->fields[j].type, place);
          key->places[j] = place++;
        }
      all_equal &= key->test == LADLE_KEY_EQUAL || key->test == LADLE_KEY_NULL;
      needs_server |= key->test == LADLE_KEY_LIKE;
    }
  add_values (ladle_step_get_settings (step), table, fields);
  ladle_step_set_output_fields (step, fields);
  for (guint i = 0; i < self->n_values; i++)
    {
      const LadleField *field = &fields->fields[ladle_step_get_input_fields (step)->n_fields + i];
      LadleField text = ladle_field_make (field->name, LADLE_VALUE_STRING);

      if (!ladle_value_convert (
              &text,
              ladle_value_string (ladle_settings_get_string (
                  ladle_settings_get_row (ladle_step_get_settings (step), VALUES, i), "default")),
              field->type, ladle_step_get_arena (step), &self->defaults[i], error))
        return FALSE;
    }
  self->is_loaded = ladle_settings_get_boolean (ladle_step_get_settings (step), "cache")
                    && ladle_settings_get_boolean (ladle_step_get_settings (step), "cache_load_all")
                    && !needs_server;
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "cache") && all_equal)
    self->cache = ladle_step_keep (
        step,
        ladle_row_cache_new (self->n_operands, self->n_values + 1,
                             self->is_loaded ? 0
                                             : ladle_settings_get_integer (
                                                 ladle_step_get_settings (step), "cache_size", 0)),
        ladle_row_cache_free);
  self->lookahead = make_lookahead (step);
  return !self->is_loaded || load_table (step, error);
}

static gboolean
matches (const LadleTableKey *key, LadleValue stored, const LadleValue *operands)
{
  int order = key->n_operands > 0 ? ladle_value_compare (stored, operands[key->places[0]]) : 0;

  switch (key->test)
    {
    case LADLE_KEY_UNEQUAL:
      return order != 0;
    case LADLE_KEY_LESS:
      return order < 0;
    case LADLE_KEY_AT_MOST:
      return order <= 0;
    case LADLE_KEY_MORE:
      return order > 0;
    case LADLE_KEY_AT_LEAST:
      return order >= 0;
    case LADLE_KEY_BETWEEN:
      return order >= 0 && ladle_value_compare (stored, operands[key->places[1]]) <= 0;
    case LADLE_KEY_NULL:
      return ladle_value_is_null (stored);
    case LADLE_KEY_NOT_NULL:
      return !ladle_value_is_null (stored);
    default:
      return order == 0;
    }
}

static gboolean
search_table (LadleStep *step, LadleArena *arena, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (guint row = 0; row < self->table->rows->len; row++)
    {
      guint i = 0;

      while (i < self->keys->len
             && matches (ladle_table_keys_get (self->keys, i),
                         ladle_result_get_row (self->table, row)[i], self->operands))
        i++;
      if (i == self->keys->len)
        return take_table_row (step, self->table, row, arena, error);
    }
  return TRUE;
}

static gboolean
ask_server (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean remembers_misses = !self->drops_unmatched && !ladle_step_has_error_hop (step);
  LadleAnswer answer;

  if (!ladle_lookahead_find (self->lookahead, row, self->operands, &answer, error))
    return FALSE;
  if (answer.has_second)
    {
      g_autofree char *keys = ladle_table_keys_describe (self->keys, self->operands);

      return ladle_fail (error, LADLE_ERROR_VALUE, _ ("More than one row has %s"), keys);
    }
  if (answer.values != NULL)
    {
      ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
      if (!take_values (step, answer.fields->fields, answer.values, ladle_row_get_scratch (row),
                        error))
        return FALSE;
    }
  if (self->cache == NULL)
    return TRUE;
  if (answer.values != NULL || remembers_misses)
    ladle_row_cache_store (self->cache, self->operands, self->values);
  return ladle_step_weigh (step, ladle_row_cache_get_memory (self->cache), error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleValue *values = NULL;
  LadleBatch *batch;
  guint index;

  if (self->lookahead == NULL && !start (step, error))
    return ladle_error_make_fatal (error);
  if (!ladle_coming_rows_read_own (self->rows, row, self->operands, error))
    return FALSE;
  if (self->cache != NULL)
    values = ladle_row_cache_find (self->cache, self->operands);
  if (values == NULL)
    {
      values = memset (self->values, 0, (self->n_values + 1) * sizeof *values);
      if (self->table != NULL && !search_table (step, ladle_row_get_scratch (row), error))
        return FALSE;
      if (!self->is_loaded && !ask_server (step, row, error))
        return FALSE;
    }
  if (ladle_value_is_null (values[self->n_values]))
    {
      if (self->drops_unmatched)
        return TRUE;
      batch = ladle_row_get_batch (row, &index);
      if (ladle_step_has_error_hop (step))
        return ladle_step_reject (step, batch, index,
                                  &(LadleRejection){ "No lookup found", NULL, "DBL001" }, error);
      values = self->defaults;
    }
  for (guint i = 0; i < self->n_values; i++)
    ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields + i, values[i]);
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_db_lookup = {
  .id = "DBLookup",
  .name = N_ ("Database lookup"),
  .chinese_name = "数据库查询",
  .summary = N_ ("Adds columns from the table row that has a row’s keys."),
  .category = LADLE_CATEGORY_LOOKUP,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_LEARNS_FIELDS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = ladle_step_open_session,
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "DBLOOKUPD001",
};
