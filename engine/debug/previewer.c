/* Decides which recordings still serve a preview, and gathers its rows. */

#include "debug/previewer-private.h"

LadlePreviewer *
ladle_previewer_new (void)
{
  LadlePreviewer *self = g_atomic_rc_box_new0 (LadlePreviewer);

  self->stages = g_ptr_array_new ();
  g_mutex_init (&self->turn);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

LadlePreviewer *
ladle_previewer_ref (LadlePreviewer *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_previewer (gpointer data)
{
  LadlePreviewer *self = data;

  ladle_previewer_close (self, TRUE);
  g_ptr_array_unref (self->stages);
  g_mutex_clear (&self->turn);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

void
ladle_previewer_unref (LadlePreviewer *self)
{
  g_atomic_rc_box_release_full (self, clear_previewer);
}

void
ladle_previewer_close (LadlePreviewer *self, gboolean forgets)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->turn);

  for (guint i = self->stages->len; i-- > 0;)
    if (forgets)
      ladle_stage_free (g_ptr_array_steal_index (self->stages, i));
    else
      ladle_stage_stop (self->stages->pdata[i]);
}

void
ladle_preview_free (LadlePreview *self)
{
  g_clear_pointer (&self->rows, ladle_row_list_free);
  g_clear_pointer (&self->input, ladle_row_list_free);
  g_clear_pointer (&self->changes, ladle_changes_free);
  g_free (self->problem);
  g_free (self->signature);
  g_free (self);
}

static LadleStage *
find_stage (LadlePreviewer *self, const char *step)
{
  for (guint i = 0; i < self->stages->len; i++)
    if (ladle_names_equal (((LadleStage *) self->stages->pdata[i])->node->name, step))
      return self->stages->pdata[i];
  return NULL;
}

/* With the stages that read it. */
static void
retire (LadlePreviewer *self, LadleStage *stage)
{
  g_autoptr (GHashTable) retired = g_hash_table_new (NULL, NULL);

  g_hash_table_add (retired, stage);
  for (guint i = 0; i < self->stages->len; i++)
    {
      LadleStage *other = self->stages->pdata[i];

      for (guint j = 0; j < other->parents->len; j++)
        if (g_hash_table_contains (retired, other->parents->pdata[j]))
          g_hash_table_add (retired, other);
    }
  for (guint i = self->stages->len; i-- > 0;)
    if (g_hash_table_contains (retired, self->stages->pdata[i]))
      ladle_stage_free (g_ptr_array_steal_index (self->stages, i));
}

/* Whether its recording is whole. */
static gboolean
has_start (LadleStage *stage)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->previewer->lock);

  for (guint i = 0; i < stage->n_tapes; i++)
    if (stage->tapes[i].n_dropped > 0)
      return FALSE;
  return TRUE;
}

static LadleStageState
get_state (LadleStage *stage)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->previewer->lock);

  return stage->state;
}

/* Whether the step will be read from its start, by the caller or by a stage that is to be made. */
static gboolean
is_read_anew (LadlePreviewer *self, const LadleNode *node, const GPtrArray *path,
              const GPtrArray *signatures)
{
  for (guint i = 0; i < node->hops_out->len; i++)
    {
      const LadleHop *hop = node->hops_out->pdata[i];

      if (hop->enabled && signatures->pdata[hop->to->index] != NULL
          && find_stage (self, hop->to->name) == NULL)
        return TRUE;
    }
  return node == path->pdata[path->len - 1];
}

static gboolean
is_unfit (LadleStage *stage, const LadleNode *node, const GPtrArray *path,
          const GPtrArray *signatures, gboolean with_cut)
{
  LadleStageState state = get_state (stage);

  if (!g_str_equal (stage->signature, signatures->pdata[node->index]))
    return TRUE;
  /* A failure is tried again, for its cause may have gone. */
  if (state == LADLE_STAGE_FAILED || (with_cut && state == LADLE_STAGE_CUT))
    return TRUE;
  return !has_start (stage) && is_read_anew (stage->previewer, node, path, signatures);
}

/* Retiring one stage can make another's
 * recording too short, so this goes on until nothing changes. */
static void
retire_unfit (LadlePreviewer *self, const GPtrArray *path, const GPtrArray *signatures,
              gboolean with_cut)
{
  for (guint n_stages = G_MAXUINT; self->stages->len < n_stages;)
    {
      n_stages = self->stages->len;
      for (guint i = 0; i < path->len; i++)
        {
          const LadleNode *node = path->pdata[i];
          LadleStage *stage = find_stage (self, node->name);

          if (stage != NULL && is_unfit (stage, node, path, signatures, with_cut))
            retire (self, stage);
        }
    }
}

