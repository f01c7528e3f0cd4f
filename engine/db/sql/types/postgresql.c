/* PostgreSQL's types, catalog and DDL. */

#include "db/sql/type-system.h"

/* clang-format off */
#define SIZE "\\((?<size>\\d+)\\)"
#define SCALE "(\\((?<scale>\\d+)\\))?"
#define NOT_FINITE (LADLE_ODD_NAN | LADLE_ODD_INFINITY)

static const LadleTypeName names[] = {
  { "\\[\\]$", { .kind = LADLE_SQL_OTHER } },
  { "^boolean$", { .kind = LADLE_SQL_BOOLEAN, .size = 1, .is_unsigned = TRUE } },
  { "^smallint$", { .kind = LADLE_SQL_INTEGER, .size = 16 } },
  { "^integer$", { .kind = LADLE_SQL_INTEGER, .size = 32 } },
  { "^bigint$", { .kind = LADLE_SQL_INTEGER, .size = 64 } },
  { "^numeric$", { .kind = LADLE_SQL_DECIMAL, .scale = LADLE_ANY_SCALE, .oddities = NOT_FINITE } },
  { "^numeric\\((?<size>\\d+),(?<scale>-?\\d+)\\)$",
    { .kind = LADLE_SQL_DECIMAL, .oddities = LADLE_ODD_NAN } },
  { "^real$", { .kind = LADLE_SQL_FLOAT, .oddities = NOT_FINITE } },
  { "^double precision$", { .kind = LADLE_SQL_DOUBLE, .oddities = NOT_FINITE } },
  { "^(text|(\\w+\\.)?citext|character varying(" SIZE ")?)$", { .kind = LADLE_SQL_TEXT } },
  { "^(bpchar|character" SIZE ")$", { .kind = LADLE_SQL_PADDED_TEXT } },
  { "^bytea$", { .kind = LADLE_SQL_BYTES } },
  { "^date$", { .kind = LADLE_SQL_DATE, .oddities = LADLE_ODD_FAR_DAY } },
  { "^time" SCALE " without", { .kind = LADLE_SQL_TIME, .scale = 6, .oddities = LADLE_ODD_END_OF_DAY } },
  { "^timestamp" SCALE " without",
    { .kind = LADLE_SQL_MOMENT, .scale = 6, .oddities = LADLE_ODD_FAR_DAY } },
  { "^timestamp" SCALE " with ",
    { .kind = LADLE_SQL_INSTANT, .scale = 6, .oddities = LADLE_ODD_FAR_DAY } },
  { "^interval" SCALE "$",
    { .kind = LADLE_SQL_INTERVAL, .scale = 6, .oddities = LADLE_ODD_LONG_TIME | LADLE_ODD_END_OF_DAY } },
  { "^json$", { .kind = LADLE_SQL_JSON, .oddities = LADLE_ODD_ESCAPED_NUL } },
  { "^jsonb$", { .kind = LADLE_SQL_PARSED_JSON } },
  { "^uuid$", { .kind = LADLE_SQL_UUID } },
  { "^bit( varying)?" SIZE "$", { .kind = LADLE_SQL_OTHER } },
  { "^(inet|cidr|macaddr8?)$", { .kind = LADLE_SQL_OTHER, .size = 49 } },
  { 0 },
};

/* Text is never padded, since then it would not print as it did. */
static const LadleTypeChoice choices[] = {
  { LADLE_SQL_BOOLEAN, "boolean" },
  { LADLE_SQL_INTEGER, "smallint", .max_size = 16 },
  { LADLE_SQL_INTEGER, "integer", .max_size = 32 },
  { LADLE_SQL_INTEGER, "bigint", .max_size = 64 },
  { LADLE_SQL_DECIMAL, "numeric($1,$2)", .max_size = 1000 },
  { LADLE_SQL_DECIMAL, "numeric" },
  { LADLE_SQL_FLOAT, "real" },
  { LADLE_SQL_DOUBLE, "double precision" },
  { LADLE_SQL_TEXT, "character varying($1)", .max_size = 10485760 },
  { LADLE_SQL_TEXT, "text" },
  { LADLE_SQL_BYTES, "bytea" },
  { LADLE_SQL_DATE, "date" },
  { LADLE_SQL_TIME, "time($2) without time zone", .max_scale = 6 },
  { LADLE_SQL_TIME, "time without time zone" },
  { LADLE_SQL_DURATION, "interval($2)", .max_scale = 6 },
  { LADLE_SQL_MOMENT, "timestamp($2) without time zone", .max_scale = 6 },
  { LADLE_SQL_MOMENT, "timestamp without time zone" },
  { LADLE_SQL_INSTANT, "timestamp($2) with time zone", .max_scale = 6 },
  { LADLE_SQL_INSTANT, "timestamp with time zone" },
  { LADLE_SQL_JSONS, "json" },
  { LADLE_SQL_UUID, "uuid" },
  { 0 },
};

