/* Watches a job and all that its entries call, and can hold it before an entry.
 *
 * Any thread may call it. A file is known by its interned path, which is "" if it has none. */

#pragma once

#include "debug/debugger.h"
#include "debug/sampler.h"
#include "job/report.h"
#include "run/frame.h"

/* Past this many, the oldest visits that have ended are forgotten. */
#define LADLE_MAX_VISITS 2000

typedef struct _LadleMonitor LadleMonitor;

typedef enum
{
  LADLE_VISIT_RUNNING,
  LADLE_VISIT_TRUE,
  LADLE_VISIT_FALSE,
} LadleVisitState;

typedef enum
{
  LADLE_VISIT_ACTS,
  LADLE_VISIT_TESTS,
  LADLE_VISIT_RELAYS, /* it fails only because of what came before it, as Abort does */
} LadleVisitRole;

/* One run of an entry, or within that one round of an entry that runs for each row. Its strings are
 * interned. */
typedef struct _LadleEntryVisit
{
  const char *file;
  const char *entry;
  const char *called; /* the file that it has run, or NULL */
  guint depth;
  guint round; /* from 1, or 0 for the entry itself */
  LadleVisitRole role;
  LadleVisitState state;
  gint64 start_time; /* in microseconds since 1970 */
  gint64 end_time;   /* 0 while it runs */
  LadleReport *report;

  /*< private >*/
  struct _LadleEntryVisit *parent;
} LadleEntryVisit;

/* In a list of visits, the index of the innermost that made the job fail, or -1. */
int ladle_visits_find_failure (const GArray *visits);

static inline gint64
ladle_entry_visit_get_duration (const LadleEntryVisit *self)
{
  return (self->end_time != 0 ? self->end_time : g_get_real_time ()) - self->start_time;
}

/* The job before an entry. Immutable. */
typedef struct
{
  const char *file;
  const char *entry;
  guint depth;
  LadleVariables *variables;
  LadleJobResult *result;
} LadleJobPause;

/* The latest run of a transformation. The run owns the sampler and the debugger. */
typedef struct
{
  LadleRun *run;
  LadleSampler *sampler;
  LadleDebugger *debugger; /* or NULL */
  LadleStop *stop;         /* the latest, or NULL */
  gboolean has_ended;
  LadleRunOutcome outcome;
} LadleCalledRun;

typedef enum
{
  LADLE_JOB_CONTINUE,
  LADLE_JOB_PAUSE,     /* before the next entry of any job */
  LADLE_JOB_STEP_OVER, /* before the next one that is no deeper */
  LADLE_JOB_STEP_INTO, /* as pausing, or at the first row of a transformation */
} LadleJobCommand;

const char *ladle_document_get_interned_path (const LadleDocument *document);

/* Breakpoints count only if it @debugs. */
LadleMonitor *ladle_monitor_new (gboolean debugs);
LadleMonitor *ladle_monitor_ref (LadleMonitor *self);
void ladle_monitor_unref (LadleMonitor *self);

/* The job is to be run with this, so cancelling it stops the job. */
GCancellable *ladle_monitor_get_cancellable (LadleMonitor *self);
/* Whoever runs the job says when it is over. */
void ladle_monitor_end (LadleMonitor *self);
gboolean ladle_monitor_has_ended (LadleMonitor *self);
gboolean ladle_monitor_debugs (LadleMonitor *self);
/* Of elements; see debug/breakpoint.h. */
void ladle_monitor_set_breakpoints (LadleMonitor *self, const char *file,
                                    const GPtrArray *breakpoints);
void ladle_monitor_command (LadleMonitor *self, LadleJobCommand command);
/* Continues, and pauses before that entry at the latest. */
void ladle_monitor_run_to (LadleMonitor *self, const char *file, const char *entry);

/* Of LadleEntryVisit, each followed by those within it. */
GArray *ladle_monitor_list_visits (LadleMonitor *self);
/* The latest visit of each entry since @file last started, without its report. */
GArray *ladle_monitor_list_latest (LadleMonitor *self, const char *file);
/* NULL unless it is paused. */
LadleJobPause *ladle_monitor_dup_pause (LadleMonitor *self);
/* The run is NULL if there has been none. */
LadleCalledRun ladle_monitor_dup_run (LadleMonitor *self, const char *file);
/* Returns the file in which it has stopped since the last call, or NULL. */
const char *ladle_monitor_take_news (LadleMonitor *self);

void ladle_job_pause_unref (LadleJobPause *self);
void ladle_called_run_clear (LadleCalledRun *self);

/* For the job. Entering waits while it is paused. @parent may be NULL. */
LadleEntryVisit *ladle_monitor_enter (LadleMonitor *self, LadleEntryVisit *parent,
                                      const LadleFrame *frame, const LadleNode *node,
                                      const LadleJobResult *result, GCancellable *cancellable);
LadleEntryVisit *ladle_monitor_enter_round (LadleMonitor *self, LadleEntryVisit *entry,
                                            guint round);
/* The job of @frame is about to go from its Start. */
void ladle_monitor_start_job (LadleMonitor *self, const LadleFrame *frame);
void ladle_monitor_leave (LadleMonitor *self, LadleEntryVisit *visit, gboolean succeeded);
/* Observes a transformation that the entry of @visit is about to execute. */
void ladle_monitor_watch_run (LadleMonitor *self, LadleEntryVisit *visit, LadleRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleMonitor, ladle_monitor_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleJobPause, ladle_job_pause_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LadleCalledRun, ladle_called_run_clear)
