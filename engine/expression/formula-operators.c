/* A formula's arithmetic, comparisons and logic. It computes in decimal. */

#include "expression/term.h"
#include "value/compare.h"

#define PRECISION 40
#define LONGEST_NUMBER 10000
#define NOT_AVAILABLE "#N/A"

enum
{
  BLANK,
  ERROR,
  ERROR_BUT_NA,
  NA,
  LOGICAL,
  NUMBER,
  TEXT,
  NOT_TEXT
};

static const struct
{
  double (*func) (double);
} curves[] = { { sqrt }, { exp },  { log },  { log10 }, { sin },  { cos },
               { tan },  { asin }, { acos }, { atan },  { acosh } };

static gboolean
calculate (const LadleCall *call, LadleOperation operation, LadleValue left, LadleValue right,
           LadleValue *result, GError **error)
{
  if (!ladle_value_calculate (operation, left, right,
                              &(LadleDivision){ PRECISION, LADLE_ROUND_HALF_UP }, call->arena,
                              result, error))
    return FALSE;
  *result = ladle_big_number_strip_zeros (*result, call->arena);
  return result->length <= LONGEST_NUMBER
         || ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s has no result that is a number"),
                        call->term->operator->name);
}

static gboolean
give_double (const LadleCall *call, double number, LadleValue *result, GError **error)
{
  if (!isfinite (number))
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s has no result that is a number"),
                       call->term->operator->name);
  return ladle_give (result, ladle_big_number_strip_zeros (
                                 ladle_big_number_from_double (number, call->arena), call->arena));
}

static LadleValue
whole (const LadleCall *call, gint64 integer)
{
  return ladle_big_number_from_integer (integer, call->arena);
}

static gboolean
operate (const LadleCall *call, LadleValue *result, GError **error)
{
  return calculate (call, call->variant, call->n > 1 ? call->a[0] : whole (call, 0),
                    call->a[call->n - 1], result, error);
}

static gboolean
take_per_cent (const LadleCall *call, LadleValue *result, GError **error)
{
  return calculate (call, LADLE_DIVIDE, call->a[0], whole (call, 100), result, error);
}

static gboolean
raise_to_power (const LadleCall *call, LadleValue *result, GError **error)
{
  return give_double (call,
                      pow (ladle_value_to_double (call->a[0]), ladle_value_to_double (call->a[1])),
                      result, error);
}

static gboolean
apply_curve (const LadleCall *call, LadleValue *result, GError **error)
{
  return give_double (call, curves[call->variant].func (ladle_value_to_double (call->a[0])), result,
                      error);
}

static gboolean
find_angle (const LadleCall *call, LadleValue *result, GError **error)
{
  return give_double (
      call,
      call->n == 0 ? G_PI
                   : atan2 (ladle_value_to_double (call->a[1]), ladle_value_to_double (call->a[0])),
      result, error);
}

static gboolean
take_absolute (const LadleCall *call, LadleValue *result, GError **error)
{
  return calculate (call, LADLE_MULTIPLY, call->a[0],
                    whole (call, ladle_big_number_sign (call->a[0])), result, error);
}

/* It has the sign of the divisor. */
static gboolean
take_modulo (const LadleCall *call, LadleValue *result, GError **error)
{
  return calculate (call, LADLE_REMAINDER, call->a[0], call->a[1], result, error)
         && (ladle_big_number_sign (*result) * ladle_big_number_sign (call->a[1]) >= 0
             || calculate (call, LADLE_ADD, *result, call->a[1], result, error));
}

static gboolean
round_number (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result,
                     ladle_big_number_set_scale (
                         call->a[0],
                         call->n > 1 ? (int) CLAMP (call->a[1].integer, -PRECISION, PRECISION) : 0,
                         call->variant, call->arena));
}

static gboolean
is_odd (const LadleCall *call, LadleValue integer)
{
  LadleValue rest;

  return ladle_big_number_remainder (integer, whole (call, 2), call->arena, &rest, NULL)
         && ladle_big_number_sign (rest) != 0;
}

static gboolean
test_parity (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (
      result, ladle_value_boolean (is_odd (call, ladle_big_number_set_scale (
                                                     call->a[0], 0, LADLE_ROUND_DOWN, call->arena))
                                   == call->variant));
}

static gboolean
round_to_parity (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue rounded = ladle_big_number_set_scale (call->a[0], 0, LADLE_ROUND_UP, call->arena);

  return calculate (call, ladle_big_number_sign (rounded) < 0 ? LADLE_SUBTRACT : LADLE_ADD, rounded,
                    whole (call, is_odd (call, rounded) != call->variant), result, error);
}

enum
{
  SUM,
  AVERAGE,
  VARIANCE,
  LEAST,
  MOST
};

