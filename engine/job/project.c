#include "job/project.h"

#include "db/option-check.h"
#include "run/files.h"

static void
free_obstacle (LadleObstacle *self)
{
  g_free (self->message);
  g_ptr_array_unref (self->paths);
  g_free (self);
}

static void
add_obstacle (LadleProjectReport *self, GHashTable *known, const char *message, const char *path)
{
  LadleObstacle *obstacle = g_hash_table_lookup (known, message);

  if (obstacle == NULL)
    {
      obstacle = g_memdup2 (
          &(LadleObstacle){ g_strdup (message), g_ptr_array_new_with_free_func (g_free) },
          sizeof *obstacle);
      g_hash_table_insert (known, obstacle->message, obstacle);
      g_ptr_array_add (self->obstacles, obstacle);
    }
  if (obstacle->paths->len == 0
      || !g_str_equal (obstacle->paths->pdata[obstacle->paths->len - 1], path))
    g_ptr_array_add (obstacle->paths, g_strdup (path));
}

static gboolean
check_file (LadleProjectReport *self, GHashTable *known, const char *path,
            LadleVariables *environment, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (LadleDocument) document = ladle_document_load (file, cancellable, &error);
  g_autoptr (LadleGraph) graph = document != NULL ? ladle_graph_new (document) : NULL;
  g_autoptr (LadleVariables)
      variables = document != NULL ? ladle_variables_new_for_document (environment, document, NULL)
                                   : NULL;
  g_autoptr (GPtrArray)
      problems = document != NULL ? ladle_graph_check_with (
                     graph, variables, ladle_connection_check_options, cancellable)
                                  : NULL;
  gboolean is_ready = document != NULL;

  if (document == NULL)
    add_obstacle (self, known, error->message, path);
  for (guint i = 0; problems != NULL && i < problems->len; i++)
    {
      const LadleProblem *problem = problems->pdata[i];

      if (problem->severity != LADLE_PROBLEM_WARNING)
        add_obstacle (self, known, g_strdelimit (problem->message, "\r\n", ' '), path);
      is_ready &= problem->severity == LADLE_PROBLEM_WARNING;
    }
  return is_ready;
}

static int
compare_obstacles (gconstpointer a, gconstpointer b)
{
  return (int) (*(LadleObstacle **) b)->paths->len - (int) (*(LadleObstacle **) a)->paths->len;
}

LadleProjectReport *
ladle_project_check (const char *folder, LadleVariables *environment, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GPtrArray)
      paths = ladle_file_find (folder, "(?i).*\\.(ktr|kjb)", LADLE_FIND_DEEP, cancellable, error);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (LadleProjectReport) self = NULL;

  if (paths == NULL)
    return NULL;
  self = g_memdup2 (
      &(LadleProjectReport){ g_strdup (folder), paths->len, 0,
                             g_ptr_array_new_with_free_func ((GDestroyNotify) free_obstacle) },
      sizeof *self);
  for (guint i = 0; i < paths->len; i++)
    {
      self->n_ready += check_file (self, known, paths->pdata[i], environment, cancellable);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
    }
  g_ptr_array_sort (self->obstacles, compare_obstacles);
  return g_steal_pointer (&self);
}

void
ladle_project_report_free (LadleProjectReport *self)
{
  g_free (self->folder);
  g_ptr_array_unref (self->obstacles);
  g_free (self);
}

char *
ladle_project_report_summarise (const LadleProjectReport *self)
{
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u of %u file is ready",
                                       "%u of %u files are ready", self->n_files),
                          self->n_ready, self->n_files);
}
