#include "kit/files/line-format.h"
#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "value/text.h"

#define TABLE "fields/field"
#define TARGET "ConcatFields/targetFieldName"
#define LENGTH "ConcatFields/targetFieldLength"
#define REMOVES "ConcatFields/removeSelectedFields"

typedef struct
{
  LadleLineFormat *format;
  GArray *joined;
  GArray *kept; /* the input's fields that go on */
  guint target;
  GString *line;
  gboolean has_rows;
} State;

#define EXTRA_ROW_HELP N_ ("It is an extra row, in which all other fields are null.")

static const LadleOption options[] = {
  { TARGET, LADLE_OPTION_NEW_FIELD, N_ ("Result field"),
    N_ ("The String that gets the joined text."), .flags = LADLE_OPTION_REQUIRED },
  { "separator", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = ";" },
  { "enclosure", LADLE_OPTION_TEXT, N_ ("Enclosure"), LADLE_HELP_ENCLOSURE,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "\"" },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They are joined in this order. With none listed, all are."),
    .columns = ladle_line_format_columns, .suggest = ladle_suggest_line_fields },
  { REMOVES, LADLE_OPTION_BOOLEAN, N_ ("Remove the joined fields"),
    N_ ("Only the result and the other fields go on.") },
  { LENGTH, LADLE_OPTION_INTEGER, N_ ("Length"), LADLE_HELP_LENGTH, .flags = LADLE_OPTION_RARE,
    .initial = "0" },
  LADLE_LINE_FORMAT_OPTIONS,
  { "header", LADLE_OPTION_BOOLEAN, N_ ("First add a row of the names"), EXTRA_ROW_HELP,
    .flags = LADLE_OPTION_RARE },
  { "footer", LADLE_OPTION_BOOLEAN, N_ ("Last add a row of the names"), EXTRA_ROW_HELP,
    .flags = LADLE_OPTION_RARE },
  { "endedLine", LADLE_OPTION_TEXT, N_ ("Text for one more row at the end"), EXTRA_ROW_HELP,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "file/splitevery", LADLE_OPTION_INTEGER, N_ ("Repeat the names every"),
    N_ ("Ladle cannot repeat them, so this must be 0."),
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE, .initial = "0", .when = "footer" },
  { "file/append", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN },
  LADLE_KEPT ("format", "DOS"),
  LADLE_KEPT ("compression", "None"),
  LADLE_KEPT ("encoding", NULL),
  LADLE_KEPT ("fileNameInField", "N"),
  LADLE_KEPT ("fileNameField", NULL),
  LADLE_KEPT ("create_parent_folder", "Y"),
  LADLE_KEPT ("file/name", NULL),
  LADLE_KEPT ("file/servlet_output", "N"),
  LADLE_KEPT ("file/do_not_open_new_file_init", "N"),
  LADLE_KEPT ("file/extention", "txt"),
  LADLE_KEPT ("file/split", "N"),
  LADLE_KEPT ("file/haspartno", "N"),
  LADLE_KEPT ("file/add_date", "N"),
  LADLE_KEPT ("file/add_time", "N"),
  LADLE_KEPT ("file/SpecifyFormat", "N"),
  LADLE_KEPT ("file/date_time_format", NULL),
  LADLE_KEPT ("file/add_to_result_filenames", "Y"),
  { 0 },
};

static gboolean
is_removed (const LadleSettings *settings, const char *name)
{
  return ladle_settings_get_boolean (settings, REMOVES)
         && (ladle_settings_get_n_rows (settings, TABLE) == 0
             || ladle_settings_lists (settings, TABLE, "name", name));
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = fields->n_fields; i-- > 0;)
    if (is_removed (context->settings, fields->fields[i].name))
      ladle_schema_remove (fields, i);
  ladle_schema_add_named (fields, context->settings, TARGET, LADLE_VALUE_STRING,
                          (int) ladle_settings_get_integer (context->settings, LENGTH, 0));
}

/* Kettle adds a field in any case, but fills the first one of that name. */
static guint
find_target (LadleStep *step)
{
  const LadleSchema *fields = ladle_step_get_output_fields (step);
  int index = ladle_schema_find (
      fields, ladle_settings_get_string (ladle_step_get_settings (step), TARGET));

  if (index >= 0 && fields->fields[index].type == LADLE_VALUE_STRING)
    return index;
  return fields->n_fields - 1;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->line = ladle_step_new_buffer (step);
  self->target = find_target (step);
  self->kept = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (guint)), g_array_unref);
  for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
    if (!is_removed (ladle_step_get_settings (step),
                     ladle_step_get_input_fields (step)->fields[i].name))
      g_array_append_val (self->kept, i);
  return ladle_settings_require (ladle_step_get_settings (step), error)
         && (self->joined = ladle_step_find_fields_or_all (step, TABLE, "name", error)) != NULL
         && (self->format = ladle_step_keep (
                 step,
                 ladle_line_format_new (ladle_step_get_settings (step),
                                        ladle_step_get_input_fields (step), FALSE, error),
                 ladle_line_format_free))
                != NULL;
}

