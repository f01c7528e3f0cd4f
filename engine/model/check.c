/* The checks of a document as a whole, and of each step's place in it. */

#include "model/check-private.h"
#include "model/connection.h"
#include "model/layouts.h"
#include "model/log-tables.h"
#include "model/unsupported-properties.h"
#include "storage/location.h"

static void
free_problem (gpointer data)
{
  LadleProblem *problem = data;

  g_free (problem->step);
  g_free (problem->message);
  g_free (problem->variable);
  g_free (problem->root);
  g_free (problem);
}

LadleReach
ladle_check_get_reach (const LadleCheck *self)
{
  if (self->node == NULL)
    return LADLE_REACH_ALWAYS;
  return self->reaches[self->node->index];
}

/* Takes over @key. */
static gboolean
is_new (LadleCheck *self, char *key)
{
  return g_hash_table_add (self->reported, key);
}

/* Returns NULL if it is left out. */
static LadleProblem *
add_problem (LadleCheck *self, LadleSeverity severity, const char *option, int row,
             const char *message)
{
  LadleProblem *problem;

  /* A step that never starts cannot spoil a run. */
  if (ladle_check_get_reach (self) == LADLE_REACH_NEVER)
    severity = LADLE_PROBLEM_WARNING;
  if (self->only_unsupported && severity != LADLE_PROBLEM_UNSUPPORTED)
    return NULL;
  if (!is_new (self, g_strdup_printf ("%p %d %s %s", (void *) self->node, row,
                                      option != NULL ? option : "", message)))
    return NULL;

  problem = g_new (LadleProblem, 1);
  *problem = (LadleProblem){
    .severity = severity, .option = option, .row = row, .message = g_strdup (message)
  };
  if (self->node != NULL)
    {
      problem->step = g_strdup (self->node->name);
      problem->line = ladle_element_get_line (
          option != NULL ? ladle_element_find (self->node->element, option) : NULL);
      if (problem->line == 0)
        problem->line = ladle_element_get_line (self->node->element);
    }
  g_ptr_array_add (self->problems, problem);
  return problem;
}

void
ladle_check_report (LadleCheck *self, LadleSeverity severity, const char *option, int row,
                    const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (severity == LADLE_PROBLEM_ERROR && ladle_check_get_reach (self) == LADLE_REACH_NO_ROWS)
    severity = LADLE_PROBLEM_WARNING;
  add_problem (self, severity, option, row, message);
}

void
ladle_check_report_undefined (LadleCheck *self, const char *option, int row, const char *name)
{
  g_autofree char *provided = NULL;
  g_autofree char *message = NULL;
  LadleProblem *problem;

  if (self->only_unsupported || ladle_check_get_reach (self) == LADLE_REACH_NEVER
      || g_str_has_prefix (name, "Internal.") || !is_new (self, g_strconcat ("$", name, NULL)))
    return;
  if (self->aids != NULL)
    provided = ladle_variables_dup (self->aids->get_provided (self->aids->data), name);
  if (provided != NULL)
    return;
  message = g_strdup_printf (_ ("The variable “%s” is not defined"), name);
  if ((problem = add_problem (self, LADLE_PROBLEM_WARNING, option, row, message)) != NULL)
    problem->variable = g_strdup (name);
}

void
ladle_check_report_off (LadleCheck *self, const char *option, const char *message)
{
  LadleProblem *problem = add_problem (self, LADLE_PROBLEM_WARNING, option, -1, message);

  if (problem != NULL)
    problem->wants_option_on = TRUE;
}

gboolean
ladle_check_report_unmapped (LadleCheck *self, const char *option, int row, const char *location)
{
  g_autofree char *guess = NULL;
  g_autofree char *root = NULL;
  g_autoptr (LadleLocation) mapped = NULL;
  g_autoptr (GError) error = NULL;
  LadleProblem *problem;

  if (self->aids != NULL && strstr (location, "${") != NULL)
    {
      g_autofree char *provided = ladle_variables_expand (
          self->aids->get_provided (self->aids->data), location);

      location = guess = ladle_variables_expand (self->variables, provided);
    }
  root = ladle_location_dup_unmapped_root (location);
  if (root == NULL || (mapped = ladle_location_new_as_written (location, &error)) != NULL)
    return FALSE;
  /* A share whose name is known only in a run may well be mapped. */
  if (strstr (root, "${") != NULL)
    return TRUE;
  if ((problem = add_problem (self, LADLE_PROBLEM_ERROR, option, row, error->message)) != NULL)
    problem->root = g_steal_pointer (&root);
  return TRUE;
}

char *
ladle_problem_to_string (const LadleProblem *self, const LadleDocument *document)
{
  GFile *file = ladle_document_get_file (document);
  g_autofree char *name = file != NULL ? g_file_get_parse_name (file) : g_strdup ("-");
  GString *line = g_string_new (name);

  if (self->line > 0)
    g_string_append_printf (line, ":%u", self->line);
  g_string_append (line, self->severity == LADLE_PROBLEM_WARNING ? ": warning: " : ": error: ");
  if (self->step != NULL)
    g_string_append_printf (line, "%s: ", self->step);
  g_string_append (line, self->message);
  return g_strdelimit (g_string_free (line, FALSE), "\r\n", ' ');
}

