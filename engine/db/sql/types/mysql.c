/* The types, catalog and DDL of MySQL and MariaDB. Only MariaDB reads a comment that starts with
 * "M!", and only MySQL one that starts with "!8". */

#include "db/sql/type-system.h"

/* clang-format off */
#define SIZE "\\((?<size>\\d+)\\)"
#define SCALE "(\\((?<scale>\\d+)\\))?"
#define INTEGERS(name, bits) \
  { "^" name "\\b.*unsigned", { .kind = LADLE_SQL_INTEGER, .size = (bits), .is_unsigned = TRUE } }, \
  { "^" name "\\b", { .kind = LADLE_SQL_INTEGER, .size = (bits) } }
#define STRINGS(prefix, bytes) \
  { "^" prefix "text\\b", { .kind = LADLE_SQL_TEXT, .max_bytes = (bytes), .oddities = LADLE_ODD_NUL } }, \
  { "^" prefix "blob\\b", { .kind = LADLE_SQL_BYTES, .max_bytes = (bytes) } }
#define PLACES "\\((?<size>\\d+),(?<scale>\\d+)\\)"

static const LadleTypeName names[] = {
  INTEGERS ("tinyint", 8),
  INTEGERS ("smallint", 16),
  INTEGERS ("mediumint", 24),
  INTEGERS ("int", 32),
  INTEGERS ("bigint", 64),
  { "^year", { .kind = LADLE_SQL_INTEGER, .size = 16, .lowest = "1901", .highest = "2155" } },
  { "^bit" SIZE, { .kind = LADLE_SQL_BITS, .is_unsigned = TRUE } },
  { "^decimal" PLACES " unsigned", { .kind = LADLE_SQL_DECIMAL, .is_unsigned = TRUE } },
  { "^decimal" PLACES, { .kind = LADLE_SQL_DECIMAL } },
  { "^float" PLACES, { .kind = LADLE_SQL_FLOAT } },
  { "^double" PLACES, { .kind = LADLE_SQL_DOUBLE } },
  { "^float", { .kind = LADLE_SQL_FLOAT } },
  { "^double", { .kind = LADLE_SQL_DOUBLE } },
  { "^varchar" SIZE, { .kind = LADLE_SQL_TEXT, .oddities = LADLE_ODD_NUL } },
  { "^char" SIZE, { .kind = LADLE_SQL_PADDED_TEXT, .oddities = LADLE_ODD_NUL } },
  { "^varbinary" SIZE, { .kind = LADLE_SQL_BYTES } },
  { "^binary" SIZE, { .kind = LADLE_SQL_PADDED_BYTES } },
  STRINGS ("tiny", 255),
  STRINGS ("", 65535),
  STRINGS ("medium", 16777215),
  STRINGS ("long", 0),
  { "^datetime" SCALE, { .kind = LADLE_SQL_MOMENT, .oddities = LADLE_ODD_FALSE_DAY } },
  { "^date", { .kind = LADLE_SQL_DATE, .oddities = LADLE_ODD_FALSE_DAY } },
  { "^timestamp" SCALE,
    { .kind = LADLE_SQL_INSTANT, .oddities = LADLE_ODD_FALSE_DAY,
      .lowest = "'1970-01-01 00:00:01'", .highest = "'2038-01-19 03:14:07.999999'" } },
  { "^time" SCALE, { .kind = LADLE_SQL_DURATION, .oddities = LADLE_ODD_LONG_TIME | LADLE_ODD_END_OF_DAY } },
  /* The query below gives MariaDB's, which is text, in upper case. */
  { "^(?-i)JSON$", { .kind = LADLE_SQL_JSON, .oddities = LADLE_ODD_ESCAPED_NUL } },
  { "^json$", { .kind = LADLE_SQL_PARSED_JSON, .oddities = LADLE_ODD_ESCAPED_NUL } },
  { "^uuid$", { .kind = LADLE_SQL_UUID } },
  { "^inet[46]$", { .kind = LADLE_SQL_OTHER, .size = 45 } },
  { "^(geom|(multi)?(point|linestring|polygon)|vector)", { .kind = LADLE_SQL_SHAPE } },
  { 0 },
};

