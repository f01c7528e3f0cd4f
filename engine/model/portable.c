#include "model/portable.h"

#include "base/password.h"
#include "model/edit-private.h"
#include "model/strict.h"

const char *
ladle_document_get_extension (const LadleDocument *self)
{
  return ladle_document_get_kind (self) == LADLE_DOCUMENT_JOB ? ".kjb" : ".ktr";
}

GFile *
ladle_document_complete_file (const LadleDocument *self, GFile *file)
{
  const char *extension = ladle_document_get_extension (self);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  g_autofree char *completed = g_strconcat (name, extension, NULL);

  if (folder == NULL || g_str_has_suffix (lower, extension))
    return g_object_ref (file);
  return g_file_get_child (folder, completed);
}

char *
ladle_file_dup_document_name (GFile *file)
{
  g_autofree char *base = g_file_get_basename (file);
  char *name = g_filename_display_name (base);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return name;
}

gboolean
ladle_document_has_default_name (const LadleDocument *self)
{
  gboolean is_job = ladle_document_get_kind (self) == LADLE_DOCUMENT_JOB;
  const char *placeholder = is_job ? N_ ("Job") : N_ ("Transformation");
  const char *name = ladle_document_get_name (self);
  GFile *file = ladle_document_get_file (self);
  g_autofree char *from_file = file != NULL ? ladle_file_dup_document_name (file) : NULL;

  return name == NULL || g_str_equal (name, placeholder) || g_str_equal (name, _ (placeholder))
         || g_strcmp0 (name, from_file) == 0;
}

LadleDocument *
ladle_document_with_name (LadleDocument *self, const char *name)
{
  const char *path = ladle_document_get_kind (self) == LADLE_DOCUMENT_JOB ? "name" : "info/name";
  g_autoptr (LadleElement)
      root = ladle_element_with_text (ladle_document_get_root (self), path, name);

  return ladle_document_with_root (self, root);
}

static const LadleOption *
get_file_options (const LadleGraph *graph)
{
  return ladle_graph_is_job (graph) ? ladle_job_options : ladle_transformation_options;
}

static gboolean
names_connection (const LadleElement *element, const LadleOption *options, const char *name)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      g_autoptr (GPtrArray) rows = NULL;

      if (option->kind == LADLE_OPTION_CONNECTION
          && ladle_names_equal (ladle_element_get_text (element, option->path), name))
        return TRUE;
      if (option->kind != LADLE_OPTION_TABLE
          || !ladle_options_have_kind (option->columns, LADLE_OPTION_CONNECTION))
        continue;
      rows = ladle_element_find_all (element, option->path);
      for (guint i = 0; i < rows->len; i++)
        if (names_connection (rows->pdata[i], option->columns, name))
          return TRUE;
    }
  return FALSE;
}

gboolean
ladle_graph_uses_connection (const LadleGraph *self, const char *name)
{
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const LadleNode *node = self->nodes->pdata[i];

      /* Nearly every step that Ladle lacks has it in this tag. */
      if (ladle_names_equal (ladle_element_get_text (node->element, "connection"), name))
        return TRUE;
      if (node->descriptor != NULL
          && names_connection (node->element, node->descriptor->options, name))
        return TRUE;
    }
  return names_connection (ladle_document_get_root (self->document), get_file_options (self), name);
}

/* It forgets how it was written, and so takes the indent and line ends of the file that it joins.
 */
static LadleElement *
copy_afresh (const LadleElement *element)
{
  guint n_children = ladle_element_get_n_children (element);
  const char *text = n_children == 0 ? ladle_element_get_text (element, ".") : NULL;
  LadleElement *copy = ladle_element_new (ladle_element_get_name (element), text);

  for (guint i = 0; i < n_children; i++)
    ladle_element_append (&copy, copy_afresh (ladle_element_get_child (element, i)));
  return copy;
}

static gboolean
say_the_same (const LadleElement *a, const LadleElement *b)
{
  guint n_children = ladle_element_get_n_children (a);

  if (n_children != ladle_element_get_n_children (b)
      || !ladle_names_equal (ladle_element_get_name (a), ladle_element_get_name (b)))
    return FALSE;
  if (n_children == 0)
    return g_strcmp0 (ladle_element_get_text (a, "."), ladle_element_get_text (b, ".")) == 0;
  for (guint i = 0; i < n_children; i++)
    if (!say_the_same (ladle_element_get_child (a, i), ladle_element_get_child (b, i)))
      return FALSE;
  return TRUE;
}

static gboolean
is_variable (const char *password)
{
  return password != NULL && (strstr (password, "${") != NULL || strstr (password, "%%") != NULL);
}

/* NULL if it has none, or only a variable. */
static char *
dup_secret (const LadleElement *connection)
{
  g_autofree char *password = ladle_password_decode (
      ladle_element_get_text (connection, "password"));

  if (password == NULL || *password == '\0' || is_variable (password))
    return NULL;
  return g_steal_pointer (&password);
}

/* A new reference, to @own if that is up to date. @own may be NULL. */
static LadleElement *
make_copy (LadleElement *own, const LadleElement *shared)
{
  g_autoptr (LadleElement) copy = copy_afresh (shared);
  g_autofree char *secret = dup_secret (shared);
  const char *own_password = ladle_element_get_text (own, "password");

  if (secret != NULL && is_variable (own_password))
    ladle_element_set_text (&copy, "password", own_password);
  else if (secret != NULL && g_str_equal (secret, ladle_element_get_text (shared, "password")))
    {
      g_autofree char *obscured = ladle_password_encode (secret);

      ladle_element_set_text (&copy, "password", obscured);
    }
  if (own != NULL && say_the_same (own, copy))
    return ladle_element_ref (own);
  return g_steal_pointer (&copy);
}

LadleDocument *
ladle_edit_copy_shared_connection (const LadleGraph *graph, LadleElement *shared)
{
  LadleElement *own = ladle_graph_find_connection (graph, ladle_element_get_text (shared, "name"));
  g_autoptr (LadleElement) copy = make_copy (own, shared);

  return ladle_edit_set_connection (graph, own, copy);
}

static LadleElement *
mend_node (LadleElement *element, gpointer graph)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find (
      ladle_document_get_kind (((LadleGraph *) graph)->document),
      ladle_element_get_text (element, "type"));

  if (descriptor == NULL)
    return ladle_element_ref (element);
  return ladle_element_mend_flaws (element, descriptor->options);
}

static gboolean
discloses (const LadleElement *copy, const LadleElement *own)
{
  g_autofree char *secret = dup_secret (copy);
  g_autofree char *known = dup_secret (own);

  return secret != NULL && g_strcmp0 (secret, known) != 0;
}

LadleDocument *
ladle_edit_make_portable (LadleGraph *graph, const GPtrArray *shared, GPtrArray *disclosed)
{
  LadleElement *root = ladle_element_mend_flaws (ladle_document_get_root (graph->document),
                                                 get_file_options (graph));

  ladle_edit_map (&root, STEPS_PATH (root), mend_node, graph);
  for (guint i = 0; i < shared->len; i++)
    {
      const char *name = ladle_element_get_text (shared->pdata[i], "name");
      LadleElement *own = ladle_graph_find_connection (graph, name);
      g_autoptr (LadleElement) copy = NULL;

      if (!ladle_graph_uses_connection (graph, name))
        continue;
      copy = make_copy (own, shared->pdata[i]);
      ladle_edit_swap (&root, "connection", own, copy);
      if (disclosed != NULL && discloses (copy, own))
        g_ptr_array_add (disclosed, (gpointer) name);
    }
  return ladle_edit_end (graph, root);
}
