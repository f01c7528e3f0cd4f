#include "formats/text/text-sink.h"
#include "kit/files/file-list.h"
#include "kit/files/file-name.h"
#include "kit/files/xml-fields.h"
#include "value/text.h"

enum
{
  ELEMENT,
  ATTRIBUTE,
};

static const LadleChoice content_types[] = {
  { "Element", N_ ("Element"), ELEMENT },
  { "Attribute", N_ ("Attribute"), ATTRIBUTE },
  { 0 },
};

static const LadleOption columns[] = {
  LADLE_XML_FIELD_COLUMNS,
  { "content_type", LADLE_OPTION_CHOICE, N_ ("Written as"), .choices = content_types,
    .flags = LADLE_OPTION_STRICT, .initial = "Element" },
  LADLE_KEPT ("nullif", NULL),
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("File")),
  LADLE_FILE_NAME_OPTIONS ("file", "xml", NULL),
  LADLE_FILE_DATE_MASK_OPTIONS,
  { "file/servlet_output", LADLE_OPTION_BOOLEAN, N_ ("Pass the output to a servlet"),
    .flags = LADLE_OPTION_UNSUPPORTED | LADLE_OPTION_HIDDEN },
  { "file/do_not_open_newfile_init", LADLE_OPTION_BOOLEAN,
    N_ ("Make no file if there are no rows") },
  { "file/add_to_result_filenames", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result") },
  { "file/zipped", LADLE_OPTION_BOOLEAN, N_ ("Pack it in a zip file") },
  { "file/splitevery", LADLE_OPTION_INTEGER, N_ ("Rows for each file"), N_ ("0 is no limit."),
    .initial = "0" },
  LADLE_PAGE (N_ ("Content")),
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), .initial = "UTF-8", .missing = "UTF-8" },
  { "name_space", LADLE_OPTION_TEXT, N_ ("Namespace") },
  { "xml_main_element", LADLE_OPTION_TEXT, N_ ("Root element"), .flags = LADLE_OPTION_REQUIRED,
    .initial = "Rows" },
  { "xml_repeat_element", LADLE_OPTION_TEXT, N_ ("Row element"), .flags = LADLE_OPTION_REQUIRED,
    .initial = "Row" },
  { "file/omit_null_values", LADLE_OPTION_BOOLEAN, N_ ("Leave out null values") },
  { LADLE_XML_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { 0 },
};

typedef struct
{
  LadleTextSink *sink;
  GArray *fields;
  gint64 n_rows;
  guint n_files;
  gboolean writes_null;
} State;

/* XML has its own default. */
static const char *
get_encoding (LadleStep *step)
{
  const char *encoding = ladle_settings_get_string (ladle_step_get_settings (step), "encoding");

  return encoding != NULL ? encoding : "UTF-8";
}

/* ".zip" takes the place of the @extension, which may be NULL. */
static LadleLocation *
locate_zip (const LadleLocation *file, const char *extension)
{
  gsize length = extension != NULL ? strlen (".") + strlen (extension) : 0;

  return ladle_location_dup_with_ending (file, length, ".zip");
}

static gboolean
open_file (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree char *number = ladle_settings_get_integer (settings, "file/splitevery", 0) > 0
                                ? g_strdup_printf ("_%05u", self->n_files + 1)
                                : g_strdup ("");
  g_autoptr (LadleLocation) file = ladle_step_locate_output (step, number, error);
  LadleTextSinkOptions how = { .encoding = get_encoding (step), .create_folder = TRUE };
  g_autoptr (LadleLocation) zip = NULL;
  GString *out;

  if (file == NULL)
    return FALSE;
  if (ladle_settings_get_boolean (settings, "file/zipped"))
    {
      zip = locate_zip (file, ladle_settings_get_string (settings, "file/extention"));
      how.compression = LADLE_COMPRESSION_ZIP;
      how.zip_entry = ladle_location_get_base_name (file);
    }
  if ((self->sink = ladle_text_sink_open (zip != NULL ? zip : file, &how, error)) == NULL)
    return FALSE;
  self->n_files++;
  ladle_step_offer_result_file (step, "file/add_to_result_filenames", zip != NULL ? zip : file);
  out = ladle_text_sink_get_buffer (self->sink);
  g_string_append_printf (out, "<?xml version='1.0' encoding='%s'?>\n<%s", get_encoding (step),
                          ladle_settings_get_string (settings, "xml_main_element"));
  if (ladle_settings_get_string (settings, "name_space") != NULL)
    {
      ladle_xml_append_text (
          g_string_append (out, " xmlns=\""),
          ladle_value_string (ladle_settings_get_string (settings, "name_space")), TRUE, NULL);
      g_string_append_c (out, '"');
    }
  g_string_append (out, ">\n");
  return TRUE;
}

