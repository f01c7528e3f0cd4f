#include "formats/outline.h"

#define MOST_SAMPLES 100

LadleOutline *
ladle_outline_new (const char *path)
{
  LadleOutline *self = g_new0 (LadleOutline, 1);

  self->name = g_strdup (path);
  self->path = g_strdup (path);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_outline_free);
  self->samples = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  self->arena = ladle_arena_new ();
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
  for (guint i = 0; i < self->children->len; i++)
    if (g_str_equal ((child = self->children->pdata[i])->name, name))
      {
        child->count++;
        return child;
      }
  if (get_root (self)->n_nodes++ >= LADLE_OUTLINE_MOST_NODES)
    return NULL;
  child = ladle_outline_new (name);
  g_free (child->path);
  child->path = g_strconcat (self->path, step, NULL);
  child->parent = self;
  g_ptr_array_add (self->children, child);
  return child;
}

void
ladle_outline_add_sample (LadleOutline *self, LadleValue text)
{
  if (self != NULL && self->samples->len < MOST_SAMPLES)
    g_array_append_vals (self->samples,
                         (LadleValue[]){ ladle_value_copy (text, get_root (self)->arena) }, 1);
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
