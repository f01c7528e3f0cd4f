/* Tries a query that a user is writing, and changes nothing.
 *
 * Only statements that read are let through. They run in a transaction, a read-only one where the
 * server has them, which the caller ends by closing the connection. */

#pragma once

#include "db/database.h"

/* Opens such a transaction. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_database_begin_reading (LadleDatabase *self,
                                                                 GCancellable *cancellable,
                                                                 GError **error);

/* As ladle_database_query(), with the fields of rows/verbatim.h. It lets any statement through.
 * With @explains, the rows are the query's plan, which the dialect must have. An error's offset is
 * within @sql. */
LadleCursor *ladle_database_query_verbatim (LadleDatabase *self, const char *sql, gboolean explains,
                                            const LadleSchema *parameters, const LadleValue *values,
                                            GCancellable *cancellable, GError **error);
/* The same in such a transaction, if @sql only reads. */
LadleCursor *ladle_database_try_query (LadleDatabase *self, const char *sql, gboolean explains,
                                       const LadleSchema *parameters, const LadleValue *values,
                                       GCancellable *cancellable, GError **error);

/* What a user typed for a "?", read like an SQL literal: a number, a date as 2025-01-31 with or
 * without a time, NULL, or else text, which single quotes force. The bytes are in @arena. */
LadleValue ladle_parse_typed_value (const char *text, LadleArena *arena, LadleField *field);
