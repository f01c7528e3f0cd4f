#include "steps/output/sheet-output.h"

#define USUAL_HEIGHT 255

/* clang-format off */
#define FONT_OPTIONS(part, page) \
  LADLE_PAGE (page), \
  { "custom/" part "_font_name", LADLE_OPTION_CHOICE, N_ ("Font"), .choices = fonts, .initial = "arial" }, \
  { "custom/" part "_font_size", LADLE_OPTION_INTEGER, NC_ ("font", "Size"), .flags = LADLE_OPTION_VARIABLES, \
    .initial = "10" }, \
  { "custom/" part "_font_color", LADLE_OPTION_CHOICE, N_ ("Colour"), .choices = colors, \
    .initial = "black" }, \
  { "custom/" part "_background_color", LADLE_OPTION_CHOICE, N_ ("Background"), .choices = colors, \
    .initial = "none" }

#define GET_FONT(settings, part) \
  .font = ladle_settings_find_choice (settings, "custom/" part "_font_name")->label, \
  .size = CLAMP (ladle_settings_get_integer (settings, "custom/" part "_font_size", 10), 1, 400), \
  .color = ladle_settings_get_choice (settings, "custom/" part "_font_color"), \
  .background = ladle_settings_get_choice (settings, "custom/" part "_background_color")
/* clang-format on */

