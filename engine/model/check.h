/* What is wrong with a document, found without connecting, running or reading data. */

#pragma once

#include "model/fields.h"

typedef enum
{
  LADLE_PROBLEM_WARNING,
  LADLE_PROBLEM_ERROR,
  LADLE_PROBLEM_UNSUPPORTED, /* an error that also refuses a run */
} LadleSeverity;

typedef struct
{
  LadleSeverity severity;
  char *step;         /* NULL for the document as a whole */
  const char *option; /* the key of the option or table at fault, or NULL */
  int row;            /* in that table, or -1 */
  guint line;         /* in the file, or 0 */
  char *message;
  char *variable;           /* the one that is not defined, or NULL */
  char *root;               /* the drive or share that is not mapped, or NULL */
  gboolean wants_option_on; /* the option is a BOOLEAN, and turning it on is the remedy */
} LadleProblem;

/* Returns an array of LadleProblem, which frees them. */
GPtrArray *ladle_graph_check (LadleGraph *graph, LadleVariables *variables,
                              GCancellable *cancellable);

/* What a check needs from the layers above this one. */
typedef struct
{
  /* For each connection in use, which the option @key names. */
  void (*check_connection) (LadleCheck *check, const char *key, LadleElement *connection,
                            LadleVariables *variables);
  /* For each step or entry that Ladle knows. */
  void (*check_node) (LadleCheck *check, const LadleFieldsContext *context, gpointer data);
  /* The variables that the project sets in a run. The result is borrowed. */
  LadleVariables *(*get_provided) (gpointer data);
  gpointer data;
} LadleCheckAids;

GPtrArray *ladle_graph_check_with (LadleGraph *graph, LadleVariables *variables,
                                   const LadleCheckAids *aids, GCancellable *cancellable);

/* Only the problems that refuse a run: what is active in it and unsupported. */
GPtrArray *ladle_graph_find_unsupported (LadleGraph *graph, LadleVariables *variables);

/* The same for one step, active or not. */
GPtrArray *ladle_node_find_unsupported (LadleGraph *graph, const LadleNode *node,
                                        LadleVariables *variables);

/* One line that names the file, the line and the step. */
char *ladle_problem_to_string (const LadleProblem *self, const LadleDocument *document);

/* For a descriptor's check(). @option may be NULL, and @row -1. */
void ladle_check_report (LadleCheck *self, LadleSeverity severity, const char *option, int row,
                         const char *format, ...) G_GNUC_PRINTF (5, 6);
/* The same for a failure, which is an error unless it says that something is unsupported. */
void ladle_check_report_error (LadleCheck *self, const char *option, int row, const GError *error);
/* Reports @location if it is on a drive or share that is not mapped, and returns whether it is. */
gboolean ladle_check_report_unmapped (LadleCheck *self, const char *option, int row,
                                      const char *location);
