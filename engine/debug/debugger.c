/* The debugger's orders, and the runs that it serves. */

#include "debug/debugger-private.h"
#include "run/frame.h"

#define PATIENCE (3 * G_TIME_SPAN_SECOND)

void
ladle_mark_set (LadleMark *self, LadleMark value)
{
  g_autoptr (LadleOrigin) old G_GNUC_UNUSED = self->origin;

  if (value.origin != NULL)
    ladle_origin_ref (value.origin);
  *self = value;
}

void
ladle_orders_clear (LadleOrders *self)
{
  ladle_mark_set (&self->followed, (LadleMark){ NULL });
  g_clear_pointer (&self->sought, ladle_batch_unref);
  g_clear_pointer (&self->breakpoints, g_ptr_array_unref);
}

static void
clear_debugger (gpointer data)
{
  LadleDebugger *self = data;

  ladle_orders_clear (&self->orders);
  ladle_mark_set (&self->current, (LadleMark){ NULL });
  if (self->destroy != NULL)
    self->destroy (self->user_data);
  g_clear_pointer (&self->ways, g_array_unref);
  g_ptr_array_unref (self->waiting);
  g_ptr_array_unref (self->members);
  g_hash_table_unref (self->called);
  g_hash_table_unref (self->fed);
  g_hash_table_unref (self->posts);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
}

void
ladle_member_free (gpointer data)
{
  g_autofree LadleMember *self = data;

  g_atomic_rc_box_release_full (self->debugger, clear_debugger);
}

static void
add_member (LadleMember member)
{
  LadleDebugger *self = member.debugger;
  LadleMember *added = g_memdup2 (&member, sizeof member);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = NULL;

  ladle_run_add_observer (member.run, &ladle_debugger_observer, added);
  locker = g_mutex_locker_new (&self->lock);
  g_ptr_array_add (self->members, added);
  if (member.caller != NULL && !member.is_mapping)
    self->n_aside++;
  ladle_debugger_note_pause (self);
  ladle_gate_notice (self);
}

LadleDebugger *
ladle_debugger_new (LadleRun *run, LadleStopFunc stopped, gpointer user_data,
                    GDestroyNotify destroy)
{
  LadleDebugger *self;

  g_return_val_if_fail (stopped != NULL, NULL);

  self = g_atomic_rc_box_new (LadleDebugger);
  *self = (LadleDebugger){
    .stopped = stopped,
    .user_data = user_data,
    .destroy = destroy,
    .members = g_ptr_array_new (),
    .posts = g_hash_table_new (NULL, NULL),
    .fed = g_hash_table_new (NULL, NULL),
    .called = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref),
    .orders = { .serial = 1, .turn = 1, .breakpoints = g_ptr_array_new () },
    .waiting = g_ptr_array_new (),
    .patience = PATIENCE,
  };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  add_member ((LadleMember){ .debugger = self, .run = run });
  return self;
}

void
ladle_debugger_set_breakpoints_func (LadleDebugger *self, LadleBreakpointsFunc func)
{
  self->find_breakpoints = func;
}

void
ladle_debugger_set_patience (LadleDebugger *self, gint64 microseconds)
{
  self->patience = microseconds;
}

static gboolean
knows_file (LadleDebugger *self, const char *file)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_hash_table_contains (self->called, file);
}

static void
learn_breakpoints (LadleDebugger *self, const char *file)
{
  g_autoptr (GPtrArray) found = NULL;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = NULL;

  if (knows_file (self, file))
    return;
  if (self->find_breakpoints != NULL && *file != '\0')
    found = self->find_breakpoints (file, self->user_data);
  else
    found = g_ptr_array_new ();
  locker = g_mutex_locker_new (&self->lock);
  if (!g_hash_table_contains (self->called, file))
    g_hash_table_insert (self->called, (gpointer) file, g_steal_pointer (&found));
}

