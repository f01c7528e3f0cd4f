/* What a driver provides. Its functions are called with the connection locked and idle. The build
 * gathers each `const LadleDriver ladle_driver_NAME` in drivers/.
 *
 * A statement that the server refuses is a LADLE_ERROR_VALUE, and a lost connection is not. */

#pragma once

#include <stdatomic.h>

#include "base/fault.h"
#include "db/address.h"
#include "db/catalog.h"
#include "db/driver-registry.h"
#include "db/load.h"
#include "db/pipeline.h"
#include "db/procedure.h"
#include "db/statement.h"
#include "value/zone.h"

#define LADLE_CONNECT_SECONDS 30

/* A server whose machine has not been heard for this long is taken for gone. */
#define LADLE_LOST_SECONDS 120
/* How long a server gets to hear that a statement is cancelled. */
#define LADLE_CANCEL_TIMEOUT (500 * G_TIME_SPAN_MILLISECOND)

/* MySQL's date that is none, and the time mark of a null that was read from it. Such a null is
 * written as that text again, so that a table either keeps it or refuses it. */
#define LADLE_ZERO_DATE "0000-00-00"
#define LADLE_WAS_ZERO_DATE 1

/* The savepoint behind which a refusal can be undone. */
#define LADLE_SAVE "SAVEPOINT ladle"
#define LADLE_RELEASE "RELEASE SAVEPOINT ladle"
#define LADLE_UNDO "ROLLBACK TO SAVEPOINT ladle"

struct _LadleDatabase
{
  const LadleDriver *driver;
  const LadleDialect *dialect;
  gpointer handle;
  LadleAddress *address;
  LadleSettings *settings; /* expanded */
  gboolean has_booleans;
  gboolean has_timestamps;
  gboolean repeats_at_once; /* set on opening, by a driver that has repeat() */
  LadleZone *zone;
  GHashTable *field_zones; /* by name; see ladle_server_text_get_zone() */
  LadleArena *scratch;     /* for the row being read or written */

  GRecMutex lock;
  GRecMutex *shared_lock;          /* taken in its place where a handle serves several, or NULL */
  struct _LadleTransaction *owner; /* the transaction of a whole run that it is in, or NULL */
  gboolean is_spoilt;              /* the server may have dropped some of that */
  /* For those who watch from another thread. The count is odd during a call. */
  _Atomic guint n_entries_and_exits;
  GCancellable *_Atomic caller; /* only to be compared */
  const char *_Atomic verdict;  /* why they have had the server end that call, or NULL */
  guint depth;
  GCancellable *cancellable; /* of the call under way */
  gulong interrupter;
  gboolean in_transaction;
  gboolean only_reads;
  gboolean starts_verbatim; /* the query that is being started has verbatim fields */
  gssize error_offset;      /* where in its SQL the server placed the last error, or -1 */
  LadleCursor *streaming;   /* the cursor that the connection is busy with */
  gpointer loading;         /* the bulk load that it is busy with */

  gboolean session_may_differ; /* a user's script has run since the driver last looked */
  gint64 idle_limit; /* the microseconds for which a resting query may be left, or 0 for any */
};

typedef struct
{
  LadleField field;
  guint place;
} LadleParameter;

struct _LadleStatement
{
  LadleDatabase *database;
  LadleStatementFlags flags;
  GString *sql;
  GArray *parameters;
  gboolean is_checked;
  gpointer handle; /* the driver's, once it has prepared the statement */
};

/* The driver sets what follows `target`. */
struct _LadleLoad
{
  LadleDatabase *database;
  LadleLoadTarget target;
  gpointer handle; /* for g_free() */
  gboolean can_undo;
  gboolean draws_numbers; /* any row may, and no rollback returns them */
  int numbered_column;    /* one that draws a number where it is given null or 0, or -1 */
};

/* One part of a pipeline. */
typedef struct
{
  LadleStatement *statement; /* NULL for the commands that begin and end a transaction */
  const LadleValue *values;
  LadlePipelineCommand command;
  gboolean never_waits; /* so its time-out on a lock is a refusal */
  gint64 *number;       /* for the result of a driver's run(), or NULL */
  /* For a query whose rows are kept. Otherwise the first is NULL. */
  LadleResult **result;
  gint64 limit;
  gsize *n_bytes; /* of the rows of the whole pipeline */
} LadleExecution;

