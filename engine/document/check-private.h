#pragma once

#include "document/check.h"

struct _LadleCheck
{
  GPtrArray *problems;
  LadleGraph *graph;
  LadleVariables *variables;
  const LadleNode *node; /* NULL for the document as a whole */
  gboolean only_unsupported;
  LadleConnectionCheck check_connection; /* may be NULL */
};

/* What the declarations of a step's options say is wrong with their values. */
void ladle_check_options (LadleCheck *self, const LadleFieldsContext *context);
/* Reports the connection @name if it is missing or unsupported. */
void ladle_check_connection (LadleCheck *self, const char *option, const char *name);
