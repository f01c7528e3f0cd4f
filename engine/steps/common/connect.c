#include "steps/common/connect.h"
#include "db/address.h"
#include "db/transaction.h"
#include "db/trial.h"
#include "run/frame.h"

typedef struct
{
  LadleStep *step;
  LadleElement *connection;
} Request;

static gboolean
is_transactional (const LadleFrame *frame)
{
  return frame != NULL && frame->run != NULL
         && ladle_element_get_boolean (ladle_document_get_root (frame->graph->document),
                                       "info/unique_connections", FALSE);
}

gboolean
ladle_step_is_in_one_transaction (LadleStep *step)
{
  LadleRun *run = ladle_step_get_run (step);

  return ladle_run_is_dry (run) || is_transactional (ladle_run_get_frame (run));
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
          && !ladle_database_begin_reading (database, cancellable, error)))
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

static LadleTransaction *get_transaction (const LadleFrame *frame, GError **error);

static gpointer
create_transaction (gpointer user_data, GError **error)
{
  const LadleFrame *frame = user_data;
  LadleTransaction *outer;

  if (!is_transactional (frame->caller))
    return ladle_transaction_new ();
  outer = get_transaction (frame->caller, error);
  return ladle_transaction_new_part (outer, ladle_step_get_cancellable (frame->step));
}

static gboolean
commit_transaction (gpointer transaction, GError **error)
{
  return ladle_transaction_commit (transaction, error);
}

static const LadleSharedType shared_transaction = {
  .create = create_transaction,
  .commit = commit_transaction,
  .free = (GDestroyNotify) ladle_transaction_free,
};

/* As in Kettle, a transactional file joins the transaction of a transactional one that calls it
 * directly, and a job has none to hand on. A mapping stands and falls with its parent. An
 * executor's child may fail alone, so it gets a part. */
static LadleTransaction *
get_transaction (const LadleFrame *frame, GError **error)
{
  while (frame->ports != NULL && is_transactional (frame->caller))
    frame = frame->caller;
  return ladle_run_share (frame->run, &shared_transaction, "", (gpointer) frame, error);
}

/* Kettle goes by the name alone, so that a child whose connection of that name leads elsewhere
 * writes to its parent's database. */
static char *
identify_connection (LadleElement *connection, LadleVariables *variables)
{
  g_autoptr (LadleAddress) address = ladle_address_new (connection, variables, NULL);
  GString *key = g_string_new (ladle_element_get_text (connection, "name"));

  if (address != NULL)
    {
      const char *parts[] = { address->data_source, address->host, address->port, address->database,
                              address->user };

      for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
        g_string_append_printf (key, "\n%s", parts[i] != NULL ? parts[i] : "");
    }
  return g_string_free (key, FALSE);
}

static LadleDatabase *
join_transaction (Request *request, const char *file, GError **error)
{
  LadleStep *step = request->step;
  const LadleFrame *frame = ladle_run_get_frame (ladle_step_get_run (step));
  g_autofree char *key = file != NULL ? g_strdup (file)
                                      : identify_connection (request->connection,
                                                             ladle_step_get_variables (step));

  return ladle_transaction_connect (get_transaction (frame, error), key, open_database, request,
                                    ladle_step_get_cancellable (step), error);
}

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
  if (ladle_step_is_in_one_transaction (step) && !ladle_run_is_dry (ladle_step_get_run (step)))
    return join_transaction (&request, key, error);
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
