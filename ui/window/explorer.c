/* The explorer's tree, which is made anew from the rows that are open and the servers' answers. */

#include "ui/widgets/clicks.h"
#include "ui/window/explorer-private.h"

#define MOST_CHILDREN 250
#define INDENT 12
#define ITEM_KEY "ladle-item"
#define OPENED_KEY "ladle-opened-rows"

G_DEFINE_FINAL_TYPE (LadleExplorer, ladle_explorer, GTK_TYPE_BOX)

static const LadleExplored *
get_item (gpointer row)
{
  return row != NULL ? g_object_get_data (row, ITEM_KEY) : NULL;
}

static gboolean
is_open (LadleExplorer *self, const LadleExplored *item)
{
  return g_hash_table_contains (self->opened, item->path);
}

static LadleExplored
make_child (const LadleExplored *parent, const char *name, gboolean can_open)
{
  g_autofree char *path = g_strconcat (parent->path, "\n", name, NULL);
  LadleExplored child = *parent;

  child.path = g_intern_string (path);
  child.can_open = can_open;
  return child;
}

static void
show_menu_at (LadleExplorer *self, GtkWidget *widget)
{
  const LadleExplored *item = get_item (gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW));
  double x;
  double y;

  gtk_widget_translate_coordinates (widget, GTK_WIDGET (self), gtk_widget_get_width (widget) / 2.0,
                                    gtk_widget_get_height (widget), &x, &y);
  if (item != NULL && item->can_open && (item->table != NULL || item->schema == NULL))
    ladle_explorer_show_menu (self, item, x, y);
}

static GdkContentProvider *
on_drag_prepare (LadleExplorer *self, double x, double y, GtkEventController *source)
{
  GtkWidget *row = gtk_event_controller_get_widget (source);
  g_autoptr (GdkPaintable)
      picture = gtk_widget_paintable_new (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row)));
  GVariant *table = ladle_explorer_describe_table (self, get_item (row));

  gtk_drag_source_set_icon (GTK_DRAG_SOURCE (source), picture, 8, 8);
  return table != NULL ? gdk_content_provider_new_typed (G_TYPE_VARIANT, table) : NULL;
}

static void
add_commands (LadleExplorer *self, GtkWidget *row, const LadleExplored *item, const char *title)
{
  g_autofree char *label = g_strdup_printf (_ ("Menu for %s"), title);
  GtkWidget *button = ladle_icon_button_new ("view-more-symbolic", label);
  GtkEventController *source;

  gtk_box_append (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))), button);
  ladle_connect (button, "clicked", show_menu_at, self);
  if (item->table == NULL)
    return;
  source = GTK_EVENT_CONTROLLER (gtk_drag_source_new ());
  ladle_connect (source, "prepare", on_drag_prepare, self);
  gtk_widget_add_controller (row, source);
}

static GtkWidget *
add_row (LadleExplorer *self, const LadleExplored *item, const char *icon, const char *title,
         const char *detail)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", item->can_open,
                                 "tooltip-text", detail, NULL);
  GtkWidget *trailer = ladle_label_new (detail, "detail");
  g_autofree char *label = g_strjoin (", ", title, detail, NULL);
  int depth = 0;

  for (const char *c = item->path; (c = strchr (c, '\n')) != NULL; c++)
    depth++;
  gtk_widget_set_margin_start (box, depth * INDENT);
  gtk_widget_set_hexpand (trailer, TRUE);
  gtk_label_set_max_width_chars (GTK_LABEL (trailer), 1);
  if (item->can_open)
    {
      gtk_box_append (GTK_BOX (box),
                      gtk_image_new_from_icon_name (is_open (self, item) ? "pan-down-symbolic"
                                                                         : "pan-end-symbolic"));
      gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_EXPANDED,
                                   is_open (self, item), -1);
    }
  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name (icon));
  gtk_box_append (GTK_BOX (box), ladle_label_new (title, NULL));
  gtk_box_append (GTK_BOX (box), trailer);
  ladle_widget_set_label (row, label);
  g_object_set_data_full (G_OBJECT (row), ITEM_KEY, g_memdup2 (item, sizeof *item), g_free);
  gtk_list_box_append (self->list, row);
  return row;
}

static void
add_remark (LadleExplorer *self, const LadleExplored *parent, const char *text, const char *style)
{
  LadleExplored item = make_child (parent, "", FALSE);
  GtkWidget *box = gtk_list_box_row_get_child (
      GTK_LIST_BOX_ROW (add_row (self, &item, NULL, text, NULL)));

  g_object_set (gtk_widget_get_next_sibling (gtk_widget_get_first_child (box)), "wrap", TRUE,
                "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 8, "css-classes",
                (const char *[]){ style, NULL }, NULL);
}

