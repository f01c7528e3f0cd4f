/* Connects to PostgreSQL and waits on it, without ever blocking where a stop cannot reach. */

#include <sys/socket.h>

#include "db/errand.h"
#include "db/postgresql.h"

/* Kettle's files hold the JDBC driver's names for libpq's options. */
static const struct
{
  const char *jdbc;
  const char *libpq;
} extra_options[] = {
  { "sslmode", "sslmode" },         { "sslrootcert", "sslrootcert" },
  { "sslcert", "sslcert" },         { "sslkey", "sslkey" },
  { "sslpassword", "sslpassword" }, { "ApplicationName", "application_name" },
  { "options", "options" },
};

static gboolean
fail (LadleDatabase *database, GError **error)
{
  return ladle_database_fail (
      database, FALSE, PQerrorMessage (((LadlePostgresql *) database->handle)->connection), error);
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

/* A @deadline of 0 is none. */
static gboolean
wait_for (LadleDatabase *database, GIOCondition condition, gint64 deadline, GError **error)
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

static void
add_option (GStrvBuilder *keys, GStrvBuilder *values, const char *key, const char *value)
{
  if (value == NULL)
    return;
  g_strv_builder_add (keys, key);
  g_strv_builder_add (values, value);
}

static PGconn *
start_connecting (LadleDatabase *database)
{
  const LadleAddress *address = database->address;
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  g_auto (GStrv) key_list = NULL;
  g_auto (GStrv) value_list = NULL;

  add_option (keys, values, "host", address->host != NULL ? address->host : "localhost");
  add_option (keys, values, "port", address->port);
  add_option (keys, values, "dbname", address->database);
  add_option (keys, values, "user", address->user);
  add_option (keys, values, "password", address->password);
  add_option (keys, values, "client_encoding", "UTF8");
  add_option (keys, values, "fallback_application_name", "Ladle");
  add_option (keys, values, "sslmode",
              ladle_address_option_is (address, "ssl", "true") ? "verify-full" : NULL);
  for (guint i = 0; i < G_N_ELEMENTS (extra_options); i++)
    add_option (keys, values, extra_options[i].libpq,
                ladle_address_get_option (address, extra_options[i].jdbc));
  key_list = g_strv_builder_end (keys);
  value_list = g_strv_builder_end (values);
  return PQconnectStartParams ((const char *const *) key_list, (const char *const *) value_list,
                               FALSE);
}

static void
ignore_notice (void *data, const PGresult *notice)
{
}

static gboolean
set_parameter (LadleDatabase *database, const char *name, const char *value, GError **error)
{
  LadlePostgresql *self = database->handle;
  const char *values[] = { name, value };
  g_autoptr (PGresult) result = ladle_postgresql_complete (
      database,
      PQsendQueryParams (self->connection, "SELECT set_config($1, $2, false)", 2, NULL, values,
                         NULL, NULL, 0),
      error);

  return result != NULL;
}

static gboolean
set_up_session (LadleDatabase *database, GError **error)
{
  LadlePostgresql *self = database->handle;
  const char *zone = ladle_zone_get_identifier (database->zone);
  /* The server reads a bare offset with the opposite sign. */
  g_autofree char *offset = strchr ("+-", *zone) != NULL
                                ? g_strdup_printf ("UTC%c%s", *zone == '+' ? '-' : '+', zone + 1)
                                : NULL;
  const char *schema = ladle_address_get_option (database->address, "currentSchema");
  const char *read_only = ladle_address_get_option (database->address, "readOnly");
  const char *string_type = ladle_address_get_option (database->address, "stringtype");
  gint64 n_changed;

  self->untyped_strings = ladle_names_equal (string_type, "unspecified");
  return ladle_postgresql_execute (
             database,
             strcmp (database->address->product, "redshift") == 0
                 ? "SET DateStyle = ISO"
                 : "SET DateStyle = ISO; SET extra_float_digits = 3; SET bytea_output = hex",
             &n_changed, error)
         && set_parameter (database, "TimeZone", offset != NULL ? offset : zone, error)
         && (schema == NULL || set_parameter (database, "search_path", schema, error))
         && (read_only == NULL
             || set_parameter (database, "default_transaction_read_only", read_only, error));
}

gboolean
ladle_postgresql_open (LadleDatabase *database, GError **error)
{
  LadlePostgresql *self = database->handle = g_new0 (LadlePostgresql, 1);
  const char *timeout = ladle_address_get_option (database->address, "connectTimeout");
  gint64 seconds = timeout != NULL ? g_ascii_strtoll (timeout, NULL, 10) : LADLE_CONNECT_SECONDS;
  gint64 deadline = seconds > 0 && seconds < G_MAXINT
                        ? g_get_monotonic_time () + seconds * G_TIME_SPAN_SECOND
                        : 0;
  const char *patience = ladle_address_get_option (database->address, "socketTimeout");
  PostgresPollingStatusType status = PGRES_POLLING_WRITING;

  self->buffer = g_string_new (NULL);
  self->connection = start_connecting (database);
  while (status != PGRES_POLLING_OK)
    {
      if (status == PGRES_POLLING_FAILED || PQstatus (self->connection) == CONNECTION_BAD)
        return fail (database, error);
      if (!wait_for (database, status == PGRES_POLLING_READING ? G_IO_IN : G_IO_OUT, deadline,
                     error))
        return FALSE;
      status = PQconnectPoll (self->connection);
    }
  PQsetNoticeReceiver (self->connection, ignore_notice, NULL);
  PQsetnonblocking (self->connection, TRUE);
  ladle_socket_watch (PQsocket (self->connection));
  self->silence = patience != NULL
                      ? 1000 * MIN (g_ascii_strtoull (patience, NULL, 10), G_MAXINT / 1000)
                      : 0;
  return set_up_session (database, error);
}

void
ladle_postgresql_close (LadleDatabase *database)
{
  LadlePostgresql *self = database->handle;

  /* A server that is busy would not notice that the connection has closed. */
  if (PQtransactionStatus (self->connection) == PQTRANS_ACTIVE)
    ladle_postgresql_cancel (database);
  PQclear (self->row);
  PQfinish (self->connection);
  g_string_free (self->buffer, TRUE);
  g_free (self);
}

gboolean
ladle_postgresql_flush (LadleDatabase *database, int sent, GError **error)
{
  LadlePostgresql *self = database->handle;
  int pending = -1;

  while (sent == 1 && (pending = PQflush (self->connection)) == 1)
    if (!wait_for (database, G_IO_IN | G_IO_OUT, 0, error))
      return FALSE;
    else
      sent = PQconsumeInput (self->connection);
  return pending == 0 || fail (database, error);
}

static gboolean
await_result (LadleDatabase *database, PGresult **result, GError **error)
{
  LadlePostgresql *self = database->handle;

  *result = NULL;
  while (PQisBusy (self->connection))
    if (!wait_for (database, G_IO_IN, 0, error)
        || !(PQconsumeInput (self->connection) || fail (database, error)))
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

  if (!await_result (database, result, error))
    return FALSE;
  if (*result == NULL || PQresultStatus (*result) != PGRES_FATAL_ERROR)
    return TRUE;

  failure = g_steal_pointer (result);
  while (await_result (database, result, NULL) && *result != NULL)
    g_clear_pointer (result, PQclear);
  /* These classes are faults of the connection, the transaction or the server, and not of a row. */
  state = PQresultErrorField (failure, PG_DIAG_SQLSTATE);
  position = PQresultErrorField (failure, PG_DIAG_STATEMENT_POSITION);
  database->error_offset = position != NULL ? g_ascii_strtoll (position, NULL, 10) - 1 : -1;
  return ladle_database_fail (database,
                              state != NULL && PQstatus (self->connection) == CONNECTION_OK
                                  && !g_regex_match_simple ("^(08|25|40|53|57|58|XX)", state, 0, 0),
                              PQresultErrorMessage (failure), error);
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
ladle_postgresql_execute (LadleDatabase *database, const char *sql, gint64 *n_changed,
                          GError **error)
{
  LadlePostgresql *self = database->handle;
  g_autoptr (PGresult)
      result = ladle_postgresql_complete (database, PQsendQuery (self->connection, sql), error);

  *n_changed = result != NULL ? g_ascii_strtoll (PQcmdTuples (result), NULL, 10) : 0;
  if (result == NULL && database->error_offset > 0)
    database->error_offset =
        g_utf8_offset_to_pointer (sql, MIN (database->error_offset, g_utf8_strlen (sql, -1))) - sql;
  /* The server answers so when an earlier error has spoilt the transaction. */
  if (result != NULL && strcmp (sql, "COMMIT") == 0
      && strcmp (PQcmdStatus (result), "ROLLBACK") == 0)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                       _ ("The server rolled the transaction back"));
  return result != NULL;
}
