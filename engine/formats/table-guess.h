/* Finds the header and the fields of a table, whose cells are texts or those of a sheet. */

#pragma once

#include "rows/batch.h"

/* So many rows at the top are enough to tell a title from the header. */
#define LADLE_TABLE_TOP_ROWS 50

typedef struct
{
  gint64 place; /* for the caller */
  guint n_filled;
  guint extent; /* up to the last cell that is filled */
  gboolean starts_with_word;
} LadleRowShape;

LadleRowShape ladle_row_shape_measure (const LadleValue *cells, guint n_cells, gint64 place);
/* The index of the header in @shapes, which has no blank row. Those before it are a title. */
guint ladle_table_find_header (const GArray *shapes);

typedef struct _LadleTableGuess LadleTableGuess;

LadleTableGuess *ladle_table_guess_new (void);
void ladle_table_guess_free (LadleTableGuess *self);

/* Of several rows, the first with the most names counts. */
void ladle_table_guess_add_header (LadleTableGuess *self, const LadleValue *cells, guint n_cells);
void ladle_table_guess_add_row (LadleTableGuess *self, const LadleValue *cells, guint n_cells);
/* No two have the same name. See ladle_field_guess_get_field() for @expects_comma. */
LadleSchema *ladle_table_guess_get_fields (LadleTableGuess *self, gboolean expects_comma);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleTableGuess, ladle_table_guess_free)
