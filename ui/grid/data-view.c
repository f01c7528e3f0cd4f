#include "rows/profile.h"
#include "ui/grid/data-view-private.h"
#include "ui/widgets/task.h"

G_DEFINE_FINAL_TYPE (LadleDataView, ladle_data_view, GTK_TYPE_BOX)

enum
{
  WANTS_MORE,
  WANTS_ALL,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

typedef struct
{
  LadleRowList *rows;
  LadleArrangement arrangement;
  gboolean profiles;

  GArray *order;
  LadleRowList *profile;
} Work;

static void
free_work (gpointer data)
{
  Work *work = data;

  ladle_row_list_free (work->rows);
  g_free (work->arrangement.query);
  g_clear_pointer (&work->order, g_array_unref);
  g_clear_pointer (&work->profile, ladle_row_list_free);
  g_free (work);
}

static void
work_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Work *work = data;

  work->order = ladle_row_list_arrange (work->rows, &work->arrangement, cancellable);
  if (work->profiles)
    work->profile = ladle_row_list_profile (work->rows, cancellable);
  g_task_return_boolean (task, TRUE);
}

/* NULL while it has no rows. */
static LadleShownRows *
get_shown (LadleDataView *self)
{
  return self->grid != NULL ? ladle_row_grid_get_rows (self->grid) : NULL;
}

static gboolean
is_searching (LadleDataView *self)
{
  return *gtk_editable_get_text (self->search) != '\0';
}

static void
start_work (LadleDataView *self, GCancellable *cancellable, GAsyncReadyCallback callback)
{
  const LadleShownRows *shown = ladle_row_grid_get_rows (self->grid);
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, NULL);
  Work work = {
    .rows = ladle_row_list_copy (shown->rows),
    .arrangement = shown->arrangement,
    .profiles = gtk_toggle_button_get_active (self->profiles),
  };

  work.arrangement.query = g_strdup (gtk_editable_get_text (self->search));
  g_task_set_task_data (task, g_memdup2 (&work, sizeof work), free_work);
  ladle_task_run (task, work_in_thread);
}

static void
update_record (LadleDataView *self)
{
  const LadleShownRows *shown = get_shown (self);
  gboolean inspects = gtk_toggle_button_get_active (self->inspects);
  LadleCell cursor;

  gtk_widget_set_visible (GTK_WIDGET (self->record), inspects);
  if (!inspects)
    return;
  if (shown == NULL)
    {
      ladle_record_view_show (self->record, NULL, 0, 0);
      return;
    }
  cursor = ladle_grid_get_cursor (LADLE_GRID (self->grid));
  if (shown->order != NULL)
    cursor.row = cursor.row < shown->order->len ? g_array_index (shown->order, guint, cursor.row)
                                                : G_MAXUINT;
  if (cursor.row < shown->rows->n_rows && cursor.column < shown->rows->fields->n_fields)
    ladle_record_view_show (self->record, shown->rows, cursor.row, cursor.column);
  else
    ladle_record_view_show (self->record, NULL, 0, 0);
}

/* Whether a result's first rows are being sorted, searched or profiled as if they were all. */
static gboolean
arranges_part (LadleDataView *self)
{
  const LadleShownRows *shown = get_shown (self);

  return shown != NULL && shown->order != NULL && self->source.dialect != NULL
         && !self->source.is_whole;
}

static const char *
get_status_style (LadleDataView *self)
{
  if (self->is_error)
    return "error";
  return arranges_part (self) ? "warning" : "dim-label";
}

