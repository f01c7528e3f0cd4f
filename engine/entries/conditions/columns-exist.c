#include "kit/databases/entry-tables.h"
#include "kit/databases/session.h"
#include "kit/suggestions.h"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_DB_COLUMN, N_ ("Column"), .flags = LADLE_OPTION_VARIABLES }, { 0 }
};

static gboolean
suggest_columns (const LadleFieldsContext *context, LadleSettings *settings,
                 const LadleOption *table, GError **error)
{
  g_autoptr (LadleSchema) found = NULL;

  if (!ladle_settings_require (context->settings, error))
    return FALSE;
  /* The context has the reason for a failure. */
  found = ladle_fields_context_describe_table (context);
  for (guint i = 0; found != NULL && i < found->n_fields; i++)
    ladle_settings_add_unlisted (settings, table, "name", found->fields[i].name);
  return TRUE;
}

static const LadleOption options[] = {
  LADLE_ENTRY_TABLE_OPTIONS (NULL),
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Columns"), .columns = columns,
    .suggest = suggest_columns },
  { 0 },
};

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const char *const keys[] = { "name", NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (entry, keys);
  g_autoptr (LadleDatabase)
      database = ladle_settings_require (entry->settings, error) ? ladle_entry_connect (
                     entry, ladle_settings_get_string (entry->settings, "connection"), error)
                                                                 : NULL;
  guint n_found = 0;

  if (database == NULL)
    return FALSE;
  for (guint i = 0; i < tasks->len; i++)
    {
      const char *column = *(GStrv) tasks->pdata[i];

      if (!ladle_entry_probe_table (entry, database, column, error))
        return FALSE;
      if (entry->result->succeeded)
        n_found++;
      else
        ladle_entry_decline (entry, _ ("There is no column “%s” in “%s”"), column,
                             ladle_settings_get_string (entry->settings, "tablename"));
    }
  entry->result->lines[LADLE_LINES_WRITTEN] = n_found;
  entry->result->n_errors = n_found < tasks->len;
  return ladle_entry_decide (entry, n_found == tasks->len);
}

const LadleDescriptor ladle_entry_columns_exist = {
  .id = "COLUMNS_EXIST",
  .name = N_ ("Columns exist in a table"),
  .chinese_name = "检查列是否存在",
  .summary = N_ ("Tests whether a table has all of some columns."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};