/* With no entries yet, it says why. */
static const LadleListing *
list_or_remark (LadleExplorer *self, const LadleExplored *parent, LadleCatalogKind kind)
{
  const LadleListing *listing = ladle_editor_list (self->editor, parent->connection, kind,
                                                   parent->schema, parent->table);

  if (listing->entries != NULL)
    return listing;
  if (listing->problem != NULL)
    add_remark (self, parent, listing->problem, "error");
  else
    add_remark (self, parent, _ ("Loading…"), "dim-label");
  return NULL;
}

static void
add_parts (LadleExplorer *self, const LadleExplored *table)
{
  static const struct
  {
    LadleCatalogKind kind;
    const char *icon;
  } groups[] = { { LADLE_CATALOG_COLUMNS, "ladle-column-symbolic" },
                 { LADLE_CATALOG_KEYS, "ladle-key-symbolic" },
                 { LADLE_CATALOG_INDEXES, "ladle-step-sortrows-symbolic" } };

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      const LadleListing *parts = list_or_remark (self, table, groups[i].kind);

      if (parts == NULL)
        return;
      for (guint j = 0; j < parts->entries->len; j++)
        {
          const LadleCatalogEntry *part = parts->entries->pdata[j];
          LadleExplored item = make_child (table, part->name, FALSE);

          add_row (self, &item, groups[i].icon, part->name, part->detail);
        }
    }
}

static gboolean
matches (LadleExplorer *self, const char *name)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);

  return strstr (folded, self->query) != NULL;
}

static void
add_table (LadleExplorer *self, const LadleExplored *parent, LadleCatalogKind kind,
           const char *name)
{
  LadleExplored item = make_child (parent, name, TRUE);
  GtkWidget *row;

  item.table = g_intern_string (name);
  if (kind == LADLE_CATALOG_VIEWS)
    row = add_row (self, &item, "ladle-view-symbolic", name, _ ("View"));
  else
    row = add_row (self, &item, "ladle-step-datagrid-symbolic", name, NULL);
  add_commands (self, row, &item, name);
  if (is_open (self, &item))
    add_parts (self, &item);
}

/* They are asked for only when their row is opened. */
static void
add_routines (LadleExplorer *self, const LadleExplored *schema)
{
  /* No table has this in its path. */
  LadleExplored folder = make_child (schema, "\troutines", TRUE);
  const LadleListing *routines;

  add_row (self, &folder, "folder-symbolic", _ ("Routines"), NULL);
  if (!is_open (self, &folder))
    return;
  routines = list_or_remark (self, &folder, LADLE_CATALOG_PROCEDURES);
  if (routines == NULL)
    return;
  for (guint i = 0; i < MIN (routines->entries->len, MOST_CHILDREN); i++)
    {
      const LadleCatalogEntry *routine = routines->entries->pdata[i];
      LadleExplored item = make_child (&folder, routine->name, FALSE);

      add_row (self, &item, "ladle-step-dbproc-symbolic", routine->name, NULL);
    }
  if (routines->entries->len == 0)
    add_remark (self, &folder, _ ("No routines"), "dim-label");
  else if (routines->entries->len > MOST_CHILDREN)
    add_remark (self, &folder, _ ("The other routines are not shown"), "dim-label");
}

static void
add_tables (LadleExplorer *self, const LadleExplored *parent)
{
  guint n_matches = 0;

  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    {
      const LadleListing *tables = list_or_remark (self, parent, kind);

      if (tables == NULL)
        break;
      for (guint i = 0; i < tables->entries->len; i++)
        {
          const LadleCatalogEntry *table = tables->entries->pdata[i];

          if (!matches (self, table->name))
            continue;
          if (n_matches < MOST_CHILDREN)
            add_table (self, parent, kind, table->name);
          n_matches++;
        }
    }
  if (n_matches > MOST_CHILDREN)
    add_remark (self, parent, _ ("Search to find the other tables"), "dim-label");
}

static gboolean
has_match (LadleExplorer *self, const LadleExplored *schema)
{
  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    {
      const LadleListing *tables = ladle_editor_list (self->editor, schema->connection, kind, NULL,
                                                      NULL);

      for (guint i = 0; i < ladle_listing_count (tables); i++)
        {
          const LadleCatalogEntry *table = tables->entries->pdata[i];

          if (g_strcmp0 (table->detail, schema->schema) == 0 && matches (self, table->name))
            return TRUE;
        }
    }
  return FALSE;
}

