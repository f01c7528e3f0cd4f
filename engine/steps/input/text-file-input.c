#include "formats/table-guess.h"
#include "formats/text/csv-guess.h"
#include "steps/input/header-check.h"
#include "steps/input/records.h"
#include "steps/input/text-lines.h"
#include "value/encoding.h"
#include "value/text.h"

enum
{
  N_ERRORS,
  BAD_FIELDS,
  ERROR_TEXT
};

enum
{
  DELIMITED,
  FIXED,
};

enum
{
  CHARACTERS,
  BYTES,
};

static const LadleChoice kinds[] = {
  { "CSV", N_ ("Separated"), DELIMITED },
  { "Fixed", N_ ("Fixed widths"), FIXED },
  { 0 },
};
static const LadleChoice line_ends[] = {
  { "DOS", N_ ("CR LF (Windows)"), .is_fallback = TRUE },
  { "Unix", N_ ("LF (Unix)") },
  { "mixed", N_ ("Mixed") },
  { 0 },
};
static const LadleChoice units[] = {
  { "Characters", N_ ("Characters"), CHARACTERS },
  { "Bytes", N_ ("Bytes"), BYTES },
  { 0 },
};
static const LadleChoice compressions[] = {
  { "None", N_ ("None"), LADLE_COMPRESSION_NONE, .is_fallback = TRUE },
  { "Zip", "Zip", LADLE_COMPRESSION_ZIP },
  { "GZip", "GZip", LADLE_COMPRESSION_GZIP },
  { "Snappy", "Snappy", LADLE_COMPRESSION_NONE, .unsupported = TRUE },
  { "Hadoop-snappy", "Hadoop Snappy", LADLE_COMPRESSION_NONE, .unsupported = TRUE },
  { 0 },
};

static LadleTextSource *
open_source (const LadleSettings *settings, const LadleLocation *file, GCancellable *cancellable,
             GError **error)
{
  return ladle_text_source_open (file, ladle_settings_get_string (settings, "encoding"),
                                 ladle_settings_get_boolean (settings, "file/zipped")
                                     ? LADLE_COMPRESSION_ZIP
                                     : ladle_settings_get_choice (settings, "file/compression"),
                                 cancellable, error);
}

static LadleLineDialect
get_dialect (const LadleSettings *settings)
{
  return (LadleLineDialect){
    .separator = ladle_value_string (ladle_settings_get_string (settings, "separator")),
    .enclosure = ladle_value_string (ladle_settings_get_string (settings, "enclosure")),
    .escape = ladle_value_string (ladle_settings_get_string (settings, "escapechar")),
  };
}

/* Sets the separator, and makes a title part of the header, in @settings and in @expanded. */
static gboolean
suggest_layout (const LadleLocation *file, LadleSettings *settings, LadleSettings *expanded,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleTextSource) source = open_source (expanded, file, cancellable, error);
  const LadleCsvDialect dialect = { .separator = ladle_settings_get_string (expanded, "separator"),
                                    .enclosure = ladle_settings_get_string (expanded,
                                                                            "enclosure") };
  LadleCsvLayout layout;
  guint n_lines;

  if (source == NULL || !ladle_csv_guess_layout (source, &dialect, &layout, cancellable, error))
    return FALSE;
  if (g_strcmp0 (layout.separator, dialect.separator) != 0)
    {
      ladle_settings_set_string (settings, "separator", layout.separator);
      ladle_settings_set_string (expanded, "separator", layout.separator);
    }
  n_lines = layout.n_title_rows + 1;
  if (!ladle_settings_get_boolean (expanded, "noempty"))
    n_lines += layout.n_blank_rows;
  if (ladle_settings_get_boolean (expanded, "header")
      && !ladle_settings_get_boolean (expanded, "layout_paged")
      && n_lines > ladle_settings_get_integer (expanded, "nr_headerlines", 1))
    {
      ladle_settings_set_integer (settings, "nr_headerlines", n_lines);
      ladle_settings_set_integer (expanded, "nr_headerlines", n_lines);
    }
  return TRUE;
}

typedef struct
{
  LadleLineDialect dialect;
  LadleTableGuess *guess;
  LadleArena *arena;
  GArray *cells;
} Survey;

static const LadleValue *
split (Survey *self, LadleValue line)
{
  ladle_arena_reset (self->arena);
  ladle_line_split (line, &self->dialect, self->arena, self->cells);
  return (LadleValue *) self->cells->data;
}

