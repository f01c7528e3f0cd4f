/* One open file: its current graph, its undo history, its problems and what is selected in it.
 * A LadleRunSession runs it, and a LadlePreviewSession previews it. It knows of neither.
 *
 * Widgets show an editor and change it, and so need not know one another. Main thread only.
 *
 * Properties, each as its getter describes it: "graph", "file", "title", "modified", "can-undo",
 * "can-redo", "problems", "selection" and "lineage".
 *
 * Signals: "step-renamed" (old name, new name; before "graph" is notified), "project-changed" (its
 * project has other settings), "catalog-changed" (the shared connections, or what catalog.h lists),
 * "release-locks" and "message" (text for a toast). */

#pragma once

#include "model/check.h"
#include "run/run.h"

#define LADLE_TYPE_EDITOR (ladle_editor_get_type ())
G_DECLARE_FINAL_TYPE (LadleEditor, ladle_editor, LADLE, EDITOR, GObject)

/* @environment is from ladle_variables_load_environment(). The editor's context is derived from the
 * caller's. */
LadleEditor *ladle_editor_new (LadleDocument *document, LadleVariables *environment);

/* Every edit replaces it, and the nodes that were got from the old one are then stale. */
LadleGraph *ladle_editor_get_graph (LadleEditor *self);
LadleDocument *ladle_editor_get_document (LadleEditor *self);
gboolean ladle_editor_is_job (LadleEditor *self);
/* The variables that are there before the document adds its own. */
LadleVariables *ladle_editor_get_environment (LadleEditor *self);
/* What the document would see in a run. They change with the graph. */
LadleVariables *ladle_editor_get_variables (LadleEditor *self);
/* Of LadleProblem. It is worked out on another thread, so it may lag behind the graph. */
GPtrArray *ladle_editor_get_problems (LadleEditor *self);
/* Makes the problems those of @edited, the graph with the changes in a dialog, until the next edit
 * or a call with NULL. */
void ladle_editor_check_edit (LadleEditor *self, LadleGraph *edited);
/* For lists of suggestions: its variables, and those that other open files and its project set,
 * which have a remark in place of a value. */
LadleVariables *ladle_editor_dup_offered_variables (LadleEditor *self);

/* Makes @document, which it takes over, the current version, as one undo step. An unchanged
 * document adds none. */
void ladle_editor_apply (LadleEditor *self, LadleDocument *document);
/* As ladle_editor_apply(), or for a NULL @document tells why there is none. */
void ladle_editor_try (LadleEditor *self, LadleDocument *document, const GError *error);
void ladle_editor_undo (LadleEditor *self);
void ladle_editor_redo (LadleEditor *self);
gboolean ladle_editor_can_undo (LadleEditor *self);
gboolean ladle_editor_can_redo (LadleEditor *self);

/* The hop that is selected, or the step that was selected last. Its strings are interned, and its
 * step is NULL if there is neither. */
LadlePlace ladle_editor_get_selection (LadleEditor *self);
void ladle_editor_select (LadleEditor *self, LadlePlace place);

/* NULL until it has been saved. */
GFile *ladle_editor_get_file (LadleEditor *self);
char *ladle_editor_dup_title (LadleEditor *self);
gboolean ladle_editor_is_modified (LadleEditor *self);
/* The entity tag of the file that the edits started from, or NULL. */
const char *ladle_editor_get_etag (LadleEditor *self);
/* Says that @file, which has @etag, holds @document, or for NULL some other version. */
void ladle_editor_set_saved (LadleEditor *self, LadleDocument *document, GFile *file,
                             const char *etag);

/* Tells the user something in passing, such as why an edit was refused. */
void ladle_editor_tell (LadleEditor *self, const char *message);
/* Asks the queries that are open on its connections to close, since a run may need their tables. */
void ladle_editor_release_locks (LadleEditor *self);

/* editor-file.c */

/* Unless it must @overwrite, it fails with G_IO_ERROR_WRONG_ETAG where its file has changed. */
void ladle_editor_save_async (LadleEditor *self, GFile *file, gboolean overwrite,
                              GAsyncReadyCallback callback, gpointer user_data);
gboolean ladle_editor_save_finish (LadleEditor *self, GAsyncResult *result, GError **error);

void ladle_document_load_async (GFile *file, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
LadleDocument *ladle_document_load_finish (GAsyncResult *result, GError **error);

/* editor-connections.c */

/* Connections, where a shared one takes the place of the file's own of its name. The elements are
 * borrowed. */
GPtrArray *ladle_editor_list_connections (LadleEditor *self);
LadleElement *ladle_editor_find_connection (LadleEditor *self, const char *name);
gboolean ladle_editor_is_shared (LadleEditor *self, const char *name);
/* Makes @connection, or for NULL none, take the place of the one called @name. It goes into
 * shared.xml if it @shares, and otherwise out of there and into the file. */
void ladle_editor_set_connection (LadleEditor *self, const char *name, LadleElement *connection,
                                  gboolean shares);
/* Reads shared.xml again, on another thread. */
void ladle_editor_load_shared_connections (LadleEditor *self);

/* editor-lineage.c */

/* Finds the lineage of a field that leaves @step, on another thread. A NULL @step forgets it. */
void ladle_editor_trace_field (LadleEditor *self, const char *step, const char *field);
/* For the current graph, or NULL. See ladle_trace_field(). */
const GArray *ladle_editor_get_lineage (LadleEditor *self);
