#include "ui/widgets/completion.h"
#include "ui/widgets/typed-filter.h"

#define MOST_SHOWN 200
/* A scroll bar is taller than so many rows. */
#define MOST_UNSCROLLED 2

struct _LadleCompletion
{
  GtkPopover parent_instance;

  GtkEditable *text;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  GtkWidget *note; /* in place of an empty list */
  GtkWidget *spinner;
  GtkLabel *explanation;
  LadleCompleteFunc func;
  gpointer user_data;
  gboolean variables;
  int start; /* of the text that a variable replaces */
  char *filter;
  int n_shown;
  gboolean is_closed;
  gboolean is_requested;
  gboolean is_refreshing;
  gboolean is_dismissed;
  gboolean was_edited; /* and the cursor may have yet to follow */
  gboolean choosing;
  gboolean composing;
};

G_DEFINE_FINAL_TYPE (LadleCompletion, ladle_completion, GTK_TYPE_POPOVER)

enum
{
  CHOSEN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

void
ladle_completion_add (LadleCompletion *self, const char *value, const char *detail)
{
  GtkWidget *box;
  GtkWidget *row;

  g_return_if_fail (LADLE_IS_COMPLETION (self));

  if (self->n_shown == MOST_SHOWN || !ladle_text_passes_filter (value, self->filter))
    return;
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", value, "xalign", 0.0,
                                               "hexpand", TRUE, NULL));
  if (detail != NULL)
    {
      GtkWidget *label = ladle_label_new (detail, "dim-label");

      gtk_label_set_max_width_chars (GTK_LABEL (label), 28);
      gtk_box_append (GTK_BOX (box), label);
    }
  row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "name", value, "focusable", FALSE, NULL);
  ladle_widget_set_label (row, value);
  gtk_list_box_append (self->list, row);
  self->n_shown++;
}

void
ladle_completion_explain (LadleCompletion *self, const char *text, gboolean is_pending)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  gtk_label_set_text (self->explanation, text);
  g_object_set (self->spinner, "spinning", is_pending, "visible", is_pending, NULL);
}

gboolean
ladle_completion_is_requested (LadleCompletion *self)
{
  g_return_val_if_fail (LADLE_IS_COMPLETION (self), FALSE);

  return self->is_requested && !self->is_refreshing;
}

void
ladle_completion_dismiss (LadleCompletion *self)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  self->is_dismissed = TRUE;
  self->was_edited = FALSE;
  gtk_popover_popdown (GTK_POPOVER (self));
}

void
ladle_completion_set_closed (LadleCompletion *self)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  self->is_closed = TRUE;
}

const char *
ladle_completion_get_match (LadleCompletion *self)
{
  g_return_val_if_fail (LADLE_IS_COMPLETION (self), NULL);

  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  g_autofree char *typed = g_utf8_casefold (gtk_editable_get_text (self->text), -1);

  if (!self->is_closed || self->variables || row == NULL)
    return NULL;
  if (*typed == '\0' || !g_str_equal (typed, self->filter))
    return NULL;
  return gtk_widget_get_name (GTK_WIDGET (row));
}

/* The one that has been typed whole, or else the first that starts so, or else the first. */
static GtkListBoxRow *
find_best_row (LadleCompletion *self)
{
  GtkListBoxRow *best = NULL;

  for (int i = 0; i < self->n_shown; i++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, i);
      g_autofree char *value = g_utf8_casefold (gtk_widget_get_name (GTK_WIDGET (row)), -1);

      if (g_str_equal (value, self->filter))
        return row;
      if (best == NULL && g_str_has_prefix (value, self->filter))
        best = row;
    }
  return best != NULL ? best : gtk_list_box_get_row_at_index (self->list, 0);
}

/* It is as wide as the entry, and so reaches the arrow that opened it. */
static void
fit (LadleCompletion *self)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));
  gboolean may_scroll = self->n_shown > MOST_UNSCROLLED;

  gtk_widget_set_visible (GTK_WIDGET (self->scroller), self->n_shown > 0);
  gtk_widget_set_visible (self->note, self->n_shown == 0);
  gtk_scrolled_window_set_policy (self->scroller, GTK_POLICY_NEVER,
                                  may_scroll ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  gtk_widget_set_size_request (gtk_popover_get_child (GTK_POPOVER (self)),
                               gtk_widget_get_width (parent), -1);
}

