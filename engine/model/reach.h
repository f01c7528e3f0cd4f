/* How far a run gets to each step or entry, as the hops alone tell. */

#pragma once

#include "model/graph.h"

typedef enum
{
  LADLE_REACH_NEVER,   /* it does not start */
  LADLE_REACH_NO_ROWS, /* a step that starts, but waits for rows that nothing sends */
  LADLE_REACH_BRANCH, /* a step whose rows are all rejected ones, or those of one of several ways */
  LADLE_REACH_ALWAYS,
} LadleReach;

/* A new array, with that of each node at its index. */
LadleReach *ladle_graph_find_reaches (const LadleGraph *graph);
/* That of the node under check. */
LadleReach ladle_check_get_reach (const LadleCheck *self);
