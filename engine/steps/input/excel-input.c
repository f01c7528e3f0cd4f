#include "formats/spreadsheet/workbook.h"
#include "formats/table-guess.h"
#include "steps/input/header-check.h"
#include "steps/input/records.h"
#include "value/text.h"
#include "value/zone.h"

#define SHEETS "sheets/sheet"
/* A smaller count would be a time in the first months of 1970. */
#define LEAST_MILLISECONDS 1e10

enum
{
  SHEET_NAME,
  SHEET_ROW
};

typedef struct
{
  guint index;
  const char *name;
  gint64 row; /* the first to read, with any header */
  guint column;
} Place;

/* With no sheet listed, or only one without a name, it is all of them. */
static GArray *
list_places (const LadleSettings *settings, LadleWorkbook *book)
{
  const GPtrArray *names = ladle_workbook_get_sheet_names (book);
  guint n_listed = ladle_settings_get_n_rows (settings, SHEETS);
  gboolean is_all = n_listed == 0
                    || (n_listed == 1
                        && ladle_settings_get_string (ladle_settings_get_row (settings, SHEETS, 0),
                                                      "name")
                               == NULL);
  GArray *places = g_array_new (FALSE, FALSE, sizeof (Place));

  for (guint i = 0; i < (is_all ? names->len : n_listed); i++)
    {
      const LadleSettings *row = n_listed > 0
                                     ? ladle_settings_get_row (settings, SHEETS, is_all ? 0 : i)
                                     : NULL;
      int index = is_all ? (int) i
                         : ladle_sheet_names_find (names, ladle_settings_get_string (row, "name"));

      if (index >= 0)
        g_array_append_vals (
            places,
            &(Place){ index, names->pdata[index],
                      row != NULL
                          ? CLAMP (ladle_settings_get_integer (row, "startrow", 0), 0, G_MAXINT)
                          : 0,
                      row != NULL ? CLAMP (ladle_settings_get_integer (row, "startcol", 0), 0,
                                           LADLE_MOST_SHEET_COLUMNS)
                                  : 0 },
            1);
    }
  return places;
}

static LadleWorkbook *
open_first (const LadleFieldsContext *context, GError **error)
{
  g_autoptr (LadleLocation)
      file = ladle_settings_dup_first_file (context->settings, context->cancellable, error);

  return file != NULL
             ? ladle_workbook_open (file, ladle_settings_get_string (context->settings, "encoding"),
                                    context->cancellable, error)
             : NULL;
}

static gboolean
suggest_sheets (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  g_autoptr (LadleWorkbook) book = open_first (context, error);

  for (guint i = 0; book != NULL && i < ladle_workbook_get_sheet_names (book)->len; i++)
    if (!ladle_settings_lists (settings, SHEETS, "name",
                               ladle_workbook_get_sheet_names (book)->pdata[i]))
      ladle_settings_set_string (ladle_settings_insert_row (settings, SHEETS, -1), "name",
                                 ladle_workbook_get_sheet_names (book)->pdata[i]);
  return book != NULL;
}

typedef struct
{
  const Place *place;
  gboolean has_header;
  GArray *shapes;
  LadleTableGuess *guess;
} Survey;

static gboolean
take_top_row (gpointer data, guint row, const LadleValue *cells, guint n_cells, GError **error)
{
  Survey *self = data;
  guint first = MIN (self->place->column, n_cells);
  LadleRowShape shape = ladle_row_shape_measure (cells + first, n_cells - first, row);

  if (row >= self->place->row && shape.n_filled > 0)
    g_array_append_val (self->shapes, shape);
  return self->shapes->len < LADLE_TABLE_TOP_ROWS || ladle_fail (error, LADLE_ERROR_LIMIT, " ");
}

