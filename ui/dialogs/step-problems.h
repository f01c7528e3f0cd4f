/* The problems of the step in a dialog, as it is being edited, with their remedies. While it is
 * realized, the editor's problems are those of the edit.
 *
 * Signals: "values-given" (variables have new values for previews). */

#pragma once

#include "ui/forms/form.h"
#include "ui/model/run-session.h"

#define LADLE_TYPE_STEP_PROBLEMS (ladle_step_problems_get_type ())
G_DECLARE_FINAL_TYPE (LadleStepProblems, ladle_step_problems, LADLE, STEP_PROBLEMS, AdwBin)

GtkWidget *ladle_step_problems_new (LadleForm *form, LadleRunSession *run);
