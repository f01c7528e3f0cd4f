#include "ui/dialogs/live-preview.h"
#include "model/edit.h"
#include "ui/dialogs/streams.h"
#include "ui/model/inspection.h"

#define SETTLING_TIME_MS 250
#define FIRST_ROWS 100

typedef struct
{
  LadleRowsPane *pane;
  GArray *streams;
  LadleStream chosen; /* without its label */
} Side;

struct _LadleLivePreview
{
  GObject parent_instance;

  LadlePreviewSession *session;
  LadleForm *form; /* NULL once it is disposed */
  Side input;
  Side output;

  LadleGraph *graph; /* with the form's changes */
  const LadleNode *node;
  GCancellable *inspecting;
  guint timeout;

  guint n_rows;
  guint n_fetches;         /* under way */
  gboolean awaits_session; /* which is busy with a preview that the user asked for */
  gboolean is_asked;       /* for this round */
  gboolean was_asked;      /* so the steps before this one may reach out */
  gboolean wants_fresh;

  gboolean has_input; /* the pane shows the input, or why there is none */
  gboolean input_is_withheld;
  char *input_problem;
};

G_DEFINE_FINAL_TYPE (LadleLivePreview, ladle_live_preview, G_TYPE_OBJECT)

gboolean
ladle_node_reads_files (const LadleNode *node)
{
  return node->descriptor->category == LADLE_CATEGORY_INPUT && node->hops_in->len == 0
         && ladle_options_have_kind (node->descriptor->options, LADLE_OPTION_FILE);
}

static gboolean
is_shown (const Side *side)
{
  return gtk_widget_get_mapped (GTK_WIDGET (side->pane)) && side->streams->len > 0;
}

/* Takes over @streams. It keeps the user's choice if that is among them. */
static void
offer_streams (Side *side, GArray *streams)
{
  g_autofree const char **labels = g_new0 (const char *, streams->len + 1);
  guint chosen = 0;

  g_clear_pointer (&side->streams, g_array_unref);
  side->streams = streams;
  for (guint i = 0; i < streams->len; i++)
    {
      labels[i] = g_array_index (streams, LadleStream, i).label;
      if (ladle_streams_equal (&g_array_index (streams, LadleStream, i), &side->chosen))
        chosen = i;
    }
  side->chosen = streams->len > 0 ? g_array_index (streams, LadleStream, chosen)
                                  : (LadleStream){ 0 };
  ladle_rows_pane_set_choices (side->pane, labels, chosen);
}

/* What the output is compared with: the main input, or for a join all of them. NULL for a source.
 */
static LadleSchema *
gather_input (LadleLivePreview *self, const LadleInspection *inspection)
{
  LadleSchema *fields;

  if (self->input.streams->len == 0)
    return NULL;
  if (inspection->input->n_fields > 0 || inspection->input->open)
    return ladle_schema_ref (inspection->input);
  fields = ladle_schema_new ();
  for (guint i = 0; i < self->input.streams->len; i++)
    {
      const LadleSchema *one = g_hash_table_lookup (
          inspection->inputs, g_array_index (self->input.streams, LadleStream, i).step);

      for (guint j = 0; one != NULL && j < one->n_fields; j++)
        if (ladle_schema_find (fields, one->fields[j].name) < 0)
          ladle_schema_add (fields, one->fields[j]);
    }
  return fields;
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleInspection) inspection = ladle_inspect_finish (result);
  g_autoptr (LadleSchema) before = NULL;
  g_autoptr (LadleSchema) after = NULL;
  g_autoptr (LadleChanges) changes = NULL;
  LadleLivePreview *self = user_data;

  if (inspection == NULL)
    return;
  if (self->input.chosen.step != NULL)
    ladle_rows_pane_set_fields (
        self->input.pane, g_hash_table_lookup (inspection->inputs, self->input.chosen.step), NULL);
  if (self->output.chosen.port == LADLE_PORT_REJECTED)
    after = ladle_node_derive_error_fields (self->node, inspection->input, inspection->variables);
  else
    after = ladle_schema_ref (inspection->output);
  if ((before = gather_input (self, inspection)) != NULL)
    changes = ladle_changes_new (before, after);
  ladle_rows_pane_set_fields (self->output.pane, after, changes);
}

static void
offer_rows (LadleLivePreview *self, LadleRowsPane *pane, const char *step)
{
  const LadleNode *node = ladle_graph_find_node (self->graph, step);
  g_autofree char *text = NULL;

  if (ladle_options_have_kind (node->descriptor->options, LADLE_OPTION_CONNECTION))
    text = g_strdup_printf (_ ("“%s” uses a database, so rows come only when you ask."), step);
  else
    text = g_strdup_printf (
        _ ("“%s” may send requests or take a while, so rows come only when you ask."), step);
  ladle_rows_pane_set_notice (pane, LADLE_NOTICE_OFFER, text);
}