#define IN_UTC "CAST($1 AT TIME ZONE 'UTC' AS text)"

static const LadleReading readings[] = {
  { LADLE_FORM_TEXT, LADLE_SQL_BOOLEAN, "CAST(CAST($1 AS integer) AS text)" },
  { LADLE_FORM_TEXT, LADLE_SQL_INSTANT, IN_UTC },
  /* A cast is not always what the server prints. */
  { LADLE_FORM_TEXT, LADLE_SQL_OTHER, "CASE WHEN CAST($1 AS text) IS NOT NULL THEN concat($1) END" },
  { LADLE_FORM_TEXT, LADLE_SQL_ALL, "CAST($1 AS text)" },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_DATE, "CAST(CAST($1 AS timestamp) AS text)" },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_INSTANT, IN_UTC },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_TIME | LADLE_SQL_INTERVAL | LADLE_SQL_MOMENT, "CAST($1 AS text)" },
  { LADLE_FORM_INTEGER, LADLE_SQL_BOOLEAN, "CAST($1 AS integer)" },
  { LADLE_FORM_DOUBLE, LADLE_SQL_ALL, "CAST($1 AS double precision)" },
  { LADLE_FORM_SHORT_DOUBLE, LADLE_SQL_FLOAT, "CAST(CAST($1 AS text) AS double precision)" },
  { 0 },
};

#define TABLE_ID \
  "(SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace " \
  "WHERE CAST(relname AS text) = $2 AND relkind IN ('r', 'p', 'f', 'v', 'm') " \
  "AND (nspname = $1 OR $1 IS NULL AND pg_table_is_visible(c.oid)))"
/* What comes with the server has a lower number. */
#define FIRST_USER_ID "16384"
#define NEEDS_NOTHING(class, id) \
  "NOT EXISTS (SELECT 1 FROM pg_depend WHERE classid = CAST('" class "' AS regclass) " \
  "AND objid = " id " AND refobjid >= " FIRST_USER_ID " AND refobjid <> " TABLE_ID ")"

