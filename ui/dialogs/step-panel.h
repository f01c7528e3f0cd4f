/* A step's dialog, for the window to dock beside the canvas or to show across the whole page. It
 * follows its step through renames. Once it has closed, it can be shown again as it was.
 *
 * Properties: "whole-page" (where it wants to be).
 *
 * Signals: "closed" (it was confirmed or cancelled, or its step is gone, and the window removes it;
 * with the name of the step that the user goes on to, or NULL) and, just before that, "discarding"
 * (it is cancelled with changes). */

#pragma once

#include "ui/forms/form.h"
#include "ui/model/preview-session.h"

#define LADLE_TYPE_STEP_PANEL (ladle_step_panel_get_type ())
G_DECLARE_FINAL_TYPE (LadleStepPanel, ladle_step_panel, LADLE, STEP_PANEL, AdwBin)

GtkWidget *ladle_step_panel_new (LadleEditor *editor, LadlePreviewSession *preview,
                                 const LadleNode *node);
/* The step's name in the document. */
const char *ladle_step_panel_get_step (LadleStepPanel *self);
LadleForm *ladle_step_panel_get_form (LadleStepPanel *self);
/* @key and @row are as in a LadleProblem. A NULL @key is the step's name. */
void ladle_step_panel_focus_option (LadleStepPanel *self, const char *key, int row);
gboolean ladle_step_panel_is_modified (LadleStepPanel *self);
/* The same without the cell that is being typed in, so that the user can go on typing. */
gboolean ladle_step_panel_peek_modified (LadleStepPanel *self);
/* What OK does. Returns FALSE if the panel stays open, with a refusal or a question in it. */
gboolean ladle_step_panel_confirm (LadleStepPanel *self);
/* Applies the changes and stays open. It does nothing where OK would refuse or ask. */
void ladle_step_panel_apply (LadleStepPanel *self);

gboolean ladle_step_panel_get_whole_page (LadleStepPanel *self);
/* For this once. It is not remembered as the user's choice. */
void ladle_step_panel_set_whole_page (LadleStepPanel *self, gboolean is_whole_page);
/* Asks for the step's rows. Returns FALSE if it has no place for them. */
gboolean ladle_step_panel_preview (LadleStepPanel *self);
