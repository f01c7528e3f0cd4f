/* The fields of a stream with their types, and what a step has done to each.
 *
 * Signals: "activated" (the index of a field). */

#pragma once

#include "rows/changes.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_FIELD_LIST (ladle_field_list_get_type ())
G_DECLARE_FINAL_TYPE (LadleFieldList, ladle_field_list, LADLE, FIELD_LIST, AdwBin)

/* If it @lends its fields, they can be dragged out of it. */
LadleFieldList *ladle_field_list_new (const char *label, gboolean lends);
/* Either may be NULL. */
void ladle_field_list_set (LadleFieldList *self, const LadleSchema *fields,
                           const LadleChanges *changes);