/* Null values do not count. */
static gboolean
summarise (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue squares = whole (call, 0);
  LadleValue value;
  gint64 count = 0;

  *result = squares;
  for (guint i = 0; i < call->n; i++)
    {
      if (!ladle_call_evaluate (call, i, 'n', &value, error))
        return FALSE;
      if (ladle_value_is_null (value))
        continue;
      if (count++ == 0
          || (call->variant >= LEAST
              && (ladle_big_number_compare (value, *result) < 0) == (call->variant == LEAST)))
        *result = value;
      else if (call->variant < LEAST)
        *result = ladle_big_number_add (*result, value, call->arena);
      if (call->variant == VARIANCE)
        squares = ladle_big_number_add (
            squares, ladle_big_number_multiply (value, value, call->arena), call->arena);
    }
  if (call->variant == VARIANCE)
    *result = ladle_big_number_subtract (
        ladle_big_number_multiply (squares, whole (call, count), call->arena),
        ladle_big_number_multiply (*result, *result, call->arena), call->arena);
  return calculate (call, LADLE_DIVIDE, *result,
                    whole (call, call->variant == AVERAGE    ? count
                                 : call->variant == VARIANCE ? count * (count - 1)
                                                             : 1),
                    result, error);
}

/* As numbers if one is a number and the other can be, and else as texts. */
static gboolean
order_values (const LadleCall *call, LadleValue left, LadleValue right, int *order, GError **error)
{
  LadleValue numbers[] = { left, right };

  if (left.type != right.type && !ladle_value_is_null (left) && !ladle_value_is_null (right)
      && ladle_formula_convert (call, 'n', &numbers[0], NULL)
      && ladle_formula_convert (call, 'n', &numbers[1], NULL))
    *order = ladle_big_number_compare (numbers[0], numbers[1]);
  else if (left.type == right.type
           || (ladle_formula_convert (call, 't', &left, error)
               && ladle_formula_convert (call, 't', &right, error)))
    *order = ladle_value_compare (left, right);
  else
    return FALSE;
  return TRUE;
}

/* With more than two arguments, any may match the first. */
static gboolean
compare (const LadleCall *call, LadleValue *result, GError **error)
{
  int order;

  *result = ladle_value_boolean (FALSE);
  for (guint i = 1; i < call->n && !result->integer; i++)
    if (!order_values (call, call->a[0], call->a[i], &order, error))
      return FALSE;
    else
      *result = ladle_order_test (order, call->variant);
  return TRUE;
}

static gboolean
choose_by_condition (const LadleCall *call, LadleValue *result, GError **error)
{
  guint index = call->a[0].integer ? 1 : 2;

  return index < call->n ? ladle_call_evaluate (call, index, 'O', result, error)
                         : ladle_give (result, call->a[0]);
}

static gboolean
choose_by_number (const LadleCall *call, LadleValue *result, GError **error)
{
  return call->a[0].integer > 0 && call->a[0].integer < call->n
             ? ladle_call_evaluate (call, call->a[0].integer, 'O', result, error)
             : ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s has an argument out of range"),
                           call->term->operator->name);
}

/* The variant is the value that settles it. */
static gboolean
join_conditions (const LadleCall *call, LadleValue *result, GError **error)
{
  for (guint i = 0; i < call->n; i++)
    if (!ladle_call_evaluate (call, i, 'l', result, error) || result->integer == call->variant)
      break;
  return *error == NULL;
}

/* True for an odd count of true arguments, where the variant counts as one. */
static gboolean
count_truths (const LadleCall *call, LadleValue *result, GError **error)
{
  *result = ladle_value_boolean (call->variant);
  for (guint i = 0; i < call->n; i++)
    result->integer ^= call->a[i].integer;
  return TRUE;
}

static gboolean
fail (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_fail (error, LADLE_ERROR_VALUE, "%s", call->n == 0 ? NOT_AVAILABLE : "#VALUE!");
}

static gboolean
has_kind (const LadleCall *call, guint index, int kind, LadleValue *value)
{
  g_autoptr (GError) error = NULL;
  gboolean is_sound = ladle_call_evaluate (call, index, 'O', value, &error);
  gboolean is_missing = is_sound ? ladle_value_is_null (*value)
                                 : g_str_equal (error->message, NOT_AVAILABLE);
  const gboolean answers[] = { is_missing,
                               !is_sound,
                               !is_sound && !is_missing,
                               is_missing,
                               is_sound && value->type == LADLE_VALUE_BOOLEAN,
                               is_sound
                                   && (ladle_value_type_is_numeric (value->type)
                                       || ladle_value_type_is_date (value->type)),
                               is_sound && value->type == LADLE_VALUE_STRING,
                               !is_sound || value->type != LADLE_VALUE_STRING };

  return answers[kind];
}

static gboolean
test_kind (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (has_kind (call, 0, call->variant, result)));
}

/* A negative variant counts those that are not blank. */
static gboolean
count_kind (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 count = 0;

  for (guint i = 0; i < call->n; i++)
    count += has_kind (call, i, MAX (call->variant, BLANK), result) == (call->variant >= 0);
  return ladle_give (result, whole (call, count));
}

static gboolean
replace_missing (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_call_evaluate (call, has_kind (call, 0, NA, result), 'O', result, error);
}

