/* The small dialogs that are a form and nothing more. */

#include "model/edit.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/dialog.h"
#include "ui/forms/form-flaws.h"

static void
present (LadleEditor *editor, GtkWidget *parent, const char *title, const char *step,
         LadleSettings *settings, LadleConfirmFunc confirm)
{
  gtk_window_present (GTK_WINDOW (ladle_dialog_new (
      parent, title, ladle_form_new (editor, step, settings), _ ("_OK"), confirm, editor)));
}

static gboolean
confirm_file_settings (GtkWidget *form, gpointer editor)
{
  LadleDocument *document = ladle_editor_get_document (editor);
  g_autoptr (LadleElement) root = ladle_settings_store (ladle_form_get_settings (LADLE_FORM (form)),
                                                        ladle_document_get_root (document));

  if (ladle_form_refuse_flaws (LADLE_FORM (form), ladle_document_get_root (document), root))
    return FALSE;
  ladle_editor_apply (editor, ladle_document_with_root (document, root));
  return TRUE;
}

void
ladle_present_file_settings (LadleEditor *editor, GtkWidget *parent)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  gboolean is_job = ladle_editor_is_job (editor);
  const char *title = is_job ? _ ("Job Settings") : _ ("Transformation Settings");
  const LadleOption *options = is_job ? ladle_job_options : ladle_transformation_options;
  LadleElement *root = ladle_document_get_root (ladle_editor_get_document (editor));

  present (editor, parent, title, NULL, ladle_settings_new (options, root, NULL),
           confirm_file_settings);
}

static gboolean
confirm_error_handling (GtkWidget *form, gpointer editor)
{
  LadleGraph *graph = ladle_editor_get_graph (editor);
  const LadleNode *node = ladle_graph_find_node (graph, ladle_form_get_step (LADLE_FORM (form)));
  LadleSettings *settings = ladle_form_get_settings (LADLE_FORM (form));
  g_autoptr (LadleElement) blank = ladle_element_new ("error", NULL);
  g_autoptr (LadleElement) element = NULL;

  if (node == NULL
      || (node->error_handling == NULL
          && ladle_settings_get_string (settings, "target_step") == NULL))
    return TRUE;
  ladle_settings_set_string (settings, "source_step", node->name);
  element = ladle_settings_store (settings,
                                  node->error_handling != NULL ? node->error_handling : blank);
  ladle_editor_apply (editor, ladle_edit_set_error_handling (graph, node, element));
  return TRUE;
}

void
ladle_present_error_handling (LadleEditor *editor, GtkWidget *parent, const LadleNode *node)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (node != NULL);

  if (node->error_handling == NULL
      && (node->descriptor == NULL || !(node->descriptor->flags & LADLE_STEP_REJECTS)))
    ladle_editor_tell (editor, _ ("This kind of step rejects no rows"));
  else
    present (editor, parent, _ ("Error Handling"), node->name,
             ladle_settings_new (ladle_error_handling_options, node->error_handling, NULL),
             confirm_error_handling);
}

static gboolean
confirm_copies (GtkWidget *form, gpointer editor)
{
  LadleGraph *graph = ladle_editor_get_graph (editor);
  const LadleNode *node = ladle_graph_find_node (graph, ladle_form_get_step (LADLE_FORM (form)));
  g_autoptr (LadleElement) element = NULL;

  if (node == NULL)
    return TRUE;
  element = ladle_settings_store (ladle_form_get_settings (LADLE_FORM (form)), node->element);
  ladle_editor_apply (editor, ladle_edit_replace_step (graph, node, element));
  return TRUE;
}

void
ladle_present_copies (LadleEditor *editor, GtkWidget *parent, const LadleNode *node)
{
  g_return_if_fail (LADLE_IS_EDITOR (editor));
  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (node != NULL);

  gboolean is_job = ladle_editor_is_job (editor);
  const char *title = is_job ? _ ("Parallel Launch and Description") : _ ("Copies and Description");
  const LadleOption *options = is_job ? ladle_entry_common_options : ladle_step_common_options;

  present (editor, parent, title, node->name, ladle_settings_new (options, node->element, NULL),
           confirm_copies);
}
