#include "ui/model/run-options.h"
#include "kit/calls/own-log.h"
#include "ui/model/preferences.h"

#define PREFERENCE "run-values"
#define PARAMETERS "parameters/parameter"
#define VARIABLES "variables/variable"
#define MOST_FILES 100

static const LadleOption parameter_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Parameter") },
  { "value", LADLE_OPTION_TEXT, N_ ("Value") },
  { "default", LADLE_OPTION_TEXT, N_ ("Default value") },
  { "description", LADLE_OPTION_TEXT, N_ ("Description") },
  { 0 },
};

static const LadleOption variable_columns[] = { { "name", LADLE_OPTION_TEXT, N_ ("Variable") },
                                                { "value", LADLE_OPTION_TEXT, N_ ("Value") },
                                                { 0 } };

const LadleOption ladle_run_options[] = {
  { PARAMETERS, LADLE_OPTION_TABLE, N_ ("Parameters"), .columns = parameter_columns },
  { VARIABLES, LADLE_OPTION_TABLE, N_ ("Variables"), .columns = variable_columns },
  { "level", LADLE_OPTION_CHOICE, N_ ("Log level"), .initial = "Basic", .missing = "Basic",
    .choices = ladle_log_level_choices },
  { 0 },
};

LadleSettings *
ladle_run_options_load (GFile *file)
{
  g_autoptr (LadleElement) element = NULL;

  if (file != NULL)
    {
      g_autoptr (GVariant) files = g_settings_get_value (ladle_get_preferences (), PREFERENCE);
      g_autofree char *uri = g_file_get_uri (file);
      const char *xml;

      if (g_variant_lookup (files, uri, "&s", &xml))
        element = ladle_element_parse (xml, NULL);
    }
  return ladle_settings_new (ladle_run_options, element, NULL);
}

LadleElement *
ladle_run_options_to_element (const LadleSettings *options)
{
  g_return_val_if_fail (options != NULL, NULL);

  g_autoptr (LadleElement) blank = ladle_element_new ("run", NULL);

  return ladle_settings_store (options, blank);
}

static void
forget_secret (LadleSettings *row, const LadleOption *option, gpointer user_data)
{
  if (g_str_equal (option->path, "name") || g_str_equal (option->path, "level"))
    return;
  if (ladle_variable_is_secret (ladle_settings_get_string (row, "name")))
    ladle_settings_set_string (row, option->path, NULL);
}

static char *
dup_xml_without_secrets (const LadleSettings *options)
{
  g_autoptr (LadleSettings) copy = ladle_settings_copy (options);
  g_autoptr (LadleElement) element = NULL;

  ladle_settings_foreach (copy, forget_secret, NULL);
  element = ladle_run_options_to_element (copy);
  return ladle_element_to_string (element);
}

void
ladle_run_options_store (GFile *file, const LadleSettings *options)
{
  g_return_if_fail (G_IS_FILE (file));
  g_return_if_fail (options != NULL);

  g_autoptr (GVariant) files = g_settings_get_value (ladle_get_preferences (), PREFERENCE);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *xml = dup_xml_without_secrets (options);
  GVariantBuilder kept;

  g_variant_builder_init (&kept, G_VARIANT_TYPE ("a{ss}"));
  g_variant_builder_add (&kept, "{ss}", uri, xml);
  for (guint i = 0; i < MIN (g_variant_n_children (files), MOST_FILES); i++)
    {
      const char *other;
      const char *values;

      g_variant_get_child (files, i, "{&s&s}", &other, &values);
      if (strcmp (other, uri) != 0)
        g_variant_builder_add (&kept, "{ss}", other, values);
    }
  g_settings_set_value (ladle_get_preferences (), PREFERENCE, g_variant_builder_end (&kept));
}

/* The names and values of the rows of @table that have both. They are borrowed. */
static GHashTable *
collect (const LadleSettings *options, const char *table)
{
  GHashTable *values = g_hash_table_new (g_str_hash, g_str_equal);
  const GPtrArray *rows = ladle_settings_get_rows (options, table);

  for (guint i = 0; i < rows->len; i++)
    {
      const char *name = ladle_settings_get_string (rows->pdata[i], "name");
      const char *value = ladle_settings_get_string (rows->pdata[i], "value");

      if (name != NULL && value != NULL)
        g_hash_table_insert (values, (gpointer) name, (gpointer) value);
    }
  return values;
}

LadleSettings *
ladle_run_options_fit (const LadleSettings *options, LadleDocument *document)
{
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (document != NULL, NULL);

  g_autoptr (GPtrArray) declared = ladle_document_list_parameters (document);
  g_autoptr (GHashTable) values = collect (options, PARAMETERS);
  LadleSettings *fitted = ladle_settings_new (ladle_run_options, NULL, NULL);

  ladle_settings_assign (fitted, options, VARIABLES);
  ladle_settings_assign (fitted, options, "level");
  for (guint i = 0; i < declared->len; i++)
    {
      const LadleElement *parameter = declared->pdata[i];
      const char *name = ladle_element_get_text (parameter, "name");
      const char *value = name != NULL ? g_hash_table_lookup (values, name) : NULL;
      LadleSettings *row = ladle_settings_insert_row (fitted, PARAMETERS, -1);

      ladle_settings_set_string (row, "name", name);
      ladle_settings_set_string (row, "value", value);
      ladle_settings_set_string (row, "default",
                                 ladle_element_get_text (parameter, "default_value"));
      ladle_settings_set_string (row, "description",
                                 ladle_element_get_text (parameter, "description"));
    }
  return fitted;
}

void
ladle_run_options_set_variable (LadleSettings *options, const char *name, const char *value)
{
  g_return_if_fail (options != NULL);

  const GPtrArray *rows = ladle_settings_get_rows (options, VARIABLES);
  LadleSettings *row = NULL;

  for (guint i = 0; i < rows->len; i++)
    if (g_strcmp0 (ladle_settings_get_string (rows->pdata[i], "name"), name) == 0)
      row = rows->pdata[i];
  if (row == NULL)
    row = ladle_settings_insert_row (options, VARIABLES, -1);
  ladle_settings_set_string (row, "name", name);
  ladle_settings_set_string (row, "value", value);
}

LadleLogLevel
ladle_run_options_get_level (const LadleSettings *options)
{
  g_return_val_if_fail (options != NULL, LADLE_LOG_BASIC);

  return ladle_log_level_from_name (ladle_settings_get_string (options, "level"));
}

static void
set_variable (gpointer name, gpointer value, gpointer variables)
{
  ladle_variables_set (variables, name, value);
}

LadleVariables *
ladle_run_options_make_variables (const LadleSettings *options, LadleVariables *environment,
                                  LadleDocument *document)
{
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (environment != NULL, NULL);
  g_return_val_if_fail (document != NULL, NULL);

  g_autoptr (GHashTable) parameters = collect (options, PARAMETERS);
  g_autoptr (GHashTable) variables = collect (options, VARIABLES);
  g_autoptr (LadleVariables) outer = ladle_variables_copy (environment);

  g_hash_table_foreach (variables, set_variable, outer);
  return ladle_variables_new_for_document (outer, document, parameters);
}
