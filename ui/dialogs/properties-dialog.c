#include "ui/dialogs/properties-dialog.h"

#include "base/context.h"
#include "base/error.h"
#include "ui/dialogs/property-row.h"
#include "ui/manual/manual.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"

struct _LadlePropertiesDialog
{
  GtkWindow parent_instance;

  char *path;
  LadleContext *context;
  LadlePropertiesSheet *sheet; /* NULL until it has been read */
  GFileMonitor *monitor;
  GCancellable *loading;
  gboolean is_saving; /* the sheet then belongs to another thread */
  gboolean drops_changes;

  GtkWidget *content;
  GtkInfoBar *outside_change;
  GtkListBox *list;
  GtkLabel *status;
};

G_DEFINE_FINAL_TYPE (LadlePropertiesDialog, ladle_properties_dialog, GTK_TYPE_WINDOW)

static guint file_changed_signal;

gboolean
ladle_properties_dialog_is_modified (LadlePropertiesDialog *self)
{
  g_return_val_if_fail (LADLE_IS_PROPERTIES_DIALOG (self), FALSE);

  return self->sheet != NULL && ladle_properties_sheet_is_modified (self->sheet);
}

static void
show_status (LadlePropertiesDialog *self, const char *text, const char *style)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (self->status, valid);
  ladle_widget_set_style (self->status, style);
}

static void
add_variable (LadlePropertiesDialog *self)
{
  GtkWidget *row;

  if (self->sheet == NULL || self->is_saving)
    return;
  row = ladle_property_row_new (ladle_properties_sheet_add (self->sheet));
  gtk_list_box_append (self->list, row);
  gtk_widget_grab_focus (row);
}

/* Takes over @sheet. */
static void
set_sheet (LadlePropertiesDialog *self, LadlePropertiesSheet *sheet)
{
  const GPtrArray *entries = ladle_properties_sheet_get_entries (sheet);

  gtk_root_set_focus (GTK_ROOT (self), NULL);
  ladle_widget_remove_children (GTK_WIDGET (self->list));
  g_clear_pointer (&self->sheet, ladle_properties_sheet_free);
  self->sheet = sheet;
  for (guint i = 0; i < entries->len; i++)
    gtk_list_box_append (self->list, ladle_property_row_new (entries->pdata[i]));
  if (entries->len == 0)
    add_variable (self);
  show_status (self, self->path, "detail");
  gtk_info_bar_set_revealed (self->outside_change, FALSE);
}

static void
load_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  LadlePropertiesSheet *sheet = ladle_properties_sheet_load (path, &error);

  if (sheet != NULL)
    g_task_return_pointer (task, sheet, (GDestroyNotify) ladle_properties_sheet_free);
  else
    g_task_return_error (task, error);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadlePropertiesSheet) sheet = g_task_propagate_pointer (G_TASK (result), &error);
  LadlePropertiesDialog *self = data;

  if (sheet == NULL)
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        show_status (self, error->message, "error");
      return;
    }
  if (self->sheet != NULL && !self->drops_changes
      && ladle_properties_sheets_agree (sheet, self->sheet))
    return;
  if (ladle_properties_dialog_is_modified (self) && !self->drops_changes)
    gtk_info_bar_set_revealed (self->outside_change, TRUE);
  else
    set_sheet (self, g_steal_pointer (&sheet));
  self->drops_changes = FALSE;
  g_signal_emit (self, file_changed_signal, 0);
}

static void
load (LadlePropertiesDialog *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  g_autoptr (GTask) task = NULL;

  if (self->is_saving)
    return;
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
  self->loading = g_cancellable_new ();
  task = g_task_new (NULL, self->loading, on_loaded, self);
  g_task_set_task_data (task, g_strdup (self->path), g_free);
  ladle_task_run (task, load_in_thread);
}

