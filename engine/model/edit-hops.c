/* Edits of hops, and of the settings that give them their roles. */

#include "model/edit-private.h"

static void
set_condition (LadleElement **hop, LadleHopCondition condition)
{
  ladle_element_set_text (hop, "evaluation", condition == LADLE_HOP_IF_FALSE ? "N" : "Y");
  ladle_element_set_text (hop, "unconditional", condition == LADLE_HOP_ALWAYS ? "Y" : "N");
}

/* The second hop from an entry is for the outcome that has none. */
static LadleHopCondition
choose_condition (const LadleNode *from)
{
  gboolean has[LADLE_HOP_IF_FALSE + 1] = { FALSE };

  for (guint i = 0; i < from->hops_out->len; i++)
    has[ladle_hop_get_condition (from->hops_out->pdata[i])] = TRUE;
  if (from->descriptor != NULL && (from->descriptor->flags & LADLE_ENTRY_NEVER_DECIDES))
    return LADLE_HOP_ALWAYS;
  return has[LADLE_HOP_IF_TRUE] && !has[LADLE_HOP_IF_FALSE] ? LADLE_HOP_IF_FALSE
                                                            : LADLE_HOP_IF_TRUE;
}

static gint64
get_place_number (const LadleNode *entry)
{
  return ladle_element_get_integer (entry->element, "nr", 0);
}

/* @model, which may be NULL, is the hop whose condition it takes. */
static void
add_hop (LadleElement **root, const LadleNode *from, const LadleNode *to, const LadleHop *model)
{
  g_autoptr (LadleElement) hop = ladle_element_new ("hop", NULL);

  ladle_element_set_text (&hop, "from", from->name);
  ladle_element_set_text (&hop, "to", to->name);
  if (ladle_root_is_job (*root))
    {
      ladle_element_set_integer (&hop, "from_nr", get_place_number (from));
      ladle_element_set_integer (&hop, "to_nr", get_place_number (to));
    }
  ladle_element_set_text (&hop, "enabled", "Y");
  if (ladle_root_is_job (*root))
    set_condition (&hop, model != NULL ? ladle_hop_get_condition (model) : choose_condition (from));
  ladle_edit_swap (root, HOPS_PATH (*root), NULL, hop);
}

static gboolean
refuse_cycle (const LadleGraph *graph, const LadleNode *from, const LadleNode *to, GError **error)
{
  g_autoptr (GPtrArray) path = ladle_graph_is_job (graph) ? NULL
                                                          : ladle_graph_find_path (graph, to, from);
  g_autofree char *steps = path != NULL ? ladle_nodes_describe (path) : NULL;

  if (ladle_graph_is_job (graph) && to == ladle_graph_find_start (graph))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("No hop can lead to the start of a job"));
  return steps == NULL
         || ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("Rows would go round in a cycle: %s → %s"),
                        steps, to->name);
}

LadleDocument *
ladle_edit_add_hop (const LadleGraph *graph, const LadleNode *from, const LadleNode *to,
                    GError **error)
{
  LadleElement *root;

  g_return_val_if_fail (from != NULL && to != NULL, NULL);

  if (ladle_node_find_hop_to (from, to) != NULL)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                   _ ("A hop already leads from “%s” to “%s”"), from->name, to->name);
      return NULL;
    }
  if (!refuse_cycle (graph, from, to, error))
    return NULL;
  root = ladle_edit_begin (graph);
  add_hop (&root, from, to, NULL);
  return ladle_edit_end (graph, root);
}

/* Makes the options of @node that name @old name @name, which may be NULL. */
static void
redirect (LadleElement **root, const LadleNode *node, const char *old, const char *name)
{
  g_autoptr (GHashTable) renames = ladle_renames_new ();
  g_autoptr (GPtrArray) steps = ladle_element_find_all (*root, "step");
  g_autoptr (LadleElement) step = NULL;

  if (ladle_root_is_job (*root))
    return;
  g_hash_table_insert (renames, (gpointer) old, (gpointer) name);
  step = ladle_step_follow_renames (steps->pdata[node->index], renames);
  ladle_edit_swap (root, "step", steps->pdata[node->index], step);
}

/* Removes @hop. Its source then sends to @new_to what it sent along it, and its end takes from
 * @new_from what it took from it. */
static void
reroute (LadleElement **root, const LadleHop *hop, const char *new_from, const char *new_to)
{
  ladle_edit_swap (root, HOPS_PATH (*root), hop->element, NULL);
  redirect (root, hop->from, hop->to->name, new_to);
  redirect (root, hop->to, hop->from->name, new_from);
  if (hop->roles & LADLE_HOP_ERROR)
    {
      g_autoptr (LadleElement)
          handling = ladle_element_with_text (hop->from->error_handling, "target_step", new_to);

      if (new_to == NULL)
        ladle_element_set_text (&handling, "is_enabled", "N");
      ladle_edit_swap (root, ERRORS_PATH, hop->from->error_handling, handling);
    }
}

