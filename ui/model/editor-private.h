/* For the files that make up LadleEditor, and no others. */

#pragma once

#include "job/checker.h"
#include "model/project-settings.h"
#include "ui/model/editor-project.h"

struct _LadleEditor
{
  GObject parent_instance;

  LadleVariables *window_environment;
  LadleContext *window_context;
  LadleProjectSettings *settings; /* NULL if they could not be read */
  GError *settings_error;
  LadleVariables *environment; /* with what the settings add */
  LadleContext *context;       /* and here too */
  LadleChecker *checker;
  LadleVariables *variables;
  LadleGraph *graph;
  GPtrArray *history; /* of LadleDocument */
  guint position;

  GFile *file;
  char *etag;
  LadleElement *saved_root;

  GPtrArray *problems;
  GCancellable *checking;
  gboolean checks_edit; /* the problems are those of changes that are not yet applied */

  GPtrArray *shared_connections;
  GHashTable *listings; /* see catalog.c. It may be NULL */

  LadlePlace selection;
  GArray *lineage;
  GCancellable *tracing;

  /* What the properties that are worked out were when they were last notified. */
  struct
  {
    char *title;
    gboolean is_modified;
    gboolean can_undo;
    gboolean can_redo;
  } published;
};

/* editor.c */
void ladle_editor_show_version (LadleEditor *self, guint position);
void ladle_editor_emit_project_changed (LadleEditor *self);
void ladle_editor_emit_catalog_changed (LadleEditor *self);
/* Takes over @lineage, which may be NULL, and cancels the search for another. */
void ladle_editor_set_lineage (LadleEditor *self, GArray *lineage);

/* editor-project.c. For a file that is new or has been saved. */
void ladle_editor_enter_project (LadleEditor *self);

/* editor-variables.c. Lets the editors of its window see what it sets. */
void ladle_editor_join_others (LadleEditor *self);
