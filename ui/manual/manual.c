#include "ui/manual/manual.h"
#include "ui/manual/markdown.h"
#include "ui/manual/search.h"

#define TOPIC_KEY "ladle-help-topic"
#define ROW_TOPIC_KEY "ladle-row-topic"

struct _LadleManual
{
  GtkWindow parent_instance;

  GtkEditable *search;
  GtkListBox *contents; /* the pages, or what the search has found */
  GtkScrolledWindow *scrolled;
  AdwClamp *clamp;
  GPtrArray *history; /* topics, the one in view last */
};

G_DEFINE_FINAL_TYPE (LadleManual, ladle_manual, GTK_TYPE_WINDOW)

/* A heading has no place until the page has been laid out. */
static gboolean
scroll_to (GtkWidget *heading, GdkFrameClock *clock, gpointer data)
{
  LadleManual *self = data;
  graphene_rect_t bounds;

  if (gtk_widget_get_height (heading) == 0
      || !gtk_widget_compute_bounds (heading, GTK_WIDGET (self->clamp), &bounds))
    return G_SOURCE_CONTINUE;
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scrolled),
                            bounds.origin.y - 12);
  return G_SOURCE_REMOVE;
}

static gboolean
is_searching (LadleManual *self)
{
  return *gtk_editable_get_text (self->search) != '\0';
}

static void
mark_in_contents (LadleManual *self, const char *name)
{
  int place = 0;

  if (is_searching (self))
    return;
  /* The page of a step belongs to the reference, which is the last. */
  while (ladle_manual_pages[place + 1].name != NULL
         && strcmp (ladle_manual_pages[place].name, name) != 0)
    place++;
  gtk_list_box_select_row (self->contents, gtk_list_box_get_row_at_index (self->contents, place));
}

static void
show_topic (LadleManual *self, const char *topic)
{
  g_auto (GStrv) parts = g_strsplit (topic, "#", 2);
  g_autofree char *text = ladle_manual_read_page (parts[0]);
  GtkWidget *page;
  GtkWidget *heading;

  g_return_if_fail (text != NULL);
  page = ladle_markdown_new (text, LADLE_MANUAL_FOLDER, "manual.follow");
  ladle_widget_set_margin (page, 24);
  g_ptr_array_add (self->history, g_strdup (topic));
  /* A label that gets the focus would select its text, and here the keys scroll. */
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->scrolled));
  adw_clamp_set_child (self->clamp, page);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scrolled), 0);
  if (parts[1] != NULL && (heading = ladle_markdown_find_heading (page, parts[1])) != NULL)
    gtk_widget_add_tick_callback (heading, scroll_to, self, NULL);
  mark_in_contents (self, parts[0]);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "manual.back", self->history->len > 1);
}

static void
follow (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleManual *self = LADLE_MANUAL (widget);
  const char *target = g_variant_get_string (parameter, NULL);
  const char *current = self->history->pdata[self->history->len - 1];
  g_autofree char *topic = g_strdup_printf (
      "%.*s%s", *target == '#' ? (int) strcspn (current, "#") : 0, current, target);

  show_topic (self, topic);
}

static void
go_back (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleManual *self = LADLE_MANUAL (widget);
  g_autofree char *topic = g_ptr_array_steal_index (self->history, self->history->len - 2);

  g_ptr_array_remove_index (self->history, self->history->len - 1);
  show_topic (self, topic);
}

static void
on_row_activated (LadleManual *self, GtkListBoxRow *row)
{
  show_topic (self, g_object_get_data (G_OBJECT (row), ROW_TOPIC_KEY));
}

static void
add_row (const char *topic, const char *title, const char *subtitle, gpointer data)
{
  LadleManual *self = data;
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                 GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (GTK_BOX (box), ladle_label_new (title, NULL));
  if (subtitle != NULL)
    {
      GtkWidget *label = ladle_label_new (subtitle, "caption");

      gtk_widget_add_css_class (label, "dim-label");
      gtk_box_append (GTK_BOX (box), label);
      ladle_widget_set_margin (box, 3);
    }
  ladle_widget_set_label (row, title);
  g_object_set_data_full (G_OBJECT (row), ROW_TOPIC_KEY, g_strdup (topic), g_free);
  gtk_list_box_append (self->contents, row);
}

