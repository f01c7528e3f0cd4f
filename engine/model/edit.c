/* Edits of steps, notes and connections. */

#include "model/condition.h"
#include "model/edit-private.h"

LadleElement *
ladle_edit_begin (const LadleGraph *graph)
{
  return ladle_element_ref (ladle_document_get_root (graph->document));
}

LadleDocument *
ladle_edit_end (const LadleGraph *graph, LadleElement *root)
{
  g_autoptr (LadleElement) owned = root;

  return ladle_document_with_root (graph->document, owned);
}

/* Kettle writes connections just before <order> or a job's <slaveservers>, and steps just after
 * <order>. */
static guint
find_first_place (const LadleElement *root, const char *tag)
{
  for (guint i = 0; i < ladle_element_get_n_children (root); i++)
    if (ladle_names_equal (ladle_element_get_name (ladle_element_get_child (root, i)),
                           ladle_root_is_job (root) ? "slaveservers" : "order"))
      return i + (strcmp (tag, "step") == 0);
  return G_MAXUINT;
}

void
ladle_edit_swap (LadleElement **root, const char *path, LadleElement *old, LadleElement *element)
{
  g_autoptr (GPtrArray) elements = ladle_element_find_all (*root, path);
  guint index;

  if (old != NULL && g_ptr_array_find (elements, old, &index))
    {
      if (element != NULL)
        elements->pdata[index] = element;
      else
        g_ptr_array_remove_index (elements, index);
    }
  else if (element == NULL)
    return;
  else if (elements->len == 0 && strchr (path, '/') == NULL)
    {
      ladle_element_update (
          root, ladle_element_with_child (*root, find_first_place (*root, path), element));
      return;
    }
  else
    g_ptr_array_add (elements, element);
  ladle_element_update (root, ladle_element_with_all (*root, path, elements));
}

void
ladle_edit_map (LadleElement **root, const char *path, LadleMapFunc func, gpointer user_data)
{
  g_autoptr (GPtrArray) elements = ladle_element_find_all (*root, path);
  g_autoptr (GPtrArray) mapped = ladle_element_array_new ();

  for (guint i = 0; i < elements->len; i++)
    {
      LadleElement *element = func (elements->pdata[i], user_data);

      if (element != NULL)
        g_ptr_array_add (mapped, element);
    }
  if (elements->len > 0)
    ladle_element_update (root, ladle_element_with_all (*root, path, mapped));
}

GHashTable *
ladle_renames_new (void)
{
  return g_hash_table_new (ladle_name_hash, ladle_names_equal);
}

/* Returns FALSE if what @tag names is gone. */
static gboolean
follow_tag (LadleElement **element, const char *tag, GHashTable *renames)
{
  const char *name = ladle_element_get_text (*element, tag);
  gpointer renamed;

  if (name == NULL || !g_hash_table_lookup_extended (renames, name, NULL, &renamed))
    return TRUE;
  ladle_element_set_text (element, tag, renamed);
  return renamed != NULL;
}

static void
follow_option (LadleSettings *owner, const LadleOption *option, gpointer renames)
{
  const char *name = ladle_option_names_step (option)
                         ? ladle_settings_get_string (owner, option->path)
                         : NULL;
  gpointer renamed;

  if (name != NULL && g_hash_table_lookup_extended (renames, name, NULL, &renamed))
    ladle_settings_set_string (owner, option->path, renamed);
}

/* The options of a step that Ladle lacks are found by the tags that Kettle's steps use for them. */
static LadleElement *
follow_unknown (LadleElement *element, gpointer renames)
{
  static const char *const tags[] = {
    "send_true_to",
    "send_false_to",
    "from",
    "step1",
    "step2",
    "reference",
    "compare",
    "lookup",
    "accept_stepname",
    "target_step",
    "default_target_step",
    "source_step",
    "step_name",
    "step",
    "input_step",
    "output_step",
    "head_name",
    "tail_name",
    "reference_step",
    "compare_step",
    "execution_result_target_step",
    "result_rows_target_step",
    "result_files_target_step",
    "executors_output_step",
    "targetXMLstep",
    "sourceXMLstep",
    "main",
  };
  LadleElement *result = ladle_element_ref (element);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (tags); i++)
    follow_tag (&result, tags[i], renames);
  for (guint i = 0; i < ladle_element_get_n_children (element); i++)
    {
      const LadleElement *child = ladle_element_get_child (element, i);

      if (ladle_element_get_n_children (child) > 0
          && g_hash_table_add (seen, (gpointer) ladle_element_get_name (child)))
        ladle_edit_map (&result, ladle_element_get_name (child), follow_unknown, renames);
    }
  return result;
}

