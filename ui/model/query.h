/* SQL that a user tries or runs on a connection of its own, whose rows are fetched on demand.
 *
 * Signals: "changed". */

#pragma once

#include "rows/row-list.h"
#include "ui/model/editor.h"

typedef enum
{
  LADLE_QUERY_PREVIEW,
  LADLE_QUERY_EXPLAIN,
  LADLE_QUERY_EXECUTE, /* a script, whose statements commit */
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
  LadleRowList *rows;  /* NULL until the server has answered, and for a script */
  char *problem;       /* if it failed */
  gssize error_offset; /* the byte of the SQL, or -1 */
  gint64 n_changed;    /* by a script */
  gint64 microseconds; /* until the first answer */
} LadleQueryStatus;

#define LADLE_TYPE_QUERY (ladle_query_get_type ())
G_DECLARE_FINAL_TYPE (LadleQuery, ladle_query, LADLE, QUERY, GObject)

/* Starts it. @values, which may be NULL, has what was typed for each "?". */
LadleQuery *ladle_query_new (LadleEditor *editor, const char *connection, LadleQueryMode mode,
                             const char *sql, const char *const *values);
const LadleQueryStatus *ladle_query_get_status (LadleQuery *self);
void ladle_query_fetch_more (LadleQuery *self);
/* Cancels it on the server, if it is still there, and rolls back. */
void ladle_query_close (LadleQuery *self);
