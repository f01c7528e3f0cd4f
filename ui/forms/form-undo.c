/* Undo and Redo in a form. All that one event changes is one step, and so is a word that is typed
 * or a run of deletions. */

#include "ui/database/sql-editor.h"
#include "ui/forms/form-private.h"

static void
record_now (LadleForm *self)
{
  LadleFormUndo *undo = &self->undo;

  g_clear_handle_id (&undo->recording, g_source_remove);
  if (!undo->is_users)
    ladle_settings_history_accept (undo->history, self->settings);
  else if (ladle_settings_history_record (undo->history, self->settings, undo->continues))
    undo->continues = undo->typing != LADLE_TYPING_NONE;
  undo->is_users = FALSE;
  ladle_form_publish_undo (self);
}

static gboolean
record (gpointer data)
{
  LadleForm *self = data;

  self->undo.recording = 0;
  record_now (self);
  return G_SOURCE_REMOVE;
}

void
ladle_form_queue_record (LadleForm *self, gboolean is_users)
{
  if (self->undo.history == NULL)
    return;
  self->undo.is_users |= is_users;
  /* At this priority it comes before the next event. */
  if (self->undo.recording == 0)
    self->undo.recording = g_idle_add_full (G_PRIORITY_HIGH, record, self, NULL);
}

static void
stop_typing (LadleForm *self)
{
  self->undo.typing = LADLE_TYPING_NONE;
  self->undo.continues = FALSE;
}

static GtkWidget *
get_focus (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);

  return root != NULL ? gtk_root_get_focus (root) : NULL;
}

static LadleTyping
classify_key (LadleForm *self, guint key, GdkModifierType state)
{
  GtkWidget *focus = get_focus (GTK_WIDGET (self));
  gunichar character = gdk_keyval_to_unicode (key);

  if (!GTK_IS_TEXT (focus) && !GTK_IS_TEXT_VIEW (focus))
    return LADLE_TYPING_NONE;
  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return LADLE_TYPING_NONE;
  if (key == GDK_KEY_BackSpace || key == GDK_KEY_Delete)
    return LADLE_TYPING_DELETION;
  if (key == GDK_KEY_space)
    return LADLE_TYPING_SPACE;
  return g_unichar_isgraph (character) ? LADLE_TYPING_WORD : LADLE_TYPING_NONE;
}

/* It only watches. */
static gboolean
on_key_pressed (LadleForm *self, guint key, guint code, GdkModifierType state)
{
  LadleTyping typing = classify_key (self, key, state);
  gboolean ends_word = typing == LADLE_TYPING_SPACE && self->undo.typing == LADLE_TYPING_WORD;

  if (key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R || key == GDK_KEY_ISO_Level3_Shift)
    return FALSE;
  if (typing != self->undo.typing && !ends_word)
    self->undo.continues = FALSE;
  self->undo.typing = typing;
  return FALSE;
}

static gboolean
on_event (LadleForm *self, GdkEvent *event, GtkEventController *controller)
{
  GdkEventType type = gdk_event_get_event_type (
      gtk_event_controller_get_current_event (controller));

  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
    stop_typing (self);
  return FALSE;
}

static void
show_place (LadleForm *self, const LadleSettingsPlace *place)
{
  LadleControl *control = ladle_form_find_control (self, place->option->path);
  const LadleOption *shown = place->column;
  GtkWidget *focus = get_focus (GTK_WIDGET (self));
  LadleForm *inner;

  if (control == NULL)
    return;
  ladle_control_reveal (control);
  if (ladle_option_has_rich_rows (control->option))
    {
      inner = ladle_control_show_row (control, (guint) place->row);
      if (shown != NULL)
        {
          show_place (inner, &(LadleSettingsPlace){ .option = shown, .row = -1 });
          return;
        }
    }
  if (GTK_IS_ENTRY (control->input))
    gtk_entry_grab_focus_without_selecting (GTK_ENTRY (control->input));
  else
    ladle_control_focus (control, place->row, shown);
  /* Someone who types an expression under its table goes on typing there. */
  if (shown != NULL && shown->kind == LADLE_OPTION_LONG_TEXT && GTK_IS_TEXT_VIEW (focus))
    gtk_widget_grab_focus (focus);
}

