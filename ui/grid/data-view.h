/* Rows in a grid, under a bar that searches, profiles and exports them. A click on a title sorts.
 * All that work is done on other threads.
 *
 * Signals: "wants-more" (the last rows have come into view); "wants-all". */

#pragma once

#include "db/sql/dialect.h"
#include "ui/grid/row-grid.h"

/* Where the rows come from. Zeroed, they are some of a step's. */
typedef struct
{
  const LadleDialect *dialect; /* of the server that gave them */
  char *table;                 /* for INSERT statements, quoted. It may be NULL */
  gboolean hides_types;        /* no step will give them */
  gboolean is_whole;
  gboolean can_fetch; /* the rest */
  /* Exports the whole result, or is NULL. For @task, see ladle_export_bar_start(). */
  void (*export_all) (gpointer data, GTask *task);
  gpointer data;
} LadleRowsSource;

#define LADLE_TYPE_DATA_VIEW (ladle_data_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleDataView, ladle_data_view, LADLE, DATA_VIEW, GtkBox)

/* @label names the grid. */
LadleDataView *ladle_data_view_new (const char *label);

/* Takes over @rows, which may be NULL. With the same fields, the order and the place are kept. */
void ladle_data_view_set_rows (LadleDataView *self, LadleRowList *rows);
/* Call it before the rows are set. It copies @source. */
void ladle_data_view_set_source (LadleDataView *self, const LadleRowsSource *source);
gboolean ladle_data_view_is_exporting (LadleDataView *self);
void ladle_data_view_cancel_export (LadleDataView *self);
/* The name of the field at the cursor, or NULL. */
const char *ladle_data_view_get_field (LadleDataView *self);
/* Puts @widget in the bar, after those added before. */
void ladle_data_view_add_control (LadleDataView *self, GtkWidget *widget);
/* Shown after the number of rows. @note may be NULL. */
void ladle_data_view_set_note (LadleDataView *self, const char *note, gboolean is_error);
