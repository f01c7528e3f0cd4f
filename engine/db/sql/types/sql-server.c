/* SQL Server's types and DDL, from version 2016 on. */

#include "db/sql/type-system.h"

/* clang-format off */
#define SIZE "(\\((?<size>\\d+)\\))?"
#define SCALE "(\\((?<scale>\\d+)\\))?"

static const LadleTypeName names[] = {
  { "^bit$", { .kind = LADLE_SQL_BOOLEAN, .size = 1, .is_unsigned = TRUE } },
  { "^tinyint", { .kind = LADLE_SQL_INTEGER, .size = 8, .is_unsigned = TRUE } },
  { "^smallint", { .kind = LADLE_SQL_INTEGER, .size = 16 } },
  { "^int", { .kind = LADLE_SQL_INTEGER, .size = 32 } },
  { "^bigint", { .kind = LADLE_SQL_INTEGER, .size = 64 } },
  { "^(decimal|numeric)(\\((?<size>\\d+),(?<scale>\\d+)\\))?", { .kind = LADLE_SQL_DECIMAL } },
  { "^money", { .kind = LADLE_SQL_DECIMAL, .size = 19, .scale = 4 } },
  { "^smallmoney", { .kind = LADLE_SQL_DECIMAL, .size = 10, .scale = 4 } },
  { "^real", { .kind = LADLE_SQL_FLOAT } },
  { "^float", { .kind = LADLE_SQL_DOUBLE } },
  { "^(n?varchar|n?text|sysname)" SIZE, { .kind = LADLE_SQL_TEXT, .oddities = LADLE_ODD_NUL } },
  { "^n?char" SIZE, { .kind = LADLE_SQL_PADDED_TEXT, .oddities = LADLE_ODD_NUL } },
  { "^(varbinary|image)" SIZE, { .kind = LADLE_SQL_BYTES } },
  { "^binary" SIZE, { .kind = LADLE_SQL_PADDED_BYTES } },
  /* This is a counter of changes, and no time. */
  { "^(timestamp|rowversion)", { .kind = LADLE_SQL_PADDED_BYTES, .size = 8 } },
  { "^datetimeoffset" SCALE, { .kind = LADLE_SQL_INSTANT, .scale = 7 } },
  { "^datetime2" SCALE, { .kind = LADLE_SQL_MOMENT, .scale = 7 } },
  { "^datetime",
    { .kind = LADLE_SQL_MOMENT, .scale = 3, .lowest = "'1753-01-01'", .highest = "'9999-12-31 23:59:59.997'" } },
  { "^smalldatetime", { .kind = LADLE_SQL_MOMENT, .lowest = "'1900-01-01'", .highest = "'2079-06-06 23:59:00'" } },
  { "^date", { .kind = LADLE_SQL_DATE } },
  { "^time" SCALE, { .kind = LADLE_SQL_TIME, .scale = 7 } },
  { "^uniqueidentifier", { .kind = LADLE_SQL_UUID } },
  { 0 },
};

static const LadleTypeChoice choices[] = {
  { LADLE_SQL_BOOLEAN, "bit" },
  { LADLE_SQL_INTEGER, "smallint", .max_size = 16 },
  { LADLE_SQL_INTEGER, "int", .max_size = 32 },
  { LADLE_SQL_INTEGER, "bigint", .max_size = 64 },
  { LADLE_SQL_DECIMAL, "decimal($1,$2)", .max_size = 38 },
  { LADLE_SQL_DECIMAL, "decimal(38,$2)", .max_scale = 30 },
  { LADLE_SQL_DECIMAL, "decimal(38,10)" },
  { LADLE_SQL_FLOAT, "real" },
  { LADLE_SQL_DOUBLE, "float" },
  { LADLE_SQL_TEXT, "nvarchar($1)", .max_size = 4000 },
  { LADLE_SQL_TEXT, "nvarchar(max)" },
  { LADLE_SQL_BYTES, "varbinary($1)", .max_size = 8000 },
  { LADLE_SQL_BYTES, "varbinary(max)" },
  { LADLE_SQL_DATE, "date" },
  { LADLE_SQL_TIME, "time($2)", .max_scale = 7 },
  { LADLE_SQL_MOMENT, "datetime2($2)", .max_scale = 7 },
  { LADLE_SQL_MOMENT, "datetime2(7)" },
  { LADLE_SQL_INSTANT, "datetimeoffset($2)", .max_scale = 7 },
  { LADLE_SQL_UUID, "uniqueidentifier" },
  { 0 },
};

