/* The rows of the selected step or hop, from the last preview or run. */

#include "ui/grid/data-view.h"
#include "ui/results/results.h"

#define FIRST_ROWS 1000
#define UPDATES_BETWEEN_SAMPLES 5

#define LADLE_TYPE_ROWS_VIEW (ladle_rows_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleRowsView, ladle_rows_view, LADLE, ROWS_VIEW, AdwBin)

struct _LadleRowsView
{
  AdwBin parent_instance;

  LadleRunSession *run; /* both are NULL once it is disposed */
  LadlePreviewSession *session;
  LadleDataView *data;
  GtkLabel *title;
  GtkDropDown *kinds;
  GtkWidget *preview_buttons;

  LadlePlace place; /* interned */
  gboolean shows_run;
  guint n_updates;
  guint n_wanted;
  gboolean is_following; /* the last fetch was only for a new selection */
  guint n_fetches;       /* under way */
  LadlePreview *preview; /* that is shown, without its rows, or NULL */
};

G_DEFINE_FINAL_TYPE (LadleRowsView, ladle_rows_view, ADW_TYPE_BIN)

static void follow_selection (LadleRowsView *self);

static LadleEditor *
get_editor (LadleRowsView *self)
{
  return ladle_run_session_get_editor (self->run);
}

static void
show_place (LadleRowsView *self, LadlePlace place)
{
  g_autofree char *title = g_strjoin (" → ", place.step != NULL ? place.step : "", place.to, NULL);

  if (place.step != self->place.step || place.to != self->place.to)
    ladle_data_view_set_rows (self->data, NULL);
  self->place = place;
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (GTK_WIDGET (self->kinds), self->shows_run);
  gtk_widget_set_visible (self->preview_buttons, !self->shows_run && place.step != NULL);
}

static void
show_sample (LadleRowsView *self)
{
  gint64 n_seen;
  LadleRowList *rows = ladle_sampler_get_rows (ladle_run_session_get_sampler (self->run),
                                               self->place,
                                               gtk_drop_down_get_selected (self->kinds), &n_seen);
  g_autofree char *count = g_strdup_printf ("%'" G_GINT64_FORMAT, n_seen);
  g_autofree char *note = g_strdup_printf (_ ("of %s in the run"), count);

  ladle_data_view_set_rows (self->data, rows);
  if (rows != NULL)
    ladle_data_view_set_note (self->data, note, FALSE);
  else if (self->place.step != NULL)
    ladle_data_view_set_note (self->data, _ ("No rows"), FALSE);
  else
    ladle_data_view_set_note (self->data, _ ("Select a step or a hop"), FALSE);
}

static void
update_preview_note (LadleRowsView *self)
{
  const LadlePreview *preview = self->preview;

  if (preview == NULL || self->shows_run || self->n_fetches > 0
      || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (preview->signature == NULL && preview->problem == NULL)
    ladle_data_view_set_note (self->data, _ ("Press F10 to preview this step"), FALSE);
  else if (ladle_preview_session_is_stale (self->session, preview, self->place.step))
    ladle_data_view_set_note (self->data, _ ("stale: the file has changed. Press F10"), TRUE);
  else if (preview->problem != NULL)
    ladle_data_view_set_note (self->data, preview->problem, TRUE);
  else if (preview->has_more)
    ladle_data_view_set_note (self->data, _ ("preview"), FALSE);
  else
    ladle_data_view_set_note (self->data, _ ("preview, all of them"), FALSE);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleRowsView *self = LADLE_ROWS_VIEW (source);
  g_autoptr (LadlePreview) preview = ladle_preview_session_fetch_finish (result);

  if (--self->n_fetches > 0 || self->shows_run || self->run == NULL)
    return;
  if (preview == NULL)
    {
      ladle_data_view_set_note (self->data, _ ("The preview was stopped"), FALSE);
      return;
    }
  g_clear_pointer (&self->preview, ladle_preview_free);
  self->preview = g_steal_pointer (&preview);
  ladle_data_view_set_rows (self->data, g_steal_pointer (&self->preview->rows));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "rows.more", self->preview->has_more);
  update_preview_note (self);
  if (self->preview->signature == NULL)
    ladle_preview_session_put_away (self->session);
  /* The selection may have moved on meanwhile, as when an arrow key is held down. */
  if (self->is_following)
    follow_selection (self);
}

