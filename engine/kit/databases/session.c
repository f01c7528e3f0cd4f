#include "kit/databases/session.h"
#include "db/sql/table-design.h"

gboolean
ladle_session_open (LadleSession *self, LadleStep *step, const char *commit_size, GError **error)
{
  self->step = step;
  self->cancellable = ladle_step_get_cancellable (step);
  if (commit_size != NULL
      && !ladle_settings_require_integer (ladle_step_get_settings (step), commit_size,
                                          &self->commit_size, error))
    return FALSE;
  if (self->commit_size < 0 || ladle_step_is_in_one_transaction (step))
    self->commit_size = 0;
  self->database = ladle_step_keep (step, ladle_step_connect (step, error), ladle_database_unref);
  return self->database != NULL;
}

static char *
quote_table (LadleDatabase *database, const LadleSettings *settings, const char *name)
{
  const LadleOption *options = ladle_settings_get_options (settings);

  if (name == NULL)
    name = ladle_settings_get_string (
        settings, ladle_options_find_kind (options, LADLE_OPTION_DB_TABLE)->path);
  return ladle_database_quote_table (
      database,
      ladle_settings_get_string (settings,
                                 ladle_options_find_kind (options, LADLE_OPTION_DB_SCHEMA)->path),
      name != NULL ? name : "");
}

const char *
ladle_session_get_table (LadleSession *self, const char *name)
{
  return ladle_step_keep (
      self->step, quote_table (self->database, ladle_step_get_settings (self->step), name), g_free);
}

LadleStatement *
ladle_session_new_statement (LadleSession *self, LadleStatementFlags flags, const char *start,
                             const char *table)
{
  if (ladle_step_has_error_hop (self->step))
    flags |= LADLE_STATEMENT_GUARDED;
  return ladle_step_keep (self->step,
                          ladle_statement_new (self->database, flags, "%s%s", start, table),
                          ladle_statement_unref);
}

/* A rejected row must not be lost while the rows around it are kept. */
static gboolean
secure_rejects (LadleSession *self, GError **error)
{
  if (!ladle_step_secure_rejects (self->step, error))
    return ladle_error_make_fatal (error);
  return TRUE;
}

gboolean
ladle_session_begin (LadleSession *self, GError **error)
{
  g_return_val_if_fail (self->database != NULL, FALSE);

  if (self->commit_size > 0)
    return ladle_database_begin (self->database, self->cancellable, error);
  if (ladle_step_is_in_one_transaction (self->step))
    return TRUE;
  /* Outside a transaction, the write is its own commit. */
  return secure_rejects (self, error);
}

gboolean
ladle_session_commit (LadleSession *self, GError **error)
{
  self->n_uncommitted = 0;
  if (self->commit_size == 0)
    return TRUE;
  if (!secure_rejects (self, error))
    return FALSE;
  /* A refused commit loses all of its rows, so no error hop may take it for the fault of one. */
  if (!ladle_database_commit (self->database, self->cancellable, error))
    return ladle_error_make_fatal (error);
  return TRUE;
}

gboolean
ladle_session_announce_commit (LadleSession *self, GError **error)
{
  return secure_rejects (self, error);
}

gboolean
ladle_session_roll_back (LadleSession *self, GError **error)
{
  self->n_uncommitted = 0;
  return ladle_database_roll_back (self->database, self->cancellable, error);
}

gint64
ladle_session_count_room (const LadleSession *self)
{
  if (ladle_step_is_in_one_transaction (self->step))
    return G_MAXINT64;
  return self->commit_size - self->n_uncommitted;
}

gboolean
ladle_session_note_writes (LadleSession *self, guint n_writes)
{
  if (self->commit_size == 0)
    return FALSE;
  self->n_uncommitted += n_writes;
  return self->n_uncommitted >= self->commit_size;
}

gint64
ladle_session_defer_commit (LadleSession *self)
{
  gint64 n_writes = self->n_uncommitted;

  self->n_uncommitted = 0;
  return n_writes;
}

gboolean
ladle_session_count (LadleSession *self, guint n_writes, GError **error)
{
  if (ladle_session_note_writes (self, n_writes))
    return ladle_session_commit (self, error);
  return TRUE;
}

