/* How a step or an entry turns the rows of its table of files into files. Its run and Show Files
 * call the same code. */

#pragma once

#include "kit/files/file-options.h"

typedef struct
{
  const char *source; /* the column that names a file or a folder */
  const char *target; /* the one that names where they go, or NULL */
  /* Adds to @found what a run would take for @row. It only reads. */
  gboolean (*add) (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
                   GCancellable *cancellable, GError **error);
} LadleFileLister;

extern const LadleFileLister ladle_lister_file_list;
extern const LadleFileLister ladle_lister_subfolders;
extern const LadleFileLister ladle_lister_masked_files;
extern const LadleFileLister ladle_lister_transfers;
extern const LadleFileLister ladle_lister_deleted_folders;
extern const LadleFileLister ladle_lister_named_files;
extern const LadleFileLister ladle_lister_measured_files;
extern const LadleFileLister ladle_lister_xml_files;

/* Adds what ladle_entry_find_masked() would give an entry with these @settings. */
gboolean ladle_locations_add_masked (GPtrArray *found, const LadleSettings *settings,
                                     const char *name, const char *pattern,
                                     GCancellable *cancellable, GError **error);

/* Moves @more, which is NULL after a failure, into @found. Returns whether it was not. */
static inline gboolean
ladle_locations_take (GPtrArray *found, GPtrArray *more)
{
  if (more != NULL)
    g_ptr_array_extend_and_steal (found, more);
  return more != NULL;
}
