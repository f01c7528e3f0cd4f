/* Work on a connection of an open file, on another thread. */

#pragma once

#include "db/database.h"
#include "ui/model/editor.h"

/* Returns NULL if it fails. */
typedef gpointer (*LadleDatabaseFunc) (LadleDatabase *database, gpointer data,
                                       GCancellable *cancellable, GError **error);

typedef struct
{
  LadleDatabaseFunc func;
  gpointer data;
  GDestroyNotify free_data; /* either may be NULL */
  GDestroyNotify free_result;
  gboolean writes; /* otherwise not even the SQL that runs on connecting does */
} LadleDatabaseWork;

/* Connects, does @work and disconnects. Its result is had with g_task_propagate_pointer(). */
void ladle_database_work_async (LadleEditor *editor, const char *connection,
                                const LadleDatabaseWork *work, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
