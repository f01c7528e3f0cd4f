#include "ui/dialogs/rows-pane.h"
#include "ui/dialogs/field-list.h"
#include "ui/grid/row-grid.h"
#include "ui/widgets/field-drag.h"

#define STALE_OPACITY 0.45
#define MOST_NOTICE_LINES 8
#define MOST_SUMMARY_LINES 3

typedef struct
{
  LadleSchema *fields;   /* or NULL */
  LadleChanges *changes; /* or NULL */
} Columns;

struct _LadleRowsPane
{
  GtkBox parent_instance;

  gboolean is_input;
  Columns derived;
  Columns previewed;
  guint n_rows;
  gboolean has_more;
  gboolean is_stale;
  gboolean is_compact;
  gboolean awaits_focus; /* until it has something to show */
  LadleNoticeKind notice_kind;
  int goal; /* the column that it last scrolled to, or -1 */
  GStrv choices;
  gboolean is_listing_choices;

  GtkLabel *title;
  GtkLabel *only_choice;
  GtkDropDown *chooser;
  GtkSpinner *spinner;
  GtkWidget *refresh;
  GtkToggleButton *lists;
  GtkScrolledWindow *scroller;
  GtkWidget *grid; /* NULL until there have been rows */
  AdwBin *list_bin;
  LadleFieldList *list;
  GtkWidget *notice;
  GtkLabel *message;
  GtkWidget *offer;
  GtkWidget *footer;
  GtkLabel *summary;
  GtkWidget *more;
};

G_DEFINE_FINAL_TYPE (LadleRowsPane, ladle_rows_pane, GTK_TYPE_BOX)

/* For the output and the input. The choice holds for the steps that are opened later. */
static gboolean starts_with_list[2];

static void
set_columns (Columns *self, const LadleSchema *fields, const LadleChanges *changes)
{
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_clear_pointer (&self->changes, ladle_changes_free);
  if (fields != NULL)
    self->fields = ladle_schema_ref (fields);
  if (changes != NULL)
    self->changes = ladle_changes_copy (changes);
}

static gboolean
shows_grid (LadleRowsPane *self)
{
  return self->n_rows > 0 && !gtk_toggle_button_get_active (self->lists);
}

/* Rows tell best which fields there are, unless they are out of date. */
static const Columns *
get_shown (LadleRowsPane *self)
{
  if (shows_grid (self) || (self->previewed.fields != NULL && !self->is_stale))
    return &self->previewed;
  if (self->previewed.fields != NULL && self->derived.fields != NULL && self->derived.fields->open)
    return &self->previewed;
  return &self->derived;
}

static void
add_count (GStrvBuilder *parts, const char *format, guint count)
{
  g_autofree char *text = g_strdup_printf (format, count);

  if (count > 0)
    g_strv_builder_add (parts, text);
}

static char *
summarise (LadleRowsPane *self, const Columns *shown)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) parts = NULL;
  guint n_fields = shown->fields != NULL ? shown->fields->n_fields : 0;

  if (self->is_stale && shows_grid (self))
    return g_strdup (_ ("These rows are out of date"));
  if (shows_grid (self))
    add_count (builder, g_dngettext (GETTEXT_PACKAGE, "%u row", "%u rows", self->n_rows),
               self->n_rows);
  add_count (builder, g_dngettext (GETTEXT_PACKAGE, "%u field", "%u fields", n_fields), n_fields);
  if (n_fields > 0 && shown->fields->open && shown == &self->derived)
    g_strv_builder_add (builder, _ ("rows may bring more"));
  if (shown->changes != NULL)
    {
      g_autoptr (GString) names = g_string_new (NULL);
      g_autofree char *removal = NULL;

      add_count (builder, _ ("%u new"), ladle_changes_count (shown->changes, LADLE_COLUMN_NEW));
      add_count (builder, _ ("%u changed"),
                 ladle_changes_count (shown->changes, LADLE_COLUMN_CHANGED));
      for (guint i = 0; i < shown->changes->removed->len; i++)
        g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                                (const char *) shown->changes->removed->pdata[i]);
      removal = g_strdup_printf (_ ("%u removed: %s"), shown->changes->removed->len, names->str);
      if (names->len > 0)
        g_strv_builder_add (builder, removal);
    }
  parts = g_strv_builder_end (builder);
  return g_strjoinv (" · ", parts);
}