/* The one that is named like the connection's database, as in MySQL, or else a usual default. */
static guint
find_likely_schema (LadleExplorer *self, const char *connection, const GPtrArray *schemas)
{
  g_autofree char *database = ladle_variables_expand (
      ladle_editor_get_variables (self->editor),
      ladle_element_get_text (ladle_editor_find_connection (self->editor, connection), "database"));
  const char *names[] = { database, "public", "dbo" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    for (guint j = 0; j < schemas->len; j++)
      if (g_strcmp0 (((LadleCatalogEntry *) schemas->pdata[j])->name, names[i]) == 0)
        return j;
  return 0;
}

/* The likely one first, and the others in their order. */
static GPtrArray *
order_schemas (LadleExplorer *self, const char *connection, const LadleListing *schemas)
{
  GPtrArray *ordered = g_ptr_array_new ();
  guint likely;

  if (schemas == NULL)
    return ordered;
  likely = find_likely_schema (self, connection, schemas->entries);
  for (guint i = 0; i < schemas->entries->len; i++)
    g_ptr_array_insert (ordered, i == likely ? 0 : -1, schemas->entries->pdata[i]);
  return ordered;
}

static void
add_schemas (LadleExplorer *self, const LadleExplored *connection)
{
  const LadleListing *schemas = list_or_remark (self, connection, LADLE_CATALOG_SCHEMAS);
  g_autoptr (GPtrArray) ordered = order_schemas (self, connection->connection, schemas);

  /* Some databases have no schemas. */
  if (schemas != NULL && schemas->entries->len == 0)
    add_tables (self, connection);
  for (guint i = 0; i < ordered->len; i++)
    {
      const char *name = ((LadleCatalogEntry *) ordered->pdata[i])->name;
      LadleExplored item = make_child (connection, name, TRUE);

      item.schema = g_intern_string (name);
      if (*self->query != '\0' && has_match (self, &item))
        g_hash_table_add (self->opened, (gpointer) item.path);
      if (*self->query == '\0' || is_open (self, &item))
        add_row (self, &item, "folder-symbolic", name, NULL);
      if (is_open (self, &item))
        add_tables (self, &item);
      if (is_open (self, &item) && *self->query == '\0')
        add_routines (self, &item);
    }
}

static void
add_connections (LadleExplorer *self)
{
  g_autoptr (GPtrArray) connections = ladle_editor_list_connections (self->editor);

  for (guint i = 0; i < connections->len; i++)
    {
      const char *name = g_intern_string (ladle_element_get_text (connections->pdata[i], "name"));
      LadleExplored item = {
        .connection = name,
        .path = name,
        .can_open = TRUE,
      };

      add_commands (self,
                    add_row (self, &item, "ladle-database-symbolic", name,
                             ladle_editor_is_shared (self->editor, name) ? _ ("Shared") : NULL),
                    &item, name);
      if (is_open (self, &item))
        add_schemas (self, &item);
      else if (*self->query != '\0')
        add_remark (self, &item, _ ("Press Enter to search here too"), "dim-label");
    }
}

static void
refill (LadleExplorer *self)
{
  const LadleExplored *focused = get_item (gtk_widget_get_focus_child (GTK_WIDGET (self->list)));
  const char *path = focused != NULL ? focused->path : NULL;
  GtkListBoxRow *row;

  ladle_widget_remove_children (GTK_WIDGET (self->list));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "explorer.new", self->editor != NULL);
  if (self->editor == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  g_free (self->query);
  self->query = g_utf8_casefold (gtk_editable_get_text (self->entry), -1);
  add_connections (self);
  for (int i = 0; path != NULL && (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL;
       i++)
    if (get_item (row)->path == path)
      gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
on_row_activated (LadleExplorer *self, GtkListBoxRow *row)
{
  if (!g_hash_table_remove (self->opened, get_item (row)->path))
    g_hash_table_add (self->opened, (gpointer) get_item (row)->path);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  refill (self);
}

/* Typing alone connects to no server. */
static void
search_everywhere (LadleExplorer *self)
{
  g_autoptr (GPtrArray) connections = NULL;

  if (self->editor == NULL || *gtk_editable_get_text (self->entry) == '\0')
    return;
  connections = ladle_editor_list_connections (self->editor);
  for (guint i = 0; i < connections->len; i++)
    g_hash_table_add (self->opened, (gpointer) g_intern_string (
                                        ladle_element_get_text (connections->pdata[i], "name")));
  refill (self);
}

/* The first click makes the rows anew, and the second may come before they have their places. */
static void
on_primary_click (LadleExplorer *self, int n_presses, double x, double y, GtkGesture *click)
{
  const LadleExplored *item = get_item (gtk_list_box_get_row_at_y (self->list, (int) y));

  if (!ladle_click_is_double (click))
    self->clicked = item != NULL ? *item : (LadleExplored){ 0 };
  else if (self->clicked.table != NULL && self->clicked.can_open)
    {
      self->chosen = self->clicked;
      gtk_widget_activate_action (GTK_WIDGET (self), "explorer.preview", NULL);
    }
}

static void
on_secondary_click (LadleExplorer *self, int n_presses, double x, double y)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_y (self->list, (int) y);

  if (row != NULL)
    show_menu_at (self, GTK_WIDGET (row));
}

static void
show_focused_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (LADLE_EXPLORER (widget)->list));

  if (row != NULL)
    show_menu_at (LADLE_EXPLORER (widget), row);
}

