/* The dialogs that edit an open file. All are built from tables of options.
 *
 * The document may change while one is open. Confirming applies only what the user changed to the
 * document as it is then, as one undo step. */

#pragma once

#include <adwaita.h>

#include "ui/model/editor.h"

/* A step's dialog, for the window to dock beside the canvas. It follows its step through renames.
 *
 * Signals: "closed" (it was confirmed or cancelled, or its step is gone; the window removes it). */
#define LADLE_TYPE_STEP_PANEL (ladle_step_panel_get_type ())
G_DECLARE_FINAL_TYPE (LadleStepPanel, ladle_step_panel, LADLE, STEP_PANEL, AdwBin)

GtkWidget *ladle_step_panel_new (LadleEditor *editor, const char *step);
/* The step's name in the document. */
const char *ladle_step_panel_get_step (LadleStepPanel *self);
/* @key and @row are as in a LadleProblem. A NULL @key is the step's name. */
void ladle_step_panel_focus_option (LadleStepPanel *self, const char *key, int row);
gboolean ladle_step_panel_is_modified (LadleStepPanel *self);
/* What OK does. Returns FALSE if the panel stays open, with a refusal or a question in it. */
gboolean ladle_step_panel_confirm (LadleStepPanel *self);

/* @parent is any widget in the window. A NULL @name makes a new connection. */
void ladle_present_connection_dialog (LadleEditor *editor, GtkWidget *parent, const char *name);
void ladle_present_transformation_settings (LadleEditor *editor, GtkWidget *parent);
void ladle_present_error_handling (LadleEditor *editor, GtkWidget *parent, const char *step);
void ladle_present_fields (LadleEditor *editor, GtkWidget *parent, const char *step,
                           gboolean output);
