#pragma once

#include "ui/model/editor.h"

struct _LadleEditor
{
  GObject parent_instance;

  LadleVariables *environment;
  LadleVariables *variables;
  LadleGraph *graph;
  GPtrArray *history; /* of LadleDocument */
  guint position;

  GFile *file;
  char *etag;
  LadleElement *saved_root;

  GPtrArray *problems;
  GCancellable *checking;

  GPtrArray *shared_connections;
  GHashTable *listings; /* see catalog.c. It may be NULL */

  LadleRun *run; /* the current or last */
  GArray *metrics;
  guint poll_source; /* while it runs */
  GAsyncQueue *log_lines;
};
