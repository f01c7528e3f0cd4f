/* What a file needs in order to open and run in Kettle, on any computer. Saving adds it. */

#pragma once

#include "model/graph.h"

/* ".ktr" or ".kjb". */
const char *ladle_document_get_extension (const LadleDocument *self);
/* @file, with the extension of @self added unless it has that. */
GFile *ladle_document_complete_file (const LadleDocument *self, GFile *file);

/* Whether its name is none that a user chose: it has none, that of a new document, or its file's.
 */
gboolean ladle_document_has_default_name (const LadleDocument *self);
LadleDocument *ladle_document_with_name (LadleDocument *self, const char *name);
/* The name that a document gets from @file. */
char *ladle_file_dup_document_name (GFile *file);

/* Whether a step, an entry or a log table names the connection. */
gboolean ladle_graph_uses_connection (const LadleGraph *self, const char *name);

/* Makes the file's own connection of that name a copy of @shared. The password is obscured, and a
 * variable that the file has in its place stays. */
LadleDocument *ladle_edit_copy_shared_connection (const LadleGraph *graph, LadleElement *shared);

/* Mends what strict.h can, and copies those of the @shared connections that the file uses. It adds
 * to @disclosed, which may be NULL, the name of each whose password is new to the file. Those
 * names are borrowed from @shared. */
LadleDocument *ladle_edit_make_portable (LadleGraph *graph, const GPtrArray *shared,
                                         GPtrArray *disclosed);
