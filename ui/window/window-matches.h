/* What the window does with the matches of a search: it shows one, or replaces many. */

#pragma once

#include "job/replace.h"
#include "ui/window/window.h"

/* Opens the file, and in it the option that has @match. */
void ladle_window_show_match (LadleWindow *self, const LadleFileMatches *file,
                              const LadleMatch *match);

/* Makes each of @rewrites: in an open file as an edit, and in any other on disk. If a file is no
 * longer as it was, or cannot be written, it changes none. If it @skips_changed, it changes the
 * others all the same, and then fails with the reasons for those that it has left. */
void ladle_window_rewrite_async (LadleWindow *self, GPtrArray *rewrites, gboolean skips_changed,
                                 GAsyncReadyCallback callback, gpointer user_data);
gboolean ladle_window_rewrite_finish (GAsyncResult *result, GError **error);
