/* Two widgets with a handle between them, which the pointer or the arrow keys move. One of them has
 * a size of its own, and the other takes the rest.
 *
 * A GtkPaned cannot keep the size of its end child, and in GTK 4.8 goes on taking the clicks where
 * its handle was once a child is gone.
 *
 * Properties: "orientation", "start-child", "end-child", "sizes-end" (the end child is the one with
 * a size), "size" (in pixels, as the user last chose it, or 0) and "share" (of the whole, while
 * "size" is 0). */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_SPLIT (ladle_split_get_type ())
G_DECLARE_FINAL_TYPE (LadleSplit, ladle_split, LADLE, SPLIT, GtkWidget)

/* @child may be NULL. */
void ladle_split_set_child (LadleSplit *self, GtkPackType side, GtkWidget *child);
