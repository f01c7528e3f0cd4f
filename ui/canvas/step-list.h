/* The kinds of step under their categories, with a search above them. Its rows can be dragged.
 *
 * Signals: "chosen" (the step's id). */

#pragma once

#include "model/document.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_STEP_LIST (ladle_step_list_get_type ())
G_DECLARE_FINAL_TYPE (LadleStepList, ladle_step_list, LADLE, STEP_LIST, GtkBox)

/* Where the chosen step will stand, which makes some kinds likelier. */
typedef enum
{
  LADLE_STEP_ANYWHERE,
  LADLE_STEP_FIRST,
  LADLE_STEP_AFTER_ANOTHER,
} LadleStepPosition;

/* With @single_click, one click chooses, and otherwise two do. */
GtkWidget *ladle_step_list_new (gboolean single_click);
/* It starts with the steps of transformations. */
void ladle_step_list_set_kind (LadleStepList *self, LadleDocumentKind kind);
void ladle_step_list_set_position (LadleStepList *self, LadleStepPosition position);
/* The descriptors that the list would show for @query, in its order. */
GPtrArray *ladle_find_steps (LadleDocumentKind kind, const char *query, LadleStepPosition position);
/* Gives the search the focus, with @text in it. */
void ladle_step_list_search (LadleStepList *self, const char *text);
