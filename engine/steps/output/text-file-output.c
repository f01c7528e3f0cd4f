#include "base/context.h"
#include "formats/text/text-sink.h"
#include "kit/files/file-claims.h"
#include "kit/files/file-name.h"
#include "kit/files/line-format.h"
#include "kit/options.h"
#include "run/frame.h"
#include "steps/output/endless-text.h"
#include "value/encoding.h"
#include "value/text.h"

/* With names from a field, the others are closed, and opened again if rows come for them. */
#define MOST_OPEN_FILES 200

typedef struct
{
  LadleLineFormat *format;
  const char *line_end;
  gint64 split_every;
  guint n_splits;
  gint64 n_lines;
  gint64 start_time;
  gboolean has_rows;

  guint name_field;
  LadleConverter *namer; /* NULL unless names come from a field */
  GString *last_name;
  GHashTable *sinks; /* by name. A closed file stays, with NULL */
  guint n_open;
  LadleTextSink *sink; /* the one written to last */
} State;

static const LadleChoice formats[] = {
  { "DOS", N_ ("CR LF (Windows)"), .data = "\r\n", .is_fallback = TRUE },
  { "UNIX", N_ ("LF (Unix)"), .data = "\n" },
  { "CR", N_ ("CR"), .data = "\r" },
  { "None", N_ ("None"), .data = "" },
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

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("File")),
  { "file/name", LADLE_OPTION_OUTPUT_FILE, N_ ("File name"), LADLE_HELP_STEM,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .initial = "file",
    .when = "!fileNameInField" },
  { "file/extention", LADLE_OPTION_TEXT, N_ ("Extension"), LADLE_HELP_EXTENSION,
    .flags = LADLE_OPTION_VARIABLES, .initial = "txt" },
  { "separator", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = ";" },
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), LADLE_HELP_ENCLOSURE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "\"" },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), LADLE_HELP_ENCODING },
  { "format", LADLE_OPTION_CHOICE, N_ ("Line ends"),
    N_ ("What follows each row. With None, all rows are on one line."),
    .flags = LADLE_OPTION_BESIDE, .initial = "DOS", .missing = "UNIX", .choices = formats },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Header row"),
    N_ ("The fields’ names are written with the first row, so no rows give no header."),
    .initial = "Y" },
  { "file/append", LADLE_OPTION_BOOLEAN, N_ ("Append to the file"), LADLE_HELP_APPEND,
    .flags = LADLE_OPTION_BESIDE },
  { "file/add_date", LADLE_OPTION_BOOLEAN, N_ ("Add the date to the name"), LADLE_HELP_ADD_DATE,
    .when = "!file/SpecifyFormat" },
  { "file/add_time", LADLE_OPTION_BOOLEAN, N_ ("Add the time to the name"), LADLE_HELP_ADD_TIME,
    .flags = LADLE_OPTION_BESIDE, .when = "!file/SpecifyFormat" },
  LADLE_FILE_DATE_MASK_OPTIONS,
  { "fileNameInField", LADLE_OPTION_BOOLEAN, N_ ("Take the file name from a field"),
    N_ ("Each row goes into the file that it names."), .flags = LADLE_OPTION_RARE },
  { "fileNameField", LADLE_OPTION_FIELD, N_ ("Field with the file name"), LADLE_HELP_STEM,
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE, .when = "fileNameInField" },
  { "file/do_not_open_new_file_init", LADLE_OPTION_BOOLEAN, N_ ("Create no file until a row comes"),
    N_ ("Otherwise no rows give an empty file, and a file to append to gets no header."),
    .flags = LADLE_OPTION_RARE },
  { "create_parent_folder", LADLE_OPTION_BOOLEAN, N_ ("Create the folder"),
    LADLE_HELP_CREATE_FOLDER, .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  { "compression", LADLE_OPTION_CHOICE, N_ ("Compression"),
    N_ ("GZip adds .gz to the name, and Zip ends it in .zip."), .flags = LADLE_OPTION_RARE,
    .initial = "None", .choices = compressions },
  { "file/splitevery", LADLE_OPTION_INTEGER, N_ ("Split every so many lines"),
    N_ ("Starts a new, numbered file. The header counts as a line. Empty is one file."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  LADLE_FILE_COPY_OPTION,
  { "file/haspartno", LADLE_OPTION_BOOLEAN, N_ ("Add the partition to the name"),
    N_ ("For a step that is partitioned. Any other gets _null in the name."),
    .flags = LADLE_OPTION_RARE },
  { "file/add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"),
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They are written in this order. With none listed, all are."),
    .columns = ladle_line_format_columns, .suggest = ladle_suggest_line_fields },
  LADLE_LINE_FORMAT_OPTIONS,
  { "footer", LADLE_OPTION_BOOLEAN, N_ ("Footer row"),
    N_ ("Writes the fields’ names again after the last row."), .flags = LADLE_OPTION_RARE },
  { "endedLine", LADLE_OPTION_TEXT, N_ ("Last line of the file"),
    N_ ("Text to write after all rows. It gets no line end."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "file/servlet_output", LADLE_OPTION_BOOLEAN,
    .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_UNSUPPORTED },
  { "file/is_command", LADLE_OPTION_BOOLEAN,
    .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_OMITTED },
  { "file/zipped", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_line_format_derive (context->settings, fields);
}

static void
check (const LadleFieldsContext *context, LadleCheck *report)
{
  ladle_check_file_extension (context, report);
  ladle_check_endless_text (context, report);
}

static LadleCompression
get_compression (const LadleSettings *settings)
{
  return ladle_settings_get_raw (settings, "compression") == NULL
                 && ladle_settings_get_boolean (settings, "file/zipped")
             ? LADLE_COMPRESSION_ZIP
             : ladle_settings_get_choice (settings, "compression");
}

/* The file on the disk, where @plain is what it would be unpacked. A zip file has no other
 * extension, since its member has that. */
static LadleLocation *
locate_packed (const LadleLocation *stem, const LadleLocation *plain, LadleCompression compression)
{
  if (compression == LADLE_COMPRESSION_ZIP)
    return ladle_location_dup_with_suffix (stem, ".zip");
  if (compression == LADLE_COMPRESSION_GZIP)
    return ladle_location_dup_with_suffix (plain, ".gz");
  return ladle_location_ref (plain);
}

static gboolean
close_files (State *self, GError **error)
{
  GHashTableIter iter;
  gpointer sink;
  gboolean ok = TRUE;

  g_hash_table_iter_init (&iter, self->sinks);
  while (g_hash_table_iter_next (&iter, NULL, &sink))
    {
      if (sink != NULL)
        ok &= ladle_text_sink_close (sink, ok ? error : NULL);
      g_hash_table_iter_replace (&iter, NULL);
    }
  self->sink = NULL;
  self->n_open = 0;
  return ok;
}

static void
count_line (LadleStep *step)
{
  ((State *) ladle_step_get_state (step))->n_lines++;
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, 1);
}

static void
write_header (LadleStep *step)
{
  State *self = ladle_step_get_state (step);

  ladle_line_format_write_header (self->format, ladle_text_sink_get_buffer (self->sink));
  g_string_append (ladle_text_sink_get_buffer (self->sink), self->line_end);
  count_line (step);
}

static gboolean
starts_appended_file (const LadleLocation *file)
{
  return !ladle_context_get ()->properties.appends_no_header && !ladle_location_exists (file);
}

/* Makes the file for @base the current one, and with @for_rows gives a new one its header. */
static gboolean
open_file (LadleStep *step, const char *base, gboolean for_rows, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  int split = self->split_every > 0 ? (int) self->n_splits : -1;
  LadleTextSinkOptions how = { .encoding = ladle_settings_get_string (settings, "encoding"),
                               .compression = get_compression (settings),
                               .create_folder = ladle_settings_get_boolean (
                                   settings, "create_parent_folder") };
  g_autoptr (LadleLocation)
      stem = ladle_step_locate_stem (step, base, self->start_time, split, error);
  g_autoptr (LadleLocation) plain = NULL;

  g_autoptr (LadleLocation) file = NULL;
  gboolean is_known;
  gboolean has_header;

  if (stem == NULL)
    return FALSE;
  plain = ladle_step_add_extension (step, stem);
  file = locate_packed (stem, plain, how.compression);
  how.zip_entry = ladle_location_get_base_name (plain);
  is_known = g_hash_table_lookup_extended (self->sinks, ladle_location_get_name (file), NULL,
                                           (gpointer *) &self->sink);
  if (self->sink != NULL && is_known)
    return TRUE;

  how.append = is_known || ladle_settings_get_boolean (settings, "file/append");
  has_header = for_rows && ladle_settings_get_boolean (settings, "header")
               && (!how.append || starts_appended_file (file));
  if (self->n_open == MOST_OPEN_FILES && how.compression != LADLE_COMPRESSION_ZIP
      && !close_files (self, error))
    return FALSE;
  if ((self->sink = ladle_step_open_shared_file (step, file, &how, error)) == NULL)
    return FALSE;
  self->n_open++;
  if (ladle_settings_get_boolean (settings, "file/add_to_result_filenames"))
    ladle_step_add_result_file (step, file, LADLE_FILE_GENERAL);
  g_hash_table_insert (self->sinks, g_strdup (ladle_location_get_name (file)), self->sink);
  if (has_header)
    write_header (step);
  return TRUE;
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  self->line_end = ladle_settings_find_choice (settings, "format")->data;
  self->split_every = ladle_settings_get_integer (settings, "file/splitevery", 0);
  self->start_time = g_get_real_time () / 1000;
  self->last_name = g_string_new (NULL);
  self->sinks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return ladle_settings_get_boolean (settings, "file/do_not_open_new_file_init")
         || ladle_settings_get_boolean (settings, "fileNameInField")
         || open_file (step, ladle_settings_get_string (settings, "file/name"), FALSE, error);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "fileNameInField"))
    {
      if (!ladle_step_find_field (step, "fileNameField", &self->name_field, error))
        return FALSE;
      self->namer = ladle_converter_new (
          &ladle_step_get_input_fields (step)->fields[self->name_field], LADLE_VALUE_STRING);
    }
  self->format = ladle_line_format_new (
      ladle_step_get_settings (step), ladle_step_get_input_fields (step),
      ladle_encoding_is_utf8 (ladle_encoding_or_default (
          ladle_settings_get_string (ladle_step_get_settings (step), "encoding"))),
      error);
  return self->format != NULL;
}