static void
fetch (LadleRowsView *self, LadlePreviewMode mode)
{
  LadlePreviewOrder order = {
    .graph = ladle_editor_get_graph (get_editor (self)),
    .step = self->place.step,
    .n_rows = self->n_wanted,
    .mode = mode,
  };

  self->n_fetches++;
  self->is_following = mode == LADLE_PREVIEW_RECORDED;
  ladle_data_view_set_note (self->data, _ ("Previewing…"), FALSE);
  ladle_preview_session_fetch_async (self->session, &order, self, on_fetched);
}

void
ladle_rows_view_preview (GtkWidget *view, const char *step)
{
  g_return_if_fail (LADLE_IS_ROWS_VIEW (view));

  LadleRowsView *self = LADLE_ROWS_VIEW (view);

  self->shows_run = FALSE;
  self->n_wanted = FIRST_ROWS;
  show_place (self, (LadlePlace){ .step = g_intern_string (step) });
  fetch (self, LADLE_PREVIEW_CONTINUE);
}

static void
follow_selection (LadleRowsView *self)
{
  LadlePlace place = ladle_editor_get_selection (get_editor (self));

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (self->shows_run)
    {
      show_place (self, place.step != NULL ? place : self->place);
      show_sample (self);
    }
  else if (self->preview != NULL && place.step != NULL && place.step != self->place.step
           && !ladle_preview_session_is_busy (self->session))
    {
      self->n_wanted = FIRST_ROWS;
      show_place (self, (LadlePlace){ .step = place.step });
      fetch (self, LADLE_PREVIEW_RECORDED);
    }
  else
    update_preview_note (self);
}

static void
on_run_started (LadleRowsView *self)
{
  self->shows_run = TRUE;
  follow_selection (self);
}

static void
on_metrics_changed (LadleRowsView *self)
{
  if (self->shows_run
      && (++self->n_updates % UPDATES_BETWEEN_SAMPLES == 0
          || !ladle_run_session_is_running (self->run) || ladle_run_session_is_paused (self->run)))
    follow_selection (self);
}

static void
put_away (LadleRowsView *self)
{
  if (self->session != NULL)
    ladle_preview_session_put_away (self->session);
}

static LadleGrid *
find_mapped_grid (GtkWidget *widget)
{
  LadleGrid *grid = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (LADLE_IS_GRID (widget))
    return LADLE_GRID (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && grid == NULL;
       child = gtk_widget_get_next_sibling (child))
    grid = find_mapped_grid (child);
  return grid;
}

/* The row at the cursor, among the rows or in their profile, whichever is shown. It may be NULL. */
static LadleBatch *
dup_cursor_row (LadleRowsView *self, gboolean *is_profile)
{
  LadleGrid *grid = find_mapped_grid (GTK_WIDGET (self->data));
  const LadleShownRows *shown;
  LadleBatch *batch;
  guint row;

  *is_profile = FALSE;
  if (grid == NULL || ladle_data_view_get_field (self->data) == NULL)
    return NULL;
  shown = ladle_row_grid_get_rows (GTK_WIDGET (grid));
  *is_profile = shown->is_profile;
  row = ladle_grid_get_cursor (grid).row;
  if (row >= (shown->order != NULL ? shown->order->len : shown->rows->n_rows))
    return NULL;
  if (shown->order != NULL)
    row = g_array_index (shown->order, guint, row);
  batch = ladle_row_list_locate (shown->rows, &row);
  return ladle_batch_slice (batch, row, 1);
}

/* A row of the profile starts with the name of its field. */
static void
trace_field (LadleRowsView *self)
{
  gboolean is_profile;
  g_autoptr (LadleBatch) row = dup_cursor_row (self, &is_profile);
  g_autofree char *field = NULL;

  if (!is_profile)
    field = g_strdup (ladle_data_view_get_field (self->data));
  else if (row != NULL)
    field = ladle_value_dup_string (ladle_batch_get (row, 0, 0));
  ladle_editor_trace_field (get_editor (self), self->place.step, field);
}

