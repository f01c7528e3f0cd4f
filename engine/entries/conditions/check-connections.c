#include "job/entry.h"
#include "kit/option-help.h"
#include "kit/suggestions.h"
#include "model/shared-connections.h"

#define TABLE "connections/connection"

/* Each value is in milliseconds. */
static const LadleChoice units[] = {
  { "millisecond", N_ ("Milliseconds"), 1, .is_fallback = TRUE },
  { "second", N_ ("Seconds"), 1000 },
  { "minute", N_ ("Minutes"), 60 * 1000 },
  { "hour", N_ ("Hours"), 60 * 60 * 1000 },
  { 0 },
};

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_CONNECTION, N_ ("Connection"), LADLE_HELP_CONNECTION,
    .flags = LADLE_OPTION_REQUIRED },
  { "waitfor", LADLE_OPTION_INTEGER, N_ ("Keep it open for"),
    N_ ("How long to wait before it is closed again."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "0" },
  { "waittime", LADLE_OPTION_CHOICE, N_ ("Unit"), N_ ("What that number counts."),
    .flags = LADLE_OPTION_RARE, .choices = units, .initial = "millisecond" },
  { 0 },
};

static gboolean
suggest_connections (const LadleFieldsContext *context, LadleSettings *settings,
                     const LadleOption *table, GError **error)
{
  g_autoptr (GPtrArray)
      shared = ladle_shared_connections_load (context->graph, context->variables, error);

  if (shared == NULL)
    return FALSE;
  for (guint i = 0; i < context->graph->connections->len; i++)
    ladle_settings_add_unlisted (
        settings, table, "name",
        ladle_element_get_text (context->graph->connections->pdata[i], "name"));
  for (guint i = 0; i < shared->len; i++)
    ladle_settings_add_unlisted (settings, table, "name",
                                 ladle_element_get_text (shared->pdata[i], "name"));
  return TRUE;
}

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Connections"),
    N_ ("The entry succeeds only if all of them can be opened."), .columns = columns,
    .suggest = suggest_connections },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (entry->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (entry->settings, TABLE, i);
      g_autoptr (GError) failure = NULL;
      g_autoptr (LadleDatabase)
          database = ladle_entry_connect (entry, ladle_settings_get_string (row, "name"), &failure);

      if (database == NULL)
        ladle_entry_count_error (entry, failure);
      else if (!ladle_entry_sleep (entry,
                                   (double) ladle_settings_get_integer (row, "waitfor", 0)
                                       * ladle_settings_get_choice (row, "waittime") / 1000,
                                   error))
        return FALSE;
    }
  return ladle_entry_decide (entry, entry->result->n_errors == 0);
}

const LadleDescriptor ladle_entry_check_connections = {
  .id = "CHECK_DB_CONNECTIONS",
  .name = N_ ("Check DB connections"),
  .chinese_name = "Check DB connections",
  .summary = N_ ("Tests whether connections can be opened."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
