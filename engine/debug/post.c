/* What the debugger keeps for a step copy, on that step's thread. */

#include "debug/debugger-private.h"
#include "debug/watch.h"
#include "run/frame.h"

static void
on_cancelled (GCancellable *cancellable, gpointer data)
{
  LadleDebugger *debugger = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  ladle_gate_rouse (debugger);
}

static gboolean
has_inputs (const LadleNode *node)
{
  for (guint i = 0; i < node->hops_in->len; i++)
    if (((LadleHop *) node->hops_in->pdata[i])->enabled)
      return TRUE;
  return FALSE;
}

static const char *
make_subject (const LadleMember *member, const LadleNode *node)
{
  g_autofree char *subject = NULL;

  if (member->caller == NULL)
    return g_intern_string (node->name);
  subject = g_strconcat (member->caller->subject, LADLE_CALL_SEPARATOR, node->name, NULL);
  return g_intern_string (subject);
}

static LadlePost *
add_post (LadleMember *member, LadleStep *step)
{
  LadleDebugger *debugger = member->debugger;
  LadlePost *self = g_new (LadlePost, 1);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = NULL;

  *self = (LadlePost){
    .member = member,
    .step = step,
    .subject = make_subject (member, ladle_step_get_node (step)),
    .watches = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, NULL,
                                      (GDestroyNotify) ladle_watch_free),
    .n_entered = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, NULL, g_free),
    .n_sent = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
  self->handlers[0] = g_cancellable_connect (ladle_step_get_cancellable (step),
                                             G_CALLBACK (on_cancelled), debugger, NULL);
  self->handlers[1] = g_cancellable_connect (ladle_run_get_cancellable (member->run),
                                             G_CALLBACK (on_cancelled), debugger, NULL);
  locker = g_mutex_locker_new (&debugger->lock);
  g_hash_table_insert (debugger->posts, step, self);
  if (has_inputs (ladle_step_get_node (step)))
    g_hash_table_add (debugger->fed, (gpointer) self->subject);
  return self;
}

static LadlePost *
find_post (LadleDebugger *debugger, LadleStep *step)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  return g_hash_table_lookup (debugger->posts, step);
}

static void
fetch_orders (LadlePost *self)
{
  LadleDebugger *debugger = self->member->debugger;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&debugger->lock);

  if (self->orders.serial == debugger->orders.serial)
    return;
  ladle_orders_clear (&self->orders);
  self->orders = debugger->orders;
  if (self->member->file != NULL)
    self->orders.breakpoints = g_hash_table_lookup (debugger->called, self->member->file);
  g_ptr_array_ref (self->orders.breakpoints);
  if (self->orders.sought != NULL)
    ladle_batch_ref (self->orders.sought);
  if (self->orders.followed.origin != NULL)
    ladle_origin_ref (self->orders.followed.origin);
}

static void
make_watches (LadlePost *self)
{
  g_hash_table_remove_all (self->watches);
  g_clear_pointer (&self->watched, g_ptr_array_unref);
  self->watched = g_ptr_array_ref (self->orders.breakpoints);
  for (guint i = 0; i < self->watched->len; i++)
    {
      LadlePlace place = ladle_breakpoint_get_place (self->watched->pdata[i]);

      if (ladle_names_equal (place.step, ladle_step_get_node (self->step)->name))
        g_hash_table_replace (self->watches, (gpointer) (place.to != NULL ? place.to : ""),
                              ladle_watch_new (self->watched->pdata[i]));
    }
}

LadlePost *
ladle_member_get_post (LadleMember *self, LadleStep *step)
{
  LadlePost *post = find_post (self->debugger, step);

  if (post == NULL)
    post = add_post (self, step);
  fetch_orders (post);
  if (post->watched != post->orders.breakpoints)
    make_watches (post);
  return post;
}

void
ladle_member_drop_post (LadleMember *self, LadleStep *step)
{
  g_autofree LadlePost *post = find_post (self->debugger, step);

  if (post == NULL)
    return;
  g_mutex_lock (&self->debugger->lock);
  g_hash_table_remove (self->debugger->posts, step);
  g_mutex_unlock (&self->debugger->lock);
  g_cancellable_disconnect (ladle_step_get_cancellable (step), post->handlers[0]);
  g_cancellable_disconnect (ladle_run_get_cancellable (self->run), post->handlers[1]);
  ladle_orders_clear (&post->orders);
  g_clear_pointer (&post->watched, g_ptr_array_unref);
  g_clear_pointer (&post->edited, ladle_batch_unref);
  g_clear_pointer (&post->input, ladle_batch_unref);
  g_hash_table_unref (post->n_sent);
  g_hash_table_unref (post->n_entered);
  g_hash_table_unref (post->watches);
}

gboolean
ladle_post_owes_answer (const LadlePost *self)
{
  return self->owed_turn == self->orders.turn || self->orders.way.executor == self->step;
}

guint
ladle_post_find_followed (const LadlePost *self, const LadleBatch *batch, guint start)
{
  if (batch->origin == NULL || batch->origin != self->orders.followed.origin)
    return batch->n_rows;
  while (start < batch->n_rows
         && ladle_batch_get_origin_row (batch, start) != self->orders.followed.row)
    start++;
  return start;
}

LadleRequest
ladle_post_make_request (const LadlePost *self, const LadleBatch *batch, guint row)
{
  LadleRequest request = { .rank.number = 1 };

  for (; batch != NULL && batch->origin != NULL; batch = batch->origin->rows)
    {
      row = ladle_batch_get_origin_row (batch, row);
      request.rank.number = batch->origin->first_number + row;
      request.depth++;
    }
  if (self->member->calling_number > 0)
    request.rank = (LadleRank){ .number = self->member->calling_number,
                                .inner_number = request.rank.number };
  return request;
}

LadlePost *
ladle_post_get_executor (const LadlePost *self)
{
  while (self->member->is_mapping)
    self = self->member->caller;
  return self->member->caller;
}
