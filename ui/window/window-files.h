/* What the window does with its open files as a whole. */

#pragma once

#include "job/project-files.h"
#include "ui/window/window.h"

/* The pages of its files, in the order of the tabs. The array is new. */
GPtrArray *ladle_window_list_pages (LadleWindow *self);
void ladle_window_select_page (LadleWindow *self, LadlePage *page);
/* The folder of the sidebar and the open files, each of which has its editor for an owner. */
LadleProjectFiles *ladle_window_dup_project_files (LadleWindow *self);
/* The page of the file at the real @path, or for NULL of the unsaved file with @owner. */
LadlePage *ladle_window_find_page (LadleWindow *self, const char *path, gconstpointer owner);

/* The name of the file, with as much of its folder as tells it from other open files. */
char *ladle_window_dup_tab_name (LadleWindow *self, LadleEditor *editor);

/* Shows where the local @file is used, and asks for its new name. */
void ladle_window_rename_file (LadleWindow *self, GFile *file);

typedef void (*LadlePageFunc) (LadlePage *page);

void ladle_window_save_all (LadleWindow *self);
/* Calls @start, but first offers to save the edited files that a run of @page may call. */
void ladle_window_prepare_run (LadleWindow *self, LadlePage *page, LadlePageFunc start);
/* The page that closing the window must ask about first, or NULL. */
LadlePage *ladle_window_find_running_page (LadleWindow *self);

/* The editor whose connections the explorer shows: that of the tab in front, or else one without a
 * file, whose connections are all shared. */
LadleEditor *ladle_window_get_explored_editor (LadleWindow *self);
