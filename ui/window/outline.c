#include "ui/window/outline.h"
#include "model/edit.h"
#include "ui/widgets/step-icon.h"

#define MOST_ROWS 300
#define CONTEXT_CHARACTERS 12
#define ITEM_KEY "ladle-item"

struct _LadleOutline
{
  GtkBox parent_instance;

  LadlePage *page;
  GtkEditable *entry;
  GtkListBox *list;
  char *query; /* folded */
  guint n_rows;
};

typedef enum
{
  CONNECTION,
  STEP,
  NOTE,
} ItemKind;

typedef struct
{
  ItemKind kind;
  guint index;
  const char *option; /* where the search matched, or NULL */
  int row;
} Item;

G_DEFINE_FINAL_TYPE (LadleOutline, ladle_outline, GTK_TYPE_BOX)

static LadleGraph *
get_graph (LadleOutline *self)
{
  return ladle_editor_get_graph (ladle_page_get_editor (self->page));
}

/* The text from a little before the first match in or under @element, or NULL. */
static const char *
search (LadleOutline *self, const LadleElement *element)
{
  gboolean is_secret = ladle_variable_is_secret (ladle_element_get_name (element));
  const char *text = is_secret ? NULL : ladle_element_get_text (element, ".");
  g_autofree char *folded = NULL;
  const char *match = NULL;

  if (text != NULL)
    {
      folded = g_utf8_strdown (text, -1);
      match = strstr (folded, self->query);
    }

  if (match != NULL)
    return g_utf8_offset_to_pointer (
        text, CLAMP (g_utf8_pointer_to_offset (folded, match) - CONTEXT_CHARACTERS, 0,
                     g_utf8_strlen (text, -1)));
  for (guint i = 0; match == NULL && i < ladle_element_get_n_children (element); i++)
    match = search (self, ladle_element_get_child (element, i));
  return match;
}

static GtkWidget *
make_line (const char *text, const char *style)
{
  g_autofree char *start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), 100));

  return ladle_label_new (g_strdelimit (start, "\r\n\t", ' '), style);
}

static GtkWidget *
add_row (LadleOutline *self, Item item, const char *icon, const char *title, const char *detail)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *lines = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                   GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *label = g_strjoin (", ", title != NULL ? title : "", detail, NULL);

  gtk_box_append (GTK_BOX (lines), make_line (title != NULL ? title : "", NULL));
  if (detail != NULL)
    gtk_box_append (GTK_BOX (lines), make_line (detail, "detail"));
  gtk_box_append (GTK_BOX (box), ladle_list_icon_new (icon));
  gtk_box_append (GTK_BOX (box), lines);
  ladle_widget_set_label (row, label);
  g_object_set_data_full (G_OBJECT (row), ITEM_KEY, g_memdup2 (&item, sizeof item), g_free);
  gtk_list_box_append (self->list, row);
  self->n_rows++;
  return box;
}

static const char *
search_options (LadleOutline *self, const LadleNode *node, Item *item)
{
  for (const LadleOption *option = node->descriptor->options; option->kind != LADLE_OPTION_END;
       option++)
    {
      g_autoptr (GPtrArray) elements = NULL;

      if (option->path == NULL || (option->flags & LADLE_OPTION_HIDDEN))
        continue;
      elements = ladle_element_find_all (node->element, option->path);
      for (guint i = 0; i < elements->len; i++)
        {
          const char *match = search (self, elements->pdata[i]);

          if (match != NULL)
            {
              *item = (Item){
                .kind = STEP,
                .index = node->index,
                .option = option->path,
                .row = ladle_option_has_rows (option) ? (int) i : -1,
              };
              return match;
            }
        }
    }
  return NULL;
}

static void
add_step (LadleOutline *self, const LadleNode *node)
{
  g_autofree char *icon = ladle_descriptor_dup_icon_name (node->descriptor);
  g_autofree char *name = g_utf8_strdown (node->name, -1);
  Item item = { .kind = STEP, .index = node->index };
  const char *match = NULL;

  if (strstr (name, self->query) == NULL)
    {
      if (node->descriptor != NULL)
        match = search_options (self, node, &item);
      else
        match = search (self, node->element);
      if (match == NULL)
        return;
    }
  add_row (self, item, icon, node->name, match);
}

static void
remove_connection (LadleOutline *self, GtkWidget *button)
{
  const Item *item = g_object_get_data (
      G_OBJECT (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW)), ITEM_KEY);

  ladle_editor_apply (ladle_page_get_editor (self->page),
                      ladle_edit_set_connection (get_graph (self),
                                                 get_graph (self)->connections->pdata[item->index],
                                                 NULL));
}

