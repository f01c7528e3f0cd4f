/* Saving a page, exporting its drawing, and asking before its work is lost. */

#include "model/portable.h"
#include "model/repository.h"
#include "ui/model/drafts.h"
#include "ui/model/editor-paths.h"
#include "ui/model/editor-project.h"
#include "ui/model/preferences.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/page-private.h"

#define FILE_KEY "ladle-file"

static void
decide (LadlePage *self, gboolean may_close)
{
  g_signal_emit_by_name (self, "save-ended", may_close);
  if (!self->closing)
    return;
  self->closing = FALSE;
  if (may_close)
    ladle_drafts_discard (self->editor);
  g_signal_emit_by_name (self, "close-decided", may_close);
}

static void
give_up (gpointer self)
{
  decide (self, FALSE);
}

static void save_to (LadlePage *self, GFile *file, gboolean overwrite);

static void
on_overwrite_answered (LadlePage *self, const char *response)
{
  if (g_str_equal (response, "overwrite"))
    save_to (self, ladle_editor_get_file (self->editor), TRUE);
  else if (g_str_equal (response, "elsewhere"))
    ladle_page_save_as (self);
  else
    give_up (self);
}

static void
on_saved (GObject *editor, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadlePage) self = user_data;
  g_autoptr (GError) error = NULL;
  gboolean saved = ladle_editor_save_finish (LADLE_EDITOR (editor), result, &error);
  g_autoptr (GFile) file = g_steal_pointer (&self->destination);

  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    {
      GtkWidget *question = ladle_ask (
          GTK_WIDGET (self), _ ("Overwrite the Changed File?"),
          _ ("Another program has changed the file since it was opened."),
          (LadleAnswer[]){ { .id = "elsewhere", .label = _ ("Save _As…") },
                           { .id = "overwrite",
                             .label = _ ("_Overwrite"),
                             .appearance = ADW_RESPONSE_DESTRUCTIVE },
                           { 0 } });

      ladle_connect (question, "response", on_overwrite_answered, self);
      return;
    }
  if (saved)
    {
      gtk_info_bar_set_revealed (self->outside_change, FALSE);
      ladle_add_recent_file (file);
    }
  else
    {
      /* The document stays where it was. */
      ladle_editor_respell_paths (self->editor, ladle_editor_get_file (self->editor));
      ladle_ask (GTK_WIDGET (self), _ ("The File Was Not Saved"), error->message, NULL);
    }
  decide (self, saved);
}

static void
save_to (LadlePage *self, GFile *file, gboolean overwrite)
{
  if (self->destination != NULL)
    return;
  self->destination = g_object_ref (file);
  ladle_editor_save_async (self->editor, file, overwrite, on_saved, g_object_ref (self));
}

void
ladle_page_save (LadlePage *self)
{
  if (ladle_editor_get_file (self->editor) == NULL)
    ladle_page_save_as (self);
  else if (ladle_page_settle (self))
    save_to (self, ladle_editor_get_file (self->editor), FALSE);
  else
    give_up (self);
}

static char *
propose_name (LadlePage *self, const char *suffix)
{
  g_autofree char *title = ladle_editor_dup_title (self->editor);

  if (g_str_has_suffix (title, ".ktr") || g_str_has_suffix (title, ".kjb"))
    *strrchr (title, '.') = '\0';
  return g_strconcat (g_strdelimit (title, "/", '-'), suffix, NULL);
}