/* A row with only @text, or for NULL the names. */
static gboolean
emit_extra (LadleStep *step, const char *text, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree LadleValue *values = g_new0 (LadleValue, self->kept->len + 1);

  g_string_assign (self->line, text != NULL ? text : "");
  if (text == NULL)
    ladle_line_format_write_header (self->format, self->line);
  values[self->target] = ladle_value_text (self->line->str, self->line->len);
  return ladle_step_emit_values (step, values, error);
}

static gboolean
start (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (self->has_rows)
    return TRUE;
  self->has_rows = TRUE;
  if (!ladle_settings_get_boolean (settings, "header")
      || ladle_settings_get_boolean (settings, "file/append"))
    return TRUE;
  return emit_extra (step, NULL, error);
}

static gboolean
dump_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  LadleValue enclosure = ladle_value_string (
      ladle_settings_get_boolean (settings, "enclosure_forced")
          ? ladle_settings_get_string (settings, "enclosure")
          : NULL);
  g_autofree LadleValue *values = g_new0 (LadleValue, self->kept->len + 1);
  LadleValue text;

  g_string_truncate (self->line, 0);
  for (guint i = 0; i < self->joined->len; i++)
    {
      guint field = g_array_index (self->joined, guint, i);

      if (!ladle_row_get (row, field, &text, error))
        return FALSE;
      if (text.type != LADLE_VALUE_STRING && !ladle_row_get_java_text (row, field, &text, error))
        return FALSE;
      if (text.type == LADLE_VALUE_BINARY
          && !ladle_row_get_as (row, field, LADLE_VALUE_STRING, &text, error))
        return FALSE;
      if (ladle_value_is_null (text) && i < ladle_settings_get_n_rows (settings, TABLE))
        text = ladle_value_string (
            ladle_settings_get_string (ladle_settings_get_row (settings, TABLE, i), "nullif"));
      ladle_text_append (
          self->line,
          ladle_value_string (i > 0 ? ladle_settings_get_string (settings, "separator") : NULL));
      ladle_text_append (self->line, enclosure);
      ladle_text_append (self->line, text);
      ladle_text_append (self->line, enclosure);
    }
  for (guint i = 0; i < self->kept->len; i++)
    values[i] = ladle_row_peek (row, g_array_index (self->kept, guint, i));
  values[self->target] = ladle_value_text (self->line->str, self->line->len);
  return ladle_step_emit_values (step, values, error);
}

static gboolean
format_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_auto (LadleFaults) faults = { batch->n_rows };
  g_autoptr (LadleBatch) output = ladle_batch_derive (batch, ladle_step_get_output_fields (step));
  LadleColumn *lines = ladle_column_new (batch->n_rows, NULL);

  for (guint i = 0; i < self->kept->len; i++)
    output->columns[i] = ladle_column_ref (batch->columns[g_array_index (self->kept, guint, i)]);
  if (self->target < self->kept->len)
    output->columns[self->kept->len] = ladle_column_new_constant (LADLE_NULL, batch->n_rows);
  ladle_batch_set_column (output, self->target, lines);
  ladle_line_format_load (self->format, batch, &faults);
  for (guint row = 0; row < batch->n_rows; row++)
    {
      ladle_line_format_write_row (self->format, row, g_string_truncate (self->line, 0));
      lines->values[row] = ladle_text_from_buffer (self->line, lines->arena);
    }
  return ladle_step_emit_sound (step, output, batch, &faults, error);
}

static gboolean
run (LadleStep *step, GError **error)
{
  gboolean dumps = ladle_settings_get_boolean (ladle_step_get_settings (step), "file/fast_dump");

  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;
      LadleRow *row = NULL;

      if (!(dumps ? ladle_input_next_row (ladle_step_get_input (step), &row, error)
                  : ladle_input_next_batch (ladle_step_get_input (step), &batch, error)))
        return FALSE;
      if (row == NULL && batch == NULL)
        return TRUE;
      if (!start (step, error)
          || !(dumps ? dump_row (step, row, error) : format_batch (step, batch, error)))
        return FALSE;
    }
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const char *ending = ladle_settings_get_string (ladle_step_get_settings (step), "endedLine");
  gboolean has_footer = ladle_settings_get_boolean (ladle_step_get_settings (step), "footer");
  gboolean has_ending = ending != NULL && ending[strspn (ending, " ")] != '\0';

  if (!self->has_rows)
    return TRUE;
  if (has_footer && !emit_extra (step, NULL, error))
    return FALSE;
  return !has_ending || emit_extra (step, ending, error);
}

const LadleDescriptor ladle_step_concat_fields = {
  .id = "ConcatFields",
  .name = N_ ("Concat fields"),
  .chinese_name = "Concat fields",
  .summary = N_ ("Joins fields into one String, as a line of a text file has them."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .run = run,
  .finish = finish,
};
