/* What the steps that read records from files, or from text in a field, have in common: finding the
 * sources, typing the values, repeating them, and the fields that are added.
 *
 * Such a step has the tables "file" and "fields/field" and the option "limit", and its descriptor's
 * variant is a LadleReading. */

#pragma once

#include "formats/outline.h"
#include "kit/files/file-list.h"
#include "kit/rows/parts.h"

#define LADLE_RECORD_FIELDS "fields/field"
#define LADLE_MAX_OWN_EXTRAS 3

enum
{
  LADLE_EXTRA_ROW_NUMBER = LADLE_N_FILE_FACTS,
  LADLE_EXTRA_OWN, /* and those after it */
};

/* A field that is added if the option @key applies and names it. */
typedef struct
{
  const char *key;
  int source;          /* a LadleFileFact, or one of the above */
  LadleValueType type; /* of an own one */
  int length;
} LadleExtra;

typedef struct _LadleRecords LadleRecords;

/* Each text is the key of an option, and may be NULL where the step lacks it. */
typedef struct
{
  const char *from_rows;
  const char *field;
  const char *passes_input; /* without it, the input always passes on */
  const char *drops_field;
  const char *is_file; /* without it, the field always names a file */
  const char *is_url;
  const char *adds_result;
  const char *skips_empty;
  const char *bears_no_files; /* without it, finding none is no error */
  const char *bears_missing_files;
  gboolean never_passes_input;
  gboolean has_own_limit;
  const LadleExtra *extras; /* ends with an empty one */
  gboolean (*read) (LadleRecords *records, GError **error);
} LadleReading;

struct _LadleRecords
{
  LadleStep *step;
  const LadleSettings *settings;
  GCancellable *cancellable;

  /* The source is a file, or else a text. */
  LadleLocation *file;
  LadleValue text;
  LadleRow *row; /* of the input, or NULL */
  gint64 line;   /* for errors. The reader may set it */

  guint n_fields; /* in the table */
  const LadleField *fields;
  LadleValue *values;
  LadleValue own[LADLE_MAX_OWN_EXTRAS];
  LadleArena *arena; /* is emptied after each record */
  gint64 number;     /* of the last record */
  gint64 n_sent;

  /*< private >*/
  const LadleReading *reading;
  LadlePart *parts;
  LadleValue *output;
  LadleValue **repeated;
  gboolean *repeats;
  GArray *extras;
  LadleValue facts[LADLE_N_FILE_FACTS];
  gint64 limit;
  gboolean is_done;
};

/* clang-format off */
#define LADLE_REPEAT_COLUMN(missing_repeat) \
  { "repeat", LADLE_OPTION_BOOLEAN, N_ ("Repeat if empty"), \
    N_ ("Takes the last value above it, as for merged cells."), \
    .flags = LADLE_OPTION_RARE, .missing = (missing_repeat) }

#define LADLE_RECORD_COLUMNS(missing_repeat) \
  LADLE_FORMAT_COLUMNS, \
  LADLE_TRIM_COLUMN ("trim_type"), \
  LADLE_REPEAT_COLUMN (missing_repeat)

#define LADLE_LIMIT_OPTION \
  { "limit", LADLE_OPTION_INTEGER, N_ ("Limit"), LADLE_HELP_LIMIT, .flags = LADLE_OPTION_RARE, \
    .initial = "0" }

#define LADLE_EXTRA_OPTION(key, label) \
  { key, LADLE_OPTION_NEW_FIELD, (label), LADLE_HELP_OPTIONAL_FIELD, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE }

#define LADLE_NUMBERING_OPTIONS \
  { "include", LADLE_OPTION_BOOLEAN, N_ ("Add the file’s path"), \
    N_ ("Each row then tells which file it came from."), .flags = LADLE_OPTION_RARE }, \
  { "include_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the path"), LADLE_HELP_NEW_FIELD, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, \
    .when = "include" }, \
  { "rownum", LADLE_OPTION_BOOLEAN, N_ ("Add the row number"), \
    N_ ("It counts the rows that the step sends, from 1."), .flags = LADLE_OPTION_RARE }, \
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the row number"), \
    LADLE_HELP_NEW_FIELD, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE | LADLE_OPTION_BESIDE, \
    .when = "rownum" }