static void
on_mapped (LadleExplorer *self)
{
  if (self->editor != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    ladle_editor_load_shared_connections (self->editor);
  refill (self);
}

/* Each file has its own, for another's connection of the same name may lead elsewhere. */
static GHashTable *
get_opened (LadleEditor *editor)
{
  if (g_object_get_data (G_OBJECT (editor), OPENED_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (editor), OPENED_KEY, g_hash_table_new (NULL, NULL),
                            (GDestroyNotify) g_hash_table_unref);
  return g_object_get_data (G_OBJECT (editor), OPENED_KEY);
}

void
ladle_explorer_set_editor (LadleExplorer *self, LadleEditor *editor)
{
  g_return_if_fail (LADLE_IS_EXPLORER (self));

  if (editor == self->editor)
    return;
  if (self->editor != NULL)
    g_signal_handlers_disconnect_by_data (self->editor, self);
  g_set_object (&self->editor, editor);
  if (editor != NULL)
    {
      g_hash_table_unref (self->opened);
      self->opened = g_hash_table_ref (get_opened (editor));
      ladle_watch (editor, refill, self, "graph");
      ladle_connect (editor, "catalog-changed", refill, self);
    }
  on_mapped (self);
}

static gboolean
ladle_explorer_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LADLE_EXPLORER (widget)->entry));
}

static void
ladle_explorer_finalize (GObject *object)
{
  LadleExplorer *self = LADLE_EXPLORER (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_clear_object (&self->editor);
  g_hash_table_unref (self->opened);
  g_free (self->query);
  G_OBJECT_CLASS (ladle_explorer_parent_class)->finalize (object);
}

static void
ladle_explorer_class_init (LadleExplorerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_explorer_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ladle_explorer_grab_focus;
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "explorer.menu", "Menu|<Shift>F10",
                                  show_focused_menu);
  ladle_explorer_class_install_actions (GTK_WIDGET_CLASS (klass));
}

static GtkWidget *
make_placeholder (void)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Add a Connection…"),
                                    "action-name", "explorer.new", "halign", GTK_ALIGN_CENTER,
                                    NULL);

  return g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "ladle-database-symbolic", "title",
                       _ ("No Connections"), "child", button, "vexpand", TRUE, "css-classes",
                       (const char *[]){ "compact", NULL }, NULL);
}

static void
ladle_explorer_init (LadleExplorer *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY,
                                            NULL);
  GtkEventController *primary_click = GTK_EVENT_CONTROLLER (ladle_click_new ());

  self->opened = g_hash_table_new (NULL, NULL);
  self->cancellable = g_cancellable_new ();
  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search tables"),
                              "hexpand", TRUE, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                             (const char *[]){ "navigation-sidebar", "explorer", NULL }, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  ladle_widget_set_margin (bar, 6);
  ladle_widget_set_label (self->entry, _ ("Search tables"));
  ladle_widget_set_label (self->list, _ ("Connections and tables"));
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->entry));
  gtk_box_append (GTK_BOX (bar), ladle_action_button_new ("list-add-symbolic", _ ("New Connection"),
                                                          "explorer.new"));
  gtk_box_append (GTK_BOX (self), bar);
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_list_box_set_placeholder (self->list, make_placeholder ());
  gtk_widget_add_controller (GTK_WIDGET (self->list), click);
  ladle_connect (click, "pressed", on_secondary_click, self);
  g_object_set (primary_click, "button", GDK_BUTTON_PRIMARY, "propagation-phase", GTK_PHASE_CAPTURE,
                NULL);
  gtk_widget_add_controller (GTK_WIDGET (self->list), primary_click);
  ladle_connect (primary_click, "pressed", on_primary_click, self);
  ladle_connect (self->entry, "search-changed", refill, self);
  ladle_connect (self->entry, "activate", search_everywhere, self);
  ladle_connect (self->list, "row-activated", on_row_activated, self);
  g_signal_connect (self, "map", G_CALLBACK (on_mapped), NULL);
}