static gboolean
has_rows (const LadlePreview *preview)
{
  return preview->rows != NULL && preview->rows->n_rows > 0;
}

/* While the user types, there is often an error. The rows from before it stay. */
static void
show_preview (LadleLivePreview *self, LadleRowsPane *pane, LadlePreview *preview)
{
  const char *lack = preview->has_more ? _ ("No rows so far") : _ ("No rows");

  if (preview->problem != NULL)
    ladle_rows_pane_set_notice (pane, LADLE_NOTICE_ERROR, preview->problem);
  else if (preview->withheld != NULL)
    offer_rows (self, pane, preview->withheld);
  else
    ladle_rows_pane_set_notice (pane, LADLE_NOTICE_PLAIN, has_rows (preview) ? NULL : lack);
  if (!has_rows (preview) && (preview->problem != NULL || preview->withheld != NULL))
    ladle_rows_pane_mark_stale (pane);
  else
    ladle_rows_pane_set_rows (pane, g_steal_pointer (&preview->rows), preview->changes,
                              preview->has_more);
}

/* What the output's pane says where the preview does not explain itself, or NULL. */
static const char *
explain_output (LadleLivePreview *self, const LadlePreview *preview)
{
  gboolean shows_input = is_shown (&self->input);

  if (shows_input && preview->withheld != NULL && self->input_is_withheld)
    return _ ("No rows yet");
  if (shows_input && preview->problem != NULL
      && g_strcmp0 (preview->problem, self->input_problem) == 0)
    return _ ("A step before this one failed");
  if (preview->problem != NULL || preview->withheld != NULL)
    return NULL;
  if (ladle_node_has_effects (self->node))
    return _ ("This step does not act in a preview");
  if (!has_rows (preview) && self->input.streams->len == 0
      && (self->node->descriptor->flags & LADLE_STEP_NEEDS_INPUT))
    return _ ("No rows. Draw a hop into this step.");
  return NULL;
}

static void
end_round (LadleLivePreview *self)
{
  self->is_asked = FALSE;
  ladle_rows_pane_set_busy (self->input.pane, FALSE);
  ladle_rows_pane_set_busy (self->output.pane, FALSE);
}

/* NULL if it was stopped, or is no longer wanted. */
static LadlePreview *
finish_fetch (LadleLivePreview *self, Side *side, GAsyncResult *result)
{
  g_autoptr (LadlePreview) preview = ladle_preview_session_fetch_finish (result);

  if (--self->n_fetches > 0 || self->form == NULL)
    return NULL;
  if (preview == NULL)
    {
      end_round (self);
      ladle_rows_pane_mark_stale (side->pane);
      ladle_rows_pane_set_notice (side->pane, LADLE_NOTICE_OFFER, _ ("The preview was stopped"));
    }
  return g_steal_pointer (&preview);
}

static void
fetch (LadleLivePreview *self, Side *side, gboolean is_asked, GAsyncReadyCallback callback)
{
  LadlePreviewOrder order = {
    .graph = self->graph,
    .step = side->chosen.step,
    .n_rows = self->n_rows,
    .port = side->chosen.port,
    .target = side->chosen.target,
    .is_unasked = !is_asked,
    .is_for_dialog = TRUE,
  };

  if (self->wants_fresh)
    order.mode = LADLE_PREVIEW_REFRESH;
  else if (ladle_node_reads_files (self->node))
    order.mode = LADLE_PREVIEW_APART;
  self->wants_fresh = FALSE;
  self->n_fetches++;
  ladle_rows_pane_set_busy (side->pane, TRUE);
  ladle_preview_session_fetch_async (self->session, &order, self, callback);
}

/* The name of the first field that the step makes or changes, or NULL. */
static const char *
find_first_marked (const LadlePreview *preview)
{
  for (guint i = 0; preview->changes != NULL && i < preview->changes->n_columns; i++)
    if (preview->changes->columns[i] != LADLE_COLUMN_KEPT)
      return preview->rows->fields->fields[i].name;
  return NULL;
}

/* Whether it is the edited step that failed. Its name then goes from the message. */
static gboolean
claim_problem (LadleLivePreview *self, LadlePreview *preview)
{
  g_autofree char *prefix = g_strconcat (self->node->name, ": ", NULL);
  g_autofree char *named = NULL;

  if (preview->problem == NULL || !g_str_has_prefix (preview->problem, prefix))
    return FALSE;
  named = preview->problem;
  preview->problem = g_strdup (named + strlen (prefix));
  return TRUE;
}

