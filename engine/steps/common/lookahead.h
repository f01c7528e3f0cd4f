/* Asks a server for the matches of the next rows of a batch in one query, where a step would ask
 * for each row by itself. */

#pragma once

#include "steps/common/table-keys.h"

typedef struct _LadleLookahead LadleLookahead;

/* Appends the query for one row, whose operands start at @offset, with @number as its last column.
 */
typedef void (*LadleLookupFunc) (LadleStep *step, LadleStatement *query, guint offset,
                                 guint number);

/* @sources has the input field of each operand of @keys, and each row gets at most @limit matches.
 * The step keeps it. It is NULL where the server would gain nothing or lacks LIMIT. */
LadleLookahead *ladle_lookahead_new (LadleSession *session, const GArray *keys,
                                     const GArray *sources, guint limit, LadleLookupFunc append);

typedef struct
{
  const LadleResult *result; /* NULL if the row must be asked for by itself */
  guint first;
  guint count;
} LadleMatches;

/* @self may be NULL. @matches lasts until the next call. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_lookahead_find (LadleLookahead *self, LadleRow *row,
                                                         LadleMatches *matches, GError **error);
