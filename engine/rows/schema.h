/* The fields of a stream of rows. A schema is changed only by its maker, before it is shared. */

#pragma once

#include "value/field.h"

typedef struct
{
  LadleField *fields;
  guint n_fields;
  /* There may be more fields, which only a server, a file or an unknown step could tell. */
  gboolean open;

  /*< private >*/
  guint capacity;
} LadleSchema;

LadleSchema *ladle_schema_new (void);
LadleSchema *ladle_schema_copy (const LadleSchema *self);
LadleSchema *ladle_schema_ref (const LadleSchema *self);
void ladle_schema_unref (LadleSchema *self);

/* Appends @field, with _1, _2 and so on after a name that is taken. Returns the added field, which
 * is valid until the next change. */
LadleField *ladle_schema_add (LadleSchema *self, LadleField field);
void ladle_schema_add_all (LadleSchema *self, const LadleSchema *other);
/* Renames the field at @index in the same way, if another has its name. */
void ladle_schema_make_name_unique (LadleSchema *self, guint index);
void ladle_schema_remove (LadleSchema *self, guint index);
/* Leaves it empty and not open. */
void ladle_schema_clear (LadleSchema *self);

/* The index of the field with this name in any letter case, or -1. @name may be NULL. */
int ladle_schema_find (const LadleSchema *self, const char *name);

/* The same, with an error that names the field and lists those that exist. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_schema_require (const LadleSchema *self, const char *name,
                                                         guint *index, GError **error);

/* Whether rows of the two can share a stream: as many fields, of the same types in order. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_schema_match (const LadleSchema *self,
                                                       const LadleSchema *other, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleSchema, ladle_schema_unref)
