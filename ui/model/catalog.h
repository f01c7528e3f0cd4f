/* What the servers of an open file hold, asked for on demand and then remembered. The editor emits
 * "catalog-changed" when an answer comes. */

#pragma once

#include "db/catalog.h"
#include "ui/model/editor.h"

/* While the server is being asked, all of it is NULL. */
typedef struct
{
  GPtrArray *entries;    /* of LadleCatalogEntry */
  LadleDatabase *quoter; /* not connected */
  char *problem;
} LadleListing;

/* See ladle_database_list(). It lasts until the main loop runs again. */
const LadleListing *ladle_editor_list (LadleEditor *self, const char *connection,
                                       LadleCatalogKind kind, const char *schema,
                                       const char *table);
/* Whether the user has had it listed, so that asking it again surprises no one. */
gboolean ladle_editor_has_listed (LadleEditor *self, const char *connection);
/* The table or view of that name in any letter case, or NULL. @schema may be NULL. */
const LadleCatalogEntry *ladle_editor_find_table (LadleEditor *self, const char *connection,
                                                  const char *schema, const char *table);
void ladle_editor_forget_listings (LadleEditor *self);
/* So that what could not be listed is asked for again. It emits nothing. */
void ladle_editor_forget_failed_listings (LadleEditor *self);

static inline guint
ladle_listing_count (const LadleListing *self)
{
  return self->entries != NULL ? self->entries->len : 0;
}
