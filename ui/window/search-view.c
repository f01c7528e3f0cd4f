#include "ui/window/search-view.h"

#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/match-list.h"
#include "ui/window/window-files.h"
#include "ui/window/window-matches.h"
#include "ui/window/window-private.h"

#define TYPING_MILLISECONDS 250

struct _LadleSearchView
{
  GtkBox parent_instance;

  LadleSought *uses; /* NULL while it looks for a text */
  LadleFindings *findings;
  GCancellable *searching; /* NULL unless it is */
  guint timer;
  gboolean has_just_replaced;
  GPtrArray *last_rewrites; /* of the replacement that can be undone, or NULL */
  GPtrArray *rewrites;      /* while they are being made */

  GtkWidget *form;
  GtkEditable *entry;
  GtkToggleButton *case_button;
  GtkToggleButton *word_button;
  GtkToggleButton *regex_button;
  GtkToggleButton *replace_toggle;
  GtkEditable *replacement;
  GtkWidget *uses_bar;
  GtkLabel *uses_title;
  GtkLabel *status;
  GtkLabel *failures;
  GtkWidget *progress;
  GtkWidget *undo_bar;
  GtkLabel *undo_label;
  LadleMatchList *list;
};

typedef struct
{
  LadleProjectFiles *files;
  LadleSought *sought;
} Request;

G_DEFINE_FINAL_TYPE (LadleSearchView, ladle_search_view, GTK_TYPE_BOX)

static LadleWindow *
get_window (LadleSearchView *self)
{
  return LADLE_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
update_actions (LadleSearchView *self)
{
  gboolean is_current = self->searching == NULL && self->timer == 0 && self->rewrites == NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "search.replace",
                                 is_current && ladle_match_list_count_chosen (self->list) > 0);
  gtk_widget_set_visible (self->undo_bar, self->last_rewrites != NULL && self->uses == NULL);
  gtk_widget_set_visible (self->progress, self->searching != NULL);
}

static void
show_status (LadleSearchView *self, const char *text, const char *style)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (self->status, valid);
  ladle_widget_set_style (self->status, style);
}

static void
show_failures (LadleSearchView *self, const GPtrArray *failures)
{
  g_autoptr (GString) reasons = g_string_new (NULL);
  g_autofree char *valid = NULL;
  g_autofree char *text = NULL;

  for (guint i = 0; i < failures->len; i++)
    g_string_append_printf (reasons, "%s\n", (char *) failures->pdata[i]);
  valid = g_strchomp (g_utf8_make_valid (reasons->str, -1));
  if (failures->len > 0)
    text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u file was not searched: %s",
                                         "%u files were not searched: %s", failures->len),
                            failures->len, valid);
  ladle_label_show_text (self->failures, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->failures), text);
}

/* Takes over @findings, which may be NULL. */
static void
set_findings (LadleSearchView *self, LadleFindings *findings, const char *folder)
{
  ladle_match_list_show (self->list, findings, folder);
  g_clear_pointer (&self->findings, ladle_findings_free);
  self->findings = findings;
  if (findings != NULL)
    show_failures (self, findings->failures);
  else
    ladle_label_show_text (self->failures, NULL);
  update_actions (self);
}

static char *
describe_scope (const char *folder)
{
  g_autofree char *name = NULL;

  if (folder == NULL)
    return g_strdup (_ ("Only open files are searched. Choose a folder under Files."));
  name = g_filename_display_basename (folder);
  return g_strdup_printf (_ ("In the folder %s and the open files"), name);
}

static char *
summarise (const LadleFindings *findings, const char *folder)
{
  g_autofree char *scope = describe_scope (folder);
  g_autofree char *count = NULL;

  if (findings->n_matches >= LADLE_MOST_MATCHES)
    count = g_strdup_printf (_ ("Only the first %u matches are listed"), findings->n_matches);
  else if (findings->n_matches == 0)
    count = g_strdup (_ ("No matches"));
  else
    count = g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%u match", "%u matches", findings->n_matches),
        findings->n_matches);
  return g_strjoin ("\n", count, scope, NULL);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  ladle_project_files_free (request->files);
  ladle_sought_free (request->sought);
  g_free (request);
}

static void
search_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  LadleFindings *findings = ladle_project_search (request->files, request->sought, cancellable,
                                                  &error);

  if (findings != NULL)
    g_task_return_pointer (task, findings, (GDestroyNotify) ladle_findings_free);
  else
    g_task_return_error (task, error);
}

