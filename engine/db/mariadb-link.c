/* Connects to MariaDB or MySQL. Calls block, so a stop shuts the socket and then ends the session
 * from a second connection. */

#include <errmsg.h>
#include <fcntl.h>
#include <mysqld_error.h>
#include <sys/socket.h>
#include <unistd.h>

#include "db/errand.h"
#include "db/mariadb.h"

typedef struct
{
  MYSQL *connection;
  GStrv login; /* host, user and password */
  unsigned port;
  char *sql;
} Kill;

/* The server quotes the SQL from the place of a syntax error on. */
static gssize
find_error_offset (const char *sql, const char *message)
{
  const char *start = strstr (message, " near '");
  const char *end = g_strrstr (message, "' at line ");
  g_autofree char *quoted = NULL;
  const char *place;

  if (sql == NULL || start == NULL || end == NULL || (start += strlen (" near '")) > end)
    return -1;
  quoted = g_strndup (start, end - start);
  if (g_str_has_suffix (quoted, "..."))
    quoted[end - start - 3] = '\0';
  place = *quoted != '\0' ? g_strrstr (sql, quoted) : strchr (sql, '\0');
  return place != NULL ? place - sql : -1;
}

gboolean
ladle_mariadb_fail (LadleDatabase *database, MYSQL_STMT *statement, const char *sql, GError **error)
{
  MYSQL *connection = ((LadleMariadb *) database->handle)->connection;
  unsigned code = statement != NULL ? mysql_stmt_errno (statement) : mysql_errno (connection);
  const char *state = statement != NULL ? mysql_stmt_sqlstate (statement)
                                        : mysql_sqlstate (connection);
  const char *message = statement != NULL ? mysql_stmt_error (statement) : mysql_error (connection);
  /* These are faults of the connection, the transaction or the server, and not of a row. */
  gboolean is_fault = (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || code >= CER_MIN_ERROR
                      || code == ER_RECORD_FILE_FULL || code == ER_DISK_FULL
                      || code == ER_LOCK_WAIT_TIMEOUT
                      || g_regex_match_simple ("^(08|25|28|40|70)", state, 0, 0);

  database->error_offset = find_error_offset (sql, message);
  return ladle_database_fail (database, !is_fault, message, error);
}

static void
set_flag (MYSQL *connection, enum mysql_option option, gboolean value)
{
  mysql_options (connection, option, &(my_bool){ (my_bool) value });
}

/* Kettle's files hold the options of MySQL's and MariaDB's JDBC drivers. */
static void
set_up_tls (MYSQL *connection, const LadleAddress *address)
{
  const char *mode = ladle_address_get_option (address, "sslMode");
  const char *authority = ladle_address_get_option (address, "serverSslCert");
  gboolean verifies = (mode != NULL && g_ascii_strncasecmp (mode, "verify", strlen ("verify")) == 0)
                      || ladle_address_option_is (address, "verifyServerCertificate", "true")
                      || (authority != NULL
                          && !ladle_address_option_is (address, "trustServerCertificate", "true"));

  set_flag (connection, MYSQL_OPT_SSL_ENFORCE,
            verifies || ladle_names_equal (mode, "required") || ladle_names_equal (mode, "trust")
                || ladle_names_equal (mode, "preferred")
                || ladle_address_option_is (address, "useSSL", "true")
                || ladle_address_option_is (address, "requireSSL", "true"));
  set_flag (connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, verifies);
  if (authority != NULL)
    mysql_options (connection, MYSQL_OPT_SSL_CA, authority);
}

static gboolean
requires_tls (const LadleAddress *address)
{
  return ladle_address_option_is (address, "requireSSL", "true")
         || ladle_address_option_is (address, "sslMode", "required")
         || ladle_address_option_is (address, "sslMode", "trust")
         || (strcmp (address->product, "mariadb") == 0
             && ladle_address_option_is (address, "useSSL", "true"));
}

static MYSQL *
make_connection (const LadleAddress *address)
{
  static gsize initialised;
  const char *timeout = ladle_address_get_option (address, "connectTimeout");
  unsigned seconds = timeout != NULL ? (g_ascii_strtoull (timeout, NULL, 10) + 999) / 1000
                                     : LADLE_CONNECT_SECONDS;
  const char *patience = ladle_address_get_option (address, "socketTimeout");
  unsigned silence = patience != NULL ? (g_ascii_strtoull (patience, NULL, 10) + 999) / 1000 : 0;
  MYSQL *connection;

  if (g_once_init_enter (&initialised))
    {
      mysql_library_init (0, NULL, NULL);
      g_once_init_leave (&initialised, TRUE);
    }
  connection = mysql_init (NULL);
  mysql_options (connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options (connection, MYSQL_OPT_PROTOCOL, &(unsigned){ MYSQL_PROTOCOL_TCP });
  mysql_options (connection, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  mysql_options (connection, MYSQL_OPT_READ_TIMEOUT, &silence);
  mysql_options (connection, MYSQL_OPT_WRITE_TIMEOUT, &silence);
  mysql_options (connection, MYSQL_OPT_LOCAL_INFILE,
                 &(unsigned){ ladle_address_option_is (address, "allowLoadLocalInfile", "true") });
  set_up_tls (connection, address);
  return connection;
}

gboolean
ladle_mariadb_open (LadleDatabase *database, GError **error)
{
  const LadleAddress *address = database->address;
  LadleMariadb *self = database->handle = g_new0 (LadleMariadb, 1);
  const char *variables = ladle_address_get_option (address, "sessionVariables");
  /* A step downstream may keep a result waiting for long. */
  g_autofree char *setup = g_strjoin (", ", "SET net_write_timeout = 86400", variables, NULL);
  unsigned long flags =
      CLIENT_FOUND_ROWS | CLIENT_MULTI_RESULTS
      | (ladle_address_option_is (address, "allowMultiQueries", "true") ? CLIENT_MULTI_STATEMENTS
                                                                        : 0)
      | (ladle_address_option_is (address, "useCompression", "true") ? CLIENT_COMPRESS : 0);
  gint64 n_changed;

  self->connection = make_connection (address);
  if (mysql_real_connect (self->connection, address->host != NULL ? address->host : "localhost",
                          address->user, address->password, address->database,
                          (unsigned) g_ascii_strtoull (address->port, NULL, 10), NULL, flags)
      == NULL)
    return ladle_database_fail (database, FALSE, mysql_error (self->connection), error);
  if (requires_tls (address) && mysql_get_ssl_cipher (self->connection) == NULL)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                       _ ("The connection requires TLS, and the server does not offer it"));
  self->socket = fcntl (mysql_get_socket (self->connection), F_DUPFD_CLOEXEC, 0);
  self->id = mysql_thread_id (self->connection);
  ladle_socket_watch (self->socket);
  return ladle_mariadb_execute (database, setup, &n_changed, error);
}

static gpointer
send_kill (gpointer data)
{
  Kill *kill = data;

  if (mysql_real_connect (kill->connection, kill->login[0], kill->login[1], kill->login[2], NULL,
                          kill->port, NULL, 0)
      != NULL)
    mysql_query (kill->connection, kill->sql);
  return NULL;
}

static void
free_kill (gpointer data)
{
  Kill *kill = data;

  mysql_close (kill->connection);
  g_strfreev (kill->login);
  g_free (kill->sql);
  g_free (kill);
}

static void
kill_from_outside (LadleDatabase *database, const char *what)
{
  const LadleAddress *address = database->address;
  const char *login[] = { address->host != NULL ? address->host : "localhost",
                          address->user != NULL ? address->user : "", address->password, NULL };
  Kill kill = { make_connection (address), g_strdupv ((char **) login),
                (unsigned) g_ascii_strtoull (address->port, NULL, 10),
                g_strdup_printf ("KILL %s %lu", what, ((LadleMariadb *) database->handle)->id) };

  ladle_run_errand (send_kill, g_memdup2 (&kill, sizeof kill), free_kill, LADLE_CANCEL_TIMEOUT,
                    NULL);
}

void
ladle_mariadb_cancel (LadleDatabase *database)
{
  if (!g_atomic_int_get (&((LadleMariadb *) database->handle)->interrupted))
    kill_from_outside (database, "QUERY");
}

void
ladle_mariadb_interrupt (LadleDatabase *database)
{
  LadleMariadb *self = database->handle;

  if (g_atomic_int_compare_and_exchange (&self->interrupted, FALSE, TRUE))
    shutdown (self->socket, SHUT_RDWR);
}

void
ladle_mariadb_close (LadleDatabase *database)
{
  LadleMariadb *self = database->handle;

  /* A server that is busy would not notice that the connection has closed. */
  if (g_atomic_int_get (&self->interrupted))
    kill_from_outside (database, "CONNECTION");
  if (self->id != 0)
    close (self->socket);
  mysql_close (self->connection);
  g_free (self);
}

gboolean
ladle_mariadb_execute (LadleDatabase *database, const char *sql, gint64 *n_changed, GError **error)
{
  MYSQL *connection = ((LadleMariadb *) database->handle)->connection;
  int status = mysql_real_query (connection, sql, strlen (sql)) != 0;

  *n_changed = status == 0 && mysql_field_count (connection) == 0
                   ? (gint64) mysql_affected_rows (connection)
                   : 0;
  for (; status == 0; status = mysql_next_result (connection))
    {
      mysql_free_result (mysql_use_result (connection));
      if (mysql_errno (connection) != 0)
        return ladle_mariadb_fail (database, NULL, sql, error);
    }
  return status < 0 || ladle_mariadb_fail (database, NULL, sql, error);
}
