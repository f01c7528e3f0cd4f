/* The main window, with a tab for each open file. Its commands are the actions "win.*". */

#pragma once

#include "ui/window/page.h"

#define LADLE_TYPE_WINDOW (ladle_window_get_type ())
G_DECLARE_FINAL_TYPE (LadleWindow, ladle_window, LADLE, WINDOW, AdwApplicationWindow)

/* @application may be NULL. @environment is from ladle_variables_load_environment(). */
LadleWindow *ladle_window_new (GtkApplication *application, LadleVariables *environment);
LadlePage *ladle_window_add (LadleWindow *self, LadleEditor *editor);
/* A folder goes to the sidebar, and a file that is open already comes to the front. */
void ladle_window_open (LadleWindow *self, GFile *file);
/* Opens the files that were open when the last window closed. */
void ladle_window_reopen_files (LadleWindow *self);
/* NULL if there is no tab. */
LadlePage *ladle_window_get_page (LadleWindow *self);
void ladle_window_tell (LadleWindow *self, const char *message);
