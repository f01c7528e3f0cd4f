#include "ui/widgets/composing.h"

#define COMPOSING_KEY "ladle-composing"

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
