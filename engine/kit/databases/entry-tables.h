/* What the entries that look at a table have in common. */

#pragma once

#include "job/entry.h"
#include "kit/options.h"

extern const LadleChoice ladle_count_conditions[];

/* clang-format off */
#define LADLE_ENTRY_CONNECTION_OPTION \
  { "connection", LADLE_OPTION_CONNECTION, NC_ ("database", "Connection"), LADLE_HELP_CONNECTION, \
    .flags = LADLE_OPTION_REQUIRED }

#define LADLE_ENTRY_TABLE_OPTIONS(condition) \
  LADLE_ENTRY_CONNECTION_OPTION, \
  { "schemaname", LADLE_OPTION_DB_SCHEMA, N_ ("Schema"), LADLE_HELP_SCHEMA, \
    .flags = LADLE_OPTION_VARIABLES, .when = (condition) }, \
  { "tablename", LADLE_OPTION_DB_TABLE, N_ ("Table"), LADLE_HELP_TABLE, \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE, \
    .when = (condition) }

#define LADLE_COUNTING_OPTIONS(limit) \
  LADLE_ENTRY_TABLE_OPTIONS ("!is_custom_sql"), \
  { "is_custom_sql", LADLE_OPTION_BOOLEAN, N_ ("Use custom SQL"), \
    N_ ("Counts the rows that a query gives, in place of those of a table.") }, \
  { "custom_sql", LADLE_OPTION_SQL, N_ ("SQL"), \
    N_ ("Its rows are counted, so SELECT count(*) always counts as 1."), \
    .flags = LADLE_OPTION_REQUIRED, .when = "is_custom_sql", .related = "is_usevars" }, \
  { "is_usevars", LADLE_OPTION_BOOLEAN, N_ ("Replace variables in the SQL"), \
    LADLE_HELP_SQL_VARIABLES, .when = "is_custom_sql" }, \
  { "success_condition", LADLE_OPTION_CHOICE, N_ ("True if the count is"), \
    N_ ("The entry takes its success hop if this holds."), .choices = ladle_count_conditions, \
    .initial = "rows_count_greater" }, \
  { limit, LADLE_OPTION_INTEGER, N_ ("Number"), N_ ("What the count is compared with."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "0" }, \
  { "add_rows_result", LADLE_OPTION_BOOLEAN, N_ ("Add its rows to the result"), \
    N_ ("Later entries can then run once for each of them."), .flags = LADLE_OPTION_RARE, \
    .when = "is_custom_sql" }, \
  { "clear_result_rows", LADLE_OPTION_BOOLEAN, N_ ("Clear the result rows first"), \
    N_ ("Forgets the rows that earlier entries added to the result."), \
    .flags = LADLE_OPTION_RARE, .initial = "Y", .when = "is_custom_sql" }
/* clang-format on */

/* Counts as the LADLE_COUNTING_OPTIONS say, and sets the flag. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_entry_count_rows (LadleEntry *self, const char *limit,
                                                           GError **error);
/* Sets the flag to whether the entry's table can be read, and has @column unless that is NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_entry_probe_table (LadleEntry *self,
                                                            LadleDatabase *database,
                                                            const char *column, GError **error);