void
ladle_check_connection (LadleCheck *self, const char *option, const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleElement)
      connection = ladle_connection_resolve (self->graph, name, self->variables, &error);

  if (connection == NULL)
    ladle_check_report (self, LADLE_PROBLEM_ERROR, option, -1, "%s", error->message);
  else if (!ladle_connection_check (connection, &error))
    ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, option, -1, "%s", error->message);
  else if (self->aids != NULL)
    self->aids->check_connection (self, option, connection, self->variables);
  if (connection != NULL && !self->only_unsupported)
    ladle_check_connection_for_kettle (self, option, name);
}

static void
check_properties (LadleCheck *self)
{
  g_autoptr (GError) error = NULL;

  if (!ladle_variables_require_supported (self->variables, self->node, &error))
    ladle_check_report_error (self, NULL, -1, error);
}

static void
check_document_options (LadleCheck *self)
{
  const LadleElement *root = ladle_document_get_root (self->graph->document);

  for (LadleLogTableKind kind = 0; kind < LADLE_N_LOG_TABLES; kind++)
    {
      g_autoptr (LadleLogTable)
          table = ladle_log_table_new (self->graph->document, kind, self->variables);
      g_autoptr (GError) error = NULL;

      /* Kettle has no performance to log unless it captures that. */
      if (table == NULL
          || (kind == LADLE_LOG_TABLE_PERFORMANCE
              && !ladle_element_get_boolean (root, "info/capture_step_performance", FALSE)))
        continue;
      if (!ladle_log_table_check_connection (table, self->graph, self->variables, &error))
        {
          if (!g_str_has_prefix (table->connection, "${"))
            ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1, "%s", error->message);
        }
      else if (kind == LADLE_LOG_TABLE_METRICS)
        ladle_check_report (
            self, LADLE_PROBLEM_WARNING, NULL, -1, "%s",
            _ ("The log table of metrics stays empty, as it does under Pan without -metrics"));
      else if (kind == LADLE_LOG_TABLE_PERFORMANCE)
        ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                            _ ("The option %s is unsupported"), table->tag);
      else
        ladle_check_connection (self, NULL, table->connection);
    }
}

static void
check_hops (LadleCheck *self)
{
  g_autoptr (GPtrArray)
      hops = ladle_element_find_all (ladle_document_get_root (self->graph->document), "order/hop");
  g_autoptr (GPtrArray) cycle = ladle_graph_find_cycle (self->graph);
  g_autofree char *steps = cycle != NULL ? ladle_nodes_describe (cycle) : NULL;

  if (steps != NULL)
    ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1, _ ("The hops form a cycle: %s"),
                        steps);
  for (guint i = 0; i < hops->len; i++)
    for (guint end = 0; end < 2; end++)
      {
        const char *name = ladle_element_get_text (hops->pdata[i], end == 0 ? "from" : "to");

        if (name != NULL && ladle_graph_find_node (self->graph, name) == NULL)
          ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1,
                              _ ("A hop names the step “%s”, which does not exist"), name);
      }
}

static void
check_inputs (LadleCheck *self, const LadleFieldsContext *context)
{
  const LadleHop *first = NULL;
  LadleStepFlags flags = self->node->descriptor->flags;

  for (guint i = 0; i < self->node->hops_in->len; i++)
    {
      const LadleHop *hop = self->node->hops_in->pdata[i];
      const LadleSchema *fields = g_hash_table_lookup (context->inputs, hop->from->name);
      g_autoptr (GError) error = NULL;

      if (!hop->enabled || (hop->roles & LADLE_HOP_INFO) || (flags & LADLE_STEP_MIXES_LAYOUTS))
        continue;
      if (first == NULL)
        first = hop;
      else if (!self->only_unsupported && !fields->open && !context->input->open
               && !ladle_layouts_require_unread (context->input, fields, self->graph, self->node,
                                                 self->variables, &error))
        ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1,
                            _ ("The rows from “%s” and “%s” differ in layout: %s"),
                            first->from->name, hop->from->name, error->message);
    }
  if ((flags & LADLE_STEP_NEEDS_INPUT) && g_hash_table_size (context->inputs) == 0)
    ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1, "%s",
                        _ ("No hop leads to this step"));
}

