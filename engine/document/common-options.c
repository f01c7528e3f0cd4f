/* The options of what a transformation holds besides its steps' own settings. */

#include "document/edit.h"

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

const LadleOption ladle_error_handling_options[] = {
  { "source_step", LADLE_OPTION_STEP, .flags = LADLE_OPTION_HIDDEN },
  { "target_step", LADLE_OPTION_TARGET_STEP, N_ ("Send rejected rows to") },
  { "is_enabled", LADLE_OPTION_BOOLEAN, N_ ("Enable error handling"), .initial = "Y" },
  { "nr_valuename", LADLE_OPTION_NEW_FIELD, N_ ("Field for the number of errors"),
    .flags = LADLE_OPTION_VARIABLES },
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
  { "name", LADLE_OPTION_TEXT, N_ ("Parameter") },
  { "default_value", LADLE_OPTION_TEXT, N_ ("Default value") },
  { "description", LADLE_OPTION_TEXT, N_ ("Description") },
  { 0 },
};

const LadleOption ladle_transformation_options[] = {
  { .kind = LADLE_OPTION_PAGE, .label = N_ ("General") },
  { "info/name", LADLE_OPTION_TEXT, N_ ("Transformation name") },
  { "info/description", LADLE_OPTION_TEXT, N_ ("Description") },
  { "info/trans_version", LADLE_OPTION_TEXT, N_ ("Version") },
  { "info/unique_connections", LADLE_OPTION_BOOLEAN, N_ ("One transaction for the whole run"),
    N_ ("Steps share each connection, which commits only if all of them succeed.") },
  { "info/shared_objects_file", LADLE_OPTION_FILE, N_ ("Shared objects file"),
    .flags = LADLE_OPTION_VARIABLES },
  { "info/extended_description", LADLE_OPTION_LONG_TEXT, N_ ("Extended description") },
  { .kind = LADLE_OPTION_PAGE, .label = N_ ("Parameters") },
  { "info/parameters/parameter", LADLE_OPTION_TABLE, N_ ("Parameters"),
    .columns = parameter_columns },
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
