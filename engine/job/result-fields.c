#include "job/result-fields.h"
#include "job/call.h"

/* NULL unless @entry runs a transformation that copies rows to the result. */
static LadleSchema *
derive_copied (const LadleFieldsContext *context, const LadleNode *entry)
{
  g_autoptr (LadleGraph) called = NULL;
  g_autoptr (LadleFieldResolver) resolver = NULL;

  if (entry->descriptor != ladle_descriptor_find_entry ("TRANS"))
    return NULL;
  called = ladle_reference_load (entry, context->variables, context->cancellable, NULL);
  if (called == NULL)
    return NULL;
  resolver = ladle_field_resolver_new (called, context->variables, context->may_connect,
                                       context->cancellable);
  for (guint i = 0; i < called->nodes->len; i++)
    {
      const LadleNode *step = called->nodes->pdata[i];

      if (step->descriptor == ladle_descriptor_find_step ("RowsToResult")
          && ladle_node_is_active (step))
        return ladle_schema_ref (ladle_field_resolver_get_output (resolver, step));
    }
  return NULL;
}

LadleSchema *
ladle_entry_derive_result_fields (const LadleFieldsContext *context)
{
  g_autoptr (GPtrArray) by_distance = g_ptr_array_new ();

  g_ptr_array_add (by_distance, (gpointer) context->node);
  for (guint i = 0; i < by_distance->len; i++)
    {
      const LadleNode *entry = by_distance->pdata[i];
      LadleSchema *fields = i > 0 ? derive_copied (context, entry) : NULL;

      if (fields != NULL)
        return fields;
      for (guint j = 0; j < entry->hops_in->len; j++)
        {
          const LadleHop *hop = entry->hops_in->pdata[j];

          if (hop->enabled && !g_ptr_array_find (by_distance, hop->from, NULL))
            g_ptr_array_add (by_distance, hop->from);
        }
    }
  return ladle_schema_new ();
}
