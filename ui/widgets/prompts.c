#include "ui/widgets/prompts.h"

#define CHOOSER_KEY "ladle-chooser"
#define FOLDER_KEY "ladle-chooser-folder"

typedef struct
{
  GtkWidget *parent;
  LadleFileFunc chosen;
  LadleFilesFunc chosen_all; /* in its place */
  void (*cancelled) (gpointer user_data);
  gpointer user_data;
} Choosing;

static void
follow_dialog (GtkWidget *parent, GtkWidget *dialog)
{
  gtk_widget_set_can_target (parent, !gtk_widget_get_mapped (dialog));
}

/* A tooltip that came up behind it would stay, and GTK 4.8 would then move it into the dialog with
 * its old coordinates, which may be off the screen. */
void
ladle_dialog_silence_parent (GtkWindow *dialog)
{
  GtkWindow *parent = gtk_window_get_transient_for (dialog);

  if (parent == NULL || !gtk_window_get_modal (dialog))
    return;
  g_signal_connect_object (dialog, "map", G_CALLBACK (follow_dialog), parent,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (dialog, "unmap", G_CALLBACK (follow_dialog), parent,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

GtkWidget *
ladle_ask (GtkWidget *parent, const char *heading, const char *body, const LadleAnswer *answers)
{
  g_return_val_if_fail (GTK_IS_WIDGET (parent), NULL);

  g_autofree char *valid = g_utf8_make_valid (body, -1);
  GtkWidget *widget = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)), heading,
                                              valid);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (widget);

  adw_message_dialog_add_response (dialog, "cancel",
                                   answers != NULL ? _ ("_Cancel") : _ ("_Close"));
  adw_message_dialog_set_close_response (dialog, "cancel");
  adw_message_dialog_set_default_response (dialog, "cancel");
  for (const LadleAnswer *answer = answers; answer != NULL && answer->id != NULL; answer++)
    {
      adw_message_dialog_add_response (dialog, answer->id, answer->label);
      adw_message_dialog_set_response_appearance (dialog, answer->id, answer->appearance);
      if (answer->appearance == ADW_RESPONSE_SUGGESTED)
        adw_message_dialog_set_default_response (dialog, answer->id);
    }
  ladle_dialog_silence_parent (GTK_WINDOW (dialog));
  gtk_window_present (GTK_WINDOW (dialog));
  return widget;
}

static void
on_response (GtkFileChooser *chooser, int response, const Choosing *choosing)
{
  G_GNUC_UNUSED g_autoptr (GObject)
      owned = g_object_steal_data (G_OBJECT (choosing->parent), CHOOSER_KEY);
  g_autoptr (GListModel) files = NULL;
  g_autoptr (GFile) file = NULL;

  if (response == GTK_RESPONSE_ACCEPT)
    {
      files = gtk_file_chooser_get_files (chooser);
      file = g_list_model_get_item (files, 0);
    }

  if (file != NULL && choosing->chosen_all != NULL)
    choosing->chosen_all (files, choosing->user_data);
  else if (file != NULL)
    choosing->chosen (file, choosing->user_data);
  else if (choosing->cancelled != NULL)
    choosing->cancelled (choosing->user_data);
}

static void
start_at (GtkFileChooser *chooser, GFile *file)
{
  GtkFileChooserAction action = gtk_file_chooser_get_action (chooser);
  g_autofree char *name = g_file_get_basename (file);
  g_autoptr (GFile) found = g_object_ref (file);
  GFileType type;

  while ((type = g_file_query_file_type (found, G_FILE_QUERY_INFO_NONE, NULL))
         == G_FILE_TYPE_UNKNOWN)
    {
      g_autoptr (GFile) missing = found;

      found = g_file_get_parent (missing);
      if (found == NULL)
        return;
    }
  if (type != G_FILE_TYPE_DIRECTORY)
    {
      gtk_file_chooser_set_file (chooser, found, NULL);
      return;
    }
  gtk_file_chooser_set_current_folder (chooser, found, NULL);
  if (action == GTK_FILE_CHOOSER_ACTION_SAVE && found != file)
    gtk_file_chooser_set_current_name (chooser, name);
}

void
ladle_choosers_start_in (GtkWindow *window, GFile *folder)
{
  g_return_if_fail (GTK_IS_WINDOW (window));
  g_return_if_fail (G_IS_FILE (folder));

  g_object_set_data_full (G_OBJECT (window), FOLDER_KEY, g_object_ref (folder), g_object_unref);
}

static GFile *
dup_first_folder (GtkWidget *parent, const LadleFileHints *hints)
{
  if (hints->neighbour != NULL)
    return g_file_get_parent (hints->neighbour);
  for (GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (parent)); window != NULL;
       window = gtk_window_get_transient_for (window))
    {
      GFile *folder = g_object_get_data (G_OBJECT (window), FOLDER_KEY);

      if (folder != NULL)
        return g_object_ref (folder);
    }
  return NULL;
}

GtkFileFilter *
ladle_kettle_filter_new (const char *const *suffixes)
{
  GtkFileFilter *filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("Kettle files"));
  for (; *suffixes != NULL; suffixes++)
    gtk_file_filter_add_suffix (filter, *suffixes);
  return filter;
}

static void
show_chooser (const Choosing *wanted, const char *title, GtkFileChooserAction action,
              const LadleFileHints *hints)
{
  GtkWidget *parent = wanted->parent;
  gpointer chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (parent)),
                                                  action, NULL, NULL);
  Choosing *choosing = g_memdup2 (wanted, sizeof *choosing);
  g_autoptr (GFile) folder = dup_first_folder (parent, hints);

  choosing->cancelled = hints->cancelled;
  if (wanted->chosen_all != NULL && action == GTK_FILE_CHOOSER_ACTION_OPEN)
    gtk_file_chooser_set_select_multiple (chooser, TRUE);
  if (hints->present != NULL)
    start_at (chooser, hints->present);
  else if (folder != NULL)
    gtk_file_chooser_set_current_folder (chooser, folder, NULL);
  if (hints->name != NULL)
    gtk_file_chooser_set_current_name (chooser, hints->name);
  if (hints->filter != NULL)
    gtk_file_chooser_add_filter (chooser, hints->filter);
  g_object_set_data_full (chooser, CHOOSER_KEY, choosing, g_free);
  /* GTK keeps no native dialog alive, so the parent does until the answer comes. */
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, chooser, g_object_unref);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), choosing);
  gtk_native_dialog_set_modal (chooser, TRUE);
  gtk_native_dialog_show (chooser);
}

void
ladle_choose_file (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                   const LadleFileHints *hints, LadleFileFunc chosen, gpointer user_data)
{
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (hints != NULL);

  show_chooser (&(Choosing){ .parent = parent, .chosen = chosen, .user_data = user_data }, title,
                action, hints);
}

void
ladle_choose_files (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                    const LadleFileHints *hints, LadleFilesFunc chosen, gpointer user_data)
{
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (hints != NULL);

  show_chooser (&(Choosing){ .parent = parent, .chosen_all = chosen, .user_data = user_data },
                title, action, hints);
}
