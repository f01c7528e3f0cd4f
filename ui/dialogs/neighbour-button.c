#include "ui/dialogs/neighbour-button.h"

struct _LadleNeighbourButton
{
  AdwBin parent_instance;

  gboolean leads_on;
  GtkWidget *button;
  GtkLabel *label;
  GStrv names;
};

G_DEFINE_FINAL_TYPE (LadleNeighbourButton, ladle_neighbour_button, ADW_TYPE_BIN)

static GStrv
list_neighbours (LadleNeighbourButton *self, const LadleNode *node, gboolean enabled)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  const GPtrArray *hops = self->leads_on ? node->hops_out : node->hops_in;

  for (guint i = 0; i < hops->len; i++)
    {
      const LadleHop *hop = hops->pdata[i];

      if (!hop->enabled == !enabled)
        g_strv_builder_add (names, self->leads_on ? hop->to->name : hop->from->name);
    }
  return g_strv_builder_end (names);
}

void
ladle_neighbour_button_update (LadleNeighbourButton *self, const LadleNode *node, gboolean has_room)
{
  g_return_if_fail (LADLE_IS_NEIGHBOUR_BUTTON (self));

  g_autofree char *text = NULL;

  g_strfreev (self->names);
  self->names = list_neighbours (self, node, TRUE);
  if (self->names[0] == NULL)
    {
      g_strfreev (self->names);
      self->names = list_neighbours (self, node, FALSE);
    }
  text = g_strjoinv (", ", self->names);
  ladle_label_show_text (self->label, has_room && *text != '\0' ? text : NULL);
  gtk_widget_set_sensitive (self->button, self->names[0] != NULL);
}

static void
show_menu (LadleNeighbourButton *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (char **name = self->names; *name != NULL; name++)
    {
      g_autoptr (GString) label = g_string_new (*name);
      g_autoptr (GMenuItem) item = NULL;

      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "panel.go", "s", *name);
      g_menu_append_item (menu, item);
    }
  ladle_popover_present (gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)), GTK_WIDGET (self),
                         gtk_widget_get_width (GTK_WIDGET (self)) / 2.0,
                         gtk_widget_get_height (GTK_WIDGET (self)));
}

void
ladle_neighbour_button_follow (LadleNeighbourButton *self)
{
  g_return_if_fail (LADLE_IS_NEIGHBOUR_BUTTON (self));

  if (self->names[0] == NULL)
    gtk_widget_error_bell (GTK_WIDGET (self));
  else if (self->names[1] == NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "panel.go", "s", self->names[0]);
  else
    show_menu (self);
}

static void
ladle_neighbour_button_dispose (GObject *object)
{
  /* The menu may still be there, when it is what closes the dialog. */
  for (GtkWidget *child; GTK_IS_POPOVER (child = gtk_widget_get_last_child (GTK_WIDGET (object)));)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (ladle_neighbour_button_parent_class)->dispose (object);
}

static void
ladle_neighbour_button_finalize (GObject *object)
{
  g_strfreev (LADLE_NEIGHBOUR_BUTTON (object)->names);
  G_OBJECT_CLASS (ladle_neighbour_button_parent_class)->finalize (object);
}

static void
ladle_neighbour_button_class_init (LadleNeighbourButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_neighbour_button_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_neighbour_button_finalize;
}

static void
ladle_neighbour_button_init (LadleNeighbourButton *self)
{
  self->label = GTK_LABEL (ladle_label_new ("", NULL));
  gtk_label_set_max_width_chars (self->label, 22);
  self->button = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, NULL);
  gtk_widget_add_css_class (self->button, "neighbour");
  adw_bin_set_child (ADW_BIN (self), self->button);
  ladle_connect (self->button, "clicked", ladle_neighbour_button_follow, self);
}

LadleNeighbourButton *
ladle_neighbour_button_new (gboolean leads_on)
{
  LadleNeighbourButton *self = g_object_new (LADLE_TYPE_NEIGHBOUR_BUTTON, NULL);
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));

  self->leads_on = leads_on;
  gtk_box_append (content, GTK_WIDGET (self->label));
  if (leads_on)
    {
      gtk_box_append (content, gtk_image_new_from_icon_name ("go-next-symbolic"));
      ladle_widget_set_label (self->button, _ ("Next Step"));
      gtk_widget_set_tooltip_text (self->button, _ ("Apply, and Edit the Next (Alt+Page Down)"));
    }
  else
    {
      gtk_box_prepend (content, gtk_image_new_from_icon_name ("go-previous-symbolic"));
      ladle_widget_set_label (self->button, _ ("Previous Step"));
      gtk_widget_set_tooltip_text (self->button, _ ("Apply, and Edit the Previous (Alt+Page Up)"));
    }
  gtk_button_set_child (GTK_BUTTON (self->button), GTK_WIDGET (content));
  return self;
}
