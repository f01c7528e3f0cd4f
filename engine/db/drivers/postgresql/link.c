/* Waits for PostgreSQL, without ever blocking where a stop cannot reach. */

#include <sys/socket.h>

#include "base/errand.h"
#include "db/drivers/postgresql/postgresql.h"

gboolean
ladle_postgresql_fail (LadleDatabase *database, GError **error)
{
  return ladle_database_fail (
      database, FALSE, PQerrorMessage (((LadlePostgresql *) database->handle)->connection), error);
}

/* Some of libpq's translations of "LINE 1: " run into the SQL after them. */
static char *
dup_message (const LadlePostgresql *self, const PGresult *failure)
{
  const char *primary = PQresultErrorField (failure, PG_DIAG_MESSAGE_PRIMARY);
  g_autoptr (GRegex) unparted = NULL;
  g_autofree char *whole = NULL;

  if (self->hides_details && primary != NULL)
    return g_strdup (primary);
  whole = g_utf8_make_valid (PQresultErrorMessage (failure), -1);
  unparted = g_regex_new ("\\n第(\\d+)行(?![:：])", 0, 0, NULL);
  return g_regex_replace (unparted, whole, -1, 0, "\n第 \\1 行：", 0, NULL);
}

static gpointer
send_cancel (gpointer request)
{
  char ignored[256];

  PQcancel (request, ignored, sizeof ignored);
  return NULL;
}

void
ladle_postgresql_cancel (LadleDatabase *database)
{
  PGcancel *request = PQgetCancel (((LadlePostgresql *) database->handle)->connection);

  if (request != NULL)
    ladle_run_errand (send_cancel, request, (GDestroyNotify) PQfreeCancel, LADLE_CANCEL_TIMEOUT,
                      NULL);
}

gboolean
ladle_postgresql_wait (LadleDatabase *database, GIOCondition condition, gint64 deadline,
                       GError **error)
{
  LadlePostgresql *self = database->handle;
  GPollFD watched[2] = { { PQsocket (self->connection), condition } };
  gboolean cancellable = g_cancellable_make_pollfd (database->cancellable, &watched[1]);
  gint64 timeout = deadline != 0 ? CLAMP ((deadline - g_get_monotonic_time ()) / 1000, 0, G_MAXINT)
                   : self->silence > 0 ? self->silence
                                       : -1;
  int n_ready;

  do
    n_ready = watched[0].fd >= 0 ? g_poll (watched, 1 + cancellable, (int) timeout) : 1;
  while (n_ready < 0 && errno == EINTR);
  if (cancellable)
    g_cancellable_release_fd (database->cancellable);
  if (g_cancellable_set_error_if_cancelled (database->cancellable, error))
    return FALSE;
  /* Nothing more may wait for it. */
  if (n_ready == 0)
    shutdown (watched[0].fd, SHUT_RDWR);
  return n_ready != 0
         || ladle_fail (error, LADLE_ERROR_FAILED, _ ("The server %s does not answer"),
                        PQhost (self->connection));
}

gboolean
ladle_postgresql_flush (LadleDatabase *database, int sent, GError **error)
{
  LadlePostgresql *self = database->handle;
  int pending = -1;

  while (sent == 1 && (pending = PQflush (self->connection)) == 1)
    if (!ladle_postgresql_wait (database, G_IO_IN | G_IO_OUT, 0, error))
      return FALSE;
    else
      sent = PQconsumeInput (self->connection);
  return pending == 0 || ladle_postgresql_fail (database, error);
}

static gboolean
await_result (LadleDatabase *database, PGresult **result, GError **error)
{
  LadlePostgresql *self = database->handle;

  *result = NULL;
  while (PQisBusy (self->connection))
    if (!ladle_postgresql_wait (database, G_IO_IN, 0, error)
        || !(PQconsumeInput (self->connection) || ladle_postgresql_fail (database, error)))
      return FALSE;
  *result = PQgetResult (self->connection);
  return TRUE;
}

gboolean
ladle_postgresql_receive (LadleDatabase *database, PGresult **result, GError **error)
{
  LadlePostgresql *self = database->handle;
  g_autoptr (PGresult) failure = NULL;
  const char *position;
  const char *state;
  g_autofree char *message = NULL;

  if (!await_result (database, result, error))
    return FALSE;
  if (*result == NULL || PQresultStatus (*result) != PGRES_FATAL_ERROR)
    return TRUE;

  failure = g_steal_pointer (result);
  while (await_result (database, result, NULL) && *result != NULL)
    g_clear_pointer (result, PQclear);
  /* These classes are faults of the connection, the transaction or the server, and not of a row. */
  state = PQresultErrorField (failure, PG_DIAG_SQLSTATE);
  self->lost_deadlock = g_strcmp0 (state, "40P01") == 0;
  position = PQresultErrorField (failure, PG_DIAG_STATEMENT_POSITION);
  database->error_offset = position != NULL ? g_ascii_strtoll (position, NULL, 10) - 1 : -1;
  message = dup_message (self, failure);
  return ladle_database_fail (database,
                              state != NULL && PQstatus (self->connection) == CONNECTION_OK
                                  && !g_regex_match_simple ("^(08|25|40|53|57|58|XX)", state, 0, 0),
                              message, error);
}

PGresult *
ladle_postgresql_complete (LadleDatabase *database, int sent, GError **error)
{
  g_autoptr (PGresult) last = NULL;
  PGresult *result;

  if (!ladle_postgresql_flush (database, sent, error))
    return NULL;
  while (ladle_postgresql_receive (database, &result, error))
    {
      if (result == NULL)
        return last != NULL ? g_steal_pointer (&last)
                            : PQmakeEmptyPGresult (NULL, PGRES_COMMAND_OK);
      PQclear (last);
      last = result;
      if (PQresultStatus (result) == PGRES_COPY_IN || PQresultStatus (result) == PGRES_COPY_OUT)
        return g_steal_pointer (&last);
    }
  return NULL;
}

gboolean
ladle_postgresql_command (LadleDatabase *database, const char *sql, GError **error)
{
  LadlePostgresql *self = database->handle;
  g_autoptr (PGresult)
      result = ladle_postgresql_complete (database, PQsendQuery (self->connection, sql), error);

  return result != NULL;
}