/* Moves the start of @place past a title. */
static gboolean
find_header (LadleWorkbook *book, Place *place, GError **error)
{
  g_autoptr (GArray) shapes = g_array_new (FALSE, FALSE, sizeof (LadleRowShape));
  Survey survey = { .place = place, .shapes = shapes };

  if (!ladle_workbook_read (book, place->index, take_top_row, &survey, error)
      && shapes->len < LADLE_TABLE_TOP_ROWS)
    return FALSE;
  g_clear_error (error);
  if (shapes->len > 0)
    place->row = g_array_index (shapes, LadleRowShape, ladle_table_find_header (shapes)).place;
  return TRUE;
}

/* Sheets that start in different rows must be listed by name. */
static void
store_places (LadleSettings *settings, const GArray *places)
{
  GPtrArray *rows = ladle_settings_get_rows (settings, SHEETS);

  if (rows->len == 1 && ladle_settings_get_string (rows->pdata[0], "name") == NULL)
    g_ptr_array_set_size (rows, 0);
  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      LadleSettings *row = NULL;

      for (guint j = 0; j < rows->len && row == NULL; j++)
        if (ladle_names_equal (ladle_settings_get_string (rows->pdata[j], "name"), place->name))
          row = rows->pdata[j];
      if (row == NULL)
        row = ladle_settings_insert_row (settings, SHEETS, -1);
      ladle_settings_set_string (row, "name", place->name);
      ladle_settings_set_integer (row, "startrow", place->row);
      ladle_settings_set_integer (row, "startcol", place->column);
    }
}

static gboolean
survey_row (gpointer data, guint row, const LadleValue *cells, guint n_cells, GError **error)
{
  Survey *self = data;
  guint first = MIN (self->place->column, n_cells);

  if (row == self->place->row && self->has_header)
    ladle_table_guess_add_header (self->guess, cells + first, n_cells - first);
  else if (row >= self->place->row)
    ladle_table_guess_add_row (self->guess, cells + first, n_cells - first);
  return TRUE;
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  g_autoptr (LadleWorkbook) book = open_first (context, error);
  g_autoptr (GArray) places = book != NULL ? list_places (context->settings, book) : NULL;
  g_autoptr (LadleTableGuess) guess = ladle_table_guess_new ();
  g_autoptr (LadleSchema) fields = NULL;
  Survey survey = { .has_header = ladle_settings_get_boolean (settings, "header"), .guess = guess };
  gboolean has_title = FALSE;

  if (book == NULL)
    return FALSE;
  if (places->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("The workbook has none of the listed sheets"));
  for (guint i = 0; i < places->len; i++)
    {
      Place *place = &g_array_index (places, Place, i);
      gint64 start = place->row;

      if (survey.has_header && !find_header (book, place, error))
        return FALSE;
      has_title |= place->row != start;
      survey.place = place;
      if (!ladle_workbook_read (book, place->index, survey_row, &survey, error))
        return FALSE;
    }
  if (has_title)
    store_places (settings, places);
  fields = ladle_table_guess_get_fields (guess, FALSE);
  ladle_settings_set_record_fields (settings, fields);
  return TRUE;
}