static LadleStage *
provide_stage (LadlePreviewer *self, const LadlePreviewRequest *request, const LadleNode *node,
               const char *signature)
{
  LadleStage *stage = find_stage (self, node->name);
  g_autoptr (GPtrArray) parents = g_ptr_array_new ();

  if (stage != NULL)
    return stage;
  for (guint i = 0; i < node->hops_in->len; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];

      if (hop->enabled && !g_ptr_array_find (parents, find_stage (self, hop->from->name), NULL))
        g_ptr_array_add (parents, find_stage (self, hop->from->name));
    }
  stage = ladle_stage_start (self, request, node, signature, parents);
  g_ptr_array_add (self->stages, stage);
  return stage;
}

/* Lets the stages of @path work until the last has enough rows. Returns whether it was cut short.
 */
static gboolean
advance (LadlePreviewer *self, const LadlePreviewRequest *request, const GPtrArray *path,
         const GPtrArray *signatures, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) stages = g_ptr_array_new ();
  gulong watch = ladle_previewer_watch (self, cancellable);
  LadleStage *target = NULL;
  gboolean is_short;

  g_mutex_lock (&self->lock);
  self->n_wanted = request->n_rows;
  g_mutex_unlock (&self->lock);
  for (guint i = 0; i < path->len; i++)
    {
      const LadleNode *node = path->pdata[i];

      target = provide_stage (self, request, node, signatures->pdata[node->index]);
      g_ptr_array_add (stages, target);
    }

  g_mutex_lock (&self->lock);
  for (guint i = 0; i < stages->len; i++)
    ((LadleStage *) stages->pdata[i])->is_needed = TRUE;
  self->target = target;
  g_cond_broadcast (&self->changed);
  while (self->target->n_rows < self->n_wanted && self->target->state == LADLE_STAGE_LIVE
         && ladle_previewer_wait (self, cancellable))
    continue;
  is_short = self->target->n_rows < self->n_wanted && self->target->state == LADLE_STAGE_CUT;
  self->target = NULL;
  for (guint i = 0; i < stages->len; i++)
    ((LadleStage *) stages->pdata[i])->is_needed = FALSE;
  g_mutex_unlock (&self->lock);
  g_cancellable_disconnect (cancellable, watch);
  return is_short;
}

static void
append_at_most (LadleRowList **rows, LadleBatch *batch, guint most)
{
  g_autoptr (LadleBatch) first = NULL;

  if (*rows == NULL)
    *rows = ladle_row_list_new (batch->schema);
  first = ladle_batch_slice (batch, 0, MIN (batch->n_rows, most - (*rows)->n_rows));
  if (ladle_schema_match ((*rows)->fields, batch->schema, NULL))
    ladle_row_list_append (*rows, first);
}

static gboolean
is_chosen (const LadleRecord *record, const LadlePreviewRequest *request)
{
  if (record->port != request->port)
    return FALSE;
  return request->target == NULL || record->target == NULL
         || ladle_names_equal (record->target, request->target);
}

static void
gather (LadleStage *stage, const LadlePreviewRequest *request, LadlePreview *preview)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stage->previewer->lock);
  guint n_rows = request->n_rows;

  for (const LadleTape *tape = stage->tapes; tape < stage->tapes + stage->n_tapes; tape++)
    for (guint i = 0; i < tape->records->len; i++)
      {
        const LadleRecord *record = &g_array_index (tape->records, LadleRecord, i);

        if (is_chosen (record, request))
          append_at_most (&preview->rows, record->batch, n_rows);
      }
  for (guint i = 0; stage->input != NULL && i < stage->input->batches->len; i++)
    append_at_most (&preview->input, stage->input->batches->pdata[i], n_rows);
  preview->signature = g_strdup (stage->signature);
  preview->has_more = stage->n_rows > n_rows || stage->state == LADLE_STAGE_LIVE
                      || stage->state == LADLE_STAGE_CUT;
  if (stage->n_rows >= n_rows || stage->state != LADLE_STAGE_FAILED)
    return;
  preview->problem = g_utf8_make_valid (
      stage->problem != NULL ? stage->problem : _ ("A step stopped the run"), -1);
  preview->was_refused = stage->was_refused;
}

