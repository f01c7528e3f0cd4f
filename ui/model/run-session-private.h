/* For the files that make up LadleRunSession, and no others. */

#pragma once

#include "ui/model/run-session.h"

#define POLL_INTERVAL_MS 100

struct _LadleRunSession
{
  GObject parent_instance;

  LadleEditor *editor;

  LadleRun *run; /* the current or last, of a transformation */
  LadleSampler *sampler;
  LadleRunRecord *record;
  GArray *hop_metrics;
  GAsyncQueue *log_lines;
  guint poll_source; /* while its own run goes on */
  guint n_paused_ticks;
  gboolean is_paused;
  gboolean is_dry;

  LadleDebugger *debugger; /* while it runs */
  LadleBatch *sought;      /* see ladle_run_session_set_sought() */
  GPtrArray *stops;
  guint n_later_stops;

  LadleMonitor *monitor; /* of the job that it runs or follows, or last did */
  guint monitor_source;  /* while that job runs */
  gboolean is_called;    /* that job is in this file now */
  GArray *visits;
  LadleJobPause *pause;

  GPtrArray *breakpoints;
  GPtrArray *past_runs;
  LadleElement *options; /* NULL until they are set */

  /* What the properties were when they were last notified. */
  struct
  {
    gboolean is_running;
    gboolean is_paused;
    gboolean is_debugging;
    gconstpointer stop;
    gconstpointer pause;
  } published;
};

/* run-session.c */

/* Notifies of what has changed in `published`. Every change of state ends with it, so that those
 * who watch never see half of one. */
void ladle_run_session_publish (LadleRunSession *self);
void ladle_run_session_notify_record (LadleRunSession *self);
void ladle_run_session_notify_breakpoints (LadleRunSession *self);
void ladle_run_session_notify_past_runs (LadleRunSession *self);
void ladle_run_session_emit_stopped_in (LadleRunSession *self, const char *path);
/* Drains the log, and reads the counters. */
void ladle_run_session_poll (LadleRunSession *self);
/* Drops what the last run did. Widgets point into that run until the next is announced, so the
 * caller keeps the result, which may be NULL, until then. */
G_GNUC_WARN_UNUSED_RESULT LadleRun *ladle_run_session_reset (LadleRunSession *self);
void ladle_run_session_announce_start (LadleRunSession *self);
/* For its own run, of either kind. */
void ladle_run_session_end (LadleRunSession *self, LadleRunOutcome outcome);

/* run-session-debug.c */
void ladle_run_session_attach_debugger (LadleRunSession *self, LadlePlace goal);
void ladle_run_session_detach_debugger (LadleRunSession *self);
/* To its own debugger, and to those of the runs that may call its file. */
void ladle_run_session_send_breakpoints (LadleRunSession *self);
void ladle_run_session_add_stop (LadleRunSession *self, LadleStop *stop);
/* Whether one of them is on a step that the file still has. */
gboolean ladle_run_session_has_breakpoints (LadleRunSession *self);

/* run-session-job.c. @goal is an entry, or NULL. */
void ladle_run_session_start_job (LadleRunSession *self, LadleVariables *variables, LadleLog *log,
                                  gboolean debugs, const char *goal);
void ladle_run_session_poll_monitor (LadleRunSession *self);
void ladle_run_session_leave_monitor (LadleRunSession *self);

/* run-session-memory.c */
void ladle_run_session_init_memory (LadleRunSession *self);
/* A LadleBreakpointsFunc. It reads a file, so it is not for the main thread. */
GPtrArray *ladle_read_stored_breakpoints (const char *path, gpointer user_data);
void ladle_run_session_remember_run (LadleRunSession *self);
