/* MySQL and MariaDB. */

#include "db/sql/dialect.h"

extern const LadleTypeSystem ladle_types_mysql;

static const LadleProduct products[] = {
  { .name = "MYSQL", .label = "MySQL", .rank = 3, .url = LADLE_URL_WITH_HOST_LIST },
  { .name = "MARIADB",
    .label = "MariaDB",
    .rank = 4,
    .parent = "MYSQL",
    .url = LADLE_URL_WITH_HOST_LIST,
    .has_own_jdbc_driver = TRUE,
    .keeps_escapes_in_options = TRUE },
  { 0 },
};

static const char reserved_words[] =
    " ADD ALL ALTER ANALYZE AND AS ASC ASENSITIVE BEFORE BETWEEN BIGINT BINARY BLOB BOTH BY CALL"
    " CASCADE CASE CHANGE CHAR CHARACTER CHECK COLLATE COLUMN CONDITION CONNECTION CONSTRAINT"
    " CONTINUE CONVERT CREATE CROSS CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER"
    " CURSOR DATABASE DATABASES DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND DEC DECIMAL DECLARE"
    " DEFAULT DELAYED DELETE DESC DESCRIBE DETERMINISTIC DISTINCT DISTINCTROW DIV DOUBLE DROP DUAL"
    " EACH ELSE ELSEIF ENCLOSED ESCAPED EXISTS EXIT EXPLAIN FALSE FETCH FLOAT FOR FORCE FOREIGN"
    " FROM FULLTEXT GOTO GRANT GROUP HAVING HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE HOUR_SECOND"
    " IF IGNORE IN INDEX INFILE INNER INOUT INSENSITIVE INSERT INT INTEGER INTERVAL INTO IS"
    " ITERATE JOIN KEY KEYS KILL LEADING LEAVE LEFT LIKE LIMIT LINES LOAD LOCALTIME LOCALTIMESTAMP"
    " LOCATE LOCK LONG LONGBLOB LONGTEXT LOOP LOW_PRIORITY MATCH MEDIUMBLOB MEDIUMINT MEDIUMTEXT"
    " MIDDLEINT MINUTE_MICROSECOND MINUTE_SECOND MOD MODIFIES NATURAL NOT NO_WRITE_TO_BINLOG NULL"
    " NUMERIC ON OPTIMIZE OPTION OPTIONALLY OR ORDER OUT OUTER OUTFILE POSITION PRECISION PRIMARY"
    " PROCEDURE PURGE READ READS REAL REFERENCES REGEXP RENAME REPEAT REPLACE REQUIRE RESTRICT"
    " RETURN REVOKE RIGHT RLIKE SCHEMA SCHEMAS SECOND_MICROSECOND SELECT SENSITIVE SEPARATOR SET"
    " SHOW SMALLINT SONAME SPATIAL SPECIFIC SQL SQLEXCEPTION SQLSTATE SQLWARNING SQL_BIG_RESULT"
    " SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT SSL STARTING STRAIGHT_JOIN TABLE TERMINATED THEN"
    " TINYBLOB TINYINT TINYTEXT TO TRAILING TRIGGER TRUE UNDO UNION UNIQUE UNLOCK UNSIGNED UPDATE"
    " USAGE USE USING UTC_DATE UTC_TIME UTC_TIMESTAMP VALUES VARBINARY VARCHAR VARCHARACTER"
    " VARYING WHEN WHERE WHILE WITH WRITE XOR YEAR_MONTH ZEROFILL ";

static const LadleTypeRule column_types[] = {
  { LADLE_FOR_BOOLEAN, LADLE_ANY_LENGTH, "BOOLEAN" },
  { LADLE_FOR_DATES, LADLE_ANY_LENGTH, "DATETIME" },
  { LADLE_FOR_BINARY, LADLE_ANY_LENGTH, "LONGBLOB" },
  { LADLE_FOR_WHOLE, 9, "INT" },
  { LADLE_FOR_WHOLE, 18, "BIGINT" },
  { LADLE_FOR_NUMBERS, 15, "DOUBLE" },
  { LADLE_FOR_SCALED, LADLE_ANY_LENGTH, "DECIMAL($1, $2)" },
  { LADLE_FOR_NUMBERS, LADLE_ANY_LENGTH, "DECIMAL($1)" },
  { LADLE_FOR_TEXT, 0, "TINYTEXT" },
  { LADLE_FOR_TEXT, 1, "CHAR(1)" },
  { LADLE_FOR_TEXT, 255, "VARCHAR($1)" },
  { LADLE_FOR_TEXT, 65535, "TEXT" },
  { LADLE_FOR_TEXT, LADLE_LONGEST_TEXT, "MEDIUMTEXT" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "LONGTEXT" },
  { 0 },
};