static void
fill_contents (LadleManual *self)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->contents, 0)) != NULL)
    gtk_list_box_remove (self->contents, GTK_WIDGET (row));
  if (is_searching (self))
    {
      ladle_manual_search (gtk_editable_get_text (self->search), add_row, self);
      return;
    }
  for (const LadleManualPage *page = ladle_manual_pages; page->name != NULL; page++)
    add_row (page->name, _ (page->title), NULL, self);
}

static void
on_search_activated (LadleManual *self)
{
  GtkListBoxRow *first;

  /* The entry reports a change only after a pause. */
  fill_contents (self);
  if ((first = gtk_list_box_get_row_at_index (self->contents, 0)) != NULL)
    gtk_widget_activate (GTK_WIDGET (first));
}

static void
on_search_stopped (LadleManual *self)
{
  if (is_searching (self))
    gtk_editable_set_text (self->search, "");
  else
    gtk_window_close (GTK_WINDOW (self));
}

static void
start_search (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (LADLE_MANUAL (widget)->search));
}

static void
ladle_manual_finalize (GObject *object)
{
  g_ptr_array_unref (LADLE_MANUAL (object)->history);
  G_OBJECT_CLASS (ladle_manual_parent_class)->finalize (object);
}

static void
ladle_manual_class_init (LadleManualClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_manual_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, LADLE_RESOURCES "/manual/manual.ui");
  gtk_widget_class_bind_template_child (widget_class, LadleManual, search);
  gtk_widget_class_bind_template_child (widget_class, LadleManual, contents);
  gtk_widget_class_bind_template_child (widget_class, LadleManual, scrolled);
  gtk_widget_class_bind_template_child (widget_class, LadleManual, clamp);
  gtk_widget_class_install_action (widget_class, "manual.follow", "s", follow);
  ladle_widget_class_add_command (widget_class, "manual.back", "<Alt>Left", go_back);
  ladle_widget_class_add_command (widget_class, "manual.search", "<Control>f", start_search);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ladle_manual_init (LadleManual *self)
{
  /* In a group of its own, it is not blocked by the modal dialog that it explains. */
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  gtk_window_group_add_window (group, GTK_WINDOW (self));
  gtk_widget_init_template (GTK_WIDGET (self));
  self->history = g_ptr_array_new_with_free_func (g_free);
  gtk_list_box_set_placeholder (self->contents,
                                g_object_new (GTK_TYPE_LABEL, "label", _ ("No results"),
                                              "margin-top", 12, "valign", GTK_ALIGN_START, NULL));
  fill_contents (self);
  ladle_connect (self->search, "search-changed", fill_contents, self);
  ladle_connect (self->search, "activate", on_search_activated, self);
  ladle_connect (self->search, "stop-search", on_search_stopped, self);
  ladle_connect (self->contents, "row-activated", on_row_activated, self);
}

GtkWindow *
ladle_manual_present (const char *topic)
{
  static LadleManual *self;

  if (self == NULL)
    {
      self = g_object_new (LADLE_TYPE_MANUAL, NULL);
      g_signal_connect_swapped (self, "unrealize", G_CALLBACK (g_nullify_pointer), &self);
    }
  show_topic (self, topic);
  gtk_window_present (GTK_WINDOW (self));
  return GTK_WINDOW (self);
}

static gboolean
on_help_key (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  ladle_manual_present (g_object_get_data (G_OBJECT (widget), TOPIC_KEY));
  return TRUE;
}

void
ladle_widget_set_help (GtkWidget *widget, const char *topic)
{
  g_return_if_fail (GTK_IS_WIDGET (widget));

  if (g_object_get_data (G_OBJECT (widget), TOPIC_KEY) == NULL)
    ladle_widget_add_shortcut (widget, "F1", gtk_callback_action_new (on_help_key, NULL, NULL));
  g_object_set_data_full (G_OBJECT (widget), TOPIC_KEY, g_strdup (topic), g_free);
}
