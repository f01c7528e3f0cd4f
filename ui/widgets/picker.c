#include "ui/widgets/picker.h"
#include "ui/widgets/typed-filter.h"

#define MOST_SHOWN 200
#define ID_KEY "ladle-id"

struct _LadlePicker
{
  AdwBin parent_instance;

  const LadlePickerSource *source;
  gpointer data;
  GtkPopover *popover;
  GtkEditable *search;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  GtkWidget *spinner;
  GtkLabel *explanation;
  GtkLabel *overflow;
  char *filter;
  int n_found;
};

G_DEFINE_FINAL_TYPE (LadlePicker, ladle_picker, ADW_TYPE_BIN)

void
ladle_picker_add (LadlePicker *self, const char *id, const char *name, const char *detail)
{
  g_return_if_fail (LADLE_IS_PICKER (self));

  GtkWidget *label;
  GtkWidget *box;
  GtkWidget *row;

  if (!ladle_text_passes_filter (name, self->filter) || self->n_found++ >= MOST_SHOWN)
    return;
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  label = ladle_label_new (name, NULL);
  gtk_widget_set_hexpand (label, TRUE);
  gtk_box_append (GTK_BOX (box), label);
  if (detail != NULL)
    gtk_box_append (GTK_BOX (box), ladle_label_new (detail, "dim-label"));
  row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
  g_object_set_data_full (G_OBJECT (row), ID_KEY, g_strdup (id), g_free);
  ladle_widget_set_label (row, name);
  gtk_list_box_append (self->list, row);
}

void
ladle_picker_explain (LadlePicker *self, const char *text, gboolean is_pending)
{
  g_return_if_fail (LADLE_IS_PICKER (self));

  gtk_label_set_text (self->explanation, text);
  g_object_set (self->spinner, "spinning", is_pending, "visible", is_pending, NULL);
}

void
ladle_picker_refresh (LadlePicker *self)
{
  g_return_if_fail (LADLE_IS_PICKER (self));

  if (!gtk_widget_get_visible (GTK_WIDGET (self->popover)))
    return;
  g_free (self->filter);
  self->filter = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  self->n_found = 0;
  ladle_widget_remove_children (GTK_WIDGET (self->list));
  ladle_picker_explain (self, _ ("No matches"), FALSE);
  self->source->fill (self->data, self);
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  gtk_widget_set_visible (GTK_WIDGET (self->overflow), self->n_found > MOST_SHOWN);
}

void
ladle_picker_close (LadlePicker *self)
{
  g_return_if_fail (LADLE_IS_PICKER (self));

  gtk_popover_popdown (self->popover);
}

static void
on_visibility_changed (LadlePicker *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self->popover)))
    {
      gtk_editable_set_text (self->search, "");
      return;
    }
  if (self->source->open != NULL)
    self->source->open (self->data);
  ladle_picker_refresh (self);
}

static void
pick (LadlePicker *self, GtkListBoxRow *row)
{
  g_autofree char *id = g_strdup (g_object_get_data (G_OBJECT (row), ID_KEY));

  self->source->pick (self->data, id);
}

static void
pick_selected (LadlePicker *self)
{
  if (gtk_list_box_get_selected_row (self->list) != NULL)
    pick (self, gtk_list_box_get_selected_row (self->list));
}

static gboolean
on_key_pressed (LadlePicker *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  GtkAllocation place;

  if (row == NULL || (key != GDK_KEY_Up && key != GDK_KEY_Down))
    return FALSE;
  row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row)
                                                       + (key == GDK_KEY_Up ? -1 : 1));
  if (row == NULL)
    return TRUE;
  gtk_list_box_select_row (self->list, row);
  gtk_widget_get_allocation (GTK_WIDGET (row), &place);
  gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller), place.y,
                             place.y + place.height);
  return TRUE;
}

static void
ladle_picker_finalize (GObject *object)
{
  g_free (LADLE_PICKER (object)->filter);
  G_OBJECT_CLASS (ladle_picker_parent_class)->finalize (object);
}

static void
ladle_picker_class_init (LadlePickerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_picker_finalize;
}

static GtkWidget *
make_placeholder (LadlePicker *self)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                 8, "valign", GTK_ALIGN_CENTER, NULL);

  self->spinner = gtk_spinner_new ();
  self->explanation = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                    "max-width-chars", 30, "justify", GTK_JUSTIFY_CENTER, NULL);
  ladle_widget_set_margin (box, 12);
  gtk_box_append (GTK_BOX (box), self->spinner);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->explanation));
  return box;
}

static void
ladle_picker_init (LadlePicker *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->search = GTK_EDITABLE (gtk_search_entry_new ());
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                                 GTK_POLICY_NEVER, "width-request", 340, "height-request", 260,
                                 NULL);
  self->overflow = GTK_LABEL (ladle_label_new (_ ("Search to find the others"), "detail"));
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", box, "has-arrow", FALSE, "halign",
                                GTK_ALIGN_END, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->popover), "completion");
  gtk_list_box_set_placeholder (self->list, make_placeholder (self));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->search));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->scroller));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->overflow));
  gtk_widget_add_controller (GTK_WIDGET (self->search), keys);
  ladle_connect (keys, "key-pressed", on_key_pressed, self);
  ladle_connect (self->search, "changed", ladle_picker_refresh, self);
  ladle_connect (self->search, "activate", pick_selected, self);
  ladle_connect (self->search, "stop-search", ladle_picker_close, self);
  ladle_connect (self->list, "row-activated", pick, self);
  ladle_connect (self->popover, "notify::visible", on_visibility_changed, self);
}

LadlePicker *
ladle_picker_new (const char *label, const char *subject, const LadlePickerSource *source,
                  gpointer data)
{
  LadlePicker *self = g_object_new (LADLE_TYPE_PICKER, NULL);

  self->source = source;
  self->data = data;
  g_object_set (self->search, "placeholder-text", subject, NULL);
  ladle_widget_set_label (self->search, subject);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_MENU_BUTTON, "label", label, "use-underline", TRUE,
                                   "popover", self->popover, NULL));
  return self;
}
