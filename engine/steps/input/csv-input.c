
#include "formats/text/csv-guess.h"
#include "kit/files/file-list.h"
#include "kit/rows/row-faults.h"
#include "run/frame.h"
#include "steps/input/header-check.h"
#include "value/text.h"

#define TABLE "fields/field"
/* The header is searched for the fields' names this far past the last field. */
#define SPARE_COLUMNS 256
/* Lazy text is searched for lost fractions only in so many lines, to keep it cheap. */
#define LINES_TO_INSPECT 1000
#define MOST_FIELDS 20000
#define DOS_END_OF_FILE "\x1a"

typedef struct
{
  LadleCsvDialect dialect;
  LadleSchema *columns; /* the file's own fields */
  GPtrArray *parsers;
  gboolean is_lazy;
  const LadleLocation *file; /* the current one */
  gint64 *lines;
  gint64 n_rows; /* in the current file */
} State;

static LadleTextSource *
open_source (const LadleNode *node, const LadleSettings *settings, const char *file_name,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_location_new_as_written (file_name, error);
  gboolean is_plain = g_str_equal (node->descriptor->id, "CsvInput");

  if (file == NULL)
    return NULL;
  return ladle_text_source_open (file, ladle_settings_get_string (settings, "encoding"),
                                 is_plain ? LADLE_COMPRESSION_NONE : LADLE_COMPRESSION_GZIP,
                                 cancellable, error);
}

static LadleTextSource *
open_named (const LadleFieldsContext *context, GError **error)
{
  const char *file_name = ladle_settings_get_string (context->settings, "filename");

  if (file_name != NULL)
    return open_source (context->node, context->settings, file_name, context->cancellable, error);
  g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No file is named"));
  return NULL;
}

/* Reads the file again if a late row is wider than @width. */
static LadleSchema *
guess_fields (const LadleFieldsContext *context, const LadleCsvDialect *dialect, guint width,
              GError **error)
{
  while (width <= MOST_FIELDS)
    {
      g_autoptr (LadleTextSource) source = open_named (context, error);
      g_autoptr (LadleSchema) fields = NULL;

      if (source == NULL)
        return NULL;
      fields = ladle_csv_guess_fields (source, dialect,
                                       ladle_settings_get_boolean (context->settings, "header"),
                                       width, context->cancellable, error);
      if (fields == NULL || source->most_width <= width)
        return g_steal_pointer (&fields);
      width = source->most_width;
    }
  g_set_error (error, LADLE_ERROR, LADLE_ERROR_LIMIT, _ ("A row has more than %d fields"),
               MOST_FIELDS);
  return NULL;
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  const char *separator = ladle_settings_get_string (context->settings, "separator");
  LadleCsvDialect dialect = {
    .separator = separator,
    .enclosure = ladle_settings_get_string (context->settings, "enclosure"),
    .breaks_in_fields = ladle_settings_get_boolean (context->settings, "newline_possible"),
  };
  g_autoptr (LadleTextSource) source = open_named (context, error);
  g_autoptr (LadleSchema) fields = NULL;
  LadleCsvLayout layout;

  if (source == NULL
      || !ladle_csv_guess_layout (source, &dialect, &layout, context->cancellable, error))
    return FALSE;
  if (layout.n_title_rows > 0 && ladle_settings_get_boolean (context->settings, "header"))
    return ladle_fail (error, LADLE_ERROR_SETTINGS,
                       _ ("“%s” has a title above its header, which is in line %d. This step "
                          "cannot skip a title, so use Text file input"),
                       ladle_location_get_name (source->file), (int) layout.header_line);
  dialect.separator = layout.separator;
  if ((fields = guess_fields (context, &dialect, layout.width, error)) == NULL)
    return FALSE;

  if (g_strcmp0 (layout.separator, separator) != 0)
    ladle_settings_set_string (settings, "separator", layout.separator);
  g_ptr_array_set_size (ladle_settings_get_rows (settings, TABLE), 0);
  for (guint i = 0; i < fields->n_fields; i++)
    ladle_settings_set_field (ladle_settings_insert_row (settings, TABLE, -1), &fields->fields[i]);
  return TRUE;
}

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  LADLE_FORMAT_COLUMNS,
  LADLE_TRIM_COLUMN ("trim_type"),
  { 0 },
};