static void
travel (LadleForm *self, gboolean backwards)
{
  LadleSettingsHistory *history = self->undo.history;
  LadleSettingsPlace place;

  /* An answer that will replace the settings is on its way. */
  if (!gtk_widget_get_sensitive (GTK_WIDGET (self->pages)))
    return;
  /* A cell that is being typed in becomes the last step. */
  ladle_form_get_settings (self);
  record_now (self);
  stop_typing (self);
  if (backwards ? !ladle_form_can_undo (self) : !ladle_form_can_redo (self))
    return;
  if (backwards)
    place = ladle_settings_history_undo (history, self->settings);
  else
    place = ladle_settings_history_redo (history, self->settings);
  ladle_form_reload (self);
  ladle_form_changed (self);
  show_place (self, &place);
  ladle_form_publish_undo (self);
}

void
ladle_form_undo (LadleForm *self)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  travel (self, TRUE);
}

void
ladle_form_redo (LadleForm *self)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  travel (self, FALSE);
}

gboolean
ladle_form_can_undo (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), FALSE);

  return self->undo.history != NULL && ladle_settings_history_can_undo (self->undo.history);
}

gboolean
ladle_form_can_redo (LadleForm *self)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), FALSE);

  return self->undo.history != NULL && ladle_settings_history_can_redo (self->undo.history);
}

/* Such a text, as a step's name or a search, is no option and has its own undo. */
static gboolean
is_other_text (LadleForm *self, GtkWidget *focus)
{
  if (!GTK_IS_TEXT (focus))
    return FALSE;
  return !gtk_widget_is_ancestor (focus, GTK_WIDGET (self))
         || gtk_widget_get_native (focus) != gtk_widget_get_native (GTK_WIDGET (self))
         || gtk_widget_get_ancestor (focus, LADLE_TYPE_SQL_EDITOR) != NULL;
}

static gboolean
on_key (LadleForm *self, gboolean backwards)
{
  GtkWidget *focus = get_focus (GTK_WIDGET (self));

  if (is_other_text (self, focus))
    gtk_widget_activate_action (focus, backwards ? "text.undo" : "text.redo", NULL);
  else
    travel (self, backwards);
  /* Even with nothing to undo, the key must not reach the document behind the dialog. */
  return TRUE;
}

static gboolean
on_undo_key (GtkWidget *widget, GVariant *arguments, gpointer self)
{
  return on_key (self, TRUE);
}

static gboolean
on_redo_key (GtkWidget *widget, GVariant *arguments, gpointer self)
{
  return on_key (self, FALSE);
}

void
ladle_form_take_undo_keys (LadleForm *self, GtkWidget *around)
{
  g_return_if_fail (LADLE_IS_FORM (self));
  g_return_if_fail (GTK_IS_WIDGET (around));

  ladle_widget_add_shortcut (around, "<Control>z",
                             gtk_callback_action_new (on_undo_key, self, NULL));
  ladle_widget_add_shortcut (around, "<Control><Shift>z|<Control>y",
                             gtk_callback_action_new (on_redo_key, self, NULL));
}

static void
watch (LadleForm *self, GtkEventController *controller, const char *signal, GCallback handler)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
ladle_form_start_undo (LadleForm *self)
{
  self->undo.history = ladle_settings_history_new (self->settings);
  ladle_form_take_undo_keys (self, GTK_WIDGET (self));
  watch (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key_pressed));
  watch (self, gtk_event_controller_legacy_new (), "event", G_CALLBACK (on_event));
  watch (self, gtk_event_controller_focus_new (), "leave", G_CALLBACK (stop_typing));
}

void
ladle_form_stop_undo (LadleForm *self)
{
  g_clear_handle_id (&self->undo.recording, g_source_remove);
  g_clear_pointer (&self->undo.history, ladle_settings_history_free);
}