LadleDocument *
ladle_edit_remove_hop (const LadleGraph *graph, const LadleHop *hop)
{
  LadleElement *root = ladle_edit_begin (graph);

  reroute (&root, hop, NULL, NULL);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_enable_hop (const LadleGraph *graph, const LadleHop *hop, gboolean enabled,
                       GError **error)
{
  g_autoptr (LadleElement)
      element = ladle_element_with_text (hop->element, "enabled", enabled ? "Y" : "N");
  LadleElement *root;

  if (enabled && !refuse_cycle (graph, hop->from, hop->to, error))
    return NULL;
  root = ladle_edit_begin (graph);
  ladle_edit_swap (&root, HOPS_PATH (root), hop->element, element);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_set_hop_condition (const LadleGraph *graph, const LadleHop *hop,
                              LadleHopCondition condition)
{
  LadleElement *root = ladle_edit_begin (graph);
  g_autoptr (LadleElement) element = ladle_element_ref (hop->element);

  set_condition (&element, condition);
  ladle_edit_swap (&root, HOPS_PATH (root), hop->element, element);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_flip_hop (const LadleGraph *graph, const LadleHop *hop, GError **error)
{
  g_autoptr (LadleDocument) without = ladle_edit_remove_hop (graph, hop);
  g_autoptr (LadleGraph) next = ladle_graph_new (without);

  return ladle_edit_add_hop (next, next->nodes->pdata[hop->to->index],
                             next->nodes->pdata[hop->from->index], error);
}

LadleDocument *
ladle_edit_insert_on_hop (const LadleGraph *graph, const LadleHop *hop, const LadleNode *node)
{
  LadleElement *root = ladle_edit_begin (graph);
  g_autoptr (LadleElement) first = ladle_element_with_text (hop->element, "to", node->name);
  LadleHop roles = *hop;

  if (ladle_graph_is_job (graph))
    ladle_element_set_integer (&first, "to_nr", get_place_number (node));
  /* The first half keeps the hop's place in the file, which is its turn when rows are dealt. */
  ladle_edit_swap (&root, HOPS_PATH (root), hop->element, first);
  roles.element = NULL;
  reroute (&root, &roles, node->name, node->name);
  add_hop (&root, node, hop->to, NULL);
  return ladle_edit_end (graph, root);
}

LadleDocument *
ladle_edit_detach_step (const LadleGraph *graph, const LadleNode *node)
{
  LadleElement *root = ladle_edit_begin (graph);
  const LadleNode *before = NULL;
  const LadleHop *arriving = NULL;
  const LadleNode *after = NULL;

  for (guint i = 0; i < node->hops_in->len && before == NULL; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];

      if (hop->enabled && !(hop->roles & LADLE_HOP_INFO))
        before = (arriving = hop)->from;
    }
  for (guint i = 0; i < node->hops_out->len; i++)
    {
      const LadleHop *hop = node->hops_out->pdata[i];
      gboolean bridged = before != NULL && before != hop->to && hop->enabled
                         && !(hop->roles & LADLE_HOP_ERROR)
                         && ladle_node_find_hop_to (before, hop->to) == NULL;

      reroute (&root, hop, bridged ? before->name : NULL, NULL);
      if (bridged)
        add_hop (&root, before, hop->to, arriving);
      if (bridged && after == NULL)
        after = hop->to;
    }
  for (guint i = 0; i < node->hops_in->len; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];

      reroute (&root, hop, NULL, hop->from == before && after != NULL ? after->name : NULL);
    }
  return ladle_edit_end (graph, root);
}

static LadleSettings *
find_owner (LadleSettings *settings, const LadleOption *wanted)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      GPtrArray *rows;

      if (option->columns == NULL || ladle_options_find (option->columns, wanted->path) != wanted)
        continue;
      rows = ladle_settings_get_rows (settings, option->path);
      for (guint i = 0; i < rows->len; i++)
        if (ladle_settings_applies (rows->pdata[i], wanted)
            && ladle_settings_get_string (rows->pdata[i], wanted->path) == NULL)
          return rows->pdata[i];
      return ladle_settings_insert_row (settings, option->path, -1);
    }
  return settings;
}

LadleDocument *
ladle_edit_assign_step (const LadleGraph *graph, const LadleNode *node, const LadleOption *option,
                        const char *step)
{
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
  g_autoptr (LadleElement) element = NULL;

  g_return_val_if_fail (ladle_option_names_step (option), NULL);

  ladle_settings_set_string (find_owner (settings, option), option->path, step);
  element = ladle_settings_store (settings, node->element);
  return ladle_edit_replace_step (graph, node, element);
}
