/* The editor of kettle.properties: a window with a row for each variable.
 *
 * Where Used activates "win.find-variable" on its parent. Signals: "file-changed" (it has saved the
 * file, or has seen that another program has). */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_PROPERTIES_DIALOG (ladle_properties_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LadlePropertiesDialog, ladle_properties_dialog, LADLE, PROPERTIES_DIALOG,
                      GtkWindow)

/* For the file at @path, which need not exist. It is read in the default encoding of the caller's
 * context. Closing the dialog asks about changes that are not saved. */
GtkWindow *ladle_properties_dialog_new (GtkWindow *parent, const char *path);
gboolean ladle_properties_dialog_is_modified (LadlePropertiesDialog *self);
