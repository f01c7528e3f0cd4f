#include "ui/canvas/step-list.h"
#include "model/descriptor-search.h"

#include "ui/model/language.h"
#include "ui/model/preferences.h"
#include "ui/widgets/step-icon.h"

#define DESCRIPTOR_KEY "ladle-descriptor"
#define RATING_KEY "ladle-rating"
/* On the scale of ladle_descriptor_rate(). */
#define BONUS_FOR_SOURCE 10
#define BONUS_FOR_FOLLOWER 60

struct _LadleStepList
{
  GtkBox parent_instance;

  GtkEditable *entry;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  const LadleDescriptor *const *descriptors;
  LadleStepPosition position;
  char *preedit; /* what an input method is composing, or NULL */
};

G_DEFINE_FINAL_TYPE (LadleStepList, ladle_step_list, GTK_TYPE_BOX)

enum
{
  CHOSEN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static const LadleDescriptor *
get_descriptor (gpointer row)
{
  return g_object_get_data (row, DESCRIPTOR_KEY);
}

static int
get_rating (gpointer row)
{
  return GPOINTER_TO_INT (g_object_get_data (row, RATING_KEY));
}

static guint
rate (const LadleDescriptor *descriptor, const char *query, LadleStepPosition position,
      GStrv recent)
{
  guint rating = ladle_descriptor_rate (descriptor, query, (const char *const *) recent);
  gboolean is_source = descriptor->category == LADLE_CATEGORY_INPUT;

  if (rating > 0 && position == LADLE_STEP_FIRST && is_source)
    return rating + BONUS_FOR_SOURCE;
  if (rating > 0 && position == LADLE_STEP_AFTER_ANOTHER && !is_source)
    return rating + BONUS_FOR_FOLLOWER;
  return rating;
}

static int
compare_ratings (gconstpointer a, gconstpointer b, gpointer ratings)
{
  const LadleDescriptor *first = *(const LadleDescriptor *const *) a;
  const LadleDescriptor *second = *(const LadleDescriptor *const *) b;
  int order = GPOINTER_TO_INT (g_hash_table_lookup (ratings, second))
              - GPOINTER_TO_INT (g_hash_table_lookup (ratings, first));

  return order != 0 ? order : ladle_language_collate (_ (first->name), _ (second->name));
}

GPtrArray *
ladle_find_steps (LadleDocumentKind kind, const char *query, LadleStepPosition position)
{
  g_auto (GStrv) recent = g_settings_get_strv (ladle_get_preferences (), "recent-steps");
  g_autoptr (GHashTable) ratings = g_hash_table_new (NULL, NULL);
  GPtrArray *found = g_ptr_array_new ();

  for (const LadleDescriptor *const *item = ladle_descriptor_list (kind); *item != NULL; item++)
    {
      guint rating = rate (*item, query, position, recent);

      if (rating == 0)
        continue;
      g_ptr_array_add (found, (gpointer) *item);
      g_hash_table_insert (ratings, (gpointer) *item, GUINT_TO_POINTER (rating));
    }
  g_ptr_array_sort_with_data (found, compare_ratings, ratings);
  return found;
}

static void
rate_rows (LadleStepList *self)
{
  g_auto (GStrv) recent = g_settings_get_strv (ladle_get_preferences (), "recent-steps");
  g_autofree char *query = g_strconcat (gtk_editable_get_text (self->entry), self->preedit, NULL);
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    {
      guint rating = rate (get_descriptor (row), query, self->position, recent);

      g_object_set_data (G_OBJECT (row), RATING_KEY, GUINT_TO_POINTER (rating));
    }
}

static gboolean
is_searching (LadleStepList *self)
{
  return *gtk_editable_get_text (self->entry) != '\0' || self->preedit != NULL;
}

static gboolean
filter_row (GtkListBoxRow *row, gpointer user_data)
{
  return !is_searching (user_data) || get_rating (row) > 0;
}

/* The lowest comes first. */
static int
rank (LadleStepList *self, GtkListBoxRow *row)
{
  LadleCategory category = get_descriptor (row)->category;

  if (is_searching (self))
    return -get_rating (row);
  return category == LADLE_CATEGORY_GENERAL ? -1 : (int) category;
}

static int
sort_rows (GtkListBoxRow *a, GtkListBoxRow *b, gpointer user_data)
{
  const LadleDescriptor *first = get_descriptor (a);
  const LadleDescriptor *second = get_descriptor (b);
  int order = rank (user_data, a) - rank (user_data, b);

  if (order != 0)
    return order;
  return ladle_language_collate (_ (first->name), _ (second->name));
}

static void
set_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  LadleCategory category = get_descriptor (row)->category;
  gboolean starts = !is_searching (user_data)
                    && (before == NULL || get_descriptor (before)->category != category);

