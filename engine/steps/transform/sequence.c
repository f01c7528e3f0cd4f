#include "kit/databases/connect.h"
#include "kit/options.h"

/* Steps that name the same counter share it. */
typedef struct
{
  gint64 start;
  gint64 increment;
  gint64 limit;
  gint64 next;
  GMutex lock;
} Counter;

typedef struct
{
  Counter *counter;
  LadleDatabase *database;
} State;

static const LadleOption options[] = {
  { "valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED, .initial = "valuename" },
  { "use_counter", LADLE_OPTION_BOOLEAN, N_ ("Use a counter"),
    N_ ("It starts anew in each run. Turn it off to use a database sequence."), .initial = "Y" },
  { "start_at", LADLE_OPTION_INTEGER, N_ ("Start at"), N_ ("The number of the first row."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "1", .when = "use_counter" },
  { "increment_by", LADLE_OPTION_INTEGER, N_ ("Increment by"),
    N_ ("What is added for each row. A negative number counts down."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "1", .when = "use_counter" },
  { "use_database", LADLE_OPTION_BOOLEAN, N_ ("Use a database sequence"),
    N_ ("Its numbers carry on from run to run. Turn the counter off for it.") },
  { "connection", LADLE_OPTION_CONNECTION, NC_ ("database", "Connection"), LADLE_HELP_CONNECTION,
    .flags = LADLE_OPTION_REQUIRED, .when = "use_database" },
  { "schema", LADLE_OPTION_DB_SCHEMA, N_ ("Schema"), LADLE_HELP_SCHEMA,
    .flags = LADLE_OPTION_VARIABLES, .when = "use_database" },
  { "seqname", LADLE_OPTION_TEXT, N_ ("Sequence name"),
    N_ ("It must exist in the database. Each row takes its next value."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE,
    .initial = "SEQ_", .when = "use_database" },
  { "max_value", LADLE_OPTION_INTEGER, N_ ("Maximum value"),
    N_ ("After this number, the counter starts again."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "999999999",
    .when = "use_counter" },
  { "counter_name", LADLE_OPTION_TEXT, N_ ("Counter name"),
    N_ ("Steps that give the same name share one counter. Empty is the field’s name."),
    .flags = LADLE_OPTION_RARE, .when = "use_counter" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add (fields,
                    ladle_field_make (ladle_settings_get_string (context->settings, "valuename"),
                                      LADLE_VALUE_INTEGER));
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  if (ladle_settings_get_boolean (context->settings, "use_database")
      == ladle_settings_get_boolean (context->settings, "use_counter"))
    ladle_check_report (problems, LADLE_PROBLEM_ERROR, "use_counter", -1, "%s",
                        _ ("Choose either a counter or a database sequence"));
}

static gpointer
create_counter (gpointer model, GError **error)
{
  Counter *counter = g_memdup2 (model, sizeof (Counter));

  counter->next = counter->start;
  g_mutex_init (&counter->lock);
  return counter;
}

static void
free_counter (gpointer counter)
{
  g_mutex_clear (&((Counter *) counter)->lock);
  g_free (counter);
}

static const LadleSharedType shared_counter = { .create = create_counter,
                                                .commit = NULL,
                                                .free = free_counter };

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const char *name = ladle_settings_get_string (
      settings,
      ladle_settings_get_string (settings, "counter_name") != NULL ? "counter_name" : "valuename");
  Counter wanted = { 0 };

  if (ladle_settings_get_boolean (settings, "use_database")
      == ladle_settings_get_boolean (settings, "use_counter"))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("Choose either a counter or a database sequence"));
  if (ladle_settings_get_boolean (settings, "use_database"))
    return (self->database = ladle_step_connect (step, error)) != NULL;

  if (!ladle_settings_require_integer (settings, "start_at", &wanted.start, error)
      || !ladle_settings_require_integer (settings, "increment_by", &wanted.increment, error)
      || !ladle_settings_require_integer (settings, "max_value", &wanted.limit, error))
    return FALSE;
  self->counter = ladle_step_share (step, &shared_counter, name != NULL ? name : "", &wanted,
                                    error);
  return memcmp (self->counter, &wanted, G_STRUCT_OFFSET (Counter, next)) == 0
         || ladle_fail (error, LADLE_ERROR_SETTINGS,
                        _ ("Another step uses the counter “%s” with other settings"), name);
}

static void
count (Counter *counter, LadleValue *values, guint n_values)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&counter->lock);

  for (guint i = 0; i < n_values; i++)
    {
      values[i] = ladle_value_integer (counter->next);
      if (__builtin_add_overflow (counter->next, counter->increment, &counter->next)
          || (counter->increment > 0 && counter->limit > counter->start
              && counter->next > counter->limit)
          || (counter->increment < 0 && counter->limit < counter->start
              && counter->next < counter->limit))
        counter->next = counter->start;
    }
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) output = ladle_batch_extend (batch, ladle_step_get_output_fields (step));
  LadleColumn *column = output->columns[batch->schema->n_fields] = ladle_column_new (batch->n_rows,
                                                                                     NULL);

  if (self->counter != NULL)
    count (self->counter, column->values, batch->n_rows);
  else if (!ladle_database_advance_sequence (
               self->database, ladle_settings_get_string (ladle_step_get_settings (step), "schema"),
               ladle_settings_get_string (ladle_step_get_settings (step), "seqname"),
               column->values, batch->n_rows, ladle_step_get_cancellable (step), error))
    return FALSE;
  return ladle_step_emit (step, output, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->database, ladle_database_unref);
}

const LadleDescriptor ladle_step_sequence = {
  .id = "Sequence",
  .name = N_ ("Add sequence"),
  .chinese_name = "增加序列",
  .summary = N_ ("Numbers the rows, from a counter or a database sequence."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .effects_when = "use_database",
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .process_batch = process_batch,
  .clear = clear,
};