/* With nothing else to show, it stands in the middle. */
static void
place_notice (LadleRowsPane *self, gboolean is_alone)
{
  gboolean is_error = self->notice_kind == LADLE_NOTICE_ERROR;

  ladle_widget_set_style (self->notice, is_alone ? "lone-notice" : "notice");
  ladle_widget_set_style (self->message, is_error ? "error" : "dim-label");
  gtk_widget_set_vexpand (self->notice, is_alone);
  gtk_widget_set_valign (self->notice, is_alone ? GTK_ALIGN_CENTER : GTK_ALIGN_FILL);
  gtk_label_set_justify (self->message, is_error ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_CENTER);
  gtk_label_set_xalign (self->message, is_error && !is_alone ? 0 : 0.5F);
  gtk_label_set_selectable (self->message, is_error);
}

static gboolean
has_focus (gpointer widget)
{
  return (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static void
update (LadleRowsPane *self)
{
  const Columns *shown = get_shown (self);
  gboolean has_fields = shown->fields != NULL && shown->fields->n_fields > 0;
  gboolean shows_list = has_fields && !shows_grid (self);
  gboolean loses_focus = shows_list ? has_focus (self->scroller) : has_focus (self->list);
  gboolean may_lack_fields = has_fields && shown == &self->derived && shown->fields->open;
  gboolean is_crowded = self->is_compact && gtk_widget_get_visible (self->notice);
  g_autofree char *summary = summarise (self, shown);

  if (shows_list)
    ladle_field_list_set (self->list, shown->fields, shown->changes);
  gtk_widget_set_visible (GTK_WIDGET (self->list_bin), shows_list);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), shows_grid (self));
  gtk_widget_set_opacity (GTK_WIDGET (self->scroller), self->is_stale ? STALE_OPACITY : 1);
  gtk_widget_set_sensitive (GTK_WIDGET (self->lists), self->n_rows > 0);
  gtk_label_set_text (self->summary, summary);
  gtk_widget_set_visible (self->more, self->has_more && !self->is_stale);
  gtk_widget_set_visible (self->footer, may_lack_fields || (has_fields && !is_crowded));
  place_notice (self, !has_fields);
  if (has_fields && (loses_focus || self->awaits_focus))
    gtk_widget_grab_focus (GTK_WIDGET (self));
  else if (self->derived.fields != NULL)
    self->awaits_focus = FALSE;
}

static void
lend_field (LadleRowsPane *self, guint index)
{
  const LadleSchema *fields = get_shown (self)->fields;

  if (fields != NULL && index < fields->n_fields)
    g_signal_emit_by_name (self, "field-activated", &fields->fields[index]);
}

static void
on_cell_activated (LadleRowsPane *self)
{
  lend_field (self, ladle_grid_get_cursor_column (LADLE_GRID (self->grid)));
}

static GdkContentProvider *
prepare_drag (GtkDragSource *source, double x, double y, LadleRowsPane *self)
{
  int column = ladle_grid_find_title (LADLE_GRID (self->grid), x, y);

  if (column < 0 || self->previewed.fields == NULL)
    return NULL;
  return ladle_field_drag_prepare (source, &self->previewed.fields->fields[column]);
}

static void
make_grid (LadleRowsPane *self, const LadleSchema *fields)
{
  self->grid = ladle_row_grid_new (self->is_input ? _ ("Rows going in") : _ ("Preview"),
                                   ladle_row_list_new (fields));
  gtk_scrolled_window_set_child (self->scroller, self->grid);
  if (self->is_input)
    {
      GtkDragSource *source = gtk_drag_source_new ();

      g_signal_connect (source, "prepare", G_CALLBACK (prepare_drag), self);
      gtk_widget_add_controller (self->grid, GTK_EVENT_CONTROLLER (source));
      ladle_connect (self->grid, "row-activated", on_cell_activated, self);
    }
}

static gboolean
scroll_to_goal (GtkWidget *grid, GdkFrameClock *clock, gpointer user_data)
{
  LadleRowsPane *self = user_data;

  if (gtk_widget_get_mapped (grid) && gtk_widget_get_width (grid) == 0)
    return G_SOURCE_CONTINUE;
  /* By way of the last, so that as many as fit of the columns after it show too. */
  ladle_grid_set_cursor (LADLE_GRID (grid), 0, G_MAXINT);
  ladle_grid_set_cursor (LADLE_GRID (grid), 0, self->goal);
  return G_SOURCE_REMOVE;
}