static void
on_output_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleLivePreview *self = LADLE_LIVE_PREVIEW (source);
  g_autoptr (LadlePreview) preview = finish_fetch (self, &self->output, result);
  const char *explanation;
  const char *marked;

  if (preview == NULL)
    return;
  end_round (self);
  if (claim_problem (self, preview) || (preview->problem == NULL && preview->withheld == NULL))
    ladle_form_mark_problem (self->form, preview->problem);
  explanation = explain_output (self, preview);
  marked = find_first_marked (preview);
  show_preview (self, self->output.pane, preview);
  if (explanation != NULL)
    ladle_rows_pane_set_notice (self->output.pane, LADLE_NOTICE_PLAIN, explanation);
  /* The step before may have dealt some of its rows to others, or have sent more by now. */
  if (self->input.chosen.is_only_main_input && preview->input != NULL && preview->input->n_rows > 0)
    {
      gboolean has_more = preview->input->n_rows == self->n_rows;

      if (self->input_problem == NULL)
        ladle_rows_pane_set_notice (self->input.pane, LADLE_NOTICE_PLAIN, NULL);
      ladle_rows_pane_set_rows (self->input.pane, g_steal_pointer (&preview->input), NULL,
                                has_more);
    }
  ladle_rows_pane_reveal (self->input.pane, marked);
  ladle_rows_pane_reveal (self->output.pane, marked);
}

static void
fetch_output (LadleLivePreview *self)
{
  gboolean is_asked = self->is_asked || (self->was_asked && !ladle_node_reaches_out (self->node));

  if (is_shown (&self->output))
    fetch (self, &self->output, is_asked, on_output_fetched);
  else
    end_round (self);
}

static void
on_input_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleLivePreview *self = LADLE_LIVE_PREVIEW (source);
  g_autoptr (LadlePreview) preview = finish_fetch (self, &self->input, result);

  if (preview == NULL)
    return;
  self->has_input = TRUE;
  self->input_is_withheld = preview->withheld != NULL;
  g_free (self->input_problem);
  self->input_problem = g_strdup (preview->problem);
  /* A server that fails is not tried again at each key. */
  if (preview->problem != NULL)
    self->was_asked = FALSE;
  g_clear_pointer (&preview->changes, ladle_changes_free);
  ladle_rows_pane_set_busy (self->input.pane, FALSE);
  show_preview (self, self->input.pane, preview);
  fetch_output (self);
}

static void
fetch_rows (LadleLivePreview *self)
{
  self->awaits_session = !self->is_asked && self->n_fetches == 0
                         && ladle_preview_session_is_busy (self->session);
  if (self->awaits_session)
    return;
  if (self->input.chosen.has_own_fields)
    ladle_rows_pane_set_notice (self->input.pane, LADLE_NOTICE_PLAIN,
                                _ ("A preview has no rows on this hop"));
  if (is_shown (&self->input) && !self->has_input && !self->input.chosen.has_own_fields)
    fetch (self, &self->input, self->was_asked, on_input_fetched);
  else
    fetch_output (self);
}

/* Returns FALSE if the step is gone. */
static gboolean
take_up_form (LadleLivePreview *self)
{
  LadleGraph *graph = ladle_editor_get_graph (ladle_form_get_editor (self->form));
  const LadleNode *node = ladle_graph_find_node (graph, ladle_form_get_step (self->form));
  g_autoptr (LadleElement) element = NULL;
  g_autoptr (LadleDocument) document = NULL;

  if (node == NULL)
    return FALSE;
  element = ladle_settings_store (ladle_form_peek_settings (self->form), node->element);
  document = ladle_edit_replace_step (graph, node, element);
  g_clear_pointer (&self->graph, ladle_graph_unref);
  self->graph = ladle_graph_new (document);
  self->node = self->graph->nodes->pdata[node->index];
  offer_streams (&self->input, ladle_node_list_inputs (self->node));
  offer_streams (&self->output, ladle_node_list_outputs (self->node));
  return TRUE;
}

static void
update (gpointer user_data)
{
  LadleLivePreview *self = user_data;

  self->timeout = 0;
  if (!gtk_widget_get_mapped (GTK_WIDGET (self->input.pane))
      && !gtk_widget_get_mapped (GTK_WIDGET (self->output.pane)))
    return;
  if (!take_up_form (self))
    return;
  g_cancellable_cancel (self->inspecting);
  g_clear_object (&self->inspecting);
  self->inspecting = g_cancellable_new ();
  ladle_inspect_async (ladle_form_get_editor (self->form), self->node->name,
                       ladle_form_peek_settings (self->form), LADLE_INSPECT_OUTPUT, NULL,
                       self->inspecting, on_inspected, self);
  fetch_rows (self);
}

