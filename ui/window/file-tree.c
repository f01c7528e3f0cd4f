#include "ui/window/file-tree.h"

#include "ui/canvas/canvas-files.h"
#include "ui/window/folder-listing.h"

struct _LadleFileTree
{
  AdwBin parent_instance;

  GFile *folder;
  GtkListView *list;
  GtkSingleSelection *selection;
  /* What has moved, under its new name, until its new row has come. */
  GHashTable *to_expand; /* of GFile */
  GFile *to_select;
  guint restoring;
};

G_DEFINE_FINAL_TYPE (LadleFileTree, ladle_file_tree, ADW_TYPE_BIN)

/* The row holds it. */
static GFileInfo *
get_info (GtkTreeListRow *row)
{
  g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (row);

  return info;
}

static GtkTreeListRow *
dup_row (LadleFileTree *self, guint position)
{
  return g_list_model_get_item (G_LIST_MODEL (self->selection), position);
}

static guint
count_rows (LadleFileTree *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->selection));
}

/* Where @file is after the move, or NULL if that leaves it alone. */
static GFile *
follow_move (GFile *file, GFile *from, GFile *to)
{
  g_autofree char *inside = g_file_get_relative_path (from, file);

  if (inside != NULL)
    return g_file_resolve_relative_path (to, inside);
  return g_file_equal (file, from) ? g_object_ref (to) : NULL;
}

static void
on_moved (LadleFileTree *self, GFile *from, GFile *to)
{
  for (guint i = 0; i < count_rows (self); i++)
    {
      g_autoptr (GtkTreeListRow) row = dup_row (self, i);
      g_autoptr (GFile) moved = follow_move (ladle_listed_get_file (get_info (row)), from, to);

      if (moved != NULL && gtk_tree_list_row_get_expanded (row))
        g_hash_table_add (self->to_expand, g_object_ref (moved));
      if (moved != NULL && i == gtk_single_selection_get_selected (self->selection))
        g_set_object (&self->to_select, moved);
    }
}

static gboolean
restore_moved (gpointer data)
{
  LadleFileTree *self = data;

  self->restoring = 0;
  for (guint i = 0; i < count_rows (self); i++)
    {
      g_autoptr (GtkTreeListRow) row = dup_row (self, i);
      GFile *file = ladle_listed_get_file (get_info (row));

      if (g_hash_table_remove (self->to_expand, file))
        gtk_tree_list_row_set_expanded (row, TRUE);
      if (self->to_select != NULL && g_file_equal (file, self->to_select))
        {
          g_clear_object (&self->to_select);
          gtk_single_selection_set_selected (self->selection, i);
        }
    }
  return G_SOURCE_REMOVE;
}

/* The tree may not be changed while it tells of a change. */
static void
on_rows_changed (LadleFileTree *self)
{
  if (self->restoring == 0 && (self->to_select != NULL || g_hash_table_size (self->to_expand) > 0))
    self->restoring = g_idle_add (restore_moved, self);
}

static GListModel *
list_folder (LadleFileTree *self, GFile *folder)
{
  LadleFolderListing *listing = ladle_folder_listing_new (folder);

  ladle_connect (listing, "moved", on_moved, self);
  return G_LIST_MODEL (listing);
}

static GListModel *
list_children (gpointer info, gpointer self)
{
  return ladle_listed_is_folder (info) ? list_folder (self, ladle_listed_get_file (info)) : NULL;
}

/* NULL for a folder. */
static GFile *
get_selected_file (LadleFileTree *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->selection);

  if (row == NULL || ladle_listed_is_folder (get_info (row)))
    return NULL;
  return ladle_listed_get_file (get_info (row));
}

static void
activate_with_file (LadleFileTree *self, const char *action, GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);

  gtk_widget_activate_action (GTK_WIDGET (self), action, "s", uri);
}

static void
on_activated (LadleFileTree *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = dup_row (self, position);

  if (ladle_listed_is_folder (get_info (row)))
    gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
  else
    activate_with_file (self, "win.open-uri", ladle_listed_get_file (get_info (row)));
}

static const struct
{
  const char *name;
  const char *label;
  const char *trigger;
  const char *window_action;
} commands[] = {
  { "files.open", N_ ("_Open"), NULL, "win.open-uri" },
  { "files.add", N_ ("_Add to the Job"), "Insert", "win.add-file" },
  { "files.where-used", N_ ("_Where Used"), NULL, "win.find-file" },
  { "files.rename", N_ ("_Rename…"), "F2", "win.rename-file" },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleFileTree *self = LADLE_FILE_TREE (widget);
  GFile *file = get_selected_file (self);

  for (guint i = 0; file != NULL && i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      activate_with_file (self, commands[i].window_action, file);
}

/* The point is in @widget. */
static void
show_menu (LadleFileTree *self, GtkWidget *widget, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (get_selected_file (self) == NULL)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_menu_append (menu, _ (commands[i].label), commands[i].name);
  gtk_widget_translate_coordinates (widget, GTK_WIDGET (self), x, y, &x, &y);
  ladle_popover_present (gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)), GTK_WIDGET (self),
                         x, y);
}

static void
show_focused_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleFileTree *self = LADLE_FILE_TREE (widget);
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (self->list));

  if (row != NULL)
    show_menu (self, row, gtk_widget_get_width (row) / 2.0, gtk_widget_get_height (row));
}

