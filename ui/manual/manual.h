/* The window of the manual. A topic is a page's name, perhaps with "#" and a heading's anchor. */

#pragma once

#include "ui/manual/pages.h"

#define LADLE_TYPE_MANUAL (ladle_manual_get_type ())
G_DECLARE_FINAL_TYPE (LadleManual, ladle_manual, LADLE, MANUAL, GtkWindow)

/* There is at most one such window. */
GtkWindow *ladle_manual_present (const char *topic);

/* Makes F1 in @widget present @topic, in place of an earlier one. */
void ladle_widget_set_help (GtkWidget *widget, const char *topic);
