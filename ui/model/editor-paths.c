#include "ui/model/editor-paths.h"
#include "model/edit.h"
#include "model/project-settings.h"
#include "model/repository.h"
#include "ui/model/editor-project.h"

#define HERE "${Internal.Entry.Current.Directory}"
#define PICKED_KEY "ladle-picked-paths"
/* Outside a project, a file is near if no more than this many ".." lead to it. */
#define MOST_LEVELS_UP 2

static gboolean
holds (GFile *folder, GFile *file)
{
  return g_file_equal (folder, file) || g_file_has_prefix (file, folder);
}

/* Files that have only such a folder in common have nothing to do with one another. */
static gboolean
is_common_ground (GFile *folder)
{
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autoptr (GFile) parent = g_file_get_parent (folder);

  return holds (folder, home) || parent == NULL || !g_file_has_parent (parent, NULL);
}

static gboolean
is_in_project (GFile *folder, GFile *file)
{
  g_autofree char *settings = ladle_project_file_find (g_file_peek_path (folder));
  g_autofree char *path = settings != NULL ? g_path_get_dirname (settings) : NULL;
  g_autoptr (GFile) project = path != NULL ? g_file_new_for_path (path) : NULL;

  return project != NULL && holds (project, file);
}

static char *
spell_from (GFile *document, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) folder = g_file_get_parent (document);
  g_autoptr (GFile) common = g_object_ref (folder);
  g_autoptr (GString) text = g_string_new (HERE);
  g_autofree char *below = NULL;
  guint levels = 0;

  for (; !holds (common, file); levels++)
    {
      g_autoptr (GFile) child = common;

      common = g_file_get_parent (child);
      if (common == NULL)
        return g_strdup (path);
      g_string_append (text, "/..");
    }
  if (levels > 0 && (levels > MOST_LEVELS_UP || is_common_ground (common))
      && !is_in_project (folder, file))
    return g_strdup (path);
  below = g_file_get_relative_path (common, file);
  if (below != NULL)
    g_string_append_printf (text, "/%s", below);
  /* The variable is a URL, in which Kettle escapes only this. */
  g_string_replace (text, "%", "%25", 0);
  return g_string_free (g_steal_pointer (&text), FALSE);
}

/* In a repository, the variable names a directory of that, and no folder. */
static gboolean
can_use_variable (LadleEditor *self, GFile *document)
{
  const LadleRepository *repository = ladle_editor_get_context (self)->repository;
  g_autoptr (GFile) root = NULL;

  if (repository != NULL && repository->folder != NULL)
    root = g_file_new_for_path (repository->folder);
  return g_file_is_native (document) && (root == NULL || !holds (root, document));
}

static char *
spell (LadleEditor *self, GFile *document, const char *path)
{
  if (document != NULL && can_use_variable (self, document))
    return spell_from (document, path);
  return g_strdup (path);
}

/* From each spelling to its path. */
static GHashTable *
get_picked (LadleEditor *self)
{
  if (g_object_get_data (G_OBJECT (self), PICKED_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (self), PICKED_KEY,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                            (GDestroyNotify) g_hash_table_unref);
  return g_object_get_data (G_OBJECT (self), PICKED_KEY);
}

char *
ladle_editor_spell_path (LadleEditor *self, const char *path)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);
  g_return_val_if_fail (g_path_is_absolute (path), NULL);

  char *text = spell (self, ladle_editor_get_file (self), path);

  g_hash_table_insert (get_picked (self), g_strdup (text), g_strdup (path));
  return text;
}

typedef struct
{
  LadleEditor *editor;
  GHashTable *picked; /* as they were spelled before */
  GFile *document;
} Respelling;

static void
respell_option (LadleSettings *owner, const LadleOption *option, gpointer user_data)
{
  const Respelling *respelling = user_data;
  const char *old = ladle_settings_get_raw (owner, option->path);
  const char *path = old != NULL ? g_hash_table_lookup (respelling->picked, old) : NULL;
  g_autofree char *text = NULL;

  if (!(option->flags & LADLE_OPTION_VARIABLES) || path == NULL)
    return;
  text = spell (respelling->editor, respelling->document, path);
  g_hash_table_insert (get_picked (respelling->editor), g_strdup (text), g_strdup (path));
  ladle_settings_set_string (owner, option->path, text);
}

void
ladle_editor_respell_paths (LadleEditor *self, GFile *file)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  g_autoptr (GHashTable) picked = g_object_steal_data (G_OBJECT (self), PICKED_KEY);
  Respelling respelling = { .editor = self, .picked = picked, .document = file };
  g_autoptr (LadleDocument) document = ladle_document_ref (ladle_editor_get_document (self));
  const GPtrArray *nodes = ladle_editor_get_graph (self)->nodes;

  if (picked == NULL)
    return;
  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleNode *node = nodes->pdata[i];
      g_autoptr (LadleSettings) settings = NULL;
      g_autoptr (LadleElement) element = NULL;
      g_autoptr (LadleGraph) graph = NULL;

      if (node->descriptor == NULL)
        continue;
      settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
      ladle_settings_foreach (settings, respell_option, &respelling);
      element = ladle_settings_store (settings, node->element);
      if (element == node->element)
        continue;
      graph = ladle_graph_new (document);
      ladle_document_unref (document);
      document = ladle_edit_replace_step (graph, graph->nodes->pdata[i], element);
    }
  ladle_editor_apply (self, g_steal_pointer (&document));
}
