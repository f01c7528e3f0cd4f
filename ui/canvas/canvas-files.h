/* Makes an entry of a job that runs a file. */

#pragma once

#include "ui/canvas/canvas.h"

/* A GFile that is dragged from the sidebar. As a plain one, the window would take it and open it.
 */
#define LADLE_TYPE_DRAGGED_FILE (ladle_dragged_file_get_type ())
GType ladle_dragged_file_get_type (void);

/* Puts the entry into the selected hop, or after the selected entry, or else in a free place. */
void ladle_canvas_add_file (LadleCanvas *self, GFile *file);
/* For the canvas itself. */
void ladle_canvas_accept_files (LadleCanvas *self);
