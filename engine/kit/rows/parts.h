/* Turns a part of a text into a field, with "null if" and a default, as the splitting steps do. */

#pragma once

#include "kit/options.h"

/* clang-format off */
#define LADLE_PART_COLUMNS \
  LADLE_FORMAT_COLUMNS, \
  LADLE_TRIM_COLUMN ("trimtype"), \
  { "nullif", LADLE_OPTION_TEXT, NC_ ("column", "Null if"), \
    N_ ("Text that stands for no value, such as N/A."), .flags = LADLE_OPTION_RARE }, \
  { "ifnull", LADLE_OPTION_TEXT, NC_ ("value", "Default"), \
    N_ ("The text to use where there is no value."), .flags = LADLE_OPTION_RARE }
/* clang-format on */

typedef struct
{
  const char *name;
  LadleConverter *parser;
  LadleValue null_text;
  LadleValue default_text;
  LadleTrim trim;
  gboolean is_string;
} LadlePart;

/* The field that a row with those columns describes. */
LadleField ladle_part_get_field (const LadleSettings *row);
/* @step keeps what it needs. */
LadlePart ladle_part_make (LadleStep *step, const LadleSettings *row);

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_part_parse (const LadlePart *self, LadleValue text,
                                                     LadleArena *arena, LadleValue *value,
                                                     GError **error);
