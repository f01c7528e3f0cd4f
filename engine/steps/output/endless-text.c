#include "steps/output/endless-text.h"
#include "db/sql/dialect-registry.h"

/* Whether a query before the step is on a server whose text columns have no length. */
static gboolean
may_read_endless_text (const LadleFieldsContext *context)
{
  g_autoptr (GPtrArray) upstream = ladle_graph_sort_upstream (context->graph, context->node);

  for (guint i = 0; i < upstream->len; i++)
    {
      const LadleNode *node = upstream->pdata[i];
      const LadleElement *connection = NULL;

      if (g_strcmp0 (node->type_id, "TableInput") == 0)
        connection = ladle_graph_find_connection (
            context->graph, ladle_element_get_text (node->element, "connection"));
      if (connection != NULL
          && ladle_dialect_for_type (ladle_element_get_text (connection, "type"))
                 ->tables.has_endless_text)
        return TRUE;
    }
  return FALSE;
}

void
ladle_check_endless_text (const LadleFieldsContext *context, LadleCheck *report)
{
  static const char table[] = "fields/field";

  if (ladle_settings_get_n_rows (context->settings, table) > 0
      || ladle_settings_get_boolean (context->settings, "file/fast_dump"))
    return;
  for (guint i = 0; i < context->input->n_fields; i++)
    {
      const LadleField *field = &context->input->fields[i];

      if (field->type == LADLE_VALUE_STRING && field->length == G_MAXINT)
        {
          ladle_check_report (
              report, LADLE_PROBLEM_WARNING, table, -1,
              _ ("Kettle fails on the text column “%s” unless the fields are listed. Press Get Fields"),
              field->name);
          return;
        }
    }
  if (context->input->open && may_read_endless_text (context))
    ladle_check_report (report, LADLE_PROBLEM_WARNING, table, -1, "%s",
                        _ ("Kettle fails on PostgreSQL’s text columns unless the fields are "
                           "listed. Press Get Fields"));
}
