#include "rows/display.h"
#include "rows/verbatim.h"
#include "value/convert.h"

struct _LadleDisplay
{
  LadleContext *context;
  LadleSchema *fields;
  LadleArena *arena;
  LadleConverter *converters[]; /* each is made when it is first needed */
};

LadleDisplay *
ladle_display_new (const LadleSchema *fields, const LadleContext *context)
{
  LadleDisplay *self = g_malloc0 (sizeof *self + fields->n_fields * sizeof (gpointer));

  self->context = ladle_context_ref (context);
  self->fields = ladle_schema_ref (fields);
  self->arena = ladle_arena_new ();
  return self;
}

void
ladle_display_free (LadleDisplay *self)
{
  for (guint i = 0; i < self->fields->n_fields; i++)
    g_clear_pointer (&self->converters[i], ladle_converter_free);
  ladle_arena_unref (self->arena);
  ladle_schema_unref (self->fields);
  ladle_context_unref (self->context);
  g_free (self);
}

LadleValue
ladle_display_format (LadleDisplay *self, guint column, LadleValue value)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = { 0 };
  LadleValue text;

  if (value.type == LADLE_VALUE_NONE
      || (value.type == LADLE_VALUE_STRING
          && self->fields->fields[column].type == LADLE_VALUE_STRING))
    return value;
  if (ladle_field_is_verbatim (&self->fields->fields[column]))
    {
      ladle_arena_reset (self->arena);
      return ladle_verbatim_to_text (value, self->arena);
    }
  scope = ladle_context_enter (self->context);
  if (self->converters[column] == NULL)
    self->converters[column] = ladle_converter_new (&self->fields->fields[column],
                                                    LADLE_VALUE_STRING);
  ladle_arena_reset (self->arena);
  if (ladle_converter_convert (self->converters[column], value, self->arena, &text, NULL))
    return text;
  return ladle_value_to_plain_text (value, self->arena);
}

static gboolean
is_among (char byte, const char *bytes)
{
  return byte != '\0' && strchr (bytes, byte) != NULL;
}

void
ladle_csv_append_cell (GString *out, LadleValue text, gboolean is_guarded)
{
  /* Alone on a line, the second would end the input of PostgreSQL's COPY. */
  gboolean is_quoted = text.length == 0 || (text.length == 2 && memcmp (text.bytes, "\\.", 2) == 0);

  if (ladle_value_is_null (text))
    return;
  for (guint i = 0; i < text.length; i++)
    is_quoted |= is_among (text.bytes[i], "\",\r\n");
  if (is_quoted)
    g_string_append_c (out, '"');
  if (is_guarded && text.length > 0 && is_among (*text.bytes, "=+-@\t\r"))
    g_string_append_c (out, '\'');
  for (guint i = 0; i < text.length; i++)
    {
      if (text.bytes[i] == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, text.bytes[i]);
    }
  if (is_quoted)
    g_string_append_c (out, '"');
}

void
ladle_display_append_csv (LadleDisplay *self, const LadleBatch *batch, guint row, GString *out)
{
  for (guint i = 0; i < self->fields->n_fields; i++)
    {
      const LadleField *field = &self->fields->fields[i];
      LadleValue text;

      if (batch != NULL)
        text = ladle_display_format (self, i, ladle_batch_get (batch, i, row));
      else
        text = ladle_value_string (field->name);
      if (i > 0)
        g_string_append_c (out, ',');
      ladle_csv_append_cell (out, text, FALSE);
    }
  g_string_append_c (out, '\n');
}
