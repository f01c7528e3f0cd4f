/* For the steps whose table "fields/field" changes Strings, in place or into new fields. */

#pragma once

#include "kit/options.h"

#define LADLE_STRING_RULES "fields/field"

/* clang-format off */
#define LADLE_STRING_RULE_COLUMNS \
  { "in_stream_name", LADLE_OPTION_FIELD, N_ ("Field"), \
    N_ ("It must be a String. Convert any other with Select values first."), \
    .flags = LADLE_OPTION_MAIN }, \
  { "out_stream_name", LADLE_OPTION_NEW_FIELD, N_ ("New field"), LADLE_HELP_IN_PLACE, \
    .flags = LADLE_OPTION_VARIABLES }
/* clang-format on */

typedef struct
{
  guint source;
  guint target;
} LadleStringRule;

/* New fields have @length. */
void ladle_string_rules_derive (const LadleSettings *settings, LadleSchema *fields, int length);
/* One for each row of the table, kept by @step. */
LadleStringRule *ladle_string_rules_new (LadleStep *step, GError **error);

/* A LadleSuggestFunc that adds a row for each incoming String. */
gboolean ladle_suggest_string_fields (const LadleFieldsContext *context, LadleSettings *settings,
                                      const LadleOption *table, GError **error);
