/* Find and replace for a view of source-view.h, on Ctrl+F and Ctrl+H. */

#pragma once

#include "ui/widgets/source-view.h"

#define LADLE_TYPE_FIND_BAR (ladle_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (LadleFindBar, ladle_find_bar, LADLE, FIND_BAR, GtkBox)

/* Returns a box with a hidden bar above @content, which is @view or holds it. */
GtkWidget *ladle_find_bar_wrap (GtkWidget *content, GtkWidget *view);