#define LADLE_FILE_FACT_OPTIONS \
  LADLE_EXTRA_OPTION ("shortFileFieldName", N_ ("Field for the file’s name")), \
  LADLE_EXTRA_OPTION ("extensionFieldName", N_ ("Field for the extension")), \
  LADLE_EXTRA_OPTION ("pathFieldName", N_ ("Field for the folder")), \
  LADLE_EXTRA_OPTION ("sizeFieldName", N_ ("Field for the size")), \
  LADLE_EXTRA_OPTION ("hiddenFieldName", N_ ("Field for whether it is hidden")), \
  LADLE_EXTRA_OPTION ("lastModificationTimeFieldName", N_ ("Field for the time of change")), \
  LADLE_EXTRA_OPTION ("uriNameFieldName", N_ ("Field for the URI")), \
  LADLE_EXTRA_OPTION ("rootUriNameFieldName", N_ ("Field for the root’s URI"))

#define LADLE_NUMBERING_EXTRAS(path_length) \
  { "include_field", LADLE_FILE_PATH, .length = (path_length) }, \
  { "rownum_field", LADLE_EXTRA_ROW_NUMBER, .length = LADLE_INTEGER_LENGTH }

#define LADLE_FILE_FACT_EXTRAS \
  { "shortFileFieldName", LADLE_FILE_NAME, .length = 100 }, \
  { "extensionFieldName", LADLE_FILE_EXTENSION, .length = 100 }, \
  { "pathFieldName", LADLE_FILE_FOLDER, .length = 100 }, \
  { "sizeFieldName", LADLE_FILE_SIZE, .length = 9 }, \
  { "hiddenFieldName", LADLE_FILE_IS_HIDDEN, .length = -1 }, \
  { "lastModificationTimeFieldName", LADLE_FILE_MODIFIED, .length = -1 }, \
  { "uriNameFieldName", LADLE_FILE_URI, .length = 100 }, \
  { "rootUriNameFieldName", LADLE_FILE_ROOT_URI, .length = 100 }

