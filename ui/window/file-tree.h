/* The Kettle files under a folder, as a tree that follows the disk. A file can be dragged from it.
 *
 * It activates "win.open-uri", "win.add-file" and "win.find-file" on its ancestors. */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_FILE_TREE (ladle_file_tree_get_type ())
G_DECLARE_FINAL_TYPE (LadleFileTree, ladle_file_tree, LADLE, FILE_TREE, AdwBin)

void ladle_file_tree_set_folder (LadleFileTree *self, GFile *folder);
/* NULL until one is set. */
GFile *ladle_file_tree_get_folder (LadleFileTree *self);
