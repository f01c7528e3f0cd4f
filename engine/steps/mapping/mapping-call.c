/* A mapping step's work. It never waits for one port, so the run still sees every cycle of waits.
 */

#include "steps/mapping/mapping-call.h"

#include "audit/audit.h"
#include "base/thread.h"
#include "run/pause.h"
#include "run/relay.h"

typedef struct
{
  const LadleSettings *settings;
  LadleMappingPort *port;
  const LadleNode *end;
  LadleInput *input;   /* NULL once it has ended */
  LadleOutput *target; /* NULL for the ordinary hops */
  LadleSchema *fields; /* of the rows after it, once they are known */
} Way;

static GArray *
list_ways (LadleStep *step, gboolean is_output, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (
      ladle_step_get_settings (step), is_output ? LADLE_MAPPING_OUTPUTS : LADLE_MAPPING_INPUTS);
  GArray *ways = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (Way)), g_array_unref);

  for (guint i = 0; i < rows->len; i++)
    {
      const LadleNode *end = ladle_mapping_find_end (self->graph, rows->pdata[i], is_output, error);

      if (end == NULL)
        return NULL;
      g_array_append_vals (ways,
                           &(Way){ .settings = rows->pdata[i],
                                   .port = ladle_ports_add (self->ports, end),
                                   .end = end },
                           1);
    }
  return ways;
}

/* A mapping always runs, so one that is inside itself would never end. */
static gboolean
is_inside_itself (const LadleFrame *frame, const LadleGraph *graph)
{
  for (; frame != NULL; frame = frame->ports != NULL ? frame->caller : NULL)
    if (ladle_document_get_file (frame->graph->document) != NULL
        && g_file_equal (ladle_document_get_file (frame->graph->document),
                         ladle_document_get_file (graph->document)))
      return TRUE;
  return FALSE;
}

static gboolean
leads_along (LadleStep *step, const Way *way, const LadleHop *hop)
{
  LadleMapping *self = ladle_step_get_state (step);
  const char *target = ladle_settings_get_string (way->settings, "output_step");

  if (target != NULL)
    return ladle_names_equal (target, hop->to->name);
  for (guint i = 0; i < self->outputs->len; i++)
    if (ladle_names_equal (
            ladle_mapping_get_own_target (ladle_step_get_settings (step),
                                          g_array_index (self->outputs, Way, i).settings),
            hop->to->name))
      return FALSE;
  return TRUE;
}

static gboolean
carries_only_rejects (LadleStep *step, const LadleHop *hop)
{
  LadleMapping *self = ladle_step_get_state (step);
  gboolean has_any = FALSE;

  for (guint i = 0; i < self->outputs->len; i++)
    {
      const Way *way = &g_array_index (self->outputs, Way, i);

      if (!leads_along (step, way, hop))
        continue;
      if (!ladle_port_carries_rejects (way->port))
        return FALSE;
      has_any = TRUE;
    }
  return has_any;
}

static void
find_ways_of_rejects (LadleStep *step)
{
  LadleMapping *self = ladle_step_get_state (step);
  const GPtrArray *hops = ladle_step_get_node (step)->hops_out;
  g_autoptr (GPtrArray) relaying = g_ptr_array_new ();

  /* With several inputs, the inside might need rows from another before it could store these. */
  if (self->inputs->len == 1 && ladle_step_is_in_error_branch (step))
    ladle_port_set_carries_rejects (g_array_index (self->inputs, Way, 0).port);
  for (guint i = 0; i < self->outputs->len; i++)
    if (ladle_mapping_end_gets_rejects (self->graph, g_array_index (self->outputs, Way, i).end))
      ladle_port_set_carries_rejects (g_array_index (self->outputs, Way, i).port);
  for (guint i = 0; i < hops->len; i++)
    if (carries_only_rejects (step, hops->pdata[i]))
      g_ptr_array_add (relaying, hops->pdata[i]);
  self->relays_rejects = relaying->len > 0;
  if (!self->relays_rejects)
    return;
  ladle_step_relay_rejects (step, relaying);
  ladle_step_outlast_ending (step);
}

gboolean
ladle_mapping_init (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);
  LadleRun *outer = ladle_step_get_run (step);

  if ((self->graph = ladle_reference_load (ladle_step_get_node (step),
                                           ladle_step_get_variables (step),
                                           ladle_step_get_cancellable (step), error))
      == NULL)
    return FALSE;
  if (is_inside_itself (ladle_run_get_frame (outer), self->graph))
    return ladle_fail (error, LADLE_ERROR_LIMIT, _ ("“%s” is a mapping inside itself"),
                       g_file_peek_path (ladle_document_get_file (self->graph->document)));
  self->outer = outer;
  self->ports = ladle_ports_new (step);
  self->variables = ladle_mapping_make_variables (ladle_step_get_settings (step),
                                                  ladle_run_get_frame (outer),
                                                  ladle_step_get_variables (step), self->graph);
  self->run = ladle_run_new (self->graph, self->variables, ladle_run_get_log (outer));
  ladle_run_set_caller (self->run, ladle_run_get_frame (outer),
                        ladle_run_get_previous_result (outer));
  ladle_run_set_arguments (self->run, ladle_step_get_arguments (step));
  ladle_run_set_calling_step (self->run, step);
  ladle_run_set_ports (self->run, self->ports);
  if (ladle_run_is_dry (outer))
    ladle_run_set_dry (self->run);
  if ((self->inputs = list_ways (step, FALSE, error)) == NULL
      || (self->outputs = list_ways (step, TRUE, error)) == NULL)
    return FALSE;
  if (!ladle_run_is_dry (outer))
    find_ways_of_rejects (step);
  return TRUE;
}

