/* Feeds GtkSourceView's completion from one function. */

#include "ui/widgets/source-view.h"

#define MOST_PROPOSALS 300

#define LADLE_TYPE_PROPOSAL (ladle_completion_proposal_get_type ())
G_DECLARE_FINAL_TYPE (LadleCompletionProposal, ladle_completion_proposal, LADLE,
                      COMPLETION_PROPOSAL, GObject)

struct _LadleCompletionProposal
{
  GObject parent_instance;

  char *name;
  char *text;
  char *detail;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (LadleCompletionProposal, ladle_completion_proposal, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void
ladle_completion_proposal_finalize (GObject *object)
{
  LadleCompletionProposal *self = LADLE_COMPLETION_PROPOSAL (object);

  g_free (self->name);
  g_free (self->text);
  g_free (self->detail);
  G_OBJECT_CLASS (ladle_completion_proposal_parent_class)->finalize (object);
}

static void
ladle_completion_proposal_class_init (LadleCompletionProposalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_completion_proposal_finalize;
}

static void
ladle_completion_proposal_init (LadleCompletionProposal *self)
{
}

struct _LadleCompleter
{
  GObject parent_instance;

  LadleCompleterFunc func;
  gpointer user_data;
  GtkWidget *view;
  gboolean awaits; /* the cursor has not moved since it was filled */

  gboolean has_listed; /* it found something then */
  gboolean is_composing;
  gboolean is_requesting;
  int requested_at; /* the start of the word for which the list was asked for, or -1 */

  /* While it is being filled. */
  char *word;
  GPtrArray *found;
  guint n_prefixed; /* those come first */
};

static void provider_init (GtkSourceCompletionProviderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LadleCompleter, ladle_completer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                      provider_init))

void
ladle_completer_add (LadleCompleter *self, const char *name, const char *text, const char *detail)
{
  g_return_if_fail (LADLE_IS_COMPLETER (self));

  g_autofree char *folded = g_utf8_casefold (name, -1);
  const char *match = strstr (folded, self->word);
  gboolean is_prefix = match == folded;
  guint n_before = is_prefix ? self->n_prefixed : self->found->len;
  LadleCompletionProposal *proposal;

  if (match == NULL || n_before >= MOST_PROPOSALS)
    return;
  proposal = g_object_new (LADLE_TYPE_PROPOSAL, NULL);
  proposal->name = g_strdup (name);
  proposal->text = g_strdup (text);
  proposal->detail = g_strdup (detail);
  g_ptr_array_insert (self->found, (int) n_before, proposal);
  if (is_prefix)
    self->n_prefixed++;
}

static void
refilter (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GListModel *store)
{
  LadleCompleter *self = LADLE_COMPLETER (provider);
  g_autofree char *word = gtk_source_completion_context_get_word (context);
  g_autofree char *folded = g_utf8_casefold (word, -1);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *before = NULL;
  GtkTextIter line;
  GtkTextIter start;

  gtk_source_completion_context_get_bounds (context, &start, NULL);
  line = start;
  gtk_text_iter_set_line_offset (&line, 0);
  before = gtk_text_iter_get_text (&line, &start);
  self->word = folded;
  self->found = found;
  self->n_prefixed = 0;
  self->awaits = TRUE;
  if (gtk_text_iter_get_offset (&start) != self->requested_at && !self->is_requesting)
    self->requested_at = -1;
  else
    self->requested_at = gtk_text_iter_get_offset (&start);
  self->is_requesting = FALSE;
  self->func (self, &(LadleCompleting){ .before = before, .is_requested = self->requested_at >= 0 },
              self->user_data);
  self->has_listed = found->len > 0;
  g_list_store_splice (G_LIST_STORE (store), 0, g_list_model_get_n_items (store), found->pdata,
                       found->len);
}

static GListModel *
populate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GError **error)
{
  GListModel *store = G_LIST_MODEL (g_list_store_new (LADLE_TYPE_PROPOSAL));

  refilter (provider, context, store);
  return store;
}