  gtk_list_box_row_set_header (
      row, starts ? ladle_label_new (ladle_category_get_label (category), "section-title") : NULL);
}

/* Selects the next row that is shown, from @index in the direction @step. */
static void
select_from (LadleStepList *self, int index, int step)
{
  GtkListBoxRow *row;
  GtkAllocation place;

  while ((row = gtk_list_box_get_row_at_index (self->list, index)) != NULL
         && !filter_row (row, self))
    index += step;
  if (row == NULL)
    return;
  gtk_list_box_select_row (self->list, row);
  gtk_widget_get_allocation (GTK_WIDGET (row), &place);
  gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller), place.y,
                             place.y + place.height);
}

static void
on_search_changed (LadleStepList *self)
{
  gtk_list_box_unselect_all (self->list);
  rate_rows (self);
  gtk_list_box_invalidate_filter (self->list);
  gtk_list_box_invalidate_sort (self->list);
  if (is_searching (self))
    select_from (self, 0, 1);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
on_preedit_changed (LadleStepList *self, const char *preedit)
{
  gboolean is_composing = preedit != NULL && *preedit != '\0';

  if (!is_composing && self->preedit == NULL)
    return;
  g_free (self->preedit);
  self->preedit = is_composing ? g_strdelimit (g_strdup (preedit), " ", '\'') : NULL;
  on_search_changed (self);
}

static void
on_row_activated (LadleStepList *self, GtkListBoxRow *row)
{
  g_signal_emit (self, signals[CHOSEN], 0, get_descriptor (row)->id);
}

static void
on_search_activated (LadleStepList *self)
{
  if (gtk_list_box_get_selected_row (self->list) != NULL)
    on_row_activated (self, gtk_list_box_get_selected_row (self->list));
}

static void
on_search_stopped (LadleStepList *self)
{
  GtkWidget *popover = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER);

  gtk_editable_set_text (self->entry, "");
  if (popover != NULL)
    gtk_popover_popdown (GTK_POPOVER (popover));
}

static gboolean
on_key_pressed (LadleStepList *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int step = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (step != 0)
    select_from (self, row != NULL ? gtk_list_box_row_get_index (row) + step : 0, step);
  return step != 0;
}

static void
on_drag_begin (GtkWidget *icon, GdkDrag *drag, GtkDragSource *source)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (icon);

  gtk_drag_source_set_icon (source, picture, 8, 8);
}

static GtkWidget *
make_row (const LadleDescriptor *descriptor)
{
  g_autofree char *icon_name = ladle_descriptor_dup_icon_name (descriptor);
  g_autoptr (GdkContentProvider)
      content = gdk_content_provider_new_typed (G_TYPE_STRING, descriptor->id);
  GtkWidget *icon = ladle_list_icon_new (icon_name);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text",
                                 _ (descriptor->summary), NULL);
  GtkEventController *source = g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL);

  gtk_widget_add_css_class (icon, ladle_category_get_id (descriptor->category));
  gtk_box_append (GTK_BOX (box), icon);
  gtk_box_append (GTK_BOX (box), ladle_label_new (_ (descriptor->name), NULL));
  g_object_set_data (G_OBJECT (row), DESCRIPTOR_KEY, (gpointer) descriptor);
  ladle_widget_set_label (row, _ (descriptor->name));
  ladle_connect (source, "drag-begin", on_drag_begin, icon);
  gtk_widget_add_controller (row, source);
  return row;
}

