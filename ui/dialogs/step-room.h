/* A step's form with its input and its output: beside it where there is room, and else under it.
 * It remembers which of the two are shown and how large they are. */

#pragma once

#include "ui/forms/form.h"
#include "ui/model/preview-session.h"

#define LADLE_TYPE_STEP_ROOM (ladle_step_room_get_type ())
G_DECLARE_FINAL_TYPE (LadleStepRoom, ladle_step_room, LADLE, STEP_ROOM, GtkWidget)

/* The toggles, which it borrows, show its two panes. */
LadleStepRoom *ladle_step_room_new (LadlePreviewSession *session, LadleForm *form,
                                    GtkToggleButton *input_toggle, GtkToggleButton *output_toggle);
/* The user chooses the panes for the whole page apart from those for the panel. */
void ladle_step_room_set_whole_page (LadleStepRoom *self, gboolean is_whole_page);
/* Asks for rows. Returns FALSE if it shows no output and need not. */
gboolean ladle_step_room_preview (LadleStepRoom *self);
/* Moves the focus to the input's fields, or from there back to the form. */
void ladle_step_room_toggle_input_focus (LadleStepRoom *self);