/* In a repository, a file goes by the name and the folder that it has inside. */
static void
take_place_in_repository (LadlePage *self, GFile *file)
{
  LadleDocument *document = ladle_editor_get_document (self->editor);
  const LadleRepository *repository = ladle_editor_get_context (self->editor)->repository;
  const char *base = repository != NULL ? repository->folder : NULL;
  g_autoptr (GFile) top = base != NULL ? g_file_new_for_path (base) : NULL;
  g_autofree char *inside = top != NULL ? g_file_get_relative_path (top, file) : NULL;
  g_autofree char *path = g_strconcat ("/", inside, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (LadleElement) root = NULL;

  if (inside == NULL || !g_utf8_validate (inside, -1, NULL))
    return;
  if (strrchr (name, '.') != NULL)
    *strrchr (name, '.') = '\0';
  root = ladle_element_with_text (ladle_document_get_root (document),
                                  ladle_editor_is_job (self->editor) ? "name" : "info/name", name);
  ladle_element_set_text (
      &root, ladle_editor_is_job (self->editor) ? "directory" : "info/directory", folder);
  ladle_editor_apply (self->editor, ladle_document_with_root (document, root));
}

static void
save_over (LadlePage *self, GFile *file)
{
  take_place_in_repository (self, file);
  ladle_editor_respell_paths (self->editor, file);
  save_to (self, file, TRUE);
}

static void
on_replace_answered (LadlePage *self, const char *response, GObject *question)
{
  if (g_str_equal (response, "replace"))
    save_over (self, g_object_get_data (question, FILE_KEY));
  else
    give_up (self);
}

static void
ask_to_replace (LadlePage *self, GFile *file)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autofree char *body = g_strdup_printf (_ ("“%s” exists already."), name);
  GtkWidget *question = ladle_ask (
      GTK_WIDGET (self), _ ("Replace the File?"), body,
      (LadleAnswer[]){
          { .id = "replace", .label = _ ("_Replace"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
          { 0 } });

  g_object_set_data_full (G_OBJECT (question), FILE_KEY, g_object_ref (file), g_object_unref);
  ladle_connect (question, "response", on_replace_answered, self);
}

/* The chooser has asked about replacing a file, but only under the name that was typed. */
static void
on_destination_chosen (GFile *chosen, gpointer user_data)
{
  LadlePage *self = user_data;
  g_autoptr (GFile)
      file = ladle_document_complete_file (ladle_editor_get_document (self->editor), chosen);

  if (!g_file_equal (file, chosen) && g_file_query_exists (file, NULL))
    ask_to_replace (self, file);
  else
    save_over (self, file);
}

void
ladle_page_save_as (LadlePage *self)
{
  g_autofree char *name = propose_name (
      self, ladle_document_get_extension (ladle_editor_get_document (self->editor)));
  g_autoptr (GtkFileFilter)
      filter = ladle_kettle_filter_new ((const char *[]){ "ktr", "kjb", NULL });

  if (ladle_page_settle (self))
    ladle_choose_file (GTK_WIDGET (self), _ ("Save As"), GTK_FILE_CHOOSER_ACTION_SAVE,
                       &(LadleFileHints){ .neighbour = ladle_editor_get_file (self->editor),
                                          .name = name,
                                          .filter = filter,
                                          .cancelled = give_up },
                       on_destination_chosen, self);
  else
    give_up (self);
}

static void
on_exported (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleEditor) editor = user_data;
  g_autoptr (GError) error = NULL;
  gboolean written = g_file_replace_contents_finish (G_FILE (file), result, NULL, &error);

  ladle_editor_tell (editor, written ? _ ("The image was exported") : error->message);
  ladle_hold_application (FALSE);
}

static void
on_image_chosen (GFile *file, gpointer user_data)
{
  LadlePage *self = user_data;
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  g_autoptr (GBytes) image = ladle_canvas_export (self->canvas, g_str_has_suffix (lower, ".svg"));

  if (image == NULL)
    {
      ladle_editor_tell (self->editor, _ ("The canvas is empty"));
      return;
    }
  ladle_hold_application (TRUE);
  g_file_replace_contents_bytes_async (file, image, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                       on_exported, g_object_ref (self->editor));
}

void
ladle_page_export (LadlePage *self)
{
  g_autofree char *name = propose_name (self, ".svg");

  ladle_choose_file (
      GTK_WIDGET (self), _ ("Export as SVG or PNG"), GTK_FILE_CHOOSER_ACTION_SAVE,
      &(LadleFileHints){ .neighbour = ladle_editor_get_file (self->editor), .name = name },
      on_image_chosen, self);
}

static void
on_close_answered (LadlePage *self, const char *response)
{
  if (g_str_equal (response, "save"))
    ladle_page_save (self);
  else
    decide (self, g_str_equal (response, "discard"));
}

/* The tab stays open until the user answers, since the results may be of interest. */
static void
follow_end_of_run (AdwMessageDialog *question, GParamSpec *pspec, LadleRunSession *run)
{
  if (ladle_run_session_is_running (run))
    return;
  adw_message_dialog_set_heading (question, _ ("Close the File?"));
  adw_message_dialog_set_body (
      question, ladle_run_outcome_describe (ladle_run_session_get_record (run)->outcome));
  adw_message_dialog_set_response_label (question, "discard", _ ("C_lose"));
  adw_message_dialog_set_response_appearance (question, "discard", ADW_RESPONSE_DEFAULT);
}

gboolean
ladle_page_has_changes (LadlePage *self)
{
  return ladle_editor_is_modified (self->editor)
         || (self->panel != NULL && ladle_step_panel_is_modified (self->panel));
}

gboolean
ladle_page_peek_changes (LadlePage *self)
{
  return ladle_editor_is_modified (self->editor)
         || (self->panel != NULL && ladle_step_panel_peek_modified (self->panel));
}

void
ladle_page_request_close (LadlePage *self)
{
  g_return_if_fail (LADLE_IS_PAGE (self));

  g_autofree char *title = ladle_editor_dup_title (self->editor);
  g_autofree char *body = NULL;
  GtkWidget *question;

  self->closing = TRUE;
  if (ladle_page_has_changes (self))
    {
      if (ladle_run_session_owns_run (self->run))
        body = g_strdup_printf (
            _ ("“%s” has changes that are not saved. It is also running: closing it stops the run and rolls back its uncommitted changes."),
            title);
      else
        body = g_strdup_printf (_ ("“%s” has changes that are not saved."), title);
      question = ladle_ask (
          GTK_WIDGET (self), _ ("Save the Changes?"), body,
          (LadleAnswer[]){
              { .id = "discard", .label = _ ("_Discard"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
              { .id = "save", .label = _ ("_Save"), .appearance = ADW_RESPONSE_SUGGESTED },
              { 0 } });
    }
  else if (ladle_run_session_owns_run (self->run))
    {
      body = g_strdup_printf (
          _ ("“%s” is running. Closing it stops the run and rolls back its uncommitted changes."),
          title);
      question = ladle_ask (GTK_WIDGET (self), _ ("Stop the Run?"), body,
                            (LadleAnswer[]){ { .id = "discard",
                                               .label = _ ("_Stop and Close"),
                                               .appearance = ADW_RESPONSE_DESTRUCTIVE },
                                             { 0 } });
      ladle_watch (self->run, follow_end_of_run, question, "running");
    }
  else
    {
      decide (self, TRUE);
      return;
    }
  ladle_connect (question, "response", on_close_answered, self);
}
