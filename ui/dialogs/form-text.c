/* The control for SQL and other text of many lines. */

#include <gtksourceview/gtksource.h>

#include "ui/dialogs/form-private.h"

static GtkTextBuffer *
get_buffer (const LadleControl *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->input));
}

static char *
dup_text (const LadleControl *self)
{
  char *text;

  g_object_get (get_buffer (self), "text", &text, NULL);
  return text;
}

static void
load (LadleControl *self)
{
  const char *text = ladle_settings_get_raw (self->form->settings, self->option->path);
  g_autofree char *shown = dup_text (self);

  if (g_strcmp0 (text, shown) != 0)
    gtk_text_buffer_set_text (get_buffer (self), text != NULL ? text : "", -1);
}

static void
on_changed (LadleControl *self)
{
  g_autofree char *text = dup_text (self);

  ladle_control_set_string (self, text);
}

static void
follow_theme (GtkSourceBuffer *buffer)
{
  gtk_source_buffer_set_style_scheme (
      buffer, gtk_source_style_scheme_manager_get_scheme (
                  gtk_source_style_scheme_manager_get_default (),
                  adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark"
                                                                                : "Adwaita"));
}

static void
complete (LadleCompletion *completion, gboolean variables, gpointer user_data)
{
  LadleControl *self = user_data;

  ladle_form_suggest (self->form, self->form->settings, self->option, completion, TRUE);
}

static void
insert_variable (LadleControl *self, LadleCompletion *completion)
{
  g_autofree char *reference = g_strdup_printf ("${%s}", ladle_completion_get_text (completion));

  gtk_text_buffer_insert_at_cursor (get_buffer (self), reference, -1);
  gtk_popover_popdown (GTK_POPOVER (
      gtk_widget_get_ancestor (gtk_widget_get_parent (GTK_WIDGET (completion)), GTK_TYPE_POPOVER)));
  gtk_widget_grab_focus (self->input);
}

/* Completion needs a text of one line, so one is shown at the cursor. */
static gboolean
show_variables (GtkWidget *view, GVariant *arguments, gpointer user_data)
{
  LadleControl *self = user_data;
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Variable"),
                                   "width-chars", 30, NULL);
  LadleCompletion *completion = ladle_completion_new (
      GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (entry))), complete, self);
  GdkRectangle cursor;

  gtk_text_view_get_cursor_locations (GTK_TEXT_VIEW (view), NULL, &cursor, NULL);
  gtk_text_view_buffer_to_window_coords (GTK_TEXT_VIEW (view), GTK_TEXT_WINDOW_WIDGET, cursor.x,
                                         cursor.y + cursor.height, &cursor.x, &cursor.y);
  ladle_widget_set_label (entry, _ ("Variable"));
  g_signal_connect_swapped (completion, "chosen", G_CALLBACK (insert_variable), self);
  ladle_popover_present (g_object_new (GTK_TYPE_POPOVER, "child", entry, NULL), view, cursor.x,
                         cursor.y);
  ladle_completion_toggle (completion);
  return TRUE;
}

static gboolean
on_query_tooltip (LadleControl *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = ladle_form_explain (self->form, self->form->settings, self->option);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
allow_variables (LadleControl *self, GtkWidget *heading)
{

  gtk_box_append (GTK_BOX (heading),
                  g_object_new (GTK_TYPE_IMAGE, "icon-name", "ladle-variable-symbolic",
                                "tooltip-text", _ ("Takes variables. Ctrl+Space lists them."),
                                NULL));
  ladle_widget_add_shortcut (self->input, "<Control>space",
                             gtk_callback_action_new (show_variables, self, NULL));
}

void
ladle_control_make_text (LadleControl *self)
{
  gboolean is_sql = self->option->kind == LADLE_OPTION_SQL;
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new (NULL);
  GtkWidget *heading = g_object_new (GTK_TYPE_BOX, "spacing", 6, "has-tooltip", TRUE, NULL);
  GtkWidget *scroller;

  self->load = load;
  self->input = g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", is_sql,
                              "show-line-numbers", is_sql, "accepts-tab", FALSE, "auto-indent",
                              is_sql, "wrap-mode", is_sql ? GTK_WRAP_NONE : GTK_WRAP_WORD_CHAR,
                              "left-margin", 6, "top-margin", 6, NULL);
  self->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  scroller = ladle_scrolled_new (self->input);
  g_object_set (scroller, "has-frame", TRUE, "min-content-height", is_sql ? 140 : 80, NULL);
  gtk_box_append (GTK_BOX (heading), ladle_label_new (_ (self->option->label), "heading"));
  gtk_box_append (GTK_BOX (self->widget), heading);
  gtk_box_append (GTK_BOX (self->widget), scroller);
  if (is_sql)
    gtk_source_buffer_set_language (buffer, gtk_source_language_manager_get_language (
                                                gtk_source_language_manager_get_default (), "sql"));
  if (self->option->flags & LADLE_OPTION_VARIABLES)
    allow_variables (self, heading);
  follow_theme (buffer);
  ladle_connect (adw_style_manager_get_default (), "notify::dark", follow_theme, buffer);
  g_signal_connect_swapped (buffer, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (heading, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
}
