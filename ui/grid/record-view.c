#include "ui/grid/record-view.h"
#include "formats/json/json.h"
#include "rows/display.h"
#include "ui/grid/row-grid.h"
#include "ui/grid/text-grid.h"
#include "ui/widgets/source-view.h"
#include "ui/widgets/task.h"

/* A text view takes too long over more. */
#define LONGEST_TEXT 100000
#define LONGEST_HEX 16384
#define HEX_LINE 8
#define DEEPEST_INDENT 40

struct _LadleRecordView
{
  GtkBox parent_instance;

  GtkLabel *summary;
  GtkWidget *text;
  GtkPicture *picture;
  GtkWidget *fields;
  GCancellable *decoding;
};

G_DEFINE_FINAL_TYPE (LadleRecordView, ladle_record_view, GTK_TYPE_BOX)

static char *
dup_hex_dump (const guchar *bytes, guint length)
{
  GString *dump = g_string_new (NULL);

  for (guint start = 0; start < length; start += HEX_LINE)
    {
      guint end = MIN (start + HEX_LINE, length);

      g_string_append_printf (dump, "%04x ", start);
      for (guint i = start; i < end; i++)
        g_string_append_printf (dump, " %02x", bytes[i]);
      g_string_append_printf (dump, "%*s", (int) (3 * (start + HEX_LINE - end) + 2), "");
      for (guint i = start; i < end; i++)
        g_string_append_c (dump, g_ascii_isprint (bytes[i]) ? bytes[i] : '.');
      g_string_append_c (dump, '\n');
    }
  return g_string_free (dump, FALSE);
}

static gboolean
count_document (gpointer count, GError **error)
{
  ++*(guint *) count;
  return TRUE;
}

static gboolean
skip_record (gpointer data, const LadleJson *record, GError **error)
{
  return TRUE;
}

static gboolean
is_json (const char *text)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (GError) error = NULL;
  guint n_documents = 0;
  LadleJsonSource source = {
    .text = ladle_value_string (text),
    .arena = arena,
    .take_record = skip_record,
    .end_document = count_document,
    .data = &n_documents,
  };

  return (*text == '{' || *text == '[') && ladle_json_read (&source, &error) && n_documents == 1;
}

static void
break_line (GString *out, int depth)
{
  g_string_append_printf (out, "\n%*s", 2 * MIN (depth, DEEPEST_INDENT), "");
}

/* Only white space changes, so each number keeps its digits. */
static char *
dup_indented_json (const char *json)
{
  GString *out = g_string_new (NULL);
  gboolean is_quoted = FALSE;
  int depth = 0;

  for (const char *c = json; *c != '\0'; c++)
    {
      if (is_quoted && *c == '\\' && c[1] != '\0')
        g_string_append_c (out, *c++);
      else if (*c == '"')
        is_quoted = !is_quoted;
      else if (!is_quoted && g_ascii_isspace (*c))
        continue;
      else if (!is_quoted && (*c == '}' || *c == ']'))
        break_line (out, --depth);
      g_string_append_c (out, *c);
      if (is_quoted)
        continue;
      if (*c == '{' || *c == '[')
        break_line (out, ++depth);
      else if (*c == ',')
        break_line (out, depth);
      else if (*c == ':')
        g_string_append_c (out, ' ');
    }
  return g_string_free (out, FALSE);
}

static void
set_text (LadleRecordView *self, const char *text, const char *language)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->text));
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();

  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (buffer),
      language != NULL ? gtk_source_language_manager_get_language (languages, language) : NULL);
  gtk_text_buffer_set_text (buffer, text, -1);
}

/* Returns whether it shows all. */
static gboolean
show_text (LadleRecordView *self, LadleValue value)
{
  g_autofree char *text = g_utf8_make_valid (value.length > 0 ? value.bytes : "",
                                             MIN (value.length, LONGEST_TEXT));

  if (is_json (text))
    {
      g_autofree char *indented = dup_indented_json (text);

      set_text (self, indented, "json");
    }
  else
    set_text (self, text, *text == '<' ? "xml" : NULL);
  return value.length <= LONGEST_TEXT;
}

static void
decode_in_thread (GTask *task, gpointer source, gpointer bytes, GCancellable *cancellable)
{
  g_task_return_pointer (task, gdk_texture_new_from_bytes (bytes, NULL), g_object_unref);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleRecordView *self = LADLE_RECORD_VIEW (source);
  g_autoptr (GdkPaintable) image = g_task_propagate_pointer (G_TASK (result), NULL);

  if (image == NULL)
    return;
  gtk_picture_set_paintable (self->picture, image);
  gtk_widget_show (GTK_WIDGET (self->picture));
  gtk_widget_hide (gtk_widget_get_parent (self->text));
}

static gboolean
is_image (LadleValue value)
{
  return value.length > 4
         && (memcmp (value.bytes, "\x89PNG", 4) == 0
             || memcmp (value.bytes, "\xff\xd8\xff", 3) == 0);
}