/* Of the two steps that may go on past bad values. */
#define LADLE_BAD_LINE_OPTIONS \
  { "error_ignored", LADLE_OPTION_BOOLEAN, N_ ("Ignore errors"), \
    N_ ("A value that does not convert becomes null, and a missing file is passed over.") }, \
  { "error_line_skipped", LADLE_OPTION_BOOLEAN, N_ ("Skip rows with errors"), \
    N_ ("The whole row is dropped, and not only its bad values."), .when = "error_ignored" }, \
  { "line_number_files_destination_directory", LADLE_OPTION_FOLDER, \
    N_ ("Folder for files of bad line numbers"), \
    N_ ("A file is written there for each file that has errors. Empty writes none."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .when = "error_ignored" }, \
  { "line_number_files_extension", LADLE_OPTION_TEXT, N_ ("Their extension"), \
    N_ ("The ending of those files’ names, without the dot."), .flags = LADLE_OPTION_RARE, \
    .initial = "line", .when = "error_ignored" }, \
  { "error_line_files_destination_directory", LADLE_OPTION_FOLDER, \
    N_ ("Folder for notes of missing files"), \
    N_ ("Ladle writes no such notes, so this must be empty."), \
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE, .when = "error_ignored" }, \
  LADLE_KEPT ("error_line_files_extension", "error"), \
  LADLE_KEPT ("bad_line_files_destination_directory", NULL), \
  LADLE_KEPT ("bad_line_files_extension", "warning")

#define LADLE_ACCEPTING_OPTIONS \
  { "accept_filenames", LADLE_OPTION_BOOLEAN, N_ ("Accept file names from a previous step"), \
    N_ ("Reads the file that each incoming row names, in place of the list."), \
    .flags = LADLE_OPTION_RARE }, \
  { "accept_field", LADLE_OPTION_FIELD, N_ ("Field with the file name"), \
    N_ ("It holds a whole path or URL, such as the filename of Get file names."), \
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_RARE, .when = "accept_filenames" }, \
  { "accept_stepname", LADLE_OPTION_STEP, N_ ("Step that sends them"), \
    N_ ("Kettle needs it. Ladle reads the names from every hop into the step."), \
    .flags = LADLE_OPTION_RARE, .when = "accept_filenames" }

#define LADLE_DOCUMENT_SOURCE_OPTIONS(field) \
  LADLE_PAGE (N_ ("Source")), \
  { "IsInFields", LADLE_OPTION_BOOLEAN, N_ ("Take the documents from the input"), \
    N_ ("Reads a document for each incoming row, in place of a list of files.") }, \
  { field, LADLE_OPTION_FIELD, N_ ("Field with the document"), \
    N_ ("It holds the document’s text, unless it names a file or a URL."), \
    .flags = LADLE_OPTION_REQUIRED, .when = "IsInFields" }, \
  { "IsAFile", LADLE_OPTION_BOOLEAN, N_ ("It names a file"), \
    N_ ("The field holds a path, and that file is read."), .when = "IsInFields" }, \
  { "readurl", LADLE_OPTION_BOOLEAN, N_ ("It is a URL"), \
    N_ ("The document is fetched from it over HTTP."), .flags = LADLE_OPTION_BESIDE, \
    .when = "IsInFields&!IsAFile" }, \
  LADLE_FILE_LIST_OPTION ("!IsInFields"), \
  { "IsIgnoreEmptyFile", LADLE_OPTION_BOOLEAN, N_ ("Skip empty files"), \
    N_ ("A file of no bytes is passed over, and not parsed."), .flags = LADLE_OPTION_RARE }, \
  { "doNotFailIfNoFile", LADLE_OPTION_BOOLEAN, N_ ("Go on if there is no file"), \
    N_ ("Otherwise finding none of the listed files is an error."), .flags = LADLE_OPTION_RARE, \
    .initial = "Y" }, \
  { "addresultfile", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result"), \
    LADLE_HELP_RESULT_FILE, .flags = LADLE_OPTION_RARE }, \
  LADLE_LIMIT_OPTION

#define LADLE_DOCUMENT_READING(key) \
  .from_rows = "IsInFields", .field = (key), .is_file = "IsAFile", .is_url = "readurl", \
  .adds_result = "addresultfile", .skips_empty = "IsIgnoreEmptyFile", \
  .bears_no_files = "doNotFailIfNoFile"

#define LADLE_RECORDS_WORK \
  .category = LADLE_CATEGORY_INPUT, .derive_fields = ladle_records_derive, .run = ladle_records_run
/* clang-format on */

void ladle_records_derive (const LadleFieldsContext *context, LadleSchema *fields);
gboolean ladle_records_run (LadleStep *step, GError **error);

/* Has @converter watch the values of the source. The step keeps it. */
LadleConverter *ladle_records_watch (LadleRecords *self, LadleConverter *converter);
/* Sets a value from text, with trimming. The second also knows "null if" and the default. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_records_convert (LadleRecords *self, guint field,
                                                          LadleValue text, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_records_parse (LadleRecords *self, guint field,
                                                        LadleValue text, GError **error);
/* Sends the values and clears them. At the limit it returns FALSE, to hand on like a failure. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_records_emit (LadleRecords *self, GError **error);
void ladle_records_discard (LadleRecords *self);
/* Nothing so far will be repeated. */
void ladle_records_forget (LadleRecords *self);
/* For a step that REJECTS_OUTPUT: sends the values so far down the error hop, and clears them. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_records_reject (LadleRecords *self, const GError *cause,
                                                         GError **error);
/* Appends the line's number to the file that LADLE_BAD_LINE_OPTIONS name. @sheet may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_records_note_bad_line (LadleRecords *self,
                                                                const char *sheet, GError **error);

/* The same for the values of @node, under a name that is free, with @path in @column. It adds no
 * path twice. */
LadleSettings *ladle_settings_add_sampled_field (LadleSettings *settings, const LadleOutline *node,
                                                 const char *column, const char *path);

/* For Get Fields: adds a row for @field unless the table has one of its name. Returns it, or NULL.
 */
LadleSettings *ladle_settings_add_record_field (LadleSettings *settings, const LadleField *field);
/* For Get Fields, where position counts: makes the table list @fields. A row that has the name of
 * one keeps its settings. */
void ladle_settings_set_record_fields (LadleSettings *settings, const LadleSchema *fields);
