#include "job/monitor.h"

#include "run/observer.h"

typedef struct
{
  GHashTable *latest; /* from the name of an entry to a copy of its visit */
  GPtrArray *breakpoints;
  LadleCalledRun called;
} File;

struct _LadleMonitor
{
  gboolean debugs;
  gint has_ended;
  GCancellable *cancellable;

  GMutex lock;
  GCond changed;
  GPtrArray *visits;
  GHashTable *files;
  LadleJobPause *pause;
  const char *news;
  int stopping_depth; /* entries that are no deeper are paused at */
  gboolean steps_into_rows;
  const char *goal_file;
  const char *goal;
};

const char *
ladle_document_get_interned_path (const LadleDocument *document)
{
  GFile *file = ladle_document_get_file (document);
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;

  return g_intern_string (path != NULL ? path : "");
}

void
ladle_called_run_clear (LadleCalledRun *self)
{
  g_clear_pointer (&self->stop, ladle_stop_unref);
  g_clear_pointer (&self->run, ladle_run_unref);
}

static void
free_file (gpointer data)
{
  File *file = data;

  g_hash_table_unref (file->latest);
  g_ptr_array_unref (file->breakpoints);
  ladle_called_run_clear (&file->called);
  g_free (file);
}

static File *
get_file (LadleMonitor *self, const char *path)
{
  File *file = g_hash_table_lookup (self->files, path);

  if (file != NULL)
    return file;
  file = g_new0 (File, 1);
  file->latest = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  file->breakpoints = ladle_element_array_new ();
  g_hash_table_insert (self->files, (gpointer) path, file);
  return file;
}

static void
clear_pause (gpointer data)
{
  ladle_variables_unref (((LadleJobPause *) data)->variables);
  ladle_job_result_free (((LadleJobPause *) data)->result);
}

void
ladle_job_pause_unref (LadleJobPause *self)
{
  g_atomic_rc_box_release_full (self, clear_pause);
}

static void
clear_visit (gpointer visit)
{
  ladle_report_unref (((LadleEntryVisit *) visit)->report);
}

static void
free_visit (gpointer visit)
{
  clear_visit (visit);
  g_free (visit);
}

