/* Which files a document calls, as far as that can be told without running it. */

#pragma once

#include "job/project-files.h"

/* The real paths of the files that a run of @document with @variables may call, at any depth, as a
 * set. Where only a run knows a name, every file that fits what is known of it counts. */
GHashTable *ladle_project_files_find_called (const LadleProjectFiles *self, LadleDocument *document,
                                             LadleVariables *variables, GCancellable *cancellable);

/* The variables that are the same in every run of @document: all but its parameters. */
LadleVariables *ladle_variables_new_fixed (LadleVariables *environment, LadleDocument *document);

/* The file name that @node calls, with the variables in @fixed filled in. NULL if it names none. */
char *ladle_reference_dup_name (const LadleNode *node, LadleVariables *fixed);
/* A pattern for the paths that the file @name may stand for. A variable in it stands for any text,
 * and so does the working folder, a drive or a share. */
char *ladle_file_name_dup_pattern (const char *name);
/* In any letter case, as a file from Windows may have it. */
gboolean ladle_path_fits_pattern (const char *path, const char *pattern);