static void
refill (LadleCompletion *self, gboolean variables, const char *filter, gboolean is_requested)
{
  G_GNUC_UNUSED g_autofree char *old_filter = self->filter; /* which @filter may be */

  self->variables = variables;
  self->filter = g_utf8_casefold (filter, -1);
  self->is_requested = is_requested;
  self->is_dismissed = FALSE;
  self->is_closed = FALSE;
  self->n_shown = 0;
  ladle_widget_remove_children (GTK_WIDGET (self->list));
  ladle_completion_explain (self, _ ("No suggestions"), FALSE);
  self->func (self, variables, self->user_data);
  if (variables)
    gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  else if (self->is_closed && *self->filter != '\0')
    gtk_list_box_select_row (self->list, find_best_row (self));
  fit (self);
  if ((self->n_shown > 0 || is_requested) && gtk_widget_get_mapped (GTK_WIDGET (self->text)))
    {
      gtk_popover_popup (GTK_POPOVER (self));
      /* An entry does not resize a popover that is not its own. */
      gtk_popover_present (GTK_POPOVER (self));
    }
  else
    gtk_popover_popdown (GTK_POPOVER (self));
}

void
ladle_completion_refresh (LadleCompletion *self)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  if (self->is_dismissed || !gtk_widget_is_focus (GTK_WIDGET (self->text)))
    return;
  self->is_refreshing = TRUE;
  refill (self, self->variables, self->filter, self->is_requested);
  self->is_refreshing = FALSE;
}

void
ladle_completion_show (LadleCompletion *self, gboolean matching)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  refill (self, FALSE, matching ? gtk_editable_get_text (self->text) : "", !matching);
}

void
ladle_completion_toggle (LadleCompletion *self)
{
  g_return_if_fail (LADLE_IS_COMPLETION (self));

  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    ladle_completion_dismiss (self);
  else if (gtk_widget_grab_focus (GTK_WIDGET (self->text)))
    ladle_completion_show (self, FALSE);
}

const char *
ladle_completion_get_text (LadleCompletion *self)
{
  g_return_val_if_fail (LADLE_IS_COMPLETION (self), NULL);

  return gtk_editable_get_text (self->text);
}

/* Returns whether a reference has been begun before the cursor, and there are variables for it. */
static gboolean
complete_reference (LadleCompletion *self)
{
  g_autofree char *before = gtk_editable_get_chars (self->text, 0,
                                                    gtk_editable_get_position (self->text));
  const char *open = g_strrstr (before, "${");

  if (open == NULL || strchr (open, '}') != NULL)
    return FALSE;
  self->start = (int) g_utf8_strlen (before, open - before);
  refill (self, TRUE, open + strlen ("${"), FALSE);
  return self->n_shown > 0;
}

/* Where there are no variables, it offers the values. */
static void
complete_on_request (LadleCompletion *self)
{
  if (complete_reference (self))
    return;
  self->start = gtk_editable_get_position (self->text);
  refill (self, TRUE, "", FALSE);
  if (self->n_shown == 0)
    ladle_completion_show (self, FALSE);
}

/* The cursor, or the end of the reference that it is in. */
static int
find_reference_end (LadleCompletion *self)
{
  int cursor = gtk_editable_get_position (self->text);
  g_autofree char *after = gtk_editable_get_chars (self->text, cursor, -1);
  gsize length = strcspn (after, "}$/ ");

  if (self->start == cursor || after[length] != '}')
    return cursor;
  return cursor + (int) g_utf8_strlen (after, (gssize) length) + 1;
}

static void
choose (LadleCompletion *self, GtkListBoxRow *row)
{
  const char *name = gtk_widget_get_name (GTK_WIDGET (row));
  g_autofree char *value = self->variables ? g_strdup_printf ("${%s}", name) : g_strdup (name);
  int position = 0;
  int end = -1;

  /* A value replaces all the text, and a variable only the reference that has been begun. */
  if (self->variables)
    {
      position = self->start;
      end = find_reference_end (self);
    }
  self->choosing = TRUE;
  ladle_completion_dismiss (self);
  gtk_editable_delete_text (self->text, position, end);
  gtk_editable_insert_text (self->text, value, -1, &position);
  gtk_editable_set_position (self->text, position);
  self->choosing = FALSE;
  if (!self->variables)
    g_signal_emit (self, signals[CHOSEN], 0);
}

static void
move_selection (LadleCompletion *self, int step)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int index = row != NULL ? gtk_list_box_row_get_index (row) + step : 0;
  GtkAllocation place;

  if (self->n_shown == 0)
    return;
  row = gtk_list_box_get_row_at_index (self->list, CLAMP (index, 0, self->n_shown - 1));
  gtk_list_box_select_row (self->list, row);
  gtk_widget_get_allocation (GTK_WIDGET (row), &place);
  gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller), place.y,
                             place.y + place.height);
}

