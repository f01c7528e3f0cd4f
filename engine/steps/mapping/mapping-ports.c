#include "steps/mapping/mapping-ports.h"

#include "run/frame.h"
#include "run/pause.h"
#include "run/relay.h"

#define MOST_BATCHES 4

struct _LadlePorts
{
  LadleStep *owner;
  GHashTable *by_node;
  GMutex lock;
  GCond changed;
  GSList *sleepers; /* the steps inside that wait for that */
  gboolean are_closed;
};

struct _LadleMappingPort
{
  LadlePorts *ports;
  LadleSchema *fields;
  GQueue batches;
  gboolean has_ended;
  gboolean carries_rejects; /* set before the inside starts */
  guint64 last_asked;
  guint64 last_stored;
};

/* Needs the lock. */
static void
wake (LadlePorts *self)
{
  for (const GSList *sleeper = self->sleepers; sleeper != NULL; sleeper = sleeper->next)
    ladle_step_stand_aside (sleeper->data, FALSE);
  g_clear_slist (&self->sleepers, NULL);
  g_cond_broadcast (&self->changed);
}

static void
sleep_until_woken (LadlePorts *self, LadleStep *step)
{
  self->sleepers = g_slist_prepend (self->sleepers, step);
  ladle_step_stand_aside (step, TRUE);
  while (g_slist_find (self->sleepers, step) != NULL)
    g_cond_wait (&self->changed, &self->lock);
}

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
  wake (self);
}

LadleMappingPort *
ladle_ports_add (LadlePorts *self, const LadleNode *node)
{
  if (!g_hash_table_contains (self->by_node, node))
    g_hash_table_insert (
        self->by_node, (gpointer) node,
        g_memdup2 (&(LadleMappingPort){ .ports = self }, sizeof (LadleMappingPort)));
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
  wake (self->ports);
}

LadleBatch *
ladle_port_try_take (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  wake (self->ports);
  return g_queue_pop_head (&self->batches);
}

void
ladle_port_set_carries_rejects (LadleMappingPort *self)
{
  self->carries_rejects = TRUE;
}

gboolean
ladle_port_carries_rejects (LadleMappingPort *self)
{
  return self->carries_rejects;
}

guint64
ladle_port_ask_storage (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  wake (self->ports);
  return ++self->last_asked;
}

gboolean
ladle_port_has_stored (LadleMappingPort *self, guint64 ticket)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  return self->last_stored >= ticket;
}

guint64
ladle_port_get_due_ticket (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  return self->batches.length == 0 && self->last_asked > self->last_stored ? self->last_asked : 0;
}

void
ladle_port_confirm_storage (LadleMappingPort *self, guint64 ticket)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  self->last_stored = MAX (self->last_stored, ticket);
  wake (self->ports);
}

static void
wake_all (GCancellable *cancellable, LadlePorts *ports)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&ports->lock);

  wake (ports);
}

/* What a step inside may wait for. These have the lock. */
typedef gboolean (*Condition) (const LadleMappingPort *self, guint64 ticket);

static gboolean
can_send (const LadleMappingPort *self, guint64 ticket)
{
  return self->batches.length < MOST_BATCHES || self->ports->are_closed;
}

static gboolean
has_news (const LadleMappingPort *self, guint64 ticket)
{
  return self->batches.length > 0 || self->has_ended || self->last_asked > self->last_stored;
}

static gboolean
is_answered (const LadleMappingPort *self, guint64 ticket)
{
  return self->last_stored >= ticket || self->ports->are_closed;
}

static gboolean
await (LadleMappingPort *self, LadleStep *step, Condition is_met, guint64 ticket, GError **error)
{
  GCancellable *cancellable = ladle_step_get_cancellable (step);
  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (wake_all), self->ports, NULL);

  g_mutex_lock (&self->ports->lock);
  while (!is_met (self, ticket) && !g_cancellable_is_cancelled (cancellable))
    sleep_until_woken (self->ports, step);
  g_mutex_unlock (&self->ports->lock);
  g_cancellable_disconnect (cancellable, handler);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

gboolean
ladle_port_send (LadleMappingPort *self, LadleStep *step, LadleBatch *batch, GError **error)
{
  gboolean goes_on = await (self, step, can_send, 0, error);

  ladle_port_put (self, batch);
  ladle_step_nudge (self->ports->owner);
  return goes_on;
}

static gboolean
is_exhausted (LadleMappingPort *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->ports->lock);

  return self->has_ended && self->batches.length == 0;
}

gboolean
ladle_port_receive (LadleMappingPort *self, LadleStep *step, LadleBatch **batch, GError **error)
{
  *batch = NULL;
  while (*batch == NULL && !is_exhausted (self))
    {
      guint64 ticket;

      if (!await (self, step, has_news, 0, error))
        return FALSE;
      ticket = ladle_port_get_due_ticket (self);
      if (ticket == 0)
        *batch = ladle_port_try_take (self);
      else if (ladle_step_secure_relayed (step, error))
        ladle_port_confirm_storage (self, ticket);
      else
        return FALSE;
      ladle_step_nudge (self->ports->owner);
    }
  return TRUE;
}

gboolean
ladle_port_await_storage (LadleMappingPort *self, LadleStep *step, GError **error)
{
  guint64 ticket = ladle_port_ask_storage (self);

  ladle_step_nudge (self->ports->owner);
  if (!await (self, step, is_answered, ticket, error))
    return FALSE;
  if (ladle_port_has_stored (self, ticket))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
  return FALSE;
}