static GtkTreeListRow *
get_controlled_row (gpointer controller)
{
  return gtk_tree_expander_get_list_row (
      GTK_TREE_EXPANDER (gtk_event_controller_get_widget (controller)));
}

/* The list's own single click would also select whatever the pointer passes over. */
static void
on_released (LadleFileTree *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  GtkTreeListRow *row = get_controlled_row (click);
  guint button = gtk_gesture_single_get_current_button (click);

  if (row == NULL || n_presses > 1)
    return;
  gtk_single_selection_set_selected (self->selection, gtk_tree_list_row_get_position (row));
  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (click)));
  if (button == GDK_BUTTON_PRIMARY)
    on_activated (self, gtk_tree_list_row_get_position (row));
  else if (button == GDK_BUTTON_SECONDARY)
    show_menu (self, gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (click)), x, y);
}

static GdkContentProvider *
on_drag_prepare (GtkDragSource *source)
{
  GtkTreeListRow *row = get_controlled_row (source);
  g_autoptr (GdkPaintable) picture = NULL;

  if (row == NULL || ladle_listed_is_folder (get_info (row)))
    return NULL;
  picture = gtk_widget_paintable_new (
      gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (source)));
  gtk_drag_source_set_icon (source, picture, 8, 8);
  return gdk_content_provider_new_typed (LADLE_TYPE_DRAGGED_FILE,
                                         ladle_listed_get_file (get_info (row)));
}

static void
set_up_row (LadleFileTree *self, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *expander = g_object_new (GTK_TYPE_TREE_EXPANDER, "child", box, NULL);
  gpointer click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  gpointer source = gtk_drag_source_new ();

  gtk_box_append (GTK_BOX (box), gtk_image_new ());
  gtk_box_append (GTK_BOX (box), ladle_label_new (NULL, NULL));
  ladle_connect (click, "released", on_released, self);
  g_signal_connect (source, "prepare", G_CALLBACK (on_drag_prepare), NULL);
  gtk_widget_add_controller (expander, click);
  gtk_widget_add_controller (expander, source);
  gtk_list_item_set_child (item, expander);
}

static const char *
get_icon_name (GFileInfo *info)
{
  const char *extension = strrchr (g_file_info_get_name (info), '.');

  if (ladle_listed_is_folder (info))
    return "folder-symbolic";
  if (extension != NULL && g_ascii_strcasecmp (extension, ".kjb") == 0)
    return "ladle-entry-job-symbolic";
  return "ladle-entry-trans-symbolic";
}

static void
bind_row (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkTreeListRow *row = gtk_list_item_get_item (item);
  GtkTreeExpander *expander = GTK_TREE_EXPANDER (gtk_list_item_get_child (item));
  GtkWidget *box = gtk_tree_expander_get_child (expander);
  GFileInfo *info = get_info (row);

  gtk_tree_expander_set_list_row (expander, row);
  gtk_image_set_from_icon_name (GTK_IMAGE (gtk_widget_get_first_child (box)), get_icon_name (info));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)),
                      g_file_info_get_display_name (info));
}

void
ladle_file_tree_set_folder (LadleFileTree *self, GFile *folder)
{
  g_return_if_fail (LADLE_IS_FILE_TREE (self));
  g_return_if_fail (G_IS_FILE (folder));

  g_autoptr (GtkTreeListModel) tree = gtk_tree_list_model_new (list_folder (self, folder), FALSE,
                                                               FALSE, list_children, self, NULL);

  g_set_object (&self->folder, folder);
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (tree));
}

GFile *
ladle_file_tree_get_folder (LadleFileTree *self)
{
  g_return_val_if_fail (LADLE_IS_FILE_TREE (self), NULL);

  return self->folder;
}

static gboolean
ladle_file_tree_grab_focus (GtkWidget *widget)
{
  LadleFileTree *self = LADLE_FILE_TREE (widget);

  if (count_rows (self) == 0)
    return FALSE;
  if (gtk_single_selection_get_selected_item (self->selection) == NULL)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.select-item", "(ubb)", 0, FALSE,
                                FALSE);
  return gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

static void
ladle_file_tree_finalize (GObject *object)
{
  LadleFileTree *self = LADLE_FILE_TREE (object);

  g_clear_handle_id (&self->restoring, g_source_remove);
  g_hash_table_unref (self->to_expand);
  g_clear_object (&self->to_select);
  g_clear_object (&self->folder);
  g_object_unref (self->selection);
  G_OBJECT_CLASS (ladle_file_tree_parent_class)->finalize (object);
}

static void
ladle_file_tree_class_init (LadleFileTreeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_file_tree_finalize;
  widget_class->grab_focus = ladle_file_tree_grab_focus;
  ladle_widget_class_add_command (widget_class, "files.menu", "Menu|<Shift>F10", show_focused_menu);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    ladle_widget_class_add_command (widget_class, commands[i].name, commands[i].trigger,
                                    run_command);
}

static void
ladle_file_tree_init (LadleFileTree *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  ladle_connect (factory, "setup", set_up_row, self);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_row), NULL);
  self->to_expand = g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref,
                                           NULL);
  self->selection = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, NULL);
  self->list = GTK_LIST_VIEW (
      gtk_list_view_new (GTK_SELECTION_MODEL (g_object_ref (self->selection)), factory));
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  ladle_widget_set_label (self->list, _ ("Files of the folder"));
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  ladle_connect (self->list, "activate", on_activated, self);
  ladle_connect (self->selection, "items-changed", on_rows_changed, self);
}
