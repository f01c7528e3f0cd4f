/* The first rows of a step that reads a source, got by running that step alone. */

#pragma once

#include "run/run.h"

/* Returns batches with up to @n_rows rows in all. The first has the fields and no rows. If the step
 * fails, @problem gets the reason, and the rows before it are still returned. */
GPtrArray *ladle_preview_source (LadleDocument *document, LadleElement *step,
                                 LadleVariables *variables, guint n_rows, GCancellable *cancellable,
                                 char **problem);
