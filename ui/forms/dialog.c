#include "ui/forms/dialog.h"
#include "ui/forms/form.h"
#include "ui/widgets/prompts.h"

#define DIALOG_KEY "ladle-dialog"

typedef struct
{
  LadleConfirmFunc confirm;
  gpointer user_data;
  GtkWidget *button; /* or NULL */
} Dialog;

static void
confirm (GtkWindow *window)
{
  const Dialog *self = g_object_get_data (G_OBJECT (window), DIALOG_KEY);

  if (self->button != NULL && !gtk_widget_get_sensitive (self->button))
    return;
  if (self->confirm == NULL || self->confirm (gtk_window_get_child (window), self->user_data))
    gtk_window_destroy (window);
}

static gboolean
on_confirm_key (GtkWidget *window, GVariant *arguments, gpointer user_data)
{
  confirm (GTK_WINDOW (window));
  return TRUE;
}

void
ladle_dialog_set_confirmable (GtkWidget *content, gboolean confirmable)
{
  g_return_if_fail (GTK_IS_WIDGET (content));

  const Dialog *self = g_object_get_data (G_OBJECT (gtk_widget_get_root (content)), DIALOG_KEY);

  gtk_widget_set_sensitive (self->button, confirmable);
}

GtkWidget *
ladle_dialog_add_button (GtkWidget *dialog, const char *label)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  g_return_val_if_fail (GTK_IS_WIDGET (dialog), NULL);

  gtk_header_bar_pack_end (GTK_HEADER_BAR (gtk_window_get_titlebar (GTK_WINDOW (dialog))), button);
  return button;
}

GtkWidget *
ladle_dialog_new (GtkWidget *parent, const char *title, gpointer content, const char *verb,
                  LadleConfirmFunc func, gpointer user_data)
{
  g_return_val_if_fail (GTK_IS_WIDGET (parent), NULL);

  GtkWidget *header = g_object_new (GTK_TYPE_HEADER_BAR, "show-title-buttons", verb == NULL, NULL);
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "title", title, "titlebar", header, "child",
                                    content, "transient-for", gtk_widget_get_root (parent), "modal",
                                    verb != NULL, "destroy-with-parent", TRUE, "default-width", 560,
                                    NULL);

  Dialog *self = g_memdup2 (&(Dialog){ .confirm = func, .user_data = user_data }, sizeof *self);

  g_object_set_data_full (G_OBJECT (window), DIALOG_KEY, self, g_free);
  ladle_dialog_silence_parent (GTK_WINDOW (window));
  ladle_widget_set_help (window, "designer.md#dialogs");
  ladle_widget_add_shortcut (window, "Escape", gtk_named_action_new ("window.close"));
  ladle_widget_add_shortcut (window, "<Control>Return",
                             gtk_callback_action_new (on_confirm_key, NULL, NULL));
  if (verb != NULL)
    {
      GtkWidget *button = ladle_dialog_add_button (window, verb);

      self->button = button;
      gtk_widget_add_css_class (button, "suggested-action");
      ladle_connect (button, "clicked", confirm, window);
      gtk_header_bar_pack_start (GTK_HEADER_BAR (header),
                                 g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Cancel"),
                                               "use-underline", TRUE, "action-name", "window.close",
                                               NULL));
    }
  if (LADLE_IS_FORM (content))
    {
      ladle_connect (content, "activated", confirm, window);
      ladle_form_take_undo_keys (content, window);
      ladle_form_focus_option (content, NULL, -1);
    }
  return window;
}
