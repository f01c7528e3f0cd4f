/* Oracle Database. */

#include "db/address.h"

/* The kind of driver, perhaps a login, and then a host with a service or a SID, or a TNS name. */
#define URL \
  "\\w+:(?:(?<user>[^/@]+)/(?<password>[^@]*))?@" \
  "(?:(?://)?(?<host>[\\w.-]+)(?::(?<port>\\d+))?(?<database>[:/].+)|(?<database>.+))"

extern const LadleTypeSystem ladle_types_oracle;

static const LadleProduct products[] = {
  { .name = "ORACLE", .label = "Oracle", .rank = 5, .url = URL },
  { 0 },
};

static const char reserved_words[] =
    " ACCESS ADD ALL ALTER AND ANY ARRAYLEN AS ASC AUDIT BETWEEN BY CHAR CHECK CLUSTER COLUMN"
    " COMMENT COMPRESS CONNECT CREATE CURRENT DATE DECIMAL DEFAULT DELETE DESC DISTINCT DROP ELSE"
    " EXCLUSIVE EXISTS FILE FLOAT FOR FROM GRANT GROUP HAVING IDENTIFIED IMMEDIATE IN INCREMENT"
    " INDEX INITIAL INSERT INTEGER INTERSECT INTO IS LEVEL LIKE LOCK LONG MAXEXTENTS MINUS MODE"
    " MODIFY NOAUDIT NOCOMPRESS NOT NOTFOUND NOWAIT NULL NUMBER OF OFFLINE ON ONLINE OPTION OR"
    " ORDER PCTFREE PRIOR PRIVILEGES PUBLIC RAW RENAME RESOURCE REVOKE ROW ROWID ROWLABEL ROWNUM"
    " ROWS SELECT SESSION SET SHARE SIZE SMALLINT SQLBUF START SUCCESSFUL SYNONYM SYSDATE TABLE"
    " THEN TO TRIGGER UID UNION UNIQUE UPDATE USER VALIDATE VALUES VARCHAR VARCHAR2 VIEW WHENEVER"
    " WHERE WITH ";

static const LadleTypeRule column_types[] = {
  { LADLE_FOR_BOOLEAN, LADLE_ANY_LENGTH, "CHAR(1)" },
  { LADLE_FOR_DATE, LADLE_ANY_LENGTH, "DATE" },
  { LADLE_FOR_TIMESTAMP, LADLE_ANY_LENGTH, "TIMESTAMP" },
  { LADLE_FOR_BINARY, LADLE_ANY_LENGTH, "BLOB" },
  { LADLE_FOR_INTEGER, LADLE_ANY_LENGTH, "INTEGER" },
  { LADLE_FOR_DECIMALS, 0, "NUMBER" },
  { LADLE_FOR_SCALED, LADLE_ANY_LENGTH, "NUMBER($1, $2)" },
  { LADLE_FOR_DECIMALS, LADLE_ANY_LENGTH, "NUMBER($1)" },
  { LADLE_FOR_TEXT, 0, "VARCHAR2(2000)" },
  { LADLE_FOR_TEXT, 1, "CHAR(1)" },
  { LADLE_FOR_TEXT, 2000, "VARCHAR2($1)" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "CLOB" },
  { 0 },
};

/* A database that starts with "/" is a service, and any other a SID. Without a host, it is a TNS
 * name or descriptor. */
static void
add_server (GString *out, const LadleAddress *address, const char *driver)
{
  const char *name = address->database != NULL ? address->database : "";
  const char *kind = *name == '/' ? "SERVICE_NAME" : "SID";
  g_autofree char *descriptor = NULL;

  if (address->host == NULL)
    {
      ladle_connection_string_add (out, "DBQ", name);
      return;
    }
  if (*name == '/' || *name == ':')
    name++;
  descriptor = g_strdup_printf (
      "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=%s)(PORT=%s))(CONNECT_DATA=(%s=%s)))",
      address->host, address->port, kind, name);
  ladle_connection_string_add (out, "DBQ", descriptor);
}

/* clang-format off */
/* A default is a LONG, which no query can search. One that names a sequence is not short. */
static const char uncounted_table[] =
  "SELECT 1 FROM all_tables t WHERE UPPER(REPLACE($1, '\"')) IN (t.owner || '.' || t.table_name, "
  "  DECODE(t.owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'), t.table_name)) "
  "AND NOT EXISTS (SELECT 1 FROM all_triggers g "
  "  WHERE g.table_owner = t.owner AND g.table_name = t.table_name) "
  "AND NOT EXISTS (SELECT 1 FROM all_tab_columns c "
  "  WHERE c.owner = t.owner AND c.table_name = t.table_name AND c.default_length > 8)";

const LadleDialect ladle_dialect_oracle = {
  .name = "Oracle",
  .products = products,
  .port = "1521",
  .odbc = {
    .driver_pattern = "oracle",
    .advice = N_ ("Install Oracle Instant Client with its ODBC package"),
    .add_server = add_server,
    /* Numbers have a point, and a fetch may bring a megabyte. */
    .settings = "NUM=US;FBS=1048576;",
    /* A column that is not bound, as a CLOB cannot be, comes in the client's encoding. */
    .variable = { .name = "NLS_LANG", .value = "AMERICAN_AMERICA.AL32UTF8" },
    .first_sql = "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN' "
                 "NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF' "
                 "NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF TZR'",
    .takes_arrays = TRUE,
    .uncounted_table = uncounted_table,
    .lacks_bigint = TRUE,
    .most_time_digits = 9,
    .fetching = LADLE_ODBC_FETCH_BY_SIZE,
    /* Those are the columns of NUMBER without a size. */
    .calls_decimals_float = TRUE,
    .localises_times = TRUE,
    .size_of_integer_type = 38,
    .types_read_as_text = "RAW|TIME ZONE",
  },

  .naming = {
    .quote = '"',
    .reserved_words = reserved_words,
    .raises_reserved_words = TRUE,
    .exact_pattern = "^[A-Z][A-Z_0-9]*\\z",
  },
  .tables = {
    .column_types = column_types,
    .add_column = "ALTER TABLE $1 ADD ($2 $3)",
    .change_column = "ALTER TABLE $1 MODIFY ($2 $3)",
    .given_key_type = "INTEGER PRIMARY KEY",
  },
  .copying = {
    .exact_session = "ALTER SESSION SET TIME_ZONE = 'UTC' NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS'",
    .table_names_have_case = TRUE,
  },
  .types = &ladle_types_oracle,
  .bytes_literal = "HEXTORAW('$1')",
  .untyped_mark = "?",
  .date_literal = "TO_DATE($1, 'YYYY/MM/DD HH24:MI:SS')",
  .date_mask = "yyyy/MM/dd HH:mm:ss",
  .truncate = "TRUNCATE TABLE $1",
  .next_value = "SELECT $1.nextval FROM dual",
  .before_plan = "EXPLAIN PLAN FOR $1",
  .plan = "SELECT plan_table_output FROM TABLE(DBMS_XPLAN.DISPLAY())",
  .lock_table = "LOCK TABLE $1 IN EXCLUSIVE MODE",

  .read_only_transaction = "SET TRANSACTION READ ONLY",
  .read_only_must_be_first = TRUE,
};
/* clang-format on */
