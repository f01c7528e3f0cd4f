/* The way through a job: depth first, with the hops in the order of the file. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "base/thread.h"
#include "job/job-private.h"
#include "model/check.h"
#include "run/run-context.h"

/* Each launch keeps a thread until its branches end, so a loop through one cannot go on for ever.
 */
#define MAX_NESTED_LAUNCHES 1000

typedef struct
{
  LadleJob *job;
  const LadleNode *node;
  LadleJobResult *result;
  guint n_launches;
  GThread *thread;
} Branch;

static gpointer walk (gpointer data);

static gboolean
is_followed (const LadleHop *hop, const LadleJobResult *result)
{
  if (!hop->enabled)
    return FALSE;
  if (ladle_hop_get_condition (hop) == LADLE_HOP_ALWAYS)
    return TRUE;
  if (hop->from->descriptor->flags & LADLE_ENTRY_NEVER_DECIDES)
    return FALSE;
  return (ladle_hop_get_condition (hop) == LADLE_HOP_IF_TRUE) == result->succeeded;
}

/* Returns the branches that follow @from, each with its own copy of the result. */
static GArray *
branch_out (const Branch *from)
{
  GArray *branches = g_array_new (FALSE, FALSE, sizeof (Branch));

  for (guint i = 0;
       i < from->node->hops_out->len && !g_cancellable_is_cancelled (from->job->cancellable); i++)
    {
      const LadleHop *hop = from->node->hops_out->pdata[i];
      Branch branch = { .job = from->job, .node = hop->to, .n_launches = from->n_launches };

      if (!is_followed (hop, from->result))
        continue;
      if (!(hop->to->descriptor->flags & LADLE_ENTRY_KEEPS_ERRORS))
        from->result->n_errors = 0;
      branch.result = ladle_job_result_copy (from->result);
      branch.result->entry_number++;
      g_array_append_val (branches, branch);
    }
  return branches;
}

static void
launch (const Branch *from, GArray *branches)
{
  for (guint i = 0; i < branches->len; i++)
    {
      Branch *branch = &g_array_index (branches, Branch, i);
      g_autoptr (GError) error = NULL;

      if (++branch->n_launches > MAX_NESTED_LAUNCHES)
        g_set_error (&error, LADLE_ERROR, LADLE_ERROR_LIMIT,
                     _ ("More than %d parallel launches wait for each other"), MAX_NESTED_LAUNCHES);
      else
        branch->thread = ladle_thread_try_new ("branch", walk, branch, &error);
      if (error == NULL)
        continue;
      ladle_log_write (from->job->log, LADLE_LOG_ERROR, from->node->name, "%s", error->message);
      branch->result->n_errors++;
    }
  for (guint i = 0; i < branches->len; i++)
    {
      Branch *branch = &g_array_index (branches, Branch, i);

      g_clear_pointer (&branch->thread, g_thread_join);
      ladle_job_result_add (from->result, branch->result);
      ladle_job_result_free (branch->result);
    }
  g_array_set_size (branches, 0);
}

/* Leaves the branch with the result of the last entry that ran. The branches that wait are on a
 * stack of their own, so a loop may go round any number of times. */
static gpointer
walk (gpointer data)
{
  Branch *self = data;
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (Branch));

  g_array_append_val (waiting, *self);
  self->result = NULL;
  while (waiting->len > 0)
    {
      Branch next = g_array_index (waiting, Branch, waiting->len - 1);
      g_autoptr (GArray) branches = NULL;

      g_array_set_size (waiting, waiting->len - 1);
      if (self->result != NULL && g_cancellable_is_cancelled (self->job->cancellable))
        {
          ladle_job_result_free (next.result);
          continue;
        }
      g_clear_pointer (&self->result, ladle_job_result_free);
      self->result = next.result;
      ladle_job_visit (self->job, next.node, next.result);
      branches = branch_out (&next);
      if (ladle_element_get_boolean (next.node->element, "parallel", FALSE))
        launch (&next, branches);
      for (guint i = branches->len; i-- > 0;)
        g_array_append_val (waiting, g_array_index (branches, Branch, i));
    }
  return NULL;
}