static void
check_placement (LadleCheck *self)
{
  const LadleNode *node = self->node;
  const char *method = ladle_element_get_text (node->element, "partitioning/method");
  const char *distribution = ladle_element_get_text (node->element, "custom_distribution");
  const char *error_target = ladle_node_get_error_target (node);
  const LadleHop *error_hop = ladle_node_find_hop_to (
      node, ladle_graph_find_node (self->graph, error_target));

  if (ladle_graph_find_node (self->graph, node->name) != node)
    ladle_check_report (self, LADLE_PROBLEM_ERROR, NULL, -1, "%s",
                        _ ("Another step has the same name"));
  if (ladle_graph_count_copies (self->graph, node, self->variables) == 0)
    ladle_check_report (
        self, strchr (node->copies, '$') != NULL ? LADLE_PROBLEM_WARNING : LADLE_PROBLEM_ERROR,
        "copies", -1, _ ("The number of copies, “%s”, is not from 1 to %d"), node->copies,
        LADLE_MAX_COPIES);
  if (ladle_node_get_partitioning (node) != NULL && !ladle_names_equal (method, "ModPartitioner")
      && !ladle_names_equal (method, "Mirror"))
    ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                        _ ("The partitioning method %s is unsupported"), method);
  if (distribution != NULL)
    ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                        _ ("The row distribution %s is unsupported"), distribution);
  if (ladle_element_find (node->element, "remotesteps/input/remotestep") != NULL
      || ladle_element_find (node->element, "remotesteps/output/remotestep") != NULL)
    ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                        _ ("The option %s is unsupported"), "remotesteps");
  if (error_target != NULL && (error_hop == NULL || !error_hop->enabled))
    ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1,
                        _ ("No enabled hop leads to “%s”, so a rejected row will fail the run"),
                        error_target);
}

static void
check_node (LadleCheck *self, LadleFieldResolver *resolver)
{
  const LadleNode *node = self->node;
  gboolean is_job = ladle_document_get_kind (self->graph->document) == LADLE_DOCUMENT_JOB;
  const char *connection = ladle_element_get_text (node->element, "connection");
  const LadleFieldsContext *context;

  if (node->descriptor == NULL)
    {
      ladle_check_report (self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                          is_job ? _ ("The job entry type %s is unsupported")
                                 : _ ("The step type %s is unsupported"),
                          node->type_id);
      if (ladle_graph_find_connection (self->graph, connection) != NULL)
        ladle_check_connection (self, "connection", connection);
      return;
    }
  context = ladle_field_resolver_get_context (resolver, node);
  if (!is_job)
    {
      check_placement (self);
      check_inputs (self, context);
    }
  check_properties (self);
  ladle_check_options (self, context);
  if (node->descriptor->check != NULL)
    node->descriptor->check (context, self);
  if (self->aids != NULL)
    self->aids->check_node (self, context, self->aids->data);
  if (self->only_unsupported)
    return;
  ladle_check_idleness (self, context);
  ladle_check_node_for_kettle (self, resolver);
}

static LadleCheck
make_check (LadleGraph *graph, LadleVariables *variables)
{
  return (LadleCheck){
    .problems = g_ptr_array_new_with_free_func (free_problem),
    .graph = graph,
    .variables = variables,
    .reaches = ladle_graph_find_reaches (graph),
    .reported = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
}

static GPtrArray *
finish_check (LadleCheck *self)
{
  g_free (self->reaches);
  g_hash_table_unref (self->reported);
  return self->problems;
}

static GPtrArray *
check_graph (LadleGraph *graph, LadleVariables *variables, gboolean only_unsupported,
             const LadleCheckAids *aids, GCancellable *cancellable)
{
  LadleCheck self = make_check (graph, variables);
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (graph, variables, FALSE, NULL);

  self.only_unsupported = only_unsupported;
  self.aids = aids;
  check_properties (&self);
  check_document_options (&self);
  if (!only_unsupported)
    ladle_check_file_for_kettle (&self);
  if (ladle_document_get_kind (graph->document) == LADLE_DOCUMENT_TRANSFORMATION)
    check_hops (&self);
  else if (ladle_graph_find_start (graph) == NULL)
    ladle_check_report (&self, LADLE_PROBLEM_UNSUPPORTED, NULL, -1, "%s",
                        _ ("The job has no Start entry"));
  for (guint i = 0; i < graph->nodes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      self.node = graph->nodes->pdata[i];
      check_node (&self, resolver);
    }
  return finish_check (&self);
}

GPtrArray *
ladle_graph_check (LadleGraph *graph, LadleVariables *variables, GCancellable *cancellable)
{
  return check_graph (graph, variables, FALSE, NULL, cancellable);
}

GPtrArray *
ladle_graph_check_with (LadleGraph *graph, LadleVariables *variables, const LadleCheckAids *aids,
                        GCancellable *cancellable)
{
  return check_graph (graph, variables, FALSE, aids, cancellable);
}

GPtrArray *
ladle_graph_find_unsupported (LadleGraph *graph, LadleVariables *variables)
{
  return check_graph (graph, variables, TRUE, NULL, NULL);
}

GPtrArray *
ladle_node_find_unsupported (LadleGraph *graph, const LadleNode *node, LadleVariables *variables)
{
  LadleCheck self = make_check (graph, variables);
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (graph, variables, FALSE, NULL);

  self.node = node;
  self.only_unsupported = TRUE;
  check_node (&self, resolver);
  return finish_check (&self);
}

void
ladle_check_report_error (LadleCheck *self, const char *option, int row, const GError *error)
{
  ladle_check_report (self,
                      g_error_matches (error, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED)
                          ? LADLE_PROBLEM_UNSUPPORTED
                          : LADLE_PROBLEM_ERROR,
                      option, row, "%s", error->message);
}