void
ladle_rows_pane_reveal (LadleRowsPane *self, const char *field)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  int column = self->n_rows > 0 ? ladle_schema_find (self->previewed.fields, field) : -1;

  /* The user may have scrolled away from it since. */
  if (column < 0 || column == self->goal)
    return;
  self->goal = column;
  gtk_widget_add_tick_callback (self->grid, scroll_to_goal, self, NULL);
}

static gboolean
is_scrolled_to_end (LadleRowsPane *self)
{
  GtkAdjustment *sideways = gtk_scrolled_window_get_hadjustment (self->scroller);

  return gtk_adjustment_get_value (sideways) + gtk_adjustment_get_page_size (sideways)
         >= gtk_adjustment_get_upper (sideways);
}

void
ladle_rows_pane_set_rows (LadleRowsPane *self, LadleRowList *rows, const LadleChanges *changes,
                          gboolean has_more)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  /* The columns may widen, and the last would then be cut off. */
  if (is_scrolled_to_end (self) && !has_focus (self->scroller))
    self->goal = -1;
  set_columns (&self->previewed, rows != NULL ? rows->fields : NULL, changes);
  self->n_rows = rows != NULL && rows->fields->n_fields > 0 ? rows->n_rows : 0;
  self->has_more = has_more;
  self->is_stale = FALSE;
  if (rows != NULL)
    {
      if (self->grid == NULL)
        make_grid (self, rows->fields);
      ladle_row_grid_set_rows (self->grid, rows, changes);
    }
  update (self);
}

void
ladle_rows_pane_set_fields (LadleRowsPane *self, const LadleSchema *fields,
                            const LadleChanges *changes)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  set_columns (&self->derived, fields, changes);
  update (self);
}

void
ladle_rows_pane_mark_stale (LadleRowsPane *self)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  self->is_stale = TRUE;
  update (self);
}

void
ladle_rows_pane_set_notice (LadleRowsPane *self, LadleNoticeKind kind, const char *text)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  self->notice_kind = kind;
  gtk_label_set_text (self->message, text != NULL ? text : "");
  gtk_widget_set_visible (self->notice, text != NULL);
  gtk_widget_set_visible (self->offer, kind == LADLE_NOTICE_OFFER);
  update (self);
}

void
ladle_rows_pane_set_compact (LadleRowsPane *self, gboolean is_compact)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  self->is_compact = is_compact;
  gtk_label_set_lines (self->message, is_compact ? 2 : MOST_NOTICE_LINES);
  gtk_label_set_lines (self->summary, is_compact ? 1 : MOST_SUMMARY_LINES);
  update (self);
}

void
ladle_rows_pane_set_busy (LadleRowsPane *self, gboolean is_busy)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  gtk_spinner_set_spinning (self->spinner, is_busy);
}

void
ladle_rows_pane_set_choices (LadleRowsPane *self, const char *const *labels, guint chosen)
{
  g_return_if_fail (LADLE_IS_ROWS_PANE (self));

  gboolean has_several = labels[0] != NULL && labels[1] != NULL;

  self->is_listing_choices = TRUE;
  if (self->choices == NULL || !g_strv_equal ((const char *const *) self->choices, labels))
    {
      g_autoptr (GtkStringList) model = gtk_string_list_new (labels);

      g_strfreev (self->choices);
      self->choices = g_strdupv ((char **) labels);
      gtk_drop_down_set_model (self->chooser, G_LIST_MODEL (model));
    }
  gtk_drop_down_set_selected (self->chooser, chosen);
  self->is_listing_choices = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->chooser), has_several);
  ladle_label_show_text (self->only_choice, has_several ? NULL : labels[0]);
}

guint
ladle_rows_pane_get_choice (LadleRowsPane *self)
{
  g_return_val_if_fail (LADLE_IS_ROWS_PANE (self), 0);

  return gtk_drop_down_get_selected (self->chooser);
}

static void
on_chosen (LadleRowsPane *self)
{
  if (!self->is_listing_choices)
    g_signal_emit_by_name (self, "chosen");
}

static void
on_lists_toggled (LadleRowsPane *self)
{
  starts_with_list[self->is_input] = gtk_toggle_button_get_active (self->lists);
  update (self);
}