static void
survey_header (gpointer data, LadleValue line, gint64 number)
{
  Survey *self = data;
  const LadleValue *cells = split (self, line);

  ladle_table_guess_add_header (self->guess, cells, self->cells->len);
}

static LadleSchema *
guess_fields (const LadleLocation *file, const LadleSettings *settings, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (LadleTableGuess) guess = ladle_table_guess_new ();
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  Survey survey = {
    .dialect = get_dialect (settings), .guess = guess, .arena = arena, .cells = cells
  };
  LadleTextSource *source = open_source (settings, file, cancellable, error);
  g_autoptr (LadleTextLines) lines = NULL;
  gint64 n_read = 0;
  LadleValue line;
  gint64 number;

  if (source == NULL)
    return NULL;
  lines = ladle_text_lines_new (source, settings, &survey.dialect, cancellable);
  ladle_text_lines_watch_header (lines, survey_header, &survey);
  while (ladle_text_lines_next (lines, &line, &number, &n_read, error))
    {
      const LadleValue *values;

      if (ladle_value_is_null (line))
        return ladle_table_guess_get_fields (
            guess,
            ladle_separator_suggests_comma (ladle_settings_get_string (settings, "separator")));
      values = split (&survey, line);
      ladle_table_guess_add_row (guess, values, cells->len);
    }
  return NULL;
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  g_autoptr (LadleSettings) expanded = ladle_settings_copy (context->settings);
  g_autoptr (LadleSchema) fields = NULL;
  g_autoptr (LadleLocation) file = NULL;

  if (ladle_settings_get_choice (expanded, "file/type") == FIXED)
    return ladle_fail (
        error, LADLE_ERROR_SETTINGS, "%s",
        _ ("Fields of fixed widths cannot be found. Enter their positions and lengths"));
  if ((file = ladle_settings_dup_first_file (expanded, context->cancellable, error)) == NULL
      || !suggest_layout (file, settings, expanded, context->cancellable, error)
      || (fields = guess_fields (file, expanded, context->cancellable, error)) == NULL)
    return FALSE;
  ladle_settings_set_record_fields (settings, fields);
  return TRUE;
}

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  LADLE_TYPE_COLUMN ("type"),
  LADLE_MASK_COLUMN ("format"),
  { "position", LADLE_OPTION_INTEGER, N_ ("Position"),
    N_ ("For fixed widths: where the value starts in the line, counting from 0."),
    .flags = LADLE_OPTION_RARE, .initial = "-1" },
  { "length", LADLE_OPTION_LENGTH, N_ ("Length"),
    N_ ("For fixed widths, how much of the line the value takes. Otherwise only its size.") },
  { "precision", LADLE_OPTION_PRECISION, N_ ("Precision"), LADLE_HELP_PRECISION,
    .flags = LADLE_OPTION_RARE },
  LADLE_SYMBOL_COLUMNS ("currency", "decimal", "group"),
  LADLE_TRIM_COLUMN ("trim_type"),
  { "nullif", LADLE_OPTION_TEXT, NC_ ("column", "Null if"),
    N_ ("Text that stands for no value, such as N/A."), .flags = LADLE_OPTION_RARE },
  { "ifnull", LADLE_OPTION_TEXT, NC_ ("value", "Default"),
    N_ ("The text to use where there is no value."), .flags = LADLE_OPTION_RARE },
  LADLE_REPEAT_COLUMN (NULL),
  { 0 },
};

