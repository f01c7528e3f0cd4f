#include "kit/files/file-list.h"
#include "kit/rows/parts.h"
#include "steps/input/fixed-columns.h"
#include "storage/stream.h"
#include "value/encoding.h"

#define TABLE "fields/field"
#define MAX_WIDTH (256 * 1024 * 1024)

/* Each value is a number of bytes. */
static const LadleChoice line_ends[] = {
  { "NONE", N_ ("None"), 0 },
  { "UNIX", N_ ("LF (Unix)"), 1 },
  { "DOS", N_ ("CR LF (Windows)"), 2 },
  { 0 },
};

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name") },
  { "width", LADLE_OPTION_INTEGER, N_ ("Width in bytes") },
  LADLE_FORMAT_COLUMNS,
  { "trim_type", LADLE_OPTION_TRIM, N_ ("Trim") },
  { 0 },
};

static const LadleOption options[] = {
  { "filename", LADLE_OPTION_FILE, N_ ("File name"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), .flags = LADLE_OPTION_VARIABLES },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Header row"), .initial = "Y" },
  { "line_feed", LADLE_OPTION_BOOLEAN, N_ ("Rows have line ends"), .initial = "Y" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"), .flags = LADLE_OPTION_REQUIRED, .columns = columns,
    .suggest = ladle_suggest_fixed_fields },
  LADLE_PAGE (N_ ("Options")),
  { "lazy_conversion", LADLE_OPTION_BOOLEAN, N_ ("Lazy conversion"), .initial = "Y" },
  { "parallel", LADLE_OPTION_BOOLEAN, N_ ("Each step copy reads its own part") },
  { "line_width", LADLE_OPTION_INTEGER, N_ ("Bytes in a row, without its end"),
    .flags = LADLE_OPTION_VARIABLES, .initial = "80", .when = "parallel" },
  { "file_type", LADLE_OPTION_CHOICE, N_ ("Line ends"), .choices = line_ends, .initial = "NONE",
    .when = "parallel" },
  LADLE_KEPT ("buffer_size", "50000"),
  { "add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result") },
  { 0 },
};

typedef struct
{
  LadleLocation *file;
  GBufferedInputStream *stream;
  const char *encoding;
  gint64 line;
  gint64 n_left; /* rows */
  gboolean at_header;
} State;

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      LadleField *field = ladle_schema_add (
          fields, ladle_part_get_field (ladle_settings_get_row (context->settings, TABLE, i)));

      field->format.encoding = g_intern_string (
          ladle_settings_get_string (context->settings, "encoding"));
      ladle_field_set_read_from_text (
          field, ladle_settings_get_boolean (context->settings, "lazy_conversion"));
    }
}

/* Goes to byte @start of the rows, which follow any byte order mark. */
static gboolean
seek_rows (LadleStep *step, goffset start, GError **error)
{
  State *self = ladle_step_get_state (step);
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  const char *bytes;
  gsize available;
  gsize mark_size;

  if (g_buffered_input_stream_fill (self->stream, -1, cancellable, error) < 0)
    return FALSE;
  bytes = g_buffered_input_stream_peek_buffer (self->stream, &available);
  mark_size = ladle_encoding_read_mark (bytes, available, &self->encoding);
  if (start > 0)
    return g_seekable_seek (G_SEEKABLE (self->stream), start + (goffset) mark_size, G_SEEK_SET,
                            cancellable, error);
  return g_input_stream_skip (G_INPUT_STREAM (self->stream), mark_size, cancellable, error) >= 0;
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  guint n_copies = ladle_settings_get_boolean (settings, "parallel")
                       ? ladle_step_get_n_copies (step)
                       : 1;
  gint64 width = CLAMP (ladle_settings_get_integer (settings, "line_width", 1), 1, MAX_WIDTH)
                 + (ladle_settings_get_boolean (settings, "line_feed")
                        ? ladle_settings_get_choice (settings, "file_type")
                        : 0);
  g_autoptr (GInputStream) raw = NULL;
  double n_rows;
  gint64 first;

  if (!ladle_settings_require (settings, error)
      || !ladle_encoding_check (ladle_settings_get_string (settings, "encoding"), error))
    return FALSE;
  self->file = ladle_step_keep (step, ladle_settings_dup_location (settings, "filename", error),
                                ladle_location_unref);
  if (self->file == NULL)
    return FALSE;
  raw = ladle_stream_open (self->file, LADLE_COMPRESSION_NONE, ladle_step_get_cancellable (step),
                           error);
  if (raw == NULL)
    return FALSE;
  ladle_step_offer_result_file (step, "add_to_result_filenames", self->file);
  n_rows = floor ((double) ladle_location_get_fact (self->file, LADLE_FILE_SIZE, NULL).integer
                  / (double) width);
  first = n_copies > 1 ? llround (n_rows * ladle_step_get_copy (step) / n_copies) : 0;
  self->n_left = n_copies > 1 && ladle_step_get_copy (step) + 1 < n_copies
                     ? llround (n_rows * (ladle_step_get_copy (step) + 1) / n_copies) - first
                     : G_MAXINT64;
  self->at_header = first == 0 && ladle_settings_get_boolean (settings, "header");
  self->stream = ladle_step_keep (step, g_buffered_input_stream_new_sized (raw, 65536),
                                  g_object_unref);
  self->encoding = ladle_encoding_or_default (ladle_settings_get_string (settings, "encoding"));
  return seek_rows (step, first * width, error);
}

