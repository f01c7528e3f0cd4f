/* A connection to a database, whatever its driver.
 *
 * Any thread may call it, one at a time; each call answers its GCancellable. Statements commit by
 * themselves until ladle_database_begin(). Closing rolls back what is not committed. */

#pragma once

#include "document/connection.h"

typedef struct _LadleDatabase LadleDatabase;
typedef struct _LadleCursor LadleCursor;

LadleDatabase *ladle_database_open (LadleElement *connection, LadleVariables *variables,
                                    GCancellable *cancellable, GError **error);
LadleDatabase *ladle_database_ref (LadleDatabase *self);
void ladle_database_unref (LadleDatabase *self);

/* Whether two connections to it would lock each other out, so that steps must share one. */
gboolean ladle_connection_has_one_writer (LadleElement *connection);

/* The product and its version. */
char *ladle_database_describe_server (LadleDatabase *self);

/* Quoted where Kettle would quote them. @schema may be NULL. */
char *ladle_database_quote_name (LadleDatabase *self, const char *name);
char *ladle_database_quote_table (LadleDatabase *self, const char *schema, const char *table);

/* Runs one or more statements, and drops their rows. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_execute (LadleDatabase *self, const char *sql,
                                                           GCancellable *cancellable,
                                                           GError **error);
/* These two do nothing if a transaction is already open, or if none is. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_begin (LadleDatabase *self,
                                                         GCancellable *cancellable, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_commit (LadleDatabase *self,
                                                          GCancellable *cancellable,
                                                          GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_roll_back (LadleDatabase *self,
                                                             GCancellable *cancellable,
                                                             GError **error);
/* @table is quoted. With @by_deleting, it uses DELETE. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_truncate (LadleDatabase *self, const char *table,
                                                            gboolean by_deleting,
                                                            GCancellable *cancellable,
                                                            GError **error);

/* The next @count values of a sequence, as a query. */
LadleCursor *ladle_database_query_sequence (LadleDatabase *self, const char *schema,
                                            const char *name, guint count,
                                            GCancellable *cancellable, GError **error);

/* The fields of a query's result, found without changing anything. */
LadleSchema *ladle_database_describe_query (LadleDatabase *self, const char *sql,
                                            GCancellable *cancellable, GError **error);

/* Starts a query. Each "?" takes the next of @values, which are parsed and have the fields
 * @parameters; both may be NULL. A @limit of 0 is none.
 *
 * Rows are streamed. If the connection is needed for something else first, the rest of them are
 * set aside in a spool, so a query never sees what is written after it started. */
LadleCursor *ladle_database_query (LadleDatabase *self, const char *sql,
                                   const LadleSchema *parameters, const LadleValue *values,
                                   gint64 limit, GCancellable *cancellable, GError **error);
const LadleSchema *ladle_cursor_get_fields (LadleCursor *self);
/* @batch is NULL at the end. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_cursor_next (LadleCursor *self, LadleBatch **batch,
                                                      GCancellable *cancellable, GError **error);
void ladle_cursor_free (LadleCursor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleDatabase, ladle_database_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleCursor, ladle_cursor_free)
