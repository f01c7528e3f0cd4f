/* Many values as one block of bytes, so that they cross to a script in one call.
 *
 * It has the number of cells, then the cells, then their texts in UTF-8. A cell is two doubles: a
 * value's type, and its number or its text's length in UTF-16 units, or the number of an equal
 * string before it. An Integer that no double holds is text. library/sheet.js reads it. */

#pragma once

#include "rows/batch.h"

typedef struct
{
  gsize start; /* in the sheet's text */
  guint32 length;
  guint32 number; /* from 1 */
} LadleSheetString;

typedef struct
{
  GArray *cells;
  GString *text;
  guint32 n_strings;
  LadleSheetString seen[256]; /* by hash. A string that is here is sent as its number */
} LadleSheet;

void ladle_sheet_init (LadleSheet *self);
void ladle_sheet_clear (LadleSheet *self);

/* @value is parsed. */
void ladle_sheet_add (LadleSheet *self, LadleValue value);
/* A cell that throws when it is read. */
void ladle_sheet_add_fault (LadleSheet *self, const char *message);
/* The number of fields, and the name, type, length, precision, mask and origin of each, and whether
 * it is trimmed. */
void ladle_sheet_add_fields (LadleSheet *self, const LadleSchema *fields);
/* A value for each field. Lazy text that does not parse stays text. */
void ladle_sheet_add_row (LadleSheet *self, const LadleBatch *batch, guint row);

/* Returns it as Binary in @arena, and starts again. */
LadleValue ladle_sheet_seal (LadleSheet *self, LadleArena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LadleSheet, ladle_sheet_clear)
