/* The whole check of a file: that of model/check.h, and also its drivers, the files that it
 * calls, and the variables that its project sets. Any thread may use a checker. */

#pragma once

#include "model/check.h"

typedef struct _LadleChecker LadleChecker;

/* For the files in and under the absolute @folder, which is NULL for a file that is not saved. It
 * reads the project's other files once, when a check first needs them. */
LadleChecker *ladle_checker_new (const char *folder, LadleVariables *environment);
LadleChecker *ladle_checker_ref (LadleChecker *self);
void ladle_checker_unref (LadleChecker *self);

/* Returns an array of LadleProblem, which frees them. */
GPtrArray *ladle_checker_check (LadleChecker *self, LadleGraph *graph, LadleVariables *variables,
                                GCancellable *cancellable);

/* Reads what the project's files set, unless a check has done so. */
void ladle_checker_read_project (LadleChecker *self);
/* That, or NULL if it has not been read yet. It is borrowed. */
LadleVariables *ladle_checker_peek_provided (LadleChecker *self);

/* Whether @path still holds a variable, so that only a run knows the file. */
gboolean ladle_path_awaits_variable (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleChecker, ladle_checker_unref)
