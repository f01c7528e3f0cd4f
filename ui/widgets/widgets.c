#include "ui/widgets/widgets.h"
#include "ui/widgets/composing.h"

#define LIST_ICON_SIZE 16
#define LIST_ICON_SCALE 2

void
ladle_widget_set_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

static GtkWidget *
make_icon_button (GType type, const char *icon, const char *label)
{
  GtkWidget *button = g_object_new (type, "icon-name", icon, "tooltip-text", label, "has-frame",
                                    FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  ladle_widget_set_label (button, label);
  return button;
}

GtkWidget *
ladle_list_icon_new (const char *name)
{
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gdk_display_get_default ()), name, NULL, LIST_ICON_SIZE,
      LIST_ICON_SCALE, GTK_TEXT_DIR_LTR, 0);

  return gtk_image_new_from_paintable (GDK_PAINTABLE (icon));
}

GtkWidget *
ladle_icon_button_new (const char *icon, const char *label)
{
  return make_icon_button (GTK_TYPE_BUTTON, icon, label);
}

GtkWidget *
ladle_action_button_new (const char *icon, const char *label, const char *action)
{
  GtkWidget *button = ladle_icon_button_new (icon, label);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  return button;
}

GtkWidget *
ladle_icon_toggle_new (const char *icon, const char *label)
{
  return make_icon_button (GTK_TYPE_TOGGLE_BUTTON, icon, label);
}

GtkWidget *
ladle_icon_menu_new (const char *icon, const char *label, GMenuModel *menu)
{
  GtkWidget *button = make_icon_button (GTK_TYPE_MENU_BUTTON, icon, label);

  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (button), menu);

  return button;
}

GtkWidget *
ladle_label_new (const char *text, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

void
ladle_label_show_text (GtkLabel *label, const char *text)
{
  g_return_if_fail (GTK_IS_LABEL (label));

  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

void
ladle_widget_set_style (gpointer widget, const char *style)
{
  gtk_widget_set_css_classes (widget, (const char *[]){ style, NULL });
}

GtkWidget *
ladle_scrolled_new (GtkWidget *child)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "vexpand", TRUE, "hexpand", TRUE,
                       NULL);
}

void
ladle_widget_set_margin (GtkWidget *widget, int margin)
{
  g_return_if_fail (GTK_IS_WIDGET (widget));

  g_object_set (widget, "margin-start", margin, "margin-end", margin, "margin-top", margin,
                "margin-bottom", margin, NULL);
}

void
ladle_widget_remove_children (GtkWidget *widget)
{
  g_return_if_fail (GTK_IS_WIDGET (widget));

  /* A list box keeps its own record of its rows, and has headers and a placeholder besides. */
  if (GTK_IS_LIST_BOX (widget))
    for (GtkListBoxRow *row;
         (row = gtk_list_box_get_row_at_index (GTK_LIST_BOX (widget), 0)) != NULL;)
      gtk_list_box_remove (GTK_LIST_BOX (widget), GTK_WIDGET (row));
  else
    while (gtk_widget_get_first_child (widget) != NULL)
      gtk_widget_unparent (gtk_widget_get_first_child (widget));
}

void
ladle_widget_add_shortcut (GtkWidget *widget, const char *trigger, GtkShortcutAction *action)
{
  g_return_if_fail (GTK_IS_WIDGET (widget));

  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  if (!g_str_equal (trigger, "Escape"))
    gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (shortcuts),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                        ladle_action_unless_composing (action)));
  gtk_widget_add_controller (widget, shortcuts);
}

void
ladle_widget_class_add_command (GtkWidgetClass *klass, const char *name, const char *trigger,
                                GtkWidgetActionActivateFunc func)
{
  g_autoptr (GtkShortcut) shortcut = NULL;

  gtk_widget_class_install_action (klass, name, NULL, func);
  if (trigger == NULL)
    return;
  shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                               gtk_named_action_new (name));
  gtk_widget_class_add_shortcut (klass, shortcut);
}

GdkRGBA
ladle_widget_get_color (GtkWidget *widget, const char *name, float alpha)
{
  GdkRGBA color = { 0.5F, 0.5F, 0.5F, 1 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color);
  color.alpha *= alpha;
  return color;
}

void
ladle_snapshot_append_text (GtkSnapshot *snapshot, PangoLayout *layout, double x, double y,
                            const GdkRGBA *color)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
}

static gboolean
remove_popover (gpointer popover)
{
  if (gtk_widget_get_parent (popover) != NULL)
    gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* A menu closes before its action is activated, so it must outlast that. */
static void
on_popover_closed (GtkWidget *popover)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, remove_popover, g_object_ref (popover), g_object_unref);
}

/* GTK would move the focus on to whatever comes first. */
static void
return_focus (GtkWidget *popover, GtkWidget *former)
{
  GtkRoot *root = gtk_widget_get_root (former);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (focus == NULL || focus == popover || gtk_widget_is_ancestor (focus, popover))
    gtk_widget_grab_focus (former);
}

void
ladle_popover_present (GtkWidget *popover, GtkWidget *parent, double x, double y)
{
  g_return_if_fail (GTK_IS_POPOVER (popover));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (parent));

  if (focus != NULL && gtk_widget_get_native (focus) == gtk_widget_get_native (parent))
    g_signal_connect_object (popover, "closed", G_CALLBACK (return_focus), focus, 0);
  gtk_widget_set_parent (popover, parent);
  gtk_popover_set_pointing_to (
      GTK_POPOVER (popover),
      &(GdkRectangle){ .x = (int) x, .y = (int) y, .width = 1, .height = 1 });
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  g_signal_connect (popover, "closed", G_CALLBACK (on_popover_closed), NULL);
  gtk_popover_popup (GTK_POPOVER (popover));
}
