#include "steps/common/connect.h"
#include "db/trial.h"

typedef struct
{
  LadleStep *step;
  LadleElement *connection;
} Request;

gboolean
ladle_step_is_in_one_transaction (LadleStep *step)
{
  return ladle_run_is_dry (ladle_step_get_run (step))
         || ladle_element_get_boolean (
             ladle_document_get_root (ladle_step_get_graph (step)->document),
             "info/unique_connections", FALSE);
}

static gpointer
open_database (gpointer user_data, GError **error)
{
  const Request *request = user_data;
  GCancellable *cancellable = ladle_step_get_cancellable (request->step);
  gboolean is_dry = ladle_run_is_dry (ladle_step_get_run (request->step));
  g_autoptr (LadleDatabase)
      database = (is_dry ? ladle_database_open_for_preview : ladle_database_open) (
          request->connection, ladle_step_get_variables (request->step), cancellable, error);

  if (database == NULL
      || (ladle_run_is_dry (ladle_step_get_run (request->step))
          && !ladle_database_begin_reading (database, cancellable, error))
      || (ladle_step_is_in_one_transaction (request->step)
          && !ladle_database_begin (database, cancellable, error)))
    return NULL;
  return g_steal_pointer (&database);
}

static gboolean
commit_database (gpointer database, GError **error)
{
  return ladle_database_commit (database, NULL, error);
}

static const LadleSharedType shared_database = { open_database, commit_database,
                                                 (GDestroyNotify) ladle_database_unref };

LadleDatabase *
ladle_step_connect (LadleStep *step, GError **error)
{
  return ladle_step_connect_to (
      step, ladle_settings_get_string (ladle_step_get_settings (step), "connection"), error);
}

LadleDatabase *
ladle_step_connect_to (LadleStep *step, const char *name, GError **error)
{
  LadleVariables *variables = ladle_step_get_variables (step);

  g_autoptr (LadleElement)
      connection = ladle_connection_resolve (ladle_step_get_graph (step), name, variables, error);
  Request request = { step, connection };
  g_autofree char *key = NULL;
  LadleDatabase *database;

  if (connection == NULL)
    return NULL;
  key = ladle_connection_dup_locked_file (connection, variables);
  if (key == NULL && ladle_step_is_in_one_transaction (step)
      && !ladle_run_is_dry (ladle_step_get_run (step)))
    key = g_strdup (ladle_element_get_text (connection, "name"));
  if (key == NULL)
    return open_database (&request, error);

  database = ladle_step_share (step, &shared_database, key, &request, error);
  return database != NULL ? ladle_database_ref (database) : NULL;
}

LadleDatabase *
ladle_fields_context_connect (const LadleFieldsContext *context, GError **error)
{
  g_autoptr (LadleElement) connection = ladle_connection_resolve (
      context->graph, ladle_settings_get_string (context->settings, "connection"),
      context->variables, error);

  return connection != NULL ? ladle_database_open_for_preview (connection, context->variables,
                                                               context->cancellable, error)
                            : NULL;
}
