/* What the files of the PostgreSQL driver share. */

#pragma once

#include <libpq-fe.h>

#include "db/driver.h"
#include "value/zone.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGresult, PQclear)

typedef struct
{
  PGconn *connection;
  LadleZone *zone;
  gboolean untyped_strings; /* the server may take a String for any type */
  PGresult *row;
  gboolean row_is_unread;
  guint n_statements;
  GString *buffer;
  LadleArena *scratch;
} LadlePostgresql;

/* postgresql-link.c: connecting and waiting. */
gboolean ladle_postgresql_open (LadleDatabase *database, GError **error);
void ladle_postgresql_close (LadleDatabase *database);
/* Waits until all is sent. @sent is what libpq's call returned. */
gboolean ladle_postgresql_flush (LadleDatabase *database, int sent, GError **error);
/* The next result, which is NULL after the last. An error from the server is a failure. */
gboolean ladle_postgresql_receive (LadleDatabase *database, PGresult **result, GError **error);
/* Flushes, and returns the last result of the command. */
PGresult *ladle_postgresql_complete (LadleDatabase *database, int sent, GError **error);
gboolean ladle_postgresql_execute (LadleDatabase *database, const char *sql, GError **error);
void ladle_postgresql_cancel (LadleDatabase *database);

/* postgresql-types.c: fields and values as the server's types and text. */
LadleSchema *ladle_postgresql_get_fields (LadleDatabase *database, const PGresult *result);
gboolean ladle_postgresql_parse (LadlePostgresql *self, const LadleField *field, const char *text,
                                 gsize length, LadleValue *value, GError **error);
/* The type that a parameter is declared with, or 0 to let the server choose. */
Oid ladle_postgresql_get_parameter_type (LadleDatabase *database, const LadleField *field);
/* Whether COPY reads the text of @field into a column as an INSERT would cast its value. */
gboolean ladle_postgresql_copies_alike (LadleDatabase *database, const LadleField *field,
                                        Oid column);
/* Appends a value that is not null. @column is 0 for a parameter, and else COPY's escapes apply. */
void ladle_postgresql_format (LadlePostgresql *self, const LadleField *field, LadleValue value,
                              Oid column, GString *out);
