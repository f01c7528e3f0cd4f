/* A table that draws only the cells in view, and edits them like a spreadsheet. Put it in a
 * GtkScrolledWindow.
 *
 * Signals: "edited", once for each thing that the user does; "refreshed"; "cursor-moved";
 * "column-activated" (column) for sorting; and "row-activated" (row) where it cannot be edited. */

#pragma once

#include "ui/widgets/completion.h"

typedef enum
{
  LADLE_CELL_TEXT,
  LADLE_CELL_NUMBER, /* aligned at its end */
  LADLE_CELL_CHECK,  /* "Y" or "N" */
  LADLE_CELL_FIXED,  /* text that cannot be edited */
  LADLE_CELL_BARS,   /* a chart; see rows/bars.h */
  LADLE_CELL_SHORT,  /* text of a few letters, which takes no spare room */
  LADLE_CELL_LIST,   /* text with an arrow that opens its suggestions */
  LADLE_CELL_CHOICE, /* one of its suggestions, which a click anywhere in the cell opens */
  LADLE_CELL_PATH,   /* shortened at its start, with a button to browse */
} LadleCellKind;

typedef enum
{
  LADLE_COLUMN_SHOWN,
  LADLE_COLUMN_FOLDED, /* shown on request */
  LADLE_COLUMN_HIDDEN,
} LadleColumnPresence;

typedef struct
{
  guint row;
  guint column;
} LadleCell;

/* Each function gets the grid's data first. Those from get_kind on are optional. */
typedef struct
{
  guint (*count_rows) (gpointer data);
  guint (*count_columns) (gpointer data);
  const char *(*get_title) (gpointer data, guint column);
  char *(*dup_text) (gpointer data, guint row, guint column); /* may give NULL */
  LadleCellKind (*get_kind) (gpointer data, guint column);
  /* The name of a theme colour, or NULL. */
  const char *(*get_color) (gpointer data, guint row);
  char *(*dup_tooltip) (gpointer data, guint row, guint column);

  void (*set_text) (gpointer data, guint row, guint column, const char *text);
  void (*complete) (gpointer data, guint row, guint column, LadleCompletion *completion,
                    gboolean variables);
  /* With these, a blank row at the end adds a row when it is typed in. */
  void (*insert_row) (gpointer data, guint row);
  void (*remove_row) (gpointer data, guint row);
  void (*move_row) (gpointer data, guint row, guint to);
  void (*duplicate_row) (gpointer data, guint row, guint to);
  void (*browse) (gpointer data, guint row, guint column);
  /* A column that has been shown stays, so that it does not go while the user is in it. */
  LadleColumnPresence (*get_presence) (gpointer data, guint column);
  const char *(*get_help) (gpointer data, guint column); /* may give NULL */
  /* The name of a theme colour that tints its title, or NULL. */
  const char *(*get_column_color) (gpointer data, guint column);

  char *(*dup_subtitle) (gpointer data, guint column); /* may give NULL */
  /* What is drawn and spoken, where that differs from the text that is copied. */
  char *(*dup_shown) (gpointer data, guint row, guint column, gboolean *is_dim);
  /* Whether the cell stands out, as one that differs from another, or that was typed wrongly. */
  gboolean (*is_marked) (gpointer data, guint row, guint column);
} LadleGridModel;

#define LADLE_TYPE_GRID (ladle_grid_get_type ())
G_DECLARE_FINAL_TYPE (LadleGrid, ladle_grid, LADLE, GRID, GtkWidget)

/* @destroy may be NULL. */
GtkWidget *ladle_grid_new (const char *label, const LadleGridModel *model, gpointer data,
                           GDestroyNotify destroy);

gpointer ladle_grid_get_data (LadleGrid *self);
guint ladle_grid_get_cursor_column (LadleGrid *self);
LadleCell ladle_grid_get_cursor (LadleGrid *self);
/* The column whose title is at this point. Elsewhere, and on an edge, it is -1. */
int ladle_grid_find_title (LadleGrid *self, double x, double y);
/* The cell at this point, or the nearest. Below the rows, that is in the blank one. */
LadleCell ladle_grid_find_nearest (LadleGrid *self, double x, double y);
/* Outlines the cell that a drop would fill. NULL is none. */
void ladle_grid_mark_target (LadleGrid *self, const LadleCell *cell);
/* The height that shows @n_rows, with the titles and the blank row. */
int ladle_grid_measure_height (LadleGrid *self, guint n_rows);
/* What it says while it has no rows. */
void ladle_grid_set_placeholder (LadleGrid *self, const char *text);

/* How many columns are shown only while it is unfolded. */
guint ladle_grid_count_foldable (LadleGrid *self);
void ladle_grid_set_unfolded (LadleGrid *self, gboolean is_unfolded);

/* Call it when the data have changed. Columns only grow, unless their number changes. */
void ladle_grid_refresh (LadleGrid *self);
void ladle_grid_set_cursor (LadleGrid *self, guint row, guint column);
/* Stores the cell that is being typed in. */
void ladle_grid_commit (LadleGrid *self);
/* Sets @cell as the user would, and puts the cursor there. */
void ladle_grid_enter (LadleGrid *self, LadleCell cell, const char *text);
/* Sets cells from the cursor on, from text with tabs and line breaks as spreadsheets copy it. */
void ladle_grid_paste (LadleGrid *self, const char *text);
