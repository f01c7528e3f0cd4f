/* The files that a step's table of names and wildcards chooses, and what is known of each. */

#pragma once

#include "kit/files/file-options.h"
#include "kit/options.h"
#include "run/frame.h"
#include "storage/finder.h"

extern const LadleOption ladle_file_list_columns[];
/* Each value is a LadleFileRole. */
extern const LadleChoice ladle_file_roles[];

/* clang-format off */
#define LADLE_FILE_LIST_OPTION(condition) \
  { "file", LADLE_OPTION_TABLE, N_ ("Files"), \
    N_ ("Each row names a file, or a folder and a wildcard for the files in it."), \
    .flags = LADLE_OPTION_UNWRAPPED, .columns = ladle_file_list_columns, .when = (condition) }
/* clang-format on */

typedef enum
{
  LADLE_LIST_FILES = 1 << 0,
  LADLE_LIST_FOLDERS = 1 << 1,
  LADLE_LIST_DEEP = 1 << 2,
  LADLE_LIST_REQUIRED = 1 << 3, /* finding nothing is a G_IO_ERROR_NOT_FOUND */
} LadleListFlags;

/* Adds @location if it is a file. If it is a folder, adds what matches there, and sorts all of
 * @found by name. The patterns may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_locations_add (GPtrArray *found,
                                                        const LadleLocation *location,
                                                        const char *included, const char *excluded,
                                                        LadleListFlags flags,
                                                        GCancellable *cancellable, GError **error);
/* The same for the @name of one, which may be NULL or empty. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_locations_add_named (
    GPtrArray *found, const char *name, const char *included, const char *excluded,
    LadleListFlags flags, GCancellable *cancellable, GError **error);
/* The same for each row of the table. Only with LADLE_LIST_REQUIRED can a row require its file. */
GPtrArray *ladle_settings_list_files (const LadleSettings *settings, LadleListFlags flags,
                                      GCancellable *cancellable, GError **error);
/* The first of those files, for Get Fields. */
LadleLocation *ladle_settings_dup_first_file (const LadleSettings *settings,
                                              GCancellable *cancellable, GError **error);

typedef enum
{
  LADLE_FILE_PATH,
  LADLE_FILE_NAME,
  LADLE_FILE_EXTENSION,
  LADLE_FILE_FOLDER,
  LADLE_FILE_KIND,
  LADLE_FILE_URI,
  LADLE_FILE_ROOT_URI,
  LADLE_FILE_EXISTS,
  LADLE_FILE_IS_HIDDEN,
  LADLE_FILE_IS_READABLE,
  LADLE_FILE_IS_WRITABLE,
  LADLE_FILE_SIZE,
  LADLE_FILE_N_CHILDREN,
  LADLE_FILE_MODIFIED,
  LADLE_N_FILE_FACTS,
} LadleFileFact;

LadleValueType ladle_file_fact_get_type (LadleFileFact fact);
LadleValue ladle_location_get_fact (const LadleLocation *file, LadleFileFact fact,
                                    LadleArena *arena);

/* The location in the field that the option @key names. An empty one is a LADLE_ERROR_VALUE.
 */
LadleLocation *ladle_step_dup_location (LadleStep *step, LadleRow *row, const char *key,
                                        GError **error);
/* The text of that field in the row's scratch, or NULL if it is null or the option is empty. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_read_text (LadleStep *step, LadleRow *row,
                                                         const char *key, const char **text,
                                                         GError **error);
/* Adds @file to the result if the option @key is on. */
void ladle_step_offer_result_file (LadleStep *step, const char *key, const LadleLocation *file);
/* Kettle reads a row of another width without a word, and so hides a wrong separator. */
void ladle_step_warn_of_width (LadleStep *step, const LadleLocation *file, gint64 line,
                               const char *separator, guint n_found, guint n_declared);

/* Logs a converter's warning. @line is 0 if it is not known, and @file may be NULL. */
void ladle_step_warn_of_value (LadleStep *step, const LadleLocation *file, gint64 line,
                               const char *message);

/* Fails unless @source is a file, and @target's folder exists or "createparentfolder" makes it.
 * @target may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_prepare_transfer (LadleStep *step,
                                                                const LadleLocation *source,
                                                                const LadleLocation *target,
                                                                GError **error);
