/* Where a field comes from and where it goes, as far as the options of the steps tell. */

#pragma once

#include "model/fields.h"

typedef enum
{
  LADLE_LINEAGE_NONE,
  LADLE_LINEAGE_CARRIES, /* passes on the field, or one that it is derived from or derives */
  LADLE_LINEAGE_MAKES,   /* makes or changes the field, or one that it is derived from */
  LADLE_LINEAGE_USES,    /* reads the field, or one that is derived from it */
} LadleLineageRole;

typedef struct
{
  LadleLineageRole role;
  char *fields;       /* the names of those that it makes or uses, with commas between them */
  gboolean is_unsure; /* see LadleDerivation. `fields` then ends with a question mark */
} LadleLineage;

/* An array with a LadleLineage for each node of the resolver's @graph. @field leaves @node. */
GArray *ladle_trace_field (const LadleGraph *graph, LadleFieldResolver *resolver,
                           const LadleNode *node, const char *field);
