/* The name of an output file, from the options under "file" that the writing steps share. */

#pragma once

#include "run/step.h"

/* clang-format off */
#define LADLE_FILE_COPY_OPTION { "file/split", LADLE_OPTION_BOOLEAN, N_ ("Add the step copy’s number to the name") }
/* clang-format on */

/* Sets @stem to the path for @base up to its extension, with the date and time of @moment, the
 * copy, and the number @split unless that is -1. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_build_file_stem (LadleStep *step, const char *base,
                                                               gint64 moment, int split,
                                                               GString *stem, GError **error);
