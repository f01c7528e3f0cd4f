/* Arithmetic on Integers, Numbers and BigNumbers, with Java's results. Both operands have the same
 * one of these types and are not null. A failure is a LADLE_ERROR_VALUE. */

#pragma once

#include "value/big-number.h"

typedef enum
{
  LADLE_ADD,
  LADLE_SUBTRACT,
  LADLE_MULTIPLY,
  LADLE_DIVIDE,
  LADLE_REMAINDER,
} LadleOperation;

/* How BigNumbers are divided. Zeroed, a quotient is exact if it can be, and else has 34 digits. */
typedef struct
{
  int precision;
  LadleRounding rounding;
} LadleDivision;

/* @division may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_value_calculate (LadleOperation operation, LadleValue left,
                                                          LadleValue right,
                                                          const LadleDivision *division,
                                                          LadleArena *arena, LadleValue *result,
                                                          GError **error);

/* The same for columns, where a null gives null. It stops before a BigNumber, another type or a
 * failure, and returns how many it has done. */
guint ladle_values_calculate (LadleOperation operation, const LadleValue *left,
                              const LadleValue *right, guint n_values, LadleValue *results);

/* @integer as a value of the numeric @type. */
LadleValue ladle_value_from_integer (gint64 integer, LadleValueType type, LadleArena *arena);
double ladle_value_to_double (LadleValue number);

/* Rounds the shortest decimal form of @number, so 2.675 is a tie. */
double ladle_number_round (double number, int n_decimals, LadleRounding rounding);
