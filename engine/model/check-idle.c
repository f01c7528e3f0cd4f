/* Warnings of steps and entries that run without a fault, but can do nothing. */

#include "model/check-private.h"

/* Their one table says all that they do. */
static const char *const led_by_table[] = {
  "Calculator",    "Constant",         "CsvInput",
  "FieldSplitter", "Formula",          "GetVariable",
  "JsonInput",     "Normaliser",       "NullIf",
  "RandomValue",   "ReplaceString",    "SetValueConstant",
  "SetValueField", "SetVariable",      "SortRows",
  "StringCut",     "StringOperations", "SystemInfo",
  "ValueMapper",   "getXMLData",       NULL,
};

static gboolean
lists_files (const LadleOption *table)
{
  return strcmp (table->path, "file") == 0;
}

static gboolean
is_empty (const LadleSettings *settings, const LadleOption *table)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table->path);

  if (rows->len == 1 && lists_files (table))
    return ladle_settings_get_raw (rows->pdata[0], table->columns->path) == NULL;
  return rows->len == 0;
}

static void
check_tables (LadleCheck *self, const LadleSettings *settings)
{
  const LadleDescriptor *descriptor = self->node->descriptor;

  for (const LadleOption *table = descriptor->options; table->kind != LADLE_OPTION_END; table++)
    {
      if (table->kind != LADLE_OPTION_TABLE || (table->flags & LADLE_OPTION_REQUIRED)
          || !ladle_settings_applies (settings, table) || !is_empty (settings, table))
        continue;
      if (lists_files (table) || g_strv_contains (led_by_table, descriptor->id))
        ladle_check_report (self, LADLE_PROBLEM_WARNING, table->path, -1,
                            _ ("The table “%s” is empty"), _ (table->label));
    }
}

/* A hop that is turned off was meant so, and of a loose chain only the first entry is named. */
static void
check_entry (LadleCheck *self)
{
  if (ladle_check_get_reach (self) == LADLE_REACH_NEVER && self->node->hops_in->len == 0
      && ladle_element_get_boolean (self->node->element, "draw", TRUE))
    ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1, "%s",
                        _ ("No hop leads to this entry, so it never runs"));
}

void
ladle_check_idleness (LadleCheck *self, const LadleFieldsContext *context)
{
  if (ladle_graph_is_job (self->graph))
    check_entry (self);
  else
    check_tables (self, context->settings);
}