LadleMonitor *
ladle_monitor_new (gboolean debugs)
{
  LadleMonitor *self = g_atomic_rc_box_new0 (LadleMonitor);

  self->debugs = debugs;
  self->cancellable = g_cancellable_new ();
  self->visits = g_ptr_array_new_with_free_func (free_visit);
  self->files = g_hash_table_new_full (NULL, NULL, NULL, free_file);
  self->stopping_depth = -1;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

LadleMonitor *
ladle_monitor_ref (LadleMonitor *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_monitor (gpointer data)
{
  LadleMonitor *self = data;

  g_object_unref (self->cancellable);
  g_ptr_array_unref (self->visits);
  g_hash_table_unref (self->files);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

void
ladle_monitor_unref (LadleMonitor *self)
{
  g_atomic_rc_box_release_full (self, clear_monitor);
}

GCancellable *
ladle_monitor_get_cancellable (LadleMonitor *self)
{
  return self->cancellable;
}

void
ladle_monitor_end (LadleMonitor *self)
{
  g_atomic_int_set (&self->has_ended, TRUE);
}

gboolean
ladle_monitor_has_ended (LadleMonitor *self)
{
  return g_atomic_int_get (&self->has_ended);
}

gboolean
ladle_monitor_debugs (LadleMonitor *self)
{
  return self->debugs;
}

void
ladle_monitor_set_breakpoints (LadleMonitor *self, const char *file, const GPtrArray *breakpoints)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GPtrArray *kept = ladle_element_array_new ();

  for (guint i = 0; self->debugs && i < breakpoints->len; i++)
    g_ptr_array_add (kept, ladle_element_ref (breakpoints->pdata[i]));
  g_ptr_array_unref (get_file (self, file)->breakpoints);
  get_file (self, file)->breakpoints = kept;
}

void
ladle_monitor_command (LadleMonitor *self, LadleJobCommand command)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->steps_into_rows = command == LADLE_JOB_STEP_INTO;
  if (command == LADLE_JOB_CONTINUE)
    self->stopping_depth = -1;
  else if (command == LADLE_JOB_STEP_OVER && self->pause != NULL)
    self->stopping_depth = (int) self->pause->depth;
  else
    self->stopping_depth = G_MAXINT;
  if (command != LADLE_JOB_PAUSE)
    g_clear_pointer (&self->pause, ladle_job_pause_unref);
  g_cond_broadcast (&self->changed);
}

void
ladle_monitor_run_to (LadleMonitor *self, const char *file, const char *entry)
{
  g_mutex_lock (&self->lock);
  self->goal_file = file;
  self->goal = g_intern_string (entry);
  g_mutex_unlock (&self->lock);
  ladle_monitor_command (self, LADLE_JOB_CONTINUE);
}

GArray *
ladle_monitor_list_visits (LadleMonitor *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GArray *visits = g_array_sized_new (FALSE, FALSE, sizeof (LadleEntryVisit), self->visits->len);

  g_array_set_clear_func (visits, clear_visit);
  for (guint i = 0; i < self->visits->len; i++)
    {
      const LadleEntryVisit *visit = self->visits->pdata[i];

      ladle_report_ref (visit->report);
      g_array_append_vals (visits, visit, 1);
    }
  return visits;
}

/* Among the visits of @depth from @start on: the last action that failed, or else the last that is
 * false. */
static int
find_failure_at (const GArray *visits, guint start, guint depth)
{
  int action = -1;
  int other = -1;

  for (guint i = start; i < visits->len; i++)
    {
      const LadleEntryVisit *visit = &g_array_index (visits, LadleEntryVisit, i);

      if (visit->depth < depth)
        break;
      if (visit->depth > depth || visit->state != LADLE_VISIT_FALSE)
        continue;
      if (visit->role == LADLE_VISIT_ACTS)
        action = (int) i;
      else
        other = (int) i;
    }
  return action >= 0 ? action : other;
}

int
ladle_visits_find_failure (const GArray *visits)
{
  int failure = -1;

  for (guint depth = 0;; depth++)
    {
      int inner = find_failure_at (visits, (guint) (failure + 1), depth);

      if (inner < 0)
        return failure;
      failure = inner;
    }
}

static void
append_visit (gpointer name, gpointer visit, gpointer visits)
{
  g_array_append_vals (visits, visit, 1);
}

GArray *
ladle_monitor_list_latest (LadleMonitor *self, const char *file)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GArray *visits = g_array_new (FALSE, FALSE, sizeof (LadleEntryVisit));

  g_hash_table_foreach (get_file (self, file)->latest, append_visit, visits);
  return visits;
}

LadleJobPause *
ladle_monitor_dup_pause (LadleMonitor *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->pause != NULL ? g_atomic_rc_box_acquire (self->pause) : NULL;
}

LadleCalledRun
ladle_monitor_dup_run (LadleMonitor *self, const char *file)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  LadleCalledRun called = get_file (self, file)->called;

  if (called.run != NULL)
    ladle_run_ref (called.run);
  if (called.stop != NULL)
    ladle_stop_ref (called.stop);
  return called;
}

const char *
ladle_monitor_take_news (LadleMonitor *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_steal_pointer (&self->news);
}

static gboolean
is_paused_at (LadleMonitor *self, const LadleEntryVisit *visit)
{
  LadlePlace place = { .step = visit->entry };

  if ((int) visit->depth <= self->stopping_depth)
    return TRUE;
  if (visit->file == self->goal_file && visit->entry == self->goal)
    return TRUE;
  return ladle_breakpoints_find (get_file (self, visit->file)->breakpoints, place) != NULL;
}

