/* One variable in the editor of kettle.properties. It writes what is typed into its entry, and
 * hides a value that looks like a password.
 *
 * Its menu activates "properties.where-used" and "properties.remove" with its index. */

#pragma once

#include "storage/properties-sheet.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_PROPERTY_ROW (ladle_property_row_get_type ())
G_DECLARE_FINAL_TYPE (LadlePropertyRow, ladle_property_row, LADLE, PROPERTY_ROW, GtkListBoxRow)

/* It borrows @entry. */
GtkWidget *ladle_property_row_new (LadleProperty *entry);
