/* The name of an output file, from the options under "file" that the writing steps share. */

#pragma once

#include "kit/option-help.h"
#include "run/step.h"
#include "storage/location.h"

/* clang-format off */
#define LADLE_FILE_COPY_OPTION \
  { "file/split", LADLE_OPTION_BOOLEAN, N_ ("Add the step copy’s number to the name"), \
    N_ ("As in name_0, so that each copy of the step has a file of its own."), \
    .flags = LADLE_OPTION_RARE }

#define LADLE_FILE_NAME_OPTIONS(name, extension, condition) \
  { "file/name", LADLE_OPTION_OUTPUT_FILE, N_ ("File name"), LADLE_HELP_STEM, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .initial = (name), \
    .when = (condition) }, \
  { "file/extention", LADLE_OPTION_TEXT, N_ ("Extension"), LADLE_HELP_EXTENSION, \
    .flags = LADLE_OPTION_VARIABLES, .initial = (extension), \
    .when = (condition) }, \
  { "file/add_date", LADLE_OPTION_BOOLEAN, N_ ("Add the date to the name"), \
    LADLE_HELP_ADD_DATE }, \
  { "file/add_time", LADLE_OPTION_BOOLEAN, N_ ("Add the time to the name"), \
    LADLE_HELP_ADD_TIME, .flags = LADLE_OPTION_BESIDE }, \
  LADLE_FILE_COPY_OPTION

#define LADLE_FILE_DATE_MASK_OPTIONS \
  { "file/SpecifyFormat", LADLE_OPTION_BOOLEAN, N_ ("Add a date in a format of your own"), \
    LADLE_HELP_OWN_STAMP, .flags = LADLE_OPTION_RARE }, \
  { "file/date_time_format", LADLE_OPTION_MASK, N_ ("Date format"), LADLE_HELP_STAMP_MASK, \
    .flags = LADLE_OPTION_RARE, .when = "file/SpecifyFormat" }
/* clang-format on */

/* Warns of a name that ends in a usual extension, and then gets the step's as well. */
void ladle_check_file_extension (const LadleFieldsContext *context, LadleCheck *report);

/* The file for @base up to its extension, with the date and time of @moment, the copy, and the
 * number @split unless that is -1. */
LadleLocation *ladle_step_locate_stem (LadleStep *step, const char *base, gint64 moment, int split,
                                       GError **error);
/* @stem with the extension that the options give, if any. */
LadleLocation *ladle_step_add_extension (LadleStep *step, const LadleLocation *stem);
/* The file from those options, now. @suffix goes before the extension. It fails if another
 * copy of the step has that file. */
LadleLocation *ladle_step_locate_output (LadleStep *step, const char *suffix, GError **error);
