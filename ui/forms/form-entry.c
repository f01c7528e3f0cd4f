/* The controls that take one line: entries and check boxes. */

#include "base/password.h"
#include "ui/forms/connection-dialog.h"
#include "ui/forms/form-private.h"
#include "ui/model/editor-connections.h"
#include "ui/widgets/field-drag.h"
#include "ui/widgets/text-difference.h"

#define connect_control(instance, signal, handler) \
  g_signal_connect_swapped (instance, signal, G_CALLBACK (handler), self)

static const char *
get_raw (const LadleControl *self)
{
  return ladle_settings_get_raw (self->form->settings, self->option->path);
}

void
ladle_control_set_string (LadleControl *self, const char *text)
{
  if (self->form->loading)
    return;
  ladle_settings_set_string (self->form->settings, self->option->path, text);
  ladle_form_changed (self->form);
}

static gboolean
is_path (const LadleOption *option)
{
  return option->kind >= LADLE_OPTION_FILE && option->kind <= LADLE_OPTION_FOLDER;
}

void
ladle_entry_show_text (GtkWidget *entry, const char *text)
{
  GtkEditable *editable = GTK_EDITABLE (entry);
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  LadleTextDifference difference = ladle_text_difference_find (gtk_editable_get_text (editable),
                                                               valid);

  if (difference.start == difference.end && difference.n_bytes == 0)
    return;
  gtk_editable_set_text (editable, valid);
  if (gtk_widget_get_realized (entry))
    gtk_editable_set_position (
        editable, difference.start + (int) g_utf8_strlen (difference.inserted, difference.n_bytes));
  for (GtkWidget *child = gtk_widget_get_first_child (entry); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (LADLE_IS_COMPLETION (child))
      ladle_completion_dismiss (LADLE_COMPLETION (child));
}

/* A project may have a seed of its own for passwords. */
static void
load_entry (LadleControl *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_form_enter_context (self->form);
  g_autofree char *text = self->option->kind == LADLE_OPTION_PASSWORD
                              ? ladle_password_decode (get_raw (self))
                              : g_strdup (get_raw (self));

  ladle_entry_show_text (self->input, text);
  /* The end of a long path says more than its start. */
  if (is_path (self->option) && !gtk_widget_get_realized (self->input))
    gtk_editable_set_position (GTK_EDITABLE (self->input), -1);
}

static void
on_entry_changed (LadleControl *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_form_enter_context (self->form);
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->input));
  g_autofree char *encoded = NULL;

  if (self->option->kind == LADLE_OPTION_PASSWORD)
    encoded = ladle_password_encode (text);
  ladle_control_set_string (self, encoded != NULL ? encoded : text);
}

