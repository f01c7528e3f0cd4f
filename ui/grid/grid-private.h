#pragma once

#include "ui/grid/grid.h"

#define CELL_PADDING 8

/* Columns are numbered as in the model. One that is not shown has no width. */
typedef struct
{
  int end;
  int needed; /* by its title and cells */
  int least;  /* to which it may be squeezed */
  int chosen; /* by the user, or 0 */
  int width;
  LadleColumnPresence presence;
} LadleGridColumn;

typedef enum
{
  LADLE_DRAG_NOTHING,
  LADLE_DRAG_EDGE,
  LADLE_DRAG_CELLS,
  LADLE_DRAG_NUMBERS,
  LADLE_DRAG_ROWS,
} LadleGridDrag;

struct _LadleGrid
{
  GtkWidget parent_instance;

  const LadleGridModel *model;
  gpointer data;
  GDestroyNotify destroy;
  char *placeholder;

  GtkAdjustment *adjustments[2];
  GArray *columns;
  guint n_fixed; /* the columns that stay in view, beside the row numbers */
  int numbers_width;
  int row_height;
  PangoLayout *layout;
  gboolean is_unfolded;
  gboolean is_allocating;
  gboolean reveals_cursor;
  gboolean keeps_sideways; /* the pointer put the cursor in what stays in view */

  LadleCell cursor;
  LadleCell anchor;        /* the selection's other corner */
  GtkBitset *selected;     /* its rows */
  GtkBitset *picked;       /* the rows that stay in it wherever its corners go */
  gboolean has_whole_rows; /* and not only the columns between the corners */
  gboolean has_had_focus;
  int tab_column; /* where a run of Tabs began and Enter returns to, or -1 */

  LadleGridDrag drag;
  const char *pointer_shape;
  gboolean has_dragged;
  gboolean opens_on_release;
  graphene_point_t pointer; /* during a drag */
  guint scrolling;          /* the tick callback of that drag */
  guint resized_column;
  guint gap; /* the row before which dragged rows would go */
  LadleCell hovered;
  LadleCell target;
  gboolean has_target;

  /* It has the focus even when no cell is being edited, so an input method can start an edit. */
  GtkWidget *text;
  LadleCompletion *completion;
  gboolean editing;
  gboolean composing;
  gboolean has_typed;   /* the edit is more than an open list of choices, or a preedit */
  gboolean is_filling;  /* the text is being set, and not by the user */
  gboolean has_changed; /* since "edited" */
};

static inline LadleGridColumn *
ladle_grid_get_column (const LadleGrid *self, guint column)
{
  return &g_array_index (self->columns, LadleGridColumn, column);
}

/* Where @column starts, or for their number where they all end. */
static inline int
ladle_grid_get_edge (const LadleGrid *self, guint column)
{
  return column > 0 ? ladle_grid_get_column (self, column - 1)->end : self->numbers_width;
}

static inline guint
ladle_grid_count_columns (const LadleGrid *self)
{
  return self->columns->len;
}

/* grid.c. The count has the blank row. */
guint ladle_grid_count_rows (const LadleGrid *self);
LadleCellKind ladle_grid_get_kind (const LadleGrid *self, guint column);
char *ladle_grid_dup_text (const LadleGrid *self, guint row, guint column);
/* @is_dim may be NULL. */
char *ladle_grid_dup_shown (const LadleGrid *self, guint row, guint column, gboolean *is_dim);
char *ladle_grid_dup_subtitle (const LadleGrid *self, guint column);
/* Of what does not scroll sideways. */
int ladle_grid_get_fixed_width (const LadleGrid *self);
guint ladle_grid_find_column (const LadleGrid *self, double x);
graphene_rect_t ladle_grid_get_cell_bounds (const LadleGrid *self, guint row, guint column);
/* The cursor's cell, which is wider while a long text is typed in it. */
graphene_rect_t ladle_grid_get_editor_bounds (LadleGrid *self);
void ladle_grid_reveal_cursor (LadleGrid *self);
void ladle_grid_describe_cursor (LadleGrid *self);