LadleElement *
ladle_step_follow_renames (LadleElement *step, gpointer renames)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find_step (
      ladle_element_get_text (step, "type"));
  g_autoptr (LadleSettings) settings = NULL;

  if (descriptor == NULL)
    return follow_unknown (step, renames);
  settings = ladle_settings_new (descriptor->options, step, NULL);
  ladle_settings_foreach (settings, follow_option, renames);
  return ladle_settings_store (settings, step);
}

static LadleElement *
follow_ends (LadleElement *element, const char *from, const char *to, GHashTable *renames)
{
  g_autoptr (LadleElement) result = ladle_element_ref (element);

  return follow_tag (&result, from, renames) && follow_tag (&result, to, renames)
             ? g_steal_pointer (&result)
             : NULL;
}

static LadleElement *
follow_hop (LadleElement *hop, gpointer renames)
{
  return follow_ends (hop, "from", "to", renames);
}

static LadleElement *
follow_error_handling (LadleElement *error_handling, gpointer renames)
{
  return follow_ends (error_handling, "source_step", "target_step", renames);
}

static LadleElement *
follow_log_subject (LadleElement *field, gpointer renames)
{
  ladle_element_ref (field);
  follow_tag (&field, "subject", renames);
  return field;
}

void
ladle_edit_follow_renames (LadleElement **root, GHashTable *renames)
{
  ladle_edit_map (root, "step", ladle_step_follow_renames, renames);
  ladle_edit_map (root, HOPS_PATH (*root), follow_hop, renames);
  ladle_edit_map (root, ERRORS_PATH, follow_error_handling, renames);
  ladle_edit_map (root, "info/log/trans-log-table/field", follow_log_subject, renames);
}

char *
ladle_graph_make_unique_name (const LadleGraph *graph, const char *wanted)
{
  char *name = g_strdup (wanted);

  for (guint number = 2; ladle_graph_find_node (graph, name) != NULL; number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s %u", wanted, number);
    }
  return name;
}

static LadleElement *
make_entry (const LadleDescriptor *descriptor, const char *name, int x, int y)
{
  g_autoptr (LadleSettings) settings = ladle_settings_new (descriptor->options, NULL, NULL);
  LadleElement *entry = ladle_element_parse (
      "<entry><name/><description/><type/><attributes/></entry>", NULL);

  ladle_element_set_text (&entry, "name", name);
  ladle_element_set_text (&entry, "type", descriptor->id);
  ladle_element_update (&entry, ladle_settings_store (settings, entry));
  ladle_element_set_text (&entry, "parallel", "N");
  ladle_element_set_text (&entry, "draw", "Y");
  ladle_element_set_integer (&entry, "nr", 0);
  ladle_element_set_integer (&entry, "xloc", x);
  ladle_element_set_integer (&entry, "yloc", y);
  ladle_element_set_text (&entry, "attributes_kjc", NULL);
  return entry;
}

static LadleElement *
make_step (const LadleDescriptor *descriptor, const char *name, int x, int y)
{
  g_autoptr (LadleSettings) settings = ladle_settings_new (descriptor->options, NULL, NULL);
  const LadleOption *option = ladle_options_find_kind (descriptor->options, LADLE_OPTION_CONDITION);
  LadleElement *step = ladle_element_parse (
      "<step><name/><type/><description/><distribute>Y</distribute><custom_distribution/>"
      "<copies>1</copies><partitioning><method>none</method><schema_name/></partitioning></step>",
      NULL);

  if (option != NULL)
    {
      g_autoptr (LadleCondition) condition = ladle_condition_new (NULL);
      g_autoptr (LadleElement) element = ladle_condition_to_element (condition);

      ladle_settings_set_element (settings, option->path, element);
    }
  ladle_element_set_text (&step, "name", name);
  ladle_element_set_text (&step, "type", descriptor->id);
  ladle_element_update (&step, ladle_settings_store (settings, step));
  ladle_element_set_text (&step, "attributes", NULL);
  ladle_element_set_text (&step, "cluster_schema", NULL);
  ladle_element_set_text (&step, "remotesteps/input", NULL);
  ladle_element_set_text (&step, "remotesteps/output", NULL);
  ladle_element_set_integer (&step, "GUI/xloc", x);
  ladle_element_set_integer (&step, "GUI/yloc", y);
  ladle_element_set_text (&step, "GUI/draw", "Y");
  return step;
}

