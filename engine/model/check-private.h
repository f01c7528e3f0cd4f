#pragma once

#include "model/check.h"
#include "model/reach.h"

struct _LadleCheck
{
  GPtrArray *problems;
  LadleGraph *graph;
  LadleVariables *variables;
  const LadleNode *node; /* NULL for the document as a whole */
  gboolean only_unsupported;
  const LadleCheckAids *aids; /* may be NULL */
  LadleReach *reaches;        /* for each node */
  GHashTable *reported;       /* what was said, so that it is said once */
};

/* Reports that @name is not defined, unless the project sets it. */
void ladle_check_report_undefined (LadleCheck *self, const char *option, int row, const char *name);
/* Warns that the BOOLEAN @option should be on. */
void ladle_check_report_off (LadleCheck *self, const char *option, const char *message);

/* check-idle.c. It only warns. */
void ladle_check_idleness (LadleCheck *self, const LadleFieldsContext *context);

/* What the declarations of a step's options say is wrong with their values. */
void ladle_check_options (LadleCheck *self, const LadleFieldsContext *context);
/* Reports the connection @name if it is missing or unsupported. */
void ladle_check_connection (LadleCheck *self, const char *option, const char *name);

/* check-kettle.c. These only warn. */
void ladle_check_file_for_kettle (LadleCheck *self);
void ladle_check_node_for_kettle (LadleCheck *self, LadleFieldResolver *resolver);
/* For a connection that exists, in the file or among the shared ones. */
void ladle_check_connection_for_kettle (LadleCheck *self, const char *option, const char *name);

/* check-kettle-steps.c. For a step that rows reach. */
void ladle_check_step_for_kettle (LadleCheck *self, const LadleFieldsContext *context);
