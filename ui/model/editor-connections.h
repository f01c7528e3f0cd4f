/* What the explorer does with a whole connection. editor.h has the rest. */

#pragma once

#include "ui/model/editor-project.h"

/* Whether @self has the same shared connection of this name as @other, and a use for it. */
gboolean ladle_editor_relies_on_shared (LadleEditor *self, LadleEditor *other, const char *name);
/* Takes it out of shared.xml. @self gets a copy, and so does each of @editors that relies on it. */
void ladle_editor_stop_sharing (LadleEditor *self, const char *name, const GPtrArray *editors);

/* Adds a copy under a free name. It is shared if the original is. */
void ladle_editor_duplicate_connection (LadleEditor *self, const char *name);

/* A connection of another file that is open, or that has been since Ladle started. */
typedef struct
{
  LadleElement *connection;
  LadleContext *context; /* in which its password was obscured */
  char *title;           /* of the file */
} LadleForeignConnection;

/* Those whose names @self does not have, each name once. */
GPtrArray *ladle_editor_list_foreign_connections (LadleEditor *self);
/* A copy of the one called @name that suits @self, or NULL. */
LadleElement *ladle_editor_copy_foreign_connection (LadleEditor *self, const char *name);
