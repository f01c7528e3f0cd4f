/* What a driver provides. Its functions are called with the connection locked and idle.
 *
 * A statement that the server refuses is a LADLE_ERROR_VALUE, and a lost connection is not. */

#pragma once

#include "db/database.h"

typedef struct _LadleDriver LadleDriver;

struct _LadleDatabase
{
  const LadleDriver *driver;
  gpointer handle;
  LadleElement *connection;
  LadleSettings *settings; /* expanded */
  LadleVariables *variables;
  gboolean has_booleans;
  gboolean has_timestamps;

  GRecMutex lock;
  GCancellable *cancellable; /* of the call under way */
  gboolean in_transaction;
  LadleCursor *streaming; /* the cursor that the connection is busy with */
  gpointer loading;       /* the bulk load that it is busy with */
};

struct _LadleDriver
{
  const char *type;
  gboolean has_one_writer;
  gboolean has_truncate;
  gboolean has_sequences;
  gboolean error_spoils_transaction;
  const char *reserved_words; /* in upper case, each between spaces */

  gboolean (*open) (LadleDatabase *database, GError **error);
  void (*close) (LadleDatabase *database);
  char *(*describe_server) (LadleDatabase *database);
  gboolean (*execute) (LadleDatabase *database, const char *sql, GError **error);
  LadleSchema *(*describe) (LadleDatabase *database, const char *sql, GError **error);

  /* One query at a time. read_row() sets @found, and its values last until the next call. */
  LadleSchema *(*start_query) (LadleDatabase *database, const char *sql,
                               const LadleSchema *parameters, const LadleValue *values,
                               GError **error);
  gboolean (*read_row) (LadleDatabase *database, const LadleSchema *fields, LadleValue *values,
                        gboolean *found, GError **error);
  void (*end_query) (LadleDatabase *database);

  gpointer (*prepare_insert) (LadleDatabase *database, const char *sql,
                              const LadleSchema *parameters, gboolean returns_key, GError **error);
  /* @key is NULL unless it was asked for. */
  gboolean (*insert) (LadleDatabase *database, gpointer statement, const LadleValue *values,
                      LadleValue *key, GError **error);
  void (*free_insert) (gpointer statement);

  /* Optional bulk loading, all or nothing. @load is left NULL where it would give another result
   * than inserting would. It is freed with g_free(). */
  gboolean (*prepare_load) (LadleDatabase *database, const char *table, const char *columns,
                            const LadleSchema *fields, gpointer *load, GError **error);
  gboolean (*start_load) (LadleDatabase *database, gpointer load, GError **error);
  gboolean (*load_rows) (LadleDatabase *database, gpointer load, const LadleBatch *batch,
                         GError **error);
  gboolean (*end_load) (LadleDatabase *database, GError **error);
};

extern const LadleDriver ladle_postgresql_driver;
extern const LadleDriver ladle_sqlite_driver;

/* Locks the connection for a call, until the result is cleaned up. */
typedef LadleDatabase LadleDatabaseCall;
LadleDatabaseCall *ladle_database_enter (LadleDatabase *self, GCancellable *cancellable);
void ladle_database_leave (LadleDatabaseCall *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleDatabaseCall, ladle_database_leave)

/* Ends the bulk load or sets aside the query that the connection is busy with. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_settle (LadleDatabase *self, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_cursor_set_aside (LadleCursor *self, GError **error);

/* The driver option @name, with variables expanded, or NULL. */
char *ladle_database_dup_extra_option (LadleDatabase *self, const char *name);
/* @value as Kettle hands it to a driver: empty text is null, and a Number has its precision. */
LadleValue ladle_database_adapt_value (LadleDatabase *self, const LadleField *field,
                                       LadleValue value);
/* Fails unless there is a parameter for each of the @n_marks in a statement. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_check_parameters (guint n_marks,
                                                                    const LadleSchema *parameters,
                                                                    GError **error);