/* Returns whether it shows all. */
static gboolean
show_bytes (LadleRecordView *self, LadleValue value)
{
  g_autofree char *dump = dup_hex_dump ((const guchar *) value.bytes,
                                        MIN (value.length, LONGEST_HEX));
  g_autoptr (GTask) task = NULL;

  set_text (self, dump, NULL);
  if (!is_image (value))
    return value.length <= LONGEST_HEX;
  self->decoding = g_cancellable_new ();
  task = g_task_new (self, self->decoding, on_decoded, NULL);
  g_task_set_task_data (task, g_bytes_new (value.bytes, value.length),
                        (GDestroyNotify) g_bytes_unref);
  ladle_task_run (task, decode_in_thread);
  return TRUE;
}

static void
show_cell (LadleRecordView *self, LadleDisplay *display, const LadleRowList *rows, guint row,
           guint column)
{
  const char *name = rows->fields->fields[column].name;
  LadleValue value = ladle_row_list_get (rows, row, column);
  g_autoptr (GString) summary = g_string_new (name);
  gboolean is_whole;

  if (value.type != LADLE_VALUE_BINARY)
    value = ladle_display_format (display, column, value);
  is_whole = value.type == LADLE_VALUE_BINARY ? show_bytes (self, value) : show_text (self, value);
  g_string_append (summary, " · ");
  if (ladle_value_is_null (value))
    g_string_append (summary, _ ("<null>"));
  else
    g_string_append_printf (
        summary, g_dngettext (GETTEXT_PACKAGE, "%u byte", "%u bytes", value.length), value.length);
  if (!is_whole)
    g_string_append_printf (summary, " · %s", _ ("only its start is shown"));
  gtk_label_set_text (self->summary, summary->str);
}

static void
stop_decoding (LadleRecordView *self)
{
  g_cancellable_cancel (self->decoding);
  g_clear_object (&self->decoding);
}

static void
clear (LadleRecordView *self)
{
  stop_decoding (self);
  gtk_label_set_text (self->summary, "");
  set_text (self, "", NULL);
  gtk_picture_set_paintable (self->picture, NULL);
  gtk_widget_hide (GTK_WIDGET (self->picture));
  gtk_widget_show (gtk_widget_get_parent (self->text));
  ladle_text_grid_clear (self->fields);
  ladle_text_grid_add_column (self->fields, _ ("Field"));
  ladle_text_grid_add_column (self->fields, _ ("Value"));
}

void
ladle_record_view_show (LadleRecordView *self, const LadleRowList *rows, guint row, guint column)
{
  g_return_if_fail (LADLE_IS_RECORD_VIEW (self));
  g_return_if_fail (rows == NULL || (row < rows->n_rows && column < rows->fields->n_fields));

  clear (self);
  if (rows != NULL)
    {
      g_autoptr (LadleDisplay) display = ladle_display_new (rows->fields, rows->context);

      show_cell (self, display, rows, row, column);
      for (guint i = 0; i < rows->fields->n_fields; i++)
        {
          g_autofree char *text = ladle_dup_visible_text (
              ladle_display_format (display, i, ladle_row_list_get (rows, row, i)));

          ladle_text_grid_add_row (self->fields,
                                   (const char *[]){ rows->fields->fields[i].name, text }, NULL);
        }
    }
  ladle_grid_refresh (LADLE_GRID (self->fields));
}

static void
ladle_record_view_dispose (GObject *object)
{
  stop_decoding (LADLE_RECORD_VIEW (object));
  G_OBJECT_CLASS (ladle_record_view_parent_class)->dispose (object);
}

static void
ladle_record_view_class_init (LadleRecordViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_record_view_dispose;
}

static void
ladle_record_view_init (LadleRecordView *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *cell = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkStack *stack = GTK_STACK (gtk_stack_new ());

  self->summary = GTK_LABEL (ladle_label_new ("", "dim-label"));
  self->text = ladle_source_view_new ("", _ ("Value of the cell"));
  self->picture = g_object_new (GTK_TYPE_PICTURE, "vexpand", TRUE, "visible", FALSE, "content-fit",
                                GTK_CONTENT_FIT_SCALE_DOWN, "alternative-text",
                                _ ("Image in the cell"), NULL);
  self->fields = ladle_text_grid_new (_ ("Fields of the row"));
  g_object_set (self->text, "editable", FALSE, "show-line-numbers", FALSE, "wrap-mode",
                GTK_WRAP_WORD_CHAR, NULL);
  gtk_box_append (GTK_BOX (cell), ladle_scrolled_new (self->text));
  gtk_box_append (GTK_BOX (cell), GTK_WIDGET (self->picture));
  ladle_widget_set_margin (GTK_WIDGET (self->summary), 6);
  gtk_box_append (GTK_BOX (cell), GTK_WIDGET (self->summary));
  gtk_stack_add_titled (stack, cell, NULL, _ ("Cell"));
  gtk_stack_add_titled (stack, ladle_scrolled_new (self->fields), NULL, _ ("Record"));
  gtk_widget_add_css_class (bar, "compact-bar");
  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, "hexpand", FALSE, NULL));
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), bar);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (stack));
}
