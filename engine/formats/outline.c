#include "formats/outline.h"

#define MOST_SAMPLES 3

LadleOutline *
ladle_outline_new (const char *path)
{
  LadleOutline *self = g_new0 (LadleOutline, 1);

  self->name = g_strdup (path);
  self->path = g_strdup (path);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_outline_free);
  self->samples = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  self->arena = ladle_arena_new ();
  self->guess = ladle_field_guess_new ();
  self->children_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->count = 1;
  return self;
}

void
ladle_outline_free (LadleOutline *self)
{
  g_free (self->name);
  g_free (self->path);
  g_ptr_array_unref (self->children);
  g_array_unref (self->samples);
  ladle_field_guess_free (self->guess);
  g_hash_table_unref (self->children_by_name);
  ladle_arena_unref (self->arena);
  g_free (self);
}

static LadleOutline *
get_root (LadleOutline *self)
{
  while (self->parent != NULL)
    self = self->parent;
  return self;
}

LadleOutline *
ladle_outline_enter (LadleOutline *self, const char *name, const char *step)
{
  LadleOutline *child;

  if (self == NULL)
    return NULL;
  if ((child = g_hash_table_lookup (self->children_by_name, name)) != NULL)
    {
      child->count++;
      return child;
    }
  if (get_root (self)->n_nodes == LADLE_OUTLINE_MOST_NODES)
    return NULL;
  get_root (self)->n_nodes++;
  child = ladle_outline_new (name);
  g_free (child->path);
  child->path = g_strconcat (self->path, step, NULL);
  child->parent = self;
  g_ptr_array_add (self->children, child);
  g_hash_table_insert (self->children_by_name, child->name, child);
  return child;
}

void
ladle_outline_add_sample (LadleOutline *self, LadleValue text)
{
  if (self == NULL)
    return;
  ladle_field_guess_add (self->guess, text);
  if (self->samples->len < MOST_SAMPLES)
    g_array_append_vals (self->samples,
                         (LadleValue[]){ ladle_value_copy (text, get_root (self)->arena) }, 1);
}

void
ladle_outline_add_container (LadleOutline *self)
{
  if (self != NULL)
    ladle_field_guess_keep_text (self->guess);
}

static void
collect (const LadleOutline *self, GPtrArray *nodes)
{
  g_ptr_array_add (nodes, (gpointer) self);
  for (guint i = 0; i < self->children->len; i++)
    collect (self->children->pdata[i], nodes);
}

GPtrArray *
ladle_outline_list (const LadleOutline *self)
{
  GPtrArray *nodes = g_ptr_array_new ();

  collect (self, nodes);
  return nodes;
}

const LadleOutline *
ladle_outline_find_record (const LadleOutline *self)
{
  g_autoptr (GPtrArray) nodes = ladle_outline_list (self);

  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleOutline *node = nodes->pdata[i];

      if (node->count > self->count && node->children->len > 0)
        return node;
    }
  return self;
}
