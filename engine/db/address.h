/* Where a connection leads, once its variables, JNDI name or JDBC URL have been resolved. */

#pragma once

#include "db/dialect.h"
#include "document/connection.h"

/* A string that is not known is NULL. */
typedef struct
{
  const LadleDialect *dialect;
  gboolean uses_odbc;
  char *product;     /* Kettle's type, or the name in the URL, in lower case */
  char *data_source; /* the name of an ODBC data source, which stands for the next three */
  char *host;
  char *port;
  char *database;
  char *user;
  char *password;
  GHashTable *options; /* of the driver, under JDBC's names */
} LadleAddress;

/* For one of Kettle's types, which may be NULL. Its usual port is NULL if it has none. */
const LadleDialect *ladle_dialect_for_type (const char *type);
const char *ladle_get_usual_port (const char *type);

LadleAddress *ladle_address_new (LadleElement *connection, LadleVariables *variables,
                                 GError **error);
void ladle_address_free (LadleAddress *self);

/* NULL if it is not set. Names match in any letter case. */
const char *ladle_address_get_option (const LadleAddress *self, const char *name);
gboolean ladle_address_option_is (const LadleAddress *self, const char *name, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleAddress, ladle_address_free)
