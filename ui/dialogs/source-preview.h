/* The first rows that a source step gives with the settings in its form. */

#pragma once

#include "ui/dialogs/form.h"

#define LADLE_TYPE_SOURCE_PREVIEW (ladle_source_preview_get_type ())
G_DECLARE_FINAL_TYPE (LadleSourcePreview, ladle_source_preview, LADLE, SOURCE_PREVIEW, GtkBox)

/* A file is read again after each change, but a server only on request. NULL for a step that reads
 * neither. */
GtkWidget *ladle_source_preview_new (LadleForm *form, const LadleDescriptor *descriptor);
