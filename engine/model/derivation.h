/* What one step makes each of its fields of. Sets of names hold interned strings. */

#pragma once

#include "model/fields.h"

/* For one field that leaves a step. */
typedef struct
{
  GHashTable *sources;      /* the incoming fields that it comes of */
  GHashTable *info_sources; /* those that are known to be of an info step */
  gboolean is_made;         /* or changed. Otherwise it is passed on */
  gboolean is_unsure;       /* code or a file that Ladle cannot follow has a part in it */
} LadleDerivation;

/* For a whole step. */
typedef struct
{
  GHashTable *outputs; /* a LadleDerivation for each name */
  GHashTable *read;    /* the incoming fields that it reads */
  GHashTable *info_read;
  gboolean is_unsure;
} LadleDerivations;

/* The `variant` of a step that passes rows through another file. Its options do not tell. */
typedef struct
{
  void (*derive) (const LadleFieldsContext *context, LadleDerivations *derivations);
} LadleDeriver;

GHashTable *ladle_names_new (void);
/* @name may be NULL. */
void ladle_names_add (GHashTable *names, const char *name);

LadleDerivations *ladle_derivations_new (LadleFieldResolver *resolver, const LadleNode *node);
void ladle_derivations_free (LadleDerivations *self);
/* Adds an empty one if there is none yet. */
LadleDerivation *ladle_derivations_get (LadleDerivations *self, const char *field);

/* lineage.c. For a LadleDeriver: keeps what it has found of a graph's steps. */
typedef struct _LadleTracer LadleTracer;

LadleTracer *ladle_tracer_new (const LadleGraph *graph, LadleFieldResolver *resolver);
void ladle_tracer_free (LadleTracer *self);
/* For each node, the set of the fields that leave it and that @field of @node comes of. It raises
 * the flags of @derivation as the steps on the way do. */
GPtrArray *ladle_tracer_find_sources (LadleTracer *self, const LadleNode *node, const char *field,
                                      LadleDerivation *derivation);
/* Whether a step after @node reads @field, or one that comes of it. */
gboolean ladle_tracer_is_used (LadleTracer *self, const LadleNode *node, const char *field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleTracer, ladle_tracer_free)
