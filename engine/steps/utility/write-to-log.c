#include "kit/options.h"
#include "kit/rows/row-text.h"

#define TABLE "fields/field"

typedef struct
{
  LadleLogLevel level;
  gint64 limit;
  GArray *fields;
} State;

static const LadleChoice levels[] = {
  { "log_level_nothing", N_ ("Nothing"), LADLE_LOG_NOTHING },
  { "log_level_error", N_ ("Errors"), LADLE_LOG_ERROR },
  { "log_level_minimal", N_ ("Minimal"), LADLE_LOG_MINIMAL },
  { "log_level_basic", N_ ("Basic"), LADLE_LOG_BASIC },
  { "log_level_detailed", N_ ("Detailed"), LADLE_LOG_DETAILED },
  { "log_level_debug", N_ ("Debug"), LADLE_LOG_DEBUG },
  { "log_level_rowlevel", N_ ("Every row"), LADLE_LOG_ROWLEVEL },
  { 0 },
};

static const LadleOption options[] = {
  { "logmessage", LADLE_OPTION_LONG_TEXT, N_ ("Message"),
    N_ ("It is written for each row, above the values."), .flags = LADLE_OPTION_VARIABLES },
  { "loglevel", LADLE_OPTION_CHOICE, N_ ("Log level"), LADLE_HELP_LOG_LEVEL,
    .initial = "log_level_basic", .missing = "log_level_basic", .choices = levels },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Their values are written. With none listed, all are."), .columns = ladle_field_columns,
    .suggest = ladle_suggest_input_fields },
  { "limitRows", LADLE_OPTION_BOOLEAN, N_ ("Write only the first rows"),
    N_ ("The other rows still go on to the next step.") },
  { "limitRowsNumber", LADLE_OPTION_INTEGER, N_ ("Number of rows"),
    N_ ("How many are written. It is at least 1."), .flags = LADLE_OPTION_BESIDE, .initial = "0",
    .when = "limitRows" },
  { "displayHeader", LADLE_OPTION_BOOLEAN, N_ ("Write the names of the fields"),
    N_ ("Otherwise only the values are written."), .flags = LADLE_OPTION_RARE, .initial = "Y" },
  { 0 },
};

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  self->level = ladle_settings_get_choice (settings, "loglevel");
  if (self->level != LADLE_LOG_NOTHING && ladle_step_is_logging (step, self->level))
    self->limit = ladle_settings_get_boolean (settings, "limitRows")
                      ? MAX (ladle_settings_get_integer (settings, "limitRowsNumber", 5), 1)
                      : G_MAXINT64;
  return (self->fields = ladle_step_find_fields_or_all (step, TABLE, "name", error)) != NULL;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);

  /* Scripts search logs for these lines, so they keep Kettle's layout in every language. */
  if (ladle_row_get_number (row) <= self->limit)
    {
      const char *message = ladle_settings_get_string (ladle_step_get_settings (step),
                                                       "logmessage");
      g_autofree char *values = ladle_row_describe (
          row, self->fields,
          ladle_settings_get_boolean (ladle_step_get_settings (step), "displayHeader"), "\n");

      ladle_step_log (step, self->level,
                      "\n------------> Linenr %" G_GINT64_FORMAT
                      "------------------------------\n%s%s%s\n\n====================",
                      ladle_row_get_number (row), message != NULL ? message : "",
                      message != NULL ? "\n\n" : "", values);
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_write_to_log = {
  .id = "WriteToLog",
  .name = N_ ("Write to log"),
  .chinese_name = "写日志",
  .summary = N_ ("Writes a message and the values of each row to the log."),
  .category = LADLE_CATEGORY_UTILITY,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};
