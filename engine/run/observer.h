/* The one way to watch a run: samples, previews, the debugger, the monitor and the log tables.
 *
 * A step's rows pass these points, each on the thread that works for the step:
 *
 *   step --hold--> sent --hold--> entered ==hop==> taken --receive--> next step
 *
 * Any number of observers may watch, and are told in the order of their adding. One of them may
 * also hold rows up. Each function is optional, and is called for a batch, not for a row. */

#pragma once

#include "run/step.h"

/* Rows on their way out of a step copy, or from that into one hop. */
typedef struct
{
  LadleStep *step;
  LadlePort port;
  const LadleHop *hop; /* NULL while they leave the step */
  gint64 n_entered;    /* with a hop: how many rows went the same way before */
  const char *reason;  /* why a row was rejected, which may be NULL. Such rows come one by one */
  LadleOutput *target; /* without a hop: the one that they are addressed to, or NULL */

  /*< private >*/
  struct _LadleChannel *channel;
} LadlePassage;

typedef struct
{
  /* Before any step starts, unless the run is already refused or stopped. A failure refuses it. */
  gboolean (*begin) (gpointer data, LadleRun *run, GError **error);
  /* After the last commit, whether or not it began. A failure fails the run. */
  gboolean (*end) (gpointer data, LadleRun *run, LadleRunOutcome outcome, GError **error);

  /* Rows leave @step, after one batch with the fields and no rows. @target is the step that they
   * are addressed to, or NULL. An observer may keep a reference to any batch. */
  void (*sent) (gpointer data, LadleStep *step, LadlePort port, const char *target,
                LadleBatch *batch);
  void (*entered) (gpointer data, const LadleHop *hop, LadleBatch *batch);
  void (*taken) (gpointer data, const LadleHop *hop, LadleBatch *batch);
  /* Also without an error hop. */
  void (*rejected) (gpointer data, LadleStep *step, const LadleBatch *batch, guint row,
                    const LadleRejection *rejection);
  /* The last call for @step. It @is_whole if it has dealt with all of its input. */
  void (*step_ended) (gpointer data, LadleStep *step, gboolean is_whole);

  /* Only the observer that has hold() gets the calls of this group. See also pause.h. */

  /* Hands all of @batch on with ladle_passage_let_through(), in as many parts as it likes. */
  gboolean (*hold) (gpointer data, const LadlePassage *passage, LadleBatch *batch, GError **error);
  /* Returns a reference to the rows that @step gets in place of @batch. It may wait. */
  LadleBatch *(*receive) (gpointer data, LadleStep *step, LadleBatch *batch, GError **error);
  /* @step has sent all that it makes of the rows that it has received so far. */
  void (*processed) (gpointer data, LadleStep *step);
  /* Before the failure ends the run. @row is in the last batch received, or negative. */
  void (*failing) (gpointer data, LadleStep *step, gint64 row, const GError *failure);
  /* A step has begun to wait for another, or has ended. It is called with the run's lock. */
  void (*blocked) (gpointer data);
  /* A step has begun or ceased to wait for the run that calls its own. */
  void (*aside) (gpointer data, gboolean waits);
  /* @step is about to have @run executed. */
  void (*calling) (gpointer data, LadleStep *step, LadleRun *run);
  /* Its own run has been executed, and the step that called it knows. */
  void (*returned) (gpointer data);

  /* When the run is freed. */
  GDestroyNotify free;
} LadleObserver;

/* Before the run is executed. @observer must outlive it. */
void ladle_run_add_observer (LadleRun *self, const LadleObserver *observer, gpointer data);

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_passage_let_through (const LadlePassage *self,
                                                              LadleBatch *rows, GError **error);

/* The hops that the next row of the passage takes. */
GPtrArray *ladle_passage_list_hops (const LadlePassage *self);

/* Fails the run in the name of a step, unless that has failed already. On the step's thread. */
void ladle_step_fail (LadleStep *self, const char *message);

/* There is no run without the observer that keeps its log tables, which is told of all things
 * first. Only ladle_run_new() of audit/audit.h calls this. */
LadleRun *ladle_run_new_audited (LadleGraph *graph, LadleVariables *variables, LadleLog *log,
                                 const LadleObserver *auditor, gpointer data);
