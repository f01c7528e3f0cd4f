#include "expression/term.h"

static LadleTerm *parse_level (LadleExpression *self, guint level);

/* From the loosest to the tightest. */
static const char *const levels[][7] = {
  { "<>", "<=", ">=", "=", "<", ">" }, { "&" }, { "+", "-" }, { "*", "/" }, { "^" }
};

static LadleTerm *
call (LadleExpression *self, const char *name, LadleTerm *const *arguments, guint n_arguments)
{
  const LadleOperator *tables[] = { ladle_formula_operators, ladle_formula_text_operators,
                                    ladle_formula_date_operators };
  gboolean exists = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const LadleOperator *operator= tables[i]; operator->name != NULL; operator++)
      if (g_ascii_strcasecmp (operator->name, name) == 0 && (exists = TRUE)
          && ladle_operator_takes (operator, n_arguments))
        return ladle_term_new_call (self, operator, arguments, n_arguments);
  return exists
             ? ladle_expression_fail (self, LADLE_ERROR_SETTINGS,
                                      _ ("The function %s has the wrong number of arguments"), name)
             : ladle_expression_fail (self, LADLE_ERROR_UNSUPPORTED,
                                      _ ("The function %s is unsupported"), name);
}

/* Up to @close, which stands for itself where it is doubled. */
static char *
parse_quoted (LadleExpression *self, char close)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; *self->next != '\0'; g_string_append_c (text, *self->next++))
    if (*self->next == close && (*++self->next != close || close == ']'))
      return g_strdup (text->str);
  ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
  return NULL;
}

static LadleTerm *
parse_function (LadleExpression *self)
{
  g_autofree char *name = g_strndup (
      self->next, strspn (self->next, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_."));
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  const char *start = self->next;

  self->next += strlen (name);
  if (*name == '\0' || !ladle_expression_take (self, "("))
    {
      self->next = start;
      return ladle_expression_give_up (self, *start == '{' ? LADLE_ERROR_UNSUPPORTED
                                                           : LADLE_ERROR_SETTINGS);
    }
  if (ladle_expression_take (self, ")"))
    return call (self, name, NULL, 0);
  do
    g_ptr_array_add (arguments,
                     ladle_expression_take (self, "") && strchr (";)", *self->next) != NULL
                         ? ladle_term_new_constant (self, 'O', LADLE_NULL)
                         : parse_level (self, 0));
  while (ladle_expression_take (self, ";") || ladle_expression_take (self, ","));
  return ladle_expression_take (self, ")")
             ? call (self, name, (LadleTerm **) arguments->pdata, arguments->len)
             : ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
}

static LadleTerm *
parse_number (LadleExpression *self)
{
  LadleValue number;
  char *end;

  g_ascii_strtod (self->next, &end);
  if (!ladle_big_number_parse (ladle_value_text (self->next, end - self->next), self->arena,
                               &number))
    return ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
  self->next = end;
  return ladle_term_new_constant (self, 'O', number);
}

static LadleTerm *
parse_operand (LadleExpression *self)
{
  g_autofree char *text = NULL;
  LadleTerm *term;

  if (!ladle_expression_descend (self))
    return NULL;
  if (ladle_expression_take (self, "-"))
    term = call (self, "-", (LadleTerm *[]){ parse_operand (self) }, 1);
  else if (ladle_expression_take (self, "+"))
    term = parse_operand (self);
  else if (ladle_expression_take (self, "("))
    term = (term = parse_level (self, 0), ladle_expression_take (self, ")"))
               ? term
               : ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
  else if (ladle_expression_take (self, "\""))
    term = ladle_term_new_constant (self, 'O',
                                    ladle_value_string (text = parse_quoted (self, '"')));
  else if (ladle_expression_take (self, "[\""))
    term = (text = parse_quoted (self, '"')) != NULL && ladle_expression_take (self, "]")
               ? ladle_term_new_field (self, text)
               : ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
  else if (ladle_expression_take (self, "["))
    term = (text = parse_quoted (self, ']')) != NULL ? ladle_term_new_field (self, text) : NULL;
  else
    term = g_ascii_isdigit (*self->next) || *self->next == '.' ? parse_number (self)
                                                               : parse_function (self);
  self->depth--;
  return ladle_expression_take (self, "%") ? call (self, "%", &term, 1) : term;
}

static LadleTerm *
parse_level (LadleExpression *self, guint level)
{
  LadleTerm *term;

  if (level == G_N_ELEMENTS (levels))
    return parse_operand (self);
  term = parse_level (self, level + 1);
  for (const char *const *sign = levels[level]; *sign != NULL;)
    if (!ladle_expression_take (self, *sign))
      sign++;
    else
      {
        term = call (self, *sign, (LadleTerm *[]){ term, parse_level (self, level + 1) }, 2);
        sign = levels[level];
      }
  return term;
}

LadleTerm *
ladle_formula_parse (LadleExpression *self)
{
  LadleTerm *term;

  ladle_expression_take (self, "=");
  term = parse_level (self, 0);
  return ladle_expression_take (self, "") && *self->next == '\0'
             ? term
             : ladle_expression_give_up (self, LADLE_ERROR_SETTINGS);
}
