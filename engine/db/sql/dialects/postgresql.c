/* PostgreSQL, and the databases that grew out of it. */

#include "db/sql/dialect.h"

extern const LadleTypeSystem ladle_types_postgresql;

static const LadleProduct products[] = {
  { .name = "POSTGRESQL", .label = "PostgreSQL", .rank = 1, .url = LADLE_URL_WITH_HOST_LIST },
  { .name = "GREENPLUM", .label = "Greenplum", .rank = 9, .parent = "POSTGRESQL" },
  { .name = "REDSHIFT",
    .label = "Redshift",
    .rank = 10,
    .port = "5439",
    .parent = "POSTGRESQL",
    .url = LADLE_URL_WITH_HOST_LIST,
    .lacks_session_controls = TRUE },
  { .name = "KINGBASEES", .label = "KingbaseES", .rank = 11, .port = "54321" },
  { .name = "kingbase8", .port = "54321", .url = LADLE_URL_WITH_HOST_LIST },
  { 0 },
};

static const char reserved_words[] =
    " A ABORT ABS ABSOLUTE ACCESS ACTION ADA ADD ADMIN AFTER AGGREGATE ALIAS ALL ALLOCATE ALSO"
    " ALTER ALWAYS ANALYSE ANALYZE AND ANY ARE ARRAY AS ASC ASENSITIVE ASSERTION ASSIGNMENT"
    " ASYMMETRIC AT ATOMIC ATTRIBUTE ATTRIBUTES AUTHORIZATION AVG BACKWARD BEFORE BEGIN BERNOULLI"
    " BETWEEN BIGINT BINARY BIT BITVAR BIT_LENGTH BLOB BOOLEAN BOTH BREADTH BY C CACHE CALL CALLED"
    " CARDINALITY CASCADE CASCADED CASE CAST CATALOG CATALOG_NAME CEIL CEILING CHAIN CHAR"
    " CHARACTER CHARACTERISTICS CHARACTERS CHARACTER_LENGTH CHARACTER_SET_CATALOG"
    " CHARACTER_SET_NAME CHARACTER_SET_SCHEMA CHAR_LENGTH CHECK CHECKED CHECKPOINT CLASS"
    " CLASS_ORIGIN CLOB CLOSE CLUSTER COALESCE COBOL COLLATE COLLATION COLLATION_CATALOG"
    " COLLATION_NAME COLLATION_SCHEMA COLLECT COLUMN COLUMN_NAME COMMAND_FUNCTION"
    " COMMAND_FUNCTION_CODE COMMENT COMMIT COMMITTED COMPLETION CONDITION CONDITION_NUMBER CONNECT"
    " CONNECTION CONNECTION_NAME CONSTRAINT CONSTRAINTS CONSTRAINT_CATALOG CONSTRAINT_NAME"
    " CONSTRAINT_SCHEMA CONSTRUCTOR CONTAINS CONTINUE CONVERSION CONVERT COPY CORR CORRESPONDING"
    " COUNT COVAR_POP COVAR_SAMP CREATE CREATEDB CREATEROLE CREATEUSER CROSS CSV CUBE CUME_DIST"
    " CURRENT CURRENT_DATE CURRENT_DEFAULT_TRANSFORM_GROUP CURRENT_PATH CURRENT_ROLE CURRENT_TIME"
    " CURRENT_TIMESTAMP CURRENT_TRANSFORM_GROUP_FOR_TYPE CURRENT_USER CURSOR CURSOR_NAME CYCLE"
    " DATA DATABASE DATE DATETIME_INTERVAL_CODE DATETIME_INTERVAL_PRECISION DAY DEALLOCATE DEC"
    " DECIMAL DECLARE DEFAULT DEFAULTS DEFERRABLE DEFERRED DEFINED DEFINER DEGREE DELETE DELIMITER"
    " DELIMITERS DENSE_RANK DEPTH DEREF DERIVED DESC DESCRIBE DESCRIPTOR DESTROY DESTRUCTOR"
    " DETERMINISTIC DIAGNOSTICS DICTIONARY DISABLE DISCONNECT DISPATCH DISTINCT DO DOMAIN DOUBLE"
    " DROP DYNAMIC DYNAMIC_FUNCTION DYNAMIC_FUNCTION_CODE EACH ELEMENT ELSE ENABLE ENCODING"
    " ENCRYPTED END END-EXEC EQUALS ESCAPE EVERY EXCEPT EXCEPTION EXCLUDE EXCLUDING EXCLUSIVE EXEC"
    " EXECUTE EXISTING EXISTS EXP EXPLAIN EXTERNAL EXTRACT FALSE FETCH FILTER FINAL FIRST FLOAT"
    " FLOOR FOLLOWING FOR FORCE FOREIGN FORTRAN FORWARD FOUND FREE FREEZE FROM FULL FUNCTION"
    " FUSION G GENERAL GENERATED GET GLOBAL GO GOTO GRANT GRANTED GREATEST GROUP GROUPING HANDLER"
    " HAVING HEADER HIERARCHY HOLD HOST HOUR IDENTITY IGNORE ILIKE IMMEDIATE IMMUTABLE"
    " IMPLEMENTATION IMPLICIT IN INCLUDING INCREMENT INDEX INDICATOR INFIX INHERIT INHERITS"
    " INITIALIZE INITIALLY INNER INOUT INPUT INSENSITIVE INSERT INSTANCE INSTANTIABLE INSTEAD INT"
    " INTEGER INTERSECT INTERSECTION INTERVAL INTO INVOKER IS ISNULL ISOLATION ITERATE JOIN K KEY"
    " KEY_MEMBER KEY_TYPE LANCOMPILER LANGUAGE LARGE LAST LATERAL LEADING LEAST LEFT LENGTH LESS"
    " LEVEL LIKE LIMIT LISTEN LN LOAD LOCAL LOCALTIME LOCALTIMESTAMP LOCATION LOCATOR LOCK LOGIN"
    " LOWER M MAP MATCH MATCHED MAX MAXVALUE MEMBER MERGE MESSAGE_LENGTH MESSAGE_OCTET_LENGTH"
    " MESSAGE_TEXT METHOD MIN MINUTE MINVALUE MOD MODE MODIFIES MODIFY MODULE MONTH MORE MOVE"
    " MULTISET MUMPS NAME NAMES NATIONAL NATURAL NCHAR NCLOB NESTING NEW NEXT NO NOCREATEDB"
    " NOCREATEROLE NOCREATEUSER NOINHERIT NOLOGIN NONE NORMALIZE NORMALIZED NOSUPERUSER NOT"
    " NOTHING NOTIFY NOTNULL NOWAIT NULL NULLABLE NULLIF NULLS NUMBER NUMERIC OBJECT OCTETS"
    " OCTET_LENGTH OF OFF OFFSET OIDS OLD ON ONLY OPEN OPERATION OPERATOR OPTION OPTIONS OR ORDER"
    " ORDERING ORDINALITY OTHERS OUT OUTER OUTPUT OVER OVERLAPS OVERLAY OVERRIDING OWNER PAD"
    " PARAMETER PARAMETERS PARAMETER_MODE PARAMETER_NAME PARAMETER_ORDINAL_POSITION"
    " PARAMETER_SPECIFIC_CATALOG PARAMETER_SPECIFIC_NAME PARAMETER_SPECIFIC_SCHEMA PARTIAL"
    " PARTITION PASCAL PASSWORD PATH PERCENTILE_CONT PERCENTILE_DISC PERCENT_RANK PLACING PLI"
    " POSITION POSTFIX POWER PRECEDING PRECISION PREFIX PREORDER PREPARE PREPARED PRESERVE PRIMARY"
    " PRIOR PRIVILEGES PROCEDURAL PROCEDURE PUBLIC QUOTE RANGE RANK READ READS REAL RECHECK"
    " RECURSIVE REF REFERENCES REFERENCING REGR_AVGX REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2"
    " REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY REINDEX RELATIVE RELEASE RENAME REPEATABLE REPLACE"
    " RESET RESTART RESTRICT RESULT RETURN RETURNED_CARDINALITY RETURNED_LENGTH"
    " RETURNED_OCTET_LENGTH RETURNED_SQLSTATE RETURNS REVOKE RIGHT ROLE ROLLBACK ROLLUP ROUTINE"
    " ROUTINE_CATALOG ROUTINE_NAME ROUTINE_SCHEMA ROW ROWS ROW_COUNT ROW_NUMBER RULE SAVEPOINT"
    " SCALE SCHEMA SCHEMA_NAME SCOPE SCOPE_CATALOG SCOPE_NAME SCOPE_SCHEMA SCROLL SEARCH SECOND"
    " SECTION SECURITY SELECT SELF SENSITIVE SEQUENCE SERIALIZABLE SERVER_NAME SESSION"
    " SESSION_USER SET SETOF SETS SHARE SHOW SIMILAR SIMPLE SIZE SMALLINT SOME SOURCE SPACE"
    " SPECIFIC SPECIFICTYPE SPECIFIC_NAME SQL SQLCODE SQLERROR SQLEXCEPTION SQLSTATE SQLWARNING"
    " SQRT STABLE START STATE STATEMENT STATIC STATISTICS STDDEV_POP STDDEV_SAMP STDIN STDOUT"
    " STORAGE STRICT STRUCTURE STYLE SUBCLASS_ORIGIN SUBLIST SUBMULTISET SUBSTRING SUM SUPERUSER"
    " SYMMETRIC SYSID SYSTEM SYSTEM_USER TABLE TABLESAMPLE TABLESPACE TABLE_NAME TEMP TEMPLATE"
    " TEMPORARY TERMINATE THAN THEN TIES TIME TIMESTAMP TIMEZONE_HOUR TIMEZONE_MINUTE TO TOAST"
    " TOP_LEVEL_COUNT TRAILING TRANSACTION TRANSACTIONS_COMMITTED TRANSACTIONS_ROLLED_BACK"
    " TRANSACTION_ACTIVE TRANSFORM TRANSFORMS TRANSLATE TRANSLATION TREAT TRIGGER TRIGGER_CATALOG"
    " TRIGGER_NAME TRIGGER_SCHEMA TRIM TRUE TRUNCATE TRUSTED TYPE UESCAPE UNBOUNDED UNCOMMITTED"
    " UNDER UNENCRYPTED UNION UNIQUE UNKNOWN UNLISTEN UNNAMED UNNEST UNTIL UPDATE UPPER USAGE USER"
    " USER_DEFINED_TYPE_CATALOG USER_DEFINED_TYPE_CODE USER_DEFINED_TYPE_NAME"
    " USER_DEFINED_TYPE_SCHEMA USING VACUUM VALID VALIDATOR VALUE VALUES VARCHAR VARIABLE VARYING"
    " VAR_POP VAR_SAMP VERBOSE VIEW VOLATILE WHEN WHENEVER WHERE WIDTH_BUCKET WINDOW WITH WITHIN"
    " WITHOUT WORK WRITE YEAR ZONE ";

