/* What ladle-pan and ladle-kitchen do alike. */

#pragma once

#include "command-line.h"
#include "run/run.h"

/* Kettle's exit codes. */
typedef enum
{
  STATUS_SUCCESS = 0,
  STATUS_ERRORS = 1,
  STATUS_UNEXPECTED = 2,
  STATUS_CANNOT_START = 3,
  STATUS_VERSION = 6,
  STATUS_NOT_LOADED = 7,
  STATUS_BAD_OPTION = 8,
  STATUS_USAGE = 9,
} LadleStatus;

typedef struct
{
  const char *name;
  const char *subject; /* of its log lines */
  const LadleFlag *flags;
  const char *const *unsupported; /* flags. The first counts only without -file */
  gboolean bears_bad_options;
  /* Called once -file is known to be given. */
  int (*use_file) (const LadleCommandLine *line, LadleLog *log);
} LadleProgram;

int ladle_program_main (const LadleProgram *self, int argc, char **argv);

LadleDocument *ladle_program_load (const LadleCommandLine *line, GError **error);
/* These two print what they find. */
LadleStatus ladle_program_check (LadleGraph *graph, LadleVariables *variables);
LadleStatus ladle_program_list_parameters (const LadleGraph *graph, const LadleCommandLine *line);