/* grid-columns.c */
int ladle_grid_measure_text (LadleGrid *self, const char *text);
void ladle_grid_measure_columns (LadleGrid *self);
void ladle_grid_fit_columns (LadleGrid *self);
/* A @width of 0 fits it to its cells again. */
void ladle_grid_set_column_width (LadleGrid *self, guint column, int width);
/* Of the arrow or button at the end of its cells, or 0. */
int ladle_grid_get_button_width (const LadleGrid *self, guint column);
gboolean ladle_grid_shows_column (const LadleGrid *self, guint column);
/* The first shown column from @column on by @step, which is 1 or -1, or -1 if there is none. */
int ladle_grid_seek_shown (const LadleGrid *self, gint64 column, int step);
/* The same, but failing that the nearest on the other side. */
guint ladle_grid_find_shown (const LadleGrid *self, gint64 column, int step);

/* grid-selection.c */
void ladle_grid_move_cursor (LadleGrid *self, gint64 row, gint64 column, gboolean extend);
/* Selects the whole of @row, or with @extend of all rows from the anchor to it. */
void ladle_grid_select_row (LadleGrid *self, guint row, gboolean extend);
void ladle_grid_toggle_row (LadleGrid *self, guint row);
void ladle_grid_select_range (LadleGrid *self, guint first_row, guint n_rows);
/* Moves the cursor, and leaves the selected rows as they are. */
void ladle_grid_pass_to_row (LadleGrid *self, gint64 row);
void ladle_grid_clamp_selection (LadleGrid *self);
void ladle_grid_get_selected_columns (const LadleGrid *self, guint *first, guint *last);
/* Of guint, in order, and without the blank one. */
GArray *ladle_grid_list_selected_rows (const LadleGrid *self);

/* grid-draw.c */
void ladle_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);

/* grid-typing.c */
void ladle_grid_init_text (LadleGrid *self);
/* Returns whether the cursor's cell takes text. */
gboolean ladle_grid_edit_cell (LadleGrid *self);
/* Edits the cursor's cell with its list open, toggles it, or activates its row. */
void ladle_grid_activate_cell (LadleGrid *self);
/* What the arrow or button of the cursor's cell does. */
void ladle_grid_press_button (LadleGrid *self);
void ladle_grid_cancel_edit (LadleGrid *self);
void ladle_grid_place_candidates (LadleGrid *self);
/* grid-keys.c */
void ladle_grid_init_keys (LadleGrid *self);
/* grid-pointer.c */
void ladle_grid_init_pointer (LadleGrid *self);

/* grid-edit.c */
void ladle_grid_class_install_actions (GtkWidgetClass *klass);
void ladle_grid_show_menu (LadleGrid *self, double x, double y);
gboolean ladle_grid_is_editable (const LadleGrid *self, guint column);
void ladle_grid_set_text (LadleGrid *self, guint row, guint column, const char *text);
/* Ends one edit, which may have changed many cells or none. */
void ladle_grid_edited (LadleGrid *self);

/* grid-clipboard.c and grid-rows.c. Commands on the selected @rows, of which there are some. */
void ladle_grid_copy (LadleGrid *self, const GArray *rows);
void ladle_grid_copy_with_titles (LadleGrid *self, const GArray *rows);
void ladle_grid_delete_rows (LadleGrid *self, const GArray *rows);
void ladle_grid_keep_rows (LadleGrid *self, const GArray *rows);
void ladle_grid_duplicate_rows (LadleGrid *self, const GArray *rows);
void ladle_grid_move_rows_up (LadleGrid *self, const GArray *rows);
void ladle_grid_move_rows_down (LadleGrid *self, const GArray *rows);
/* Gathers them before the row @gap. */
void ladle_grid_move_rows (LadleGrid *self, const GArray *rows, guint gap);
void ladle_grid_paste_clipboard (LadleGrid *self);
