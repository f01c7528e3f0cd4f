/* What formulas and Java need of BigDecimal beyond value/big-number.h. */

#pragma once

#include "value/arithmetic.h"

int ladle_decimal_get_scale (LadleValue number, LadleArena *arena);
/* A finite Integer, Number or BigNumber by the digits that Java prints, so that 3.0 keeps its
 * decimal. */
LadleValue ladle_decimal_from_value (LadleValue number, LadleArena *arena);
/* With every digit of the binary value. @number is finite. */
LadleValue ladle_decimal_from_exact_double (double number, LadleArena *arena);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_decimal_divide (LadleValue left, LadleValue right,
                                                         int scale, LadleRounding rounding,
                                                         LadleArena *arena, LadleValue *result,
                                                         GError **error);
/* As ladle_value_calculate(), but always with Java's scale, and a quotient must be exact. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_decimal_calculate (LadleOperation operation,
                                                            LadleValue left, LadleValue right,
                                                            LadleArena *arena, LadleValue *result,
                                                            GError **error);
/* A String, without an exponent. */
LadleValue ladle_decimal_to_plain_text (LadleValue number, LadleArena *arena);