static void
queue_update (LadleLivePreview *self, guint delay)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  if (self->form != NULL)
    self->timeout = g_timeout_add_once (delay, update, self);
}

static void
update_soon (LadleLivePreview *self)
{
  queue_update (self, 0);
}

static void
on_form_changed (LadleLivePreview *self)
{
  self->is_asked = FALSE;
  queue_update (self, SETTLING_TIME_MS);
}

static void
on_graph_changed (LadleLivePreview *self)
{
  self->was_asked = FALSE;
  self->has_input = FALSE;
  on_form_changed (self);
}

static void
on_busy_changed (LadleLivePreview *self)
{
  if (self->awaits_session && !ladle_preview_session_is_busy (self->session))
    update_soon (self);
}

/* Its rows may take long, as after a sort, and the next dialog would wait for them. */
static void
on_output_hidden (LadleLivePreview *self)
{
  if (self->n_fetches == 0)
    return;
  ladle_preview_session_cancel (self->session);
  update_soon (self);
}

static void
on_chosen (LadleLivePreview *self, LadleRowsPane *pane)
{
  Side *side = pane == self->input.pane ? &self->input : &self->output;

  side->chosen = g_array_index (side->streams, LadleStream, ladle_rows_pane_get_choice (pane));
  self->has_input &= side != &self->input;
  ladle_rows_pane_set_rows (pane, NULL, NULL, FALSE);
  update_soon (self);
}

void
ladle_live_preview_ask (LadleLivePreview *self)
{
  g_return_if_fail (LADLE_IS_LIVE_PREVIEW (self));

  /* The cell that is being typed in counts too. */
  ladle_form_get_settings (self->form);
  self->is_asked = TRUE;
  self->was_asked = TRUE;
  self->has_input = FALSE;
  update_soon (self);
}

static void
ask_for_more (LadleLivePreview *self)
{
  self->n_rows += MIN (4 * (guint64) self->n_rows, G_MAXINT - self->n_rows);
  ladle_live_preview_ask (self);
}

static void
ask_for_fresh (LadleLivePreview *self)
{
  self->wants_fresh = TRUE;
  ladle_live_preview_ask (self);
}

static void
ladle_live_preview_dispose (GObject *object)
{
  LadleLivePreview *self = LADLE_LIVE_PREVIEW (object);

  if (self->n_fetches > 0)
    ladle_preview_session_cancel (self->session);
  self->form = NULL;
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_cancellable_cancel (self->inspecting);
  G_OBJECT_CLASS (ladle_live_preview_parent_class)->dispose (object);
}

static void
ladle_live_preview_finalize (GObject *object)
{
  LadleLivePreview *self = LADLE_LIVE_PREVIEW (object);

  g_clear_pointer (&self->input.streams, g_array_unref);
  g_clear_pointer (&self->output.streams, g_array_unref);
  g_clear_pointer (&self->graph, ladle_graph_unref);
  g_clear_object (&self->inspecting);
  g_free (self->input_problem);
  g_object_unref (self->session);
  G_OBJECT_CLASS (ladle_live_preview_parent_class)->finalize (object);
}

static void
ladle_live_preview_class_init (LadleLivePreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_live_preview_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_live_preview_finalize;
}

static void
ladle_live_preview_init (LadleLivePreview *self)
{
  self->n_rows = FIRST_ROWS;
}

static void
take_pane (LadleLivePreview *self, Side *side, LadleRowsPane *pane)
{
  side->pane = pane;
  ladle_connect (pane, "map", update_soon, self);
  ladle_connect (pane, "chosen", on_chosen, self);
  ladle_connect (pane, "asked", ladle_live_preview_ask, self);
  ladle_connect (pane, "wants-more", ask_for_more, self);
  ladle_connect (pane, "wants-fresh", ask_for_fresh, self);
}

LadleLivePreview *
ladle_live_preview_new (LadlePreviewSession *session, LadleForm *form, LadleRowsPane *input,
                        LadleRowsPane *output)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (session), NULL);
  g_return_val_if_fail (LADLE_IS_FORM (form), NULL);

  LadleLivePreview *self = g_object_new (LADLE_TYPE_LIVE_PREVIEW, NULL);

  self->session = g_object_ref (session);
  self->form = form;
  take_pane (self, &self->input, input);
  take_pane (self, &self->output, output);
  ladle_connect (output, "unmap", on_output_hidden, self);
  ladle_connect (form, "changed", on_form_changed, self);
  ladle_watch (ladle_form_get_editor (form), on_graph_changed, self, "graph");
  ladle_watch (session, on_busy_changed, self, "busy");
  return self;
}
