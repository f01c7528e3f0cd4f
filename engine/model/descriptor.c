#include "model/descriptor.h"

#include "model/registry.h"

static const struct
{
  const char *id;
  const char *label;
} categories[LADLE_N_CATEGORIES] = {
  { "input", N_ ("Input") },
  { "output", N_ ("Output") },
  { "transform", N_ ("Transform") },
  { "flow", N_ ("Flow") },
  { "lookup", N_ ("Lookup") },
  { "joins", N_ ("Joins") },
  { "statistics", N_ ("Statistics") },
  { "scripting", N_ ("Scripting") },
  { "validation", N_ ("Validation") },
  { "warehouse", N_ ("Data Warehouse") },
  { "utility", N_ ("Utility") },
  { "job", N_ ("Job") },
  { "mapping", N_ ("Mapping") },
  { "general", N_ ("General") },
  { "conditions", N_ ("Conditions") },
  { "files", N_ ("Files") },
  { "services", N_ ("Mail and Transfer") },
};

const LadleDescriptor *
ladle_descriptor_find (LadleDocumentKind kind, const char *id)
{
  return ladle_registry_find (ladle_registry_get_default (), kind, id);
}

const LadleDescriptor *
ladle_descriptor_find_step (const char *id)
{
  return ladle_descriptor_find (LADLE_DOCUMENT_TRANSFORMATION, id);
}

const LadleDescriptor *
ladle_descriptor_find_entry (const char *id)
{
  return ladle_descriptor_find (LADLE_DOCUMENT_JOB, id);
}

const LadleDescriptor *const *
ladle_descriptor_list (LadleDocumentKind kind)
{
  return ladle_registry_list (ladle_registry_get_default (), kind);
}

const char *
ladle_category_get_label (LadleCategory category)
{
  return _ (categories[category].label);
}

const char *
ladle_category_get_id (LadleCategory category)
{
  return categories[category].id;
}