/* JSON becomes text, since MySQL's own type would print it in another way. */
static const LadleTypeChoice choices[] = {
  { LADLE_SQL_BOOLEAN, "tinyint(1)" },
  { LADLE_SQL_INTEGER, "smallint", .max_size = 16 },
  { LADLE_SQL_INTEGER, "int", .max_size = 32 },
  { LADLE_SQL_INTEGER, "bigint", .max_size = 64 },
  { LADLE_SQL_DECIMAL, "decimal($1,$2)", .max_size = 65, .max_scale = 30 },
  { LADLE_SQL_DECIMAL, "decimal(65,$2)", .max_scale = 30 },
  { LADLE_SQL_DECIMAL, "decimal(65,30)" },
  { LADLE_SQL_FLOAT, "float" },
  { LADLE_SQL_DOUBLE, "double" },
  { LADLE_SQL_PADDED_TEXT, "char($1)", .max_size = 255 },
  { LADLE_SQL_TEXT, "varchar($1)", .max_size = 16383 },
  { LADLE_SQL_TEXT, "longtext" },
  { LADLE_SQL_BYTES, "varbinary($1)", .max_size = 16383 },
  { LADLE_SQL_BYTES, "longblob" },
  { LADLE_SQL_DATE, "date" },
  { LADLE_SQL_TIMES, "time($2)", .max_scale = 6 },
  { LADLE_SQL_TIMES, "time(6)" },
  { LADLE_SQL_MOMENT, "datetime($2)", .max_scale = 6 },
  { LADLE_SQL_MOMENT, "datetime(6)" },
  { 0 },
};

/* The server prints six digits of a float, which may be too few. This tries more, until they are
 * nearer to it than to the next float. */
#define SHIFT(digits) "(FLOOR(LOG10(ABS($1))) + 1 - " digits ")"
#define ROUNDED(digits) "CONCAT(ROUND($1 / POW(10, " SHIFT (digits) ")), 'e', " SHIFT (digits) ") + 0e0"
#define IF_NEAR(digits) \
  "WHEN ABS(" ROUNDED (digits) " - $1) < POW(2, FLOOR(LOG2(ABS($1) * 0.99999999)) - 24) " \
  "THEN " ROUNDED (digits) " "

static const LadleReading readings[] = {
  { LADLE_FORM_TEXT, LADLE_SQL_TEXTS, "$1" },
  /* The sum has no ZEROFILL. */
  { LADLE_FORM_TEXT, LADLE_SQL_EXACT_NUMBERS, "CAST($1 + 0 AS CHAR)" },
  { LADLE_FORM_TEXT, LADLE_SQL_ALL, "CAST($1 AS CHAR)" },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_DATE, "CONCAT(CAST($1 AS CHAR), ' 00:00:00')" },
  { LADLE_FORM_INTEGER, LADLE_SQL_ALL, "CAST($1 AS SIGNED)" },
  { LADLE_FORM_SHORT_DOUBLE, LADLE_SQL_FLOAT,
    "CASE WHEN $1 = 0 THEN 0e0 " IF_NEAR ("6") IF_NEAR ("7") IF_NEAR ("8") "ELSE " ROUNDED ("9") " END" },
  { LADLE_FORM_DOUBLE, LADLE_SQL_ALL, "$1 + 0e0" },
  { LADLE_FORM_BYTES, LADLE_SQL_SHAPE, "CAST($1 AS BINARY)" },
  { 0 },
};

#define SCHEMA "coalesce($1, database())"
#define OF_TABLE " WHERE table_schema = " SCHEMA " AND table_name = $2"
#define IS_MARIADB "(0 /*M! + 1 */)"
/* The catalog shows a character outside its own set as a question mark. */
#define IS_GARBLED(column) "(locate(char(63), " column ") > 0)"
#define IS_GENERATED "extra REGEXP 'VIRTUAL|STORED|PERSISTENT'"
#define IS_LIST "data_type IN ('enum', 'set')"

