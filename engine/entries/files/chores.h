/* Entries that do the same to many files, and may bear some failures. */

#pragma once

#include "kit/files/entry-files.h"

extern const LadleChoice ladle_chore_conditions[];

/* clang-format off */
#define LADLE_CHORE_OPTIONS(limit) \
  { "success_condition", LADLE_OPTION_CHOICE, N_ ("True if"), .choices = ladle_chore_conditions, \
    .initial = "success_if_no_errors" }, \
  { limit, LADLE_OPTION_INTEGER, N_ ("Number"), .flags = LADLE_OPTION_VARIABLES, .initial = "10", \
    .when = "success_condition!=success_if_no_errors" }

#define LADLE_TRANSFER_COLUMNS(more_flags) \
  { "source_filefolder", LADLE_OPTION_TEXT, NC_ ("file", "From"), .flags = LADLE_OPTION_VARIABLES | (more_flags) }, \
  { "destination_filefolder", LADLE_OPTION_TEXT, NC_ ("file", "To"), .flags = LADLE_OPTION_VARIABLES | (more_flags) }, \
  { "wildcard", LADLE_OPTION_TEXT, N_ ("Regular expression"), .flags = LADLE_OPTION_VARIABLES }
#define LADLE_TRANSFER_OPTIONS(transfer_columns) \
  { "include_subfolders", LADLE_OPTION_BOOLEAN, N_ ("Include subfolders") }, \
  { "destination_is_a_file", LADLE_OPTION_BOOLEAN, N_ ("The destination is a file") }, \
  { "create_destination_folder", LADLE_OPTION_BOOLEAN, N_ ("Create the destination folder") }, \
  { "add_result_filesname", LADLE_OPTION_BOOLEAN, N_ ("Add the files to the result") }, \
  { "arg_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Take the files from the result rows") }, \
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Files"), .columns = (transfer_columns), \
    .when = "!arg_from_previous" }

/* The options that put the time in a file's name, without and with a choice of the place. */
#define LADLE_TIME_OPTIONS(date, time, specified, format) \
  { date, LADLE_OPTION_BOOLEAN, N_ ("Add the date to the name"), .when = "!" specified }, \
  { time, LADLE_OPTION_BOOLEAN, N_ ("Add the time to the name"), .when = "!" specified }, \
  { specified, LADLE_OPTION_BOOLEAN, N_ ("Add the time in a format") }, \
  { format, LADLE_OPTION_TEXT, N_ ("Format"), .when = (specified) }
#define LADLE_STAMP_OPTIONS(date, time, specified, format, before) \
  LADLE_TIME_OPTIONS (date, time, specified, format), \
  { before, LADLE_OPTION_BOOLEAN, N_ ("Add it before the extension") }
/* clang-format on */

typedef struct
{
  LadleEntry *entry;
  const char *limit; /* the key of the LADLE_CHORE_OPTIONS */
  gint64 n_done;
} LadleChore;

/* The keys that were given to LADLE_TIME_OPTIONS or LADLE_STAMP_OPTIONS. */
typedef struct
{
  const char *date;
  const char *time;
  const char *specified;
  const char *format;
  const char *before;
} LadleStampKeys;

/* Whether too much has failed to go on, or the job is stopped. */
gboolean ladle_chore_is_over (const LadleChore *self);
/* Sets the flag. Returns TRUE. */
gboolean ladle_chore_decide (const LadleChore *self);
/* The same, and sets @lines to what was done. */
gboolean ladle_chore_finish (const LadleChore *self, LadleLines lines);

/* @file with the time in its name, by the LADLE_STAMP_OPTIONS. A @mask stands in for their format.
 */
LadleLocation *ladle_location_stamp (const LadleLocation *file, const LadleSettings *settings,
                                     const LadleStampKeys *keys, const char *mask, GError **error);

/* The same by LADLE_TIME_OPTIONS, with @time in milliseconds. */
LadleLocation *ladle_location_stamp_at (const LadleLocation *file, const LadleSettings *settings,
                                        const LadleStampKeys *keys, const char *mask, gint64 time,
                                        gboolean before_extension, GError **error);

typedef gboolean (*LadleTransferFunc) (LadleChore *chore, const LadleLocation *from,
                                       const LadleLocation *to, GError **error);

/* Calls @transfer for each file that the LADLE_TRANSFER_OPTIONS name. If the entry takes empty
 * folders, it also does for each subfolder of a row that has no pattern. It counts the failures. */
void ladle_chore_transfer_all (LadleChore *self, LadleTransferFunc transfer);
