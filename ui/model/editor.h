/* One open file: its current graph, its undo history, its problems and the metrics of its run.
 *
 * Widgets show an editor and change it, and so need not know one another. Main thread only.
 *
 * Signals: "changed" (the graph was replaced, so nodes got from the old one are stale),
 * "step-renamed" (old name, new name; before "changed"), "problems-changed", "metrics-changed",
 * and "message" (text for a toast). */

#pragma once

#include "document/check.h"
#include "run/run.h"

#define LADLE_TYPE_EDITOR (ladle_editor_get_type ())
G_DECLARE_FINAL_TYPE (LadleEditor, ladle_editor, LADLE, EDITOR, GObject)

/* @environment is from ladle_variables_load_environment(). */
LadleEditor *ladle_editor_new (LadleDocument *document, LadleVariables *environment);

LadleGraph *ladle_editor_get_graph (LadleEditor *self);
/* What the document would see in a run. */
LadleVariables *ladle_editor_get_variables (LadleEditor *self);

/* Makes @document, which it takes over, the current version, as one undo step. An unchanged
 * document adds none. */
void ladle_editor_apply (LadleEditor *self, LadleDocument *document);
void ladle_editor_undo (LadleEditor *self);
void ladle_editor_redo (LadleEditor *self);

/* Of LadleProblem. It is worked out on another thread, so it may lag behind the graph. */
GPtrArray *ladle_editor_get_problems (LadleEditor *self);
/* Of LadleStepMetrics, from the current or last run. Empty if there was none. */
GArray *ladle_editor_get_metrics (LadleEditor *self);

/* Tells the user something in passing, such as why an edit was refused. */
void ladle_editor_tell (LadleEditor *self, const char *message);
