/* SQL that a user tries or runs on a connection of its own or in a tab's transaction. Its rows
 * are verbatim, and a preview outside a transaction fetches them on demand.
 *
 * Signals: "changed". */

#pragma once

#include "rows/row-list.h"
#include "ui/model/sql-transaction.h"

typedef enum
{
  LADLE_QUERY_PREVIEW,
  LADLE_QUERY_EXPLAIN,
  LADLE_QUERY_EXECUTE, /* a script. Outside a transaction, its statements commit */
} LadleQueryMode;

typedef enum
{
  LADLE_QUERY_BUSY,
  LADLE_QUERY_HAS_MORE,
  LADLE_QUERY_ENDED,
  LADLE_QUERY_CLOSED, /* before its last row */
  LADLE_QUERY_CANCELLED,
  LADLE_QUERY_FAILED,
} LadleQueryState;

typedef struct
{
  LadleQueryMode mode;
  LadleQueryState state;
  LadleRowList *rows;  /* NULL until the server has answered, and for a script that gives none */
  char *problem;       /* if it failed */
  gssize error_offset; /* the byte of the SQL, or -1 */
  gint64 n_changed;    /* by a script */
  gint64 microseconds; /* until the first answer */
} LadleQueryStatus;

#define LADLE_TYPE_QUERY (ladle_query_get_type ())
G_DECLARE_FINAL_TYPE (LadleQuery, ladle_query, LADLE, QUERY, GObject)

/* Starts it. @values has what was typed for each "?". It and @transaction may be NULL. */
LadleQuery *ladle_query_new (LadleEditor *editor, const char *connection,
                             LadleSqlTransaction *transaction, LadleQueryMode mode, const char *sql,
                             const char *const *values);
const LadleQueryStatus *ladle_query_get_status (LadleQuery *self);
void ladle_query_fetch_more (LadleQuery *self);
gboolean ladle_query_can_fetch (LadleQuery *self);
/* As far as the memory budget allows. A query that has been closed starts again. */
void ladle_query_fetch_all (LadleQuery *self);
/* Reads a preview again from its start, into the LadleExport that is the data of @outcome. That
 * task gets a Boolean or an error. */
void ladle_query_export (LadleQuery *self, GTask *outcome);
/* Cancels it on the server, if it is still there, and rolls back: its whole transaction, if it has
 * one. */
void ladle_query_close (LadleQuery *self);
