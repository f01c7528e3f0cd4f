/* What the entries that run a transformation, a job or a script have in common. */

#pragma once

#include "kit/calls/own-log.h"
#include "kit/suggestions.h"

extern const LadleOption ladle_passed_parameter_columns[];

/* clang-format off */
#define LADLE_PER_ROW_OPTIONS \
  { "exec_per_row", LADLE_OPTION_BOOLEAN, N_ ("Run once for each result row"), \
    N_ ("The rows come from an earlier Copy rows to result. The first failure ends it.") }, \
  { "arg_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Pass result rows as arguments"), \
    N_ ("When it runs for each row, the row’s values become its command-line arguments."), \
    .flags = LADLE_OPTION_RARE }

#define LADLE_CALLING_OPTIONS \
  LADLE_PER_ROW_OPTIONS, \
  { "parameters/parameter", LADLE_OPTION_TABLE, N_ ("Parameters"), \
    N_ ("The values that the called file gets, in place of its defaults."), \
    .columns = ladle_passed_parameter_columns, .suggest = ladle_suggest_parameters }, \
  { "parameters/pass_all_parameters", LADLE_OPTION_BOOLEAN, N_ ("Pass all parameters on"), \
    N_ ("Parameters that are not listed take this job’s values of the same name."), \
    .initial = "Y", .missing = "Y" }, \
  { "params_from_previous", LADLE_OPTION_BOOLEAN, N_ ("Pass result rows to parameters"), \
    N_ ("Result fields fill parameters without it. For a job, it also passes all parameters on."), \
    .flags = LADLE_OPTION_RARE }, \
  { "slave_server_name", LADLE_OPTION_TEXT, N_ ("Remote server"), \
    N_ ("Ladle runs everything on this machine, so this must be empty."), \
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE }, \
  { "run_configuration", LADLE_OPTION_TEXT, N_ ("Run configuration"), \
    N_ ("Ladle runs everything on this machine, so this must be Pentaho local."), \
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, \
    .initial = "Pentaho local" }, \
  LADLE_OWN_LOG_OPTIONS, \
  LADLE_KEPT ("wait_until_finished", "Y"), \
  LADLE_KEPT ("follow_abort_remote", "N")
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
