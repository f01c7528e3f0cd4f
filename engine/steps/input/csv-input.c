#include <glib/gstdio.h>

#include "formats/csv.h"
#include "run/frame.h"
#include "steps/common/faults.h"
#include "steps/common/file-list.h"

#define TABLE "fields/field"

typedef struct
{
  LadleCsvDialect dialect;
  LadleSchema *columns; /* the file's own fields */
  GPtrArray *parsers;
  gint64 *lines;
  gint64 n_rows; /* in the current file */
} State;

static LadleTextSource *
open_source (const LadleNode *node, const LadleSettings *settings, const char *location,
             GCancellable *cancellable, GError **error)
{
  return ladle_text_source_open (location, ladle_settings_get_string (settings, "encoding"),
                                 g_str_equal (node->descriptor->id, "CsvInput")
                                     ? LADLE_COMPRESSION_NONE
                                     : LADLE_COMPRESSION_GZIP,
                                 cancellable, error);
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  const LadleSettings *expanded = context->settings;
  const char *location = ladle_settings_get_string (expanded, "filename");
  LadleCsvDialect dialect = { ladle_settings_get_string (expanded, "separator"),
                              ladle_settings_get_string (expanded, "enclosure") };
  g_autoptr (LadleSchema) fields = NULL;
  g_autoptr (LadleTextSource) source = NULL;

  if (location == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No file is named"));
  if ((source = open_source (context->node, expanded, location, context->cancellable, error))
      == NULL)
    return FALSE;
  fields = ladle_csv_guess (source, ladle_settings_get_boolean (expanded, "header"), &dialect,
                            context->cancellable, error);
  if (fields == NULL)
    return FALSE;

  if (dialect.separator != ladle_settings_get_string (expanded, "separator"))
    ladle_settings_set_string (settings, "separator", dialect.separator);
  g_ptr_array_set_size (ladle_settings_get_rows (settings, TABLE), 0);
  for (guint i = 0; i < fields->n_fields; i++)
    ladle_settings_set_field (ladle_settings_insert_row (settings, TABLE, -1), &fields->fields[i]);
  return TRUE;
}

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name") },
  LADLE_FORMAT_COLUMNS,
  { "trim_type", LADLE_OPTION_TRIM, N_ ("Trim") },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("File")),
  { "filename", LADLE_OPTION_FILE, N_ ("File name"), .flags = LADLE_OPTION_VARIABLES },
  { "separator", LADLE_OPTION_TEXT, N_ ("Separator"), N_ ("Write a tab as $[09]."),
    LADLE_OPTION_VARIABLES, "," },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Header row"), .initial = "Y" },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), .flags = LADLE_OPTION_VARIABLES },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"), .flags = LADLE_OPTION_REQUIRED, .columns = columns,
    .suggest = suggest_fields },
  LADLE_PAGE (N_ ("Options")),
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "\"" },
  { "lazy_conversion", LADLE_OPTION_BOOLEAN, N_ ("Lazy conversion"),
    N_ ("Text is converted only when a step needs its value."), .initial = "Y" },
  { "newline_possible", LADLE_OPTION_BOOLEAN,
    N_ ("Line breaks outside enclosures belong to the field") },
  { "parallel", LADLE_OPTION_BOOLEAN, N_ ("Each step copy reads its own part") },
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number") },
  { "filename_field", LADLE_OPTION_FIELD, N_ ("Take file names from the field") },
  { "include_filename", LADLE_OPTION_BOOLEAN, N_ ("Add the file name to each row"),
    .when = "filename_field" },
  LADLE_KEPT ("buffer_size", "50000"),
  { "add_filename_result", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result") },
  LADLE_KEPT ("format", "mixed"),
  { 0 },
};

static gboolean
includes_name (const LadleSettings *settings)
{
  return ladle_settings_get_boolean (settings, "include_filename")
         && ladle_settings_get_string (settings, "filename_field") != NULL;
}

