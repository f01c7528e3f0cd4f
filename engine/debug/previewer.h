/* Gives the first rows of any step, and changes nothing.
 *
 * Each step upstream works in a dry run of its own, which records its output and stands still once
 * enough rows have come. So more rows are had by going on, and after an edit only the steps from
 * there on start again, from the recordings. Calls take turns, and may come from any thread. */

#pragma once

#include "rows/changes.h"
#include "run/run.h"

typedef struct _LadlePreviewer LadlePreviewer;

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  const char *step;
  guint n_rows;
  gboolean only_recorded;       /* so that no step works */
  const char *const *arguments; /* see ladle_run_set_arguments(). It may be NULL */

  /* Which of the rows that it has sent so far are given: those of a port, and unless `target` is
   * NULL only those that go to that step. */
  LadlePort port;
  const char *target;
  gboolean compares; /* so that the preview has `changes` */
  /* Nobody has asked for it, so no step that ladle_node_reaches_out() starts, or takes more rows.
   */
  gboolean is_unasked;
} LadlePreviewRequest;

typedef struct
{
  LadleRowList *rows;  /* NULL if the step never had fields */
  LadleRowList *input; /* the first rows of its main input, or NULL */
  gboolean has_more;
  char *problem;         /* why a step failed, after these rows */
  gboolean was_refused;  /* it could not even start */
  char *signature;       /* see ladle_preview_sign() */
  LadleChanges *changes; /* from the main input to the rows, or NULL */
  const char *withheld;  /* the step that an unasked preview did not start, interned, or NULL */
} LadlePreview;

LadlePreviewer *ladle_previewer_new (void);
LadlePreviewer *ladle_previewer_ref (LadlePreviewer *self);
/* The last one waits for the steps to stop. */
void ladle_previewer_unref (LadlePreviewer *self);

/* If it is cancelled, it has the rows so far. */
LadlePreview *ladle_previewer_fetch (LadlePreviewer *self, const LadlePreviewRequest *request,
                                     GCancellable *cancellable);
/* Stops the steps, so that they hold no file or lock. If @forgets, the recordings go too. */
void ladle_previewer_close (LadlePreviewer *self, gboolean forgets);
void ladle_preview_free (LadlePreview *self);

/* Whether, in a preview, the step may connect to a server, send a request or wait. */
gboolean ladle_node_reaches_out (const LadleNode *node);

/* A checksum of all that the rows of @step depend on in its file, or NULL if it is not there or is
 * after a cycle. */
char *ladle_preview_sign (const LadleGraph *graph, LadleVariables *variables, const char *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadlePreviewer, ladle_previewer_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadlePreview, ladle_preview_free)