static gboolean
choose_named_file (LadleStep *step, LadleValue name, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (self->sink != NULL
      && ladle_text_equal (name, ladle_value_text (self->last_name->str, self->last_name->len)))
    return TRUE;
  ladle_text_append (g_string_truncate (self->last_name, 0), name);
  return open_file (step, self->last_name->str, TRUE, error);
}

static gboolean
start_first_file (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (self->sink == NULL)
    return open_file (step, ladle_settings_get_string (settings, "file/name"), TRUE, error);
  if (ladle_settings_get_boolean (settings, "header")
      && !ladle_settings_get_boolean (settings, "file/append"))
    write_header (step);
  return TRUE;
}

static gboolean
split_if_full (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean has_footer = ladle_settings_get_boolean (ladle_step_get_settings (step), "footer");

  if (self->n_lines == 0 || (self->n_lines + has_footer) % self->split_every != 0)
    return TRUE;
  if (has_footer)
    write_header (step);
  self->n_splits++;
  if (!close_files (self, error))
    return FALSE;
  g_hash_table_remove_all (self->sinks);
  return open_file (step, ladle_settings_get_string (ladle_step_get_settings (step), "file/name"),
                    TRUE, error);
}

static gboolean
for_each_file (LadleStep *step, gboolean (*func) (LadleTextSink *, GCancellable *, GError **),
               GError **error)
{
  State *self = ladle_step_get_state (step);
  GHashTableIter iter;
  gpointer sink;

  g_hash_table_iter_init (&iter, self->sinks);
  while (g_hash_table_iter_next (&iter, NULL, &sink))
    if (sink != NULL && !func (sink, ladle_step_get_cancellable (step), error))
      return FALSE;
  return TRUE;
}