static void
add_columns (const LadleSettings *settings, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABLE); i++)
    {
      LadleField field = ladle_settings_get_field (ladle_settings_get_row (settings, TABLE, i));

      if (field.type == LADLE_VALUE_NONE)
        field.type = LADLE_VALUE_STRING;
      field.format.encoding = g_intern_string (ladle_settings_get_string (settings, "encoding"));
      ladle_field_set_read_from_text (&field,
                                      ladle_settings_get_boolean (settings, "lazy_conversion"));
      ladle_schema_add (fields, field);
    }
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  add_columns (context->settings, fields);
  if (includes_name (context->settings))
    ladle_schema_add_named (fields, context->settings, "filename_field", LADLE_VALUE_STRING, -1);
  ladle_schema_add_named (fields, context->settings, "rownum_field", LADLE_VALUE_INTEGER, 10);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  if (g_hash_table_size (context->inputs) == 0
      && ladle_settings_get_raw (context->settings, "filename") == NULL)
    ladle_check_report (problems, LADLE_PROBLEM_ERROR, "filename", -1, "%s",
                        _ ("No file is named"));
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (!ladle_step_has_input (step) && ladle_settings_get_string (settings, "filename") == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No file is named"));

  self->dialect.separator = ladle_settings_get_string (settings, "separator");
  self->dialect.enclosure = ladle_settings_get_string (settings, "enclosure");
  self->dialect.breaks_in_fields = ladle_settings_get_boolean (settings, "newline_possible");
  /* Without a separator, a line is one field. No valid text holds this byte. */
  if (self->dialect.separator == NULL)
    self->dialect.separator = "\xff";
  self->lines = g_new (gint64, ladle_batch_get_full_rows ());
  self->columns = ladle_schema_new ();
  add_columns (settings, self->columns);
  self->parsers = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_converter_free);
  for (guint i = 0;
       !ladle_settings_get_boolean (settings, "lazy_conversion") && i < self->columns->n_fields;
       i++)
    g_ptr_array_add (self->parsers, ladle_converter_new_parser (&self->columns->fields[i]));
  return self->columns->n_fields > 0
         || ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No fields are listed"));
}

static void
locate_faults (State *self, LadleFaults *faults, const char *path)
{
  for (guint row = 0; faults->rows != NULL && row < faults->n_rows; row++)
    if (ladle_faults_has (faults, row))
      {
        g_autofree char *reason = (char *) faults->rows[row].description;
        g_autofree char *line = g_strdup_printf ("%" G_GINT64_FORMAT, self->lines[row]);

        faults->rows[row].description = g_strdup_printf (_ ("“%s”, line %s: %s"), path, line,
                                                         reason);
      }
}

static gboolean
emit_rows (LadleStep *step, const LadleBatch *texts, const char *location, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) batch = ladle_batch_extend (texts, ladle_step_get_output_fields (step));
  g_auto (LadleFaults) faults = { texts->n_rows };
  guint next = self->columns->n_fields;

  for (guint i = 0; i < self->parsers->len; i++)
    ladle_batch_set_column (batch, i,
                            ladle_faults_convert (&faults, texts->columns[i],
                                                  self->parsers->pdata[i],
                                                  self->columns->fields[i].name));
  if (includes_name (ladle_step_get_settings (step)))
    batch->columns[next++] = ladle_column_new_constant (ladle_value_string (location),
                                                        batch->n_rows);
  if (next < batch->schema->n_fields)
    {
      batch->columns[next] = ladle_column_new (batch->n_rows, NULL);
      for (guint row = 0; row < batch->n_rows; row++)
        batch->columns[next]->values[row] = ladle_value_integer (++self->n_rows);
    }
  locate_faults (self, &faults, location);
  ladle_step_count (step, LADLE_COUNTER_INPUT, batch->n_rows);
  return ladle_step_emit_sound (step, batch, batch, &faults, error);
}

static gboolean
warn_of_commas (LadleStep *step, const LadleBatch *texts, const char *path)
{
  State *self = ladle_step_get_state (step);

  for (guint row = 0; row < texts->n_rows && self->lines[row] <= LADLE_LINES_TO_INSPECT; row++)
    for (guint i = 0; i < self->columns->n_fields; i++)
      if (ladle_step_warn_of_comma (step, path, self->lines[row], &self->columns->fields[i],
                                    ladle_batch_get (texts, i, row)))
        return TRUE;
  return FALSE;
}

/* An @end of -1 is the whole file. */
static gboolean
read_file (LadleStep *step, const char *location, goffset start, goffset end, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  g_autoptr (LadleTextSource)
      source = open_source (ladle_step_get_node (step), settings, location, cancellable, error);
  LadleCsvDialect header_dialect = { self->dialect.separator, self->dialect.enclosure };
  gboolean at_header = start == 0 && ladle_settings_get_boolean (settings, "header");

  g_autofree char *path = ladle_location_to_path (location, NULL);
  gboolean has_warned = FALSE;
  gboolean has_comma = FALSE;

  if (source == NULL || (end >= 0 && !ladle_text_source_set_range (source, start, end, error)))
    return FALSE;
  if (path != NULL && ladle_settings_get_boolean (settings, "add_filename_result"))
    ladle_step_add_result_file (step, path, LADLE_FILE_GENERAL);
  for (self->n_rows = 0;; at_header = FALSE)
    {
      g_autoptr (LadleBatch) texts = NULL;

      if (!ladle_csv_read (source, at_header ? &header_dialect : &self->dialect, self->columns,
                           at_header ? 1 : ladle_batch_get_full_rows (), self->lines, &texts,
                           cancellable, error))
        return FALSE;
      if (source->odd_line > 0 && !has_warned)
        ladle_step_warn_of_width (step, source->path, source->odd_line, self->dialect.separator,
                                  source->odd_width, self->columns->n_fields);
      has_warned = source->odd_line > 0;
      if (texts == NULL)
        return TRUE;
      has_comma = has_comma || warn_of_commas (step, texts, source->path);
      if (at_header)
        ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
      else if (!emit_rows (step, texts, location, error))
        return FALSE;
    }
}

