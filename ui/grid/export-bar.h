/* Shows how an export is going, with a button that cancels it, and then how it ended. It is hidden
 * until one starts. */

#pragma once

#include "db/export.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_EXPORT_BAR (ladle_export_bar_get_type ())
G_DECLARE_FINAL_TYPE (LadleExportBar, ladle_export_bar, LADLE, EXPORT_BAR, GtkBox)

/* Returns a task whose data is the LadleExport. The caller has it written and finished, and returns
 * a Boolean or an error. @remark, which may be NULL, is shown with the outcome. */
GTask *ladle_export_bar_start (LadleExportBar *self, const LadleExportPlan *plan,
                               const char *remark);
gboolean ladle_export_bar_is_busy (LadleExportBar *self);
void ladle_export_bar_cancel (LadleExportBar *self);