static void
update_status (LadleDataView *self)
{
  const LadleShownRows *shown = get_shown (self);
  g_autoptr (GString) text = g_string_new (NULL);

  if (shown != NULL && shown->order != NULL && is_searching (self))
    g_string_printf (text, _ ("%u of %u rows"), shown->order->len, shown->rows->n_rows);
  else if (shown != NULL)
    g_string_printf (text, g_dngettext (GETTEXT_PACKAGE, "%u row", "%u rows", shown->rows->n_rows),
                     shown->rows->n_rows);
  if (arranges_part (self))
    g_string_append_printf (text, " · %s", _ ("only these rows are sorted and searched"));
  if (self->note != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", self->note);
  gtk_label_set_text (self->status, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->note);
  ladle_widget_set_style (self->status, get_status_style (self));
  gtk_widget_set_visible (self->fetch_button, shown != NULL && self->source.can_fetch);
  gtk_widget_set_sensitive (self->tools, shown != NULL);
  update_record (self);
}

static void
on_arranged (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleDataView *self = LADLE_DATA_VIEW (source);
  Work *work = g_task_get_task_data (G_TASK (result));
  LadleShownRows *shown;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  shown = ladle_row_grid_get_rows (self->grid);
  g_clear_pointer (&shown->order, g_array_unref);
  shown->order = g_steal_pointer (&work->order);
  ladle_grid_refresh (LADLE_GRID (self->grid));
  update_status (self);
  if (work->profile != NULL)
    {
      GtkWidget *grid = ladle_row_grid_new (_ ("Profile"), g_steal_pointer (&work->profile));

      ladle_row_grid_get_rows (grid)->is_profile = TRUE;
      ladle_grid_refresh (LADLE_GRID (grid));
      gtk_scrolled_window_set_child (self->profile_scroller, grid);
    }
}

static void
stop_working (LadleDataView *self)
{
  g_cancellable_cancel (self->working);
  g_clear_object (&self->working);
}

static void
arrange (LadleDataView *self)
{
  LadleShownRows *shown = get_shown (self);
  gboolean profiles = gtk_toggle_button_get_active (self->profiles);

  stop_working (self);
  gtk_stack_set_visible_child (self->stack,
                               GTK_WIDGET (profiles ? self->profile_scroller : self->scroller));
  if (shown != NULL)
    {
      if (profiles || shown->arrangement.column >= 0 || is_searching (self))
        {
          self->working = g_cancellable_new ();
          start_work (self, self->working, on_arranged);
        }
      else
        g_clear_pointer (&shown->order, g_array_unref);
      ladle_grid_refresh (LADLE_GRID (self->grid));
    }
  update_status (self);
}

/* Up, then down, then as the rows came. */
static void
on_column_activated (LadleDataView *self, guint column)
{
  LadleArrangement *arrangement = &ladle_row_grid_get_rows (self->grid)->arrangement;

  if (arrangement->column != (int) column)
    *arrangement = (LadleArrangement){ .column = (int) column };
  else if (!arrangement->descending)
    *arrangement = (LadleArrangement){ .column = (int) column, .descending = TRUE };
  else
    *arrangement = (LadleArrangement){ .column = -1 };
  arrange (self);
}

static void
on_scrolled (LadleDataView *self, GtkAdjustment *adjustment)
{
  if (gtk_adjustment_get_value (adjustment) > 0
      && gtk_adjustment_get_value (adjustment) + 3 * gtk_adjustment_get_page_size (adjustment)
             >= gtk_adjustment_get_upper (adjustment))
    g_signal_emit (self, signals[WANTS_MORE], 0);
}

static void
fetch_all (LadleDataView *self)
{
  g_signal_emit (self, signals[WANTS_ALL], 0);
}

static void
inspect (LadleDataView *self)
{
  gtk_toggle_button_set_active (self->inspects, TRUE);
}

static void
find (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (LADLE_DATA_VIEW (widget)->search));
}

static gboolean
have_same_columns (const LadleSchema *first, const LadleSchema *second)
{
  gboolean same = ladle_schema_match (first, second, NULL);

  for (guint i = 0; same && i < first->n_fields; i++)
    same = g_strcmp0 (first->fields[i].name, second->fields[i].name) == 0;
  return same;
}

void
ladle_data_view_set_rows (LadleDataView *self, LadleRowList *rows)
{
  g_return_if_fail (LADLE_IS_DATA_VIEW (self));

  LadleShownRows *shown = get_shown (self);

  if (rows != NULL && shown != NULL && have_same_columns (rows->fields, shown->rows->fields))
    {
      if (rows->n_rows < shown->rows->n_rows)
        g_clear_pointer (&shown->order, g_array_unref);
      ladle_row_list_free (shown->rows);
      shown->rows = rows;
    }
  else
    {
      self->grid = rows != NULL ? ladle_row_grid_new (self->label, rows) : NULL;
      gtk_scrolled_window_set_child (self->scroller, self->grid);
      gtk_scrolled_window_set_child (self->profile_scroller, NULL);
      if (rows != NULL)
        {
          ladle_row_grid_get_rows (self->grid)->hides_types = self->source.hides_types;
          ladle_connect (self->grid, "column-activated", on_column_activated, self);
          ladle_connect (self->grid, "cursor-moved", update_record, self);
          ladle_connect (self->grid, "row-activated", inspect, self);
        }
    }
  arrange (self);
}

void
ladle_data_view_set_source (LadleDataView *self, const LadleRowsSource *source)
{
  g_return_if_fail (LADLE_IS_DATA_VIEW (self));

  g_free (self->source.table);
  self->source = *source;
  self->source.table = g_strdup (source->table);
  update_status (self);
}

const char *
ladle_data_view_get_field (LadleDataView *self)
{
  g_return_val_if_fail (LADLE_IS_DATA_VIEW (self), NULL);

  const LadleShownRows *shown = get_shown (self);

  if (shown == NULL || shown->rows->fields->n_fields == 0)
    return NULL;
  return shown->rows->fields->fields[ladle_grid_get_cursor_column (LADLE_GRID (self->grid))].name;
}

void
ladle_data_view_add_control (LadleDataView *self, GtkWidget *widget)
{
  g_return_if_fail (LADLE_IS_DATA_VIEW (self));
  g_return_if_fail (GTK_IS_WIDGET (widget));

  gtk_box_append (GTK_BOX (self->controls), widget);
}