/* clang-format off */
#define SCHEMA "coalesce($1, database())"
#define OF_TABLE " WHERE table_schema = " SCHEMA " AND table_name = $2"
#define DATABASES \
  "SELECT schema_name, NULL FROM information_schema.schemata " \
  "ORDER BY schema_name IN ('information_schema', 'mysql', 'performance_schema', 'sys'), 1"
#define RELATIONS(test) \
  "SELECT table_name, table_schema FROM information_schema.tables " \
  "WHERE table_schema = " SCHEMA " AND table_type " test " '%VIEW' ORDER BY 1"

/* The server opens only one table for a condition of this form. */
#define IS_TABLE(schema, table) " " schema " = COALESCE(?, DATABASE()) AND " table " = ? "
#define MAY_SEE_TRIGGERS(view) \
  "EXISTS (SELECT 1 FROM information_schema." view " WHERE privilege_type = 'TRIGGER' " \
  "AND REPLACE(grantee, '''', '') = CURRENT_USER()"
#define HAS_FOREIGN_KEY_WITH(rule) \
  "EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE" IS_TABLE ( \
      "constraint_schema", "table_name") "AND " rule " NOT IN ('RESTRICT', 'NO ACTION'))"

/* A cascade fires no triggers here, so it can come back only through the table's own keys. Outside
 * strict mode, a value that does not fit is stored as another. */
static const char table_traits[] =
  "SELECT table_type = 'BASE TABLE' AND engine IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY') "
  "  AND @@sql_mode LIKE '%STRICT%' "
  "  AND NOT EXISTS (SELECT 1 FROM information_schema.triggers "
  "    WHERE" IS_TABLE ("event_object_schema", "event_object_table") ") "
  "  AND (" MAY_SEE_TRIGGERS ("user_privileges") ") "
  "    OR " MAY_SEE_TRIGGERS ("schema_privileges")
  "      AND COALESCE(?, DATABASE()) LIKE table_schema AND ? IS NOT NULL) "
  "    OR " MAY_SEE_TRIGGERS ("table_privileges")
  "      AND" IS_TABLE ("table_schema", "table_name") ")) "
  "  AND NOT " HAS_FOREIGN_KEY_WITH ("update_rule") ", "
  HAS_FOREIGN_KEY_WITH ("delete_rule") ", 1, 0, 0, "
  "engine = 'InnoDB' AND NOT @@innodb_rollback_on_timeout, "
  "EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE"
     IS_TABLE ("constraint_schema", "table_name") "AND referenced_table_name = table_name), "
  /* Only MariaDB reads the first kind of comment, and only MySQL the second. */
  "1 /*M!100300 - 1 */, 0 /*M!100303 + 1 */ /*!80019 + 2 */ "
  "FROM information_schema.tables WHERE" IS_TABLE ("table_schema", "table_name");

static const char column_traits[] =
  "SELECT column_name, "
  "CASE WHEN data_type IN ('tinyint', 'smallint', 'mediumint', 'int', 'bigint') THEN 1 "
  "  WHEN data_type = 'date' THEN 4 WHEN data_type IN ('datetime', 'timestamp') THEN 5 "
  "  WHEN data_type = 'decimal' THEN 6 WHEN data_type = 'double' AND numeric_scale IS NULL THEN 7 "
  "  WHEN data_type = 'float' THEN 8 WHEN data_type LIKE '%blob' OR data_type LIKE '%binary' THEN 9 "
  "  WHEN data_type NOT LIKE '%char' AND data_type NOT LIKE '%text' THEN 0 "
  /* This one lacks some of ASCII. */
  "  WHEN character_set_name = 'swe7' THEN 0 "
  "  WHEN data_type = 'char' AND @@sql_mode LIKE '%PAD_CHAR%' THEN 0 "
  "  WHEN collation_name LIKE 'utf8%bin' THEN 2 ELSE 3 END, "
  "extra LIKE '%auto_increment%' OR column_default LIKE '%nextval(%', "
  "extra LIKE '%on update%' OR extra LIKE '%VIRTUAL%' OR extra LIKE '%STORED%', "
  /* A part of an index that is an expression has no name. */
  "COALESCE(column_name IN (SELECT s.column_name FROM information_schema.statistics s WHERE"
     IS_TABLE ("s.table_schema", "s.table_name") "AND non_unique = 0), 1), "
  "column_key <> '', "
  "CASE data_type WHEN 'binary' THEN character_maximum_length "
  "  ELSE COALESCE(numeric_scale, datetime_precision) END, "
  "data_type = 'binary' OR data_type = 'timestamp' AND is_nullable = 'NO', "
  "character_set_name <> 'utf8mb4', "
  "CONCAT('CONVERT($1 USING ', character_set_name, ') COLLATE ', collation_name), "
  /* Equal texts may differ in the part of them that an index has. */
  "IF(column_key = 'PRI' AND @@unique_checks, (SELECT IF(count(sub_part) = 0, count(*), 0) "
  "  FROM information_schema.statistics s WHERE" IS_TABLE ("s.table_schema", "s.table_name")
  "  AND index_name = 'PRIMARY'), 0) "
  "FROM information_schema.columns WHERE" IS_TABLE ("table_schema", "table_name");