static gboolean
test_reference (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (call->term->arguments[0]->field >= 0));
}

static gboolean
keep_number (const LadleCall *call, LadleValue *result, GError **error)
{
  *result = call->a[0].type == LADLE_VALUE_STRING || ladle_value_is_null (call->a[0])
                ? whole (call, 0)
                : call->a[0];
  return ladle_formula_convert (call, 'n', result, error);
}

const LadleOperator ladle_formula_operators[] = {
  { "+", "nn", 'O', operate, LADLE_ADD },
  { "-", "n|n", 'O', operate, LADLE_SUBTRACT },
  { "*", "nn", 'O', operate, LADLE_MULTIPLY },
  { "/", "nn", 'O', operate, LADLE_DIVIDE },
  { "^", "nn", 'O', raise_to_power },
  { "%", "n", 'O', take_per_cent },
  { "=", "OO", 'O', compare, LADLE_IF_EQUAL },
  { "<>", "OO", 'O', compare, LADLE_IF_BELOW | LADLE_IF_ABOVE },
  { "<", "OO", 'O', compare, LADLE_IF_BELOW },
  { "<=", "OO", 'O', compare, LADLE_IF_BELOW | LADLE_IF_EQUAL },
  { ">", "OO", 'O', compare, LADLE_IF_ABOVE },
  { ">=", "OO", 'O', compare, LADLE_IF_ABOVE | LADLE_IF_EQUAL },
  { "EQUALS", "OO", 'O', compare, LADLE_IF_EQUAL },
  { "IN", "OO*", 'O', compare, LADLE_IF_EQUAL },
  { "VALUE", "n", 'O', operate, LADLE_ADD },
  { "N", "O", 'O', keep_number },
  { "POWER", "nn", 'O', raise_to_power },
  { "ABS", "n", 'O', take_absolute },
  { "MOD", "nn", 'O', take_modulo },
  { "INT", "n", 'O', round_number, LADLE_ROUND_FLOOR },
  { "ROUND", "n|i", 'O', round_number, LADLE_ROUND_HALF_UP },
  { "EVEN", "n", 'O', round_to_parity, FALSE },
  { "ODD", "n", 'O', round_to_parity, TRUE },
  { "ISEVEN", "n", 'O', test_parity, FALSE },
  { "ISODD", "n", 'O', test_parity, TRUE },
  { "SQRT", "n", 'O', apply_curve, 0 },
  { "EXP", "n", 'O', apply_curve, 1 },
  { "LN", "n", 'O', apply_curve, 2 },
  { "LOG10", "n", 'O', apply_curve, 3 },
  { "SIN", "n", 'O', apply_curve, 4 },
  { "COS", "n", 'O', apply_curve, 5 },
  { "TAN", "n", 'O', apply_curve, 6 },
  { "ASIN", "n", 'O', apply_curve, 7 },
  { "ACOS", "n", 'O', apply_curve, 8 },
  { "ATAN", "n", 'O', apply_curve, 9 },
  { "ACOSH", "n", 'O', apply_curve, 10 },
  { "ATAN2", "nn", 'O', find_angle },
  { "PI", "", 'O', find_angle },
  { "SUM", "?*", 'O', summarise, SUM },
  { "AVERAGE", "?*", 'O', summarise, AVERAGE },
  { "VAR", "?*", 'O', summarise, VARIANCE },
  { "MIN", "?*", 'O', summarise, LEAST },
  { "MAX", "?*", 'O', summarise, MOST },
  { "COUNT", "?*", 'O', count_kind, NUMBER },
  { "COUNTA", "?*", 'O', count_kind, -1 },
  { "COUNTBLANK", "?*", 'O', count_kind, BLANK },
  { "IF", "l?|?", 'O', choose_by_condition },
  { "CHOOSE", "i?*", 'O', choose_by_number },
  { "IFNA", "??", 'O', replace_missing },
  { "AND", "?*", 'O', join_conditions, FALSE },
  { "OR", "?*", 'O', join_conditions, TRUE },
  { "XOR", "l*", 'O', count_truths, FALSE },
  { "NOT", "l", 'O', count_truths, TRUE },
  { "TRUE", "", 'O', count_truths, TRUE },
  { "FALSE", "", 'O', count_truths, FALSE },
  { "NA", "", 'O', fail },
  { "ERROR", "O*", 'O', fail },
  { "ISBLANK", "?", 'O', test_kind, BLANK },
  { "ISERROR", "?", 'O', test_kind, ERROR },
  { "ISERR", "?", 'O', test_kind, ERROR_BUT_NA },
  { "ISNA", "?", 'O', test_kind, NA },
  { "ISLOGICAL", "?", 'O', test_kind, LOGICAL },
  { "ISNUMBER", "?", 'O', test_kind, NUMBER },
  { "ISTEXT", "?", 'O', test_kind, TEXT },
  { "ISNONTEXT", "?", 'O', test_kind, NOT_TEXT },
  { "ISREF", "?", 'O', test_reference },
  { 0 },
};
