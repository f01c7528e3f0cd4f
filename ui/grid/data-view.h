/* Rows in a grid, under a bar that searches, profiles and exports them. A click on a title sorts.
 * All that work is done on other threads.
 *
 * Signals: "wants-more" (the last rows have come into view). */

#pragma once

#include "ui/grid/row-grid.h"

#define LADLE_TYPE_DATA_VIEW (ladle_data_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleDataView, ladle_data_view, LADLE, DATA_VIEW, GtkBox)

/* @label names the grid. */
LadleDataView *ladle_data_view_new (const char *label);

/* Takes over @rows, which may be NULL. With the same fields, the order and the place are kept. */
void ladle_data_view_set_rows (LadleDataView *self, LadleRowList *rows);
/* The name of the field at the cursor, or NULL. */
const char *ladle_data_view_get_field (LadleDataView *self);
/* Puts @widget in the bar, after those added before. */
void ladle_data_view_add_control (LadleDataView *self, GtkWidget *widget);
/* Shown after the number of rows. @note may be NULL. */
void ladle_data_view_set_note (LadleDataView *self, const char *note, gboolean is_error);