/* What is found after a replacement was left out of it, or was made by it. */
static void
choose_none (LadleFindings *findings)
{
  for (guint i = 0; i < findings->files->len; i++)
    {
      const LadleFileMatches *file = findings->files->pdata[i];

      for (guint j = 0; j < file->matches->len; j++)
        ((LadleMatch *) file->matches->pdata[j])->is_chosen = FALSE;
    }
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer data)
{
  const Request *request = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  LadleFindings *findings = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *summary = NULL;
  LadleSearchView *self = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->searching);
  if (findings != NULL && self->has_just_replaced)
    choose_none (findings);
  set_findings (self, findings, request->files->folder);
  if (findings == NULL)
    {
      show_status (self, error->message, "error");
      return;
    }
  summary = summarise (findings, request->files->folder);
  show_status (self, summary, "detail");
}

static void
cancel (LadleSearchView *self)
{
  self->has_just_replaced = FALSE;
  g_clear_handle_id (&self->timer, g_source_remove);
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
}

static LadleSought *
dup_sought (LadleSearchView *self)
{
  LadleSought typed = {
    .kind = LADLE_SEEK_TEXT,
    .text = gtk_editable_get_text (self->entry),
    .matches_case = gtk_toggle_button_get_active (self->case_button),
    .is_whole_word = gtk_toggle_button_get_active (self->word_button),
    .is_regex = gtk_toggle_button_get_active (self->regex_button),
  };

  if (gtk_toggle_button_get_active (self->replace_toggle))
    typed.replacement = gtk_editable_get_text (self->replacement);
  return ladle_sought_copy (self->uses != NULL ? self->uses : &typed);
}

static void
search (LadleSearchView *self)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (get_window (self)->context);
  g_autoptr (GTask) task = NULL;
  Request *request = g_new (Request, 1);

  cancel (self);
  request->files = ladle_window_dup_project_files (get_window (self));
  request->sought = dup_sought (self);
  if (*request->sought->text == '\0')
    {
      g_autofree char *where = describe_scope (request->files->folder);

      free_request (request);
      set_findings (self, NULL, NULL);
      show_status (self, where, "detail");
      return;
    }
  self->searching = g_cancellable_new ();
  task = g_task_new (NULL, self->searching, on_searched, self);
  g_task_set_task_data (task, request, free_request);
  ladle_task_run (task, search_in_thread);
  show_status (self, _ ("Searching…"), "detail");
  update_actions (self);
}

static gboolean
on_typing_paused (gpointer data)
{
  LadleSearchView *self = data;

  self->timer = 0;
  search (self);
  return G_SOURCE_REMOVE;
}

static void
on_form_changed (LadleSearchView *self)
{
  cancel (self);
  self->timer = g_timeout_add (TYPING_MILLISECONDS, on_typing_paused, self);
  update_actions (self);
}

static void
stop (LadleSearchView *self)
{
  if (self->searching == NULL)
    return;
  cancel (self);
  set_findings (self, NULL, NULL);
  show_status (self, _ ("The search was stopped"), "detail");
}

/* Returns whether the window is still there. */
static gboolean
end_rewriting (LadleSearchView *self, const char *heading, const GError *error)
{
  g_clear_pointer (&self->rewrites, g_ptr_array_unref);
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return FALSE;
  if (error != NULL)
    ladle_ask (GTK_WIDGET (self), heading, error->message, NULL);
  search (self);
  return TRUE;
}

static void
on_replaced (GObject *window, GAsyncResult *result, gpointer data)
{
  g_autoptr (LadleSearchView) self = data;
  g_autoptr (GError) error = NULL;
  guint n_files = self->rewrites->len;
  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Replaced in %u file", "Replaced in %u files", n_files),
      n_files);

  if (ladle_window_rewrite_finish (result, &error))
    {
      g_clear_pointer (&self->last_rewrites, g_ptr_array_unref);
      self->last_rewrites = g_ptr_array_ref (self->rewrites);
    }
  if (end_rewriting (self, _ ("Nothing Was Replaced"), error) && error == NULL)
    {
      gtk_label_set_text (self->undo_label, text);
      self->has_just_replaced = TRUE;
    }
}

static void
replace (LadleSearchView *self)
{
  g_autoptr (GError) error = NULL;

  self->rewrites = ladle_findings_plan_rewrites (self->findings, &error);
  if (self->rewrites == NULL)
    ladle_ask (GTK_WIDGET (self), _ ("Nothing Was Replaced"), error->message, NULL);
  else
    ladle_window_rewrite_async (get_window (self), self->rewrites, FALSE, on_replaced,
                                g_object_ref (self));
  update_actions (self);
}

