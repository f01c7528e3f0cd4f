#pragma once

#include "debug/previewer.h"
#include "run/step.h"

/* A batch as it left a step. */
typedef struct
{
  LadlePort port;
  const char *target; /* interned, or NULL */
  LadleBatch *batch;
} LadleRecord;

/* All that one step copy has sent. */
typedef struct
{
  GArray *records;
  guint n_dropped; /* from its start, for lack of room */
  gboolean has_ended;
  GPtrArray *readers;
} LadleTape;

typedef enum
{
  LADLE_STAGE_LIVE,
  LADLE_STAGE_FINISHED,
  LADLE_STAGE_FAILED,
  LADLE_STAGE_CUT, /* it could have sent more, and would have to start again */
} LadleStageState;

/* One step in its own run. */
typedef struct
{
  LadlePreviewer *previewer;
  const LadleNode *node;
  char *signature;
  GPtrArray *parents; /* the stages that it reads, which outlive it */
  LadleRun *run;
  GThread *thread;

  /* The previewer's lock guards the rest. */
  GHashTable *readers; /* its own, by the tape that each reads */
  LadleTape *tapes;    /* for each copy */
  guint n_tapes;
  LadleStageState state;
  gboolean is_cut; /* so its state will be that */
  gboolean was_refused;
  char *problem;
  guint n_rows;
  guint64 n_taken;     /* from its main input */
  LadleRowList *input; /* the first of those */
  gboolean is_needed;  /* by the fetch under way */
} LadleStage;

struct _LadlePreviewer
{
  GMutex turn;       /* held for a whole call. It guards the stages' coming and going */
  GPtrArray *stages; /* each after its parents */

  /* No call on a run may be made with this held, for cancelling takes it under the run's. */
  GMutex lock;
  GCond changed;
  LadleStage *target; /* of the fetch under way, or NULL */
  guint n_wanted;
  gsize n_bytes;
};

/* stage.c */
LadleStage *ladle_stage_start (LadlePreviewer *previewer, const LadlePreviewRequest *request,
                               const LadleNode *node, const char *signature, GPtrArray *parents);
/* Waits for its threads. */
void ladle_stage_stop (LadleStage *self);
void ladle_stage_free (LadleStage *self);
/* Waits for a change, with the lock held. Returns FALSE once @cancellable is cancelled. */
gboolean ladle_previewer_wait (LadlePreviewer *self, GCancellable *cancellable);
/* Makes cancelling end such a wait. Not with the lock held. */
gulong ladle_previewer_watch (LadlePreviewer *self, GCancellable *cancellable);

/* signature.c. A signature for each node by its index, or NULL for those that @step does not need.
 * @path gets the others, each after its inputs. */
GPtrArray *ladle_preview_sign_upstream (const LadleGraph *graph, LadleVariables *variables,
                                        const char *step, GPtrArray *path);
