#include "spreadsheet/biff.h"
#include "spreadsheet/workbook-private.h"

enum
{
  RESULT_IS_TEXT,
  RESULT_IS_BOOLEAN
};

static double
to_double (guint64 bits)
{
  double number;

  memcpy (&number, &bits, sizeof number);
  return number;
}

/* Its low bits say "hundredths" and "an integer". */
static double
unpack (guint32 packed)
{
  return (packed & 2 ? (gint32) packed >> 2 : to_double ((guint64) (packed & ~3U) << 32))
         / (packed & 1 ? 100 : 1);
}

static LadleValue
read_result (LadleWorkbook *self, const LadleBiffRecord *formula)
{
  const LadleBiffRecord *next = formula + 1;

  if (ladle_biff_get (formula, 12, 2) != G_MAXUINT16)
    return ladle_workbook_make_number (self, to_double (ladle_biff_get (formula, 6, 8)),
                                       ladle_biff_get (formula, 4, 2));
  if (ladle_biff_get (formula, 6, 1) == RESULT_IS_BOOLEAN)
    return ladle_value_boolean (ladle_biff_get (formula, 8, 1) != 0);
  next += next->type == BIFF_SHRFMLA || next->type == BIFF_ARRAY;
  return ladle_biff_get (formula, 6, 1) == RESULT_IS_TEXT && next->type == BIFF_STRING
             ? ladle_biff_read_text (&(LadleBiffCursor){ next }, 2, self->scratch)
             : LADLE_NULL;
}

static gboolean
read_cell (LadleWorkbook *self, const LadleBiffRecord *cell, GError **error)
{
  gint64 column = (gint64) ladle_biff_get (cell, 2, 2);
  LadleValue value = LADLE_NULL;

  for (gsize offset = 4;
       (cell->type == BIFF_RK || cell->type == BIFF_MULRK) && offset + 6 <= cell->length;
       offset += 6)
    if (!ladle_workbook_set_cell (
            self, column++,
            ladle_workbook_make_number (self, unpack (ladle_biff_get (cell, offset + 2, 4)),
                                        ladle_biff_get (cell, offset, 2)),
            error))
      return FALSE;
  if (cell->type == BIFF_NUMBER)
    value = ladle_workbook_make_number (self, to_double (ladle_biff_get (cell, 6, 8)),
                                        ladle_biff_get (cell, 4, 2));
  else if (cell->type == BIFF_LABEL)
    value = ladle_biff_read_text (&(LadleBiffCursor){ cell, 6 }, 2, self->scratch);
  else if (cell->type == BIFF_BOOLERR && ladle_biff_get (cell, 7, 1) == 0)
    value = ladle_value_boolean (ladle_biff_get (cell, 6, 1) != 0);
  else if (cell->type == BIFF_FORMULA)
    value = read_result (self, cell);
  else if (cell->type == BIFF_LABELSST && ladle_biff_get (cell, 6, 4) >= self->strings->len)
    return ladle_workbook_fail (error);
  else if (cell->type == BIFF_LABELSST)
    value = g_array_index (self->strings, LadleValue, ladle_biff_get (cell, 6, 4));
  return ladle_workbook_set_cell (self, column, value, error);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return (int) ladle_biff_get (*(LadleBiffRecord **) a, 0, 2)
         - (int) ladle_biff_get (*(LadleBiffRecord **) b, 0, 2);
}

static gboolean
read_sheet (LadleWorkbook *self, guint sheet, GError **error)
{
  const GArray *records = self->biff->sheets->pdata[sheet];
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  int depth = 0;

  for (guint i = 0; i < records->len; i++)
    {
      LadleBiffRecord *record = &g_array_index (records, LadleBiffRecord, i);

      depth += (record->type == BIFF_BOF) - (record->type == BIFF_EOF);
      if (depth == 1 && ladle_biff_is_cell (record))
        g_ptr_array_add (cells, record);
    }
  g_ptr_array_sort (cells, compare_rows);
  for (guint i = 0; i < cells->len; i++)
    if (!read_cell (self, cells->pdata[i], error)
        || ((i + 1 == cells->len || compare_rows (&cells->pdata[i], &cells->pdata[i + 1]) != 0)
            && !ladle_workbook_end_row (self, (gint64) ladle_biff_get (cells->pdata[i], 0, 2), 1,
                                        error)))
      return FALSE;
  return TRUE;
}

static void
read_global (LadleWorkbook *self, const LadleBiffRecord *record)
{
  LadleBiffCursor cursor = { record, record->type == BIFF_SST          ? 8
                                     : record->type == BIFF_BOUNDSHEET ? 6
                                                                       : 2 };
  LadleValue text;

  if (record->type == BIFF_DATEMODE)
    self->counts_from_1904 = ladle_biff_get (record, 0, 2) != 0;
  else if (record->type == BIFF_FORMAT)
    ladle_workbook_add_format (self, ladle_biff_get (record, 0, 2),
                               ladle_biff_read_text (&cursor, 2, self->arena));
  else if (record->type == BIFF_XF)
    g_array_append_vals (self->styles, &(guint){ ladle_biff_get (record, 2, 2) }, 1);
  else if (record->type == BIFF_BOUNDSHEET)
    g_ptr_array_add (self->names,
                     ladle_value_is_null (text = ladle_biff_read_text (&cursor, 1, self->arena))
                         ? g_strdup ("")
                         : ladle_value_dup_string (text));
  else if (record->type == BIFF_SST)
    while (!ladle_value_is_null (text = ladle_biff_read_text (&cursor, 2, self->arena)))
      g_array_append_val (self->strings, text);
}

gboolean
ladle_xls_open (LadleWorkbook *self, GError **error)
{
  self->read = read_sheet;
  if ((self->biff = ladle_biff_file_load (self->path, error)) == NULL)
    return FALSE;
  for (guint i = 0; i + 1 < self->biff->globals->len; i++)
    read_global (self, &g_array_index (self->biff->globals, LadleBiffRecord, i));
  return TRUE;
}