LadleElement *
ladle_step_element_new (const LadleDescriptor *descriptor, const char *name, int x, int y)
{
  g_return_val_if_fail (descriptor != NULL && name != NULL, NULL);

  if (descriptor->execute != NULL)
    return make_entry (descriptor, name, x, y);
  return make_step (descriptor, name, x, y);
}

LadleDocument *
ladle_job_document_new (const char *name)
{
  g_autoptr (LadleDocument) empty = ladle_document_new (LADLE_DOCUMENT_JOB, name);
  g_autoptr (LadleGraph) graph = ladle_graph_new (empty);
  g_autoptr (LadleElement)
      start = make_entry (ladle_descriptor_find_entry ("SPECIAL"), "Start", 96, 96);

  return ladle_edit_add_step (graph, start);
}

static LadleDocument *
swap_one (const LadleGraph *graph, const char *path, LadleElement *old, LadleElement *element)
{
  LadleElement *root = ladle_edit_begin (graph);

  ladle_edit_swap (&root, path, old, element);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_add_step (const LadleGraph *graph, LadleElement *step)
{
  g_return_val_if_fail (step != NULL, NULL);

  return swap_one (graph, STEPS_PATH (ladle_document_get_root (graph->document)), NULL, step);
}

/* A job may show one entry in several places, which differ only in these tags. */
static void
update_other_places (LadleElement **root, const LadleGraph *graph, const LadleNode *node,
                     LadleElement *entry)
{
  static const char *const own_tags[] = { "parallel", "draw", "nr", "xloc", "yloc" };

  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LadleNode *other = graph->nodes->pdata[i];
      g_autoptr (LadleElement) copy = other != node && ladle_names_equal (other->name, node->name)
                                          ? ladle_element_ref (entry)
                                          : NULL;

      for (guint j = 0; copy != NULL && j < G_N_ELEMENTS (own_tags); j++)
        ladle_element_set_text (&copy, own_tags[j],
                                ladle_element_get_text (other->element, own_tags[j]));
      if (copy != NULL)
        ladle_edit_swap (root, STEPS_PATH (*root), other->element, copy);
    }
}

LadleDocument *
ladle_edit_replace_step (const LadleGraph *graph, const LadleNode *node, LadleElement *step)
{
  LadleElement *root = ladle_edit_begin (graph);
  const char *name = ladle_element_get_text (step, "name");

  ladle_edit_swap (&root, STEPS_PATH (root), node->element, step);
  if (ladle_graph_is_job (graph) && step != node->element)
    update_other_places (&root, graph, node, step);
  if (name != NULL && strcmp (name, node->name) != 0)
    {
      g_autoptr (GHashTable) renames = ladle_renames_new ();

      g_hash_table_insert (renames, (gpointer) node->name, (gpointer) name);
      ladle_edit_follow_renames (&root, renames);
    }
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_set_step_text (const LadleGraph *graph, const LadleNode *node, const char *path,
                          const char *value)
{
  g_autoptr (LadleElement) step = ladle_element_with_text (node->element, path, value);

  return ladle_edit_replace_step (graph, node, step);
}

static LadleElement *
drop_if_listed (LadleElement *element, gpointer listed)
{
  return g_hash_table_contains (listed, element) ? NULL : ladle_element_ref (element);
}

LadleDocument *
ladle_edit_remove_steps (const LadleGraph *graph, GPtrArray *nodes)
{
  LadleElement *root = ladle_edit_begin (graph);
  g_autoptr (GHashTable) removed = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) renames = ladle_renames_new ();

  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleNode *node = nodes->pdata[i];

      g_hash_table_add (removed, node->element);
      for (guint j = 0; ladle_graph_is_job (graph) && j < node->hops_in->len + node->hops_out->len;
           j++)
        g_hash_table_add (
            removed,
            ((LadleHop *) (j < node->hops_in->len ? node->hops_in->pdata[j]
                                                  : node->hops_out->pdata[j - node->hops_in->len]))
                ->element);
      if (!ladle_graph_is_job (graph) && ladle_graph_find_node (graph, node->name) == node)
        g_hash_table_insert (renames, (gpointer) node->name, NULL);
    }
  ladle_edit_map (&root, STEPS_PATH (root), drop_if_listed, removed);
  ladle_edit_map (&root, HOPS_PATH (root), drop_if_listed, removed);
  ladle_edit_follow_renames (&root, renames);
  return ladle_edit_end (graph, root);
}

