#include "ui/widgets/find-bar.h"

/* It is the box around the view. Its controls are made when they are first needed. */
struct _LadleFindBar
{
  GtkBox parent_instance;

  GtkTextView *view;
  GtkSourceSearchContext *search;
  GtkWidget *controls;
  GtkWidget *query;
  GtkLabel *count;
  GtkWidget *replacing;
  GtkEditable *replacement;
};

G_DEFINE_FINAL_TYPE (LadleFindBar, ladle_find_bar, GTK_TYPE_BOX)

static GtkTextBuffer *
get_buffer (LadleFindBar *self)
{
  return gtk_text_view_get_buffer (self->view);
}

static void
update_count (LadleFindBar *self)
{
  int count = gtk_source_search_context_get_occurrences_count (self->search);
  g_autofree char *text = NULL;

  if (count >= 0 && *gtk_editable_get_text (GTK_EDITABLE (self->query)) != '\0')
    text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%d match", "%d matches", count), count);
  ladle_label_show_text (self->count, text);
}

static void
select_match (LadleFindBar *self, const GtkTextIter *from, gboolean is_backward)
{
  GtkTextIter start;
  GtkTextIter end;

  if (!(is_backward ? gtk_source_search_context_backward
                    : gtk_source_search_context_forward) (self->search, from, &start, &end, NULL))
    return;
  gtk_text_buffer_select_range (get_buffer (self), &start, &end);
  gtk_text_view_scroll_mark_onscreen (self->view, gtk_text_buffer_get_insert (get_buffer (self)));
}

static void
find_next (LadleFindBar *self)
{
  GtkTextIter end;

  gtk_text_buffer_get_selection_bounds (get_buffer (self), NULL, &end);
  select_match (self, &end, FALSE);
}

static void
find_previous (LadleFindBar *self)
{
  GtkTextIter start;

  gtk_text_buffer_get_selection_bounds (get_buffer (self), &start, NULL);
  select_match (self, &start, TRUE);
}

static void
follow_query (LadleFindBar *self)
{
  GtkTextIter start;

  gtk_source_search_settings_set_search_text (gtk_source_search_context_get_settings (self->search),
                                              gtk_editable_get_text (GTK_EDITABLE (self->query)));
  gtk_text_buffer_get_selection_bounds (get_buffer (self), &start, NULL);
  select_match (self, &start, FALSE);
  update_count (self);
}

/* The selection is replaced only if it is a match. */
static void
replace (LadleFindBar *self)
{
  GtkTextIter start;
  GtkTextIter end;

  if (gtk_text_buffer_get_selection_bounds (get_buffer (self), &start, &end)
      && gtk_source_search_context_replace (self->search, &start, &end,
                                            gtk_editable_get_text (self->replacement), -1, NULL))
    gtk_text_buffer_place_cursor (get_buffer (self), &end);
  find_next (self);
}

static void
replace_all (LadleFindBar *self)
{
  gtk_source_search_context_replace_all (self->search, gtk_editable_get_text (self->replacement),
                                         -1, NULL);
}

static void
close_bar (LadleFindBar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_hide (self->controls);
  gtk_source_search_context_set_highlight (self->search, FALSE);
}

static gboolean
on_escape (GtkWidget *controls, GVariant *arguments, gpointer self)
{
  close_bar (self);
  return GDK_EVENT_STOP;
}

static void
add_button (LadleFindBar *self, GtkWidget *row, GtkWidget *button,
            void (*func) (LadleFindBar *self))
{
  gtk_box_append (GTK_BOX (row), button);
  ladle_connect (button, "clicked", func, self);
}

