/* The Kettle files under a folder, together with those that are open, as they have been edited.
 *
 * One thread fills it in, and after that any thread may read it. */

#pragma once

#include "model/graph.h"

typedef struct
{
  LadleDocument *document;
  char *path;          /* as ladle_path_dup_real() gives it. NULL if it was never saved */
  gconstpointer owner; /* the caller's mark for it */
} LadleOpenFile;

typedef struct
{
  char *folder; /* or NULL */
  LadleVariables *environment;
  GPtrArray *open; /* of LadleOpenFile */
} LadleProjectFiles;

LadleProjectFiles *ladle_project_files_new (const char *folder, LadleVariables *environment);
void ladle_project_files_free (LadleProjectFiles *self);
void ladle_project_files_add_open (LadleProjectFiles *self, LadleDocument *document,
                                   gconstpointer owner);

/* The real paths of the files under the folder and of the open ones, sorted. It leaves out hidden
 * files and folders. A cancelled list is incomplete. */
GPtrArray *ladle_project_files_list (const LadleProjectFiles *self, GCancellable *cancellable);
/* NULL unless the file at the real @path is open. */
const LadleOpenFile *ladle_project_files_find_open (const LadleProjectFiles *self,
                                                    const char *path);
/* The open version, or else the one on disk. */
LadleDocument *ladle_project_files_load (const LadleProjectFiles *self, const char *path,
                                         GCancellable *cancellable, GError **error);

/* Whether @name is that of a transformation or a job which is not hidden. */
gboolean ladle_is_document_name (const char *name);
/* Without links, so that a file has one name. That of a missing file is only made canonical. */
char *ladle_path_dup_real (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleProjectFiles, ladle_project_files_free)