static void
ask_why (LadleRowsView *self)
{
  gboolean is_profile;
  g_autoptr (LadleBatch) row = dup_cursor_row (self, &is_profile);
  gboolean is_rejected = self->shows_run
                         && gtk_drop_down_get_selected (self->kinds) == LADLE_SAMPLE_REJECTED;

  if (row == NULL || is_profile || is_rejected)
    {
      ladle_editor_tell (get_editor (self), _ ("Select a row that the step has passed on first"));
      return;
    }
  ladle_run_session_set_sought (self->run, row);
  gtk_widget_activate_action (GTK_WIDGET (self), "page.run-to-sought", "(ss)", self->place.step,
                              self->place.to != NULL ? self->place.to : "");
}

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleRowsView *self = LADLE_ROWS_VIEW (widget);

  if (g_str_equal (name, "rows.trace"))
    trace_field (self);
  else if (g_str_equal (name, "rows.why"))
    ask_why (self);
  else if (g_str_equal (name, "rows.refresh"))
    fetch (self, LADLE_PREVIEW_REFRESH);
  else
    {
      self->n_wanted += MIN (self->n_wanted, G_MAXINT - self->n_wanted);
      fetch (self, LADLE_PREVIEW_CONTINUE);
    }
}

static void
ladle_rows_view_dispose (GObject *object)
{
  LadleRowsView *self = LADLE_ROWS_VIEW (object);

  g_clear_object (&self->run);
  g_clear_object (&self->session);
  g_clear_pointer (&self->preview, ladle_preview_free);
  G_OBJECT_CLASS (ladle_rows_view_parent_class)->dispose (object);
}

static void
ladle_rows_view_class_init (LadleRowsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_rows_view_dispose;
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "rows.more", NULL, run_command);
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "rows.refresh", NULL, run_command);
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "rows.why", NULL, run_command);
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "rows.trace", "<Control>l",
                                  run_command);
}

static void
ladle_rows_view_init (LadleRowsView *self)
{
  self->data = ladle_data_view_new (_ ("Rows of the step"));
  self->title = GTK_LABEL (ladle_label_new ("", "heading"));
  self->kinds = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (
      (const char *[]){ _ ("First"), _ ("Last"), _ ("Sampled"), _ ("Rejected"), NULL }));
  self->preview_buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  gtk_widget_set_margin_start (GTK_WIDGET (self->title), 6);
  gtk_widget_set_margin_end (GTK_WIDGET (self->title), 6);
  ladle_widget_set_label (self->kinds, _ ("Which rows"));
  gtk_box_append (
      GTK_BOX (self->preview_buttons),
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Get More"), "action-name", "rows.more", NULL));
  gtk_box_append (GTK_BOX (self->preview_buttons),
                  ladle_action_button_new ("view-refresh-symbolic", _ ("Refresh"), "rows.refresh"));
  ladle_data_view_add_control (self->data, GTK_WIDGET (self->title));
  ladle_data_view_add_control (self->data, GTK_WIDGET (self->kinds));
  ladle_data_view_add_control (self->data, self->preview_buttons);
  ladle_data_view_add_control (
      self->data,
      ladle_action_button_new ("ladle-step-sortedmerge-symbolic", _ ("Trace Field"), "rows.trace"));
  ladle_data_view_add_control (
      self->data,
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Why?"), "action-name", "rows.why", "tooltip-text",
                    _ ("Run again to this row, and show its trail"), NULL));
  ladle_data_view_set_note (self->data, _ ("Select a step and press F10"), FALSE);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->data));
  show_place (self, self->place);
  ladle_connect (self->kinds, "notify::selected", follow_selection, self);
  g_signal_connect (self, "map", G_CALLBACK (follow_selection), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (put_away), NULL);
}

GtkWidget *
ladle_rows_view_new (LadleRunSession *run, LadlePreviewSession *preview)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (preview), NULL);

  LadleRowsView *self = g_object_new (LADLE_TYPE_ROWS_VIEW, NULL);

  self->run = g_object_ref (run);
  self->session = g_object_ref (preview);
  ladle_watch (get_editor (self), follow_selection, self, "selection");
  ladle_watch (get_editor (self), update_preview_note, self, "graph");
  ladle_connect (run, "started", on_run_started, self);
  ladle_watch (run, on_metrics_changed, self, "record");
  return GTK_WIDGET (self);
}
