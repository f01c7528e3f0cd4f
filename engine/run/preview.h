/* The first rows of a step that reads a source, got by running that step alone. */

#pragma once

#include "rows/row-list.h"
#include "run/run.h"

LadleRowList *ladle_preview_source (LadleDocument *document, LadleElement *step,
                                    LadleVariables *variables, guint n_rows,
                                    GCancellable *cancellable, char **problem);
