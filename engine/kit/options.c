#include "kit/options.h"
#include "kit/cells.h"
#include "kit/files/file-options.h"

const LadleChoice ladle_true_false[] = {
  { "true", .value = TRUE, .old_code = "Y" },
  { "false", .value = FALSE },
  { 0 },
};
const LadleChoice ladle_yes_no[] = {
  { "yes", .value = TRUE, .old_code = "Y" },
  { "no", .value = FALSE },
  { 0 },
};
const LadleChoice ladle_y_n[] = {
  { "Y", .value = TRUE, .old_code = "true" },
  { "N", .value = FALSE },
  { 0 },
};

const LadleOption ladle_field_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD },
  { 0 },
};
const LadleOption ladle_sorted_key_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_SORTED_KEY,
    .flags = LADLE_OPTION_SORTED_KEY },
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
    if (!ladle_settings_require_cell (settings, table, i, column, error)
        || !ladle_schema_require (fields, ladle_settings_get_string (rows->pdata[i], column),
                                  &g_array_index (indexes, guint, i), error))
      return NULL;
  return g_steal_pointer (&indexes);
}

GArray *
ladle_step_find_fields_or_all (LadleStep *step, const char *table, const char *column,
                               GError **error)
{
  GArray *indexes = ladle_step_keep (
      step,
      ladle_settings_find_fields (ladle_step_get_settings (step), table, column,
                                  ladle_step_get_input_fields (step), error),
      g_array_unref);

  if (indexes != NULL && indexes->len == 0)
    for (guint i = 0; i < ladle_step_get_input_fields (step)->n_fields; i++)
      g_array_append_val (indexes, i);
  return indexes;
}

gboolean
ladle_step_find_string_field (LadleStep *step, const LadleSettings *settings, const char *key,
                              guint *index, GError **error)
{
  return ladle_schema_require (ladle_step_get_input_fields (step),
                               ladle_settings_get_string (settings, key), index, error)
         && (ladle_step_get_input_fields (step)->fields[*index].type == LADLE_VALUE_STRING
             || ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The field “%s” must be a String"),
                            ladle_settings_get_string (settings, key)));
}

LadleField *
ladle_schema_add_renamed (LadleSchema *fields, const LadleSchema *source, const char *name,
                          const char *new_name)
{
  int index = source != NULL ? ladle_schema_find (source, name) : -1;
  LadleField field = index >= 0 ? source->fields[index]
                                : ladle_field_make (name, LADLE_VALUE_STRING);

  field.name = g_intern_string (new_name != NULL ? new_name : name);
  field.origin = NULL;
  return ladle_schema_add (fields, field);
}

gboolean
ladle_settings_lists (const LadleSettings *settings, const char *table, const char *column,
                      const char *name)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table);

  for (guint i = 0; i < rows->len; i++)
    if (ladle_names_equal (ladle_settings_get_string (rows->pdata[i], column), name))
      return TRUE;
  return FALSE;
}

gboolean
ladle_settings_require (const LadleSettings *settings, GError **error)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    if ((option->flags & LADLE_OPTION_REQUIRED) && ladle_settings_applies (settings, option)
        && (ladle_option_has_rows (option)
                ? ladle_settings_get_n_rows (settings, option->path) == 0
                : ladle_settings_get_string (settings, option->path) == NULL))
      return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not set"), _ (option->label));
  return TRUE;
}

gboolean
ladle_schema_require_distinct (const LadleSchema *fields, const GArray *indexes, GError **error)
{
  g_autofree gboolean *seen = g_new0 (gboolean, fields->n_fields + 1);

  for (guint i = 0; i < indexes->len; i++)
    if (seen[g_array_index (indexes, guint, i)]++)
      return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The field “%s” is listed twice"),
                         fields->fields[g_array_index (indexes, guint, i)].name);
  return TRUE;
}

gboolean
ladle_fields_require_one_type (const LadleField *first, const LadleField *second, GError **error)
{
  return first->type == second->type
         || ladle_fail (error, LADLE_ERROR_SETTINGS,
                        _ ("The field “%s” has the type %s, but “%s” has the type %s"), first->name,
                        ladle_value_type_to_name (first->type), second->name,
                        ladle_value_type_to_name (second->type));
}

LadleSpool *
ladle_step_make_spool (LadleStep *step, const LadleSchema *fields)
{
  g_autofree char *folder = ladle_settings_dup_spill_folder (ladle_step_get_settings (step),
                                                             "directory");

  return ladle_step_keep (step, ladle_spool_new (fields, G_MAXSIZE, folder), ladle_spool_free);
}

static void
free_buffer (GString *buffer)
{
  g_string_free (buffer, TRUE);
}

GString *
ladle_step_new_buffer (LadleStep *step)
{
  return ladle_step_keep (step, g_string_new (NULL), free_buffer);
}

double
ladle_settings_get_number (const LadleSettings *settings, const char *key, double fallback)
{
  const char *text = ladle_settings_get_string (settings, key);
  char *end = NULL;
  double number = text != NULL ? g_ascii_strtod (text, &end) : fallback;

  return end != NULL && end != text && end[strspn (end, " ")] == '\0' ? number : fallback;
}

gboolean
ladle_settings_require_integer (const LadleSettings *settings, const char *key, gint64 *integer,
                                GError **error)
{
  const char *given = ladle_settings_get_string (settings, key);
  g_autofree char *text = g_strdup (given != NULL ? given : "");

  return g_ascii_string_to_signed (g_strstrip (text), 10, G_MININT64, G_MAXINT64, integer, NULL)
         || ladle_fail (error, LADLE_ERROR_SETTINGS,
                        _ ("“%s” must be a whole number, and not “%s”"),
                        _ (ladle_settings_get_option (settings, key)->label), text);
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

const LadleOption ladle_plain_field_columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"), N_ ("The type that the field has when it arrives."),
    .initial = "String" },
  LADLE_SIZE_COLUMNS ("length", "precision"),
  { 0 },
};

void
ladle_schema_add_described (LadleSchema *fields, const LadleSettings *settings, const char *table)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, table); i++)
    if (ladle_settings_get_string (ladle_settings_get_row (settings, table, i), "name") != NULL)
      ladle_schema_add (fields,
                        ladle_settings_get_field (ladle_settings_get_row (settings, table, i)));
}

gboolean
ladle_step_require_settings (LadleStep *step, GError **error)
{
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

gboolean
ladle_step_require_result_field (LadleStep *step, GError **error)
{
  if (ladle_settings_get_string (ladle_step_get_settings (step), "resultfieldname") != NULL)
    return TRUE;
  return ladle_step_require_settings (step, error);
}
