#include "formats/xml/xml.h"
#include "kit/files/file-list.h"
#include "value/text.h"

/* clang-format off */
#define COLUMNS(C) \
  C (FILE_NAME, "includeFilenameField", "filenameField", "xml_filename", "N", N_ ("File"), 256) \
  C (NUMBER, "includeRowNumberField", "rowNumberField", "xml_row_number", "N", N_ ("Row number"), 0) \
  C (CODE, "includeDataTypeNumericField", "dataTypeNumericField", "xml_data_type_numeric", "N", \
     N_ ("Code of the event"), 0) \
  C (EVENT, "includeDataTypeDescriptionField", "dataTypeDescriptionField", \
     "xml_data_type_description", "Y", N_ ("Event"), 25) \
  C (LINE, "includeXmlLocationLineField", "xmlLocationLineField", "xml_location_line", "N", \
     NC_ ("in a file", "Line"), 0) \
  C (COLUMN, "includeXmlLocationColumnField", "xmlLocationColumnField", "xml_location_column", "N", \
     N_ ("Column"), 0) \
  C (ID, "includeXmlElementIDField", "xmlElementIDField", "xml_element_id", "Y", \
     N_ ("Element’s number"), 0) \
  C (PARENT_ID, "includeXmlParentElementIDField", "xmlParentElementIDField", \
     "xml_parent_element_id", "Y", N_ ("Parent’s number"), 0) \
  C (LEVEL, "includeXmlElementLevelField", "xmlElementLevelField", "xml_element_level", "Y", \
     N_ ("Level"), 0) \
  C (PATH, "includeXmlPathField", "xmlPathField", "xml_path", "Y", N_ ("Path"), 1024) \
  C (PARENT_PATH, "includeXmlParentPathField", "xmlParentPathField", "xml_parent_path", "Y", \
     N_ ("Parent’s path"), 1024) \
  C (NAME, "includeXmlDataNameField", "xmlDataNameField", "xml_data_name", "Y", N_ ("Name"), -1) \
  C (VALUE, "includeXmlDataValueField", "xmlDataValueField", "xml_data_value", "Y", N_ ("Value"), -1)

#define AS_INDEX(index, ...) index,
#define AS_COLUMN(index, on, key, name, is_on, text, length) { on, key, name, length },
/* Kettle saves a name for each, but gives most of the fields a fixed one. */
#define AS_OPTIONS(index, on, key, name, is_on, text, length) \
  { on, LADLE_OPTION_BOOLEAN, (text), .initial = (is_on) }, \
  { key, (index) < ID ? LADLE_OPTION_NEW_FIELD : LADLE_OPTION_TEXT, N_ ("Field"), \
    .flags = LADLE_OPTION_VARIABLES | ((index) < ID ? 0 : LADLE_OPTION_HIDDEN), \
    .initial = (name), .missing = (name), .when = (on) },

enum { COLUMNS (AS_INDEX) N_COLUMNS };

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Source")),
  { "sourceFromInput", LADLE_OPTION_BOOLEAN, N_ ("Take the documents from the input") },
  { "sourceFieldName", LADLE_OPTION_FIELD, N_ ("Field with the document"), .flags = LADLE_OPTION_REQUIRED,
    .when = "sourceFromInput" },
  { "filename", LADLE_OPTION_FILE, N_ ("File"), N_ ("With an input, it may name a field that does."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "!sourceFromInput" },
  { "addResultFile", LADLE_OPTION_BOOLEAN, N_ ("Add the file to the result") },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"), N_ ("For a file that does not state its own."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "UTF-8" },
  { "nrRowsToSkip", LADLE_OPTION_INTEGER, N_ ("Rows to skip"), .flags = LADLE_OPTION_VARIABLES, .initial = "0" },
  { "rowLimit", LADLE_OPTION_INTEGER, N_ ("Limit"), .flags = LADLE_OPTION_VARIABLES, .initial = "0" },
  { "defaultStringLen", LADLE_OPTION_INTEGER, N_ ("Length of names and values"), .flags = LADLE_OPTION_VARIABLES,
    .initial = "1024" },
  { "enableNamespaces", LADLE_OPTION_BOOLEAN, N_ ("Keep prefixes and namespaces") },
  { "enableTrim", LADLE_OPTION_BOOLEAN, N_ ("Trim texts"), .initial = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  COLUMNS (AS_OPTIONS)
  { 0 },
};

/* The length of an Integer is 0. */
static const struct { const char *on; const char *key; const char *name; int length; } columns[] = { COLUMNS (AS_COLUMN) };
/* clang-format on */

/* Numbered as in Java. */
typedef enum
{
  START_ELEMENT = 1,
  END_ELEMENT = 2,
  CHARACTERS = 4,
  START_DOCUMENT = 7,
  END_DOCUMENT = 8,
  ATTRIBUTE = 10,
  NAMESPACE = 13,
} Event;

static const char *const events[] = {
  [START_ELEMENT] = "START_ELEMENT", [END_ELEMENT] = "END_ELEMENT",
  [CHARACTERS] = "CHARACTERS",       [START_DOCUMENT] = "START_DOCUMENT",
  [END_DOCUMENT] = "END_DOCUMENT",   [ATTRIBUTE] = "ATTRIBUTE",
  [NAMESPACE] = "NAMESPACE"
};

typedef struct
{
  LadleStep *step;
  LadleXmlSource source;
  LadleValue file_name; /* null for a text */
  gboolean is_on[N_COLUMNS];
  gboolean has_namespaces;
  gboolean trims;
  gint64 number;
  gint64 n_skipped;
  gint64 last;
  gint64 n_elements;
  guint level;
  struct
  {
    gint64 id;
    gsize path_length;
  } open[LADLE_MAX_XML_DEPTH + 1];
  GString *path;
  GString *name;
  LadleValue *values;
} State;

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    if (ladle_settings_get_boolean (context->settings, columns[i].on))
      {
        LadleField *field = ladle_schema_add (
            fields,
            ladle_field_make (i < ID ? ladle_settings_get_string (context->settings, columns[i].key)
                                     : columns[i].name,
                              columns[i].length == 0 ? LADLE_VALUE_INTEGER : LADLE_VALUE_STRING));

        if (columns[i].length > 0)
          field->length = columns[i].length;
        else if (columns[i].length == 0)
          field->length = LADLE_INTEGER_LENGTH;
        else
          field->length = (int) ladle_settings_get_integer (context->settings, "defaultStringLen",
                                                            1024);
      }
}

