/* Grids that only show things. */

#pragma once

#include "rows/row-list.h"
#include "ui/grid/grid.h"

/* What a grid of rows shows. Its owner may change it, and then refreshes the grid. */
typedef struct
{
  LadleRowList *rows;
  GArray *order; /* the numbers of the rows that are shown, or NULL for all */
  LadleArrangement arrangement;
  gboolean is_profile; /* see rows/profile.h */
} LadleShownRows;

/* Takes over @rows. */
GtkWidget *ladle_row_grid_new (const char *label, LadleRowList *rows);
LadleShownRows *ladle_row_grid_get_rows (GtkWidget *grid);

/* The text of a cell, in which null and outer spaces can be seen. */
char *ladle_dup_visible_text (LadleValue text);

/* A row for each field, with its type, format and origin. */
GtkWidget *ladle_field_grid_new (const char *label, const LadleSchema *fields);
