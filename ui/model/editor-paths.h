/* How a file that the user picks is written into a document, so that the two can move together. */

#pragma once

#include "ui/model/editor.h"

/* @path from ${Internal.Entry.Current.Directory} if it is in the document's project or near its
 * folder, and otherwise as it is. */
char *ladle_editor_spell_path (LadleEditor *self, const char *path);
/* A document that has never been saved has no folder yet. Before it is first saved, as @file, this
 * spells the paths that it was given again, as one undo step. */
void ladle_editor_respell_paths (LadleEditor *self, GFile *file);