/* Whether each row that it has sent comes of the row that it took in the same place. */
static gboolean
keeps_places (const LadleStage *stage)
{
  const LadleTape *tape = stage->tapes;

  if (stage->n_tapes > 1 || stage->n_taken != stage->n_rows
      || (stage->node->descriptor->flags & LADLE_STEP_COMBINES_ROWS))
    return FALSE;
  for (guint i = 0; i < tape->records->len; i++)
    if (g_array_index (tape->records, LadleRecord, i).target != NULL)
      return FALSE;
  return TRUE;
}

static LadleChanges *
compare (LadleStage *stage, const LadleRowList *rows)
{
  g_autoptr (LadleRowList) input = NULL;
  gboolean are_pairs = FALSE;
  gboolean is_whole = FALSE;

  g_mutex_lock (&stage->previewer->lock);
  if (stage->input != NULL)
    {
      input = ladle_row_list_copy (stage->input);
      are_pairs = keeps_places (stage);
      is_whole = input->n_rows == stage->n_taken;
    }
  g_mutex_unlock (&stage->previewer->lock);
  if (input == NULL)
    return NULL;
  if (are_pairs)
    return ladle_changes_new_for_pairs (input, rows);
  if (is_whole)
    return ladle_changes_new_for_sets (input, rows);
  return ladle_changes_new (input->fields, rows->fields);
}

/* The first of @nodes that has no recording that still holds, or NULL. */
static const LadleNode *
find_unrecorded (LadlePreviewer *self, const GPtrArray *nodes, const GPtrArray *path,
                 const GPtrArray *signatures, gboolean with_cut)
{
  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleNode *node = nodes->pdata[i];
      LadleStage *stage = find_stage (self, node->name);

      if (stage == NULL || is_unfit (stage, node, path, signatures, with_cut))
        return node;
    }
  return NULL;
}

/* A source may be read on, but the others would send a request for each further row. */
static void
stop_lookups (LadlePreviewer *self, const GPtrArray *nodes)
{
  for (guint i = 0; i < nodes->len; i++)
    {
      LadleStage *stage = find_stage (self, ((LadleNode *) nodes->pdata[i])->name);

      if (stage->parents->len > 0)
        ladle_stage_stop (stage);
    }
}

/* Returns the step that it would have had to start but may not, or NULL. */
static const LadleNode *
record (LadlePreviewer *self, const LadlePreviewRequest *request, const GPtrArray *path,
        const GPtrArray *signatures, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) guarded = g_ptr_array_new ();

  for (guint i = 0; i < path->len && request->is_unasked; i++)
    if (ladle_node_reaches_out (path->pdata[i]))
      g_ptr_array_add (guarded, path->pdata[i]);
  for (guint attempt = 0; attempt < 2 && !g_cancellable_is_cancelled (cancellable); attempt++)
    {
      /* It looks first too, so as not to give up recordings for nothing. */
      const LadleNode *withheld = find_unrecorded (self, guarded, path, signatures, attempt > 0);

      if (withheld != NULL)
        return withheld;
      retire_unfit (self, path, signatures, attempt > 0);
      if ((withheld = find_unrecorded (self, guarded, path, signatures, attempt > 0)) != NULL)
        return withheld;
      stop_lookups (self, guarded);
      if (!advance (self, request, path, signatures, cancellable))
        break;
    }
  return NULL;
}

LadlePreview *
ladle_previewer_fetch (LadlePreviewer *self, const LadlePreviewRequest *request,
                       GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->turn);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  g_autoptr (GPtrArray) signatures = ladle_preview_sign_upstream (
      request->graph, request->variables, request->step, path);
  LadlePreview *preview = g_new0 (LadlePreview, 1);
  const LadleNode *withheld = NULL;
  LadleStage *stage;

  if (path->len == 0)
    {
      if (ladle_graph_find_node (request->graph, request->step) == NULL)
        preview->problem = g_strdup_printf (_ ("There is no step “%s”"), request->step);
      else
        preview->problem = g_strdup_printf (_ ("The hops before “%s” form a loop"), request->step);
      preview->was_refused = TRUE;
      return preview;
    }
  if (!request->only_recorded)
    withheld = record (self, request, path, signatures, cancellable);
  stage = find_stage (self, request->step);
  if (withheld != NULL)
    {
      preview->withheld = g_intern_string (withheld->name);
      if (stage != NULL && is_unfit (stage, path->pdata[path->len - 1], path, signatures, FALSE))
        return preview;
    }
  if (stage == NULL || !has_start (stage))
    return preview;
  gather (stage, request, preview);
  if (request->compares && preview->rows != NULL)
    preview->changes = compare (stage, preview->rows);
  return preview;
}
