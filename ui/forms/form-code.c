/* The language of an option's code, and how a field is written in it when it is dropped there. */

#include "db/address.h"
#include "db/database.h"
#include "db/sql/sql-text.h"
#include "ui/forms/form-private.h"
#include "ui/widgets/field-drag.h"
#include "ui/widgets/source-view.h"

/* The steps whose long text is code. */
static const struct
{
  const char *id;
  LadleCodeLanguage language;
} coded_steps[] = {
  { "Formula", LADLE_CODE_FORMULA },
  { "Janino", LADLE_CODE_JAVA },
  { "JavaFilter", LADLE_CODE_JAVA },
  { "SHELL", LADLE_CODE_SHELL },
};

#define JAVASCRIPT_NAME "^[\\pL_$][\\pL\\pN_$]*$"
/* Those of Rhino, which keeps Java's too. */
#define JAVASCRIPT_RESERVED \
  "^(abstract|boolean|break|byte|case|catch|char|class|const|continue|debugger|default|delete|do|" \
  "double|else|enum|export|extends|false|final|finally|float|for|function|goto|if|implements|" \
  "import|in|instanceof|int|interface|let|long|native|new|null|package|private|protected|public|" \
  "return|short|static|super|switch|synchronized|this|throw|throws|transient|true|try|typeof|var|" \
  "void|volatile|while|with|yield)$"

LadleCodeLanguage
ladle_form_get_language (LadleForm *self, const LadleOption *option)
{
  const LadleDescriptor *descriptor = ladle_form_get_descriptor (self);

  if (option->kind == LADLE_OPTION_SQL)
    return LADLE_CODE_SQL;
  if (option->kind == LADLE_OPTION_SCRIPT)
    return LADLE_CODE_JAVASCRIPT;
  if (option->kind != LADLE_OPTION_LONG_TEXT || descriptor == NULL)
    return LADLE_CODE_NONE;
  for (guint i = 0; i < G_N_ELEMENTS (coded_steps); i++)
    if (g_str_equal (descriptor->id, coded_steps[i].id))
      return coded_steps[i].language;
  return LADLE_CODE_NONE;
}

static char *
spell_for_formula (const char *name)
{
  g_autoptr (GString) quoted = g_string_new (name);

  if (*name != '"' && strchr (name, ']') == NULL)
    return g_strdup_printf ("[%s]", name);
  g_string_replace (quoted, "\"", "\"\"", 0);
  return g_strdup_printf ("[\"%s\"]", quoted->str);
}

static char *
spell_for_javascript (const char *name)
{
  g_autoptr (GString) quoted = g_string_new (name);

  if (g_regex_match_simple (JAVASCRIPT_NAME, name, G_REGEX_DOLLAR_ENDONLY, 0)
      && !g_regex_match_simple (JAVASCRIPT_RESERVED, name, 0, 0))
    return g_strdup (name);
  /* A field becomes a variable only if its name is in the script, letter for letter. */
  if (strpbrk (name, "\"\\\r\n") == NULL)
    return g_strdup_printf ("this[\"%s\"]", name);
  g_string_replace (quoted, "\\", "\\\\", 0);
  g_string_replace (quoted, "\"", "\\\"", 0);
  g_string_replace (quoted, "\r", "\\r", 0);
  g_string_replace (quoted, "\n", "\\n", 0);
  return g_strdup_printf ("row[getInputRowMeta().indexOfValue(\"%s\")]", quoted->str);
}

static char *
spell_for_sql (LadleForm *self, const char *name)
{
  LadleElement *connection = ladle_editor_find_connection (self->editor,
                                                           ladle_form_get_connection (self));
  g_autoptr (LadleDatabase) quoter = NULL;

  if (connection != NULL)
    quoter = ladle_database_new (connection, ladle_editor_get_variables (self->editor), NULL);
  return quoter != NULL ? ladle_database_quote_name (quoter, name) : g_strdup (name);
}

