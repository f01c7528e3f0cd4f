/* Java's operators, and the methods of its numbers and dates. The first that fits is taken. */

#include "expression/text-tools.h"
#include "value/calendar.h"
#include "value/compare.h"

#define MOST_DECIMALS 1000

enum
{
  AND = LADLE_REMAINDER + 1,
  OR,
  XOR,
  LEFT,
  RIGHT,
  LEAST,
  MOST
};
enum
{
  YEAR,
  MONTH,
  DAY,
  WEEKDAY,
  HOUR,
  MINUTE,
  SECOND
};

static const struct
{
  double (*func) (double);
} curves[] = { { floor }, { ceil }, { rint }, { sqrt }, { cbrt }, { exp },  { log },
               { log10 }, { sin },  { cos },  { tan },  { asin }, { acos }, { atan } };

/* An int overflows at 32 bits. */
static gboolean
give_integer (const LadleCall *call, guint64 bits, LadleValue *result)
{
  char type = call->term->operator->type;

  return ladle_give (result, type == 'Z' ? ladle_value_boolean (bits != 0)
                                         : ladle_value_integer (type == 'I'   ? (gint32) bits
                                                                : type == 'C' ? (guint16) bits
                                                                              : (gint64) bits));
}

/* With one argument, the other is zero. */
static gboolean
operate_on_integers (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 left = call->n > 1 ? call->a[0].integer : 0;
  gint64 right = call->a[call->n - 1].integer;
  guint shift = right & (call->term->operator->type == 'I' ? 31 : 63);
  gint64 divisor = right == 0 || right == -1 ? 1 : right;
  const guint64 answers[] = { (guint64) left + right,
                              (guint64) left - right,
                              (guint64) left * right,
                              right == -1 ? -(guint64) left : (guint64) (left / divisor),
                              left % divisor,
                              left & right,
                              left | right,
                              left ^ right,
                              (guint64) left << shift,
                              left >> shift,
                              MIN (left, right),
                              MAX (left, right) };

  if (right == 0 && (call->variant == LADLE_DIVIDE || call->variant == LADLE_REMAINDER))
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s", _ ("Division by zero"));
  return give_integer (call, answers[call->variant], result);
}

static gboolean
operate_on_doubles (const LadleCall *call, LadleValue *result, GError **error)
{
  double left = call->n > 1 ? call->a[0].number : -0.0;
  double right = call->a[call->n - 1].number;
  const double answers[] = { left + right,
                             left - right,
                             left * right,
                             left / right,
                             call->variant == LADLE_REMAINDER ? fmod (left, right) : 0,
                             [LEAST] = isnan (left) ? left : MIN (left, right),
                             isnan (left) ? left : MAX (left, right) };

  return ladle_give (result, ladle_value_number (answers[call->variant]));
}

static gboolean
read_rounding (const LadleCall *call, guint index, LadleRounding *rounding, GError **error)
{
  *rounding = index < call->n ? (LadleRounding) call->a[index].integer : LADLE_ROUND_HALF_UP;
  return (*rounding <= LADLE_ROUND_HALF_EVEN
          && (index > call->n || ABS (call->a[index - 1].integer) <= MOST_DECIMALS))
         || ladle_call_refuse_range (call, error);
}

static gboolean
operate_on_decimals (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue left = call->n > 1 ? call->a[0] : ladle_big_number_from_integer (0, call->arena);
  LadleValue right = call->a[call->n - 1];

  if (call->variant >= LEAST)
    return ladle_give (
        result,
        (ladle_big_number_compare (left, right) <= 0) == (call->variant == LEAST) ? left : right);
  return ladle_value_calculate (call->variant, left, right, NULL, call->arena, result, error);
}

static gboolean
divide_to_scale (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleRounding rounding;

  /* Rounding up far behind the last decimal keeps a tie apart from what is just above it. */
  return read_rounding (call, 3, &rounding, error)
         && ladle_big_number_divide (
             call->a[0], call->a[1],
             (int) (call->a[0].length + 2 * call->a[1].length + ABS (call->a[2].integer)) + 50,
             LADLE_ROUND_UP, call->arena, result, error)
         && ladle_give (result, ladle_big_number_set_scale (*result, (int) call->a[2].integer,
                                                            rounding, call->arena));
}

