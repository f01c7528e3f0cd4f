#include "ui/widgets/composing.h"

#define COMPOSING_KEY "ladle-composing"

/* A GtkText tells of it only through one of its controllers. */
GtkIMContext *
ladle_text_find_input_method (GtkWidget *text)
{
  g_return_val_if_fail (GTK_IS_TEXT (text), NULL);

  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (text);
  GtkIMContext *method = NULL;

  for (guint i = 0; method == NULL && i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        method = gtk_event_controller_key_get_im_context (GTK_EVENT_CONTROLLER_KEY (controller));
    }
  return method;
}

/* As a composition starts, a GtkText deletes its selection. Giving up the primary selection then
 * resets the input method, which drops the first letter. A commit deletes it with no reset. */
static gboolean
clear_selection (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkIMContext *method = g_value_get_object (&values[0]);
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);
      GtkWidget *focus = gtk_window_get_focus (window);

      if (GTK_IS_TEXT (focus) && ladle_text_find_input_method (focus) == method
          && gtk_editable_get_selection_bounds (GTK_EDITABLE (focus), NULL, NULL))
        g_signal_emit_by_name (method, "commit", "");
    }
  return TRUE;
}

void
ladle_composing_init (void)
{
  g_type_class_ref (GTK_TYPE_IM_CONTEXT);
  g_signal_add_emission_hook (g_signal_lookup ("preedit-start", GTK_TYPE_IM_CONTEXT), 0,
                              clear_selection, NULL, NULL);
}

/* No text tells whether it has a preedit, only when that changes. */
static gboolean
note_preedit (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  const char *preedit = g_value_get_string (&values[1]);

  g_object_set_data (g_value_get_object (&values[0]), COMPOSING_KEY,
                     GINT_TO_POINTER (preedit != NULL && *preedit != '\0'));
  return TRUE;
}

static void
follow_preedits (GType type)
{
  g_type_class_ref (type);
  g_signal_add_emission_hook (g_signal_lookup ("preedit-changed", type), 0, note_preedit, NULL,
                              NULL);
}

static gboolean
activate (GtkWidget *widget, GVariant *arguments, gpointer action)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  if (focus != NULL && g_object_get_data (G_OBJECT (focus), COMPOSING_KEY) != NULL)
    return FALSE;
  return gtk_shortcut_action_activate (action, GTK_SHORTCUT_ACTION_EXCLUSIVE, widget, arguments);
}

GtkShortcutAction *
ladle_action_unless_composing (GtkShortcutAction *action)
{
  static gboolean is_following;

  if (!is_following)
    {
      follow_preedits (GTK_TYPE_TEXT);
      follow_preedits (GTK_TYPE_TEXT_VIEW);
      is_following = TRUE;
    }
  return gtk_callback_action_new (activate, action, g_object_unref);
}
