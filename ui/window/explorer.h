/* The connections that a file can use, and what their servers hold. A server is asked only when
 * its row is opened.
 *
 * It activates "win.open-sql", "win.add-table" and "win.find-*" on its ancestors. */

#pragma once

#include "ui/model/editor.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_EXPLORER (ladle_explorer_get_type ())
G_DECLARE_FINAL_TYPE (LadleExplorer, ladle_explorer, LADLE, EXPLORER, GtkBox)

/* @editor may be NULL. */
void ladle_explorer_set_editor (LadleExplorer *self, LadleEditor *editor);
