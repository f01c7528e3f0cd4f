#include "ui/widgets/popups.h"

#include <gtk/gtk.h>

#define TOOLTIP_WIDTH_CHARS 60

/* Weak pointers. */
static GdkSurface *pointed_surface;
static GtkWidget *latest_popover;
static GtkWidget *tooltip_window;

/* Whether a key or a button has been pressed since the pointer last moved. */
static gboolean is_pointer_parked;

static gboolean
is_made_up_motion (GdkEvent *event)
{
  return gdk_event_get_event_type (event) == GDK_MOTION_NOTIFY
         && gdk_event_get_time (event) == GDK_CURRENT_TIME;
}

static void
follow_pointer (GdkSurface *surface, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS)
    is_pointer_parked = TRUE;
  else if (type == GDK_MOTION_NOTIFY && !is_made_up_motion (event))
    is_pointer_parked = FALSE;
  else if (type == GDK_ENTER_NOTIFY)
    g_set_weak_pointer (&pointed_surface, surface);
  else if (type == GDK_LEAVE_NOTIFY && surface == pointed_surface)
    g_clear_weak_pointer (&pointed_surface);
}

/* A hook cannot stop an event, but it runs before the handler that gives it to the widgets. */
static void
set_deaf (GdkSurface *surface, guint signal, gboolean is_deaf)
{
  GtkNative *native = gtk_native_get_for_surface (surface);
  GSignalMatchType match = G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA;
  gulong hearing = g_signal_handler_find (surface, match | G_SIGNAL_MATCH_UNBLOCKED, signal, 0,
                                          NULL, NULL, native);

  if (is_deaf && hearing != 0)
    g_signal_handler_block (surface, hearing);
  else if (!is_deaf && hearing == 0)
    g_signal_handlers_unblock_matched (surface, match, signal, 0, NULL, NULL, native);
}

/* After a layout, GDK makes up a motion in the window. On X11 it does so even if the pointer is by
 * then on a list in front, and the next click would go to the widget behind that list. */
static gboolean
on_event (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GdkSurface *surface = g_value_get_object (&values[0]);
  GdkEvent *event = g_value_peek_pointer (&values[1]);
  gboolean is_elsewhere;

  follow_pointer (surface, event);
  is_elsewhere = pointed_surface != NULL && pointed_surface != surface
                 && gdk_surface_get_mapped (pointed_surface);
  set_deaf (surface, hint->signal_id, is_elsewhere && is_made_up_motion (event));
  return TRUE;
}

static gboolean
would_cover_popover (GtkWidget *tooltip)
{
  return latest_popover != NULL && gtk_widget_get_mapped (latest_popover)
         && gtk_widget_get_parent (tooltip) != latest_popover;
}

/* GTK brings a tooltip back whenever any widget's tooltip is set, as happens during typing. */
static void
on_tooltip_shown (GtkWidget *tooltip)
{
  if (is_pointer_parked || would_cover_popover (tooltip))
    gtk_widget_hide (tooltip);
}

/* GTK hands a tooltip to the window that gets an event, and only then hides it. Meanwhile it is
 * shown at its old offset in the new window, which may be on no monitor. */
static void
on_tooltip_moved (GtkWidget *tooltip)
{
  if (gtk_widget_get_parent (tooltip) == NULL)
    gtk_widget_hide (tooltip);
}

/* GTK allows the width of one Latin letter for each character, which is half of a Chinese one. */
static void
fit_label (GtkLabel *label)
{
  gtk_label_set_max_width_chars (label, TOOLTIP_WIDTH_CHARS);
}

static void
adopt_tooltip (GtkWidget *tooltip)
{
  GtkWidget *box = gtk_widget_get_first_child (tooltip);

  g_set_weak_pointer (&tooltip_window, tooltip);
  g_signal_connect (tooltip, "show", G_CALLBACK (on_tooltip_shown), NULL);
  g_signal_connect (tooltip, "notify::parent", G_CALLBACK (on_tooltip_moved), NULL);
  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LABEL (child))
      {
        fit_label (GTK_LABEL (child));
        g_signal_connect (child, "notify::max-width-chars", G_CALLBACK (fit_label), NULL);
      }
}

static gboolean
on_realized (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (&values[0]);

  if (widget != tooltip_window && g_str_equal (gtk_widget_get_css_name (widget), "tooltip"))
    adopt_tooltip (widget);
  return TRUE;
}

static gboolean
on_shown (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (&values[0]);

  if (!GTK_IS_POPOVER (widget))
    return TRUE;
  g_set_weak_pointer (&latest_popover, widget);
  if (tooltip_window != NULL)
    gtk_widget_hide (tooltip_window);
  return TRUE;
}

static void
add_hook (GType type, const char *signal, GSignalEmissionHook hook)
{
  g_type_class_ref (type);
  g_signal_add_emission_hook (g_signal_lookup (signal, type), 0, hook, NULL, NULL);
}

void
ladle_popups_init (void)
{
  add_hook (GDK_TYPE_SURFACE, "event", on_event);
  add_hook (GTK_TYPE_WIDGET, "realize", on_realized);
  add_hook (GTK_TYPE_WIDGET, "show", on_shown);
}
