/* A grid of texts that are put into it. */

#pragma once

#include "ui/grid/grid.h"

GtkWidget *ladle_text_grid_new (const char *label);

/* These three are followed by ladle_grid_refresh(). Columns are added before rows. */
void ladle_text_grid_clear (GtkWidget *grid);
void ladle_text_grid_add_column (GtkWidget *grid, const char *title);
/* @texts has one for each column, and any may be NULL. @color is a theme's, or NULL. */
void ladle_text_grid_add_row (GtkWidget *grid, const char *const *texts, const char *color);

/* NULL if there is no such cell. */
const char *ladle_text_grid_get (GtkWidget *grid, guint row, guint column);
