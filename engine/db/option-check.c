#include "db/option-check.h"
#include "db/mariadb-options.h"
#include "db/postgresql.h"

static gboolean
awaits_variable (gpointer name, gpointer value, gpointer unused)
{
  return strstr (value, "${") != NULL || strstr (value, "%%") != NULL;
}

static gboolean
check_address (LadleAddress *address, GError **error)
{
  g_hash_table_foreach_remove (address->options, awaits_variable, NULL);
  if (address->uses_odbc)
    return TRUE;
  if (address->dialect->family == LADLE_FAMILY_MYSQL)
    return ladle_mariadb_check_options (address, error);
  if (address->dialect->family == LADLE_FAMILY_POSTGRESQL)
    return ladle_address_check_options (address, ladle_postgresql_option_limits, error);
  return TRUE;
}

gboolean
ladle_connection_check_options (LadleElement *connection, LadleVariables *variables, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (LadleAddress) address = ladle_address_new (connection, variables, &failure);

  if (address != NULL)
    check_address (address, &failure);
  if (!g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED))
    return TRUE;
  g_propagate_prefixed_error (error, g_steal_pointer (&failure), _ ("The connection “%s”: "),
                              ladle_element_get_text (connection, "name"));
  return FALSE;
}