static void
on_reload_answered (LadlePropertiesDialog *self, int response)
{
  self->drops_changes = response == GTK_RESPONSE_ACCEPT;
  gtk_info_bar_set_revealed (self->outside_change, FALSE);
  if (self->drops_changes)
    load (self);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer overwrite, GCancellable *cancellable)
{
  GError *error = NULL;

  if (ladle_properties_sheet_save (LADLE_PROPERTIES_DIALOG (source)->sheet, overwrite != NULL,
                                   &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void start_saving (LadlePropertiesDialog *self, gboolean overwrite);

static void
overwrite_file (LadlePropertiesDialog *self)
{
  start_saving (self, TRUE);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  LadlePropertiesDialog *self = LADLE_PROPERTIES_DIALOG (source);
  const LadleAnswer answers[] = {
    { .id = "overwrite", .label = _ ("_Overwrite"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
    { 0 },
  };
  g_autoptr (GError) error = NULL;

  self->is_saving = FALSE;
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return;
  gtk_widget_set_sensitive (self->content, TRUE);
  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      g_signal_emit (self, file_changed_signal, 0);
      gtk_window_destroy (GTK_WINDOW (self));
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    ladle_connect (ladle_ask (GTK_WIDGET (self), _ ("Overwrite the Changed File?"),
                              _ ("Another program has changed the file since it was opened."),
                              answers),
                   "response::overwrite", overwrite_file, self);
  else
    show_status (self, error->message, "error");
}

static void
start_saving (LadlePropertiesDialog *self, gboolean overwrite)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, on_saved, NULL);

  self->is_saving = TRUE;
  g_cancellable_cancel (self->loading);
  gtk_root_set_focus (GTK_ROOT (self), NULL);
  gtk_widget_set_sensitive (self->content, FALSE);
  g_task_set_task_data (task, GINT_TO_POINTER (overwrite), NULL);
  ladle_task_run_to_end (task, save_in_thread);
}

static void
save (LadlePropertiesDialog *self)
{
  if (self->is_saving)
    return;
  if (ladle_properties_dialog_is_modified (self))
    start_saving (self, FALSE);
  else
    gtk_window_destroy (GTK_WINDOW (self));
}

static void
on_close_answered (LadlePropertiesDialog *self, const char *response, GtkWindow *question)
{
  /* It outlives the dialog, and would then reach for it. */
  gtk_window_set_transient_for (question, NULL);
  if (g_str_equal (response, "save"))
    save (self);
  else if (g_str_equal (response, "discard"))
    gtk_window_destroy (GTK_WINDOW (self));
}

static gboolean
ladle_properties_dialog_close_request (GtkWindow *window)
{
  LadlePropertiesDialog *self = LADLE_PROPERTIES_DIALOG (window);
  const LadleAnswer answers[] = {
    { .id = "discard", .label = _ ("_Discard"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
    { .id = "save", .label = _ ("_Save"), .appearance = ADW_RESPONSE_SUGGESTED },
    { 0 },
  };
  g_autofree char *body = NULL;

  if (self->is_saving)
    return GDK_EVENT_STOP;
  if (!ladle_properties_dialog_is_modified (self))
    return GDK_EVENT_PROPAGATE;
  body = g_strdup_printf (_ ("“%s” has changes that are not saved."),
                          gtk_window_get_title (window));
  ladle_connect (ladle_ask (GTK_WIDGET (self), _ ("Save the Changes?"), body, answers), "response",
                 on_close_answered, self);
  return GDK_EVENT_STOP;
}

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (g_str_equal (name, "properties.save"))
    save (LADLE_PROPERTIES_DIALOG (widget));
  else
    add_variable (LADLE_PROPERTIES_DIALOG (widget));
}

static void
remove_variable (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadlePropertiesDialog *self = LADLE_PROPERTIES_DIALOG (widget);
  int index = g_variant_get_int32 (parameter);
  GtkWidget *row = GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, index));
  GtkWidget *next = gtk_widget_get_next_sibling (row);

  gtk_root_set_focus (GTK_ROOT (self), NULL);
  gtk_list_box_remove (self->list, row);
  g_ptr_array_remove_index (ladle_properties_sheet_get_entries (self->sheet), index);
  if (next != NULL)
    gtk_widget_grab_focus (next);
}

static void
find_uses (GtkWidget *widget, const char *name, GVariant *index)
{
  const GPtrArray *entries = ladle_properties_sheet_get_entries (
      LADLE_PROPERTIES_DIALOG (widget)->sheet);
  const LadleProperty *entry = entries->pdata[g_variant_get_int32 (index)];

  if (*entry->name != '\0')
    gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (widget))),
                                "win.find-variable", "s", entry->name);
}

static void
ladle_properties_dialog_unrealize (GtkWidget *widget)
{
  LadlePropertiesDialog *self = LADLE_PROPERTIES_DIALOG (widget);

  g_cancellable_cancel (self->loading);
  g_clear_object (&self->monitor);
  GTK_WIDGET_CLASS (ladle_properties_dialog_parent_class)->unrealize (widget);
}

static void
ladle_properties_dialog_finalize (GObject *object)
{
  LadlePropertiesDialog *self = LADLE_PROPERTIES_DIALOG (object);

  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->sheet, ladle_properties_sheet_free);
  ladle_context_unref (self->context);
  g_free (self->path);
  G_OBJECT_CLASS (ladle_properties_dialog_parent_class)->finalize (object);
}

static void
ladle_properties_dialog_class_init (LadlePropertiesDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_properties_dialog_finalize;
  widget_class->unrealize = ladle_properties_dialog_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = ladle_properties_dialog_close_request;
  file_changed_signal = g_signal_new ("file-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LADLE_RESOURCES "/dialogs/properties-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LadlePropertiesDialog, content);
  gtk_widget_class_bind_template_child (widget_class, LadlePropertiesDialog, outside_change);
  gtk_widget_class_bind_template_child (widget_class, LadlePropertiesDialog, list);
  gtk_widget_class_bind_template_child (widget_class, LadlePropertiesDialog, status);
  ladle_widget_class_add_command (widget_class, "properties.save", "<Control>s|<Control>Return",
                                  run_command);
  ladle_widget_class_add_command (widget_class, "properties.add", "<Control>n", run_command);
  gtk_widget_class_install_action (widget_class, "properties.remove", "i", remove_variable);
  gtk_widget_class_install_action (widget_class, "properties.where-used", "i", find_uses);
}

static void
ladle_properties_dialog_init (LadlePropertiesDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_info_bar_add_child (self->outside_change,
                          ladle_label_new (_ ("Another program has changed this file"), "heading"));
  gtk_info_bar_add_button (self->outside_change, _ ("Re_load"), GTK_RESPONSE_ACCEPT);
  ladle_connect (self->outside_change, "response", on_reload_answered, self);
  ladle_widget_add_shortcut (GTK_WIDGET (self), "Escape", gtk_named_action_new ("window.close"));
  ladle_widget_set_help (GTK_WIDGET (self), "designer.md#kettleproperties");
}

GtkWindow *
ladle_properties_dialog_new (GtkWindow *parent, const char *path)
{
  g_return_val_if_fail (GTK_IS_WINDOW (parent), NULL);
  g_return_val_if_fail (path != NULL, NULL);

  LadlePropertiesDialog *self = g_object_new (LADLE_TYPE_PROPERTIES_DIALOG, "transient-for", parent,
                                              NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  self->path = g_file_get_path (file);
  self->context = ladle_context_ref (ladle_context_get ());
  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    ladle_connect (self->monitor, "changed", load, self);
  load (self);
  return GTK_WINDOW (self);
}
