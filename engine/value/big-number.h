/* Exact decimal arithmetic with the scales of Java's BigDecimal.
 *
 * A BigNumber travels as the text that BigDecimal prints, such as 1.10 or 1E+3, so two values have
 * the same bytes exactly when they have the same digits and scale. Arguments are never null. */

#pragma once

#include "value/digits.h"

/* The largest exponent that text may give, which bounds the work of arithmetic. */
#define LADLE_BIG_NUMBER_MAX_EXPONENT 100000

/* Numbered as in Java. */
typedef enum
{
  LADLE_ROUND_UP,
  LADLE_ROUND_DOWN,
  LADLE_ROUND_CEILING,
  LADLE_ROUND_FLOOR,
  LADLE_ROUND_HALF_UP,
  LADLE_ROUND_HALF_DOWN,
  LADLE_ROUND_HALF_EVEN,
  LADLE_ROUND_UNNECESSARY,
  LADLE_ROUND_HALF_CEILING,
} LadleRounding;

/* Reads a plain decimal, with an optional sign and exponent. */
gboolean ladle_big_number_parse (LadleValue text, LadleArena *arena, LadleValue *result);
/* @scale is at least the number of decimals in @digits. */
LadleValue ladle_big_number_from_digits (const LadleDigits *digits, int scale, LadleArena *arena);
LadleValue ladle_big_number_from_integer (gint64 integer, LadleArena *arena);
/* By its shortest digits. @number is finite. */
LadleValue ladle_big_number_from_double (double number, LadleArena *arena);

/* @digits needs room for the length of @self. Returns the scale. */
int ladle_big_number_to_digits (LadleValue self, LadleDigits *digits);
double ladle_big_number_to_double (LadleValue self);
gboolean ladle_big_number_to_integer (LadleValue self, gint64 *integer);

int ladle_big_number_sign (LadleValue self);
int ladle_big_number_compare (LadleValue left, LadleValue right);
/* BigDecimal's hashCode(). */
guint32 ladle_big_number_hash (LadleValue self);

LadleValue ladle_big_number_add (LadleValue left, LadleValue right, LadleArena *arena);
LadleValue ladle_big_number_subtract (LadleValue left, LadleValue right, LadleArena *arena);
LadleValue ladle_big_number_multiply (LadleValue left, LadleValue right, LadleArena *arena);
/* These two fail on a zero divisor. With a @precision of 0 the quotient must be exact. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_big_number_divide (LadleValue left, LadleValue right,
                                                            int precision, LadleRounding rounding,
                                                            LadleArena *arena, LadleValue *result,
                                                            GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_big_number_remainder (LadleValue left, LadleValue right,
                                                               LadleArena *arena,
                                                               LadleValue *result, GError **error);

LadleValue ladle_big_number_set_scale (LadleValue self, int scale, LadleRounding rounding,
                                       LadleArena *arena);
/* Drops the zeros that end the fraction. */
LadleValue ladle_big_number_strip_zeros (LadleValue self, LadleArena *arena);