static const LadleTypeRule column_types[] = {
  { LADLE_FOR_BOOLEAN, LADLE_ANY_LENGTH, "BOOLEAN" },
  { LADLE_FOR_DATES, LADLE_ANY_LENGTH, "TIMESTAMP" },
  { LADLE_FOR_BINARY, LADLE_ANY_LENGTH, "BYTEA" },
  { LADLE_FOR_NUMBERS, 0, "DOUBLE PRECISION" },
  { LADLE_FOR_WHOLE | LADLE_FOR_UNSCALED, 4, "SMALLINT" },
  { LADLE_FOR_WHOLE | LADLE_FOR_UNSCALED, 9, "INTEGER" },
  { LADLE_FOR_WHOLE | LADLE_FOR_UNSCALED, 18, "BIGINT" },
  { LADLE_FOR_NUMBERS, LADLE_ANY_LENGTH, "NUMERIC($3, $2)" },
  { LADLE_FOR_TEXT, 0, "TEXT" },
  { LADLE_FOR_TEXT, LADLE_LONGEST_TEXT, "VARCHAR($1)" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "TEXT" },
  { 0 },
};

/* clang-format off */
#define IN_SCHEMA "(nspname = $1 OR $1 IS NULL AND nspname !~ '^(pg_|information_schema$)')"
#define RELATIONS(kinds) \
  "SELECT relname, nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace " \
  "WHERE relkind IN (" kinds ") AND " IN_SCHEMA " ORDER BY 2, 1"
