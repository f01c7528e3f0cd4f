/* Shows the SQL that would make tables fit their streams, and runs it on confirmation. */

#include "db/proposal.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/dialog.h"
#include "ui/model/catalog.h"
#include "ui/model/editor-project.h"
#include "ui/model/query.h"
#include "ui/widgets/find-bar.h"
#include "ui/widgets/source-view.h"
#include "ui/widgets/task.h"

#define LADLE_TYPE_PROPOSAL_VIEW (ladle_proposal_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleProposalView, ladle_proposal_view, LADLE, PROPOSAL_VIEW, GtkBox)

struct _LadleProposalView
{
  GtkBox parent_instance;

  LadleEditor *editor;
  GCancellable *cancellable;
  GtkWidget *sections;
  GtkLabel *status;
  GQueue pending; /* the views of the SQL that has not been run, each named after its connection */
  gboolean has_problems;
  LadleQuery *query;
};

G_DEFINE_FINAL_TYPE (LadleProposalView, ladle_proposal_view, GTK_TYPE_BOX)

typedef struct
{
  LadleGraph *graph;
  char *step;
  LadleVariables *variables;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  ladle_graph_unref (request->graph);
  ladle_variables_unref (request->variables);
  g_free (request->step);
  g_free (request);
}

static void
propose_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;

  g_task_return_pointer (
      task,
      ladle_graph_propose_sql (request->graph, request->step, request->variables, cancellable),
      (GDestroyNotify) g_ptr_array_unref);
}

static void
tell (LadleProposalView *self, const char *text, const char *style)
{
  gtk_label_set_text (self->status, text);
  ladle_widget_set_style (self->status, style);
  ladle_dialog_set_confirmable (GTK_WIDGET (self), self->pending.length > 0 && self->query == NULL);
}

static void
add_section (LadleProposalView *self, const LadleProposal *proposal)
{
  const char *connection = proposal->connection != NULL ? proposal->connection
                                                        : _ ("no connection");
  g_autofree char *title = g_strdup_printf (_ ("%s, on %s"), proposal->step, connection);
  GtkWidget *body;

  gtk_box_append (GTK_BOX (self->sections), ladle_label_new (title, "heading"));
  if (proposal->sql == NULL)
    {
      body = g_object_new (GTK_TYPE_LABEL, "label", proposal->problem, "xalign", 0.0, "wrap", TRUE,
                           "selectable", TRUE, NULL);
      gtk_widget_add_css_class (body, "error");
      gtk_box_append (GTK_BOX (self->sections), body);
      self->has_problems = TRUE;
      return;
    }
  body = ladle_source_view_new ("sql", title);
  gtk_widget_add_css_class (body, "frame");
  gtk_box_append (GTK_BOX (self->sections), ladle_find_bar_wrap (body, body));
  g_object_set (body, "name", proposal->connection, "wrap-mode", GTK_WRAP_WORD_CHAR, NULL);
  ladle_source_view_set_text (body, proposal->sql);
  g_queue_push_tail (&self->pending, body);
}

static void
on_proposed (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) proposals = g_task_propagate_pointer (G_TASK (result), &error);

  if (error != NULL && error->domain != G_IO_ERROR)
    tell (self, error->message, "error");
  if (proposals == NULL)
    return;
  for (guint i = 0; i < proposals->len; i++)
    add_section (self, proposals->pdata[i]);
  if (proposals->len == 0)
    tell (self, _ ("No table needs a change"), "success");
  else
    tell (self, _ ("No column is dropped or made smaller. You can edit the SQL before it runs."),
          "dim-label");
}

static void run_next (LadleProposalView *self);

static void
on_query_changed (LadleProposalView *self)
{
  g_autoptr (LadleQuery) query = g_steal_pointer (&self->query);
  const LadleQueryStatus *status = ladle_query_get_status (query);

  ladle_editor_forget_listings (self->editor);
  if (status->state != LADLE_QUERY_ENDED)
    {
      tell (self, status->problem != NULL ? status->problem : "", "error");
      gtk_widget_grab_focus (g_queue_peek_head (&self->pending));
      return;
    }
  gtk_widget_set_sensitive (g_queue_pop_head (&self->pending), FALSE);
  if (self->pending.length > 0)
    run_next (self);
  else if (self->has_problems)
    tell (self, _ ("The SQL was executed"), "success");
  else
    {
      ladle_editor_tell (self->editor, _ ("The SQL was executed"));
      gtk_widget_activate_action (GTK_WIDGET (self), "window.close", NULL);
    }
}

static void
run_next (LadleProposalView *self)
{
  GtkWidget *view = g_queue_peek_head (&self->pending);
  g_autofree char *sql = ladle_source_view_dup_text (view);

  self->query = ladle_query_new (self->editor, gtk_widget_get_name (view), NULL,
                                 LADLE_QUERY_EXECUTE, sql, NULL);
  ladle_connect (self->query, "changed", on_query_changed, self);
  tell (self, _ ("Waiting for the server…"), "dim-label");
}

static gboolean
confirm (GtkWidget *content, gpointer user_data)
{
  run_next (LADLE_PROPOSAL_VIEW (content));
  return FALSE;
}

static void
ladle_proposal_view_dispose (GObject *object)
{
  LadleProposalView *self = LADLE_PROPOSAL_VIEW (object);

  g_cancellable_cancel (self->cancellable);
  if (self->query != NULL)
    ladle_query_close (self->query);
  g_queue_clear (&self->pending);
  g_clear_object (&self->query);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->editor);
  G_OBJECT_CLASS (ladle_proposal_view_parent_class)->dispose (object);
}

static void
ladle_proposal_view_class_init (LadleProposalViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_proposal_view_dispose;
}

static void
ladle_proposal_view_init (LadleProposalView *self)
{
  self->cancellable = g_cancellable_new ();
  self->sections = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  self->status = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 30,
                               NULL);
  ladle_widget_set_margin (self->sections, 12);
  ladle_widget_set_margin (GTK_WIDGET (self->status), 12);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), ladle_scrolled_new (self->sections));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->status));
}

void
ladle_present_sql_proposal (LadleEditor *editor, GtkWidget *parent, LadleDocument *document,
                            const char *step)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (document != NULL);

  LadleProposalView *self = g_object_new (LADLE_TYPE_PROPOSAL_VIEW, NULL);
  GtkWidget *dialog = ladle_dialog_new (parent, _ ("SQL for the Tables"), self, _ ("_Execute"),
                                        confirm, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_proposed, self);
  Request request = {
    .graph = ladle_graph_new (document),
    .step = g_strdup (step),
    .variables = ladle_variables_ref (ladle_editor_get_variables (editor)),
  };

  self->editor = g_object_ref (editor);
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  tell (self, _ ("Waiting for the server…"), "dim-label");
  ladle_editor_run_task (editor, task, propose_in_thread, ladle_task_run);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 620, 460);
  ladle_widget_set_help (dialog, "databases.md#sql");
  gtk_window_present (GTK_WINDOW (dialog));
}
