/* Sends the editor's statement, and shows what comes back. */

#include "db/console.h"
#include "db/sql/sql-text.h"
#include "db/sql/table-mentions.h"
#include "ui/database/sql-editor-private.h"
#include "ui/database/sql-history.h"
#include "ui/model/catalog.h"
#include "ui/widgets/find-bar.h"
#include "ui/widgets/prompts.h"
#include "value/text.h"

/* A text view takes too long over more. */
#define LONGEST_ASKED 20000

void
ladle_sql_editor_tell (LadleSqlEditor *self, const char *text, const char *style)
{
  ladle_label_show_text (self->message, text);
  ladle_widget_set_style (self->message, style);
}

/* The byte of the statement that became the byte @sent once its variables were replaced. */
static gssize
find_source (LadleSqlEditor *self, gssize sent)
{
  g_autoptr (GRegex)
      reference = g_regex_new ("\\$\\{[^}]*\\}|%%[^%\\s]+%%|\\$\\[[^]]*\\]", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start;
  int end;

  for (g_regex_match (reference, self->statement, 0, &match);
       g_match_info_matches (match) && g_match_info_fetch_pos (match, 0, &start, &end)
       && start < sent;
       g_match_info_next (match, NULL))
    {
      g_autofree char *raw = g_match_info_fetch (match, 0);
      g_autofree char *value = ladle_sql_editor_expand (self, raw, FALSE);

      if (sent < start + (gssize) strlen (value))
        return start;
      sent += end - start - (gssize) strlen (value);
    }
  return MIN (sent, (gssize) strlen (self->statement));
}

static void
show_plan (LadleSqlEditor *self, const LadleRowList *rows)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < rows->n_rows; i++)
    {
      ladle_text_append (text, ladle_row_list_get (rows, i, 0));
      g_string_append_c (text, '\n');
    }
  ladle_source_view_set_text (self->plan, text->str);
  gtk_stack_set_visible_child (self->results,
                               gtk_widget_get_ancestor (self->plan, LADLE_TYPE_FIND_BAR));
}

static char *
dup_only_table (LadleSqlEditor *self, const char *sql)
{
  g_autoptr (GArray) tables = ladle_sql_find_tables (ladle_sql_editor_get_dialect (self), sql);
  const LadleTableMention *only = (LadleTableMention *) tables->data;

  return tables->len == 1 ? g_strndup (sql + only->start, only->end - only->start) : NULL;
}

static void
export_all (gpointer data, GTask *outcome)
{
  LadleSqlEditor *self = data;

  if (self->query != NULL)
    ladle_query_export (self->query, outcome);
  else
    g_task_return_new_error (outcome, G_IO_ERROR, G_IO_ERROR_CLOSED, "%s",
                             _ ("Preview the query again"));
}

static void
describe_source (LadleSqlEditor *self, const LadleQueryStatus *status)
{
  LadleRowsSource source = {
    .dialect = ladle_sql_editor_get_dialect (self),
    .table = self->table,
    .hides_types = self->is_tab,
    .is_whole = status->state == LADLE_QUERY_ENDED,
    .can_fetch = ladle_query_can_fetch (self->query),
    .data = self,
  };

  /* What was executed is not run a second time. */
  if (status->mode != LADLE_QUERY_EXECUTE)
    source.export_all = export_all;
  ladle_data_view_set_source (self->rows, &source);
}

static void
show_rows (LadleSqlEditor *self, const LadleQueryStatus *status)
{
  g_autofree char *time = g_strdup_printf (_ ("%.2f s"),
                                           (double) status->microseconds / G_USEC_PER_SEC);

  gtk_widget_show (GTK_WIDGET (self->results));
  if (status->mode == LADLE_QUERY_EXPLAIN && status->rows->fields->n_fields == 1)
    {
      show_plan (self, status->rows);
      return;
    }
  gtk_stack_set_visible_child (self->results, GTK_WIDGET (self->rows));
  describe_source (self, status);
  ladle_data_view_set_rows (self->rows, ladle_row_list_copy (status->rows));
  if (status->state == LADLE_QUERY_BUSY || status->state == LADLE_QUERY_HAS_MORE)
    ladle_data_view_set_note (self->rows, _ ("scroll for more"), FALSE);
  else if (status->state == LADLE_QUERY_ENDED)
    ladle_data_view_set_note (self->rows, time, FALSE);
  else
    ladle_data_view_set_note (self->rows, _ ("the rest was not read"), FALSE);
}

static void
on_query_changed (LadleSqlEditor *self)
{
  const LadleQueryStatus *status = ladle_query_get_status (self->query);
  gboolean is_busy = status->state == LADLE_QUERY_BUSY;
  g_autofree char *count = g_strdup_printf ("%" G_GINT64_FORMAT, status->n_changed);
  gboolean is_pending = ladle_sql_editor_has_open_transaction (self);
  g_autofree char *outcome = g_strdup_printf (
      is_pending ? _ ("Done, but not committed. Rows changed: %s") : _ ("Done. Rows changed: %s"),
      count);

  ladle_sql_editor_update_actions (self);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "sql.cancel", is_busy);
  gtk_widget_set_visible (self->cancel_button, is_busy);
  if (status->rows != NULL)
    show_rows (self, status);
  if (status->state == LADLE_QUERY_FAILED)
    ladle_sql_editor_tell (self, status->problem, "error");
  else if (status->state == LADLE_QUERY_CANCELLED)
    ladle_sql_editor_tell (self, _ ("The query was cancelled"), "dim-label");
  else if (status->rows != NULL && status->mode != LADLE_QUERY_EXECUTE)
    ladle_sql_editor_tell (self, NULL, NULL);
  else if (is_busy)
    ladle_sql_editor_tell (self, _ ("Waiting for the server…"), "dim-label");
  else
    ladle_sql_editor_tell (self, outcome, is_pending ? "warning" : "success");
  if (status->error_offset >= 0)
    ladle_source_view_mark_error (
        self->view,
        self->statement_start
            + (int) g_utf8_strlen (self->statement, find_source (self, status->error_offset)));
  if (status->mode == LADLE_QUERY_EXECUTE && !is_busy)
    ladle_editor_forget_listings (self->editor);
}

