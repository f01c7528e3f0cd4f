/* One step of a preview: it reads the recordings of the steps before it, and is recorded in turn.
 */

#include "audit/audit.h"
#include "base/thread.h"
#include "debug/previewer-private.h"
#include "rows/budget.h"
#include "run/observer.h"
#include "run/scope.h"

#define SHARE_OF_BUDGET 2
/* A step that sorts or filters takes many more rows than it shows. */
#define LEAST_INPUT_KEPT 10000

typedef struct
{
  LadleStage *stage; /* that reads */
  guint position;    /* counting the records that were dropped */
} Reader;

static void
wake_all (GCancellable *cancellable, LadlePreviewer *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_cond_broadcast (&self->changed);
}

gulong
ladle_previewer_watch (LadlePreviewer *self, GCancellable *cancellable)
{
  if (cancellable == NULL)
    return 0;
  return g_cancellable_connect (cancellable, G_CALLBACK (wake_all), self, NULL);
}

gboolean
ladle_previewer_wait (LadlePreviewer *self, GCancellable *cancellable)
{
  if (!g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->changed, &self->lock);
  return !g_cancellable_is_cancelled (cancellable);
}

static gboolean
is_wanted (const LadleStage *self)
{
  const LadlePreviewer *previewer = self->previewer;

  if (previewer->target == NULL || previewer->target->n_rows >= previewer->n_wanted)
    return FALSE;
  for (const LadleTape *tape = self->tapes; tape < self->tapes + self->n_tapes; tape++)
    for (guint i = 0; i < tape->readers->len; i++)
      {
        const Reader *reader = tape->readers->pdata[i];

        if (reader->stage->is_needed && reader->position >= tape->n_dropped + tape->records->len)
          return TRUE;
      }
  return self == previewer->target;
}

static void
drop_records (LadlePreviewer *previewer, LadleTape *tape, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (LadleBatch) batch = g_array_index (tape->records, LadleRecord, i).batch;

      previewer->n_bytes -= MIN (ladle_batch_get_size (batch), previewer->n_bytes);
    }
  g_array_remove_range (tape->records, 0, count);
  tape->n_dropped += count;
}

/* Past its share of the budget, a tape keeps only what the preview has still to read. */
static void
make_room (LadleStage *self, LadleTape *tape)
{
  guint needed_from = tape->n_dropped + tape->records->len;

  if (self->previewer->n_bytes < ladle_get_memory_budget () / SHARE_OF_BUDGET
      || self == self->previewer->target || !self->is_needed)
    return;
  for (guint i = 0; i < tape->readers->len; i++)
    if (((Reader *) tape->readers->pdata[i])->stage->is_needed)
      needed_from = MIN (needed_from,
                         MAX (((Reader *) tape->readers->pdata[i])->position, tape->n_dropped));
  drop_records (self->previewer, tape, needed_from - tape->n_dropped);
}

static void
on_sent (gpointer data, LadleStep *step, LadlePort port, const char *target, LadleBatch *batch)
{
  LadleStage *self = data;
  LadlePreviewer *previewer = self->previewer;
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  LadleRecord record = { .port = port, .target = g_intern_string (target), .batch = batch };
  gboolean is_too_much;
  LadleTape *tape;
  gulong watch;

  if (ladle_step_get_node (step) != self->node)
    return;
  tape = &self->tapes[ladle_step_get_copy (step)];
  watch = ladle_previewer_watch (previewer, cancellable);
  g_mutex_lock (&previewer->lock);
  make_room (self, tape);
  ladle_batch_ref (batch);
  g_array_append_val (tape->records, record);
  previewer->n_bytes += ladle_batch_get_size (batch);
  if (port == LADLE_PORT_OUTPUT)
    self->n_rows += batch->n_rows;
  is_too_much = previewer->n_bytes / 2 > ladle_get_memory_budget ();
  g_cond_broadcast (&previewer->changed);
  /* The step stands still here until a preview wants more of its rows. */
  while (batch->n_rows > 0 && !is_too_much && !is_wanted (self))
    if (!ladle_previewer_wait (previewer, cancellable))
      break;
  g_mutex_unlock (&previewer->lock);
  g_cancellable_disconnect (cancellable, watch);
  if (is_too_much)
    ladle_step_fail (step, _ ("The preview would hold more rows than LADLE_MEMORY_MB allows"));
}

