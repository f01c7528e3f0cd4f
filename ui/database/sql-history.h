/* The SQL that has been sent on each connection since the designer started. SQL may hold a
 * password, so none of it is stored. Use it on the main thread. */

#pragma once

#include "ui/widgets/widgets.h"

void ladle_sql_history_add (const char *connection, const char *sql);
/* The latest first. Each item activates @action with its SQL. */
GMenu *ladle_sql_history_make_menu (const char *connection, const char *action);
