/* The log file that an entry may keep of what it runs. */

#pragma once

#include "job/entry.h"
#include "kit/options.h"

/* Each value is a LadleLogLevel. */
extern const LadleChoice ladle_log_level_choices[];

/* clang-format off */
#define LADLE_OWN_LOG_OPTIONS \
  LADLE_PAGE (N_ ("Log")), \
  { "set_logfile", LADLE_OPTION_BOOLEAN, N_ ("Keep a log file"), \
    N_ ("What this entry logs goes into a file of its own too.") }, \
  { "logfile", LADLE_OPTION_OUTPUT_FILE, N_ ("Log file"), LADLE_HELP_STEM, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "set_logfile" }, \
  { "logext", LADLE_OPTION_TEXT, N_ ("Extension"), LADLE_HELP_EXTENSION, \
    .flags = LADLE_OPTION_VARIABLES, .when = "set_logfile" }, \
  { "loglevel", LADLE_OPTION_CHOICE, N_ ("Log level"), \
    N_ ("How much this entry logs, in place of the job’s level."), .when = "set_logfile", \
    .choices = ladle_log_level_choices, .missing = "Basic" }, \
  { "add_date", LADLE_OPTION_BOOLEAN, N_ ("Add the date to the name"), LADLE_HELP_ADD_DATE, \
    .when = "set_logfile" }, \
  { "add_time", LADLE_OPTION_BOOLEAN, N_ ("Add the time to the name"), LADLE_HELP_ADD_TIME, \
    .flags = LADLE_OPTION_BESIDE, .when = "set_logfile" }, \
  { "set_append_logfile", LADLE_OPTION_BOOLEAN, N_ ("Append to the file"), LADLE_HELP_APPEND, \
    .when = "set_logfile" }, \
  { "create_parent_folder", LADLE_OPTION_BOOLEAN, N_ ("Create the folder"), \
    LADLE_HELP_CREATE_FOLDER, .flags = LADLE_OPTION_BESIDE, .when = "set_logfile" }
/* clang-format on */

/* Calls @work with the entry's log going to its file too, if it has one. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_entry_work_logged (
    LadleEntry *self, gboolean (*work) (LadleEntry *entry, GError **error), GError **error);
