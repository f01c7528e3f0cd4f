#include "db/sql/sql-text.h"
#include "db/sql/table-design.h"
#include "formats/text/text-sink.h"
#include "kit/databases/session.h"
#include "kit/files/file-claims.h"
#include "kit/files/file-name.h"
#include "run/frame.h"
#include "value/text.h"

#define BIGINT_DIGITS 18

typedef struct
{
  LadleDatabase *database; /* not connected: it only quotes */
  const char *table;
  GString *start; /* of each statement */
  GString *statement;
  LadleConverter **writers;
  LadleTextSink *sink;
  gint64 start_time;
  gint64 split_every;
  gint64 n_rows;
  int n_files;
} State;

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Table")),
  LADLE_CONNECTION_OPTION,
  LADLE_TABLE_OPTIONS ("schema", "table"),
  { "create", LADLE_OPTION_BOOLEAN, N_ ("Start with CREATE TABLE") },
  { "truncate", LADLE_OPTION_BOOLEAN, N_ ("Start with a statement that empties the table") },
  { "startnewline", LADLE_OPTION_BOOLEAN, N_ ("A line for each statement"),
    .old_paths = "StartNewLine" },
  { "dateformat", LADLE_OPTION_MASK, N_ ("Date format") },
  LADLE_PAGE (N_ ("File")),
  { "file/name", LADLE_OPTION_OUTPUT_FILE, N_ ("File name"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "file/extention", LADLE_OPTION_TEXT, N_ ("Extension"), .flags = LADLE_OPTION_VARIABLES },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), .flags = LADLE_OPTION_VARIABLES },
  { "file/create_parent_folder", LADLE_OPTION_BOOLEAN, N_ ("Create the folder") },
  { "file/DoNotOpenNewFileInit", LADLE_OPTION_BOOLEAN, N_ ("Create no file until a row comes") },
  { "file/append", LADLE_OPTION_BOOLEAN, N_ ("Append to the file") },
  LADLE_FILE_COPY_OPTION,
  { "file/add_date", LADLE_OPTION_BOOLEAN, N_ ("Add the date to the name") },
  { "file/add_time", LADLE_OPTION_BOOLEAN, N_ ("Add the time to the name") },
  { "file/splitevery", LADLE_OPTION_INTEGER, N_ ("Rows in each file"), N_ ("0 is no limit."),
    .initial = "0" },
  LADLE_KEPT ("file/haspartno", "N"),
  { "addtoresult", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"),
    .old_paths = "AddToResult" },
  { 0 },
};

static gboolean
close_file (State *self, GError **error)
{
  return self->sink == NULL || ladle_text_sink_close (g_steal_pointer (&self->sink), error);
}

static gboolean
open_file (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (LadleLocation) stem = NULL;
  g_autoptr (LadleLocation) file = NULL;

  if (!close_file (self, error))
    return FALSE;
  stem = ladle_step_locate_stem (step, ladle_settings_get_string (settings, "file/name"),
                                 self->start_time, self->split_every > 0 ? self->n_files++ : -1,
                                 error);
  if (stem == NULL)
    return FALSE;
  file = ladle_step_add_extension (step, stem);
  self->sink = ladle_step_open_shared_file (
      step, file,
      &(LadleTextSinkOptions){
          .encoding = ladle_settings_get_string (settings, "encoding"),
          .append = ladle_settings_get_boolean (settings, "file/append"),
          .create_folder = ladle_settings_get_boolean (settings, "file/create_parent_folder") },
      error);
  if (self->sink != NULL && ladle_settings_get_boolean (settings, "addtoresult"))
    ladle_step_add_result_file (step, file, LADLE_FILE_GENERAL);
  return self->sink != NULL;
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (LadleElement) connection = ladle_settings_require (settings, error)
                                            ? ladle_connection_resolve (
                                                ladle_step_get_graph (step),
                                                ladle_settings_get_string (settings, "connection"),
                                                ladle_step_get_variables (step), error)
                                            : NULL;

  if (connection == NULL
      || (self->database = ladle_step_keep (
              step, ladle_database_new (connection, ladle_step_get_variables (step), error),
              ladle_database_unref))
             == NULL)
    return FALSE;
  self->table = ladle_step_keep (
      step,
      ladle_database_quote_table (self->database, ladle_settings_get_string (settings, "schema"),
                                  ladle_settings_get_string (settings, "table")),
      g_free);
  self->start_time = g_get_real_time () / 1000;
  self->split_every = ladle_settings_get_integer (settings, "file/splitevery", 0);
  return ladle_settings_get_boolean (settings, "file/DoNotOpenNewFileInit")
         || open_file (step, error);
}

