/* How a file that the user picks is written into a document, so that the two can move together. */

#pragma once

#include "ui/model/editor.h"

/* @path from ${Internal.Entry.Current.Directory} if it is in the document's project or near its
 * folder, and otherwise as it is. */
char *ladle_editor_spell_path (LadleEditor *self, const char *path);
/* Before the document is saved as @file, which may be NULL for none, this spells the paths that it
 * was given again, as one undo step, so that they still lead to the files that were picked. */
void ladle_editor_respell_paths (LadleEditor *self, GFile *file);