static const LadleOption options[] = {
  { "filename", LADLE_OPTION_FILE, N_ ("File name"),
    N_ ("One file. For a folder or a wildcard, use Text file input."),
    .flags = LADLE_OPTION_VARIABLES },
  { "separator", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = "," },
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), LADLE_HELP_ENCLOSURE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "\"" },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), LADLE_HELP_ENCODING,
    .flags = LADLE_OPTION_VARIABLES },
  { "header", LADLE_OPTION_BOOLEAN, N_ ("Header row"), LADLE_HELP_HEADER,
    .flags = LADLE_OPTION_BESIDE, .initial = "Y" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("One for each column of the file, from the left. Further columns are dropped."),
    .flags = LADLE_OPTION_REQUIRED, .columns = columns, .suggest = suggest_fields },
  { "lazy_conversion", LADLE_OPTION_BOOLEAN, N_ ("Lazy conversion"),
    N_ ("Text is converted only when a step needs its value, so bad text fails there."),
    .initial = "Y" },
  { "newline_possible", LADLE_OPTION_BOOLEAN,
    N_ ("Line breaks outside enclosures belong to the field"),
    N_ ("Only for files that do not quote such values. The last field cannot have one."),
    .flags = LADLE_OPTION_RARE },
  { "filename_field", LADLE_OPTION_FIELD, N_ ("Take file names from the field"),
    N_ ("With a hop into the step, it reads the file that each row names."),
    .flags = LADLE_OPTION_RARE },
  { "include_filename", LADLE_OPTION_BOOLEAN, N_ ("Add the file name to each row"),
    N_ ("It comes last, under the name of that field."), .flags = LADLE_OPTION_RARE,
    .when = "filename_field" },
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"),
    N_ ("Names an Integer that counts from 1 in each file. Empty adds none."),
    .flags = LADLE_OPTION_RARE },
  { "parallel", LADLE_OPTION_BOOLEAN, N_ ("Each step copy reads its own part"),
    N_ ("Otherwise each copy of the step reads the whole file."), .flags = LADLE_OPTION_RARE },
  { "add_filename_result", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"),
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE },
  LADLE_KEPT ("buffer_size", "50000"),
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

static void
warn_of_value (gpointer step, const char *message)
{
  ladle_step_warn_of_value (step, ((State *) ladle_step_get_state (step))->file, 0, message);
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
  self->is_lazy = ladle_settings_get_boolean (settings, "lazy_conversion");
  self->dialect.has_blank_rows = self->columns->n_fields == 1;
  for (guint i = 0; i < self->columns->n_fields; i++)
    g_ptr_array_add (self->parsers, ladle_converter_watch_file (
                                        ladle_converter_new_parser (&self->columns->fields[i]),
                                        warn_of_value, step));
  return self->columns->n_fields > 0
         || ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No fields are listed"));
}

static void
locate_faults (State *self, LadleFaults *faults, const char *file_name)
{
  for (guint row = 0; faults->rows != NULL && row < faults->n_rows; row++)
    if (ladle_faults_has (faults, row))
      {
        g_autofree char *reason = (char *) faults->rows[row].description;
        g_autofree char *line = g_strdup_printf ("%" G_GINT64_FORMAT, self->lines[row]);

        faults->rows[row].description = g_strdup_printf (_ ("“%s”, line %s: %s"), file_name, line,
                                                         reason);
      }
}

static char
get_grouping_sign (const LadleField *field)
{
  const char *mask = field->format.mask;
  const char *sign = field->format.grouping != NULL ? field->format.grouping : ",";

  if (!ladle_value_type_is_numeric (field->type) || (mask != NULL && strchr (mask, ',') == NULL)
      || g_strcmp0 (sign, field->format.decimal) == 0)
    return '\0';
  return *sign;
}

/* Lazy text is converted far from its line, so what would be misread is looked for here. Text that
 * fits no mask is left to fail where it is needed. */
static void
inspect_lazy_column (State *self, const LadleBatch *texts, guint index, gboolean is_enclosed,
                     LadleFaults *faults)
{
  const LadleField *field = &self->columns->fields[index];
  char sign = get_grouping_sign (field);
  gboolean may_have_sign = sign != '\0'
                           && (is_enclosed || self->dialect.separator[0] != sign
                               || self->dialect.separator[1] != '\0');
  g_autoptr (LadleArena) arena = NULL;

  if (!may_have_sign && (field->type != LADLE_VALUE_INTEGER || self->lines[0] > LINES_TO_INSPECT))
    return;
  arena = ladle_arena_new ();
  for (guint row = 0; row < texts->n_rows; row++)
    {
      LadleValue text = texts->columns[index]->values[row];
      gboolean is_suspect = field->type == LADLE_VALUE_INTEGER
                            && self->lines[row] <= LINES_TO_INSPECT;
      g_autoptr (GError) error = NULL;
      LadleValue value;

      for (guint i = 0; may_have_sign && i < text.length; i++)
        is_suspect |= text.bytes[i] == sign;
      if (is_suspect
          && !ladle_converter_convert (self->parsers->pdata[index], text, arena, &value, &error)
          && ladle_value_convert (field, text, field->type, arena, &value, NULL))
        ladle_faults_add (faults, row, field->name, error->message);
    }
}

