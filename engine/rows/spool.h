/* A queue of batches that moves to a temporary file past its own limit or the shared budget.
 *
 * The file has no name, so it is gone however the process ends. One thread at a time. */

#pragma once

#include "rows/batch.h"
#include "rows/budget.h"

typedef struct _LadleSpool LadleSpool;

/* Every batch has the fields of @schema. A NULL @folder is the system's temporary folder. */
LadleSpool *ladle_spool_new (const LadleSchema *schema, gsize memory_limit, const char *folder);
void ladle_spool_free (LadleSpool *self);

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_spool_push (LadleSpool *self, LadleBatch *batch,
                                                     GError **error);

/* Removes the oldest batch. @batch is NULL when there is none. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_spool_pop (LadleSpool *self, LadleBatch **batch,
                                                    GError **error);

/* A place in a spool that is never popped. It starts zeroed. */
typedef struct
{
  guint index;
  goffset offset;
} LadleSpoolCursor;

/* Reads the batch at @cursor and moves on, so that a spool can be read many times. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_spool_read (LadleSpool *self, LadleSpoolCursor *cursor,
                                                     LadleBatch **batch, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleSpool, ladle_spool_free)