static const LadleOption filter_columns[] = {
  { "filter_string", LADLE_OPTION_TEXT, N_ ("Text"),
    N_ ("Plain text to look for in the whole line, before it is split."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_MAYBE_BASE64 },
  { "filter_position", LADLE_OPTION_INTEGER, N_ ("Position"),
    N_ ("Where it must start, counting from 0, in any case. -1 is anywhere, in the same case."),
    .initial = "-1" },
  { "filter_is_last_line", LADLE_OPTION_BOOLEAN, N_ ("Ends the file"),
    N_ ("Nothing is read from this line on.") },
  { "filter_is_positive", LADLE_OPTION_BOOLEAN, N_ ("Keeps the line"),
    N_ ("Turns the filter round: only lines that match such a filter are read.") },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Files")),
  LADLE_FILE_LIST_OPTION ("!accept_filenames"),
  { "file/type", LADLE_OPTION_CHOICE, N_ ("File type"),
    N_ ("Fixed widths need a position and a length for each field."), .choices = kinds,
    .initial = "CSV" },
  { "length", LADLE_OPTION_CHOICE, N_ ("Positions count"),
    N_ ("What positions and lengths are measured in. A Chinese character is several bytes."),
    .flags = LADLE_OPTION_BESIDE, .choices = units, .when = "file/type=Fixed" },
  { "separator", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = ";", .when = "file/type!=Fixed" },
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), LADLE_HELP_ENCLOSURE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "\"",
    .when = "file/type!=Fixed" },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Header"), LADLE_HELP_HEADER, .initial = "Y" },
  { "nr_headerlines", LADLE_OPTION_INTEGER, N_ ("Lines in the header"),
    N_ ("Count any title above the names too."), .flags = LADLE_OPTION_BESIDE, .initial = "1",
    .when = "header" },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), LADLE_HELP_ENCODING,
    .flags = LADLE_OPTION_VARIABLES },
  { "format", LADLE_OPTION_CHOICE, N_ ("Line ends"),
    N_ ("Ladle reads any. Kettle needs the right one, or Mixed."), .flags = LADLE_OPTION_BESIDE,
    .choices = line_ends, .initial = "DOS" },
  LADLE_ACCEPTING_OPTIONS,
  { "passing_through_fields", LADLE_OPTION_BOOLEAN, N_ ("Pass the input’s fields on"),
    N_ ("Each row then starts with the fields of the row that named its file."),
    .flags = LADLE_OPTION_RARE, .when = "accept_filenames" },
  { "file/compression", LADLE_OPTION_CHOICE, N_ ("Compression"),
    N_ ("The files are unpacked as they are read."), .flags = LADLE_OPTION_RARE,
    .choices = compressions, .initial = "None" },
  { "escapechar", LADLE_OPTION_TEXT, N_ ("Escape character"),
    N_ ("A separator or an enclosure after it is plain text. Empty is none."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .when = "file/type!=Fixed" },
  { "add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"),
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  { LADLE_RECORD_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("One for each column of the file, from the left. Further columns are dropped."),
    .columns = columns, .suggest = suggest_fields },
  { "date_format_lenient", LADLE_OPTION_BOOLEAN, N_ ("Lenient dates"), LADLE_HELP_LENIENT_DATES,
    .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  { "date_format_locale", LADLE_OPTION_LOCALE, N_ ("Date locale"), LADLE_HELP_DATE_LOCALE,
    .flags = LADLE_OPTION_RARE, .initial = "en_US" },
  LADLE_NUMBERING_OPTIONS,
  { "rownumByFile", LADLE_OPTION_BOOLEAN, N_ ("Count from 1 in each file"),
    N_ ("Otherwise the numbers run on through all files."), .flags = LADLE_OPTION_RARE,
    .when = "rownum" },
  LADLE_FILE_FACT_OPTIONS,
  LADLE_PAGE (N_ ("Lines")),
  { "noempty", LADLE_OPTION_BOOLEAN, N_ ("Skip empty lines"),
    N_ ("Otherwise each gives a row of nulls."), .initial = "Y" },
  { "footer", LADLE_OPTION_BOOLEAN, N_ ("Footer"),
    N_ ("The last lines of each file are skipped.") },
  { "nr_footerlines", LADLE_OPTION_INTEGER, N_ ("Lines in the footer"),
    N_ ("How many are skipped."), .flags = LADLE_OPTION_BESIDE, .initial = "1", .when = "footer" },
  { LADLE_TEXT_FILTERS, LADLE_OPTION_TABLE, N_ ("Filters"),
    N_ ("A line that holds one of these texts is skipped."), .columns = filter_columns,
    .old_paths = "filter" },
  { "limit", LADLE_OPTION_INTEGER, N_ ("Limit"),
    N_ ("The most lines to read, with those of the header. 0 is no limit."),
    .flags = LADLE_OPTION_RARE, .initial = "0" },
  { "line_wrapped", LADLE_OPTION_BOOLEAN, N_ ("Lines are wrapped"),
    N_ ("Each row is spread over several lines, which are joined."), .flags = LADLE_OPTION_RARE },
  { "nr_wraps", LADLE_OPTION_INTEGER, N_ ("Wraps in a line"),
    N_ ("How many more lines belong to each row."),
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, .initial = "1", .when = "line_wrapped" },
  { "layout_paged", LADLE_OPTION_BOOLEAN, N_ ("It has pages"),
    N_ ("As in a printed report, each page has its own header and footer."),
    .flags = LADLE_OPTION_RARE },
  { "nr_lines_per_page", LADLE_OPTION_INTEGER, N_ ("Rows on a page"),
    N_ ("Without the page’s header and footer."), .flags = LADLE_OPTION_RARE, .initial = "80",
    .when = "layout_paged" },
  { "nr_lines_doc_header", LADLE_OPTION_INTEGER, N_ ("Lines before the first page"),
    N_ ("They are skipped once, at the start of each file."),
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, .initial = "0", .when = "layout_paged" },
  LADLE_PAGE (NC_ ("tab", "Errors")),
  LADLE_BAD_LINE_OPTIONS,
  { "skip_bad_files", LADLE_OPTION_BOOLEAN, N_ ("Skip the rest of a file that cannot be read"),
    N_ ("A warning is logged, and the step goes on with the next file."), .when = "error_ignored" },
  { "error_count_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the number of errors"),
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE, .when = "error_ignored" },
  { "error_fields_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the fields at fault"),
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE, .when = "error_ignored" },
  { "error_text_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the descriptions"),
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE, .when = "error_ignored" },
  { "file/zipped", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED },
  LADLE_KEPT ("enclosure_breaks", "N"),
  { "file_error_field", LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_UNSUPPORTED,
    .when = "error_ignored&skip_bad_files" },
  LADLE_KEPT ("file_error_message_field", NULL),
  { 0 },
};

