/* What the files of the MariaDB driver share. It also serves MySQL. */

#pragma once

#include <mysql.h>

#include "db/driver.h"

typedef struct
{
  MYSQL *connection;
  int socket; /* a copy, for the library closes its own after an error */
  unsigned long id;
  gint interrupted;
  LadleStatement *query; /* the one being read */
} LadleMariadb;

/* mariadb-link.c */
gboolean ladle_mariadb_open (LadleDatabase *database, GError **error);
void ladle_mariadb_close (LadleDatabase *database);
void ladle_mariadb_interrupt (LadleDatabase *database);
void ladle_mariadb_cancel (LadleDatabase *database);
gboolean ladle_mariadb_execute (LadleDatabase *database, const char *sql, gint64 *n_changed,
                                GError **error);
/* With the error of @statement, or of the connection if that is NULL. */
gboolean ladle_mariadb_fail (LadleDatabase *database, MYSQL_STMT *statement, const char *sql,
                             GError **error);
