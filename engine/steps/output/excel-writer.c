#include "model/stored-fields.h"
#include "steps/output/sheet-output.h"

#define CONTINUES "file/if_sheet_exists=reuse"

enum
{
  REPLACE,
  REUSE,
};

enum
{
  OVERWRITE,
  PUSH_DOWN,
};

static const LadleChoice clashes[] = {
  { "new", N_ ("Replace it"), REPLACE },
  { "reuse", N_ ("Write into it"), REUSE },
  { 0 },
};
static const LadleChoice methods[] = {
  { "overwrite", N_ ("Overwrite cells"), OVERWRITE },
  { "push", N_ ("Push rows down"), PUSH_DOWN },
  { 0 },
};

/* Without a format, a spreadsheet shows a date as a number, and drops the zeros that end a decimal.
 * NULL if it needs none. */
static char *
dup_format (const LadleField *field)
{
  const char *mask = field->format.mask;
  gboolean is_day = mask != NULL ? strpbrk (mask, "HhKk") == NULL
                                 : field->stored_as == LADLE_STORED_DAY;

  if (field->type == LADLE_VALUE_DATE)
    return g_strdup (is_day ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss");
  if (field->type != LADLE_VALUE_NUMBER && field->type != LADLE_VALUE_BIGNUMBER)
    return NULL;
  if (mask != NULL && g_regex_match_simple ("^[#,]*0\\.0+$", mask, 0, 0))
    return g_strdup (mask);
  if (field->stored_as == LADLE_STORED_DECIMAL && field->precision > 0)
    return g_strdup_printf ("0.%0*d", field->precision, 0);
  return NULL;
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  guint n_before = ladle_settings_get_n_rows (settings, LADLE_SHEET_FIELDS);
  g_autoptr (LadleSchema) input = ladle_fields_context_dup_stored_input (context);

  if (!ladle_suggest_input_fields (context, settings, table, error))
    return FALSE;
  for (guint i = n_before; i < ladle_settings_get_n_rows (settings, LADLE_SHEET_FIELDS); i++)
    {
      LadleSettings *row = ladle_settings_get_row (settings, LADLE_SHEET_FIELDS, i);
      int index = ladle_schema_find (context->input, ladle_settings_get_string (row, "name"));
      g_autofree char *format = index >= 0 ? dup_format (&input->fields[index]) : NULL;

      if (format != NULL)
        ladle_settings_set_string (row, "format", format);
    }
  return TRUE;
}

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD, .flags = LADLE_OPTION_REQUIRED },
  { "title", LADLE_OPTION_TEXT, N_ ("Title"),
    N_ ("The column’s heading. Empty is the field’s name.") },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("Only a reminder: the field is written by the type that it has.") },
  { "format", LADLE_OPTION_TEXT, N_ ("Excel’s format"),
    N_ ("As Excel writes it, such as yyyy-mm-dd or #,##0.00. A date needs one.") },
  { "formula", LADLE_OPTION_BOOLEAN, N_ ("Formula"),
    N_ ("The value is a formula for Excel to calculate. It needs an xlsx file."),
    .flags = LADLE_OPTION_RARE },
  { "styleCell", LADLE_OPTION_TEXT, N_ ("Looks like cell"),
    N_ ("A cell such as B2, whose style the values take."), .flags = LADLE_OPTION_RARE },
  { "titleStyleCell", LADLE_OPTION_TEXT, N_ ("Title looks like cell"),
    N_ ("A cell such as B1, whose style the heading takes."), .flags = LADLE_OPTION_RARE },
  { "commentField", LADLE_OPTION_TEXT, N_ ("Field with a comment"),
    N_ ("Ladle writes no comments, so this must be empty."),
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE },
  { "hyperlinkField", LADLE_OPTION_TEXT, N_ ("Field with a link"),
    N_ ("Ladle writes no links, so this must be empty."),
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE },
  LADLE_KEPT ("commentAuthorField", NULL),
  { 0 },
};

