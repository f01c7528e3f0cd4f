/* The Files page of the sidebar: the choice of a folder or a repository, above its LadleFileTree.
 *
 * Signals: "repository-chosen" (its base folder, or NULL for a folder that is none). */

#pragma once

#include "model/variables.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_FOLDER_VIEW (ladle_folder_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleFolderView, ladle_folder_view, LADLE, FOLDER_VIEW, GtkBox)

void ladle_folder_view_set_folder (LadleFolderView *self, GFile *folder);
/* NULL until it shows one. */
GFile *ladle_folder_view_get_folder (LadleFolderView *self);
/* Reads repositories.xml on another thread, and lists its file repositories. */
void ladle_folder_view_offer_repositories (LadleFolderView *self, LadleVariables *environment);
/* Shows the folder of @file, unless it shows one already. */
void ladle_folder_view_suggest (LadleFolderView *self, GFile *file);