static void
on_undone (GObject *window, GAsyncResult *result, gpointer data)
{
  g_autoptr (LadleSearchView) self = data;
  g_autoptr (GError) error = NULL;

  ladle_window_rewrite_finish (result, &error);
  end_rewriting (self, _ ("Some Files Were Not Put Back"), error);
}

static void
undo (LadleSearchView *self)
{
  if (self->last_rewrites == NULL || self->rewrites != NULL)
    return;
  self->rewrites = g_steal_pointer (&self->last_rewrites);
  ladle_rewrites_swap (self->rewrites);
  ladle_window_rewrite_async (get_window (self), self->rewrites, TRUE, on_undone,
                              g_object_ref (self));
  update_actions (self);
}

static void
set_uses (LadleSearchView *self, const LadleSought *sought)
{
  g_clear_pointer (&self->uses, ladle_sought_free);
  self->uses = sought != NULL ? ladle_sought_copy (sought) : NULL;
  gtk_widget_set_visible (self->form, sought == NULL);
  gtk_widget_set_visible (self->uses_bar, sought != NULL);
  set_findings (self, NULL, NULL);
  search (self);
}

void
ladle_search_view_ask (LadleSearchView *self, gboolean replaces)
{
  g_return_if_fail (LADLE_IS_SEARCH_VIEW (self));

  gtk_toggle_button_set_active (self->replace_toggle, replaces);
  if (self->uses != NULL || self->findings == NULL)
    set_uses (self, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

void
ladle_search_view_find_uses (LadleSearchView *self, const LadleSought *sought)
{
  g_return_if_fail (LADLE_IS_SEARCH_VIEW (self));

  g_autofree char *name = sought->kind == LADLE_SEEK_FILE
                              ? g_filename_display_basename (sought->text)
                              : g_strdup (sought->text);
  g_autofree char *title = g_strdup_printf (_ ("Uses of %s"), name);

  gtk_label_set_text (self->uses_title, title);
  set_uses (self, sought);
  gtk_widget_child_focus (self->uses_bar, GTK_DIR_TAB_FORWARD);
}

static void
on_match_activated (LadleSearchView *self, const LadleFileMatches *file, const LadleMatch *match)
{
  ladle_window_show_match (get_window (self), file, match);
}

static const struct
{
  const char *name;
  void (*func) (LadleSearchView *self);
} commands[] = {
  { "search.again", search },
  { "search.stop", stop },
  { "search.replace", replace },
  { "search.undo", undo },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      commands[i].func (LADLE_SEARCH_VIEW (widget));
}

static void
ladle_search_view_unroot (GtkWidget *widget)
{
  cancel (LADLE_SEARCH_VIEW (widget));
  GTK_WIDGET_CLASS (ladle_search_view_parent_class)->unroot (widget);
}

static void
ladle_search_view_finalize (GObject *object)
{
  LadleSearchView *self = LADLE_SEARCH_VIEW (object);

  g_clear_pointer (&self->uses, ladle_sought_free);
  g_clear_pointer (&self->findings, ladle_findings_free);
  g_clear_pointer (&self->last_rewrites, g_ptr_array_unref);
  G_OBJECT_CLASS (ladle_search_view_parent_class)->finalize (object);
}

static void
ladle_search_view_class_init (LadleSearchViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_search_view_finalize;
  widget_class->unroot = ladle_search_view_unroot;
  g_type_ensure (LADLE_TYPE_MATCH_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LADLE_RESOURCES "/window/search-view.ui");
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, form);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, entry);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, case_button);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, word_button);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, regex_button);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, replace_toggle);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, replacement);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, uses_bar);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, uses_title);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, status);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, failures);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, progress);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, undo_bar);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, undo_label);
  gtk_widget_class_bind_template_child (widget_class, LadleSearchView, list);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (widget_class, commands[i].name, NULL, run_command);
}

static void
ladle_search_view_init (LadleSearchView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ladle_connect (self->entry, "changed", on_form_changed, self);
  ladle_connect (self->replacement, "changed", on_form_changed, self);
  ladle_connect (self->case_button, "toggled", on_form_changed, self);
  ladle_connect (self->word_button, "toggled", on_form_changed, self);
  ladle_connect (self->regex_button, "toggled", on_form_changed, self);
  ladle_connect (self->replace_toggle, "toggled", on_form_changed, self);
  ladle_connect (self->entry, "activate", search, self);
  ladle_connect (self->entry, "stop-search", stop, self);
  ladle_connect (self->list, "activated", on_match_activated, self);
  ladle_connect (self->list, "chosen-changed", update_actions, self);
  update_actions (self);
}