#define TEXT "CAST($1 AS nvarchar(max))"
/* RTRIM takes only spaces, so they stand in for zeros while what remains is measured. */
#define REST(text) "RTRIM(REPLACE(" text ", '0', ' '))"
#define TRIM(text) \
  "CASE WHEN " REST (text) " LIKE '%.' THEN LEFT(" text ", LEN(" REST (text) ") - 1) " \
  "WHEN " text " LIKE '%.%' THEN LEFT(" text ", LEN(" REST (text) ")) ELSE " text " END"
/* Style 121 is ISO's with a space, and style 2 keeps the four places of money. */
#define ISO(moment) "CONVERT(varchar(27), " moment ", 121)"

static const LadleReading readings[] = {
  { LADLE_FORM_TEXT, LADLE_SQL_PADDED_TEXT, "RTRIM(" TEXT ")" },
  { LADLE_FORM_TEXT, LADLE_SQL_DECIMAL, "CONVERT(varchar(50), $1, 2)" },
  { LADLE_FORM_TEXT, LADLE_SQL_INSTANT, ISO ("CAST(SWITCHOFFSET($1, '+00:00') AS datetime2(7))") },
  { LADLE_FORM_TEXT, LADLE_SQL_DATE | LADLE_SQL_TIME | LADLE_SQL_MOMENT, ISO ("$1") },
  { LADLE_FORM_TEXT, LADLE_SQL_UUID, "LOWER(CAST($1 AS char(36)))" },
  { LADLE_FORM_TEXT, LADLE_SQL_ALL, TEXT },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_DATE, ISO ("$1") " + ' 00:00:00'" },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_MOMENT, TRIM (ISO ("$1")) },
  { LADLE_FORM_TRIMMED_TEXT, LADLE_SQL_INSTANT,
    TRIM (ISO ("CAST(SWITCHOFFSET($1, '+00:00') AS datetime2(7))")) },
  { LADLE_FORM_INTEGER, LADLE_SQL_ALL, "CAST($1 AS bigint)" },
  { LADLE_FORM_DOUBLE, LADLE_SQL_ALL, "CAST($1 AS float)" },
  { 0 },
};

static const LadleTypeRule proposals[] = {
  { LADLE_FOR_STORED_DAY, LADLE_ANY_LENGTH, "DATE" },
  { LADLE_FOR_TIMESTAMP, LADLE_ANY_LENGTH, "DATETIME2" },
  { LADLE_FOR_TEXT, 0, "NVARCHAR(MAX)" },
  { LADLE_FOR_TEXT, 4000, "NVARCHAR($1)" },
  { LADLE_FOR_TEXT, LADLE_ANY_LENGTH, "NVARCHAR(MAX)" },
  { 0 },
};

const LadleTypeSystem ladle_types_sql_server = {
  .names = names,
  .choices = choices,
  .proposals = proposals,
  .values = {
    .readings = readings,
    .trim_fraction = TRIM ("$1"),
    /* LEN leaves out spaces at the end. */
    .n_characters = "(LEN($1 + N'.') - 1)",
    .n_bytes = "DATALENGTH($1)",
    .start = "SUBSTRING($1, 1, $2)",
    .exact_text = "CAST($1 AS varbinary(max))",
    .flaws = { [LADLE_FLAW_NUL] = "CHARINDEX(NCHAR(0), $2 COLLATE Latin1_General_BIN2) > 0" },
  },
  .queries = { .current_schema = "SELECT SCHEMA_NAME()" },
  .limits = {
    .name_characters = 128,
    .n_columns = 1024,
    .n_index_columns = 32,
    /* A primary key has 900, which holds as much text: that takes two bytes a character here. */
    .key_bytes = 1700,
  },
  /* No column is counted, since an identity would refuse the copied keys. */
  .creation = {
    .exact_collations = (const char *const[]){ "COLLATE Latin1_General_100_BIN2", NULL },
    .says_null = TRUE,
    .now = "SYSDATETIME()",
    .today = "CAST(SYSDATETIME() AS date)",
    .bytes_literal = "0x$1",
    .text_prefix = "N",
    .index_names_are_local = TRUE,
    .takes_nulls_for_equal = TRUE,
  },
};
/* clang-format on */
