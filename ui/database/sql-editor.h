/* SQL with completion, and under it the rows or the plan of the statement at the cursor.
 *
 * Its commands are the actions "sql.*".
 *
 * Signals: "settled" (whether it may go). */

#pragma once

#include "ui/model/editor.h"
#include "ui/widgets/source-view.h"

#define LADLE_TYPE_SQL_EDITOR (ladle_sql_editor_get_type ())
G_DECLARE_FINAL_TYPE (LadleSqlEditor, ladle_sql_editor, LADLE, SQL_EDITOR, GtkBox)

LadleSqlEditor *ladle_sql_editor_new (LadleEditor *editor);
/* The view of its text. */
GtkWidget *ladle_sql_editor_get_view (LadleSqlEditor *self);
/* Without a @connection it only edits. With @expands, variables are replaced before it is sent. */
void ladle_sql_editor_configure (LadleSqlEditor *self, const char *connection, gboolean expands);
/* Get SQL, for the caller to place. It must not outlive @self. */
GtkWidget *ladle_sql_editor_make_select_button (LadleSqlEditor *self);
/* Shows the buttons that run statements for good, and then @menu_button. */
void ladle_sql_editor_become_tab (LadleSqlEditor *self, GtkWidget *menu_button);
/* The selection, or else the statement at the cursor. @start is its offset in characters. */
char *ladle_sql_editor_dup_statement (LadleSqlEditor *self, int *start);
/* Asks about work that is running or not committed, and emits "settled". */
void ladle_sql_editor_settle (LadleSqlEditor *self);

/* Offers @variables, if the user asked or has begun a reference. Returns whether one
 * has been begun. */
gboolean ladle_completer_add_variables (LadleCompleter *completer,
                                        const LadleCompleting *completing,
                                        LadleVariables *variables);
