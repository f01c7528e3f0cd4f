/* The options of what a file holds besides its steps' own settings. */

#include "model/edit.h"

const LadleOption ladle_step_common_options[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Step name"),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_HIDDEN },
  { "copies", LADLE_OPTION_INTEGER, N_ ("Number of copies"),
    N_ ("Each copy runs on its own thread."), LADLE_OPTION_VARIABLES, "1", "1" },
  { "distribute", LADLE_OPTION_BOOLEAN, N_ ("Distribute rows"),
    N_ ("Otherwise every next step gets a copy of each row."), .initial = "Y", .missing = "Y" },
  { "description", LADLE_OPTION_LONG_TEXT, N_ ("Description") },
  { 0 },
};

const LadleOption ladle_entry_common_options[] = {
  { "parallel", LADLE_OPTION_BOOLEAN, N_ ("Run the next entries in parallel") },
  { "description", LADLE_OPTION_LONG_TEXT, N_ ("Description") },
  { 0 },
};

const LadleOption ladle_error_handling_options[] = {
  { "source_step", LADLE_OPTION_STEP, .flags = LADLE_OPTION_HIDDEN },
  { "target_step", LADLE_OPTION_TARGET_STEP, N_ ("Send rejected rows to") },
  { "is_enabled", LADLE_OPTION_BOOLEAN, N_ ("Enable error handling"), .initial = "Y" },
  { "nr_valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field for the number of errors"),
    .flags = LADLE_OPTION_MAIN | LADLE_OPTION_VARIABLES },
  { "descriptions_valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field for the descriptions"),
    .flags = LADLE_OPTION_VARIABLES },
  { "fields_valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field for the fields at fault"),
    .flags = LADLE_OPTION_VARIABLES },
  { "codes_valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field for the error codes"),
    .flags = LADLE_OPTION_VARIABLES },
  { "max_errors", LADLE_OPTION_INTEGER, N_ ("Most rejected rows allowed"),
    .flags = LADLE_OPTION_VARIABLES },
  { "max_pct_errors", LADLE_OPTION_INTEGER, N_ ("Highest percentage allowed"),
    .flags = LADLE_OPTION_VARIABLES },
  { "min_pct_rows", LADLE_OPTION_INTEGER, N_ ("Rows to read before the percentage counts"),
    .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption parameter_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Parameter"), .flags = LADLE_OPTION_UNIQUE },
  { "default_value", LADLE_OPTION_TEXT, N_ ("Default value") },
  { "description", LADLE_OPTION_TEXT, N_ ("Description") },
  { 0 },
};

static const LadleOption log_field_columns[] = {
  { "id", LADLE_OPTION_TEXT, N_ ("Value") },
  { "enabled", LADLE_OPTION_BOOLEAN, N_ ("Written") },
  { "name", LADLE_OPTION_TEXT, N_ ("Column") },
  { "subject", LADLE_OPTION_TEXT, N_ ("Counted at the step"), .flags = LADLE_OPTION_OMITTED },
  { 0 },
};

static const LadleOption dependency_columns[] = {
  { "connection", LADLE_OPTION_CONNECTION, N_ ("Connection") },
  { "table", LADLE_OPTION_TEXT, N_ ("Table") },
  { "field", LADLE_OPTION_TEXT, N_ ("Date column") },
  { 0 },
};

/* clang-format off */
#define PAGE(text) { .kind = LADLE_OPTION_PAGE, .label = (text) }

#define LOG_TABLE(path, label) \
  { path "/connection", LADLE_OPTION_CONNECTION, (label) }, \
  { path "/schema", LADLE_OPTION_TEXT, N_ ("Schema"), .flags = LADLE_OPTION_VARIABLES, \
    .when = path "/connection" }, \
  { path "/table", LADLE_OPTION_TEXT, N_ ("Table"), .flags = LADLE_OPTION_VARIABLES, \
    .when = path "/connection" }, \
  { path "/timeout_days", LADLE_OPTION_TEXT, N_ ("Days to keep rows"), \
    .flags = LADLE_OPTION_VARIABLES, .when = path "/connection" }

#define LOG_FIELDS(path) \
  { path "/field", LADLE_OPTION_TABLE, N_ ("Columns"), .columns = log_field_columns, \
    .when = path "/connection" }

#define RUN_LOG_TABLE(path) \
  LOG_TABLE (path, N_ ("Log runs on")), \
  { path "/interval", LADLE_OPTION_INTEGER, N_ ("Seconds between updates"), \
    .flags = LADLE_OPTION_VARIABLES, .when = path "/connection" }, \
  { path "/size_limit_lines", LADLE_OPTION_INTEGER, N_ ("Most lines of the log"), \
    .flags = LADLE_OPTION_VARIABLES, .when = path "/connection" }, \
  LOG_FIELDS (path)
