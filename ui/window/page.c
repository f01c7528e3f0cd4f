/* A page's layout and its commands. */

#include "ui/forms/connection-dialog.h"
#include "ui/model/preferences.h"
#include "ui/results/results.h"
#include "ui/window/page-private.h"

G_DEFINE_FINAL_TYPE (LadlePage, ladle_page, GTK_TYPE_BOX)

static const LadleNode *
find_node (LadlePage *self, const char *name)
{
  return ladle_graph_find_node (ladle_editor_get_graph (self->editor), name);
}

static void
edit_step (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name;
  const char *key;
  int row;

  g_variant_get (parameter, "(&s&si)", &name, &key, &row);
  ladle_page_edit_step (LADLE_PAGE (widget), name, *key != '\0' ? key : NULL, row);
}

static void
reveal_step (GtkWidget *widget, const char *action, GVariant *name)
{
  ladle_canvas_reveal_step (LADLE_PAGE (widget)->canvas, g_variant_get_string (name, NULL));
}

static void
edit_note (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LadleEditor *editor = LADLE_PAGE (widget)->editor;
  int index;
  int x;
  int y;

  g_variant_get (parameter, "(iii)", &index, &x, &y);
  ladle_present_note_dialog (
      editor, widget, index >= 0 ? ladle_editor_get_graph (editor)->notes->pdata[index] : NULL, x,
      y);
}

static void
edit_connection (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name = g_variant_get_string (parameter, NULL);

  ladle_present_connection_dialog (LADLE_PAGE (widget)->editor, widget, *name != '\0' ? name : NULL,
                                   NULL);
}

static void
show_step_dialog (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LadlePage *self = LADLE_PAGE (widget);
  const LadleNode *node;
  const char *name;
  const char *kind;

  g_variant_get (parameter, "(&s&s)", &name, &kind);
  node = find_node (self, name);
  if (node == NULL)
    return;
  if (g_str_equal (kind, "copies"))
    ladle_present_copies (self->editor, widget, node);
  else if (g_str_equal (kind, "errors"))
    ladle_present_error_handling (self->editor, widget, node);
  else
    ladle_present_fields (self->editor, widget, node, g_str_equal (kind, "output"));
}

/* Saving does not throw the user out of the code that they are writing. */
static void
save (LadlePage *self)
{
  if (ladle_page_get_dialog_place (self) == LADLE_DIALOG_WHOLE_PAGE)
    ladle_step_panel_apply (self->panel);
  ladle_page_save (self);
}

static void
edit_settings (LadlePage *self)
{
  ladle_present_file_settings (self->editor, GTK_WIDGET (self));
}

static void
propose_sql (LadlePage *self)
{
  if (ladle_page_settle (self))
    ladle_present_sql_proposal (self->editor, GTK_WIDGET (self),
                                ladle_editor_get_document (self->editor), NULL);
}

static void
schedule (LadlePage *self)
{
  if (ladle_editor_get_file (self->editor) == NULL || ladle_editor_is_modified (self->editor))
    ladle_editor_tell (self->editor, _ ("Save the job first"));
  else
    ladle_present_schedule (self->editor, GTK_WIDGET (self));
}

static const struct
{
  const char *name;
  void (*func) (LadlePage *self);
} commands[] = {
  { "page.save", save },
  { "page.save-as", ladle_page_save_as },
  { "page.export", ladle_page_export },

  { "page.undo", ladle_page_undo },
  { "page.redo", ladle_page_redo },
  { "page.settings", edit_settings },
  { "page.sql", propose_sql },
  { "page.schedule", schedule },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (strcmp (commands[i].name, name) == 0)
      commands[i].func (LADLE_PAGE (widget));
}

static gboolean
ladle_page_grab_focus (GtkWidget *widget)
{
  LadlePage *self = LADLE_PAGE (widget);

  if (ladle_page_get_dialog_place (self) != LADLE_DIALOG_WHOLE_PAGE)
    return gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  ladle_step_panel_focus_option (self->panel, NULL, -1);
  return TRUE;
}

static void
ladle_page_dispose (GObject *object)
{
  LadlePage *self = LADLE_PAGE (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->monitor);
  ladle_page_forget_discarded (self);
  self->panel = NULL;
  g_signal_handlers_disconnect_by_data (self->editor, self);
  ladle_preview_session_stop (self->preview);
  ladle_run_session_abandon (self->run);
  G_OBJECT_CLASS (ladle_page_parent_class)->dispose (object);
}

static void
ladle_page_finalize (GObject *object)
{
  LadlePage *self = LADLE_PAGE (object);

  g_clear_object (&self->watched);
  g_clear_object (&self->destination);
  g_object_unref (self->cancellable);
  g_object_unref (self->preview);
  g_object_unref (self->run);
  g_object_unref (self->editor);
  G_OBJECT_CLASS (ladle_page_parent_class)->finalize (object);
}

static void
ladle_page_class_init (LadlePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ladle_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_page_finalize;
  widget_class->grab_focus = ladle_page_grab_focus;
  g_signal_new ("close-decided", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  g_signal_new ("save-ended", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  g_signal_new ("dialog-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("discarded", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("restored", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  gtk_widget_class_install_action (widget_class, "page.edit-step", "(ssi)", edit_step);
  gtk_widget_class_install_action (widget_class, "page.reveal-step", "s", reveal_step);
  gtk_widget_class_install_action (widget_class, "page.edit-note", "(iii)", edit_note);
  gtk_widget_class_install_action (widget_class, "page.edit-connection", "s", edit_connection);
  gtk_widget_class_install_action (widget_class, "page.step-dialog", "(ss)", show_step_dialog);
  ladle_page_class_install_running (widget_class);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (widget_class, commands[i].name, NULL, run_command);
}

static void
ladle_page_init (LadlePage *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}

/* The size of its end is the setting @key. */
static LadleSplit *
make_split (GtkOrientation orientation, gpointer start, const char *key)
{
  LadleSplit *split = g_object_new (LADLE_TYPE_SPLIT, "orientation", orientation, "start-child",
                                    start, "sizes-end", TRUE, NULL);

  g_settings_bind (ladle_get_preferences (), key, split, "size",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
  return split;
}

GtkWidget *
ladle_page_new (LadleEditor *editor)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  LadlePage *self = g_object_new (LADLE_TYPE_PAGE, NULL);

  self->editor = g_object_ref (editor);
  self->run = ladle_run_session_new (editor);
  self->preview = ladle_preview_session_new (self->run);
  self->results = ladle_results_new (self->run, self->preview);
  self->canvas = LADLE_CANVAS (ladle_canvas_new (self->run));
  g_object_bind_property (self->preview, "mutes-effects", self->canvas, "mutes-effects",
                          G_BINDING_DEFAULT);
  self->drawing = GTK_WIDGET (
      make_split (GTK_ORIENTATION_VERTICAL, self->canvas, "results-height"));
  ladle_split_set_child (LADLE_SPLIT (self->drawing), GTK_PACK_END, self->results);
  self->split = make_split (GTK_ORIENTATION_HORIZONTAL, self->drawing, "panel-width");
  ladle_page_init_monitor (self);
  ladle_page_init_dialog (self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->split));
  return GTK_WIDGET (self);
}

LadleEditor *
ladle_page_get_editor (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), NULL);

  return self->editor;
}

LadleRunSession *
ladle_page_get_run (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), NULL);

  return self->run;
}

LadlePreviewSession *
ladle_page_get_preview (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), NULL);

  return self->preview;
}

LadleCanvas *
ladle_page_get_canvas (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), NULL);

  return self->canvas;
}