void
ladle_data_view_set_note (LadleDataView *self, const char *note, gboolean is_error)
{
  g_return_if_fail (LADLE_IS_DATA_VIEW (self));

  g_free (self->note);
  self->note = g_strdup (note);
  self->is_error = is_error;
  update_status (self);
}

static void
ladle_data_view_dispose (GObject *object)
{
  stop_working (LADLE_DATA_VIEW (object));
  LADLE_DATA_VIEW (object)->grid = NULL;
  G_OBJECT_CLASS (ladle_data_view_parent_class)->dispose (object);
}

static void
ladle_data_view_finalize (GObject *object)
{
  g_free (LADLE_DATA_VIEW (object)->label);
  g_free (LADLE_DATA_VIEW (object)->note);
  g_free (LADLE_DATA_VIEW (object)->source.table);
  G_OBJECT_CLASS (ladle_data_view_parent_class)->finalize (object);
}

static void
ladle_data_view_class_init (LadleDataViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_data_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_data_view_finalize;
  signals[WANTS_MORE] = g_signal_new ("wants-more", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[WANTS_ALL] = g_signal_new ("wants-all", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 0);
  ladle_data_view_class_install_export (GTK_WIDGET_CLASS (klass));
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "data.find", "<Control>f", find);
}

static GtkWidget *
make_tools (LadleDataView *self)
{
  GtkWidget *tools = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

  self->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search rows"),
                               "width-chars", 3, "max-width-chars", 14, NULL);
  self->profiles = GTK_TOGGLE_BUTTON (
      ladle_icon_toggle_new ("ladle-step-univariatestats-symbolic", _ ("Profile Columns")));
  self->inspects = GTK_TOGGLE_BUTTON (
      ladle_icon_toggle_new ("sidebar-show-right-symbolic", _ ("Show Cell and Record")));
  ladle_widget_set_label (self->search, _ ("Search rows"));
  gtk_box_append (GTK_BOX (tools), GTK_WIDGET (self->search));
  gtk_box_append (GTK_BOX (tools), GTK_WIDGET (self->profiles));
  gtk_box_append (GTK_BOX (tools), GTK_WIDGET (self->inspects));
  gtk_box_append (GTK_BOX (tools), ladle_data_view_make_export_button (self));
  ladle_connect (self->inspects, "toggled", update_record, self);
  ladle_connect (self->search, "search-changed", arrange, self);
  ladle_connect (self->profiles, "toggled", arrange, self);
  return tools;
}

/* Where both do not fit on one line, the tools go under the rest. */
static GtkWidget *
make_bar (LadleDataView *self)
{
  GtkFlowBox *bar = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                  "max-children-per-line", 2, "row-spacing", 4, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  GtkWidget *start = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *parts[] = { start, self->tools };

  gtk_box_append (GTK_BOX (start), self->controls);
  gtk_box_append (GTK_BOX (start), GTK_WIDGET (self->status));
  gtk_box_append (GTK_BOX (start), self->fetch_button);
  gtk_widget_set_halign (self->tools, GTK_ALIGN_END);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    gtk_flow_box_append (bar,
                         g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", parts[i], "focusable",
                                       FALSE, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL));
  gtk_widget_add_css_class (GTK_WIDGET (bar), "compact-bar");
  return GTK_WIDGET (bar);
}

static void
ladle_data_view_init (LadleDataView *self)
{
  self->controls = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  self->status = GTK_LABEL (ladle_label_new ("", "dim-label"));
  self->fetch_button = gtk_button_new_with_label (_ ("Fetch All"));
  self->export_bar = g_object_new (LADLE_TYPE_EXPORT_BAR, NULL);
  self->record = g_object_new (LADLE_TYPE_RECORD_VIEW, "width-request", 340, NULL);
  self->tools = make_tools (self);
  self->stack = GTK_STACK (gtk_stack_new ());
  self->scroller = GTK_SCROLLED_WINDOW (ladle_scrolled_new (NULL));
  self->profile_scroller = GTK_SCROLLED_WINDOW (ladle_scrolled_new (NULL));
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->scroller));
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->profile_scroller));
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  g_object_set (self->status, "hexpand", TRUE, "width-chars", 8, NULL);
  gtk_box_append (GTK_BOX (self), make_bar (self));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->export_bar));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_PANED, "start-child", self->stack, "end-child",
                                self->record, "resize-end-child", FALSE, "shrink-start-child",
                                FALSE, "shrink-end-child", FALSE, NULL));
  ladle_connect (self->fetch_button, "clicked", fetch_all, self);
  ladle_connect (gtk_scrolled_window_get_vadjustment (self->scroller), "value-changed", on_scrolled,
                 self);
  update_status (self);
}

LadleDataView *
ladle_data_view_new (const char *label)
{
  LadleDataView *self = g_object_new (LADLE_TYPE_DATA_VIEW, NULL);

  self->label = g_strdup (label);
  return self;
}
