/* Keeps a form's controls and its settings alike. */

#include "ui/forms/form-private.h"

G_DEFINE_FINAL_TYPE (LadleForm, ladle_form, GTK_TYPE_BOX)

enum
{
  PROP_CAN_UNDO = 1,
  PROP_CAN_REDO,
  N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

void
ladle_form_publish_undo (LadleForm *self)
{
  ladle_publish_flag (self, properties[PROP_CAN_UNDO], &self->undo.published_can_undo,
                      ladle_form_can_undo (self));
  ladle_publish_flag (self, properties[PROP_CAN_REDO], &self->undo.published_can_redo,
                      ladle_form_can_redo (self));
}

void
ladle_form_changed (LadleForm *self)
{
  ladle_form_update_pages (self);
  /* Its columns are the rows of another table. */
  for (guint i = 0; i < self->controls->len; i++)
    {
      const LadleControl *control = self->controls->pdata[i];

      if (control->option->kind == LADLE_OPTION_GRID)
        ladle_grid_refresh (LADLE_GRID (control->input));
    }
  ladle_form_queue_record (self, TRUE);
  g_signal_emit_by_name (self, "changed");
}

void
ladle_form_reload (LadleForm *self)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  self->loading = TRUE;
  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];

      control->load (control);
    }
  self->loading = FALSE;
  ladle_form_queue_record (self, FALSE);
  ladle_form_update_pages (self);
}

const char *
ladle_form_get_connection (LadleForm *self)
{
  const LadleOption *option = ladle_options_find_kind (ladle_settings_get_options (self->settings),
                                                       LADLE_OPTION_CONNECTION);

  return option != NULL ? ladle_settings_get_string (self->settings, option->path) : NULL;
}

const LadleDescriptor *
ladle_form_get_descriptor (LadleForm *self)
{
  const LadleNode *node = NULL;

  if (self->outer != NULL)
    return ladle_form_get_descriptor (self->outer);
  if (self->editor != NULL)
    node = ladle_graph_find_node (ladle_editor_get_graph (self->editor), self->step);
  if (node == NULL || node->descriptor == NULL
      || node->descriptor->options != ladle_settings_get_options (self->settings))
    return NULL;
  return node->descriptor;
}

void
ladle_form_activate (LadleForm *self)
{
  if (self->outer != NULL)
    ladle_form_activate (self->outer);
  else
    g_signal_emit_by_name (self, "activated");
}

LadleContextScope
ladle_form_enter_context (LadleForm *self)
{
  if (self->editor == NULL)
    return (LadleContextScope){ 0 };
  return ladle_editor_enter_context (self->editor);
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleInspection *inspection = ladle_inspect_finish (result);
  LadleForm *self = user_data;

  if (inspection == NULL)
    return;
  g_clear_pointer (&self->upstream, ladle_inspection_free);
  self->upstream = inspection;
  if (inspection->output != NULL)
    {
      ladle_schema_unref (inspection->input);
      inspection->input = g_steal_pointer (&inspection->output);
    }
  g_clear_object (&self->inspecting);
  ladle_form_suggest_again (self);
}

void
ladle_form_inspect (LadleForm *self)
{
  LadleInspectFlags flags = 0;

  if (ladle_graph_find_node (ladle_editor_get_graph (self->editor), self->step) == NULL)
    return;
  g_cancellable_cancel (self->inspecting);
  g_clear_object (&self->inspecting);
  self->inspecting = g_cancellable_new ();
  if (self->has_connected)
    flags |= LADLE_INSPECT_CONNECT;
  if (self->offers_output)
    flags |= LADLE_INSPECT_OUTPUT;
  ladle_inspect_async (self->editor, self->step, NULL, flags, NULL, self->inspecting, on_inspected,
                       self);
}

static void
on_step_renamed (LadleForm *self, const char *old_name, const char *new_name)
{
  if (g_strcmp0 (self->step, old_name) != 0)
    return;
  g_free (self->step);
  self->step = g_strdup (new_name);
}

static void
ladle_form_dispose (GObject *object)
{
  LadleForm *self = LADLE_FORM (object);

  self->loading = TRUE;
  ladle_form_stop_undo (self);
  g_cancellable_cancel (self->cancellable);
  g_clear_weak_pointer (&self->awaiting);
  g_cancellable_cancel (self->inspecting);
  G_OBJECT_CLASS (ladle_form_parent_class)->dispose (object);
}

static void
ladle_form_finalize (GObject *object)
{
  LadleForm *self = LADLE_FORM (object);

  g_ptr_array_unref (self->controls);
  g_clear_pointer (&self->upstream, ladle_inspection_free);
  g_clear_object (&self->inspecting);
  g_object_unref (self->cancellable);
  ladle_settings_free (self->settings);
  g_free (self->step);
  g_clear_object (&self->editor);
  G_OBJECT_CLASS (ladle_form_parent_class)->finalize (object);
}

static void
ladle_form_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_CAN_UNDO)
    g_value_set_boolean (value, ladle_form_can_undo (LADLE_FORM (object)));
  else
    g_value_set_boolean (value, ladle_form_can_redo (LADLE_FORM (object)));
}

static void
ladle_form_class_init (LadleFormClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_form_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_form_finalize;
  G_OBJECT_CLASS (klass)->get_property = ladle_form_get_property;
  properties[PROP_CAN_UNDO] = ladle_param_spec_flag ("can-undo");
  properties[PROP_CAN_REDO] = ladle_param_spec_flag ("can-redo");
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPERTIES, properties);
  g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
