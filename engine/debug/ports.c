/* What the debugger does at the ports of a step, on that step's thread. */

#include "debug/debugger-private.h"
#include "debug/watch.h"

typedef struct
{
  LadleOrders orders;
  GPtrArray *watched;   /* the breakpoints that the watches were made from */
  GHashTable *watches;  /* by the name of the step that a hop leads to, or "" for the step */
  gint64 n_sent[2];     /* by port */
  LadleBatch *input;    /* the last that it took, with its origin */
  gboolean owes_answer; /* that has the followed row, and nothing has come of it yet */
} Post;

static void
free_post (gpointer data)
{
  Post *post = data;

  ladle_orders_clear (&post->orders);
  g_clear_pointer (&post->watched, g_ptr_array_unref);
  g_clear_pointer (&post->input, ladle_batch_unref);
  g_hash_table_unref (post->watches);
  g_free (post);
}

/* With the current orders. */
static Post *
get_post (LadleDebugger *self, LadleStep *step)
{
  Post *post = step->gate_state;

  if (post == NULL)
    {
      post = step->gate_state = g_new0 (Post, 1);
      post->watches = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, NULL,
                                             (GDestroyNotify) ladle_watch_free);
    }
  ladle_debugger_get_orders (self, &post->orders);
  if (post->watched == post->orders.breakpoints)
    return post;
  g_hash_table_remove_all (post->watches);
  g_clear_pointer (&post->watched, g_ptr_array_unref);
  post->watched = g_ptr_array_ref (post->orders.breakpoints);
  for (guint i = 0; i < post->watched->len; i++)
    {
      LadlePlace place = ladle_breakpoint_get_place (post->watched->pdata[i]);

      if (ladle_names_equal (place.step, step->node->name))
        g_hash_table_replace (post->watches, (gpointer) (place.to != NULL ? place.to : ""),
                              ladle_watch_new (post->watched->pdata[i]));
    }
  return post;
}

static LadleMark
get_mark (const LadleBatch *batch, guint row)
{
  return batch->origin != NULL
             ? (LadleMark){ batch->origin, ladle_batch_get_origin_row (batch, row) }
             : (LadleMark){ NULL };
}

/* The first row of @batch from @start on that is the followed one, or else its number of rows. */
static guint
find_followed (const Post *post, const LadleBatch *batch, guint start)
{
  if (batch->origin == NULL || batch->origin != post->orders.followed.origin)
    return batch->n_rows;
  while (start < batch->n_rows
         && ladle_batch_get_origin_row (batch, start) != post->orders.followed.row)
    start++;
  return start;
}

/* Rows on their way out of a step, or into one of its channels. */
typedef struct
{
  LadleStep *step;
  LadleOutput *target;
  LadleChannel *channel;
  LadleBatch *batch;
  gint64 first_number;
} Passage;

static gboolean
let_through (const Passage *passage, guint start, guint end, GError **error)
{
  g_autoptr (LadleBatch) rows = ladle_batch_slice (passage->batch, start, end - start);

  return start == end
         || (passage->channel != NULL
                 ? ladle_channel_enqueue (passage->channel, rows, error)
                 : ladle_step_dispatch (passage->step, passage->target, rows, error));
}

/* The first row from @start on that the user's command asks for. */
static guint
find_commanded (const Post *post, const Passage *passage, LadlePlace place, guint start)
{
  const LadleOrders *orders = &post->orders;

  if (orders->command == LADLE_DEBUG_RUN_TO
      && (orders->place.step != NULL ? ladle_places_equal (orders->place, place)
                                     : place.to == NULL))
    return start;
  return place.to == NULL ? find_followed (post, passage->batch->origin->rows, start)
                          : passage->batch->n_rows;
}

/* A row that is being followed passes the breakpoint on its hop, where it has just been. */
static guint
find_watched (const Post *post, const Passage *passage, LadlePlace place, guint start, guint end,
              char **problem)
{
  LadleWatch *watch = g_hash_table_lookup (post->watches, place.to != NULL ? place.to : "");

  if (place.to != NULL && find_followed (post, passage->batch, start) == start)
    start++;
  return watch != NULL && start < end
             ? ladle_watch_find (watch, passage->batch, start, end, passage->first_number, problem)
             : end;
}