/* NULL if the job cannot run. */
static const LadleNode *
find_start (const LadleJob *self)
{
  LadleGraph *graph = self->call->graph;
  g_autoptr (GPtrArray) problems = ladle_graph_find_unsupported (graph, self->call->variables);

  for (guint i = 0; i < problems->len; i++)
    {
      g_autofree char *text = ladle_problem_to_string (problems->pdata[i], graph->document);

      ladle_log_write (self->call->log, LADLE_LOG_ERROR, self->name, "%s", text);
      ladle_frame_refuse (&self->frame, text);
    }
  return problems->len == 0 ? ladle_graph_find_start (graph) : NULL;
}

static void
pass_stop_on (GCancellable *caller, gpointer own)
{
  g_cancellable_cancel (own);
}

static gboolean
open_ledger (LadleJob *self)
{
  g_autoptr (GError) error = NULL;

  self->ledger = ladle_ledger_open (&self->frame, self->log, self->call->cancellable, &error);
  if (self->ledger == NULL)
    {
      ladle_frame_note_error (&self->frame, error);
      ladle_log_write (self->call->log, LADLE_LOG_ERROR, self->name, "%s", error->message);
      return FALSE;
    }
  self->frame.stamp = *ladle_ledger_get_stamp (self->ledger);
  self->log = ladle_ledger_get_log (self->ledger);
  return TRUE;
}

static void
close_ledger (LadleJob *self, LadleJobResult *result)
{
  g_autoptr (GError) error = NULL;

  self->log = self->call->log;
  if (ladle_ledger_close (g_steal_pointer (&self->ledger), result, &error))
    return;
  ladle_log_write (self->log, LADLE_LOG_ERROR, self->name, "%s", error->message);
  result->n_errors++;
}

/* As often as Start repeats it. */
static LadleJobResult *
walk_from_start (LadleJob *self, const LadleNode *start, const LadleJobResult *previous)
{
  Branch first = { .job = self, .node = start };
  gulong handler = g_cancellable_connect (self->call->cancellable, G_CALLBACK (pass_stop_on),
                                          self->cancellable, NULL);

  ladle_log_write (self->log, LADLE_LOG_MINIMAL, self->name, "%s", _ ("Start of job execution"));
  do
    {
      g_clear_pointer (&first.result, ladle_job_result_free);
      first.result = ladle_job_result_copy (previous);
      if (self->call->monitor != NULL)
        ladle_monitor_start_job (self->call->monitor, &self->frame);
      walk (&first);
    }
  while (ladle_element_get_boolean (start->element, "repeat", FALSE)
         && !g_cancellable_is_cancelled (self->cancellable));
  if (self->frame.refusal != NULL)
    {
      ladle_log_write (self->log, LADLE_LOG_ERROR, self->name, "%s", self->frame.refusal);
      first.result->n_errors = MAX (first.result->n_errors, 1);
    }
  ladle_log_write (self->log, LADLE_LOG_MINIMAL, self->name, "%s", _ ("Job execution finished"));
  g_cancellable_disconnect (self->call->cancellable, handler);

  /* A refusal cancels the job too, but counts as a failure. */
  first.result->stopped = g_cancellable_is_cancelled (self->cancellable)
                          && self->frame.refusal == NULL;
  return first.result;
}

LadleJobResult *
ladle_job_execute (const LadleCall *call, const LadleJobResult *previous)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree gint *n_visits = g_new0 (gint, call->graph->nodes->len + 1);
  LadleJob self = {
    .call = call,
    .frame = {
      .caller = call->caller,
      .graph = call->graph,
      .variables = call->variables,
      .parameters = call->parameters,
      .step = call->step,
    },
    .cancellable = cancellable,
    .n_visits = n_visits,
    .log = call->log,
  };
  g_autoptr (LadleContext) context = ladle_context_derive_for_frame (&self.frame);
  G_GNUC_UNUSED g_auto (LadleContextScope) scope = ladle_context_enter (context);
  g_autoptr (LadleJobNotes) notes = ladle_job_notes_new (call->graph, &self.log);
  const LadleNode *start;
  LadleJobResult *result;

  self.name = ladle_frame_get_name (&self.frame);
  self.notes = notes;
  start = find_start (&self);
  if (start == NULL || !open_ledger (&self))
    {
      result = ladle_job_result_new ();
      result->n_errors = 1;
      return result;
    }
  result = walk_from_start (&self, start, previous);
  close_ledger (&self, result);
  result->succeeded &= result->n_errors == 0 && !result->stopped;
  return result;
}
