/* Tells "?" the operator, as in PostgreSQL's `data ? 'key'`, from "?" the mark of a value. */

#pragma once

#include "db/sql/dialect.h"

/* For @sql that is given no values: doubles each "?" that stands where only an operator can, so
 * that it is no mark. One that stands in the place of a value stays a mark. */
char *ladle_sql_escape_operators (const LadleDialect *dialect, const char *sql);
