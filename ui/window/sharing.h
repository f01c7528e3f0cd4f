/* Taking a connection out of shared.xml, which other files may rely on. */

#pragma once

#include "ui/window/window.h"

/* Asks first, and names the files of the project that would lose it. @editor gets a copy, and so
 * does each open file that uses it. */
void ladle_window_stop_sharing (LadleWindow *self, LadleEditor *editor, const char *name);