static gboolean
set_scale (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleRounding rounding;

  return read_rounding (call, 2, &rounding, error)
         && ladle_give (result, ladle_big_number_set_scale (call->a[0], (int) call->a[1].integer,
                                                            rounding, call->arena));
}

static gboolean
strip_zeros (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_big_number_strip_zeros (call->a[0], call->arena));
}

static gboolean
take_absolute (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue value = call->a[0];

  if (value.type == LADLE_VALUE_BIGNUMBER)
    return ladle_give (result, ladle_value_bytes (value.type, value.bytes + (*value.bytes == '-'),
                                                  value.length - (*value.bytes == '-')));
  return value.type == LADLE_VALUE_NUMBER
             ? ladle_give (result, ladle_value_number (fabs (value.number)))
             : give_integer (call,
                             value.integer < 0 ? -(guint64) value.integer : (guint64) value.integer,
                             result);
}

static gboolean
take_sign (const LadleCall *call, LadleValue *result, GError **error)
{
  double sign = (ladle_value_to_double (call->a[0]) > 0) - (ladle_value_to_double (call->a[0]) < 0);

  return ladle_give (result, call->term->operator->type == 'D'
                                 ? ladle_value_number (sign)
                                 : ladle_value_integer ((gint64) sign));
}

static gboolean
apply_curve (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (
      result, ladle_value_number (call->n == 0   ? g_random_double ()
                                  : call->n == 1 ? curves[call->variant].func (call->a[0].number)
                                                 : (call->variant ? atan2 : pow) (
                                                     call->a[0].number, call->a[1].number)));
}

/* To the operator's type. The variant rounds first. */
static gboolean
cast (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue value = call->a[0];
  char type = call->term->operator->type;
  double most = type == 'J' ? 0x1p63 : 0x1p31;

  if (type == 'D')
    return ladle_give (result, ladle_value_number (ladle_value_to_double (value)));
  if (type == 'T')
    return ladle_give (result, ladle_value_date (value.integer));
  if (value.type == LADLE_VALUE_BIGNUMBER
      && !ladle_big_number_to_integer (
          ladle_big_number_set_scale (value, 0, LADLE_ROUND_DOWN, call->arena), &value.integer))
    return ladle_call_refuse_range (call, error);
  if (value.type == LADLE_VALUE_NUMBER)
    {
      double number = call->variant ? floor (value.number + 0.5) : value.number;

      value.integer = isnan (number)   ? 0
                      : number >= most ? (type == 'J' ? G_MAXINT64 : G_MAXINT32)
                                       : (gint64) MAX (number, -most);
    }
  return give_integer (call, value.integer, result);
}

static gboolean
get_now (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, (call->term->operator->type == 'T'
                                  ? ladle_value_date
                                  : ladle_value_integer) (g_get_real_time () / 1000));
}

static gboolean
get_date_part (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleCivilTime time;

  ladle_calendar_split (ladle_zone_to_wall (call->expression->zone, call->a[0].integer), &time);
  return ladle_give (
      result, ladle_value_integer ((int[]){ time.year - 1900, time.month - 1, time.day,
                                            ladle_calendar_get_weekday (time.days) - 1, time.hour,
                                            time.minute, time.second }[call->variant]));
}

/* Without a variant, the result is the order itself. */
static gboolean
compare (const LadleCall *call, LadleValue *result, GError **error)
{
  int order = ladle_value_compare (call->a[0], call->a[1]);

  if (call->variant == 0)
    return ladle_give (result, ladle_value_integer ((order > 0) - (order < 0)));
  return ladle_give (result, call->a[0].type == LADLE_VALUE_NUMBER
                                     && isunordered (call->a[0].number, call->a[1].number)
                                 ? ladle_value_boolean (FALSE)
                                 : ladle_order_test (order, call->variant));
}

