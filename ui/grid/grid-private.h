#pragma once

#include "ui/grid/grid.h"

#define CELL_PADDING 8

typedef struct
{
  guint row;
  guint column;
} LadleCell;

struct _LadleGrid
{
  GtkWidget parent_instance;

  const LadleGridModel *model;
  gpointer data;
  GDestroyNotify destroy;

  GtkAdjustment *adjustments[2];
  GArray *edges; /* of int: where each column starts, and last where they end */
  int row_height;
  PangoLayout *layout;

  LadleCell cursor;
  LadleCell anchor; /* the selection's other corner */
  int resized_column;

  /* It has the focus even when no cell is being edited, so an input method can start an edit. */
  GtkWidget *text;
  LadleCompletion *completion;
  gboolean editing;
  gboolean composing;
};

static inline int
ladle_grid_get_edge (const LadleGrid *self, guint column)
{
  return g_array_index (self->edges, int, column);
}

static inline guint
ladle_grid_count_columns (const LadleGrid *self)
{
  return self->edges->len - 1;
}

/* With the blank one. */
guint ladle_grid_count_rows (const LadleGrid *self);
LadleCellKind ladle_grid_get_kind (const LadleGrid *self, guint column);
char *ladle_grid_dup_text (const LadleGrid *self, guint row, guint column);
/* @is_dim may be NULL. */
char *ladle_grid_dup_shown (const LadleGrid *self, guint row, guint column, gboolean *is_dim);
char *ladle_grid_dup_subtitle (const LadleGrid *self, guint column);
void ladle_grid_get_selection (const LadleGrid *self, LadleCell *first, LadleCell *last);
/* Returns FALSE over the header. Outside the cells it gives the nearest. */
gboolean ladle_grid_find_cell (const LadleGrid *self, double x, double y, LadleCell *cell);
graphene_rect_t ladle_grid_get_cell_bounds (const LadleGrid *self, guint row, guint column);
void ladle_grid_move_cursor (LadleGrid *self, gint64 row, gint64 column, gboolean extend);
void ladle_grid_set_column_width (LadleGrid *self, guint column, int width);

/* grid-draw.c */
void ladle_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);
/* grid-input.c */
void ladle_grid_init_input (LadleGrid *self);
/* grid-edit.c */
void ladle_grid_class_install_actions (GtkWidgetClass *klass);
gboolean ladle_grid_is_editable (const LadleGrid *self, guint column);
void ladle_grid_set_text (LadleGrid *self, guint row, guint column, const char *text);
void ladle_grid_edited (LadleGrid *self);