/* A domain stands for its base type. Older servers lack the columns that are read through JSON. */
static const char columns[] =
  "WITH RECURSIVE based (number, id, modifier, required, fallback) AS ("
  "  SELECT attnum, atttypid, atttypmod, attnotnull, CAST(NULL AS text) COLLATE \"C\" "
  "  FROM pg_attribute WHERE attrelid = " TABLE_ID " AND attnum > 0 AND NOT attisdropped "
  "  UNION ALL SELECT number, typbasetype, typtypmod, required OR typnotnull, "
  "    coalesce(fallback, pg_get_expr(typdefaultbin, 0)) "
  "  FROM based JOIN pg_type ON oid = id AND typtype = 'd') "
  "SELECT CAST(attname AS text), declared, CAST(NOT required AS int), "
  "CASE WHEN NOT generated THEN coalesce(pg_get_expr(adbin, adrelid), fallback) END, "
  "CAST(d.oid IS NOT NULL AND " NEEDS_NOTHING ("pg_attrdef", "d.oid") " AS int), "
  "CAST(CAST(seqrelid AS regclass) AS text), "
  "CASE WHEN has_sequence_privilege(seqrelid, 'SELECT, USAGE') THEN CAST(coalesce("
  "  CAST(pg_sequence_last_value(seqrelid) AS numeric) + seqincrement, "
  /* Only the sequence itself tells where it was restarted. */
  "  CASE WHEN has_sequence_privilege(seqrelid, 'SELECT') THEN CAST(substring(CAST(query_to_xml("
  "    'SELECT last_value FROM ' || CAST(seqrelid AS regclass), false, true, '') AS text) "
  "    FROM '<last_value>([-0-9]+)') AS numeric) END, seqstart) AS text) END, "
  "CAST(generated AS int), col_description(attrelid, attnum), "
  "CASE WHEN attcollation <> t.typcollation THEN 'COLLATE ' || quote_ident(collname) END, "
  "CASE WHEN t.typname = 'citext' OR to_jsonb(c) ->> 'collisdeterministic' = 'false' THEN 1 END, "
  "CASE WHEN getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII') THEN "
  "  replace(replace(getdatabaseencoding(), 'WIN', 'CP'), '_', '-') END, "
  "CASE WHEN id >= " FIRST_USER_ID " THEN 'SELECT CAST(NULL AS ' || declared || ')' "
  "  || coalesce(', CAST(ARRAY[' || labels || '] AS ' || format_type(e.oid, NULL) || '[])', '') END, "
  "labels, CAST(e.typname AS text), NULL, "
  "nullif(concat_ws(', ', CASE WHEN id <> atttypid THEN 'DOMAIN ' || format_type(atttypid, NULL) END, "
  "  CASE WHEN seqincrement <> 1 THEN 'INCREMENT BY ' || seqincrement END), '') "
  "FROM based JOIN pg_type t ON t.oid = id AND t.typtype <> 'd' "
  "JOIN pg_attribute a ON attrelid = " TABLE_ID " AND attnum = number "
  "LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum "
  "LEFT JOIN pg_collation c ON c.oid = attcollation "
  "LEFT JOIN pg_type e ON e.oid IN (id, t.typelem) AND e.typtype = 'e' "
  "CROSS JOIN LATERAL (SELECT format_type(id, modifier) AS declared, "
  "  coalesce(to_jsonb(a) ->> 'attgenerated', '') <> '' AS generated, "
  "  (SELECT string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) FROM pg_enum "
  "    WHERE enumtypid = e.oid) AS labels) more "
  "LEFT JOIN pg_sequence ON seqincrement > 0 AND seqrelid IN ("
  "  SELECT objid FROM pg_depend WHERE refobjid = attrelid AND refobjsubid = attnum "
  "    AND deptype = 'i' AND classid = CAST('pg_class' AS regclass) "
  "  UNION ALL SELECT refobjid FROM pg_depend WHERE classid = d.tableoid AND objid = d.oid "
  "    AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%::regclass)') "
  "ORDER BY attnum";

static const char indexes[] =
  "SELECT CAST(relname AS text), CAST(indisprimary AS int), CAST(indisunique AS int), "
  "CAST(attname AS text), 0, indoption[place] & 1, "
  "CAST(indexprs IS NOT NULL OR indpred IS NOT NULL OR amname <> 'btree' OR indisexclusion AS int), "
  "CASE WHEN NOT indisexclusion AND " NEEDS_NOTHING ("pg_class", "indexrelid") " THEN "
  "  substring(pg_get_indexdef(indexrelid) FROM ' (USING ' || amname || ' [(].*)') END "
  "FROM pg_index x JOIN pg_class i ON i.oid = indexrelid JOIN pg_am m ON m.oid = relam "
  "CROSS JOIN LATERAL generate_series(0, "
  "  coalesce(CAST(to_jsonb(x) ->> 'indnkeyatts' AS int), indnatts) - 1) place "
  "LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place] "
  "WHERE indisvalid AND indrelid = " TABLE_ID " ORDER BY 1, place";

#define ACTION(column) \
  "CASE " column " WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' " \
  "WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END"

/* A key to a partitioned table is repeated for each partition. */
static const char foreign_keys[] =
  "SELECT CAST(conname AS text), CAST(own.attname AS text), CAST(nspname AS text), "
  "CAST(relname AS text), CAST(other.attname AS text), "
  ACTION ("confupdtype") ", " ACTION ("confdeltype") " "
  "FROM pg_constraint k JOIN pg_class c ON c.oid = confrelid "
  "JOIN pg_namespace n ON n.oid = relnamespace "
  "CROSS JOIN LATERAL generate_subscripts(conkey, 1) place "
  "JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = conkey[place] "
  "JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = confkey[place] "
  "WHERE contype = 'f' AND coalesce(to_jsonb(k) ->> 'conparentid', '0') = '0' "
  "AND conrelid = " TABLE_ID " ORDER BY 1, place";

