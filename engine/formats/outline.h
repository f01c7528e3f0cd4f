/* The shape of an XML or JSON document: a tree with a node for each path that occurs. */

#pragma once

#include "formats/field-guess.h"

/* A tree takes no more nodes than this. */
#define LADLE_OUTLINE_MOST_NODES 1000

typedef struct _LadleOutline LadleOutline;

struct _LadleOutline
{
  char *name;
  char *path;
  LadleOutline *parent;
  GPtrArray *children;
  guint count;                         /* how often it occurs */
  gboolean declares_default_namespace; /* on the root of XML: some element does */
  GArray *samples;                     /* its first texts, as LadleValues */
  LadleFieldGuess *guess;              /* from all of them */

  /*< private >*/
  GHashTable *children_by_name;
  LadleArena *arena;
  guint n_nodes;
};

LadleOutline *ladle_outline_new (const char *path);
void ladle_outline_free (LadleOutline *self);

/* Counts the child whose path goes on with @step, and adds it if it is new. It is NULL if @self is,
 * or if there is no room. */
LadleOutline *ladle_outline_enter (LadleOutline *self, const char *name, const char *step);
/* @self may be NULL. */
void ladle_outline_add_sample (LadleOutline *self, LadleValue text);
/* Says that a value of @self, which may be NULL, holds others. */
void ladle_outline_add_container (LadleOutline *self);
/* The nodes of the tree, each before its children. */
GPtrArray *ladle_outline_list (const LadleOutline *self);
/* The first node with children that repeats, or else @self. */
const LadleOutline *ladle_outline_find_record (const LadleOutline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleOutline, ladle_outline_free)
