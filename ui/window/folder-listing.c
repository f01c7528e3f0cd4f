/* GtkDirectoryList misses a file that is renamed into place, which is how files are saved. */

#include "ui/window/folder-listing.h"

#include "job/project-files.h"
#include "ui/model/language.h"
#include "ui/widgets/task.h"
#include "ui/widgets/widgets.h"

#define FILE_ATTRIBUTE "standard::file"
#define SETTLING_MILLISECONDS 100

struct _LadleFolderListing
{
  GObject parent_instance;

  GFile *folder;
  GListStore *items;
  GFileMonitor *monitor;
  GCancellable *cancellable;
  guint timer;
  gboolean is_reading;
  gboolean is_stale; /* the folder has changed since that began */
};

static void ladle_folder_listing_model_init (GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LadleFolderListing, ladle_folder_listing, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL,
                                                      ladle_folder_listing_model_init))

static guint moved_signal;

GFile *
ladle_listed_get_file (GFileInfo *info)
{
  return G_FILE (g_file_info_get_attribute_object (info, FILE_ATTRIBUTE));
}

gboolean
ladle_listed_is_folder (GFileInfo *info)
{
  return g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY;
}

static int
compare_items (GFileInfo *a, GFileInfo *b)
{
  int order = ladle_listed_is_folder (b) - ladle_listed_is_folder (a);

  if (order == 0)
    order = ladle_language_collate (g_file_info_get_display_name (a),
                                    g_file_info_get_display_name (b));
  return order != 0 ? order : strcmp (g_file_info_get_name (a), g_file_info_get_name (b));
}

static int
compare_in_array (gconstpointer a, gconstpointer b)
{
  return compare_items (*(GFileInfo **) a, *(GFileInfo **) b);
}

static gboolean
is_shown (GFileInfo *info)
{
  const char *name = g_file_info_get_name (info);

  return ladle_listed_is_folder (info) ? *name != '.' : ladle_is_document_name (name);
}

static void
read_in_thread (GTask *task, gpointer folder, gpointer data, GCancellable *cancellable)
{
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, "standard::name,standard::display-name,standard::type", G_FILE_QUERY_INFO_NONE,
      cancellable, NULL);
  GPtrArray *found = g_ptr_array_new_with_free_func (g_object_unref);
  GFileInfo *info = NULL;
  GFile *file;

  while (children != NULL && g_file_enumerator_iterate (children, &info, &file, cancellable, NULL)
         && info != NULL)
    if (is_shown (info))
      {
        g_file_info_set_attribute_object (info, FILE_ATTRIBUTE, G_OBJECT (file));
        g_ptr_array_add (found, g_object_ref (info));
      }
  g_ptr_array_sort (found, compare_in_array);
  g_task_return_pointer (task, found, (GDestroyNotify) g_ptr_array_unref);
}

/* Both lists are sorted. */
static void
merge (LadleFolderListing *self, GPtrArray *found)
{
  guint position = 0;

  for (;;)
    {
      g_autoptr (GFileInfo) old = g_list_model_get_item (G_LIST_MODEL (self->items), position);
      int order = -1;

      if (old == NULL)
        break;
      if (position < found->len)
        order = compare_items (old, found->pdata[position]);
      if (order < 0)
        g_list_store_remove (self->items, position);
      else if (order > 0)
        g_list_store_insert (self->items, position, found->pdata[position]);
      position += order >= 0;
    }
  if (position < found->len)
    g_list_store_splice (self->items, position, 0, found->pdata + position, found->len - position);
}

static void schedule_reading (LadleFolderListing *self);

static void
on_read (GObject *folder, GAsyncResult *result, gpointer data)
{
  g_autoptr (GPtrArray) found = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autoptr (LadleFolderListing) self = NULL;

  /* Then it was cancelled, and the listing is gone. */
  if (found == NULL)
    return;
  self = g_object_ref (data);
  self->is_reading = FALSE;
  merge (self, found);
  if (self->is_stale)
    schedule_reading (self);
}

static void
on_changed (LadleFolderListing *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGED || event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    return;
  if (other != NULL
      && (event == G_FILE_MONITOR_EVENT_RENAMED || event == G_FILE_MONITOR_EVENT_MOVED_OUT))
    g_signal_emit (self, moved_signal, 0, file, other);
  schedule_reading (self);
}

static gboolean
start_reading (gpointer data)
{
  LadleFolderListing *self = data;
  g_autoptr (GTask) task = g_task_new (self->folder, self->cancellable, on_read, self);

  if (self->monitor == NULL)
    {
      self->monitor = g_file_monitor_directory (self->folder, G_FILE_MONITOR_WATCH_MOVES, NULL,
                                                NULL);
      if (self->monitor != NULL)
        ladle_connect (self->monitor, "changed", on_changed, self);
    }
  self->timer = 0;
  self->is_reading = TRUE;
  self->is_stale = FALSE;
  ladle_task_run (task, read_in_thread);
  return G_SOURCE_REMOVE;
}

static void
schedule_reading (LadleFolderListing *self)
{
  self->is_stale = TRUE;
  if (self->timer == 0 && !self->is_reading)
    self->timer = g_timeout_add (SETTLING_MILLISECONDS, start_reading, self);
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_FILE_INFO;
}

static guint
get_n_items (GListModel *model)
{
  return g_list_model_get_n_items (G_LIST_MODEL (LADLE_FOLDER_LISTING (model)->items));
}

static gpointer
get_item (GListModel *model, guint position)
{
  return g_list_model_get_item (G_LIST_MODEL (LADLE_FOLDER_LISTING (model)->items), position);
}

static void
ladle_folder_listing_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

static void
ladle_folder_listing_finalize (GObject *object)
{
  LadleFolderListing *self = LADLE_FOLDER_LISTING (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_clear_object (&self->monitor);
  g_object_unref (self->items);
  g_object_unref (self->folder);
  G_OBJECT_CLASS (ladle_folder_listing_parent_class)->finalize (object);
}

static void
ladle_folder_listing_class_init (LadleFolderListingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_folder_listing_finalize;
  moved_signal = g_signal_new ("moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_FILE);
}

static void
ladle_folder_listing_init (LadleFolderListing *self)
{
  self->cancellable = g_cancellable_new ();
  self->items = g_list_store_new (G_TYPE_FILE_INFO);
  ladle_connect (self->items, "items-changed", g_list_model_items_changed, self);
}

LadleFolderListing *
ladle_folder_listing_new (GFile *folder)
{
  g_return_val_if_fail (G_IS_FILE (folder), NULL);

  LadleFolderListing *self = g_object_new (LADLE_TYPE_FOLDER_LISTING, NULL);

  self->folder = g_object_ref (folder);
  /* Not at once, for a tree makes a listing just to learn whether a row can be expanded. */
  self->timer = g_idle_add (start_reading, self);
  return self;
}
