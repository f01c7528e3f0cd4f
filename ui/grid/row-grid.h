/* Grids that only show things. */

#pragma once

#include "rows/changes.h"
#include "ui/grid/grid.h"

/* What a grid of rows shows. Its owner may change it, and then refreshes the grid. */
typedef struct
{
  LadleRowList *rows;
  GArray *order; /* the numbers of the rows that are shown, or NULL for all */
  LadleArrangement arrangement;
  gboolean is_profile; /* see rows/profile.h */
  gboolean hides_types;
} LadleShownRows;

/* Takes over @rows. */
GtkWidget *ladle_row_grid_new (const char *label, LadleRowList *rows);
LadleShownRows *ladle_row_grid_get_rows (GtkWidget *grid);
/* Takes over @rows, and marks @changes, which may be NULL. It stays scrolled as it is. */
void ladle_row_grid_set_rows (GtkWidget *grid, LadleRowList *rows, const LadleChanges *changes);

/* The word for @change, translated, or NULL for a column that is kept. */
const char *ladle_column_change_get_label (LadleColumnChange change);

/* The text of a cell, in which null and outer spaces can be seen. */
char *ladle_dup_visible_text (LadleValue text);

/* A row for each field, with its type, format and origin. */
GtkWidget *ladle_field_grid_new (const char *label, const LadleSchema *fields);
