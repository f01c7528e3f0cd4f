#include "db/dialect.h"
#include "db/keywords.h"

static const LadleDialect dialects[] = {
  {
      .family = LADLE_FAMILY_POSTGRESQL,
      .name = "PostgreSQL",
      .port = "5432",
      .reserved_words = postgresql_keywords,
      .quote = '"',
      .error_spoils_transaction = TRUE,
      .has_auto_increment = TRUE,
      .truncate = "TRUNCATE TABLE $1",
      .next_value = "SELECT nextval('$1')",
      .untyped_mark = "CAST(? AS VARCHAR(256))",
  },
  {
      .family = LADLE_FAMILY_MYSQL,
      .name = "MySQL",
      .port = "3306",
      .reserved_words = mysql_keywords,
      .quote = '`',
      .backslash_escapes = TRUE,
      .has_auto_increment = TRUE,
      .first_automatic_key = 1,
      .truncate = "TRUNCATE TABLE $1",
      .untyped_mark = "?",
  },
  {
      .family = LADLE_FAMILY_SQLITE,
      .name = "SQLite",
      .reserved_words = sqlite_keywords,
      .quote = '"',
      .has_auto_increment = TRUE,
      .first_automatic_key = 1,
      .untyped_mark = "?",
  },
  {
      .family = LADLE_FAMILY_ORACLE,
      .name = "Oracle",
      .port = "1521",
      .reserved_words = oracle_keywords,
      .quote = '"',
      .truncate = "TRUNCATE TABLE $1",
      .next_value = "SELECT $1.nextval FROM dual",
      .untyped_mark = "?",
  },
  {
      .family = LADLE_FAMILY_SQL_SERVER,
      .name = "SQL Server",
      .port = "1433",
      .reserved_words = sql_server_keywords,
      .quote = '"',
      .has_auto_increment = TRUE,
      .truncate = "TRUNCATE TABLE $1",
      .next_value = "SELECT NEXT VALUE FOR $1",
      .untyped_mark = "?",
  },
  {
      .family = LADLE_FAMILY_DB2,
      .name = "Db2",
      .port = "50000",
      .reserved_words = db2_keywords,
      .quote = '"',
      .has_auto_increment = TRUE,
      .truncate = "ALTER TABLE $1 ACTIVATE NOT LOGGED INITIALLY WITH EMPTY TABLE",
      .next_value = "SELECT NEXT VALUE FOR $1 FROM SYSIBM.SYSDUMMY1",
      .untyped_mark = "CAST(? AS VARCHAR(256))",
  },
  {
      .family = LADLE_FAMILY_GENERIC,
      .name = "ODBC",
      .reserved_words = "",
      .quote = '"',
      .has_auto_increment = TRUE,
      .first_automatic_key = 1,
      .untyped_mark = "?",
  },
};

const LadleDialect *
ladle_dialect_get (LadleFamily family)
{
  return &dialects[family];
}

char *
ladle_dialect_quote_text (const LadleDialect *self, const char *text)
{
  g_autoptr (GString) body = g_string_new (text);
  gboolean is_postgresql = self->family == LADLE_FAMILY_POSTGRESQL;

  if (is_postgresql || self->backslash_escapes)
    {
      g_string_replace (body, "\\", "\\\\", 0);
      g_string_replace (body, "\n", "\\n", 0);
      g_string_replace (body, "\r", "\\r", 0);
    }
  g_string_replace (body, "'", "''", 0);
  return g_strconcat (is_postgresql ? "E'" : "'", body->str, "'", NULL);
}
