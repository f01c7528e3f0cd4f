/* Edits a database connection, and tests it. */

#include "db/address.h"
#include "db/database.h"
#include "model/connection-types.h"

#include "ui/forms/connection-dialog.h"
#include "ui/forms/dialog.h"
#include "ui/forms/form-private.h"
#include "ui/model/editor-connections.h"
#include "ui/model/shared-editor.h"
#include "ui/widgets/task.h"

#define STATE_KEY "ladle-connection"
#define PORT_ATTRIBUTE LADLE_CONNECTION_ATTRIBUTE ("PORT_NUMBER")

typedef struct
{
  LadleElement *element; /* as it was when the dialog opened */
  gboolean is_new;
  LadleElement *unfolded;
  char *port;
  const char *usual_port; /* of the type that is chosen */
  GtkEditable *name_entry;
  GtkWidget *browse_button;
  GtkCheckButton *share_check;
  GCancellable *testing;
} State;

typedef struct
{
  LadleElement *element;
  LadleVariables *variables;
} Trial;

static void
free_state (gpointer data)
{
  State *self = data;

  g_cancellable_cancel (self->testing);
  g_clear_object (&self->testing);
  g_clear_weak_pointer (&self->name_entry);
  g_free (self->port);
  ladle_element_unref (self->unfolded);
  ladle_element_unref (self->element);
  g_free (self);
}

static void
free_trial (gpointer data)
{
  Trial *trial = data;

  ladle_element_unref (trial->element);
  ladle_variables_unref (trial->variables);
  g_free (trial);
}

/* Kettle keeps the port in two places, of which the attribute counts. */
static LadleElement *
store (LadleForm *form, const State *self)
{
  LadleSettings *settings = ladle_form_get_settings (form);
  g_autoptr (LadleElement) unfolded = NULL;

  if (g_strcmp0 (ladle_settings_get_raw (settings, "port"), self->port) != 0)
    ladle_settings_set_string (settings, PORT_ATTRIBUTE, ladle_settings_get_raw (settings, "port"));
  unfolded = ladle_settings_store (settings, self->unfolded);
  if (unfolded == self->unfolded)
    return ladle_element_ref (self->element);
  return ladle_connection_fold_options (unfolded);
}

static void
connect_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Trial *trial = data;
  GError *error = NULL;
  g_autoptr (LadleDatabase) database = ladle_database_open_for_preview (
      trial->element, trial->variables, cancellable, &error);

  if (database != NULL)
    g_task_return_pointer (task, ladle_database_describe_server (database), g_free);
  else
    g_task_return_error (task, error);
}

static void
on_tested (GObject *source, GAsyncResult *result, gpointer form)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *server = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *text = NULL;

  /* Then the form may be gone. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;
  if (server != NULL)
    text = g_strdup_printf (_ ("Connected to %s"), server);
  else
    text = g_utf8_make_valid (error->message, -1);
  ladle_form_set_status (form, text, server != NULL ? "success" : "error");
}

static void
test (LadleForm *form)
{
  State *self = g_object_get_data (G_OBJECT (form), STATE_KEY);
  Trial trial = { .element = store (form, self),
                  .variables = ladle_variables_ref (
                      ladle_editor_get_variables (ladle_form_get_editor (form))) };
  g_autoptr (GTask) task = NULL;

  g_cancellable_cancel (self->testing);
  g_clear_object (&self->testing);
  self->testing = g_cancellable_new ();
  task = g_task_new (NULL, self->testing, on_tested, form);
  g_task_set_task_data (task, g_memdup2 (&trial, sizeof trial), free_trial);
  ladle_form_set_status (form, _ ("Connecting…"), NULL);
  ladle_editor_run_task (ladle_form_get_editor (form), task, connect_in_thread, ladle_task_run);
}

/* A port that the user has not set follows the type. */
static void
follow_type (LadleForm *form)
{
  State *self = g_object_get_data (G_OBJECT (form), STATE_KEY);
  LadleSettings *settings = ladle_form_get_settings (form);
  const char *usual_port = ladle_get_usual_port (ladle_settings_get_raw (settings, "type"));
  const char *port = ladle_settings_get_raw (settings, "port");

  if (usual_port == NULL || g_strcmp0 (usual_port, self->usual_port) == 0)
    return;
  if (port == NULL || g_strcmp0 (port, self->usual_port) == 0)
    {
      ladle_settings_set_string (settings, "port", usual_port);
      ladle_form_reload (form);
    }
  self->usual_port = usual_port;
}

static void
take_path (gpointer form, const char *text)
{
  ladle_entry_show_text (ladle_form_find_control (form, "database")->input, text);
}

/* A shared connection serves files in many folders, so its path cannot start from theirs. */
static void
browse (LadleForm *form)
{
  static const LadleOption own = { "database", LADLE_OPTION_FILE, N_ ("Database"),
                                   .flags = LADLE_OPTION_VARIABLES };
  static const LadleOption shared = { "database", LADLE_OPTION_FILE, N_ ("Database") };
  const State *self = g_object_get_data (G_OBJECT (form), STATE_KEY);
  gboolean is_shared = gtk_check_button_get_active (self->share_check);

  ladle_form_browse (form, is_shared ? &shared : &own,
                     ladle_settings_get_raw (form->settings, "database"), take_path, form);
}

