/* Microsoft SQL Server. */

#include "db/sql/tds-login.h"

#define JTDS_URL \
  "//(?:\\[(?<host>[^]]+)\\]|(?<host>[^/:;]*))(?::(?<port>\\d+))?(?:/(?<database>[^;]*))?" \
  "(?<options>;.*)?"

extern const LadleTypeSystem ladle_types_sql_server;

static const LadleProduct products[] = {
  { .name = "MSSQLNATIVE", .label = "SQL Server", .rank = 6 },
  { .name = "MSSQL", .label = "SQL Server (jTDS)", .rank = 7, .has_own_jdbc_driver = TRUE },
  { .name = "jtds:sqlserver", .url = JTDS_URL, .has_own_jdbc_driver = TRUE },
  { .name = "sqlserver" },
  { 0 },
};

static const char reserved_words[] =
    " ABSOLUTE ACTION ADD ADMIN AFTER AGGREGATE ALIAS ALL ALLOCATE ALTER AND ANY ARE ARRAY AS ASC"
    " ASSERTION AT AUTHORIZATION BACKUP BEFORE BEGIN BETWEEN BINARY BIT BLOB BOOLEAN BOTH BREADTH"
    " BREAK BROWSE BULK BY CALL CASCADE CASCADED CASE CAST CATALOG CHAR CHARACTER CHECK CHECKPOINT"
    " CLASS CLOB CLOSE CLUSTERED COALESCE COLLATE COLLATION COLUMN COMMIT COMPLETION COMPUTE"
    " CONNECT CONNECTION CONSTRAINT CONSTRAINTS CONSTRUCTOR CONTAINS CONTAINSTABLE CONTINUE"
    " CONVERT CORRESPONDING CREATE CROSS CUBE CURRENT CURRENT_DATE CURRENT_PATH CURRENT_ROLE"
    " CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR CYCLE DATA DATABASE DATE DAY DBCC"
    " DEALLOCATE DEC DECIMAL DECLARE DEFAULT DEFERRABLE DEFERRED DELETE DENY DEPTH DEREF DESC"
    " DESCRIBE DESCRIPTOR DESTROY DESTRUCTOR DETERMINISTIC DIAGNOSTICS DICTIONARY DISCONNECT DISK"
    " DISTINCT DISTRIBUTED DOMAIN DOUBLE DROP DUMMY DUMP DYNAMIC EACH ELSE END EQUALS ERRLVL"
    " ESCAPE EVERY EXCEPT EXCEPTION EXEC EXECUTE EXISTS EXIT EXTERNAL FALSE FETCH FILE FILLFACTOR"
    " FIRST FLOAT FOR FOREIGN FOUND FREE FREETEXT FREETEXTTABLE FROM FULL FUNCTION GENERAL GET"
    " GLOBAL GO GOTO GRANT GROUP GROUPING HAVING HOLDLOCK HOST HOUR IDENTITY IDENTITYCOL"
    " IDENTITY_INSERT IF IGNORE IMMEDIATE IN INDEX INDICATOR INITIALIZE INITIALLY INNER INOUT"
    " INPUT INSERT INT INTEGER INTERSECT INTERVAL INTO IS ISOLATION ITERATE JOIN KEY KILL LANGUAGE"
    " LARGE LAST LATERAL LEADING LEFT LESS LEVEL LIKE LIMIT LINENO LOAD LOCAL LOCALTIME"
    " LOCALTIMESTAMP LOCATOR MAP MATCH MINUTE MODIFIES MODIFY MODULE MONTH NAMES NATIONAL NATURAL"
    " NCHAR NCLOB NEW NEXT NO NOCHECK NONCLUSTERED NONE NOT NULL NULLIF NUMERIC OBJECT OF OFF"
    " OFFSETS OLD ON ONLY OPEN OPENDATASOURCE OPENQUERY OPENROWSET OPENXML OPERATION OPTION OR"
    " ORDER ORDINALITY OUT OUTER OUTPUT OVER PAD PARAMETER PARAMETERS PARTIAL PATH PERCENT PLAN"
    " POSTFIX PRECISION PREFIX PREORDER PREPARE PRESERVE PRIMARY PRINT PRIOR PRIVILEGES PROC"
    " PROCEDURE PUBLIC RAISERROR READ READS READTEXT REAL RECONFIGURE RECURSIVE REF REFERENCES"
    " REFERENCING RELATIVE REPLICATION RESTORE RESTRICT RESULT RETURN RETURNS REVOKE RIGHT ROLE"
    " ROLLBACK ROLLUP ROUTINE ROW ROWCOUNT ROWGUIDCOL ROWS RULE SAVE SAVEPOINT SCHEMA SCOPE SCROLL"
    " SEARCH SECOND SECTION SELECT SEQUENCE SESSION SESSION_USER SET SETS SETUSER SHUTDOWN SIZE"
    " SMALLINT SOME SPACE SPECIFIC SPECIFICTYPE SQL SQLEXCEPTION SQLSTATE SQLWARNING START STATE"
    " STATEMENT STATIC STATISTICS STRUCTURE SYSTEM_USER TABLE TEMPORARY TERMINATE TEXTSIZE THAN"
    " THEN TIME TIMESTAMP TIMEZONE_HOUR TIMEZONE_MINUTE TO TOP TRAILING TRAN TRANSACTION"
    " TRANSLATION TREAT TRIGGER TRUE TRUNCATE TSEQUAL UNDER UNION UNIQUE UNKNOWN UNNEST UPDATE"
    " UPDATETEXT USAGE USE USER USING VALUE VALUES VARCHAR VARIABLE VARYING VIEW WAITFOR WHEN"
    " WHENEVER WHERE WHILE WITH WITHOUT WORK WRITE WRITETEXT YEAR ZONE ";