static gboolean
takes_date_literal (LadleStep *step, const LadleField *field)
{
  State *self = ladle_step_get_state (step);

  return ladle_value_type_is_date (field->type)
         && ladle_settings_get_string (ladle_step_get_settings (step), "dateformat") == NULL
         && ladle_database_get_dialect (self->database)->date_literal != NULL;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->writers = ladle_step_new_array (step, LadleConverter *,
                                        ladle_step_get_input_fields (step)->n_fields);
  self->statement = ladle_step_new_buffer (step);
  self->start = ladle_step_new_buffer (step);
  g_string_printf (self->start, "INSERT INTO %s(", self->table);
  for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
    {
      LadleField field = ladle_step_get_input_fields (step)->fields[i];
      g_autofree char *name = ladle_database_quote_name (self->database,
                                                         field.name != NULL ? field.name : "");

      if (takes_date_literal (step, &field))
        field.format.mask = ladle_database_get_dialect (self->database)->date_mask;
      else if (ladle_value_type_is_date (field.type)
               && ladle_settings_get_string (ladle_step_get_settings (step), "dateformat") != NULL)
        field.format.mask = g_intern_string (
            ladle_settings_get_string (ladle_step_get_settings (step), "dateformat"));
      self->writers[i] = ladle_step_keep (step, ladle_converter_new (&field, LADLE_VALUE_STRING),
                                          ladle_converter_free);
      g_string_append_printf (self->start, "%s%s", i > 0 ? ", " : "", name);
    }
  g_string_append (self->start, ") VALUES (");
  return TRUE;
}

/* Kettle gives an Integer without a length a column that on most servers would lose digits. */
static LadleSchema *
size_integers (const LadleDialect *dialect, const LadleSchema *fields)
{
  LadleSchema *columns = ladle_schema_copy (fields);

  if (dialect->tables.unsized_integer_is_wide)
    return columns;
  for (guint i = 0; i < columns->n_fields; i++)
    if (columns->fields[i].type == LADLE_VALUE_INTEGER && columns->fields[i].length <= 0)
      {
        columns->fields[i].length = BIGINT_DIGITS;
        columns->fields[i].precision = 0;
      }
  return columns;
}

static void
write_preamble (LadleStep *step, GString *out)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleSchema) columns = size_integers (ladle_database_get_dialect (self->database),
                                                   ladle_step_get_input_fields (step));
  g_autofree char *creation = ladle_database_dup_creation (self->database, self->table, columns,
                                                           NULL);
  g_autofree char *truncation = ladle_dialect_dup_truncation (
      ladle_database_get_dialect (self->database), self->table, FALSE);

  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "create"))
    g_string_append_printf (out, "%s\n\n", creation);
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "truncate"))
    g_string_append_printf (out, "%s;\n\n", truncation);
}

static gboolean
append_literal (LadleStep *step, LadleRow *row, guint index, GString *out, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleField *field = &ladle_step_get_input_fields (step)->fields[index];
  g_autofree char *text = NULL;
  g_autofree char *literal = NULL;
  LadleValue value;

  if (!ladle_row_get (row, index, &value, error))
    return FALSE;
  if (ladle_field_is_null (field, value))
    {
      g_string_append (out, "null");
      return TRUE;
    }
  if (!ladle_converter_convert (self->writers[index], ladle_row_peek (row, index),
                                ladle_row_get_scratch (row), &value, error))
    return FALSE;
  if (ladle_value_type_is_numeric (field->type))
    {
      ladle_text_append (out, value);
      return TRUE;
    }
  text = ladle_value_dup_string (value);
  literal = ladle_dialect_quote_text (ladle_database_get_dialect (self->database),
                                      text != NULL ? text : "");
  if (takes_date_literal (step, field))
    {
      g_autofree char *date = ladle_sql_fill (
          ladle_database_get_dialect (self->database)->date_literal, literal, NULL);

      g_string_append (out, date);
    }
  else
    g_string_append (out, literal + (ladle_value_type_is_date (field->type) && *literal == 'E'));
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  /* As in Kettle, the first file has one row fewer than the others. */
  gboolean is_full = self->n_rows > 0 && self->split_every > 0
                     && (self->n_rows + 1) % self->split_every == 0;
  GString *out;

  g_string_assign (self->statement, self->start->str);
  for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
    if (!append_literal (step, row, i, g_string_append (self->statement, i > 0 ? "," : ""), error))
      return FALSE;
  if ((self->sink == NULL || is_full) && !open_file (step, error))
    return FALSE;
  out = ladle_text_sink_get_buffer (self->sink);
  if (self->n_rows++ == 0)
    write_preamble (step, out);
  g_string_append_len (out, self->statement->str, (gssize) self->statement->len);
  g_string_append (out, ladle_settings_get_boolean (ladle_step_get_settings (step), "startnewline")
                            ? ");\n"
                            : ");");
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, 1);
  if (!ladle_text_sink_flush_if_full (self->sink, ladle_step_get_cancellable (step), error))
    return ladle_error_make_fatal (error);
  return ladle_row_emit (row, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  return close_file (ladle_step_get_state (step), error);
}

static void
clear (gpointer state)
{
  close_file (state, NULL);
}

const LadleDescriptor ladle_step_sql_file_output = {
  .id = "SQLFileOutput",
  .name = N_ ("SQL file output"),
  .chinese_name = "SQL 文件输出",
  .summary = N_ ("Writes rows to a file as INSERT statements."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_HAS_EFFECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .finish = finish,
  .clear = clear,
  .error_code = "SFO001",
};
