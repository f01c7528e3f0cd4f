/* Finds and runs a transformation or a job on behalf of another. */

#pragma once

#include "job/monitor.h"
#include "model/settings.h"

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
  LadleMonitor *monitor;  /* or NULL */
  LadleEntryVisit *visit; /* the monitor's, of the entry that calls, or NULL */
  LadleStep *step;        /* the executor that calls, or NULL */
} LadleCall;

/* Runs it to its end on this thread. It starts from @previous. The log has the reason for a
 * failure. */
LadleJobResult *ladle_call_execute (const LadleCall *self, const LadleJobResult *previous);

typedef enum
{
  LADLE_REFERENCE_BY_FILE,
  LADLE_REFERENCE_BY_NAME,
  LADLE_REFERENCE_BY_ID,
} LadleReferenceMethod;

extern const LadleChoice ladle_reference_methods[];

/* The options that name a called file. Only the tags of the name and the folder vary. */
/* clang-format off */
#define LADLE_REFERENCE_OPTIONS(name, folder) \
  { "filename", LADLE_OPTION_FILE, N_ ("File"), \
    N_ ("Start it with ${Internal.Entry.Current.Directory}, so that the project can move."), \
    .flags = LADLE_OPTION_VARIABLES, .when = "specification_method=filename" }, \
  { name, LADLE_OPTION_TEXT, N_ ("Name"), \
    N_ ("Its name in the repository, without the extension."), .flags = LADLE_OPTION_VARIABLES, \
    .when = "specification_method!=filename" }, \
  { folder, LADLE_OPTION_TEXT, N_ ("Folder"), \
    N_ ("Its folder in the repository, such as /daily."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_OMITTED | LADLE_OPTION_BESIDE, \
    .when = "specification_method!=filename" }, \
  { "specification_method", LADLE_OPTION_CHOICE, N_ ("Find by"), \
    N_ ("By its file, or by its name in a repository."), .flags = LADLE_OPTION_RARE, \
    .choices = ladle_reference_methods, .initial = "filename" }
/* clang-format on */

typedef struct
{
  const char *name;
  const char *folder;
} LadleReferenceKeys;

/* The tags that @node gave to that macro. */
LadleReferenceKeys ladle_reference_get_keys (const LadleNode *node);
/* Whether @node has those options. */
gboolean ladle_node_calls_file (const LadleNode *node);
/* The file that they name. It need not exist. */
GFile *ladle_reference_locate (const LadleNode *node, LadleVariables *variables, GError **error);
LadleGraph *ladle_reference_load (const LadleNode *node, LadleVariables *variables,
                                  GCancellable *cancellable, GError **error);

/* The variables of a transformation that is called with @values, which become its parameters or
 * else its variables. If it @inherits, it has those of @caller, which also fill its parameters. */
LadleVariables *ladle_variables_new_for_call (const LadleFrame *frame, LadleVariables *caller,
                                              LadleDocument *document, GHashTable *values,
                                              gboolean inherits);
