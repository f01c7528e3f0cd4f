/* The options of a mapping step, and what they do to fields. */

#include "steps/mapping/mapping-call.h"

/* Past this many mappings inside one another, the designer leaves the fields unknown. */
#define MAX_DERIVED_DEPTH 6

static const LadleOption input_renames[] = {
  { "parent", LADLE_OPTION_FIELD, N_ ("Field here"), .flags = LADLE_OPTION_UNCHECKED },
  { "child", LADLE_OPTION_TEXT, N_ ("Name inside") },
  { 0 },
};

/* Kettle's tags are the other way round here. */
static const LadleOption output_renames[] = {
  { "parent", LADLE_OPTION_TEXT, N_ ("Field inside") },
  { "child", LADLE_OPTION_TEXT, N_ ("Name here") },
  { 0 },
};

const LadleOption ladle_mapping_input_columns[] = {
  { "input_step", LADLE_OPTION_INFO_STEP, N_ ("Take rows from"),
    N_ ("If it is empty, from the main input.") },
  { "output_step", LADLE_OPTION_TEXT, N_ ("Input step inside"),
    N_ ("It may be empty if there is only one."), .flags = LADLE_OPTION_MAIN },
  { "main_path", LADLE_OPTION_BOOLEAN, N_ ("Main path"), .initial = "Y" },
  { "rename_on_output", LADLE_OPTION_BOOLEAN, N_ ("Give the names back on output"),
    .initial = "Y" },
  LADLE_KEPT ("description", NULL),
  { "connector", LADLE_OPTION_TABLE, N_ ("Renamed fields"), .columns = input_renames },
  { 0 },
};

const LadleOption ladle_mapping_output_columns[] = {
  { "input_step", LADLE_OPTION_TEXT, N_ ("Output step inside"),
    N_ ("It may be empty if there is only one."), .flags = LADLE_OPTION_MAIN },
  { "output_step", LADLE_OPTION_TARGET_STEP, N_ ("Send rows to"),
    N_ ("If it is empty, to the main output.") },
  { "main_path", LADLE_OPTION_BOOLEAN, N_ ("Main path"), .initial = "Y" },
  LADLE_KEPT ("rename_on_output", "N"),
  LADLE_KEPT ("description", NULL),
  { "connector", LADLE_OPTION_TABLE, N_ ("Renamed fields"), .columns = output_renames },
  { 0 },
};

const LadleOption ladle_mapping_parameter_columns[] = {
  { "variable", LADLE_OPTION_TEXT, N_ ("Parameter"), .flags = LADLE_OPTION_MAIN },
  { "input", LADLE_OPTION_TEXT, N_ ("Value"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

const LadleNode *
ladle_mapping_find_end (const LadleGraph *inside, const LadleSettings *way, gboolean is_output,
                        GError **error)
{
  const LadleDescriptor *kind = ladle_descriptor_find_step (is_output ? "MappingOutput"
                                                                      : "MappingInput");
  const char *name = ladle_settings_get_string (way, is_output ? "input_step" : "output_step");
  const LadleNode *found = NULL;
  guint count = 0;

  for (guint i = 0; i < inside->nodes->len; i++)
    {
      const LadleNode *node = inside->nodes->pdata[i];

      if (node->descriptor != kind || !ladle_node_is_active (node))
        continue;
      if (ladle_names_equal (node->name, name))
        return node;
      found = node;
      count++;
    }
  if (count == 1 && (is_output || name == NULL))
    return found;
  if (name != NULL)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("There is no step “%s” of the kind “%s” inside"), name, _ (kind->name));
  else
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("There must be one step of the kind “%s” inside, but there are %u"),
                 _ (kind->name), count);
  return NULL;
}

static gboolean
rename_all (LadleSchema *fields, const LadleSettings *way, const char *from, const char *to,
            GError **error)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (way, "connector"); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (way, "connector", i);
      guint index;

      if (ladle_schema_require (fields, ladle_settings_get_string (row, from), &index, error))
        fields->fields[index].name = g_intern_string (ladle_settings_get_string (row, to));
      else if (error != NULL)
        return FALSE;
    }
  return TRUE;
}

LadleSchema *
ladle_mapping_rename_input (const LadleSettings *way, const LadleSchema *fields, GError **error)
{
  g_autoptr (LadleSchema) renamed = ladle_schema_copy (fields);

  return rename_all (renamed, way, "parent", "child", error) ? g_steal_pointer (&renamed) : NULL;
}

LadleSchema *
ladle_mapping_rename_output (const LadleSettings *settings, const LadleSettings *way,
                             const LadleSchema *fields)
{
  LadleSchema *renamed = ladle_schema_copy (fields);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, LADLE_MAPPING_INPUTS); i++)
    if (ladle_settings_get_boolean (ladle_settings_get_row (settings, LADLE_MAPPING_INPUTS, i),
                                    "rename_on_output"))
      rename_all (renamed, ladle_settings_get_row (settings, LADLE_MAPPING_INPUTS, i), "child",
                  "parent", NULL);
  rename_all (renamed, way, "parent", "child", NULL);
  return renamed;
}

LadleVariables *
ladle_mapping_make_variables (const LadleSettings *settings, const LadleFrame *frame,
                              LadleVariables *outer, const LadleGraph *inside)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, "mappings/parameters/variablemapping");
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < rows->len; i++)
    {
      const char *value = ladle_settings_get_string (rows->pdata[i], "input");

      if (ladle_settings_get_string (rows->pdata[i], "variable") != NULL)
        g_hash_table_insert (values,
                             (gpointer) ladle_settings_get_string (rows->pdata[i], "variable"),
                             (gpointer) (value != NULL ? value : ""));
    }
  return ladle_variables_new_for_call (
      frame, outer, inside->document, values,
      ladle_settings_get_boolean (settings, "mappings/parameters/inherit_all_vars"));
}

