/* Show Files: what a run would take for a table of files. */

#pragma once

#include "kit/files/file-lister.h"
#include "model/descriptor.h"

typedef struct
{
  GPtrArray *files;   /* locations, in the order of the run */
  GPtrArray *remarks; /* a sentence for each row that gives nothing or fails */
} LadleListedFiles;

/* NULL if @table, one of the options of @descriptor, is no list of files. */
const LadleFileLister *ladle_file_lister_find (const LadleDescriptor *descriptor,
                                               const LadleOption *table);

/* @settings have their variables put in. It reads folders and may ask servers. */
LadleListedFiles *ladle_listed_files_new (const LadleFileLister *lister,
                                          const LadleSettings *settings, const LadleOption *table,
                                          GCancellable *cancellable);
void ladle_listed_files_free (LadleListedFiles *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleListedFiles, ladle_listed_files_free)
