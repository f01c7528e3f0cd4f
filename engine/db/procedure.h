/* Calls a stored procedure or function. */

#pragma once

#include "db/database.h"

typedef enum
{
  LADLE_ARGUMENT_IN,
  LADLE_ARGUMENT_OUT,
  LADLE_ARGUMENT_INOUT,
  LADLE_ARGUMENT_RESULT, /* only the first may be */
} LadleDirection;

typedef struct
{
  LadleDirection direction;
  LadleField field;    /* of the value that goes in */
  LadleValueType type; /* of the value that comes back */
} LadleArgument;

typedef struct
{
  const char *name; /* as SQL */
  LadleArgument *arguments;
  guint n_arguments;
} LadleProcedure;

/* @values has one for each argument, and those that come back are replaced, with their bytes in
 * @arena. A refusal leaves a transaction usable. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_procedure_call (const LadleProcedure *self,
                                                         LadleDatabase *database,
                                                         LadleValue *values, LadleArena *arena,
                                                         GCancellable *cancellable, GError **error);
