/* Runs a transformation or a job for each group of rows, and sends on what comes of it. */

#pragma once

#include "job/call.h"
#include "kit/options.h"
#include "kit/suggestions.h"
#include "rows/builder.h"

typedef struct
{
  LadleGraph *graph;
  LadleJobResult *group;
  LadleBuilder *builder;
  LadleBatch *leader; /* the row whose fields fill the parameters */
  gint64 n_rows;
  gint64 start_time;
  int group_field; /* or -1 */
  LadleOutput *outcomes;
  LadleOutput *rows;
  LadleOutput *files;
  LadleOutput *copies;
} LadleExecutor;

extern const LadleOption ladle_executor_parameter_columns[];

/* clang-format off */
#define LADLE_OUTCOME(tag, label, name) \
  { "execution_" tag "_field", LADLE_OPTION_TEXT, (label), .initial = "Execution" name, \
    .when = "execution_result_target_step" }

#define LADLE_EXECUTOR_OPTIONS \
  { "group_size", LADLE_OPTION_INTEGER, N_ ("Rows in a group"), N_ ("With 0, all rows."), \
    LADLE_OPTION_VARIABLES, "1" }, \
  { "group_field", LADLE_OPTION_FIELD, N_ ("Or while this field stays the same"), \
    .flags = LADLE_OPTION_VARIABLES, .when = "!group_size" }, \
  { "group_time", LADLE_OPTION_INTEGER, N_ ("Or for this many milliseconds"), \
    .flags = LADLE_OPTION_VARIABLES, .when = "!group_size" }, \
  { "parameters/inherit_all_vars", LADLE_OPTION_BOOLEAN, N_ ("Pass all variables on"), \
    .initial = "Y", .missing = "Y" }, \
  { "parameters/variablemapping", LADLE_OPTION_TABLE, N_ ("Parameters"), \
    .columns = ladle_executor_parameter_columns, .suggest = ladle_suggest_parameters }, \
  LADLE_PAGE (N_ ("Outcome")), \
  { "execution_result_target_step", LADLE_OPTION_TARGET_STEP, N_ ("Send the outcome to") }, \
  LADLE_OUTCOME ("time", N_ ("Time field"), "Time"), \
  LADLE_OUTCOME ("result", N_ ("Success field"), "Result"), \
  LADLE_OUTCOME ("errors", N_ ("Errors field"), "NrErrors"), \
  LADLE_OUTCOME ("lines_read", N_ ("Rows read field"), "LinesRead"), \
  LADLE_OUTCOME ("lines_written", N_ ("Rows written field"), "LinesWritten"), \
  LADLE_OUTCOME ("lines_input", N_ ("Rows input field"), "LinesInput"), \
  LADLE_OUTCOME ("lines_output", N_ ("Rows output field"), "LinesOutput"), \
  LADLE_OUTCOME ("lines_rejected", N_ ("Rows rejected field"), "LinesRejected"), \
  LADLE_OUTCOME ("lines_updated", N_ ("Rows updated field"), "LinesUpdated"), \
  LADLE_OUTCOME ("lines_deleted", N_ ("Rows deleted field"), "LinesDeleted"), \
  LADLE_OUTCOME ("files_retrieved", N_ ("Files retrieved field"), "FilesRetrieved"), \
  LADLE_OUTCOME ("exit_status", N_ ("Exit status field"), "ExitStatus"), \
  LADLE_OUTCOME ("log_text", N_ ("Log field"), "LogText"), \
  LADLE_OUTCOME ("log_channelid", N_ ("Log id field"), "LogChannelId"), \
  LADLE_PAGE (N_ ("Result")), \
  { "result_rows_target_step", LADLE_OPTION_TARGET_STEP, N_ ("Send the result rows to") }, \
  { "result_rows_field", LADLE_OPTION_TABLE, N_ ("Their fields"), \
    .columns = ladle_plain_field_columns, .when = "result_rows_target_step" }, \
  { "result_files_target_step", LADLE_OPTION_TARGET_STEP, N_ ("Send the result files to") }, \
  { "result_files_file_name_field", LADLE_OPTION_TEXT, N_ ("File name field"), \
    .initial = "FileName", .when = "result_files_target_step" }

#define LADLE_EXECUTOR_WORK \
  .derive_target_fields = ladle_executor_derive, .state_size = sizeof (LadleExecutor), \
  .init = ladle_executor_init, .prepare = ladle_executor_prepare, \
  .process_row = ladle_executor_take, .finish = ladle_executor_finish, \
  .clear = ladle_executor_clear
/* clang-format on */

LadleSchema *ladle_executor_derive (const LadleFieldsContext *context, const LadleHop *hop);
gboolean ladle_executor_init (LadleStep *step, GError **error);
gboolean ladle_executor_prepare (LadleStep *step, GError **error);
gboolean ladle_executor_take (LadleStep *step, LadleRow *row, GError **error);
gboolean ladle_executor_finish (LadleStep *step, GError **error);
void ladle_executor_clear (gpointer state);
