#include "job/replace.h"

typedef struct
{
  const GPtrArray *matches;
  guint next;
  /* Folded: the names of the steps and of the connections, both old and new. */
  GHashTable *step_names;
  GHashTable *connection_names;
  GError *error;
} Replacing;

char *
ladle_matches_dup_replaced (const GPtrArray *matches, guint *next, const LadleText *text)
{
  g_autoptr (GString) value = NULL;
  gsize done = 0;

  for (; *next < matches->len; ++*next)
    {
      const LadleMatch *match = matches->pdata[*next];

      if (match->number != text->number)
        break;
      if (!match->is_chosen || match->replacement == NULL)
        continue;
      if (value == NULL)
        value = g_string_new (NULL);
      g_string_append_len (value, text->value + done, (gssize) (match->start - done));
      g_string_append (value, match->replacement);
      done = match->end;
    }
  if (value == NULL)
    return NULL;
  g_string_append (value, text->value + done);
  return g_string_free (g_steal_pointer (&value), FALSE);
}

static gboolean
has_chosen (const GPtrArray *matches)
{
  for (guint i = 0; i < matches->len; i++)
    if (((const LadleMatch *) matches->pdata[i])->is_chosen)
      return TRUE;
  return FALSE;
}

static gboolean
is_xml_text (const char *text)
{
  for (const char *c = text; *c != '\0'; c++)
    if ((guchar) *c < ' ' && strchr ("\t\n\r", *c) == NULL)
      return FALSE;
  return g_utf8_validate (text, -1, NULL);
}

static gboolean
claim_name (Replacing *self, const LadleText *text, const char *name, GError **error)
{
  GHashTable *taken = text->part == LADLE_PART_CONNECTION ? self->connection_names
                                                          : self->step_names;

  if (ladle_names_equal (name, text->value))
    return TRUE;
  if (*name != '\0' && g_hash_table_add (taken, g_strdup (name)))
    return TRUE;
  return ladle_fail (error, LADLE_ERROR_SETTINGS,
                     _ ("“%s” cannot be renamed “%s”, since that name is empty or taken"),
                     text->value, name);
}

/* The search has judged a mention of a connection with all its matches replaced. */
static gboolean
is_replaced_whole (const Replacing *self, guint first)
{
  for (guint i = first; i < self->next; i++)
    if (!((const LadleMatch *) self->matches->pdata[i])->is_chosen)
      return FALSE;
  return TRUE;
}

static gboolean
check_value (Replacing *self, const LadleText *text, const char *value, guint first, GError **error)
{
  if (!is_xml_text (value))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("The replacement has a character that a file cannot hold"));
  if (text->is_name)
    return claim_name (self, text, value, error);
  if (ladle_text_has_kind (text, LADLE_OPTION_CONNECTION, "connection")
      && !is_replaced_whole (self, first) && !g_hash_table_contains (self->connection_names, value))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("There is no connection “%s”"), value);
  return TRUE;
}

static char *
replace_text (const LadleText *text, gpointer data)
{
  Replacing *self = data;
  guint first = self->next;
  g_autofree char *value = ladle_matches_dup_replaced (self->matches, &self->next, text);

  if (value == NULL || self->error != NULL || !check_value (self, text, value, first, &self->error))
    return NULL;
  return g_steal_pointer (&value);
}

static LadleDocument *
replace_in_file (const LadleFileMatches *file, GError **error)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (file->document);
  g_autoptr (GHashTable)
      steps = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, g_free, NULL);
  g_autoptr (GHashTable)
      connections = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, g_free, NULL);
  g_autoptr (LadleDocument) replaced = NULL;
  Replacing replacing = {
    .matches = file->matches,
    .step_names = steps,
    .connection_names = connections,
  };

  for (guint i = 0; i < graph->nodes->len; i++)
    g_hash_table_add (steps, g_strdup (((const LadleNode *) graph->nodes->pdata[i])->name));
  for (guint i = 0; i < graph->connections->len; i++)
    {
      const char *name = ladle_element_get_text (graph->connections->pdata[i], "name");

      if (name != NULL)
        g_hash_table_add (connections, g_strdup (name));
    }
  replaced = ladle_graph_map_texts (graph, replace_text, &replacing);
  if (replacing.error == NULL)
    return g_steal_pointer (&replaced);
  if (file->path != NULL)
    g_prefix_error (&replacing.error, "%s: ", file->path);
  g_propagate_error (error, replacing.error);
  return NULL;
}