#define TABLE_ID \
  "(SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace " \
  "WHERE relname = $2 AND (nspname = $1 OR $1 IS NULL AND pg_table_is_visible(c.oid)))"

/* A write reaches the partitions and heirs of a table too. */
#define WITH_FAMILY \
  "WITH RECURSIVE family (id) AS (SELECT CAST(to_regclass(CAST(? AS text)) AS oid) " \
  "UNION SELECT inhrelid FROM pg_inherits, family WHERE inhparent = id) "

static const char table_traits[] =
  WITH_FAMILY
  "SELECT CAST(bool_and(relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity "
  "  AND current_setting('transaction_isolation') <> 'serializable' "
  "  AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = id AND NOT tgisinternal) "
  "  AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE confrelid = id "
  "    AND (conrelid IN (SELECT id FROM family) OR confupdtype NOT IN ('a', 'r'))) "
  /* A default or a check may call a function that reads the table. */
  "  AND NOT EXISTS (SELECT 1 FROM pg_depend d, pg_proc p, pg_language l "
  "    WHERE (d.classid, d.objid) IN ("
  "      SELECT tableoid, oid FROM pg_attrdef WHERE adrelid = id "
  "      UNION ALL SELECT tableoid, oid FROM pg_constraint WHERE conrelid = id) "
  "    AND d.refclassid = p.tableoid AND d.refobjid = p.oid AND l.oid = prolang "
  "    AND provolatile <> 'i' AND lanname NOT IN ('c', 'internal'))) AS int), "
  "CAST(bool_or(EXISTS (SELECT 1 FROM pg_constraint "
  "  WHERE confrelid = id AND confdeltype NOT IN ('a', 'r'))) AS int), "
  "CAST(current_setting('transaction_isolation') NOT LIKE 'read %' AS int), "
  "CAST(current_setting('statement_timeout') <> '0' AS int), "
  "CAST(current_setting('transaction_isolation') = 'serializable' AS int), 1, 0, 0, 0 "
  "FROM family, pg_class WHERE oid = id";

