#include "steps/common/mapping-ports.h"

#include "run/frame.h"

#define MOST_BATCHES 4

struct _LadlePorts
{
  LadleStep *owner;
  GHashTable *by_node;
  GMutex lock;
  GCond changed;
  gboolean are_closed;
};

struct _LadleMappingPort
{
  LadlePorts *ports;
  LadleSchema *fields;
  GQueue batches;
  gboolean has_ended;
};

static void
free_port (gpointer data)
{
  LadleMappingPort *self = data;

  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_queue_clear_full (&self->batches, (GDestroyNotify) ladle_batch_unref);
  g_free (self);
}

LadlePorts *
ladle_ports_new (LadleStep *owner)
{
  LadlePorts *self = g_new0 (LadlePorts, 1);

  self->owner = owner;
  self->by_node = g_hash_table_new_full (NULL, NULL, NULL, free_port);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

void
ladle_ports_free (LadlePorts *self)
{
  g_hash_table_unref (self->by_node);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

void
ladle_ports_close (LadlePorts *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->are_closed = TRUE;
  g_cond_broadcast (&self->changed);
}

LadleMappingPort *
ladle_ports_add (LadlePorts *self, const LadleNode *node)
{
  if (!g_hash_table_contains (self->by_node, node))
    g_hash_table_insert (self->by_node, (gpointer) node,
                         g_memdup2 (&(LadleMappingPort){ self }, sizeof (LadleMappingPort)));
  return g_hash_table_lookup (self->by_node, node);
}

LadleMappingPort *
ladle_step_get_port (LadleStep *step)
{
  const LadlePorts *ports = ladle_run_get_frame (ladle_step_get_run (step))->ports;

  return ports != NULL ? g_hash_table_lookup (ports->by_node, ladle_step_get_node (step)) : NULL;
}

void
ladle_port_set_fields (LadleMappingPort *self, const LadleSchema *fields)
{
  g_mutex_lock (&self->ports->lock);
  if (self->fields == NULL)
    self->fields = ladle_schema_ref (fields);
  g_mutex_unlock (&self->ports->lock);
  ladle_step_nudge (self->ports->owner);
}

const LadleSchema *
ladle_port_get_fields (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  return self->fields;
}

gboolean
ladle_port_has_room (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  return self->batches.length < MOST_BATCHES;
}

void
ladle_port_put (LadleMappingPort *self, LadleBatch *batch)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  if (batch != NULL)
    g_queue_push_tail (&self->batches, ladle_batch_ref (batch));
  else
    self->has_ended = TRUE;
  g_cond_broadcast (&self->ports->changed);
}

LadleBatch *
ladle_port_try_take (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  g_cond_broadcast (&self->ports->changed);
  return g_queue_pop_head (&self->batches);
}

static void
wake_all (GCancellable *cancellable, LadlePorts *ports)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&ports->lock);

  g_cond_broadcast (&ports->changed);
}

/* With @sends it waits for room, and otherwise for a batch, which it takes. */
static LadleBatch *
await (LadleMappingPort *self, LadleStep *step, gboolean sends)
{
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (wake_all), self->ports, NULL);
  LadleBatch *batch;

  g_mutex_lock (&self->ports->lock);
  while ((sends ? self->batches.length >= MOST_BATCHES && !self->ports->are_closed
                : self->batches.length == 0 && !self->has_ended)
         && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->ports->changed, &self->ports->lock);
  batch = sends ? NULL : g_queue_pop_head (&self->batches);
  g_mutex_unlock (&self->ports->lock);
  g_cancellable_disconnect (cancellable, handler);
  return batch;
}

gboolean
ladle_port_send (LadleMappingPort *self, LadleStep *step, LadleBatch *batch, GError **error)
{
  await (self, step, TRUE);
  ladle_port_put (self, batch);
  ladle_step_nudge (self->ports->owner);
  return !g_cancellable_set_error_if_cancelled (ladle_step_get_cancellable (step), error);
}

gboolean
ladle_port_receive (LadleMappingPort *self, LadleStep *step, LadleBatch **batch, GError **error)
{
  *batch = await (self, step, FALSE);
  ladle_step_nudge (self->ports->owner);
  return !g_cancellable_set_error_if_cancelled (ladle_step_get_cancellable (step), error);
}