char *
ladle_form_spell_field (LadleForm *self, const LadleOption *option, const char *name)
{
  switch (ladle_form_get_language (self, option))
    {
    case LADLE_CODE_FORMULA:
      return spell_for_formula (name);
    case LADLE_CODE_JAVASCRIPT:
      return spell_for_javascript (name);
    case LADLE_CODE_SQL:
      return spell_for_sql (self, name);
    default:
      return g_strdup (name);
    }
}

void
ladle_form_complete_fields (LadleForm *self, const LadleOption *option, LadleCompleter *completer,
                            const LadleCompleting *completing)
{
  const LadleSchema *fields = self->upstream != NULL ? self->upstream->input : NULL;
  gboolean is_opened = g_str_has_suffix (completing->before, "[");

  for (guint i = 0; fields != NULL && i < fields->n_fields; i++)
    {
      const LadleField *field = &fields->fields[i];
      g_autofree char *text = NULL;

      if (field->name == NULL)
        continue;
      text = ladle_form_spell_field (self, option, field->name);
      ladle_completer_add (completer, field->name, is_opened && *text == '[' ? text + 1 : text,
                           _ (ladle_value_type_to_name (field->type)));
    }
}

/* The table that lists the field for each "?", if that is in use. */
static const LadleOption *
find_parameters (const LadleSettings *settings)
{
  const LadleOption *table = ladle_options_find_kind (ladle_settings_get_options (settings),
                                                      LADLE_OPTION_TABLE);

  if (table == NULL || !ladle_options_have_kind (table->columns, LADLE_OPTION_FIELD))
    return NULL;
  return ladle_settings_applies (settings, table) ? table : NULL;
}

/* Whether the fields of another step fill the marks, in their own order. */
static gboolean
fills_marks_in_order (const LadleSettings *settings)
{
  const LadleOption *source = ladle_options_find_kind (ladle_settings_get_options (settings),
                                                       LADLE_OPTION_INFO_STEP);

  return source != NULL && ladle_settings_get_string (settings, source->path) != NULL;
}

static guint
count_marks_before_cursor (LadleControl *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->input));
  LadleElement *connection = ladle_editor_find_connection (self->form->editor,
                                                           ladle_form_get_connection (self->form));
  g_autofree char *before = NULL;
  GtkTextIter start;
  GtkTextIter cursor;

  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_selection_bounds (buffer, &cursor, NULL);
  before = gtk_text_iter_get_text (&start, &cursor);
  return ladle_sql_count_marks (
      ladle_dialect_for_type (ladle_element_get_text (connection, "type")), before);
}

static void
add_parameter (LadleControl *self, const LadleOption *table, const LadleDraggedField *dragged)
{
  LadleSettings *settings = ladle_form_get_settings (self->form);
  LadleField field = ladle_field_make (dragged->name, dragged->type);
  guint place = MIN (count_marks_before_cursor (self),
                     ladle_settings_get_n_rows (settings, table->path));

  ladle_settings_set_field (ladle_settings_insert_row (settings, table->path, (int) place), &field);
  ladle_form_reload (self->form);
}

static gboolean
take_field (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  LadleControl *self = data;
  gboolean is_sql = self->option->kind == LADLE_OPTION_SQL;
  const LadleOption *parameters = is_sql ? find_parameters (self->form->settings) : NULL;
  g_autofree char *text = NULL;

  if (point != NULL)
    ladle_source_view_place_cursor (self->input, point);
  if (parameters != NULL)
    add_parameter (self, parameters, field);
  if (parameters != NULL || (is_sql && fills_marks_in_order (self->form->settings)))
    text = g_strdup ("?");
  else
    text = ladle_form_spell_field (self->form, self->option, field->name);
  if (is_sql && fills_marks_in_order (self->form->settings))
    ladle_form_set_status (
        self->form,
        _ ("The incoming fields fill the marks in their own order, whichever is dropped."), NULL);
  ladle_source_view_insert (self->input, text, NULL);
  return TRUE;
}

void
ladle_control_accept_fields_in_code (LadleControl *self)
{
  ladle_source_view_follow_drop (self->input,
                                 ladle_widget_accept_fields (self->input, take_field, self));
}