/* Unlike in Java, two objects are the same if their values are. */
static gboolean
test_sameness (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue left = call->a[0];
  LadleValue right = call->a[1];
  gboolean are_numbers = ladle_value_type_is_numeric (left.type)
                         && ladle_value_type_is_numeric (right.type)
                         && (left.type == LADLE_VALUE_NUMBER || right.type == LADLE_VALUE_NUMBER);

  return ladle_give (
      result, ladle_value_boolean (
                  (are_numbers ? ladle_value_to_double (left) == ladle_value_to_double (right)
                               : left.type == right.type && ladle_value_compare (left, right) == 0)
                  == call->variant));
}

/* A Long never equals an int. */
static gboolean
test_equality (const LadleCall *call, LadleValue *result, GError **error)
{
  char types[] = { call->term->arguments[0]->type, call->term->arguments[1]->type };

  if (ladle_value_is_null (call->a[0]))
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” is used with null"),
                       call->term->operator->name);
  return ladle_give (
      result, ladle_value_boolean (call->a[0].type == call->a[1].type
                                   && (types[0] == types[1] || memchr (types, 'O', 2) != NULL)
                                   && ladle_value_identical (call->a[0], call->a[1])));
}

static gboolean
test_number (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (call->variant ? isinf (call->a[0].number)
                                                                : isnan (call->a[0].number)));
}

static gboolean
negate (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (call->a[0].integer != call->variant));
}

/* The variant is the value that settles it. */
static gboolean
join_conditions (const LadleCall *call, LadleValue *result, GError **error)
{
  return call->a[0].integer == call->variant ? ladle_give (result, call->a[0])
                                             : ladle_call_evaluate (call, 1, 'Z', result, error);
}

static gboolean
choose (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_call_evaluate (call, call->a[0].integer ? 1 : 2, 'O', result, error);
}

/* clang-format off */
#define ON_INTEGERS(name, operation) \
  { name, "II", 'I', operate_on_integers, operation }, \
  { name, "JJ", 'J', operate_on_integers, operation }
#define ARITHMETIC(name, method, operation) \
  ON_INTEGERS (name, operation), \
  { name, "DD", 'D', operate_on_doubles, operation }, \
  { method, "BB", 'B', operate_on_decimals, operation }
#define BITWISE(name, operation) \
  { name, "ZZ", 'Z', operate_on_integers, operation }, ON_INTEGERS (name, operation)
#define COMPARISON(name, type, wanted) \
  { name, "JJ", type, compare, wanted }, { name, "DD", type, compare, wanted }
#define CAST(name, type) \
  { name, "J", type, cast }, { name, "D", type, cast }, { name, "B", type, cast }
/* clang-format on */

const LadleOperator ladle_java_operators[] = {
  ARITHMETIC ("+", ".add", LADLE_ADD),
  ARITHMETIC ("-", ".subtract", LADLE_SUBTRACT),
  ARITHMETIC ("*", ".multiply", LADLE_MULTIPLY),
  ARITHMETIC ("/", ".divide", LADLE_DIVIDE),
  ARITHMETIC ("%", ".remainder", LADLE_REMAINDER),
  ARITHMETIC ("Math.min", ".min", LEAST),
  ARITHMETIC ("Math.max", ".max", MOST),
  { "-", "I", 'I', operate_on_integers, LADLE_SUBTRACT },
  { "-", "J", 'J', operate_on_integers, LADLE_SUBTRACT },
  { "-", "D", 'D', operate_on_doubles, LADLE_SUBTRACT },
  { ".negate", "B", 'B', operate_on_decimals, LADLE_SUBTRACT },
  BITWISE ("&", AND),
  BITWISE ("|", OR),
  BITWISE ("^", XOR),
  ON_INTEGERS ("<<", LEFT),
  ON_INTEGERS (">>", RIGHT),
  COMPARISON ("<", 'Z', LADLE_IF_BELOW),
  COMPARISON ("<=", 'Z', LADLE_IF_BELOW | LADLE_IF_EQUAL),
  COMPARISON (">", 'Z', LADLE_IF_ABOVE),
  COMPARISON (">=", 'Z', LADLE_IF_ABOVE | LADLE_IF_EQUAL),
  COMPARISON (".compareTo", 'I', 0),
  { ".compareTo", "BB", 'I', compare },
  { ".compareTo", "TT", 'I', compare },
  { ".before", "TT", 'Z', compare, LADLE_IF_BELOW },
  { ".after", "TT", 'Z', compare, LADLE_IF_ABOVE },
  { "==", "OO", 'Z', test_sameness, TRUE },
  { "!=", "OO", 'Z', test_sameness, FALSE },
  { ".equals", "OO", 'Z', test_equality },
  { "!", "Z", 'Z', negate, TRUE },
  { ".booleanValue", "Z", 'Z', negate, FALSE },
  { "Boolean.valueOf", "Z", 'Z', negate, FALSE },
  { "new Boolean", "Z", 'Z', negate, FALSE },
  { "&&", "Z?", 'Z', join_conditions, FALSE },
  { "||", "Z?", 'Z', join_conditions, TRUE },
  { "?:", "Z??", 'O', choose },
  CAST ("(int)", 'I'),
  CAST ("(long)", 'J'),
  CAST ("(char)", 'C'),
  CAST ("(double)", 'D'),
  CAST ("(float)", 'D'),
  CAST (".intValue", 'I'),
  CAST (".longValue", 'J'),
  CAST (".doubleValue", 'D'),
  CAST (".floatValue", 'D'),
  { "Integer.valueOf", "I", 'I', cast },
  { "new Integer", "I", 'I', cast },
  { "Long.valueOf", "J", 'J', cast },
  { "new Long", "J", 'J', cast },
  { "Double.valueOf", "D", 'D', cast },
  { "new Double", "D", 'D', cast },
  { "Math.round", "J", 'J', cast },
  { "Math.round", "D", 'J', cast, TRUE },
  { "Math.abs", "I", 'I', take_absolute },
  { "Math.abs", "J", 'J', take_absolute },
  { "Math.abs", "D", 'D', take_absolute },
  { ".abs", "B", 'B', take_absolute },
  { "Math.signum", "D", 'D', take_sign },
  { ".signum", "B", 'I', take_sign },
  { "Math.floor", "D", 'D', apply_curve, 0 },
  { "Math.ceil", "D", 'D', apply_curve, 1 },
  { "Math.rint", "D", 'D', apply_curve, 2 },
  { "Math.sqrt", "D", 'D', apply_curve, 3 },
  { "Math.cbrt", "D", 'D', apply_curve, 4 },
  { "Math.exp", "D", 'D', apply_curve, 5 },
  { "Math.log", "D", 'D', apply_curve, 6 },
  { "Math.log10", "D", 'D', apply_curve, 7 },
  { "Math.sin", "D", 'D', apply_curve, 8 },
  { "Math.cos", "D", 'D', apply_curve, 9 },
  { "Math.tan", "D", 'D', apply_curve, 10 },
  { "Math.asin", "D", 'D', apply_curve, 11 },
  { "Math.acos", "D", 'D', apply_curve, 12 },
  { "Math.atan", "D", 'D', apply_curve, 13 },
  { "Math.pow", "DD", 'D', apply_curve, FALSE },
  { "Math.atan2", "DD", 'D', apply_curve, TRUE },
  { "Math.random", "", 'D', apply_curve },
  { ".isNaN", "D", 'Z', test_number, FALSE },
  { "Double.isNaN", "D", 'Z', test_number, FALSE },
  { ".isInfinite", "D", 'Z', test_number, TRUE },
  { ".divide", "BBII", 'B', divide_to_scale },
  { ".setScale", "BI|I", 'B', set_scale },
  { ".stripTrailingZeros", "B", 'B', strip_zeros },
  { "new Date", "", 'T', get_now },
  { "System.currentTimeMillis", "", 'J', get_now },
  { "new Date", "J", 'T', cast },
  { ".getTime", "T", 'J', cast },
  { ".getYear", "T", 'I', get_date_part, YEAR },
  { ".getMonth", "T", 'I', get_date_part, MONTH },
  { ".getDate", "T", 'I', get_date_part, DAY },
  { ".getDay", "T", 'I', get_date_part, WEEKDAY },
  { ".getHours", "T", 'I', get_date_part, HOUR },
  { ".getMinutes", "T", 'I', get_date_part, MINUTE },
  { ".getSeconds", "T", 'I', get_date_part, SECOND },
  { 0 },
};