static const LadleTypeRule column_types[] = {
  { LADLE_FOR_BOOLEAN, LADLE_ANY_LENGTH, "BIT" },
  { LADLE_FOR_DATES, LADLE_ANY_LENGTH, "DATETIME" },
  { LADLE_FOR_BINARY, LADLE_ANY_LENGTH, "VARBINARY(MAX)" },
  { LADLE_FOR_WHOLE, 9, "INT" },
  { LADLE_FOR_WHOLE, 18, "BIGINT" },
  { LADLE_FOR_WHOLE, LADLE_ANY_LENGTH, "DECIMAL($1,0)" },
  { LADLE_FOR_SCALED, 0, "FLOAT(53)" },
  { LADLE_FOR_SCALED, LADLE_ANY_LENGTH, "DECIMAL($1,$2)" },
  { LADLE_FOR_UNSCALED, LADLE_ANY_LENGTH, "FLOAT(53)" },
  { LADLE_FOR_TEXT, 0, "VARCHAR(100)" },
  { LADLE_FOR_TEXT, 7999, "VARCHAR($1)" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "TEXT" },
  { 0 },
};

/* clang-format off */
static const char uncounted_table[] =
  "SELECT 1 FROM sys.tables t WHERE t.object_id = OBJECT_ID(N$1) AND PARSENAME(N$1, 3) IS NULL "
  "AND NOT EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = t.object_id) "
  "AND NOT EXISTS (SELECT 1 FROM sys.identity_columns WHERE object_id = t.object_id) "
  "AND NOT EXISTS (SELECT 1 FROM sys.default_constraints WHERE parent_object_id = t.object_id "
  "  AND (definition IS NULL OR UPPER(definition) LIKE '%NEXT VALUE%'))";

const LadleDialect ladle_dialect_sql_server = {
  .name = "SQL Server",
  .products = products,
  .port = "1433",
  .odbc = {
    .driver_pattern = "sql ?server|freetds",
    .advice = N_ ("Install Microsoft’s msodbcsql18, or Debian’s tdsodbc"),
    .add_server = ladle_tds_add_server,
    .add_security = ladle_tds_add_security,
    .wants_yes_and_no = TRUE,
    .last_key = "SELECT @@IDENTITY",
    .takes_arrays = TRUE,
    .uncounted_table = uncounted_table,
    /* A text that does not convert ends the transaction, and so may a trigger. */
    .transaction_check = "IF @@TRANCOUNT = 0 RAISERROR ('No transaction', 16, 1)",
    .warns_of_errors = TRUE,
    .most_decimal_digits = 38,
    .most_time_digits = 7,
    .time_marks = {
      .coarse = "CAST(? AS datetime)",
      .fine = "CAST(? AS datetime2)",
      .option = "TDS_Version",
    },
    .fetching = LADLE_ODBC_FETCH_BY_SIZE,
  },

  .syntax = { .has_bracket_quotes = TRUE },
  .naming = {
    .quote = '"',
    .reserved_words = reserved_words,
    .raises_reserved_words = TRUE,
    .keeps_brackets = TRUE,
    .may_skip_schema = TRUE,
  },
  .tables = {
    .column_types = column_types,
    .add_column = "ALTER TABLE $1 ADD $2 $3",
    .change_column = "ALTER TABLE $1 ALTER COLUMN $2 $3",
    .automatic_key_type = "BIGINT PRIMARY KEY IDENTITY(0,1)",
  },
  .types = &ladle_types_sql_server,
  .copying = {
    .exact_options = (const char *const[]){ "TDS_Version", "7.4", NULL },
    /* In a language that puts the day first, a datetime takes 2020-01-02 for February 1. */
    .exact_session = "SET DATEFORMAT ymd",
  },
  .bytes_literal = "0x$1",
  .marks_unicode_literals = TRUE,
  .untyped_mark = "?",
  .truncate = "TRUNCATE TABLE $1",
  .next_value = "SELECT NEXT VALUE FOR $1",
  .before_plan = "SET SHOWPLAN_ALL ON",
  .plan = "$1",
  .lock_table = "SELECT TOP 1 1 FROM $1 WITH (TABLOCKX, HOLDLOCK)",

  .savepoints = {
    /* SAVE needs a transaction, and does not start one as other statements do. Where they do, BEGIN
     * starts two, of which the driver would commit only one. */
    .save = "IF @@TRANCOUNT = 0 BEGIN BEGIN TRANSACTION IF @@TRANCOUNT = 2 COMMIT TRANSACTION END "
            "SAVE TRANSACTION $1",
    .undo = "ROLLBACK TRANSACTION $1",
  },

  .has_auto_increment = TRUE,
};
/* clang-format on */
