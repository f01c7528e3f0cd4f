/* What the entries that run a transformation, a job or a script have in common. */

#pragma once

#include "kit/calls/own-log.h"
#include "kit/suggestions.h"

extern const LadleOption ladle_passed_parameter_columns[];

/* clang-format off */
#define LADLE_PER_ROW_OPTIONS \
  { "exec_per_row", LADLE_OPTION_BOOLEAN, N_ ("Run once for each result row") }, \
  { "arg_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Pass result rows as arguments") }

#define LADLE_CALLING_OPTIONS \
  LADLE_PER_ROW_OPTIONS, \
  { "params_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Pass result rows to parameters") }, \
  { "slave_server_name", LADLE_OPTION_TEXT, N_ ("Remote server"), .flags = LADLE_OPTION_UNSUPPORTED }, \
  { "run_configuration", LADLE_OPTION_TEXT, N_ ("Run configuration"), \
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_VARIABLES, .initial = "Pentaho local" }, \
  LADLE_KEPT ("wait_until_finished", "Y"), \
  LADLE_KEPT ("follow_abort_remote", "N"), \
  LADLE_PAGE (N_ ("Parameters")), \
  { "parameters/pass_all_parameters", LADLE_OPTION_BOOLEAN, N_ ("Pass all parameters on"), \
    .initial = "Y", .missing = "Y" }, \
  { "parameters/parameter", LADLE_OPTION_TABLE, N_ ("Parameters"), \
    .columns = ladle_passed_parameter_columns, .suggest = ladle_suggest_parameters }, \
  LADLE_OWN_LOG_OPTIONS
/* clang-format on */

/* One run. @row is a batch of one row, or NULL unless it runs for each. */
typedef struct
{
  const LadleBatch *row;
  const char *const *arguments;
  gpointer data;
} LadleTurn;

/* Takes one turn, or one for each result row until there is an error, and sets the flag. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_entry_take_turns (
    LadleEntry *self, gboolean (*take) (LadleEntry *entry, const LadleTurn *turn, GError **error),
    gpointer data, GError **error);
/* The text of the field that a row of the parameters names. It is NULL if that names none. */
char *ladle_turn_dup_field (const LadleTurn *self, const LadleSettings *parameter);
/* Runs @graph, and takes on its result. Returns its flag. */
gboolean ladle_entry_call (LadleEntry *self, const LadleTurn *turn, LadleVariables *variables,
                           GHashTable *parameters);