static void
on_taken (gpointer data, const LadleHop *hop, LadleBatch *batch)
{
  LadleStage *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->previewer->lock);

  if (hop->roles & LADLE_HOP_INFO)
    return;
  if (self->input == NULL)
    self->input = ladle_row_list_new (batch->schema);
  self->n_taken += batch->n_rows;
  if (self->input->n_rows < MAX (self->previewer->n_wanted, LEAST_INPUT_KEPT)
      && ladle_schema_match (self->input->fields, batch->schema, NULL))
    ladle_row_list_append (self->input, batch);
}

static void
on_step_ended (gpointer data, LadleStep *step, gboolean is_whole)
{
  LadleStage *self = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->previewer->lock);

  if (ladle_step_get_node (step) == self->node)
    self->tapes[ladle_step_get_copy (step)].has_ended = is_whole;
  g_cond_broadcast (&self->previewer->changed);
}

/* With the lock. A NULL batch is the end of the tape. */
static gboolean
read_record (LadleStage *parent, const LadleTape *tape, Reader *reader, LadleRecord *record,
             GCancellable *cancellable)
{
  LadleStage *self = reader->stage;

  g_cond_broadcast (&self->previewer->changed);
  while (reader->position >= tape->n_dropped + tape->records->len && !tape->has_ended
         && parent->state == LADLE_STAGE_LIVE)
    if (!ladle_previewer_wait (self->previewer, cancellable))
      return FALSE;
  *record = (LadleRecord){ 0 };
  if (reader->position >= tape->n_dropped
      && reader->position < tape->n_dropped + tape->records->len)
    {
      *record = g_array_index (tape->records, LadleRecord, reader->position++ - tape->n_dropped);
      ladle_batch_ref (record->batch);
      return TRUE;
    }
  if (reader->position >= tape->n_dropped && tape->has_ended)
    return TRUE;
  self->is_cut |= reader->position < tape->n_dropped || parent->state == LADLE_STAGE_CUT;
  self->was_refused |= parent->was_refused;
  if (self->problem == NULL && !self->is_cut)
    self->problem = g_strdup (parent->problem);
  return FALSE;
}

static gboolean
play_tape (LadleStage *parent, LadleStep *step, Reader *reader, GError **error)
{
  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;
      LadleRecord record;
      gboolean was_read;

      g_mutex_lock (&parent->previewer->lock);
      was_read = read_record (parent, &parent->tapes[ladle_step_get_copy (step)], reader, &record,
                              ladle_step_get_cancellable (step));
      g_mutex_unlock (&parent->previewer->lock);
      if (!was_read)
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
          return FALSE;
        }
      if ((batch = record.batch) == NULL)
        return TRUE;
      if (!ladle_step_resend (step, record.port, record.target, batch, error))
        return FALSE;
    }
}

static gboolean
replay (gpointer data, LadleStep *step, GError **error)
{
  LadleStage *self = data;
  gulong watch = ladle_previewer_watch (self->previewer, ladle_step_get_cancellable (step));
  gboolean played = FALSE;

  for (guint i = 0; i < self->parents->len; i++)
    {
      LadleStage *parent = self->parents->pdata[i];

      if (ladle_names_equal (parent->node->name, ladle_step_get_node (step)->name))
        played = play_tape (
            parent, step,
            g_hash_table_lookup (self->readers, &parent->tapes[ladle_step_get_copy (step)]), error);
    }
  g_cancellable_disconnect (ladle_step_get_cancellable (step), watch);
  return played;
}

static void
leave_tape (gpointer tape, gpointer reader, gpointer user_data)
{
  g_ptr_array_remove (((LadleTape *) tape)->readers, reader);
}

