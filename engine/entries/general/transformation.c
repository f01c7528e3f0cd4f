#include "kit/calls/calling.h"

static const LadleOption options[] = {
  LADLE_REFERENCE_OPTIONS ("transname", "directory"),
  { "clear_rows", LADLE_OPTION_BOOLEAN, N_ ("Clear the result rows first"),
    N_ ("The transformation then gets no rows from earlier entries."), .flags = LADLE_OPTION_RARE },
  { "clear_files", LADLE_OPTION_BOOLEAN, N_ ("Clear the result files first"),
    N_ ("Forgets the files that earlier entries added to the result. None is deleted."),
    .flags = LADLE_OPTION_RARE },
  { "cluster", LADLE_OPTION_BOOLEAN, N_ ("Run on a cluster"),
    N_ ("Ladle runs everything on this machine, so this must be off."),
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_RARE },
  LADLE_CALLING_OPTIONS,
  LADLE_KEPT ("trans_object_id", NULL),
  LADLE_KEPT ("logging_remote_work", "N"),
  { 0 },
};

/* A listed value comes first, then a field, and then the job's variable of that name. Each
 * value sees those before it. */
static GHashTable *
gather_values (LadleEntry *entry, const LadleTurn *turn)
{
  g_autoptr (LadleVariables) variables = ladle_variables_copy (entry->variables);
  GHashTable *values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < ladle_settings_get_n_rows (entry->settings, "parameters/parameter"); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (entry->settings, "parameters/parameter",
                                                         i);
      const char *name = ladle_settings_get_string (row, "name");
      char *value = ladle_variables_expand (variables, ladle_settings_get_raw (row, "value"));

      if (value != NULL && *value == '\0')
        g_clear_pointer (&value, g_free);
      if (value != NULL && name != NULL)
        ladle_variables_set (variables, name, value);

      if (value == NULL)
        value = ladle_turn_dup_field (turn, row);
      if (value == NULL && name != NULL)
        value = ladle_variables_dup (entry->variables, name);
      if (name != NULL)
        g_hash_table_insert (values, (gpointer) name, value != NULL ? value : g_strdup (""));
      else
        g_free (value);
    }
  return values;
}

static gboolean
take_turn (LadleEntry *entry, const LadleTurn *turn, GError **error)
{
  const LadleGraph *graph = turn->data;
  g_autoptr (GHashTable) values = gather_values (entry, turn);
  g_autoptr (LadleVariables) variables = ladle_variables_new_for_call (
      entry->frame, entry->variables, graph->document, values,
      ladle_settings_get_boolean (entry->settings, "parameters/pass_all_parameters"));

  if (ladle_settings_get_boolean (entry->settings, "clear_rows") && turn->row == NULL)
    g_ptr_array_set_size (entry->result->rows, 0);
  if (ladle_settings_get_boolean (entry->settings, "clear_files"))
    g_tree_remove_all (entry->result->files);
  ladle_entry_call (entry, turn, variables, values);
  return !g_cancellable_set_error_if_cancelled (entry->cancellable, error);
}

static gboolean
work (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleGraph)
      graph = ladle_reference_load (entry->node, entry->variables, entry->cancellable, error);

  return graph != NULL && ladle_entry_take_turns (entry, take_turn, graph, error);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_entry_work_logged (entry, work, error);
}

const LadleDescriptor ladle_entry_transformation = {
  .id = "TRANS",
  .name = N_ ("Transformation"),
  .chinese_name = "转换",
  .summary = N_ ("Runs a transformation."),
  .category = LADLE_CATEGORY_GENERAL,
  .flags = LADLE_STEP_CALLS_TRANSFORMATION,
  .options = options,
  .execute = execute,
};