static gboolean
emit_rows (LadleStep *step, const LadleBatch *texts, gboolean is_enclosed, const char *file_name,
           GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) batch = ladle_batch_extend (texts, ladle_step_get_output_fields (step));
  g_auto (LadleFaults) faults = { texts->n_rows };
  guint next = self->columns->n_fields;

  for (guint i = 0; i < self->parsers->len; i++)
    if (self->is_lazy)
      inspect_lazy_column (self, texts, i, is_enclosed, &faults);
    else
      ladle_batch_set_column (batch, i,
                              ladle_faults_convert (&faults, texts->columns[i],
                                                    self->parsers->pdata[i],
                                                    self->columns->fields[i].name));
  if (includes_name (ladle_step_get_settings (step)))
    batch->columns[next++] = ladle_column_new_constant (ladle_value_string (file_name),
                                                        batch->n_rows);
  if (next < batch->schema->n_fields)
    {
      batch->columns[next] = ladle_column_new (batch->n_rows, NULL);
      for (guint row = 0; row < batch->n_rows; row++)
        batch->columns[next]->values[row] = ladle_value_integer (++self->n_rows);
    }
  locate_faults (self, &faults, file_name);
  ladle_step_count (step, LADLE_COUNTER_INPUT, batch->n_rows);
  return ladle_step_emit_sound (step, batch, batch, &faults, error);
}

/* Programs for DOS end a file with a mark. It makes a last row, as in Kettle, but no error. */
static void
drop_end_mark (State *self, const LadleTextSource *source, LadleBatch *texts)
{
  LadleValue *last = &texts->columns[0]->values[texts->n_rows - 1];

  if (source->at_end && source->next == source->end
      && self->columns->fields[0].type != LADLE_VALUE_STRING
      && ladle_text_equal (*last, ladle_value_string (DOS_END_OF_FILE)))
    *last = LADLE_NULL;
}

/* Reads one row with more columns than the step has. @row is NULL at the end. */
static gboolean
read_wide_row (LadleStep *step, LadleTextSource *source, const LadleCsvDialect *dialect,
               LadleBatch **row, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleSchema) wide = ladle_schema_new ();

  for (guint i = 0; i < self->columns->n_fields + SPARE_COLUMNS; i++)
    ladle_schema_add (wide, ladle_field_make (NULL, LADLE_VALUE_STRING));
  if (!ladle_csv_read (source, dialect, wide, 1, self->lines, row,
                       ladle_step_get_cancellable (step), error))
    return FALSE;
  if (source->odd_width >= self->columns->n_fields)
    source->odd_line = 0;
  return TRUE;
}

/* The first row decides whether the header or the step is wrong. If it is the header, the row goes
 * on like any other. */
static gboolean
judge_header (LadleStep *step, LadleTextSource *source, const LadleHeader *header,
              const char *file_name, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree char *line = g_strdup_printf ("%" G_GINT64_FORMAT, self->lines[0]);
  g_autofree LadleValue *values = g_new0 (LadleValue, self->columns->n_fields + SPARE_COLUMNS);
  g_autoptr (LadleBatch) texts = ladle_batch_new (self->columns, 1);
  g_autoptr (LadleBatch) row = NULL;

  /* With breaks in its fields, only the step's own width tells where a row ends. */
  if (!self->dialect.breaks_in_fields)
    {
      if (!read_wide_row (step, source, &self->dialect, &row, error))
        return FALSE;
      if (row == NULL)
        return TRUE;
      ladle_batch_get_row (row, 0, values);
    }
  if (!ladle_header_check (header, values, self->columns->n_fields + SPARE_COLUMNS, error))
    {
      g_prefix_error (error, _ ("“%s”, line %s: "), ladle_location_get_name (source->file), line);
      return FALSE;
    }
  for (guint i = 0; row != NULL && i < self->columns->n_fields; i++)
    texts->columns[i] = ladle_column_ref (row->columns[i]);
  return emit_rows (step, texts, source->has_enclosures, file_name, error);
}