/* MySQL gives a constant default without its quotes, and MariaDB spoils one of bytes. */
static const char columns[] =
  "SELECT column_name, "
  "CASE WHEN " IS_LIST " AND " IS_GARBLED ("column_type") " "
  "  THEN concat('varchar(', character_maximum_length, ')') ELSE CAST(column_type AS CHAR) END, "
  "is_nullable = 'YES', "
  "CASE WHEN column_default IS NULL OR " IS_GENERATED " THEN NULL "
  "  WHEN " IS_GARBLED ("column_default") " THEN concat('UNREADABLE ', CAST(column_default AS CHAR)) "
  "  WHEN " IS_MARIADB " OR extra LIKE '%DEFAULT_GENERATED%' OR data_type = 'bit' "
  "    OR data_type LIKE '%binary' AND column_default LIKE '0x_%' "
  "    OR data_type IN ('timestamp', 'datetime') AND column_default LIKE 'CURRENT%' "
  "  THEN CAST(column_default AS CHAR) ELSE quote(CAST(column_default AS CHAR)) END, "
  "CAST(column_default AS CHAR) IN ('uuid()', 'rand()', 'curtime()', 'utc_timestamp()', 'unix_timestamp()') "
  "  AND (" IS_MARIADB " OR extra LIKE '%DEFAULT_GENERATED%'), "
  "IF(extra LIKE '%auto_increment%', 'yes', NULL), "
  "(SELECT CAST(auto_increment AS CHAR) FROM information_schema.tables" OF_TABLE "), "
  IS_GENERATED ", CAST(column_comment AS CHAR), "
  "concat('CHARACTER SET ', character_set_name, ' COLLATE ', collation_name), "
  "(collation_name LIKE '%ci') + 2 * (collation_name LIKE '%ci' AND NOT collation_name REGEXP '_as_' "
  "  OR collation_name REGEXP '_ai_') + 4 * (collation_name NOT REGEXP 'nopad|0900'), "
  "CASE WHEN character_set_name IN ('utf8', 'utf8mb3', 'ucs2') THEN 'UCS-2' "
  "  WHEN character_set_name = 'latin1' THEN 'CP1252' "
  "  WHEN character_set_name NOT LIKE 'utf%' THEN character_set_name END, "
  "CASE WHEN data_type = 'vector' THEN 'SELECT' "
  "  WHEN data_type IN ('uuid', 'inet4', 'inet6') THEN concat('SELECT CAST(NULL AS ', data_type, ')') END, "
  "IF(data_type = 'enum' AND NOT " IS_GARBLED ("column_type") ", "
  "  CAST(substr(column_type, 6, char_length(column_type) - 6) AS CHAR), NULL), NULL, "
  "IF(extra LIKE '%on update%', "
  "  concat('ON UPDATE CURRENT_TIMESTAMP(', datetime_precision, ')'), NULL), "
  "CASE WHEN " IS_LIST " AND " IS_GARBLED ("column_type") " THEN CAST(column_type AS CHAR) "
  "  WHEN extra LIKE '%INVISIBLE%' THEN 'INVISIBLE' END "
  "FROM information_schema.columns" OF_TABLE " ORDER BY ordinal_position";

static const char indexes[] =
  "SELECT index_name, index_name = 'PRIMARY', non_unique = 0, column_name, "
  "IF(index_type = 'SPATIAL', NULL, sub_part), collation = 'D', "
  "column_name IS NULL OR index_type IN ('FULLTEXT', 'SPATIAL'), "
  "IF(index_type IN ('FULLTEXT', 'SPATIAL'), index_type, NULL) "
  "FROM information_schema.statistics" OF_TABLE " ORDER BY 1, seq_in_index";

static const char foreign_keys[] =
  "SELECT k.constraint_name, column_name, referenced_table_schema, k.referenced_table_name, "
  "referenced_column_name, CAST(update_rule AS CHAR), CAST(delete_rule AS CHAR) "
  "FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r "
  "ON r.constraint_name = k.constraint_name AND r.constraint_schema = " SCHEMA " AND r.table_name = $2 "
  "WHERE table_schema = " SCHEMA " AND k.table_name = $2 AND referenced_column_name IS NOT NULL "
  "ORDER BY 1, ordinal_position";

#define IN_UTF8(text) "CAST(CONVERT(" text " USING utf8mb4) AS BINARY)"