gboolean
ladle_completion_handle_key (LadleCompletion *self, guint key, GdkModifierType state)
{
  g_return_val_if_fail (LADLE_IS_COMPLETION (self), FALSE);

  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  gboolean accepts = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_Tab;

  if (self->composing)
    return FALSE;
  self->was_edited = FALSE;
  /* Ctrl+Space comes here only if no input method is switched with it. */
  if ((key == GDK_KEY_slash && (state & GDK_ALT_MASK))
      || (key == GDK_KEY_space && (state & GDK_CONTROL_MASK)))
    complete_on_request (self);
  else if (key == GDK_KEY_Down && (state & GDK_ALT_MASK))
    ladle_completion_show (self, FALSE);
  else if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return FALSE;
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_selection (self, key == GDK_KEY_Up ? -1 : 1);
  else if (accepts && row != NULL && ladle_completion_get_match (self) == NULL)
    choose (self, row);
  else
    {
      if (accepts || key == GDK_KEY_Escape)
        ladle_completion_dismiss (self);
      return key == GDK_KEY_Escape;
    }
  return TRUE;
}

static gboolean
on_key_pressed (LadleCompletion *self, guint key, guint code, GdkModifierType state)
{
  return ladle_completion_handle_key (self, key, state);
}

static void
on_text_changed (LadleCompletion *self)
{
  if (self->choosing || !gtk_widget_is_focus (GTK_WIDGET (self->text)))
    return;
  if (*gtk_editable_get_text (self->text) == '\0')
    ladle_completion_dismiss (self);
  else if (!complete_reference (self))
    ladle_completion_show (self, TRUE);
  self->was_edited = TRUE;
}

/* GTK moves the cursor past what is typed only after it has told of the change. */
static void
on_cursor_moved (LadleCompletion *self)
{
  gboolean lists_variables = self->variables && gtk_widget_get_visible (GTK_WIDGET (self));

  if (self->choosing || !(self->was_edited || lists_variables))
    return;
  self->was_edited = FALSE;
  if (!complete_reference (self) && self->variables)
    ladle_completion_dismiss (self);
}

static void
on_preedit_changed (LadleCompletion *self, const char *preedit)
{
  self->composing = *preedit != '\0';
}

static void
ladle_completion_finalize (GObject *object)
{
  g_free (LADLE_COMPLETION (object)->filter);
  G_OBJECT_CLASS (ladle_completion_parent_class)->finalize (object);
}

static void
ladle_completion_class_init (LadleCompletionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_completion_finalize;
  signals[CHOSEN] = g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
ladle_completion_init (LadleCompletion *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                                 GTK_POLICY_NEVER, "propagate-natural-width", TRUE,
                                 "propagate-natural-height", TRUE, "max-content-height", 260, NULL);
  self->spinner = gtk_spinner_new ();
  self->explanation = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, "max-width-chars", 40, NULL);
  self->note = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  self->is_dismissed = TRUE;
  ladle_widget_set_margin (self->note, 8);
  gtk_box_append (GTK_BOX (self->note), self->spinner);
  gtk_box_append (GTK_BOX (self->note), GTK_WIDGET (self->explanation));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->scroller));
  gtk_box_append (GTK_BOX (box), self->note);
  g_object_set (self, "child", box, "autohide", FALSE, "has-arrow", FALSE, "can-focus", FALSE,
                "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "completion");
  ladle_widget_set_label (self->list, _ ("Suggestions"));
  ladle_connect (self->list, "row-activated", choose, self);
}

LadleCompletion *
ladle_completion_new (GtkWidget *text, LadleCompleteFunc func, gpointer user_data)
{
  g_return_val_if_fail (GTK_IS_WIDGET (text), NULL);

  LadleCompletion *self = g_object_new (LADLE_TYPE_COMPLETION, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();
  GtkWidget *around = gtk_widget_get_parent (text);

  self->text = GTK_EDITABLE (text);
  self->func = func;
  self->user_data = user_data;
  /* Assistive technology does not look inside an entry's text. */
  gtk_widget_set_parent (GTK_WIDGET (self), GTK_IS_ENTRY (around) ? around : text);
  /* This phase comes after the text's input method, and still before its own keys. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_BUBBLE);
  ladle_connect (keys, "key-pressed", on_key_pressed, self);
  ladle_connect (focus, "leave", ladle_completion_dismiss, self);
  gtk_widget_add_controller (text, keys);
  gtk_widget_add_controller (text, focus);
  ladle_connect (text, "changed", on_text_changed, self);
  ladle_connect (text, "notify::cursor-position", on_cursor_moved, self);
  ladle_connect (text, "preedit-changed", on_preedit_changed, self);
  ladle_connect (text, "unmap", ladle_completion_dismiss, self);
  ladle_connect (gtk_widget_get_parent (GTK_WIDGET (self)), "destroy", gtk_widget_unparent, self);
  return self;
}
