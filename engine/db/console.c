#include "db/console.h"
#include "db/driver.h"
#include "db/script.h"
#include "db/sql/sql-text.h"
#include "db/trial.h"

#define SAVEPOINT_NAME "ladle_preview"

/* A BEGIN before other words starts a block, and a ROLLBACK before TO keeps the transaction. */
#define TRANSACTION_CONTROL \
  "^(START\\s+TRANSACTION\\b|BEGIN(\\s*$|\\s+(WORK|TRAN|TRANSACTION|ISOLATION|READ|DEFERRED|" \
  "IMMEDIATE|EXCLUSIVE)\\b)|COMMIT\\b|ABORT\\b|END(\\s+(WORK|TRANSACTION))?\\s*$|" \
  "ROLLBACK\\b(?!(\\s+\\w+)?\\s+TO\\b)|SET\\s+(SESSION\\s+|@@(SESSION\\.)?)?AUTOCOMMIT\\b)"
#define PLAIN_QUERY "^(\\(|(SELECT|WITH|VALUES|TABLE|SHOW|DESC|DESCRIBE|EXPLAIN)\\b)"
#define ROW_WORK "^(INSERT|UPDATE|DELETE|REPLACE|MERGE|SAVEPOINT|RELEASE|ROLLBACK)\\b"

static gboolean
matches (const char *pattern, const char *statement)
{
  return g_regex_match_simple (pattern, statement, G_REGEX_CASELESS, 0);
}

gboolean
ladle_console_survives (const GError *error)
{
  return g_error_matches (error, LADLE_ERROR, LADLE_ERROR_VALUE);
}

gboolean
ladle_console_may_commit (const LadleDialect *dialect, const char *sql)
{
  g_auto (GStrv) statements = ladle_sql_split (dialect, sql, TRUE);

  if (dialect->copying.can_undo_creation)
    return FALSE;
  for (guint i = 0; statements[i] != NULL; i++)
    if (!matches (PLAIN_QUERY, statements[i]) && !matches (ROW_WORK, statements[i]))
      return TRUE;
  return FALSE;
}

/* Takes over @cursor, which may be NULL after a failure. */
static gboolean
hand_over (LadleConsoleRequest *self, LadleCursor *cursor, GCancellable *cancellable,
           GError **error)
{
  G_GNUC_UNUSED g_autoptr (LadleCursor) owned = cursor;
  const LadleSchema *fields;

  if (cursor == NULL)
    return FALSE;
  fields = ladle_cursor_get_fields (cursor);
  if (!self->take_rows (self->user_data, fields, NULL, error))
    return FALSE;
  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_cursor_next (cursor, &batch, cancellable, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!self->take_rows (self->user_data, fields, batch, error))
        return FALSE;
    }
}

static gboolean
use_savepoint (LadleDatabase *database, const char *template, GCancellable *cancellable,
               GError **error)
{
  g_autofree char *sql = template != NULL ? ladle_sql_fill (template, SAVEPOINT_NAME, NULL) : NULL;

  return sql == NULL || ladle_database_execute (database, sql, cancellable, error);
}

/* A procedure could commit, which no savepoint undoes. */
static gboolean
check_query (const LadleConsoleRequest *self, const LadleDialect *dialect, GError **error)
{
  g_auto (GStrv) statements = ladle_sql_split (dialect, self->sql, TRUE);

  if (statements[0] == NULL)
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s", _ ("The SQL holds no statement"));
  for (guint i = self->explains ? 1 : 0; statements[i] != NULL; i++)
    if (!matches (PLAIN_QUERY, statements[i]))
      return ladle_fail (error, LADLE_ERROR_VALUE,
                         _ ("A preview changes nothing, so it does not run “%.*s”"),
                         (int) strcspn (statements[i], " \t\r\n"), statements[i]);
  if (self->explains && dialect->plan == NULL)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("Showing a plan is unsupported on %s"),
                       dialect->name);
  return TRUE;
}

