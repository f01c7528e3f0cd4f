/* Options that many steps declare alike, and ways to read them. */

#pragma once

#include "run/step.h"

/* clang-format off */
#define LADLE_PAGE(text) { .kind = LADLE_OPTION_PAGE, .label = text }

/* An option that Kettle saves and that cannot change a result in Ladle. */
#define LADLE_KEPT(path, value) { path, LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN, .initial = value }

/* The columns that give a field its format and size, under their usual tags. */
#define LADLE_FORMAT_COLUMNS \
  { "type", LADLE_OPTION_TYPE, N_ ("Type"), .initial = "String" }, \
  { "format", LADLE_OPTION_MASK, N_ ("Format") }, \
  { "length", LADLE_OPTION_LENGTH, N_ ("Length") }, \
  { "precision", LADLE_OPTION_PRECISION, N_ ("Precision") }, \
  { "currency", LADLE_OPTION_CURRENCY, N_ ("Currency") }, \
  { "decimal", LADLE_OPTION_DECIMAL, N_ ("Decimal") }, \
  { "group", LADLE_OPTION_GROUPING, N_ ("Grouping") }
/* clang-format on */

/* The choices of a BOOLEAN that Kettle saves as "true" and "false", or as "yes" and "no". */
extern const LadleChoice ladle_true_false[];
extern const LadleChoice ladle_yes_no[];

/* Adds a field named by the option @key, unless that is empty. A @length of -1 is none. */
void ladle_schema_add_named (LadleSchema *fields, const LadleSettings *settings, const char *key,
                             LadleValueType type, int length);

/* Adds the fields of @source that @column of @table names. One that it lacks is added as a String.
 */
void ladle_schema_add_listed (LadleSchema *fields, const LadleSettings *settings, const char *table,
                              const char *column, const LadleSchema *source);

/* The index in @fields of the field that @column names, for each row of @table. */
GArray *ladle_settings_find_fields (const LadleSettings *settings, const char *table,
                                    const char *column, const LadleSchema *fields, GError **error);

/* Reads an option that must be a whole number. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_require_integer (const LadleSettings *settings,
                                                                   const char *key, gint64 *integer,
                                                                   GError **error);

/* The value of a constant in a table row, where "set_empty_string" may stand for its @text. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_parse_constant (const LadleSettings *row,
                                                                  const char *text,
                                                                  LadleArena *arena,
                                                                  LadleValue *value,
                                                                  GError **error);

/* The columns of a table of constants, whose values are in "nullif". */
extern const LadleOption ladle_constant_columns[];
void ladle_constants_derive (const GPtrArray *rows, LadleSchema *fields);
/* An array with a value for each row. All of it is in @arena. */
LadleValue *ladle_constants_parse (const GPtrArray *rows, LadleArena *arena, GError **error);
/* Reports each constant of the table @key that does not convert. */
void ladle_constants_check (const LadleSettings *settings, const char *key, LadleCheck *check);