/* How a driver keeps the rows of a query in a pipeline. The first takes over @fields. */
void ladle_execution_start_result (const LadleExecution *self, LadleSchema *fields);
/* Call it for each row. It returns whether the row is to be read and added. */
gboolean ladle_execution_wants_row (const LadleExecution *self);
void ladle_execution_add_row (const LadleExecution *self, const LadleValue *values);
/* For rows that cannot be read here as they would be by themselves. */
void ladle_execution_drop_result (const LadleExecution *self);

typedef enum
{
  LADLE_TRANSACTION_BEGIN,
  LADLE_TRANSACTION_COMMIT,
  LADLE_TRANSACTION_ROLL_BACK,
} LadleTransactionStep;

typedef enum
{
  LADLE_QUERY_UNTIMED,
  LADLE_QUERY_RUNNING, /* a time-out runs until more rows have been read */
  LADLE_QUERY_RESTING, /* it starts anew with the next row */
} LadleQueryPace;

/* Where the rows of a listing have the parts of an entry, or -1. */
typedef struct
{
  int name;
  int detail;
  int table; /* where a driver takes the name of the table for a pattern */
} LadleListingColumns;

struct _LadleDriver
{
  /* A driver has one of these: the protocol by which dialects ask for it, or a test of the
   * addresses that no protocol serves. */
  const char *protocol;
  gboolean (*can_reach) (const LadleAddress *address);
  gboolean may_show_password; /* in the message of a failed connection */

  /* These two are optional, and connect to nothing. The first refuses by name an option that would
   * change results or security and is not honoured. The second says what this machine lacks. */
  gboolean (*check_options) (const LadleAddress *address, GError **error);
  gboolean (*check_installed) (const LadleAddress *address, GError **error);

  /* It may block, for it runs on a thread that can be left behind. */
  gboolean (*open) (LadleDatabase *database, GError **error);
  void (*close) (LadleDatabase *database);
  /* Optional. Called from any thread to make the call under way return. It must not block. */
  void (*interrupt) (LadleDatabase *database);
  char *(*describe_server) (LadleDatabase *database);
  /* Optional, where SQL does not do it. */
  gboolean (*transact) (LadleDatabase *database, LadleTransactionStep step, GError **error);

  gboolean (*execute) (LadleDatabase *database, const char *sql, gint64 *n_changed, GError **error);
  /* Its parameters need not be bound. */
  LadleSchema *(*describe) (LadleStatement *statement, GError **error);
  gboolean (*run) (LadleStatement *statement, const LadleValue *values, gint64 *result,
                   GError **error);
  void (*release) (LadleStatement *statement);

  /* One query at a time. read_row() sets @found, and its values last until the next call. */
  LadleSchema *(*start_query) (LadleStatement *statement, const LadleValue *values, GError **error);
  gboolean (*read_row) (LadleDatabase *database, const LadleSchema *fields, LadleValue *values,
                        gboolean *found, GError **error);
  /* Optional. Asks the server to stop, where end_query() would read the rest. */
  void (*cancel_query) (LadleDatabase *database);
  void (*end_query) (LadleDatabase *database);

  /* All that follows is optional. */

  /* In place of start_query(), for rows that may be taken slowly. Both or neither. */
  LadleSchema *(*start_stream) (LadleStatement *statement, const LadleValue *values,
                                GError **error);
  LadleQueryPace (*get_query_pace) (LadleDatabase *database);

  /* See ladle_pipeline_run(). There is at least one execution, and @n_done is 0 at first. */
  gboolean (*run_pipeline) (LadleDatabase *database, const LadleExecution *executions,
                            guint n_executions, guint *n_done, GError **error);
  /* See ladle_database_has_arrays(). Both or neither. */
  const char *(*get_array_type) (LadleDatabase *database, const LadleField *field);
  void (*append_array) (LadleDatabase *database, const LadleField *field, const LadleValue *values,
                        guint n_values, GString *out);
  gboolean writes_values_in; /* in pipelines, and for LADLE_STATEMENT_AS_TEXT */
  /* See ladle_statement_repeat(). There is a transaction, and @n_done is 0 at first. */
  gboolean (*repeat) (LadleStatement *statement, const LadleValue *const *rows, guint n_rows,
                      guint *n_done, GError **error);
  /* In place of the SQL in procedure.c. */
  gboolean (*call) (LadleDatabase *database, const LadleProcedure *procedure, LadleValue *values,
                    LadleArena *arena, GError **error);

