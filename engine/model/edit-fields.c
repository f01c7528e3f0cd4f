/* Renames a field in the steps that it reaches. */

#include "model/condition.h"
#include "model/edit-private.h"
#include "model/fields.h"

typedef struct
{
  const char *old_name;
  const char *new_name;
  const LadleSettings *settings;
  GHashTable *carriers; /* the names of the steps whose rows bring the field to this step */
  gboolean in_main_input;
} Rename;

static void
rename_in_condition (char **name, gpointer user_data)
{
  const Rename *rename = user_data;

  if (ladle_names_equal (*name, rename->old_name))
    {
      g_free (*name);
      *name = g_strdup (rename->new_name);
    }
}

static void
rename_in_option (LadleSettings *owner, const LadleOption *option, gpointer user_data)
{
  Rename *rename = user_data;

  if (option->kind == LADLE_OPTION_CONDITION && rename->in_main_input
      && ladle_settings_get_element (owner, option->path) != NULL)
    {
      g_autoptr (LadleCondition)
          condition = ladle_condition_new (ladle_settings_get_element (owner, option->path));
      g_autoptr (LadleElement) element = NULL;

      ladle_condition_foreach_field (condition, rename_in_condition, rename);
      element = ladle_condition_to_element (condition);
      ladle_settings_set_element (owner, option->path, element);
    }
  else if (option->kind == LADLE_OPTION_FIELD
           && ladle_names_equal (ladle_settings_get_string (owner, option->path), rename->old_name))
    {
      const char *source = option->related != NULL
                               ? ladle_settings_get_string (rename->settings, option->related)
                               : NULL;

      if (source != NULL ? g_hash_table_contains (rename->carriers, source) : rename->in_main_input)
        ladle_settings_set_string (owner, option->path, rename->new_name);
    }
}

/* Whether the field leaves @step under its new name. */
static gboolean
passes_on (const LadleFieldsContext *before, LadleElement *step, const Rename *rename)
{
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (before->node->descriptor->options, step, before->variables);
  g_autoptr (LadleSchema) input = ladle_schema_copy (before->input);
  g_autoptr (LadleSchema) output = NULL;
  LadleFieldsContext context = *before;

  if (rename->in_main_input && ladle_schema_find (input, rename->new_name) < 0)
    ladle_schema_add (input, ladle_field_make (rename->new_name, LADLE_VALUE_STRING));
  context.settings = settings;
  context.input = input;
  output = ladle_fields_context_derive (&context);
  return ladle_schema_find (output, rename->new_name) >= 0;
}

LadleDocument *
ladle_edit_rename_field (LadleGraph *graph, LadleVariables *variables, const LadleNode *node,
                         const char *old_name, const char *new_name)
{
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (graph, variables, FALSE, NULL);
  g_autoptr (GPtrArray) sorted = ladle_graph_sort (graph);
  g_autoptr (GHashTable) carriers = ladle_renames_new ();
  LadleElement *root = ladle_edit_begin (graph);

  g_hash_table_add (carriers, (gpointer) node->name);
  for (guint i = 0; i < sorted->len; i++)
    {
      const LadleNode *next = sorted->pdata[i];
      g_autoptr (LadleSettings) settings = NULL;
      g_autoptr (LadleElement) step = NULL;
      Rename rename = {
        .old_name = old_name,
        .new_name = new_name,
        .settings = NULL,
        .carriers = carriers,
      };
      gboolean reached = FALSE;

      for (guint j = 0; j < next->hops_in->len; j++)
        {
          const LadleHop *hop = next->hops_in->pdata[j];
          gboolean carries = hop->enabled && g_hash_table_contains (carriers, hop->from->name);

          reached |= carries;
          rename.in_main_input |= carries && !(hop->roles & LADLE_HOP_INFO);
        }
      if (!reached || next->descriptor == NULL)
        continue;

      rename.settings = settings = ladle_settings_new (next->descriptor->options, next->element,
                                                       NULL);
      ladle_settings_foreach (settings, rename_in_option, &rename);
      step = ladle_settings_store (settings, next->element);
      if (step != next->element)
        ladle_edit_swap (&root, "step", next->element, step);
      if (passes_on (ladle_field_resolver_get_context (resolver, next), step, &rename))
        g_hash_table_add (carriers, (gpointer) next->name);
    }
  return ladle_edit_end (graph, root);
}

GPtrArray *
ladle_list_renamed_fields (LadleGraph *graph, LadleGraph *after, LadleVariables *variables,
                           const LadleNode *node)
{
  GPtrArray *names = g_ptr_array_new ();
  g_autoptr (LadleFieldResolver)
      old_resolver = ladle_field_resolver_new (graph, variables, FALSE, NULL);
  g_autoptr (LadleFieldResolver)
      new_resolver = ladle_field_resolver_new (after, variables, FALSE, NULL);
  const LadleSchema *old_fields = ladle_field_resolver_get_output (old_resolver, node);
  const LadleSchema *new_fields = ladle_field_resolver_get_output (
      new_resolver, after->nodes->pdata[node->index]);

  /* A field is renamed if a name that is gone gave its place to one that is new. */
  for (guint i = 0; i < MIN (old_fields->n_fields, new_fields->n_fields); i++)
    {
      const char *old_name = old_fields->fields[i].name;
      const char *new_name = new_fields->fields[i].name;

      if (old_name == NULL || new_name == NULL || ladle_schema_find (new_fields, old_name) >= 0
          || ladle_schema_find (old_fields, new_name) >= 0)
        continue;
      g_ptr_array_add (names, (gpointer) old_name);
      g_ptr_array_add (names, (gpointer) new_name);
    }
  return names;
}

LadleDocument *
ladle_edit_replace_step_and_fields (LadleGraph *graph, LadleVariables *variables,
                                    const LadleNode *node, LadleElement *step)
{
  g_autoptr (LadleDocument) replaced = ladle_edit_replace_step (graph, node, step);
  g_autoptr (LadleGraph) after = ladle_graph_new (replaced);
  g_autoptr (LadleGraph) updated = ladle_graph_ref (graph);
  g_autoptr (GPtrArray) names = ladle_list_renamed_fields (graph, after, variables, node);

  for (guint i = 0; i < names->len; i += 2)
    {
      g_autoptr (LadleDocument)
          renamed = ladle_edit_rename_field (updated, variables, updated->nodes->pdata[node->index],
                                             names->pdata[i], names->pdata[i + 1]);

      ladle_graph_unref (updated);
      updated = ladle_graph_new (renamed);
    }
  return ladle_edit_replace_step (updated, updated->nodes->pdata[node->index], step);
}