/* Parallel branches wait their turn, so there is one pause at a time. */
static void
hold (LadleMonitor *self, const LadleEntryVisit *visit, const LadleFrame *frame,
      const LadleJobResult *result, GCancellable *cancellable)
{
  g_autoptr (LadleJobPause) pause = NULL;

  while (self->pause != NULL && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->changed, &self->lock);
  if (g_cancellable_is_cancelled (cancellable) || !is_paused_at (self, visit))
    return;
  pause = g_atomic_rc_box_new (LadleJobPause);
  *pause = (LadleJobPause){
    .file = visit->file,
    .entry = visit->entry,
    .depth = visit->depth,
    .variables = ladle_variables_copy (frame->variables),
    .result = ladle_job_result_copy (result),
  };
  self->pause = g_atomic_rc_box_acquire (pause);
  self->news = visit->file;
  self->goal = NULL;
  while (self->pause == pause && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->changed, &self->lock);
  if (self->pause == pause)
    g_clear_pointer (&self->pause, ladle_job_pause_unref);
  g_cond_broadcast (&self->changed);
}

/* The index after @index and the visits within that. */
static guint
skip_visit (const GPtrArray *visits, guint index)
{
  guint end = index + 1;

  while (end < visits->len
         && ((LadleEntryVisit *) visits->pdata[end])->depth
                > ((LadleEntryVisit *) visits->pdata[index])->depth)
    end++;
  return end;
}

static void
insert_visit (LadleMonitor *self, LadleEntryVisit *parent, LadleEntryVisit *visit)
{
  guint index;

  for (guint i = 0; self->visits->len >= LADLE_MAX_VISITS && i < self->visits->len; i++)
    if (((LadleEntryVisit *) self->visits->pdata[i])->state != LADLE_VISIT_RUNNING)
      g_ptr_array_remove_range (self->visits, i, skip_visit (self->visits, i) - i);
  if (g_ptr_array_find (self->visits, parent, &index))
    g_ptr_array_insert (self->visits, (int) skip_visit (self->visits, index), visit);
  else
    g_ptr_array_add (self->visits, visit);
}

/* The rounds of an entry all call the same file. */
static void
note_call (LadleEntryVisit *caller, const char *path)
{
  caller->called = path;
  if (caller->round > 0)
    caller->parent->called = path;
}

static void
note_latest (LadleMonitor *self, const LadleEntryVisit *visit)
{
  LadleEntryVisit *copy = g_memdup2 (visit, sizeof *visit);

  copy->report = NULL;
  g_hash_table_insert (get_file (self, visit->file)->latest, (gpointer) visit->entry, copy);
}

static gboolean
has_ended (gpointer name, gpointer visit, gpointer unused)
{
  return ((LadleEntryVisit *) visit)->state != LADLE_VISIT_RUNNING;
}

void
ladle_monitor_start_job (LadleMonitor *self, const LadleFrame *frame)
{
  const char *path = ladle_document_get_interned_path (frame->graph->document);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_hash_table_foreach_remove (get_file (self, path)->latest, has_ended, NULL);
}

static LadleVisitRole
find_role (const LadleDescriptor *descriptor)
{
  static const char *const relays[] = { "ABORT", "SPECIAL", NULL };

  if (g_strv_contains (relays, descriptor->id))
    return LADLE_VISIT_RELAYS;
  /* Kettle lists Wait for among the conditions, and JavaScript among the scripts. */
  if (g_str_equal (descriptor->id, "DELAY"))
    return LADLE_VISIT_ACTS;
  if (descriptor->category == LADLE_CATEGORY_CONDITIONS || g_str_equal (descriptor->id, "EVAL"))
    return LADLE_VISIT_TESTS;
  return LADLE_VISIT_ACTS;
}

static void
wake_all (GCancellable *cancellable, LadleMonitor *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_cond_broadcast (&self->changed);
}

LadleEntryVisit *
ladle_monitor_enter (LadleMonitor *self, LadleEntryVisit *parent, const LadleFrame *frame,
                     const LadleNode *node, const LadleJobResult *result, GCancellable *cancellable)
{
  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (wake_all), self, NULL);
  LadleEntryVisit *visit = g_new (LadleEntryVisit, 1);

  *visit = (LadleEntryVisit){
    .file = ladle_document_get_interned_path (frame->graph->document),
    .entry = g_intern_string (node->name),
    .depth = parent != NULL ? parent->depth + 1 : 0,
    .role = find_role (node->descriptor),
    .report = ladle_report_new (),
    .parent = parent,
  };
  g_mutex_lock (&self->lock);
  hold (self, visit, frame, result, cancellable);
  visit->start_time = g_get_real_time ();
  insert_visit (self, parent, visit);
  if (parent != NULL)
    note_call (parent, visit->file);
  note_latest (self, visit);
  g_mutex_unlock (&self->lock);
  g_cancellable_disconnect (cancellable, handler);
  return visit;
}

