/* Memory for the bytes of many values, released all at once.
 *
 * One thread allocates. Any thread may read what it was handed, and may drop a reference. */

#pragma once

#include <glib.h>

typedef struct _LadleArena LadleArena;

struct _LadleArena
{
  /*< private >*/
  char *next;
  gsize available;
  gsize size;
  GPtrArray *blocks;
  GPtrArray *held;
};

LadleArena *ladle_arena_new (void);
LadleArena *ladle_arena_ref (LadleArena *self);
void ladle_arena_unref (LadleArena *self);

/* Takes over @block, which came from g_malloc(), so that values can point into it. */
void ladle_arena_adopt (LadleArena *self, gpointer block, gsize size);

/* Keeps @other alive, so that values can point into it. @self must never be reset. */
void ladle_arena_hold (LadleArena *self, LadleArena *other);

/* Invalidates everything allocated so far. The caller must hold the only reference. */
void ladle_arena_reset (LadleArena *self);

/* The memory held, in bytes. */
gsize ladle_arena_get_size (const LadleArena *self);

void ladle_arena_grow (LadleArena *self, gsize size);

/* Returns room for @size unaligned bytes, of which ladle_arena_commit() keeps those used. */
static inline char *
ladle_arena_reserve (LadleArena *self, gsize size)
{
  if (G_UNLIKELY (size >= self->available))
    ladle_arena_grow (self, size);
  return self->next;
}

static inline void
ladle_arena_commit (LadleArena *self, gsize size)
{
  self->next += size;
  self->available -= size;
}

static inline char *
ladle_arena_alloc (LadleArena *self, gsize size)
{
  char *bytes = ladle_arena_reserve (self, size);

  ladle_arena_commit (self, size);
  return bytes;
}

/* As ladle_arena_alloc(), but aligned for pointers, integers and doubles. */
gpointer ladle_arena_alloc_aligned (LadleArena *self, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleArena, ladle_arena_unref)