static LadleValue
get_path (const State *self, guint level)
{
  return level > 0 ? ladle_value_text (self->path->str, self->open[level].path_length) : LADLE_NULL;
}

/* At the limit it fails like a stop. */
static gboolean
emit (State *self, Event event, LadleValue name, LadleValue value, GError **error)
{
  guint level = self->level;
  const LadleValue all[] = { self->file_name,
                             ladle_value_integer (self->number + 1),
                             ladle_value_integer (event),
                             ladle_value_string (events[event]),
                             ladle_value_integer (self->source.line),
                             ladle_value_integer (self->source.column),
                             ladle_value_integer (self->open[level].id),
                             level > 0 ? ladle_value_integer (self->open[level - 1].id)
                                       : LADLE_NULL,
                             ladle_value_integer (level),
                             get_path (self, level),
                             get_path (self, MAX (level, 1) - 1),
                             name,
                             value };

  for (guint i = 0, field = ladle_step_get_input_fields (self->step)->n_fields; i < N_COLUMNS; i++)
    if (self->is_on[i])
      self->values[field++] = all[i];
  if (++self->number > self->n_skipped && !ladle_step_emit_values (self->step, self->values, error))
    return FALSE;
  return self->number != self->last || ladle_fail (error, LADLE_ERROR_LIMIT, " ");
}

static LadleValue
qualify (State *self, const char *prefix, const char *name)
{
  if (!self->has_namespaces || prefix == NULL)
    return ladle_value_string (name);
  g_string_printf (self->name, "%s:%s", prefix, name);
  return ladle_value_string (self->name->str);
}

static LadleValue
get_element_name (const State *self)
{
  return ladle_value_string (self->path->str + self->open[self->level - 1].path_length + 1);
}

/* Kettle counts every event that it meets, also those that make no row. */
static gboolean
emit_text (State *self, LadleValue text, GError **error)
{
  ladle_step_count (self->step, LADLE_COUNTER_INPUT, 1 + (text.length > 0));
  if (self->trims)
    text = ladle_text_trim (text, LADLE_TRIM_BOTH);
  return text.length == 0 || self->level == 0 || !self->is_on[VALUE]
         || emit (self, CHARACTERS, get_element_name (self), text, error);
}

static gboolean
start (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  State *self = data;

  if (!emit_text (self, text, error))
    return FALSE;
  ladle_text_append (g_string_append_c (self->path, '/'), qualify (self, tag->prefix, tag->name));
  self->open[++self->level].id = ++self->n_elements;
  self->open[self->level].path_length = self->path->len;
  if (!emit (self, START_ELEMENT, get_element_name (self), LADLE_NULL, error))
    return FALSE;
  for (int i = 0; self->has_namespaces && i < 2 * tag->n_namespaces; i += 2)
    if (!emit (self, NAMESPACE, ladle_value_string (tag->namespaces[i]),
               ladle_value_string (tag->namespaces[i + 1]), error))
      return FALSE;
  for (const char *const *parts = tag->attributes;
       tag->n_attributes > 0 && parts < tag->attributes + (gsize) 5 * tag->n_attributes; parts += 5)
    if (!emit (self, ATTRIBUTE, qualify (self, parts[1], parts[0]),
               ladle_value_text (parts[3], parts[4] - parts[3]), error))
      return FALSE;
  return TRUE;
}