/* clang-format on */

const LadleOption ladle_job_options[] = {
  PAGE (N_ ("General")),
  { "name", LADLE_OPTION_TEXT, N_ ("Job name") },
  { "description", LADLE_OPTION_TEXT, N_ ("Description") },
  { "job_version", LADLE_OPTION_TEXT, N_ ("Version") },
  { "pass_batchid", LADLE_OPTION_BOOLEAN, N_ ("Pass the batch id to what it calls") },
  { "shared_objects_file", LADLE_OPTION_FILE, N_ ("Shared objects file"),
    .flags = LADLE_OPTION_VARIABLES },
  { "extended_description", LADLE_OPTION_LONG_TEXT, N_ ("Extended description") },
  PAGE (N_ ("Parameters")),
  { "parameters/parameter", LADLE_OPTION_TABLE, N_ ("Parameters"), .columns = parameter_columns },
  PAGE (N_ ("Log Tables")),
  RUN_LOG_TABLE ("job-log-table"),
  LOG_TABLE ("jobentry-log-table", N_ ("Log entries on")),
  LOG_FIELDS ("jobentry-log-table"),
  LOG_TABLE ("channel-log-table", N_ ("Log channels on")),
  { 0 },
};

const LadleOption ladle_transformation_options[] = {
  PAGE (N_ ("General")),
  { "info/name", LADLE_OPTION_TEXT, N_ ("Transformation name") },
  { "info/description", LADLE_OPTION_TEXT, N_ ("Description") },
  { "info/trans_version", LADLE_OPTION_TEXT, N_ ("Version") },
  { "info/unique_connections", LADLE_OPTION_BOOLEAN, N_ ("One transaction for the whole run"),
    N_ ("Steps share each connection, which commits only if all of them succeed.") },
  { "info/shared_objects_file", LADLE_OPTION_FILE, N_ ("Shared objects file"),
    .flags = LADLE_OPTION_VARIABLES },
  { "info/extended_description", LADLE_OPTION_LONG_TEXT, N_ ("Extended description") },
  PAGE (N_ ("Parameters")),
  { "info/parameters/parameter", LADLE_OPTION_TABLE, N_ ("Parameters"),
    .columns = parameter_columns },
  PAGE (N_ ("Log Tables")),
  RUN_LOG_TABLE ("info/log/trans-log-table"),
  LOG_TABLE ("info/log/step-log-table", N_ ("Log steps on")),
  LOG_FIELDS ("info/log/step-log-table"),
  LOG_TABLE ("info/log/channel-log-table", N_ ("Log channels on")),
  PAGE (N_ ("Dates")),
  { "info/maxdate/connection", LADLE_OPTION_CONNECTION, N_ ("End the range at the latest date on"),
    N_ ("It counts only with a log table of runs.") },
  { "info/maxdate/table", LADLE_OPTION_TEXT, N_ ("Table"), .when = "info/maxdate/connection" },
  { "info/maxdate/field", LADLE_OPTION_TEXT, N_ ("Date column"),
    .when = "info/maxdate/connection" },
  { "info/maxdate/offset", LADLE_OPTION_TEXT, N_ ("Seconds to add"),
    .when = "info/maxdate/connection" },
  { "info/maxdate/maxdiff", LADLE_OPTION_TEXT, N_ ("Longest range in seconds") },
  { "info/dependencies/dependency", LADLE_OPTION_TABLE, N_ ("Start again when these change"),
    .columns = dependency_columns },
  { 0 },
};

#define COLOR(tag, red, green, blue) \
  { tag "colorred", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN, .initial = (red), \
    .missing = (red) }, \
      { tag "colorgreen", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN, .initial = (green), \
        .missing = (green) }, \
  { \
    tag "colorblue", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN, .initial = (blue), \
                                           .missing = (blue) \
  }

const LadleOption ladle_note_options[] = {
  { "note", LADLE_OPTION_LONG_TEXT, N_ ("Note") },
  { "xloc", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN },
  { "yloc", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN },
  { "width", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN, .initial = "20" },
  { "heigth", LADLE_OPTION_INTEGER, .flags = LADLE_OPTION_HIDDEN, .initial = "20" },
  { "fontname", LADLE_OPTION_TEXT, N_ ("Font") },
  { "fontsize", LADLE_OPTION_INTEGER, N_ ("Font size"), .initial = "9" },
  { "fontbold", LADLE_OPTION_BOOLEAN, N_ ("Bold") },
  { "fontitalic", LADLE_OPTION_BOOLEAN, N_ ("Italic") },
  COLOR ("font", "0", "0", "0"),
  COLOR ("background", "255", "205", "112"),
  COLOR ("border", "100", "100", "100"),
  { "drawshadow", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN, .initial = "Y" },
  { 0 },
};