/* Older servers lack the columns that are read through JSON. */
static const char column_traits[] =
  WITH_FAMILY
  "SELECT CAST(attname AS text), "
  "min(CASE WHEN type IN ('smallint', 'integer', 'bigint') THEN 1 "
  /* A negative scale rounds whole numbers. */
  "  WHEN type = 'numeric' AND (atttypmod < 0 OR (atttypmod - 4) & 1024 = 0) THEN 6 "
  "  WHEN type IN ('text', 'character varying', 'character') "
  "    THEN CASE WHEN loose IS NULL THEN 2 ELSE 3 END "
  "  WHEN type = 'double precision' THEN 7 WHEN type = 'real' THEN 8 WHEN type = 'bytea' THEN 9 "
  "  WHEN type = 'boolean' THEN 10 WHEN type = 'uuid' THEN 11 "
  "  WHEN type = 'date' THEN 4 WHEN type LIKE 'timestamp with%' THEN 5 ELSE 0 END), "
  "CAST(bool_or(to_jsonb(a) ->> 'attidentity' <> '' "
  "  OR EXISTS (SELECT 1 FROM pg_type WHERE oid = atttypid AND typdefault LIKE '%nextval(%') "
  "  OR EXISTS (SELECT 1 FROM pg_attrdef WHERE adrelid = id AND adnum = attnum "
  "    AND pg_get_expr(adbin, id) LIKE '%nextval(%')) AS int), "
  "CAST(bool_or(to_jsonb(a) ->> 'attgenerated' <> '') AS int), "
  "CAST(bool_or(EXISTS (SELECT 1 FROM pg_index WHERE indrelid = id "
  "  AND (indisunique OR indisexclusion) "
  "  AND (attnum = ANY (indkey) OR indexprs IS NOT NULL OR indpred IS NOT NULL))) AS int), "
  "CAST(bool_and(EXISTS (SELECT 1 FROM pg_index WHERE indrelid = id "
  "  AND indkey[0] = attnum AND indpred IS NULL)) AS int), "
  "min(CASE WHEN type = 'numeric' AND atttypmod >= 0 THEN (atttypmod - 4) & 1023 "
  "  WHEN type = 'numeric' THEN 1000 WHEN atttypmod >= 0 THEN atttypmod ELSE 6 END), "
  "CAST(bool_or(type = 'character') AS int), 0, min('CAST($1 AS text) COLLATE ' || loose), 0 "
  "FROM family, pg_attribute a CROSS JOIN format_type(atttypid, NULL) type "
  "LEFT JOIN LATERAL (SELECT quote_ident(nspname) || '.' || quote_ident(collname) AS loose "
  "  FROM pg_collation c, pg_namespace n WHERE c.oid = attcollation AND n.oid = collnamespace "
  "  AND to_jsonb(c) ->> 'collisdeterministic' = 'false' LIMIT 1) collations ON true "
  "WHERE attrelid = id AND attnum > 0 AND NOT attisdropped GROUP BY attname";

