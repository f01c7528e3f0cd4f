/* Fills text grids with what a debugger saw. */

#pragma once

#include "debug/stop.h"
#include "ui/grid/text-grid.h"

/* The row going in and coming out, with what was added, changed and removed. */
void ladle_inspect_row (GtkWidget *grid, const LadleStop *stop);
/* Its values at each step that it passed. */
void ladle_inspect_trail (GtkWidget *grid, const LadleStop *stop);
void ladle_inspect_variables (GtkWidget *grid, const LadleStop *stop);

void ladle_inspect_variable_set (GtkWidget *grid, LadleVariables *variables);

/* One sentence on where it stopped and why. */
char *ladle_stop_describe (const LadleStop *stop);