static void
on_clicked (LadleRowsPane *self, GtkWidget *button)
{
  if (button == self->offer)
    g_signal_emit_by_name (self, "asked");
  else
    g_signal_emit_by_name (self, button == self->more ? "wants-more" : "wants-fresh");
}

static void
set_up_choice (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, ladle_label_new ("", NULL));
}

static void
bind_choice (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

/* A step's long name must not widen the pane. */
static void
shorten_choices (GtkDropDown *chooser)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_choice), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_choice), NULL);
  gtk_drop_down_set_list_factory (chooser, gtk_drop_down_get_factory (chooser));
  gtk_drop_down_set_factory (chooser, factory);
}

static gboolean
ladle_rows_pane_grab_focus (GtkWidget *widget)
{
  LadleRowsPane *self = LADLE_ROWS_PANE (widget);

  self->awaits_focus = self->derived.fields == NULL && self->previewed.fields == NULL;
  if (shows_grid (self))
    return gtk_widget_grab_focus (self->grid);
  if (gtk_widget_get_visible (GTK_WIDGET (self->list_bin)))
    return gtk_widget_grab_focus (GTK_WIDGET (self->list));
  return gtk_widget_child_focus (widget, GTK_DIR_TAB_BACKWARD);
}

static void
ladle_rows_pane_finalize (GObject *object)
{
  LadleRowsPane *self = LADLE_ROWS_PANE (object);

  set_columns (&self->derived, NULL, NULL);
  set_columns (&self->previewed, NULL, NULL);
  g_strfreev (self->choices);
  G_OBJECT_CLASS (ladle_rows_pane_parent_class)->finalize (object);
}

static void
ladle_rows_pane_class_init (LadleRowsPaneClass *klass)
{
  static const char *const requests[] = { "chosen", "asked", "wants-more", "wants-fresh" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_rows_pane_finalize;
  widget_class->grab_focus = ladle_rows_pane_grab_focus;
  for (guint i = 0; i < G_N_ELEMENTS (requests); i++)
    g_signal_new (requests[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);
  g_signal_new ("field-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               LADLE_RESOURCES "/dialogs/rows-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, title);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, only_choice);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, chooser);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, spinner);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, refresh);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, lists);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, list_bin);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, notice);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, message);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, offer);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, footer);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, summary);
  gtk_widget_class_bind_template_child (widget_class, LadleRowsPane, more);
}

static void
ladle_rows_pane_init (LadleRowsPane *self)
{
  self->goal = -1;
  gtk_widget_init_template (GTK_WIDGET (self));
  shorten_choices (self->chooser);
  ladle_watch (self->chooser, on_chosen, self, "selected");
  ladle_connect (self->lists, "toggled", on_lists_toggled, self);
  ladle_connect (self->offer, "clicked", on_clicked, self);
  ladle_connect (self->more, "clicked", on_clicked, self);
  ladle_connect (self->refresh, "clicked", on_clicked, self);
}

LadleRowsPane *
ladle_rows_pane_new (gboolean is_input)
{
  LadleRowsPane *self = g_object_new (LADLE_TYPE_ROWS_PANE, NULL);

  self->is_input = is_input;
  gtk_widget_set_name (GTK_WIDGET (self), is_input ? "input-rows" : "output-rows");
  self->list = ladle_field_list_new (is_input ? _ ("Fields going in") : _ ("Fields coming out"),
                                     is_input);
  adw_bin_set_child (self->list_bin, GTK_WIDGET (self->list));
  gtk_label_set_text (self->title, is_input ? C_ ("pane", "Input") : C_ ("pane", "Output"));
  ladle_widget_set_label (self->chooser, is_input ? _ ("Which input") : _ ("Which output"));
  ladle_widget_set_label (self->lists,
                          is_input ? _ ("List the Input Fields") : _ ("List the Output Fields"));
  gtk_widget_set_visible (self->refresh, !is_input);
  gtk_toggle_button_set_active (self->lists, starts_with_list[is_input]);
  if (is_input)
    {
      gtk_widget_set_tooltip_text (
          GTK_WIDGET (self->title),
          _ ("Drag a field into an option, or press Ctrl+I, choose the field and press Enter"));
      ladle_connect (self->list, "activated", lend_field, self);
    }
  update (self);
  return self;
}