static const LadleTypeRule proposals[] = {
  { LADLE_FOR_STORED_DAY, LADLE_ANY_LENGTH, "DATE" },
  { LADLE_FOR_STORED_DECIMAL, 1000, "NUMERIC($1, $2)" },
  { LADLE_FOR_STORED_LONG_TEXT, LADLE_ANY_LENGTH, "TEXT" },
  { 0 },
};

const LadleTypeSystem ladle_types_postgresql = {
  .names = names,
  .choices = choices,
  .proposals = proposals,
  .values = {
    .readings = readings,
    .trim_fraction = "CASE WHEN strpos($1, '.') > 0 THEN rtrim(rtrim($1, '0'), '.') ELSE $1 END",
    .n_characters = "char_length($1)",
    .n_bytes = "octet_length($1)",
    .start = "substr($1, 1, $2)",
    .exact_text = "($1) COLLATE \"C\"",
    .without_accents = "regexp_replace(normalize($1, NFD), E'[\\\\u0300-\\\\u036f]', '', 'g')",
    .flaws = {
      [LADLE_FLAW_NAN] = "$2 = 'NaN'",
      [LADLE_FLAW_INFINITY] = "$2 LIKE '%Infinity'",
      [LADLE_FLAW_FAR_DAY] = "$1 < '0001-01-01' OR $1 >= '10000-01-01'",
      [LADLE_FLAW_END_OF_DAY] = "$1 = '24:00:00'",
      [LADLE_FLAW_ESCAPED_NUL] = "strpos($2, chr(92) || 'u0000') > 0",
      [LADLE_FLAW_NOT_UUID] = "$2 COLLATE \"C\" !~ '^[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}$'",
      [LADLE_FLAW_JSON_NUMBER] =
        "$2 ~ '(^|[ [])-{0,1}([0-9.]{17,}|[0-9]+[.][0-9]+0|0[.]0000[0-9]*)($|[],}])'",
      [LADLE_FLAW_NOT_ASCII] = "$2 COLLATE \"C\" ~ '[^[:ascii:]]'",
      [LADLE_FLAW_NEGATIVE_ZERO] = "$1 = 0 AND $2 LIKE '-%'",
    },
    .keeps_negative_zero = TRUE,
  },
  .queries = {
    .table = "SELECT CAST(relkind IN ('v', 'm') AS int), obj_description(oid, 'pg_class') "
             "FROM pg_class WHERE oid = " TABLE_ID,
    .columns = columns,
    .indexes = indexes,
    .foreign_keys = foreign_keys,
    .checks = "SELECT CAST(conname AS text) FROM pg_constraint "
              "WHERE contype = 'c' AND conrelid = " TABLE_ID " ORDER BY 1",
  },
  .limits = {
    .name_bytes = 63,
    .bad_column_names = "^(tableoid|[xc]min|[xc]max|ctid)\\z",
    .tells_case_in_names = TRUE,
    .n_columns = 1600,
    .n_index_columns = 32,
    .indexed_bytes = 2692,
  },
  .creation = {
    .try_collation = "SELECT CAST($1 AS text) $3",
    .now = "CURRENT_TIMESTAMP",
    .today = "CURRENT_DATE",
    .bytes_literal = "decode('$1', 'hex')",
    .create_enum = "BEGIN CREATE TYPE $1 AS ENUM ($2); "
                   "EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL; END",
    /* An identity could not count a numeric column. */
    .counting_statements = (const char *const[]){
      "CREATE SEQUENCE $3 OWNED BY $1.$2",
      "ALTER TABLE $1 ALTER COLUMN $2 SET DEFAULT nextval($4)",
      NULL,
    },
    .advance_counter = (const char *const[]){
      "SELECT setval(seqrelid, CAST(least(taken, seqmax) AS bigint)) FROM pg_sequence, "
      "(SELECT greatest(max($2), $3, pg_sequence_last_value($5)) AS taken FROM $1) keys "
      "WHERE seqrelid = CAST($5 AS regclass) AND taken >= seqstart",
      NULL,
    },
    .index_prefix = "substr($1, 1, $2)",
    .special_index = "CREATE $1INDEX $2 ON $3 $4",
    .table_comment = "COMMENT ON TABLE $1 IS $3",
    .column_comment = "COMMENT ON COLUMN $1.$2 IS $3",
  },
};
/* clang-format on */