static gboolean
end (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  State *self = data;

  if (!emit_text (self, text, error)
      || !emit (self, END_ELEMENT, get_element_name (self), LADLE_NULL, error))
    return FALSE;
  g_string_truncate (self->path, self->open[--self->level].path_length);
  return TRUE;
}

static gboolean
read_document (State *self, const char *name, LadleValue text, GError **error)
{
  g_autoptr (LadleLocation) file = NULL;
  g_autofree char *line = NULL;

  if (name != NULL && (file = ladle_location_new (name, error)) == NULL)
    return FALSE;
  self->source = (LadleXmlSource){ .file = file,
                                   .text = text,
                                   .encoding = ladle_settings_get_string (
                                       ladle_step_get_settings (self->step), "encoding"),
                                   .cancellable = ladle_step_get_cancellable (self->step),
                                   .line = 1,
                                   .column = 1 };
  self->file_name = file != NULL ? ladle_value_string (ladle_location_get_name (file)) : LADLE_NULL;
  self->n_elements = 0;
  if (file != NULL && !ladle_location_require (file, error))
    return FALSE;
  if (file != NULL)
    ladle_step_offer_result_file (self->step, "addResultFile", file);
  ladle_step_count (self->step, LADLE_COUNTER_INPUT, 1);
  if (emit (self, START_DOCUMENT, LADLE_NULL, LADLE_NULL, error)
      && ladle_xml_scan (&self->source, &(LadleXmlEvents){ start, end }, self, error)
      && emit_text (self, LADLE_NULL, error)
      && emit (self, END_DOCUMENT, LADLE_NULL, LADLE_NULL, error))
    return TRUE;
  line = g_strdup_printf ("%" G_GINT64_FORMAT, self->source.line);
  if (file != NULL)
    g_prefix_error (error, _ ("“%s”, line %s: "), ladle_location_get_name (file), line);
  return FALSE;
}

static gboolean
read_row (State *self, LadleRow *row, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (self->step);
  const char *text = ladle_settings_get_string (settings, "filename");
  int field;

  if (ladle_settings_get_boolean (settings, "sourceFromInput"))
    {
      if (!ladle_step_read_text (self->step, row, "sourceFieldName", &text, error))
        return FALSE;
      return read_document (self, NULL, ladle_value_string (text), error);
    }
  /* The option names a field if there is one of that name, and otherwise the file. */
  field = ladle_schema_find (ladle_step_get_input_fields (self->step), text);
  if (field >= 0 && !ladle_row_get_string (row, field, &text, error))
    return FALSE;
  return read_document (self, text != NULL ? text : "", LADLE_NULL, error);
}

static gboolean
read_rows (State *self, GError **error)
{
  LadleRow *row;

  while (ladle_input_next_row (ladle_step_get_input (self->step), &row, error))
    {
      const LadleSchema *input = ladle_step_get_input_fields (self->step);

      if (row == NULL)
        return TRUE;
      memcpy (self->values, ladle_row_peek_all (row), input->n_fields * sizeof (LadleValue));
      if (!read_row (self, row, error))
        return FALSE;
    }
  return FALSE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  self->step = step;
  self->has_namespaces = ladle_settings_get_boolean (settings, "enableNamespaces");
  self->trims = ladle_settings_get_boolean (settings, "enableTrim");
  self->n_skipped = ladle_settings_get_integer (settings, "nrRowsToSkip", 0);
  self->last = ladle_settings_get_integer (settings, "rowLimit", 0) > 0
                   ? ladle_settings_get_integer (settings, "rowLimit", 0)
                   : -1;
  self->path = ladle_step_new_buffer (step);
  self->name = ladle_step_new_buffer (step);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  for (guint i = 0; i < N_COLUMNS; i++)
    self->is_on[i] = ladle_settings_get_boolean (settings, columns[i].on);
  if (ladle_step_has_input (step) || ladle_settings_get_boolean (settings, "sourceFromInput")
          ? read_rows (self, error)
          : read_document (self, ladle_settings_get_string (settings, "filename"), LADLE_NULL,
                           error))
    return TRUE;
  if (self->number != self->last || !g_error_matches (*error, LADLE_ERROR, LADLE_ERROR_LIMIT))
    return FALSE;
  g_clear_error (error);
  return TRUE;
}

const LadleDescriptor ladle_step_xml_input_stream = {
  .id = "XMLInputStream",
  .name = N_ ("XML input stream (StAX)"),
  .summary = N_ ("Makes a row of each tag, attribute and text of an XML file of any size."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = ladle_step_require_settings,
  .run = run,
};
