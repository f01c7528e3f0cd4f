/* Renaming a file: its uses are found and shown, and those that the user agrees to are mended. */

#include "job/renaming.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/window-files.h"
#include "ui/window/window-matches.h"
#include "ui/window/window-private.h"

#define RENAMING_KEY "ladle-renaming"

/* Counted, since the question and each task hold it. */
typedef struct
{
  GFile *file;
  char *real_path;
  char *name;
  LadleProjectFiles *files;
  LadleFindings *uses;
  GtkEditable *entry;
  GtkCheckButton *mends;
  GPtrArray *rewrites;
  LadleWindow *window; /* weak */
} Renaming;

static void
clear_renaming (gpointer data)
{
  Renaming *self = data;

  g_object_unref (self->file);
  g_free (self->real_path);
  g_free (self->name);
  ladle_project_files_free (self->files);
  g_clear_pointer (&self->uses, ladle_findings_free);
  g_clear_pointer (&self->rewrites, g_ptr_array_unref);
  g_clear_weak_pointer (&self->window);
}

static void
release (Renaming *self)
{
  g_rc_box_release_full (self, clear_renaming);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Renaming, release)

static gboolean
has_window (const Renaming *self)
{
  return self->window != NULL && self->window->tabs != NULL;
}

static void
show_uses (Renaming *self)
{
  g_autofree char *uri = g_file_get_uri (self->file);

  gtk_widget_activate_action (GTK_WIDGET (self->window), "win.find-file", "s", uri);
}

static void
on_mended (GObject *window, GAsyncResult *result, gpointer data)
{
  g_autoptr (Renaming) self = data;
  g_autoptr (GError) error = NULL;
  gboolean is_mended = ladle_window_rewrite_finish (result, &error);

  if (!has_window (self))
    return;
  if (!is_mended)
    ladle_ask (GTK_WIDGET (window), _ ("Some Uses Keep the Old Name"), error->message, NULL);
  else
    {
      ladle_window_show_in_sidebar (self->window, "files");
      ladle_window_tell (self->window, _ ("The file was renamed"));
    }
}

/* The tab keeps its edits, and a file that calls itself is mended under its new name. */
static void
follow_file (Renaming *self, GFile *renamed)
{
  g_autoptr (GPtrArray) pages = ladle_window_list_pages (self->window);

  for (guint i = 0; i < pages->len; i++)
    {
      LadleEditor *editor = ladle_page_get_editor (pages->pdata[i]);
      GFile *file = ladle_editor_get_file (editor);
      LadleDocument *saved = ladle_editor_is_modified (editor) ? NULL
                                                               : ladle_editor_get_document (editor);

      if (file != NULL && g_file_equal (file, self->file))
        ladle_editor_set_saved (editor, saved, renamed, ladle_editor_get_etag (editor));
    }
  for (guint i = 0; i < self->rewrites->len; i++)
    {
      LadleRewrite *rewrite = self->rewrites->pdata[i];

      if (g_strcmp0 (rewrite->path, self->real_path) != 0)
        continue;
      g_free (rewrite->path);
      rewrite->path = ladle_path_dup_real (g_file_peek_path (renamed));
    }
}

static void
on_renamed (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (Renaming) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) renamed = g_file_set_display_name_finish (G_FILE (file), result, &error);

  if (has_window (self) && renamed == NULL)
    ladle_ask (GTK_WIDGET (self->window), _ ("The File Was Not Renamed"), error->message, NULL);
  else if (has_window (self))
    {
      follow_file (self, renamed);
      ladle_window_rewrite_async (self->window, self->rewrites, TRUE, on_mended,
                                  g_rc_box_acquire (self));
    }
  ladle_hold_application (FALSE);
}

/* It keeps its extension. */
static char *
dup_new_name (const Renaming *self)
{
  g_autofree char *typed = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  const char *extension = strrchr (self->name, '.');

  return g_strconcat (
      typed, extension == NULL || g_str_has_suffix (typed, extension) ? NULL : extension, NULL);
}

