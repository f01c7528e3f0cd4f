#include "kit/rows/constants.h"

const LadleOption ladle_constant_columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  { "nullif", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("Empty is null. Variables are not replaced here: use Get variables for them.") },
  LADLE_FORMAT_COLUMNS,
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"), LADLE_HELP_EMPTY_STRING,
    .flags = LADLE_OPTION_RARE },
  { 0 },
};

gboolean
ladle_settings_parse_constant (const LadleSettings *row, const char *text, LadleArena *arena,
                               LadleValue *value, GError **error)
{
  LadleField field = ladle_settings_get_field (row);

  if (field.type == LADLE_VALUE_NONE)
    field.type = LADLE_VALUE_STRING;
  if (!ladle_settings_get_boolean (row, "set_empty_string"))
    return ladle_value_parse (&field, text, arena, value, error);
  *value = field.type == LADLE_VALUE_STRING ? ladle_value_string ("") : LADLE_NULL;
  return TRUE;
}

void
ladle_constants_derive (const GPtrArray *rows, LadleSchema *fields)
{
  for (guint i = 0; i < rows->len; i++)
    {
      LadleField field = ladle_settings_get_field (rows->pdata[i]);

      if (field.name != NULL)
        ladle_schema_add (fields, field);
    }
}

static gboolean
parse_row (const LadleSettings *row, LadleArena *arena, LadleValue *value, GError **error)
{
  if (ladle_settings_get_value_type (row, "type") == LADLE_VALUE_NONE)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The field “%s” has no type"),
                       ladle_settings_get_string (row, "name"));
  return ladle_settings_parse_constant (row, ladle_settings_get_string (row, "nullif"), arena,
                                        value, error);
}

LadleValue *
ladle_constants_parse (const GPtrArray *rows, LadleArena *arena, GError **error)
{
  LadleValue *values = ladle_arena_alloc_aligned (arena, (rows->len + 1) * sizeof (LadleValue));

  for (guint i = 0, n_values = 0; i < rows->len; i++)
    if (ladle_settings_get_string (rows->pdata[i], "name") != NULL
        && !parse_row (rows->pdata[i], arena, &values[n_values++], error))
      return NULL;
  return values;
}

void
ladle_constants_check (const LadleSettings *settings, const char *key, LadleCheck *check)
{
  GPtrArray *rows = ladle_settings_get_rows (settings, key);
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (GError) error = NULL;
      LadleValue value;

      if (ladle_settings_get_string (rows->pdata[i], "name") != NULL
          && !parse_row (rows->pdata[i], arena, &value, &error))
        ladle_check_report (check, LADLE_PROBLEM_ERROR, key, (int) i, "%s", error->message);
    }
}
