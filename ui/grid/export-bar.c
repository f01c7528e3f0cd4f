#include "ui/grid/export-bar.h"

#define UPDATE_MILLISECONDS 200

struct _LadleExportBar
{
  GtkBox parent_instance;

  GtkWidget *spinner;
  GtkLabel *label;
  GtkButton *button;

  char *name; /* of the file */
  char *remark;
  /* These are set while it is busy. */
  LadleExport *export; /* the task's */
  GCancellable *cancellable;
  guint update_source;
};

G_DEFINE_FINAL_TYPE (LadleExportBar, ladle_export_bar, GTK_TYPE_BOX)

static void
show (LadleExportBar *self, const char *text, const char *style)
{
  gboolean is_busy = ladle_export_bar_is_busy (self);

  gtk_label_set_text (self->label, text);
  ladle_widget_set_style (self->label, style);
  g_object_set (self->spinner, "spinning", is_busy, "visible", is_busy, NULL);
  gtk_button_set_label (self->button, is_busy ? _ ("Cancel Export") : _ ("Dismiss"));
  gtk_widget_show (GTK_WIDGET (self));
}

static char *
dup_count (LadleExportBar *self)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT, ladle_export_count_rows (self->export));
}

static gboolean
show_progress (gpointer user_data)
{
  LadleExportBar *self = user_data;
  g_autofree char *count = dup_count (self);
  g_autofree char *text = g_strdup_printf (_ ("Exporting to “%s”. Rows so far: %s"), self->name,
                                           count);

  show (self, text, NULL);
  return G_SOURCE_CONTINUE;
}

static void
on_exported (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleExportBar *self = LADLE_EXPORT_BAR (source);
  g_autofree char *count = dup_count (self);
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const char *style = NULL;

  self->export = NULL;
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->update_source, g_source_remove);
  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      g_string_printf (text, _ ("Exported to “%s”. Rows: %s"), self->name, count);
      if (self->remark != NULL)
        g_string_append_printf (text, " · %s", self->remark);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_string_printf (text, _ ("The export was cancelled, and “%s” was not written"), self->name);
  else
    {
      g_autofree char *reason = g_utf8_make_valid (error->message, -1);

      g_string_printf (text, _ ("“%s” was not written: %s"), self->name, reason);
      style = "error";
    }
  if (self->label != NULL)
    show (self, text->str, style);
}

GTask *
ladle_export_bar_start (LadleExportBar *self, const LadleExportPlan *plan, const char *remark)
{
  g_return_val_if_fail (LADLE_IS_EXPORT_BAR (self), NULL);
  g_return_val_if_fail (self->export == NULL, NULL);

  LadleExportPlan cancellable_plan = *plan;
  GTask *task;

  cancellable_plan.cancellable = self->cancellable = g_cancellable_new ();
  self->export = ladle_export_new (&cancellable_plan);
  g_free (self->name);
  self->name = g_filename_display_basename (plan->path);
  g_free (self->remark);
  self->remark = g_strdup (remark);
  self->update_source = g_timeout_add (UPDATE_MILLISECONDS, show_progress, self);
  show_progress (self);

  task = g_task_new (self, self->cancellable, on_exported, NULL);
  /* A file that is in place has been written, however late the user cancels. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, self->export, (GDestroyNotify) ladle_export_free);
  return task;
}

gboolean
ladle_export_bar_is_busy (LadleExportBar *self)
{
  g_return_val_if_fail (LADLE_IS_EXPORT_BAR (self), FALSE);

  return self->export != NULL;
}

void
ladle_export_bar_cancel (LadleExportBar *self)
{
  g_return_if_fail (LADLE_IS_EXPORT_BAR (self));

  g_cancellable_cancel (self->cancellable);
}

static void
on_clicked (LadleExportBar *self)
{
  if (ladle_export_bar_is_busy (self))
    ladle_export_bar_cancel (self);
  else
    gtk_widget_hide (GTK_WIDGET (self));
}

static void
ladle_export_bar_dispose (GObject *object)
{
  LadleExportBar *self = LADLE_EXPORT_BAR (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  self->label = NULL;
  G_OBJECT_CLASS (ladle_export_bar_parent_class)->dispose (object);
}

static void
ladle_export_bar_finalize (GObject *object)
{
  g_free (LADLE_EXPORT_BAR (object)->name);
  g_free (LADLE_EXPORT_BAR (object)->remark);
  G_OBJECT_CLASS (ladle_export_bar_parent_class)->finalize (object);
}

static void
ladle_export_bar_class_init (LadleExportBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_export_bar_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_export_bar_finalize;
}

static void
ladle_export_bar_init (LadleExportBar *self)
{
  self->spinner = gtk_spinner_new ();
  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                              "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, "lines", 3,
                              "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set (self, "spacing", 8, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "compact-bar");
  gtk_box_append (GTK_BOX (self), self->spinner);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->button));
  ladle_connect (self->button, "clicked", on_clicked, self);
}
