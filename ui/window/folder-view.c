#include "ui/window/folder-view.h"
#include "repository/repositories.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/file-tree.h"

struct _LadleFolderView
{
  GtkBox parent_instance;

  GtkLabel *title;
  LadleFileTree *tree;
  GtkMenuButton *repositories;
};

G_DEFINE_FINAL_TYPE (LadleFolderView, ladle_folder_view, GTK_TYPE_BOX)

enum
{
  REPOSITORY_CHOSEN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

void
ladle_folder_view_set_folder (LadleFolderView *self, GFile *folder)
{
  g_return_if_fail (LADLE_IS_FOLDER_VIEW (self));
  g_return_if_fail (G_IS_FILE (folder));

  g_autofree char *path = g_file_get_parse_name (folder);
  g_autofree char *name = g_path_get_basename (path);

  gtk_label_set_text (self->title, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), path);
  ladle_file_tree_set_folder (self->tree, folder);
  ladle_choosers_start_in (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), folder);
  g_signal_emit (self, signals[REPOSITORY_CHOSEN], 0, NULL);
}

GFile *
ladle_folder_view_get_folder (LadleFolderView *self)
{
  g_return_val_if_fail (LADLE_IS_FOLDER_VIEW (self), NULL);

  return ladle_file_tree_get_folder (self->tree);
}

static void
open_repository (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LadleFolderView *self = LADLE_FOLDER_VIEW (widget);
  g_autoptr (GFile) folder = NULL;
  g_autofree char *title = NULL;
  const char *name;
  const char *base;

  g_variant_get (parameter, "(&s^&ay)", &name, &base);
  folder = g_file_new_for_path (base);
  title = g_strdup_printf (_ ("Repository %s"), name);
  ladle_folder_view_set_folder (self, folder);
  gtk_label_set_text (self->title, title);
  g_signal_emit (self, signals[REPOSITORY_CHOSEN], 0, base);
}

/* One that cannot be opened is listed with the reason. */
static void
list_in_thread (GTask *task, gpointer source, gpointer environment, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) repositories = ladle_repositories_load (&error);
  GMenu *menu = g_menu_new ();

  if (repositories == NULL)
    g_menu_append (menu, error->message, "folder.none");
  for (guint i = 0; repositories != NULL && i < repositories->len; i++)
    {
      const char *name = ladle_element_get_text (repositories->pdata[i], "name");
      g_autoptr (GError) problem = NULL;
      g_autoptr (LadleRepository)
          repository = name != NULL
                           ? ladle_repository_open (repositories->pdata[i], environment, &problem)
                           : NULL;
      g_autoptr (GString) label = g_string_new (problem != NULL ? problem->message : name);
      g_autoptr (GMenuItem) item = NULL;

      /* One underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, "folder.none");
      if (repository != NULL)
        g_menu_item_set_action_and_target (item, "folder.repository", "(s^ay)", name,
                                           repository->folder);
      g_menu_append_item (menu, item);
    }
  g_task_return_pointer (task, menu, g_object_unref);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GMenuModel) menu = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autoptr (GtkMenuButton) button = user_data;

  gtk_menu_button_set_menu_model (button, menu);
  gtk_widget_set_visible (GTK_WIDGET (button), g_menu_model_get_n_items (menu) > 0);
}

void
ladle_folder_view_offer_repositories (LadleFolderView *self, LadleVariables *environment)
{
  g_return_if_fail (LADLE_IS_FOLDER_VIEW (self));
  g_return_if_fail (environment != NULL);

  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_listed, g_object_ref (self->repositories));

  g_task_set_task_data (task, ladle_variables_ref (environment),
                        (GDestroyNotify) ladle_variables_unref);
  ladle_task_run (task, list_in_thread);
}

void
ladle_folder_view_suggest (LadleFolderView *self, GFile *file)
{
  g_return_if_fail (LADLE_IS_FOLDER_VIEW (self));
  g_return_if_fail (G_IS_FILE (file));

  g_autoptr (GFile) folder = g_file_get_parent (file);

  if (folder != NULL && ladle_folder_view_get_folder (self) == NULL)
    ladle_folder_view_set_folder (self, folder);
}

static void
on_folder_chosen (GFile *folder, gpointer self)
{
  ladle_folder_view_set_folder (self, folder);
}

static void
choose_folder (LadleFolderView *self)
{
  ladle_choose_file (GTK_WIDGET (self), _ ("Open Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                     &(LadleFileHints){ 0 }, on_folder_chosen, self);
}

static gboolean
ladle_folder_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LADLE_FOLDER_VIEW (widget)->tree))
         || gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);
}

static void
ladle_folder_view_class_init (LadleFolderViewClass *klass)
{
  GTK_WIDGET_CLASS (klass)->grab_focus = ladle_folder_view_grab_focus;
  signals[REPOSITORY_CHOSEN] = g_signal_new ("repository-chosen", G_TYPE_FROM_CLASS (klass),
                                             G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                             G_TYPE_STRING);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "folder.repository", "(say)",
                                   open_repository);
}

static void
ladle_folder_view_init (LadleFolderView *self)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "margin-start", 12, "margin-end", 6, "margin-top", 6,
                                 NULL);
  GtkWidget *button = ladle_icon_button_new ("folder-open-symbolic", _ ("Open Folder…"));

  self->title = GTK_LABEL (ladle_label_new (_ ("No folder is open"), "heading"));
  self->tree = g_object_new (LADLE_TYPE_FILE_TREE, NULL);
  gtk_widget_set_hexpand (GTK_WIDGET (self->title), TRUE);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->title));
  self->repositories = GTK_MENU_BUTTON (
      ladle_icon_menu_new ("ladle-database-symbolic", _ ("Open Repository"), NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->repositories), FALSE);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->repositories));
  gtk_box_append (GTK_BOX (bar), ladle_action_button_new ("edit-find-symbolic",
                                                          _ ("Search the Project"), "win.search"));
  gtk_box_append (GTK_BOX (bar), button);
  gtk_box_append (GTK_BOX (self), bar);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->tree));
  ladle_connect (button, "clicked", choose_folder, self);
}