void
ladle_debugger_admit (gpointer data, LadleStep *step, LadleRun *run)
{
  LadleMember *outer = data;
  LadlePost *caller = ladle_member_get_post (outer, step);
  const LadleFrame *frame = ladle_run_get_frame (run);
  GFile *file = ladle_document_get_file (frame->graph->document);
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;
  LadleMember member = {
    .debugger = g_atomic_rc_box_acquire (outer->debugger),
    .run = run,
    .caller = caller,
    .file = g_intern_string (path != NULL ? path : ""),
    .is_mapping = frame->ports != NULL,
    .calling_number = outer->calling_number,
  };

  if (!member.is_mapping)
    {
      member.calling_number = ladle_post_make_request (caller, caller->input, 0).rank.number;
      if (caller->owed_turn == caller->orders.turn)
        member.entered_turn = caller->orders.turn;
    }
  learn_breakpoints (outer->debugger, member.file);
  add_member (member);
}

void
ladle_debugger_note_pause (LadleDebugger *self)
{
  for (guint i = 0; i < self->members->len; i++)
    ladle_run_note_held (((LadleMember *) self->members->pdata[i])->run,
                         self->is_stopped || self->orders.command == LADLE_DEBUG_FOLLOW);
}

static GPtrArray *
copy_breakpoints (const GPtrArray *breakpoints)
{
  GPtrArray *copy = ladle_element_array_new ();

  for (guint i = 0; i < breakpoints->len; i++)
    g_ptr_array_add (copy, ladle_element_ref (breakpoints->pdata[i]));
  return copy;
}

void
ladle_debugger_set_breakpoints (LadleDebugger *self, const GPtrArray *breakpoints)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_ptr_array_unref (self->orders.breakpoints);
  self->orders.breakpoints = copy_breakpoints (breakpoints);
  self->orders.serial++;
  ladle_gate_rouse (self);
}

void
ladle_debugger_set_called_breakpoints (LadleDebugger *self, const char *path,
                                       const GPtrArray *breakpoints)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_hash_table_insert (self->called, (gpointer) g_intern_string (path),
                       copy_breakpoints (breakpoints));
  self->orders.serial++;
  ladle_gate_rouse (self);
}

/* The one that is called @name, or else the first. It is empty if there is none. */
static LadleWay
choose_way (const GArray *ways, const char *name)
{
  if (ways == NULL || ways->len == 0)
    return (LadleWay){ NULL };
  for (guint i = 0; name != NULL && i < ways->len; i++)
    if (ladle_names_equal (g_array_index (ways, LadleWay, i).name, name))
      return g_array_index (ways, LadleWay, i);
  return g_array_index (ways, LadleWay, 0);
}

static void
give_orders (LadleDebugger *self, LadleDebugCommand command, LadlePlace place, LadleBatch *sought)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  LadleOrders *orders = &self->orders;

  if (command == LADLE_DEBUG_PAUSE && self->is_stopped)
    return;
  orders->serial++;
  orders->turn++;
  orders->command = command;
  orders->place = (LadlePlace){ NULL };
  orders->way = (LadleWay){ NULL };
  g_clear_pointer (&orders->sought, ladle_batch_unref);
  if (sought != NULL)
    orders->sought = ladle_batch_ref (sought);
  if (command == LADLE_DEBUG_RUN_TO)
    orders->place = (LadlePlace){ .step = g_intern_string (place.step),
                                  .to = g_intern_string (place.to) };
  else if (command == LADLE_DEBUG_FOLLOW)
    orders->way = choose_way (self->ways, place.to);
  /* Running to no place stops at the next row of any step. */
  if (command == LADLE_DEBUG_PAUSE || (command == LADLE_DEBUG_FOLLOW && orders->way.name == NULL))
    orders->command = LADLE_DEBUG_RUN_TO;
  ladle_mark_set (&orders->followed,
                  orders->command == LADLE_DEBUG_FOLLOW ? self->current : (LadleMark){ NULL });
  ladle_mark_set (&self->current, (LadleMark){ NULL });
  g_clear_pointer (&self->ways, g_array_unref);
  self->is_urgent = command == LADLE_DEBUG_PAUSE && self->has_begun;
  self->is_stopped = FALSE;
  self->moved_others = FALSE;
  ladle_debugger_note_pause (self);
  ladle_gate_rouse (self);
}

void
ladle_debugger_command (LadleDebugger *self, LadleDebugCommand command, LadlePlace place)
{
  give_orders (self, command, place, NULL);
}

void
ladle_debugger_seek (LadleDebugger *self, LadlePlace place, LadleBatch *row)
{
  g_return_if_fail (place.step != NULL && row->n_rows == 1);

  give_orders (self, LADLE_DEBUG_RUN_TO, place, row);
}