static gboolean
cut (LadleRecords *records, LadleValue line, GArray *texts, GError **error)
{
  const char *encoding = ladle_encoding_or_default (
      ladle_settings_get_string (records->settings, "encoding"));
  gboolean in_bytes = ladle_settings_get_choice (records->settings, "length") == BYTES;

  if (in_bytes && !ladle_encoding_encode (encoding, line, records->arena, &line, error))
    return FALSE;
  g_array_set_size (texts, records->n_fields);
  for (guint i = 0; i < records->n_fields; i++)
    {
      gsize start = MAX (
          ladle_settings_get_integer (
              ladle_settings_get_row (records->settings, LADLE_RECORD_FIELDS, i), "position", 0),
          0);
      gsize end = start + MAX (records->fields[i].length, 0);
      LadleValue *text = &g_array_index (texts, LadleValue, i);

      if (!in_bytes)
        *text = ladle_text_slice (line, start, end);
      else if (!ladle_encoding_decode (
                   encoding,
                   ladle_value_bytes (LADLE_VALUE_BINARY, line.bytes + MIN (start, line.length),
                                      MIN (end, line.length) - MIN (start, line.length)),
                   records->arena, text, error))
        return FALSE;
    }
  return TRUE;
}

static void
add_note (LadleRecords *records, guint extra, const char *separator, const char *note)
{
  g_autofree char *before = ladle_value_dup_string (records->own[extra]);

  records->own[extra] = ladle_text_take (
      before != NULL ? g_strconcat (before, separator, note, NULL) : g_strdup (note),
      records->arena);
}

static gboolean
take_line (LadleRecords *records, const GArray *texts, GError **error)
{
  records->own[N_ERRORS] = ladle_value_integer (0);
  records->own[BAD_FIELDS] = records->own[ERROR_TEXT] = LADLE_NULL;
  for (guint i = 0; i < records->n_fields; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (ladle_records_parse (records, i,
                               i < texts->len ? g_array_index (texts, LadleValue, i) : LADLE_NULL,
                               &failure))
        continue;
      if (!ladle_settings_get_boolean (records->settings, "error_ignored"))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      records->values[i] = LADLE_NULL;
      records->own[N_ERRORS].integer++;
      add_note (records, BAD_FIELDS, "\t", records->fields[i].name);
      add_note (records, ERROR_TEXT, "\n", failure->message);
    }
  if (records->own[N_ERRORS].integer > 0 && !ladle_records_note_bad_line (records, NULL, error))
    return FALSE;
  if (records->own[N_ERRORS].integer == 0
      || !ladle_settings_get_boolean (records->settings, "error_line_skipped"))
    return ladle_records_emit (records, error);
  ladle_records_discard (records);
  return TRUE;
}

typedef struct
{
  LadleRecords *records;
  const LadleLineDialect *dialect;
  LadleHeader *best; /* of several lines, the one that names the most fields */
  gint64 line;
} Header;

