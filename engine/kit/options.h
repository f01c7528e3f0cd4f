/* Options that many steps declare alike, and ways to read them. */

#pragma once

#include <math.h>

#include "kit/option-help.h"
#include "rows/spool.h"
#include "run/step.h"

/* The length that Kettle gives the Integers that its steps make. */
#define LADLE_INTEGER_LENGTH 10

/* clang-format off */
#define LADLE_PAGE(text) { .kind = LADLE_OPTION_PAGE, .label = (text) }

/* An option that Kettle saves and that cannot change a result in Ladle. */
#define LADLE_KEPT(path, value) \
  { path, LADLE_OPTION_TEXT, .flags = LADLE_OPTION_HIDDEN, .initial = (value) }

/* The columns that describe a field, in the order that every table gives them. */
#define LADLE_TYPE_COLUMN(path) \
  { path, LADLE_OPTION_TYPE, N_ ("Type"), LADLE_HELP_TYPE, .initial = "String" }
#define LADLE_MASK_COLUMN(path) { path, LADLE_OPTION_MASK, N_ ("Format"), LADLE_HELP_MASK }
#define LADLE_SIZE_COLUMNS(length, precision) \
  { length, LADLE_OPTION_LENGTH, N_ ("Length"), LADLE_HELP_LENGTH, LADLE_OPTION_RARE }, \
  { precision, LADLE_OPTION_PRECISION, N_ ("Precision"), LADLE_HELP_PRECISION, LADLE_OPTION_RARE }
#define LADLE_SYMBOL_COLUMNS(currency, decimal, grouping) \
  { currency, LADLE_OPTION_CURRENCY, N_ ("Currency"), LADLE_HELP_CURRENCY, LADLE_OPTION_RARE }, \
  { decimal, LADLE_OPTION_DECIMAL, N_ ("Decimal"), LADLE_HELP_DECIMAL, LADLE_OPTION_RARE }, \
  { grouping, LADLE_OPTION_GROUPING, N_ ("Grouping"), LADLE_HELP_GROUPING, LADLE_OPTION_RARE }
#define LADLE_TRIM_COLUMN(path) \
  { path, LADLE_OPTION_TRIM, N_ ("Trim"), LADLE_HELP_TRIM, LADLE_OPTION_RARE }

/* All of them but the last, under their usual tags. */
#define LADLE_FORMAT_COLUMNS \
  LADLE_TYPE_COLUMN ("type"), \
  LADLE_MASK_COLUMN ("format"), \
  LADLE_SIZE_COLUMNS ("length", "precision"), \
  LADLE_SYMBOL_COLUMNS ("currency", "decimal", "group")
/* clang-format on */

/* The choices of a BOOLEAN that Kettle saves as "true" and "false", or as "yes" and "no". */
extern const LadleChoice ladle_true_false[];
extern const LadleChoice ladle_yes_no[];
/* Those of one that Kettle saves as Y and N, and also reads as "true". */
extern const LadleChoice ladle_y_n[];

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

/* The same in the input of @step, which keeps the array. With no rows, it has every field. */
GArray *ladle_step_find_fields_or_all (LadleStep *step, const char *table, const char *column,
                                       GError **error);
/* Finds the input field that the option @key of @settings names, which must be a String. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_find_string_field (LadleStep *step,
                                                                 const LadleSettings *settings,
                                                                 const char *key, guint *index,
                                                                 GError **error);
/* Adds a copy of the field @name of @source, or else a String, as @new_name if that is not NULL. */
LadleField *ladle_schema_add_renamed (LadleSchema *fields, const LadleSchema *source,
                                      const char *name, const char *new_name);

/* The columns of a table that describes fields by name, type and size, and a way to add those. */
extern const LadleOption ladle_plain_field_columns[];
void ladle_schema_add_described (LadleSchema *fields, const LadleSettings *settings,
                                 const char *table);

/* The one column, "name", of a table that lists fields. */
extern const LadleOption ladle_field_columns[];
/* The same for fields by which the input is sorted. */
extern const LadleOption ladle_sorted_key_columns[];

/* Whether a row of @table has @name in @column. */
gboolean ladle_settings_lists (const LadleSettings *settings, const char *table, const char *column,
                               const char *name);
/* Fails if an option that is REQUIRED and applies is empty. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_require (const LadleSettings *settings,
                                                           GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_schema_require_distinct (const LadleSchema *fields,
                                                                  const GArray *indexes,
                                                                  GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_fields_require_one_type (const LadleField *first,
                                                                  const LadleField *second,
                                                                  GError **error);

/* @step keeps these two. The spool is in the folder that its option "directory" names. */
LadleSpool *ladle_step_make_spool (LadleStep *step, const LadleSchema *fields);
GString *ladle_step_new_buffer (LadleStep *step);

/* @fallback if the option is empty or not a number. */
double ladle_settings_get_number (const LadleSettings *settings, const char *key, double fallback);

/* Reads an option that must be a whole number. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_require_integer (const LadleSettings *settings,
                                                                   const char *key, gint64 *integer,
                                                                   GError **error);

/* For a step that only needs its required options: its init, or its prepare where Kettle misses
 * them only on the first row. */
gboolean ladle_step_require_settings (LadleStep *step, GError **error);
/* An init for a step of which Kettle asks only “resultfieldname” at the start. */
gboolean ladle_step_require_result_field (LadleStep *step, GError **error);