LadleEntryVisit *
ladle_monitor_enter_round (LadleMonitor *self, LadleEntryVisit *entry, guint round)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  LadleEntryVisit *visit = g_new (LadleEntryVisit, 1);

  *visit = (LadleEntryVisit){
    .file = entry->file,
    .entry = entry->entry,
    .depth = entry->depth + 1,
    .round = round,
    .role = entry->role,
    .start_time = g_get_real_time (),
    .report = ladle_report_new (),
    .parent = entry,
  };
  insert_visit (self, entry, visit);
  return visit;
}

void
ladle_monitor_leave (LadleMonitor *self, LadleEntryVisit *visit, gboolean succeeded)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  visit->state = succeeded ? LADLE_VISIT_TRUE : LADLE_VISIT_FALSE;
  visit->end_time = g_get_real_time ();
  if (visit->parent != NULL)
    ladle_report_add_part (visit->parent->report, visit->report,
                           !succeeded && visit->role == LADLE_VISIT_ACTS);
  if (visit->round == 0)
    note_latest (self, visit);
}

/* The monitor is borrowed: it lasts while the run executes, and may then hold the run. */
typedef struct
{
  LadleMonitor *monitor;
  const char *file;
} Listener;

static void
on_row_stop (LadleDebugger *debugger, LadleStop *stop, gpointer user_data)
{
  const Listener *listener = user_data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&listener->monitor->lock);
  LadleCalledRun *called = &get_file (listener->monitor, listener->file)->called;

  g_clear_pointer (&called->stop, ladle_stop_unref);
  called->stop = ladle_stop_ref (stop);
  listener->monitor->news = listener->file;
}

static gboolean
on_run_ended (gpointer data, LadleRun *run, LadleRunOutcome outcome, GError **error)
{
  const Listener *listener = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&listener->monitor->lock);
  LadleCalledRun *called = &get_file (listener->monitor, listener->file)->called;

  if (called->run == run)
    {
      called->has_ended = TRUE;
      called->outcome = outcome;
    }
  return TRUE;
}

static LadleDebugger *
debug_run (LadleRun *run, const GPtrArray *breakpoints, Listener *listener)
{
  LadleDebugger *debugger = ladle_debugger_new (run, on_row_stop, listener, NULL);
  gboolean pauses = listener->monitor->steps_into_rows;

  ladle_debugger_set_breakpoints (debugger, breakpoints);
  ladle_debugger_command (debugger, pauses ? LADLE_DEBUG_PAUSE : LADLE_DEBUG_CONTINUE,
                          (LadlePlace){ NULL });
  return debugger;
}

void
ladle_monitor_watch_run (LadleMonitor *self, LadleEntryVisit *visit, LadleRun *run)
{
  static const LadleObserver observer = { .end = on_run_ended, .free = g_free };
  const char *path = ladle_document_get_interned_path (ladle_run_get_frame (run)->graph->document);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  File *file = get_file (self, path);
  Listener *listener;

  note_call (visit, path);
  /* A debugged run of the same file in another branch must stay within reach. */
  if (file->called.debugger != NULL && !file->called.has_ended)
    return;

  listener = g_new (Listener, 1);
  *listener = (Listener){ .monitor = self, .file = path };
  ladle_run_add_observer (run, &observer, listener);
  ladle_called_run_clear (&file->called);
  file->called = (LadleCalledRun){ .run = ladle_run_ref (run), .sampler = ladle_sampler_new (run) };
  if (self->steps_into_rows || file->breakpoints->len > 0)
    file->called.debugger = debug_run (run, file->breakpoints, listener);
  self->steps_into_rows = FALSE;
}
