/* What the parts of a table's control share. */

#pragma once

#include "recipes/listed-files.h"
#include "ui/forms/form-private.h"

/* form-table.c */
GPtrArray *ladle_table_get_rows (const LadleControl *self);
/* The option of a column of its grid, or the end of its columns. */
const LadleOption *ladle_table_get_column (const LadleControl *self, guint index);
/* Tells of one change to its rows that did not come through its grid. */
void ladle_table_changed (LadleControl *self);

/* form-table-frame.c */
void ladle_table_add_button (LadleControl *self, GtkWidget *bar, const char *label,
                             void (*func) (LadleControl *self));

/* form-data.c. The cells of typed-in data follow the row that defines their column, in the table
 * @definitions. Call these before that row is inserted, removed or moved. */
void ladle_data_insert_column (LadleControl *definitions, guint column);
void ladle_data_remove_column (LadleControl *definitions, guint column);
void ladle_data_move_column (LadleControl *definitions, guint column, guint to);

/* form-table-suggest.c. Map and Get Fields, where the table has them. */
void ladle_table_add_mapping (LadleControl *self, GtkWidget *bar);
void ladle_table_add_suggesting (LadleControl *self, GtkWidget *bar);
/* Gives @row, if it names no field yet, the one that is called as its table column. */
void ladle_table_match_field (const LadleControl *self, LadleSettings *row, const char *column);
/* The label of its Get Fields, with a mnemonic. */
const char *ladle_table_get_suggest_label (const LadleControl *self);

/* form-table-files.c. The lister is NULL for a table that Show Files does not know. */
const LadleFileLister *ladle_table_get_lister (const LadleControl *self);
gboolean ladle_table_has_paths (const LadleOption *column);
void ladle_table_browse_cell (gpointer data, guint row, guint index);
/* Browse and Show Files. Returns whether it is a table of files, and so has them. */
gboolean ladle_table_add_browsing (LadleControl *self, GtkWidget *bar);
/* files-dialog.c */
void ladle_table_show_files (LadleControl *self);

/* form-table-drop.c */
void ladle_table_accept_fields (LadleControl *self);
