/* Grids that only show things. */

#pragma once

#include "rows/batch.h"
#include "ui/grid/grid.h"

/* The rows of @batches, which is not empty and is kept. */
GtkWidget *ladle_row_grid_new (const char *label, GPtrArray *batches);
/* A row for each field, with its type, format and origin. */
GtkWidget *ladle_field_grid_new (const char *label, const LadleSchema *fields);
