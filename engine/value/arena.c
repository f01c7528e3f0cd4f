#include "value/arena.h"

#define SMALLEST_BLOCK 256
#define LARGEST_BLOCK ((gsize) 64 * 1024)
#define ALIGNMENT 8

LadleArena *
ladle_arena_new (void)
{
  return g_atomic_rc_box_new0 (LadleArena);
}

LadleArena *
ladle_arena_ref (LadleArena *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_arena (gpointer data)
{
  LadleArena *self = data;

  g_clear_pointer (&self->blocks, g_ptr_array_unref);
  g_clear_pointer (&self->held, g_ptr_array_unref);
}

void
ladle_arena_unref (LadleArena *self)
{
  g_atomic_rc_box_release_full (self, clear_arena);
}

void
ladle_arena_adopt (LadleArena *self, gpointer block, gsize size)
{
  if (self->blocks == NULL)
    self->blocks = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->blocks, block);
  g_atomic_pointer_add (&self->size, size);
}

void
ladle_arena_hold (LadleArena *self, LadleArena *other)
{
  gsize size = ladle_arena_get_size (other);

  if (size == 0)
    return;
  if (self->held == NULL)
    self->held = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_arena_unref);
  g_ptr_array_add (self->held, ladle_arena_ref (other));
  g_atomic_pointer_add (&self->size, size);
}

void
ladle_arena_grow (LadleArena *self, gsize size)
{
  gsize block_size = MAX (size + 1, CLAMP (self->size * 2, SMALLEST_BLOCK, LARGEST_BLOCK));

  self->next = g_malloc (block_size);
  self->available = block_size;
  ladle_arena_adopt (self, self->next, block_size);
}

void
ladle_arena_reset (LadleArena *self)
{
  gsize size = self->size;

  if (self->blocks == NULL)
    return;

  /* An arena that is reset for every row settles on one block, and then never allocates. */
  if (self->blocks->len == 1)
    {
      self->next = self->blocks->pdata[0];
      self->available = size;
      return;
    }

  g_ptr_array_set_size (self->blocks, 0);
  self->size = 0;
  ladle_arena_grow (self, MIN (size, LARGEST_BLOCK));
}

gsize
ladle_arena_get_size (const LadleArena *self)
{
  return (gsize) g_atomic_pointer_get ((gsize *) &self->size);
}

gpointer
ladle_arena_alloc_aligned (LadleArena *self, gsize size)
{
  char *bytes = ladle_arena_reserve (self, size + ALIGNMENT);
  gsize padding = -(guintptr) bytes % ALIGNMENT;

  ladle_arena_commit (self, padding + size);
  return bytes + padding;
}