static const LadleOption sheet_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Name"),
    N_ ("A sheet that the workbook lacks is passed over.") },
  { "startrow", LADLE_OPTION_INTEGER, N_ ("Rows to skip"),
    N_ ("The rows above the header, such as a title."), .initial = "0" },
  { "startcol", LADLE_OPTION_INTEGER, N_ ("Columns to skip"),
    N_ ("0 starts at column A, and 1 at column B."), .initial = "0" },
  { 0 },
};

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  LADLE_RECORD_COLUMNS (NULL),
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Files")),
  LADLE_FILE_LIST_OPTION ("!accept_filenames"),
  { SHEETS, LADLE_OPTION_TABLE, N_ ("Sheets"),
    N_ ("They are read in this order. With none listed, all are."), .columns = sheet_columns,
    .suggest = suggest_sheets },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("The first row is a header"), LADLE_HELP_HEADER,
    .initial = "Y" },
  LADLE_ACCEPTING_OPTIONS,
  { "noempty", LADLE_OPTION_BOOLEAN, N_ ("Skip empty rows"),
    N_ ("Otherwise each gives a row of nulls."), .flags = LADLE_OPTION_RARE, .initial = "Y",
    .missing = "Y" },
  { "stoponempty", LADLE_OPTION_BOOLEAN, N_ ("An empty row ends the sheet"),
    N_ ("What is below it, such as totals, is not read. The next sheet still is."),
    .flags = LADLE_OPTION_RARE },
  LADLE_LIMIT_OPTION,
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), N_ ("Only for files of Excel 5 and 95."),
    .flags = LADLE_OPTION_RARE },
  { "add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"),
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  { LADLE_RECORD_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("One for each column of the file, from the left. Further columns are dropped."),
    .columns = columns, .suggest = suggest_fields },
  LADLE_EXTRA_OPTION ("filefield", N_ ("Field for the path")),
  LADLE_EXTRA_OPTION ("sheetfield", N_ ("Field for the sheet")),
  LADLE_EXTRA_OPTION ("sheetrownumfield", N_ ("Field for the row in the sheet")),
  { "rownumfield", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"), LADLE_HELP_ROW_NUMBER,
    .flags = LADLE_OPTION_RARE, .old_paths = "rownum_field" },
  LADLE_FILE_FACT_OPTIONS,
  LADLE_PAGE (NC_ ("tab", "Errors")),
  { "strict_types", LADLE_OPTION_BOOLEAN, N_ ("A cell must have the type of its field"),
    N_ ("Text in a Number or Date field is then an error, even if it would convert.") },
  LADLE_BAD_LINE_OPTIONS,
  LADLE_KEPT ("spreadsheet_type", "POI"),
  LADLE_KEPT ("password", "Encrypted "),
  { 0 },
};

typedef struct
{
  LadleRecords *records;
  LadleWorkbook *book;
  LadleZone *zone;
  LadleConverter **converters; /* for each field, and for each type of cell */
  const Place *place;
  LadleHeader *header; /* until it is checked */
  gint64 next_row;
  gboolean skips_empty;
  gboolean stops_at_empty;
  gboolean is_strict;
  gboolean has_stopped;
} State;

static gboolean
suits (LadleValueType cell, LadleValueType field)
{
  return field == LADLE_VALUE_STRING || field == cell
         || (ladle_value_type_is_numeric (cell) && ladle_value_type_is_numeric (field))
         || (cell == LADLE_VALUE_STRING && field > LADLE_VALUE_DATE);
}

/* The digits of @number if they fill @mask, as 20240305 does yyyyMMdd, or else null. */
static LadleValue
spell_for_mask (double number, const char *mask, LadleArena *arena)
{
  g_autofree char *digits = NULL;
  int width = mask != NULL ? (int) strlen (mask) : 0;

  if (width == 0 || mask[strspn (mask, "yMdDHmsS")] != '\0' || number < 0
      || number != floor (number))
    return LADLE_NULL;
  /* A number has lost the zero that a day, a month or an hour starts with. */
  digits = g_strdup_printf ("%s%.0f", *mask != 'y' && number < pow (10, width - 1) ? "0" : "",
                            number);
  if ((int) strlen (digits) != width)
    return LADLE_NULL;
  return ladle_text_take (g_steal_pointer (&digits), arena);
}

/* Kettle takes any number for milliseconds since 1970, and so turns a date that has lost its format
 * into the first day of that year. */
static gboolean
read_number_as_date (State *self, const LadleField *field, LadleValue *cell, GError **error)
{
  LadleValue date = spell_for_mask (cell->number, field->format.mask, self->records->arena);
  g_autofree char *shown = NULL;

  if (ladle_value_is_null (date))
    date = ladle_workbook_serial_to_date (self->book, cell->number);
  if (!ladle_value_is_null (date))
    {
      *cell = date;
      return TRUE;
    }
  if (fabs (cell->number) >= LEAST_MILLISECONDS)
    return TRUE;
  shown = g_strdup_printf ("%.15g", cell->number);
  return ladle_fail (
      error, LADLE_ERROR_VALUE,
      _ ("Field “%s”: the number %s is no date. If its digits are one, give the field a format such as yyyyMMdd"),
      field->name, shown);
}

