/* The transaction of an editor in a tab, and what is asked before work is given up. */

#include "ui/database/sql-editor-private.h"
#include "ui/model/catalog.h"
#include "ui/widgets/prompts.h"

gboolean
ladle_sql_editor_has_open_transaction (LadleSqlEditor *self)
{
  return self->transaction != NULL && ladle_sql_transaction_is_open (self->transaction);
}

static gboolean
has_busy_transaction (LadleSqlEditor *self)
{
  return self->transaction != NULL && ladle_sql_transaction_is_busy (self->transaction);
}

static gboolean
is_executing (LadleSqlEditor *self)
{
  const LadleQueryStatus *status = self->query != NULL ? ladle_query_get_status (self->query)
                                                       : NULL;

  return status != NULL && status->mode == LADLE_QUERY_EXECUTE && status->state == LADLE_QUERY_BUSY;
}

void
ladle_sql_editor_update_actions (LadleSqlEditor *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean is_open = ladle_sql_editor_has_open_transaction (self);
  gboolean can_send = self->connection != NULL && !has_busy_transaction (self)
                      && !is_executing (self);

  gtk_widget_action_set_enabled (widget, "sql.preview", can_send);
  gtk_widget_action_set_enabled (widget, "sql.explain", can_send);
  gtk_widget_action_set_enabled (widget, "sql.execute", can_send && self->is_tab);
  gtk_widget_action_set_enabled (widget, "sql.execute-all", can_send && self->is_tab);
  gtk_widget_action_set_enabled (widget, "sql.commit", can_send && is_open);
  gtk_widget_action_set_enabled (widget, "sql.roll-back", can_send && is_open);
  gtk_widget_set_sensitive (GTK_WIDGET (self->transacts), can_send && !is_open);
  gtk_widget_set_visible (self->ending_buttons, self->transaction != NULL);
  self->can_send = can_send;
}

static void
on_lost (LadleSqlEditor *self)
{
  if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    ladle_ask (
        GTK_WIDGET (self), _ ("The Transaction Was Rolled Back"),
        _ ("The last statement ended it. What was executed since the last commit has been undone."),
        NULL);
}

static void
drop_transaction (LadleSqlEditor *self)
{
  if (self->transaction != NULL)
    g_signal_handlers_disconnect_by_data (self->transaction, self);
  g_clear_object (&self->transaction);
}

void
ladle_sql_editor_follow_transaction_button (LadleSqlEditor *self)
{
  drop_transaction (self);
  if (gtk_toggle_button_get_active (self->transacts))
    {
      self->transaction = ladle_sql_transaction_new (self->editor, self->connection);
      ladle_connect (self->transaction, "changed", ladle_sql_editor_update_actions, self);
      ladle_connect (self->transaction, "lost", on_lost, self);
    }
  ladle_sql_editor_update_actions (self);
}

void
ladle_sql_editor_give_up_work (LadleSqlEditor *self)
{
  drop_transaction (self);
  ladle_sql_editor_close_query (self);
}

typedef struct
{
  LadleSqlEditor *self;
  gboolean commits;
  gboolean settles;
} Ending;

static void
settle (LadleSqlEditor *self, gboolean is_settled)
{
  g_signal_emit_by_name (self, "settled", is_settled);
}

static void
on_ended (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Ending *ending = user_data;
  g_autoptr (LadleSqlEditor) self = ending->self;
  g_autoptr (GError) error = NULL;
  g_autofree char *problem = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  if (error != NULL && ending->commits)
    {
      problem = g_strdup_printf (_ ("The commit failed: %s"), error->message);
      ladle_sql_editor_tell (self, problem, "error");
    }
  else if (ending->commits)
    ladle_sql_editor_tell (self, _ ("The transaction was committed"), "success");
  else
    ladle_sql_editor_tell (self, _ ("The transaction was rolled back"), "dim-label");
  ladle_editor_forget_listings (self->editor);
  if (ending->settles)
    settle (self, problem == NULL);
}

static void
end (LadleSqlEditor *self, gboolean commits, gboolean settles)
{
  Ending ending = { .self = g_object_ref (self), .commits = commits, .settles = settles };

  ladle_sql_editor_tell (self, _ ("Waiting for the server…"), "dim-label");
  ladle_sql_transaction_end_async (self->transaction, commits, on_ended,
                                   g_memdup2 (&ending, sizeof ending));
}

void
ladle_sql_editor_end_transaction (LadleSqlEditor *self, gboolean commits)
{
  end (self, commits, FALSE);
}

static void
cancel_query (LadleSqlEditor *self)
{
  if (self->query != NULL)
    ladle_query_close (self->query);
}

void
ladle_sql_editor_cancel (LadleSqlEditor *self)
{
  if (!ladle_sql_editor_has_open_transaction (self))
    {
      cancel_query (self);
      return;
    }
  ladle_connect (
      ladle_ask (GTK_WIDGET (self), _ ("Stop and Roll Back?"),
                 _ ("Stopping the statement rolls back the whole transaction."),
                 (LadleAnswer[]){
                     { .id = "stop", .label = _ ("_Stop"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
                     { 0 } }),
      "response::stop", cancel_query, self);
}

static void
on_ending_chosen (LadleSqlEditor *self, const char *response)
{
  if (g_str_equal (response, "cancel"))
    settle (self, FALSE);
  else
    end (self, g_str_equal (response, "commit"), TRUE);
}

static void
on_stopping_chosen (LadleSqlEditor *self, const char *response)
{
  if (g_str_equal (response, "cancel"))
    {
      settle (self, FALSE);
      return;
    }
  ladle_data_view_cancel_export (self->rows);
  cancel_query (self);
  if (has_busy_transaction (self))
    {
      ladle_sql_editor_follow_transaction_button (self);
      settle (self, TRUE);
    }
  else if (ladle_sql_editor_has_open_transaction (self))
    ladle_sql_editor_settle (self);
  else
    settle (self, TRUE);
}

void
ladle_sql_editor_settle (LadleSqlEditor *self)
{
  g_return_if_fail (LADLE_IS_SQL_EDITOR (self));

  gboolean is_open = ladle_sql_editor_has_open_transaction (self);

  if (is_executing (self) || has_busy_transaction (self)
      || (!is_open && ladle_data_view_is_exporting (self->rows)))
    ladle_connect (
        ladle_ask (
            GTK_WIDGET (self), _ ("Stop the Work in This Tab?"),
            _ ("A statement or an export is still running. What has not been committed will be rolled back."),
            (LadleAnswer[]){
                { .id = "stop", .label = _ ("_Stop"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
                { 0 } }),
        "response", on_stopping_chosen, self);
  else if (is_open)
    ladle_connect (ladle_ask (GTK_WIDGET (self), _ ("Commit the Transaction?"),
                              _ ("What was executed in this tab has not been committed."),
                              (LadleAnswer[]){ { .id = "roll-back",
                                                 .label = _ ("_Roll Back"),
                                                 .appearance = ADW_RESPONSE_DESTRUCTIVE },
                                               { .id = "commit", .label = _ ("Co_mmit") },
                                               { 0 } }),
                   "response", on_ending_chosen, self);
  else
    settle (self, TRUE);
}