static void
add_connections (LadleOutline *self, const GPtrArray *connections)
{
  for (guint i = 0; i < connections->len; i++)
    if (search (self, connections->pdata[i]) != NULL)
      {
        GtkWidget *button = ladle_icon_button_new ("user-trash-symbolic", _ ("Delete Connection"));

        gtk_box_append (GTK_BOX (add_row (self, (Item){ .kind = CONNECTION, .index = i },
                                          "ladle-database-symbolic",
                                          ladle_element_get_text (connections->pdata[i], "name"),
                                          ladle_element_get_text (connections->pdata[i], "type"))),
                        button);
        ladle_connect (button, "clicked", remove_connection, self);
      }
  if (*self->query == '\0')
    add_row (self, (Item){ .kind = CONNECTION, .index = G_MAXUINT }, "list-add-symbolic",
             _ ("New Connection…"), NULL);
}

static void
refill (LadleOutline *self)
{
  const LadleGraph *graph;

  ladle_widget_remove_children (GTK_WIDGET (self->list));
  if (self->page == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  graph = get_graph (self);
  g_free (self->query);
  self->query = g_utf8_strdown (gtk_editable_get_text (self->entry), -1);
  self->n_rows = 0;
  add_connections (self, graph->connections);
  for (guint i = 0; i < graph->nodes->len && self->n_rows < MOST_ROWS; i++)
    add_step (self, graph->nodes->pdata[i]);
  for (guint i = 0; i < graph->notes->len && self->n_rows < MOST_ROWS; i++)
    {
      const LadleElement *text = ladle_element_find (graph->notes->pdata[i], "note");

      if (text != NULL && search (self, text) != NULL)
        add_row (self, (Item){ .kind = NOTE, .index = i }, "text-x-generic-symbolic",
                 search (self, text), NULL);
    }
}

static void
set_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  static const char *const titles[] = { N_ ("Connections"), N_ ("Steps"), N_ ("Notes") };
  const Item *item = g_object_get_data (G_OBJECT (row), ITEM_KEY);
  const Item *previous = before != NULL ? g_object_get_data (G_OBJECT (before), ITEM_KEY) : NULL;

  if (previous != NULL && previous->kind == item->kind)
    gtk_list_box_row_set_header (row, NULL);
  else
    gtk_list_box_row_set_header (row, ladle_label_new (_ (titles[item->kind]), "section-title"));
}

static void
on_row_activated (LadleOutline *self, GtkListBoxRow *row)
{
  const Item *item = g_object_get_data (G_OBJECT (row), ITEM_KEY);
  const LadleGraph *graph = get_graph (self);
  GtkWidget *page = GTK_WIDGET (self->page);
  const char *name = NULL;

  if (item->kind == NOTE)
    ladle_canvas_reveal_note (ladle_page_get_canvas (self->page), item->index);
  else if (item->kind == CONNECTION)
    {
      if (item->index < graph->connections->len)
        name = ladle_element_get_text (graph->connections->pdata[item->index], "name");
      gtk_widget_activate_action (page, "page.edit-connection", "s", name != NULL ? name : "");
    }
  else if (item->option != NULL)
    gtk_widget_activate_action (page, "page.edit-step", "(ssi)",
                                ((LadleNode *) graph->nodes->pdata[item->index])->name,
                                item->option, item->row);
  else
    ladle_canvas_reveal_step (ladle_page_get_canvas (self->page),
                              ((LadleNode *) graph->nodes->pdata[item->index])->name);
}

static void
activate_first (LadleOutline *self)
{
  if (gtk_list_box_get_row_at_index (self->list, 0) != NULL)
    on_row_activated (self, gtk_list_box_get_row_at_index (self->list, 0));
}

void
ladle_outline_set_page (LadleOutline *self, LadlePage *page)
{
  g_return_if_fail (LADLE_IS_OUTLINE (self));

  if (self->page != NULL)
    g_signal_handlers_disconnect_by_data (ladle_page_get_editor (self->page), self);
  g_set_weak_pointer (&self->page, page);
  if (page != NULL)
    ladle_watch (ladle_page_get_editor (page), refill, self, "graph");
  refill (self);
}

static gboolean
ladle_outline_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LADLE_OUTLINE (widget)->entry));
}

static void
ladle_outline_finalize (GObject *object)
{
  g_clear_weak_pointer (&LADLE_OUTLINE (object)->page);
  g_free (LADLE_OUTLINE (object)->query);
  G_OBJECT_CLASS (ladle_outline_parent_class)->finalize (object);
}

static void
ladle_outline_class_init (LadleOutlineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_outline_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ladle_outline_grab_focus;
}

static void
ladle_outline_init (LadleOutline *self)
{
  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search this file"),
                              NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_list_box_set_header_func (self->list, set_header, NULL, NULL);
  ladle_widget_set_margin (GTK_WIDGET (self->entry), 6);
  ladle_widget_set_label (self->entry, _ ("Search this file"));
  ladle_widget_set_label (self->list, _ ("Contents of the file"));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->entry));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  ladle_connect (self->entry, "changed", refill, self);
  ladle_connect (self->entry, "activate", activate_first, self);
  ladle_connect (self->list, "row-activated", on_row_activated, self);
  g_signal_connect (self, "map", G_CALLBACK (refill), NULL);
}