static void
display (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column (cell);
  const LadleCompletionProposal *self = LADLE_COMPLETION_PROPOSAL (proposal);

  if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
    gtk_source_completion_cell_set_text (cell, self->name);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_AFTER)
    gtk_source_completion_cell_set_text (cell, self->detail);
  else
    gtk_source_completion_cell_set_text (cell, NULL);
}

static void
activate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GtkSourceCompletionProposal *proposal)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (gtk_source_completion_context_get_buffer (context));
  GtkTextIter start;
  GtkTextIter end;

  gtk_source_completion_context_get_bounds (context, &start, &end);
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, LADLE_COMPLETION_PROPOSAL (proposal)->text, -1);
  gtk_text_buffer_end_user_action (buffer);
}

static gboolean
is_trigger (GtkSourceCompletionProvider *provider, const GtkTextIter *iter, gunichar character)
{
  return character == '.' || character == '{' || character == '[';
}

static void
provider_init (GtkSourceCompletionProviderInterface *iface)
{
  iface->populate = populate;
  iface->refilter = refilter;
  iface->display = display;
  iface->activate = activate;
  iface->is_trigger = is_trigger;
}

static void
ladle_completer_class_init (LadleCompleterClass *klass)
{
}

static void
ladle_completer_init (LadleCompleter *self)
{
  self->requested_at = -1;
}

static void
show (LadleCompleter *self)
{
  gtk_source_completion_show (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->view)));
}

/* GtkSourceView does not tell a provider of a request that comes while typing has begun a list. */
static void
note_request (LadleCompleter *self)
{
  self->is_requesting = TRUE;
}

/* An open list would take the keys that choose among an input method's candidates. */
static void
on_preedit_changed (LadleCompleter *self, const char *preedit)
{
  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->view));

  self->is_composing = *preedit != '\0';
  if (self->is_composing)
    gtk_source_completion_hide (completion);
}

void
ladle_completer_refresh (LadleCompleter *self)
{
  g_return_if_fail (LADLE_IS_COMPLETER (self));

  if (self->awaits && !self->is_composing && gtk_widget_has_focus (self->view))
    show (self);
}

static void
stop_awaiting (LadleCompleter *self)
{
  self->awaits = FALSE;
}

/* GtkSourceView closes its list and then lets the key go on, which would cancel the dialog. */
static gboolean
on_escape (GtkWidget *view, GVariant *arguments, gpointer user_data)
{
  LadleCompleter *self = user_data;
  gboolean was_open = self->awaits && self->has_listed;

  gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (view)));
  self->awaits = FALSE;
  return was_open;
}

LadleCompleter *
ladle_completer_new (GtkWidget *view, LadleCompleterFunc func, gpointer user_data)
{
  g_return_val_if_fail (GTK_SOURCE_IS_VIEW (view), NULL);

  g_autoptr (LadleCompleter) self = g_object_new (LADLE_TYPE_COMPLETER, NULL);
  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (view));
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->func = func;
  self->user_data = user_data;
  self->view = view;
  g_object_set (completion, "show-icons", FALSE, "page-size", 8, NULL);
  gtk_source_completion_add_provider (completion, GTK_SOURCE_COMPLETION_PROVIDER (self));
  ladle_connect (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), "notify::cursor-position",
                 stop_awaiting, self);
  ladle_connect (view, "show-completion", note_request, self);
  /* It would stay open, even over a dialog. */
  ladle_connect (focus, "leave", gtk_source_completion_hide, completion);
  gtk_widget_add_controller (view, focus);
  ladle_connect (view, "preedit-changed", on_preedit_changed, self);
  ladle_widget_add_shortcut (view, "Escape", gtk_callback_action_new (on_escape, self, NULL));
  /* GtkSourceView has Ctrl+Space too, where no input method takes it. */
  ladle_widget_add_shortcut (view, "<Alt>slash", gtk_signal_action_new ("show-completion"));
  return self;
}