ladle_form_init (LadleForm *self)
{
  self->controls = g_ptr_array_new_with_free_func (g_free);
  self->cancellable = g_cancellable_new ();
  self->pages = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  self->status = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                               PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, "lines", 5, "ellipsize",
                               PANGO_ELLIPSIZE_END, "selectable", TRUE, "visible", FALSE, NULL);
  ladle_widget_set_margin (GTK_WIDGET (self->status), 12);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->switcher = g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->pages, "halign",
                                 GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (self->switcher, "form-pages");
  self->placeholder = g_object_new (GTK_TYPE_LABEL, "label", _ ("This step has no options"),
                                    "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (self->placeholder, "dim-label");
  ladle_widget_set_margin (self->placeholder, 12);
  gtk_box_append (GTK_BOX (self), self->switcher);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->pages));
  gtk_box_append (GTK_BOX (self), self->placeholder);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->status));
  gtk_box_append (GTK_BOX (self), ladle_form_make_help_bar (self));
}

static LadleForm *
make_form (LadleForm *outer, LadleEditor *editor, const char *step, LadleSettings *settings)
{
  LadleForm *self = g_object_new (LADLE_TYPE_FORM, NULL);

  self->outer = outer;
  g_set_object (&self->editor, editor);
  self->step = g_strdup (step);
  self->settings = settings;
  ladle_form_add_pages (self);
  ladle_form_reload (self);
  ladle_form_show_help (self, NULL);
  if (outer == NULL)
    ladle_form_start_undo (self);
  if (editor == NULL)
    return self;
  ladle_form_inspect (self);
  ladle_connect (editor, "step-renamed", on_step_renamed, self);
  ladle_watch (editor, ladle_form_inspect, self, "graph");
  ladle_connect (editor, "catalog-changed", ladle_form_suggest_again, self);
  return self;
}

LadleForm *
ladle_form_new (LadleEditor *editor, const char *step, LadleSettings *settings)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor) || (editor == NULL && step == NULL), NULL);
  g_return_val_if_fail (settings != NULL, NULL);

  return make_form (NULL, editor, step, settings);
}

LadleForm *
ladle_form_new_inner (LadleForm *outer, LadleSettings *settings)
{
  return make_form (outer, outer->editor, outer->step, settings);
}

void
ladle_form_offer_output (LadleForm *self)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  self->offers_output = TRUE;
  ladle_form_inspect (self);
}

LadleEditor *
ladle_form_get_editor (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), NULL);

  return self->editor;
}

const char *
ladle_form_get_step (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), NULL);

  return self->step;
}

LadleSettings *
ladle_form_get_settings (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), NULL);

  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];

      if (control->commit != NULL)
        control->commit (control);
      else if (LADLE_IS_GRID (control->input))
        ladle_grid_commit (LADLE_GRID (control->input));
    }
  return self->settings;
}

const LadleSettings *
ladle_form_peek_settings (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), NULL);

  return self->settings;
}

void
ladle_form_set_settings (LadleForm *self, LadleSettings *settings)
{
  g_return_if_fail (LADLE_IS_FORM (self));
  g_return_if_fail (settings != NULL);

  ladle_settings_free (self->settings);
  self->settings = settings;
  ladle_form_reload (self);
}

LadleControl *
ladle_form_find_control (LadleForm *self, const char *key)
{
  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];

      if (key != NULL ? g_str_equal (control->option->path, key)
                      : gtk_widget_get_visible (control->widget))
        return control;
    }
  return NULL;
}

void
ladle_control_focus (LadleControl *self, int row, const LadleOption *column)
{
  if (self->focus != NULL)
    self->focus (self);
  else if (!gtk_widget_grab_focus (self->input))
    gtk_widget_child_focus (self->input, GTK_DIR_TAB_FORWARD);
  if (row >= 0 && LADLE_IS_GRID (self->input))
    ladle_grid_set_cursor (LADLE_GRID (self->input), row, ladle_control_find_column (self, column));
}

void
ladle_form_focus_option (LadleForm *self, const char *key, int row)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  LadleControl *control = ladle_form_find_control (self, key);

  if (control == NULL)
    return;
  ladle_control_reveal (control);
  if (row >= 0 && ladle_option_has_rich_rows (control->option))
    ladle_control_show_row (control, (guint) row);
  ladle_control_focus (control, row, NULL);
  /* After a click GTK draws no ring, and a check box would not show that it is the one meant. */
  if (key != NULL && GTK_IS_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))))
    gtk_window_set_focus_visible (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), TRUE);
}

void
ladle_form_turn_on (LadleForm *self, const char *key)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  LadleControl *control = ladle_form_find_control (self, key);

  if (control != NULL && GTK_IS_CHECK_BUTTON (control->input))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (control->input), TRUE);
}

void
ladle_form_set_status (LadleForm *self, const char *text, const char *style)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  ladle_label_show_text (self->status, text);
  ladle_widget_set_style (self->status, style);
}

void
ladle_form_mark_problem (LadleForm *self, const char *message)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  for (guint i = 0; i < self->controls->len; i++)
    {
      LadleControl *control = self->controls->pdata[i];

      if (control->mark != NULL)
        control->mark (control, message);
    }
}
