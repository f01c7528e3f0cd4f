#include "model/lineage.h"
#include "model/derivation.h"

struct _LadleTracer
{
  const LadleGraph *graph;
  LadleFieldResolver *resolver;
  LadleDerivations **derivations; /* for each node, once they are needed */
};

LadleTracer *
ladle_tracer_new (const LadleGraph *graph, LadleFieldResolver *resolver)
{
  LadleTracer *self = g_new (LadleTracer, 1);

  *self = (LadleTracer){
    .graph = graph,
    .resolver = resolver,
    .derivations = g_new0 (LadleDerivations *, graph->nodes->len),
  };
  return self;
}

void
ladle_tracer_free (LadleTracer *self)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    g_clear_pointer (&self->derivations[i], ladle_derivations_free);
  g_free (self->derivations);
  g_free (self);
}

static LadleDerivations *
get_derivations (LadleTracer *self, const LadleNode *node)
{
  if (self->derivations[node->index] == NULL)
    self->derivations[node->index] = ladle_derivations_new (self->resolver, node);
  return self->derivations[node->index];
}

static void
note (LadleLineage *lineage, LadleLineageRole role, const char *field, gboolean is_unsure)
{
  g_autofree char *earlier = NULL;

  lineage->role = MAX (lineage->role, role);
  lineage->is_unsure |= is_unsure;
  if (role == LADLE_LINEAGE_CARRIES)
    return;
  earlier = lineage->fields;
  lineage->fields = earlier != NULL ? g_strjoin (", ", earlier, field, NULL) : g_strdup (field);
}

/* Whether @name on @hop is one of @names or @info_names. A field of the main input hides its
 * namesake in an info stream. */
static gboolean
is_meant (const LadleFieldsContext *context, const LadleHop *hop, const char *name,
          GHashTable *names, GHashTable *info_names)
{
  if (!(hop->roles & LADLE_HOP_INFO))
    return g_hash_table_contains (names, name);
  if (g_hash_table_contains (info_names, name))
    return TRUE;
  return g_hash_table_contains (names, name) && ladle_schema_find (context->input, name) < 0;
}

static void
want_sources (const LadleFieldsContext *context, const LadleDerivation *derivation,
              GPtrArray *wanted)
{
  for (guint i = 0; i < context->node->hops_in->len; i++)
    {
      const LadleHop *hop = context->node->hops_in->pdata[i];
      const LadleSchema *fields = g_hash_table_lookup (context->inputs, hop->from->name);

      for (guint j = 0; hop->enabled && fields != NULL && j < fields->n_fields; j++)
        {
          const char *name = fields->fields[j].name;

          if (name != NULL
              && is_meant (context, hop, name, derivation->sources, derivation->info_sources))
            ladle_names_add (wanted->pdata[hop->from->index], name);
        }
    }
}

/* @wanted has, for each node, the fields that leave it and count. */
static void
trace_back (LadleTracer *self, const LadleNode *node, GPtrArray *wanted, LadleLineage *lineage)
{
  const LadleFieldsContext *context = ladle_field_resolver_get_context (self->resolver, node);
  g_autoptr (GList) names = g_hash_table_get_keys (wanted->pdata[node->index]);

  names = g_list_sort (names, (GCompareFunc) strcmp);
  for (const GList *name = names; name != NULL; name = name->next)
    {
      const LadleDerivation *derivation = g_hash_table_lookup (
          get_derivations (self, node)->outputs, name->data);

      /* It is in the rows, but not among the fields that are known without a run. */
      if (derivation == NULL)
        {
          note (lineage, LADLE_LINEAGE_MAKES, name->data, TRUE);
          continue;
        }
      note (lineage, derivation->is_made ? LADLE_LINEAGE_MAKES : LADLE_LINEAGE_CARRIES, name->data,
            derivation->is_unsure || (derivation->is_made && context->input->open));
      want_sources (context, derivation, wanted);
    }
}

/* Adds the outputs that come of @name on @hop to @leaving. Returns whether there are any. */
static gboolean
add_derived (const LadleFieldsContext *context, const LadleDerivations *derivations,
             const LadleHop *hop, const char *name, GHashTable *leaving)
{
  gboolean has_any = FALSE;
  GHashTableIter iter;
  gpointer output;
  gpointer value;

  for (g_hash_table_iter_init (&iter, derivations->outputs);
       g_hash_table_iter_next (&iter, &output, &value);)
    {
      const LadleDerivation *derivation = value;

      if (!is_meant (context, hop, name, derivation->sources, derivation->info_sources))
        continue;
      ladle_names_add (leaving, output);
      has_any = TRUE;
    }
  return has_any;
}