static const LadleTypeRule proposals[] = {
  { LADLE_FOR_STORED_DAY, LADLE_ANY_LENGTH, "DATE" },
  { LADLE_FOR_SCALED, 0, "DOUBLE" },
  { LADLE_FOR_SCALED, 65, "DECIMAL($1, $2)" },
  { LADLE_FOR_DATE, 0, "DATETIME" },
  { LADLE_FOR_TIMESTAMP, -1, "DATETIME(6)" },
  { LADLE_FOR_DATES, 6, "DATETIME($1)" },
  { LADLE_FOR_TIMESTAMP, LADLE_ANY_LENGTH, "DATETIME(6)" },
  { LADLE_FOR_TEXT, 16383, "VARCHAR($1)" },
  /* TEXT counts bytes. Only a field of its very length has come from one. */
  { LADLE_FOR_TEXT, 65534, "MEDIUMTEXT" },
  { LADLE_FOR_TEXT, 65535, "TEXT" },
  { LADLE_FOR_TEXT, 16777215, "MEDIUMTEXT" },
  { 0 },
};

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a template takes several lines */
const LadleTypeSystem ladle_types_mysql = {
  .names = names,
  .choices = choices,
  .proposals = proposals,
  .values = {
    .readings = readings,
    .trim_fraction = "IF(LOCATE('.', $1), TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM $1)), $1)",
    .n_characters = "CHAR_LENGTH($1)",
    .n_bytes = "LENGTH($1)",
    .start = "LEFT($1, $2)",
    .exact_text = IN_UTF8 ("$1"),
    .in_collation = "CAST($1 AS CHAR $2) $3",
    .flaws = {
      [LADLE_FLAW_NUL] = "LOCATE(x'00', " IN_UTF8 ("$2") ") > 0",
      [LADLE_FLAW_FALSE_DAY] =
        "$2 LIKE '0000%' OR $2 LIKE '%-00%' "
        "OR SUBSTR($2, 9, 2) > DAY(LAST_DAY(CONCAT(LEFT($2, 8), '01')))",
      [LADLE_FLAW_LONG_TIME] = "$2 LIKE '-%' OR $1 > CAST('24:00:00' AS TIME)",
      [LADLE_FLAW_END_OF_DAY] = "$2 LIKE '24:00:00%'",
      [LADLE_FLAW_ESCAPED_NUL] = "LOCATE(x'5c7530303030', " IN_UTF8 ("$2") ") > 0",
      [LADLE_FLAW_NOT_UUID] =
        "$2 NOT REGEXP '^[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}$' "
        "OR " IN_UTF8 ("$2") " <> " IN_UTF8 ("LOWER($2)"),
      [LADLE_FLAW_NOT_JSON] = "NOT JSON_VALID($2)",
      [LADLE_FLAW_JSON_NUMBER] = "$2 REGEXP '(^| |[[:punct:]] *)[0-9][.0-9]*e-{0,1}[0-9]+($|,|]|[}])'",
      [LADLE_FLAW_NOT_ASCII] = "LENGTH(" IN_UTF8 ("$2") ") > CHAR_LENGTH($2)",
      [LADLE_FLAW_NO_LABEL] = "$1 + 0 = 0",
      [LADLE_FLAW_NEGATIVE_ZERO] = "$1 = 0 AND $2 LIKE '-%'",
    },
  },
  .queries = {
    /* Otherwise MySQL tells a counter's value of up to a day ago. */
    .preparation = "SET @ladle = NULL /*!80003 , information_schema_stats_expiry = 0 */",
    .table = "SELECT table_type LIKE '%VIEW', IF(table_type LIKE '%VIEW', NULL, CAST(table_comment AS CHAR)) "
             "FROM information_schema.tables" OF_TABLE,
    .columns = columns,
    /* MariaDB's JSON is text with a check. MySQL refuses this query, and the one that it gives. */
    .special_types =
      "SELECT constraint_name, 'JSON', concat('SELECT /*', 'M! 1 */') "
      "FROM information_schema.check_constraints WHERE constraint_schema = " SCHEMA " "
      "AND table_name = $2 AND check_clause = concat('json_valid(`', constraint_name, '`)')",
    .indexes = indexes,
    .foreign_keys = foreign_keys,
    /* MariaDB names the check of a JSON column after it. */
    .checks = "SELECT constraint_name FROM information_schema.table_constraints" OF_TABLE
              " AND constraint_type = 'CHECK' AND constraint_name NOT IN ("
              "SELECT column_name FROM information_schema.columns" OF_TABLE
              " AND data_type = 'longtext') ORDER BY 1",
  },
  .limits = {
    .name_characters = 64,
    .bad_column_names = "^\\z|[ \\t\\n]\\z|[^\\x{1}-\\x{FFFF}]|^(?i)DB_(ROW_ID|TRX_ID|ROLL_PTR)\\z",
    .bad_table_names = "^\\z|[ \\t\\n]\\z|[^\\x{1}-\\x{FFFF}]",
    .bad_comments = "[^\\x{1}-\\x{FFFF}]",
    .n_columns = 1017,
    .n_index_columns = 16,
    .comment_characters = 1024,
    .key_bytes = 3072,
    .row_bytes = 65535,
    .page_bytes = 8000,
  },
  .creation = {
    .exact_collations = (const char *const[]){
      "CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin",
      "CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin",
      "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
      NULL,
    },
    .try_collation = "SELECT CAST($1 AS CHAR $2) $3",
    /* Otherwise a TIMESTAMP may be taken for NOT NULL. */
    .says_null = TRUE,
    .now = "CURRENT_TIMESTAMP($1)",
    .today = "(CURRENT_DATE)",
    .large_default = "($1)",
    .bytes_literal = "x'$1'",
    .counted_column = "AUTO_INCREMENT",
    .counter_leads_key = TRUE,
    .advance_counter = (const char *const[]){ "ALTER TABLE $1 AUTO_INCREMENT = $4", NULL },
    .indexes_are_inline = TRUE,
    .index_names_are_local = TRUE,
    .index_prefix = "$1($2)",
    .special_index = "$4 KEY $2 ($5)",
    .comments_are_inline = TRUE,
    .table_comment = "COMMENT $1",
    .column_comment = "COMMENT $1",
  },
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */
