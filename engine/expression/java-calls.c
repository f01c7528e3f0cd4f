#include "expression/java-calls.h"

/* From the narrowest. */
#define NUMBERS "CIJD"

static const struct
{
  const char *name;
  char type;
  gint64 integer;
  double number;
} constants[] = {
  { "Boolean.TRUE", 'Z', TRUE },
  { "Boolean.FALSE", 'Z', FALSE },
  { "Math.PI", 'D', .number = G_PI },
  { "Math.E", 'D', .number = G_E },
  { "Double.NaN", 'D', .number = NAN },
  { "Double.MAX_VALUE", 'D', .number = G_MAXDOUBLE },
  { "Long.MAX_VALUE", 'J', G_MAXINT64 },
  { "Long.MIN_VALUE", 'J', G_MININT64 },
  { "Integer.MAX_VALUE", 'I', G_MAXINT32 },
  { "Integer.MIN_VALUE", 'I', G_MININT32 },
  { "BigDecimal.ZERO", 'B', 0 },
  { "BigDecimal.ONE", 'B', 1 },
  { "BigDecimal.TEN", 'B', 10 },
};

/* In the order of LadleRounding. */
static const char *const roundings[] = { "UP",      "DOWN",      "CEILING",  "FLOOR",
                                         "HALF_UP", "HALF_DOWN", "HALF_EVEN" };

LadleTerm *
ladle_java_get_constant (LadleExpression *self, const char *name)
{
  const char *rounding = g_str_has_prefix (name, "RoundingMode.")       ? strchr (name, '.') + 1
                         : g_str_has_prefix (name, "BigDecimal.ROUND_") ? strchr (name, '_') + 1
                                                                        : "";

  for (guint i = 0; i < G_N_ELEMENTS (roundings); i++)
    if (g_str_equal (rounding, roundings[i]))
      return ladle_term_new_constant (self, 'I', ladle_value_integer (i));
  for (guint i = 0; i < G_N_ELEMENTS (constants); i++)
    {
      char type = constants[i].type;

      if (g_str_equal (name, constants[i].name))
        return ladle_term_new_constant (
            self, type,
            type == 'Z'   ? ladle_value_boolean ((gboolean) constants[i].integer)
            : type == 'D' ? ladle_value_number (constants[i].number)
            : type == 'B' ? ladle_big_number_from_integer (constants[i].integer, self->arena)
                          : ladle_value_integer (constants[i].integer));
    }
  return ladle_expression_fail (self, LADLE_ERROR_UNSUPPORTED, _ ("Java’s %s is unsupported"),
                                name);
}

static gboolean
fits (char given, char wanted)
{
  return given == wanted || given == 'O' || wanted == 'O' || wanted == '?'
         || (given == 'N' && strchr ("SBT", wanted) != NULL)
         || (strchr (NUMBERS, given) != NULL && strchr (strchr (NUMBERS, given), wanted) != NULL);
}

static const LadleOperator *
find_operator (const char *name, LadleTerm *const *arguments, guint n_arguments)
{
  const LadleOperator *tables[] = { ladle_java_operators, ladle_java_text_operators };

  for (guint table = 0; table < G_N_ELEMENTS (tables); table++)
    for (const LadleOperator *operator= tables[table]; operator->name != NULL; operator++)
      {
        gboolean suits = g_str_equal (operator->name, name)
                         && ladle_operator_takes (operator, n_arguments);

        for (guint i = 0; suits && i < n_arguments; i++)
          suits = fits (arguments[i]->type, ladle_operator_get_parameter (operator, i));
        if (suits)
          return operator;
      }
  return NULL;
}

static gboolean
has_type (LadleTerm *const *arguments, guint n_arguments, char type)
{
  return n_arguments > 0
         && (arguments[0]->type == type || has_type (arguments + 1, n_arguments - 1, type));
}

LadleTerm *
ladle_java_call (LadleExpression *self, const char *name, LadleTerm **arguments, guint n_arguments)
{
  const LadleOperator *operator;
  LadleTerm *term;

  if (self->failure != NULL)
    return NULL;
  for (guint i = 0,
             joins = g_str_equal (name, "+") && n_arguments == 2 && has_type (arguments, 2, 'S');
       joins && i < 2; i++)
    if ((arguments[i] = ladle_java_call (self, "String.valueOf", &arguments[i], 1)) == NULL)
      return NULL;
  if ((operator= find_operator (name, arguments, n_arguments)) == NULL
      && !g_ascii_isalpha (name[name[0] != '\0' && name[1] != '\0']))
    return ladle_expression_fail (self, LADLE_ERROR_SETTINGS,
                                  _ ("“%s” does not take values of these types"), name);
  if (operator== NULL)
    return ladle_expression_fail (self, LADLE_ERROR_UNSUPPORTED,
                                  _ ("Java’s %s() is unsupported with these arguments"),
                                  name + (*name == '.'));
  /* Where the fields are not known, nor is the result. */
  if ((term = ladle_term_new_call (self, operator, arguments, n_arguments)) != NULL
      && self->fields->open && has_type (arguments, n_arguments, 'O'))
    term->type = 'O';
  return term;
}

LadleTerm *
ladle_java_choose (LadleExpression *self, LadleTerm *condition, LadleTerm *first, LadleTerm *second)
{
  LadleTerm *arguments[] = { condition, first, second };
  LadleTerm *term;
  char type;

  if (self->failure != NULL)
    return NULL;
  type = (char) (first->type == 'N' || first->type == second->type ? second->type
                 : second->type == 'N'                             ? first->type
                                                                   : 'O');
  if (type == 'O' && strchr (NUMBERS, first->type) != NULL
      && strchr (NUMBERS, second->type) != NULL)
    type = *MAX (strchr (NUMBERS, first->type), strchr (NUMBERS, second->type));
  for (guint i = 1; type == 'D' && i <= 2 && self->failure == NULL; i++)
    if (arguments[i]->type != 'D' && arguments[i]->type != 'N')
      arguments[i] = ladle_java_call (self, "(double)", &arguments[i], 1);
  if ((term = ladle_java_call (self, "?:", arguments, 3)) != NULL)
    term->type = type;
  return term;
}