static gboolean
is_written (LadleStep *step, const char *field)
{
  const LadleSettings *settings = ladle_step_get_settings (step);

  return ladle_settings_get_n_rows (settings, "fields/field") == 0
         || ladle_settings_lists (settings, "fields/field", "name", field);
}

static gboolean
encode_row (LadleStep *step, const LadleBatch *batch, guint row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gunichar lacking;

  if (G_LIKELY (ladle_text_sink_encode (self->sink, &lacking, error)))
    return TRUE;
  ladle_step_blame_row (step, row);
  for (guint i = 0; i < batch->schema->n_fields; i++)
    {
      LadleValue value = ladle_batch_get (batch, i, row);

      if (value.type == LADLE_VALUE_STRING && value.length > 0
          && g_utf8_strchr (value.bytes, value.length, lacking) != NULL
          && is_written (step, batch->schema->fields[i].name))
        {
          g_prefix_error (error, _ ("Field “%s”: "), batch->schema->fields[i].name);
          break;
        }
    }
  return FALSE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_auto (LadleFaults) faults = { batch->n_rows };
  g_autoptr (LadleColumn) names = self->namer != NULL ? ladle_faults_convert (
                                      &faults, batch->columns[self->name_field], self->namer, NULL)
                                                      : NULL;

  ladle_line_format_load (self->format, batch, &faults);
  if (names == NULL && !self->has_rows && !start_first_file (step, error))
    return FALSE;
  self->has_rows = TRUE;

  for (guint row = 0; row < batch->n_rows && !ladle_faults_has (&faults, row); row++)
    {
      GString *out;

      if (names != NULL ? !choose_named_file (step, names->values[row], error)
                        : self->split_every > 0 && !split_if_full (step, error))
        {
          ladle_step_blame_row (step, row);
          return FALSE;
        }
      out = ladle_text_sink_get_buffer (self->sink);
      ladle_line_format_write_row (self->format, row, out);
      for (const char *c = self->line_end; *c != '\0'; c++)
        g_string_append_c (out, *c);
      if (!encode_row (step, batch, row, error))
        return FALSE;
      count_line (step);
    }
  return for_each_file (step, ladle_text_sink_flush, error)
         && ladle_step_emit_sound (step, batch, batch, &faults, error);
}

