/* One tab: a file's canvas, its results, and the dialog of the step being edited. It owns the
 * sessions that run and preview the file, and stops them when it goes.
 *
 * Its commands are the actions "page.*". Signals: "close-decided" (whether it may close),
 * "save-ended" (whether the file was saved), "dialog-changed" (a step's dialog has opened, moved or
 * closed, or it has been edited), "discarded" (the name of a step whose dialog
 * was cancelled with changes) and "restored" (that dialog is back). */

#pragma once

#include "ui/canvas/canvas.h"
#include "ui/model/preview-session.h"

#define LADLE_TYPE_PAGE (ladle_page_get_type ())
G_DECLARE_FINAL_TYPE (LadlePage, ladle_page, LADLE, PAGE, GtkBox)

GtkWidget *ladle_page_new (LadleEditor *editor);
LadleEditor *ladle_page_get_editor (LadlePage *self);
LadleRunSession *ladle_page_get_run (LadlePage *self);
LadlePreviewSession *ladle_page_get_preview (LadlePage *self);
LadleCanvas *ladle_page_get_canvas (LadlePage *self);

typedef enum
{
  LADLE_DIALOG_CLOSED,
  LADLE_DIALOG_DOCKED,
  LADLE_DIALOG_WHOLE_PAGE,
} LadleDialogPlace;

LadleDialogPlace ladle_page_get_dialog_place (LadlePage *self);
/* In the dialog where the user works, and else in the document. Cancelling a dialog with changes
 * counts as an edit. */
gboolean ladle_page_can_undo (LadlePage *self);
gboolean ladle_page_can_redo (LadlePage *self);
/* Opens the dialog that was last cancelled with changes as it was, even after other edits. */
void ladle_page_restore_discarded (LadlePage *self);

/* Asks about unsaved work, if there is any, and emits "close-decided". */
void ladle_page_request_close (LadlePage *self);
