#include "expression/decimals.h"

#include <float.h>
#include <math.h>

#include "value/convert.h"
#include "value/text.h"

static LadleDigits
get_digits (LadleValue number, LadleArena *arena, int *scale)
{
  LadleDigits digits = { .digits = ladle_arena_alloc (arena, number.length) };

  *scale = ladle_big_number_to_digits (number, &digits);
  return digits;
}

int
ladle_decimal_get_scale (LadleValue number, LadleArena *arena)
{
  int scale;

  get_digits (number, arena, &scale);
  return scale;
}

LadleValue
ladle_decimal_from_value (LadleValue number, LadleArena *arena)
{
  if (number.type == LADLE_VALUE_INTEGER)
    return ladle_big_number_from_integer (number.integer, arena);
  if (number.type == LADLE_VALUE_NUMBER)
    ladle_big_number_parse (ladle_value_to_plain_text (number, arena), arena, &number);
  return number;
}

LadleValue
ladle_decimal_from_exact_double (double number, LadleArena *arena)
{
  char text[DBL_MAX_10_EXP - DBL_MIN_EXP + 2 * DBL_MANT_DIG];
  char format[16];
  LadleValue result;
  int exponent;

  /* Each bit after the point takes one decimal. */
  frexp (number, &exponent);
  g_snprintf (format, sizeof format, "%%.%df", MAX (DBL_MANT_DIG - exponent, 0));
  g_ascii_formatd (text, sizeof text, format, number);
  ladle_big_number_parse (ladle_value_string (text), arena, &result);
  return ladle_big_number_strip_zeros (result, arena);
}

gboolean
ladle_decimal_divide (LadleValue left, LadleValue right, int scale, LadleRounding rounding,
                      LadleArena *arena, LadleValue *result, GError **error)
{
  int unused;
  LadleDigits dividend = get_digits (left, arena, &unused);
  LadleDigits divisor = get_digits (right, arena, &unused);
  int n_kept = MAX (dividend.point - divisor.point + 1 + scale, 0);

  /* No run of nines or zeros is as long as both operands, so rounding up behind that keeps a tie
   * apart from its neighbours. */
  if (!ladle_big_number_divide (left, right, n_kept + dividend.n_digits + divisor.n_digits + 2,
                                LADLE_ROUND_UP, arena, result, error))
    return FALSE;
  *result = ladle_big_number_set_scale (*result, scale, rounding, arena);
  return TRUE;
}

/* Its scale follows from that of the whole quotient, which Java keeps as near to the difference of
 * the operands' scales as its digits allow. */
static gboolean
take_remainder (LadleValue left, LadleValue right, LadleArena *arena, LadleValue *result,
                GError **error)
{
  int scale = ladle_decimal_get_scale (left, arena) - ladle_decimal_get_scale (right, arena);
  LadleValue times;
  LadleDigits digits;
  int unused;

  if (!ladle_decimal_divide (left, right, 0, LADLE_ROUND_DOWN, arena, &times, error))
    return FALSE;
  digits = get_digits (times, arena, &unused);
  if (digits.n_digits > 0)
    scale = MAX (scale, digits.n_digits - digits.point);
  times = ladle_big_number_set_scale (times, scale, LADLE_ROUND_DOWN, arena);
  *result = ladle_big_number_subtract (left, ladle_big_number_multiply (times, right, arena),
                                       arena);
  return TRUE;
}

gboolean
ladle_decimal_calculate (LadleOperation operation, LadleValue left, LadleValue right,
                         LadleArena *arena, LadleValue *result, GError **error)
{
  if (operation == LADLE_DIVIDE)
    return ladle_big_number_divide (left, right, 0, LADLE_ROUND_UNNECESSARY, arena, result, error);
  if (operation == LADLE_REMAINDER)
    return take_remainder (left, right, arena, result, error);
  if (operation != LADLE_MULTIPLY)
    return ladle_value_calculate (operation, left, right, NULL, arena, result, error);
  *result = ladle_big_number_multiply (left, right, arena);
  return TRUE;
}

LadleValue
ladle_decimal_to_plain_text (LadleValue number, LadleArena *arena)
{
  int scale;
  LadleDigits digits = get_digits (number, arena, &scale);
  g_autoptr (GString) text = g_string_new (digits.negative ? "-" : "");
  int point = digits.n_digits > 0 ? digits.point : 0;

  for (int i = MIN (point - 1, 0); i < point + MAX (scale, 0); i++)
    {
      if (i == point)
        g_string_append_c (text, '.');
      g_string_append_c (text, i >= 0 && i < digits.n_digits ? digits.digits[i] : '0');
    }
  return ladle_text_from_buffer (text, arena);
}
