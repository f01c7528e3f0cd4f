/* A tab with SQL for one connection of a file.
 *
 * Signals: "close-decided" (whether it may close). */

#pragma once

#include "ui/database/sql-editor.h"

#define LADLE_TYPE_SQL_PAGE (ladle_sql_page_get_type ())
G_DECLARE_FINAL_TYPE (LadleSqlPage, ladle_sql_page, LADLE, SQL_PAGE, AdwBin)

GtkWidget *ladle_sql_page_new (LadleEditor *editor, const char *connection, const char *sql,
                               gboolean previews);
LadleEditor *ladle_sql_page_get_editor (LadleSqlPage *self);
/* Asks about uncommitted work, offers to save what was typed, and emits "close-decided". */
void ladle_sql_page_request_close (LadleSqlPage *self);
