#include "base/context.h"
#include "kit/rows/constants.h"

#define TABLE "fields/field"
#define DATA "data/line"

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  LADLE_FORMAT_COLUMNS,
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"), LADLE_HELP_EMPTY_STRING,
    .flags = LADLE_OPTION_RARE },
  { 0 },
};

static const LadleOption cell[] = { { ".", LADLE_OPTION_TEXT }, { 0 } };
static const LadleOption line[] = { { "item", LADLE_OPTION_TABLE, .columns = cell }, { 0 } };

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"), N_ ("Each is a column of the data."),
    .columns = columns },
  { DATA, LADLE_OPTION_GRID, N_ ("Data"),
    N_ ("Write each value in its field’s format. An empty cell is null."), .related = TABLE,
    .columns = line },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_constants_derive (ladle_settings_get_rows (context->settings, TABLE), fields);
  for (guint i = 0; i < fields->n_fields; i++)
    if (fields->fields[i].type == LADLE_VALUE_NONE)
      fields->fields[i].type = LADLE_VALUE_STRING;
}

static gboolean
parse_line (const LadleSettings *settings, guint index, LadleArena *arena, LadleValue *values,
            GError **error)
{
  GPtrArray *fields = ladle_settings_get_rows (settings, TABLE);
  GPtrArray *items = ladle_settings_get_rows (ladle_settings_get_row (settings, DATA, index),
                                              "item");

  for (guint i = 0; i < fields->len; i++)
    {
      const char *text = i < items->len ? ladle_settings_get_string (items->pdata[i], ".") : NULL;

      if (text != NULL ? text[strspn (text, " ")] == '\0'
                       : ladle_context_get ()->properties.empty_string_differs_from_null)
        text = "";
      if (ladle_settings_get_string (fields->pdata[i], "name") != NULL
          && !ladle_settings_parse_constant (fields->pdata[i], text, arena, values++, error))
        {
          g_prefix_error (error, _ ("Row %u: "), index + 1);
          return FALSE;
        }
    }
  return TRUE;
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autofree LadleValue *values = g_new (LadleValue,
                                         ladle_settings_get_n_rows (context->settings, TABLE) + 1);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, DATA) && error == NULL; i++)
    if (!parse_line (context->settings, i, arena, values, &error))
      ladle_check_report (problems, LADLE_PROBLEM_ERROR, DATA, (int) i, "%s", error->message);
}

static gboolean
run (LadleStep *step, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree LadleValue *values = g_new (LadleValue,
                                         ladle_settings_get_n_rows (settings, TABLE) + 1);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, DATA); i++)
    if (!parse_line (settings, i, ladle_step_get_arena (step), values, error)
        || !ladle_step_emit_values (step, values, error))
      return FALSE;
  return TRUE;
}

const LadleDescriptor ladle_step_data_grid = {
  .id = "DataGrid",
  .name = N_ ("Data grid"),
  .chinese_name = "自定义常量数据",
  .summary = N_ ("Makes rows from a table that you type in."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .run = run,
};
