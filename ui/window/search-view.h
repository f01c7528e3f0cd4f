/* The page of the sidebar that searches the window's project, replaces in it, and tells where
 * something is used. It must be inside a LadleWindow. */

#pragma once

#include "job/search.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_SEARCH_VIEW (ladle_search_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleSearchView, ladle_search_view, LADLE, SEARCH_VIEW, GtkBox)

/* Shows the entry for a text, and the one for its replacement if it @replaces. */
void ladle_search_view_ask (LadleSearchView *self, gboolean replaces);
/* Lists the uses of @sought, which is no text. */
void ladle_search_view_find_uses (LadleSearchView *self, const LadleSought *sought);