static void
rename_file (GObject *question)
{
  Renaming *self = g_object_get_data (question, RENAMING_KEY);
  g_autofree char *name = dup_new_name (self);
  g_autoptr (GError) error = NULL;

  if (gtk_check_button_get_active (self->mends))
    {
      ladle_findings_rename_file (self->uses, self->name, name);
      self->rewrites = ladle_findings_plan_rewrites (self->uses, &error);
    }
  else
    self->rewrites = g_ptr_array_new ();
  if (self->rewrites == NULL)
    {
      ladle_ask (GTK_WIDGET (self->window), _ ("The File Was Not Renamed"), error->message, NULL);
      return;
    }
  ladle_hold_application (TRUE);
  g_file_set_display_name_async (self->file, name, G_PRIORITY_DEFAULT, NULL, on_renamed,
                                 g_rc_box_acquire (self));
}

static void
check_name (AdwMessageDialog *question)
{
  const Renaming *self = g_object_get_data (G_OBJECT (question), RENAMING_KEY);
  g_autofree char *name = dup_new_name (self);
  gboolean is_plain = *name != '.' && strpbrk (name, "/\\") == NULL;

  adw_message_dialog_set_response_enabled (question, "rename",
                                           is_plain && !g_str_equal (name, self->name));
}

static void
on_entry_activated (AdwMessageDialog *question)
{
  if (adw_message_dialog_get_response_enabled (question, "rename"))
    gtk_widget_activate_default (GTK_WIDGET (question));
}

static char *
describe_uses (const LadleFindings *uses, guint n_mendable)
{
  GString *text = g_string_new (NULL);

  if (uses->n_matches == 0)
    g_string_append (text, _ ("No use of it was found in the folder or the open files."));
  else
    g_string_append (text, _ ("The sidebar lists its uses."));
  if (n_mendable < uses->n_matches)
    g_string_append_printf (text, "\n%s",
                            _ ("Some of them depend on variables, and will keep the old name."));
  if (uses->failures->len > 0)
    g_string_append_printf (text, "\n%s", _ ("Some files could not be searched."));
  return g_string_free (text, FALSE);
}

static void
ask_for_name (Renaming *self)
{
  guint n_mendable = ladle_findings_rename_file (self->uses, self->name, self->name);
  g_autofree char *body = describe_uses (self->uses, n_mendable);
  const char *extension = strrchr (self->name, '.');
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  const LadleAnswer answers[] = {
    { .id = "rename", .label = _ ("_Rename"), .appearance = ADW_RESPONSE_SUGGESTED },
    { 0 },
  };
  GtkWidget *question;

  if (self->uses->n_matches > 0 || self->uses->failures->len > 0)
    show_uses (self);
  question = ladle_ask (GTK_WIDGET (self->window), _ ("Rename the File"), body, answers);
  self->entry = g_object_new (GTK_TYPE_ENTRY, "text", self->name, NULL);
  self->mends = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("_Give its uses the new name"),
                              "use-underline", TRUE, "active", TRUE, "visible", n_mendable > 0,
                              NULL);
  ladle_widget_set_label (self->entry, _ ("Name"));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->entry));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->mends));
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (question), box);
  g_object_set_data_full (G_OBJECT (question), RENAMING_KEY, g_rc_box_acquire (self),
                          (GDestroyNotify) release);
  ladle_connect (self->entry, "changed", check_name, question);
  ladle_connect (self->entry, "activate", on_entry_activated, question);
  g_signal_connect (question, "response::rename", G_CALLBACK (rename_file), NULL);
  check_name (ADW_MESSAGE_DIALOG (question));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  if (extension != NULL)
    gtk_editable_select_region (self->entry, 0,
                                (int) g_utf8_strlen (self->name, extension - self->name));
}

static void
search_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Renaming *self = data;
  LadleSought sought = { .kind = LADLE_SEEK_FILE, .text = g_file_peek_path (self->file) };

  self->real_path = ladle_path_dup_real (sought.text);
  self->uses = ladle_project_search (self->files, &sought, cancellable, NULL);
  g_task_return_boolean (task, self->uses != NULL);
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Renaming) self = data;

  if (g_task_propagate_boolean (G_TASK (result), NULL) && has_window (self))
    ask_for_name (self);
}

void
ladle_window_rename_file (LadleWindow *self, GFile *file)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));
  g_return_if_fail (g_file_peek_path (file) != NULL);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (self->context);
  Renaming *renaming = g_rc_box_new0 (Renaming);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_searched, renaming);

  renaming->file = g_object_ref (file);
  renaming->name = g_filename_display_basename (g_file_peek_path (file));
  renaming->files = ladle_window_dup_project_files (self);
  g_set_weak_pointer (&renaming->window, self);
  g_task_set_task_data (task, renaming, NULL);
  ladle_task_run (task, search_in_thread);
}