const char *
ladle_mapping_get_own_target (const LadleSettings *settings, const LadleSettings *way)
{
  if (ladle_settings_get_n_rows (settings, LADLE_MAPPING_OUTPUTS) <= 1)
    return NULL;
  return ladle_settings_get_string (way, "output_step");
}

gboolean
ladle_mapping_end_gets_rejects (LadleGraph *inside, const LadleNode *end)
{
  g_autoptr (GPtrArray) sorted = ladle_graph_sort (inside);
  g_autofree gboolean *gets_rejects = g_new0 (gboolean, inside->nodes->len);

  for (guint i = 0; i < sorted->len; i++)
    {
      const LadleNode *node = sorted->pdata[i];
      gboolean has_rejects = FALSE;
      gboolean has_others = FALSE;

      for (guint j = 0; j < node->hops_in->len; j++)
        {
          const LadleHop *hop = node->hops_in->pdata[j];

          if (!hop->enabled)
            continue;
          if ((hop->roles & LADLE_HOP_ERROR) || gets_rejects[hop->from->index])
            has_rejects = TRUE;
          else if (!(hop->roles & LADLE_HOP_INFO))
            has_others = TRUE;
        }
      gets_rejects[node->index] = has_rejects && !has_others;
    }
  return gets_rejects[end->index];
}

static void
feed (LadleFieldResolver *resolver, const LadleGraph *inside, const LadleFieldsContext *context,
      const LadleSettings *way)
{
  const char *source = ladle_settings_get_string (way, "input_step");
  const LadleSchema *fields = source != NULL ? g_hash_table_lookup (context->inputs, source)
                                             : context->input;
  const LadleNode *end = ladle_mapping_find_end (inside, way, FALSE, NULL);
  g_autoptr (LadleSchema) renamed = NULL;

  if (end == NULL || fields == NULL)
    return;
  renamed = ladle_mapping_rename_input (way, fields, NULL);
  if (renamed != NULL)
    ladle_field_resolver_feed (resolver, end, renamed);
}

gboolean
ladle_mapping_look_inside (const LadleFieldsContext *context, LadleInsideFunc func, gpointer data)
{
  static _Thread_local guint depth;
  g_autoptr (LadleGraph) inside = NULL;
  g_autoptr (LadleVariables) variables = NULL;
  g_autoptr (LadleFieldResolver) resolver = NULL;

  if (context->input != NULL && depth < MAX_DERIVED_DEPTH)
    inside = ladle_reference_load (context->node, context->variables, context->cancellable, NULL);
  if (inside == NULL)
    return FALSE;
  variables = ladle_mapping_make_variables (context->settings,
                                            &(LadleFrame){ .variables = context->variables },
                                            context->variables, inside);
  resolver = ladle_field_resolver_new (inside, variables, context->may_connect,
                                       context->cancellable);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_MAPPING_INPUTS); i++)
    feed (resolver, inside, context,
          ladle_settings_get_row (context->settings, LADLE_MAPPING_INPUTS, i));
  depth++;
  func (context, inside, resolver, data);
  depth--;
  return TRUE;
}

typedef struct
{
  const LadleSettings *way;
  LadleSchema *fields;
} Exit;

static void
derive_exit (const LadleFieldsContext *context, const LadleGraph *inside,
             LadleFieldResolver *resolver, gpointer data)
{
  Exit *self = data;
  const LadleNode *end = ladle_mapping_find_end (inside, self->way, TRUE, NULL);

  if (end != NULL)
    self->fields = ladle_mapping_rename_output (context->settings, self->way,
                                                ladle_field_resolver_get_output (resolver, end));
}

/* NULL if they cannot be found. */
static LadleSchema *
derive_way (const LadleFieldsContext *context, const LadleSettings *way)
{
  Exit derived = { .way = way };

  ladle_mapping_look_inside (context, derive_exit, &derived);
  return derived.fields;
}

/* A NULL @target is the step's output. Returns NULL if no way leads there. */
static LadleSchema *
derive_for (const LadleFieldsContext *context, const char *target)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_MAPPING_OUTPUTS); i++)
    {
      const LadleSettings *way = ladle_settings_get_row (context->settings, LADLE_MAPPING_OUTPUTS,
                                                         i);
      const char *own = ladle_mapping_get_own_target (context->settings, way);
      LadleSchema *fields;

      if (own != target && !ladle_names_equal (own, target))
        continue;
      if ((fields = derive_way (context, way)) == NULL)
        (fields = ladle_schema_new ())->open = TRUE;
      return fields;
    }
  return NULL;
}

void
ladle_mapping_derive (const LadleFieldsContext *context, LadleSchema *fields)
{
  g_autoptr (LadleSchema) derived = derive_for (context, NULL);

  ladle_schema_clear (fields);
  if (derived == NULL)
    return;
  ladle_schema_add_all (fields, derived);
  fields->open = derived->open;
}

LadleSchema *
ladle_mapping_derive_target (const LadleFieldsContext *context, const LadleHop *hop)
{
  return derive_for (context, hop->to->name);
}

void
ladle_mapping_check (const LadleFieldsContext *context, LadleCheck *check)
{
  if (ladle_element_find (context->node->element, "input/connector") != NULL
      || ladle_element_find (context->node->element, "output/connector") != NULL)
    ladle_check_report (check, LADLE_PROBLEM_UNSUPPORTED, NULL, -1,
                        _ ("The option %s is unsupported"), "connector");
}
