/* A run as its own files know it.
 *
 * The run's lock guards every channel, every step's wait and the run's outcome. It is taken once
 * for a batch, never for a row, and no rows are read or written on disk with it, since Stop takes
 * it on the main thread. Counters and states are atomic, so metrics need no lock. */

#pragma once

#include "run/observer.h"
#include "run/pause.h"
#include "run/run-context.h"
#include "run/scope.h"
#include "run/step-private.h"

/* See ending.c. A later one overrides an earlier one. */
typedef enum
{
  LADLE_ENDING_NONE,
  LADLE_ENDING_HALTED, /* by a step, without an error */
  LADLE_ENDING_FAILED,
  LADLE_ENDING_STOPPED, /* from outside */
} LadleEnding;

typedef struct
{
  const LadleObserver *observer;
  gpointer data;
} LadleAttachment;

/* See scope.h. */
typedef struct
{
  const LadleNode *node; /* NULL runs all */
  LadleReplayFunc replay;
  gpointer data;
} LadleScope;

struct _LadleRun
{
  LadleGraph *graph;
  LadleVariables *variables;
  LadleLog *log;
  GStrv arguments;
  LadleFrame frame;
  LadleContext *context; /* from its opening on */
  const LadleJobResult *previous;
  LadleJobResult *result; /* under the lock */
  GArray *observers;      /* of LadleAttachment */
  LadleAttachment holder; /* the one of them that holds rows up, or empty */
  LadleScope scope;
  GCancellable *cancellable; /* for what is done before the steps start */
  gboolean is_dry;
  gboolean is_in_safe_mode;

  GPtrArray *steps;  /* upstream first */
  guint *first_copy; /* for each node, the index of its copy 0 in steps, or G_MAXUINT */
  GPtrArray *channels;
  gint64 row_set_size;    /* how many rows a hop of Kettle would take */
  _Atomic gboolean wired; /* from then on, the arrays above do not change */

  GMutex lock;
  GCond changed;
  LadleRunOutcome outcome;
  guint n_initialising;
  guint n_running;
  _Atomic LadleEnding ending;
  guint64 n_searches;
  GSList *held_sources; /* which wait for room in a channel that is not their own */
  _Atomic gboolean stopping_safely;
  _Atomic gboolean paused;

  GRecMutex shared_lock;
  GPtrArray *shared;
};

static inline gboolean
ladle_run_has_holder (const LadleRun *self)
{
  return self->holder.observer != NULL;
}

/* Calls the function @event of each observer that has it. */
#define ladle_run_tell_observers(run, event, ...) \
  G_STMT_START \
  { \
    for (guint told = 0; told < (run)->observers->len; told++) \
      { \
        const LadleAttachment *each = &g_array_index ((run)->observers, LadleAttachment, told); \
\
        if (each->observer->event != NULL) \
          each->observer->event (each->data, ##__VA_ARGS__); \
      } \
  } \
  G_STMT_END

/* The same for the one that holds rows up. */
#define ladle_run_tell_holder(run, event, ...) \
  G_STMT_START \
  { \
    if (ladle_run_has_holder (run) && (run)->holder.observer->event != NULL) \
      (run)->holder.observer->event ((run)->holder.data, ##__VA_ARGS__); \
  } \
  G_STMT_END

/* ending.c */
void ladle_run_fail (LadleRun *self, LadleStep *step, LadleRunOutcome outcome, const char *message);
/* Needs the lock. */
void ladle_run_cancel_steps (LadleRun *self);
void ladle_run_await_steps (LadleRun *self);
gboolean ladle_step_check_wanted (LadleStep *self, GError **error);
/* Whether it is to finish although the run has ended its work. */
gboolean ladle_step_outlasts_halt (const LadleStep *self);
/* Ends a step without a message. It returns FALSE, to hand on. */
gboolean ladle_fail_as_cancelled (GError **error);

/* pause.c. Wakes the steps that a pause holds. Needs the lock. */
void ladle_run_rouse (LadleRun *self);

/* stand-in.c */
extern const LadleDescriptor ladle_stand_in;

/* wiring.c: makes the step copies and their channels, or fails the run. */
void ladle_run_wire (LadleRun *self);

/* shared.c */
gboolean ladle_run_release_shared (LadleRun *self, gboolean commit, GError **error);

/* threads.c: drives each step copy on a thread of its own, and returns when all have ended. */
void ladle_run_drive_on_threads (LadleRun *self);
