/* Finds and runs a transformation or a job on behalf of another. */

#pragma once

#include "document/settings.h"
#include "run/frame.h"

/* All of it is borrowed. */
typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables; /* see ladle_variables_new_for_document() */
  GHashTable *parameters;    /* the values that it is given, or NULL */
  const LadleFrame *caller;
  const char *const *arguments;
  LadleLog *log;
  GCancellable *cancellable;
} LadleCall;

/* Runs it to its end on this thread. It starts from @previous. The log has the reason for a
 * failure. */
LadleJobResult *ladle_call_execute (const LadleCall *self, const LadleJobResult *previous);

extern const LadleChoice ladle_reference_methods[];

/* The options that name a called file. Only the tags of the name and the folder vary. */
/* clang-format off */
#define LADLE_REFERENCE_OPTIONS(name, folder) \
  { "specification_method", LADLE_OPTION_CHOICE, N_ ("Find by"), .choices = ladle_reference_methods, \
    .initial = "filename" }, \
  { "filename", LADLE_OPTION_FILE, N_ ("File"), .flags = LADLE_OPTION_VARIABLES, \
    .when = "specification_method=filename" }, \
  { name, LADLE_OPTION_TEXT, N_ ("Name"), .flags = LADLE_OPTION_VARIABLES, \
    .when = "specification_method=rep_name" }, \
  { folder, LADLE_OPTION_TEXT, N_ ("Folder"), .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_OMITTED, \
    .when = "specification_method=rep_name" }
/* clang-format on */

/* Loads the file that the options of a LADLE_REFERENCE_OPTIONS name, which must be of @kind. */
LadleGraph *ladle_reference_load (const LadleSettings *settings, LadleDocumentKind kind,
                                  GCancellable *cancellable, GError **error);

/* The variables of a transformation that is called with @values, which become its parameters or
 * else its variables. If it @inherits, it has those of @caller, which also fill its parameters. */
LadleVariables *ladle_variables_new_for_call (const LadleFrame *frame, LadleVariables *caller,
                                              LadleDocument *document, GHashTable *values,
                                              gboolean inherits);
