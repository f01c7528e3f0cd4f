/* A breakpoint as one step copy tests it. */

#pragma once

#include "debug/breakpoint.h"

typedef struct _LadleWatch LadleWatch;

LadleWatch *ladle_watch_new (LadleElement *breakpoint);
void ladle_watch_free (LadleWatch *self);

gboolean ladle_watch_wants_rejections (const LadleWatch *self);
/* The first row from @start on and before @end that it stops at, or @end. Row 0 has the number
 * @first_number. It also stops where its condition cannot be tested, and sets @problem. */
guint ladle_watch_find (LadleWatch *self, const LadleBatch *batch, guint start, guint end,
                        gint64 first_number, char **problem);

/* The first row from @start on and before @end that has the values of the one row of @sought.
 * Otherwise @end. */
guint ladle_batch_find_twin (const LadleBatch *batch, guint start, guint end,
                             const LadleBatch *sought);
