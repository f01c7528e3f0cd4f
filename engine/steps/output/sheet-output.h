/* What Excel output and Excel writer share: files that are split, titles, and a cell for each
 * field. */

#pragma once

#include "formats/spreadsheet/sheet-writer.h"
#include "kit/files/file-name.h"
#include "kit/services/service.h"
#include "value/zone.h"

#define LADLE_SHEET_FIELDS "fields/field"

/* clang-format off */
#define LADLE_SHEET_FILE_OPTIONS(extension) \
  LADLE_PAGE (N_ ("File")), \
  LADLE_FILE_NAME_OPTIONS ("file", extension, NULL), \
  LADLE_FILE_DATE_MASK_OPTIONS, \
  { "template/enabled", LADLE_OPTION_BOOLEAN, N_ ("Start from a template"), \
    N_ ("A new file starts as a copy of another workbook."), .flags = LADLE_OPTION_RARE }, \
  { "template/filename", LADLE_OPTION_FILE, N_ ("Template"), \
    N_ ("It is only read, and stays as it is."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE, \
    .initial = "template.xls", .when = "template/enabled" }, \
  { "file/do_not_open_newfile_init", LADLE_OPTION_BOOLEAN, \
    N_ ("Make no file if there are no rows"), \
    N_ ("Otherwise no rows give a file with only the header."), .flags = LADLE_OPTION_RARE }, \
  { "file/splitevery", LADLE_OPTION_INTEGER, N_ ("Rows for each file"), \
    N_ ("Starts a new, numbered file after so many. 0 is one file."), \
    .flags = LADLE_OPTION_RARE, .initial = "0" }, \
  { "add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"), \
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" }

#define LADLE_SHEET_OPTIONS \
  { "file/sheetname", LADLE_OPTION_TEXT, N_ ("Sheet"), \
    N_ ("Its name in the workbook. Empty is Sheet1."), .flags = LADLE_OPTION_VARIABLES, \
    .initial = "Sheet1", .missing = "Sheet1" }, \
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Write a header"), \
    N_ ("The first row has the fields’ titles."), .initial = "Y" }, \
  { "file/autosizecolums", LADLE_OPTION_BOOLEAN, N_ ("Fit the columns"), \
    N_ ("Makes each column as wide as its values."), .flags = LADLE_OPTION_BESIDE }, \
  { "footer", LADLE_OPTION_BOOLEAN, N_ ("Write a footer"), \
    N_ ("The titles are written again after the last row."), .flags = LADLE_OPTION_RARE }, \
  { "file/protect_sheet", LADLE_OPTION_BOOLEAN, N_ ("Protect the sheet"), \
    N_ ("Locks its cells against editing. The file is not encrypted."), \
    .flags = LADLE_OPTION_RARE }, \
  { "file/password", LADLE_OPTION_PASSWORD, N_ ("Password"), N_ ("It unlocks the sheet."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, \
    .initial = "Encrypted ", .when = "file/protect_sheet" }

#define LADLE_SHEET_OUTPUT_WORK \
  .category = LADLE_CATEGORY_OUTPUT, .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_HAS_EFFECTS, \
  .state_size = sizeof (LadleSheetOutput), .init = ladle_step_require_settings, \
  .prepare = ladle_sheet_output_prepare, .process_row = ladle_sheet_output_process, \
  .finish = ladle_sheet_output_finish, .clear = ladle_sheet_output_clear
/* clang-format on */

typedef struct
{
  guint field;
  LadleValueType type; /* of the cell */
  gboolean is_formula;
  gboolean has_long_numbers;
  const char *title;
  const char *own_format; /* as listed, without a default */
  LadleCellStyle title_style;
  LadleCellStyle style;
} LadleSheetColumn;

typedef struct
{
  LadleStep *step;
  const LadleSettings *settings;
  LadleLocation *file;
  LadleLocation *template; /* or NULL */
  LadleSheetWriter *writer;
  gint64 row;
  guint column;
  guint title_height;
  gboolean fills_nulls; /* with empty text */

  /*< private >*/
  GArray *columns;
  LadleCell *cells;
  LadleZone *zone;
  gint64 n_rows;
  guint n_files;
} LadleSheetOutput;

/* The descriptor's variant. */
typedef struct
{
  /* @listed is the field's row of the table, or NULL. */
  void (*describe) (const LadleSettings *settings, const LadleSettings *listed,
                    const LadleField *field, LadleSheetColumn *column);
  /* The plan starts from the template, if there is one. */
  gboolean (*plan) (LadleSheetOutput *output, LadleSheetPlan *plan, GError **error);
  /* Sets the first cell, and whether the header is written there. */
  gboolean (*place) (LadleSheetOutput *output, gboolean *has_header, GError **error);
} LadleSheetLayout;

gboolean ladle_sheet_output_prepare (LadleStep *step, GError **error);
gboolean ladle_sheet_output_process (LadleStep *step, LadleRow *row, GError **error);
gboolean ladle_sheet_output_finish (LadleStep *step, GError **error);
void ladle_sheet_output_clear (gpointer state);
