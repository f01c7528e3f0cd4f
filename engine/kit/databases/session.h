/* A step's work on its connection, with a commit after so many writes. The session alone counts
 * them and says when a commit is due, and no commit is made before rejected rows are stored. */

#pragma once

#include "db/statement.h"
#include "kit/databases/connect.h"
#include "kit/options.h"

/* clang-format off */
#define LADLE_CONNECTION_OPTION \
  { "connection", LADLE_OPTION_CONNECTION, NC_ ("database", "Connection"), LADLE_HELP_CONNECTION, \
    .flags = LADLE_OPTION_REQUIRED }
#define LADLE_TABLE_OPTIONS(schema, table) \
  { schema, LADLE_OPTION_DB_SCHEMA, N_ ("Schema"), LADLE_HELP_SCHEMA, \
    .flags = LADLE_OPTION_VARIABLES }, \
  { table, LADLE_OPTION_DB_TABLE, N_ ("Table"), LADLE_HELP_TABLE, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE }
#define LADLE_COMMIT_OPTION(size) LADLE_COMMIT_OPTION_WITH (size, 0)
#define LADLE_COMMIT_OPTION_WITH(size, more_flags) \
  { "commit", LADLE_OPTION_INTEGER, N_ ("Commit size"), \
    N_ ("How many statements make one transaction. 0 commits each by itself."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE | (more_flags), .initial = (size), .missing = "0" }
/* clang-format on */

/* The commit size of a step that commits once, at its end. */
#define LADLE_COMMIT_AT_END G_MAXINT64

typedef struct
{
  LadleStep *step;
  LadleDatabase *database;
  GCancellable *cancellable;
  gint64 commit_size; /* 0 leaves the commits to the server, or to the run */
  gint64 n_uncommitted;
} LadleSession;

/* Connects. The step keeps the connection, and a failure rolls back by closing it. @commit_size is
 * the key of an option, or NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_open (LadleSession *self, LadleStep *step,
                                                       const char *commit_size, GError **error);

/* The table that the step's options name, quoted. A @name, if it is not NULL, stands for its name.
 * The step keeps it. */
const char *ladle_session_get_table (LadleSession *self, const char *name);
/* A statement that the step keeps, and that is guarded if the step has an error hop. */
LadleStatement *ladle_session_new_statement (LadleSession *self, LadleStatementFlags flags,
                                             const char *start, const char *table);

/* Call it before a write. It opens a transaction if there are commits to count. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_begin (LadleSession *self, GError **error);
/* How many more writes may go into the coming commit. It is 0 where each commits by itself. */
gint64 ladle_session_count_room (const LadleSession *self);
/* Counts writes, and returns whether a commit is due. */
gboolean ladle_session_note_writes (LadleSession *self, guint n_writes);
/* Leaves a commit that is due to the next one, and returns how many writes it has. */
gint64 ladle_session_defer_commit (LadleSession *self);
/* Counts writes, and commits if that is due. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_count (LadleSession *self, guint n_writes,
                                                        GError **error);
/* Begins, runs and counts. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_write (LadleSession *self,
                                                        LadleStatement *statement,
                                                        const LadleValue *values, gint64 *result,
                                                        GError **error);
/* It first waits until rejected rows are stored. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_commit (LadleSession *self, GError **error);

/* For a caller that sends commits in a pipeline. It does what must come before any commit. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_announce_commit (LadleSession *self,
                                                                  GError **error);
/* Undoes the writes since the last commit. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_roll_back (LadleSession *self, GError **error);

/* Does what must be done to a table before any copy of the step writes to it. Each copy calls this
 * before its first write, and the first to come runs @prepare for all, and commits that if there
 * are others. @name tells apart the targets of copies that have their own. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_session_prepare_target (LadleSession *self,
                                                                 const char *name,
                                                                 LadleStepFunc prepare,
                                                                 GError **error);

/* The `init`, and the `store` and `finish`, of a step whose state starts with its session. The
 * option "commit", if the step has it, is the commit size. */
gboolean ladle_step_open_session (LadleStep *step, GError **error);
gboolean ladle_step_finish_session (LadleStep *step, GError **error);

/* An input field as its parsed values have it. */
LadleField ladle_step_get_parsed_field (LadleStep *step, guint index);
/* Parses the fields at @indexes into the same places of @values. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_row_get_some (LadleRow *row, const GArray *indexes,
                                                       LadleValue *values, GError **error);

/* The columns of the table that a step's options name, if the user has asked for them. Else NULL.
 */
LadleSchema *ladle_fields_context_describe_table (const LadleFieldsContext *context);
/* The same for the fields of a query. */
LadleSchema *ladle_fields_context_describe_query (const LadleFieldsContext *context,
                                                  const char *sql, const LadleSchema *parameters);
