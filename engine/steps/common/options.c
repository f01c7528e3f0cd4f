#include "steps/common/options.h"

const LadleChoice ladle_true_false[] = { { "true", .old_code = "Y" }, { "false" }, { 0 } };
const LadleChoice ladle_yes_no[] = { { "yes", .old_code = "Y" }, { "no" }, { 0 } };

const LadleOption ladle_constant_columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name") },
  { "nullif", LADLE_OPTION_TEXT, N_ ("Value") },
  LADLE_FORMAT_COLUMNS,
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Empty text") },
  { 0 },
};

void
ladle_schema_add_named (LadleSchema *fields, const LadleSettings *settings, const char *key,
                        LadleValueType type, int length)
{
  const char *name = ladle_settings_get_string (settings, key);
  LadleField field = ladle_field_make (name, type);

  field.length = length;
  if (type == LADLE_VALUE_INTEGER)
    field.precision = 0;
  if (name != NULL)
    ladle_schema_add (fields, field);
}

GArray *
ladle_settings_find_fields (const LadleSettings *settings, const char *table, const char *column,
                            const LadleSchema *fields, GError **error)
{
  GPtrArray *rows = ladle_settings_get_rows (settings, table);
  g_autoptr (GArray) indexes = g_array_new (TRUE, TRUE, sizeof (guint));

  g_array_set_size (indexes, rows->len);
  for (guint i = 0; i < rows->len; i++)
    if (!ladle_schema_require (fields, ladle_settings_get_string (rows->pdata[i], column),
                               &g_array_index (indexes, guint, i), error))
      return NULL;
  return g_steal_pointer (&indexes);
}

gboolean
ladle_settings_require_integer (const LadleSettings *settings, const char *key, gint64 *integer,
                                GError **error)
{
  const char *given = ladle_settings_get_string (settings, key);
  g_autofree char *text = g_strdup (given != NULL ? given : "");

  return g_ascii_string_to_signed (g_strstrip (text), 10, G_MININT64, G_MAXINT64, integer, NULL)
         || ladle_fail (
             error, LADLE_ERROR_SETTINGS, _ ("“%s” must be a whole number, and not “%s”"),
             _ (ladle_options_find (ladle_settings_get_options (settings), key)->label), text);
}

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

void
ladle_schema_add_listed (LadleSchema *fields, const LadleSettings *settings, const char *table,
                         const char *column, const LadleSchema *source)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, table); i++)
    {
      const char *name = ladle_settings_get_string (ladle_settings_get_row (settings, table, i),
                                                    column);
      int index = ladle_schema_find (source, name);

      ladle_schema_add (fields, index >= 0 ? source->fields[index]
                                           : ladle_field_make (name, LADLE_VALUE_STRING));
    }
}
