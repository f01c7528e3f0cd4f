#include "formats/xml/stylesheet.h"
#include "kit/files/file-list.h"

#define PARAMETERS "parameters/parameter"
#define PROPERTIES "outputproperties/outputproperty"

static const LadleOption parameter_columns[] = {
  { "field", LADLE_OPTION_FIELD, N_ ("Field"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "name", LADLE_OPTION_TEXT, N_ ("Name"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { 0 },
};

static const LadleOption property_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Name"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "value", LADLE_OPTION_TEXT, N_ ("Value"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  { "fieldname", LADLE_OPTION_FIELD, N_ ("Field with the document"),
    .flags = LADLE_OPTION_REQUIRED },
  { "resultfieldname", LADLE_OPTION_NEW_FIELD, N_ ("Result field"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .initial = "result" },
  { "xslfilefielduse", LADLE_OPTION_BOOLEAN, N_ ("Take the stylesheet from a field") },
  { "xslfilename", LADLE_OPTION_FILE, N_ ("Stylesheet"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "!xslfilefielduse" },
  { "xslfilefield", LADLE_OPTION_FIELD, N_ ("Field with the stylesheet"),
    .flags = LADLE_OPTION_REQUIRED, .when = "xslfilefielduse" },
  { "xslfieldisafile", LADLE_OPTION_BOOLEAN, N_ ("It names a file"), .initial = "Y", .missing = "Y",
    .when = "xslfilefielduse" },
  LADLE_KEPT ("xslfactory", "JAXP"),
  { PARAMETERS, LADLE_OPTION_TABLE, NC_ ("stylesheet", "Parameters"), .columns = parameter_columns,
    .suggest = ladle_suggest_input_fields },
  { PROPERTIES, LADLE_OPTION_TABLE, N_ ("Output properties"), .columns = property_columns },
  { 0 },
};

typedef struct
{
  char *origin;
  LadleStylesheet *stylesheet;
} State;

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, "resultfieldname", LADLE_VALUE_STRING, -1);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->origin, g_free);
  g_clear_pointer (&self->stylesheet, ladle_stylesheet_free);
}

static gboolean
load (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (GPtrArray) output = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  gboolean is_file = !ladle_settings_get_boolean (settings, "xslfilefielduse")
                     || ladle_settings_get_boolean (settings, "xslfieldisafile");
  const char *origin = ladle_settings_get_string (settings, "xslfilename");
  g_autoptr (LadleLocation) file = NULL;

  if (ladle_settings_get_boolean (settings, "xslfilefielduse")
      && !ladle_step_read_text (step, row, "xslfilefield", &origin, error))
    return FALSE;
  if (self->stylesheet != NULL && g_strcmp0 (origin, self->origin) == 0)
    return TRUE;
  clear (self);
  self->origin = g_strdup (origin);
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, PROPERTIES); i++)
    {
      g_ptr_array_add (output, (gpointer) ladle_settings_get_string (
                                   ladle_settings_get_row (settings, PROPERTIES, i), "name"));
      g_ptr_array_add (output, (gpointer) ladle_settings_get_string (
                                   ladle_settings_get_row (settings, PROPERTIES, i), "value"));
    }
  if (is_file && (file = ladle_location_new (origin, error)) == NULL)
    return FALSE;
  if ((self->stylesheet = ladle_stylesheet_new (
           &(LadleXmlSource){ .file = file, .text = ladle_value_string (origin) },
           (const char *const *) output->pdata, error))
          == NULL
      && is_file)
    g_prefix_error (error, "“%s”: ", ladle_location_get_name (file));
  return self->stylesheet != NULL;
}

static gboolean
transform (LadleStep *step, LadleRow *row, LadleValue *result, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree const char **parameters = g_new0 (
      const char *, 2 * ladle_settings_get_n_rows (settings, PARAMETERS) + 1);
  g_autoptr (xmlDoc) document = NULL;
  const char *text;
  guint field;

  for (gsize i = 0; i < ladle_settings_get_n_rows (settings, PARAMETERS); i++)
    {
      if (!ladle_schema_require (
              ladle_step_get_input_fields (step),
              ladle_settings_get_string (ladle_settings_get_row (settings, PARAMETERS, i), "field"),
              &field, error)
          || !ladle_row_get_string (row, field, &text, error))
        return FALSE;
      parameters[2 * i] = ladle_settings_get_string (
          ladle_settings_get_row (settings, PARAMETERS, i), "name");
      parameters[2 * i + 1] = text != NULL ? text : "";
    }
  return load (step, row, error) && ladle_step_read_text (step, row, "fieldname", &text, error)
         && (document = ladle_xml_load (&(LadleXmlSource){ .text = ladle_value_string (text) },
                                        NULL, error))
                != NULL
         && ladle_stylesheet_apply (((State *) ladle_step_get_state (step))->stylesheet, document,
                                    parameters, ladle_row_get_scratch (row), result, error);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  LadleValue result;

  if (!transform (step, row, &result, error))
    return ladle_error_blame_row (error);
  ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields, result);
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_xslt = {
  .id = "XSLT",
  .name = N_ ("XSL transformation"),
  .summary = N_ ("Applies an XSLT 1.0 stylesheet to the XML in each row."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = ladle_step_require_settings,
  .process_row = process_row,
  .clear = clear,
  .error_code = "XSLT01",
};