void
ladle_sql_editor_close_query (LadleSqlEditor *self)
{
  if (self->query == NULL)
    return;
  g_signal_handlers_disconnect_by_data (self->query, self);
  ladle_query_close (self->query);
  g_clear_object (&self->query);
}

static void
start (LadleSqlEditor *self)
{
  g_autofree char *sql = ladle_sql_editor_expand (self, self->statement, FALSE);
  g_autofree const char **values = ladle_sql_editor_list_values (self);

  if (!self->can_send)
    return;
  ladle_sql_editor_close_query (self);
  ladle_data_view_set_rows (self->rows, NULL);
  ladle_data_view_set_note (self->rows, NULL, FALSE);
  ladle_source_view_set_text (self->plan, NULL);
  ladle_sql_history_add (self->connection, self->statement);
  g_free (self->table);
  self->table = dup_only_table (self, sql);
  self->query = ladle_query_new (self->editor, self->connection, self->transaction, self->mode, sql,
                                 values);
  ladle_connect (self->query, "changed", on_query_changed, self);
  on_query_changed (self);
}

static GtkWidget *
make_excerpt (const char *sql)
{
  GtkWidget *view = ladle_source_view_new ("sql", _ ("SQL to execute"));
  g_autofree char *start = g_utf8_substring (sql, 0, MIN (g_utf8_strlen (sql, -1), LONGEST_ASKED));
  g_autofree char *shown = g_strconcat (start, strlen (start) < strlen (sql) ? "\n…" : "", NULL);

  g_object_set (view, "editable", FALSE, "show-line-numbers", FALSE, "wrap-mode",
                GTK_WRAP_WORD_CHAR, NULL);
  ladle_source_view_set_text (view, g_strstrip (shown));
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "has-frame", TRUE,
                       "hscrollbar-policy", GTK_POLICY_NEVER, "width-request", 400,
                       "min-content-height", 140, NULL);
}

static char *
dup_consequence (LadleSqlEditor *self, const char *sql)
{
  if (self->transaction == NULL)
    return g_strdup_printf (_ ("It runs on “%s”, and each statement is committed at once."),
                            self->connection);
  if (ladle_console_may_commit (ladle_sql_editor_get_dialect (self), sql))
    return g_strdup_printf (
        _ ("It runs on “%s”. The server may commit the whole transaction for such a statement, and Roll Back cannot undo that."),
        self->connection);
  return g_strdup_printf (_ ("It runs on “%s”, in this tab’s transaction."), self->connection);
}

static void
confirm_executing (LadleSqlEditor *self)
{
  g_autofree char *sql = ladle_sql_editor_expand (self, self->statement, TRUE);
  g_auto (GStrv) statements = ladle_sql_split (ladle_sql_editor_get_dialect (self), sql, TRUE);
  guint count = g_strv_length (statements);
  g_autofree char *heading = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Execute %u Statement?", "Execute %u Statements?", count),
      count);
  g_autofree char *body = dup_consequence (self, sql);
  GtkWidget *dialog;

  if (count == 0)
    {
      ladle_sql_editor_tell (self, _ ("The SQL holds no statement"), "error");
      return;
    }
  dialog = ladle_ask (
      GTK_WIDGET (self), heading, body,
      (LadleAnswer[]){
          { .id = "execute", .label = _ ("_Execute"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
          { 0 } });
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (dialog), make_excerpt (sql));
  ladle_connect (dialog, "response::execute", start, self);
}

void
ladle_sql_editor_send (LadleSqlEditor *self, LadleQueryMode mode, gboolean sends_all)
{
  if (!self->can_send)
    return;
  g_free (self->statement);
  self->mode = mode;
  self->sends_all = sends_all;
  self->statement_start = 0;
  if (sends_all)
    self->statement = ladle_source_view_dup_text (self->view);
  else
    self->statement = ladle_sql_editor_dup_statement (self, &self->statement_start);
  if (ladle_sql_editor_ask_variables (self))
    ladle_sql_editor_tell (
        self, _ ("Give a value for each variable that is not set, and press Enter"), "dim-label");
  else if (ladle_sql_editor_ask_values (self))
    ladle_sql_editor_tell (self, _ ("Give a value for each “?”, and press Enter"), "dim-label");
  else if (mode == LADLE_QUERY_EXECUTE)
    confirm_executing (self);
  else
    start (self);
}

void
ladle_sql_editor_send_again (LadleSqlEditor *self)
{
  ladle_sql_editor_send (self, self->mode, self->sends_all);
}