static gboolean
read_header (LadleStep *step, LadleTextSource *source, const char *file_name, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleCsvDialect dialect = { .separator = self->dialect.separator,
                                    .enclosure = self->dialect.enclosure };
  g_autofree LadleValue *names = NULL;
  g_autoptr (LadleHeader) header = NULL;
  g_autoptr (LadleBatch) row = NULL;

  if (!read_wide_row (step, source, &dialect, &row, error))
    return FALSE;
  if (row == NULL)
    return TRUE;
  ladle_step_count (step, LADLE_COUNTER_INPUT, 1);
  names = g_new (LadleValue, row->schema->n_fields);
  ladle_batch_get_row (row, 0, names);
  header = ladle_header_new (self->columns->fields, self->columns->n_fields, names,
                             row->schema->n_fields);
  return !ladle_header_has_other_order (header)
         || judge_header (step, source, header, file_name, error);
}

/* An @end of -1 is the whole file. */
static gboolean
read_file (LadleStep *step, const char *file_name, goffset start, goffset end, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  g_autoptr (LadleTextSource)
      source = open_source (ladle_step_get_node (step), settings, file_name, cancellable, error);

  gboolean has_warned = FALSE;

  if (source == NULL || (end >= 0 && !ladle_text_source_set_range (source, start, end, error)))
    return FALSE;
  if (ladle_settings_get_boolean (settings, "add_filename_result"))
    ladle_step_add_result_file (step, source->file, LADLE_FILE_GENERAL);
  self->file = source->file;
  self->n_rows = 0;
  if (start == 0 && ladle_settings_get_boolean (settings, "header")
      && !read_header (step, source, file_name, error))
    return FALSE;
  for (;;)
    {
      g_autoptr (LadleBatch) texts = NULL;

      if (!ladle_csv_read (source, &self->dialect, self->columns, ladle_batch_get_full_rows (),
                           self->lines, &texts, cancellable, error))
        return FALSE;
      if (source->odd_line > 0 && !has_warned)
        ladle_step_warn_of_width (step, source->file, source->odd_line, self->dialect.separator,
                                  source->odd_width, self->columns->n_fields);
      has_warned = source->odd_line > 0;
      if (texts == NULL)
        return TRUE;
      drop_end_mark (self, source, texts);
      if (!emit_rows (step, texts, source->has_enclosures, file_name, error))
        return FALSE;
    }
}

static gboolean
collect_names (LadleStep *step, GPtrArray *names, GError **error)
{
  LadleRow *row;
  LadleValue name;
  guint field;

  if (!ladle_step_has_input (step))
    g_ptr_array_add (
        names, g_strdup (ladle_settings_get_string (ladle_step_get_settings (step), "filename")));
  while (ladle_input_next_row (ladle_step_get_input (step), &row, error))
    {
      if (row == NULL)
        return TRUE;
      if (!ladle_step_find_field (step, "filename_field", &field, error)
          || !ladle_row_get_as (row, field, LADLE_VALUE_STRING, &name, error))
        break;
      if (name.length == 0)
        return ladle_fail (error, LADLE_ERROR_FAILED, "%s", _ ("A row names no file"));
      g_ptr_array_add (names, ladle_value_dup_string (name));
    }
  return FALSE;
}

/* The files count as one run of bytes, which the copies divide evenly. */
static gboolean
read_own_part (LadleStep *step, const GPtrArray *names, GError **error)
{
  g_autofree goffset *sizes = g_new0 (goffset, names->len + 1);
  guint n_copies = ladle_step_get_n_copies (step);
  goffset total = 0;
  goffset start;
  goffset end;

  for (guint i = 0; i < names->len; i++)
    {
      g_autoptr (LadleLocation) file = ladle_location_new_as_written (names->pdata[i], error);
      LadleFileInfo info;

      if (file == NULL || !ladle_location_inspect (file, &info, error))
        return FALSE;
      total += sizes[i] = info.size;
    }
  start = (total + n_copies / 2) / n_copies * ladle_step_get_copy (step);
  end = ladle_step_get_copy (step) + 1 < n_copies ? start + (total + n_copies / 2) / n_copies
                                                  : total;

  for (guint i = 0; i < names->len; start -= sizes[i], end -= sizes[i], i++)
    if (MAX (start, 0) < MIN (end, sizes[i])
        && !read_file (step, names->pdata[i], MAX (start, 0), MIN (end, sizes[i]), error))
      return FALSE;
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  if (!collect_names (step, names, error))
    return FALSE;
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "parallel")
      && ladle_step_get_n_copies (step) > 1)
    return read_own_part (step, names, error);
  for (guint i = 0; i < names->len; i++)
    if (!read_file (step, names->pdata[i], 0, -1, error))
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
