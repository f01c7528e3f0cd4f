/* The matches of a search, under the names of their files. Each that can be replaced shows its
 * change, with a check box that sets `is_chosen`.
 *
 * Signals: "activated" (a LadleFileMatches and one of its LadleMatch) and "chosen-changed". */

#pragma once

#include "job/search.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_MATCH_LIST (ladle_match_list_get_type ())
G_DECLARE_FINAL_TYPE (LadleMatchList, ladle_match_list, LADLE, MATCH_LIST, AdwBin)

/* It borrows @findings, which may be NULL. Files are named from @folder, unless that is NULL. */
void ladle_match_list_show (LadleMatchList *self, LadleFindings *findings, const char *folder);
guint ladle_match_list_count_chosen (LadleMatchList *self);
