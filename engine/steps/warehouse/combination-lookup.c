#include "db/sql/table-design.h"
#include "steps/warehouse/rounds.h"
#include "value/compare.h"

#define KEYS "fields/key"

/* The values after the input's. */
enum
{
  KEY,
  HASH,
  NOW,
  N_EXTRAS
};

typedef struct
{
  LadleSession session;
  GArray *keys;
  guint extras;         /* the place of the first */
  LadleAssignment hash; /* whose column is NULL if there is none */
  LadleValue *combination;
  GArray *passed; /* the input fields that are kept */
  LadleValue *output;
  LadleDimensionInsert insert;
  LadleRowCache *cache;
  LadleRounds *rounds;
  gboolean has_started;
} State;

/* The last row that a round has inserted for a combination. */
typedef struct
{
  const LadleValue *values;
} History;

static const LadleOption columns[] = {
  { "lookup", LADLE_OPTION_DB_COLUMN, N_ ("Table column"), .flags = LADLE_OPTION_REQUIRED },
  { "name", LADLE_OPTION_FIELD, N_ ("Stream field"), .flags = LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Table")),
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("schema", "table"),
  { KEYS, LADLE_OPTION_TABLE, N_ ("Combination"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { LADLE_KEY_COLUMN, LADLE_OPTION_NEW_FIELD, N_ ("Technical key"),
    .flags = LADLE_OPTION_REQUIRED },
  LADLE_KEY_METHOD_OPTIONS,
  LADLE_PAGE (N_ ("Options")),
  LADLE_COMMIT_OPTION_WITH ("100", LADLE_OPTION_LITERAL_IN_KETTLE),
  { "cache_size", LADLE_OPTION_INTEGER, N_ ("Rows to remember"),
    N_ ("0 is no limit, and -1 is none."), .initial = "9999" },
  { "replace", LADLE_OPTION_BOOLEAN, N_ ("Remove the fields of the combination") },
  { "preloadCache", LADLE_OPTION_BOOLEAN, N_ ("Read the table first") },
  { "crc", LADLE_OPTION_BOOLEAN, N_ ("Keep a hash code of the combination") },
  { "crcfield", LADLE_OPTION_DB_COLUMN, N_ ("Column for the hash code"), .initial = "hashcode",
    .when = "crc" },
  { "last_update_field", LADLE_OPTION_DB_COLUMN, N_ ("Column for the time of insertion") },
  { 0 },
};

static gboolean
is_removed (const LadleSettings *settings, const LadleField *field)
{
  return ladle_settings_get_boolean (settings, "replace")
         && ladle_settings_lists (settings, KEYS, "name", field->name);
}

static LadleTableDesign *
design_table (const LadleFieldsContext *context)
{
  LadleTableDesign *design = ladle_dimension_design_new (context->settings);
  gboolean is_hashed = ladle_settings_get_boolean (context->settings, "crc");

  if (is_hashed)
    ladle_table_design_add (design, ladle_settings_get_string (context->settings, "crcfield"),
                            ladle_field_make (NULL, LADLE_VALUE_INTEGER), TRUE);
  ladle_table_design_add_rows (design, context, KEYS, "lookup", "name", !is_hashed);
  ladle_table_design_add (design,
                          ladle_settings_get_string (context->settings, "last_update_field"),
                          ladle_field_make (NULL, LADLE_VALUE_DATE), FALSE);
  return design;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, LADLE_KEY_COLUMN, LADLE_VALUE_INTEGER,
                          LADLE_INTEGER_LENGTH);
  for (guint i = context->input->n_fields; i-- > 0;)
    if (is_removed (context->settings, &fields->fields[i]))
      ladle_schema_remove (fields, i);
}

static gboolean
init (LadleStep *step, GError **error)
{
  return ladle_session_open (ladle_step_get_state (step), step, "commit", error);
}

static const LadleValue *
take_combination (State *self, const LadleValue *values)
{
  for (guint i = 0; i < self->keys->len; i++)
    self->combination[i] = values[ladle_table_keys_get (self->keys, i)->places[0]];
  return self->combination;
}

static gboolean
complete (gpointer data, LadleValue *values, GError **error)
{
  State *self = data;
  guint32 hash = 0;

  for (guint i = 0; self->hash.column != NULL && i < self->keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (self->keys, i);

      hash ^= ladle_field_java_hash (&key->fields[0], values[key->places[0]]);
    }
  values[self->extras + HASH] = ladle_value_integer ((gint32) hash);
  return TRUE;
}

static gboolean
is_cached (gpointer data, const LadleValue *values)
{
  State *self = data;

  return self->cache != NULL && ladle_row_cache_has (self->cache, take_combination (self, values));
}

/* Whether the row's lookup would find the row of @history, and no other. */
static gboolean
finds_inserted (State *self, const History *history, const LadleValue *values,
                const LadleAnswer *answer)
{
  LadleValue stored;

  if (answer->values != NULL)
    return FALSE;
  if (self->hash.column == NULL)
    return TRUE;
  return values[self->hash.place].integer == history->values[self->hash.place].integer
         && ladle_rounds_predict (self->rounds, &self->hash, values, NULL, &stored);
}

static gboolean
take_key (const LadleAnswer *answer, LadleArena *arena, LadleValue *key, GError **error)
{
  *key = answer->values[0];
  if (key->type != LADLE_VALUE_INTEGER
      && !ladle_value_convert (&answer->fields->fields[0], *key, LADLE_VALUE_INTEGER, arena, key,
                               error))
    return FALSE;
  if (ladle_value_is_null (*key))
    *key = ladle_value_integer (0);
  return TRUE;
}

static gboolean
find_or_insert (State *self, LadleValue *values, LadleArena *arena, LadleValue *key, GError **error)
{
  History *history = ladle_rounds_get_history (self->rounds);
  LadleAnswer answer;

  if (!ladle_rounds_find (self->rounds, values, &answer, error))
    return FALSE;
  if (history != NULL)
    {
      *key = history->values[self->extras + KEY];
      return finds_inserted (self, history, values, &answer) || ladle_rounds_cut (self->rounds);
    }
  if (answer.values != NULL)
    return take_key (&answer, arena, key, error);

  values[self->extras + NOW] = ladle_value_date (g_get_real_time () / 1000);
  if (!ladle_rounds_insert (self->rounds, values, error))
    return FALSE;
  history = ladle_rounds_get_history (self->rounds);
  if (history != NULL)
    history->values = values;
  *key = values[self->extras + KEY];
  return TRUE;
}

static gboolean
visit (gpointer data, LadleValue *values, LadleArena *arena, LadleValue *key, GError **error)
{
  State *self = data;
  const LadleValue *cached = NULL;

  if (self->cache != NULL)
    cached = ladle_row_cache_find (self->cache, take_combination (self, values));
  if (cached != NULL)
    {
      *key = *cached;
      return TRUE;
    }
  if (!find_or_insert (self, values, arena, key, error))
    return FALSE;
  if (self->cache != NULL)
    ladle_row_cache_store (self->cache, take_combination (self, values), key);
  return TRUE;
}

static void
make_insert (State *self, const LadleSettings *settings)
{
  const char *time = ladle_settings_get_string (settings, "last_update_field");
  LadleTableWrite *write;

  ladle_dimension_insert_init (&self->insert, &self->session, self->extras + KEY);
  write = self->insert.write;
  if (self->hash.column != NULL)
    ladle_table_write_assign (write, self->hash.column, self->hash.field, self->hash.place);
  if (time != NULL)
    ladle_table_write_assign (write, time, ladle_field_make ("", LADLE_VALUE_DATE),
                              self->extras + NOW);
  for (guint i = 0; i < self->keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (self->keys, i);

      ladle_table_write_assign (write, key->column, key->fields[0], key->places[0]);
    }
}

static LadleQuestion
make_question (State *self)
{
  LadleStep *step = self->session.step;
  GArray *keys = ladle_step_keep (step, g_array_copy (self->keys), g_array_unref);
  GPtrArray *names = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  LadleTableKey hash = {
    .column = self->hash.column,
    .test = LADLE_KEY_EQUAL,
    .n_operands = 1,
    .places = { self->hash.place },
    .fields = { self->hash.field },
  };

  if (self->hash.column != NULL)
    g_array_append_val (keys, hash);
  g_ptr_array_add (names, (char *) self->insert.column);
  return (LadleQuestion){
    .table = self->insert.write->table,
    .keys = keys,
    .columns = names,
    .notices_second = TRUE,
    .takes_lowest = TRUE,
  };
}

static LadleRounds *
make_rounds (State *self)
{
  LadleStep *step = self->session.step;
  LadleRoundWork work = {
    .session = &self->session,
    .rows = ladle_coming_rows_new (step, self->extras + N_EXTRAS),
    .width = self->extras + N_EXTRAS,
    .question = make_question (self),
    .natural_keys = self->keys,
    .cache = self->cache,
    .insert = &self->insert,
    .updates = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref),
    .history_size = sizeof (History),
    .n_outputs = 1,
    .complete = complete,
    .is_cached = is_cached,
    .visit = visit,
    .data = self,
  };

  for (guint i = 0; i < self->keys->len; i++)
    {
      guint field = ladle_table_keys_get (self->keys, i)->places[0];

      ladle_coming_rows_add (work.rows, field, LADLE_VALUE_NONE, field);
    }
  return ladle_rounds_new (&work);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *input = ladle_step_get_input_fields (step);
  gint64 cache_size = ladle_settings_get_integer (settings, "cache_size", 0);
  const char *hash_column = ladle_settings_get_string (settings, "crcfield");

  if (!ladle_step_require_settings (step, error))
    return FALSE;
  self->keys = ladle_step_read_equal_keys (step, KEYS, LADLE_KEY_EQUAL_OR_NULL, error);
  if (self->keys == NULL)
    return FALSE;
  self->extras = input->n_fields;
  if (ladle_settings_get_boolean (settings, "crc"))
    self->hash = (LadleAssignment){
      .column = hash_column != NULL ? hash_column : "",
      .field = ladle_field_make ("", LADLE_VALUE_INTEGER),
      .place = self->extras + HASH,
    };
  self->combination = ladle_step_new_array (step, LadleValue, self->keys->len);
  self->passed = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  for (guint i = 0; i < input->n_fields; i++)
    if (!is_removed (settings, &input->fields[i]))
      g_array_append_val (self->passed, i);
  self->output = ladle_step_new_array (step, LadleValue, self->passed->len + 1);
  if (cache_size >= 0)
    self->cache = ladle_step_keep (step, ladle_row_cache_new (self->keys->len, 1, cache_size),
                                   ladle_row_cache_free);
  make_insert (self, settings);
  self->rounds = make_rounds (self);
  return TRUE;
}

static gboolean
preload (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleStatement *query = ladle_session_new_statement (&self->session, LADLE_STATEMENT_ONCE,
                                                       "SELECT ", "");
  g_autoptr (LadleResult) result = NULL;

  ladle_statement_append_name (
      query, "MIN(", ladle_settings_get_string (ladle_step_get_settings (step), LADLE_KEY_COLUMN),
      ")");
  for (guint i = 0; i < self->keys->len; i++)
    ladle_statement_append_name (query, ", ", ladle_table_keys_get (self->keys, i)->column, "");
  ladle_statement_append (query, " FROM %s", self->insert.write->table);
  for (guint i = 0; i < self->keys->len; i++)
    ladle_statement_append_name (query, i == 0 ? " GROUP BY " : ", ",
                                 ladle_table_keys_get (self->keys, i)->column, "");
  result = ladle_statement_fetch (
      query, NULL, ladle_settings_get_integer (ladle_step_get_settings (step), "cache_size", 0),
      ladle_step_get_cancellable (step), error);
  for (guint row = 0; result != NULL && row < result->rows->len; row++)
    {
      LadleValue key = ladle_value_integer (0);

      if (!ladle_result_get_integer (result, row, 0, &key.integer, error))
        return FALSE;
      ladle_row_cache_store (self->cache, ladle_result_get_row (result, row) + 1, &key);
      ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
    }
  return result != NULL;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleValue *key;

  if (!self->has_started && self->cache != NULL
      && ladle_settings_get_boolean (ladle_step_get_settings (step), "preloadCache")
      && !preload (step, error))
    return ladle_error_make_fatal (error);
  self->has_started = TRUE;
  key = ladle_rounds_visit (self->rounds, row, error);
  if (key == NULL)
    return FALSE;
  for (guint i = 0; i < self->passed->len; i++)
    self->output[i] = ladle_row_peek (row, g_array_index (self->passed, guint, i));
  self->output[self->passed->len] = *key;
  return ladle_step_emit_values (step, self->output, error);
}

const LadleDescriptor ladle_step_combination_lookup = {
  .id = "CombinationLookup",
  .name = N_ ("Combination lookup/update"),
  .chinese_name = "联合查询/更新",
  .summary = N_ (
      "Gives each combination of values its key in a table, and inserts those that are new."),
  .category = LADLE_CATEGORY_WAREHOUSE,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .design_table = design_table,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .store = ladle_step_finish_session,
  .finish = ladle_step_finish_session,
  .error_code = "CBL001",
};