/* All transactions that have only read have the id 0. */
static const char mariadb_row_waits[] =
  "SELECT w.trx_mysql_thread_id, w.trx_mysql_thread_id, h.trx_mysql_thread_id "
  "FROM information_schema.innodb_lock_waits l "
  "JOIN information_schema.innodb_trx w ON w.trx_requested_lock_id = l.requested_lock_id "
  "LEFT JOIN information_schema.innodb_trx h ON h.trx_id = l.blocking_trx_id AND h.trx_id <> 0";

static const char mysql_row_waits[] =
  "SELECT w.trx_mysql_thread_id, w.trx_mysql_thread_id, h.trx_mysql_thread_id "
  "FROM performance_schema.data_lock_waits l "
  "JOIN information_schema.innodb_trx w ON w.trx_id = l.requesting_engine_transaction_id "
  "LEFT JOIN information_schema.innodb_trx h ON h.trx_id = l.blocking_engine_transaction_id";

/* Only the pairs that are sure to conflict. Others queue behind a request for the whole table. */
static const char table_waits[] =
  "SELECT w.processlist_id, w.processlist_id, h.processlist_id "
  "FROM performance_schema.metadata_locks p "
  "JOIN performance_schema.metadata_locks g USING (object_type, object_schema, object_name) "
  "JOIN performance_schema.threads w ON w.thread_id = p.owner_thread_id "
  "JOIN performance_schema.threads h ON h.thread_id = g.owner_thread_id "
  "WHERE p.lock_status = 'PENDING' AND w.thread_id <> h.thread_id AND IF(g.lock_status = 'GRANTED', "
  "p.lock_type IN ('EXCLUSIVE', 'SHARED_NO_READ_WRITE') "
  "OR g.lock_type IN ('EXCLUSIVE', 'SHARED_NO_READ_WRITE'), "
  "g.lock_type = 'EXCLUSIVE' AND p.lock_type <> 'EXCLUSIVE')";

/* Every user sees their own sessions in this list. */
static const char listed_waits[] =
  "SELECT id, id, NULL, IF(state = 'Waiting for table metadata lock', LEFT(info, 1000), NULL), db "
  "FROM information_schema.processlist WHERE state LIKE 'Waiting for%lock' OR state = 'User lock'";

static const char busy_sessions[] =
  "SELECT id, id FROM information_schema.processlist WHERE info IS NOT NULL AND time > 0";

#define SQL_NAME "(?:`[^`]+`|[\\w$]+)"
static const char takes_whole_table[] =
  "^\\s*(?:TRUNCATE(?:\\s+TABLE)?|(?:ALTER|RENAME|DROP)\\s+TABLE(?:\\s+IF\\s+EXISTS)?"
  "|(?:CREATE(?:\\s+UNIQUE)?|DROP)\\s+INDEX\\s+" SQL_NAME "\\s+ON)"
  "\\s+(" SQL_NAME "\\.)?(" SQL_NAME ")";

#define NOTE_CHANGE(event, rows) \
  "CREATE TRIGGER $1$2_" event " AFTER " event " ON $3 FOR EACH ROW\n" \
  "INSERT INTO $1$2 ($4, ladle_taken) VALUES " rows

static const char *const change_log[] = {
  "CREATE TABLE $1$2 (ladle_id BIGINT AUTO_INCREMENT PRIMARY KEY, KEY ladle_taken (ladle_taken)) "
  "ENGINE = InnoDB\n"
  "SELECT $4, 0 AS ladle_taken FROM (SELECT 1 AS ladle_one) ladle_one LEFT JOIN $3 ON FALSE",
  NOTE_CHANGE ("insert", "($6, 0)"),
  NOTE_CHANGE ("update", "($5, 0), ($6, 0)"),
  NOTE_CHANGE ("delete", "($5, 0)"),
  NULL,
};

