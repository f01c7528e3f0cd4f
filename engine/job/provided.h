/* The variables that the files of a project set for one another in a run. */

#pragma once

#include "model/graph.h"

/* Reads the Kettle files of the project that @folder is in, and gathers their parameters, the
 * values that they pass, and what their Set variables steps and entries and their scripts set. A
 * variable has one of the fixed values that it is given, or else stands for itself, as "${NAME}".
 *
 * The project is all that is under the folder of its ladle.ini, its repository or its Git checkout.
 * Without one, it is all that is under @folder, or under the highest of the few folders above that
 * holds a file that calls into it or is called from it. */
LadleVariables *ladle_project_find_provided (const char *folder, LadleVariables *environment);

/* The same for one file, without those of a properties file that it reads. */
LadleVariables *ladle_graph_find_provided (const LadleGraph *graph);
