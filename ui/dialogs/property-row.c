#include "ui/dialogs/property-row.h"

#include "model/variables.h"

struct _LadlePropertyRow
{
  GtkListBoxRow parent_instance;

  LadleProperty *entry;
  GtkEntry *name;
  GtkEntry *value;
  GtkWidget *menu_button;
  gboolean is_revealed;
};

G_DEFINE_FINAL_TYPE (LadlePropertyRow, ladle_property_row, GTK_TYPE_LIST_BOX_ROW)

static gboolean
looks_like_password (const LadleProperty *entry)
{
  return ladle_variable_is_secret (entry->name)
         || g_regex_match_simple ("^Encrypted |(password|pwd)=|://[^/:@]+:[^/]+@", entry->value,
                                  G_REGEX_CASELESS, 0);
}

static void
update (LadlePropertyRow *self)
{
  gboolean is_secret = looks_like_password (self->entry);
  g_autofree char *value_label = g_strdup_printf (_ ("Value of %s"), self->entry->name);
  g_autofree char *menu_label = g_strdup_printf (_ ("Menu for %s"), self->entry->name);
  const char *icon = self->is_revealed ? "view-conceal-symbolic" : "view-reveal-symbolic";

  gtk_entry_set_visibility (self->value, !is_secret || self->is_revealed);
  gtk_entry_set_input_purpose (self->value, is_secret ? GTK_INPUT_PURPOSE_PASSWORD
                                                      : GTK_INPUT_PURPOSE_FREE_FORM);
  gtk_entry_set_icon_from_icon_name (self->value, GTK_ENTRY_ICON_SECONDARY,
                                     is_secret ? icon : NULL);
  if (is_secret)
    gtk_entry_set_icon_tooltip_text (self->value, GTK_ENTRY_ICON_SECONDARY,
                                     _ ("Show or Hide the Value"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "property.reveal", is_secret);
  ladle_widget_set_label (self->value, value_label);
  ladle_widget_set_label (self->menu_button, menu_label);
}

static void
on_changed (LadlePropertyRow *self, GtkEditable *editable)
{
  gboolean is_name = editable == GTK_EDITABLE (self->name);
  char **text = is_name ? &self->entry->name : &self->entry->value;

  g_free (*text);
  *text = g_strdup (gtk_editable_get_text (editable));
  if (is_name)
    g_strstrip (*text);
  update (self);
}

static void
toggle_revealed (LadlePropertyRow *self)
{
  self->is_revealed = !self->is_revealed;
  update (self);
}

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  int index = gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (widget));

  if (g_str_equal (name, "property.reveal"))
    toggle_revealed (LADLE_PROPERTY_ROW (widget));
  else if (g_str_equal (name, "property.remove"))
    gtk_widget_activate_action (widget, "properties.remove", "i", index);
  else
    gtk_widget_activate_action (widget, "properties.where-used", "i", index);
}

static void
go_to_next_row (LadlePropertyRow *self)
{
  GtkWidget *next = gtk_widget_get_next_sibling (GTK_WIDGET (self));

  if (LADLE_IS_PROPERTY_ROW (next))
    gtk_widget_grab_focus (next);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "properties.add", NULL);
}

static void
make_menu (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenu) menu = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;
  menu = g_menu_new ();
  g_menu_append (menu, _ ("_Where Used"), "property.where-used");
  g_menu_append (menu, _ ("_Show or Hide the Value"), "property.reveal");
  g_menu_append (menu, _ ("_Remove"), "property.remove");
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static gboolean
ladle_property_row_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LADLE_PROPERTY_ROW (widget)->name));
}

static void
ladle_property_row_class_init (LadlePropertyRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = ladle_property_row_grab_focus;
  gtk_widget_class_install_action (widget_class, "property.where-used", NULL, run_command);
  gtk_widget_class_install_action (widget_class, "property.reveal", NULL, run_command);
  gtk_widget_class_install_action (widget_class, "property.remove", NULL, run_command);
}

static void
ladle_property_row_init (LadlePropertyRow *self)
{
}

static GtkEntry *
add_entry (LadlePropertyRow *self, GtkWidget *box, const char *text, const char *placeholder)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text, "placeholder-text", placeholder,
                                   "hexpand", TRUE, NULL);

  gtk_box_append (GTK_BOX (box), entry);
  ladle_connect (entry, "changed", on_changed, self);
  return GTK_ENTRY (entry);
}

GtkWidget *
ladle_property_row_new (LadleProperty *entry)
{
  g_return_val_if_fail (entry != NULL, NULL);

  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 3,
                                  "margin-start", 10, "margin-end", 4, NULL);
  GtkWidget *entries = g_object_new (GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, NULL);
  LadlePropertyRow *self = g_object_new (LADLE_TYPE_PROPERTY_ROW, "child", grid, "activatable",
                                         FALSE, "focusable", FALSE, NULL);

  self->entry = entry;
  self->name = add_entry (self, entries, entry->name, _ ("Name"));
  self->value = add_entry (self, entries, entry->value, _ ("Value"));
  self->menu_button = ladle_icon_menu_new ("view-more-symbolic", _ ("Menu"), NULL);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->menu_button), make_menu, NULL,
                                         NULL);
  ladle_widget_set_label (self->name, _ ("Name"));
  ladle_connect (self->name, "activate", gtk_widget_grab_focus, self->value);
  ladle_connect (self->value, "activate", go_to_next_row, self);
  if (entry->comment != NULL)
    {
      /* A password is often commented out, rather than deleted. */
      g_autoptr (GRegex) secret = g_regex_new ("(pass|pwd|secret|token)\\S*\\s*[=:]\\s*\\K.+",
                                               G_REGEX_CASELESS, 0, NULL);
      g_autofree char *text = g_regex_replace_literal (secret, entry->comment, -1, 0, "•••", 0,
                                                       NULL);
      GtkWidget *comment = ladle_label_new (NULL, "detail");

      g_object_set (comment, "margin-top", 6, "tooltip-text", text, NULL);
      gtk_label_set_text (GTK_LABEL (comment), g_strdelimit (text, "\n", ' '));
      gtk_grid_attach (GTK_GRID (grid), comment, 0, 0, 1, 1);
    }
  gtk_grid_attach (GTK_GRID (grid), entries, 0, 1, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), self->menu_button, 1, 1, 1, 1);
  ladle_connect (self->value, "icon-release", toggle_revealed, self);
  update (self);
  return GTK_WIDGET (self);
}