void
ladle_step_list_set_kind (LadleStepList *self, LadleDocumentKind kind)
{
  const LadleDescriptor *const *descriptors = ladle_descriptor_list (kind);
  GtkListBoxRow *row;

  g_return_if_fail (LADLE_IS_STEP_LIST (self));

  if (descriptors == self->descriptors)
    return;
  self->descriptors = descriptors;
  g_object_set (self->entry, "placeholder-text",
                kind == LADLE_DOCUMENT_JOB ? _ ("Search entries") : _ ("Search steps"), NULL);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (; *descriptors != NULL; descriptors++)
    gtk_list_box_append (self->list, make_row (*descriptors));
  if (is_searching (self))
    on_search_changed (self);
}

void
ladle_step_list_set_position (LadleStepList *self, LadleStepPosition position)
{
  g_return_if_fail (LADLE_IS_STEP_LIST (self));

  self->position = position;
}

static void
ladle_step_list_dispose (GObject *object)
{
  LadleStepList *self = LADLE_STEP_LIST (object);

  g_clear_pointer (&self->preedit, g_free);
  /* The entry goes first, and the headers are updated as the rows go. */
  if (self->list != NULL)
    gtk_list_box_set_header_func (g_steal_pointer (&self->list), NULL, NULL, NULL);
  G_OBJECT_CLASS (ladle_step_list_parent_class)->dispose (object);
}

static void
ladle_step_list_class_init (LadleStepListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_step_list_dispose;
  signals[CHOSEN] = g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ladle_step_list_init (LadleStepList *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search steps"), NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "activate-on-single-click", FALSE, NULL);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                 "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  ladle_widget_set_margin (GTK_WIDGET (self->entry), 6);
  ladle_widget_set_label (self->entry, _ ("Search steps"));
  ladle_widget_set_label (self->list, _ ("Steps"));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->entry));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->scroller));

  gtk_list_box_set_placeholder (self->list,
                                g_object_new (GTK_TYPE_LABEL, "label", _ ("No results"),
                                              "margin-top", 12, "valign", GTK_ALIGN_START, NULL));
  gtk_list_box_set_filter_func (self->list, filter_row, self, NULL);
  gtk_list_box_set_sort_func (self->list, sort_rows, self, NULL);
  gtk_list_box_set_header_func (self->list, set_header, self, NULL);
  ladle_step_list_set_kind (self, LADLE_DOCUMENT_TRANSFORMATION);

  ladle_connect (self->entry, "changed", on_search_changed, self);
  ladle_connect (gtk_editable_get_delegate (self->entry), "preedit-changed", on_preedit_changed,
                 self);
  ladle_connect (self->entry, "activate", on_search_activated, self);
  ladle_connect (self->entry, "stop-search", on_search_stopped, self);
  ladle_connect (self->list, "row-activated", on_row_activated, self);
  ladle_connect (keys, "key-pressed", on_key_pressed, self);
  gtk_widget_add_controller (GTK_WIDGET (self->entry), keys);
}

GtkWidget *
ladle_step_list_new (gboolean single_click)
{
  LadleStepList *self = g_object_new (LADLE_TYPE_STEP_LIST, NULL);

  gtk_list_box_set_activate_on_single_click (self->list, single_click);
  return GTK_WIDGET (self);
}

void
ladle_step_list_search (LadleStepList *self, const char *text)
{
  g_return_if_fail (LADLE_IS_STEP_LIST (self));

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_set_text (self->entry, text);
  gtk_editable_set_position (self->entry, -1);
}