static const LadleOption options[] = {
  LADLE_SHEET_FILE_OPTIONS ("xlsx"),
  { "file/if_file_exists", LADLE_OPTION_CHOICE, N_ ("If the file exists"),
    N_ ("Replacing it loses all its sheets. Write into it to add a sheet to a workbook."),
    .choices = clashes, .initial = "new", .missing = "reuse" },
  LADLE_PAGE (N_ ("Sheet")),
  LADLE_SHEET_OPTIONS,
  { "file/if_sheet_exists", LADLE_OPTION_CHOICE, N_ ("If the sheet exists"),
    N_ ("Replacing it drops what it holds. Write into it to append rows."), .choices = clashes,
    .initial = "new", .missing = "reuse" },
  { "appendLines", LADLE_OPTION_BOOLEAN, N_ ("Start after its last row"),
    N_ ("Otherwise writing starts at the first cell again."), .when = CONTINUES },
  { "appendOmitHeader", LADLE_OPTION_BOOLEAN, N_ ("Leave out the header then"),
    N_ ("For a sheet that has its header from an earlier run."), .flags = LADLE_OPTION_BESIDE,
    .when = CONTINUES },
  { "startingCell", LADLE_OPTION_TEXT, N_ ("First cell"),
    N_ ("The top left corner of what is written, such as B3."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "A1", .missing = "A1" },
  { "appendOffset", LADLE_OPTION_INTEGER, N_ ("Move down by rows"),
    N_ ("In a sheet that exists, starts so much lower, or higher if it is negative."),
    .flags = LADLE_OPTION_RARE, .initial = "0", .when = CONTINUES },
  { "appendEmpty", LADLE_OPTION_INTEGER, N_ ("Empty rows first"),
    N_ ("In a sheet that exists, leaves so many rows free before the new ones."),
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, .initial = "0", .when = CONTINUES },
  { "rowWritingMethod", LADLE_OPTION_CHOICE, N_ ("Where there are cells"),
    N_ ("Whether the new rows replace what is in their place, or are inserted above it."),
    .flags = LADLE_OPTION_RARE, .choices = methods, .initial = "overwrite" },
  { "leaveExistingStylesUnchanged", LADLE_OPTION_BOOLEAN, N_ ("Keep their styles"),
    N_ ("A cell that is overwritten keeps its look."), .flags = LADLE_OPTION_RARE },
  { "template/sheet_enabled", LADLE_OPTION_BOOLEAN, N_ ("A new sheet is a copy of another"),
    N_ ("For a workbook that has a formatted sheet to fill in."), .flags = LADLE_OPTION_RARE },
  { "template/sheetname", LADLE_OPTION_TEXT, N_ ("Sheet to copy"),
    N_ ("Its name in the template or in the existing file."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE,
    .when = "template/sheet_enabled" },
  { "template/hidden", LADLE_OPTION_BOOLEAN, N_ ("Hide that one"),
    N_ ("The sheet that was copied is then not shown."), .flags = LADLE_OPTION_RARE,
    .when = "template/sheet_enabled" },
  { "makeSheetActive", LADLE_OPTION_BOOLEAN, N_ ("Open the workbook at this sheet"),
    N_ ("It is the sheet that a spreadsheet program shows first."), .flags = LADLE_OPTION_RARE,
    .initial = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  { LADLE_SHEET_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They are written in this order. With none listed, all are."), .columns = columns,
    .suggest = suggest_fields },
  LADLE_KEPT ("forceFormulaRecalculation", "N"),
  LADLE_KEPT ("file/stream_data", "N"),
  LADLE_KEPT ("file/protected_by", NULL),
  { 0 },
};

static gboolean
is_xlsx (const LadleSettings *settings)
{
  return ladle_names_equal (ladle_settings_get_string (settings, "file/extention"), "xlsx");
}

static void
check (const LadleFieldsContext *context, LadleCheck *report)
{
  ladle_check_file_extension (context, report);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_SHEET_FIELDS); i++)
    if (ladle_settings_get_boolean (
            ladle_settings_get_row (context->settings, LADLE_SHEET_FIELDS, i), "formula")
        && !is_xlsx (context->settings))
      ladle_check_report (report, LADLE_PROBLEM_UNSUPPORTED, LADLE_SHEET_FIELDS, (int) i, "%s",
                          _ ("Formulas are written only to xlsx files"));
}

static void
describe (const LadleSettings *settings, const LadleSettings *listed, const LadleField *field,
          LadleSheetColumn *column)
{
  if (listed == NULL)
    return;
  column->title = ladle_settings_get_string (listed, "title") != NULL
                      ? ladle_settings_get_string (listed, "title")
                      : column->title;
  column->title_style.like = ladle_settings_get_string (listed, "titleStyleCell");
  column->style.like = ladle_settings_get_string (listed, "styleCell");
  column->is_formula = ladle_settings_get_boolean (listed, "formula");
  column->type = column->is_formula ? LADLE_VALUE_STRING : column->type;
}

static gboolean
plan (LadleSheetOutput *output, LadleSheetPlan *plan, GError **error)
{
  const LadleSettings *settings = output->settings;

  if (ladle_settings_get_choice (settings, "file/if_file_exists") == REUSE
      && ladle_location_exists (output->file))
    plan->base = output->file;
  plan->is_xlsx = is_xlsx (settings);
  plan->replaces = ladle_settings_get_choice (settings, "file/if_sheet_exists") == REPLACE;
  plan->model = ladle_settings_get_boolean (settings, "template/sheet_enabled")
                    ? ladle_settings_get_string (settings, "template/sheetname")
                    : NULL;
  plan->hides_model = ladle_settings_get_boolean (settings, "template/hidden");
  plan->activates = ladle_settings_get_boolean (settings, "makeSheetActive");
  plan->pushes = ladle_settings_get_choice (settings, "rowWritingMethod") == PUSH_DOWN;
  plan->keeps_styles = ladle_settings_get_boolean (settings, "leaveExistingStylesUnchanged");
  return ladle_location_make_parent (output->file, error);
}

static gboolean
place (LadleSheetOutput *output, gboolean *has_header, GError **error)
{
  const LadleSettings *settings = output->settings;
  const char *cell = ladle_settings_get_string (settings, "startingCell") != NULL
                         ? ladle_settings_get_string (settings, "startingCell")
                         : "A1";
  guint row;

  if (!ladle_cell_name_parse (ladle_value_string (cell), &row, &output->column))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not the name of a cell"), cell);
  output->row = row;
  /* To Kettle, a sheet that the template brings is new. */
  if (!ladle_sheet_writer_continues (output->writer)
      || ladle_settings_get_choice (settings, "file/if_file_exists") == REPLACE
      || !ladle_location_exists (output->file))
    return TRUE;
  if (ladle_settings_get_boolean (settings, "appendLines"))
    output->row = ladle_sheet_writer_get_end (output->writer);
  output->row += CLAMP (ladle_settings_get_integer (settings, "appendOffset", 0), G_MININT,
                        G_MAXINT)
                 + CLAMP (ladle_settings_get_integer (settings, "appendEmpty", 0), 0, G_MAXINT);
  *has_header &= !ladle_settings_get_boolean (settings, "appendOmitHeader");
  return TRUE;
}

static const LadleSheetLayout layout = { describe, plan, place };

const LadleDescriptor ladle_step_excel_writer = {
  .id = "TypeExitExcelWriterStep",
  .name = N_ ("Microsoft Excel writer"),
  .chinese_name = "Microsoft Excel 输出",
  .summary = N_ ("Writes rows into a sheet of a new or existing xlsx or xls file."),
  .options = options,
  .check = check,
  .variant = &layout,
  LADLE_SHEET_OUTPUT_WORK,
};