/* The table has no trigger of the user's and no link to itself, and calls no function of the user's,
 * which could read the rows before. Types from 16384 on are the user's, and may do so too. */
static const char listable_columns[] =
  "SELECT CAST(attname AS text), "
  "CASE WHEN atttypid IN (25, 1042, 1043) THEN 'String' WHEN atttypid = 16 THEN 'Boolean' ELSE '' END, "
  "CAST(attidentity <> '' OR EXISTS (SELECT FROM pg_attrdef WHERE adrelid = c.oid "
  "  AND adnum = attnum AND pg_get_expr(adbin, adrelid) LIKE '%nextval(%') AS int) "
  "FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped "
  "WHERE c.oid = to_regclass($1) AND relkind = 'r' "
  "AND NOT (relhasrules OR relrowsecurity OR relispartition) "
  "AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass($1) AND atttypid >= 16384) "
  "AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = to_regclass($1) "
  "  AND (NOT tgisinternal OR tgconstrrelid = tgrelid)) "
  "AND NOT EXISTS (SELECT FROM pg_depend d JOIN pg_depend f USING (classid, objid) "
  "  WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = to_regclass($1) "
  "  AND classid IN ('pg_attrdef'::regclass, 'pg_constraint'::regclass) "
  "  AND f.refclassid = 'pg_proc'::regclass)";

/* Behind a pooler, a session has no process of its own, but its application's name goes with it. */
#define NAME_OF(session) \
  "coalesce(substring(" session ".application_name FROM ' (#[0-9a-f]{8})$'), " session ".pid::text)"

static const char waits[] =
  "SELECT w.pid, " NAME_OF ("w") ", " NAME_OF ("h") " FROM pg_stat_activity w "
  "CROSS JOIN LATERAL unnest(pg_blocking_pids(w.pid)) AS blocking (pid) "
  "LEFT JOIN pg_stat_activity h ON h.pid = blocking.pid "
  "WHERE coalesce(w.wait_event_type, 'Lock') = 'Lock'";

/* The function runs with its owner's rights, so those who write need none on the table of changes.
 * The triggers fire for a replica's changes too. */
static const char *const change_log[] = {
  "CREATE TABLE $1$2 AS\n"
  "SELECT $4, 0 AS ladle_taken FROM (SELECT 1 AS ladle_one) ladle_one LEFT JOIN $3 ON FALSE",
  "CREATE FUNCTION $1$2() RETURNS trigger LANGUAGE plpgsql\n"
  "SECURITY DEFINER SET search_path FROM CURRENT AS $8",
  "CREATE TRIGGER $2_row AFTER INSERT OR UPDATE OR DELETE ON $3\n"
  "FOR EACH ROW EXECUTE PROCEDURE $1$2()",
  "CREATE TRIGGER $2_truncate AFTER TRUNCATE ON $3 EXECUTE PROCEDURE $1$2()",
  "ALTER TABLE $3 ENABLE ALWAYS TRIGGER $2_row, ENABLE ALWAYS TRIGGER $2_truncate",
  NULL,
};

