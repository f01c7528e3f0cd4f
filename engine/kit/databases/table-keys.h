/* The conditions by which a step finds the rows of a table. */

#pragma once

#include "kit/databases/session.h"

#define LADLE_KEYS "lookup/key"
/* clang-format off */
#define LADLE_KEYS_OPTION \
  { LADLE_KEYS, LADLE_OPTION_TABLE, NC_ ("to look up", "Keys"), \
    N_ ("A row of the table matches if all of these conditions hold."), \
    .columns = ladle_table_key_columns, .suggest = ladle_suggest_input_fields }
/* clang-format on */

typedef enum
{
  LADLE_KEY_EQUAL,
  LADLE_KEY_EQUAL_OR_NULL,
  LADLE_KEY_UNEQUAL,
  LADLE_KEY_LESS,
  LADLE_KEY_AT_MOST,
  LADLE_KEY_MORE,
  LADLE_KEY_AT_LEAST,
  LADLE_KEY_LIKE,
  LADLE_KEY_BETWEEN,
  LADLE_KEY_NULL,
  LADLE_KEY_NOT_NULL,
} LadleKeyTest;

typedef struct
{
  const char *column;
  LadleKeyTest test;
  guint n_operands;
  guint places[2]; /* of the operands among a statement's values; at first, input fields */
  LadleField fields[2];
  gboolean admits_null; /* in the column, whatever the operands */
} LadleTableKey;

extern const LadleOption ladle_table_key_columns[];

/* An array of LadleTableKey that the step keeps. It fails if there are none. */
GArray *ladle_step_read_table_keys (LadleStep *step, GError **error);
/* The same for a table of "name" and "lookup", whose keys all have one test. */
GArray *ladle_step_read_equal_keys (LadleStep *step, const char *table, LadleKeyTest test,
                                    GError **error);
/* Adds the places of the operands to @places. */
void ladle_table_keys_list_places (const GArray *keys, GArray *places);
/* Such as "<=" or "IS NULL". LADLE_KEY_EQUAL_OR_NULL has no SQL of its own. */
const char *ladle_key_test_get_sql (LadleKeyTest test);
/* Appends the keys joined by AND, with every place moved on by @offset. */
void ladle_statement_append_conditions (LadleStatement *statement, const GArray *keys,
                                        guint offset);
/* The same as a WHERE clause. */
void ladle_statement_append_keys (LadleStatement *statement, const GArray *keys, guint offset);
/* The keys with their values, for a message. */
char *ladle_table_keys_describe (const GArray *keys, const LadleValue *values);

#define ladle_table_keys_get(keys, index) (&g_array_index (keys, LadleTableKey, index))
