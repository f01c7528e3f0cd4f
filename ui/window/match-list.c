#include "ui/window/match-list.h"

#define ITEM_KEY "ladle-item"

/* Translucent, so that they suit the light style and the dark one. */
#define FOUND_MARKUP "<span background='#f6d32d' bgalpha='40%%'>%s</span>"
#define REMOVED_MARKUP "<span background='#e01b24' bgalpha='25%%' strikethrough='true'>%s</span>"
#define ADDED_MARKUP "<span background='#2ec27e' bgalpha='35%%'>%s</span>"

struct _LadleMatchList
{
  AdwBin parent_instance;

  GListStore *items; /* plain objects, each with an Item */
  GtkListView *list;
  GPtrArray *rows; /* the Row of each widget that shows an item */
  char *folder;
  gboolean is_refreshing;
};

typedef struct
{
  LadleFileMatches *file;
  LadleMatch *match; /* NULL for the heading of the file */
} Item;

typedef struct
{
  LadleMatchList *list;
  const Item *item;
  GtkCheckButton *check;
  GtkLabel *title;
  GtkLabel *excerpt;
  GtkLabel *remark;
} Row;

G_DEFINE_FINAL_TYPE (LadleMatchList, ladle_match_list, ADW_TYPE_BIN)

enum
{
  ACTIVATED,
  CHOSEN_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static gboolean
covers (const Item *item, const LadleMatch *match)
{
  return match->replacement != NULL && (item->match == NULL || item->match == match);
}

/* Returns how many of the item's matches can be replaced. */
static guint
count_matches (const Item *item, guint *n_chosen)
{
  guint count = 0;

  *n_chosen = 0;
  for (guint i = 0; i < item->file->matches->len; i++)
    {
      const LadleMatch *match = item->file->matches->pdata[i];

      count += covers (item, match);
      *n_chosen += covers (item, match) && match->is_chosen;
    }
  return count;
}

static void
refresh_check (Row *row)
{
  guint n_chosen;
  guint count = count_matches (row->item, &n_chosen);

  row->list->is_refreshing = TRUE;
  gtk_widget_set_visible (GTK_WIDGET (row->check), count > 0);
  gtk_check_button_set_active (row->check, n_chosen > 0);
  gtk_check_button_set_inconsistent (row->check, n_chosen > 0 && n_chosen < count);
  row->list->is_refreshing = FALSE;
}

static void
on_toggled (Row *row)
{
  LadleMatchList *self = row->list;

  if (self->is_refreshing || row->item == NULL)
    return;
  for (guint i = 0; i < row->item->file->matches->len; i++)
    {
      LadleMatch *match = row->item->file->matches->pdata[i];

      if (covers (row->item, match))
        match->is_chosen = gtk_check_button_get_active (row->check);
    }
  for (guint i = 0; i < self->rows->len; i++)
    refresh_check (self->rows->pdata[i]);
  g_signal_emit (self, signals[CHOSEN_CHANGED], 0);
}

static char *
dup_file_name (const LadleMatchList *self, const LadleFileMatches *file)
{
  gsize length = self->folder != NULL ? strlen (self->folder) : 0;

  if (file->document == NULL)
    return g_strdup (_ ("Shared connections"));
  if (file->path == NULL)
    {
      const char *name = ladle_document_get_name (file->document);

      return g_strdup (name != NULL ? name : _ ("Untitled"));
    }
  if (length > 0 && g_str_has_prefix (file->path, self->folder) && file->path[length] == '/')
    return g_filename_display_name (file->path + length + 1);
  return g_filename_display_name (file->path);
}

static char *
dup_place (const LadleMatch *match)
{
  if (match->part == LADLE_PART_NOTE)
    return g_strdup (match->label);
  return g_strdup_printf ("%s › %s", match->name != NULL ? match->name : _ ("File Settings"),
                          match->label);
}

static char *
dup_excerpt (const LadleMatch *match)
{
  if (match->replacement == NULL)
    return g_markup_printf_escaped ("%s" FOUND_MARKUP "%s", match->before, match->found,
                                    match->after);
  return g_markup_printf_escaped ("%s" REMOVED_MARKUP ADDED_MARKUP "%s", match->before,
                                  match->found, match->replacement, match->after);
}

static GtkLabel *
add_label (GtkWidget *box, const char *style, int n_lines)
{
  GtkWidget *label = ladle_label_new (NULL, style);

  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", n_lines, NULL);
  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

static void
set_up_row (LadleMatchList *self, GtkListItem *list_item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *lines = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                   TRUE, "valign", GTK_ALIGN_CENTER, "margin-top", 3,
                                   "margin-bottom", 3, NULL);
  Row *row = g_new0 (Row, 1);

  row->list = self;
  row->check = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  row->title = add_label (lines, NULL, 2);
  row->excerpt = add_label (lines, NULL, 10);
  row->remark = add_label (lines, "detail", 2);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (row->check));
  gtk_box_append (GTK_BOX (box), lines);
  g_signal_connect_swapped (row->check, "toggled", G_CALLBACK (on_toggled), row);
  g_object_set_data_full (G_OBJECT (list_item), ITEM_KEY, row, g_free);
  gtk_list_item_set_child (list_item, box);
}