static const char note_change[] =
  "BEGIN "
  "IF TG_OP IN ('UPDATE', 'DELETE') THEN INSERT INTO $1$2 VALUES ($5, 0); END IF; "
  "IF TG_OP IN ('UPDATE', 'INSERT') THEN INSERT INTO $1$2 VALUES ($6, 0); END IF; "
  "IF TG_OP = 'TRUNCATE' THEN INSERT INTO $1$2 (ladle_taken) VALUES (0); END IF; "
  "RETURN NULL; END";

/* Only a superuser's session may ignore foreign keys. One that was valid is kept as such until the
 * rows have passed its check, however many runs that takes. */
static const char lift_foreign_keys[] =
  "DECLARE k record; BEGIN "
  "FOR k IN SELECT conrelid::regclass::text AS child, conname, convalidated, "
  "pg_get_constraintdef(oid) AS definition, obj_description(oid, 'pg_constraint') AS remark "
  "FROM pg_constraint c WHERE contype = 'f' AND coninhcount = 0 "
  "AND confrelid IN (SELECT to_regclass(t) FROM unnest(ARRAY[$2]) t) LOOP "
  "CREATE TABLE IF NOT EXISTS $1 (child text, name text, definition text, remark text, "
  "was_valid boolean, PRIMARY KEY (child, name)); "
  "INSERT INTO $1 VALUES (k.child, k.conname, k.definition, k.remark, k.convalidated) "
  "ON CONFLICT DO NOTHING; "
  "EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', k.child, k.conname); "
  "END LOOP; END";

#define FOR_LIFTED_KEYS \
  "DECLARE k record; BEGIN IF to_regclass($2) IS NULL THEN RETURN; END IF; " \
  "FOR k IN SELECT * FROM $1 l JOIN pg_class c ON c.oid = to_regclass(l.child) "

/* A partitioned table takes no key unchecked. */
static const char restore_foreign_keys[] =
  FOR_LIFTED_KEYS
  "WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND conname = l.name) LOOP "
  "EXECUTE format('ALTER TABLE %s ADD CONSTRAINT %I %s %s', k.child, k.name, k.definition, "
  "CASE WHEN k.was_valid AND k.relkind <> 'p' THEN 'NOT VALID' END); "
  "EXECUTE format('COMMENT ON CONSTRAINT %I ON %s IS %L', k.name, k.child, k.remark); "
  "END LOOP; END";

static const char check_foreign_keys[] =
  FOR_LIFTED_KEYS "WHERE was_valid LOOP "
  "EXECUTE format('ALTER TABLE %s VALIDATE CONSTRAINT %I', k.child, k.name); "
  "END LOOP; DROP TABLE $1; END";

