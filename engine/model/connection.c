#include "model/connection.h"
#include "model/connection-types.h"
#include "model/shared-connections.h"

static const LadleChoice accesses[] = {
  { "Native", N_ ("Native"), .is_fallback = TRUE },
  { "ODBC", "ODBC" },
  { "JNDI", "JNDI" },
  { "OCI", "OCI" },
  { "Plugin", N_ ("Plugin"), .unsupported = TRUE },
  { 0 },
};

static const LadleOption extra_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Option") },
  { "value", LADLE_OPTION_TEXT, N_ ("Value"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

/* The table and its texts are kept for good. */
static LadleOption *
make_options (void)
{
  const LadleConnectionType *initial = ladle_connection_types_get_initial ();
  g_autofree char *files = ladle_connection_types_dup_codes (LADLE_CONNECTION_TO_FILE);
  g_autofree char *urls = ladle_connection_types_dup_codes (LADLE_CONNECTION_TO_URL);
  const char *has_server = g_strdup_printf ("type!=%s|%s&access!=ODBC|JNDI", files, urls);
  const char *has_login = g_strdup_printf ("type!=%s&access!=JNDI", files);
  const char *has_url = g_strdup_printf ("type=%s&access!=ODBC|JNDI", urls);
  const LadleOption options[] = {
    { .kind = LADLE_OPTION_PAGE, .label = N_ ("General") },
    { "name", LADLE_OPTION_TEXT, N_ ("Connection name"),
      N_ ("Steps choose the connection by this name."), .flags = LADLE_OPTION_REQUIRED },
    { "type", LADLE_OPTION_CHOICE, N_ ("Database type"), .initial = initial->code,
      .choices = ladle_connection_types_get_choices () },
    { "access", LADLE_OPTION_CHOICE, N_ ("Access"), .flags = LADLE_OPTION_BESIDE,
      .initial = "Native", .choices = accesses },
    { "server", LADLE_OPTION_TEXT, N_ ("Host name"), .flags = LADLE_OPTION_VARIABLES,
      .initial = "localhost", .when = has_server },
    { "port", LADLE_OPTION_INTEGER, N_ ("Port"),
      .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = initial->port,
      .when = has_server },
    { "database", LADLE_OPTION_TEXT, N_ ("Database"),
      N_ ("For SQLite, the path of its file. For ODBC or JNDI, the name of the data source."),
      LADLE_OPTION_VARIABLES },
    { LADLE_CONNECTION_ATTRIBUTE ("CUSTOM_URL"), LADLE_OPTION_TEXT, N_ ("JDBC URL"),
      .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_OMITTED, .when = has_url },
    { "username", LADLE_OPTION_TEXT, N_ ("User name"), .flags = LADLE_OPTION_VARIABLES,
      .when = has_login },
    { "password", LADLE_OPTION_PASSWORD, N_ ("Password"),
      N_ ("It is saved in a form that anyone can read back. A variable keeps it out of the file."),
      .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "Encrypted ",
      .when = has_login },
    { LADLE_CONNECTION_ATTRIBUTE ("MSSQLUseIntegratedSecurity"), LADLE_OPTION_TEXT,
      .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED },
    { LADLE_CONNECTION_ATTRIBUTE ("MSSQL_DOUBLE_DECIMAL_SEPARATOR"), LADLE_OPTION_BOOLEAN,
      .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED },
    { LADLE_CONNECTION_ATTRIBUTE ("STRICT_NUMBER_38_INTERPRETATION"), LADLE_OPTION_BOOLEAN,
      .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED },
    { "servername", LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN },
    { "data_tablespace", LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN },
    { "index_tablespace", LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN },

    { .kind = LADLE_OPTION_PAGE, .label = N_ ("Advanced") },
    { LADLE_CONNECTION_ATTRIBUTE ("FORCE_IDENTIFIERS_TO_LOWERCASE"), LADLE_OPTION_BOOLEAN,
      N_ ("Force names to lower case") },
    { LADLE_CONNECTION_ATTRIBUTE ("FORCE_IDENTIFIERS_TO_UPPERCASE"), LADLE_OPTION_BOOLEAN,
      N_ ("Force names to upper case"), .flags = LADLE_OPTION_BESIDE },
    { LADLE_CONNECTION_ATTRIBUTE ("IS_CLUSTERED"), LADLE_OPTION_BOOLEAN,
      .flags = LADLE_OPTION_HIDDEN },
    { LADLE_CONNECTION_ATTRIBUTE ("PORT_NUMBER"), LADLE_OPTION_TEXT,
      .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_VARIABLES, .initial = initial->port },
    { LADLE_CONNECTION_ATTRIBUTE ("PRESERVE_RESERVED_WORD_CASE"), LADLE_OPTION_BOOLEAN,
      N_ ("Keep the case of reserved words"), .initial = "Y", .missing = "Y" },
    { LADLE_CONNECTION_ATTRIBUTE ("QUOTE_ALL_FIELDS"), LADLE_OPTION_BOOLEAN, N_ ("Quote all names"),
      .flags = LADLE_OPTION_BESIDE },
    { LADLE_CONNECTION_ATTRIBUTE ("SUPPORTS_BOOLEAN_DATA_TYPE"), LADLE_OPTION_BOOLEAN,
      N_ ("Supports the Boolean type"), N_ ("Otherwise Booleans are written as Y and N."),
      .initial = "Y" },
    { LADLE_CONNECTION_ATTRIBUTE ("SUPPORTS_TIMESTAMP_DATA_TYPE"), LADLE_OPTION_BOOLEAN,
      N_ ("Supports the Timestamp type"), N_ ("Otherwise timestamps are read as Dates."),
      .flags = LADLE_OPTION_BESIDE, .initial = "Y" },
    { LADLE_CONNECTION_ATTRIBUTE ("USE_POOLING"), LADLE_OPTION_BOOLEAN,
      .flags = LADLE_OPTION_HIDDEN },
    { LADLE_CONNECTION_ATTRIBUTE ("PREFERRED_SCHEMA_NAME"), LADLE_OPTION_TEXT,
      N_ ("Preferred schema"), N_ ("For steps that name none."),
      LADLE_OPTION_VARIABLES | LADLE_OPTION_OMITTED },
    { LADLE_CONNECTION_ATTRIBUTE ("SQL_CONNECT"), LADLE_OPTION_SQL, N_ ("SQL to run on connecting"),
      .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_OMITTED },

    { .kind = LADLE_OPTION_PAGE, .label = N_ ("Options") },
    { LADLE_CONNECTION_EXTRA_OPTIONS, LADLE_OPTION_TABLE, N_ ("Options of the driver"),
      N_ ("Under their JDBC names, such as sslmode or useSSL."), LADLE_OPTION_OMITTED,
      .columns = extra_columns },
    { 0 },
  };

  return g_memdup2 (options, sizeof options);
}

const LadleOption *
ladle_connection_get_options (void)
{
  static LadleOption *options;

  if (g_once_init_enter (&options))
    g_once_init_leave (&options, make_options ());
  return options;
}

/* The name of the driver's option that @attribute holds, or NULL. */
static const char *
get_option_name (const LadleElement *connection, const LadleElement *attribute)
{
  g_autofree char *prefix = g_strconcat ("EXTRA_OPTION_",
                                         ladle_element_get_text (connection, "type"), ".", NULL);
  const char *code = ladle_element_get_text (attribute, "code");

  return code != NULL && g_ascii_strncasecmp (code, prefix, strlen (prefix)) == 0
                 && code[strlen (prefix)] != '\0'
             ? code + strlen (prefix)
             : NULL;
}

LadleElement *
ladle_connection_unfold_options (LadleElement *connection)
{
  g_autoptr (GPtrArray) attributes = ladle_element_find_all (connection, "attributes/attribute");
  LadleElement *unfolded = ladle_element_ref (connection);

  for (guint i = 0; i < attributes->len; i++)
    if (get_option_name (connection, attributes->pdata[i]) != NULL)
      {
        LadleElement *row = ladle_element_new (LADLE_CONNECTION_EXTRA_OPTIONS, NULL);

        ladle_element_set_text (&row, "name", get_option_name (connection, attributes->pdata[i]));
        ladle_element_set_text (&row, "value",
                                ladle_element_get_text (attributes->pdata[i], "attribute"));
        ladle_element_append (&unfolded, row);
      }
  return unfolded;
}

LadleElement *
ladle_connection_fold_options (LadleElement *unfolded)
{
  g_autoptr (GPtrArray) rows = ladle_element_find_all (unfolded, LADLE_CONNECTION_EXTRA_OPTIONS);
  g_autoptr (GPtrArray) old = ladle_element_find_all (unfolded, "attributes/attribute");
  g_autoptr (GPtrArray) attributes = ladle_element_array_new ();
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  g_autoptr (LadleElement)
      bare = ladle_element_with_all (unfolded, LADLE_CONNECTION_EXTRA_OPTIONS, none);

  for (guint i = 0; i < old->len; i++)
    {
      const char *name = get_option_name (unfolded, old->pdata[i]);
      guint row = 0;

      while (row < rows->len
             && g_strcmp0 (ladle_element_get_text (rows->pdata[row], "name"), name) != 0)
        row++;
      if (name == NULL)
        g_ptr_array_add (attributes, ladle_element_ref (old->pdata[i]));
      else if (row < rows->len)
        g_ptr_array_add (
            attributes, ladle_element_with_text (
                            old->pdata[i], "attribute",
                            ladle_element_get_text (g_ptr_array_steal_index (rows, row), "value")));
    }
  for (guint i = 0; i < rows->len; i++)
    if (ladle_element_get_text (rows->pdata[i], "name") != NULL)
      {
        g_autofree char *code = g_strdup_printf ("EXTRA_OPTION_%s.%s",
                                                 ladle_element_get_text (unfolded, "type"),
                                                 ladle_element_get_text (rows->pdata[i], "name"));
        LadleElement *attribute = ladle_element_new ("attribute", NULL);

        ladle_element_set_text (&attribute, "code", code);
        ladle_element_set_text (&attribute, "attribute",
                                ladle_element_get_text (rows->pdata[i], "value"));
        g_ptr_array_add (attributes, attribute);
      }
  return ladle_element_with_all (bare, "attributes/attribute", attributes);
}

LadleElement *
ladle_connection_element_new (const char *name)
{
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (ladle_connection_get_options (), NULL, NULL);
  g_autoptr (LadleElement) blank = ladle_element_parse (
      "<connection><name/><server/><type/><access/><database/><port/></connection>", NULL);

  ladle_settings_set_string (settings, "name", name);
  return ladle_settings_store (settings, blank);
}

LadleElement *
ladle_connection_resolve (const LadleGraph *graph, const char *name, LadleVariables *variables,
                          GError **error)
{
  g_autoptr (GPtrArray) shared = ladle_shared_connections_load (graph, variables, error);
  LadleElement *found;

  if (shared == NULL)
    return NULL;
  if ((found = ladle_connections_find (shared, name)) != NULL
      || (found = ladle_graph_find_connection (graph, name)) != NULL)
    return ladle_element_ref (found);
  if (name == NULL)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No connection is chosen"));
  else
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("There is no connection “%s”"), name);
  return NULL;
}

gboolean
ladle_connection_check (LadleElement *connection, GError **error)
{
  const char *name = ladle_element_get_text (connection, "name");
  const char *type = ladle_element_get_text (connection, "type");
  const LadleChoice *access = ladle_choices_find (accesses,
                                                  ladle_element_get_text (connection, "access"));

  if (ladle_choices_find (ladle_connection_types_get_choices (), type) == NULL)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED,
                       _ ("The connection “%s” has the unsupported type %s"), name,
                       type != NULL ? type : "-");
  if (access != NULL && access->unsupported)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED,
                       _ ("The connection “%s” uses unsupported %s access"), name, access->code);
  if (ladle_element_get_boolean (connection, LADLE_CONNECTION_ATTRIBUTE ("IS_CLUSTERED"), FALSE))
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED,
                       _ ("The connection “%s” uses the unsupported option %s"), name,
                       "IS_CLUSTERED");
  return TRUE;
}