static void
free_rewrite (gpointer data)
{
  LadleRewrite *self = data;

  g_free (self->path);
  ladle_document_unref (self->before);
  ladle_document_unref (self->after);
  g_free (self);
}

GPtrArray *
ladle_findings_plan_rewrites (const LadleFindings *self, GError **error)
{
  g_return_val_if_fail (self != NULL, NULL);

  g_autoptr (GPtrArray) rewrites = g_ptr_array_new_with_free_func (free_rewrite);

  for (guint i = 0; i < self->files->len; i++)
    {
      const LadleFileMatches *file = self->files->pdata[i];
      g_autoptr (LadleDocument) after = NULL;
      LadleRewrite rewrite = { .owner = file->owner };

      if (file->document == NULL || !has_chosen (file->matches))
        continue;
      if ((after = replace_in_file (file, error)) == NULL)
        return NULL;
      if (ladle_document_get_root (after) == ladle_document_get_root (file->document))
        continue;
      rewrite.path = g_strdup (file->path);
      rewrite.before = ladle_document_ref (file->document);
      rewrite.after = g_steal_pointer (&after);
      g_ptr_array_add (rewrites, g_memdup2 (&rewrite, sizeof rewrite));
    }
  return g_steal_pointer (&rewrites);
}

void
ladle_rewrites_swap (GPtrArray *rewrites)
{
  for (guint i = 0; i < rewrites->len; i++)
    {
      LadleRewrite *rewrite = rewrites->pdata[i];
      LadleDocument *before = rewrite->before;

      rewrite->before = rewrite->after;
      rewrite->after = before;
    }
}

gboolean
ladle_documents_equal (const LadleDocument *a, const LadleDocument *b)
{
  g_autoptr (GBytes) first = ladle_document_serialize (a);
  g_autoptr (GBytes) second = ladle_document_serialize (b);

  return g_bytes_equal (first, second);
}

/* Adds the version on disk to @current, unless that needs no writing. */
static gboolean
check_on_disk (const LadleRewrite *rewrite, GPtrArray *due, GPtrArray *current, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), rewrite->path);
  g_autoptr (LadleDocument) document = ladle_document_load (file, NULL, error);

  if (document == NULL)
    return FALSE;
  if (ladle_documents_equal (document, rewrite->after))
    return TRUE;
  if (!ladle_documents_equal (document, rewrite->before))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” has changed on disk"), rewrite->path);
  g_ptr_array_add (due, (gpointer) rewrite);
  g_ptr_array_add (current, g_steal_pointer (&document));
  return TRUE;
}

static void
put_back (const GPtrArray *originals, guint count, GError **error)
{
  for (guint i = 0; i < count; i++)
    {
      const LadleDocument *original = originals->pdata[i];
      GFile *file = ladle_document_get_file (original);

      if (!ladle_document_save (original, file, NULL, NULL, NULL, NULL))
        g_prefix_error (error, _ ("“%s” was changed, and could not be put back. "),
                        g_file_peek_path (file));
    }
}

gboolean
ladle_rewrites_save (const GPtrArray *rewrites, GError **error)
{
  g_return_val_if_fail (rewrites != NULL, FALSE);

  g_autoptr (GPtrArray) due = g_ptr_array_new ();
  g_autoptr (GPtrArray)
      current = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_document_unref);

  for (guint i = 0; i < rewrites->len; i++)
    if (!check_on_disk (rewrites->pdata[i], due, current, error))
      return FALSE;
  for (guint i = 0; i < due->len; i++)
    {
      const LadleRewrite *rewrite = due->pdata[i];

      if (!ladle_document_save (rewrite->after, ladle_document_get_file (current->pdata[i]),
                                ladle_document_get_etag (current->pdata[i]), NULL, NULL, error))
        {
          put_back (current, i, error);
          return FALSE;
        }
    }
  return TRUE;
}
