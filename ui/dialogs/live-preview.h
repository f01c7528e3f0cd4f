/* Fills two panes with the rows that go into a step and come out of it, and follows its form as it
 * is edited. It works only for a pane that is on the screen.
 *
 * Until the user asks for rows, it starts no step that would connect to a server or send a request.
 * If the edited step is such a one, it must be asked again after each change. */

#pragma once

#include "ui/dialogs/rows-pane.h"
#include "ui/forms/form.h"
#include "ui/model/preview-session.h"

#define LADLE_TYPE_LIVE_PREVIEW (ladle_live_preview_get_type ())
G_DECLARE_FINAL_TYPE (LadleLivePreview, ladle_live_preview, LADLE, LIVE_PREVIEW, GObject)

/* It borrows the widgets, so dispose of it before them. */
LadleLivePreview *ladle_live_preview_new (LadlePreviewSession *session, LadleForm *form,
                                          LadleRowsPane *input, LadleRowsPane *output);
/* The user asks for rows. */
void ladle_live_preview_ask (LadleLivePreview *self);

/* Whether it is a source that reads files. */
gboolean ladle_node_reads_files (const LadleNode *node);