static gboolean
open_input (LadleStep *step, Way *way, GError **error)
{
  const char *source = ladle_settings_get_string (way->settings, "input_step");

  LadleSchema *fields;

  if (source != NULL)
    way->input = ladle_step_get_input_from (step, source, error);
  else
    way->input = ladle_step_get_input (step);
  if (way->input == NULL)
    return FALSE;
  fields = ladle_mapping_rename_input (way->settings, ladle_input_get_fields (way->input), NULL);
  ladle_port_set_fields (way->port,
                         way->fields = ladle_step_keep (step, fields, ladle_schema_unref));
  return TRUE;
}

static gboolean
open_output (LadleStep *step, Way *way, GError **error)
{
  const char *target = ladle_settings_get_string (way->settings, "output_step");

  if (target != NULL && (way->target = ladle_step_get_target (step, target, error)) == NULL)
    return FALSE;
  if (way->target != NULL)
    ladle_output_spread (way->target);
  if (ladle_mapping_get_own_target (ladle_step_get_settings (step), way->settings) != NULL)
    ladle_output_set_fields (way->target, NULL);
  return TRUE;
}

/* As in Kettle, a renamed field need only be there once a row comes, and for a simple mapping not
 * even then. */
static gboolean
require_renamed (LadleStep *step, const Way *way, GError **error)
{
  g_autoptr (LadleSchema) fields = NULL;

  return g_str_equal (ladle_step_get_node (step)->descriptor->id, "SimpleMapping")
         || (fields = ladle_mapping_rename_input (way->settings,
                                                  ladle_input_get_fields (way->input), error))
                != NULL;
}

static gboolean
feed (LadleStep *step, Way *way, GError **error)
{
  while (way->input != NULL && ladle_port_has_room (way->port) && ladle_input_is_ready (way->input))
    {
      g_autoptr (LadleBatch) batch = NULL;
      g_autoptr (LadleBatch) renamed = NULL;

      if (!ladle_input_next_batch (way->input, &batch, error)
          || (batch != NULL && !require_renamed (step, way, error)))
        return FALSE;
      if (batch == NULL)
        way->input = NULL;
      else
        renamed = ladle_batch_extend (batch, way->fields);
      ladle_port_put (way->port, renamed);
    }
  return TRUE;
}

static void
declare (LadleStep *step, Way *way, const LadleSchema *inner)
{
  LadleMapping *self = ladle_step_get_state (step);

  way->fields = ladle_step_keep (
      step, ladle_mapping_rename_output (ladle_step_get_settings (step), way->settings, inner),
      ladle_schema_unref);
  if (ladle_mapping_get_own_target (ladle_step_get_settings (step), way->settings) != NULL)
    ladle_output_set_fields (way->target, way->fields);
  else if (!self->has_fields)
    {
      ladle_step_set_output_fields (step, way->fields);
      self->has_fields = TRUE;
    }
}

static gboolean
send_on (LadleStep *step, const Way *way, const LadleBatch *batch, GError **error)
{
  g_autoptr (LadleBatch) renamed = ladle_batch_extend (batch, way->fields);

  if (way->target != NULL)
    return ladle_output_emit (way->target, renamed, error);
  return ladle_schema_match (ladle_step_get_output_fields (step), way->fields, error)
         && ladle_step_emit (step, renamed, error);
}

static gboolean
drain (LadleStep *step, Way *way, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);
  guint64 ticket;

  if (way->fields == NULL && ladle_port_get_fields (way->port) != NULL)
    declare (step, way, ladle_port_get_fields (way->port));
  while (way->fields != NULL)
    {
      g_autoptr (LadleBatch) batch = ladle_port_try_take (way->port);

      if (batch == NULL)
        break;
      /* The first row that leaves fixes the step's fields as they were derived. */
      self->has_fields = TRUE;
      if (!send_on (step, way, batch, error))
        return FALSE;
    }
  if ((ticket = ladle_port_get_due_ticket (way->port)) == 0)
    return TRUE;
  if (!ladle_step_secure_relayed (step, error))
    return FALSE;
  ladle_port_confirm_storage (way->port, ticket);
  return TRUE;
}

static gpointer
run_inside (gpointer step)
{
  LadleMapping *self = ladle_step_get_state (step);

  self->outcome = ladle_run_execute (self->run);
  g_atomic_int_set (&self->has_ended, TRUE);
  ladle_step_nudge (step);
  ladle_run_end_call (self->run);
  return NULL;
}