static GtkWidget *
make_finding_row (LadleFindBar *self)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *minds_case = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", "Aa", "has-frame", FALSE,
                                        "tooltip-text", _ ("Match Case"), NULL);

  self->query = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 8, "placeholder-text",
                              _ ("Find"), NULL);
  self->count = GTK_LABEL (ladle_label_new ("", "dim-label"));
  ladle_widget_set_label (self->query, _ ("Find"));
  ladle_widget_set_label (minds_case, _ ("Match Case"));
  g_object_bind_property (minds_case, "active",
                          gtk_source_search_context_get_settings (self->search), "case-sensitive",
                          G_BINDING_SYNC_CREATE);
  gtk_box_append (GTK_BOX (row), self->query);
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (self->count));
  add_button (self, row, ladle_icon_button_new ("go-up-symbolic", _ ("Previous Match")),
              find_previous);
  add_button (self, row, ladle_icon_button_new ("go-down-symbolic", _ ("Next Match")), find_next);
  gtk_box_append (GTK_BOX (row), minds_case);
  add_button (self, row, ladle_icon_button_new ("window-close-symbolic", _ ("Close Search")),
              close_bar);
  ladle_connect (self->query, "changed", follow_query, self);
  ladle_connect (self->query, "activate", find_next, self);
  return row;
}

static GtkWidget *
make_replacing_row (LadleFindBar *self)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

  self->replacement = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 8,
                                    "placeholder-text", _ ("Replace with"), NULL);
  ladle_widget_set_label (self->replacement, _ ("Replace with"));
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (self->replacement));
  add_button (self, row, gtk_button_new_with_label (_ ("Replace")), replace);
  add_button (self, row, gtk_button_new_with_label (_ ("Replace All")), replace_all);
  ladle_connect (self->replacement, "activate", replace, self);
  return row;
}

static void
make_controls (LadleFindBar *self)
{
  self->search = gtk_source_search_context_new (GTK_SOURCE_BUFFER (get_buffer (self)), NULL);
  gtk_source_search_settings_set_wrap_around (gtk_source_search_context_get_settings (self->search),
                                              TRUE);
  self->controls = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  self->replacing = make_replacing_row (self);
  gtk_widget_add_css_class (self->controls, "compact-bar");
  gtk_box_append (GTK_BOX (self->controls), make_finding_row (self));
  gtk_box_append (GTK_BOX (self->controls), self->replacing);
  gtk_box_prepend (GTK_BOX (self), self->controls);
  ladle_widget_add_shortcut (self->controls, "Escape",
                             gtk_callback_action_new (on_escape, self, NULL));
  ladle_connect (self->search, "notify::occurrences-count", update_count, self);
}

static void
open_bar (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleFindBar *self = LADLE_FIND_BAR (widget);
  GtkTextIter start;
  GtkTextIter end;

  if (self->controls == NULL)
    make_controls (self);
  gtk_widget_show (self->controls);
  gtk_widget_set_visible (self->replacing, gtk_text_view_get_editable (self->view));
  gtk_source_search_context_set_highlight (self->search, TRUE);
  if (gtk_text_buffer_get_selection_bounds (get_buffer (self), &start, &end)
      && gtk_text_iter_get_line (&start) == gtk_text_iter_get_line (&end))
    {
      g_autofree char *selected = gtk_text_iter_get_text (&start, &end);

      gtk_editable_set_text (GTK_EDITABLE (self->query), selected);
    }
  gtk_widget_grab_focus (self->query);
}

static void
ladle_find_bar_dispose (GObject *object)
{
  LadleFindBar *self = LADLE_FIND_BAR (object);

  if (self->search != NULL)
    g_signal_handlers_disconnect_by_data (self->search, self);
  G_OBJECT_CLASS (ladle_find_bar_parent_class)->dispose (object);
  g_clear_object (&self->search);
}

static void
ladle_find_bar_class_init (LadleFindBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_find_bar_dispose;
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "text.find", "<Control>f|<Control>h",
                                  open_bar);
}

static void
ladle_find_bar_init (LadleFindBar *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}

GtkWidget *
ladle_find_bar_wrap (GtkWidget *content, GtkWidget *view)
{
  g_return_val_if_fail (GTK_SOURCE_IS_VIEW (view), NULL);

  LadleFindBar *self = g_object_new (LADLE_TYPE_FIND_BAR, NULL);

  self->view = GTK_TEXT_VIEW (view);
  gtk_box_append (GTK_BOX (self), content);
  return GTK_WIDGET (self);
}