/* The values of these lists are the numbers that an xls file has for them. */
static const LadleChoice colors[] = {
  { "none", N_ ("None"), 0 },
  { "black", N_ ("Black"), 8 },
  { "white", N_ ("White"), 9 },
  { "red", N_ ("Red"), 10 },
  { "bright_green", N_ ("Bright green"), 11 },
  { "blue", N_ ("Blue"), 12 },
  { "yellow", N_ ("Yellow"), 13 },
  { "pink", N_ ("Pink"), 14 },
  { "turquoise", N_ ("Turquoise"), 15 },
  { "dark_red", N_ ("Dark red"), 16 },
  { "green", N_ ("Green"), 17 },
  { "dark_blue", N_ ("Dark blue"), 18 },
  { "dark_yellow", N_ ("Dark yellow"), 19 },
  { "violet", N_ ("Violet"), 20 },
  { "teal", N_ ("Teal"), 21 },
  { "grey_25pct", N_ ("Light grey"), 22 },
  { "grey_50pct", N_ ("Grey"), 23 },
  { "periwinklepct", N_ ("Periwinkle"), 24 },
  { "plum", N_ ("Plum"), 25 },
  { "ivory", N_ ("Ivory"), 26 },
  { "light_turquoise", N_ ("Light turquoise"), 27 },
  { "dark_purple", N_ ("Dark purple"), 28 },
  { "coral", N_ ("Coral"), 29 },
  { "ocean_blue", N_ ("Ocean blue"), 30 },
  { "ice_blue", N_ ("Ice blue"), 31 },
  { "turqoise", N_ ("Cyan"), 35 },
  { "sky_blue", N_ ("Sky blue"), 40 },
  { "light_green", N_ ("Light green"), 42 },
  { "very_light_yellow", N_ ("Light yellow"), 43 },
  { "pale_blue", N_ ("Pale blue"), 44 },
  { "rose", N_ ("Rose"), 45 },
  { "lavender", N_ ("Lavender"), 46 },
  { "tan", N_ ("Tan"), 47 },
  { "light_blue", N_ ("Light blue"), 48 },
  { "aqua", N_ ("Aqua"), 49 },
  { "lime", N_ ("Lime"), 50 },
  { "gold", N_ ("Gold"), 51 },
  { "light_orange", N_ ("Light orange"), 52 },
  { "orange", N_ ("Orange"), 53 },
  { "blue_grey", N_ ("Blue grey"), 54 },
  { "grey_40pct", N_ ("Middle grey"), 55 },
  { "dark_teal", N_ ("Dark teal"), 56 },
  { "sea_green", N_ ("Sea green"), 57 },
  { "dark_green", N_ ("Dark green"), 58 },
  { "olive_green", N_ ("Olive green"), 59 },
  { "brown", N_ ("Brown"), 60 },
  { "grey_80pct", N_ ("Dark grey"), 63 },
  { 0 },
};
static const LadleChoice fonts[] = {
  { "arial", "Arial", .is_fallback = TRUE },
  { "courier", "Courier New" },
  { "tahoma", "Tahoma" },
  { "times", "Times New Roman" },
  { 0 },
};
static const LadleChoice underlines[] = {
  { "no", N_ ("None"), 0 },
  { "single", N_ ("Single"), 1 },
  { "double", N_ ("Double"), 2 },
  { "single_accounting", N_ ("Single, for accounts"), 0x21 },
  { "double_accounting", N_ ("Double, for accounts"), 0x22 },
  { 0 },
};
static const LadleChoice orientations[] = {
  { "horizontal", "0°", 0 },
  { "minus_45", "−45°", 135 },
  { "minus_90", "−90°", 180 },
  { "plus_45", "45°", 45 },
  { "plus_90", "90°", 90 },
  { "stacked", N_ ("Stacked"), 255 },
  { "vertical", N_ ("Vertical"), 255 },
  { 0 },
};
static const LadleChoice alignments[] = {
  { "general", N_ ("General"), 0 },
  { "left", NC_ ("alignment", "Left"), 1 },
  { "center", N_ ("Centre"), 2 },
  { "right", NC_ ("alignment", "Right"), 3 },
  { "fill", N_ ("Fill"), 4 },
  { "justify", N_ ("Justify"), 5 },
  { 0 },
};

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD, .flags = LADLE_OPTION_REQUIRED },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("Only a reminder: the field is written by the type that it has.") },
  { "format", LADLE_OPTION_MASK, N_ ("Format"),
    N_ ("As Excel writes it, such as yyyy-mm-dd or #,##0.00.") },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_SHEET_FILE_OPTIONS ("xls"),
  { "append", LADLE_OPTION_BOOLEAN, N_ ("Append") },
  LADLE_KEPT ("file/create_parent_folder", "N"),
  LADLE_KEPT ("template/append", "N"),
  LADLE_KEPT ("encoding", NULL),
  LADLE_KEPT ("file/usetempfiles", "N"),
  LADLE_KEPT ("file/tempdirectory", NULL),
  LADLE_PAGE (N_ ("Sheet")),
  LADLE_SHEET_OPTIONS,
  { "file/nullisblank", LADLE_OPTION_BOOLEAN, N_ ("Leave the cells of null values blank") },
  { LADLE_SHEET_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  FONT_OPTIONS ("header", NC_ ("sheet", "Header")),
  { "custom/header_font_bold", LADLE_OPTION_BOOLEAN, N_ ("Bold") },
  { "custom/header_font_italic", LADLE_OPTION_BOOLEAN, N_ ("Italic") },
  { "custom/header_font_underline", LADLE_OPTION_CHOICE, N_ ("Underline"), .choices = underlines,
    .initial = "no" },
  { "custom/header_font_orientation", LADLE_OPTION_CHOICE, N_ ("Orientation"),
    .choices = orientations, .initial = "horizontal" },
  { "custom/header_alignment", LADLE_OPTION_CHOICE, N_ ("Alignment"), .choices = alignments,
    .initial = "left", .missing = "left" },
  { "custom/header_row_height", LADLE_OPTION_INTEGER, N_ ("Height, in twentieths of a point"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "255" },
  { "custom/header_image", LADLE_OPTION_FILE, N_ ("Picture"), .flags = LADLE_OPTION_UNSUPPORTED },
  FONT_OPTIONS ("row", NC_ ("sheet", "Rows")),
  { 0 },
};

static void
describe (const LadleSettings *settings, const LadleSettings *listed, const LadleField *field,
          LadleSheetColumn *column)
{
  const char *format = column->style.format;

  if (column->type == LADLE_VALUE_BOOLEAN)
    column->type = LADLE_VALUE_STRING;
  column->style = (LadleCellStyle){ .format = column->type == LADLE_VALUE_STRING ? NULL
                                              : format != NULL                   ? format
                                              : column->type == LADLE_VALUE_DATE ? "m/d/yy h:mm"
                                                                                 : "###,###.00",
                                    GET_FONT (settings, "row") };
  column->title_style = (LadleCellStyle){
    GET_FONT (settings, "header"),
    .is_bold = ladle_settings_get_boolean (settings, "custom/header_font_bold"),
    .is_italic = ladle_settings_get_boolean (settings, "custom/header_font_italic"),
    .underline = ladle_settings_get_choice (settings, "custom/header_font_underline"),
    .alignment = ladle_settings_get_choice (settings, "custom/header_alignment"),
    .rotation = ladle_settings_get_choice (settings, "custom/header_font_orientation")
  };
}

static gboolean
plan (LadleSheetOutput *output, LadleSheetPlan *plan, GError **error)
{

  plan->model = plan->base != NULL ? "" : NULL;
  if (ladle_settings_get_boolean (output->settings, "append")
      && ladle_location_exists (output->file))
    plan->base = output->file;
  return ladle_location_make_parent (output->file, error);
}

static gboolean
place (LadleSheetOutput *output, gboolean *has_header, GError **error)
{
  gint64 height = ladle_settings_get_integer (output->settings, "custom/header_row_height", 0);

  output->row = ladle_sheet_writer_get_end (output->writer);
  output->title_height = height != USUAL_HEIGHT ? CLAMP (height, 0, 8192) : 0;
  output->fills_nulls = !ladle_settings_get_boolean (output->settings, "file/nullisblank");
  *has_header &= !ladle_sheet_writer_continues (output->writer)
                 || !ladle_settings_get_boolean (output->settings, "append")
                 || !ladle_location_exists (output->file);
  return TRUE;
}

static const LadleSheetLayout layout = { describe, plan, place };

const LadleDescriptor ladle_step_excel_output = {
  .id = "ExcelOutput",
  .name = N_ ("Microsoft Excel output"),
  .chinese_name = "Excel输出",
  .summary = N_ ("Writes rows to an xls file, with fonts and colours."),
  .options = options,
  .check = ladle_check_file_extension,
  .variant = &layout,
  LADLE_SHEET_OUTPUT_WORK,
};