static gboolean
pass (LadleDebugger *self, const Passage *passage, GError **error)
{
  LadleStep *step = passage->step;
  LadleBatch *batch = passage->batch;
  LadlePlace place = { step->node->name,
                       passage->channel != NULL ? passage->channel->to->node->name : NULL };

  for (guint start = 0; start < batch->n_rows;)
    {
      g_autofree char *problem = NULL;
      Post *post;
      guint commanded;
      guint row;

      if (!ladle_step_hold (step, error))
        return FALSE;
      post = get_post (self, step);
      commanded = find_commanded (post, passage, place, start);
      row = find_watched (post, passage, place, start, commanded, &problem);
      if (row > start)
        {
          if (!let_through (passage, start, row, error))
            return FALSE;
          start = row;
          continue;
        }
      /* The followed row is shown before any other. */
      if (row != commanded && post->orders.command == LADLE_DEBUG_FOLLOW && !post->owes_answer)
        ladle_debugger_park (self, step);
      if (!ladle_debugger_stop (
              self, step, post->orders.serial,
              ladle_stop_new (step, row == commanded ? LADLE_STOP_STEPPED : LADLE_STOP_BREAKPOINT,
                              place.to, batch, row, problem),
              get_mark (batch, row)))
        continue;
      post->owes_answer = FALSE;
      start = row + 1;
      if (g_cancellable_set_error_if_cancelled (step->cancellable, error)
          || !let_through (passage, row, start, error))
        return FALSE;
      ladle_debugger_park (self, step);
    }
  return TRUE;
}

static gboolean
send_rows (gpointer self, LadleStep *step, LadleOutput *target, LadleBatch *batch, GError **error)
{
  Post *post = get_post (self, step);
  gint64 first_number = post->n_sent[LADLE_PORT_OUTPUT] + 1;
  g_autoptr (LadleBatch) traced = ladle_batch_start_trace (batch, step->node->name, first_number);

  post->n_sent[LADLE_PORT_OUTPUT] += batch->n_rows;
  return pass (self, &(Passage){ step, target, NULL, traced, first_number }, error);
}

static gboolean
push_rows (gpointer self, LadleChannel *channel, LadleBatch *batch, GError **error)
{
  return pass (self, &(Passage){ channel->from, NULL, channel, batch, channel->n_sent + 1 }, error);
}

static gboolean
finish_input (gpointer self, LadleStep *step, GError **error)
{
  Post *post;

  if (!ladle_step_flush (step, error))
    return FALSE;
  post = get_post (self, step);
  if (post->owes_answer && find_followed (post, post->input, 0) < post->input->n_rows)
    ladle_debugger_stop (self, step, post->orders.serial,
                         ladle_stop_new (step, LADLE_STOP_NOT_PASSED_ON, NULL, post->input,
                                         find_followed (post, post->input, 0), NULL),
                         (LadleMark){ NULL });
  post->owes_answer = FALSE;
  return TRUE;
}

/* A step that holds many rows would keep all that they came from alive. */
static LadleBatch *
take_rows (gpointer self, LadleStep *step, LadleBatch *batch)
{
  Post *post = get_post (self, step);
  LadleBatch *untraced;

  g_clear_pointer (&post->input, ladle_batch_unref);
  post->input = ladle_batch_ref (batch);
  post->owes_answer = find_followed (post, batch, 0) < batch->n_rows;
  if (!(step->node->descriptor->flags & LADLE_STEP_COMBINES_ROWS))
    return ladle_batch_ref (batch);
  untraced = ladle_batch_extend (batch, batch->schema);
  ladle_batch_end_trace (untraced);
  return untraced;
}

static gboolean
reject_row (gpointer self, LadleStep *step, LadleBatch *rejected, const char *description,
            GError **error)
{
  Post *post = get_post (self, step);
  g_autoptr (LadleBatch) traced = ladle_batch_start_trace (rejected, step->node->name,
                                                           ++post->n_sent[LADLE_PORT_REJECTED]);
  gboolean has_stopped = FALSE;

  while (!has_stopped && ladle_step_hold (step, NULL))
    {
      const LadleWatch *watch = g_hash_table_lookup (get_post (self, step)->watches, "");

      if (find_followed (post, rejected, 0) > 0
          && (watch == NULL || !ladle_watch_wants_rejections (watch)))
        break;
      has_stopped = ladle_debugger_stop (
          self, step, post->orders.serial,
          ladle_stop_new (step, LADLE_STOP_REJECTED, NULL, traced, 0, description),
          get_mark (traced, 0));
    }
  post->owes_answer &= !has_stopped;
  if (!ladle_step_send_rejected (step, traced, error))
    return FALSE;
  if (has_stopped)
    ladle_debugger_park (self, step);
  return TRUE;
}

static void
stop_on_failure (gpointer self, LadleStep *step, const GError *failure)
{
  const Post *post = get_post (self, step);
  gint64 row = step->blamed_row - step->rows_before_batch - 1;
  gboolean has_row = post->input != NULL && step->blamed_row > 0 && row >= 0
                     && row < post->input->n_rows;

  ladle_debugger_stop (self, step, 0,
                       ladle_stop_new (step, LADLE_STOP_FAILED, NULL, has_row ? post->input : NULL,
                                       (guint) row, failure->message),
                       (LadleMark){ NULL });
}

const LadleGate ladle_debugger_gate = { send_rows,
                                        push_rows,
                                        finish_input,
                                        take_rows,
                                        reject_row,
                                        stop_on_failure,
                                        ladle_debugger_notice_idleness,
                                        free_post };