/* @byte is -1 at the end. */
static gboolean
peek (LadleStep *step, int *byte, GError **error)
{
  State *self = ladle_step_get_state (step);
  guchar next;

  if (g_buffered_input_stream_get_available (self->stream) == 0
      && g_buffered_input_stream_fill (self->stream, -1, ladle_step_get_cancellable (step), error)
             < 0)
    return FALSE;
  *byte = g_buffered_input_stream_peek (self->stream, &next, 0, 1) > 0 ? next : -1;
  return TRUE;
}

static void
warn_of_value (gpointer step, const char *message)
{
  const State *self = ladle_step_get_state (step);

  ladle_step_warn_of_value (step, self->file, self->line, message);
}

/* Lazy text stays as it is, and fails only if a later step would misread it. */
static gboolean
parse (LadleStep *step, LadleConverter *parser, guint index, LadleArena *arena, LadleValue *value,
       GError **error)
{
  const LadleField *field = &ladle_step_get_output_fields (step)->fields[index];
  LadleValue parsed;

  if (!field->lazy)
    return ladle_converter_convert (parser, *value, arena, value, error);
  if (!ladle_value_type_is_numeric (field->type)
      || ladle_converter_convert (parser, *value, arena, &parsed, NULL)
      || !ladle_value_convert (field, *value, field->type, arena, &parsed, NULL))
    return TRUE;
  return ladle_converter_convert (parser, *value, arena, &parsed, error);
}

/* Whether text follows a line feed within a row, which then has parts of two lines. @is_past_end
 * carries over from one field to the next. */
static gboolean
crosses_lines (const char *bytes, gsize length, gboolean *is_past_end)
{
  for (gsize i = 0; i < length; i++)
    if (bytes[i] == '\n')
      *is_past_end = TRUE;
    else if (*is_past_end && (guchar) bytes[i] > ' ')
      return TRUE;
  return FALSE;
}

static gboolean
read_row (LadleStep *step, GPtrArray *parsers, LadleArena *arena, LadleValue *values,
          GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  gboolean has_lines = ladle_settings_get_boolean (settings, "line_feed");
  gboolean is_past_end = FALSE;
  int byte = '\n';

  for (guint i = 0; i < parsers->len; i++)
    {
      gsize width = CLAMP (
          ladle_settings_get_integer (ladle_settings_get_row (settings, TABLE, i), "width", 0), 0,
          MAX_WIDTH);
      char *bytes = ladle_arena_alloc (arena, width);

      if (!g_input_stream_read_all (G_INPUT_STREAM (self->stream), bytes, width, &width,
                                    ladle_step_get_cancellable (step), error))
        return FALSE;
      if (has_lines && ladle_step_get_output_fields (step)->fields[i].type != LADLE_VALUE_BINARY
          && crosses_lines (bytes, width, &is_past_end))
        return ladle_fail (error, LADLE_ERROR_MALFORMED, "%s",
                           _ ("A line ends inside the row, so this line or the one before is not "
                              "as long as the widths of the fields together"));
      if (!self->at_header
          && !ladle_encoding_decode_strictly (self->encoding,
                                              ladle_value_bytes (LADLE_VALUE_BINARY, bytes, width),
                                              arena, &values[i], error))
        return FALSE;
      if (!self->at_header && !parse (step, parsers->pdata[i], i, arena, &values[i], error))
        return FALSE;
    }
  for (guint i = 0; i < 2 && has_lines && (byte == '\r' || byte == '\n'); i++)
    if (!peek (step, &byte, error))
      return FALSE;
    else if (byte == '\r' || byte == '\n')
      g_buffered_input_stream_read_byte (self->stream, NULL, NULL);
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSchema *fields = ladle_step_get_output_fields (step);
  g_autoptr (GPtrArray)
      parsers = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_converter_free);
  LadleValue *values = ladle_step_new_array (step, LadleValue, fields->n_fields);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  gint64 width = 0;
  int byte;

  for (guint i = 0; i < fields->n_fields; i++)
    {
      g_ptr_array_add (parsers,
                       ladle_converter_watch_file (ladle_converter_new_parser (&fields->fields[i]),
                                                   warn_of_value, step));
      width += CLAMP (
          ladle_settings_get_integer (
              ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i), "width", 0),
          0, MAX_WIDTH);
    }
  if (width == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No field has a width"));
  for (self->line = 1; peek (step, &byte, error); self->line++, self->at_header = FALSE)
    {
      if (byte < 0 || self->n_left-- == 0)
        return TRUE;
      ladle_arena_reset (arena);
      if (!read_row (step, parsers, arena, values, error))
        {
          g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, self->line);

          g_prefix_error (error, _ ("“%s”, line %s: "), ladle_location_get_name (self->file),
                          number);
          break;
        }
      ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
      if (!self->at_header && !ladle_step_emit_values (step, values, error))
        break;
    }
  return FALSE;
}

const LadleDescriptor ladle_step_fixed_input = {
  .id = "FixedInput",
  .name = N_ ("Fixed file input"),
  .chinese_name = "固定宽度文件输入",
  .summary = N_ ("Cuts a file into rows and fields by widths in bytes."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
};
