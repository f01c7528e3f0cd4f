/* SQLite. */

#include "db/sql/dialect.h"

extern const LadleTypeSystem ladle_types_sqlite;

static const LadleProduct products[] = {
  { .name = "SQLITE", .label = "SQLite", .rank = 2, .url = "(?<database>.+)" },
  { 0 },
};

static const char reserved_words[] =
    " ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CHECK COLLATE COMMIT CONSTRAINT CREATE"
    " DEFAULT DEFERRABLE DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FOREIGN FROM GROUP HAVING"
    " IN INDEX INSERT INTERSECT INTO IS ISNULL JOIN LIMIT NOT NOTHING NOTNULL NULL ON OR ORDER"
    " PRIMARY REFERENCES RETURNING SELECT SET TABLE THEN TO TRANSACTION UNION UNIQUE UPDATE USING"
    " VALUES WHEN WHERE ";

static const LadleTypeRule column_types[] = {
  { LADLE_FOR_BOOLEAN, LADLE_ANY_LENGTH, "CHAR(1)" },
  { LADLE_FOR_DATES, LADLE_ANY_LENGTH, "DATETIME" },
  { LADLE_FOR_BINARY, LADLE_ANY_LENGTH, "BLOB" },
  { LADLE_FOR_WHOLE, -1, "NUMERIC" },
  { LADLE_FOR_WHOLE, 18, "INTEGER" },
  { LADLE_FOR_NUMBERS, LADLE_ANY_LENGTH, "NUMERIC" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "TEXT" },
  { 0 },
};

/* clang-format off */
#define RELATIONS(type) \
  "SELECT name, NULL FROM sqlite_master WHERE type = '" type "' " \
  "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY 1"

#define NOTE_CHANGE(event, rows) \
  "CREATE TRIGGER $1$2_" event " AFTER " event " ON $3\nBEGIN INSERT INTO $2 VALUES " rows "; END"

static const char *const change_log[] = {
  "CREATE TABLE $1$2 AS\n"
  "SELECT $4, 0 AS ladle_taken FROM (SELECT 1 AS ladle_one) ladle_one LEFT JOIN $3 ON 0",
  NOTE_CHANGE ("insert", "($6, 0)"),
  NOTE_CHANGE ("update", "($5, 0), ($6, 0)"),
  NOTE_CHANGE ("delete", "($5, 0)"),
  NULL,
};

const LadleDialect ladle_dialect_sqlite = {
  .name = "SQLite",
  .products = products,
  .place = LADLE_CONNECTION_TO_FILE,
  .protocol = "sqlite",
  .odbc = {
    /* Otherwise the driver holds a whole result in memory, and changes values. */
    .settings = "StepAPI=1;BigInt=1;NoWCHAR=1;",
    .last_key = "SELECT last_insert_rowid()",
    .takes_utf8 = TRUE,
    .timestamp_digits = 3,
  },

  .syntax = { .has_bracket_quotes = TRUE },
  .naming = {
    .quote = '"',
    .reserved_words = reserved_words,
  },
  .tables = {
    .column_types = column_types,
    .add_column = "ALTER TABLE $1 ADD $2 $3",
    .automatic_key_type = "INTEGER PRIMARY KEY AUTOINCREMENT",
    .unsized_integer_is_wide = TRUE,
  },
  .copying = {
    .exact_session = "PRAGMA foreign_keys = OFF",
    .has_limit = TRUE,
    .can_undo_creation = TRUE,
    .types_come_from_first_row = TRUE,
    .keeps_dates_as_text = TRUE,
    .bytes_as_hex = "iif($1 IS NULL, NULL, hex($1))",
    .changes = {
      .creation = change_log,
      .removal = "DROP TRIGGER IF EXISTS $1$2_insert;\nDROP TRIGGER IF EXISTS $1$2_update;\n"
                 "DROP TRIGGER IF EXISTS $1$2_delete;\nDROP TABLE IF EXISTS $1$2",
      .list_triggers = "SELECT name FROM $1sqlite_master\n"
                       "WHERE name IN ('$2_insert', '$2_update', '$2_delete')",
      .n_triggers = 3,
      .take = "UPDATE $1$2 SET ladle_taken = 1",
      .forget = "DELETE FROM $1$2 WHERE ladle_taken = 1",
    },
  },
  .types = &ladle_types_sqlite,
  .bytes_to_text = "CAST($1 AS TEXT)",
  .untyped_mark = "?",
  .plan = "EXPLAIN QUERY PLAN $1",
  /* Any write locks the whole file. */
  .lock_table = "DELETE FROM $1 WHERE 1 = 0",

  .savepoints = { .release = "RELEASE SAVEPOINT $1" },
  .read_only_session = "PRAGMA query_only = ON",

  .has_auto_increment = TRUE,
  .first_automatic_key = 1,
  .accepts_given_keys = TRUE,

  .catalog = {
    /* NOLINTBEGIN(bugprone-suspicious-missing-comma): a query takes several lines */
    .lists = {
      [LADLE_CATALOG_TABLES] = RELATIONS ("table"),
      [LADLE_CATALOG_VIEWS] = RELATIONS ("view"),
      [LADLE_CATALOG_COLUMNS] =
        "SELECT name, type || iif(\"notnull\", ' NOT NULL', '') FROM pragma_table_info($2)",
      [LADLE_CATALOG_PRIMARY_KEY] =
        "SELECT name, NULL FROM pragma_table_info($2) WHERE pk ORDER BY pk",
      [LADLE_CATALOG_KEYS] =
        "SELECT 'PRIMARY KEY', '(' || group_concat(name, ', ') || ')' "
        "FROM pragma_table_info($2) WHERE pk HAVING count(*) UNION ALL "
        "SELECT 'FOREIGN KEY', '(' || group_concat(\"from\", ', ') || ') REFERENCES ' || \"table\" "
        "FROM pragma_foreign_key_list($2) GROUP BY id",
      [LADLE_CATALOG_INDEXES] =
        "SELECT i.name, iif(\"unique\", 'UNIQUE (', '(') || group_concat(c.name, ', ') || ')' "
        "FROM pragma_index_list($2) i, pragma_index_info(i.name) c GROUP BY 1",
    },
    /* NOLINTEND(bugprone-suspicious-missing-comma) */
    .definition = "SELECT name, sql FROM sqlite_master WHERE tbl_name = $2",
  },
};
/* clang-format on */
