#include "ui/model/shared-editor.h"

#include "model/edit.h"
#include "ui/widgets/widgets.h"

/* The names of the connections that it has asked to share. */
#define SHARING_KEY "ladle-sharing"

static void
share_connections (LadleEditor *editor)
{
  g_autoptr (LadleGraph) graph = ladle_graph_ref (ladle_editor_get_graph (editor));
  GHashTable *sharing = g_object_get_data (G_OBJECT (editor), SHARING_KEY);

  for (guint i = 0; i < graph->connections->len; i++)
    {
      const char *name = ladle_element_get_text (graph->connections->pdata[i], "name");

      if (g_hash_table_add (sharing, g_strdup (name)))
        ladle_editor_set_connection (editor, name, graph->connections->pdata[i], TRUE);
    }
}

/* Its own copy serves until the shared one has been written and read back. */
static void
drop_copies (LadleEditor *editor)
{
  for (guint i = ladle_editor_get_graph (editor)->connections->len; i > 0; i--)
    {
      LadleGraph *graph = ladle_editor_get_graph (editor);
      LadleElement *copy = graph->connections->pdata[i - 1];
      const char *name = ladle_element_get_text (copy, "name");

      if (!ladle_editor_is_shared (editor, name))
        continue;
      g_hash_table_remove (g_object_get_data (G_OBJECT (editor), SHARING_KEY), name);
      ladle_editor_apply (editor, ladle_edit_set_connection (graph, copy, NULL));
    }
}

LadleEditor *
ladle_shared_editor_new (LadleVariables *environment)
{
  g_autoptr (LadleDocument) blank = ladle_document_new (LADLE_DOCUMENT_TRANSFORMATION, NULL);
  LadleEditor *editor = ladle_editor_new (blank, environment);

  g_object_set_data_full (G_OBJECT (editor), SHARING_KEY,
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                          (GDestroyNotify) g_hash_table_unref);
  g_signal_connect (editor, "notify::graph", G_CALLBACK (share_connections), NULL);
  g_signal_connect (editor, "catalog-changed", G_CALLBACK (drop_copies), NULL);
  return editor;
}

gboolean
ladle_editor_is_for_sharing (LadleEditor *editor)
{
  return g_object_get_data (G_OBJECT (editor), SHARING_KEY) != NULL;
}
