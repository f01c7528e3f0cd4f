/* The fields in which the script steps tell what a script did. */

#pragma once

#include "db/script.h"
#include "kit/databases/session.h"

#define LADLE_N_SCRIPT_COUNTS 4

/* clang-format off */
#define LADLE_SCRIPT_COUNT_OPTIONS \
  { "insert_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for rows inserted"), \
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE }, \
  { "update_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for rows updated"), \
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE }, \
  { "delete_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for rows deleted"), \
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE }, \
  { "read_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for rows read"), \
    LADLE_HELP_OPTIONAL_FIELD, .flags = LADLE_OPTION_RARE }
/* clang-format on */

void ladle_script_counts_derive (const LadleFieldsContext *context, LadleSchema *fields);
/* Sets a value for each of them that is named, and returns how many those are. */
guint ladle_script_counts_get (LadleStep *step, const LadleScript *script, LadleValue *values);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_script_counts_emit (LadleStep *step,
                                                             const LadleScript *script,
                                                             LadleRow *row, GError **error);
