/* Traces the fields of a mapping step through the file inside. */

#include "steps/mapping/mapping-call.h"

/* The file inside, with its fields derived. */
typedef struct
{
  const LadleFieldsContext *context;
  const LadleGraph *graph;
  LadleFieldResolver *resolver;
  LadleTracer *tracer;
} Inside;

/* One field on its way in. */
typedef struct
{
  const LadleNode *end;
  const char *name;
  const char *inner_name;
  gboolean is_info;
} Entry;

static GArray *
list_entries (const Inside *inside)
{
  const LadleFieldsContext *context = inside->context;
  const GPtrArray *ways = ladle_settings_get_rows (context->settings, LADLE_MAPPING_INPUTS);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (guint i = 0; i < ways->len; i++)
    {
      const char *source = ladle_settings_get_string (ways->pdata[i], "input_step");
      const LadleSchema *fields = source != NULL ? g_hash_table_lookup (context->inputs, source)
                                                 : context->input;
      const LadleNode *end = ladle_mapping_find_end (inside->graph, ways->pdata[i], FALSE, NULL);
      g_autoptr (LadleSchema) renamed = NULL;

      if (end == NULL || fields == NULL)
        continue;
      renamed = ladle_mapping_rename_input (ways->pdata[i], fields, NULL);
      for (guint j = 0; j < fields->n_fields; j++)
        {
          Entry entry = {
            .end = end,
            .name = fields->fields[j].name,
            .inner_name = renamed->fields[j].name,
            .is_info = source != NULL,
          };

          if (entry.name != NULL && entry.inner_name != NULL)
            g_array_append_val (entries, entry);
        }
    }
  return entries;
}

static void
derive_output (const Inside *inside, const GArray *entries, const LadleSettings *way,
               LadleDerivations *derivations)
{
  const LadleNode *end = ladle_mapping_find_end (inside->graph, way, TRUE, NULL);
  const LadleSchema *inner;
  g_autoptr (LadleSchema) outer = NULL;

  if (end == NULL)
    return;
  inner = ladle_field_resolver_get_output (inside->resolver, end);
  outer = ladle_mapping_rename_output (inside->context->settings, way, inner);
  for (guint i = 0; i < inner->n_fields; i++)
    {
      const char *name = outer->fields[i].name;
      g_autoptr (GPtrArray) wanted = NULL;
      LadleDerivation *derivation;

      if (name == NULL || inner->fields[i].name == NULL)
        continue;
      derivation = ladle_derivations_get (derivations, name);
      wanted = ladle_tracer_find_sources (inside->tracer, end, inner->fields[i].name, derivation);
      derivations->is_unsure |= derivation->is_unsure;
      for (guint j = 0; j < entries->len; j++)
        {
          const Entry *entry = &g_array_index (entries, Entry, j);

          if (!g_hash_table_contains (wanted->pdata[entry->end->index], entry->inner_name))
            continue;
          ladle_names_add (entry->is_info ? derivation->info_sources : derivation->sources,
                           entry->name);
          derivation->is_made |= !ladle_names_equal (entry->name, name);
        }
    }
}

static void
study (const LadleFieldsContext *context, const LadleGraph *graph, LadleFieldResolver *resolver,
       gpointer data)
{
  LadleDerivations *derivations = data;
  g_autoptr (LadleTracer) tracer = ladle_tracer_new (graph, resolver);
  Inside inside = { .context = context, .graph = graph, .resolver = resolver, .tracer = tracer };
  g_autoptr (GArray) entries = list_entries (&inside);
  const GPtrArray *ways = ladle_settings_get_rows (context->settings, LADLE_MAPPING_OUTPUTS);

  for (guint i = 0; i < ways->len; i++)
    derive_output (&inside, entries, ways->pdata[i], derivations);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (ladle_tracer_is_used (tracer, entry->end, entry->inner_name))
        ladle_names_add (entry->is_info ? derivations->info_read : derivations->read, entry->name);
    }
}

static void
derive (const LadleFieldsContext *context, LadleDerivations *derivations)
{
  if (!ladle_mapping_look_inside (context, study, derivations))
    derivations->is_unsure = TRUE;
}

const LadleDeriver ladle_mapping_deriver = { .derive = derive };
