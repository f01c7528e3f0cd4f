#include "model/stored-fields.h"
#include "model/derivation.h"
#include "model/lineage.h"

/* Whether @node reads @name from a column like that of @field. */
static gboolean
reads_alike (LadleFieldResolver *resolver, const LadleNode *node, const char *name,
             const LadleField *field)
{
  const LadleSchema *output = ladle_field_resolver_get_output (resolver, node);
  int index = ladle_schema_find (output, name);

  if (index < 0 || node->descriptor == NULL
      || !ladle_options_have_kind (node->descriptor->options, LADLE_OPTION_CONNECTION))
    return FALSE;
  return output->fields[index].stored_as == field->stored_as
         && output->fields[index].length == field->length
         && output->fields[index].precision == field->precision;
}

/* The lineage does not tell of a value that is replaced in its own field. */
static gboolean
may_replace (LadleFieldResolver *resolver, const LadleNode *node, const char *name)
{
  static const char *const harmless[] = { "Calculator", "SelectValues",        "SortRows",
                                          "Unique",     "UniqueRowsByHashSet", NULL };
  LadleCategory category = node->descriptor->category;
  LadleDerivations *derivations;
  gboolean is_named;

  if (category == LADLE_CATEGORY_FLOW || category == LADLE_CATEGORY_JOINS
      || category == LADLE_CATEGORY_LOOKUP || category == LADLE_CATEGORY_OUTPUT
      || g_strv_contains (harmless, node->descriptor->id))
    return FALSE;
  /* It can work on fields that it does not name. */
  if (g_str_equal (node->descriptor->id, "IfNull"))
    return TRUE;
  derivations = ladle_derivations_new (resolver, node);
  is_named = g_hash_table_contains (derivations->read, name);
  ladle_derivations_free (derivations);
  return is_named;
}

static gboolean
is_unchanged (const LadleFieldsContext *self, LadleFieldResolver *resolver, const LadleField *field)
{
  g_autoptr (GArray) lineage = ladle_trace_field (self->graph, resolver, self->node, field->name);
  g_autoptr (GPtrArray) upstream = ladle_graph_sort_upstream (self->graph, self->node);

  for (guint i = 0; i < upstream->len; i++)
    {
      const LadleNode *node = upstream->pdata[i];
      const LadleLineage *part = &g_array_index (lineage, LadleLineage, node->index);

      if (node == self->node || part->role == LADLE_LINEAGE_NONE)
        continue;
      if (part->is_unsure || node->descriptor == NULL)
        return FALSE;
      if (part->role == LADLE_LINEAGE_CARRIES && may_replace (resolver, node, field->name))
        return FALSE;
      if (part->role == LADLE_LINEAGE_MAKES && !reads_alike (resolver, node, part->fields, field))
        return FALSE;
    }
  return TRUE;
}

LadleSchema *
ladle_fields_context_dup_stored_input (const LadleFieldsContext *self)
{
  LadleSchema *fields = ladle_schema_copy (self->input);
  g_autoptr (LadleFieldResolver) resolver = ladle_field_resolver_new (
      (LadleGraph *) self->graph, self->variables, self->may_connect, self->cancellable);

  for (guint i = 0; i < fields->n_fields; i++)
    {
      LadleField *field = &fields->fields[i];

      if (field->stored_as != LADLE_STORED_NOWHERE && !is_unchanged (self, resolver, field))
        field->stored_as = LADLE_STORED_NOWHERE;
    }
  return fields;
}
