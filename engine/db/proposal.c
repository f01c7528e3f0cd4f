#include "db/proposal.h"
#include "db/sql/table-design.h"
#include "model/log-tables.h"
#include "model/stored-fields.h"

typedef struct
{
  const char *subject;
  const char *connection;
  LadleTableDesign *design;
  gboolean is_complete; /* all the fields that come in are known */
} Need;

static void
clear_need (gpointer need)
{
  ladle_table_design_free (((Need *) need)->design);
}

static void
free_proposal (gpointer data)
{
  LadleProposal *self = data;

  g_free (self->step);
  g_free (self->connection);
  g_free (self->sql);
  g_free (self->problem);
  g_free (self);
}

/* Steps that write to one table get one proposal. */
static void
add_need (GArray *needs, Need need)
{
  for (guint i = 0; i < needs->len; i++)
    {
      Need *earlier = &g_array_index (needs, Need, i);

      if (ladle_names_equal (earlier->connection, need.connection)
          && ladle_table_design_merge (earlier->design, need.design))
        {
          earlier->is_complete &= need.is_complete;
          clear_need (&need);
          return;
        }
    }
  g_array_append_val (needs, need);
}

static char *
propose (const Need *need, LadleGraph *graph, LadleVariables *variables, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (LadleElement)
      connection = ladle_connection_resolve (graph, need->connection, variables, error);
  g_autoptr (LadleDatabase)
      database = connection != NULL
                     ? ladle_database_open_for_preview (connection, variables, cancellable, error)
                     : NULL;

  if (database == NULL)
    return NULL;
  if (need->design->table == NULL || need->design->columns->n_fields == 0)
    {
      g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                           need->design->table == NULL ? _ ("No table is named")
                                                       : _ ("No fields come into this step"));
      return NULL;
    }
  return ladle_table_design_propose (need->design, database, cancellable, error);
}

static void
add_log_table (GArray *needs, const LadleLogTable *table)
{
  LadleTableDesign *design = ladle_table_design_new_named (table->schema, table->table);

  for (guint i = 0; i < table->columns->n_fields; i++)
    ladle_table_design_add (design, table->columns->fields[i].name, table->columns->fields[i],
                            g_str_has_prefix (table->columns->fields[i].origin, "ID_"));
  add_need (needs, (Need){ _ ("Log table"), g_intern_string (table->connection), design, TRUE });
}

static LadleTableDesign *
design_table (const LadleFieldsContext *context)
{
  g_autoptr (LadleSchema) input = ladle_fields_context_dup_stored_input (context);
  LadleFieldsContext with_stored = *context;

  with_stored.input = input;
  return context->node->descriptor->design_table (&with_stored);
}

GPtrArray *
ladle_graph_propose_sql (LadleGraph *graph, const char *step, LadleVariables *variables,
                         GCancellable *cancellable)
{
  g_autoptr (LadleFieldResolver)
      resolver = ladle_field_resolver_new (graph, variables, TRUE, cancellable);
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (Need));
  GPtrArray *proposals = g_ptr_array_new_with_free_func (free_proposal);

  g_array_set_clear_func (needs, clear_need);
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LadleNode *node = graph->nodes->pdata[i];
      const LadleFieldsContext *context;
      LadleTableDesign *design;

      if (node->descriptor == NULL || node->descriptor->design_table == NULL
          || !(step != NULL ? ladle_names_equal (node->name, step) : ladle_node_is_active (node)))
        continue;
      context = ladle_field_resolver_get_context (resolver, node);
      if ((design = design_table (context)) != NULL)
        add_need (needs,
                  (Need){ node->name, ladle_settings_get_string (context->settings, "connection"),
                          design, !context->input->open });
    }
  for (LadleLogTableKind kind = 0; step == NULL && kind < LADLE_LOG_TABLE_PERFORMANCE; kind++)
    {
      g_autoptr (LadleLogTable) table = ladle_log_table_new (graph->document, kind, variables);

      if (table != NULL)
        add_log_table (needs, table);
    }
  for (guint i = 0; i < needs->len; i++)
    {
      const Need *need = &g_array_index (needs, Need, i);
      const GError *unknown = ladle_field_resolver_get_error (resolver);
      g_autoptr (GError) error = NULL;
      g_autofree char *sql = need->is_complete
                                 ? propose (need, graph, variables, cancellable, &error)
                                 : NULL;
      const char *problem = _ ("The fields that come into this step are not known");

      if (error != NULL)
        problem = error->message;
      else if (unknown != NULL)
        problem = unknown->message;
      if (g_strcmp0 (sql, "") != 0)
        {
          LadleProposal proposal = {
            .step = g_strdup (need->subject),
            .connection = g_strdup (need->connection),
            .sql = g_strdup (sql),
            .problem = sql == NULL ? g_utf8_make_valid (problem, -1) : NULL,
          };

          g_ptr_array_add (proposals, g_memdup2 (&proposal, sizeof proposal));
        }
    }
  return proposals;
}
