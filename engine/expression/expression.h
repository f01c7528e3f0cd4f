/* A typed tree that computes one value for each row. One belongs to one thread.
 *
 * Formulas and Java expressions become one here, a row of Calculator in calculator/calculation.h
 * and a condition in condition/predicate.h. program.h runs them. */

#pragma once

#include "model/variables.h"
#include "rows/schema.h"
#include "value/convert.h"

typedef struct _LadleExpression LadleExpression;

typedef enum
{
  LADLE_LANGUAGE_FORMULA,
  LADLE_LANGUAGE_JAVA,
} LadleLanguage;

/* What Ladle lacks is a LADLE_ERROR_UNSUPPORTED that names it. With open @fields, it is only good
 * for checking. It expects lazy fields to have been parsed. */
LadleExpression *ladle_expression_new (LadleLanguage language, const char *text,
                                       const LadleSchema *fields, GError **error);
/* The same, with results of the type of @target. A failure of a row names that field. */
LadleExpression *ladle_expression_new_for_field (LadleLanguage language, const char *text,
                                                 const LadleSchema *fields,
                                                 const LadleField *target, GError **error);
void ladle_expression_free (LadleExpression *self);

/* Where Java finds the properties of the system. @variables must outlive it. */
void ladle_expression_set_variables (LadleExpression *self, LadleVariables *variables);

/* Whether a formula is a calculation whose result is a number. */
gboolean ladle_formula_computes_number (const LadleExpression *self);

/* A mistake, such as an unknown field, that fails only the rows that reach it. Or NULL. */
const GError *ladle_expression_get_flaw (const LadleExpression *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleExpression, ladle_expression_free)
