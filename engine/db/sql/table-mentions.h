/* Where SQL names tables. It goes by the words before a name, and does not parse statements. */

#pragma once

#include "db/sql/dialect.h"

typedef struct
{
  gsize start; /* the bytes of the whole name, with its schema */
  gsize end;
  char *schema; /* without quotes. NULL if it has none */
  char *table;
} LadleTableMention;

/* Of LadleTableMention, which the array clears. Comments, literals and columns are no mentions. */
GArray *ladle_sql_find_tables (const LadleDialect *dialect, const char *sql);
/* Reads the name that @text starts with. The caller frees its strings. */
LadleTableMention ladle_sql_read_table_name (const char *text);
