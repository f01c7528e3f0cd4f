/* What the files of the PostgreSQL driver share. */

#pragma once

#include <libpq-fe.h>

#include "db/server-text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGresult, PQclear)

typedef struct
{
  PGconn *connection;
  gboolean untyped_strings; /* the server may take a String for any type */
  PGresult *row;
  gboolean row_is_unread;
  guint n_statements;
  gint64 silence; /* the most milliseconds to wait for it, or 0 */
  GString *buffer;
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
gboolean ladle_postgresql_execute (LadleDatabase *database, const char *sql, gint64 *n_changed,
                                   GError **error);
void ladle_postgresql_cancel (LadleDatabase *database);

/* postgresql-types.c: fields and values as the server's types and text. */
LadleSchema *ladle_postgresql_get_fields (LadleDatabase *database, const PGresult *result);
gboolean ladle_postgresql_parse (LadleDatabase *database, const LadleField *field, const char *text,
                                 gsize length, LadleValue *value, GError **error);
/* The type that a parameter is declared with, or 0 to let the server choose. */
Oid ladle_postgresql_get_parameter_type (LadleDatabase *database, const LadleField *field);
/* Whether COPY reads the text of @field into a column as an INSERT would cast its value. */
gboolean ladle_postgresql_copies_alike (LadleDatabase *database, const LadleField *field,
                                        Oid column);
/* Appends a value that is not null. @column is 0 for a parameter, and else COPY's escapes apply. */
void ladle_postgresql_format (LadleDatabase *database, const LadleField *field, LadleValue value,
                              Oid column, GString *out);

/* @text has G_ASCII_DTOSTR_BUF_SIZE bytes. Returns how many it has written. */
gsize ladle_postgresql_write_number (double number, Oid column, char *text);

/* postgresql-binary.c: values in COPY's binary form, which the server reads much faster. */
gboolean ladle_postgresql_can_pack (LadleDatabase *database, const LadleField *field, Oid column);
/* Returns FALSE if the row has a value that only text can carry. */
gboolean ladle_postgresql_pack_row (LadleDatabase *database, const LadleBatch *batch, guint row,
                                    const Oid *columns, GString *out);

/* postgresql-copy.c: the driver's bulk loading. */
gboolean ladle_postgresql_prepare_load (LadleDatabase *database, const char *table,
                                        const char *columns, const LadleSchema *fields,
                                        gboolean forced, gpointer *result, GError **error);
gboolean ladle_postgresql_start_load (LadleDatabase *database, gpointer load, GError **error);
gboolean ladle_postgresql_load_rows (LadleDatabase *database, gpointer data,
                                     const LadleBatch *batch, GError **error);
gboolean ladle_postgresql_end_load (LadleDatabase *database, GError **error);