static gboolean
store (LadleStep *step, GError **error)
{
  return for_each_file (step, ladle_text_sink_sync, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleValue last_line = ladle_value_string (ladle_settings_get_string (settings, "endedLine"));

  if (self->has_rows && ladle_settings_get_boolean (settings, "footer"))
    write_header (step);
  if (self->sink == NULL && last_line.length > 0 && self->namer == NULL
      && !open_file (step, ladle_settings_get_string (settings, "file/name"), FALSE, error))
    return FALSE;
  if (self->sink != NULL && !ladle_text_is_empty (ladle_text_trim (last_line, LADLE_TRIM_BOTH)))
    {
      ladle_text_append (ladle_text_sink_get_buffer (self->sink), last_line);
      count_line (step);
    }
  return close_files (self, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  if (self->sinks == NULL)
    return;
  close_files (self, NULL);
  g_hash_table_unref (self->sinks);
  g_string_free (self->last_name, TRUE);
  g_clear_pointer (&self->namer, ladle_converter_free);
  g_clear_pointer (&self->format, ladle_line_format_free);
}

const LadleDescriptor ladle_step_text_file_output = {
  .id = "TextFileOutput",
  .name = N_ ("Text file output"),
  .chinese_name = "文本文件输出",
  .summary = N_ ("Writes rows to a delimited text file."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_batch = process_batch,
  .store = store,
  .finish = finish,
  .clear = clear,
};