static gboolean
convert (State *self, guint index, LadleValue cell, GError **error)
{
  LadleRecords *records = self->records;
  LadleConverter **converter;
  const LadleField *field = &records->fields[index];

  if (ladle_value_is_null (cell))
    return TRUE;
  if (self->is_strict && !suits (cell.type, field->type))
    return ladle_fail (
        error, LADLE_ERROR_VALUE, _ ("Field “%s” is of type %s, but the cell is of type %s"),
        field->name, ladle_value_type_to_name (field->type), ladle_value_type_to_name (cell.type));
  if (cell.type == LADLE_VALUE_NUMBER && ladle_value_type_is_date (field->type)
      && !read_number_as_date (self, field, &cell, error))
    return FALSE;
  if (cell.type == LADLE_VALUE_STRING)
    return ladle_records_convert (records, index, cell, error);
  if (cell.type == LADLE_VALUE_DATE)
    cell.integer = ladle_zone_to_instant (self->zone, cell.integer);
  converter = &self->converters[index * LADLE_N_VALUE_TYPES + cell.type];
  if (*converter == NULL)
    {
      LadleField source = ladle_field_make (field->name, cell.type);

      source.format = field->format;
      *converter = ladle_records_watch (records, ladle_converter_new (&source, field->type));
    }
  return ladle_converter_convert (*converter, cell, records->arena, &records->values[index], error);
}

static gboolean
emit_cells (State *self, const LadleValue *cells, guint n_cells, GError **error)
{
  LadleRecords *records = self->records;
  gboolean is_bad = FALSE;

  records->own[SHEET_ROW] = ladle_value_integer (self->next_row);
  for (guint i = 0, column = self->place->column; i < records->n_fields && column < n_cells;
       i++, column++)
    {
      g_autoptr (GString) name = NULL;

      if (convert (self, i, cells[column], error))
        continue;
      if (!ladle_settings_get_boolean (records->settings, "error_ignored"))
        {
          ladle_cell_name_append (name = g_string_new (NULL), self->next_row - 1, column);
          g_prefix_error (error, _ ("sheet “%s”, cell %s: "), self->place->name, name->str);
          return FALSE;
        }
      g_clear_error (error);
      records->values[i] = LADLE_NULL;
      is_bad = TRUE;
    }
  records->line = self->next_row;
  if (is_bad && !ladle_records_note_bad_line (records, self->place->name, error))
    return FALSE;
  records->line = 0;
  if (is_bad && ladle_settings_get_boolean (records->settings, "error_line_skipped"))
    {
      ladle_records_discard (records);
      return TRUE;
    }
  ladle_step_count (records->step, LADLE_COUNTER_INPUT, 1);
  return ladle_records_emit (records, error);
}

static gboolean
take_next (State *self, const LadleValue *cells, guint n_cells, GError **error)
{
  gboolean is_empty = TRUE;

  for (guint i = 0; i < n_cells && is_empty; i++)
    is_empty = ladle_value_is_null (cells[i])
               || (cells[i].type == LADLE_VALUE_STRING && cells[i].length == 0);
  self->next_row++;
  if ((!is_empty || !self->skips_empty) && !emit_cells (self, cells, n_cells, error))
    return FALSE;
  self->has_stopped = is_empty && self->stops_at_empty;
  return !self->has_stopped || ladle_fail (error, LADLE_ERROR_LIMIT, " ");
}

/* Keeps the header, and checks it at the first row after it. */
static gboolean
check_header (State *self, guint row, const LadleValue *cells, guint n_cells, GError **error)
{
  g_autoptr (LadleHeader) header = g_steal_pointer (&self->header);
  guint first = MIN (self->place->column, n_cells);

  if (row == self->place->row && row < self->next_row)
    self->header = ladle_header_new (self->records->fields, self->records->n_fields, cells + first,
                                     n_cells - first);
  if (header == NULL || ladle_header_check (header, cells + first, n_cells - first, error))
    return TRUE;
  g_prefix_error (error, _ ("sheet “%s”: "), self->place->name);
  return FALSE;
}

