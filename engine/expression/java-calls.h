/* Chooses among Java's operators and methods by the types of their arguments. */

#pragma once

#include "expression/term.h"

/* @name is a sign, ".method" with the object as the first argument, "Class.method", "new Class" or
 * "(type)". */
LadleTerm *ladle_java_call (LadleExpression *self, const char *name, LadleTerm **arguments,
                            guint n_arguments);
LadleTerm *ladle_java_choose (LadleExpression *self, LadleTerm *condition, LadleTerm *first,
                              LadleTerm *second);
/* For "Class.CONSTANT". */
LadleTerm *ladle_java_get_constant (LadleExpression *self, const char *name);
