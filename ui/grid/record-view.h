/* One cell in full, as text, JSON, XML, hex or an image, and its row with a field on each line. */

#pragma once

#include "rows/row-list.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_RECORD_VIEW (ladle_record_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleRecordView, ladle_record_view, LADLE, RECORD_VIEW, GtkBox)

/* It keeps nothing of @rows. NULL shows nothing. */
void ladle_record_view_show (LadleRecordView *self, const LadleRowList *rows, guint row,
                             guint column);