static gboolean
for_each_way (LadleStep *step, GArray *ways,
              gboolean (*func) (LadleStep *step, Way *way, GError **error), GError **error)
{
  for (guint i = 0; i < ways->len; i++)
    if (!func (step, &g_array_index (ways, Way, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
await (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  for (guint i = 0; i < self->inputs->len; i++)
    {
      const Way *way = &g_array_index (self->inputs, Way, i);

      if (way->input != NULL && ladle_port_has_room (way->port))
        g_ptr_array_add (inputs, way->input);
    }
  return ladle_step_await_inputs (step, inputs, error);
}

static gboolean
exchange_rows (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);

  for (;;)
    {
      gboolean has_ended = g_atomic_int_get (&self->has_ended);

      if (!ladle_step_check_dismissal (step, error)
          || !for_each_way (step, self->outputs, drain, error))
        return FALSE;
      if (has_ended)
        return TRUE;
      if (!for_each_way (step, self->inputs, feed, error) || !await (step, error))
        return FALSE;
    }
}

static gboolean
drain_rejects (LadleStep *step, Way *way, GError **error)
{
  LadleBatch *batch;

  if (ladle_port_carries_rejects (way->port))
    return drain (step, way, error);
  while ((batch = ladle_port_try_take (way->port)) != NULL)
    ladle_batch_unref (batch);
  return TRUE;
}

/* Ends the inside early. Its error branches run to their end, and their rows still go on. */
static void
relay_last_rejects (LadleStep *step)
{
  LadleMapping *self = ladle_step_get_state (step);
  g_autoptr (GError) failure = NULL;
  gboolean has_ended;

  ladle_run_end_with (self->run, self->outer);
  do
    has_ended = g_atomic_int_get (&self->has_ended);
  while (for_each_way (step, self->outputs, drain_rejects, &failure) && !has_ended
         && ladle_step_await_nudge (step, &failure));
}

static gboolean
check_outcome (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);

  if (self->outcome == LADLE_RUN_STOPPED)
    return ladle_step_stop_run (step, error);
  return self->outcome == LADLE_RUN_SUCCEEDED
         || ladle_fail (error, LADLE_ERROR_FAILED, _ ("The mapping “%s” failed"),
                        g_file_peek_path (ladle_document_get_file (self->graph->document)));
}

/* Unlike the simple one, it reports what the steps that its file's log settings name have done. */
static void
adopt_counters (LadleStep *step)
{
  LadleMapping *self = ladle_step_get_state (step);
  g_autoptr (LadleJobResult) result = ladle_run_dup_result (self->run);

  if (g_str_equal (ladle_step_get_node (step)->descriptor->id, "SimpleMapping"))
    return;
  ladle_step_count (step, LADLE_COUNTER_INPUT, result->lines[LADLE_LINES_INPUT]);
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, result->lines[LADLE_LINES_OUTPUT]);
  ladle_step_count (step, LADLE_COUNTER_UPDATED, result->lines[LADLE_LINES_UPDATED]);
}

gboolean
ladle_mapping_run (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);

  if (!for_each_way (step, self->inputs, open_input, error)
      || !for_each_way (step, self->outputs, open_output, error))
    return FALSE;
  ladle_run_begin_call (self->run);
  if ((self->thread = ladle_thread_try_new ("mapping", run_inside, step, error)) == NULL)
    {
      ladle_run_end_call (self->run);
      return FALSE;
    }
  if (exchange_rows (step, error))
    {
      adopt_counters (step);
      return check_outcome (step, error);
    }
  if (self->relays_rejects)
    relay_last_rejects (step);
  return FALSE;
}

gboolean
ladle_mapping_store (LadleStep *step, GError **error)
{
  LadleMapping *self = ladle_step_get_state (step);
  LadleMappingPort *port = self->inputs->len > 0 ? g_array_index (self->inputs, Way, 0).port : NULL;
  guint64 ticket;

  if (port == NULL || !ladle_port_carries_rejects (port))
    return TRUE;
  ticket = ladle_port_ask_storage (port);
  for (;;)
    {
      gboolean has_ended = g_atomic_int_get (&self->has_ended);
      gboolean has_stored = ladle_port_has_stored (port, ticket);

      if (!for_each_way (step, self->outputs, drain, error))
        return FALSE;
      if (has_ended || has_stored)
        {
          /* This may have used up a nudge that was meant for the step's own loop. */
          ladle_step_nudge (step);
          return has_stored || check_outcome (step, error);
        }
      if (!ladle_step_await_nudge (step, error))
        return FALSE;
    }
}

void
ladle_mapping_clear (gpointer state)
{
  LadleMapping *self = state;

  if (self->thread != NULL)
    {
      ladle_run_end_with (self->run, self->outer);
      ladle_ports_close (self->ports);
      g_thread_join (self->thread);
    }
  g_clear_pointer (&self->run, ladle_run_unref);
  g_clear_pointer (&self->ports, ladle_ports_free);
  g_clear_pointer (&self->variables, ladle_variables_unref);
  g_clear_pointer (&self->graph, ladle_graph_unref);
}