static gboolean
read_behind_savepoint (LadleConsoleRequest *self, LadleDatabase *database,
                       GCancellable *cancellable, GError **error)
{
  const LadleDialect *dialect = database->dialect;
  LadleSavepoints savepoints = ladle_dialect_get_savepoints (dialect);
  const char *read_only = dialect->read_only_must_be_first ? NULL : dialect->read_only_transaction;
  g_autoptr (GError) failure = NULL;
  gssize error_offset;
  LadleCursor *cursor;
  gboolean is_read;

  if (!check_query (self, dialect, error)
      || !use_savepoint (database, savepoints.save, cancellable, error)
      || !use_savepoint (database, read_only, cancellable, error))
    return FALSE;
  cursor = ladle_database_query_verbatim (database, self->sql, self->explains, self->parameters,
                                          self->values, cancellable, &failure);
  is_read = hand_over (self, cursor, cancellable, &failure);
  error_offset = database->error_offset;
  if (!use_savepoint (database, savepoints.undo, cancellable, is_read ? error : NULL)
      || !use_savepoint (database, savepoints.release, cancellable, is_read ? error : NULL))
    {
      if (!is_read)
        g_propagate_error (error, g_steal_pointer (&failure));
      return ladle_error_make_fatal (error);
    }
  database->error_offset = error_offset;
  if (is_read)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return ladle_error_blame_row (error);
}

gboolean
ladle_console_read (LadleConsoleRequest *self, LadleDatabase *database, GCancellable *cancellable,
                    GError **error)
{
  if (self->in_transaction)
    return read_behind_savepoint (self, database, cancellable, error);
  return hand_over (self,
                    ladle_database_try_query (database, self->sql, self->explains, self->parameters,
                                              self->values, cancellable, error),
                    cancellable, error);
}

/* Without the tab's transaction, each execution has a connection of its own. A lone BEGIN or
 * ROLLBACK would then seem to protect what has long been committed. */
static gboolean
check_control (const LadleConsoleRequest *self, GStrv statements, GError **error)
{
  if (statements[0] == NULL)
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s", _ ("The SQL holds no statement"));
  if (!self->in_transaction && statements[1] != NULL)
    return TRUE;
  for (guint i = 0; statements[i] != NULL; i++)
    if (matches (TRANSACTION_CONTROL, statements[i]))
      return ladle_fail (
          error, LADLE_ERROR_VALUE,
          _ ("“%s” was not run, nor anything else. Turn on Transaction, and use its Commit and Roll Back buttons"),
          statements[i]);
  return TRUE;
}

static gboolean
select_rows (LadleConsoleRequest *self, const LadleScript *script, LadleDatabase *database,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean is_read;

  if (!ladle_database_guard (database, cancellable, error))
    return FALSE;
  is_read = hand_over (self,
                       ladle_database_query_verbatim (database, script->sql, FALSE,
                                                      script->parameters, script->values,
                                                      cancellable, &failure),
                       cancellable, &failure);
  if (!ladle_database_end_guard (database, failure, cancellable, error))
    return FALSE;
  if (!is_read)
    g_propagate_error (error, g_steal_pointer (&failure));
  return is_read;
}

/* A guard undoes only a refusal. While its savepoint is there, other errors can be undone too. */
static void
rescue_transaction (LadleDatabase *database, GCancellable *cancellable, GError **error)
{
  if (database->dialect->error_spoils_transaction && !ladle_console_survives (*error)
      && ladle_database_execute (database, LADLE_UNDO "; " LADLE_RELEASE, cancellable, NULL))
    ladle_error_blame_row (error);
}

static LadleSchema *
slice_parameters (const LadleSchema *all, guint first, guint count)
{
  LadleSchema *slice = ladle_schema_new ();

  for (guint i = first; all != NULL && i < MIN (first + count, all->n_fields); i++)
    ladle_schema_add (slice, all->fields[i]);
  return slice;
}

gboolean
ladle_console_execute (LadleConsoleRequest *self, LadleDatabase *database,
                       GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) statements = ladle_sql_split (database->dialect, self->sql, TRUE);
  guint n_used = 0;

  self->n_changed = 0;
  if (!check_control (self, statements, error))
    return FALSE;
  for (guint i = 0; statements[i] != NULL; i++)
    {
      g_autoptr (LadleSchema) parameters = slice_parameters (
          self->parameters, n_used, ladle_sql_count_marks (database->dialect, statements[i]));
      LadleScript script = { .sql = statements[i], .split = TRUE };
      gboolean is_done;

      if (parameters->n_fields > 0)
        {
          script.parameters = parameters;
          script.values = self->values + n_used;
          n_used += parameters->n_fields;
        }
      if (statements[i + 1] == NULL && ladle_sql_starts_with (statements[i], "SELECT"))
        is_done = select_rows (self, &script, database, cancellable, error);
      else
        is_done = ladle_script_run (&script, database, cancellable, error);
      if (!is_done && self->in_transaction)
        rescue_transaction (database, cancellable, error);
      if (!is_done && statements[1] != NULL)
        g_prefix_error (error, _ ("Statement %u: "), i + 1);
      if (!is_done)
        return FALSE;
      self->n_changed += script.n_inserted + script.n_updated + script.n_deleted;
    }
  return TRUE;
}
