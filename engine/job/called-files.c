#include "job/called-files.h"

#include "job/call.h"
#include "job/checker.h"
#include "storage/location.h"

typedef struct
{
  const LadleProjectFiles *files;
  GPtrArray *paths; /* of all the project's files, once a call needs them */
  GHashTable *called;
  GQueue unread; /* paths that are borrowed from `called` */
  GCancellable *cancellable;
} Tracing;

LadleVariables *
ladle_variables_new_fixed (LadleVariables *environment, LadleDocument *document)
{
  LadleVariables *fixed = ladle_variables_new_for_document (environment, document, NULL);
  g_autoptr (GPtrArray) parameters = ladle_document_list_parameters (document);

  for (guint i = 0; i < parameters->len; i++)
    {
      const char *name = ladle_element_get_text (parameters->pdata[i], "name");

      if (name != NULL)
        ladle_variables_set (fixed, name, NULL);
    }
  return fixed;
}

static const char *
get_extension (const LadleNode *node)
{
  return (node->descriptor->flags & LADLE_STEP_CALLS_JOB) ? ".kjb" : ".ktr";
}

char *
ladle_reference_dup_name (const LadleNode *node, LadleVariables *fixed)
{
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (node->descriptor->options, node->element, fixed);
  LadleReferenceKeys keys = ladle_reference_get_keys (node);
  const char *file = ladle_settings_get_string (settings, "filename");
  const char *name = ladle_settings_get_string (settings, keys.name);
  const char *folder = ladle_settings_get_string (settings, keys.folder);
  gboolean is_by_file = ladle_settings_get_choice (settings, "specification_method")
                        == LADLE_REFERENCE_BY_FILE;
  g_autofree char *path = NULL;

  if (name == NULL || (file != NULL && is_by_file))
    return g_strdup (file);
  path = g_build_path ("/", folder != NULL ? folder : "", name, NULL);
  if (g_str_has_suffix (path, get_extension (node)))
    return g_steal_pointer (&path);
  return g_strconcat (path, get_extension (node), NULL);
}

/* Takes over @text. */
static char *
replace_all (char *text, const char *pattern, const char *replacement)
{
  g_autofree char *owned = text;
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DOTALL, 0, NULL);

  return g_regex_replace_literal (regex, owned, -1, 0, replacement, 0, NULL);
}

char *
ladle_file_name_dup_pattern (const char *name)
{
  char *pattern = g_strdelimit (g_utf8_make_valid (name, -1), "\\", '/');

  /* A drive or share may be mapped to any folder, and no more than its last name need be alike. */
  pattern = replace_all (pattern, "^((file:/*)?[A-Za-z]:|//|file:////).*/", "*/");
  pattern = replace_all (pattern, "\\$\\{[^}]*\\}|%%[^%]*%%", "*");
  pattern = replace_all (pattern, "^[^*]*\\*|^file:", "*");
  pattern = replace_all (pattern, "^(.*/)?\\.\\./", "*/");
  pattern = replace_all (pattern, "/(\\.?/)+", "/");
  return replace_all (pattern, "^(?!\\*)(\\.?/)?", "*/");
}

gboolean
ladle_path_fits_pattern (const char *path, const char *pattern)
{
  g_autofree char *valid = g_utf8_make_valid (path, -1);
  g_autofree char *folded_path = g_utf8_casefold (valid, -1);
  g_autofree char *folded_pattern = g_utf8_casefold (pattern, -1);

  return g_pattern_match_simple (folded_pattern, folded_path);
}

static void
add_called (Tracing *self, const char *path)
{
  char *real = ladle_path_dup_real (path);

  if (g_hash_table_contains (self->called, real))
    {
      g_free (real);
      return;
    }
  g_hash_table_add (self->called, real);
  g_queue_push_tail (&self->unread, real);
}

static void
add_fitting (Tracing *self, const LadleNode *node, const char *name)
{
  g_autofree char *pattern = ladle_file_name_dup_pattern (name);
  g_autofree char *kind = g_strconcat ("*", get_extension (node), NULL);

  if (self->paths == NULL)
    self->paths = ladle_project_files_list (self->files, self->cancellable);
  for (guint i = 0; i < self->paths->len; i++)
    {
      const char *path = self->paths->pdata[i];

      if (ladle_path_fits_pattern (path, pattern) && ladle_path_fits_pattern (path, kind))
        add_called (self, path);
    }
}

static void
read_calls (Tracing *self, LadleDocument *document, LadleVariables *variables)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables) fixed = ladle_variables_new_fixed (self->files->environment, document);

  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LadleNode *node = graph->nodes->pdata[i];
      g_autoptr (GFile) file = NULL;
      g_autofree char *name = NULL;

      if (!ladle_node_calls_file (node))
        continue;
      file = ladle_reference_locate (node, variables, NULL);
      if (file != NULL && !ladle_path_awaits_variable (g_file_peek_path (file)))
        add_called (self, g_file_peek_path (file));
      name = ladle_reference_dup_name (node, fixed);
      if (name != NULL && ladle_path_awaits_variable (name))
        add_fitting (self, node, name);
    }
}

GHashTable *
ladle_project_files_find_called (const LadleProjectFiles *self, LadleDocument *document,
                                 LadleVariables *variables, GCancellable *cancellable)
{
  Tracing tracing = {
    .files = self,
    .called = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .unread = G_QUEUE_INIT,
    .cancellable = cancellable,
  };
  const char *path;

  read_calls (&tracing, document, variables);
  while ((path = g_queue_pop_head (&tracing.unread)) != NULL)
    {
      g_autoptr (LadleDocument) called = ladle_project_files_load (self, path, cancellable, NULL);
      g_autoptr (LadleVariables) inherited = NULL;

      if (called == NULL)
        continue;
      inherited = ladle_variables_new_for_document (variables, called, NULL);
      read_calls (&tracing, called, inherited);
    }
  g_clear_pointer (&tracing.paths, g_ptr_array_unref);
  return tracing.called;
}
