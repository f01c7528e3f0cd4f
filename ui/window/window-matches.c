#include "ui/window/window-matches.h"

#include "ui/forms/connection-dialog.h"
#include "ui/forms/form.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/page-private.h"
#include "ui/window/window-files.h"
#include "ui/window/window-private.h"

/* What is needed of a match, which may be gone by the time that its file has been read. */
typedef struct
{
  LadleWindow *window;
  LadlePart part;
  const char *name; /* interned */
  const char *option;
  guint index;
  int row;
  gsize start;
  gsize end;
  const char *found; /* interned */
} Target;

static void
focus_in_newest_dialog (const Target *target)
{
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWindow)
      dialog = g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);

  if (LADLE_IS_FORM (gtk_window_get_child (dialog)))
    ladle_form_focus_option (LADLE_FORM (gtk_window_get_child (dialog)), target->option,
                             target->row);
}

static void
show_connection (const Target *target, LadleEditor *editor)
{
  if (ladle_editor_find_connection (editor, target->name) == NULL)
    return;
  ladle_present_connection_dialog (editor, GTK_WIDGET (target->window), target->name, NULL);
  focus_in_newest_dialog (target);
}

/* A view that has just been made has no size yet, and would scroll too far. */
static gboolean
scroll_to_cursor (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);

  if (gtk_widget_get_height (widget) == 0)
    return G_SOURCE_CONTINUE;
  gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view)),
                                0, TRUE, 1, 0.5);
  return G_SOURCE_REMOVE;
}

/* In SQL or a script, unless that has changed since the search. */
static void
select_in_code (const Target *target)
{
  GtkWidget *view = gtk_root_get_focus (GTK_ROOT (target->window));
  g_autofree char *text = NULL;
  GtkTextBuffer *buffer;
  GtkTextIter start;
  GtkTextIter end;

  if (!GTK_IS_TEXT_VIEW (view))
    return;
  buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  g_object_get (buffer, "text", &text, NULL);
  if (strlen (text) < target->end
      || strncmp (text + target->start, target->found, strcspn (target->found, " ")) != 0)
    return;
  gtk_text_buffer_get_iter_at_offset (buffer, &start,
                                      (int) g_utf8_strlen (text, (gssize) target->start));
  gtk_text_buffer_get_iter_at_offset (buffer, &end,
                                      (int) g_utf8_strlen (text, (gssize) target->end));
  gtk_text_buffer_select_range (buffer, &start, &end);
  gtk_widget_add_tick_callback (view, scroll_to_cursor, NULL, NULL);
}

static void
show_in_step (const Target *target, LadlePage *page)
{
  LadleEditor *editor = ladle_page_get_editor (page);
  const LadleNode *node = ladle_graph_find_node (ladle_editor_get_graph (editor), target->name);

  if (node == NULL)
    ladle_editor_tell (editor, _ ("The file has changed since the search"));
  else if (target->part == LADLE_PART_STEP)
    {
      ladle_page_edit_step (page, target->name, target->option, target->row);
      select_in_code (target);
    }
  else
    {
      ladle_canvas_reveal_step (ladle_page_get_canvas (page), target->name);
      gtk_widget_activate_action (GTK_WIDGET (page), "page.step-dialog", "(ss)", target->name,
                                  target->part == LADLE_PART_STEP_COMMON ? "copies" : "errors");
      focus_in_newest_dialog (target);
    }
}

static void
show_in_page (const Target *target, LadlePage *page)
{
  LadleEditor *editor = ladle_page_get_editor (page);

  ladle_window_select_page (target->window, page);
  switch (target->part)
    {
    case LADLE_PART_SETTINGS:
      ladle_present_file_settings (editor, GTK_WIDGET (page));
      focus_in_newest_dialog (target);
      break;
    case LADLE_PART_CONNECTION:
      show_connection (target, editor);
      break;
    case LADLE_PART_NOTE:
      if (target->index < ladle_editor_get_graph (editor)->notes->len)
        ladle_canvas_reveal_note (ladle_page_get_canvas (page), target->index);
      break;
    default:
      show_in_step (target, page);
    }
}

static void
on_loaded (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autofree Target *target = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleDocument) document = ladle_document_load_finish (result, &error);

  if (document == NULL)
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        ladle_ask (GTK_WIDGET (target->window), _ ("The File Was Not Opened"), error->message,
                   NULL);
      return;
    }
  ladle_window_show_document (target->window, document, G_FILE (file));
  show_in_page (target, ladle_window_get_page (target->window));
}

void
ladle_window_show_match (LadleWindow *self, const LadleFileMatches *file, const LadleMatch *match)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));

  LadlePage *page = ladle_window_find_page (self, file->path, file->owner);
  Target target = {
    .window = self,
    .part = match->part,
    .name = g_intern_string (match->name),
    .option = match->option,
    .index = match->index,
    .row = match->row,
    .start = match->start,
    .end = match->end,
    .found = g_intern_string (match->found),
  };

  if (file->document == NULL)
    show_connection (&target, ladle_window_get_explored_editor (self));
  else if (page != NULL)
    show_in_page (&target, page);
  else if (file->path != NULL)
    {
      g_autoptr (GFile) closed = g_file_new_for_path (file->path);

      ladle_document_load_async (closed, self->cancellable, on_loaded,
                                 g_memdup2 (&target, sizeof target));
    }
}