static void
bind_row (LadleMatchList *self, GtkListItem *list_item)
{
  Row *row = g_object_get_data (G_OBJECT (list_item), ITEM_KEY);
  const Item *item = g_object_get_data (gtk_list_item_get_item (list_item), ITEM_KEY);
  const LadleMatch *match = item->match;
  g_autofree char *title = match != NULL ? dup_place (match) : dup_file_name (self, item->file);
  g_autofree char *excerpt = match != NULL ? dup_excerpt (match) : g_strdup ("");
  g_autofree char *label = g_strdup_printf (_ ("Replace in %s"), title);

  row->item = item;
  g_ptr_array_add (self->rows, row);
  gtk_label_set_text (row->title, title);
  ladle_widget_set_style (row->title, match != NULL ? "detail" : "heading");
  /* Of a long path, the end matters most. */
  if (match == NULL)
    g_object_set (row->title, "wrap", FALSE, "lines", -1, "ellipsize", PANGO_ELLIPSIZE_START,
                  "tooltip-text", title, NULL);
  else
    g_object_set (row->title, "wrap", TRUE, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END,
                  "tooltip-text", NULL, NULL);
  gtk_label_set_markup (row->excerpt, excerpt);
  gtk_widget_set_visible (GTK_WIDGET (row->excerpt), match != NULL);
  ladle_label_show_text (row->remark, match != NULL ? match->remark : NULL);
  ladle_widget_set_label (row->check, label);
  gtk_widget_set_margin_start (gtk_list_item_get_child (list_item), match != NULL ? 10 : 0);
  refresh_check (row);
}

static void
unbind_row (LadleMatchList *self, GtkListItem *list_item)
{
  Row *row = g_object_get_data (G_OBJECT (list_item), ITEM_KEY);

  row->item = NULL;
  g_ptr_array_remove_fast (self->rows, row);
}

static void
on_activated (LadleMatchList *self, guint position)
{
  g_autoptr (GObject) object = g_list_model_get_item (G_LIST_MODEL (self->items), position);
  const Item *item = g_object_get_data (object, ITEM_KEY);

  g_signal_emit (self, signals[ACTIVATED], 0, item->file,
                 item->match != NULL ? item->match : item->file->matches->pdata[0]);
}

static void
toggle_focused (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleMatchList *self = LADLE_MATCH_LIST (widget);
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->list));

  for (guint i = 0; focused != NULL && i < self->rows->len; i++)
    {
      GtkCheckButton *check = ((Row *) self->rows->pdata[i])->check;

      if (gtk_widget_is_ancestor (GTK_WIDGET (check), focused))
        gtk_check_button_set_active (check, !gtk_check_button_get_active (check));
    }
}

static void
add_item (GPtrArray *objects, Item item)
{
  GObject *object = g_object_new (G_TYPE_OBJECT, NULL);

  g_object_set_data_full (object, ITEM_KEY, g_memdup2 (&item, sizeof item), g_free);
  g_ptr_array_add (objects, object);
}

void
ladle_match_list_show (LadleMatchList *self, LadleFindings *findings, const char *folder)
{
  g_return_if_fail (LADLE_IS_MATCH_LIST (self));

  g_autoptr (GPtrArray) objects = g_ptr_array_new_with_free_func (g_object_unref);

  g_list_store_remove_all (self->items);
  g_free (self->folder);
  self->folder = g_strdup (folder);
  for (guint i = 0; findings != NULL && i < findings->files->len; i++)
    {
      LadleFileMatches *file = findings->files->pdata[i];

      add_item (objects, (Item){ .file = file });
      for (guint j = 0; j < file->matches->len; j++)
        add_item (objects, (Item){ .file = file, .match = file->matches->pdata[j] });
    }
  g_list_store_splice (self->items, 0, 0, objects->pdata, objects->len);
}

guint
ladle_match_list_count_chosen (LadleMatchList *self)
{
  guint count = 0;

  g_return_val_if_fail (LADLE_IS_MATCH_LIST (self), 0);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->items)); i++)
    {
      g_autoptr (GObject) object = g_list_model_get_item (G_LIST_MODEL (self->items), i);
      const Item *item = g_object_get_data (object, ITEM_KEY);

      count += item->match != NULL && item->match->is_chosen;
    }
  return count;
}

static void
ladle_match_list_finalize (GObject *object)
{
  LadleMatchList *self = LADLE_MATCH_LIST (object);

  g_object_unref (self->items);
  g_ptr_array_unref (self->rows);
  g_free (self->folder);
  G_OBJECT_CLASS (ladle_match_list_parent_class)->finalize (object);
}

static void
ladle_match_list_class_init (LadleMatchListClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_match_list_finalize;
  signals[ACTIVATED] = g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
  signals[CHOSEN_CHANGED] = g_signal_new ("chosen-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                          NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "matches.toggle", NULL,
                                   toggle_focused);
}

static void
ladle_match_list_init (LadleMatchList *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkNoSelection *model;

  ladle_connect (factory, "setup", set_up_row, self);
  ladle_connect (factory, "bind", bind_row, self);
  ladle_connect (factory, "unbind", unbind_row, self);
  self->rows = g_ptr_array_new ();
  self->items = g_list_store_new (G_TYPE_OBJECT);
  model = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (self->items)));
  self->list = GTK_LIST_VIEW (gtk_list_view_new (GTK_SELECTION_MODEL (model), factory));
  gtk_list_view_set_single_click_activate (self->list, TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  ladle_widget_set_label (self->list, _ ("Matches"));
  ladle_widget_add_shortcut (GTK_WIDGET (self), "space", gtk_named_action_new ("matches.toggle"));
  ladle_connect (self->list, "activate", on_activated, self);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
