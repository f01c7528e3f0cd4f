/* The rules by which a dialect gives a field the column that Kettle would. */

#pragma once

#include "value/field.h"

#define LADLE_ANY_LENGTH G_MAXINT
/* Kettle takes any longer text for a large object. */
#define LADLE_LONGEST_TEXT 9999998

typedef enum
{
  LADLE_FOR_BOOLEAN = 1 << 0,
  LADLE_FOR_INTEGER = 1 << 1,
  /* The other numbers, by whether their precision is unset, 0 or more. */
  LADLE_FOR_UNSCALED = 1 << 2,
  LADLE_FOR_ROUNDED = 1 << 3,
  LADLE_FOR_SCALED = 1 << 4,
  LADLE_FOR_DATE = 1 << 5,
  LADLE_FOR_TIMESTAMP = 1 << 6,
  LADLE_FOR_BINARY = 1 << 7,
  LADLE_FOR_TEXT = 1 << 8,

  /* A field that is read from such a column is of one of these kinds too. */
  LADLE_FOR_STORED_DAY = 1 << 9,
  LADLE_FOR_STORED_DECIMAL = 1 << 10,
  LADLE_FOR_STORED_LONG_TEXT = 1 << 11,

  LADLE_FOR_WHOLE = LADLE_FOR_INTEGER | LADLE_FOR_ROUNDED,
  LADLE_FOR_DECIMALS = LADLE_FOR_UNSCALED | LADLE_FOR_ROUNDED | LADLE_FOR_SCALED,
  LADLE_FOR_NUMBERS = LADLE_FOR_INTEGER | LADLE_FOR_DECIMALS,
  LADLE_FOR_DATES = LADLE_FOR_DATE | LADLE_FOR_TIMESTAMP,
} LadleFieldKinds;

/* The first rule that a field is of and no longer than counts. A field without a length has -1. In
 * a type, "$1" is the length, "$2" the precision and "$3" their sum. Rules end with a row of zeros.
 */
typedef struct
{
  LadleFieldKinds kinds;
  int longest;
  const char *type;
} LadleTypeRule;

/* Whether each kind of field has a rule for any length. */
gboolean ladle_type_rules_are_complete (const LadleTypeRule *rules);
/* NULL if no rule is for @field. @rules may be NULL. */
char *ladle_type_rules_apply (const LadleTypeRule *rules, const LadleField *field);