  /* The zone into which it moves the times that it sends, or NULL if it moves none. */
  LadleZone *(*get_server_zone) (LadleDatabase *database);
  /* Whether times reach the server with their microseconds. */
  gboolean (*sends_fractions) (LadleDatabase *database);
  /* See ladle_database_name_session(). */
  char *(*name_session) (LadleDatabase *database, GCancellable *cancellable);
  /* Whether the last statement failed because the server rolled back to end a deadlock. */
  gboolean (*lost_deadlock) (LadleDatabase *database);

  /* In place of the dialect's lists. It starts a query. */
  LadleSchema *(*start_listing) (LadleDatabase *database, LadleCatalogKind kind, const char *schema,
                                 const char *table, LadleListingColumns *columns, GError **error);

  /* See db/load.h. The first leaves the handle NULL where rows must be inserted. */
  gboolean (*prepare_load) (LadleLoad *load, GError **error);
  /* Each part begins a transaction if none is open, and with @saves the first sets the savepoint.
   * A driver may lack this one, and is then never told that a load @begins a transaction. */
  gboolean (*load_parts) (LadleLoad *load, const LadleLoadPart *parts, guint n_parts,
                          gboolean saves, LadleLoadProgress *progress, GError **error);
  gboolean (*start_load) (LadleLoad *load, gboolean begins, GError **error);
  gboolean (*load_rows) (LadleLoad *load, const LadleBatch *rows, GError **error);
  gboolean (*end_load) (LadleDatabase *database, GError **error);
};

/* Locks the connection for a call, until the result is cleaned up. */
typedef LadleDatabase LadleDatabaseCall;
LadleDatabaseCall *ladle_database_enter (LadleDatabase *self, GCancellable *cancellable);
void ladle_database_leave (LadleDatabaseCall *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleDatabaseCall, ladle_database_leave)

/* Ends the bulk load or sets aside the query that the connection is busy with. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_settle (LadleDatabase *self, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_cursor_set_aside (LadleCursor *self, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_read_row (LadleDatabase *self,
                                                            const LadleSchema *fields,
                                                            LadleValue *values, gboolean *found,
                                                            GError **error);

/* Fails with the server's @message on one line, or as cancelled if the call was. */
gboolean ladle_database_fail (LadleDatabase *self, gboolean is_refusal, const char *message,
                              GError **error);

/* The bytes that a copy of them takes. */
gsize ladle_values_weigh (const LadleValue *values, guint n_values);

/* The value of a parameter, after ladle_database_adapt_value(). */
LadleValue ladle_statement_get_value (const LadleStatement *self, guint index,
                                      const LadleValue *values);
/* Fails unless @sql only reads, apart from a first statement that is merely explained. Some servers
 * commit by themselves before a CREATE or a DROP, even in a read-only transaction. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_sql_check_reading (const LadleDialect *dialect,
                                                            const char *sql, gboolean explains,
                                                            GError **error);
/* Runs it so that a refusal leaves the transaction usable. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_statement_run_guarded (LadleStatement *self,
                                                                const LadleValue *values,
                                                                GError **error);
/* Fails unless there is a parameter for each "?". */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_statement_check (LadleStatement *self, GError **error);

static inline const LadleField *
ladle_statement_get_field (const LadleStatement *self, guint index)
{
  return &g_array_index (self->parameters, LadleParameter, index).field;
}

/* Whether a column that the server counts is sure to take @value, and to draw no number. */
gboolean ladle_value_gives_number (LadleValue value);
/* A server counts the rows of one statement, and a load may take several. This adds @n_before to
 * the number after the first @words that follow @after. */
void ladle_load_renumber_row (GError *error, const char *after, const char *words, gint64 n_before);

/* Has the system watch a TCP connection for LADLE_LOST_SECONDS. */
void ladle_socket_watch (int socket);
