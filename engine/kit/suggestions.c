#include "kit/suggestions.h"
#include "job/call.h"
#include "kit/options.h"

LadleSettings *
ladle_settings_add_unlisted (LadleSettings *settings, const LadleOption *table, const char *column,
                             const char *name)
{
  LadleSettings *row;

  if (name == NULL || ladle_settings_lists (settings, table->path, column, name))
    return NULL;
  row = ladle_settings_insert_row (settings, table->path, -1);
  ladle_settings_set_string (row, column, name);
  return row;
}

static gboolean
declares_parameter (const LadleDocument *document, const char *name)
{
  g_autoptr (GPtrArray) parameters = ladle_document_list_parameters (document);

  for (guint i = 0; i < parameters->len; i++)
    if (g_strcmp0 (ladle_element_get_text (parameters->pdata[i], "name"), name) == 0)
      return TRUE;
  return FALSE;
}

/* The column for a parameter's value is the one that takes variables. */
static const LadleOption *
find_value_column (const LadleOption *table)
{
  const LadleOption *column = table->columns;

  while (column->kind != LADLE_OPTION_END && !(column->flags & LADLE_OPTION_VARIABLES))
    column++;
  g_assert (column->kind != LADLE_OPTION_END);
  return column;
}

static void
supply_parameter (const LadleFieldsContext *context, const LadleOption *table, LadleSettings *row,
                  const char *name)
{
  const LadleOption *field_column = ladle_options_find_kind (table->columns, LADLE_OPTION_FIELD);
  int field = ladle_schema_find (context->input, name);

  /* An entry reads a result field only when it runs for each row. */
  if (ladle_settings_declares (context->settings, "exec_per_row")
      && !ladle_settings_get_boolean (context->settings, "exec_per_row"))
    field = -1;
  if (field_column != NULL && field >= 0)
    ladle_settings_set_string (row, field_column->path, context->input->fields[field].name);
  else if (declares_parameter (context->graph->document, name))
    {
      g_autofree char *variable = g_strdup_printf ("${%s}", name);

      ladle_settings_set_string (row, find_value_column (table)->path, variable);
    }
}

gboolean
ladle_suggest_parameters (const LadleFieldsContext *context, LadleSettings *settings,
                          const LadleOption *table, GError **error)
{
  const LadleOption *column = ladle_options_find_kind (table->columns, LADLE_OPTION_TEXT);
  g_autoptr (LadleGraph) called = NULL;
  g_autoptr (GPtrArray) parameters = NULL;

  called = ladle_reference_load (context->node, context->variables, context->cancellable, error);
  if (called == NULL)
    return FALSE;
  parameters = ladle_document_list_parameters (called->document);
  if (parameters->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” declares no parameters"),
                       g_file_peek_path (ladle_document_get_file (called->document)));

  for (guint i = 0; i < parameters->len; i++)
    {
      const char *name = ladle_element_get_text (parameters->pdata[i], "name");
      LadleSettings *row = ladle_settings_add_unlisted (settings, table, column->path, name);

      if (row != NULL)
        supply_parameter (context, table, row, name);
    }
  return TRUE;
}

static void
note_field (LadleSettings *owner, const LadleOption *option, gpointer named)
{
  const char *name = option->kind == LADLE_OPTION_FIELD
                         ? ladle_settings_get_string (owner, option->path)
                         : NULL;

  if (name != NULL)
    g_hash_table_add (named, g_strdup (name));
}

gboolean
ladle_suggest_remaining_fields (const LadleFieldsContext *context, LadleSettings *settings,
                                const LadleOption *table, GError **error)
{
  const LadleOption *result = ladle_options_find_kind (table->columns, LADLE_OPTION_NEW_FIELD);
  g_autoptr (GHashTable)
      named = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, g_free, NULL);

  ladle_settings_foreach (settings, note_field, named);
  for (guint i = 0; i < context->input->n_fields; i++)
    {
      const LadleField *field = &context->input->fields[i];
      LadleSettings *row;

      if (g_hash_table_contains (named, field->name))
        continue;
      row = ladle_settings_insert_row (settings, table->path, -1);
      ladle_settings_set_field (row, field);
      ladle_settings_set_string (row, result->path, field->name);
    }
  return TRUE;
}

gboolean
ladle_suggest_sources (const LadleFieldsContext *context, LadleSettings *settings,
                       const LadleOption *table, GError **error)
{
  const LadleOption *column = ladle_options_find_kind (table->columns, LADLE_OPTION_INFO_STEP);

  for (guint i = 0; i < context->node->hops_in->len; i++)
    {
      const LadleHop *hop = context->node->hops_in->pdata[i];

      if (hop->enabled)
        ladle_settings_add_unlisted (settings, table, column->path, hop->from->name);
    }
  return TRUE;
}

static gboolean
are_on_one_path (const LadleGraph *graph, const LadleNode *a, const LadleNode *b)
{
  g_autoptr (GPtrArray) forward = ladle_graph_find_path (graph, a, b);
  g_autoptr (GPtrArray) backward = ladle_graph_find_path (graph, b, a);

  return a == b || forward != NULL || backward != NULL;
}

gboolean
ladle_suggest_awaited_steps (const LadleFieldsContext *context, LadleSettings *settings,
                             const LadleOption *table, GError **error)
{
  const LadleOption *step = ladle_options_find_kind (table->columns, LADLE_OPTION_STEP);
  const LadleOption *copy = ladle_options_find_kind (table->columns, LADLE_OPTION_INTEGER);

  for (guint i = 0; i < context->graph->nodes->len; i++)
    {
      const LadleNode *node = context->graph->nodes->pdata[i];
      guint n_copies = ladle_graph_count_copies (context->graph, node, context->variables);

      if (!ladle_node_is_active (node) || are_on_one_path (context->graph, context->node, node)
          || ladle_settings_lists (settings, table->path, step->path, node->name))
        continue;
      for (guint j = 0; j < MAX (n_copies, 1); j++)
        {
          LadleSettings *row = ladle_settings_insert_row (settings, table->path, -1);

          ladle_settings_set_string (row, step->path, node->name);
          ladle_settings_set_integer (row, copy->path, j);
        }
    }
  return TRUE;
}