/* At this level, a scan of the table for an update passes over rows that are not committed. */
#define WITHOUT_GAP_LOCKS "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;\n"

const LadleDialect ladle_dialect_mysql = {
  .name = "MySQL",
  .products = products,
  .port = "3306",
  .protocol = "mysql",
  .has_host_lists = TRUE,
  .odbc = {
    /* Otherwise the driver holds a whole result in memory. */
    .settings = "NO_CACHE=1;",
    /* A lax server would cut values that do not fit. */
    .first_sql = "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')",
    .last_key = "SELECT last_insert_id()",
    .takes_durations = TRUE,
  },

  .syntax = {
    .has_backslash_escapes = TRUE,
    .has_hash_comments = TRUE,
  },
  .naming = {
    .quote = '`',
    .reserved_words = reserved_words,
    .quotes_hash = TRUE,
  },
  .tables = {
    .column_types = column_types,
    .add_column = "ALTER TABLE $1 ADD $2 $3",
    .change_column = "ALTER TABLE $1 MODIFY $2 $3",
    .automatic_key_type = "BIGINT AUTO_INCREMENT PRIMARY KEY",
    .unsized_text_is_short = TRUE,
    .hides_text_lengths = TRUE,
  },
  .copying = {
    .exact_session =
      "SET time_zone = '+00:00', foreign_key_checks = 0, sql_mode = "
      "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'",
    .exact_options = (const char *const[]){ "characterEncoding", "UTF-8", NULL },
    .has_limit = TRUE,
    .may_ignore_aliases = TRUE,
    .create_schema = "CREATE DATABASE IF NOT EXISTS $1",
    .changes = {
      .creation = change_log,
      .removal = "DROP TRIGGER IF EXISTS $1$2_insert;\nDROP TRIGGER IF EXISTS $1$2_update;\n"
                 "DROP TRIGGER IF EXISTS $1$2_delete;\nDROP TABLE IF EXISTS $1$2",
      .list_triggers = "SELECT trigger_name FROM information_schema.triggers\n"
                       "WHERE event_object_schema = coalesce($7, database()) "
                       "AND trigger_name IN ('$2_insert', '$2_update', '$2_delete')",
      .n_triggers = 3,
      .take = WITHOUT_GAP_LOCKS "UPDATE $1$2 IGNORE INDEX (ladle_taken) SET ladle_taken = 1",
      .forget = WITHOUT_GAP_LOCKS
                "DELETE $1$2 FROM $1$2 FORCE INDEX (ladle_taken) WHERE ladle_taken = 1",
      .bypasses = "SELECT 1 FROM information_schema.referential_constraints "
                  "WHERE constraint_schema = " SCHEMA " AND table_name = $2 "
                  "AND (update_rule NOT IN ('RESTRICT', 'NO ACTION') "
                  "OR delete_rule NOT IN ('RESTRICT', 'NO ACTION'))",
    },
  },
  .types = &ladle_types_mysql,
  .untyped_mark = "?",
  .truncate = "TRUNCATE TABLE $1",
  .plan = "EXPLAIN $1",
  .lock_table = "LOCK TABLES $1 WRITE",

  /* After a statement that commits by itself, such as TRUNCATE, the server would commit each one. */
  .before_long_transaction = "SET autocommit = 0",
  /* A procedure can commit, and some tables cannot roll back. */
  .read_only_session = "SET SESSION TRANSACTION READ ONLY",
  .read_write_session = "SET SESSION TRANSACTION READ WRITE",
  .read_only_refusal = "READ ONLY",

  .has_auto_increment = TRUE,
  .first_automatic_key = 1,
  .accepts_given_keys = TRUE,
  .counters_follow_values = TRUE,
  .booleans_are_numbers = TRUE,
  .suits_grouped_lookups = TRUE,
  .converts_operands_unevenly = TRUE,
  .returns_into_variables = TRUE,

  .catalog = {
    /* NOLINTBEGIN(bugprone-suspicious-missing-comma): a query takes several lines */
    .lists = {
      [LADLE_CATALOG_CATALOGS] = DATABASES,
      [LADLE_CATALOG_SCHEMAS] = DATABASES,
      [LADLE_CATALOG_TABLES] = RELATIONS ("NOT LIKE"),
      [LADLE_CATALOG_VIEWS] = RELATIONS ("LIKE"),
      [LADLE_CATALOG_PROCEDURES] =
        "SELECT routine_name, routine_schema FROM information_schema.routines "
        "WHERE routine_schema = " SCHEMA " ORDER BY 1",
      [LADLE_CATALOG_COLUMNS] =
        "SELECT column_name, concat(column_type, if(is_nullable = 'NO', ' NOT NULL', '')) "
        "FROM information_schema.columns" OF_TABLE " ORDER BY ordinal_position",
      [LADLE_CATALOG_PRIMARY_KEY] =
        "SELECT column_name, NULL FROM information_schema.statistics" OF_TABLE
        " AND index_name = 'PRIMARY' ORDER BY seq_in_index",
      [LADLE_CATALOG_KEYS] =
        "SELECT constraint_name, "
        "concat('(', group_concat(column_name ORDER BY ordinal_position SEPARATOR ', '), ')', "
        "coalesce(concat(' REFERENCES ', max(referenced_table_name)), '')) "
        "FROM information_schema.key_column_usage" OF_TABLE " GROUP BY 1 ORDER BY 1",
      [LADLE_CATALOG_INDEXES] =
        "SELECT index_name, concat(if(max(non_unique), '', 'UNIQUE '), "
        "'(', group_concat(column_name ORDER BY seq_in_index SEPARATOR ', '), ')') "
        "FROM information_schema.statistics" OF_TABLE " GROUP BY 1 ORDER BY 1",
    },
    /* NOLINTEND(bugprone-suspicious-missing-comma) */
    .definition = "SHOW CREATE TABLE $3",
    .lists_one_schema = TRUE,
    .system_table_pattern = "^(sys|dtproperties\\z)",
  },
  .traits = {
    .table = table_traits,
    .columns = column_traits,
    .name_pattern = "^(?:(?|`([^`]+)`|([^`.]+))\\.)?(?|`([^`]+)`|([^`.]+))$",
    /* MariaDB and MySQL name these variables differently. */
    .settings =
      "SHOW VARIABLES WHERE Variable_name IN ('max_statement_time', 'max_execution_time') "
      "AND Value + 0 > 0 OR Variable_name IN ('tx_isolation', 'transaction_isolation') "
      "AND Value = 'SERIALIZABLE'",
    .time_limit_mark = "max_",
    .storage = "SHOW CREATE TABLE $1",
    .undoable_mark = "\n) ENGINE=InnoDB",
    .is_strict = "SELECT @@sql_mode LIKE '%STRICT%'",
  },
  .blocks = {
    .join = "$0 STRAIGHT_JOIN $1 target ON $2",
    .update = "UPDATE $0 STRAIGHT_JOIN $1 target ON $2 SET $3",
    .delete = "DELETE target FROM $0 STRAIGHT_JOIN $1 target ON $2",
    .claim = "SELECT count(*) FROM $0 STRAIGHT_JOIN $1 target ON $2 FOR UPDATE /*!80001 NOWAIT */",
    .keeps_undone_locks = TRUE,
    .same = "$1 <=> $2",
    .given_text = "CONVERT($1 USING utf8mb4)",
    .same_text = "CAST($1 AS BINARY) = CAST($2 AS BINARY)",
    .digest = "SHA2(CONCAT_WS(',', 0$1), 224)",
    .digest_part = "IF($1 IS NULL, '', SHA2(CAST($1 AS BINARY), 224))",
    /* As text, it would have six digits. */
    .digest_float = "COALESCE($1 + 0e0, '')",
    .lookup = "$0 LIMIT $1",
  },
  .locks = {
    /* MySQL takes no less than a second. */
    .stop_waiting =
      "SET @ladle_row_wait = @@innodb_lock_wait_timeout, @ladle_table_wait = @@lock_wait_timeout, "
      "innodb_lock_wait_timeout = 1 /*M!100300 - 1 */, lock_wait_timeout = 1 /*M!100300 - 1 */",
    .wait_again =
      "SET innodb_lock_wait_timeout = @ladle_row_wait, lock_wait_timeout = @ladle_table_wait",
    .row_waits = (const char *const[]){ mariadb_row_waits, mysql_row_waits, NULL },
    .other_waits = (const char *const[]){ table_waits, listed_waits, NULL },
    .count_row_waits = "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'",
    .busy_sessions = busy_sessions,
    .takes_whole_table = takes_whole_table,
    /* MariaDB obeys the first comment, and MySQL the second. */
    .probe_table = "/*M! SET STATEMENT lock_wait_timeout = 0 FOR */ "
                   "SELECT /*+ SET_VAR(lock_wait_timeout = 1) */ 1 FROM $1 LIMIT 0",
    .end_wait = "KILL QUERY $1",
  },
};
/* clang-format on */