static gboolean
collect_locations (LadleStep *step, GPtrArray *locations, GError **error)
{
  LadleRow *row;
  LadleValue name;
  guint field;

  if (!ladle_step_has_input (step))
    g_ptr_array_add (locations, g_strdup (ladle_settings_get_string (ladle_step_get_settings (step),
                                                                     "filename")));
  while (ladle_input_next_row (ladle_step_get_input (step), &row, error))
    {
      if (row == NULL)
        return TRUE;
      if (!ladle_step_find_field (step, "filename_field", &field, error)
          || !ladle_row_get_as (row, field, LADLE_VALUE_STRING, &name, error))
        break;
      if (name.length == 0)
        return ladle_fail (error, LADLE_ERROR_FAILED, "%s", _ ("A row names no file"));
      g_ptr_array_add (locations, ladle_value_dup_string (name));
    }
  return FALSE;
}

/* The files count as one run of bytes, which the copies divide evenly. */
static gboolean
read_own_part (LadleStep *step, const GPtrArray *locations, GError **error)
{
  g_autofree goffset *sizes = g_new0 (goffset, locations->len + 1);
  guint n_copies = ladle_step_get_n_copies (step);
  goffset total = 0;
  goffset start;
  goffset end;

  for (guint i = 0; i < locations->len; i++)
    {
      g_autofree char *path = ladle_location_to_path (locations->pdata[i], error);
      GStatBuf status;

      if (path == NULL)
        return FALSE;
      if (g_stat (path, &status) != 0)
        return ladle_fail (error, LADLE_ERROR_FAILED, _ ("Cannot read “%s”: %s"), path,
                           g_strerror (errno));
      total += sizes[i] = status.st_size;
    }
  start = (total + n_copies / 2) / n_copies * ladle_step_get_copy (step);
  end = ladle_step_get_copy (step) + 1 < n_copies ? start + (total + n_copies / 2) / n_copies
                                                  : total;

  for (guint i = 0; i < locations->len; start -= sizes[i], end -= sizes[i], i++)
    if (MAX (start, 0) < MIN (end, sizes[i])
        && !read_file (step, locations->pdata[i], MAX (start, 0), MIN (end, sizes[i]), error))
      return FALSE;
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  g_autoptr (GPtrArray) locations = g_ptr_array_new_with_free_func (g_free);

  if (!collect_locations (step, locations, error))
    return FALSE;
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "parallel")
      && ladle_step_get_n_copies (step) > 1)
    return read_own_part (step, locations, error);
  for (guint i = 0; i < locations->len; i++)
    if (!read_file (step, locations->pdata[i], 0, -1, error))
      return FALSE;
  return TRUE;
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->columns, ladle_schema_unref);
  g_clear_pointer (&self->parsers, g_ptr_array_unref);
  g_free (self->lines);
}

/* clang-format off */
#define WORK \
  .category = LADLE_CATEGORY_INPUT, .flags = LADLE_STEP_REJECTS | LADLE_STEP_REJECTS_OUTPUT, \
  .options = options, .derive_fields = derive_fields, .check = check, \
  .state_size = sizeof (State), .init = init, .run = run, .clear = clear, \
  .error_code = "CSVINPUT001"
/* clang-format on */

const LadleDescriptor ladle_step_csv_input = {
  .id = "CsvInput",
  .name = N_ ("CSV file input"),
  .chinese_name = "CSV文件输入",
  .summary = N_ ("Reads rows from a delimited text file."),
  WORK,
};

const LadleDescriptor ladle_step_gzip_csv_input = {
  .id = "ParallelGzipCsvInput",
  .name = N_ ("GZIP CSV input"),
  .chinese_name = "GZIP CSV input",
  .summary = N_ ("Reads rows from a delimited text file that is packed with gzip."),
  WORK,
};