static gboolean
on_query_tooltip (LadleControl *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = ladle_form_explain (self->form, self->form->settings, self->option);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
suggest_foreign_connections (LadleControl *self, LadleCompletion *completion)
{
  g_autoptr (GPtrArray) found = ladle_editor_list_foreign_connections (self->form->editor);

  for (guint i = 0; i < found->len; i++)
    {
      const LadleForeignConnection *foreign = found->pdata[i];
      g_autofree char *detail = g_strdup_printf (_ ("Copy from %s"), foreign->title);

      ladle_completion_add (completion, ladle_element_get_text (foreign->connection, "name"),
                            detail);
    }
  ladle_completion_explain (completion, _ ("No connections. Click + to add one."), FALSE);
}

static void
complete (LadleCompletion *completion, gboolean variables, gpointer user_data)
{
  LadleControl *self = user_data;

  if (self->form->loading)
    return;
  ladle_form_suggest (self->form, self->form->settings, self->option, completion, variables);
  if (!variables && self->option->kind == LADLE_OPTION_CONNECTION)
    suggest_foreign_connections (self, completion);
}

static void
take_path (gpointer data, const char *text)
{
  LadleControl *self = data;

  ladle_entry_show_text (self->input, text);
  gtk_editable_set_position (GTK_EDITABLE (self->input), -1);
}

static void
browse (LadleControl *self)
{
  ladle_form_browse (self->form, self->option, get_raw (self), take_path, self);
}

static void
edit_connection (LadleControl *self)
{
  ladle_present_connection_dialog (self->form->editor, self->input, get_raw (self),
                                   GTK_EDITABLE (self->input));
}

static void
add_connection (LadleControl *self)
{
  ladle_present_connection_dialog (self->form->editor, self->input, NULL,
                                   GTK_EDITABLE (self->input));
}

/* One that is chosen from another file is copied into this one. */
static void
adopt_connection (LadleControl *self)
{
  g_autoptr (LadleElement)
      connection = ladle_editor_copy_foreign_connection (self->form->editor, get_raw (self));

  if (connection == NULL)
    return;
  ladle_editor_set_connection (self->form->editor, NULL, connection, FALSE);
  ladle_form_changed (self->form);
}

static GtkWidget *
add_button (LadleControl *self, const char *icon, const char *label)
{
  GtkWidget *button = ladle_icon_button_new (icon, label);

  gtk_button_set_has_frame (GTK_BUTTON (button), TRUE);
  gtk_box_append (GTK_BOX (self->widget), button);
  return button;
}

GtkWidget *
ladle_suggestions_button_new (LadleCompletion *completion)
{
  GtkWidget *button = ladle_icon_button_new ("pan-down-symbolic",
                                             _ ("Show Suggestions (Alt+Down)"));

  g_object_set (button, "has-frame", TRUE, "can-focus", FALSE, NULL);
  ladle_connect (button, "clicked", ladle_completion_toggle, completion);
  return button;
}

static void
add_reveal_button (LadleControl *self)
{
  GtkWidget *button = ladle_icon_toggle_new ("view-reveal-symbolic", _ ("Show Password"));

  gtk_button_set_has_frame (GTK_BUTTON (button), TRUE);
  g_object_bind_property (button, "active", self->input, "visibility", G_BINDING_DEFAULT);
  gtk_box_append (GTK_BOX (self->widget), button);
}

static gboolean
take_field (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  ladle_entry_show_text (((LadleControl *) data)->input, field->name);
  return TRUE;
}

void
ladle_control_make_entry (LadleControl *self)
{
  LadleOptionKind kind = self->option->kind;
  LadleCompletion *completion;

  self->load = load_entry;
  self->input = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 8, "visibility",
                              kind != LADLE_OPTION_PASSWORD, NULL);
  self->widget = g_object_new (GTK_TYPE_BOX, "has-tooltip", TRUE, NULL);
  completion = ladle_completion_new (
      GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self->input))), complete, self);
  gtk_widget_add_css_class (self->widget, "linked");
  gtk_box_append (GTK_BOX (self->widget), self->input);
  if (self->option->flags & LADLE_OPTION_VARIABLES)
    g_object_set (self->input, "secondary-icon-name", "ladle-variable-symbolic",
                  "secondary-icon-activatable", FALSE, "secondary-icon-tooltip-text",
                  _ ("Takes variables. Type ${ to list them."), NULL);
  if (ladle_option_has_suggestions (self->option))
    gtk_box_append (GTK_BOX (self->widget), ladle_suggestions_button_new (completion));
  if (kind == LADLE_OPTION_PASSWORD)
    add_reveal_button (self);
  if (kind == LADLE_OPTION_FIELD || kind == LADLE_OPTION_NEW_FIELD
      || kind == LADLE_OPTION_DB_COLUMN)
    ladle_widget_accept_fields (self->input, take_field, self);
  if (is_path (self->option))
    connect_control (add_button (self, "document-open-symbolic", _ ("Browse…")), "clicked", browse);
  if (kind == LADLE_OPTION_CONNECTION)
    {
      connect_control (add_button (self, "document-edit-symbolic", _ ("Edit Connection…")),
                       "clicked", edit_connection);
      connect_control (add_button (self, "list-add-symbolic", _ ("New Connection…")), "clicked",
                       add_connection);
      connect_control (completion, "chosen", adopt_connection);
    }
  connect_control (self->input, "changed", on_entry_changed);
  ladle_connect (self->input, "activate", ladle_form_activate, self->form);
  connect_control (self->widget, "query-tooltip", on_query_tooltip);
}

static void
load_check (LadleControl *self)
{
  gtk_check_button_set_active (
      GTK_CHECK_BUTTON (self->input),
      ladle_settings_get_boolean (self->form->settings, self->option->path));
}

static void
on_toggled (LadleControl *self)
{
  if (self->form->loading)
    return;
  ladle_settings_set_boolean (self->form->settings, self->option->path,
                              gtk_check_button_get_active (GTK_CHECK_BUTTON (self->input)));
  ladle_form_changed (self->form);
}

void
ladle_control_make_check (LadleControl *self)
{
  g_autofree char *text = ladle_control_dup_label (self);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "margin-start", 4, NULL);

  self->load = load_check;
  self->widget = self->input = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "child", label, "halign", GTK_ALIGN_START, "tooltip-text",
      self->option->help != NULL ? _ (self->option->help) : NULL, NULL);
  connect_control (self->input, "toggled", on_toggled);
}
