#include "job/project-files.h"

#include "storage/finder.h"

gboolean
ladle_is_document_name (const char *name)
{
  const char *dot = strrchr (name, '.');

  if (dot == NULL || *name == '.')
    return FALSE;
  return g_ascii_strcasecmp (dot, ".ktr") == 0 || g_ascii_strcasecmp (dot, ".kjb") == 0;
}

char *
ladle_path_dup_real (const char *path)
{
  char *real = realpath (path, NULL);

  return real != NULL ? real : g_canonicalize_filename (path, NULL);
}

static void
free_open_file (gpointer data)
{
  LadleOpenFile *self = data;

  ladle_document_unref (self->document);
  g_free (self->path);
  g_free (self);
}

LadleProjectFiles *
ladle_project_files_new (const char *folder, LadleVariables *environment)
{
  LadleProjectFiles *self = g_new (LadleProjectFiles, 1);

  *self = (LadleProjectFiles){
    .folder = folder != NULL ? ladle_path_dup_real (folder) : NULL,
    .environment = ladle_variables_copy (environment),
    .open = g_ptr_array_new_with_free_func (free_open_file),
  };
  return self;
}

void
ladle_project_files_free (LadleProjectFiles *self)
{
  g_free (self->folder);
  ladle_variables_unref (self->environment);
  g_ptr_array_unref (self->open);
  g_free (self);
}

void
ladle_project_files_add_open (LadleProjectFiles *self, LadleDocument *document, gconstpointer owner)
{
  GFile *file = ladle_document_get_file (document);
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;
  LadleOpenFile open = {
    .document = ladle_document_ref (document),
    .path = path != NULL ? ladle_path_dup_real (path) : NULL,
    .owner = owner,
  };

  g_ptr_array_add (self->open, g_memdup2 (&open, sizeof open));
}

static gboolean
gather_path (const LadleLocation *location, gpointer paths)
{
  const char *name = ladle_location_get_base_name (location);

  if (ladle_is_document_name (name) && ladle_location_query_kind (location) == LADLE_KIND_FILE)
    {
      g_hash_table_add (paths, ladle_path_dup_real (ladle_location_get_name (location)));
      return FALSE;
    }
  return *name != '.' && ladle_location_query_own_kind (location) == LADLE_KIND_FOLDER;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
ladle_project_files_list (const LadleProjectFiles *self, GCancellable *cancellable)
{
  g_autoptr (GHashTable) found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  GHashTableIter iter;
  gpointer path;

  if (self->folder != NULL)
    {
      g_autoptr (LadleLocation) top = ladle_location_new_local (self->folder);
      LadleWalk walk = {
        .visit = gather_path,
        .data = found,
        .skips_unreadable = TRUE,
        .cancellable = cancellable,
      };

      ladle_location_walk (top, &walk, NULL);
    }
  for (guint i = 0; i < self->open->len; i++)
    {
      const LadleOpenFile *open = self->open->pdata[i];

      if (open->path != NULL)
        g_hash_table_add (found, g_strdup (open->path));
    }
  g_hash_table_iter_init (&iter, found);
  while (g_hash_table_iter_next (&iter, &path, NULL))
    g_ptr_array_add (paths, g_strdup (path));
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

const LadleOpenFile *
ladle_project_files_find_open (const LadleProjectFiles *self, const char *path)
{
  for (guint i = 0; i < self->open->len; i++)
    {
      const LadleOpenFile *open = self->open->pdata[i];

      if (g_strcmp0 (open->path, path) == 0)
        return open;
    }
  return NULL;
}

LadleDocument *
ladle_project_files_load (const LadleProjectFiles *self, const char *path,
                          GCancellable *cancellable, GError **error)
{
  const LadleOpenFile *open = ladle_project_files_find_open (self, path);
  g_autoptr (GFile) file = NULL;

  if (open != NULL)
    return ladle_document_ref (open->document);
  file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  return ladle_document_load (file, cancellable, error);
}