const LadleDialect ladle_dialect_postgresql = {
  .name = "PostgreSQL",
  .products = products,
  .port = "5432",
  .protocol = "postgresql",
  .has_host_lists = TRUE,
  .plus_is_space = TRUE,
  .may_be_pooled = TRUE,
  .odbc = {
    /* Otherwise the driver holds a whole result in memory, changes values, sizes a column by its
     * first rows, and sends an array row by row. */
    .settings = "UseDeclareFetch=1;Fetch=16;BoolsAsChar=0;ByteaAsLongVarBinary=1;LFConversion=0;"
                "UnknownSizes=1;UseServerSidePrepare=0;BatchSize=2048;",
    .takes_arrays = TRUE,
    .marks = {
      [LADLE_VALUE_INTEGER] = "?::int8",
      [LADLE_VALUE_NUMBER] = "?::float8",
      [LADLE_VALUE_DATE] = "?::timestamp",
      [LADLE_VALUE_TIMESTAMP] = "?::timestamp",
      [LADLE_VALUE_BIGNUMBER] = "?::numeric",
      [LADLE_VALUE_BINARY] = "?::bytea",
    },
    .lists = {
      .columns = listable_columns,
      .items = {
        [LADLE_VALUE_BOOLEAN] = "unnest(?::bool[])",
        [LADLE_VALUE_INTEGER] = "unnest(?::int8[])",
        [LADLE_VALUE_NUMBER] = "unnest(?::float8[])",
        [LADLE_VALUE_DATE] = "unnest(?::timestamp[])",
        [LADLE_VALUE_TIMESTAMP] = "unnest(?::timestamp[])",
        [LADLE_VALUE_STRING] = "unnest(?::text[])",
        [LADLE_VALUE_BIGNUMBER] = "unnest(?::numeric[])",
      },
    },
    .fetching = LADLE_ODBC_FETCH_AGAIN,
    .last_key = "SELECT lastval()",
  },

  .syntax = {
    .has_escape_strings = TRUE,
    .has_dollar_quotes = TRUE,
    .has_backtick_operator = TRUE,
  },
  .naming = {
    .quote = '"',
    .reserved_words = reserved_words,
    .quotes_hash = TRUE,
    .exact_pattern = "^[a-z_\\p{Han}][a-z_0-9\\p{Han}]*\\z",
  },
  .tables = {
    .column_types = column_types,
    .add_column = "ALTER TABLE $1 ADD COLUMN $2 $3",
    .change_column = "ALTER TABLE $1 ALTER COLUMN $2 TYPE $3",
    .create_sequence = "CREATE SEQUENCE IF NOT EXISTS $1",
    .automatic_key_type = "BIGSERIAL PRIMARY KEY",
    .serial_type = "BIGSERIAL",
    .unsized_decimal_type = "NUMERIC",
    .indexes_unsized_text = TRUE,
    .has_endless_text = TRUE,
  },
  .copying = {
    .exact_session = "SET TIME ZONE 'UTC'; SET DateStyle = 'ISO, YMD'; "
                     "SET IntervalStyle = 'postgres'; SET extra_float_digits = 3",
    /* The server then reads a text as the type of the column that it is for. */
    .exact_options = (const char *const[]){ "stringtype", "unspecified", NULL },
    .create_schema = "CREATE SCHEMA IF NOT EXISTS $1",
    .has_limit = TRUE,
    .can_undo_creation = TRUE,
    .table_names_have_case = TRUE,
    .lift_foreign_keys = lift_foreign_keys,
    .restore_foreign_keys = restore_foreign_keys,
    .check_foreign_keys = check_foreign_keys,
    .run_block = "DO $1",
    .changes = {
      .creation = change_log,
      .routine = note_change,
      .removal = "DROP FUNCTION IF EXISTS $1$2() CASCADE;\nDROP TABLE IF EXISTS $1$2",
      .list_triggers = "SELECT tgname FROM pg_trigger\n"
                       "WHERE tgfoid = to_regproc(concat(quote_ident($7) || '.', '$2')) "
                       "AND tgenabled <> 'D'",
      .n_triggers = 2,
      .take = "UPDATE $1$2 SET ladle_taken = 1",
      .forget = "DELETE FROM $1$2 WHERE ladle_taken = 1",
      /* A partition can be attached, dropped or emptied by itself. */
      .bypasses = "SELECT 1 FROM pg_inherits "
                  "WHERE inhparent = to_regclass(concat(quote_ident($1) || '.', quote_ident($2)))",
    },
  },
  .types = &ladle_types_postgresql,
  .bytes_literal = "decode('$1', 'hex')",
  .untyped_mark = "CAST(? AS VARCHAR(256))",
  .truncate = "TRUNCATE TABLE $1",
  .next_value = "SELECT nextval('$1')",
  .next_values = "SELECT nextval($1) FROM generate_series(1, $2)",
  .plan = "EXPLAIN $1",
  .lock_table = "LOCK TABLE $1 IN EXCLUSIVE MODE",

  .error_spoils_transaction = TRUE,
  .savepoints = { .release = "RELEASE SAVEPOINT $1" },
  .read_only_transaction = "SET TRANSACTION READ ONLY",

  .has_auto_increment = TRUE,
  .accepts_given_keys = TRUE,
  .has_copy = TRUE,
  .suits_grouped_lookups = TRUE,
  .selects_from_functions = TRUE,

  .catalog = {
    /* NOLINTBEGIN(bugprone-suspicious-missing-comma): a query takes several lines */
    .lists = {
      [LADLE_CATALOG_CATALOGS] = "SELECT current_database(), NULL",
      [LADLE_CATALOG_SCHEMAS] =
        "SELECT nspname, NULL FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp_)' "
        "ORDER BY nspname ~ '^(pg_|information_schema$)', 1",
      [LADLE_CATALOG_TABLES] = RELATIONS ("'r', 'p', 'f'"),
      [LADLE_CATALOG_VIEWS] = RELATIONS ("'v', 'm'"),
      [LADLE_CATALOG_PROCEDURES] =
        "SELECT proname, nspname FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace "
        "WHERE " IN_SCHEMA " ORDER BY 1",
      [LADLE_CATALOG_COLUMNS] =
        "SELECT attname, format_type(atttypid, atttypmod) "
        "|| coalesce(' DEFAULT ' || pg_get_expr(adbin, adrelid), '') "
        "|| CASE WHEN attnotnull THEN ' NOT NULL' ELSE '' END FROM pg_attribute "
        "LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum "
        "WHERE attrelid = " TABLE_ID " AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
      [LADLE_CATALOG_PRIMARY_KEY] =
        "SELECT attname, NULL FROM pg_constraint "
        "JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey) "
        "WHERE contype = 'p' AND conrelid = " TABLE_ID " ORDER BY array_position(conkey, attnum)",
      [LADLE_CATALOG_KEYS] =
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint "
        "WHERE conrelid = " TABLE_ID " ORDER BY contype DESC, 1",
      [LADLE_CATALOG_INDEXES] =
        "SELECT relname, pg_get_indexdef(indexrelid) FROM pg_index "
        "JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = " TABLE_ID " ORDER BY 1",
    },
    /* NOLINTEND(bugprone-suspicious-missing-comma) */
    /* The server keeps the statements of views only. */
    .definition =
      "SELECT relname, 'CREATE ' || CASE relkind WHEN 'm' THEN 'MATERIALIZED ' ELSE '' END "
      "|| 'VIEW ' || oid::regclass || E' AS\\n' || pg_get_viewdef(oid, true) "
      "FROM pg_class WHERE relkind IN ('v', 'm') AND oid = " TABLE_ID,
    .other_indexes =
      "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = " TABLE_ID " AND NOT "
      "EXISTS (SELECT 1 FROM pg_constraint WHERE conindid = indexrelid AND conrelid = indrelid)",
  },
  .traits = {
    .table = table_traits,
    .columns = column_traits,
  },
  .blocks = {
    .join = "$0 JOIN $1 target ON $2",
    .update = "UPDATE $1 target SET $3 FROM $0 WHERE $2",
    .delete = "DELETE FROM $1 target USING $0 WHERE $2",
    .claim = "SELECT count(*) FROM (SELECT 1 FROM $0 JOIN $1 target ON $2 "
             "FOR NO KEY UPDATE OF target NOWAIT) claimed",
    .has_lateral = TRUE,
    .digest = "md5(CAST(ROW(0$1) AS text))",
    .digest_part = "$1",
    .digest_float = "$1",
    /* A query that is named twice is planned by itself. */
    .first_rows = "WITH ladle_matches AS ($0), ladle_unused AS (SELECT 1 FROM ladle_matches) "
                  "SELECT * FROM ladle_matches LIMIT $1",
    .check_constraints = "SET CONSTRAINTS ALL IMMEDIATE",
  },
  .locks = {
    .stop_waiting =
      "SELECT set_config('lock_timeout', '1ms', true) "
      "FROM set_config('ladle.lock_timeout', current_setting('lock_timeout'), true)",
    .wait_again = "SELECT set_config('lock_timeout', current_setting('ladle.lock_timeout'), true)",
    .row_waits = (const char *const[]){ waits, NULL },
    .tag_session = "SELECT set_config('application_name', "
                   "left(current_setting('application_name'), 50) || ' $1', false)",
    .end_wait = "SELECT pg_cancel_backend($1)",
  },
};
/* clang-format on */