static LadleElement *
move_if_listed (LadleElement *step, gpointer moves)
{
  const LadleMove *move = g_hash_table_lookup (moves, step);

  gboolean is_entry = ladle_names_equal (ladle_element_get_name (step), "entry");

  ladle_element_ref (step);
  if (move != NULL && move->x != move->node->x)
    ladle_element_set_integer (&step, is_entry ? "xloc" : "GUI/xloc", move->x);
  if (move != NULL && move->y != move->node->y)
    ladle_element_set_integer (&step, is_entry ? "yloc" : "GUI/yloc", move->y);
  return step;
}

LadleDocument *
ladle_edit_move_steps (const LadleGraph *graph, const LadleMove *moves, guint n_moves)
{
  LadleElement *root = ladle_edit_begin (graph);
  g_autoptr (GHashTable) by_element = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < n_moves; i++)
    g_hash_table_insert (by_element, moves[i].node->element, (gpointer) &moves[i]);
  ladle_edit_map (&root, STEPS_PATH (root), move_if_listed, by_element);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_set_error_handling (const LadleGraph *graph, const LadleNode *node,
                               LadleElement *error_handling)
{
  return swap_one (graph, ERRORS_PATH, node->error_handling, error_handling);
}

LadleDocument *
ladle_edit_set_note (const LadleGraph *graph, LadleElement *old, LadleElement *note)
{
  return swap_one (graph, NOTES_PATH, old, note);
}

static LadleElement *
follow_connection (LadleElement *step, gpointer renames)
{
  ladle_element_ref (step);
  follow_tag (&step, "connection", renames);
  return step;
}

static void
follow_connection_option (LadleSettings *owner, const LadleOption *option, gpointer renames)
{
  const char *name = NULL;

  if (option->kind == LADLE_OPTION_CONNECTION)
    name = ladle_settings_get_string (owner, option->path);
  if (name != NULL && g_hash_table_contains (renames, name))
    ladle_settings_set_string (owner, option->path, g_hash_table_lookup (renames, name));
}

/* Some steps and entries name several connections, under other tags. */
static LadleElement *
follow_connections_of_step (LadleElement *step, gpointer renames)
{
  gboolean is_entry = ladle_names_equal (ladle_element_get_name (step), "entry");
  const LadleDescriptor *descriptor = ladle_descriptor_find (
      is_entry ? LADLE_DOCUMENT_JOB : LADLE_DOCUMENT_TRANSFORMATION,
      ladle_element_get_text (step, "type"));
  g_autoptr (LadleElement) followed = follow_connection (step, renames);
  g_autoptr (LadleSettings) settings = NULL;

  if (descriptor == NULL)
    return g_steal_pointer (&followed);
  settings = ladle_settings_new (descriptor->options, followed, NULL);
  ladle_settings_foreach (settings, follow_connection_option, renames);
  return ladle_settings_store (settings, followed);
}

LadleDocument *
ladle_edit_set_connection (const LadleGraph *graph, LadleElement *old, LadleElement *connection)
{
  static const char *const users[] = {
    "info/log/trans-log-table",     "info/log/step-log-table",
    "info/log/channel-log-table",   "info/maxdate",
    "info/dependencies/dependency", "job-log-table",
    "jobentry-log-table",           "channel-log-table",
    "info/log/perf-log-table",      "info/log/metrics-log-table"
  };
  LadleElement *root = ladle_edit_begin (graph);
  const char *old_name = ladle_element_get_text (old, "name");
  const char *name = ladle_element_get_text (connection, "name");

  ladle_edit_swap (&root, "connection", old, connection);
  if (old_name != NULL && name != NULL && strcmp (old_name, name) != 0)
    {
      g_autoptr (GHashTable) renames = ladle_renames_new ();

      g_hash_table_insert (renames, (gpointer) old_name, (gpointer) name);
      ladle_edit_map (&root, STEPS_PATH (root), follow_connections_of_step, renames);
      for (guint i = 0; i < G_N_ELEMENTS (users); i++)
        ladle_edit_map (&root, users[i], follow_connection, renames);
    }
  return ladle_edit_end (graph, root);
}

void
ladle_entry_make_dummy (LadleElement **entry)
{
  ladle_element_set_text (entry, "start", "N");
  ladle_element_set_text (entry, "dummy", "Y");
}