/* @derived has, for each node, the fields that leave it and come of the traced one. */
static void
trace_on (LadleTracer *self, const LadleNode *node, GPtrArray *derived, LadleLineage *lineage)
{
  g_autoptr (GHashTable) used = ladle_names_new ();

  for (guint i = 0; i < node->hops_in->len; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];
      g_autoptr (GList) names = g_hash_table_get_keys (derived->pdata[hop->from->index]);

      names = g_list_sort (names, (GCompareFunc) strcmp);
      for (const GList *name = names; hop->enabled && name != NULL; name = name->next)
        {
          const LadleFieldsContext *context = ladle_field_resolver_get_context (self->resolver,
                                                                                node);
          const LadleDerivations *all = get_derivations (self, node);
          gboolean is_read = is_meant (context, hop, name->data, all->read, all->info_read);
          gboolean is_unknown = all->is_unsure && g_hash_table_size (all->outputs) == 0;

          if (add_derived (context, all, hop, name->data, derived->pdata[node->index]))
            note (lineage, LADLE_LINEAGE_CARRIES, NULL, FALSE);
          if ((is_read || is_unknown) && g_hash_table_add (used, name->data))
            note (lineage, LADLE_LINEAGE_USES, name->data, all->is_unsure);
        }
    }
}

static void
clear_lineage (gpointer lineage)
{
  g_free (((LadleLineage *) lineage)->fields);
}

static GArray *
new_lineage (const LadleGraph *graph)
{
  GArray *lineage = g_array_new (FALSE, TRUE, sizeof (LadleLineage));

  g_array_set_clear_func (lineage, clear_lineage);
  return g_array_set_size (lineage, graph->nodes->len);
}

static GPtrArray *
start_sets (const LadleGraph *graph, const LadleNode *node, const char *field)
{
  GPtrArray *sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; i < graph->nodes->len; i++)
    g_ptr_array_add (sets, ladle_names_new ());
  ladle_names_add (sets->pdata[node->index], field);
  return sets;
}

static GPtrArray *
trace_upstream (LadleTracer *self, const LadleNode *node, const char *field, GArray *lineage)
{
  g_autoptr (GPtrArray) upstream = ladle_graph_sort_upstream (self->graph, node);
  GPtrArray *wanted = start_sets (self->graph, node, field);

  for (guint i = upstream->len; i-- > 0;)
    {
      const LadleNode *each = upstream->pdata[i];

      trace_back (self, each, wanted, &g_array_index (lineage, LadleLineage, each->index));
    }
  return wanted;
}

static void
trace_downstream (LadleTracer *self, const LadleNode *node, const char *field, GArray *lineage)
{
  g_autoptr (GPtrArray) sorted = ladle_graph_sort (self->graph);
  g_autoptr (GPtrArray) derived = start_sets (self->graph, node, field);

  for (guint i = 0; i < sorted->len; i++)
    {
      const LadleNode *each = sorted->pdata[i];

      trace_on (self, each, derived, &g_array_index (lineage, LadleLineage, each->index));
    }
}

GPtrArray *
ladle_tracer_find_sources (LadleTracer *self, const LadleNode *node, const char *field,
                           LadleDerivation *derivation)
{
  g_autoptr (GArray) lineage = new_lineage (self->graph);
  GPtrArray *wanted = trace_upstream (self, node, field, lineage);

  for (guint i = 0; i < lineage->len; i++)
    {
      const LadleLineage *each = &g_array_index (lineage, LadleLineage, i);
      const LadleNode *step = self->graph->nodes->pdata[i];
      gboolean is_entrance = step->descriptor == ladle_descriptor_find_step ("MappingInput");

      if (is_entrance)
        continue;
      derivation->is_made |= each->role == LADLE_LINEAGE_MAKES;
      derivation->is_unsure |= each->is_unsure;
    }
  return wanted;
}

gboolean
ladle_tracer_is_used (LadleTracer *self, const LadleNode *node, const char *field)
{
  g_autoptr (GArray) lineage = new_lineage (self->graph);

  trace_downstream (self, node, field, lineage);
  for (guint i = 0; i < lineage->len; i++)
    if (g_array_index (lineage, LadleLineage, i).role == LADLE_LINEAGE_USES)
      return TRUE;
  return FALSE;
}

GArray *
ladle_trace_field (const LadleGraph *graph, LadleFieldResolver *resolver, const LadleNode *node,
                   const char *field)
{
  g_autoptr (LadleTracer) tracer = ladle_tracer_new (graph, resolver);
  GArray *lineage = new_lineage (graph);

  g_ptr_array_unref (trace_upstream (tracer, node, field, lineage));
  trace_downstream (tracer, node, field, lineage);
  for (guint i = 0; i < lineage->len; i++)
    {
      LadleLineage *each = &g_array_index (lineage, LadleLineage, i);

      if (each->is_unsure && each->fields != NULL)
        {
          g_autofree char *fields = each->fields;

          each->fields = g_strconcat (fields, "?", NULL);
        }
    }
  return lineage;
}
