#pragma once

#include "db/sql/dialect.h"
#include "ui/database/sql-editor.h"
#include "ui/grid/data-view.h"
#include "ui/model/query.h"

struct _LadleSqlEditor
{
  GtkBox parent_instance;

  LadleEditor *editor;
  char *connection;
  gboolean expands;
  gboolean is_tab;
  gboolean can_send;

  GtkWidget *view;
  LadleCompleter *completer;
  GtkStack *texts;
  GtkWidget *resolved_view;
  GtkToggleButton *resolves;
  GtkWidget *bar;
  GtkWidget *executing_buttons;
  GtkToggleButton *transacts;
  GtkWidget *ending_buttons;
  GtkWidget *cancel_button;
  GtkWidget *values; /* a label and an entry for each "?" */
  guint n_values;
  GtkWidget *variables; /* the same for each variable that is not set */
  guint n_variables;
  GtkLabel *message;
  GtkStack *results;
  LadleDataView *rows;
  GtkWidget *plan;

  LadleQuery *query;                /* the last one, or NULL */
  LadleSqlTransaction *transaction; /* NULL while each statement commits */
  LadleQueryMode mode;
  gboolean sends_all;
  char *statement;     /* as it is in the text */
  int statement_start; /* in characters */
  char *table;         /* the only one that the last query names, or NULL */
  guint highlight_source;
};

const LadleDialect *ladle_sql_editor_get_dialect (LadleSqlEditor *self);

/* sql-completion.c */
void ladle_sql_editor_complete (LadleCompleter *completer, const LadleCompleting *completing,
                                gpointer self);
/* sql-editor-query.c */
void ladle_sql_editor_tell (LadleSqlEditor *self, const char *text, const char *style);
/* Sends the statement, or with @sends_all the whole text. */
void ladle_sql_editor_send (LadleSqlEditor *self, LadleQueryMode mode, gboolean sends_all);
void ladle_sql_editor_send_again (LadleSqlEditor *self);
void ladle_sql_editor_close_query (LadleSqlEditor *self);
/* sql-editor-transaction.c */
void ladle_sql_editor_update_actions (LadleSqlEditor *self);
gboolean ladle_sql_editor_has_open_transaction (LadleSqlEditor *self);
/* Drops the transaction, and makes a new one if the button is on. */
void ladle_sql_editor_follow_transaction_button (LadleSqlEditor *self);
void ladle_sql_editor_end_transaction (LadleSqlEditor *self, gboolean commits);
void ladle_sql_editor_cancel (LadleSqlEditor *self);
void ladle_sql_editor_give_up_work (LadleSqlEditor *self);
/* sql-editor-values.c */
/* With @is_for_show, secret variables are left as they are. */
char *ladle_sql_editor_expand (LadleSqlEditor *self, const char *text, gboolean is_for_show);
/* These show the entries that `statement` needs, and return whether any of them is new. */
gboolean ladle_sql_editor_ask_variables (LadleSqlEditor *self);
gboolean ladle_sql_editor_ask_values (LadleSqlEditor *self);
/* What was typed for each "?". Only the array is the caller's. */
const char **ladle_sql_editor_list_values (LadleSqlEditor *self);
