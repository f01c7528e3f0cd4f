/* One tab: a file's canvas, its results, and the dialog of the step being edited.
 *
 * Its commands are the actions "page.*". Signals: "close-decided" (whether it may close). */

#pragma once

#include "ui/canvas/canvas.h"

#define LADLE_TYPE_PAGE (ladle_page_get_type ())
G_DECLARE_FINAL_TYPE (LadlePage, ladle_page, LADLE, PAGE, GtkBox)

GtkWidget *ladle_page_new (LadleEditor *editor);
LadleEditor *ladle_page_get_editor (LadlePage *self);
LadleCanvas *ladle_page_get_canvas (LadlePage *self);

/* Asks about unsaved work, if there is any, and emits "close-decided". */
void ladle_page_request_close (LadlePage *self);
