/* Turns a text into a tree, and its results into values of a field. */

#include "expression/formula/formula.h"
#include "expression/java/calls.h"

/* The state of the term that hands results to a field. */
typedef struct
{
  LadleField field;
  LadleConverter *converters[LADLE_N_VALUE_TYPES]; /* by the type of the result */
  gboolean has_result;
  gboolean began_as_text;
} Target;

LadleExpression *
ladle_expression_new (LadleLanguage language, const char *text, const LadleSchema *fields,
                      GError **error)
{
  g_autoptr (LadleExpression) self = ladle_expression_new_empty ();
  LadleParser parser = { .expression = self, .fields = fields, .next = text != NULL ? text : "" };

  g_return_val_if_fail (fields != NULL, NULL);

  if (language == LADLE_LANGUAGE_JAVA)
    self->root = ladle_java_parse (&parser);
  else
    self->root = ladle_formula_parse (&parser);
  if (parser.failure == NULL)
    return g_steal_pointer (&self);
  g_propagate_error (error, parser.failure);
  return NULL;
}

static void
free_target (Target *self)
{
  for (guint i = 0; i < LADLE_N_VALUE_TYPES; i++)
    g_clear_pointer (&self->converters[i], ladle_converter_free);
  g_free (self);
}

static gboolean
convert_result (const LadleInvocation *call, LadleValue *result, GError **error)
{
  Target *target = call->term->state;
  LadleConverter **converter = &target->converters[result->type];

  if (*converter == NULL)
    {
      LadleField source = ladle_field_make (target->field.name, result->type);

      *converter = ladle_converter_new (&source, target->field.type);
    }
  return ladle_converter_convert (*converter, *result, call->arena, result, error);
}

/* Java converts nothing but a Date for a Timestamp, and the reverse. */
static gboolean
deliver_java (const LadleInvocation *call, LadleValue *result, GError **error)
{
  LadleValueType wanted = call->term->value_type;

  *result = call->a[0];
  if (ladle_value_is_null (*result) || result->type == wanted)
    return TRUE;
  if (ladle_value_type_is_date (wanted) && ladle_value_type_is_date (result->type))
    return convert_result (call, result, error);
  return ladle_fail (error, LADLE_ERROR_VALUE,
                     _ ("The result is of type %s, but the field is of type %s"),
                     ladle_value_type_to_name (result->type), ladle_value_type_to_name (wanted));
}

static gboolean
deliver_formula (const LadleInvocation *call, LadleValue *result, GError **error)
{
  Target *target = call->term->state;

  *result = call->a[0];
  if (!ladle_formula_finish (result, call->arena, error))
    return FALSE;

  /* Kettle decides by the first row whether a String field needs the default masks. */
  if (!target->has_result)
    target->began_as_text = ladle_value_is_null (*result) || result->type == LADLE_VALUE_STRING;
  target->has_result = TRUE;

  if (ladle_value_is_null (*result) || result->type == target->field.type)
    return TRUE;
  if (target->field.type != LADLE_VALUE_STRING || !target->began_as_text)
    return convert_result (call, result, error);
  *result = ladle_formula_to_java_text (call->expression, call->types[0], *result, call->arena);
  return TRUE;
}

LadleExpression *
ladle_expression_new_for_field (LadleLanguage language, const char *text, const LadleSchema *fields,
                                const LadleField *target, GError **error)
{
  static const LadleOperator deliveries[] = {
    [LADLE_LANGUAGE_FORMULA] = { .name = "deliver", .parameters = "a", .func = deliver_formula },
    [LADLE_LANGUAGE_JAVA] = { .name = "deliver", .parameters = "a", .func = deliver_java },
  };
  LadleExpression *self;
  Target *state;

  g_return_val_if_fail (language < G_N_ELEMENTS (deliveries) && target != NULL, NULL);

  self = ladle_expression_new (language, text, fields, error);
  if (self == NULL)
    return NULL;
  state = g_new0 (Target, 1);
  state->field = *target;
  self->root = ladle_term_new_call (self, NULL, &deliveries[language], target->type, &self->root,
                                    1);
  ladle_term_set_state (self->root, state, (GDestroyNotify) free_target);
  self->blamed_field = target->name;
  self->error_prefix = g_strdup_printf (_ ("Field “%s”: "), target->name);
  return self;
}

void
ladle_expression_set_variables (LadleExpression *self, LadleVariables *variables)
{
  self->variables = variables;
}

gboolean
ladle_formula_computes_number (const LadleExpression *self)
{
  return self->root->op != NULL && self->root->type == 'n';
}

const GError *
ladle_expression_get_flaw (const LadleExpression *self)
{
  return self->flaw;
}
