#include "document/shared-connections.h"

static char *
find_file (const LadleGraph *graph, LadleVariables *variables)
{
  const LadleElement *root = ladle_document_get_root (graph->document);
  gboolean is_job = ladle_document_get_kind (graph->document) == LADLE_DOCUMENT_JOB;
  g_autofree char *location = ladle_variables_expand (
      variables,
      ladle_element_get_text (root, is_job ? "shared_objects_file" : "info/shared_objects_file"));

  if (location == NULL)
    location = ladle_variables_dup (variables, "KETTLE_SHARED_OBJECTS");
  if (location == NULL || *location == '\0')
    return ladle_kettle_home_build_path ("shared.xml");
  return ladle_location_to_path (location, NULL);
}

static LadleElement *
load_root (const char *path, GError **error)
{
  g_autofree char *xml = NULL;
  LadleElement *root = NULL;

  if (path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return ladle_element_new ("sharedobjects", NULL);
  if (!g_file_get_contents (path, &xml, NULL, error)
      || (root = ladle_element_parse (xml, error)) == NULL)
    g_prefix_error (error, _ ("Cannot load “%s”: "), path);
  return root;
}

static GPtrArray *
list_connections (const LadleElement *root)
{
  g_autoptr (GPtrArray) found = ladle_element_find_all (root, "connection");
  GPtrArray *connections = ladle_element_array_new ();

  for (guint i = 0; i < found->len; i++)
    g_ptr_array_add (connections, ladle_element_ref (found->pdata[i]));
  return connections;
}

GPtrArray *
ladle_shared_connections_load (const LadleGraph *graph, LadleVariables *variables, GError **error)
{
  g_autofree char *path = find_file (graph, variables);
  g_autoptr (LadleElement) root = load_root (path, error);

  return root != NULL ? list_connections (root) : NULL;
}

LadleElement *
ladle_connections_find (const GPtrArray *connections, const char *name)
{
  for (guint i = 0; i < connections->len; i++)
    if (ladle_names_equal (ladle_element_get_text (connections->pdata[i], "name"), name))
      return connections->pdata[i];
  return NULL;
}

gboolean
ladle_shared_connections_store (const LadleGraph *graph, LadleVariables *variables,
                                const char *name, LadleElement *connection, GError **error)
{
  g_autofree char *path = find_file (graph, variables);
  g_autoptr (LadleElement) root = load_root (path, error);
  g_autoptr (GPtrArray) connections = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *body = NULL;
  g_autofree char *xml = NULL;
  guint index;

  if (root == NULL)
    return FALSE;
  if (path == NULL)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED, "%s",
                       _ ("The file of shared objects is not a local file"));
  connections = list_connections (root);
  if (g_ptr_array_find (connections, ladle_connections_find (connections, name), &index))
    g_ptr_array_remove_index (connections, index);
  else
    index = connections->len;
  if (connection != NULL)
    g_ptr_array_insert (connections, (int) index, ladle_element_ref (connection));
  ladle_element_update (&root, ladle_element_with_all (root, "connection", connections));
  body = ladle_element_to_string (root);
  xml = g_strconcat ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", body, NULL);
  folder = g_path_get_dirname (path);
  g_mkdir_with_parents (folder, 0700);
  /* Kettle's passwords are only obscured, so a new file is private. */
  return g_file_set_contents_full (path, xml, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