static gboolean
close_file (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (self->sink == NULL)
    return TRUE;
  g_string_append_printf (
      ladle_text_sink_get_buffer (self->sink), "</%s>\n",
      ladle_settings_get_string (ladle_step_get_settings (step), "xml_main_element"));
  return ladle_text_sink_close (g_steal_pointer (&self->sink), error);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree char *quirk = ladle_variables_expand (
      ladle_step_get_variables (step), "${KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES}");

  self->writes_null = ladle_value_text_is_true (ladle_value_string (quirk));
  if (!ladle_xml_require_name (ladle_settings_get_string (settings, "xml_main_element"), error))
    return FALSE;
  if (!ladle_xml_require_name (ladle_settings_get_string (settings, "xml_repeat_element"), error))
    return FALSE;
  return (ladle_settings_get_boolean (settings, "file/do_not_open_newfile_init")
          || open_file (step, error));
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  return (((State *) ladle_step_get_state (step))->fields = ladle_step_list_xml_fields (
              step, TRUE, NULL, error))
         != NULL;
}

static void
append_attribute (GString *out, const char *name, LadleValue text, const char *encoding)
{
  if (ladle_value_is_null (text))
    return;
  g_string_append_c (out, ' ');
  g_string_append (out, name);
  g_string_append (out, "=\"");
  ladle_xml_append_text (out, text, TRUE, encoding);
  g_string_append_c (out, '"');
}

static void
append_element (GString *out, const char *name, LadleValue text, const char *encoding)
{
  g_string_append_c (out, '<');
  g_string_append (out, name);
  if (ladle_value_is_null (text))
    {
      g_string_append (out, "/>");
      return;
    }
  g_string_append_c (out, '>');
  ladle_xml_append_text (out, text, FALSE, encoding);
  g_string_append (out, "</");
  g_string_append (out, name);
  g_string_append_c (out, '>');
}

static gboolean
append_fields (LadleStep *step, LadleRow *row, gboolean attributes, GString *out, GError **error)
{
  State *self = ladle_step_get_state (step);
  const char *encoding = get_encoding (step);
  gboolean omits_null = ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                    "file/omit_null_values");

  for (guint i = 0; i < self->fields->len; i++)
    {
      const LadleXmlField *field = &g_array_index (self->fields, LadleXmlField, i);
      LadleValue text;

      if (attributes
          != (field->settings != NULL
              && ladle_settings_get_choice (field->settings, "content_type") == ATTRIBUTE))
        continue;
      if (!ladle_xml_field_read (field, row, &text, error))
        return FALSE;
      if (attributes && ladle_value_is_null (text) && self->writes_null
          && field->field.type == LADLE_VALUE_STRING)
        text = ladle_value_string ("null");
      if (attributes)
        {
          append_attribute (out, field->name, text, encoding);
          continue;
        }
      /* Kettle leaves the space even where it leaves out the element. */
      if (i > 0)
        g_string_append_c (out, ' ');
      if (!omits_null || field->settings == NULL || !ladle_text_is_empty (text))
        append_element (out, field->name, text, encoding);
    }
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gint64 split = ladle_settings_get_integer (ladle_step_get_settings (step), "file/splitevery", 0);
  const char *element = ladle_settings_get_string (ladle_step_get_settings (step),
                                                   "xml_repeat_element");
  GString *out;

  if ((split > 0 && self->n_rows > 0 && self->n_rows % split == 0 && !close_file (step, error))
      || (self->sink == NULL && !open_file (step, error)))
    return FALSE;
  out = ladle_text_sink_get_buffer (self->sink);
  g_string_append (g_string_append_c (out, '<'), element);
  if (!append_fields (step, row, TRUE, out, error)
      || !append_fields (step, row, FALSE, g_string_append_c (out, '>'), error))
    return FALSE;
  g_string_append (g_string_append (g_string_append (out, "</"), element), ">\n");
  self->n_rows++;
  ladle_step_count (step, LADLE_COUNTER_OUTPUT, 1);
  return ladle_text_sink_flush_if_full (self->sink, ladle_step_get_cancellable (step), error)
         && ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_xml_output = {
  .id = "XMLOutput",
  .name = N_ ("XML output"),
  .summary = N_ ("Writes each row as an element of an XML file."),
  .category = LADLE_CATEGORY_OUTPUT,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_HAS_EFFECTS,
  .options = options,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .finish = close_file,
  .clear = ladle_text_sink_abandon,
};