static void
update_browse_button (LadleForm *form)
{
  const State *self = g_object_get_data (G_OBJECT (form), STATE_KEY);
  g_autofree char *joined = ladle_connection_types_dup_codes (LADLE_CONNECTION_TO_FILE);
  g_auto (GStrv) types = g_strsplit (joined, "|", -1);

  gtk_widget_set_visible (
      self->browse_button,
      g_strv_contains ((const char *const *) types,
                       ladle_settings_find_choice (form->settings, "type")->code));
}

/* What a test said is no longer so. */
static void
forget_test (LadleForm *form)
{
  const State *self = g_object_get_data (G_OBJECT (form), STATE_KEY);

  g_cancellable_cancel (self->testing);
  if (!gtk_widget_has_css_class (GTK_WIDGET (form->status), "error"))
    ladle_form_set_status (form, NULL, NULL);
}

static void
add_browse_button (State *self, LadleForm *form)
{
  self->browse_button = ladle_icon_button_new ("document-open-symbolic", _ ("Browse…"));
  gtk_button_set_has_frame (GTK_BUTTON (self->browse_button), TRUE);
  gtk_box_append (GTK_BOX (ladle_form_find_control (form, "database")->widget),
                  self->browse_button);
  ladle_connect (self->browse_button, "clicked", browse, form);
  g_signal_connect (form, "changed", G_CALLBACK (update_browse_button), NULL);
  update_browse_button (form);
}

/* To stop sharing may break other files, so that is left to the command that lists them. */
static void
add_share_check (State *self, LadleForm *form)
{
  gboolean is_shared = ladle_editor_is_for_sharing (form->editor)
                       || ladle_editor_is_shared (form->editor,
                                                  ladle_element_get_text (self->element, "name"));
  GtkWidget *check = gtk_check_button_new_with_mnemonic (
      _ ("_Share with all files on this computer"));

  self->share_check = GTK_CHECK_BUTTON (check);
  gtk_check_button_set_active (self->share_check, is_shared);
  gtk_widget_set_sensitive (check, !is_shared);
  ladle_widget_set_margin (check, 12);
  gtk_box_append (GTK_BOX (form), check);
}

static gboolean
confirm (GtkWidget *content, gpointer user_data)
{
  LadleForm *form = LADLE_FORM (content);
  LadleEditor *editor = ladle_form_get_editor (form);
  State *self = user_data;
  g_autoptr (LadleElement) element = store (form, self);
  const char *name = ladle_element_get_text (element, "name");
  const char *old_name = self->is_new ? NULL : ladle_element_get_text (self->element, "name");
  const char *refusal = NULL;

  if (name == NULL)
    refusal = _ ("The connection needs a name");
  else if (ladle_editor_find_connection (editor, name) != NULL
           && !ladle_names_equal (name, old_name))
    refusal = _ ("Another connection has this name");
  if (refusal != NULL)
    {
      ladle_form_set_status (form, refusal, "error");
      ladle_form_focus_option (form, "name", -1);
      return FALSE;
    }
  ladle_editor_set_connection (editor, old_name, element,
                               ladle_editor_is_shared (editor, old_name));
  if (gtk_widget_get_sensitive (GTK_WIDGET (self->share_check))
      && gtk_check_button_get_active (self->share_check))
    ladle_editor_set_connection (editor, name, element, TRUE);
  if (self->name_entry != NULL)
    gtk_editable_set_text (self->name_entry, name);
  return TRUE;
}

void
ladle_present_connection_dialog (LadleEditor *editor, GtkWidget *parent, const char *name,
                                 GtkEditable *name_entry)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  LadleElement *old = ladle_editor_find_connection (editor, name);
  State *self = g_new0 (State, 1);
  LadleSettings *settings;
  LadleForm *form;
  GtkWidget *dialog;

  self->is_new = old == NULL;
  self->element = self->is_new ? ladle_editor_copy_foreign_connection (editor, name)
                               : ladle_element_ref (old);
  if (self->element == NULL)
    self->element = ladle_connection_element_new (name);
  self->unfolded = ladle_connection_unfold_options (self->element);
  settings = ladle_settings_new (ladle_connection_get_options (), self->unfolded, NULL);
  form = ladle_form_new (editor, NULL, settings);
  dialog = ladle_dialog_new (parent, _ ("Database Connection"), form, _ ("_OK"), confirm, self);

  self->port = g_strdup (ladle_settings_get_raw (settings, "port"));
  self->usual_port = ladle_get_usual_port (ladle_settings_get_raw (settings, "type"));
  g_signal_connect (form, "changed", G_CALLBACK (follow_type), NULL);
  g_set_weak_pointer (&self->name_entry, name_entry);
  g_object_set_data_full (G_OBJECT (form), STATE_KEY, self, free_state);
  g_signal_connect (form, "changed", G_CALLBACK (forget_test), NULL);
  add_browse_button (self, form);
  add_share_check (self, form);
  ladle_connect (ladle_dialog_add_button (dialog, _ ("_Test")), "clicked", test, form);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 680, 580);
  ladle_widget_set_help (dialog, "connections.md");
  gtk_window_present (GTK_WINDOW (dialog));
}