gboolean
ladle_session_write (LadleSession *self, LadleStatement *statement, const LadleValue *values,
                     gint64 *result, GError **error)
{
  return ladle_session_begin (self, error)
         && ladle_statement_run (statement, values, result, self->cancellable, error)
         && ladle_session_count (self, 1, error);
}

typedef struct
{
  GMutex lock;
  gboolean is_prepared;
} Target;

static gpointer
create_target (gpointer user_data, GError **error)
{
  Target *target = g_new0 (Target, 1);

  g_mutex_init (&target->lock);
  return target;
}

static void
free_target (gpointer target)
{
  g_mutex_clear (&((Target *) target)->lock);
  g_free (target);
}

gboolean
ladle_session_prepare_target (LadleSession *self, const char *name, LadleStepFunc prepare,
                              GError **error)
{
  static const LadleSharedType type = { .create = create_target, .free = free_target };
  g_autofree char *key = g_strjoin ("\n", ladle_step_get_node (self->step)->name, name, NULL);
  Target *target = ladle_step_share (self->step, &type, key, NULL, NULL);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&target->lock);

  if (target->is_prepared)
    return TRUE;
  if (!ladle_session_begin (self, error) || !prepare (self->step, error))
    return FALSE;
  /* The other copies would not see it, or would wait for its lock. */
  if (ladle_step_get_n_copies (self->step) > 1 && !ladle_session_commit (self, error))
    return FALSE;
  target->is_prepared = TRUE;
  return TRUE;
}

gboolean
ladle_step_open_session (LadleStep *step, GError **error)
{
  const LadleOption *options = ladle_settings_get_options (ladle_step_get_settings (step));
  const char *commit_size = ladle_options_find (options, "commit") != NULL ? "commit" : NULL;

  return ladle_session_open (ladle_step_get_state (step), step, commit_size, error);
}

gboolean
ladle_step_finish_session (LadleStep *step, GError **error)
{
  return ladle_session_commit (ladle_step_get_state (step), error);
}

LadleField
ladle_step_get_parsed_field (LadleStep *step, guint index)
{
  LadleField field = ladle_step_get_input_fields (step)->fields[index];

  ladle_field_end_laziness (&field);
  return field;
}

gboolean
ladle_row_get_some (LadleRow *row, const GArray *indexes, LadleValue *values, GError **error)
{
  for (guint i = 0; i < indexes->len; i++)
    if (!ladle_row_get (row, g_array_index (indexes, guint, i),
                        &values[g_array_index (indexes, guint, i)], error))
      return FALSE;
  return TRUE;
}

/* Only the first failure is reported. */
static GError **
get_error_place (const LadleFieldsContext *context)
{
  return context->error != NULL && *context->error == NULL ? context->error : NULL;
}

LadleSchema *
ladle_fields_context_describe_table (const LadleFieldsContext *context)
{
  g_autoptr (LadleDatabase)
      database = context->may_connect
                     ? ladle_fields_context_connect (context, get_error_place (context))
                     : NULL;
  g_autofree char *table = database != NULL ? quote_table (database, context->settings, NULL)
                                            : NULL;
  GError **error = get_error_place (context);
  LadleSchema *columns;

  if (table == NULL)
    return NULL;
  columns = ladle_database_describe_columns (database, table, context->cancellable, error);
  /* The server then quotes Ladle's own query, in which only the table can be wrong. */
  if (columns == NULL && error != NULL && g_error_matches (*error, LADLE_ERROR, LADLE_ERROR_VALUE)
      && ladle_database_get_error_offset (database) >= 0)
    {
      g_clear_error (error);
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_VALUE, _ ("There is no table %s"), table);
    }
  return columns;
}

LadleSchema *
ladle_fields_context_describe_query (const LadleFieldsContext *context, const char *sql,
                                     const LadleSchema *parameters)
{
  g_autoptr (LadleDatabase)
      database = context->may_connect && sql != NULL
                     ? ladle_fields_context_connect (context, get_error_place (context))
                     : NULL;

  return database != NULL ? ladle_database_describe_query (
             database, sql, parameters, context->cancellable, get_error_place (context))
                          : NULL;
}