static void
clear_header (Header *self)
{
  g_clear_pointer (&self->best, ladle_header_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Header, clear_header)

static void
take_header (gpointer data, LadleValue line, gint64 number)
{
  Header *self = data;
  LadleRecords *records = self->records;
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  g_autoptr (LadleHeader) header = NULL;

  ladle_line_split (line, self->dialect, records->arena, names);
  header = ladle_header_new (records->fields, records->n_fields, (LadleValue *) names->data,
                             names->len);
  if (self->best != NULL && header->n_named < self->best->n_named)
    return;
  clear_header (self);
  self->best = g_steal_pointer (&header);
  self->line = number;
}

static gboolean
check_header (Header *self, const GArray *first_row, GError **error)
{
  g_autoptr (LadleHeader) header = g_steal_pointer (&self->best);

  if (header == NULL
      || ladle_header_check (header, (LadleValue *) first_row->data, first_row->len, error))
    return TRUE;
  self->records->line = self->line;
  return FALSE;
}

static gboolean
read_lines (LadleRecords *records, LadleTextSource *source, GError **error)
{
  const LadleSettings *settings = records->settings;
  const LadleLineDialect dialect = get_dialect (settings);
  gboolean is_fixed = ladle_settings_get_choice (settings, "file/type") == FIXED;
  g_autoptr (LadleTextLines) lines = ladle_text_lines_new (
      source, settings, is_fixed ? NULL : &dialect, records->cancellable);
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  gint64 limit = ladle_settings_get_integer (settings, "limit", 0);
  gint64 *n_lines = ladle_step_get_state (records->step);
  gboolean has_warned = FALSE;
  g_auto (Header) header = { .records = records, .dialect = &dialect };
  LadleValue line;

  if (!is_fixed)
    ladle_text_lines_watch_header (lines, take_header, &header);

  ladle_step_count (records->step, LADLE_COUNTER_UPDATED, 1);
  for (gint64 n_read = 0; ladle_text_lines_next (lines, &line, &records->line, &n_read, error);
       n_read = 0)
    {
      ladle_step_count (records->step, LADLE_COUNTER_INPUT, n_read);
      *n_lines += n_read;
      if (ladle_value_is_null (line))
        return TRUE;
      if (!is_fixed)
        ladle_line_split (line, &dialect, records->arena, texts);
      else if (!cut (records, line, texts, error))
        break;
      if (!check_header (&header, texts, error))
        break;
      if (texts->len != records->n_fields && line.length > 0 && !has_warned)
        ladle_step_warn_of_width (records->step, records->file, records->line,
                                  ladle_settings_get_string (settings, "separator"), texts->len,
                                  records->n_fields);
      has_warned |= texts->len != records->n_fields && line.length > 0;
      if (!take_line (records, texts, error))
        break;
      /* Kettle's limit counts headers too, and lets each further file give one row. */
      if (limit > 0 && *n_lines >= limit)
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_file (LadleRecords *records, GError **error)
{
  LadleTextSource *source = open_source (records->settings, records->file, records->cancellable,
                                         error);

  if (ladle_settings_get_boolean (records->settings, "rownumByFile"))
    records->number = 0;
  if (source != NULL && read_lines (records, source, error))
    return TRUE;
  if (!ladle_settings_get_boolean (records->settings, "error_ignored")
      || !ladle_settings_get_boolean (records->settings, "skip_bad_files")
      || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return FALSE;
  ladle_step_log (records->step, LADLE_LOG_MINIMAL,
                  _ ("Warning: the rest of a file is skipped: %s"), (*error)->message);
  g_clear_error (error);
  return TRUE;
}

static const LadleExtra extras[] = {
  { "error_count_field", LADLE_EXTRA_OWN + N_ERRORS, LADLE_VALUE_INTEGER, LADLE_INTEGER_LENGTH },
  { "error_fields_field", LADLE_EXTRA_OWN + BAD_FIELDS, LADLE_VALUE_STRING, -1 },
  { "error_text_field", LADLE_EXTRA_OWN + ERROR_TEXT, LADLE_VALUE_STRING, -1 },
  LADLE_NUMBERING_EXTRAS (100),
  LADLE_FILE_FACT_EXTRAS,
  { 0 },
};

static const LadleReading reading = {
  .from_rows = "accept_filenames",
  .field = "accept_field",
  .passes_input = "passing_through_fields",
  .adds_result = "add_to_result_filenames",
  .bears_missing_files = "error_ignored",
  .has_own_limit = TRUE,
  .extras = extras,
  .read = read_file,
};

const LadleDescriptor ladle_step_text_file_input = {
  .id = "TextFileInput",
  .aliases = "OldTextFileInput",
  .name = N_ ("Text file input"),
  .chinese_name = "文本文件输入",
  .summary = N_ (
      "Reads separated or fixed-width text from many files, with headers, footers and filters."),
  .options = options,
  .state_size = sizeof (gint64),
  .variant = &reading,
  LADLE_RECORDS_WORK,
};