typedef struct
{
  GPtrArray *rewrites;
  GPtrArray *on_disk; /* these two borrow from that */
  GPtrArray *in_tabs;
  gboolean skips_changed;
  GString *refusals;
} Rewriting;

static void
free_rewriting (gpointer data)
{
  Rewriting *self = data;

  g_ptr_array_unref (self->on_disk);
  g_ptr_array_unref (self->in_tabs);
  g_ptr_array_unref (self->rewrites);
  g_string_free (self->refusals, TRUE);
  g_free (self);
}

static gboolean
holds (LadlePage *page, const LadleDocument *document)
{
  return ladle_documents_equal (ladle_editor_get_document (ladle_page_get_editor (page)), document);
}

static void
sort_out (LadleWindow *window, Rewriting *self, LadleRewrite *rewrite)
{
  LadlePage *page = ladle_window_find_page (window, rewrite->path, rewrite->owner);
  g_autofree char *name = NULL;

  if (page == NULL)
    {
      if (rewrite->path != NULL)
        g_ptr_array_add (self->on_disk, rewrite);
      return;
    }
  if (ladle_page_settle (page) && holds (page, rewrite->before))
    g_ptr_array_add (self->in_tabs, rewrite);
  else if (!holds (page, rewrite->after))
    {
      name = ladle_window_dup_tab_name (window, ladle_page_get_editor (page));
      g_string_append_printf (self->refusals, _ ("“%s” has been edited in the meantime"), name);
      g_string_append_c (self->refusals, '\n');
    }
}

static void
edit_tabs (LadleWindow *window, const GPtrArray *rewrites, gboolean goes_back)
{
  for (guint i = 0; i < rewrites->len; i++)
    {
      const LadleRewrite *rewrite = rewrites->pdata[i];
      LadlePage *page = ladle_window_find_page (window, rewrite->path, rewrite->owner);

      if (page != NULL && holds (page, goes_back ? rewrite->after : rewrite->before))
        ladle_editor_apply (ladle_page_get_editor (page),
                            ladle_document_ref (goes_back ? rewrite->before : rewrite->after));
    }
}

static void
save_together (Rewriting *self, const GPtrArray *rewrites)
{
  g_autoptr (GError) error = NULL;

  if (!ladle_rewrites_save (rewrites, &error))
    g_string_append_printf (self->refusals, "%s\n", error->message);
}

static void
return_refusals (GTask *task, Rewriting *self)
{
  if (self->refusals->len == 0)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_new_error (task, LADLE_ERROR, LADLE_ERROR_FAILED, "%s",
                             g_strchomp (self->refusals->str));
}

static void
save_in_thread (GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  Rewriting *self = data;

  if (!self->skips_changed)
    save_together (self, self->on_disk);
  for (guint i = 0; self->skips_changed && i < self->on_disk->len; i++)
    {
      g_autoptr (GPtrArray) one = g_ptr_array_new ();

      g_ptr_array_add (one, self->on_disk->pdata[i]);
      save_together (self, one);
    }
  return_refusals (task, self);
}

void
ladle_window_rewrite_async (LadleWindow *self, GPtrArray *rewrites, gboolean skips_changed,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (LADLE_IS_WINDOW (self));
  g_return_if_fail (rewrites != NULL);

  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  Rewriting *rewriting = g_new (Rewriting, 1);

  *rewriting = (Rewriting){
    .rewrites = g_ptr_array_ref (rewrites),
    .on_disk = g_ptr_array_new (),
    .in_tabs = g_ptr_array_new (),
    .skips_changed = skips_changed,
    .refusals = g_string_new (NULL),
  };
  g_task_set_task_data (task, rewriting, free_rewriting);
  for (guint i = 0; i < rewrites->len; i++)
    sort_out (self, rewriting, rewrites->pdata[i]);
  if (rewriting->refusals->len > 0 && !skips_changed)
    {
      g_ptr_array_set_size (rewriting->in_tabs, 0);
      return_refusals (task, rewriting);
      return;
    }
  /* At once, since the user could edit them while the others are being written. */
  edit_tabs (self, rewriting->in_tabs, FALSE);
  ladle_task_run_to_end (task, save_in_thread);
}

gboolean
ladle_window_rewrite_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (G_IS_TASK (result), FALSE);

  const Rewriting *rewriting = g_task_get_task_data (G_TASK (result));

  if (g_task_propagate_boolean (G_TASK (result), error))
    return TRUE;
  if (!rewriting->skips_changed)
    edit_tabs (g_task_get_source_object (G_TASK (result)), rewriting->in_tabs, TRUE);
  return FALSE;
}
