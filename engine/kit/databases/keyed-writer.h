/* The work of the steps that insert, update and delete the rows of a table by their keys.
 *
 * Each row is planned, from what a lookup found, and then written. The result is always that of
 * going row by row: keyed-groups.h says what may be done to many rows at once, and keyed-work.h
 * does it. */

#pragma once

#include "kit/databases/table-keys.h"

#define LADLE_VALUES "lookup/value"
/* clang-format off */
#define LADLE_VALUES_OPTION(table) \
  { LADLE_VALUES, LADLE_OPTION_TABLE, NC_ ("to update", "Columns"), \
    N_ ("What is written. A key is inserted only if it is listed here too."), \
    .columns = (table), .suggest = ladle_suggest_input_fields }
/* clang-format on */

/* With and without "update". */
extern const LadleOption ladle_upserted_columns[];
extern const LadleOption ladle_updated_columns[];

typedef enum
{
  LADLE_WRITE_NOTHING,
  LADLE_WRITE_INSERT,
  LADLE_WRITE_UPDATE,
  LADLE_WRITE_DELETE,
  LADLE_WRITE_REFUSE, /* because no row has its keys */
} LadleWrite;

/* What to do with a row. Unless it looks up, it does `if_missing`. */
typedef struct
{
  gboolean looks_up;
  LadleWrite if_missing;
  LadleWrite if_different;
  LadleWrite if_same;
} LadleWriteRule;

typedef struct _LadleKeyedWriter LadleKeyedWriter;

/* It is the state of its step. The step sets the public members before it is prepared. */
struct _LadleKeyedWriter
{
  LadleSession session;
  LadleWriteRule rule;
  /* Optional. Chooses the rule from the text of the field that `rule_option` names. */
  gboolean (*choose_rule) (LadleStep *step, LadleValue text, LadleWriteRule *rule, GError **error);
  const char *rule_option;
  const char *table_option;  /* names the field with the table's name, or is NULL */
  gboolean counts_every_row; /* as input, and not only those looked up */
  gboolean tells_if_found;   /* in the last output field */

  /*< private >*/
  GArray *keys;
  LadleSchema *columns;
  GArray *sources;    /* the input field of each column */
  GArray *updated;    /* the indexes of the columns that an update sets */
  GPtrArray *parsers; /* for each input field, or NULL if it is not used */
  guint choosers[2];  /* the fields of the rule and of the table */
  LadleConverter *namers[2];
  GHashTable *targets;
  gboolean has_snapshot; /* its open transaction has read */
};

/* The functions of such a step's descriptor. */
LadleTableDesign *ladle_keyed_writer_design (const LadleFieldsContext *context);
gboolean ladle_keyed_writer_prepare (LadleStep *step, GError **error);
gboolean ladle_keyed_writer_process (LadleStep *step, LadleBatch *batch, GError **error);
