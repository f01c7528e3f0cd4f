/* Runs and debugs an editor's file, one run at a time, and keeps what the last one did. It can also
 * follow a job that another session runs, and then shows what that job does in this file.
 *
 * Main thread only. A run keeps its session alive until it has ended.
 *
 * Properties, each as its getter describes it: "running", "paused", "debugging", "record", "stop",
 * "job-pause", "breakpoints" and "past-runs".
 *
 * Signals: "starting" (whether it is dry; before a run of its own), "started" (also for a run that
 * a followed job calls), "logged" (subject, level, lines) and "stopped-in" (the path of the file
 * that its job has paused in). */

#pragma once

#include "debug/debugger.h"
#include "debug/sampler.h"
#include "job/monitor.h"
#include "ui/model/editor.h"
#include "ui/model/run-record.h"

#define LADLE_TYPE_RUN_SESSION (ladle_run_session_get_type ())
G_DECLARE_FINAL_TYPE (LadleRunSession, ladle_run_session, LADLE, RUN_SESSION, GObject)

typedef enum
{
  LADLE_RUN_DEBUGGED = 1 << 0,
  LADLE_RUN_DRY = 1 << 1,
} LadleRunFlags;

LadleRunSession *ladle_run_session_new (LadleEditor *editor);
LadleEditor *ladle_run_session_get_editor (LadleRunSession *self);

/* Runs with its options, unless it is running. A debugged run first stops at @goal, unless that has
 * no step, or else at a breakpoint. */
void ladle_run_session_start (LadleRunSession *self, LadleRunFlags flags, LadlePlace goal);
void ladle_run_session_stop (LadleRunSession *self);
/* Stops the steps that read, and lets the others finish their rows. */
void ladle_run_session_stop_safely (LadleRunSession *self);
void ladle_run_session_toggle_pause (LadleRunSession *self);
/* For a tab that closes: stops its own run, and lets a job that it follows go on. */
void ladle_run_session_abandon (LadleRunSession *self);

/* Whether its own run goes on, or a job that it follows is in this file. */
gboolean ladle_run_session_is_running (LadleRunSession *self);
/* Whether its own run goes on. */
gboolean ladle_run_session_owns_run (LadleRunSession *self);
gboolean ladle_run_session_is_paused (LadleRunSession *self);
/* Whether the current or last run is a dry one. */
gboolean ladle_run_session_is_dry (LadleRunSession *self);

/* Of the current or last run. Without one, the first two are empty and the sampler is NULL.
 * "record" is notified whenever one of these or the visits have been brought up to date. */
const LadleRunRecord *ladle_run_session_get_record (LadleRunSession *self);
const GArray *ladle_run_session_get_hop_metrics (LadleRunSession *self);
LadleSampler *ladle_run_session_get_sampler (LadleRunSession *self);

/* run-session-debug.c */

/* The values of the row that debugged runs are to stop on at their goal, or NULL for any row. */
void ladle_run_session_set_sought (LadleRunSession *self, LadleBatch *row);
gboolean ladle_run_session_is_debugging (LadleRunSession *self);
/* The one that is shown, or NULL. @n_later is how many came after it, and may be NULL. */
const LadleStop *ladle_run_session_get_stop (LadleRunSession *self, guint *n_later);
/* Shows the stop before (-1) or after (1). Returns whether there is one. */
gboolean ladle_run_session_walk_stops (LadleRunSession *self, int direction);
/* For the latest stop, while it is shown; see ladle_debugger_edit(). */
gboolean ladle_run_session_can_edit (LadleRunSession *self);
gboolean ladle_run_session_edit (LadleRunSession *self, const char *field, const char *text,
                                 GError **error);
void ladle_run_session_debug (LadleRunSession *self, LadleDebugCommand command, LadlePlace place);

/* run-session-job.c */

/* Shows what the job that @leader runs does in this file, and gives that job its breakpoints. It
 * does nothing if it is running itself, or @leader is not. */
void ladle_run_session_follow (LadleRunSession *self, LadleRunSession *leader);
/* Of LadleEntryVisit, for the whole of the job that it runs or follows. */
const GArray *ladle_run_session_get_visits (LadleRunSession *self);
/* NULL unless that job is paused before an entry. */
const LadleJobPause *ladle_run_session_get_job_pause (LadleRunSession *self);
void ladle_run_session_command_job (LadleRunSession *self, LadleJobCommand command);
void ladle_run_session_run_job_to (LadleRunSession *self, const char *entry);

/* run-session-memory.c. What is kept for each file, outside it. */

/* Of elements. These and the past runs are read on another thread, so both are empty at first. */
const GPtrArray *ladle_run_session_get_breakpoints (LadleRunSession *self);
/* A NULL @breakpoint removes the one at @place. */
void ladle_run_session_set_breakpoint (LadleRunSession *self, LadlePlace place,
                                       LadleElement *breakpoint);
/* The newest first. See ladle_run_record_new_from_element(). */
const GPtrArray *ladle_run_session_get_past_runs (LadleRunSession *self);

/* See run-options.h. Passwords among them are kept only while the session lives. */
LadleSettings *ladle_run_session_dup_options (LadleRunSession *self);
void ladle_run_session_set_options (LadleRunSession *self, const LadleSettings *options);
/* What a run with those options would see. */
LadleVariables *ladle_run_session_dup_variables (LadleRunSession *self);
