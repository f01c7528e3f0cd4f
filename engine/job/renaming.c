#include "job/renaming.h"

typedef struct
{
  const GPtrArray *matches;
  const char *old_name;
  const char *new_name;
  guint count;
} Renaming;

static char *
dup_stem (const char *name)
{
  const char *point = strrchr (name, '.');

  return point != NULL ? g_strndup (name, (gsize) (point - name)) : g_strdup (name);
}

/* NULL unless the last part of @path is @old_name. */
static char *
replace_name (const char *path, const char *old_name, const char *new_name)
{
  const char *name = path + strlen (path);

  while (name > path && strchr ("/\\", name[-1]) == NULL)
    name--;
  if (!ladle_names_equal (name, old_name))
    return NULL;
  return g_strdup_printf ("%.*s%s", (int) (name - path), path, new_name);
}

static char *
propose (const LadleText *text, gpointer data)
{
  Renaming *self = data;

  for (guint i = 0; i < self->matches->len; i++)
    {
      LadleMatch *match = self->matches->pdata[i];
      g_autofree char *old_stem = NULL;
      g_autofree char *new_stem = NULL;

      /* A use with a remark is a guess. */
      if (match->number != text->number || match->remark != NULL)
        continue;
      old_stem = dup_stem (self->old_name);
      new_stem = dup_stem (self->new_name);
      g_free (match->replacement);
      match->replacement = replace_name (text->value, self->old_name, self->new_name);
      if (match->replacement == NULL)
        match->replacement = replace_name (text->value, old_stem, new_stem);
      match->is_chosen = match->replacement != NULL;
      self->count += match->is_chosen;
    }
  return NULL;
}

guint
ladle_findings_rename_file (LadleFindings *self, const char *old_name, const char *new_name)
{
  g_return_val_if_fail (self != NULL, 0);

  Renaming renaming = { .old_name = old_name, .new_name = new_name };

  for (guint i = 0; i < self->files->len; i++)
    {
      const LadleFileMatches *file = self->files->pdata[i];
      g_autoptr (LadleGraph) graph = NULL;

      if (file->document == NULL)
        continue;
      graph = ladle_graph_new (file->document);
      renaming.matches = file->matches;
      ladle_document_unref (ladle_graph_map_texts (graph, propose, &renaming));
    }
  return renaming.count;
}