static gpointer
execute (gpointer data)
{
  LadleStage *self = data;
  LadleRunOutcome outcome = ladle_run_execute (self->run);
  g_autoptr (GArray) metrics = ladle_run_get_metrics (self->run);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->previewer->lock);
  gboolean has_ended = TRUE;

  for (guint i = 0; i < self->n_tapes; i++)
    has_ended &= self->tapes[i].has_ended;
  for (guint i = 0; i < metrics->len && self->problem == NULL; i++)
    {
      const char *error = g_array_index (metrics, LadleStepMetrics, i).error;

      if (error != NULL)
        self->problem = g_strdup_printf ("%s: %s", self->node->name, error);
    }
  self->was_refused |= outcome == LADLE_RUN_REFUSED;
  if (self->problem == NULL && has_ended)
    self->state = LADLE_STAGE_FINISHED;
  else if (self->problem == NULL && self->is_cut)
    self->state = LADLE_STAGE_CUT;
  else
    self->state = LADLE_STAGE_FAILED;
  g_hash_table_foreach (self->readers, leave_tape, NULL);
  g_cond_broadcast (&self->previewer->changed);
  return NULL;
}

/* Before any thread could drop what they have to read. */
static void
add_readers (LadleStage *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->previewer->lock);

  for (guint i = 0; i < self->parents->len; i++)
    {
      LadleStage *parent = self->parents->pdata[i];

      for (guint copy = 0; copy < parent->n_tapes; copy++)
        {
          Reader *reader = g_memdup2 (&(Reader){ .stage = self }, sizeof *reader);

          g_hash_table_insert (self->readers, &parent->tapes[copy], reader);
          g_ptr_array_add (parent->tapes[copy].readers, reader);
        }
    }
}

LadleStage *
ladle_stage_start (LadlePreviewer *previewer, const LadlePreviewRequest *request,
                   const LadleNode *node, const char *signature, GPtrArray *parents)
{
  static const LadleObserver recorder = {
    .sent = on_sent,
    .taken = on_taken,
    .step_ended = on_step_ended,
  };
  LadleStage *self = g_new0 (LadleStage, 1);
  g_autoptr (LadleLog) log = ladle_log_new (LADLE_LOG_NOTHING, NULL, NULL, NULL);

  *self = (LadleStage){
    .previewer = previewer,
    .node = node,
    .signature = g_strdup (signature),
    .parents = g_ptr_array_ref (parents),
    .run = ladle_run_new (request->graph, request->variables, log),
  };
  self->n_tapes = MAX (ladle_graph_count_copies (request->graph, node, request->variables), 1);
  self->tapes = g_new0 (LadleTape, self->n_tapes);
  for (guint i = 0; i < self->n_tapes; i++)
    self->tapes[i] = (LadleTape){ .records = g_array_new (FALSE, FALSE, sizeof (LadleRecord)),
                                  .readers = g_ptr_array_new () };
  self->readers = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  add_readers (self);
  ladle_run_set_dry (self->run);
  if (request->arguments != NULL)
    ladle_run_set_arguments (self->run, request->arguments);
  ladle_run_add_observer (self->run, &recorder, self);
  ladle_run_set_scope (self->run, node, replay, self);
  self->thread = ladle_thread_new ("preview", execute, self);
  return self;
}

void
ladle_stage_stop (LadleStage *self)
{
  g_mutex_lock (&self->previewer->lock);
  self->is_cut = TRUE;
  g_mutex_unlock (&self->previewer->lock);
  ladle_run_stop (self->run);
  g_clear_pointer (&self->thread, g_thread_join);
}

void
ladle_stage_free (LadleStage *self)
{
  ladle_stage_stop (self);
  g_mutex_lock (&self->previewer->lock);
  for (LadleTape *tape = self->tapes; tape < self->tapes + self->n_tapes; tape++)
    {
      drop_records (self->previewer, tape, tape->records->len);
      g_array_unref (tape->records);
      g_ptr_array_unref (tape->readers);
    }
  g_mutex_unlock (&self->previewer->lock);
  g_clear_pointer (&self->input, ladle_row_list_free);
  g_hash_table_unref (self->readers);
  g_ptr_array_unref (self->parents);
  ladle_run_unref (self->run);
  g_free (self->tapes);
  g_free (self->signature);
  g_free (self->problem);
  g_free (self);
}