static gboolean
take_row (gpointer data, guint row, const LadleValue *cells, guint n_cells, GError **error)
{
  State *self = data;

  if (!check_header (self, row, cells, n_cells, error))
    return FALSE;
  while (self->next_row < row)
    if (!take_next (self, NULL, 0, error))
      return FALSE;
  return row < self->next_row || take_next (self, cells, n_cells, error);
}

static gboolean
read_file (LadleRecords *records, GError **error)
{
  State *self = ladle_step_get_state (records->step);
  g_autoptr (LadleWorkbook) book = ladle_workbook_open (
      records->file, ladle_settings_get_string (records->settings, "encoding"),
      records->cancellable, error);
  g_autoptr (GArray) places = book != NULL ? list_places (records->settings, book) : NULL;

  self->records = records;
  self->book = book;
  if (book != NULL && places->len == 0)
    ladle_step_log (records->step, LADLE_LOG_MINIMAL,
                    _ ("Warning: “%s” has none of the listed sheets"),
                    ladle_location_get_name (records->file));
  for (guint i = 0; book != NULL && i < places->len; i++)
    {
      gboolean is_read;

      self->place = &g_array_index (places, Place, i);
      self->next_row = self->place->row + ladle_settings_get_boolean (records->settings, "header");
      self->has_stopped = FALSE;
      records->own[SHEET_NAME] = ladle_value_string (self->place->name);
      ladle_records_forget (records);
      is_read = ladle_workbook_read (book, self->place->index, take_row, self, error);
      g_clear_pointer (&self->header, ladle_header_free);
      if (!is_read && !self->has_stopped)
        return FALSE;
      g_clear_error (error);
    }
  return book != NULL;
}

/* A file so old that it has neither option for empty rows stops at one. */
static gboolean
stops_at_empty_row (LadleStep *step)
{
  LadleElement *element = ladle_step_get_node (step)->element;

  if (ladle_element_get_text (element, "stoponempty") == NULL)
    return ladle_element_get_text (element, "noempty") == NULL;
  return ladle_settings_get_boolean (ladle_step_get_settings (step), "stoponempty");
}

static gboolean
init (LadleStep *step, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);

  *(State *) ladle_step_get_state (step) = (State){
    .zone = ladle_step_keep (step, ladle_zone_new (NULL), ladle_zone_free),
    .converters = ladle_step_new_array (step, LadleConverter *,
                                        ladle_settings_get_n_rows (settings, LADLE_RECORD_FIELDS)
                                            * LADLE_N_VALUE_TYPES),
    .skips_empty = ladle_settings_get_boolean (settings, "noempty"),
    .stops_at_empty = stops_at_empty_row (step),
    .is_strict = ladle_settings_get_boolean (settings, "strict_types")
  };
  return TRUE;
}

static const LadleExtra extras[] = {
  { "filefield", LADLE_FILE_PATH, .length = 250 },
  { "sheetfield", LADLE_EXTRA_OWN + SHEET_NAME, LADLE_VALUE_STRING, 250 },
  { "sheetrownumfield", LADLE_EXTRA_OWN + SHEET_ROW, LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "rownumfield", LADLE_EXTRA_ROW_NUMBER, .length = LADLE_INTEGER_LENGTH },
  LADLE_FILE_FACT_EXTRAS,
  { 0 },
};

static const LadleReading reading = {
  .from_rows = "accept_filenames",
  .field = "accept_field",
  .never_passes_input = TRUE,
  .adds_result = "add_to_result_filenames",
  .bears_missing_files = "error_ignored",
  .extras = extras,
  .read = read_file,
};

const LadleDescriptor ladle_step_excel_input = {
  .id = "ExcelInput",
  .name = N_ ("Microsoft Excel input"),
  .chinese_name = "Excel输入",
  .summary = N_ ("Reads the sheets of xls, xlsx and ods files."),
  .options = options,
  .state_size = sizeof (State),
  .init = init,
  .variant = &reading,
  LADLE_RECORDS_WORK,
};
