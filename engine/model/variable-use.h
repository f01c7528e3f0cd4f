/* Which variables the options of a step use. */

#pragma once

#include "model/graph.h"

/* The names that @sql writes as ${NAME} and that are not set. With NULL @variables, all of them. */
GStrv ladle_sql_find_undefined (LadleVariables *variables, const char *sql);

/* Those that are not set, and that @node or a step before it uses. */
GStrv ladle_node_find_undefined (const LadleGraph *graph, const LadleNode *node,
                                 LadleVariables *variables);
