#include "ui/dialogs/values-dialog.h"
#include "ui/model/run-options.h"

static void
on_response (LadleRunSession *run, const char *response, AdwMessageDialog *dialog)
{
  GtkListBox *list = GTK_LIST_BOX (adw_message_dialog_get_extra_child (dialog));
  g_autoptr (LadleSettings) options = NULL;
  GtkListBoxRow *row;

  if (strcmp (response, "cancel") == 0)
    return;
  options = ladle_run_session_dup_options (run);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (list, i)) != NULL; i++)
    {
      const char *value = gtk_editable_get_text (GTK_EDITABLE (row));

      if (*value != '\0')
        ladle_run_options_set_variable (
            options, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)), value);
    }
  ladle_run_session_set_options (run, options);
}

GtkWidget *
ladle_ask_for_values (GtkWidget *parent, LadleRunSession *run, GStrv names)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);
  g_return_val_if_fail (names != NULL && names[0] != NULL, NULL);

  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *dialog = ladle_ask (
      parent, _ ("Variables"),
      _ ("Previews and runs in this window use these values. They are kept in Run Options, not in the file."),
      (LadleAnswer[]){ { .id = "ok", .label = _ ("_OK"), .appearance = ADW_RESPONSE_SUGGESTED },
                       { 0 } });

  for (guint i = 0; names[i] != NULL; i++)
    {
      GType type = ladle_variable_is_secret (names[i]) ? ADW_TYPE_PASSWORD_ENTRY_ROW
                                                       : ADW_TYPE_ENTRY_ROW;

      gtk_list_box_append (list, g_object_new (type, "use-markup", FALSE, "title", names[i],
                                               "activates-default", TRUE, NULL));
    }
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (dialog), GTK_WIDGET (list));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "ok");
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0)));
  ladle_connect (dialog, "response", on_response, run);
  return dialog;
}
